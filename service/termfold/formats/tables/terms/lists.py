"""Terms that come without columns: pasted ids, a column of ids for each list, or GMT."""

import re
from itertools import islice

from termfold.formats.gmt import gene_sets_in, is_gmt
from termfold.formats.tables.cells import MISSING
from termfold.formats.tables.column_names import has_role
from termfold.formats.tables.grid import Grid, Row
from termfold.formats.tables.terms.ids import has_id, split_id
from termfold.model.limits import Limits
from termfold.model.terms import Term

_TOKEN = re.compile(r"(?<![^\s,;|])(?!\[\d+\])[^\s,;|]+")  # but not the [1] that R prints


def listed_terms(grid: Grid, header: Row | None, limits: Limits) -> list[Term]:
    """Empty for an ordinary table."""
    if header and has_role(header.cells[0], "id", "name") and header.filled > 1:
        return []
    rows = [row for row in grid.head if not header or row.line > header.line]
    tokens = [
        [token for cell in row.cells[:100] for token in _TOKEN.findall(cell[:2_000])] for row in rows[:100]
    ]
    if (
        5 * sum(_is_an_annotation(row, each) for row, each in zip(rows, tokens, strict=False))
        > len(tokens)
        > 2
    ):
        detail = (
            "each row gives a gene several terms. Send that as the part `annotations`, and terms as `data`."
        )
        raise grid.fault("not_a_term_table", detail)
    flat = [token for each in tokens for token in each]
    if len(flat) > len(tokens) and sum(map(has_id, flat)) > 0.7 * len(flat):
        terms = (
            Term(id=split_id(token[0])[0] or token[0], list_name=_list_name(header, at))
            for row in grid.rows_after(header.line if header else 0)
            for at, cell in enumerate(row.cells)
            for token in _TOKEN.finditer(cell)
            if token[0] not in MISSING
        )
        return list(islice(terms, limits.term_rows + 1))
    if is_gmt(grid):
        return [Term(id=each.id, name=each.name, genes=each.genes) for each in gene_sets_in(grid, limits)]
    return []


def _is_an_annotation(row: Row, tokens: list[str]) -> bool:
    return len(tokens) > 2 and row.filled > 1 and not has_id(tokens[0]) and all(map(has_id, tokens[1:]))


def _list_name(header: Row | None, column: int) -> str | None:
    return (header.cell(column) or None) if header and header.filled > 1 else None
