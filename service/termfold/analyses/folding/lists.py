"""The terms of each list, and the form in which a list's themes are found."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from msgspec import Struct

from termfold.analyses.terms.entries import Entry, Significance
from termfold.model.terms import Term


class Listed(Struct, gc=False):
    """A term in one list."""

    entry: int  # its position among the entries
    row: Term  # the most significant, if the list repeats it
    significance: Significance
    genes: list[str]

    @property
    def rank(self) -> tuple[Significance, float]:
        return self.significance, -abs(self.row.nes or 0)


class Found(NamedTuple):
    """A theme of one list."""

    leader: Listed
    followers: list[Listed]
    weight: float | None = None
    evidence: float | None = None

    @property
    def rank(self) -> tuple[float, Significance, float, int]:
        """The best theme has the lowest."""
        return -round(self.weight or 0, 6), *self.leader.rank, -len(self.followers)


def by_list(entries: Sequence[Entry]) -> dict[str, list[Listed]]:
    """A term is only in the lists where it is significant."""
    lists: dict[str, list[Listed]] = defaultdict(list)
    for at, entry in enumerate(entries):
        for row in entry.rows:
            its, genes = lists[row.list_name], row.term.genes or []
            if its and its[-1].entry == at:
                its[-1].genes = [*its[-1].genes, *genes]
            elif not row.fails:
                its.append(Listed(at, row.term, row.found, genes))
    return dict(lists)
