"""Compressing the dendrogram of an expression matrix."""

from typing import Annotated, Literal

from msgspec import Meta, Struct

from termfold.model.common import Keyword, Matrix, Result, TreeNode, rows_of
from termfold.model.enrichment import EnrichmentOptions
from termfold.model.terms import Term

NormalizationName = Literal["auto", "none", "log2", "log_cpm"]
StrategyName = Literal["best", "first", "f1", "height"]
NodeSize = Annotated[int, Meta(ge=2, le=65_000)]


class CompressRequest(EnrichmentOptions, kw_only=True):
    """An expression matrix, to cut into the clusters that have a function.

    Genes are joined into a tree by their correlation, each branch is tested for enriched terms, and the best
    branches that do not overlap become the clusters. There is no number of clusters to choose. Each cluster
    is also tested against each annotation of the samples.
    """

    genes: Annotated[list[str], Meta(description="The gene of each row. Repeats are allowed.")]
    samples: Annotated[list[str], Meta(description="The name of each column. Left out: numbers.")] = []
    values: Annotated[Matrix, rows_of("One row per gene. Null is a missing value.", ["number", "null"])]
    sample_annotations: Annotated[
        dict[str, list[str | float | None]], Meta(description="By track: a value for each of `samples`.")
    ] = {}
    normalize: Annotated[
        NormalizationName,
        Meta(description="`auto`: `log_cpm` for counts, and `log2` for other values that are not logged."),
    ] = "auto"
    linkage: Annotated[
        Annotated[Matrix, rows_of("Four columns: two children, height and size.")] | None,
        Meta(description="Your own tree over the rows, as a SciPy linkage."),
    ] = None
    strategy: Annotated[
        StrategyName,
        Meta(description="Choose nodes by lowest p, largest size, highest F1, or at a fixed `height`."),
    ] = "best"
    height: Annotated[
        Annotated[float, Meta(ge=0)] | None, Meta(description="Where the strategy `height` cuts.")
    ] = None
    min_size: Annotated[NodeSize, Meta(description="The smallest node that is tested.")] = 5
    max_size: Annotated[NodeSize, Meta(description="The largest node that is tested.")] = 1000
    tree_fdr: Annotated[bool, Meta(description="Also correct for testing many nodes.")] = True


class Theme(Struct, kw_only=True):
    """Some of a gene cluster's significant terms that say nearly the same."""

    label: str
    representative: str
    terms: list[str]
    p_value: float
    hits: Annotated[int, Meta(description="The cluster's genes that its representative has.")]


class Trait(Struct, kw_only=True):
    """How a cluster's eigengene follows one annotation of the samples."""

    annotation: str
    p_value: Annotated[
        float, Meta(description="Corrected for all subtrees and annotations, by permuting the samples.")
    ] = 1.0
    test: Annotated[
        Literal["pearson", "anova"] | None,
        Meta(description="The test that did best. Null if the annotation compares no samples."),
    ] = None
    statistic: Annotated[float | None, Meta(description="That test's r or F.")] = None
    raw_p_value: Annotated[float | None, Meta(description="That test's own p-value.")] = None
    explained: Annotated[float | None, Meta(description="That test's R².")] = None
    correlation: Annotated[float | None, Meta(description="Pearson's r, if it is numbers.")] = None
    highest: Annotated[
        str | float | None, Meta(description="The group with the highest mean, if it has groups.")
    ] = None


class Subtree(Struct, kw_only=True):
    """Genes that are expressed alike."""

    id: int
    size: int
    genes: Annotated[list[str], Meta(description="In dendrogram order.")]
    label: str
    mean_correlation: Annotated[float, Meta(description="Over its pairs of genes.")]
    leave_one_out_correlation: Annotated[
        float, Meta(description="`mean_correlation` without the sample that adds most to it.")
    ]
    one_sample: Annotated[
        str | None, Meta(description="That sample, if under a third of the correlation is left without it.")
    ]
    hub_genes: Annotated[list[str], Meta(description="Up to ten, the closest to its eigengene first.")]
    traits: Annotated[list[Trait], Meta(description="One for each annotation of the samples.")]
    eigengene: Annotated[list[float], Meta(description="First principal component, a value per sample.")]
    mean_profile: Annotated[list[float], Meta(description="Mean normalised expression per sample.")]


