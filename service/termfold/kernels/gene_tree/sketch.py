"""Short stand-ins for vectors, whose products are quick and bound those of the vectors from above.

A vector x is `centre` + y, so that x·x′ = y·y′ + shift + shift′. Only y's direction is rounded, to 16 bits.
The error thus shrinks with the distance from the centre, and nearly equal vectors can still be told apart.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from termfold.kernels.compiled import Floats, kernel, summing_kernel

_LENGTH = 2**15 - 1  # of a direction. No product of two overflows 32 bits
_SAMPLE = 255


class Sketch(NamedTuple):
    """x·x′ is at most (code·code′ + `slack`) × scale × scale′ + shift + shift′."""

    codes: NDArray[Any]
    scales: Floats
    shifts: Floats
    slack: float
    centre: Floats
    rounding: float  # how far a product of the vectors themselves can be off


def verbatim(vectors: Floats) -> Sketch:
    """The vectors as their own codes. They are no longer than 1."""
    size, width = vectors.shape
    # The classic bound for d roundings of size u, in any order: d·u ÷ (1 − d·u), with room for the rows' own.
    roundings = (width + 16) * 2.0**-53
    rounding = roundings / (1 - roundings)
    return Sketch(vectors, np.ones(size), np.full(size, rounding / 2), 0.0, np.zeros(width), rounding)


def sketched(vectors: Floats) -> Sketch:
    """The first vectors should be a fair sample, since they give the centre."""
    size, width = vectors.shape
    # Each of two directions is off by at most √width ÷ 2.
    slack = _LENGTH * width**0.5 + width
    codes, centre = np.zeros((size, width + width % 2), np.int16), np.median(vectors[:_SAMPLE], axis=0)
    sketch = Sketch(codes, np.empty(size), np.empty(size), slack, centre, verbatim(vectors).rounding)
    redraw(sketch, vectors, 0, size)
    return sketch


@kernel
def doubt(sketch: Sketch, a: int, b: int) -> float:
    """How far above their product the bound of two rows can be."""
    return float(2 * (sketch.slack * sketch.scales[a] * sketch.scales[b] + sketch.rounding))


@summing_kernel
def redraw(sketch: Sketch, vectors: Floats, start: int, end: int) -> None:
    centre = sketch.centre
    for row in range(start, end):
        vector, code, squares, shift = vectors[row], sketch.codes[row], 0.0, 0.0
        for column in range(len(vector)):
            squares += (vector[column] - centre[column]) ** 2
            shift += centre[column] * (vector[column] - centre[column] / 2)
        sketch.scales[row], sketch.shifts[row] = np.sqrt(squares) / _LENGTH, shift + sketch.rounding / 2
        stretch = _LENGTH / np.sqrt(squares) if squares else 0.0
        for column in range(len(vector)):
            code[column] = np.rint((vector[column] - centre[column]) * stretch)
