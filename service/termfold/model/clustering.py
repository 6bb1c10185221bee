"""Clustering terms."""

from typing import Annotated, Literal

from msgspec import Meta, Struct

from termfold.model.common import (
    SIGNIFICANT_P,
    UNFILTERED_P,
    Keyword,
    Matrix,
    Probability,
    Result,
    TreeNode,
    rows_of,
)
from termfold.model.terms import Direction, SimilarityRequest, TermRequest

SplitterName = Literal["pam", "kmeans", "ward", "best"]
DEFAULT_CUTOFF = 0.85
OWN_MATRIX = "own_matrix"  # the measure in force when the caller brings the similarities
LARGE_CLUSTER = 5  # terms
MOST_LIST_COLUMNS = 100  # past so many lists, tables have no column for each
Label = int | str
MaxP = Annotated[
    Probability | None,
    Meta(
        description=f"Keep terms at or below this p-value in some list. Left out, it is {SIGNIFICANT_P} for "
        f"an unfiltered table (some p above {UNFILTERED_P}, and some term passes), and otherwise nothing is "
        "removed. Each file is judged by itself, and a list without p-values keeps its terms."
    ),
]
Stability = Annotated[
    bool, Meta(description="Also say how well each cluster survives 50 draws that drop 5% of the terms.")
]
Seed = Annotated[int, Meta(description="Seeds every random choice.", ge=0, lt=2**31)]


class MatrixRequest(SimilarityRequest, kw_only=True):
    """Terms with a similarity matrix, measured here or the caller's own."""

    matrix: Annotated[
        Annotated[Matrix, rows_of("Square, symmetric and within 0 to 1.")] | None,
        Meta(description="Your own similarities, in the order of `terms`. Ids are then plain labels."),
    ] = None
    max_p: MaxP = None


class SplitRequest(MatrixRequest, kw_only=True):
    """How binary cut splits a node."""

    splitter: Annotated[
        SplitterName, Meta(description="`best` takes the splitter with the highest difference score.")
    ] = "pam"
    refine: Annotated[
        bool, Meta(description="Open large, loose clusters if that scores better. Off: the published rule.")
    ] = True
    seed: Seed = 0


class CutRequest(SplitRequest, kw_only=True):
    """Where binary cut stops."""

    cutoff: Annotated[
        float, Meta(description="A split opens at this score. Higher gives fewer clusters.", gt=0, le=1)
    ] = DEFAULT_CUTOFF


class BinaryCutRequest(CutRequest, kw_only=True):
    """Terms to cluster by simplifyEnrichment's binary cut.

    Terms are compared by their meaning in the ontology, and split in two again and again until each part
    holds together. Choose it for GO terms that come without genes, or to match simplifyEnrichment.
    """

    stability: Stability = False


class MethodRequest(BinaryCutRequest, kw_only=True):
    """Terms to cluster by any method, or to describe under the caller's own labels."""

    method: Annotated[
        Annotated[str, Meta(max_length=200)] | None,
        Meta(description="A method that `/reference` lists. Left out, without `labels`: `binary_cut`."),
    ] = None
    labels: Annotated[list[Label] | None, Meta(description="Your own cluster for each of `terms`.")] = None


class KappaRequest(TermRequest, kw_only=True):
    """Gene sets to group as Metascape does.

    Terms of any source are joined while they share enough genes, by Cohen's kappa. The result also has the
    network of the best terms. Choose it to match Metascape, or to see which terms rest on the same genes.
    """

    min_kappa: Annotated[
        float, Meta(description="Groups merge down to this mean kappa. Higher gives more.", ge=-1, le=1)
    ] = 0.3
    max_p: MaxP = None
    stability: Stability = False
    seed: Seed = 0


class InList(Struct, kw_only=True, omit_defaults=True, gc=False):
    """A term in one list."""

    significant: Annotated[bool, Meta(description="It passes `max_p` there, or the list has no p-values.")]
    p_value: float | None = None
    log10_p: float | None = None
    enrichment: float | None = None
    nes: float | None = None
    direction: Direction | None = None
    hits: int | None = None
    list_size: int | None = None


