"""The second level of a large cluster, which one name cannot do justice to."""

from collections.abc import Sequence

import numpy as np

from termfold.analyses.terms.study import Study
from termfold.kernels.leaders import follow_leaders

_FEWEST_TERMS = 8
_ALIKE_IN_MEANING, _ALIKE_IN_GENES = 0.5, 0.3


def parts_of(study: Study, ranked: Sequence[int]) -> list[list[int]]:
    """`ranked` has a cluster's rows, the best first, and so has each part. Broad terms come last."""
    rows = sorted(ranked, key=lambda row: study.entries[row].is_broad)
    may_lead = sum(not study.entries[row].is_broad for row in rows)
    if len(rows) < _FEWEST_TERMS or may_lead < 2:
        return [rows]
    by_meaning = study.content is not None and study.entries[rows[0]].term >= 0
    alike = _ALIKE_IN_MEANING if by_meaning else _ALIKE_IN_GENES
    leaders = follow_leaders(study.similarity, np.array(rows, np.intp), may_lead, alike).tolist()
    parts: dict[int, list[int]] = {leader: [rows[leader]] for leader in sorted(set(leaders))}
    for at, leader in enumerate(leaders):
        if at != leader:
            parts[leader].append(rows[at])
    return list(parts.values())
