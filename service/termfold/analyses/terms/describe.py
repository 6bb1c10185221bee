"""From a study and its labels to a full clustering."""

import time
from collections.abc import Sequence

import numpy as np

from termfold.analyses.terms.entries import (
    BROAD,
    NO_P,
    UNTESTED,
    Entry,
    Significance,
    direction_of,
    natural_order,
    significance_of,
)
from termfold.analyses.terms.keywords import Corpus, ontology_corpus
from termfold.analyses.terms.naming import Namer
from termfold.analyses.terms.parts import parts_of
from termfold.analyses.terms.scoring import all_pairs, cluster_pairs, scores_of
from termfold.analyses.terms.study import Clusterer, Study
from termfold.errors import TooLarge
from termfold.kernels.compiled import Indices, Mask
from termfold.kernels.scores import Pairs, gini, groups_of, pooled
from termfold.kernels.stability import DRAWS, stability
from termfold.model.clustering import MOST_LIST_COLUMNS, Cluster, Clustering, ClusterPart, InList, Member
from termfold.model.outcome import Outcome
from termfold.model.terms import Term

_SMALLEST_LOG10_P = -324.0  # stands for a p-value of 0


def describe(
    study: Study,
    labels: Indices,
    *,
    central: bool = True,
    recluster: Clusterer | None = None,
    seed: int = 0,
    pairs: tuple[list[Pairs], Pairs] | None = None,
) -> tuple[Outcome[Clustering], Indices]:
    """The clustering, and each row's cluster id in it.

    `labels` count from 0, without gaps. `recluster` asks for stability. `pairs` saves counting again those
    of each cluster, and all.
    """
    study.context.progress("Describing clusters")
    entries, groups = study.entries, groups_of(labels)
    within, everything = pairs or (cluster_pairs(study, labels), all_pairs(study))
    namer = Namer(study, labels, central)
    ranked = [namer.ranked(group) for group in groups]
    clusters = [_cluster(study, rows, namer, label) for label, rows in enumerate(ranked)]
    if central:
        for cluster, rows in zip(clusters, ranked, strict=True):
            cluster.parts = _parts(study, rows)
    for cluster, its_pairs in zip(clusters, within, strict=True):
        cluster.mean_similarity = its_pairs.mean
    add_keywords(study, clusters, ranked)
    if study.genes:
        for cluster, genes in zip(clusters, study.genes.unions(labels, len(clusters)).lists(), strict=True):
            cluster.genes = genes
    if recluster and entries:
        for cluster, value in zip(clusters, _stability(study, labels, recluster, seed), strict=True):
            cluster.stability = value

    order = sorted(range(len(clusters)), key=lambda label: _rank(clusters[label], entries[ranked[label][0]]))
    for number, label in enumerate(order, 1):
        clusters[label].id = number
    ids = np.array([cluster.id for cluster in clusters], np.intp)[labels]
    members = members_of(study, ids)
    if study.placement.lists:
        _add_lists(study, members, clusters, ranked)
    result = Clustering(
        terms=[members[row] for row in study.request_order],
        clusters=[clusters[label] for label in order],
        scores=scores_of([len(group) for group in groups], pooled(within), everything),
        lists=study.placement.lists,
        **study.result_fields(),
    )
    return study.outcome(result), ids


def _rank(cluster: Cluster, representative: Entry) -> tuple[object, ...]:
    if cluster.label_p_value is None:
        return bool(cluster.flags), NO_P, 0.0, -cluster.size, cluster.representative
    log10_p = -NO_P if cluster.label_log10_p is None else cluster.label_log10_p
    return bool(cluster.flags), log10_p, -representative.strength, -cluster.size, cluster.representative


def _cluster(study: Study, rows: Sequence[int], namer: Namer, label: int) -> Cluster:
    entries = [study.entries[row] for row in rows]
    best, namespaces = min(entry.best for entry in entries), {entry.namespace for entry in entries}
    name = namer.name(label, entries)
    return Cluster(
        id=0,
        size=len(entries),
        terms=[entry.id for entry in entries],
        representative=entries[0].id,
        label=name.name,
        label_term=name.id,
        label_p_value=name.best.stated_p,
        label_log10_p=name.best.finite_log10_p,
        flags=[BROAD] if name.is_broad else [],
        ancestor=namer.ancestor(label),
        namespace=namespaces.pop() if len(namespaces) == 1 else None,
        p_value=best.stated_p,
        log10_p=best.finite_log10_p,
    )


