"""The clusters of a growing tree, each with upper bounds on its correlations with the others.

A cluster has a bound for each of a few neighbours, and a `rest` for all others. A merged cluster's
correlations are means of its parts', so means of bounds are bounds again.
"""

from typing import NamedTuple

import numpy as np

from termfold.kernels.compiled import Floats, Indices, Mask, kernel
from termfold.kernels.gene_tree.neighbours import LISTED, NOBODY, NOTHING, empty_lists, enlist
from termfold.kernels.gene_tree.sketch import Sketch, doubt, redraw, sketched
from termfold.kernels.gene_tree.tournament import enter, new_tournament
from termfold.kernels.union_find import root_of


class Forest(NamedTuple):
    # By slot. The clusters that are not yet merged fill the first slots, for a scan to read as one block.
    centroids: Floats
    sketch: Sketch
    nodes: Indices
    # By node, numbered as in SciPy.
    slots: Indices
    parents: Indices  # any later ancestor, or the node itself
    sizes: Floats
    others: Indices
    bounds: Floats
    rest: Floats
    crowded: Mask  # the sketch cannot tell its nearest from the rest
    partners: Indices  # the nearest, once that is sure. It stays so until it merges
    bests: Floats  # the correlation with it
    excess: Floats  # scratch: NaN between uses
    # By slot: a bound on all of a cluster's correlations, and the tournament that finds the highest.
    highest: Floats
    winners: Indices
    linkage: Floats  # by merge


def plant(centroids: Floats, leaves: Indices) -> Forest:
    size, nodes = len(leaves), 2 * len(leaves) - 1
    slots = np.empty(nodes, np.intp)
    slots[leaves] = np.arange(size)
    return Forest(
        centroids,
        sketched(centroids),
        leaves,
        slots,
        np.arange(nodes),
        np.ones(nodes),
        *empty_lists(nodes),
        np.empty(nodes),
        np.zeros(nodes, np.bool_),
        np.full(nodes, NOBODY),
        np.empty(nodes),
        np.full(nodes, np.nan),
        *new_tournament(size),
        np.empty((size - 1, 4)),
    )


@kernel
def store(forest: Forest, slots: Indices, others: Indices, values: Floats) -> None:
    """Take the lists of a scan."""
    for at, slot in enumerate(slots):
        node = forest.nodes[slot]
        for place in range(LISTED):
            other = others[at, place]
            forest.others[node, place] = NOBODY if other == NOBODY else forest.nodes[other]
            forest.bounds[node, place] = values[at, place]
        forest.rest[node] = forest.bounds[node, -1]
        forest.crowded[node] = values[at, 0] - values[at, -1] <= doubt(forest.sketch, slot, others[at, 0])
        forest.others[node, -1] = NOBODY  # it could never be told from the rest
        enter(forest.highest, forest.winners, slot, forest.bounds[node, 0])


@kernel
def inherit(forest: Forest, node: int, first: int, second: int, found: Indices) -> None:
    """Make a node's list from those of its two parts, or of itself twice, over the clusters of today."""
    others, bounds, sizes, excess = forest.others, forest.bounds, forest.sizes, forest.excess
    parents, rest, count = forest.parents, 0.0, 0
    for part in (first, second):
        share = sizes[part] / sizes[node]
        rest += share * forest.rest[part]
        for place in range(LISTED):
            other = others[part, place]
            if other == NOBODY:
                break
            root = root_of(parents, other)
            if root != node:
                if np.isnan(excess[root]):
                    excess[root], found[count], count = 0.0, root, count + 1
                excess[root] += share * sizes[other] / sizes[root] * (bounds[part, place] - forest.rest[part])
        if first == second:
            break
    for place in range(LISTED):
        others[node, place], bounds[node, place] = NOBODY, NOTHING
    forest.rest[node] = rest
    for at in range(count):
        root = found[at]
        bound, last = rest + excess[root], bounds[node, -1]
        excess[root] = np.nan
        forest.rest[node] = max(forest.rest[node], min(bound, last))  # whichever does not fit in the list
        if bound > last:
            enlist(others, bounds, node, root, bound)


@kernel
def merge(forest: Forest, live: int, a: int, b: int, correlation: float, found: Indices) -> None:
    centroids, sketch, sizes, linkage = forest.centroids, forest.sketch, forest.sizes, forest.linkage
    step = len(centroids) - live
    node, last = len(centroids) + step, live - 1
    forest.parents[a] = forest.parents[b] = node
    sizes[node], forest.crowded[node] = sizes[a] + sizes[b], forest.crowded[a] and forest.crowded[b]
    linkage[step, 0], linkage[step, 1] = min(a, b), max(a, b)
    linkage[step, 2], linkage[step, 3] = 1 - correlation, sizes[node]
    inherit(forest, node, a, b, found)

    kept, freed = min(forest.slots[a], forest.slots[b]), max(forest.slots[a], forest.slots[b])
    share = sizes[forest.nodes[freed]] / sizes[node]
    for column in range(centroids.shape[1]):
        centroids[kept, column] += share * (centroids[freed, column] - centroids[kept, column])
    redraw(sketch, centroids, kept, kept + 1)
    for column in range(centroids.shape[1]):
        centroids[freed, column] = centroids[last, column]
    redraw(sketch, centroids, freed, freed + 1)
    moved = forest.nodes[last]
    forest.nodes[kept], forest.slots[node] = node, kept
    forest.nodes[freed], forest.slots[moved] = moved, freed
    enter(forest.highest, forest.winners, kept, max(forest.bounds[node, 0], forest.rest[node]))
    enter(forest.highest, forest.winners, freed, forest.highest[last])
    enter(forest.highest, forest.winners, last, -np.inf)
