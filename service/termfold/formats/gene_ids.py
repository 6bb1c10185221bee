"""A table of the other names that genes go by, such as BioMart's or NCBI's gene_info."""

import re
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from termfold.errors import a_few
from termfold.formats.names import check_gene_lengths
from termfold.formats.tables.cells import MISSING, present
from termfold.formats.tables.column_names import columns_for, has_role
from termfold.formats.tables.grid import Table, table_under
from termfold.formats.tables.sources import grids_of
from termfold.formats.upload import File
from termfold.model.limits import Limits

_SEPARATOR = re.compile(r"\s*(?:\||///|[,;](?!\d{1,2}\b))\s*")  # PIP1;2 is one name
_NOT_A_NAME = MISSING - {"NA", "na", "nan", "NAN", "none", "null"}


class GeneNames(NamedTuple):
    gene: str
    symbol: str
    ids: str  # split by |
    aliases: str  # split by |


def read_gene_ids(file: File, annotated: Mapping[str, str], limits: Limits) -> list[GeneNames]:
    """`annotated` has the gene of each id and symbol of the annotations. Rows join by those."""
    grid = grids_of(file, "/gene_ids", None, limits, prefer_tabs=True)[0]
    rows = grid.all_rows(-1, 4 * limits.distinct_genes, limits)
    header = next((row for row in rows[:20] if any(has_role(cell, "gene") for cell in row.cells)), None)
    table = table_under(grid, header, rows)
    genes = set(annotated.values())
    distinct = [set(cells) for cells in table.columns]
    key = max(
        range(len(distinct)),
        key=lambda at: 2 * len(distinct[at] & genes) + len(distinct[at] & annotated.keys()),
    )
    if not distinct[key] & annotated.keys():
        detail = (
            f"no column has genes of the annotations, such as {a_few(sorted(genes), 3)}. Add one that does."
        )
        raise grid.fault("gene_ids_unmatched", detail)
    symbols = columns_for(table.header, "symbol")[:1]
    check_gene_lengths((name for at in (key, *symbols) for name in distinct[at]), limits, grid.pointer)
    aliases = columns_for(table.header, "alias")
    others = [
        at for at in range(len(distinct)) if at not in (key, *symbols, *aliases) and _holds_ids(table, at)
    ]

    barred = {at: _with_bars(table.columns[at]) for at in others + aliases}

    def names(row: int, columns: list[int]) -> str:
        return "|".join(barred[at][row] for at in columns)

    is_by_symbol = not distinct[key] & genes
    return [
        GeneNames(
            annotated.get(cell, cell) if is_by_symbol else cell,
            next((table.columns[at][row] for at in symbols if table.columns[at][row] not in _NOT_A_NAME), ""),
            names(row, others),
            names(row, aliases),
        )
        for row, cell in enumerate(table.columns[key])
        if cell not in _NOT_A_NAME
    ]


def _with_bars(cells: Sequence[str]) -> list[str]:
    """Each cell's names, split by |. Where a column has bars already, commas belong to the names."""
    has_bars = any("|" in cell for cell in cells)
    return ["" if cell in MISSING else cell if has_bars else _SEPARATOR.sub("|", cell) for cell in cells]


def _holds_ids(table: Table, column: int) -> bool:
    """Unlike a description, an id has no spaces. Unlike a chromosome, it is not shared by many genes."""
    cells = present(table.columns[column])
    is_text = 2 * sum(" " in _SEPARATOR.sub("", cell) for cell in cells[:200]) > len(cells[:200])
    is_place = has_role(table.header[column], "not_a_sample") or table.counts_rows(column, unnamed=True)
    return not is_text and not is_place and 20 * len(set(cells)) > len(cells)
