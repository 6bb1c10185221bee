"""Which rows of a request are significant in their list."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from termfold.analyses.terms.entries import UNTESTED, TermRow
from termfold.errors import a_few
from termfold.model.common import SIGNIFICANT_P, UNFILTERED_P, Notice
from termfold.model.terms import UNNAMED_LIST


@dataclass
class Filtering:
    kept: Sequence[TermRow]  # of the ids that are significant in some list
    left_out: Sequence[TermRow] = ()
    max_p: float | None = None  # the option that would give the same
    warnings: list[Notice] = field(default_factory=list)


def filtered(
    rows: Sequence[TermRow], max_p: float | None, id_of: Mapping[str, str], table_of: Mapping[str | None, str]
) -> Filtering:
    """Marks the rows that fail. `max_p` is None for the default rule, which judges each table by itself.

    `id_of` has the inputs that stand under another id, and `table_of` the table of each list.
    """
    p_values: dict[str | None, list[float]] = defaultdict(list)
    for row in rows:
        if row.found is not UNTESTED:
            p_values[row.term.list_name].append(row.found.p_value)
    if not p_values:
        ignored = Notice("max_p_ignored", "No term has a p-value, so `max_p` removed none.")
        return Filtering(rows, warnings=[ignored] if max_p is not None and max_p < 1 else [])

    lowest = {name: min(each) for name, each in p_values.items()}
    warnings = _without_significance(lowest, max_p if max_p and SIGNIFICANT_P < max_p < 1 else SIGNIFICANT_P)
    if max_p is not None:
        return Filtering(*_cut(rows, {*p_values}, max_p, id_of) if max_p < 1 else (rows, ()), max_p, warnings)
    highest = {name: max(each) for name, each in p_values.items()}
    unfiltered = {table_of.get(name) for name, p_value in highest.items() if p_value > UNFILTERED_P}
    if not unfiltered or min(lowest.values()) > SIGNIFICANT_P:
        return Filtering(rows, warnings=warnings)

    kept, left_out = _cut(
        rows, {name for name in highest if table_of.get(name) in unfiltered}, SIGNIFICANT_P, id_of
    )
    is_for_all = all(
        row.fails or row.found.p_value <= SIGNIFICANT_P for row in rows if row.term.list_name in p_values
    )
    removed, sent = (len({(row.id, row.list_name) for row in each}) for each in (left_out, rows))
    tables = sorted(filter(None, unfiltered))
    where = "" if is_for_all else f" for {a_few(tables)}"
    detail = (
        f"The p-values reach {max(highest.values()):.2g}, as in an unfiltered table, so `max_p` is "
        f"{SIGNIFICANT_P}{where}. That leaves out {removed:,} of {sent:,} terms. "
        "Set max_p=1 to keep them all."
    )
    return Filtering(
        kept, left_out, SIGNIFICANT_P if is_for_all else None, [*warnings, Notice("max_p_default", detail)]
    )


def _without_significance(lowest: Mapping[str | None, float], level: float) -> list[Notice]:
    names = sorted(name or UNNAMED_LIST for name, p_value in lowest.items() if p_value > level)
    if len(names) == len(lowest):
        detail = f"No term is significant: none has p ≤ {level:g}. Any pattern among them may be chance."
        return [Notice("none_significant", detail)]
    return [Notice("list_not_significant", f"No term has p ≤ {level:g} in: {a_few(names)}.")] if names else []


def _cut(
    rows: Sequence[TermRow], lists: set[str | None], max_p: float, id_of: Mapping[str, str]
) -> tuple[Sequence[TermRow], Sequence[TermRow]]:
    for row in rows:
        row.fails = row.found.p_value > max_p and row.term.list_name in lists
    passing = {row.id for row in rows if not row.fails}
    passing |= {id_of[sent] for sent in passing & id_of.keys()}  # or an id would be both in and out
    return [row for row in rows if row.id in passing], [row for row in rows if row.id not in passing]
