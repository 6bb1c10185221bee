"""The body of a large table of numbers."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, compress, filterfalse, islice

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from termfold.errors import a_few, check_limit
from termfold.formats.tables.cells import MISSING, cell_text, is_number, number
from termfold.formats.tables.delimited import chunks_of, rows_of
from termfold.formats.tables.grid import Row, Table
from termfold.formats.tables.long_table import parsed_by_arrow
from termfold.kernels.counts import split_counts
from termfold.model.common import Matrix

_THOUSANDS_OR_DECIMALS = re.compile(r"[-+]?[1-9]\d{0,2}[.,]\d{3}")
_CELLS_AT_ONCE = 2**20  # so that they are turned from columns to rows within the cache
Block = tuple[list[list[str]], NDArray[np.number]]  # the text columns, and the numbers


@dataclass(frozen=True)
class Body:
    head: Table  # the header and the first rows
    text_columns: Sequence[int]
    number_columns: Sequence[int]
    most_rows: int

    def read(self) -> tuple[list[list[str]], Matrix]:
        """Missing values are NaN."""
        texts: list[list[str]] = [[] for _ in self.text_columns]
        parts = []
        for block_texts, values in self._blocks():
            for column, cells in zip(texts, block_texts, strict=True):
                column += cells
            parts.append(values)
            self._check_rows(len(texts[0]))
        return texts, np.concatenate(parts, out=np.empty((len(texts[0]), len(self.number_columns))))

    def _check_rows(self, count: int) -> None:
        what = f"rows of {len(self.number_columns):,} numbers"
        check_limit(count, self.most_rows, what, "Send fewer rows or columns.", "/data")

    def _blocks(self) -> Iterator[Block]:
        grid, start = self.head.grid, self.head.rows[0].line
        if grid.arrow is not None and all(_is_numeric(grid.arrow.column(at)) for at in self.number_columns):
            self._check_rows(len(grid.arrow))
            for batch in grid.arrow.to_batches(_CELLS_AT_ONCE // len(self.number_columns)):
                yield self._from_arrow(batch)
        elif grid.text is None:
            yield self._from_rows(grid.rows_after(start - 1))
        else:
            decimal = self._decimal_mark(self.head.rows)
            for line, chunk in chunks_of(grid.text, start):
                # Row by row is slower, but it reads more, and can name the cell at fault.
                rows = rows_of(chunk, grid.delimiter, grid.pointer, line)
                yield self._from_counts(chunk) or self._from_csv(chunk, decimal) or self._from_rows(rows)

    def _from_counts(self, chunk: bytes) -> Block | None:
        """None, unless the last columns are the numbers, and all are counts."""
        first, width = self.number_columns[0], len(self.number_columns)
        if first + width != len(self.head.header) or max(self.text_columns) >= first:
            return None
        delimiter = self.head.grid.delimiter or "\t"
        split = split_counts(chunk, delimiter, first, width)
        if not split or not (table := parsed_by_arrow(split[0], [pa.string()] * first, delimiter)):
            return None
        texts = self._texts(table)
        return (texts, split[1]) if _are_plain(texts, len(split[1])) else None

    def _from_csv(self, chunk: bytes, decimal: str) -> Block | None:
        """None, unless all rows are regular."""
        numbers = set(self.number_columns)
        types = [pa.float64() if at in numbers else pa.string() for at in range(len(self.head.header))]
        if not (table := parsed_by_arrow(chunk, types, self.head.grid.delimiter or "\t", decimal)):
            return None
        texts, values = self._from_arrow(table)
        return (texts, values) if _are_plain(texts, len(values)) else None

    def _from_arrow(self, table: pa.Table | pa.RecordBatch) -> Block:
        values, double = np.empty((len(self.number_columns), len(table))), pa.float64()
        for target, column in zip(values, table.select(self.number_columns).columns, strict=True):
            target[:] = np.asarray(column if column.type == double else column.cast(double, safe=False))
        texts = self._texts(table)
        if all(texts[0]):
            return texts, values.T
        kept = np.fromiter(map(any, zip(*texts, strict=True)), np.bool_) | ~np.isnan(values).all(axis=0)
        return [list(compress(cells, kept)) for cells in texts], values.T[kept]

    def _texts(self, table: pa.Table | pa.RecordBatch) -> list[list[str]]:
        return [
            [*map(str.strip, np.asarray(column).tolist())]
            if pa.types.is_string(column.type) and not column.null_count
            else [*map(cell_text, column.to_pylist())]
            for column in table.select(self.text_columns).columns
        ]

    def _from_rows(self, rows: Iterator[Row]) -> Block:
        kept = list(islice(filterfalse(is_remark, rows), self.most_rows + 1))
        self._check_rows(len(kept))
        decimal = self._decimal_mark(chain(self.head.rows, kept))
        values = np.empty((len(kept), len(self.number_columns)))
        for at, row in enumerate(kept):
            values[at] = self._values(row, decimal)
        return [[row.cell(at) for row in kept] for at in self.text_columns], values

    def _values(self, row: Row, decimal: str) -> list[float]:
        width = len(self.head.header)
        if len(row.cells) <= max(self.number_columns) or any(row.cells[width:]):
            detail = (
                f"the row has {len(row.cells)} cells, and the header {width}. "
                "Give every row a cell for each column, with NA for a missing value."
            )
            raise self.head.grid.fault("ragged_rows", detail, row.line)
        values = []
        for at in self.number_columns:
            cell = row.cells[at]
            if (value := np.nan if cell in MISSING else number(cell, decimal)) is None:
                detail = (
                    f"'{a_few([cell])}' in the column '{self.head.names[at]}' is not a number. "
                    "Write NA for a missing value."
                )
                raise self.head.grid.fault("not_a_number", detail, row.line)
            values.append(value)
        return values

    def _decimal_mark(self, rows: Iterable[Row]) -> str:
        """The mark of the first number that can be read in one way only."""
        unsure = None
        for row in rows:
            for cell in filterfalse(str.isdecimal, map(row.cell, self.number_columns)):
                point, comma = number(cell, "."), number(cell, ",")
                if (point is None) != (comma is None):
                    return "," if point is None else "."
                may_group = "," in cell or self.head.grid.delimiter == ";"
                if may_group and _THOUSANDS_OR_DECIMALS.fullmatch(cell):
                    unsure = unsure or (cell, row.line)
        if unsure:
            detail = (
                f"'{unsure[0]}' may have decimals or thousands. Save the numbers without a thousands mark."
            )
            raise self.head.grid.fault("ambiguous_number", detail, unsure[1])
        return "."


def is_remark(row: Row) -> bool:
    """A comment, or the end mark of a GEO table."""
    return row.cells[0].startswith(("!", "#")) and not any(map(is_number, row.cells[1:]))


def _are_plain(texts: list[list[str]], rows: int) -> bool:
    """No cell has several lines, or may begin a comment."""
    columns = ("\n" + "\n".join(cells) for cells in texts)
    return all(each.count("\n") == rows and "\n!" not in each and "\n#" not in each for each in columns)


def _is_numeric(column: pa.ChunkedArray) -> bool:
    kinds = (pa.types.is_integer, pa.types.is_floating, pa.types.is_decimal, pa.types.is_null)
    return any(is_kind(column.type) for is_kind in kinds)
