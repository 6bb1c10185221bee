"""The terms of each list, and the form in which a list's themes are found."""

from collections.abc import Sequence
from typing import NamedTuple

from termfold.analyses.terms.entries import UNTESTED, Entry, Significance, list_name_of, significance_of
from termfold.model.terms import Term


class Listed(NamedTuple):
    """A term in one list."""

    entry: int  # its position among the entries
    row: Term  # the most significant, if the list repeats it
    significance: Significance
    genes: list[str]


class Found(NamedTuple):
    """A theme of one list."""

    leader: Listed
    followers: list[Listed]
    weight: float | None = None
    evidence: float | None = None


def by_list(entries: Sequence[Entry], max_p: float | None) -> dict[str, list[Listed]]:
    """A term is only in the lists where it is significant."""
    lists: dict[str, list[Listed]] = {}
    for at, entry in enumerate(entries):
        for row in entry.rows:
            found, its = significance_of(row), lists.setdefault(list_name_of(row), [])
            if its and its[-1].entry == at:
                its[-1] = its[-1]._replace(genes=[*its[-1].genes, *(row.genes or ())])
            elif max_p is None or found is UNTESTED or found.p_value <= max_p:
                its.append(Listed(at, row, found, row.genes or []))
    return lists
