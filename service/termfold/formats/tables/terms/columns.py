"""Which column of a term table says what. Its name must fit a role, and its cells must bear that out."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from math import isclose, log

from termfold.errors import a_few
from termfold.formats.tables.cells import is_number, is_probability, number
from termfold.formats.tables.column_names import columns_for, has_role, split_list
from termfold.formats.tables.directions import marks_direction
from termfold.formats.tables.grid import Roles, Table
from termfold.formats.tables.terms.ids import has_id
from termfold.formats.tables.terms.p_values import P_ROLES, chosen_p_role, p_roles
from termfold.formats.tables.terms.sizes import size_roles
from termfold.model.transfer import TableOptions

_ROLE_OF = {"id_column": "id", "p_column": "p_value", "genes_column": "genes", "list_column": "list"}
_NAMESPACES = {"BP", "MF", "CC"}
_GENE_LIST = re.compile(r"[\w.@-]+(?:[,;/|] ?[\w.@-]+)+")
_MOST_UNNAMED = 200  # columns that are searched by their cells alone


@dataclass(frozen=True)
class Layout:
    shared: Roles
    by_list: dict[str, Roles]  # when each list has columns of its own


def layout_of(table: Table, options: TableOptions) -> Layout:
    chosen = _chosen(table, options)
    labels = [table.column_named(name, "cluster_columns") for name in options.cluster_columns]
    taken = {*chosen.values(), *labels}
    split = [("", None) if at in taken else split_list(name) for at, name in enumerate(table.header)]

    def values_of(list_name: str | None) -> Roles:
        names = [name if about == list_name else "" for name, about in split]
        roles = _value_roles(table, names) | size_roles(table, names, list_name)
        return {role: at for role, at in roles.items() if role not in chosen}

    shared = values_of(None)
    by_list = {name: values_of(name) for name in dict.fromkeys(about for _, about in split if about)}
    if chosen_p := [chosen[role] for role in P_ROLES & chosen.keys()]:
        shared |= by_list.get(split_list(table.header[chosen_p[0]])[1] or "", {})
        shared, by_list = {role: at for role, at in shared.items() if role not in P_ROLES}, {}
    by_list = {name: roles for name, roles in by_list.items() if roles.keys() & P_ROLES}
    if len(by_list) == 1:  # the list's name is only a part of the columns' names
        only = by_list.popitem()[1]
        shared = shared if shared.keys() & P_ROLES else only | shared
    shared |= chosen
    free = [at for at in range(len(table.header)) if at not in {*taken, *shared.values()}]
    if _enrichment_is_p(table, shared):
        shared["p_value"] = shared.pop("enrichment")
        del shared["log10_p"]
    return Layout(_identity_roles(table, free, chosen.get("id")) | shared, by_list)


def named_columns(options: TableOptions) -> dict[str, str]:
    """The column that each option names."""
    return {option: name for option in _ROLE_OF if (name := getattr(options, option))}


def _chosen(table: Table, options: TableOptions) -> Roles:
    """Those that this table has. Another file may have the rest."""
    return {
        chosen_p_role(table, at) if option == "p_column" else _ROLE_OF[option]: at
        for option, name in named_columns(options).items()
        if (at := table.position_of(name)) is not None
    }


def _enrichment_is_p(table: Table, roles: Roles) -> bool:
    """HOMER's `Enrichment` is the p-value, and its `logP` the natural logarithm of that."""
    if not roles.keys() >= {"enrichment", "log10_p"}:
        return False
    cells = zip(table.columns[roles["enrichment"]], table.columns[roles["log10_p"]], strict=True)
    pairs = ((number(p) or 0, number(logarithm) or 0) for p, logarithm in cells)
    agree = [isclose(log(p), logarithm, rel_tol=0.05) for p, logarithm in pairs if p > 0 and p != 1]
    return 2 * sum(agree) > len(agree)


def _value_roles(table: Table, names: Sequence[str]) -> Roles:
    def first(role: str, fits: Callable[[str], object]) -> int | None:
        return next((at for at in columns_for(names, role) if table.share(at, fits) > 0.5), None)

    def genes_in(role: str) -> int | None:
        return next((at for at in columns_for(names, role) if _lists_genes(table, at)), None)

    signed = (at for at in columns_for(names, "maybe_signed") if _has_negatives(table, at))
    if (score := first("signed_score", bool)) is None:
        score = next(signed, None)
    found = {
        "genes": genes_in("genes"),
        "signed_score": score,
        "enrichment": first("enrichment", is_number) if score is None else None,
        "direction": next((at for at in columns_for(names, "direction") if marks_direction(table, at)), None),
    }
    if found["genes"] is None:
        found |= {role: genes_in(role) for role in ("up_genes", "down_genes")}
    roles = p_roles(table, names) if any(table.header) else _roles_by_content(table)
    return roles | {role: at for role, at in found.items() if at is not None}


