"""A tree laid out so that every node is a run of leaves."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from termfold.kernels.compiled import Floats, Indices, Mask, kernel


@dataclass(frozen=True)
class Dendrogram:
    """Nodes are numbered as in SciPy. On the left is the larger child, or the one with the lowest leaf."""

    children: Indices  # of each merge
    heights: Floats  # of each merge
    starts: Indices  # where each node's run begins
    sizes: Indices
    lowest: Indices  # each node's lowest leaf

    @classmethod
    def of(cls, linkage: Floats) -> Dendrogram:
        children = linkage[:, :2].astype(np.intp, order="C")
        return cls(children, linkage[:, 2].copy(), *_lay_out(children))

    @property
    def leaves(self) -> int:
        return len(self.children) + 1

    @property
    def order(self) -> Indices:
        """The leaves, from left to right."""
        return np.argsort(self.starts[: self.leaves])

    @cached_property
    def node_heights(self) -> Floats:
        return np.append(np.zeros(self.leaves), self.heights)

    def run(self, node: int) -> slice:
        return slice(self.starts[node], self.starts[node] + self.sizes[node])

    def linkage(self) -> Floats:
        """A SciPy linkage whose leaves are numbered from left to right."""
        children = np.where(self.children < self.leaves, self.starts[self.children], self.children)
        return np.column_stack([children, self.heights, self.sizes[self.leaves :]])

    def cut(self, height: float) -> Indices:
        """The largest subtrees that have no merge above `height`."""
        return self.largest(self.below(height))

    def below(self, height: float) -> Mask:
        """The nodes that have no merge above `height`."""
        low = [True] * self.leaves
        for (left, right), own in zip(self.children.tolist(), self.heights.tolist(), strict=True):
            low.append(own <= height and low[left] and low[right])
        return np.array(low)

    def overlapping(self, nodes: Sequence[int]) -> Mask:
        """These nodes, and those above and below them."""
        taken = np.zeros(self.leaves + 1, np.intp)
        for node in nodes:
            taken[1:][self.run(node)] = 1
        before = taken.cumsum()
        return np.asarray(before[self.starts + self.sizes] > before[self.starts])

    def largest(self, nodes: Mask) -> Indices:
        """Those of some whole subtrees' nodes whose parent is not among them."""
        tops = nodes.copy()
        tops[self.children[nodes[self.leaves :]]] = False
        return np.flatnonzero(tops)


@kernel
def _lay_out(children: Indices) -> tuple[Indices, Indices, Indices]:
    """It swaps `children` into their order."""
    leaves = len(children) + 1
    starts, sizes = np.zeros(2 * leaves - 1, np.intp), np.ones(2 * leaves - 1, np.intp)
    lowest = np.arange(2 * leaves - 1)
    for step in range(leaves - 1):
        a, b = children[step, 0], children[step, 1]
        if sizes[b] > sizes[a] or (sizes[b] == sizes[a] and lowest[b] < lowest[a]):
            children[step, 0], children[step, 1] = b, a
        sizes[leaves + step], lowest[leaves + step] = sizes[a] + sizes[b], min(lowest[a], lowest[b])
    for step in range(leaves - 2, -1, -1):
        left, right = children[step, 0], children[step, 1]
        starts[left], starts[right] = starts[leaves + step], starts[leaves + step] + sizes[left]
    return starts, sizes, lowest
