"""Average linkage on 1 − similarity, by the nearest-neighbour chain (Müllner 2011)."""

import numpy as np

from termfold.kernels.compiled import Floats, Indices, Mask, kernel
from termfold.kernels.picking import is_run, picked
from termfold.kernels.union_find import root_of

# A mean of equal distances can land a last digit above them.
_ROUNDING = 1e-12


def average_linkage(similarity: Floats, terms: Indices) -> Floats:
    """A SciPy linkage over `terms` of a symmetric matrix. Ties fall as they do in SciPy."""
    merges = _merges(similarity, terms, np.empty((len(terms), len(terms))))
    return _numbered(merges[np.argsort(merges[:, 2], kind="stable")])


def cut_linkage(linkage: Floats, height: float) -> Indices:
    """For each leaf, the highest node above it that is no higher than `height`."""
    return _tops(linkage, linkage[:, 2] <= height + _ROUNDING)[: len(linkage) + 1]


@kernel
def _merges(similarity: Floats, terms: Indices, distances: Floats) -> Floats:
    """Rows of two leaves and the height at which their clusters merge. `distances` is scratch."""
    size = len(distances)
    weights, merges = np.ones(size), np.empty((size - 1, 3))
    # Writing a column misses the cache at every cell, so a row catches up on the merges when it is read.
    log, seen = np.empty((size - 1, 2), np.intp), np.full(size, -1)
    shares = np.empty((size - 1, 2))
    # A row is made when it is first read, in the place of one that is done with, and so stays in the cache.
    places, free, unused = np.empty(size, np.intp), np.arange(size)[::-1].copy(), size
    ones = np.ones(size)  # but infinite for a leaf that has gone
    clusters = [0][:0]  # the leaves that stand for several. Their rows hold a new row's distances to them
    run, space = is_run(terms), np.empty(size)
    chain, length, first = np.empty(size, np.intp), 0, 0
    for step in range(size - 1):
        if length == 0:
            while weights[first] == 0:
                first += 1
            chain[0], length = first, 1
        while True:
            a = chain[length - 1]
            if seen[a] < 0:
                unused -= 1
                places[a], seen[a] = free[unused], step
                row = distances[places[a]]
                similarities = picked(similarity[terms[a]], terms, size, run, space)
                for c in range(size):
                    row[c] = ones[c] - similarities[c]
                for cluster in clusters:
                    row[cluster] = distances[places[cluster], a]
                row[a] = np.inf
            row = distances[places[a]]
            _catch_up(row, log[seen[a] : step], shares[seen[a] : step])
            seen[a] = step
            b = _nearest(row)
            # A tie goes to the previous link, also where rounding makes two rows disagree.
            if length > 1 and row[chain[length - 2]] <= row[b] + _ROUNDING / 100:
                b = chain[length - 2]
                break
            chain[length], length = b, length + 1
        length -= 2
        _catch_up(distances[places[b]], log[seen[b] : step], shares[seen[b] : step])
        merges[step, 0], merges[step, 1], merges[step, 2] = a, b, row[b]
        gone, kept = min(a, b), max(a, b)
        gone_weight, kept_weight = weights[gone], weights[kept]
        source, target = distances[places[gone]], distances[places[kept]]
        for c in range(size):
            target[c] = (gone_weight * source[c] + kept_weight * target[c]) / (gone_weight + kept_weight)
        log[step, 0], log[step, 1], shares[step, 0], shares[step, 1] = gone, kept, gone_weight, kept_weight
        weights[gone], weights[kept], seen[kept] = 0, gone_weight + kept_weight, step + 1
        ones[gone], free[unused], unused = np.inf, places[gone], unused + 1
        if gone_weight > 1:
            clusters.remove(gone)
        if kept_weight == 1:
            clusters.append(kept)
    return merges


@kernel
def _catch_up(row: Floats, log: Indices, shares: Floats) -> None:
    for step in range(len(log)):
        gone, kept = np.uintp(log[step, 0]), np.uintp(log[step, 1])
        first, second = shares[step, 0], shares[step, 1]
        row[kept] = (first * row[gone] + second * row[kept]) / (first + second)
        row[gone] = np.inf


@kernel
def _nearest(row: Floats) -> int:
    """`argmin` for distances, which order as their bits do, and only integers vectorise."""
    bits = row.view(np.int64)
    lowest = bits[0]
    for position in range(len(bits)):
        lowest = min(lowest, bits[position])
    first = len(bits)
    for position in range(len(bits)):
        first = min(first, position if bits[position] == lowest else len(bits))
    return first


@kernel
def _numbered(merges: Floats) -> Floats:
    size = len(merges) + 1
    linkage, parents, sizes = np.empty((size - 1, 4)), np.arange(2 * size - 1), np.ones(2 * size - 1)
    for step in range(size - 1):
        a, b = root_of(parents, int(merges[step, 0])), root_of(parents, int(merges[step, 1]))
        parents[a] = parents[b] = size + step
        sizes[size + step] = sizes[a] + sizes[b]
        linkage[step, 0], linkage[step, 1] = min(a, b), max(a, b)
        linkage[step, 2], linkage[step, 3] = merges[step, 2], sizes[size + step]
    return linkage


@kernel
def _tops(linkage: Floats, merged: Mask) -> Indices:
    size = len(linkage) + 1
    tops = np.arange(2 * size - 1)
    for step in range(size - 2, -1, -1):
        if merged[step]:
            tops[int(linkage[step, 0])] = tops[int(linkage[step, 1])] = tops[size + step]
    return tops
