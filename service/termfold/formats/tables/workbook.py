"""Excel workbooks."""

import io
import re
import zipfile
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from typing import IO

from python_calamine import CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from termfold.errors import Refusal, Unreadable, UnsupportedMedia, a_few, check_limit
from termfold.formats.names import check_lengths
from termfold.formats.tables.cells import cell_text
from termfold.formats.tables.grid import Grid, Row, sheet_named
from termfold.formats.upload import File, inflated_too_far
from termfold.model.limits import Limits

Values = Callable[[], Iterable[Iterable[object]]]  # the rows of a sheet, as often as they are asked for

XLSX, XLS = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
_CHUNK = 2**20
_CELL = re.compile(rb"""\sr\s*=\s*["']([A-Za-z]*)(\d{1,12})["']""")
_SHARED_STRING = re.compile(rb"""\st=["']s["'][^<]*<(?:\w+:)?v>(\d{1,12})<""")
_STRING_END = re.compile(rb"</(?:\w+:)?si>|<(?:\w+:)?si/>")


@dataclass(frozen=True)
class _Sheet:
    name: str
    visible: bool
    load: Callable[[], Values | None]  # None if it is empty


def sheet_grids(file: File, pointer: str, sheet: str | None, limits: Limits) -> list[Grid]:
    """The sheet of that name, or else every sheet that is visible."""
    try:
        sheets = (_xlsx_sheets if file.data.startswith(XLSX) else _xls_sheets)(file.data, pointer, limits)
        check_lengths((each.name for each in sheets), limits, pointer)
        chosen = [each for each in sheets if each.visible]
        if sheet is not None:
            chosen = [sheets[sheet_named(sheet, [each.name for each in sheets])]]
        loaded = [(each.name, values) for each in chosen if (values := each.load())]
    except (Refusal, MemoryError):
        raise
    except Exception as error:  # xlrd meets a damaged file with whatever error comes
        detail = (
            f"The workbook '{file.name}' cannot be read ({a_few([error])}). Save it again as xlsx or CSV."
        )
        raise Unreadable("bad_workbook", detail, pointer) from None
    return [Grid(file.name, pointer, partial(_rows, values), sheet=name) for name, values in loaded]


def _xlsx_sheets(data: bytes, pointer: str, limits: Limits) -> list[_Sheet]:
    _check_size(zipfile.ZipFile(io.BytesIO(data)), pointer, limits)
    book = CalamineWorkbook.from_filelike(io.BytesIO(data))

    def load(name: str) -> Values | None:
        sheet = book.get_sheet_by_name(name, load_merged_cells=False)
        return sheet.iter_rows if sheet.start else None

    return [
        _Sheet(each.name, each.visible == SheetVisibleEnum.Visible, partial(load, each.name))
        for each in book.sheets_metadata
        if each.typ == SheetTypeEnum.WorkSheet
    ]


def _xls_sheets(data: bytes, pointer: str, limits: Limits) -> list[_Sheet]:
    """By xlrd, since calamine refuses the slightly irregular files of programs such as ClueGO."""
    import xlrd

    book, cells = xlrd.open_workbook(file_contents=data, logfile=io.StringIO(), on_demand=True), 0
    for sheet in book:
        cells += sheet.nrows * max(sheet.ncols, 16)  # even an empty row takes that much memory
        _check_cells(cells, pointer, limits)

    def value(kind: int, stored: object) -> object:
        if kind == xlrd.XL_CELL_DATE:
            with suppress(OverflowError, ValueError):
                return xlrd.xldate_as_datetime(stored, book.datemode)
        return (
            bool(stored) if kind == xlrd.XL_CELL_BOOLEAN else None if kind == xlrd.XL_CELL_ERROR else stored
        )

    def load(sheet: xlrd.sheet.Sheet) -> Values | None:
        def rows() -> Iterator[Iterable[object]]:
            return (map(value, sheet.row_types(row), sheet.row_values(row)) for row in range(sheet.nrows))

        return rows if sheet.nrows else None

    return [_Sheet(each.name, each.visibility == 0, partial(load, each)) for each in book.sheets()]


def _rows(values: Values) -> Iterator[Row]:
    for line, row in enumerate(values(), 1):
        if any(cells := [cell_text(value) for value in row]):
            yield Row(line, cells)


def _check_size(archive: zipfile.ZipFile, pointer: str, limits: Limits) -> None:
    """calamine holds a sheet as a full rectangle, and copies a shared string into each cell that has it."""
    members = archive.infolist()
    if "xl/workbook.xml" not in {member.filename.replace("\\", "/") for member in members}:
        detail = "This zip archive is no xlsx workbook. Send one table from it, or save it as xlsx or CSV."
        raise UnsupportedMedia("not_a_workbook", detail, pointer)
    if sum(member.file_size for member in members) > limits.body_bytes:
        raise inflated_too_far(limits.body_bytes)
    cells, uses, lengths = 0, Counter[bytes](), [0]
    for member in members:
        member.file_size += 1  # zipfile stops at the stated size, so one byte more exposes a false one
        columns, rows = {b""}, 0
        with archive.open(member) as stream:
            for chunk in _whole_tags(stream):
                if member.filename.lower().endswith("sharedstrings.xml"):
                    rest, *strings = map(len, _STRING_END.split(chunk))
                    lengths[-1:] = [lengths[-1] + rest, *strings]
                elif found := _CELL.findall(chunk):
                    letters, numbers = zip(*found, strict=True)
                    columns.update(letters)
                    rows = max(rows, *map(int, set(numbers)))
                    uses.update(_SHARED_STRING.findall(chunk))
            if stream.tell() >= member.file_size:
                raise zipfile.BadZipFile("a size in it is false")
        if b"sheet" in member.filename.lower().encode():
            cells += rows * max(map(_column_number, columns))
        _check_cells(cells, pointer, limits)
    if sum(count * sum(lengths[int(key) : int(key) + 1]) for key, count in uses.items()) > limits.body_bytes:
        raise inflated_too_far(limits.body_bytes)


def _check_cells(cells: int, pointer: str, limits: Limits) -> None:
    advice = "Delete the cells far outside the table, or save it as CSV."
    check_limit(cells, limits.cells, "cells of the workbook", advice, pointer)


def _whole_tags(stream: IO[bytes]) -> Iterator[bytes]:
    """Chunks that end with a row or a string, where they can."""
    rest = b""
    while chunk := stream.read(_CHUNK):
        end = max(chunk.rfind(b"</row>") + 6, chunk.rfind(b"</si>") + 5)
        end = end if end > 5 else len(chunk)
        yield rest + chunk[:end]
        rest = chunk[end:]
    yield rest


def _column_number(letters: bytes) -> int:
    return sum((letter - 64) * 26**place for place, letter in enumerate(letters.upper()[:8][::-1]))
