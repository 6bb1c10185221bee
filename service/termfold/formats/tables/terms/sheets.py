"""Which of a file's sheets hold terms. IPA stacks its tables in one, and each counts as a sheet."""

from dataclasses import replace
from functools import partial
from typing import NamedTuple

from termfold.errors import Invalid, check_limit
from termfold.formats.tables.column_names import has_role
from termfold.formats.tables.contents import Contents
from termfold.formats.tables.grid import Grid, Row, Table, sheet_named, table_under
from termfold.formats.tables.terms.columns import layout_of, named_columns
from termfold.formats.tables.terms.header import header_row, stacked_title
from termfold.formats.tables.terms.ids import has_id
from termfold.model.limits import Limits
from termfold.model.transfer import TableOptions

_MOST_TABLES = 100


def term_grids(grids: list[Grid], options: TableOptions, limits: Limits, found: Contents) -> list[Grid]:
    """Of a workbook, the sheet that looks most like a term table, and all others with the same columns."""
    if len(grids) == 1:
        stacked = _stacked(grids[0], limits)
        return found.chosen_sheets(stacked, [_of_stacked(stacked, options)]) if stacked[1:] else grids
    looks = [_look(grid, options) for grid in grids]
    best = max(looks, key=lambda look: look[0])
    chosen = [grid for grid, look in zip(grids, looks, strict=True) if look == best and best[0].has_terms]
    return found.chosen_sheets(grids, chosen or [grids[looks.index(best)]])


def top_of(grid: Grid, options: TableOptions) -> tuple[Table, int]:
    """The first rows under their header, and how many of its names are known."""
    header, known = header_row(grid, options)
    return table_under(grid, header, grid.head), known


class _Likeness(NamedTuple):
    named_columns: int = 0
    has_named_ids: bool = False
    has_terms: bool = False
    known_columns: int = 0


def _look(grid: Grid, options: TableOptions) -> tuple[_Likeness, list[str]]:
    """How much a sheet looks like a term table, and its header."""
    table, known = top_of(grid, options)
    try:
        column = layout_of(table, options).shared["id"]
    except Invalid:
        return _Likeness(), []
    has_ids = any(map(has_id, table.columns[column]))
    is_named = has_role(table.header[column], "id", "name")
    named = sum(table.position_of(name) is not None for name in named_columns(options).values())
    return _Likeness(named, has_ids and is_named, has_ids or known > 1, known), [*filter(None, table.header)]


def _stacked(grid: Grid, limits: Limits) -> list[Grid]:
    """Those of IPA's tables that have rows."""
    if not any(map(stacked_title, grid.head[:10])):
        return []
    tables: list[tuple[str, list[Row]]] = []
    for row in grid.all_rows(-1, limits.term_rows, limits):
        if title := stacked_title(row):
            tables.append((title, []))
            check_limit(len(tables), _MOST_TABLES, "tables in a file", "Send one of them.", grid.pointer)
        elif tables:
            tables[-1][1].append(row)
    return [replace(grid, sheet=title, rows=partial(iter, rows)) for title, rows in tables if rows[1:]]


def _of_stacked(grids: list[Grid], options: TableOptions) -> Grid:
    """The one that `sheet` names, or else the first of terms."""
    if options.sheet is None:
        return next((grid for grid in grids if _look(grid, options)[0].has_terms), grids[0])
    return grids[sheet_named(options.sheet, [str(grid.sheet) for grid in grids], "table")]
