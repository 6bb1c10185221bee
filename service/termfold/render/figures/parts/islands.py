"""A network laid out as labelled islands, one per cluster. Nothing in it is random, and nothing overlaps."""

from collections.abc import Sequence

import numpy as np
from scipy.optimize import linear_sum_assignment

from termfold.model.common import Matrix

CHIP_ROOM = 9  # between an island and its label
_SPACING = 19
_SHORE = 12  # from the centres of the outermost nodes to the edge of their island
_STEP = 8


def lay_out(
    counts: Sequence[int], edges: Matrix, labels: Matrix, width: float
) -> tuple[Matrix, Matrix, Matrix]:
    """The centre and radius of each island, and the point of each node.

    Nodes come island by island, `counts` of each. `labels` holds the size of the text under each island,
    and its first node sits right above that.
    """
    island = np.repeat(np.arange(len(counts)), counts)
    belongs = np.eye(len(counts))[island]
    links = (belongs.T @ edges @ belongs).round(6)  # so that the order of a sum cannot decide a tie
    np.fill_diagonal(links, 0)
    seats = [_seats(count) for count in counts]
    radii = np.array([np.hypot(*offsets.T).max() + _SHORE for offsets in seats])
    below = labels[:, 1] + CHIP_ROOM
    centres = _place(
        np.column_stack([np.maximum(2 * radii, labels[:, 0]) + 16, 2 * radii + below + 12]), links, width
    )
    centres[:, 1] -= below / 2
    points = centres[island]
    pulls = (edges @ points - edges.sum(axis=1, keepdims=True) * points).round(6)
    for index, offsets in enumerate(seats):  # each node sits on the side that its edges pull it to
        _, chosen = linear_sum_assignment(pulls[island == index][1:] @ offsets[1:].T, maximize=True)
        points[island == index] += offsets[[0, *chosen + 1]]
    return centres, radii, points


def _place(sizes: Matrix, links: Matrix, width: float) -> Matrix:
    """The centres of boxes of these sizes: each at the free spot nearest to those that it links to."""
    # Room for every box in a column of their own, so that there is always a free spot.
    reach = np.array([max(_STEP, (width - sizes[:, 0].max()) / 2), sizes[:, 1].sum() + sizes[:, 1].max()])
    spots = np.stack(np.meshgrid(*(np.arange(-r, r, _STEP) for r in reach)), axis=-1).reshape(-1, 2)
    x, y = spots.T
    centres = np.zeros_like(sizes)
    placed = np.zeros(len(sizes), dtype=bool)
    while not placed.all():
        pull = links[:, placed].sum(axis=1) + 1e-3 * links.sum(axis=1)
        box = int(np.where(placed, -1, pull).argmax())
        free = np.ones(len(spots), dtype=bool)
        for centre, apart in zip(centres[placed], (sizes[placed] + sizes[box]) / 2, strict=True):
            free &= (abs(x - centre[0]) >= apart[0]) | (abs(y - centre[1]) >= apart[1])
        middle = centres[placed].mean(axis=0) if placed.any() else (0, 0)
        # Spots far from the middle cost ever more, and most of all upwards, which keeps the picture wide.
        cost = np.hypot(x[free] - middle[0], 1.45 * (y[free] - middle[1])) ** 2 / 500
        for other in np.flatnonzero(placed & (links[box] > 0)):
            share = links[box, other] / links[box, placed].sum()
            cost += share * np.hypot(x[free] - centres[other, 0], y[free] - centres[other, 1])
        centres[box], placed[box] = spots[free][cost.argmin()], True
    return centres


def _seats(count: int) -> Matrix:
    """Evenly spread points around the origin, the lowest first."""
    if count == 1:
        return np.zeros((1, 2))
    on_ring = count if count < 6 else count - 1
    angles = 2 * np.pi * np.arange(on_ring) / on_ring + np.pi / 2
    ring = np.column_stack([np.cos(angles), np.sin(angles)]) * _SPACING / 2 / np.sin(np.pi / on_ring)
    return ring if count < 6 else np.vstack([ring * max(1, _SPACING / np.hypot(*ring[0])), [0, 0]])
