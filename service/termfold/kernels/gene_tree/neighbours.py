"""The rows with the highest bounds on their dot products, by tiles of products that stay in the cache."""

from functools import partial
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from termfold.kernels.compiled import Floats, Indices, in_parallel, kernel
from termfold.kernels.gene_tree.short_products import COLUMNS, multiply, pack
from termfold.kernels.gene_tree.sketch import Sketch

LISTED = 24
NOBODY, NOTHING = -1, -2.0  # an empty place in a list, and its value, which is below every correlation
_TILE = 24 * COLUMNS
_PRODUCTS_PER_STEP = 32
_READING = 8  # to read a vector costs about as much as so many products with it


class Lists(NamedTuple):
    """A short list for each of some rows, by falling value."""

    others: Indices
    values: Floats


def empty_lists(count: int) -> Lists:
    return Lists(np.full((count, LISTED), NOBODY), np.full((count, LISTED), NOTHING))


def neighbours_of_all(sketch: Sketch) -> Lists:
    """Each tile serves its rows and its columns. No two tiles of a round share any, so cores never meet."""
    vectors = sketch.codes
    lists, starts = empty_lists(len(vectors)), range(0, len(vectors), _TILE)
    owners = {left: np.arange(left, min(left + _TILE, len(vectors))) for left in starts}
    blocks = {left: _block(vectors, owners[left]) for left in starts}

    def work(tiles: list[tuple[int, int]], part: int, parts: int) -> None:
        space = np.empty(_TILE * _TILE)
        for top, left in tiles[part::parts]:
            tile = _products(vectors[top : top + _TILE], blocks[left], space)
            _sift(
                tile, top, left, owners[left], top != left, sketch.scales, sketch.shifts, sketch.slack, *lists
            )

    for turn in range(len(starts)):
        tiles = [(top, starts[turn - at]) for at, top in enumerate(starts) if top <= starts[turn - at]]
        in_parallel(partial(work, tiles), vectors.size * _TILE // 2 // _PRODUCTS_PER_STEP)
    return lists


def neighbours_of(rows: Indices, sketch: Sketch, among: int) -> Lists:
    """Among the first vectors. The shares of work, and so all rounding, do not depend on the cores."""
    vectors = sketch.codes[:among]
    halves = empty_lists(len(rows)), empty_lists(len(rows))
    edges = 0, len(vectors) // 2, len(vectors)
    # No rows make a share too, so that the smallest tree compiles the kernel for both precisions.
    shares = [(left, half) for left in range(0, max(1, len(rows)), _TILE) for half in (0, 1)]

    def work(part: int, parts: int) -> None:
        space = np.empty(_TILE * _TILE)
        for left, half in shares[part::parts]:
            owners, end = rows[left : left + _TILE], edges[half + 1]
            block, height = _block(vectors, owners), len(space) // (len(owners) + COLUMNS)
            for top in range(edges[half], end, height):
                tile = _products(vectors[top : min(top + height, end)], block, space)
                _sift(
                    tile, top, left, owners, False, sketch.scales, sketch.shifts, sketch.slack, *halves[half]
                )

    cost = len(rows) + _READING if len(rows) else 0
    in_parallel(work, vectors.size * cost // _PRODUCTS_PER_STEP)
    others, values = (np.hstack(both) for both in zip(*halves, strict=True))
    best = np.argsort(-values, kind="stable")[:, :LISTED]
    return Lists(np.take_along_axis(others, best, 1), np.take_along_axis(values, best, 1))


def _block(vectors: NDArray[Any], rows: Indices) -> NDArray[Any]:
    return pack(vectors, rows) if vectors.dtype == np.int16 else vectors[rows].T


def _products(rows: NDArray[Any], block: NDArray[Any], space: Floats) -> NDArray[Any]:
    """BLAS has no products of integers."""
    width = len(block) * COLUMNS if rows.dtype == np.int16 else block.shape[1]
    tile = space.view(block.dtype)[: len(rows) * width].reshape(len(rows), width)
    (multiply if rows.dtype == np.int16 else np.matmul)(rows, block, tile)
    return tile


@kernel
def _sift(
    tile: NDArray[Any],
    top: int,
    left: int,
    owners: Indices,
    mirror: bool,
    scales: Floats,
    shifts: Floats,
    slack: float,
    others: Indices,
    values: Floats,
) -> None:
    """Offer each cell's bound to the list of its column, and with `mirror` to that of its row.

    The rows are vectors `top` and on. The columns are the vectors `owners`, with the lists `left` and on.
    """
    width = len(owners)
    bars, bounds = np.empty(width), np.empty(width)
    their_scales, their_shifts = scales[owners], shifts[owners]
    for column in range(width):
        bars[column] = values[left + column, -1]
    # Few cells pass, so they are marked by vector instructions, and looked for eight at a time.
    marks = np.zeros((width + 7) // 8 * 8, np.uint8)
    words = marks.view(np.uint64)
    for row in range(len(tile) if width else 0):
        other = top + row
        bar, scale, shift = values[other, -1] if mirror else np.inf, scales[other], shifts[other]
        for column in range(width):
            value = (tile[row, column] + slack) * scale * their_scales[column] + shift + their_shifts[column]
            bounds[column], marks[column] = value, (value > bar) | (value > bars[column])
        for word in range(len(words)):
            if words[word]:
                for column in range(8 * word, 8 * word + 8):
                    if marks[column] and owners[column] != other:
                        value = bounds[column]
                        if value > bars[column]:
                            enlist(others, values, left + column, other, value)
                            bars[column] = values[left + column, -1]
                        if mirror and value > values[other, -1]:
                            enlist(others, values, other, owners[column], value)


@kernel
def enlist(others: Indices, values: Floats, owner: int, other: int, value: float) -> None:
    """Put an entry in its place in a list, which loses its last."""
    place = LISTED - 1
    while place > 0 and values[owner, place - 1] < value:
        others[owner, place], values[owner, place] = others[owner, place - 1], values[owner, place - 1]
        place -= 1
    others[owner, place], values[owner, place] = other, value
