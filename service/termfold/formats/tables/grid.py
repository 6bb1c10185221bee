"""Cells of text, whatever file they came from, and the table that a header makes of them."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import count, dropwhile, islice
from operator import eq
from typing import TYPE_CHECKING, NamedTuple

from termfold.errors import Invalid, a_few, check_limit
from termfold.formats.tables.cells import is_number, number, present
from termfold.model.common import TableReading
from termfold.model.limits import Limits

if TYPE_CHECKING:
    import pyarrow as pa

Roles = dict[str, int]  # the column of each role

HEAD_ROWS = 300
_HEAD_CELLS = 200_000
_WIDE, _WIDE_ROWS = 100, 20
_SAMPLED_CELLS = 100


class Row(NamedTuple):
    line: int  # from 1, as an editor or a spreadsheet shows it
    cells: list[str]  # without padding

    @property
    def filled(self) -> int:
        return len(self.cells) - self.cells.count("")

    def cell(self, column: int) -> str:
        return self.cells[column] if column < len(self.cells) else ""


@dataclass(frozen=True)
class Grid:
    """One text file, sheet or Arrow table."""

    file: str
    pointer: str
    rows: Callable[[], Iterator[Row]]  # those that are not empty
    sheet: str | None = None
    delimiter: str | None = None
    text: bytes | None = None  # in UTF-8
    arrow: pa.Table | None = None

    @cached_property
    def head(self) -> list[Row]:
        """The first rows, from which a table's layout is told. Fewer, when they are very wide."""
        rows, cells, of_matrix = [], 0, 0
        for row in islice(self.rows(), HEAD_ROWS):
            rows.append(row)
            cells += len(row.cells)
            of_matrix += len(row.cells) > _WIDE and all(map(is_number, row.cells[-10:]))
            if (cells > _HEAD_CELLS and len(rows) >= _WIDE_ROWS) or of_matrix >= _WIDE_ROWS:
                break
        return rows

    def rows_after(self, line: int) -> Iterator[Row]:
        return dropwhile(lambda row: row.line <= line, self.rows())

    def all_rows(self, after: int, most: int, limits: Limits) -> list[Row]:
        rows, width, fitting = [], 0, most
        for seen, row in enumerate(self.rows_after(after), 1):
            rows.append(row)
            if len(row.cells) > width or seen > fitting:
                width = max(width, len(row.cells))
                fitting = min(most, limits.cells // width)
                check_limit(seen, most, "rows", "Send fewer.", self.pointer)
                check_limit(seen * width, limits.cells, "cells", "Send fewer columns.", self.pointer)
        return rows

    def fault(self, code: str, detail: str, line: int | None = None) -> Invalid:
        """An error that says in which file, sheet and line it lies."""
        place = f"'{self.file}'" + (f", sheet '{self.sheet}'" if self.sheet else "")
        if line is None:
            return Invalid(code, f"In {place}: {detail}", self.pointer)
        unit = "row" if self.text is None else "line"
        return Invalid(code, f"In {place}, {unit} {line}: {detail}", f"{self.pointer}/{line}")

    def reading(self, rows: int, columns: dict[str, str], names: Sequence[str]) -> TableReading:
        return TableReading(file=self.file, sheet=self.sheet, rows=rows, columns=columns, available=[*names])


@dataclass(frozen=True)
class Table:
    grid: Grid
    header: list[str]  # a cell for each column, empty where it has no name
    rows: Sequence[Row]
    _samples: dict[int, list[str]] = field(default_factory=dict, init=False)

    @cached_property
    def names(self) -> list[str]:
        return distinct_names(self.header)

    @cached_property
    def columns(self) -> list[Sequence[str]]:
        width = len(self.header)
        padded = [cells if len(cells) == width else (cells + [""] * width)[:width] for _, cells in self.rows]
        return list(zip(*padded, strict=True)) or [()] * width

    def position_of(self, name: str) -> int | None:
        for fold in (str, str.casefold):
            if fold(name) in (folded := [fold(each) for each in self.names]):
                return folded.index(fold(name))
        return None

    def column_named(self, name: str, option: str) -> int:
        """The column that an option names."""
        if (column := self.position_of(name)) is not None:
            return column
        detail = f"'{self.grid.file}' has no column '{a_few([name])}'. It has: {a_few(self.names, most=30)}."
        raise Invalid("unknown_column", detail, f"/{option}")

    def sample(self, column: int) -> list[str]:
        """Cells from all over a column, none of them missing."""
        if column not in self._samples:
            whole = self.columns[column]
            cells = present(whole[:: len(whole) // (10 * _SAMPLED_CELLS) + 1])
            cells = cells if len(cells) >= _SAMPLED_CELLS else present(whole)
            self._samples[column] = cells[:: len(cells) // _SAMPLED_CELLS + 1]
        return self._samples[column]

    def share(self, column: int, fits: Callable[[str], object]) -> float:
        cells = self.sample(column)
        return sum(bool(fits(cell)) for cell in cells) / max(len(cells), 1)

    def sampled_numbers(self, column: int) -> list[float]:
        """Of its `sample`, where text counts as 0."""
        return [number(cell) or 0 for cell in self.sample(column)]

    def repeats(self, column: int) -> bool:
        """Whether its cells come twice or more on average, as those of a factor do."""
        return 2 * len(set(self.sample(column))) <= len(self.sample(column))

    def holds_counts(self, column: int) -> bool:
        return all(value >= 0 and value % 1 == 0 for value in self.sampled_numbers(column))

    def is_numeric(self, column: int) -> bool:
        return self.share(column, is_number) >= 0.5

    def is_text(self, column: int) -> bool:
        return bool(self.sample(column)) and not self.is_numeric(column)

    def check_widths(self) -> None:
        """A cell past the last column means that the cells before it may have slipped."""
        for row in self.rows:
            if len(row.cells) > len(self.header) and any(row.cells[len(self.header) :]):
                detail = (
                    f"the row has {len(row.cells)} cells, and the header {len(self.header)}. "
                    "Put quotes around a cell that holds the separator."
                )
                raise self.grid.fault("ragged_rows", detail, row.line)

    def counts_rows(self, column: int, unnamed: bool = False) -> bool:
        """Whether a column is only the row numbers of R or pandas."""
        cells = self.columns[column][:HEAD_ROWS]
        is_count = any(all(map(eq, cells, map(str, count(start)))) for start in (0, 1))
        return is_count and not (unnamed and self.header[column] not in ("", "X", "Unnamed: 0", "...1", "#"))

    def reading(self, columns: Roles) -> TableReading:
        named = {role: self.names[column] for role, column in columns.items()}
        return self.grid.reading(len(self.rows), named, self.names)


def table_under(grid: Grid, header: Row | None, rows: Sequence[Row]) -> Table:
    """Of these rows, those below the header."""
    body = [row for row in rows if row.line > header.line] if header else rows
    return Table(grid, aligned(header, body), body)


def sheet_named(name: str, names: Sequence[str], noun: str = "sheet") -> int:
    """The position of the one that the option `sheet` names."""
    for at, each in enumerate(names):
        if each.casefold() == name.casefold():
            return at
    detail = f"There is no {noun} '{a_few([name])}'. Use one of: {a_few(names, 30)}."
    raise Invalid("unknown_sheet", detail, "/sheet")


def distinct_names(header: Sequence[str]) -> list[str]:
    names: dict[str, None] = {}
    for position, cell in enumerate(header, 1):
        name = cell or f"column {position}"
        while name in names:
            name = f"{name} ({position})"
        names[name] = None
    return list(names)


def aligned(header: Row | None, rows: Sequence[Row]) -> list[str]:
    """A cell of the header for each column. R leaves out the first, above its row names."""
    if header is None:
        return [""] * max((len(row.cells) for row in rows), default=0)
    named = max(position for position, cell in enumerate(header.cells, 1) if cell)
    beyond = sum(bool(row.cells[named] and not row.cell(named + 1)) for row in rows if len(row.cells) > named)
    all_longer = named == len(header.cells) and all(len(row.cells) == named + 1 for row in rows)
    is_short = header.cells[0] and (2 * beyond > len(rows) or (beyond and all_longer))
    return ["", *header.cells[:named]] if is_short else header.cells