class Member(Struct, kw_only=True, gc=False):
    """A term, and the cluster that it is in."""

    id: str
    name: Annotated[str, Meta(description="The id, when it has no name.")]
    namespace: str | None
    cluster: int
    flags: Annotated[
        list[str],
        Meta(
            description="`broad`, `unannotated`, `secondary_id`, `replaced`, `matched_by_name` or `by_genes`."
        ),
    ] = []
    inputs: Annotated[list[str], Meta(description="The ids sent for it, when they are not just `id`.")] = []
    p_value: Annotated[float | None, Meta(description="The lowest of the lists where it is significant.")] = (
        None
    )
    log10_p: Annotated[float | None, Meta(description="Null without a p-value, or for one of 0.")] = None
    p_values: Annotated[dict[str, float | None], Meta(description="Its p-value in each of its lists.")] = {}
    enrichment: float | None = None
    direction: Annotated[Direction | None, Meta(description="Of its row with the lowest p-value.")] = None
    genes: Annotated[list[str], Meta(description="The genes that were sent with it.")] = []
    nes: Annotated[float | None, Meta(description="Of that row too, as are the sizes.")] = None
    hits: int | None = None
    list_size: int | None = None
    term_size: int | None = None
    by_list: Annotated[dict[str, InList], Meta(description="What each of its lists says of it.")] = {}


class Ancestor(Struct):
    """The most informative term above more than half of a cluster."""

    id: str
    name: str
    covered: Annotated[int, Meta(description="The members at or below it.")]


class ClusterPart(Struct, kw_only=True):
    """Some terms of a large cluster that lie close to the best of them."""

    label: Annotated[str, Meta(description="The name of `label_term`.")]
    label_term: str
    label_p_value: float | None
    terms: Annotated[list[str], Meta(description="`label_term` first.")]


class Cluster(Struct, kw_only=True):
    """Terms that say nearly the same."""

    id: Annotated[int, Meta(description="From 1, by its label's p-value or else its size. Broad ones last.")]
    size: int
    terms: Annotated[list[str], Meta(description="Its members, the representative first and then by p.")]
    representative: str
    label: Annotated[str, Meta(description="The name of `label_term`.")]
    ancestor: Ancestor | None = None
    namespace: str | None = None
    keywords: list[Keyword] = []
    mean_similarity: Annotated[float | None, Meta(description="Null for a single term.")] = None
    genes: Annotated[list[str], Meta(description="The union of its members' genes.")] = []
    p_value: Annotated[float | None, Meta(description="The lowest of its members.")] = None
    log10_p: float | None = None
    p_values: Annotated[
        dict[str, float | None], Meta(description="Its best significant p-value in each list.")
    ] = {}
    counts: Annotated[dict[str, int], Meta(description="Its significant members in each list.")] = {}
    selectivity: Annotated[
        float | None, Meta(description="Gini index of its best −log10 p per list: 0 when all lists share it.")
    ] = None
    stability: Annotated[float | None, Meta(description="Mean best Jaccard match over the draws.")] = None
    own_label: Annotated[Label | None, Meta(description="Its label in the `labels` that were sent.")] = None
    label_term: Annotated[str, Meta(description="The id of the term that names it.")] = ""
    label_p_value: Annotated[float | None, Meta(description="That term's own p-value.")] = None
    label_log10_p: float | None = None
    flags: Annotated[list[str], Meta(description="`broad`, if only a broad term could name it.")] = []
    parts: Annotated[list[ClusterPart], Meta(description="Of a large cluster, the best first.")] = []


class Scores(Struct, kw_only=True):
    """How well a clustering fits the similarities."""

    difference_score: Annotated[
        float | None,
        Meta(description="The largest gap between the ECDFs of similarities within and between clusters."),
    ]
    block_mean: Annotated[float | None, Meta(description="Mean similarity within clusters.")]
    clusters: int
    large_clusters: Annotated[int, Meta(description=f"Clusters of at least {LARGE_CLUSTER} terms.")]


class Edge(Struct):
    """Two terms whose kappa is at least `min_kappa`."""

    source: str
    target: str
    kappa: float


class Network(Struct):
    """The best 10 terms of each of the best 20 groups."""

    nodes: Annotated[list[str], Meta(description="Ids of `terms`.")]
    edges: list[Edge]


class Clustering(Result, kw_only=True):
    """Terms, folded into clusters."""

    terms: Annotated[list[Member], Meta(description="In request order. For the themes of genes, by theme.")]
    clusters: list[Cluster]
    scores: Scores
    lists: Annotated[list[str], Meta(description="The names of the lists, with 2 before 10.")] = []
    tree: Annotated[
        list[TreeNode], Meta(description="One root per namespace. Empty for a method that has no tree.")
    ] = []


class KappaClustering(Clustering, kw_only=True):
    """Gene sets, folded into groups, with their network."""

    network: Network
