"""What a report shows. The scripts know these shapes, and nothing about any kind of result."""

import math
from collections.abc import Callable, Iterable, Sequence
from typing import Any, Generic, Literal, NamedTuple, TypeVar

from msgspec import Struct

from termfold.model.common import Keyword, Result, TreeNode

T = TypeVar("T")
# How a cell is shown, sorted and searched. A `cluster` cell holds a card's key, or a list of them, and a
# `themes` cell a list of keys that are shown by their titles. `names` are `words` on lines of their own.
# `prose` is shortened, and is not searched.
Kind = Literal[
    "name", "id", "text", "words", "names", "prose", "list", "gene", "genes", "cluster", "themes",
    "count", "number", "p", "share", "profile",
]  # fmt: skip


class Fact(NamedTuple):
    label: str
    kind: Kind
    value: Any
    help: str = ""


class Field(NamedTuple, Generic[T]):
    """How to make a column from records."""

    title: str
    kind: Kind
    value: Callable[[T], Any]
    help: str = ""

    def of(self, part: Callable[[Any], T | None]) -> "Field[Any]":
        """The same column, for records that may hold such a record."""
        return Field(
            self.title,
            self.kind,
            lambda record: None if (its := part(record)) is None else self.value(its),
            self.help,
        )


class Column(Struct):
    title: str
    kind: Kind
    help: str
    cells: list[Any]


class Listing(Struct):
    title: str
    columns: list[Column]
    in_cards: bool  # a cluster's card shows its rows
    marks_terms: bool  # row i is what figures call `term-i`
    ranks: list[int] | None = None  # the order of its rows in a card, if not by p


class Card(Struct, kw_only=True):
    """What a click on a cluster opens."""

    key: str  # the cluster's id, with an S in front for a sparse one
    title: str
    colour: str
    facts: list[Fact]
    flags: list[str] = []
    definition: str | None = None
    keywords: list[Keyword] = []
    genes: list[str]
    rows: tuple[int, int] | None = None  # its place in the gene tree


class Branching(Struct):
    parent: int | None
    key: str | None
    facts: list[Fact]


class View(Struct, kw_only=True):
    """One result. The report of a compression has a view for each strategy."""

    analysis: str
    headline: str
    facts: list[Fact]
    tables: list[Listing]
    overview: Listing | None = None  # the answer at a glance, above the figures
    is_empty: bool = False  # no term or gene was placed
    cards: list[Card] = []
    nodes: dict[int, Branching] = {}
    cutoff: float | None = None  # the one that it advises


# Of any kind of cluster
KEY: Field[Any] = Field("Cluster", "cluster", lambda each: str(each.id))
KEYWORDS: Field[Any] = Field("Keywords", "words", lambda each: [its.word for its in each.keywords])


def table(
    title: str,
    records: Sequence[T],
    fields: Iterable[Field[T]],
    *,
    in_cards: bool = False,
    marks_terms: bool = False,
) -> Listing:
    """Columns that say nothing are left out."""
    columns = [Column(each.title, each.kind, each.help, list(map(each.value, records))) for each in fields]
    filled = [column for column in columns if any(cell not in (None, "", []) for cell in column.cells)]
    return Listing(title, filled, in_cards, marks_terms)


def facts_of(record: T, fields: Iterable[Field[T]]) -> list[Fact]:
    facts = (Fact(each.title, each.kind, each.value(record), each.help) for each in fields)
    return [fact for fact in facts if fact.value is not None]


def p_cell(p_value: float | None, log10_p: float | None) -> float | str | None:
    """A p-value too small for a float is written out from its logarithm."""
    if p_value or log10_p is None:
        return p_value
    return f"{10 ** (log10_p % 1):.3f}e{math.floor(log10_p)}"


def organism_facts(result: Result) -> list[Fact]:
    used = result.provenance
    name = f"{used.annotations}, by human orthologs" if used.orthologs else used.annotations
    return [Fact("Annotations", "text", name)] if name else []


def card_key(cluster: int | None, sparse: int | None = None) -> str | None:
    return str(cluster) if cluster is not None else f"S{sparse}" if sparse is not None else None


def nodes_of(tree: Iterable[TreeNode], members: str) -> dict[int, Branching]:
    fields: list[Field[TreeNode]] = [
        Field(members, "count", lambda node: node.size),
        Field("Split score", "number", lambda node: node.score),
        Field("Distance", "number", lambda node: node.height),
        Field("Opened by", "text", lambda node: "refinement" if node.forced else None),
    ]
    return {
        node.id: Branching(node.parent, card_key(node.cluster, node.sparse), facts_of(node, fields))
        for node in tree
    }


def spaced(code: str | None) -> str:
    return (code or "").replace("_", " ")
