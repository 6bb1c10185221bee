"""Finding room for things."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike, NDArray

from termfold.model.common import Matrix

_STEP = 4.0  # between the places that a label may take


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

    A mark is its x, y and radius. Labels that have no room in the frame go below it.
    """
    width, height = frame
    centres, lowest = np.zeros_like(sizes), height
    for at, (anchor, half) in enumerate(zip(anchors, sizes / 2, strict=True)):
        x = np.arange(half[0], max(width - half[0], half[0] + 1), _STEP)
        y = np.arange(half[1], lowest + half[1] + 2 * _STEP, _STEP)
        across, down = abs(x - anchor[0]), abs(y - anchor[1])[:, None]
        costs = np.hypot((across - half[0]).clip(0), (down - half[1]).clip(0)) + 0.15 * down
        costs[y + half[1] > height] += 500
        obstacles = [(marks[:, :2], marks[:, 2:], 60), (centres[:at], sizes[:at] / 2, np.inf)]
        for middles, reaches, cost in obstacles:
            low, high = (middles - reaches - half).T, (middles + reaches + half).T
            edges = x.searchsorted([low[0], high[0]]), y.searchsorted([low[1], high[1]])
            for left, right, top, bottom in np.vstack(edges).T.tolist():
                costs[top:bottom, left:right] += cost
        row, column = divmod(int(costs.argmin()), len(x))
        centres[at], lowest = (x[column], y[row]), max(lowest, y[row] + half[1])
    return centres
