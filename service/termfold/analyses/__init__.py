"""The analyses. Each is a plain function with one record here, from which every interface is made."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from termfold import analyses
from termfold.analyses import needs
from termfold.analyses.examples import GENES, IDS, MATRIX, TERMS
from termfold.lazy import submodules_of
from termfold.model import clustering, comparison, compression, enrichment
from termfold.model.common import Result
from termfold.model.operations import Operation
from termfold.model.outcome import Outcome
from termfold.model.terms import SimilarityRequest, SimilarityResult
from termfold.model.themes import Themes, ThemesRequest

if TYPE_CHECKING:
    from termfold.analyses import (  # noqa: F401
        binary_cut,
        cluster,
        compare,
        compress,
        cutoffs,
        enrich,
        kappa_hierarchical,
        metrics,
        similarity,
        themes,
    )
    from termfold.analyses.context import Context
else:
    __getattr__ = submodules_of(__name__)


@dataclass(frozen=True, kw_only=True)
class Analysis(Operation):
    function: Callable[[], Callable[[Any, Context], Outcome[Result]]]  # loads it, and Numba with it
    need: Callable[[Any, Context], needs.Need]


_ALL = [
    Analysis(
        name="themes",
        path="/themes",
        summary="Find the few terms that explain gene lists, a ranking or an enrichment result",
        request=ThemesRequest,
        result=Themes,
        inputs=("genes", "gene_results", "ranks", "terms"),
        example={"genes": GENES},
        function=lambda: analyses.themes.themes,
        need=needs.of_themes,
    ),
    Analysis(
        name="similarity",
        path="/similarity",
        summary="Measure the similarity of every pair of terms",
        request=SimilarityRequest,
        result=SimilarityResult,
        inputs=("terms",),
        example={"terms": IDS, "measure": "lin"},
        function=lambda: analyses.similarity.similarity,
        need=needs.of_matrix,
    ),
    Analysis(
        name="binary_cut",
        path="/cluster/binary-cut",
        summary="Cluster terms by simplifyEnrichment's binary cut",
        request=clustering.BinaryCutRequest,
        result=clustering.Clustering,
        inputs=("terms",),
        example={"terms": IDS},
        function=lambda: analyses.binary_cut.binary_cut,
        need=needs.of_splitting,
    ),
    Analysis(
        name="kappa_hierarchical",
        path="/cluster/kappa-hierarchical",
        summary="Group terms by their shared genes, as Metascape does",
        request=clustering.KappaRequest,
        result=clustering.KappaClustering,
        inputs=("terms",),
        example={"terms": TERMS},
        function=lambda: analyses.kappa_hierarchical.kappa_hierarchical,
        need=needs.of_linkage,
    ),
    Analysis(
        name="enrich",
        path="/enrich",
        summary="Test gene lists for enriched terms",
        request=enrichment.EnrichRequest,
        result=enrichment.EnrichResult,
        inputs=("genes", "gene_results", "ranks"),
        example={"genes": GENES, "sources": ["GO:BP"]},
        function=lambda: analyses.enrich.enrich,
        need=needs.of_genes,
    ),
    Analysis(
        name="compress",
        path="/dendrogram/compress",
        summary="Cut an expression matrix into functional clusters, as funcExplorer does",
        request=compression.CompressRequest,
        result=compression.Compression,
        inputs=("matrix",),
        example=MATRIX | {"normalize": "none"},
        function=lambda: analyses.compress.compress,
        need=needs.of_expression,
    ),
    Analysis(
        name="cutoffs",
        path="/cluster/binary-cut/cutoffs",
        summary="Score binary cut at many cutoffs, and recommend one",
        request=comparison.CutoffsRequest,
        result=comparison.CutoffsResult,
        inputs=("terms",),
        example={"terms": IDS, "cutoffs": [0.7, 0.85, 0.95]},
        function=lambda: analyses.cutoffs.cutoffs,
        need=needs.of_splitting,
    ),
    Analysis(
        name="compare",
        path="/cluster/compare",
        summary="Compare binary cut with other clustering methods",
        request=comparison.CompareRequest,
        result=comparison.CompareResult,
        inputs=("terms",),
        example={"terms": IDS, "methods": ["binary_cut", "louvain"]},
        function=lambda: analyses.compare.compare,
        need=needs.of_methods,
    ),
    Analysis(
        name="cluster",
        path="/cluster",
        summary="Cluster terms by any method, or describe your own clusters",
        request=clustering.MethodRequest,
        result=clustering.Clustering,
        inputs=("terms",),
        example={"terms": IDS, "labels": ["repair"] * 3 + ["T cell"] * 3},
        function=lambda: analyses.cluster.cluster,
        need=needs.of_methods,
    ),
    Analysis(
        name="metrics",
        path="/metrics",
        summary="Score your own clusterings",
        request=comparison.MetricsRequest,
        result=comparison.MetricsResult,
        inputs=("terms",),
        example={"terms": IDS, "clusterings": {"mine": [1, 1, 1, 2, 2, 2], "theirs": [1, 1, 2, 2, 3, 3]}},
        function=lambda: analyses.metrics.metrics,
        need=needs.of_matrix,
    ),
]
ANALYSES = {each.name: each for each in _ALL}
