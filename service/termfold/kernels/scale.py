"""Whether expression values are counts, other amounts or logarithms. A few stray cells have no say."""

from typing import Literal

import numpy as np
from numpy.typing import NDArray

Scale = Literal["counts", "amounts", "other"]

UNLOGGED = 100
_STRAY = 0.002  # the share of cells, at either end, that is not of the bulk
_BACKGROUND = 0.05  # how far below 0 subtracting a background can leave amounts, as a share of their range
_MOST_CELLS = 2**19


def scale_of(values: NDArray[np.float64]) -> Scale:
    sample = values[:: values.size // _MOST_CELLS + 1]
    cells = np.sort(sample[(sample != 0) & ~np.isnan(sample)])
    if not len(cells):
        return "other"
    strays = max(int(_STRAY * len(cells)), int(len(cells) >= 50))
    low, high = cells[strays], cells[-1 - strays]
    is_large = high > UNLOGGED / 2 and cells[-1 - min(strays, 1)] > UNLOGGED
    fractions = np.count_nonzero(cells != np.floor(cells))
    # Estimated counts are whole, except for the genes that share reads.
    if low > 0 and (fractions <= strays or (is_large and 3 * fractions < len(cells))):
        return "counts"
    return "amounts" if is_large and low > -_BACKGROUND * high else "other"
