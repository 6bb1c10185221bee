"""Finding room for things."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike, NDArray

from termfold.model.common import Matrix


def spread(middles: ArrayLike, heights: ArrayLike, top: float, bottom: float) -> list[float]:
    """The tops of blocks in a column: in order, without overlap, and as near to `middles` as can be.

    Blocks that need more than the room given run over at the bottom.
    """
    sizes = np.asarray(heights, dtype=float)
    if not sizes.size:
        return []
    before = np.cumsum(sizes) - sizes
    # Less the heights above it, a top must only not rise above the last one. Of all ways to make it so,
    # the mean of pushing blocks down and pushing them up moves the furthest block least.
    wanted = np.asarray(middles) - sizes / 2 - before
    slack = (np.maximum.accumulate(wanted) + np.minimum.accumulate(wanted[::-1])[::-1]) / 2
    tops: list[float] = (np.clip(slack, top, max(top, bottom - sizes.sum())) + before).tolist()
    return tops


def flow(widths: Sequence[float], room: float, gap: float) -> list[list[int]]:
    """The items of each line, when they are set like words."""
    lines: list[list[int]] = []
    free = -1.0
    for item, width in enumerate(widths):
        if width > free:
            lines.append([])
            free = room
        lines[-1].append(item)
        free -= width + gap
    return lines


def evenly(count: int, most: int) -> NDArray[np.intp]:
    """All positions below `count`, or `most` of them at even steps."""
    shown = min(count, most)
    return ((np.arange(shown) + 0.5) * count / max(shown, 1)).astype(np.intp)


def beside(anchors: Matrix, sizes: Matrix, marks: Matrix, frame: tuple[float, float]) -> Matrix:
    """The centres of labels of these sizes: each near its anchor, off the marks, and clear of the others.

    Labels that have no room in the frame go below it.
    """
    width, height = frame
    grid = np.meshgrid(np.arange(0, width, 5.0), np.arange(0, height + sizes[:, 1].sum() + 8, 4.0))
    spots, centres = np.stack(grid, axis=-1).reshape(-1, 2), np.zeros_like(sizes)
    for at, (anchor, half) in enumerate(zip(anchors, sizes / 2, strict=True)):
        free = spots[(spots >= half).all(axis=1) & (spots[:, 0] <= width - half[0])]
        for centre, size in zip(centres[:at], sizes[:at], strict=True):
            free = free[(abs(free - centre) >= half + size / 2).any(axis=1)]
        gaps = np.hypot(*(abs(free - anchor) - half).clip(0).T) + 0.15 * abs(free - anchor)[:, 1]
        costs = gaps + 500 * (free[:, 1] + half[1] > height)
        near = np.argsort(costs, kind="stable")[:2000]
        covered = (abs(free[near, None] - marks[:, :2]) < half + marks[:, 2:]).all(axis=2).sum(axis=1)
        centres[at] = free[near[(costs[near] + 60 * covered).argmin()]]
    return centres
