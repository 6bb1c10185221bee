"""Binary cut where few terms are related, against the same cut by dense matrices and against plain PAM."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.linalg import block_diag
from scipy.spatial.distance import cdist

from termfold.kernels.splitting.binary_cut import SplitTree
from termfold.kernels.splitting.gram import Gram
from termfold.kernels.splitting.sparse_costs import sparse_costs
from termfold.kernels.splitting.sparse_gram import SparseGram
from termfold.kernels.splitting.splitters import SPLITTERS
from termfold.kernels.traversal import preorder
from tests.oracles import terms as oracle

seeds = st.integers(0, 2**32 - 1)


def groups(size, each):
    return np.kron(np.eye(size // each), np.ones((each, each)))


def symmetric(cells, diagonal=1):
    upper = np.triu(cells, 1)
    return upper + upper.T + diagonal * np.eye(len(cells))


SHAPES = {
    "equal pairs": lambda rng, n: symmetric(0.6 * groups(n, 2)),
    "twins": lambda rng, n: groups(n, 2),
    "uneven triples": lambda rng, n: symmetric(groups(n, 3) * rng.random((n, n))),
    "even chain": lambda rng, n: symmetric(0.5 * np.eye(n, k=1)),
    "uneven chain": lambda rng, n: symmetric(np.eye(n, k=1) * rng.random(n)),
    "chance links": lambda rng, n: symmetric((rng.random((n, n)) < 2 / n) * rng.integers(1, 4, (n, n)) / 4),
    "mostly alone": lambda rng, n: symmetric(groups(n, 2) * (rng.random(n) < 0.2) * 0.7),
    "pairs on a floor": lambda rng, n: symmetric(0.6 * groups(n, 2) + 0.02),
    "no diagonal": lambda rng, n: symmetric(groups(n, 2) * rng.random((n, n)).round(1), diagonal=0),
}


def shuffled(shape, seed, size=240):
    rng = np.random.default_rng(seed)
    order = rng.permutation(size)
    return np.ascontiguousarray(SHAPES[shape](rng, size)[np.ix_(order, order)])


def grown(matrix, splitter):
    tree = SplitTree(matrix, np.arange(len(matrix)), splitter, 0)
    tree.cut(0.85, refine=True)
    return [(node.terms.tolist(), node.score) for *_, node in preorder([tree.root], lambda n: n.children)]


@pytest.mark.parametrize("name", ["pam", "kmeans"])
@pytest.mark.parametrize("shape", SHAPES)
@settings(max_examples=3)
@given(seeds)
def test_the_tree_is_that_of_dense_matrices(name, shape, seed):
    matrix = shuffled(shape, seed)
    assert SparseGram.of(matrix, np.arange(len(matrix)))
    assert grown(matrix, SPLITTERS[name]) == grown(matrix, replace(SPLITTERS[name], split_sparse=None))


@given(seeds, st.sampled_from(list(SHAPES)), st.integers(-1, 199))
def test_costs_are_exact_where_they_could_win_and_never_too_high(seed, shape, medoid):
    matrix, kept = shuffled(shape, seed), np.sort(np.random.default_rng(seed).choice(240, 200, replace=False))
    gram, rows = SparseGram.of(matrix, np.arange(240)).only(kept), matrix[np.ix_(kept, kept)]
    distances = cdist(rows, rows)
    caps = distances[medoid] if medoid >= 0 else np.full(200, np.inf)
    expected = np.where(np.arange(200) == medoid, np.inf, np.minimum(distances, caps).sum(axis=1))
    costs = sparse_costs(gram.entries, gram.alive, medoid, caps)
    assert (costs <= expected + 1e-10).all()
    assert np.array_equal(costs < costs.min() + 1e-9, expected < expected.min() + 1e-9)
    assert costs.min() == pytest.approx(expected.min(), abs=1e-10)


def test_the_first_split_is_plain_pams():
    matrix = shuffled("uneven chain", 0, 120)
    side, expected = SPLITTERS["pam"].halve(matrix, np.arange(120), None, 0)[1], oracle.pam(matrix)
    assert np.array_equal(side == side[0], expected == expected[0])


@pytest.mark.parametrize("dense_terms", [0, 200])
def test_peeling_pairs_takes_few_large_dense_splits(dense_terms, monkeypatch):
    matrix = block_diag(shuffled("equal pairs", 0, 600), np.full((dense_terms, dense_terms), 1.0))
    sizes, only = [], Gram.only
    monkeypatch.setattr(Gram, "only", lambda gram, kept: sizes.append(len(kept)) or only(gram, kept))
    tree = SplitTree(matrix, np.arange(len(matrix)), SPLITTERS["pam"], 0)
    assert len(tree.cut(0.85, refine=False).clusters) == 300 + bool(dense_terms)
    assert 0 < max(sizes) < 150
