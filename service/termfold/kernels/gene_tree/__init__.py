"""The tree of genes by their correlation: how it grows, its layout, and its subtrees' profiles."""
