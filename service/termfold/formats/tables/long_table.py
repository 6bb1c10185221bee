"""A long and regular text table, read by Arrow. Only the cells that a reader looks at become Python's."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray
from pyarrow import csv

from termfold.formats.tables.cells import MISSING
from termfold.formats.tables.delimited import start_of_line
from termfold.formats.tables.grid import HEAD_ROWS, Row, Table

_NO_DATA = ["", "#", "-", "|", ":", "`"]  # how an empty row, a comment or a drawn rule may begin


class ArrowColumn(Sequence[str]):
    def __init__(self, cells: pa.StringArray) -> None:
        self._cells = cells

    def __len__(self) -> int:
        return len(self._cells)

    def __getitem__(self, at: Any) -> Any:
        return self._cells[at].to_pylist() if isinstance(at, slice) else self._whole[at]

    def __iter__(self) -> Iterator[str]:
        # A glance, such as `any`, converts only the first few.
        return chain.from_iterable(part() for part in (lambda: self[:10], lambda: self._whole[10:]))

    @cached_property
    def _whole(self) -> list[str]:
        return list(self._cells.to_numpy(zero_copy_only=False).tolist())

    def numbers(self) -> NDArray[np.float64]:
        """NaN where one is missing. Raises ValueError unless all are plain numbers."""
        cells = pc.if_else(pc.is_in(self._cells, pa.array(sorted(MISSING))), None, self._cells)
        return np.asarray(cells.cast(pa.float64()).to_numpy(zero_copy_only=False))


@dataclass(frozen=True)
class _Rows(Sequence[Row]):
    columns: list[Sequence[str]]
    first_line: int

    def __len__(self) -> int:
        return len(self.columns[0])

    def __getitem__(self, at: Any) -> Any:
        return Row(self.first_line + at, [column[at] for column in self.columns])


class LongTable(Table):
    rows: _Rows

    @cached_property
    def columns(self) -> list[Sequence[str]]:
        return self.rows.columns

    def check_widths(self) -> None:
        """Arrow has."""


def long_table(head: Table, most_rows: int) -> Table | None:
    """All of the table that begins so. None if it is short, or if any row needs a closer look."""
    grid, width = head.grid, len(head.header)
    if grid.text is None or grid.delimiter in (None, " ", "|") or len(grid.head) < HEAD_ROWS or not head.rows:
        return None
    body = memoryview(grid.text.rstrip(b"\r\n"))[start_of_line(grid.text, head.rows[0].line) :]
    if max(grid.text.count(b"\n"), grid.text.count(b"\r")) > most_rows:
        return None
    if not (table := parsed_by_arrow(body, [pa.string()] * width, grid.delimiter, skips_empty_lines=False)):
        return None
    columns = [column.combine_chunks() for column in table.columns]
    texts = [column.buffers()[2].to_pybytes() for column in columns]
    if any(mark in text for text in texts for mark in (b'"', b"\n", b"\r")):
        return None
    columns = [pc.utf8_trim_whitespace(column) for column in columns]
    if pc.any(pc.is_in(pc.utf8_slice_codeunits(columns[0], 0, 1), pa.array(_NO_DATA))).as_py():
        return None
    return LongTable(grid, head.header, _Rows([*map(ArrowColumn, columns)], head.rows[0].line))


def parsed_by_arrow(
    text: bytes | memoryview,
    types: Sequence[pa.DataType],
    delimiter: str,
    decimal: str = ".",
    skips_empty_lines: bool = True,
) -> pa.Table | None:
    """Rows without a header. None unless each has a fitting cell for each of `types`."""
    columns = {str(at): kind for at, kind in enumerate(types)}
    try:
        return csv.read_csv(
            pa.BufferReader(text),
            csv.ReadOptions(use_threads=False, block_size=len(text) + 1, column_names=[*columns]),
            csv.ParseOptions(delimiter=delimiter, ignore_empty_lines=skips_empty_lines),
            csv.ConvertOptions(column_types=columns, null_values=sorted(MISSING), decimal_point=decimal),
        )
    except pa.ArrowInvalid:
        return None