class GeneCluster(Subtree, kw_only=True):
    """A subtree whose genes share a function."""

    id: Annotated[
        int, Meta(description="From 1, in the order that the strategy chose them, but `one_sample` last.")
    ]
    label: Annotated[str, Meta(description="The name of its leading theme.")]
    label_term: Annotated[str, Meta(description="The id of the term with that name.")]
    label_p_value: float
    label_hits: Annotated[int, Meta(description="How many of its genes that term has.")]
    label_family: Annotated[
        str | None, Meta(description="The stem of their symbols, if they are all of one family.")
    ]
    flags: Annotated[
        list[str], Meta(description="Why the label is weak: `few_genes`, `one_family` or `broad`.")
    ]
    score: Annotated[float, Meta(description="−log10 of the best adjusted p-value.")]
    p_value: Annotated[float, Meta(description="The best adjusted p-value.")]
    f1: Annotated[float, Meta(description="The highest F1 of its significant terms.")]
    representative: Annotated[str, Meta(description="The id of the term that the strategy chose it for.")]
    source: Annotated[str, Meta(description="That term's source.")]
    terms: Annotated[list[Term], Meta(description="Its significant terms, by p-value.")]
    best_by_source: Annotated[dict[str, str], Meta(description="The id of each source's best term.")]
    unique_terms: Annotated[list[str], Meta(description="Ids significant in no other cluster.")]
    themes: Annotated[list[Theme], Meta(description="`terms`, folded. By p-value, with broad ones last.")]
    annotated_share: Annotated[float, Meta(description="The share of its genes in a significant term.")]
    keywords: list[Keyword]


class TraitCluster(Subtree, kw_only=True):
    """A tight subtree that follows an annotation of the samples, and has no function."""

    id: Annotated[int, Meta(description="The numbers go on from the last of `clusters`.")]
    label: Annotated[str, Meta(description="The symbols of its first annotated hub genes.")]


class SparseCluster(Struct, kw_only=True):
    """A largest subtree that holds no cluster."""

    id: int
    size: int
    genes: list[str]


class Coverage(Struct, kw_only=True):
    """How much of the matrix the clusters explain."""

    genes: Annotated[int, Meta(description="Rows in the tree.")]
    annotated: Annotated[int, Meta(description="Rows whose gene counts in the tests.")]
    clustered: Annotated[int, Meta(description="Rows in a cluster.")]
    share: Annotated[float, Meta(description="`clustered` ÷ `genes`.")]


class Samples(Struct, kw_only=True):
    """The columns, and their own clustering."""

    names: Annotated[list[str], Meta(description="In request order, as are all profiles.")]
    order: Annotated[list[int], Meta(description="Positions in `names`, in dendrogram order.")]
    linkage: Annotated[list[list[float]], Meta(description="A SciPy linkage over `names`.")]
    annotations: dict[str, list[str | float | None]] = {}


class GeneRow(Struct, omit_defaults=True):
    """One row of the matrix, and where it ended."""

    gene: str
    cluster: int | None
    sparse: int | None = None
    flags: Annotated[
        list[str], Meta(description="`unmapped`, `date`, `unannotated`, `not_in_background` or `imputed`.")
    ] = []
    trait_cluster: Annotated[int | None, Meta(description="Such a row is in a sparse cluster too.")] = None


class Compression(Result, kw_only=True):
    """The dendrogram, cut into functional clusters."""

    clusters: list[GeneCluster]
    trait_clusters: list[TraitCluster]
    sparse: list[SparseCluster]
    tree: list[TreeNode]
    genes: Annotated[list[GeneRow], Meta(description="Every row of the tree, in dendrogram order.")]
    coverage: Coverage
    samples: Samples
    tested_nodes: int
    tested_terms: int
    background_size: int

    @property
    def subtrees(self) -> list[Subtree]:
        """In the order of their ids."""
        return [*self.clusters, *self.trait_clusters]

    @property
    def has_tested_traits(self) -> bool:
        return any(trait.test for each in self.subtrees for trait in each.traits)
