"""Disjoint sets, as trees of `parents` in which a root is its own parent."""

from termfold.kernels.compiled import Indices, kernel


@kernel
def root_of(parents: Indices, node: int) -> int:
    """It halves the path on the way."""
    while parents[node] != node:
        parents[node] = parents[parents[node]]
        node = parents[node]
    return node
