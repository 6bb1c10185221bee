"""How well a clustering fits a similarity matrix (Gu and Hübschmann 2023)."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from termfold.kernels.compiled import Floats, Indices, in_parallel, kernel, summing_kernel
from termfold.kernels.picking import is_run, picked

_GRID = np.linspace(0, 1, 1000)


@dataclass(frozen=True, slots=True)
class Pairs:
    """The similarities of some pairs of distinct terms, as far as the scores need them."""

    histogram: Indices  # by the first point of the grid that is not below the similarity
    total: float
    count: int

    @property
    def mean(self) -> float | None:
        return self.total / self.count if self.count else None


_NO_PAIRS = Pairs(np.zeros(len(_GRID), np.intp), 0.0, 0)


def pairs_within(similarity: Floats, terms: Indices) -> Pairs:
    if len(terms) < 2:
        return _NO_PAIRS
    count = len(terms) * (len(terms) - 1) // 2
    histograms, totals = [], np.empty(len(terms))
    in_parallel(lambda part, parts: histograms.append(_tally(similarity, terms, totals, part, parts)), count)
    return Pairs(sum(histograms[1:], histograms[0]), float(totals.sum()), count)


def pooled(several: Iterable[Pairs]) -> Pairs:
    histogram, total, count = _NO_PAIRS.histogram.copy(), 0.0, 0
    for pairs in several:
        if pairs.count:
            histogram += pairs.histogram
            total += pairs.total
            count += pairs.count
    return Pairs(histogram, total, count)


def difference_score(within: Pairs, everything: Pairs) -> float | None:
    """The largest gap between the ECDFs within and between clusters; None if either side is empty."""
    between = everything.count - within.count
    if not within.count or not between:
        return None
    inside = within.histogram.cumsum()
    return float(np.abs(inside / within.count - (everything.histogram.cumsum() - inside) / between).max())


def groups_of(labels: Indices) -> list[Indices]:
    """The positions that share each label, by rising label."""
    order = np.argsort(labels, kind="stable")
    edges = [0, *(np.flatnonzero(np.diff(labels[order])) + 1).tolist(), len(labels)]
    return [order[start:end] for start, end in pairwise(edges) if end > start]


def labels_of(groups: Iterable[Indices], size: int) -> Indices:
    """Each position's group, or -1."""
    labels = np.full(size, -1, np.intp)
    for label, group in enumerate(groups):
        labels[group] = label
    return labels


@kernel
def _tally(similarity: Floats, terms: Indices, totals: Floats, part: int, parts: int) -> Indices:
    steps = len(_GRID) - 1
    # Four copies, or a run of equal values would wait on one counter.
    histograms, bins = np.zeros((4, len(_GRID)), np.intp), np.empty(len(terms), np.uint32)
    run, space = is_run(terms), np.empty(len(terms))
    for a in range(part, len(terms), parts):
        values = picked(similarity[terms[a]], terms, a, run, space)
        for b in range(a):
            value = min(max(values[b], 0.0), 1.0)
            nearest = np.rint(value * steps)
            bins[b] = min(nearest + (value > nearest * _GRID[1]), steps)
        for b in range(a):
            histograms[b & 3, bins[b]] += 1
        totals[a] = _sum(values)
    return np.asarray(histograms[0] + histograms[1] + histograms[2] + histograms[3])


@summing_kernel
def _sum(values: Floats) -> float:
    total = 0.0
    for position in range(len(values)):
        total += values[position]
    return total


@summing_kernel
def centrality(similarity: Floats, terms: Indices) -> Floats:
    """Each term's summed similarity to the others."""
    sums, columns = np.empty(len(terms)), terms.view(np.uintp)
    for a in range(len(terms)):
        row, total = similarity[terms[a]], 0.0
        for b in range(len(terms)):
            total += row[columns[b]]
        sums[a] = total - row[terms[a]]
    return sums


def gini(values: Sequence[float], size: int) -> float:
    """Of `size` values, of which the rest are 0: 0 when all are equal, and 1 − 1/size when one has it all."""
    falling = sorted(values, reverse=True)
    spread = sum(value * (size - 1 - 2 * rank) for rank, value in enumerate(falling))
    return max(spread, 0) / (size * sum(falling)) if any(falling) else 0.0
