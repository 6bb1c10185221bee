"""Results as tables: DataFrames, and HTML for notebooks."""

from __future__ import annotations

from collections import Counter
from html import escape
from itertools import islice
from typing import TYPE_CHECKING, Any, cast, get_args

from msgspec import Struct, to_builtins
from msgspec.structs import fields

if TYPE_CHECKING:
    import pandas as pd

Columns = dict[str, list[Any]]

# A result's main table is the first of these fields that it has.
_MAIN = ("matrix", "genes", "methods", "terms", "cutoffs", "scores")
_SHOWN_ROWS, _SHOWN_ITEMS = 20, 6
_SHOWN_COLUMNS = (
    *("id", "name", "label", "list", "cutoff", "size", "representative", "source", "p_value", "enrichment"),
    *("hits", "difference_score", "block_mean", "clusters", "large_clusters", "error", "one_sample"),
)


def main_table(result: Struct) -> str:
    return next(name for name in _MAIN if name in result.__struct_fields__)


def frame(result: Any, table: str) -> pd.DataFrame:
    import pandas as pd

    if table == "matrix" == main_table(result):
        # From pandas 3, a shallow copy is copied when it is first changed, as long as its original lives.
        ids = pd.Index(result.terms)
        original = vars(result).setdefault("frame", pd.DataFrame(result.matrix, ids, ids, copy=False))
        return cast(pd.DataFrame, original.copy(deep=pd.__version__.startswith("2.")))
    if table == "labels" and main_table(result) == "methods":
        labels = {method.name: method.labels for method in result.methods if method.labels}
        return pd.DataFrame(labels, index=result.terms)
    # A column's type must not depend on whether some value is missing.
    dtypes = {int | None: "Int64", float | None: "float64"}
    columns, types = _columns(result, table)
    return pd.DataFrame(
        {
            name: pd.Series(to_builtins(cells), dtype=dtypes.get(types[name]))
            for name, cells in columns.items()
        }
    )


def summary(result: Any) -> str:
    counted = ("terms", "genes", "clusters", "methods", "cutoffs", "unplaced", "warnings")
    return ", ".join(f"{name}: {len(getattr(result, name)):,}" for name in counted if hasattr(result, name))


def notes(result: Any) -> list[str]:
    texts = [notice.detail for notice in result.warnings]
    if reasons := Counter(each.reason for each in result.unplaced):
        counts = ", ".join(f"{count:,} {reason}" for reason, count in reasons.most_common())
        texts.append(f"Inputs left out: {counts}. They are listed as unplaced.")
    return texts


def html(result: Any) -> str:
    table = "clusters" if hasattr(result, "clusters") else main_table(result)
    if table == "matrix":
        ids = result.terms[:_SHOWN_ITEMS]
        columns = {"": ids} | {id: list(result.matrix[row][: len(ids)]) for row, id in enumerate(ids)}
        rows = len(result.terms)
    else:
        everything = _columns(result, table)[0]
        columns = {
            name: everything[name]
            for name in _SHOWN_COLUMNS
            if any(cell is not None for cell in everything.get(name, ()))
        }
        rows = len(getattr(result, table))
    shown = list(islice(zip(*columns.values(), strict=True), _SHOWN_ROWS))
    lines = [summary(result), *notes(result)]
    if len(shown) < rows:
        lines.insert(0, f"{len(shown)} of {rows:,} rows")
    head, body = _html_row("th", columns), "".join(_html_row("td", row) for row in shown)
    paragraphs = "".join(f"<p>{escape(line)}</p>" for line in lines)
    # The classes keep a notebook from reading `$…$` in a name as mathematics.
    return (
        '<div class="tex2jax_ignore mathjax_ignore">'
        f"<table><thead>{head}</thead><tbody>{body}</tbody></table>{paragraphs}</div>"
    )


def _html_row(tag: str, cells: Any) -> str:
    texts = (
        "" if cell is None else f"{cell:.3g}" if isinstance(cell, float) else str(cell) for cell in cells
    )
    return "<tr>" + "".join(f"<{tag}>{escape(text)}</{tag}>" for text in texts) + "</tr>"


def _columns(result: Any, table: str) -> tuple[Columns, dict[str, Any]]:
    """The cells and the type of each column."""
    kinds = {field.name: kind for field in fields(result) if (kind := _record_type(field.type))}
    if table not in kinds:
        raise ValueError(f"This result has no table {table!r}. It has: {', '.join(kinds)}.")
    records = getattr(result, table)
    columns: Columns = {}
    types: dict[str, Any] = {"name": str, "label": str}
    if isinstance(records, dict):
        columns["name"], records = list(records), list(records.values())
    _spread(kinds[table], records, columns, types)
    if "cluster" in columns and table == main_table(result):
        labels = {cluster.id: cluster.label for cluster in result.clusters}
        columns["label"] = [labels.get(cluster) for cluster in columns["cluster"]]
    return columns, types


def _spread(kind: type[Struct], records: list[Any], columns: Columns, types: dict[str, Any]) -> None:
    for field in fields(kind):
        cells = [getattr(record, field.name, None) for record in records]
        if field.name == "scores":
            _spread(_record_type(field.type) or field.type, cells, columns, types)
        else:
            columns[field.encode_name], types[field.encode_name] = cells, field.type


def _record_type(annotation: Any) -> type[Struct] | None:
    """The record in `list[Record]`, `dict[str, Record]` or `Record | None`."""
    return next((inner for inner in get_args(annotation) if hasattr(inner, "__struct_fields__")), None)
