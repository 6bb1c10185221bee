"""The rows of a term table as terms, once its columns are known."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from math import isfinite

from msgspec.structs import replace

from termfold.errors import a_few, check_limit
from termfold.formats.tables.cells import HIGHEST_P, MISSING, gene_lists, number
from termfold.formats.tables.column_names import has_role, split_list, to_log10
from termfold.formats.tables.directions import directions_in
from termfold.formats.tables.grid import Roles, Row, Table
from termfold.formats.tables.terms.columns import Layout
from termfold.formats.tables.terms.ids import has_go_id, has_id, split_id
from termfold.formats.tables.terms.p_values import is_percent
from termfold.formats.tables.terms.sizes import add_sizes
from termfold.model.common import Unplaced
from termfold.model.limits import Limits
from termfold.model.terms import Term

_SUMMARY = re.compile(r"\d+_Summary")  # Metascape's row for a whole group
_DIRECTED_LISTS = {"Up": "up", "Down": "down", "dn": "down"}
# What a column about all lists says is not true of each.
_OF_ALL_LISTS = dict.fromkeys(["p_value", "log10_p", "direction", "nes", "hits", "list_size"])
_NO_TERM = re.compile(r"unclassified( \(unclassified\))?|(grand )?totals?:?|sum|#.*", re.I)


@dataclass(frozen=True)
class TermRows:
    terms: list[Term]
    origins: list[int]  # the position in the table of each of `terms`
    ids: list[str]  # of each row of the table
    unplaced: list[Unplaced]


def term_rows(table: Table, layout: Layout, limits: Limits, plain_ids: bool) -> TermRows:
    """With `plain_ids`, each row is a term, and its id is its whole cell."""
    terms = _identities(table, layout.shared, plain_ids)
    skipped = [
        None if plain_ids else _instead_of_a_term(table, row, term, layout.shared)
        for row, term in zip(table.rows, terms, strict=True)
    ]
    kept = [at for at, text in enumerate(skipped) if text is None]
    body = Table(table.grid, table.header, [table.rows[at] for at in kept]) if any(skipped) else table
    body.check_widths()
    overall = _filled([terms[at] for at in kept], body, layout.shared, limits)
    rows = _by_list(overall, body, layout, limits) if layout.by_list else [[term] for term in overall]
    return TermRows(
        [term for each in rows for term in each],
        [at for at, each in zip(kept, rows, strict=True) for _ in each],
        [text or term.id for text, term in zip(skipped, terms, strict=True)],
        [Unplaced(text, "not_a_term", term.name) for text, term in zip(skipped, terms, strict=True) if text],
    )


def _identities(table: Table, roles: Roles, plain_ids: bool) -> list[Term]:
    cells = table.columns[roles["id"]]
    if has_role(table.header[roles["id"]], "go"):  # BiNGO writes GO:0005730 as 5730
        cells = [f"GO:{cell:0>7}" if re.fullmatch(r"\d{1,7}", cell) else cell for cell in cells]
    names = table.columns[roles["name"]] if "name" in roles else [""] * len(cells)
    texts = [
        name if cell in MISSING and not plain_ids else cell for cell, name in zip(cells, names, strict=True)
    ]
    parts = {} if plain_ids else _ids_and_names(texts)
    terms = []
    for text, name_cell in zip(texts, names, strict=True):
        id_, name = parts.get(text, (None, None))
        if name_cell not in MISSING:
            repeats_id = id_ is not None and id_[-4:] in name_cell and split_id(name_cell)[0] == id_
            name = (split_id(name_cell)[1] or name) if repeats_id else name_cell
        terms.append(Term(id=id_ or text, name=None if name == (id_ or text) else name))
    return terms


def _ids_and_names(texts: Sequence[str]) -> dict[str, tuple[str | None, str | None]]:
    """But not of labels that only share what looks like an id, as `mod00001 up` and `mod00001 down` do."""
    parts = {text: split_id(text) for text in texts}
    named = {(id_, name.casefold()) for id_, name in parts.values() if id_ and name}
    shared = {id_ for id_, count in Counter(id_ for id_, _ in named).items() if count > 1}
    return {text: part for text, part in parts.items() if part[0] not in shared or has_go_id(text)}


def _instead_of_a_term(table: Table, row: Row, term: Term, roles: Roles) -> str | None:
    """What to call a summary, a heading, a footnote or a row without an id. None for a term."""
    first = next(filter(None, row.cells))
    if _SUMMARY.fullmatch(first):
        return first
    if 2 * row.filled <= len(table.header) and not has_id(term.id):
        is_bare = not any(row.cell(at) for role, at in roles.items() if role not in ("id", "name"))
        if is_bare and " " in first and roles.keys() - {"id", "name"}:
            return first
    if term.id in MISSING:
        return f"row {row.line}"
    return term.id if _NO_TERM.fullmatch(term.id) else None


def _by_list(overall: list[Term], table: Table, layout: Layout, limits: Limits) -> list[list[Term]]:
    """A term is in each list that gives it a p-value below 1."""
    check_limit(len(layout.by_list), limits.lists, "lists", "Send fewer.", "/data")
    check_limit(len(overall) * len(layout.by_list), 10 * limits.term_rows, "p-values", "Send fewer.", "/data")
    lists = []
    for name, roles in layout.by_list.items():
        list_name = _DIRECTED_LISTS.get(name, name)
        copies = [replace(term, list_name=list_name, **_OF_ALL_LISTS) for term in overall]
        lists.append(_filled(copies, table, roles, limits))
    rows = []
    for term, *in_lists in zip(overall, *lists, strict=True):
        tested = [each for each in in_lists if each.p_value is not None or each.log10_p is not None]
        rows.append([each for each in tested if each.p_value != 1 and each.log10_p != 0] or tested or [term])
    return rows


def _filled(terms: list[Term], table: Table, roles: Roles, limits: Limits) -> list[Term]:
    """The terms, each with the values of its row."""

    def with_cells(role: str) -> Iterator[tuple[Term, str]]:
        return zip(terms, table.columns[roles[role]] if role in roles else (), strict=False)

    def with_numbers(role: str) -> Iterator[tuple[Term, float]]:
        values = _numbers(table, roles[role], role) if role in roles else ()
        return ((term, value) for term, value in zip(terms, values, strict=False) if value is not None)

    given = ["genes"] if "genes" in roles else [role for role in ("up_genes", "down_genes") if role in roles]
    columns = [_genes(table.columns[roles[role]], limits) for role in given]
    for term, (genes, *more) in zip(terms, zip(*columns, strict=True), strict=False):
        term.genes = genes + more[0] if more else genes
    for term, cell in with_cells("list"):
        term.list_name = cell or None
    for term, value in with_numbers("p_value"):
        term.p_value = min(value, 1.0)
    factor = to_log10(split_list(table.header[roles["log10_p"]])[0]) if "log10_p" in roles else 1
    for term, value in with_numbers("log10_p"):  # with or without its minus
        log10_p = 0.0 - abs(value) * factor
        term.p_value, term.log10_p = (term.p_value, log10_p) if isfinite(value) else (0.0, None)
    for term, value in with_numbers("enrichment"):
        term.enrichment = value if isfinite(value) else None
    add_sizes(terms, table, roles)
    is_nes = "signed_score" in roles and has_role(split_list(table.header[roles["signed_score"]])[0], "nes")
    for term, value in with_numbers("signed_score"):
        term.enrichment = value if isfinite(value) else None
        term.nes = term.enrichment if is_nes else None
        term.direction = "up" if value > 0 else "down" if value < 0 else None
    meanings = directions_in(table, roles["direction"]) if "direction" in roles else {}
    for term, cell in with_cells("direction"):
        term.direction = meanings.get(cell) or term.direction
    return terms


def _numbers(table: Table, column: int, role: str) -> Iterator[float | None]:
    whole = 100 if role == "p_value" and is_percent(table, column) else 1
    for row, cell in zip(table.rows, table.columns[column], strict=True):
        value = (value := number(cell)) and value / whole
        is_bad = cell not in MISSING if value is None else role == "p_value" and not 0 <= value <= HIGHEST_P
        if is_bad and role != "enrichment":  # which only breaks ties
            fault = f"'{a_few([cell])}' in the column '{table.names[column]}' is"
            if role == "signed_score":
                raise table.grid.fault("not_a_number", f"{fault} not a number.", row.line)
            detail = f"{fault} no p-value. Mend it, or name another column with `p_column`."
            raise table.grid.fault("bad_p_value", detail, row.line)
        yield value


def _genes(cells: Sequence[str], limits: Limits) -> list[list[str]]:
    # A gene and its separator take two characters at least, so only a huge column needs counting.
    if sum(map(len, cells)) > 2 * limits.memberships:
        count = max(sum(cell.count(mark) for cell in cells) for mark in ",/|;\n ")
        check_limit(count, limits.memberships, "genes over all terms", "Send fewer terms.", "/data")
    return gene_lists(cells)
