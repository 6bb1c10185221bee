"""One order for the rows and columns of a matrix, in whichever order they came."""

import numpy as np
from numpy.typing import NDArray

from termfold.kernels.compiled import Floats, Indices, kernel

Marks = NDArray[np.uint64]


def canonical_order(values: Floats, genes: Indices, samples: Indices) -> tuple[Indices, Indices]:
    """Rows go by their gene and then by a hash of their values. Columns go by a hash, and then by sample.

    `genes` and `samples` rank the names.
    """
    bits = values.view(np.uint64)
    by_gene = _marks(bits, _keys(genes), _keys(samples))[1]
    columns = np.lexsort((samples, by_gene))
    by_column = _marks(bits, _keys(genes), _keys(np.argsort(columns)))[0]
    return np.lexsort((by_column, genes)), columns


def _keys(ranks: Indices) -> Marks:
    return np.random.default_rng(0).integers(2**64, size=len(ranks), dtype=np.uint64)[ranks] | np.uint64(1)


@kernel
def _marks(bits: Marks, row_keys: Marks, column_keys: Marks) -> tuple[Marks, Marks]:
    """Of each row and each column. Sums that wrap around are the same in any order."""
    of_rows, of_columns = np.zeros(bits.shape[0], np.uint64), np.zeros(bits.shape[1], np.uint64)
    for row in range(bits.shape[0]):
        mark = np.uint64(0)
        for column in range(bits.shape[1]):
            mixed = bits[row, column] ^ (bits[row, column] >> np.uint64(37))  # a count's low bits are 0
            mark += mixed * column_keys[column]
            of_columns[column] += mixed * row_keys[row]
        of_rows[row] = mark
    return of_rows, of_columns


@kernel
def rearranged(values: Floats, rows: Indices, columns: Indices) -> Floats:
    """`values[np.ix_(rows, columns)]`, three times as fast."""
    result = np.empty((len(rows), len(columns)))
    for at in range(len(rows)):
        source, target = values[rows[at]], result[at]
        for place in range(len(columns)):
            target[place] = source[np.uintp(columns[place])]
    return result


@kernel
def rearrange(values: Floats, rows: Indices, columns: Indices) -> None:
    """As `rearranged`, but in place, since fresh memory costs more than copying. Both are permutations."""
    is_placed = np.zeros(len(rows), np.bool_)
    for start in range(len(rows)):
        at, first = start, values[start].copy()
        while not is_placed[at]:
            source, target = first if rows[at] == start else values[rows[at]], values[at]
            for place in range(len(columns)):
                target[place] = source[np.uintp(columns[place])]
            is_placed[at], at = True, rows[at]
