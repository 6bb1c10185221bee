"""Each set's enrichment score, and how it compares with those of random sets of its size."""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from termfold.kernels.compiled import Floats, Indices, in_parallel, one_blas_thread
from termfold.kernels.gsea.null import against_null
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
    """Each score's ln p and the mean magnitude of its null, both linear between the anchors of its size."""
    anchors = _anchor_sizes(ranking)
    places = np.interp(sizes, anchors, np.arange(len(anchors)))
    sides = np.stack([np.floor(places), np.ceil(places)]).astype(np.intp)
    nulls = np.asarray(anchors)[sides] * np.sign(found).astype(np.intp)  # a size, with a sign
    needed = np.unique(np.abs(nulls[nulls != 0]))
    jobs = [(size, sign) for size in needed.tolist() for sign in (1, -1) if size * sign in nulls]
    log_p, means = np.zeros(nulls.shape), np.zeros(nulls.shape)

    def work(part: int, parts: int) -> None:
        for size, sign in jobs[part::parts]:
            side, rows = np.nonzero(nulls == size * sign)
            log_p[side, rows], means[side, rows] = against_null(ranking, size, sign, found[rows])

    with one_blas_thread():
        in_parallel(work, len(jobs) * _STEPS_PER_NULL)
    shares = np.stack([1 - places % 1, places % 1])
    return np.maximum((shares * log_p).sum(axis=0), LOWEST_LOG_P), (shares * means).sum(axis=0)


def _anchor_sizes(ranking: Ranking) -> list[int]:
    """The sizes that have a null of their own, each about a sixth above the last.

    They are closer near the size of the whole ranking, and when it has so few values that nulls have steps.
    """
    genes, values, sizes = len(ranking.weights), len(np.unique(ranking.first)), [1]
    while sizes[-1] < genes - 1:
        sizes.append(sizes[-1] + max(1, min(sizes[-1], genes - sizes[-1], values**2) // 6))
    return sizes
