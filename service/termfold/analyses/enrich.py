"""POST /enrich: the terms that are over-represented in gene lists."""

from collections import defaultdict
from dataclasses import replace

import numpy as np

from termfold.analyses.context import Context
from termfold.analyses.genes.library import open_library
from termfold.analyses.genes.testing import UNTESTED, TermTester, check_options, check_result_size
from termfold.analyses.genes.untested import check_some_count, untested_warnings
from termfold.errors import Invalid, a_few, check_limit, pointer_to
from termfold.model.common import Notice, Unplaced
from termfold.model.enrichment import EnrichRequest, EnrichResult, ListSummary
from termfold.model.limits import Limits
from termfold.model.outcome import Outcome
from termfold.model.terms import Term


def enrich(request: EnrichRequest, context: Context) -> Outcome[EnrichResult]:
    check_options(request, context.limits)
    lists = _lists(request, context.limits)
    context.progress("Testing terms")
    library = open_library(request, {_pointer(name): names for name, names in lists.items()}, context)
    context = replace(context, reference=library.reference)
    tester = TermTester(request, library)
    sent = sorted(set().union(*lists.values()))
    genes, reasons = tester.place(sent)
    check_some_count(set(sent), reasons, library, "/genes" if request.lists is None else "/lists")
    gene_of = dict(zip(sent, genes.tolist(), strict=True))

    terms: list[Term] = []
    summaries, findings = [], []
    for name, names in lists.items():
        genes = np.array([gene_of[each] for each in names], np.intp)
        tally, before = tester.tally(genes), len(terms)
        if found := tester.significant(tally):
            findings.append(found)
            check_result_size(findings, context.limits)
            terms += tester.terms(found, genes, names, name)
        count = len(terms) - before
        summaries.append(ListSummary(name=name, genes=len(names), tested=tally.size, significant_terms=count))
    result = EnrichResult(
        terms=sorted(terms, key=lambda term: term.log10_p or 0.0),
        lists=summaries,
        background_size=tester.background_size,
        tested_terms=tester.count,
        unplaced=[Unplaced(name, reason) for name, reason in reasons.items()],
        warnings=[*tester.warnings, *untested_warnings(reasons), *_synonyms(gene_of)],
        provenance=context.provenance(request, sources=library.sources),
    )
    return Outcome(result, used=frozenset({"annotations"}))


def _lists(request: EnrichRequest, limits: Limits) -> dict[str | None, list[str]]:
    """The distinct names of each list, without blanks."""
    if (request.genes is None) == (request.lists is None):
        detail = "Send either `genes`, for one list, or `lists`, for several by name."
        raise Invalid("genes_or_lists", detail, "/genes")
    sent: dict[str | None, list[str]] = {None: request.genes} if request.genes is not None else {}
    sent |= sorted((request.lists or {}).items())
    check_limit(len(sent), limits.lists, "lists", "Send fewer lists.", "/lists")
    for name, genes in sent.items():
        check_limit(len(genes), limits.genes, "genes in a list", "Send the top genes.", _pointer(name))
    lists = {name: [gene for gene in set(genes) if gene.strip()] for name, genes in sent.items()}
    pointer = "/genes" if request.lists is None else "/lists"
    if not (distinct := len(set().union(*lists.values()))):
        raise Invalid("no_genes", "There are no genes to test.", pointer)
    check_limit(distinct, limits.distinct_genes, "distinct genes", "Send one organism's genes.", pointer)
    return lists


def _pointer(name: str | None) -> str:
    return "/genes" if name is None else pointer_to("lists", name)


def _synonyms(gene_of: dict[str, int]) -> list[Notice]:
    names = defaultdict(list)
    for name, gene in gene_of.items():
        names[gene].append(name)
    if not (same := [" = ".join(each) for gene, each in names.items() if gene != UNTESTED and each[1:]]):
        return []
    detail = f"{len(same):,} genes came under several names. A list counts each once: {a_few(same)}."
    return [Notice("genes_merged", detail)]