def _roles_by_content(table: Table) -> Roles:
    roles: Roles = {}
    for at in range(1, min(len(table.header), _MOST_UNNAMED)):
        if table.share(at, is_probability) > 0.5 and not set(table.sample(at)) <= {"0", "1"}:
            roles.setdefault("p_value", at)
        elif table.is_text(at) and table.share(at, _GENE_LIST.fullmatch) > 0.5:
            roles.setdefault("genes", at)
        elif table.is_text(at) and marks_direction(table, at):
            roles.setdefault("direction", at)
    return roles


def _has_negatives(table: Table, at: int) -> bool:
    return table.is_numeric(at) and any((number(cell) or 0) < 0 for cell in table.columns[at])


def _lists_genes(table: Table, at: int) -> bool:
    """As opposed to counting them, or summing them up as GSEA's `tags=59%, list=24%` does."""
    is_count = table.share(at, re.compile(r"\d+(\.\d+)?%?").fullmatch) == 1
    is_entrez = table.header[at].lower().rstrip("s").endswith("id") or len(table.header) == 2
    is_other = table.share(at, lambda cell: cell.startswith(("tags=", "GO:"))) > 0.5
    return bool(table.sample(at)) and (is_entrez or not is_count) and not is_other


def _identity_roles(table: Table, free: list[int], chosen_id: int | None) -> Roles:
    named = {role: [at for at in columns_for(table.header, role) if at in free] for role in ("id", "name")}
    # A column with few distinct cells names a library or a namespace, and not a term.
    distinct = {
        at: len(set(table.columns[at])) for at in named["id"] + named["name"] if not table.counts_rows(at)
    }
    varied = [at for at in distinct if table.sample(at) and 2 * distinct[at] > max(distinct.values())]
    ids = [at for at in named["id"] if at in varied and not set(table.sample(at)) <= _NAMESPACES]
    names = [at for at in named["name"] if at in varied and table.is_text(at)]
    id_at = _id_column(table, ids, names, free) if chosen_id is None else chosen_id
    better = names[: names.index(id_at)] if id_at in names else names
    names = [at for at in better if 2 * distinct[at] > len(set(table.columns[id_at]))]
    lists = [at for role in ("list", "list_or_group") for at in columns_for(table.header, role) if at in free]
    lists = [at for at in lists if at != id_at and _names_lists(table, at, id_at)]
    return {
        role: columns[0] for role, columns in [("id", [id_at]), ("name", names), ("list", lists)] if columns
    }


def _id_column(table: Table, ids: list[int], names: list[int], free: list[int]) -> int:
    with_ids = (at for at in [*names, *free[:_MOST_UNNAMED]] if table.share(at, has_id) > 0.3)
    row_names = (at for at in free[:1] if not table.header[at] and table.is_text(at))
    numbered = (at for at in free if table.header[at].lower() == "id" and table.sample(at))
    categories = (
        at for at in columns_for(table.header, "category") if at in free and _tells_rows_apart(table, at)
    )
    for candidates in (filter(table.is_text, ids), with_ids, ids, names, row_names, categories, numbered):
        for at in candidates:
            return at
    detail = (
        "no column holds term ids or names. Name it with `id_column`. "
        f"The columns are: {a_few(table.names, most=20)}."
    )
    raise table.grid.fault("no_id_column", detail)


def _tells_rows_apart(table: Table, at: int) -> bool:
    return table.is_text(at) and not table.repeats(at)


def _names_lists(table: Table, at: int, id_at: int) -> bool:
    """A column `cluster` of numbers is a tool's own grouping, unless a term stands in several of them."""
    cells, ids = table.columns[at], table.columns[id_at]
    if len(set(zip(ids, cells, strict=True))) > len(set(ids)):
        return True
    is_named = has_role(table.header[at], "list") or table.is_text(at)
    return is_named and bool(table.sample(at)) and len(set(cells)) <= max(len(cells) // 2, 10)
