"""The view of an expression matrix cut into functional clusters."""

from collections.abc import Callable, Sequence
from typing import Any, TypeVar

from termfold.model.compression import Compression, GeneCluster, SparseCluster, Subtree, Trait
from termfold.model.outcome import Outcome
from termfold.render.figures.parts.palette import GREY, MUTED
from termfold.render.figures.parts.samples import label_colours
from termfold.render.gene_wording import (
    followed,
    label_term,
    one_sample_text,
    scale_text,
    support_text,
    tested_traits,
    trait_text,
)
from termfold.render.report.elements import (
    KEY,
    KEYWORDS,
    Card,
    Column,
    Fact,
    Field,
    Listing,
    T,
    View,
    card_key,
    facts_of,
    nodes_of,
    p_cell,
    spaced,
    table,
)
from termfold.render.report.terms import TERM_FIELDS
from termfold.render.wording import counted, symbols_of

S = TypeVar("S", bound=Subtree)
_PROFILE_POINTS = 300
_SIZE: Field[Any] = Field("Genes", "count", lambda each: each.size)
_EXPRESSION: list[Field[Any]] = [
    Field("Follows", "words", lambda each: [*map(trait_text, followed(each))] or None),
    Field("Mean r", "number", lambda each: each.mean_correlation, "Over its pairs of genes."),
    Field(
        "Less one sample",
        "number",
        lambda each: each.leave_one_out_correlation,
        "The mean r without the sample that adds most to it.",
    ),
]
_LABEL: list[Field[GeneCluster]] = [
    Field("In the term", "count", lambda each: each.label_hits, "The genes that the label rests on."),
    Field("Weak label", "text", lambda each: support_text(each) if each.flags else None),
    Field("Best p", "p", lambda each: p_cell(each.p_value, -each.score), "Adjusted for testing many terms."),
]
_TERMS: list[Field[GeneCluster]] = [
    Field("Source", "id", lambda each: label_term(each).source, "Of the label."),
    Field("Best F1", "number", lambda each: each.f1, "1 when the cluster and a term are the same set."),
    Field("Explained", "share", lambda each: each.annotated_share, "Its genes in a significant term."),
    Field("Terms", "count", lambda each: len(each.terms)),
    Field("Unique", "count", lambda each: len(each.unique_terms), "Terms significant in no other cluster."),
]
_TRAIT: list[Field[Trait]] = [
    Field("Annotation", "name", lambda each: each.annotation),
    Field("Corrected p", "p", lambda each: each.p_value, "For all clusters and annotations, by permutation."),
    Field("Pattern", "text", trait_text),
    Field("R²", "number", lambda each: each.explained, "The share of the eigengene that it explains."),
    Field("r", "number", lambda each: each.correlation),
    Field("Raw p", "p", lambda each: each.raw_p_value),
]


def compression_view(outcome: Outcome[Compression]) -> View:
    result = outcome.result
    found = (
        counted(len(result.clusters), "functional cluster") if result.clusters else "No functional cluster"
    )
    values: list[Field[Any]] = [
        *_EXPRESSION,
        Field(
            "Hub genes", "words", lambda each: symbols_of(result, each.hub_genes), "Closest to its eigengene."
        ),
        Field(
            "Eigengene",
            "profile",
            lambda each: _profile(each.eigengene, result.samples.order),
            "Its main pattern over the samples, in the heatmap's order.",
        ),
    ]
    return View(
        analysis="Dendrogram compression",
        headline=f"{found} among {counted(len(result.genes), 'gene')}",
        facts=[
            Fact("Samples", "count", len(result.samples.names)),
            Fact("Scale", "text", scale_text(result)),
            Fact("Genes in a cluster", "share", result.coverage.share),
            Fact("Branches tested", "count", result.tested_nodes),
            Fact("Terms tested", "count", result.tested_terms),
        ],
        tables=_tables(result, values),
        cards=_cards(result, values),
        nodes=nodes_of(result.tree, "Genes"),
    )


