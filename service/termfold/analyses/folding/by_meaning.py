"""The themes of a list whose terms come without genes: the parts of binary cut's clusters."""

from collections.abc import Sequence

import numpy as np

from termfold.analyses.folding.lists import Found, Listed
from termfold.analyses.terms.partitions import clusterer
from termfold.analyses.terms.parts import parts_of
from termfold.analyses.terms.study import Study
from termfold.kernels.scores import centrality, groups_of
from termfold.model.clustering import DEFAULT_CUTOFF


def themes_by_meaning(terms: Sequence[Listed], study: Study) -> list[Found]:
    listed = {term.entry: term for term in terms if term.row.direction != "depleted"}
    if not listed:
        return []
    kept = np.isin(np.arange(len(study.entries)), list(listed))
    labels, found = study.labels(clusterer("pam", DEFAULT_CUTOFF, refine=True, seed=0), kept), []
    for group in groups_of(labels):
        rows = np.flatnonzero(kept)[group]
        closeness = dict(
            zip(rows.tolist(), centrality(study.similarity, rows).round(9).tolist(), strict=True)
        )
        ranked = sorted(closeness, key=lambda row: (listed[row].rank, -closeness[row]))
        for leader, *followers in parts_of(study, ranked):
            found.append(Found(listed[leader], [listed[row] for row in followers]))
    return sorted(
        found, key=lambda each: (study.entries[each.leader.entry].is_broad, each.rank, each.leader.entry)
    )
