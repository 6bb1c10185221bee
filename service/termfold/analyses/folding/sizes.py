"""How large each term of a list is, and how much of it chance would hit, from whatever a table says."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from termfold.analyses.folding.lists import Listed
from termfold.analyses.terms.breadth import annotated_genes_of, term_sizes
from termfold.analyses.terms.entries import Entry
from termfold.kernels.compiled import Floats
from termfold.kernels.explaining import implied_rates, implied_sizes
from termfold.reference.catalog import Reference

_FOR_CORRECTION = 4.0  # about what the evidence of a term exceeds −ln of its adjusted p by
_TELLING_TERMS = 10
_USUAL_FOLD = 5.0


class Sizes(NamedTuple):
    sizes: Floats
    rates: Floats
    listed: float


def sizes_of(
    terms: Sequence[Listed], hits: Floats, genes: int, entries: Sequence[Entry], reference: Reference
) -> Sizes:
    """What the table leaves out comes from the annotations, or is what its p-values imply.

    `genes` counts the distinct hits of all terms.
    """
    sizes = np.array([term.row.term_size or 0 for term in terms], np.float64)
    if reference.annotations and not sizes.all():
        known = np.array([entries[term.entry].term for term in terms])
        annotated = np.where(known >= 0, term_sizes(reference.annotations)[known], 0)
        sizes = np.where(sizes > 0, sizes, np.where(annotated >= hits, annotated, 0))
    sizes = np.where(sizes > 0, np.maximum(sizes, hits), 0)
    rates = np.array([(term.row.list_size or 0) / (term.row.background_size or math.inf) for term in terms])
    listed = max(term.row.list_size or genes for term in terms)
    if sizes.all() and rates.all():
        return Sizes(sizes, rates, listed)

    evidence = _evidence(terms)
    telling = np.flatnonzero((sizes > 0) & np.isfinite(evidence))
    implied = implied_rates(hits[telling], sizes[telling], evidence[telling])
    best = implied[np.argsort(-evidence[telling], kind="stable")[:_TELLING_TERMS]]
    rate = float(np.median(best)) if len(best) else min(listed / annotated_genes_of(reference), 0.5)
    rate = float(np.median(rates[rates > 0])) if rates.any() else rate
    rates = np.where(rates > 0, rates, rate)
    if any(term.row.nes is not None for term in terms):  # each leading edge has a cut of its own
        rates[telling] = implied
    guessed = np.where(
        np.isfinite(evidence), implied_sizes(hits, rate, evidence), hits / min(_USUAL_FOLD * rate, 1)
    )
    return Sizes(np.where(sizes > 0, sizes, guessed), rates, listed)


def _evidence(terms: Sequence[Listed]) -> Floats:
    """Not finite without a p-value. One of 0 counts as a little below the lowest of the others."""
    log_p = np.array([term.significance.log10_p for term in terms]) * math.log(10)
    lowest = log_p[np.isfinite(log_p)].min(initial=math.log(1e-3))
    return np.asarray(_FOR_CORRECTION - np.maximum(log_p, lowest - 1))
