"""Which row of a term table is its header."""

import re
from statistics import median_low

from termfold.formats.tables.cells import is_number
from termfold.formats.tables.column_names import has_role, split_list
from termfold.formats.tables.grid import Grid, Row
from termfold.formats.tables.terms.ids import has_id
from termfold.model.transfer import TableOptions

_ROLES = ("id", "name", "p_value", "genes", "signed_score", "enrichment", "list")
_MOST_CELLS = 200
_IPA_TITLE = re.compile(r"([A-Z][\w ]{1,60}?) for [\w ]{1,60}->")
_MISTYPED = re.compile(r"\w+\W+\d{4}")


def header_row(grid: Grid, options: TableOptions) -> tuple[Row | None, int]:
    """Of the rows above the first id, the one with most known names, and how many it has."""
    chosen = {options.id_column, options.p_column, options.genes_column, *options.cluster_columns}

    def known(row: Row) -> int:
        cells = row.cells[:_MOST_CELLS]
        return sum(cell in chosen or has_role(split_list(cell)[0], *_ROLES) for cell in cells if cell)

    if grid.arrow is not None:
        return grid.head[0], known(grid.head[0])
    width = median_low(row.filled for row in grid.head)
    widest = max((len(row.cells) for row in grid.head if not _is_comment(row)), default=0)
    best: tuple[int, int] = (0, 0)
    header = above = unknown = None
    for row in grid.head:
        if _is_comment(row) and grid.delimiter == " " and 0 < widest < row.filled - 1:
            continue  # its words are no columns
        if best[0] > 1 and stacked_title(row):
            break
        cells = row.cells[:_MOST_CELLS]
        has_number, is_wide = any(map(is_number, cells)), 2 * row.filled > width
        if is_wide and (has_number or known(row) < 2) and any(map(has_id, cells)):
            unknown = unknown or _above(above, row)
            break
        if has_number and is_wide:
            unknown = unknown or _above(above, row)
        elif not has_number and known(row) and (known(row), row.filled) > best:
            header, best = row, (known(row), row.filled)
        above = None if has_number else row
    return header or unknown or _title_of_ids(grid.head), best[0]


def stacked_title(row: Row) -> str | None:
    """The name of the table that follows, in a file of several."""
    return found[1] if (found := _IPA_TITLE.match(row.cells[0])) and row.filled == 1 else None


def _is_comment(row: Row) -> bool:
    return row.cells[0].startswith("#")


def _title_of_ids(rows: list[Row]) -> Row | None:
    """The one line above nothing but ids, unless it may be a mistyped id."""
    if len(rows) < 3 or rows[0].filled > 1:
        return None
    text = max(rows[0].cells)
    is_title = not has_id(text) and (
        (" " in text and not _MISTYPED.match(text)) or has_role(text, "gene_list")
    )
    return rows[0] if is_title and all(any(map(has_id, row.cells[:2])) for row in rows[1:]) else None


def _above(row: Row | None, data: Row) -> Row | None:
    """A row without a known name is a header if it spans the data below it, and else a title."""
    return row if row and 1 < row.filled >= data.filled - 1 else None
