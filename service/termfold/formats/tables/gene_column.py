"""Which column of a table holds its genes."""

from collections.abc import Callable, Sequence

from termfold.errors import a_few
from termfold.formats.tables.cells import present
from termfold.formats.tables.column_names import columns_for, has_role
from termfold.formats.tables.grid import Table

KnownShare = Callable[[Sequence[str]], float]  # the share of these names that are known genes
_MOST_CANDIDATES = 12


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
    if (is_row_names or not candidates) and first not in candidates and table.share(first, str.isdigit) > 0.9:
        candidates.append(first)
    if not candidates:
        detail = f"none of the columns {a_few(table.names, 20)} holds genes. Name it with `{option}`."
        raise table.grid.fault("no_gene_column", detail)
    return candidates[:_MOST_CANDIDATES]


def best_gene_column(columns: Sequence[Sequence[str]], known_share: KnownShare) -> tuple[int, float]:
    """The position of the column that maps best, and the share of it that maps."""
    shares = []
    for cells in columns:
        # Sorted, so that the order of the rows cannot matter. Distinct, so that a column of flags loses.
        distinct = sorted(set(present(cells)))
        sample = distinct[:: len(distinct) // 2_000 + 1]
        shares.append(known_share(sample) * len(distinct) / max(len(cells), 1))
    best = max(range(len(shares)), key=shares.__getitem__)
    return best, shares[best]
