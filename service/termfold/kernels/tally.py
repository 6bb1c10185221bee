"""Counting the genes that each term has in a list."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from termfold.kernels.compiled import Floats, Indices, Mask, kernel
from termfold.kernels.hypergeometric import log_mass, log_tail

_FEWEST_HITS = 2


class Memberships(NamedTuple):
    """The terms of gene g are `terms[offsets[g] : offsets[g + 1]]`."""

    offsets: Indices
    terms: NDArray[np.uint32]


class Tally:
    """The hits of a list that grows. A gene counts once, however often it is added."""

    def __init__(self, memberships: Memberships, term_count: int) -> None:
        self._memberships = memberships
        self._counted = np.zeros(len(memberships.offsets) - 1, np.bool_)
        self._reached, self._reached_count = np.empty(term_count + 1, np.uint32), 0
        self.hits = np.zeros(term_count, np.intp)
        self.size = 0

    def add(self, genes: Indices) -> int:
        """Returns how many were new. Negative genes are skipped."""
        added, self._reached_count = _add(
            genes, *self._memberships, self._counted, self.hits, self._reached, self._reached_count
        )
        self.size += added
        return added

    def among(self, genes: Indices) -> int:
        return int(np.count_nonzero(self._counted[genes]))

    def at_most(
        self, cutoff: float, term_sizes: Indices, size: int, factorials: Floats
    ) -> tuple[Indices, Floats]:
        """The terms with enough hits and ln p ≤ `cutoff`, and their ln p. A size of 0 rules a term out."""
        reached = self._reached[: self._reached_count]
        return _at_most(cutoff, reached, self.hits, term_sizes, size, factorials)


@kernel
def _add(
    genes: Indices,
    offsets: Indices,
    terms: NDArray[np.uint32],
    counted: Mask,
    hits: Indices,
    reached: NDArray[np.uint32],
    reached_count: int,
) -> tuple[int, int]:
    added = 0
    for gene in genes:
        if gene >= 0 and not counted[gene]:
            counted[gene], added = True, added + 1
            for term in terms[offsets[gene] : offsets[gene + 1]]:
                hits[term] += 1
                reached[reached_count] = term  # written always and kept seldom, to spare a branch
                reached_count += hits[term] == _FEWEST_HITS
    return added, reached_count


@kernel
def _at_most(
    cutoff: float,
    reached: NDArray[np.uint32],
    hits: Indices,
    term_sizes: Indices,
    n: int,
    factorials: Floats,
) -> tuple[Indices, Floats]:
    terms, log_p, count = np.empty(len(reached), np.intp), np.empty(len(reached)), 0
    for term in reached:
        k, size = hits[term], term_sizes[term]
        if size > 0 and log_mass(k, size, n, factorials) <= cutoff + 1e-6:  # the tail is no smaller
            terms[count], log_p[count] = term, log_tail(k, size, n, factorials)
            count += log_p[count] <= cutoff
    return terms[:count], log_p[:count]


@kernel
def genes_in_any(offsets: Indices, terms: NDArray[np.uint32], chosen: Mask) -> Mask:
    """Which genes have a chosen term."""
    found = np.zeros(len(offsets) - 1, np.bool_)
    for gene in range(len(found)):
        for term in terms[offsets[gene] : offsets[gene + 1]]:
            if chosen[term]:
                found[gene] = True
                break
    return found
