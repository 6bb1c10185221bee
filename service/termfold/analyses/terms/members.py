"""The terms of a clustering, and what each list says of them and of their clusters."""

from collections import Counter
from collections.abc import Sequence
from operator import attrgetter

from termfold.analyses.terms.entries import Entry
from termfold.analyses.terms.study import Study
from termfold.kernels.compiled import Indices
from termfold.kernels.scores import gini
from termfold.model.clustering import MOST_LIST_COLUMNS, Cluster, InList, Member

_SMALLEST_LOG10_P = -324.0  # stands for a p-value of 0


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
            inputs=entry.inputs,
            p_value=entry.best.stated_p,
            log10_p=entry.best.finite_log10_p,
            enrichment=(term := entry.rows[0].term).enrichment,
            direction=entry.direction,
            genes=its_genes,
            nes=term.nes,
            hits=term.hits or len(term.genes or ()) or None,
            list_size=term.list_size,
            term_size=term.term_size,
        )
        for entry, cluster, its_genes in zip(study.entries, ids.tolist(), genes, strict=True)
    ]
    if order := _order_of_lists(study):
        for member, entry in zip(members, study.entries, strict=True):
            member.by_list = _by_list(entry, order)
            member.p_values = {name: each.p_value for name, each in member.by_list.items()}
    return members


def _order_of_lists(study: Study) -> dict[str, int]:
    return {name: at for at, name in enumerate(study.placement.lists)}


def _by_list(entry: Entry, order: dict[str, int]) -> dict[str, InList]:
    best = {row.list_name: row for row in reversed(entry.rows)}
    return {
        name: InList(
            significant=not (row := best[name]).fails,
            p_value=row.found.stated_p,
            log10_p=row.found.finite_log10_p,
            enrichment=(term := row.term).enrichment,
            nes=term.nes,
            direction=row.direction,
            hits=term.hits or len(term.genes or ()) or None,
            list_size=term.list_size,
        )
        for name in sorted(best, key=order.__getitem__)
    }


def add_lists(
    study: Study,
    members: Sequence[Member],
    clusters: Sequence[Cluster],
    ranked: Sequence[list[int]],
    speakers: int | None = None,
) -> None:
    """A term counts only in the lists where it is significant.

    With `speakers`, a cluster has the p-values of only so many of its first terms.
    """
    if not (order := _order_of_lists(study)):
        return
    tested = {name for each in members for name, p_value in each.p_values.items() if p_value is not None}
    untested = {name for each in members for name in each.p_values} - tested
    none = dict.fromkeys(order, 0) if len(order) <= MOST_LIST_COLUMNS else {}
    for cluster, rows in zip(clusters, ranked, strict=True):
        counts = Counter(
            [name for at in rows for name, each in members[at].by_list.items() if each.significant]
        )
        cluster.counts = none | {name: counts[name] for name in sorted(counts, key=order.__getitem__)}
        passing = [row for at in rows[:speakers] for row in study.entries[at].rows if not row.fails]
        passing.sort(key=attrgetter("found"), reverse=True)
        best = {row.list_name: row.found for row in passing}
        cluster.p_values = {name: best[name].stated_p for name in sorted(best, key=order.__getitem__)}
        evidence = [
            -max(each.log10_p, _SMALLEST_LOG10_P) for each in best.values() if each.stated_p is not None
        ]
        if evidence and len(order) - len(untested) > 1:
            cluster.selectivity = gini(evidence, len(order) - len(untested))
