"""Euclidean distances between the rows of a submatrix, by way of their dot products."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.linalg.blas import dsymv, dsyrk, ssyrk

from termfold.kernels.compiled import Floats, Indices, in_parallel, kernel, summing_kernel

Reals = NDArray[np.floating[Any]]

# Columns per product: enough for BLAS to run at full speed, without a copy of the whole submatrix.
_PANEL = 384
# Dot products leave noise where rows are equal, and a square root would blow it up.
_NOISE = 1e-10
# Distances that differ by less than this differ by rounding.
TIE = 1e-9
_WORTH_A_DRAFT = 600
_SINGLE_ROUNDING = 2.0**-24


@dataclass(slots=True)
class Gram:
    """The dot products of the rows of `similarity[terms, terms]`, in the lower triangle of `products`.

    A draft is in single precision, which halves the cubic cost. It then only bounds distances: a squared
    distance is off by no more than the `slack` of its two rows.
    """

    similarity: Floats
    terms: Indices
    products: Reals
    slack: Floats | None

    @classmethod
    def of(cls, similarity: Floats, terms: Indices, draft: bool) -> Gram:
        draft &= len(terms) >= _WORTH_A_DRAFT
        products = np.zeros((len(terms), len(terms)), np.float32 if draft else np.float64)
        gram = cls(similarity, terms, products, np.zeros(len(terms)) if draft else None)
        gram._add_columns(terms, 1.0)
        return gram

    @property
    def norms(self) -> Floats:
        return self.products.diagonal().astype(np.float64)

    def only(self, kept: Indices) -> Gram:
        """That of the terms `kept`, in this one's memory: the same, less the share of the removed columns."""
        if self.slack is not None and len(kept) < _WORTH_A_DRAFT:
            return Gram.of(self.similarity, kept, draft=False)
        rows = np.searchsorted(self.terms, kept)
        slack = None if self.slack is None else self.slack[rows]
        gram = Gram(self.similarity, kept, _compact(self.products, rows), slack)
        gram._add_columns(np.delete(self.terms, rows), -1.0)
        return gram

    def distances(self, row: int) -> Floats:
        return distances_to(self.products, self.norms, row)

    def times(self, vector: Floats) -> Floats:
        return dsymv(1.0, self.products.T, vector)

    def sharpen(self) -> None:
        """Turn a draft into the real thing."""
        self.products, self.slack = np.empty((0, 0)), None  # frees the draft first
        self.products = Gram.of(self.similarity, self.terms, draft=False).products

    def exact_distances(self, rows: Indices) -> Floats:
        """From some rows to all, without the products."""
        chosen = submatrix(self.similarity, self.terms[rows], self.terms)
        distances = np.empty_like(chosen)
        in_parallel(
            lambda part, parts: _measure(self.similarity, self.terms, chosen, distances, part, parts),
            self.products.size,
        )
        return distances

    def _add_columns(self, columns: Indices, sign: float) -> None:
        before = None if self.slack is None else self.norms
        product = dsyrk if self.slack is None else ssyrk
        panel = np.empty((min(_PANEL, len(columns)), len(self.terms)), self.products.dtype)
        for start in range(0, len(columns), _PANEL):
            some = columns[start : start + _PANEL]
            _fill(panel[: len(some)], self.similarity, some, self.terms)  # transposed, by symmetry
            product(sign, panel[: len(some)].T, beta=1.0, c=self.products.T, overwrite_c=1)
        if self.slack is not None and before is not None:
            # Each product is rounded within its panel's sum, and the running total once per panel.
            after, panels = self.norms, len(columns) // _PANEL + 1
            roundings = (len(panel) + 3) * np.abs(after - before) + 2 * panels * np.maximum(after, before)
            self.slack += 2.01 * _SINGLE_ROUNDING * roundings


def submatrix(matrix: Floats, rows: Indices, columns: Indices) -> Floats:
    taken = np.empty((len(rows), len(columns)))
    _fill(taken, matrix, rows, columns)
    return taken


def _fill(taken: Reals, matrix: Floats, rows: Indices, columns: Indices) -> None:
    in_parallel(lambda part, parts: _take(matrix, rows, columns, taken, part, parts), taken.size // 4)


@kernel
def _take(matrix: Floats, rows: Indices, columns: Indices, taken: Reals, part: int, parts: int) -> None:
    unsigned = columns.view(np.uintp)
    for a in range(part * len(rows) // parts, (part + 1) * len(rows) // parts):
        source, target = matrix[rows[a]], taken[a]
        for b in range(len(columns)):
            target[b] = source[unsigned[b]]


@kernel
def _compact(gram: Reals, kept: Indices) -> Reals:
    size, unsigned = len(kept), kept.view(np.uintp)
    smaller = gram.reshape(-1)[: size * size].reshape(size, size)
    for a in range(size):  # a cell only ever moves towards the start, so none is lost
        source, target = gram[kept[a]], smaller[a]
        for b in range(a + 1):
            target[b] = source[unsigned[b]]
    return smaller


@kernel
def distance(norm: float, other_norm: float, product: float) -> float:
    squared = norm + other_norm - 2 * product
    return float(np.sqrt(squared if squared > _NOISE else 0.0))


@kernel
def tolerance(cost: float) -> float:
    """How far rounding may move a sum of distances."""
    return TIE * (1 + cost / 1000)


@kernel
def distances_to(products: Reals, norms: Floats, a: int) -> Floats:
    distances = np.empty(len(norms))
    for b in range(len(norms)):
        distances[b] = distance(norms[a], norms[b], products[max(a, b), min(a, b)])
    return distances


@kernel
def condensed_distances(products: Reals, norms: Floats) -> Floats:
    """In SciPy's order."""
    size = len(norms)
    distances = np.empty(size * (size - 1) // 2)
    for b in range(size):
        for a in range(b):
            distances[size * a - a * (a + 1) // 2 + b - a - 1] = distance(norms[a], norms[b], products[b, a])
    return distances


@summing_kernel
def _measure(
    similarity: Floats, terms: Indices, chosen: Floats, distances: Floats, part: int, parts: int
) -> None:
    size, columns, values = len(terms), terms.view(np.uintp), np.empty(len(terms))
    for a in range(part * size // parts, (part + 1) * size // parts):
        row = similarity[terms[a]]
        for b in range(size):
            values[b] = row[columns[b]]
        for other in range(len(chosen)):
            theirs, squared = chosen[other], 0.0
            for b in range(size):
                squared += (values[b] - theirs[b]) ** 2
            distances[other, a] = distance(squared, 0.0, 0.0)
