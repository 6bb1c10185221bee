"""Which columns of a table of genes hold the effect, the p-value and the statistic of each contrast."""

import re

from termfold.errors import a_few
from termfold.formats.tables.column_names import columns_for, has_role
from termfold.formats.tables.directions import directions_in
from termfold.formats.tables.grid import Roles, Table
from termfold.model.common import SIGNIFICANT_P
from termfold.model.transfer import TableOptions

_STATISTICS = ("log_ratio", "plain_ratio", "plain_p", "signed_statistic")
_GAP = re.compile(r"[\s_.:()\[\]-]+")


def contrasts_in(table: Table, options: TableOptions, genes_at: int) -> dict[str, Roles]:
    """By the contrast's name, which is empty for the only one."""
    numeric = [at for at in range(len(table.header)) if at != genes_at and table.is_numeric(at)]
    split = {at: _split(table.header[at]) for at in numeric if not _tells_identity(table, at)}

    def roles_of(contrast: str | None) -> Roles:
        names = [
            split[at][0] if at in split and contrast in (None, split[at][1]) else ""
            for at in range(len(table.header))
        ]
        return _roles(table, names)

    every = {contrast: roles_of(contrast) for _, contrast in split.values()}
    whole = {name: roles for name, roles in every.items() if {"effect", "p_value"} <= roles.keys()}
    if not whole and len(effects := {name: roles for name, roles in every.items() if "effect" in roles}) > 1:
        whole = {name: roles_of("") | roles for name, roles in effects.items()}
    chosen = {
        role: table.column_named(name, f"{option}_column")
        for role, option, name in [
            ("p_value", "p", options.p_column),
            ("effect", "effect", options.effect_column),
        ]
        if name
    }
    if chosen:
        about = next((split[at][1] for at in chosen.values() if at in split), "")
        found = whole.get(about) or roles_of(None)
        whole = {"": {role: at for role, at in found.items() if role == "p_value" or "effect" not in chosen}}
        whole[""] |= chosen
    else:
        _check_told_apart(table, [at for at in split if has_role(split[at][0], "effect", "ratio")])
    if len(whole) > 1:
        return whole
    roles = next(iter(whole.values()), None) or roles_of(None) or _unnamed_score(table, numeric)
    ways = (
        at
        for at in columns_for(table.header, "direction")
        if {"up", "down"} & {*directions_in(table, at).values()}
    )
    if not roles.keys() & {"effect", "score"} and (way := next(ways, None)) is not None:
        roles["direction"] = way
    return {"": roles}


def is_named_as(column_name: str, role: str) -> bool:
    """Whatever contrast it is of."""
    return has_role(_split(column_name)[0], role)


def _split(name: str) -> tuple[str, str]:
    """`logFC_6h` and `6h.logFC` are the statistic logFC of the contrast 6h."""
    if has_role(name, *_STATISTICS):
        return name, ""
    gaps = list(_GAP.finditer(name[:200]))
    ways = [(name[: gap.start()], name[gap.end() :]) for gap in gaps]
    ways += [(after, before) for before, after in ways]
    fitting = [(part, rest.strip("()[] ")) for part, rest in ways if has_role(part, *_STATISTICS)]
    return max(fitting, key=lambda way: len(way[0]), default=(name, ""))


def _tells_identity(table: Table, column: int) -> bool:
    name = table.header[column]
    if not has_role(name, "identification") or not columns_for(table.header, "proteomics"):
        return False
    return not has_role(name, "p_value") or max(table.sampled_numbers(column)) <= SIGNIFICANT_P


def _check_told_apart(table: Table, effects: list[int]) -> None:
    first: dict[str, int] = {}
    for at in effects:
        if table.sample(first.setdefault(name := table.header[at], at)) != table.sample(at):
            detail = (
                f"several columns are named '{a_few([name])}'. Give the table one row of names and one "
                "column of genes, and name each contrast in its columns, as in logFC_6h and FDR_6h."
            )
            raise table.grid.fault("repeated_columns", detail)


def _roles(table: Table, names: list[str]) -> Roles:
    p_values = [at for at in columns_for(names, "p_value") if not has_role(names[at], "effect")]
    columns = {
        "effect": [*columns_for(names, "effect"), *columns_for(names, "ratio")],
        "p_value": p_values,
        "score": columns_for(names, "signed_statistic"),
    }
    roles = {role: found[0] for role, found in columns.items() if found}
    is_signed = {role: any(cell[0] in "-−" for cell in table.sample(at)) for role, at in roles.items()}
    if is_signed.get("effect") and is_signed.get("score") is False:  # a likelihood ratio is also named `stat`
        del roles["score"]
    if p_values and "effect" in roles and "score" not in roles:
        roles["raw_p_value"] = next((at for at in p_values if has_role(names[at], "raw_p")), p_values[0])
    return roles


def _unnamed_score(table: Table, numeric: list[int]) -> Roles:
    """The one column of numbers beside the genes, as in a .rnk file."""
    numeric = [
        at
        for at in numeric
        if not table.counts_rows(at) and not has_role(table.header[at], "gene", "list_or_group")
    ]
    is_score = len(numeric) == 1 and not table.holds_counts(numeric[0])
    return {"score": numeric[0]} if is_score else {}
