"""POST /enrich: the terms that are over-represented in gene lists, or gather at the ends of a ranking."""

from dataclasses import replace
from itertools import chain

import msgspec

from termfold.analyses.context import Context
from termfold.analyses.genes.gsea import LARGEST_SET, SMALLEST_SET, test_rankings
from termfold.analyses.genes.inputs import inputs_of, list_pointer
from termfold.analyses.genes.library import open_library
from termfold.analyses.genes.over_representation import test_lists
from termfold.analyses.genes.testing import check_options
from termfold.analyses.genes.untested import check_some_count, untested_warnings
from termfold.analyses.terms.entries import natural_order
from termfold.errors import Invalid, check_limit
from termfold.model.common import Unplaced
from termfold.model.enrichment import EnrichRequest, EnrichResult
from termfold.model.outcome import Outcome


def enrich(request: EnrichRequest, context: Context, with_fetched: bool = False) -> Outcome[EnrichResult]:
    """`with_fetched` also tests the fetched collections, unless the request names its `sources`."""
    inputs = inputs_of(request, context.limits)
    request = _with_defaults(request, is_ranked=bool(inputs.rankings))
    check_options(request, context.limits)
    lists = {list_pointer(each.name): each.genes for each in inputs.lists}
    lists |= {list_pointer(each.name or None): each.genes for each in inputs.rankings}
    sent, pointer = set[str]().union(*lists.values()), "/genes" if request.lists is None else "/lists"
    if not sent:
        raise Invalid("no_genes", "There are no genes to test.", pointer)
    check_limit(
        len(sent), context.limits.distinct_genes, "distinct genes", "Send one organism's genes.", pointer
    )

    context.progress("Testing terms")
    backgrounds = {each.background for each in inputs.lists if each.background}
    measured = dict.fromkeys(chain.from_iterable(backgrounds))
    library = open_library(request, lists, context, measured=sorted(measured), with_fetched=with_fetched)
    context = replace(context, reference=library.reference)
    if inputs.rankings:
        tested = test_rankings(inputs.rankings, request, library, context)
    else:
        tested = test_lists(inputs.lists, request, library, context)
    check_some_count(sent, tested.reasons, library, pointer)
    tested.lists.sort(key=lambda each: natural_order(each.name or ""))
    result = EnrichResult(
        terms=sorted(tested.terms, key=lambda term: term.log10_p or 0.0),
        lists=tested.lists,
        background_size=tested.background_size,
        tested_terms=tested.count,
        unplaced=[*inputs.unplaced, *(Unplaced(name, reason) for name, reason in tested.reasons.items())],
        warnings=[*inputs.warnings, *tested.warnings, *untested_warnings(tested.reasons)],
        provenance=context.provenance(request, sources=library.sources),
        symbols=library.other_symbols([*sorted(sent), *(each.input for each in inputs.unplaced)]),
    )
    return Outcome(result, used=frozenset({"annotations"}), ranked_sets=tested.ranked_sets)


def _with_defaults(request: EnrichRequest, is_ranked: bool) -> EnrichRequest:
    if not is_ranked:
        return msgspec.structs.replace(
            request, test="hypergeometric", correction=request.correction or "discrete"
        )
    smallest = request.min_term_size or min(SMALLEST_SET, request.max_term_size or SMALLEST_SET)
    return msgspec.structs.replace(
        request,
        test="gsea",
        correction=request.correction or "fdr",
        min_term_size=smallest,
        max_term_size=request.max_term_size or max(LARGEST_SET, smallest),
    )
