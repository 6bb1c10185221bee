"""Reading some columns of a matrix, row after row."""

import numpy as np

from termfold.kernels.compiled import Floats, Indices, kernel


@kernel
def is_run(columns: Indices) -> bool:
    return bool((columns[1:] - columns[:-1] == 1).all())


@kernel
def picked(row: Floats, columns: Indices, count: int, run: bool, space: Floats) -> Floats:
    """The first `count` of the columns, to read only. A run needs no copy, which saves most of the time."""
    if run:
        return row[columns[0] : columns[0] + count]
    unsigned = columns.view(np.uintp)
    for b in range(count):
        space[b] = row[unsigned[b]]
    return space[:count]
