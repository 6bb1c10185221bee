"""Which columns split the rows of a table of genes into several lists."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from termfold.formats.tables.column_names import columns_for, has_role
from termfold.formats.tables.directions import directions_in, marks_direction
from termfold.formats.tables.grid import Table
from termfold.model.transfer import TableOptions

_REPEATED, _ONCE_EACH = 0.75, 0.95


def group_columns(table: Table, options: TableOptions, has_effects: bool) -> list[int]:
    if options.list_column:
        return [table.column_named(options.list_column, "list_column")]

    def repeats_the_sign(at: int) -> bool:  # as the colours of a volcano plot do
        return marks_direction(table, at) and {"up", "down"} <= {*directions_in(table, at).values()}

    named = [*columns_for(table.header, "list_or_group")[:1], *columns_for(table.header, "list")]
    return [at for at in named if table.sample(at) and not (has_effects and repeats_the_sign(at))][:2]


def stacking_column(table: Table, genes: Sequence[str]) -> list[int]:
    """When contrasts stand one below the other, the column within whose values each gene comes once."""
    if len(set(genes)) > _REPEATED * len(genes):
        return []
    few = (at for at in range(len(table.header)) if table.sample(at) and table.repeats(at))
    pairs = {at: len({*zip(genes, table.columns[at], strict=True)}) for at in few}
    fitting = [at for at, count in pairs.items() if count >= _ONCE_EACH * len(genes)]
    return sorted(fitting, key=lambda at: len({*table.columns[at]}))[:1]


def rows_by_group(table: Table, groups: list[int], rows: NDArray[np.intp]) -> dict[str, NDArray[np.intp]]:
    if not groups:
        return {"": rows} if len(rows) else {}
    names = [*map(" ".join, zip(*(table.columns[at] for at in groups), strict=True))]
    found: dict[str, list[int]] = {}
    for row in rows.tolist():
        found.setdefault(names[row], []).append(row)
    return {name: np.array(its, np.intp) for name, its in found.items()}


def holds_markers(table: Table, groups: list[int]) -> bool:
    """Each group against all others. A contrast within each group has its mean expression beside it."""
    is_of_groups = len(groups) == 1 and not has_role(table.header[groups[0]], "contrast")
    return is_of_groups and not columns_for(table.header, "mean_expression")
