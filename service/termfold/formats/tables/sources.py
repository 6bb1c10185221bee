"""The grids in a file, whose first bytes tell text, a workbook and Arrow apart."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import partial
from typing import TYPE_CHECKING

from termfold.errors import Unreadable, UnsupportedMedia
from termfold.formats.tables.cells import cell_text
from termfold.formats.tables.delimited import text_grid
from termfold.formats.tables.grid import Grid, Row
from termfold.formats.tables.workbook import XLS, XLSX, sheet_grids
from termfold.formats.text import text_of
from termfold.formats.upload import File
from termfold.model.limits import Limits

if TYPE_CHECKING:
    import pyarrow as pa

ARROW = (b"\xff\xff\xff\xff", b"ARROW1")
_MARKUP = (b"<!doctype", b"<html", b"<?xml")


def grids_of(
    file: File, pointer: str, sheet: str | None, limits: Limits, prefer_tabs: bool = False
) -> list[Grid]:
    """One grid or more, none of them empty. `prefer_tabs` is for formats whose rows differ in length."""
    if (key := (pointer, sheet, prefer_tabs)) not in file.opened:
        file.opened[key] = _grids(file, pointer, sheet, limits, prefer_tabs)
    return list(file.opened[key])


def _grids(file: File, pointer: str, sheet: str | None, limits: Limits, prefer_tabs: bool) -> list[Grid]:
    if file.data.startswith(ARROW):
        from termfold.formats.arrow import read_arrow

        table = read_arrow(file.data, limits)
        grids = [Grid(file.name, pointer, partial(arrow_rows, table), arrow=table)]
    elif file.data.startswith((XLSX, XLS)):
        grids = sheet_grids(file, pointer, sheet, limits)
    else:
        text = _utf8(file, pointer)
        grids = [text_grid(file.name, pointer, text, "\t" if prefer_tabs and b"\t" in text else None)]
    if not (grids := [grid for grid in grids if next(grid.rows(), None)]):
        raise Unreadable("empty_file", f"'{file.name}' is empty.", pointer)
    return grids


def _utf8(file: File, pointer: str) -> bytes:
    decoded = text_of(file.data, pointer)
    is_as_sent = decoded.isascii() and len(decoded) == len(file.data)
    text = file.data if is_as_sent else decoded.replace("\xa0", " ").encode()
    if text[:100].lstrip().lower().startswith(_MARKUP):
        detail = f"'{file.name}' is a web page or XML, not a table. Download the table as text or xlsx."
        raise UnsupportedMedia("not_a_table", detail, pointer)
    return file.data if text == file.data else text


def arrow_rows(table: pa.Table) -> Iterator[Row]:
    """The header is row 0. A cell that is a list has a line for each item."""
    if any(table.column_names):
        yield Row(0, table.column_names)
    line = 0
    for batch in table.to_batches(max_chunksize=64):
        for values in zip(*(column.to_pylist() for column in batch.columns), strict=True):
            line += 1
            if any(cells := [_lines(each) if isinstance(each, list) else cell_text(each) for each in values]):
                yield Row(line, cells)


def _lines(items: list[object]) -> str:
    return "".join(f"{cell_text(item)}\n" for item in items)


def named_grids(
    files: Sequence[File], sheets: Sequence[Sequence[Grid]], renamed: bool
) -> list[tuple[str, Grid]]:
    """The chosen sheets of each file, with what their lists' names start with. A lone one needs nothing."""
    return [
        (" ".join([file.name] * (len(files) > 1 or renamed) + [grid.sheet or ""] * (len(grids) > 1)), grid)
        for file, grids in zip(files, sheets, strict=True)
        for grid in grids
    ]
