"""What DataFrames hold, as plain text and numbers. pandas is loaded only by a caller who has one."""

from __future__ import annotations

import csv
import io
import re
import sys
from collections.abc import Iterable, Mapping
from numbers import Real
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    import pandas as pd

_GENE_HEADER = re.compile(r"gene|entrez|^id$", re.IGNORECASE)
_MISSING = {"None", "nan", "<NA>", "NaT"}


def is_frame(value: Any) -> bool:
    pandas = sys.modules.get("pandas")
    return pandas is not None and isinstance(value, pandas.DataFrame)


def has_labels(value: Any) -> bool:
    return is_frame(value) and list(value.columns) != list(range(value.shape[1]))


def has_fractions(value: Any) -> bool:
    return is_frame(value) and bool((value.select_dtypes("floating") % 1 > 0).any(axis=None))


def is_square(value: Any) -> bool:
    """Whether it has the same labels on its rows and columns, as a similarity matrix does."""
    return has_labels(value) and len(value) == value.shape[1] and {*texts(value.index)} == {*texts(value)}


def reordered(matrix: pd.DataFrame, ids: list[str]) -> pd.DataFrame:
    labelled = matrix.set_axis(texts(matrix.index), axis=0).set_axis(texts(matrix.columns), axis=1)
    return labelled if list(labelled.index) == ids == list(labelled.columns) else labelled.loc[ids, ids]


def tidy(frame: pd.DataFrame) -> pd.DataFrame:
    """Only numbers and text, under plain names. An index comes first, unless it just numbers the rows."""
    import pandas as pd

    names = [" ".join(texts(name)) if isinstance(name, tuple) else text(name) for name in frame.columns]
    columns = [column.array if _is_numeric(column) else texts(column) for _, column in frame.items()]
    if not _is_numbered(frame):
        index = frame.index
        levels = [level for level, name in enumerate(index.names) if not name or text(name) not in names]
        names = [text(index.names[level]) for level in levels] + names
        columns = [texts(index.get_level_values(level)) for level in levels] + columns
    return pd.DataFrame(dict(enumerate(columns)), copy=False).set_axis(names, axis=1)


def with_entrez_index(table: pd.DataFrame, name: str) -> pd.DataFrame:
    """Unnamed whole numbers in the index are Entrez ids, if nothing else could be the genes."""
    has_genes = any(
        not _is_numeric(column) or _GENE_HEADER.search(text(header)) for header, column in table.items()
    )
    if has_genes or not _is_numbered(table) or list(table.index) == list(range(len(table))):
        return table
    return table.rename_axis(name)


def with_rankings_as_files(genes: Any) -> Any:
    """Scores by gene become a CSV file, also in a dict by name, for the reader of all tables."""
    if pairs := _scored_genes(genes):
        rows = io.StringIO()
        header = ("gene", text(getattr(genes, "name", None)) or "score")
        csv.writer(rows).writerows([header, *map(texts, pairs)])
        return rows.getvalue().encode()
    if not hasattr(genes, "items") or is_frame(genes):
        return genes
    by_name = dict(genes.items())
    if any(map(_scored_genes, by_name.values())):
        return {name: with_rankings_as_files(each) for name, each in by_name.items()}
    return by_name if any(isinstance(each, list) for each in by_name.values()) else genes


def _scored_genes(value: Any) -> list[tuple[Any, Any]]:
    """Of a dict, Series or list of pairs. A Series under its row numbers holds Entrez ids."""
    if isinstance(value, list):
        is_pair = (isinstance(each, tuple) and len(each) == 2 and isinstance(each[1], Real) for each in value)
        return value if all(is_pair) else []
    if isinstance(value, Mapping):
        return [*value.items()] if all(isinstance(each, Real | None) for each in value.values()) else []
    return (
        [*value.items()] if hasattr(value, "items") and _is_numeric(value) and not _is_numbered(value) else []
    )


def texts(values: Iterable[Any]) -> list[str]:
    return [text(value) for value in values]


def text(value: Any) -> str:
    if isinstance(value, str):
        return str(value)
    if isinstance(value, float) and value.is_integer():  # Entrez ids beside a missing value
        return str(int(value))
    if isinstance(value, Iterable):
        return ",".join(texts(value))
    return "" if str(value) in _MISSING else str(value)


def _is_numeric(column: Any) -> bool:
    return getattr(getattr(column, "dtype", None), "kind", "O") in "iuf"


def _is_numbered(frame: pd.DataFrame) -> bool:
    return _is_numeric(frame.index) and frame.index.name is None
