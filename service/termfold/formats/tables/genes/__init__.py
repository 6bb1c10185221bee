"""Lists of genes, and tables of results by gene."""
