"""The rows of a request, merged into one entry per term."""

import math
import re
from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import get_args

from msgspec import Struct

from termfold.model.common import SIGNIFICANT_P, UNFILTERED_P, Notice, Reason, Unplaced
from termfold.model.terms import Direction, Term

BROAD = "broad"
NO_P = math.inf  # as log10 p, it ranks last
_DIRECTIONS: dict[str | None, Direction] = {name: name for name in get_args(Direction)}
_UNNAMED_LIST = "unnamed"


class Significance(Struct, frozen=True, order=True, gc=False):
    log10_p: float  # −inf for a p-value of 0
    p_value: float

    @property
    def stated_p(self) -> float | None:
        return None if self.log10_p == NO_P else self.p_value

    @property
    def finite_log10_p(self) -> float | None:
        return self.log10_p if math.isfinite(self.log10_p) else None


UNTESTED = Significance(NO_P, 1.0)


class Entry(Struct, gc=False):
    id: str
    rows: list[Term]  # the most significant first
    best: Significance
    strength: float  # of the first row, as is the direction
    direction: Direction | None
    name: str
    flags: list[str]
    term: int = -1  # its position in the ontology, if it has one
    namespace: str | None = None

    @property
    def is_broad(self) -> bool:
        return BROAD in self.flags

    @property
    def inputs(self) -> list[str]:
        return sorted({row.id for row in self.rows}) if len(self.rows) > 1 else [self.rows[0].id]

    @property
    def genes(self) -> list[str]:
        """With repeats."""
        if len(self.rows) == 1:
            return self.rows[0].genes or []
        return [gene for row in self.rows for gene in row.genes or ()]

    def by_list(self) -> dict[str, Term]:
        """Its most significant row in each list."""
        lists = {list_name_of(row): row for row in reversed(self.rows)}
        return {name: lists[name] for name in sorted(lists, key=natural_order)}

    def unplaced(self, reason: Reason, replaced_by: Sequence[str] = ()) -> list[Unplaced]:
        name = None if self.name == self.id else self.name
        return [Unplaced(sent, reason, name, self.best.stated_p, list(replaced_by)) for sent in self.inputs]


def as_rows(terms: Sequence[str | Term]) -> list[Term]:
    return [Term(id=term) if isinstance(term, str) else term for term in terms]


def merge_rows(rows: Sequence[Term], id_of: Mapping[str, str]) -> list[Entry]:
    """In request order. `id_of` has the inputs that stand under another id."""
    groups: dict[str, list[Term]] = {}
    for row in rows:
        groups.setdefault(id_of.get(row.id, row.id), []).append(row)
    entries = []
    for id_, group in groups.items():
        name = group[0].name
        if len(group) > 1:
            group.sort(key=lambda row: (significance_of(row), -_strength(row), list_name_of(row), _rest(row)))
            name = next((row.name for row in group if row.name), None)
        first = group[0]
        entries.append(
            Entry(id_, group, significance_of(first), _strength(first), direction_of(first), name or id_, [])
        )
    return entries


def list_names(rows: Sequence[Term]) -> list[str]:
    """Empty when no row names a list or a direction."""
    if not any(row.list_name or row.direction for row in rows):
        return []
    return sorted({list_name_of(row) for row in rows}, key=natural_order)


def max_p_in_force(entries: Sequence[Entry], given: float | None) -> tuple[float | None, list[Notice]]:
    if all(entry.best is UNTESTED for entry in entries):
        ignored = Notice("max_p_ignored", "No term has a p-value, so `max_p` removed none.")
        return None, [ignored] if given is not None and given < 1 else []
    if given is not None:
        return given, []
    repeats = (significance_of(row) for entry in entries for row in entry.rows[1:])
    tested = [each.p_value for each in (*(entry.best for entry in entries), *repeats) if each is not UNTESTED]
    if (highest := max(tested)) <= UNFILTERED_P:
        return None, []
    # Counted as `unplaced` lists them: by the ids that were sent, of which some may be one term.
    sent = sum(len(entry.inputs) for entry in entries)
    removed = sum(len(entry.inputs) for entry in entries if entry.best.p_value > SIGNIFICANT_P)
    if removed == sent:
        detail = f"No term has p ≤ {SIGNIFICANT_P}, so all were kept. These themes may be chance."
        return None, [Notice("none_significant", detail)]
    detail = (
        f"The p-values reach {highest:.2g}, as in an unfiltered table, so `max_p` is {SIGNIFICANT_P}. "
        f"That leaves out {removed:,} of {sent:,} terms. Set max_p=1 to keep them all."
    )
    return SIGNIFICANT_P, [Notice("max_p_default", detail)]


def significance_of(row: Term) -> Significance:
    if row.log10_p is not None:
        return Significance(row.log10_p, 10**row.log10_p if row.p_value is None else row.p_value)
    if row.p_value is None:
        return UNTESTED
    return Significance(math.log10(row.p_value) if row.p_value else -math.inf, row.p_value)


def _strength(row: Term) -> float:
    """An NES of −2 is stronger than one of −1."""
    return abs(row.enrichment or 0.0)


def list_name_of(row: Term) -> str:
    if row.list_name and row.direction and row.list_name.rpartition(" ")[2] != row.direction:
        return f"{row.list_name} {row.direction}"
    return row.list_name or row.direction or _UNNAMED_LIST


def direction_of(row: Term) -> Direction | None:
    return row.direction or _DIRECTIONS.get(row.list_name)


@lru_cache(maxsize=2**14)
def natural_order(name: str) -> tuple[object, ...]:
    """2 before 10, and up before down."""
    pieces = re.split(r"(\d{1,18})", re.sub(r"\bup$", "\0", name))
    return [int(piece) if at % 2 else piece for at, piece in enumerate(pieces)], name


def _rest(row: Term) -> tuple[object, ...]:
    """What settles the order of rows that are otherwise alike."""
    return row.id, row.name or "", row.enrichment or 0, row.term_size or 0, row.hits or 0, row.list_size or 0
