"""The few terms that explain a list."""

from typing import Annotated

from msgspec import Meta, Struct

from termfold.model.clustering import Cluster, Clustering, MaxP
from termfold.model.enrichment import EnrichRequest, ListSummary
from termfold.model.terms import Term


class ThemesRequest(EnrichRequest, kw_only=True):
    """Genes, or another tool's enriched terms, to explain by a few terms.

    Genes are first tested as by `enrich`. A term then becomes a theme only if it is still enriched once the
    other themes' genes are accounted for, and each other term joins the theme whose genes it shares. Each
    list gets its own themes. Start here, unless you must match simplifyEnrichment or Metascape.
    """

    terms: Annotated[
        list[str | Term] | None,
        Meta(description="In place of genes: enriched terms, best with their genes and sizes."),
    ] = None
    max_p: MaxP = None


class Support(Struct):
    """A theme in one of the lists that have it."""

    weight: float | None
    evidence: float | None
    genes: list[str]


class ThemeCluster(Cluster, kw_only=True):
    """A term that explains a part of a list. Its `genes` and p-values are those of that term."""

    weight: Annotated[
        float | None,
        Meta(description="The log-likelihood ratio of the genes that it explains best, in its best list."),
    ]
    evidence: Annotated[float | None, Meta(description="The same, of the genes that no other theme has.")]
    by_list: Annotated[dict[str, Support], Meta(description="The named lists that have it as a theme.")] = {}


class Themes(Clustering, kw_only=True):
    """The themes, the weightiest first, and the terms that each accounts for."""

    clusters: list[ThemeCluster]  # type: ignore[assignment]
    by_list: Annotated[
        dict[str, list[int]], Meta(description="The ids of each list's themes, the weightiest first.")
    ]
    gene_lists: Annotated[list[ListSummary], Meta(description="What became of each list of genes.")] = []
    background_size: int | None = None
    tested_terms: int | None = None
