"""Each set's enrichment score, and how it compares with those of random sets of its size."""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from termfold.kernels.compiled import Floats, Indices, in_parallel, one_blas_thread
from termfold.kernels.gsea.null import Null, null_of
from termfold.kernels.gsea.running_sum import Ranking, extremes

LOWEST_LOG_P = -115.12925464970229  # of 1e-50, rounded down
_STEPS_PER_NULL = 10**7


@dataclass(frozen=True)
class Ranked:
    """An entry for each set. One that scores 0 has an NES of 0 and a p-value of 1."""

    enrichment_scores: Floats
    nes: Floats
    log_p: Floats  # given the score's sign
    peaks: Indices  # how many genes lie before the peak or trough


def preranked(scores: Floats, sets: csr_array[np.bool_]) -> Ranked:
    """Test sets × positions against finite, falling scores. No set's result depends on the other sets."""
    if sets.shape[1] != len(scores) or not np.isfinite(scores).all() or (scores[1:] > scores[:-1]).any():
        raise ValueError("GSEA needs one finite score for each position, in falling order")
    ranking, sets = Ranking.of(scores), sets.copy()
    sets.sum_duplicates()  # which also sorts each row
    sets.eliminate_zeros()
    starts, members = sets.indptr.astype(np.intp), sets.indices.astype(np.intp)
    found, peaks = extremes(ranking, starts, members, np.ones(len(scores), np.intp))
    log_p, means = significance(ranking, np.diff(starts), found)
    nes = np.divide(found, means, out=np.sign(found), where=means > 0)
    return Ranked(found, nes, log_p, peaks)


def significance(ranking: Ranking, sizes: Indices, found: Floats) -> tuple[Floats, Floats]:
    """Each score's ln p, and the mean magnitude of its null, from the nulls of the sizes next to its own."""
    anchors, rows = _anchor_sizes(ranking), np.flatnonzero(found)
    below = anchors[np.searchsorted(anchors, sizes[rows], "right") - 1]
    above = anchors[np.searchsorted(anchors, sizes[rows])]
    spans, span_of = np.unique(
        np.c_[below, above, np.where(found[rows] > 0, 1, -1)], axis=0, return_inverse=True
    )
    nulls = _nulls(ranking, sorted({(size, sign) for *ends, sign in spans.tolist() for size in ends}))
    log_p, means = np.zeros(len(found)), np.zeros(len(found))
    for span, (low, high, sign) in enumerate(spans.tolist()):
        here, smaller, larger = rows[span_of == span], nulls[low, sign], nulls[high, sign]
        shares = (sizes[here] - low) / max(high - low, 1)
        log_p[here] = _log_p_between(smaller, larger, shares, np.abs(found[here]))
        means[here] = (1 - shares) * smaller.mean + shares * larger.mean
    return np.maximum(log_p, LOWEST_LOG_P), means


def _nulls(ranking: Ranking, keys: list[tuple[int, int]]) -> dict[tuple[int, int], Null]:
    nulls = {}

    def work(part: int, parts: int) -> None:
        for size, sign in keys[part::parts]:
            nulls[size, sign] = null_of(ranking, size, sign)

    with one_blas_thread():
        in_parallel(work, len(keys) * _STEPS_PER_NULL)
    return nulls


def _log_p_between(smaller: Null, larger: Null, shares: Floats, scores: Floats) -> Floats:
    """Interpolate both ln p at equal scores and scores at equal p, and take the higher p.

    The first is too bold where a null's steep flank moves with the size, as under one huge score. The
    second is too bold near a score of 1.
    """
    log_p = (1 - shares) * smaller.log_p_of(scores) + shares * larger.log_p_of(scores)
    levels = np.union1d(smaller.log_p, larger.log_p)
    lower, upper = smaller.scores_at(levels), larger.scores_at(levels)
    for share in np.unique(shares[shares > 0]):
        here, between = shares == share, Null((1 - share) * lower + share * upper, levels, np.nan)
        log_p[here] = np.maximum(log_p[here], between.log_p_of(scores[here]))
    return log_p


def _anchor_sizes(ranking: Ranking) -> Indices:
    """The sizes that have a null of their own, each about a fifth above the last.

    They are closer near the size of the whole ranking, and when it has so few values that nulls have steps.
    """
    genes, values, sizes = len(ranking.weights), len(np.unique(ranking.first)), [1]
    while sizes[-1] < genes - 1:
        sizes.append(sizes[-1] + max(1, min(sizes[-1], genes - sizes[-1], values**2) // 5))
    return np.array(sizes)
