"""Which tilts to draw from, so that every score from the ordinary to the rarest is drawn often."""

import math
from collections.abc import Iterator

import numpy as np

from termfold.kernels.compiled import Floats, Indices
from termfold.kernels.gsea.tilts import best_tilts

_CUTS = 14  # places for the peak that are tried at once


def ladder(widths: Floats, weights: Floats, size: int, deepest: float) -> Iterator[tuple[Floats, Floats]]:
    """Rungs of tilts towards positive scores, each with its tilts' shares of a rung's draws."""
    yield from _single_genes(widths, size)
    depth = 1.0
    while True:
        tilts, shares, spread = _rung(widths, weights, size, depth)
        yield tilts, shares
        if depth >= deepest:
            return
        depth += 2 * max(min(spread, math.sqrt(2 * depth)), min(depth, 1.5))  # so that rungs overlap


def _single_genes(widths: Floats, size: int) -> Iterator[tuple[Floats, Floats]]:
    """One of the first 1, 3, 9, … genes may carry a set alone, which no average set shows."""
    passed = np.cumsum(widths)
    genes, last = passed[-1], 0.0
    for head in passed[2 * size * passed < genes]:
        if head >= 3 * last:
            chances, last = np.where(passed <= head, 0.7 / head, (size - 0.7) / (genes - head)), head
            yield np.log(chances / (1 - chances))[None], np.array([1 / 3])


def _rung(widths: Floats, weights: Floats, size: int, depth: float) -> tuple[Floats, Floats, float]:
    """Close in on the places where a peak of this depth is likely."""
    low, high = 1, len(widths) - 1
    while True:
        span = high - low
        cuts: Indices = np.linspace(low, high, min(_CUTS, span + 1)).round().astype(np.intp)
        tilts, sums, costs, spreads = best_tilts(widths, weights, size, depth, cuts)
        best = sums.argmax()
        shares = np.exp((sums - sums[best]) * costs[best] / 2)  # the root of each place's chance, to be safe
        likely = np.flatnonzero(shares > 0.1)
        low, high = cuts[max(likely[0] - 1, 0)], cuts[min(likely[-1] + 1, len(cuts) - 1)]
        if span < _CUTS or high - low > span / 2:
            return tilts[likely], shares[likely] / shares[likely].sum(), spreads[best]
