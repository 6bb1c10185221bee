"""Corrections for testing many terms. All p-values are natural logarithms."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from termfold.kernels.compiled import Floats, Indices
from termfold.kernels.hypergeometric import log_chance_of_any
from termfold.model.enrichment import CorrectionName


class Group(NamedTuple):
    """Tests that share a background."""

    term_sizes: Indices  # by term, and 0 for one that is not among them
    sizes: Indices  # the distinct ones, rising
    tests_by_size: Indices
    factorials: Floats


@dataclass(frozen=True)
class Family:
    """All tests of one list."""

    count: int
    groups: Sequence[Group]


ListSizes = tuple[int, ...]  # the list's genes in each group's background


@dataclass(frozen=True)
class Correction:
    # Adjusts the lowest p-values of a list of n genes, in rising order. The result may pass 1.
    adjust: Callable[[Floats, ListSizes, Family], Floats]
    # A p-value above which none of such a list can reach alpha.
    cutoff: Callable[[float, ListSizes, Family], float]
    by_rank: bool = False  # a p-value's adjustment depends on the others


def benjamini_hochberg(rising: Floats, tests: int) -> Floats:
    scaled = rising + np.log(tests / np.arange(1, len(rising) + 1))
    return np.minimum.accumulate(scaled[::-1])[::-1]


def adjust_continuous(log_p: Floats, name: CorrectionName) -> Floats:
    """For p-values in any order that may take any value, where `discrete` is Šidák's own correction."""
    if name == "fdr":
        order = np.argsort(log_p)
        return benjamini_hochberg(log_p[order], len(log_p))[np.argsort(order)]
    bonferroni = log_p + np.log(len(log_p))
    if name == "bonferroni":
        return np.asarray(bonferroni)
    none = len(log_p) * np.log1p(-np.exp(log_p).clip(1e-300, 1 - 1e-16))
    return np.asarray(np.log(-np.expm1(none)))


def _discrete(rising: Floats, n: ListSizes, family: Family) -> Floats:
    total, *others = (
        log_chance_of_any(rising, size, group.sizes, group.tests_by_size, group.factorials)
        for size, group in zip(n, family.groups, strict=True)
    )
    for other in others:  # a + b(1 − a)
        total = np.logaddexp(total, other + np.log1p(-np.exp(np.minimum(total, -1e-16))))
    return total


def _discrete_cutoff(alpha: float, n: ListSizes, family: Family) -> float:
    """It lies between Bonferroni's and alpha, and mostly near the first."""
    cutoff = alpha - np.log(family.count) + 2
    while cutoff < alpha and _discrete(np.array([cutoff]), n, family)[0] <= alpha:
        cutoff += 1
    return float(min(cutoff, alpha))


CORRECTIONS: dict[CorrectionName, Correction] = {
    "discrete": Correction(_discrete, _discrete_cutoff),
    "bonferroni": Correction(
        lambda rising, n, family: rising + np.log(family.count),
        lambda alpha, n, family: alpha - np.log(family.count),
    ),
    "fdr": Correction(
        lambda rising, n, family: benjamini_hochberg(rising, family.count),
        lambda alpha, n, family: alpha,
        by_rank=True,
    ),
}
