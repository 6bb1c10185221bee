"""An Excel workbook. Every cell is written with its type, so text never becomes a formula, link or date."""

import io
import math
from dataclasses import replace
from datetime import UTC, datetime
from tempfile import TemporaryDirectory
from typing import BinaryIO

import pyarrow as pa
import pyarrow.compute as pc
from xlsxwriter import Workbook
from xlsxwriter.exceptions import FileCreateError
from xlsxwriter.utility import xl_rowcol_to_cell
from xlsxwriter.worksheet import Worksheet

from termfold.errors import check_limit
from termfold.model.common import Result
from termfold.model.outcome import Outcome
from termfold.places import temporary_folder
from termfold.render.exports.flat import flat_table
from termfold.render.exports.records import texts
from termfold.render.exports.sheets import WorkbookSheet, sheets_of

_MOST_ROWS, _MOST_COLUMNS = 1_048_575, 16_384
_CELL_UNITS = 32_000  # of UTF-16. A cell holds 32,767, and a cut one needs room for the note.
_OVERFLOW = "Long cells"
_CREATED = datetime(2000, 1, 1, tzinfo=UTC)  # the same bytes on every run

# What a double holds without loss. An id such as 0006281, or a p-value of 1e-400, is not among them.
_NUMBER = r"^-?(0|[1-9]\d{0,14})(\.\d+)?([eE][+-]?([0-2]?\d?\d|30[0-6]))?$"
_MISSING = ["", "NA", "NaN", "nan"]

_ROWS: dict[str, dict[str, object]] = {
    "header": {"bold": True, "font_color": "#ffffff", "bg_color": "#1c2330"},
    "summary": {"bold": True, "bg_color": "#dce8f5"},
    "body": {},
}
_CELLS: dict[str, dict[str, object]] = {
    "text": {"align": "left", "indent": 1},
    "whole": {},
    "decimal": {"num_format": "0.000"},
    "tiny": {"num_format": "0.00E+00"},
}


def write_xlsx(outcome: Outcome[Result], sink: BinaryIO) -> None:
    if sent := outcome.sent:
        columns = [_typed(column) for column in sent.table.columns]
        outcome = replace(outcome, sent=replace(sent, table=pa.table(columns, sent.table.column_names)))
    sheets = list(sheets_of(outcome))
    for sheet in sheets:
        check_limit(sheet.grid.height, _MOST_ROWS, "rows of an Excel sheet", "Ask for csv.", "/format")
        check_limit(
            len(sheet.grid.names), _MOST_COLUMNS, "columns of an Excel sheet", "Ask for csv.", "/format"
        )
    archive = io.BytesIO()  # a zip archive differs when its sink cannot seek
    with TemporaryDirectory(dir=temporary_folder(), ignore_cleanup_errors=True) as folder:
        try:
            with Workbook(archive, {"constant_memory": True, "tmpdir": folder}) as workbook:
                _Book(workbook).fill(sheets)
        except (FileCreateError, OSError) as error:
            cause = error if isinstance(error, OSError) else error.args[0]
            raise OSError(cause.errno, cause.strerror, folder) from None
    sink.write(archive.getbuffer())


def _typed(column: pa.ChunkedArray) -> pa.ChunkedArray:
    """A column of the caller's text table, as numbers if it has nothing else."""
    if not pa.types.is_string(column.type):
        return column
    present = pc.if_else(pc.is_in(column, texts(_MISSING)), None, column)
    return (
        present.cast(pa.float64()) if pc.all(pc.match_substring_regex(present, _NUMBER)).as_py() else column
    )


class _Book:
    def __init__(self, workbook: Workbook) -> None:
        workbook.set_properties({"created": _CREATED})
        self._workbook = workbook
        self._styles = {
            (row, cell): workbook.add_format(row_look | cell_look)
            for row, row_look in _ROWS.items()
            for cell, cell_look in _CELLS.items()
        }
        self._overflow: list[tuple[str, str]] = []

    def fill(self, sheets: list[WorkbookSheet]) -> None:
        for sheet in sheets:
            self._add(sheet)
        if self._overflow:
            cells, pieces = zip(*self._overflow, strict=True)
            self._add(
                WorkbookSheet(_OVERFLOW, flat_table({"cell": texts(cells), "continues": texts(pieces)}))
            )

    def _add(self, sheet: WorkbookSheet) -> None:
        page, grid = self._workbook.add_worksheet(sheet.title), sheet.grid
        page.freeze_panes(1, 0)
        page.autofilter(0, 0, grid.height, len(grid.names) - 1)
        page.outline_settings(symbols_below=False)
        for index, (name, column) in enumerate(zip(grid.names, grid.columns, strict=True)):
            page.set_column(index, index, _width(name, column))
            self._put(page, 0, index, name, "header")
        for index, cells in enumerate(grid.rows()):
            look = "summary" if index in sheet.summaries else "body"
            if sheet.summaries and look == "body":
                page.set_row(index + 1, options={"level": 1})  # so that a group folds under its summary
            for column_index, value in enumerate(cells):
                self._put(page, index + 1, column_index, value, look)

    def _put(self, page: Worksheet, row: int, column: int, value: object, look: str) -> None:
        if isinstance(value, bool):
            page.write_boolean(row, column, value, self._styles[look, "text"])
        elif isinstance(value, int | float) and math.isfinite(value):
            size = "whole" if value % 1 == 0 else "tiny" if abs(value) < 0.01 else "decimal"
            page.write_number(row, column, value, self._styles[look, size])
        elif value not in (None, ""):
            text = self._fitted(str(value), page.name, row, column)
            page.write_string(row, column, text, self._styles[look, "text"])
        elif look != "body":
            page.write_blank(row, column, None, self._styles[look, "text"])

    def _fitted(self, text: str, title: str, row: int, column: int) -> str:
        """What a cell can hold of the text. The rest goes to a sheet of its own."""
        if len(text.encode("utf-16-le")) <= 2 * _CELL_UNITS:
            return text
        step, cell = _CELL_UNITS // 2, f"{title}!{xl_rowcol_to_cell(row, column)}"
        self._overflow += [(cell, text[start : start + step]) for start in range(step, len(text), step)]
        return f"{text[:step]}… (continued in the sheet {_OVERFLOW})"


def _width(name: str, column: pa.Array) -> int:
    longest = pc.max(pc.utf8_length(column)).as_py() if pa.types.is_string(column.type) else 9
    return min(max(len(name) + 2, longest or 0) + 3, 56)  # the header leaves room for its filter button
