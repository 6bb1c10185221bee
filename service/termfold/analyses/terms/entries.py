"""The rows of a request, merged into one entry per term."""

import math
import re
from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache
from operator import attrgetter
from typing import get_args

from msgspec import Struct

from termfold.model.terms import UNNAMED_LIST, Direction, Term, list_of

NO_P = math.inf  # as log10 p, it ranks last
_DIRECTIONS: dict[str | None, Direction] = {name: name for name in get_args(Direction)}
_BEST_FIRST = attrgetter("fails", "found", "weakness", "list_name")


class Significance(Struct, frozen=True, order=True, gc=False):
    log10_p: float  # −inf for a p-value of 0
    p_value: float
    # The same, as a result has them.
    finite_log10_p: float | None
    stated_p: float | None


UNTESTED = Significance(NO_P, 1.0, None, None)


class TermRow(Struct, gc=False):
    """A term as it was sent, with what is asked of it again and again."""

    id: str
    term: Term
    list_name: str  # with its direction
    direction: Direction | None
    found: Significance
    weakness: float  # an NES of −2 is stronger than one of −1
    fails: bool = False  # it is not significant in its list


class Entry(Struct, gc=False):
    id: str
    rows: list[TermRow]  # the most significant first, and those that fail last
    best: Significance
    weakness: float  # of the first row, as is the direction
    direction: Direction | None
    name: str
    genes: list[str]  # with repeats
    inputs: list[str]  # the ids that were sent for it, unless that is only `id`
    flags: list[str]
    term: int = -1  # its position in the ontology, if it has one
    namespace: str | None = None
    is_broad: bool = False


def as_rows(terms: Sequence[str | Term]) -> list[Term]:
    return [Term(id=term) if isinstance(term, str) else term for term in terms]


def rows_of(terms: Sequence[str | Term]) -> list[TermRow]:
    return [
        TermRow(
            term.id,
            term,
            list_of(term) if term.direction else term.list_name or UNNAMED_LIST,
            term.direction or _DIRECTIONS.get(term.list_name),
            _significance(term.p_value, term.log10_p),
            -abs(term.enrichment) if term.enrichment else 0.0,
        )
        for term in as_rows(terms)
    ]


def _significance(p_value: float | None, log10_p: float | None) -> Significance:
    if log10_p is not None:
        p_value = 10**log10_p if p_value is None else p_value
        return Significance(log10_p, p_value, log10_p if log10_p > -math.inf else None, p_value)
    if p_value:
        return Significance(log10_p := math.log10(p_value), p_value, log10_p, p_value)
    return UNTESTED if p_value is None else Significance(-math.inf, p_value, None, p_value)


def merge_rows(rows: Iterable[TermRow], id_of: Mapping[str, str]) -> list[Entry]:
    """In request order. `id_of` has the inputs that stand under another id."""
    entries: dict[str, Entry] = {}
    for row in rows:
        if (id_ := id_of.get(row.id, row.id)) in entries:
            entries[id_].rows.append(row)
        else:
            name, genes = row.term.name or id_, row.term.genes or []
            inputs = [] if row.id == id_ else [row.id]
            entries[id_] = Entry(id_, [row], row.found, row.weakness, row.direction, name, genes, inputs, [])
    return [_merged(entry) if len(entry.rows) > 1 else entry for entry in entries.values()]


def _merged(entry: Entry) -> Entry:
    rows = entry.rows
    if len({row.list_name for row in rows}) < len(rows):
        rows.sort(key=_among_equals)
    rows.sort(key=_BEST_FIRST)
    entry.best, entry.weakness, entry.direction = rows[0].found, rows[0].weakness, rows[0].direction
    entry.name = next((row.term.name for row in rows if row.term.name), entry.id)
    entry.genes = []
    for row in rows:
        entry.genes += row.term.genes or ()
    entry.inputs = [] if (sent := {row.id for row in rows}) == {entry.id} else sorted(sent)
    return entry


def _among_equals(row: TermRow) -> tuple[object, ...]:
    """What settles the order of rows that are otherwise alike."""
    term = row.term
    sizes = (term.term_size, term.hits, term.list_size, term.background_size, len(term.genes or ()))
    return term.id, term.name or "", term.enrichment or 0, *(size or 0 for size in sizes)


def list_names(rows: Sequence[TermRow]) -> list[str]:
    """Empty when no row names a list or a direction."""
    names = {row.list_name for row in rows}
    return [] if names == {UNNAMED_LIST} else sorted(names, key=natural_order)


@lru_cache(maxsize=2**14)
def natural_order(name: str) -> tuple[object, ...]:
    """2 before 10, and up before down."""
    pieces = re.split(r"(\d{1,18})", re.sub(r"\bup$", "\0", name))
    return [int(piece) if at % 2 else piece for at, piece in enumerate(pieces)], name
