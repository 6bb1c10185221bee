"""The enrichment scores of random sets of one size, far into one tail, by importance sampling.

Sets are drawn plainly and from a ladder of tilts. Each counts by its plain chance over its chance under
all of those together (Veach and Guibas's balance heuristic), which makes every tail's estimate unbiased.
"""

import math
from dataclasses import dataclass

import numpy as np

from termfold.kernels.compiled import Floats, Indices, Singles
from termfold.kernels.gsea.ladder import ladder
from termfold.kernels.gsea.running_sum import SAME, Ranking
from termfold.kernels.gsea.tilted_sets import draw_hits, draw_scores

_DEEPEST = 138  # 1e-60, so that the sizes on both sides of a set at 1e-50 reach its score
_PLAIN_DRAWS, _RUNG_DRAWS = 1500, 220  # for sets of 100 genes
_FEWEST = 5  # draws behind any tail
# A sign that chance hardly gives, as when all scores are positive, is itself evidence. So its null is
# filled up to this share of all sets with the nearest scores of the other sign.
_RAREST_SIGN = math.log(1e-3)


@dataclass(frozen=True)
class Null:
    """The magnitudes of one sign's scores, falling, and ln p of each given that sign."""

    scores: Floats
    log_p: Floats
    mean: float

    def log_p_of(self, scores: Floats) -> Floats:
        """Past the highest score, the p-value stays at that score's."""
        return self.log_p.take(np.searchsorted(-self.scores, SAME - scores, "right") - 1, mode="clip")

    def scores_at(self, log_p: Floats) -> Floats:
        return self.scores.take(np.searchsorted(self.log_p, log_p), mode="clip")


def null_of(ranking: Ranking, size: int, sign: int) -> Null:
    scores, log_masses = _weighted_scores(ranking, size, sign)
    order = np.argsort(-sign * scores, kind="stable")
    scores, log_masses = sign * scores[order], log_masses[order]
    log_tails = np.logaddexp.accumulate(log_masses)
    count = max(int(np.sum(scores > 0)), int(np.searchsorted(log_tails, _RAREST_SIGN)) + 1, _FEWEST)
    log_sign, kept = log_tails[count - 1], slice(_FEWEST - 1, count)
    mean = float(np.sum(np.exp(log_masses[:count] - log_sign) * np.abs(scores[:count])))
    return Null(scores[kept].clip(0), log_tails[kept] - log_sign, mean)


def _weighted_scores(ranking: Ranking, size: int, sign: int) -> tuple[Floats, Floats]:
    """Scores of random sets, and ln of the probability that each stands for."""
    edges, genes = _bin_edges(ranking, size), len(ranking.weights)
    widths = np.diff(edges).astype(np.float64)
    weights = np.add.reduceat(ranking.weights, edges[:-1]) / widths
    log_sets = math.lgamma(genes + 1) - math.lgamma(size + 1) - math.lgamma(genes - size + 1)

    # Negative scores are the positive ones of the reversed ranking.
    rungs = list(ladder(widths[::sign].copy(), weights[::sign].copy(), size, min(_DEEPEST, log_sets)))
    plain = np.full(len(widths), math.log(size / (genes - size)))
    tilts = np.ascontiguousarray(np.vstack([plain, *(rung[:, ::sign] for rung, _ in rungs)]))
    draws = np.hstack([_PLAIN_DRAWS, *(_RUNG_DRAWS * shares for _, shares in rungs)])
    draws = np.ceil(draws * (100 / size) ** 0.25).astype(np.intp)  # more where they are cheap

    seed, *seeds = np.random.default_rng([size, sign + 1]).integers(2**63, size=len(tilts) + 1).tolist()
    hits = np.empty((draws.sum(), len(widths)), np.float32)
    jobs = zip(tilts, seeds, np.split(hits, draws.cumsum()[:-1]), strict=True)
    log_sums = np.array([draw_hits(widths, size, *job) for job in jobs])
    scores = draw_scores(ranking, edges, size, hits, seed)

    usual = (widths * size / genes).astype(np.float32)  # counted from here, single precision is enough
    offsets = np.log(draws) + log_sets - log_sums + tilts @ usual
    return scores, -_log_row_sums((hits - usual) @ tilts.T.astype(np.float32) + offsets.astype(np.float32))


def _log_row_sums(logs: Singles) -> Floats:
    """SciPy's logsumexp, in a fraction of its time."""
    top = logs.max(axis=1)
    shares = np.exp(np.maximum(logs - top[:, None], -40))
    return np.asarray(top + np.log(shares.sum(axis=1)), np.float64)


def _bin_edges(ranking: Ranking, size: int) -> Indices:
    """Bins are narrow where weights change fast: at both ends and around 0. None splits tied genes."""
    genes, lightest = len(ranking.weights), ranking.weights.argmin()
    inward = (genes / 2 * np.linspace(0, 1, 40 + 3 * math.isqrt(min(size, 500))) ** 3).astype(np.intp)
    outward = np.geomspace(1, genes / 2, 16).astype(np.intp)
    light = np.r_[ranking.first[lightest] - outward, ranking.past[lightest] - 1 + outward]
    marks = np.r_[inward, genes - 1 - inward, light].clip(0, genes - 1)
    first, past = ranking.first[marks], ranking.past[marks]
    return np.unique(np.r_[first, past[past - first > 1], genes])
