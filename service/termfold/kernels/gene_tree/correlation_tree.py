"""Exact average linkage on Pearson distance, in memory that grows only as the matrix does.

With rows centred and of unit length, the mean correlation of two clusters is the dot product of their
centroids. Each cluster holds upper bounds on these, which come from a quick sketch of the centroids.

The cluster with the highest bound merges once a product in double precision attains that bound. When its
`rest` stands in the way, it is compared with all clusters anew, together with others that will soon need it.
"""

import numpy as np

from termfold.kernels.compiled import Floats, Indices, kernel, one_blas_thread, summing_kernel
from termfold.kernels.gene_tree.forest import Forest, inherit, merge, plant, store
from termfold.kernels.gene_tree.islands import WIDEST, islands
from termfold.kernels.gene_tree.neighbours import LISTED, NOBODY, NOTHING, neighbours_of, neighbours_of_all
from termfold.kernels.gene_tree.profiles import standardized
from termfold.kernels.gene_tree.sketch import verbatim
from termfold.kernels.gene_tree.tournament import enter

# Scans are cheaper in batches. The search for more to scan passes over so many clusters, and more per find.
_BATCH, _PATIENCE, _PATIENCE_PER_FIND = 768, 64, 4
_NARROW = 3  # rows of so few samples lie on a circle, too close for the sketch
_CELLS_PER_PASS = 2**14  # it also passes over more where a scan has more to read


def correlation_tree(values: Floats) -> Floats:
    """The SciPy linkage of two or more rows, none of them constant."""
    with one_blas_thread():
        return _grow(values, np.arange(len(values)))


def _grow(values: Floats, rows: Indices) -> Floats:
    size = len(rows)
    # Sorted input would make every list change at every step, and would let row order settle ties.
    shuffled = np.random.default_rng(0).permutation(size)
    forest = plant(standardized(values, rows[shuffled]), shuffled)
    sketch, exact = forest.sketch, verbatim(forest.centroids)
    # Correlations within `tie` of each other are equal, as far as double precision can tell.
    tie = 4 * exact.rounding
    store(forest, np.arange(size), *neighbours_of_all(exact if values.shape[1] <= _NARROW else sketch))

    # Where the sketch is too coarse for an island, that grows apart, with a sketch centred on it.
    pivots = np.flatnonzero(forest.crowded[shuffled] & (forest.rest[shuffled] > 1 - WIDEST))
    subtrees, grafted = [np.empty((0, 4))], 0
    for slots in islands(forest.centroids, pivots, tie):
        leaves = forest.nodes[slots]
        nodes = np.append(leaves, size + grafted + np.arange(len(leaves) - 1))
        subtrees.append(_renumbered(_grow(values, rows[leaves]), nodes))
        grafted += len(leaves) - 1
    _graft(forest, np.vstack(subtrees))

    live, level = size - grafted, 1.0
    while live > 1:
        live, level, due = _merge_while_sure(forest, live, level, tie)
        clear = due[~forest.crowded[forest.nodes[due]]]
        store(forest, clear, *neighbours_of(clear, sketch, live))
        close = due[forest.crowded[forest.nodes[due]]]  # with those that this scan found to be
        store(forest, close, *neighbours_of(close, exact, live))
    heights = forest.linkage[:, 2]
    heights[grafted:] = np.maximum.accumulate(heights[grafted:].clip(0, 2))
    order = np.argsort(heights, kind="stable")
    return _renumbered(forest.linkage[order], np.append(np.arange(size), size + np.argsort(order)))


def _renumbered(linkage: Floats, nodes: Indices) -> Floats:
    linkage[:, :2] = np.sort(nodes[linkage[:, :2].astype(np.intp)])
    return linkage


@kernel
def _graft(forest: Forest, linkage: Floats) -> None:
    """Make these the first merges."""
    found = np.empty(2 * LISTED, np.intp)
    for step in range(len(linkage)):
        a, b, height = int(linkage[step, 0]), int(linkage[step, 1]), linkage[step, 2]
        merge(forest, len(forest.centroids) - step, a, b, 1 - height, found)


@kernel
def _merge_while_sure(forest: Forest, live: int, level: float, tie: float) -> tuple[int, float, Indices]:
    """Merge until the leading cluster needs a scan. No correlation is above `level`.

    Returns the new `live` and `level`, and the slots to scan.
    """
    highest, winners, found = forest.highest, forest.winners, np.empty(2 * LISTED, np.intp)
    due, due_count = np.empty(_BATCH, np.intp), 0
    passed, passed_bounds, passed_count = np.empty(live, np.intp), np.empty(live), 0
    patience = _PATIENCE + live * forest.centroids.shape[1] // _CELLS_PER_PASS
    while live > 1 and due_count < _BATCH and passed_count < patience + _PATIENCE_PER_FIND * due_count:
        slot = winners[1]
        if highest[slot] == -np.inf:
            break
        node, bound = forest.nodes[slot], min(highest[slot], level)
        partner, best, rest = forest.partners[node], forest.bests[node], NOTHING
        if partner == NOBODY or forest.parents[partner] != partner:
            inherit(forest, node, node, node, found)
            rest = min(forest.rest[node], level)
            partner, best = _confirm(forest, node, rest, tie)
            forest.partners[node], forest.bests[node] = partner if best >= rest - tie else NOBODY, best
        if due_count == 0 and best >= bound - tie:
            merge(forest, live, node, partner, best, found)
            live, level = live - 1, bound
        elif max(best, rest) < bound - tie:
            enter(highest, winners, slot, max(best, rest))
        else:  # set aside until the scan
            if best < bound - tie:
                due[due_count] = slot
                due_count += 1
            else:
                passed[passed_count], passed_bounds[passed_count] = slot, bound
                passed_count += 1
            enter(highest, winners, slot, -np.inf)
    for at in range(passed_count):
        enter(highest, winners, passed[at], passed_bounds[at])
    return live, level, due[:due_count]


@kernel
def _confirm(forest: Forest, node: int, rest: float, tie: float) -> tuple[int, float]:
    """The best of the listed neighbours that could beat `rest`, and its exact correlation."""
    partner, best = NOBODY, NOTHING
    for place in range(LISTED):
        other, bound = forest.others[node, place], forest.bounds[node, place]
        if other == NOBODY or bound < rest - tie or bound <= best + tie / 4:
            break
        exact = _product(forest.centroids, forest.slots[node], forest.slots[other])
        forest.bounds[node, place] = exact
        if exact > best:
            partner, best = other, exact
    return partner, best


@summing_kernel
def _product(centroids: Floats, a: int, b: int) -> float:
    total = 0.0
    for column in range(centroids.shape[1]):
        total += centroids[a, column] * centroids[b, column]
    return total
