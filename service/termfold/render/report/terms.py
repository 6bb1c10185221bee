"""The views of terms that are not clustered: enriched terms, and their similarities."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import Any

import numpy as np

from termfold.model.common import Result
from termfold.model.enrichment import EnrichResult, ListSummary
from termfold.model.outcome import Outcome
from termfold.model.terms import SimilarityResult, Term
from termfold.render.exports.views import main_table
from termfold.render.report.elements import (
    Column,
    Fact,
    Field,
    Listing,
    View,
    organism_facts,
    p_cell,
    spaced,
    table,
)
from termfold.render.wording import counted, measure_name

# Of any record of a term. A column that stays empty is left out, so a table has one of each pair.
EFFECT_FIELDS: list[Field[Any]] = [
    Field(
        "Enrichment",
        "number",
        lambda term: term.enrichment if term.nes is None else None,
        "Times more hits than chance would give.",
    ),
    Field("NES", "number", lambda term: term.nes, "The normalised enrichment score of GSEA."),
]
GENES_FIELDS: list[Field[Any]] = [
    Field("Genes", "genes", lambda term: term.genes if term.nes is None else None),
    Field(
        "Leading edge",
        "genes",
        lambda term: None if term.nes is None else term.genes,
        "Its genes up to the peak of its running score.",
    ),
]
TERM_FIELDS: list[Field[Term]] = [
    Field("Term", "name", lambda term: term.name or term.id),
    Field("Id", "id", lambda term: term.id),
    Field("Source", "id", lambda term: term.source),
    Field("List", "list", lambda term: term.list_name),
    Field("p", "p", lambda term: p_cell(term.p_value, term.log10_p), "Adjusted for testing many terms."),
    *EFFECT_FIELDS,
    Field("Hits", "count", lambda term: term.hits),
    Field("Term size", "count", lambda term: term.term_size, "Its genes in the background."),
    Field("F1", "number", lambda term: term.f1, "1 when the genes and the term are the same set."),
    *GENES_FIELDS,
]


def lists_table(lists: Sequence[ListSummary]) -> Listing:
    return table(
        "Gene lists",
        lists,
        [
            Field("List", "list", lambda each: each.name),
            Field("Made of", "text", lambda each: each.made),
            Field("Genes", "count", lambda each: each.genes),
            Field("Genes tested", "count", lambda each: each.tested, "Annotated, and in the background."),
            Field("Background", "text", lambda each: each.background),
            Field("Background genes", "count", lambda each: each.background_size),
            Field("Enriched terms", "count", lambda each: each.significant_terms),
        ],
    )


def id_fields(outcome: Outcome[Result], ids: Sequence[str]) -> list[Field[int]]:
    """For a result that has only the ids of its terms."""
    names = [outcome.gloss(term).name for term in ids]
    return [Field("Term", "name", names.__getitem__), Field("Id", "id", ids.__getitem__)]


def enrichment_view(outcome: Outcome[EnrichResult]) -> View:
    result = outcome.result
    lists_of = Counter(term.id for term in result.terms)
    unique = [term for term in result.terms if len(result.lists) > 1 and lists_of[term.id] == 1]
    terms_of: dict[str, list[Term]] = defaultdict(list)
    for term in result.terms:
        for gene in term.genes or []:
            terms_of[gene].append(term)
    genes = table(
        "Genes",
        sorted(terms_of, key=lambda gene: (-len(terms_of[gene]), gene)),
        [
            Field("Gene", "gene", str),
            Field("Terms", "count", lambda gene: len({term.id for term in terms_of[gene]})),
            Field("Best term", "text", lambda gene: terms_of[gene][0].name or terms_of[gene][0].id),
        ],
    )
    terms = table("Terms", result.terms, TERM_FIELDS, marks_terms=True)
    return View(
        analysis="Enrichment",
        headline=counted(len(lists_of), "enriched term") if lists_of else "No term is enriched",
        facts=[
            Fact("Genes tested", "count", sum(each.tested for each in result.lists)),
            Fact("Background genes", "count", result.background_size),
            Fact("Terms tested", "count", result.tested_terms),
            *organism_facts(result),
        ],
        tables=[terms, table("Unique terms", unique, TERM_FIELDS), genes, lists_table(result.lists)],
        is_empty=not result.terms,
    )


def similarity_view(outcome: Outcome[SimilarityResult]) -> View:
    result = outcome.result
    ids, matrix = result.terms, result.matrix
    sent_as = defaultdict(list)
    for sent, placed in result.mapped.items():
        sent_as[placed].append(sent)
    fields = id_fields(outcome, ids)
    if len(ids) > 1:
        places = np.arange(len(ids))
        nearest = [np.where(places == row, -np.inf, matrix[row]).argmax() for row in places]
        fields += [
            Field(
                "Most similar term",
                "text",
                lambda row: outcome.gloss(ids[nearest[row]]).name or ids[nearest[row]],
            ),
            Field("Similarity", "number", lambda row: float(matrix[row, nearest[row]])),
        ]
    fields += [
        Field("Sent as", "words", lambda row: sent_as.get(ids[row])),
        Field("Notes", "text", lambda row: spaced(", ".join(result.flags.get(ids[row], [])))),
    ]
    return View(
        analysis=measure_name(result),
        headline=f"The similarities of {counted(len(ids), 'term')}",
        facts=[],
        tables=[table("Terms", range(len(ids)), fields, marks_terms=True)],
    )


def records_view(outcome: Outcome[Result]) -> View:
    """For a result that has no view of its own."""
    columns, name = main_table(outcome.result).columns(outcome.result), type(outcome.result).__name__
    texts = [
        Column(spaced(title), "text", "", [*map(str, cells.to_pylist())]) for title, cells in columns.items()
    ]
    return View(analysis=name, headline=name, facts=[], tables=[Listing(name, texts, False, False)])
