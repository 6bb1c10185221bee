"""The themes of a ranking. Each leading edge has a cut of its own, so hits are counted at common ones."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
from scipy.sparse import csr_array

from termfold.kernels.compiled import Floats, Mask
from termfold.kernels.explaining import Explanation, Names, explain
from termfold.model.outcome import RankedSet

# Shares of the ranking: first the genes that moved most, and then the many that moved a little.
_CUTS = (0.03, 0.2)
_FEWEST_HITS = 20
_LATER_EVIDENCE = 15.0


def explain_ranking(sets: Sequence[RankedSet], is_up: bool, nes: Floats, names: Names) -> Explanation:
    """Each cut sees only the genes outside the earlier themes. A theme's weight is the size of its NES."""
    scores = sets[0].scores * (1 if is_up else -1)
    offsets = np.cumsum([0, *(len(each.members) for each in sets)])
    members = np.concatenate([each.members for each in sets])
    table = csr_array((np.ones(len(members), np.bool_), members, offsets), shape=(len(sets), len(scores)))
    is_free = np.ones(len(scores), np.bool_)
    chosen, evidence = list[int](), list[float]()
    for share in _CUTS:
        is_hit = _top(scores, share) & is_free
        hits, sizes = table[:, np.flatnonzero(is_hit)], table @ is_free.astype(np.float64)
        # A term that lies mostly within earlier themes has been told of.
        if not len(rows := np.flatnonzero((np.diff(hits.indptr) > 0) & (2 * sizes > np.diff(offsets)))):
            continue
        rates = np.full(len(rows), is_hit.sum() / is_free.sum())
        found = explain(hits[rows], sizes[rows], rates, names.at(rows), listed=0)
        holds = found.evidence > (_LATER_EVIDENCE if chosen else -1)
        chosen += rows[found.terms[holds]].tolist()
        evidence += found.evidence[holds].tolist()
        is_free[table[np.array(chosen, np.intp)].indices] = False
    if not chosen:
        chosen, evidence = [int(abs(nes).argmax())], [0.0]
    order = np.lexsort((np.array(chosen), -abs(nes[chosen])))
    return Explanation(np.array(chosen)[order], abs(nes[chosen])[order], np.array(evidence)[order])


def _top(scores: Floats, share: float) -> Mask:
    """Genes that tie stay together, and none of the other sign or of 0 is among them, unless all are."""
    least = np.sort(scores)[-min(max(int(share * len(scores)), _FEWEST_HITS), (len(scores) + 1) // 2)]
    return np.asarray((scores >= least) & ((scores > 0) | (scores.max() <= 0)))
