"""How much of each profile a design explains, and how much of the best profile it would by chance."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from termfold.kernels.compiled import Floats, Indices, in_parallel, kernel

PERMUTATIONS = 2000  # with the samples' true order
_TILE = 128  # profiles that stay in the cache together
_ROUNDING, _SAME_SCORE = 1e-10, 1e-6  # orders that keep the groups differ in their last digits
_FLAT = 1e-9  # of a profile's sum of squares. What is left of it in the samples with a value is rounding


class Design(NamedTuple):
    """Groups have weights of 1. A straight line is one group, weighted by the centred numbers."""

    groups: Indices  # of each sample, from 0, or −1 if it has no value
    weights: Floats


def permutations(samples: int) -> NDArray[np.int32]:
    orders = np.tile(np.arange(samples, dtype=np.int32), (PERMUTATIONS, 1))
    np.random.default_rng(0).permuted(orders[1:], axis=1, out=orders[1:])
    return orders


def explained(profiles: Floats, design: Design) -> Floats:
    """R² of each profile. They are rows, centred and of unit length."""
    as_is = np.arange(profiles.shape[1], dtype=np.int32)[None]
    return _explained(np.ascontiguousarray(profiles.T), *design, as_is).ravel()


def best_explained(profiles: Floats, designs: list[Design], orders: NDArray[np.int32]) -> Floats:
    """The highest R² of any profile: a row for each design, and a column for each order of the samples."""
    best = np.zeros((len(designs), len(orders)))
    tiles = [np.ascontiguousarray(profiles[at : at + _TILE].T) for at in range(0, len(profiles), _TILE)]

    def work(part: int, parts: int) -> None:
        share = slice(part * len(orders) // parts, (part + 1) * len(orders) // parts)
        for row, design in zip(best[:, share], designs, strict=True):
            for tile in tiles:
                np.maximum(row, _explained(tile, *design, orders[share]).max(axis=1), out=row)

    in_parallel(work, best.size * profiles.size // 8)
    return best


def corrected(observed: Floats, best: Floats) -> Floats:
    """P-values for the R² of each design (rows), over all profiles and designs (Westfall and Young 1993).

    An R² is first ranked among the best of its own design, so that a lopsided design, in which some
    profile always does well, costs the others no more than any design would. Equal ranks go by how far
    the R² stands out.
    """
    ranked = np.sort(best, axis=1)
    usual, high = np.quantile(-np.log1p(_FLAT - ranked), [0.5, 0.95], axis=1, keepdims=True)

    def scores(shares: Floats) -> Floats:
        ranks = [own.searchsorted(its - _ROUNDING) for own, its in zip(ranked, shares, strict=True)]
        lead = np.maximum(-np.log1p(_FLAT - shares) - usual, 0) / (high - usual + 0.001)
        return np.asarray(ranks + lead / (1 + lead))

    by_chance = np.sort(scores(best).max(axis=0))
    as_good = len(by_chance) - by_chance.searchsorted(scores(observed) - _SAME_SCORE)
    return np.asarray(as_good / len(by_chance))


@kernel
def _explained(by_sample: Floats, groups: Indices, weights: Floats, orders: NDArray[np.int32]) -> Floats:
    """A row for each order, and a column for each profile."""
    count, width = groups.max() + 1, by_sample.shape[1]
    totals, squares, present = np.zeros(count), np.zeros(count), 0
    for sample in range(len(groups)):
        if groups[sample] >= 0:
            totals[groups[sample]] += weights[sample]
            squares[groups[sample]] += weights[sample] ** 2
            present += 1
    result, sums = np.zeros((len(orders), width)), np.empty((count, width))
    means, spread = np.empty(width), np.empty(width)
    for at in range(len(orders)):
        sums[:], means[:], spread[:] = 0, 0, 1
        for sample in range(len(groups)):
            row, group, weight = by_sample[orders[at, sample]], groups[sample], weights[sample]
            if group >= 0:
                target = sums[group]
                for profile in range(width):
                    target[profile] += weight * row[profile]
            else:
                for profile in range(width):
                    means[profile] -= row[profile] / present
                    spread[profile] -= row[profile] ** 2
        shares = result[at]
        for group in range(count):
            target, total, scale = sums[group], totals[group], 1 / squares[group]
            for profile in range(width):
                shares[profile] += (target[profile] - means[profile] * total) ** 2 * scale
        for profile in range(width):
            left = spread[profile] - present * means[profile] ** 2
            shares[profile] = min(shares[profile] / left, 1.0) if left > _FLAT else 0.0
    return result