def _profile(values: Sequence[float], order: Sequence[int]) -> list[float]:
    step = -(-len(order) // _PROFILE_POINTS)
    return [float(f"{values[sample]:.3g}") for sample in order[::step]]


def _title(cluster: Subtree) -> str:
    return f"{cluster.label} ({one_sample_text(cluster)})" if cluster.one_sample else cluster.label


def _cards(result: Compression, values: Sequence[Field[Any]]) -> list[Card]:
    spans: dict[str | None, tuple[int, int]] = {}
    for position, row in enumerate(result.genes):
        for key in card_key(row.cluster, row.sparse), card_key(row.trait_cluster):
            spans[key] = (spans.get(key, [position])[0], position + 1)
    colours = label_colours(result.clusters)[1]

    def card(
        each: Subtree | SparseCluster, title: str, colour: str, fields: Sequence[Field[Any]] = ()
    ) -> Card:
        key = f"S{each.id}" if isinstance(each, SparseCluster) else str(each.id)
        return Card(
            key=key,
            title=title,
            colour=colour,
            facts=facts_of(each, [_SIZE, *fields]),
            keywords=each.keywords if isinstance(each, GeneCluster) else [],
            genes=each.genes,
            rows=spans[key],
        )

    return [
        *(
            card(each, _title(each), colours[each.id], [*_LABEL, *_TERMS, *values])
            for each in result.clusters
        ),
        *(card(each, f"No enriched term: {_title(each)}", MUTED, values) for each in result.trait_clusters),
        *(card(each, "Sparse cluster: no function was found", GREY) for each in result.sparse),
    ]


def _tables(result: Compression, values: Sequence[Field[Any]]) -> list[Listing]:
    names = {term.id: term.name or term.id for cluster in result.clusters for term in cluster.terms}
    unique = {term for cluster in result.clusters for term in cluster.unique_terms}
    labels: dict[int | None, str] = {cluster.id: _title(cluster) for cluster in result.subtrees}
    first: list[Field[Any]] = [KEY, Field("Label", "name", _title), _SIZE]
    fields: list[Field[Any]] = [*first, *_LABEL, *values, *_TERMS, KEYWORDS]
    clusters = table("Clusters", result.clusters, fields)
    themes = _per_cluster(
        result.clusters,
        "Themes",
        lambda cluster: cluster.themes,
        [
            Field("Theme", "name", lambda theme: theme.label),
            Field("p", "p", lambda theme: theme.p_value),
            Field("Genes", "count", lambda theme: theme.hits),
            Field("Terms", "count", lambda theme: len(theme.terms)),
            Field("Members", "words", lambda theme: [names[term] for term in theme.terms]),
        ],
        in_cards=True,
    )
    genes = table(
        "Genes",
        result.genes,
        [
            Field("Gene", "gene", lambda row: row.gene),
            Field("Symbol", "text", lambda row: result.symbols.get(row.gene)),
            Field("Cluster", "cluster", lambda row: card_key(row.cluster or row.trait_cluster, row.sparse)),
            Field("Label", "text", lambda row: labels.get(row.cluster or row.trait_cluster)),
            Field("Notes", "text", lambda row: spaced(", ".join(row.flags))),
        ],
    )
    return [
        clusters,
        table("Trait clusters", result.trait_clusters, [*first, *values]),
        _per_cluster(result.subtrees, "Traits", tested_traits, _TRAIT, in_cards=True),
        themes,
        _per_cluster(result.clusters, "Terms", lambda each: each.terms, TERM_FIELDS, in_cards=True),
        _per_cluster(
            result.clusters,
            "Unique terms",
            lambda each: [t for t in each.terms if t.id in unique],
            TERM_FIELDS,
        ),
        genes,
    ]


def _per_cluster(
    clusters: Sequence[S],
    title: str,
    items: Callable[[S], Sequence[T]],
    fields: Sequence[Field[T]],
    in_cards: bool = False,
) -> Listing:
    """The items of all clusters in one table, whose first column names each one's cluster."""
    each = [items(cluster) for cluster in clusters]
    made = table(title, [item for its in each for item in its], fields, in_cards=in_cards)
    if keys := [str(cluster.id) for cluster, its in zip(clusters, each, strict=True) for _ in its]:
        made.columns.insert(0, Column("Cluster", "cluster", "", keys))
    return made
