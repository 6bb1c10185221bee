"""Tables with a row for each term, as enrichment tools write them."""
