"""Which column of a table holds its genes."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import compress

import numpy as np
from numpy.typing import NDArray

from termfold.errors import a_few
from termfold.formats.tables.cells import MISSING, is_whole_number, present
from termfold.formats.tables.column_names import columns_for, has_role
from termfold.formats.tables.grid import Table


@dataclass(frozen=True)
class KnownShare:
    """Says what share of some names are known genes."""

    which: Callable[[Sequence[str]], NDArray[np.bool_]]

    def __call__(self, names: Sequence[str]) -> float:
        return float(self.which(names).mean()) if names else 0.0


_MOST_CANDIDATES = 12
_SOME, _NEARLY_ALL = 0.2, 0.85
_ROW_NUMBER = re.compile(r"\d{1,5}")


def gene_candidates(table: Table, chosen: str | None, option: str = "id_column") -> list[int]:
    """Columns of text, and columns of numbers that may be Entrez ids. Those named as genes come first."""
    if chosen is not None:
        return [table.column_named(chosen, option)]
    usable = [
        at
        for at, name in enumerate(table.header)
        if has_role(name, "gene") or not has_role(name, "not_a_sample")
    ]
    named = [at for at in columns_for(table.header, "gene") if table.sample(at) and not table.counts_rows(at)]
    candidates = list(dict.fromkeys([*named, *filter(table.is_text, usable)]))
    first = next((at for at in usable if any(table.columns[at])), 0)
    is_row_names = any(table.header) and not table.header[first] and not table.counts_rows(first)
    if (
        (is_row_names or not candidates)
        and first not in candidates
        and table.share(first, is_whole_number) > 0.9
    ):
        candidates.append(first)
    if not candidates:
        detail = f"none of the columns {a_few(table.names, 20)} holds genes. Name it with `{option}`."
        raise table.grid.fault("no_gene_column", detail)
    return candidates[:_MOST_CANDIDATES]


def genes_in(
    columns: Sequence[Sequence[str]], header: Sequence[str], known_share: KnownShare
) -> tuple[int, list[str], float]:
    """The column that maps best, the gene of each row, and the share of that column that maps.

    Where its name is unknown or ambiguous, a row's other names settle it.
    """
    usable = [at for at in range(len(columns)) if header[at] or not _is_made_unique(at, columns, header)]
    shares = {at: _mapped_share(columns[at], known_share) for at in usable}
    usable = [at for at in usable if not are_row_numbers(header[at], columns[at], shares[at])] or usable
    best = max(usable, key=shares.__getitem__)
    genes = list(columns[best])
    for other in (
        at
        for at in usable
        if at != best and shares[at] > _SOME and (has_role(header[at], "gene") or not header[at])
    ):
        unknown = np.flatnonzero(~known_share.which(genes)).tolist()
        for row in compress(unknown, known_share.which([columns[other][row] for row in unknown])):
            genes[row] = columns[other][row]
    # A probe without a gene keeps its own id. NA may be a gene, but not several.
    missing = {cell for cell in MISSING.intersection(genes) if not cell or genes.count(cell) > 1}
    for row in (row for row, gene in enumerate(genes) if gene in missing):
        genes[row] = next((cell for at in usable if (cell := columns[at][row]) not in MISSING), "")
    return best, genes, shares[best]


def are_row_numbers(name: str, cells: Sequence[str], share: float) -> bool:
    """Half of all small numbers are Entrez ids, but real ones are nearly all known, or run far higher."""
    return not name and share < _NEARLY_ALL and all(map(_ROW_NUMBER.fullmatch, cells))


def _is_made_unique(at: int, columns: Sequence[Sequence[str]], header: Sequence[str]) -> bool:
    """R's row names are a named column's genes, with a number behind a repeat: RPS2 becomes RPS21."""
    named = (cells for name, cells in zip(header, columns, strict=True) if has_role(name, "gene"))
    return any(all(map(str.startswith, columns[at], cells)) for cells in named)


def some_of(names: Sequence[str]) -> Sequence[str]:
    """Enough to tell what share of them are genes."""
    return names[:: len(names) // 1_000 + 1]


def _mapped_share(cells: Sequence[str], known_share: KnownShare) -> float:
    # Sorted, so that the order of the rows cannot matter. Distinct, so that a column of flags loses.
    distinct = sorted(present(dict.fromkeys(cells)))
    return known_share(some_of(distinct)) * len(distinct) / max(len(cells), 1)
