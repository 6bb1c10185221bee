"""From a study and its labels to a full clustering."""

import time
from collections.abc import Sequence
from itertools import chain

import numpy as np

from termfold.analyses.terms.entries import NO_P, Entry
from termfold.analyses.terms.keywords import Corpus, ontology_corpus
from termfold.analyses.terms.members import add_lists, members_of
from termfold.analyses.terms.naming import Namer, label_fields
from termfold.analyses.terms.parts import parts_of
from termfold.analyses.terms.scoring import all_pairs, cluster_pairs, scores_of
from termfold.analyses.terms.study import Clusterer, Study
from termfold.errors import TooLarge
from termfold.kernels.compiled import Indices, Mask
from termfold.kernels.scores import Pairs, pooled
from termfold.kernels.stability import DRAWS, stability
from termfold.model.clustering import Cluster, Clustering, ClusterPart
from termfold.model.outcome import Outcome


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
    entries = study.entries
    within, everything = pairs or (cluster_pairs(study, labels), all_pairs(study))
    namer = Namer(study, labels, central)
    ranked = namer.ranked()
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
    add_lists(study, members, clusters, ranked)
    result = Clustering(
        terms=[members[row] for row in study.request_order.tolist()],
        clusters=[clusters[label] for label in order],
        scores=scores_of([len(rows) for rows in ranked], pooled(within), everything),
        lists=study.placement.lists,
        **study.result_fields(),
    )
    return study.outcome(result), ids


def _rank(cluster: Cluster, representative: Entry) -> tuple[object, ...]:
    if cluster.label_p_value is None:
        return bool(cluster.flags), NO_P, 0.0, -cluster.size, cluster.representative
    log10_p = -NO_P if cluster.label_log10_p is None else cluster.label_log10_p
    return bool(cluster.flags), log10_p, representative.weakness, -cluster.size, cluster.representative


def _cluster(study: Study, rows: Sequence[int], namer: Namer, label: int) -> Cluster:
    entries = [study.entries[row] for row in rows]
    best, namespaces = min([entry.best for entry in entries]), {entry.namespace for entry in entries}
    return Cluster(
        id=0,
        size=len(entries),
        terms=[entry.id for entry in entries],
        representative=entries[0].id,
        **label_fields(namer.name(label, entries)),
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


def add_keywords(study: Study, clusters: Sequence[Cluster], ranked: list[list[int]]) -> None:
    """Against the ontology's names for a cluster of its own terms, and else against the request's."""
    ontology = study.context.reference.ontology
    sizes = np.fromiter(map(len, ranked), np.intp)
    rows, owners = np.fromiter(chain.from_iterable(ranked), np.intp), np.repeat(np.arange(len(sizes)), sizes)
    terms = study.terms[rows].clip(-1)
    is_foreign = np.bincount(owners, (terms < 0) | ontology.obsolete[terms], len(sizes)) > 0
    for foreign in (False, True):
        if not (chosen := ((is_foreign == foreign) & (sizes > 1))[owners]).any():
            continue
        corpus = Corpus([entry.name for entry in study.entries]) if foreign else ontology_corpus(ontology)
        for label, found in corpus.keywords_at((rows if foreign else terms)[chosen], owners[chosen]).items():
            clusters[label].keywords = found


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
