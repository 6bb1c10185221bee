"""The view of terms folded into clusters."""

from collections.abc import Sequence

from termfold.model.clustering import Cluster, Clustering, KappaClustering
from termfold.model.outcome import Outcome
from termfold.render.report.comparisons import DIFFERENCE_SCORE, LARGE_CLUSTERS
from termfold.render.report.elements import (
    KEY,
    KEYWORDS,
    Fact,
    Field,
    Listing,
    View,
    facts_of,
    nodes_of,
    p_cell,
    spaced,
    table,
)
from termfold.render.report.members import FLAGS, LABEL_P, MOST_LISTS, cards_of, member_tables
from termfold.render.wording import summary


def clustering_view(outcome: Outcome[Clustering]) -> View:
    result = outcome.result
    method = result.provenance.options.get("method", "binary_cut") or "your own clusters"
    about = _cluster_fields(result)
    clusters = table(
        "Clusters", result.clusters, [KEY, Field("Label", "name", lambda each: each.label), *about, KEYWORDS]
    )
    return View(
        analysis="Kappa clustering" if isinstance(result, KappaClustering) else spaced(method).capitalize(),
        headline=summary(result),
        facts=[
            *facts_of(result.scores, [LARGE_CLUSTERS, DIFFERENCE_SCORE]),
            *([Fact("Lists", "count", len(result.lists))] if result.lists else []),
        ],
        tables=[clusters, _parts(result), *member_tables(result, "Cluster")],
        is_empty=not result.terms,
        cards=cards_of(outcome, result.clusters, about),
        nodes=nodes_of(result.tree, "Terms"),
    )


def _cluster_fields(result: Clustering) -> list[Field[Cluster]]:
    names = {member.id: member.name for member in result.terms}
    return [
        LABEL_P,
        FLAGS,
        Field(
            "Best parts",
            "names",
            lambda each: [part.label for part in each.parts] or None,
            "A large cluster holds several subjects.",
        ),
        Field(
            "Representative",
            "text",
            lambda each: names[each.representative] if each.representative != each.label_term else None,
            "The published method's choice, where that is not the label.",
        ),
        Field("Your label", "text", lambda each: None if each.own_label is None else str(each.own_label)),
        Field("Terms", "count", lambda each: each.size),
        Field("Best p", "p", lambda each: p_cell(each.p_value, each.log10_p), "The lowest of its terms."),
        *_list_fields(result.lists),
        Field("Selectivity", "number", lambda each: each.selectivity, "0 when all lists share it equally."),
        Field("Genes", "count", lambda each: len(each.genes) or None),
        Field("Similarity", "number", lambda each: each.mean_similarity, "The mean over pairs of its terms."),
        Field("Stability", "number", lambda each: each.stability, "1 when dropping terms never changes it."),
    ]


def _list_fields(lists: Sequence[str]) -> list[Field[Cluster]]:
    def count_in(name: str) -> Field[Cluster]:
        help = "Its terms that are significant in this list."
        return Field(f"In {name}", "count", lambda each: each.counts.get(name) or None, help)

    if len(lists) <= MOST_LISTS:
        return [*map(count_in, lists)]
    return [Field("Lists", "words", lambda each: [name for name, count in each.counts.items() if count])]


def _parts(result: Clustering) -> Listing:
    members = {member.id: member for member in result.terms}
    return table(
        "Parts",
        [(members[part.label_term], part.terms) for cluster in result.clusters for part in cluster.parts],
        [
            Field("Cluster", "cluster", lambda row: str(row[0].cluster)),
            Field("Part", "name", lambda row: row[0].name),
            Field("p", "p", lambda row: p_cell(row[0].p_value, row[0].log10_p), LABEL_P.help),
            Field("Terms", "count", lambda row: len(row[1])),
            Field("Other terms", "words", lambda row: [members[term].name for term in row[1][1:]]),
        ],
        in_cards=True,
    )
