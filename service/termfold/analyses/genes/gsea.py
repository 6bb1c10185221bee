"""Preranked GSEA: the terms whose genes gather at one end of a ranking."""

import math
from collections.abc import Sequence

import numpy as np
from scipy.sparse import csr_array

from termfold.analyses.context import Context
from termfold.analyses.genes.contrasts import GeneRanking
from termfold.analyses.genes.corrections import adjust_continuous
from termfold.analyses.genes.library import Library
from termfold.analyses.genes.tested import Tested
from termfold.analyses.genes.testing import TermTester, within_size_limits
from termfold.errors import Invalid
from termfold.kernels.compiled import Indices
from termfold.kernels.gsea.preranked import preranked
from termfold.kernels.gsea.running_sum import leading_edge
from termfold.model.common import Notice
from termfold.model.enrichment import EnrichRequest, ListSummary
from termfold.model.outcome import RankedSet
from termfold.model.terms import BROAD, Direction, Term

SMALLEST_SET, LARGEST_SET = 15, 500


def test_rankings(
    rankings: Sequence[GeneRanking], request: EnrichRequest, library: Library, context: Context
) -> Tested:
    if request.background is not None:
        detail = "GSEA compares the ranked genes with each other, so it takes no `background`. Leave it out."
        raise Invalid("background_with_gsea", detail, "/background")
    tested, placer = Tested(context.limits), TermTester(request, library)
    for ranking in rankings:
        context.progress(f"Testing the ranking {ranking.name}".strip())
        genes, reasons = placer.place(ranking.genes)
        tested.reasons |= reasons
        tested.note(library.warnings, 0, len(genes))
        _test(ranking, _once_each(genes, ranking.genes, library), request, library, tested)
    if not tested.count:
        sizes = f"{request.min_term_size} to {request.max_term_size}"
        detail = f"No term has {sizes} of the ranked genes, so nothing was tested."
        tested.warnings.append(
            Notice("no_terms", f"{detail} Rank all measured genes, or lower `min_term_size`.")
        )
    return tested


def _once_each(genes: Indices, names: Sequence[str], library: Library) -> Indices:
    """Of a gene's names its symbol counts, or else the first. The others only take up their rank."""
    repeated = np.flatnonzero((genes >= 0) & (np.bincount(genes + 1)[genes + 1] > 1)).tolist()
    symbols = library.symbols([names[at] for at in repeated])
    genes, seen = genes.copy(), set[int]()
    for _, at in sorted((names[at] != symbol, at) for at, symbol in zip(repeated, symbols, strict=True)):
        gene = int(genes[at])
        genes[at] = -1 if gene in seen else gene
        seen.add(gene)
    return genes


def _test(
    ranking: GeneRanking, genes: Indices, request: EnrichRequest, library: Library, tested: Tested
) -> None:
    order = np.argsort(-ranking.scores, kind="stable")
    scores, genes, names = ranking.scores[order], genes[order], np.array(ranking.genes, object)[order]
    places = np.flatnonzero(genes >= 0)
    members = library.gene_terms[genes[places]].T.tocsr()
    sizes = np.diff(members.indptr)
    terms = np.flatnonzero(library.chosen & within_size_limits(sizes, request) & (sizes < len(genes)))
    members = members[terms]
    sets = csr_array((members.data, places[members.indices], members.indptr), shape=(len(terms), len(genes)))
    tested.note([], len(terms), len(genes))
    found: dict[Direction, list[Term]] = {"up": [], "down": []}
    if len(terms):
        result = preranked(scores, sets)
        adjusted = np.minimum(adjust_continuous(result.log_p, request.correction or "fdr"), 0)
        kept = np.flatnonzero((adjusted <= math.log(request.alpha)) & ~library.is_root[terms])
        tested.make_room(len(kept), int(sizes[terms[kept]].sum()))
        for row in kept.tolist():
            score = float(result.enrichment_scores[row])
            positions = sets.indices[slice(*sets.indptr[row : row + 2])].astype(np.intp)
            way: Direction = "down" if score < 0 else "up"
            edge = leading_edge(scores, positions, score, result.peaks[row])
            label, list_name = library.label(terms[row]), f"{ranking.name} {way}".strip()
            term = Term(
                id=label.id,
                name=label.name,
                genes=names[edge].tolist(),
                p_value=math.exp(adjusted[row]),
                log10_p=float(adjusted[row]) / math.log(10),
                enrichment=float(result.nes[row]),
                list_name=list_name,
                direction=way,
                source=label.source,
                raw_p_value=math.exp(result.log_p[row]),
                hits=len(edge),
                term_size=len(positions),
                background_size=len(genes),
                enrichment_score=score,
                nes=float(result.nes[row]),
                flags=[BROAD] if library.is_broad[terms[row]] else [],
            )
            found[way].append(term)
            leading = names[np.sort(edge)[:: -1 if score < 0 else 1]].tolist()
            tested.ranked_sets[list_name, label.id] = RankedSet(scores, positions, leading)
    for way, its in found.items():
        tested.terms += sorted(its, key=lambda term: (term.raw_p_value, -abs(term.nes or 0), term.id))
        summary = ListSummary(
            name=f"{ranking.name} {way}".strip(),
            genes=len(genes),
            tested=len(places),
            tested_genes=sorted(names[places[(scores[places] < 0) == (way == "down")]].tolist()),
            significant_terms=len(its),
            made=f"the {'top' if way == 'up' else 'bottom'} of a ranking of {ranking.made}",
            background="the ranked genes",
            background_size=len(genes),
        )
        tested.lists.append(summary)
