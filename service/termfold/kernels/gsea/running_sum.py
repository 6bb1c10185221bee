"""GSEA's running sum: down a ranking, a set's genes raise it by their share of the set's absolute scores,
and all other genes lower it by equal steps.

It is read only between unequal scores, so the order of tied genes changes nothing.
"""

from typing import NamedTuple, Self

import numpy as np

from termfold.kernels.compiled import Floats, Indices, kernel

# Enrichment scores that were reached by different routes agree to this.
SAME = 1e-10


class Ranking(NamedTuple):
    """For each position: its weight, and the positions `first:past` that have the same score."""

    weights: Floats
    first: Indices
    past: Indices

    @classmethod
    def of(cls, scores: Floats) -> Self:
        weights = np.abs(scores, dtype=np.float64)
        first, past = np.searchsorted(-scores, -scores, "left"), np.searchsorted(-scores, -scores, "right")
        return cls(weights / (weights.max(initial=0) or 1), first, past)


@kernel
def extreme(ranking: Ranking, members: Indices, copies: Indices) -> tuple[float, int]:
    """The enrichment score of these rising positions, and how many genes lie before its peak.

    Each member stands for `copies[member]` tied genes. A set without weight, or of all the genes, scores 0.
    If the peak and the trough are equal, the trough counts.
    """
    weights, first, past = ranking
    total, size = 0.0, 0
    for member in members:
        total, size = total + weights[member] * copies[member], size + copies[member]
    if total == 0 or size == len(weights):
        return 0.0, 0
    fall = total / (len(weights) - size)
    risen, high, low, hits, peak, trough = 0.0, 0.0, 0.0, 0, 0, 0
    for member in members:
        # Of tied members, the first gives the sum before their block and the last the sum after it.
        before = risen - fall * (first[member] - hits)
        risen, hits = risen + weights[member] * copies[member], hits + copies[member]
        after = risen - fall * (past[member] - hits)
        if before <= low:
            low, trough = before, first[member]
        if after > high:
            high, peak = after, past[member]
    if high - low <= SAME * total:
        return 0.0, 0
    return (high / total, peak) if high + low > SAME * total else (low / total, trough)


@kernel
def extremes(ranking: Ranking, starts: Indices, members: Indices, copies: Indices) -> tuple[Floats, Indices]:
    scores, peaks = np.empty(len(starts) - 1), np.empty(len(starts) - 1, np.intp)
    for row in range(len(scores)):
        scores[row], peaks[row] = extreme(ranking, members[starts[row] : starts[row + 1]], copies)
    return scores, peaks


def running_score(scores: Floats, members: Indices) -> Floats:
    """The sum after 0, 1, … and all genes. It runs straight through a block of ties."""
    ranking, steps = Ranking.of(scores), np.arange(len(scores) + 1)
    total = ranking.weights[members].sum()
    if total == 0 or len(members) == len(scores):
        return np.zeros(len(steps))
    moves = np.full(len(scores), -1 / (len(scores) - len(members)))
    moves[members] = ranking.weights[members] / total
    ends = np.unique(ranking.past)
    return np.interp(steps, np.r_[0, ends], np.r_[0, np.cumsum(moves)[ends - 1]])


def leading_edge(scores: Floats, members: Indices, enrichment_score: float, peak: int) -> Indices:
    """The members before a peak or after a trough, the most extreme first. A score of 0 leads nothing."""
    members = np.sort(members[scores[members] != 0])
    return members[members >= peak][::-1] if enrichment_score < 0 else members[members < peak]
