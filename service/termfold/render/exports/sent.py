"""Joining the columns of the caller's own table to a result that has one row per term."""

from collections.abc import Sequence

import pyarrow as pa

from termfold.model.clustering import Clustering, InList
from termfold.model.common import Result, Unplaced
from termfold.model.outcome import SentRows
from termfold.render.exports.records import Columns, columns_of, integers, texts

# What a clustering only repeats from its input, merged over a term's rows.
_ECHOES = {"p_value", "log10_p", "enrichment", "direction", "lists", "genes", "inputs"}


def join_by_row(terms: Columns, sent: SentRows, result: Result) -> Columns:
    """One row for each that was sent, in the same order. One that was not placed has its name and reason."""
    positions = _positions(terms, sent.ids)
    rows = integers(positions)
    ours = {name: column.take(rows) for name, column in terms.items() if name.split(":")[0] not in _ECHOES}
    ours["id"] = ours["id"].fill_null(texts(sent.ids))
    entries: dict[tuple[str, str | None], Unplaced] = {}
    for entry in sorted(result.unplaced, key=lambda entry: entry.reason != "not_significant"):
        entries[entry.input, entry.list_name] = entries[entry.input, None] = entry
    left_out = [
        (entries.get((id_, name)) or entries.get((id_, None))) if position is None else None
        for id_, name, position in zip(sent.ids, sent.lists, positions, strict=True)
    ]
    about = columns_of(left_out, Unplaced, "name", "reason")
    if isinstance(result, Clustering):
        ours["name"] = ours["name"].fill_null(about["name"])
        ours |= _absent(result, positions, sent.lists)
    return _beside(ours, sent.table) | {"unplaced": about["reason"]}


def _absent(result: Clustering, positions: Sequence[int | None], lists: Sequence[str | None]) -> Columns:
    """Only if some term has its cluster by another list than that of its row."""
    found = [
        None if at is None else result.terms[at].by_list.get(name or "")
        for at, name in zip(positions, lists, strict=True)
    ]
    if all(each is None or each.significant for each in found):
        return {}
    return {"significant_in_list": columns_of(found, InList, "significant")["significant"]}


def join_by_term(terms: Columns, sent: SentRows) -> Columns:
    """One row per term, with the caller's cells of the first row that was sent for it."""
    first: dict[int | None, int] = {}
    for row, position in enumerate(_positions(terms, sent.ids)):
        first.setdefault(position, row)
    return _beside(terms, sent.table.take(integers([first.get(term) for term in range(len(terms["id"]))])))


def _positions(terms: Columns, ids: Sequence[str]) -> list[int | None]:
    """The term that each sent id became."""
    position = {id_: index for index, id_ in enumerate(terms["id"].to_pylist())}
    for index, inputs in enumerate(terms["inputs"].to_pylist()):
        position |= dict.fromkeys(inputs, index)
    return [position.get(id_) for id_ in ids]


def _beside(ours: Columns, theirs: pa.Table) -> Columns:
    """A caller's column whose name is taken gets the prefix `sent_`, unless it only says the same."""
    columns = dict(ours)
    for name, chunks in zip(theirs.column_names, theirs.columns, strict=True):
        column = chunks.combine_chunks()
        if name in ours and ours[name].equals(column):
            continue
        while name in columns or name == "unplaced":
            name = f"sent_{name}"
        columns[name] = column
    return columns
