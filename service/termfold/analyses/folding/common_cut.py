"""A ranking's terms as the hits of one list, since each leading edge has a cut of its own."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
from scipy.sparse import csr_array

from termfold.analyses.folding.sizes import Sizes
from termfold.model.outcome import RankedSet

SHARE = 0.03


def at_common_cut(sets: Sequence[RankedSet], is_up: bool) -> tuple[csr_array[np.bool_], Sizes]:
    """Terms × the genes at one end of the ranking. Genes that tie stay together, and none scores 0."""
    scores = sets[0].scores * (1 if is_up else -1)
    total = len(scores)
    least = np.sort(scores)[-min(max(int(SHARE * total), 50), total)]
    is_hit = (scores >= least) & (scores > 0) if scores.max() > 0 else scores >= least
    hits = [each.members[is_hit[each.members]] for each in sets]
    offsets, listed = np.cumsum([0, *map(len, hits)]), int(is_hit.sum())
    table = csr_array(
        (np.ones(offsets[-1], np.bool_), np.concatenate(hits), offsets), shape=(len(sets), total)
    )
    sizes = np.array([len(each.members) for each in sets], np.float64)
    return table, Sizes(sizes, np.full(len(sets), listed / total), listed)
