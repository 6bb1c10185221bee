"""POST /themes: the few terms that explain each list."""

from dataclasses import replace

import msgspec
from msgspec.structs import asdict

from termfold.analyses.context import Context
from termfold.analyses.enrich import enrich
from termfold.analyses.folding.fold import fold
from termfold.errors import Invalid, a_few
from termfold.model.common import Notice, Request
from termfold.model.outcome import Outcome
from termfold.model.terms import UNNAMED_LIST
from termfold.model.themes import Themes, ThemesRequest

_FOR_TERMS = {"terms", "max_p", *Request.__struct_fields__}


def themes(request: ThemesRequest, context: Context) -> Outcome[Themes]:
    return _of_genes(request, context) if request.terms is None else _of_terms(request, context)


def _of_terms(request: ThemesRequest, context: Context) -> Outcome[Themes]:
    usual = asdict(ThemesRequest())
    given = [
        name for name, value in asdict(request).items() if name not in _FOR_TERMS and value != usual[name]
    ]
    if genes := {*given} & {"genes", "lists", "ranks", "gene_results"}:
        raise Invalid("genes_or_terms", f"Send either `terms` or `{min(genes)}`.", "/terms")
    outcome = fold(request.terms or [], request.max_p, context)
    if given:
        detail = f"These terms were tested already, so options for genes do not apply: {a_few(given, 10)}."
        outcome.result.warnings.append(Notice("options_ignored", detail))
    return outcome


def _of_genes(request: ThemesRequest, context: Context) -> Outcome[Themes]:
    enriched = enrich(request, context, with_fetched=True)
    found = enriched.result
    context = replace(context, reference=context.reference.annotated_by(found.provenance.annotations or ""))
    max_p = 1.0 if request.max_p is None else request.max_p
    outcome = fold(found.terms, max_p, context, enriched.ranked_sets)
    names = [each.name for each in found.lists]
    by_list = outcome.result.by_list
    result = msgspec.structs.replace(
        outcome.result,
        terms=sorted(outcome.result.terms, key=lambda term: term.cluster),
        lists=[name for name in names if name is not None],
        by_list={name or UNNAMED_LIST: by_list.get(name or UNNAMED_LIST, []) for name in names},
        gene_lists=found.lists,
        background_size=found.background_size,
        tested_terms=found.tested_terms,
        unplaced=[*found.unplaced, *outcome.result.unplaced],
        warnings=[*found.warnings, *outcome.result.warnings],
        provenance=found.provenance,
        symbols=found.symbols,
    )
    return replace(outcome, result=result, used=enriched.used, ranked_sets=enriched.ranked_sets)
