"""The view of an expression matrix cut into functional clusters."""

from collections.abc import Callable, Sequence

from termfold.model.compression import Compression, GeneCluster
from termfold.model.outcome import Outcome
from termfold.render.figures.parts.palette import GREY, source_colours
from termfold.render.report.elements import (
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
    plain,
    table,
)
from termfold.render.report.terms import TERM_FIELDS
from termfold.render.wording import counted

_PROFILE_POINTS = 300
_ABOUT: list[Field[GeneCluster]] = [
    Field("Source", "id", lambda each: each.source),
    Field("Genes", "count", lambda each: each.size),
    Field("Best p", "p", lambda each: p_cell(each.p_value, -each.score), "Adjusted for testing many terms."),
    Field("Best F1", "number", lambda each: each.f1, "1 when the cluster and a term are the same set."),
    Field("Explained", "share", lambda each: each.annotated_share, "Its genes in a significant term."),
    Field("Terms", "count", lambda each: len(each.terms)),
    Field("Unique", "count", lambda each: len(each.unique_terms), "Terms significant in no other cluster."),
]


def compression_view(outcome: Outcome[Compression]) -> View:
    result = outcome.result
    found = (
        counted(len(result.clusters), "functional cluster") if result.clusters else "No functional cluster"
    )
    eigengene: Field[GeneCluster] = Field(
        "Eigengene",
        "profile",
        lambda each: _profile(each.eigengene, result.samples.order),
        "Its main pattern over the samples, in the heatmap's order.",
    )
    about = [*_ABOUT, eigengene]
    return View(
        analysis="Dendrogram compression",
        headline=f"{found} among {counted(len(result.genes), 'gene')}",
        facts=[
            Fact("Samples", "count", len(result.samples.names)),
            Fact("Genes in a cluster", "share", result.coverage.share),
            Fact("Branches tested", "count", result.tested_nodes),
            Fact("Terms tested", "count", result.tested_terms),
        ],
        tables=_tables(result, about),
        cards=_cards(result, about),
        nodes=nodes_of(result.tree, "Genes"),
    )


def _profile(values: Sequence[float], order: Sequence[int]) -> list[float]:
    step = -(-len(order) // _PROFILE_POINTS)
    return [float(f"{values[sample]:.3g}") for sample in order[::step]]


def _cards(result: Compression, about: Sequence[Field[GeneCluster]]) -> list[Card]:
    spans: dict[str | None, tuple[int, int]] = {}
    for position, row in enumerate(result.genes):
        key = card_key(row.cluster, row.sparse)
        spans[key] = (spans.get(key, [position])[0], position + 1)
    colours = source_colours(each.source for each in result.clusters)
    clusters = [
        Card(
            key=str(each.id),
            title=each.label,
            colour=colours[each.source],
            facts=facts_of(each, about),
            keywords=each.keywords,
            genes=each.genes,
            rows=spans[str(each.id)],
        )
        for each in result.clusters
    ]
    sparse = [
        Card(
            key=f"S{each.id}",
            title="Sparse cluster: no function was found",
            colour=GREY,
            facts=[Fact("Genes", "count", each.size)],
            genes=each.genes,
            rows=spans[f"S{each.id}"],
        )
        for each in result.sparse
    ]
    return clusters + sparse


def _tables(result: Compression, about: Sequence[Field[GeneCluster]]) -> list[Listing]:
    names = {term.id: term.name or term.id for cluster in result.clusters for term in cluster.terms}
    unique = {term for cluster in result.clusters for term in cluster.unique_terms}
    labels: dict[int | None, str] = {cluster.id: cluster.label for cluster in result.clusters}
    clusters = table(
        "Clusters",
        result.clusters,
        [
            Field("Cluster", "cluster", lambda each: str(each.id)),
            Field("Label", "name", lambda each: each.label),
            *about,
            Field("Keywords", "words", lambda each: [keyword.word for keyword in each.keywords]),
        ],
    )
    themes = _per_cluster(
        result.clusters,
        "Themes",
        lambda cluster: cluster.themes,
        [
            Field("Theme", "name", lambda theme: theme.label),
            Field("Best p", "p", lambda theme: theme.p_value),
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
            Field("Cluster", "cluster", lambda row: card_key(row.cluster, row.sparse)),
            Field("Label", "text", lambda row: labels.get(row.cluster)),
            Field("Notes", "text", lambda row: plain(", ".join(row.flags))),
        ],
    )
    return [
        clusters,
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
    clusters: Sequence[GeneCluster],
    title: str,
    items: Callable[[GeneCluster], Sequence[T]],
    fields: Sequence[Field[T]],
    in_cards: bool = False,
) -> Listing:
    """The items of all clusters in one table, whose first column names each one's cluster."""
    each = [items(cluster) for cluster in clusters]
    made = table(title, [item for its in each for item in its], fields, in_cards=in_cards)
    if keys := [str(cluster.id) for cluster, its in zip(clusters, each, strict=True) for _ in its]:
        made.columns.insert(0, Column("Cluster", "cluster", "", keys))
    return made
