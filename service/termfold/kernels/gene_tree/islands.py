"""Groups of nearly equal rows that lie far from all others, and so are whole subtrees of average linkage."""

from collections.abc import Iterator

import numpy as np

from termfold.kernels.compiled import Floats, Indices
from termfold.kernels.gene_tree.neighbours import LISTED

# On 1 − r, which is half a squared distance. Rows within a radius of one are at most two radii apart, so
# they are nearer to each other than to any row beyond three.
_MOAT = 3**2
WIDEST = 0.05
_MISSES = 16


def islands(vectors: Floats, pivots: Indices, tie: float) -> Iterator[Indices]:
    """Disjoint ones, around some of the `pivots`. The search ends when it mostly misses."""
    seen, taken = np.zeros((2, len(vectors)), np.bool_)
    patience = _MISSES
    for pivot in pivots.tolist():
        if not patience:
            return
        if not seen[pivot]:
            island, radius = _around(vectors, pivot, tie)
            seen[island] = True
            # Equal rows merge quickly as they are.
            if len(island) > LISTED and radius > tie and not taken[island].any():
                taken[island], patience = True, patience + 1
                yield island
            else:
                patience -= 1


def _around(vectors: Floats, pivot: int, tie: float) -> tuple[Indices, float]:
    """The largest island that leaves a row out, and its radius."""
    distances = 1 - vectors @ vectors[pivot]
    horizon = min(_MOAT * WIDEST, distances.max())
    near = np.append(np.sort(distances[distances < horizon]), horizon)
    radius = near[:-1][near[1:] > _MOAT * (near[:-1] + tie)].max(initial=-1)
    return np.flatnonzero(distances <= radius), radius
