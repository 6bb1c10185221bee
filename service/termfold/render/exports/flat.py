"""A result as plain rows and columns, for CSV, TSV and xlsx. Nothing that was sent is left out."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

import pyarrow as pa
import pyarrow.compute as pc

from termfold.model.common import Result, Unplaced
from termfold.model.outcome import Outcome
from termfold.model.terms import SimilarityResult
from termfold.render.exports.records import Columns, columns_of, numbers, text_lists, texts
from termfold.render.exports.sent import join_by_row
from termfold.render.exports.views import main_table

_CELLS_AT_ONCE = 500_000


@dataclass(frozen=True)
class FlatTable:
    """Columns of scalars. Their names may repeat, since a matrix's come from the caller."""

    names: list[str]
    columns: list[pa.Array]

    @property
    def height(self) -> int:
        return len(self.columns[0])

    def rows(
        self, convert: Callable[[pa.Array], pa.Array] = lambda same: same
    ) -> Iterator[tuple[object, ...]]:
        step = max(_CELLS_AT_ONCE // len(self.columns), 1)
        for start in range(0, self.height, step):
            pieces = (convert(column.slice(start, step)).to_pylist() for column in self.columns)
            yield from zip(*pieces, strict=True)


def flat_table(columns: Columns) -> FlatTable:
    return FlatTable(list(columns), [_scalars(column) for column in columns.values()])


def stacked(*parts: Columns) -> FlatTable:
    """The rows of each part in turn. A part may lack some columns."""
    tables = [pa.table(grid.columns, grid.names) for grid in map(flat_table, parts)]
    table = pa.concat_tables(tables, promote_options="default")
    return FlatTable(table.column_names, [column.combine_chunks() for column in table.columns])


def flatten(outcome: Outcome[Result]) -> FlatTable:
    """The result's table with the caller's own columns, and each unplaced input with its reason."""
    result = outcome.result
    if isinstance(result, SimilarityResult):
        return _square(result)
    view = main_table(result)
    columns = view.columns(result)
    missing = result.unplaced
    if view.row_per_term and outcome.sent:
        columns = join_by_row(columns, outcome.sent, result)
        sent = set(outcome.sent.ids)
        missing = [entry for entry in missing if entry.input not in sent]
    return _with_unplaced(columns, missing, view.input_column)


def _with_unplaced(columns: Columns, unplaced: Sequence[Unplaced], input_column: str) -> FlatTable:
    known = columns_of(unplaced, Unplaced)
    below = {input_column: known["input"], "unplaced": known["reason"]}
    known["lists"] = text_lists([[each.list_name] if each.list_name else [] for each in unplaced])
    for name in {"name", "p_value", "list", "lists"} & set(columns):
        if columns[name].type == known[name].type:
            below[name] = known[name]
    for list_name in {each.list_name for each in unplaced}:
        if (name := f"p_value:{list_name}") in columns and columns[name].type == known["p_value"].type:
            below[name] = numbers(
                [each.p_value if each.list_name == list_name else None for each in unplaced]
            )
    return stacked(columns, below)


def _square(result: SimilarityResult) -> FlatTable:
    """A column per term. It has `unplaced` only if it must, so that it reads back as a plain matrix."""
    blanks = pa.nulls(len(result.unplaced), pa.float64())
    names = ["id", *result.terms]
    columns = [texts([*result.terms, *(entry.input for entry in result.unplaced)])]
    columns += [pa.concat_arrays([pa.array(row), blanks]) for row in result.matrix]  # it is symmetric
    if result.unplaced:
        names.append("unplaced")
        columns.append(texts([None] * len(result.terms) + [entry.reason for entry in result.unplaced]))
    return FlatTable(names, columns)


def _scalars(column: pa.Array) -> pa.Array:
    """Numbers, flags and text stay. A list is joined by commas, and anything else is spelled out."""
    kind = column.type
    if pa.types.is_nested(kind):
        lists = column.cast(pa.list_(kind.value_type))
        items = _scalars(lists.values).cast(pa.string()).fill_null("")
        return pc.binary_join(pa.ListArray.from_arrays(lists.offsets, items), ",")
    if pa.types.is_integer(kind) or pa.types.is_floating(kind) or pa.types.is_boolean(kind):
        return column
    return column.cast(pa.string())
