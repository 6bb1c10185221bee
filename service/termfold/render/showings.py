"""How each kind of result is shown. Each lambda loads its module, so that this table costs no library."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

from termfold.model.clustering import Clustering, KappaClustering
from termfold.model.common import Result
from termfold.model.comparison import CompareResult, CutoffsResult, MetricsResult
from termfold.model.compression import Compression
from termfold.model.enrichment import EnrichResult
from termfold.model.outcome import Outcome
from termfold.model.terms import SimilarityResult
from termfold.model.themes import Themes
from termfold.model.transfer import OutputOptions
from termfold.render import exports, figures, report

if TYPE_CHECKING:
    from termfold.render.exports import sheets, views
    from termfold.render.figures import (  # noqa: F401
        bars,
        comparison,
        curves,
        dendrogram,
        dots,
        gene_cluster,
        heatmap,
        lists,
        network,
        running_score,
        scatter,
        traits,
        tree,
        treemap,
    )
    from termfold.render.figures.parts.sheet import Sheet
    from termfold.render.report import (  # noqa: F401
        clusterings,
        comparisons,
        compressions,
        gene_methods,
        term_methods,
        terms,
        themes,
    )
    from termfold.render.report.elements import View


@dataclass(frozen=True)
class FigureKind:
    name: str
    title: str
    drawer: Callable[[], Callable[[Sheet, Outcome[Any], OutputOptions], None]]
    needs: str = ""  # what a result must have for it to show anything
    suits: Callable[[Any], object] = lambda result: True
    per_cluster: bool = False
    leads: Callable[[Any], object] = lambda result: False  # for such a result, it goes before the others


@dataclass(frozen=True, kw_only=True)
class Showing:
    """The defaults suit any result: a table of each list of records, no figure, and no claim of a method."""

    table: Callable[[], views.MainTable] = lambda: exports.views.RECORDS
    sheets: Callable[[], sheets.Sheets] = lambda: exports.sheets.only_the_table
    figures: Sequence[FigureKind] = ()  # the first that suits is the default
    view: Callable[[], Callable[[Outcome[Any]], View]] = lambda: report.terms.records_view
    methods: Callable[[], Callable[[Outcome[Any]], Iterator[str]]] = lambda: lambda outcome: iter(())

    @property
    def figure_names(self) -> list[str]:
        return [figure.name for figure in self.figures]


def _counts_genes(result: Themes) -> bool:
    return any(term.hits for term in result.terms)


def _is_one_contrast(result: Themes) -> bool:
    """Its lists are the two directions of one comparison, or one of them."""
    contrasts = {name.rpartition(" ")[0] for name in result.lists}
    return len(contrasts) == 1 and all(term.direction for term in result.terms)


_HEATMAP = FigureKind("heatmap", "Similarity heatmap", lambda: figures.heatmap.clustered)
_TREE = FigureKind("tree", "Tree", lambda: figures.tree.tree, "a method that builds a tree", lambda r: r.tree)
_DOTS = FigureKind("dots", "Dot plot", lambda: figures.dots.dots)
_SCATTER = FigureKind(
    "scatter", "Map of terms", lambda: figures.scatter.scatter, "at least three terms", lambda r: r.terms[2:]
)
_TREEMAP = FigureKind("treemap", "Treemap", lambda: figures.treemap.treemap)
_BARS = FigureKind("bars", "Top clusters", lambda: figures.bars.bars)
_LISTS = FigureKind(
    "lists", "Clusters by list", lambda: figures.lists.lists, "at least two lists", lambda r: r.lists[1:]
)
_NETWORK = FigureKind("network", "Network by cluster", lambda: figures.network.by_cluster)
_NETWORK_P = FigureKind(
    "network_p",
    "Network by p-value",
    lambda: figures.network.by_p_value,
    "p-values",
    lambda result: any(cluster.p_value is not None for cluster in result.clusters),
)
_CONCORDANCE = FigureKind(
    "concordance",
    "Concordance",
    lambda: figures.comparison.concordance,
    "at least two clusterings",
    lambda result: result.concordance.names[1:],
)
_RUNNING_SCORE = FigureKind(
    "running_score",
    "Running score",
    lambda: figures.running_score.of_terms,
    "a ranking of genes",
    lambda result: result.provenance.options.get("test") == "gsea",
)
_OF_THEMES = [
    replace(_BARS, title="Top themes"),
    replace(_DOTS, leads=lambda result: _counts_genes(result) and not _is_one_contrast(result)),
    replace(_LISTS, title="Themes by list", leads=lambda result: not _is_one_contrast(result)),
    _SCATTER,
    _TREEMAP,
    replace(_RUNNING_SCORE, drawer=lambda: figures.running_score.of_theme, per_cluster=True),
]
_CLUSTERING = Showing(
    table=lambda: exports.views.CLUSTERING,
    sheets=lambda: exports.sheets.clustering,
    figures=[_HEATMAP, _TREE, _TREEMAP, _BARS, _DOTS, _LISTS, _SCATTER],
    view=lambda: report.clusterings.clustering_view,
    methods=lambda: report.term_methods.clustering,
)

_SHOWINGS: dict[type[Result], Showing] = {
    Clustering: _CLUSTERING,
    Themes: replace(
        _CLUSTERING,
        figures=_OF_THEMES,
        methods=lambda: report.gene_methods.themes,
        sheets=lambda: exports.sheets.themes,
        view=lambda: report.themes.themes_view,
    ),
    KappaClustering: replace(
        _CLUSTERING,
        figures=[_BARS, _DOTS, _LISTS, _NETWORK, _NETWORK_P, _SCATTER, _HEATMAP, _TREE, _TREEMAP],
        methods=lambda: report.term_methods.kappa_groups,
    ),
    Compression: Showing(
        table=lambda: exports.views.COMPRESSION,
        sheets=lambda: exports.sheets.compression,
        figures=[
            FigureKind("dendrogram", "Compact dendrogram", lambda: figures.dendrogram.dendrogram),
            FigureKind(
                "traits",
                "Clusters by trait",
                lambda: figures.traits.traits,
                "a cluster, and an annotation that compares samples",
                lambda result: result.has_tested_traits,
            ),
            FigureKind(
                "cluster",
                "Gene cluster",
                lambda: figures.gene_cluster.gene_cluster,
                "a significant cluster",
                lambda result: result.subtrees,
                per_cluster=True,
            ),
        ],
        view=lambda: report.compressions.compression_view,
        methods=lambda: report.gene_methods.compression,
    ),
    SimilarityResult: Showing(
        table=lambda: exports.views.SIMILARITY,
        sheets=lambda: exports.sheets.similarity,
        figures=[FigureKind("heatmap", "Similarity heatmap", lambda: figures.heatmap.plain)],
        view=lambda: report.terms.similarity_view,
        methods=lambda: report.term_methods.similarity,
    ),
    EnrichResult: Showing(
        table=lambda: exports.views.ENRICHMENT,
        sheets=lambda: exports.sheets.enrichment,
        figures=[
            replace(_BARS, title="Top terms"),
            replace(_DOTS, leads=lambda result: result.lists[6:]),
            _RUNNING_SCORE,
        ],
        view=lambda: report.terms.enrichment_view,
        methods=lambda: report.gene_methods.enrichment,
    ),
    CutoffsResult: Showing(
        table=lambda: exports.views.CUTOFFS,
        figures=[FigureKind("curves", "Scores by cutoff", lambda: figures.curves.curves)],
        view=lambda: report.comparisons.cutoffs_view,
        methods=lambda: report.term_methods.cutoffs,
    ),
    CompareResult: Showing(
        table=lambda: exports.views.COMPARISON,
        sheets=lambda: exports.sheets.comparison,
        figures=[
            FigureKind("heatmaps", "Heatmap of each method", lambda: figures.comparison.heatmaps),
            FigureKind("scores", "Scores", lambda: figures.comparison.method_scores),
            _CONCORDANCE,
        ],
        view=lambda: report.comparisons.compare_view,
        methods=lambda: report.term_methods.comparison,
    ),
    MetricsResult: Showing(
        table=lambda: exports.views.METRICS,
        sheets=lambda: exports.sheets.metrics,
        figures=[FigureKind("scores", "Scores", lambda: figures.comparison.own_scores), _CONCORDANCE],
        view=lambda: report.comparisons.metrics_view,
        methods=lambda: report.term_methods.metrics,
    ),
}


def showing_of(result: type[Result]) -> Showing:
    return _SHOWINGS.get(result, Showing())
