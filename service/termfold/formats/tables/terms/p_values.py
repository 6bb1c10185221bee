"""The p-values of a term table: their column, and its scale."""

from collections.abc import Sequence

from termfold.formats.tables.cells import HIGHEST_P, is_number, is_probability, number
from termfold.formats.tables.column_names import columns_for, has_role, is_logarithm, split_list
from termfold.formats.tables.grid import Roles, Table

P_ROLES = {"p_value", "log10_p"}


def p_roles(table: Table, names: Sequence[str]) -> Roles:
    """`names` has only the columns about one list, or about none."""
    named = [at for at in columns_for(names, "p_value") if table.sample(at)]
    fitting = [
        at
        for at in named
        if table.share(at, is_number if is_logarithm(names[at]) else is_probability) > 0.5
        or is_percent(table, at)
    ]
    for at in fitting or named:  # reading a column that does not fit will name the cell at fault
        if names[at] == "p_value" and "log10_p" in names:  # termfold's own pair, for p-values that underflow
            return {"p_value": at, "log10_p": names.index("log10_p")}
        return {"log10_p" if is_logarithm(names[at]) else "p_value": at}
    if {"Value", "Dispensability"} <= {*names} and max(
        _values(table, at := names.index("Value")), default=1
    ) <= 0:
        return {"log10_p": at}  # Revigo's
    return {}


def chosen_p_role(table: Table, at: int) -> str:
    """Under any name, a column whose numbers cannot be p-values holds logarithms. One odd cell is a slip."""
    name, values = split_list(table.header[at])[0], _values(table, at)
    if is_logarithm(name):
        return "log10_p"
    beyond = sum(not 0 <= value <= HIGHEST_P for value in values)
    few = len(values) / 2 if has_role(name, "p_value") else min(len(values) / 2, 1 + len(values) / 100)
    return "log10_p" if beyond > few and not is_percent(table, at) else "p_value"


def is_percent(table: Table, at: int) -> bool:
    """Until 2020, DAVID's FDR was. It then exceeded its Benjamini, which it no longer does."""
    names = [name.casefold() for name in table.header]
    if "%" in names[at]:
        return not any("%" in cell for cell in table.sample(at))
    if names[at] != "fdr" or not {"benjamini", "pop hits"} & {*names}:
        return False
    if table.share(at, lambda cell: (number(cell) or 0) > HIGHEST_P) > 0.05:
        return True
    others = table.columns[names.index("benjamini")] if {"benjamini", "pop hits"} <= {*names} else ()
    pairs = [
        (number(own) or 0, number(other) or 0) for own, other in zip(table.columns[at], others, strict=False)
    ]
    return 2 * sum(own > 1.1 * other for own, other in pairs) > len(pairs)


def _values(table: Table, at: int) -> list[float]:
    return [value for cell in table.columns[at] if (value := number(cell)) is not None]
