"""The caller's own similarity matrix: a square table, or Arrow's columns `id` and `similarity`."""

import re
from dataclasses import replace
from functools import partial

import numpy as np

from termfold.errors import a_few, check_limit
from termfold.formats.tables.cells import is_number
from termfold.formats.tables.grid import Grid, Row, Table, aligned
from termfold.formats.tables.sources import arrow_rows
from termfold.model.common import Matrix
from termfold.model.limits import Limits

_MOST_TITLE_ROWS = 10


def similarity_in(grid: Grid, limits: Limits) -> tuple[Grid, Matrix] | None:
    """A table of the matrix's terms, and the matrix."""
    if grid.arrow is not None and "similarity" in grid.arrow.column_names:
        from termfold.formats.arrow import matrix_of

        if (matrix := matrix_of(grid.arrow)) is not None:
            rest = grid.arrow.drop_columns("similarity")
            return replace(grid, rows=partial(arrow_rows, rest), arrow=rest), matrix
    square = square_head(grid)
    return _read_square(*square, limits) if square else None


def square_head(grid: Grid) -> tuple[Table, int] | None:
    """The top of a table whose rows have the labels of its columns, and the column of those labels."""
    for position, header in enumerate(grid.head[:_MOST_TITLE_ROWS], 1):
        if any(map(is_number, header.cells[:5])) and header.cells[0].lower() not in ("", "id"):
            continue
        names = {_loose(cell) for cell in header.cells if cell}
        rows = [row for row in grid.head[position:] if any(map(is_number, row.cells[:5]))]
        for at in (0, len(header.cells) - 1):
            cells = {row.cell(at) for row in rows}
            labels = set(map(_loose, cells)) if len(cells) <= 2 * len(header.cells) else set()
            if len(labels & names) >= max(2, len(labels) / 2):
                return Table(grid, aligned(header, rows), rows), at
    return None


def _loose(name: str) -> str:
    """R writes the column GO:0006281 as GO.0006281, and 1a as X1a."""
    return re.sub(r"^x(?=\d)", "", re.sub(r"\W", ".", name[:500].lower()))


def _read_square(head: Table, labels_at: int, limits: Limits) -> tuple[Grid, Matrix]:
    from termfold.formats.tables.numbers import Body

    grid = head.grid
    check_limit(len(head.header) - 2, limits.terms, "terms", "Send fewer.", "/data")
    columns = [at for at, name in enumerate(head.header) if name and at != labels_at and head.is_numeric(at)]
    if not columns:
        raise grid.fault("not_square", "the similarity matrix has no column of numbers.")
    (labels,), values = Body(head, [labels_at], columns, len(columns) + limits.terms).read()
    # Our own output lists the terms that it could not place below the matrix.
    kept = (
        np.flatnonzero(~np.isnan(values).all(axis=1)) if "unplaced" in head.header else np.arange(len(labels))
    )
    labels, names = [labels[at] for at in kept], [head.header[at] for at in columns]
    fold = str if set(labels) == set(names) else _loose
    position = {fold(name): at for at, name in enumerate(names)}
    folded = [fold(label) for label in labels]
    if sorted(folded) != sorted(position) or len(position) != len(names):
        odd = a_few(sorted(position.keys() ^ set(folded))) or "a repeated term"
        detail = f"a similarity matrix needs a row and a column for each term, which fails for {odd}."
        raise grid.fault("not_square", detail)
    terms = [Row(line, [label]) for line, label in enumerate(["id", *labels])]
    matrix = values[np.ix_(kept, np.array([position[label] for label in folded], np.intp))]
    return Grid(grid.file, grid.pointer, partial(iter, terms), grid.sheet), matrix
