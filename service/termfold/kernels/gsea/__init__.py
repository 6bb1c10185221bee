"""Preranked gene set enrichment analysis."""
