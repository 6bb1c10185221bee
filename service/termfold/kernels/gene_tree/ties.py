"""The nodes of a tree that another settling of equal distances would not have made."""

import numpy as np

from termfold.kernels.compiled import Floats, Indices, Mask, one_blas_thread
from termfold.kernels.gene_tree.dendrogram import Dendrogram
from termfold.kernels.gene_tree.profiles import standardized

_ROUNDING = 1e-11
_NODES_AT_ONCE, _ROWS_AT_ONCE = 128, 2048


def level_with_parent(tree: Dendrogram) -> Mask:
    """The nodes that are an arbitrary part of a merge of three or more, as of rows with one profile."""
    level = np.zeros(len(tree.sizes), np.bool_)
    level[tree.children] = abs(tree.heights[:, None] - tree.node_heights[tree.children]) <= _ROUNDING
    return level


def has_ties(tree: Dendrogram) -> bool:
    """Measurements that never put two merges at one height are too fine to tie otherwise."""
    return bool((np.diff(np.sort(tree.heights)) <= _ROUNDING / 1000).any())


def contested(tree: Dendrogram, values: Floats, nodes: Indices) -> Mask:
    """The nodes of a `correlation_tree` of which one half was just as close to a third subtree."""
    order, heights, found = tree.order, tree.node_heights, []
    by_start, above = np.argsort(tree.starts, kind="stable"), np.full(len(heights), np.inf)
    above[tree.children] = tree.heights[:, None]
    for first in range(0, len(nodes), _NODES_AT_ONCE):
        batch = nodes[first : first + _NODES_AT_ONCE]
        halves = [order[tree.run(half)] for half in tree.children[batch - tree.leaves].ravel().tolist()]
        centroids = np.array([standardized(values, rows).mean(axis=0) for rows in halves])
        panels = np.array_split(order, len(order) // _ROWS_AT_ONCE + 1)
        with one_blas_thread():
            closeness = np.hstack([centroids @ standardized(values, rows).T for rows in panels])
        for node, to_rows in zip(batch.tolist(), closeness.reshape(len(batch), 2, -1), strict=True):
            level, run = heights[node] - _ROUNDING, tree.run(node)
            standing = by_start[(((heights < level) | (tree.sizes == 1)) & (above >= level))[by_start]]
            starts = tree.starts[standing]
            distances = 1 - np.add.reduceat(to_rows, starts, axis=1) / tree.sizes[standing]
            outside = (starts < run.start) | (starts >= run.stop)
            found.append((abs(distances[:, outside] - heights[node]) <= _ROUNDING).any())
    return np.array(found, np.bool_)
