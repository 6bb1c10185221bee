"""What a request will cost. The figures are measured peaks, rounded up.

They need not be exact, since the server also watches what each job really takes.
"""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from termfold.model.clustering import KappaRequest, SplitRequest
from termfold.model.compression import CompressRequest
from termfold.model.enrichment import EnrichRequest
from termfold.model.terms import TermRequest, each_list_has_genes
from termfold.model.themes import ThemesRequest

if TYPE_CHECKING:
    from termfold.analyses.context import Context

QUICK_TERMS = 1_200
_QUICK_GENES, _QUICK_CELLS = 10_000, 100_000
_RANKING = 48 * 2**20
# Bytes per cell of the similarity matrix, which itself takes 8.
_MATRIX, _LINKAGE = 9, 17
_SPLITTING = {"pam": 17, "kmeans": 19, "ward": 27, "best": 27}


@dataclass(frozen=True)
class Need:
    """In bytes."""

    items: int
    unit: str
    slow: bool
    per_item: int
    per_pair: int = 0
    fixed: int = 0
    wanted: int = 0  # what it would use if the server has it

    def memory_for(self, items: int) -> int:
        return self.fixed + self.per_item * items + self.per_pair * items**2


def of_matrix(request: TermRequest, context: Context, per_pair: int = _MATRIX) -> Need:
    terms = len(request.terms)
    if terms > min(context.limits.text_matrix_terms, context.limits.terms):  # worth a closer count
        from termfold.analyses.terms.placement import placed_terms

        terms = placed_terms(request, context)
    slow = terms > QUICK_TERMS or getattr(request, "stability", False)
    return Need(terms, "terms", slow, 4_000, per_pair)


def of_linkage(request: KappaRequest, context: Context) -> Need:
    return of_matrix(request, context, _LINKAGE)


def of_splitting(request: SplitRequest, context: Context) -> Need:
    return of_matrix(request, context, _SPLITTING[request.splitter])


def of_methods(request: SplitRequest, context: Context) -> Need:
    from termfold.analyses.rivals.methods import working_memory

    need = of_splitting(request, context)
    rivals = working_memory(request, need.items)
    return replace(need, slow=need.slow or rivals > 0, wanted=_MATRIX * need.items**2 + rivals)


def of_genes(request: EnrichRequest, context: Context) -> Need:
    tables = [each.genes for each in request.gene_results or ()]
    genes = sum(
        map(len, [request.genes or (), request.ranks or (), *(request.lists or {}).values(), *tables])
    )
    return Need(genes, "genes", genes > _QUICK_GENES, 1_000, fixed=_RANKING * bool(request.ranks or tables))


def of_themes(request: ThemesRequest, context: Context) -> Need:
    if not (terms := request.terms):
        return of_genes(request, context)
    if each_list_has_genes(terms):
        return Need(len(terms), "terms", len(terms) > _QUICK_GENES, 4_000)
    return of_splitting(SplitRequest(terms=terms, max_p=request.max_p), context)


def of_expression(request: CompressRequest, context: Context) -> Need:
    genes, samples = len(request.genes), request.values.shape[1]
    fixed = 64 * 2**20 + 24 * samples**2
    return Need(genes, "genes", genes * samples > _QUICK_CELLS, 2_000 + 24 * samples, fixed=fixed)
