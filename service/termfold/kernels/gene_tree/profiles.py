"""The rows and columns of an expression matrix as profiles, to correlate and to summarise."""

import math

import numpy as np
from scipy.linalg.lapack import dsyevr

from termfold.kernels.compiled import Floats, Indices, one_blas_thread, summing_kernel

_PANEL = 2048
_MOST_DIRECT = 400  # past this size, iteration finds one eigenvector far sooner
_SUSPECTS = 48
_FLAT = 1e-9  # of a row's sum of squares


@summing_kernel
def standardized(values: Floats, rows: Indices) -> Floats:
    """These rows, centred and of unit length, so that their dot products are their correlations."""
    width = values.shape[1]
    result = np.empty((len(rows), width))
    for at in range(len(rows)):
        source, target = values[rows[at]], result[at]
        mean = spread = squares = 0.0
        for column in range(width):
            mean += source[column]
        for column in range(width):
            target[column] = source[column] - mean / width
            spread += abs(target[column])
        for column in range(width):
            target[column] /= spread  # or the squares of tiny values would vanish
            squares += target[column] ** 2
        for column in range(width):
            target[column] /= np.sqrt(squares)
    return result


def eigengene(block: Floats) -> Floats:
    """The first principal component of `standardized` rows: of unit length, and signed as their mean."""
    wide = len(block) < block.shape[1]
    gram = block @ block.T if wide else block.T @ block
    if len(gram) <= _MOST_DIRECT:
        leading = dsyevr(gram, range="I", il=len(gram), iu=len(gram))[1][:, 0]
    else:
        from scipy.sparse.linalg import eigsh

        leading = eigsh(gram, k=1, v0=np.random.default_rng(0).random(len(gram)))[1][:, 0]
    component: Floats = leading @ block if wide else leading
    return component / math.copysign(np.linalg.norm(component), component @ block.sum(axis=0))


def mean_correlation(block: Floats) -> float:
    """Over the pairs of `standardized` rows."""
    total, count = block.sum(axis=0), len(block)
    return min(float(total @ total - count) / (count * (count - 1)), 1.0)


def weakest_without(block: Floats) -> tuple[int, float]:
    """The column without which the mean correlation is lowest, and that mean. A row left flat counts as 0.

    Only the columns in which the rows stand out most are tried.
    """
    count, width = block.shape
    tried = np.argsort(-abs(block.sum(axis=0)), kind="stable")[:_SUSPECTS]
    # A centred row that loses the value v also loses its share v² × `recentred` of the squares.
    recentred = width / (width - 1)
    left = 1 - block[:, tried] ** 2 * recentred
    varies = left > _FLAT
    totals = (varies / np.sqrt(np.maximum(left, _FLAT))).T @ block
    squares = (totals**2).sum(axis=1) - totals[np.arange(len(tried)), tried] ** 2 * recentred
    means = (squares - varies.sum(axis=0)) / (count * (count - 1))
    return int(tried[means.argmin()]), min(float(means.min()), 1.0)


def merge_distances(values: Floats, children: Indices) -> Floats:
    """1 − the mean correlation between the two sides of each merge, for a tree of any method."""
    sums, sizes = list(standardized(values, np.arange(len(values)))), [1] * len(values)
    distances = []
    for a, b in children.tolist():
        distances.append(1 - sums[a] @ sums[b] / (sizes[a] * sizes[b]))
        sums.append(np.add(sums[a], sums[b], out=sums[a]))
        sizes.append(sizes[a] + sizes[b])
    return np.array(distances)


def column_correlations(values: Floats) -> Floats:
    """Pearson's r of every two columns, without a centred copy of them all. A constant column has 0."""
    means, ranges = values.mean(axis=0), np.ptp(values, axis=0)
    ranges[ranges == 0] = np.inf
    products = np.zeros((values.shape[1], values.shape[1]))
    with one_blas_thread():
        for start in range(0, len(values), _PANEL):
            panel = (values[start : start + _PANEL] - means) / ranges
            products += panel.T @ panel
    lengths = np.sqrt(np.where(ranges == np.inf, 1, products.diagonal()))
    products /= np.outer(lengths, lengths)
    return products.clip(-1, 1, out=products)
