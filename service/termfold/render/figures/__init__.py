"""The figures of each result. Matplotlib loads only when one is drawn."""

from collections.abc import Callable
from dataclasses import dataclass
from pkgutil import resolve_name
from typing import Any, Literal

from termfold.errors import Invalid, a_few
from termfold.model.clustering import Clustering, KappaClustering
from termfold.model.common import Result
from termfold.model.comparison import CompareResult, CutoffsResult, MetricsResult
from termfold.model.compression import Compression
from termfold.model.enrichment import EnrichResult
from termfold.model.outcome import Outcome
from termfold.model.terms import SimilarityResult
from termfold.model.transfer import OutputOptions

FileKind = Literal["svg", "png", "pdf"]


@dataclass(frozen=True)
class Requirement:
    """What a result must have for a figure to show anything."""

    what: str
    met: Callable[[Outcome[Any]], bool]


@dataclass(frozen=True)
class FigureKind:
    name: str
    title: str
    drawer: str  # `module:function` in this package, called with a sheet, the outcome and the options
    need: Requirement | None = None
    per_cluster: bool = False

    def suits(self, outcome: Outcome[Result]) -> bool:
        return self.need is None or self.need.met(outcome)


_MATRIX = Requirement("similarities", lambda outcome: outcome.matrix is not None)
_TREE = Requirement("a method that builds a tree", lambda outcome: bool(outcome.result.tree))
_LISTS = Requirement("at least two lists", lambda outcome: len(outcome.result.lists) > 1)
_P_VALUES = Requirement(
    "p-values", lambda outcome: any(c.p_value is not None for c in outcome.result.clusters)
)
_PAIRS = Requirement("at least two clusterings", lambda outcome: len(outcome.result.concordance.names) > 1)
_CLUSTERS = Requirement("a significant cluster", lambda outcome: bool(outcome.result.clusters))

_heatmap = FigureKind("heatmap", "Similarity heatmap", "heatmap:clustered", _MATRIX)
_tree = FigureKind("tree", "Tree", "tree:tree", _TREE)
_treemap = FigureKind("treemap", "Treemap", "treemap:treemap")
_bars = FigureKind("bars", "Top clusters", "bars:clusters")
_lists = FigureKind("lists", "Clusters by list", "lists:lists", _LISTS)
_concordance = FigureKind("concordance", "Concordance", "comparison:concordance", _PAIRS)

# The default comes first.
FIGURES: dict[type[Result], list[FigureKind]] = {
    Clustering: [_heatmap, _tree, _treemap, _bars, _lists],
    KappaClustering: [
        _bars,
        _lists,
        FigureKind("network", "Network by cluster", "network:by_cluster"),
        FigureKind("network_p", "Network by p-value", "network:by_p_value", _P_VALUES),
        _heatmap,
        _tree,
        _treemap,
    ],
    Compression: [
        FigureKind("dendrogram", "Compact dendrogram", "dendrogram:dendrogram"),
        FigureKind("cluster", "Gene cluster", "gene_cluster:gene_cluster", _CLUSTERS, per_cluster=True),
    ],
    SimilarityResult: [FigureKind("heatmap", "Similarity heatmap", "heatmap:plain")],
    EnrichResult: [FigureKind("bars", "Top terms", "bars:terms")],
    CutoffsResult: [FigureKind("curves", "Scores by cutoff", "curves:curves")],
    CompareResult: [
        FigureKind("heatmaps", "Heatmap of each method", "comparison:heatmaps", _MATRIX),
        FigureKind("scores", "Scores", "comparison:method_scores"),
        _concordance,
    ],
    MetricsResult: [FigureKind("scores", "Scores", "comparison:own_scores"), _concordance],
}


def figure_names(result_type: type[Result]) -> list[str]:
    """Every figure that such a result can have."""
    return [figure.name for figure in FIGURES[result_type]]


def figures_of(outcome: Outcome[Result]) -> list[FigureKind]:
    """The figures that suit this result, the default first."""
    figures = FIGURES[type(outcome.result)]
    return figures[:1] if _has_no_terms(outcome.result) else [f for f in figures if f.suits(outcome)]


def draw(outcome: Outcome[Result], options: OutputOptions, kind: FileKind) -> bytes:
    """The figure that `options` name, as a file."""
    from termfold.render.figures.parts.sheet import Sheet

    figure = _choose(outcome, options)
    sheet = Sheet()
    if not _has_no_terms(outcome.result):
        resolve_name(f"{__name__}.{figure.drawer}")(sheet, outcome, options)
    elif isinstance(outcome.result, EnrichResult):
        sheet.heading("No significant terms", f"{outcome.result.tested_terms:,} terms were tested.")
    else:
        sheet.heading("No terms to show", "None was placed. The result gives the reason for each.")
    return sheet.save(kind)


def _choose(outcome: Outcome[Result], options: OutputOptions) -> FigureKind:
    offered = figures_of(outcome)
    choices = f"Choose from: {', '.join(figure.name for figure in offered)}."
    known = {figure.name: figure for figure in FIGURES[type(outcome.result)]}
    default = offered[0].name if options.cluster is None or "cluster" not in known else "cluster"
    name = (options.figure or default).strip().lower()
    if name not in known:
        raise Invalid("unknown_figure", f"This result has no figure '{a_few([name])}'. {choices}", "/figure")
    figure = known[name]
    if figure.need and not figure.suits(outcome) and not _has_no_terms(outcome.result):
        detail = f"The figure '{name}' needs {figure.need.what}, which this result lacks. {choices}"
        raise Invalid("unsuitable_figure", detail, "/figure")
    if options.cluster is not None and not figure.per_cluster:
        detail = f"The figure '{name}' is not about one cluster. Leave `cluster` out."
        raise Invalid("unsuitable_figure", detail, "/cluster")
    return figure


def _has_no_terms(result: Result) -> bool:
    return getattr(result, "terms", None) == []
