"""The view of terms folded into clusters."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import chain

from termfold.model.clustering import LARGE_CLUSTER, Cluster, Clustering, KappaClustering, Member
from termfold.model.outcome import Outcome
from termfold.render.figures.parts.words import Words
from termfold.render.report.comparisons import DIFFERENCE_SCORE
from termfold.render.report.elements import (
    Card,
    Fact,
    Field,
    Listing,
    View,
    facts_of,
    nodes_of,
    p_cell,
    plain,
    table,
)
from termfold.render.wording import summary


def clustering_view(outcome: Outcome[Clustering]) -> View:
    result = outcome.result
    method = result.provenance.options.get("method", "binary_cut") or "your own clusters"
    about = _cluster_fields(result)
    colours = Words(result).colours
    # Lists such as `up` and `down` share no term, so one column says all about them.
    overlap = any(len(member.p_values) > 1 for member in result.terms)
    fields = _term_fields(result.lists if overlap else [])
    unique = [member for member in result.terms if overlap and _is_unique(member, result)]
    return View(
        analysis="Kappa clustering" if isinstance(result, KappaClustering) else plain(method).capitalize(),
        headline=summary(result),
        facts=[
            Fact(f"Clusters of {LARGE_CLUSTER} or more", "count", result.scores.large_clusters),
            *facts_of(result.scores, [DIFFERENCE_SCORE]),
            *([Fact("Lists", "count", len(result.lists))] if result.lists else []),
        ],
        tables=[
            _clusters(result, about),
            table("Terms", result.terms, fields, in_cards=True, marks_terms=True),
            table("Unique terms", unique, fields),
            _genes(result),
        ],
        is_empty=not result.terms,
        cards=[
            Card(
                key=str(cluster.id),
                title=cluster.label,
                colour=colours[cluster.id],
                facts=facts_of(cluster, about),
                keywords=cluster.keywords,
                genes=cluster.genes,
            )
            for cluster in result.clusters
        ],
        nodes=nodes_of(result.tree, "Terms"),
    )


def _is_unique(member: Member, result: Clustering) -> bool:
    """In only one of several lists."""
    max_p = result.provenance.options.get("max_p") or 1
    return sum((p or 0) <= max_p for p in member.p_values.values()) == 1


def _cluster_fields(result: Clustering) -> list[Field[Cluster]]:
    names = {member.id: member.name for member in result.terms}

    def count_in(name: str) -> Field[Cluster]:
        return Field(
            f"In {name}", "count", lambda each: each.counts.get(name), "Its terms that this list has."
        )

    return [
        Field(
            "Representative", "text", lambda each: names[each.representative], "The term that stands for it."
        ),
        Field("Your label", "text", lambda each: None if each.own_label is None else str(each.own_label)),
        Field("Terms", "count", lambda each: each.size),
        Field("Best p", "p", lambda each: p_cell(each.p_value, each.log10_p), "The lowest of its terms."),
        *map(count_in, result.lists),
        Field("Selectivity", "number", lambda each: each.selectivity, "0 when all lists share it equally."),
        Field("Genes", "count", lambda each: len(each.genes) or None),
        Field("Similarity", "number", lambda each: each.mean_similarity, "The mean over pairs of its terms."),
        Field("Stability", "number", lambda each: each.stability, "1 when dropping terms never changes it."),
    ]


def _clusters(result: Clustering, about: Sequence[Field[Cluster]]) -> Listing:
    return table(
        "Clusters",
        result.clusters,
        [
            Field("Cluster", "cluster", lambda each: str(each.id)),
            Field("Label", "name", lambda each: each.label),
            *about,
            Field("Keywords", "words", lambda each: [keyword.word for keyword in each.keywords]),
        ],
    )


def _term_fields(lists: Sequence[str]) -> list[Field[Member]]:
    def p_in(name: str) -> Field[Member]:
        return Field(f"p in {name}", "p", lambda each: each.p_values.get(name))

    return [
        Field("Cluster", "cluster", lambda each: str(each.cluster)),
        Field("Term", "name", lambda each: each.name),
        Field("Id", "id", lambda each: each.id),
        Field("p", "p", lambda each: p_cell(each.p_value, each.log10_p)),
        *(map(p_in, lists) if lists else [Field("List", "text", _list_name)]),
        Field("Enrichment", "number", lambda each: each.enrichment),
        Field("Direction", "text", lambda each: each.direction),
        Field("Namespace", "text", lambda each: plain(each.namespace)),
        Field("Genes", "genes", lambda each: each.genes),
        Field("Sent as", "text", lambda each: ", ".join(each.inputs)),
        Field("Notes", "text", lambda each: plain(", ".join(each.flags))),
    ]


def _list_name(member: Member) -> str | None:
    return next((name for name in member.p_values if name != member.direction), None)


def _genes(result: Clustering) -> Listing:
    clusters = defaultdict(list)
    for cluster in result.clusters:
        key = str(cluster.id)
        for gene in cluster.genes:
            clusters[gene].append(key)
    terms = Counter(chain.from_iterable(member.genes for member in result.terms))
    return table(
        "Genes",
        sorted(clusters, key=lambda gene: (-terms[gene], gene)),
        [
            Field("Gene", "gene", str),
            Field("Terms", "count", terms.get, "The terms that list it."),
            Field("Clusters", "cluster", clusters.get),
        ],
    )