def _parts(study: Study, ranked: Sequence[int]) -> list[ClusterPart]:
    entries = study.entries
    parts = parts_of(
        study, sorted(ranked, key=lambda row: (entries[row].direction == "depleted", entries[row].best))
    )
    return [
        ClusterPart(
            label=entries[part[0]].name,
            label_term=entries[part[0]].id,
            label_p_value=entries[part[0]].best.stated_p,
            terms=[entries[row].id for row in part],
        )
        for part in (parts if parts[1:] else ())
    ]


def members_of(study: Study, ids: Indices) -> list[Member]:
    sent = study.genes and any(entry.genes for entry in study.entries)
    genes = study.genes.lists() if study.genes and sent else [[] for _ in study.entries]
    members = [
        Member(
            id=entry.id,
            name=entry.name,
            namespace=entry.namespace,
            cluster=cluster,
            flags=entry.flags,
            inputs=[] if (inputs := entry.inputs) == [entry.id] else inputs,
            p_value=entry.best.stated_p,
            log10_p=entry.best.finite_log10_p,
            enrichment=entry.rows[0].enrichment,
            direction=entry.direction,
            genes=its_genes,
            nes=(row := entry.rows[0]).nes,
            hits=row.hits or len(row.genes or ()) or None,
            list_size=row.list_size,
            term_size=row.term_size,
        )
        for entry, cluster, its_genes in zip(study.entries, ids.tolist(), genes, strict=True)
    ]
    max_p = study.placement.max_p
    for member, entry in zip(members, study.entries, strict=True) if study.placement.lists else ():
        member.by_list = {name: _in_list(row, max_p) for name, row in entry.by_list().items()}
        member.p_values = {name: each.p_value for name, each in member.by_list.items()}
    return members


def _in_list(row: Term, max_p: float | None) -> InList:
    found = significance_of(row)
    return InList(
        significant=max_p is None or found is UNTESTED or found.p_value <= max_p,
        p_value=found.stated_p,
        log10_p=found.finite_log10_p,
        enrichment=row.enrichment,
        nes=row.nes,
        direction=direction_of(row),
        hits=row.hits or len(row.genes or ()) or None,
        list_size=row.list_size,
    )


def add_keywords(study: Study, clusters: Sequence[Cluster], ranked: list[list[int]]) -> None:
    """Against the ontology's names for a cluster of its own terms, and else against the request's."""
    ontology, terms = study.context.reference.ontology, study.terms
    live = ((terms >= 0) & ~ontology.obsolete[np.maximum(terms, 0)]).tolist()
    for in_ontology in (True, False):
        labels = [
            at for at, rows in enumerate(ranked) if rows[1:] and all(live[r] for r in rows) == in_ontology
        ]
        if not labels:
            continue
        if in_ontology:
            names, corpus = (
                [ontology.names[max(term, 0)] for term in terms.tolist()],
                ontology_corpus(ontology),
            )
        else:
            corpus = Corpus(names := [entry.name for entry in study.entries])
        keywords = corpus.keywords([[names[row] for row in ranked[label]] for label in labels])
        for label, found in zip(labels, keywords, strict=True):
            clusters[label].keywords = found


def _add_lists(study: Study, members: list[Member], clusters: list[Cluster], ranked: list[list[int]]) -> None:
    lists = study.placement.lists
    for cluster, rows in zip(clusters, ranked, strict=True):
        best: dict[str, Significance] = {}
        cluster.counts = dict.fromkeys(lists, 0) if len(lists) <= MOST_LIST_COLUMNS else {}
        for row in rows:
            for name, its_row in study.entries[row].by_list().items():
                found = significance_of(its_row)
                best[name] = min(found, best.get(name, found))
                cluster.counts[name] = cluster.counts.get(name, 0) + members[row].by_list[name].significant
        cluster.p_values = {name: best[name].stated_p for name in sorted(best, key=natural_order)}
        if lists[1:] and cluster.p_value is not None:
            evidence = [-min(max(found.log10_p, _SMALLEST_LOG10_P), 0) for found in best.values()]
            cluster.selectivity = gini(evidence, len(lists))


def _stability(study: Study, labels: Indices, recluster: Clusterer, seed: int) -> list[float]:
    study.context.progress("Testing stability")
    started, draws = time.monotonic(), 0

    def draw(kept: Mask) -> Indices:
        nonlocal draws
        if draws >= 3 and started + (time.monotonic() - started) / draws * DRAWS > study.context.deadline:
            detail = f"{DRAWS} draws would outrun the time limit. Send fewer terms, or leave out `stability`."
            raise TooLarge("stability_too_slow", detail, "/stability")
        draws += 1
        return study.labels(recluster, kept)

    return list(stability(labels, draw, seed).tolist())
