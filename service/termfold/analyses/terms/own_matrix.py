"""The caller's own similarity matrix."""

from collections.abc import Sequence

import numpy as np

from termfold.errors import Invalid, a_few
from termfold.kernels.checks import NOISE, mend_noise
from termfold.kernels.compiled import Floats
from termfold.kernels.splitting.gram import submatrix
from termfold.model.terms import Term


def own_matrix(matrix: Floats, rows: Sequence[Term], ids: Sequence[str]) -> Floats:
    """Check the matrix of `rows`, and put it in the order of `ids`."""
    if matrix.shape != (len(rows), len(rows)):
        shape = " × ".join(map(str, matrix.shape))
        detail = f"The matrix is {shape}. It must be square, with a row for each of the {len(rows):,} terms."
        raise Invalid("matrix_shape", detail, "/matrix")
    matrix = np.require(matrix, np.float64, ["C", "W"])
    if _holds_distances(matrix):
        detail = (
            "Each row is lowest on the diagonal, as in a matrix of distances. Send similarities: 1 minus "
            "each distance, after dividing by the largest if that is above 1. If these are similarities "
            "already, set the diagonal to 1."
        )
        raise Invalid("matrix_like_distances", detail, "/matrix")
    a, b = mend_noise(matrix)
    if a >= 0:
        raise _bad_cell(matrix, a, b, rows)
    first: dict[str, int] = {}
    for position, row in enumerate(rows):
        twin = first.setdefault(row.id, position)
        if twin != position and not np.allclose(matrix[twin], matrix[position], rtol=0, atol=NOISE):
            detail = (
                f"Rows {twin} and {position} are both {a_few([row.id])}, but differ. Give each its own id."
            )
            raise Invalid("matrix_repeated_id", detail, f"/terms/{position}")
    order = np.array([first[id_] for id_ in ids], np.intp)
    return submatrix(matrix, order, order)


def _holds_distances(matrix: Floats) -> bool:
    """Whether no term is closer to itself than to any other. 1 − `rel` has no exact zeros."""
    diagonal = matrix.diagonal()
    if len(matrix) < 2 or not diagonal.mean() < 0.5:
        return False
    return bool((diagonal <= matrix.min(axis=1) + NOISE).all() and matrix.max() > diagonal.min() + NOISE)


def _bad_cell(matrix: Floats, a: int, b: int, rows: Sequence[Term]) -> Invalid:
    value, pointer = matrix[a, b], f"/matrix/{a}/{b}"
    cell = f"The cell [{a}][{b}] ({a_few([rows[a].id, rows[b].id])})"
    if not np.isfinite(value):
        return Invalid("matrix_not_finite", f"{cell} is missing or not finite. Give it a number.", pointer)
    if not -NOISE <= value <= 1 + NOISE:
        return Invalid("matrix_range", f"{cell} is {value:g}. Similarities must be within 0 to 1.", pointer)
    detail = f"{cell} is {value:.9g}, but [{b}][{a}] is {matrix[b, a]:.9g}. The matrix must be symmetric."
    return Invalid("matrix_not_symmetric", detail, pointer)
