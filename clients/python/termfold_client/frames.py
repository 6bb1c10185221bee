"""What DataFrames hold, as plain text and numbers. pandas is loaded only by a caller who has one."""

from __future__ import annotations

import math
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


def with_entrez_index(expression: pd.DataFrame) -> pd.DataFrame:
    """Unnamed whole numbers in the index are Entrez ids, if nothing else could be the genes."""
    has_genes = any(
        not _is_numeric(column) or _GENE_HEADER.search(text(name)) for name, column in expression.items()
    )
    if has_genes or not _is_numbered(expression) or list(expression.index) == list(range(len(expression))):
        return expression
    return expression.rename_axis("gene")


def is_ranking(value: Any) -> bool:
    """A dict or Series of scores by gene. A Series under its row numbers holds Entrez ids."""
    if isinstance(value, Mapping):
        return bool(value) and all(isinstance(score, Real) for score in value.values())
    return hasattr(value, "items") and _is_numeric(value) and not _is_numbered(value)


def scores_by_gene(ranking: Any) -> dict[str, float]:
    """A gene that is repeated has its mean, and one without a score is left out."""
    scores: dict[str, list[float]] = {}
    for gene, score in ranking.items():
        if text(score):
            scores.setdefault(text(gene), []).append(max(min(float(score), 1e150), -1e150))
    return {gene: math.fsum(its) / len(its) for gene, its in scores.items()}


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
