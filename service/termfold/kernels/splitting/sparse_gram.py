"""The dot products of a submatrix's rows where few terms are related, so that most products are 0.

Such terms are peeled off a few at a time, in thousands of splits, and none of these may read every pair.
"""

from __future__ import annotations

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from termfold.kernels.compiled import Floats, Indices, kernel, summing_kernel
from termfold.kernels.splitting.gram import distance

Places = NDArray[np.uint32]
Rows = tuple[Indices, Places, Floats]  # where each starts, and its columns and values. No starts: too dense

_FEWEST_TERMS = 100
# The largest share of the similarities, and of the products, that may be other than 0.
_MOST_RELATED, _MOST_PRODUCTS = 0.05, 0.4
# Removed terms leave dead entries. Once only this share is left, it pays to start afresh.
_LEAST_ALIVE = 0.7


class Entries(NamedTuple):
    """Sparse rows, each by falling `ceilings`: the products at first, which a removal can only lower."""

    starts: Indices
    others: Places
    products: Floats
    ceilings: Floats
    sums: Floats  # of each row's ceilings
    norms: Floats


class SparseGram(NamedTuple):
    """That of `similarity[terms, terms] − floor`, whose rows are as far apart as without the `floor`."""

    similarity: Floats
    floor: float
    first_terms: Indices  # those that the entries were made for
    alive: Indices  # the places of today's terms among them
    entries: Entries

    @classmethod
    def of(cls, similarity: Floats, terms: Indices) -> SparseGram | None:
        """None, if a dense one would serve better."""
        if (size := len(terms)) < _FEWEST_TERMS:
            return None
        floor = float(similarity[terms[0], terms].min())
        starts, others, products = _related(similarity, terms, floor)
        if len(starts):
            starts, others, products = _squared(starts, others, products)
        if not len(starts):
            return None
        return cls(similarity, floor, terms, np.arange(size), Entries(*_ranked(starts, others, products)))

    @property
    def terms(self) -> Indices:
        return self.first_terms[self.alive]

    def only(self, kept: Indices) -> SparseGram | None:
        """That of the terms `kept`, in this one's memory. None, if a new one would serve better."""
        if len(kept) < _LEAST_ALIVE * len(self.first_terms):
            return None
        stays = np.isin(self.terms, kept, kind="table")
        alive = self.alive[stays]
        for term in self.terms[~stays]:
            _remove_column(self.entries, alive, self.similarity[term][self.first_terms] - self.floor)
        return self._replace(alive=alive)

    def distances(self, row: int) -> Floats:
        return _distances(self.entries, self.alive, row)

    def times(self, vector: Floats) -> Floats:
        return _times(self.entries, self.alive, vector)


@kernel
def _related(similarity: Floats, terms: Indices, floor: float) -> Rows:
    """A row counts by the square of its length, which is what it adds to the cost of the products."""
    size, columns = len(terms), terms.view(np.uintp)
    budget, room = size * (_MOST_RELATED * size) ** 2, int(_MOST_RELATED * size**2) + size
    starts, others, values = np.zeros(size + 1, np.intp), np.empty(room, np.uint32), np.empty(room)
    for a in range(size):
        row, count = similarity[terms[a]], starts[a]
        for b in range(size):
            if row[columns[b]] != floor:
                others[count], values[count], count = b, row[columns[b]] - floor, count + 1
        starts[a + 1], budget = count, budget - (count - starts[a]) ** 2
        if budget < 0 or (values[starts[a] : count] < 0).any():
            return starts[:0], others, values
    return starts, others, values


@kernel
def _squared(starts: Indices, columns: Places, values: Floats) -> Rows:
    """Unlike SciPy's product, it gives up before the result outgrows the memory of a dense one."""
    size = len(starts) - 1
    room = int(_MOST_PRODUCTS * size**2)
    ends, others, products = np.zeros(size + 1, np.intp), np.empty(room, np.uint32), np.empty(room)
    sums, last_row = np.empty(size), np.full(size, -1)
    for a in range(size):
        count = ends[a]
        if count + size > room:
            return ends[:0], others, products
        for shared in range(starts[a], starts[a + 1]):
            own, column = values[shared], columns[shared]
            for at in range(np.uintp(starts[column]), np.uintp(starts[column + 1])):
                b = columns[at]
                if last_row[b] != a:
                    last_row[b], sums[b], others[count], count = a, 0.0, b, count + 1
                sums[b] += own * values[at]
        for at in range(ends[a], count):
            products[at] = sums[others[at]]
        ends[a + 1] = count
    return ends, others[: ends[-1]], products[: ends[-1]]


@kernel
def _ranked(
    starts: Indices, others: Places, products: Floats
) -> tuple[Indices, Places, Floats, Floats, Floats, Floats]:
    sums, norms = np.zeros(len(starts) - 1), np.zeros(len(starts) - 1)
    for a in range(len(norms)):
        theirs, values = others[starts[a] : starts[a + 1]], products[starts[a] : starts[a + 1]]
        order = np.argsort(-values)
        theirs[:], values[:] = theirs[order], values[order]
        sums[a], norms[a] = values.sum(), values[theirs == a].sum()
    return starts, others, products, products.copy(), sums, norms


@kernel
def _remove_column(entries: Entries, alive: Indices, column: Floats) -> None:
    starts, others, products, norms = entries.starts, entries.others, entries.products, entries.norms
    for a in alive:
        own = column[a]
        if own != 0:
            norms[a] -= own * own
            for at in range(np.uintp(starts[a]), np.uintp(starts[a + 1])):
                products[at] -= own * column[others[at]]


@kernel
def _distances(entries: Entries, alive: Indices, row: int) -> Floats:
    starts, others, products, norms = entries.starts, entries.others, entries.products, entries.norms
    a, spread, distances = alive[row], np.zeros(len(norms)), np.empty(len(alive))
    for at in range(starts[a], starts[a + 1]):
        spread[others[at]] = products[at]
    for b, place in enumerate(alive):
        distances[b] = distance(norms[a], norms[place], spread[place])
    return distances


@summing_kernel
def _times(entries: Entries, alive: Indices, vector: Floats) -> Floats:
    starts, others, products, norms = entries.starts, entries.others, entries.products, entries.norms
    spread, result = np.zeros(len(norms)), np.empty(len(alive))
    spread[alive] = vector
    for row, a in enumerate(alive):
        total = 0.0
        for at in range(np.uintp(starts[a]), np.uintp(starts[a + 1])):
            total += products[at] * spread[others[at]]
        result[row] = total
    return result
