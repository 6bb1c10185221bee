"""What the views of themes and of clusterings share: the tables of their terms and genes, and their cards."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import chain
from typing import TypeVar

from termfold.model.clustering import Cluster, Clustering, InList, Member
from termfold.model.outcome import Outcome
from termfold.render.figures.parts.words import Words
from termfold.render.report.elements import Card, Field, Listing, facts_of, p_cell, spaced, table
from termfold.render.report.terms import EFFECT_FIELDS, GENES_FIELDS

C = TypeVar("C", bound=Cluster)
MOST_LISTS = 12  # that each get a column
_MOST_ROWS = 50_000  # of terms by list. The exports have any number
LABEL_P: Field[Cluster] = Field(
    "p", "p", lambda each: p_cell(each.label_p_value, each.label_log10_p), "Of the term that names it."
)
FLAGS: Field[Cluster] = Field(
    "Notes",
    "text",
    lambda each: spaced(", ".join(each.flags)) or None,
    "Broad: no specific term could name it.",
)


def cards_of(outcome: Outcome[Clustering], clusters: Sequence[C], about: Sequence[Field[C]]) -> list[Card]:
    colours = Words(outcome.result).colours
    return [
        Card(
            key=str(cluster.id),
            title=cluster.label,
            colour=colours[cluster.id],
            facts=facts_of(cluster, about),
            flags=cluster.flags,
            definition=outcome.gloss(cluster.label_term).definition,
            keywords=cluster.keywords,
            genes=cluster.genes,
        )
        for cluster in clusters
    ]


def member_tables(result: Clustering, noun: str) -> list[Listing]:
    """`noun` is what a cluster is called."""
    # Lists such as `up` and `down` share no term, so one column says all about them.
    overlap = any(len(member.by_list) > 1 for member in result.terms)
    fields: list[Field[Member]] = [
        Field(noun, "cluster", lambda each: str(each.cluster)),
        Field("Term", "name", lambda each: each.name),
        Field("Id", "id", lambda each: each.id),
        *(_of_several_lists(result.lists) if overlap else _of_one_list()),
        Field("Namespace", "text", lambda each: spaced(each.namespace)),
        *GENES_FIELDS,
        Field("Sent as", "words", lambda each: each.inputs),
        Field("Notes", "text", lambda each: spaced(", ".join(each.flags))),
    ]
    unique = [member for member in result.terms if overlap and len(_significant_in(member)) == 1]
    terms = table("Terms", result.terms, fields, in_cards=True, marks_terms=True)
    ranks = {term: rank for cluster in result.clusters for rank, term in enumerate(cluster.terms)}
    terms.ranks = [ranks[member.id] for member in result.terms]
    return [
        terms,
        _by_list(result.terms if overlap else [], noun),
        table("Unique terms", unique, fields),
        _genes(result, noun),
    ]


def _significant_in(member: Member) -> list[str]:
    return [name for name, each in member.by_list.items() if each.significant]


def _of_one_list() -> list[Field[Member]]:
    return [
        Field("List", "list", lambda each: next(iter(each.by_list), None)),
        Field("p", "p", lambda each: p_cell(each.p_value, each.log10_p)),
        *EFFECT_FIELDS,
    ]


def _of_several_lists(lists: Sequence[str]) -> list[Field[Member]]:
    def p_in(name: str) -> Field[Member]:
        def cell(member: Member) -> float | str | None:
            if not (its := member.by_list.get(name)) or not its.significant:
                return None
            return "✓" if its.p_value is None else p_cell(its.p_value, its.log10_p)

        return Field(f"p in {name}", "p", cell, "Blank where it is absent or not significant.")

    best: Field[Member] = Field("Best p", "p", lambda each: p_cell(each.p_value, each.log10_p))
    named: Field[Member] = Field("Significant in", "words", _significant_in)
    return [best, *(map(p_in, lists) if len(lists) <= MOST_LISTS else [named])]


def _by_list(members: Sequence[Member], noun: str) -> Listing:
    """What each list says of each term."""
    is_short = sum(len(member.by_list) for member in members) <= _MOST_ROWS
    rows = [(member, *each) for member in members if is_short for each in member.by_list.items()]
    fields: list[Field[tuple[Member, str, InList]]] = [
        Field(noun, "cluster", lambda row: str(row[0].cluster)),
        Field("Term", "name", lambda row: row[0].name),
        Field("List", "list", lambda row: row[1]),
        Field("p", "p", lambda row: p_cell(row[2].p_value, row[2].log10_p)),
        Field("Direction", "text", lambda row: row[2].direction),
        *(field.of(lambda row: row[2]) for field in EFFECT_FIELDS),
        Field("Hits", "count", lambda row: row[2].hits),
        Field("Notes", "prose", lambda row: None if row[2].significant else "not significant"),
    ]
    return table("Terms by list", rows, fields, in_cards=True)


def _genes(result: Clustering, noun: str) -> Listing:
    clusters = defaultdict(set)
    for cluster in result.clusters:
        for gene in cluster.genes:
            clusters[gene].add(cluster.id)
    terms = Counter(chain.from_iterable(member.genes for member in result.terms))
    return table(
        "Genes",
        sorted({*clusters, *terms}, key=lambda gene: (-terms[gene], gene)),
        [
            Field("Gene", "gene", str),
            Field("Terms", "count", terms.get, "The terms that list it."),
            Field(f"{noun}s", "cluster", lambda gene: [*map(str, sorted(clusters[gene]))]),
        ],
    )
