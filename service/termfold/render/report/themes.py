"""The view of the few terms that explain each list."""

from typing import Any

from termfold.model.outcome import Outcome
from termfold.model.themes import Support, ThemeCluster, Themes
from termfold.render.report.elements import Fact, Field, Listing, View, organism_facts, p_cell, table
from termfold.render.report.members import FLAGS, LABEL_P, cards_of, member_tables
from termfold.render.report.terms import EFFECT_FIELDS, GENES_FIELDS, lists_table
from termfold.render.theme_rows import ThemeRow, theme_rows
from termfold.render.wording import summary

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
        return summary(result)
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
    fields: list[Field[ThemeRow]] = [
        Field("List", "list", lambda each: each.list_name),
        Field("Theme", "cluster", lambda each: str(each.theme.id)),
        Field("Name", "name", lambda each: each.theme.label),
        Field("Id", "id", lambda each: each.theme.label_term),
        *(field.of(lambda each: each.support) for field in _MEASURES),
        Field(
            "p", "p", lambda each: p_cell(each.found.p_value, each.found.log10_p), "Its own, in this list."
        ),
        *(field.of(lambda each: each.found) for field in EFFECT_FIELDS),
        Field("Terms", "count", lambda each: each.theme.counts.get(each.list_name or "", each.theme.size)),
        *GENES_FIELDS,
        FLAGS.of(lambda each: each.theme),
    ]
    rows = theme_rows(result)
    return table("Themes", rows, fields, in_cards=len(rows) > len(result.clusters))
