"""What speaks for a cluster: its representative, its ancestor, and the term that names it."""

from collections.abc import Sequence
from operator import attrgetter
from typing import Any

import numpy as np

from termfold.analyses.terms.breadth import broad_terms
from termfold.analyses.terms.entries import UNTESTED, Entry
from termfold.analyses.terms.measures import ancestors_of, depths
from termfold.analyses.terms.study import Study
from termfold.kernels.compiled import Indices
from termfold.kernels.scores import centrality, groups_of
from termfold.model.clustering import Ancestor
from termfold.model.terms import BROAD

_SPECIFIC_AND_BEST = attrgetter("is_broad", "best")


def label_fields(entry: Entry) -> dict[str, Any]:
    """Those of the cluster that this term names."""
    return {
        "label": entry.name,
        "label_term": entry.id,
        "label_p_value": entry.best.stated_p,
        "label_log10_p": entry.best.finite_log10_p,
        "flags": [BROAD] if entry.is_broad else [],
    }


class Namer:
    """With `central`, the member most similar to the rest breaks a tie in p."""

    def __init__(self, study: Study, labels: Indices, central: bool) -> None:
        self._study, self._labels, self._central = study, labels, central
        # Depleted terms speak only for a cluster that has no others.
        depleted = np.array([entry.direction == "depleted" for entry in study.entries], np.bool_)
        self._speaks = ~depleted | (np.bincount(labels, ~depleted) == 0)[labels]
        self._ancestors: dict[int, Ancestor] = {}
        if study.content is not None:
            self._find_ancestors(labels)
            self._is_broad = broad_terms(study.context.reference)

    def ancestor(self, label: int) -> Ancestor | None:
        return self._ancestors.get(label)

    def name(self, label: int, ranked: Sequence[Entry]) -> Entry:
        """The ancestor, or else the best member. A broad term only if no other can.

        Beside p-values, an ancestor that was not sent would have none to show.
        """
        members = [entry for entry in ranked if entry.direction != "depleted"] or ranked
        if ancestor := self.ancestor(label):
            own = next((entry for entry in members if entry.id == ancestor.id), None)
            term = self._study.context.reference.ontology.index[ancestor.id]
            if own and not own.is_broad:
                return own
            if not own and not self._is_broad[term] and all(entry.best is UNTESTED for entry in members):
                return Entry(ancestor.id, [], UNTESTED, 0.0, None, ancestor.name, [], [], [], term)
        return min(members, key=_SPECIFIC_AND_BEST)

    def ranked(self) -> list[list[int]]:
        """Each cluster's rows: the representative, and then the others by p."""
        closeness, labels = np.zeros(len(self._labels)), self._labels.tolist()
        for rows in groups_of(self._labels) if self._central else ():
            if len(rows) > 1:
                closeness[rows] = centrality(self._study.similarity, rows)
        keys = [
            (entry.best.log10_p, distance, entry.weakness, entry.id)
            for entry, distance in zip(self._study.entries, (-closeness.round(9)).tolist(), strict=True)
        ]
        ranked: list[list[int]] = [[] for _ in range(max(labels, default=-1) + 1)]
        for row in sorted(range(len(keys)), key=keys.__getitem__):
            ranked[labels[row]].append(row)
        speaks = self._speaks.tolist()
        for its in ranked:
            if not speaks[its[0]]:
                its.insert(0, its.pop(next(place for place, row in enumerate(its) if speaks[row])))
        return ranked

    def _find_ancestors(self, labels: Indices) -> None:
        """Of the terms above more than half of a cluster, the highest members covered × IC."""
        study, ontology = self._study, self._study.context.reference.ontology
        assert study.content is not None
        above = ancestors_of(ontology, np.where(self._speaks, study.terms, -1))
        rows = np.repeat(np.arange(len(labels)), np.diff(above.indptr))
        pairs, covered = np.unique(labels[rows] * len(ontology) + above.indices, return_counts=True)
        clusters, terms = np.divmod(pairs, len(ontology))
        most = 2 * covered > np.bincount(labels, self._speaks)[clusters]
        clusters, terms, covered = clusters[most], terms[most], covered[most]
        order = np.lexsort(
            (terms, -depths(ontology)[terms], -covered * study.content.values[terms], clusters)
        )
        best = order[np.unique(clusters[order], return_index=True)[1]]
        chosen = np.full(len(labels), -1)
        chosen[clusters[best]] = terms[best]
        self._speaks &= chosen[labels] < 0
        self._speaks[rows[above.indices == chosen[labels[rows]]]] = True
        self._ancestors = {
            int(cluster): Ancestor(ontology.ids[term], ontology.names[term], int(count))
            for cluster, term, count in zip(clusters[best], terms[best], covered[best], strict=True)
        }
