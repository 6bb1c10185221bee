"""Hypergeometric tests of gene lists, each against its background."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import compress

import numpy as np

from termfold.analyses.context import Context
from termfold.analyses.genes.inputs import GeneList
from termfold.analyses.genes.library import Library
from termfold.analyses.genes.tested import Tested
from termfold.analyses.genes.testing import UNTESTED, TermTester
from termfold.errors import a_few
from termfold.model.common import Notice, Reason
from termfold.model.enrichment import AS_SENT, EnrichRequest, ListSummary

_LONG_LIST = Notice(
    "list_too_long",
    "A list holds over half of all annotated genes, so its terms say only what the tissue expresses. "
    "Send the genes that changed, or all genes with their scores.",
)


def test_lists(
    lists: Sequence[GeneList], request: EnrichRequest, library: Library, context: Context
) -> Tested:
    tested, by_background = Tested(context.limits), defaultdict(list)
    for each in lists:
        by_background[each.background if request.background is None else None].append(each)
    counted: dict[str, int] = {}
    reasons: dict[str, Reason] = {}
    for background, its_lists in by_background.items():
        tester = TermTester(request, library, background)
        sent = sorted(set().union(*(each.genes for each in its_lists)))
        genes, its_reasons = tester.place(sent)
        gene_of = dict(zip(sent, genes.tolist(), strict=True))
        reasons |= its_reasons
        counted |= {name: gene for name, gene in gene_of.items() if gene != UNTESTED}
        tested.note(tester.warnings, tester.count, tester.background_size)
        for each in its_lists:
            genes = np.array([gene_of[name] for name in each.genes], np.intp)
            tally = tester.tally(genes)
            if found := tester.significant(tally):
                tested.make_room(len(found.terms), int(found.hits.sum()))
                tested.terms += tester.terms(found, genes, each.genes, each.name, each.direction)
            summary = ListSummary(
                name=each.name,
                genes=len(each.genes),
                tested=tally.size,
                tested_genes=sorted(compress(each.genes, (genes != UNTESTED).tolist())),
                significant_terms=len(found.terms) if found else 0,
                made=each.made,
                background=AS_SENT if request.background is not None else each.background_made,
                background_size=tester.background_size,
            )
            tested.lists.append(summary)
            if background is None and request.background is None and 2 * tally.size > tester.background_size:
                tested.note([_LONG_LIST], 0, 0)
    tested.reasons = {name: reasons[name] for name in sorted(reasons) if name not in counted}
    tested.warnings += _synonyms(counted)
    return tested


def _synonyms(gene_of: dict[str, int]) -> list[Notice]:
    names = defaultdict(list)
    for name in sorted(gene_of):
        names[gene_of[name]].append(name)
    if not (same := [" = ".join(each) for each in names.values() if each[1:]]):
        return []
    detail = f"{len(same):,} genes came under several names. A list counts each once: {a_few(same)}."
    return [Notice("genes_merged", detail)]
