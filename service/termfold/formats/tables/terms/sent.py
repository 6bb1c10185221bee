"""The caller's rows as an Arrow table, so that table outputs can keep their columns."""

from collections.abc import Mapping, Sequence

import numpy as np
import pyarrow as pa

from termfold.formats.tables.grid import Table, distinct_names
from termfold.formats.tables.terms.rows import TermRows
from termfold.model.outcome import SentRows
from termfold.model.terms import list_of


def sent_rows(tables: Mapping[str, Table], rows: Sequence[TermRows]) -> SentRows:
    """Several tables stand below each other, with the column `list` for their names."""
    ids = [id_ for each in rows for id_ in each.ids]
    lists = [name for each in rows for name in _lists(each)]
    first, *others = tables.values()
    if not others and first.grid.arrow is not None and len(first.grid.arrow) == len(first.rows):
        arrow = first.grid.arrow
        return SentRows(arrow.rename_columns(distinct_names(arrow.column_names)), ids, lists)
    parts = []
    for name, table in tables.items():
        used = [at for at, cells in enumerate(table.columns) if table.header[at] or any(cells)]
        names = ["list"] * bool(others) + [table.names[at] for at in used]
        columns = [[name] * len(table.rows)] * bool(others) + [table.columns[at] for at in used]
        parts.append(pa.Table.from_arrays([_texts(cells) for cells in columns], distinct_names(names)))
    return SentRows(pa.concat_tables(parts, promote_options="default"), ids, lists)


def _lists(rows: TermRows) -> list[str | None]:
    names: dict[int, str | None] = {}
    for at, term in zip(rows.origins, rows.terms, strict=True):
        names[at] = None if at in names else list_of(term)
    return [names.get(at) for at in range(len(rows.ids))]


def _texts(cells: Sequence[str]) -> pa.Array:
    """As `pa.array`, which would import pandas, and so double the time of a small job on the command line."""
    encoded = [cell.encode() for cell in cells]
    offsets = np.cumsum([0, *map(len, encoded)], dtype=np.int32)
    return pa.StringArray.from_buffers(len(cells), pa.py_buffer(offsets), pa.py_buffer(b"".join(encoded)))
