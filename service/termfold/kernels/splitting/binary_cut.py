"""Binary cut (Gu and Hübschmann 2023): split in two for as long as the halves have little in common.

The tree grows only where a cut looks, and what has grown serves every later cut.
"""

from __future__ import annotations

from dataclasses import dataclass, field

import numpy as np

from termfold.kernels.compiled import Floats, Indices, in_parallel, kernel, summing_kernel
from termfold.kernels.scores import Pairs, difference_score, pairs_within, pooled
from termfold.kernels.splitting.splitters import Basis, Splitter

# A node also opens for a child that does, if it has this share of the cutoff and of its terms in each half.
_NEAR_CUTOFF, _BALANCED = 0.8, 0.1
_LOOSE_SIZE, _LOOSE_MEAN = 20, 0.3
_REFINE_GAIN, _REFINE_MISSES = 0.02, 3


@dataclass(eq=False, slots=True)
class Node:
    terms: Indices  # rising
    points: float  # the whole percent points of similarity, over its ordered pairs of distinct terms
    children: list[Node] = field(default_factory=list)  # larger first; empty until it is split
    score: float | None = None
    pairs: Pairs | None = None


@dataclass(frozen=True)
class Cut:
    clusters: list[Node]
    forced: list[Node]  # the nodes that refinement opened


class SplitTree:
    def __init__(self, similarity: Floats, terms: Indices, splitter: Splitter, seed: int) -> None:
        self._similarity, self._splitter, self._seed = similarity, splitter, seed
        # For a larger half that is not split yet: what its parent was split by.
        self._inherited: dict[Node, Basis] = {}
        self.root = Node(terms, self._points(terms))

    def cut(self, cutoff: float, refine: bool) -> Cut:
        """The published cut. To refine it, force the largest loose cluster open while that pays."""
        best = trial = Cut(self._clusters([self.root], cutoff), [])
        if not refine:
            return best
        misses, best_score = 0, None
        while misses < _REFINE_MISSES and (loose := self._largest_loose(trial.clusters)):
            best_score = self._difference(best) if best_score is None else best_score
            others = [node for node in trial.clusters if node is not loose]
            trial = Cut(others + self._clusters(loose.children, cutoff), [*trial.forced, loose])
            misses += 1
            if (score := self._difference(trial)) > best_score + _REFINE_GAIN:
                best, best_score, misses = trial, score, 0
        return best

    def pairs(self, node: Node) -> Pairs:
        if node.pairs is None:
            node.pairs = pairs_within(self._similarity, node.terms)
        return node.pairs

    def release(self) -> None:
        """Free the Gram matrices that wait for a split. A later cut would work them out afresh."""
        self._inherited.clear()

    def _difference(self, cut: Cut) -> float:
        return difference_score(pooled(map(self.pairs, cut.clusters)), self.pairs(self.root)) or 0.0

    def _largest_loose(self, clusters: list[Node]) -> Node | None:
        large = [node for node in clusters if len(node.terms) >= _LOOSE_SIZE]
        large.sort(key=lambda node: (-len(node.terms), node.terms[0]))
        return next((node for node in large if (self.pairs(node).mean or 0.0) < _LOOSE_MEAN), None)

    def _clusters(self, tops: list[Node], cutoff: float) -> list[Node]:
        clusters, waiting = [], list(tops)
        while waiting:
            node = waiting.pop()
            if self._opens(node, cutoff):
                waiting += node.children
            else:
                clusters.append(node)
        return clusters

    def _opens(self, node: Node, cutoff: float) -> bool:
        """Recursion follows balanced splits only, so it stays shallow."""
        if len(node.terms) == 1:
            return False
        score = self._split(node) if node.score is None else node.score
        if score >= cutoff:
            return True
        larger, smaller = node.children[0], node.children[-1]
        return (
            score > _NEAR_CUTOFF * cutoff
            and len(smaller.terms) / len(node.terms) >= _BALANCED
            and (self._opens(smaller, cutoff) or self._opens(larger, cutoff))
        )

    def _split(self, node: Node) -> float:
        terms, size = node.terms, len(node.terms)
        inherited = self._inherited.pop(node, None)
        mean = node.points / (size * (size - 1))
        # Where no term is nearer to one than to another, a splitter would only peel them off one by one.
        if size == 2 or mean == 0 or (size > 1 / _BALANCED and _is_uniform(self._similarity, terms, mean)):
            node.children = [Node(terms[position : position + 1], 0.0) for position in range(size)]
            node.score = _score(100 if size == 2 else mean, 100, mean)
            return node.score
        basis, side = self._splitter.halve(self._similarity, terms, inherited, self._seed)
        smaller, larger = sorted([terms[side], terms[~side]], key=len)
        inside, across = self._points(smaller), _points_between(self._similarity, smaller, larger)
        node.children = [Node(larger, node.points - inside - 2 * across), Node(smaller, inside)]
        self._inherited[node.children[0]] = basis
        first, second = map(_block_score, node.children)
        node.score = _score(first, second, across / (len(smaller) * len(larger)))
        return node.score

    def _points(self, terms: Indices) -> float:
        shares: list[float] = []
        in_parallel(
            lambda part, parts: shares.append(_points_within(self._similarity, terms, part, parts)),
            len(terms) ** 2 // 2,
        )
        return sum(shares)


def _block_score(node: Node) -> float:
    size = len(node.terms)
    return node.points / (size * (size - 1)) if size > 1 else 100.0


def _score(first: float, second: float, across: float) -> float:
    whole = first + second + 2 * across
    return (first + second) / whole if whole else 1.0


@summing_kernel
def _row_points(row: Floats, terms: Indices) -> float:
    """The published tool scores a block from a histogram, which rounds a similarity down like this."""
    total, columns = 0.0, terms.view(np.uintp)
    for b in range(len(columns)):
        total += max(np.ceil(100 * row[columns[b]]) - 1, 0.0)
    return total


@kernel
def _points_within(similarity: Floats, terms: Indices, part: int, parts: int) -> float:
    total = 0.0
    for a in range(part, len(terms), parts):
        total += 2 * _row_points(similarity[terms[a]], terms[:a])
    return total


@kernel
def _points_between(similarity: Floats, rows: Indices, columns: Indices) -> float:
    total = 0.0
    for row in rows:
        total += _row_points(similarity[row], columns)
    return total


@kernel
def _is_uniform(similarity: Floats, terms: Indices, mean: float) -> bool:
    own, other = similarity[terms[0], terms[0]], similarity[terms[0], terms[1]]
    if _row_points(similarity[terms[0]], terms[1:2]) != mean:  # spares reading the rows of unrelated terms
        return False
    for a in terms:
        for b in terms:
            if similarity[a, b] != (own if a == b else other):
                return False
    return True
