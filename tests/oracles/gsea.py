"""Preranked GSEA, as plainly as its definition allows. A set is a row of booleans over the ranking."""

from itertools import combinations

import numpy as np


def running_sums(scores, sets):
    """After each gene whose score differs from the next one's."""
    rises, falls = sets * np.abs(scores), ~sets
    with np.errstate(invalid="ignore"):
        moves = rises / rises.sum(axis=1, keepdims=True) - falls / falls.sum(axis=1, keepdims=True)
    return np.nan_to_num(np.cumsum(moves, axis=1)[:, np.r_[scores[1:] != scores[:-1], True]])


def enrichment_scores(scores, sets):
    sums = running_sums(scores, sets)
    high, low = sums.max(axis=1), sums.min(axis=1)
    return np.where(high + low > 1e-10, high, np.where(low < -1e-10, low, 0))


def every_set(genes, size):
    return np.array([np.isin(np.arange(genes), members) for members in combinations(range(genes), size)])


def random_sets(genes, size, count, rng):
    return rng.permuted(np.tile(np.arange(genes) < size, (count, 1)), axis=1)


def against(null, found):
    """The p-value and the NES of each score, among the null scores of its sign."""
    alike = [np.abs(null[null * score > 0]) for score in found]
    p = [np.mean(each >= abs(score) - 1e-10) for each, score in zip(alike, found, strict=True)]
    return np.array(p), found / np.array([each.mean() for each in alike])
