"""The view of the few terms that explain each list."""

from typing import Any, NamedTuple

from termfold.model.clustering import InList, Member
from termfold.model.outcome import Outcome
from termfold.model.themes import Support, ThemeCluster, Themes
from termfold.render.report.elements import Fact, Field, Listing, View, organism_facts, p_cell, table
from termfold.render.report.members import FLAGS, LABEL_P, cards_of, member_tables
from termfold.render.report.terms import EFFECT_FIELDS, GENES_FIELDS, lists_table
from termfold.render.wording import counted

_MEASURES: list[Field[Support | ThemeCluster]] = [
    Field(
        "Weight",
        "number",
        lambda each: each.weight,
        "How much of the list it explains: the log-likelihood ratio of the genes that it explains best. "
        "For a ranking, the size of its NES.",
    ),
    Field(
        "Evidence",
        "number",
        lambda each: each.evidence,
        "What it adds to the other themes: the log-likelihood ratio of the genes that only it has.",
    ),
]


class _InOneList(NamedTuple):
    """A theme, as one list has it."""

    name: str | None
    theme: ThemeCluster
    support: Support | ThemeCluster
    term: InList | Member

    @property
    def genes(self) -> list[str]:
        return self.support.genes

    @property
    def nes(self) -> float | None:
        return self.term.nes


def themes_view(outcome: Outcome[Themes]) -> View:
    result = outcome.result
    about: list[Field[Any]] = [
        Field("Id", "id", lambda each: each.label_term),
        LABEL_P,
        *_MEASURES,
        Field("Terms", "count", lambda each: each.size),
        Field("Lists", "words", lambda each: list(each.by_list) or None),
        FLAGS,
    ]
    counts = {"Lists": len(result.lists), "Terms tested": result.tested_terms}
    return View(
        analysis="Themes",
        headline=_headline(result),
        facts=[
            *(Fact(label, "count", count) for label, count in counts.items() if count),
            *(organism_facts(result) if result.gene_lists else []),
        ],
        overview=_overview(result) if result.clusters else None,
        tables=[_themes(result), *member_tables(result, "Theme"), lists_table(result.gene_lists)],
        is_empty=not result.terms,
        cards=cards_of(outcome, result.clusters, about),
    )


def _headline(result: Themes) -> str:
    if result.clusters:
        return f"{counted(len(result.terms), 'term')} in {counted(len(result.clusters), 'theme')}"
    is_tested = result.gene_lists and not any(each.significant_terms for each in result.gene_lists)
    return "No term is enriched" if is_tested else "No theme was found"


def _overview(result: Themes) -> Listing:
    return table(
        "Themes by list",
        list(result.by_list),
        [
            Field("List", "list", lambda name: name if result.lists else None),
            Field("Themes", "themes", lambda name: [*map(str, result.by_list[name])]),
        ],
    )


def _themes(result: Themes) -> Listing:
    members = {member.id: member for member in result.terms}

    def row(name: str, theme: ThemeCluster) -> _InOneList:
        term = members[theme.label_term]
        if name in theme.by_list:
            return _InOneList(name, theme, theme.by_list[name], term.by_list[name])
        return _InOneList(None, theme, theme, term)

    fields: list[Field[_InOneList]] = [
        Field("List", "list", lambda each: each.name),
        Field("Theme", "cluster", lambda each: str(each.theme.id)),
        Field("Name", "name", lambda each: each.theme.label),
        Field("Id", "id", lambda each: each.theme.label_term),
        *(field.of(lambda each: each.support) for field in _MEASURES),
        Field("p", "p", lambda each: p_cell(each.term.p_value, each.term.log10_p), "Its own, in this list."),
        *(field.of(lambda each: each.term) for field in EFFECT_FIELDS),
        Field("Terms", "count", lambda each: each.theme.counts.get(each.name or "", each.theme.size)),
        *GENES_FIELDS,
        FLAGS.of(lambda each: each.theme),
    ]
    rows = [row(name, result.clusters[at - 1]) for name, ids in result.by_list.items() for at in ids]
    return table("Themes", rows, fields, in_cards=len(rows) > len(result.clusters))
