"""The tree and the p-values, against SciPy and against their definitions."""

import math
from collections import Counter
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.cluster.hierarchy import fcluster, is_valid_linkage, leaves_list, linkage
from scipy.stats import hypergeom

from termfold.kernels import compiled
from termfold.kernels.gene_tree import correlation_tree as tree_module
from termfold.kernels.gene_tree.correlation_tree import correlation_tree
from termfold.kernels.gene_tree.dendrogram import Dendrogram
from termfold.kernels.gene_tree.neighbours import LISTED, neighbours_of, neighbours_of_all
from termfold.kernels.gene_tree.profiles import standardized
from termfold.kernels.gene_tree.short_products import COLUMNS, multiply, pack
from termfold.kernels.gene_tree.sketch import doubt, sketched
from termfold.kernels.hypergeometric import log_chance_of_any, log_factorials, log_tails

seeds = st.integers(0, 2**32 - 1)


def arc(rng, angles, width=12):
    return np.column_stack([np.cos(angles), np.sin(angles)]) @ rng.normal(size=(2, width))


def ones_at_random(rng, size, width, ones):
    return (rng.random((size, width)).argsort(axis=1) < ones).astype(float)


def near_copies(rng, size, originals, noise):
    return rng.normal(size=(originals, 31))[rng.integers(originals, size=size)] + noise * rng.normal(
        size=(size, 31)
    )


TIE_FREE = {
    "noise": lambda rng, n: rng.normal(size=(n, 40)),
    "modules": lambda rng, n: rng.normal(size=(9, 20))[rng.integers(9, size=n)] + rng.normal(size=(n, 20)),
    "one hub": lambda rng, n: (
        np.outer(np.linspace(0.1, 4, n), rng.normal(size=150)) + rng.normal(size=(n, 150))
    ),
    "beyond single precision": lambda rng, n: rng.normal(size=30) + 1e-3 * rng.normal(size=(n, 30)),
    "islands": lambda rng, n: near_copies(rng, n, 3, 1e-2),
    "islands in noise": lambda rng, n: near_copies(rng, n, 2, rng.choice([1e-2, 1], (n, 1))),
    "three samples": lambda rng, n: rng.normal(size=(n, 3)),
}
TIED = {
    "one row": lambda rng, n: np.tile(rng.normal(size=7), (n, 1)),
    "a few rows": lambda rng, n: rng.normal(size=(4, 7))[rng.integers(4, size=n)],
    "scaled copies": lambda rng, n: ones_at_random(rng, n, 9, 1) * rng.uniform(1, 9, (n, 1)),
    "two ones": lambda rng, n: ones_at_random(rng, n, 45, 2),
    "islands on islands": lambda rng, n: near_copies(rng, n, 3, 0) + 1e-2 * near_copies(rng, n, 3, 1e-3),
    "every distance": lambda rng, n: near_copies(rng, n, 3, 10 ** rng.uniform(-8, 0, (n, 1))),
    "all equally far": lambda rng, n: np.eye(max(n, 3))[:n],
    "even steps": lambda rng, n: arc(rng, np.linspace(0, 3, n)),
    "growing steps": lambda rng, n: arc(rng, np.geomspace(1e-9, 3, n)),
}


def assert_each_merge_is_the_closest(tree, values):
    """The definition of average linkage, which holds however ties are settled."""
    assert is_valid_linkage(tree)
    distances = 1 - np.corrcoef(values)
    np.fill_diagonal(distances, np.inf)
    place, sizes = list(range(len(values))), np.ones(len(values))
    for first, second, height, size in tree:
        a, b = place[int(first)], place[int(second)]
        assert abs(distances[a, b] - height) < 1e-11
        assert height < distances.min() + 1e-11
        assert size == sizes[a] + sizes[b]
        distances[a] = distances[:, a] = (sizes[a] * distances[a] + sizes[b] * distances[b]) / size
        distances[b] = distances[:, b] = np.inf
        sizes[a] = size
        place.append(a)


@pytest.mark.parametrize("shape", TIE_FREE)
def test_the_tree_is_scipys(shape):
    values = TIE_FREE[shape](np.random.default_rng(1), 1300)
    np.testing.assert_allclose(correlation_tree(values), linkage(values, "average", "correlation"), 0, 1e-12)


@given(seeds, st.integers(2, 120), st.sampled_from(list(TIE_FREE | TIED)))
def test_each_merge_of_a_small_tree_is_the_closest(seed, size, shape):
    values = (TIE_FREE | TIED)[shape](np.random.default_rng(seed), size)
    assert_each_merge_is_the_closest(correlation_tree(values), values)


@pytest.fixture
def scanned(monkeypatch):
    """How many clusters were scanned again, by the type of number."""
    counts = Counter()

    def counting(rows, sketch, among):
        counts[sketch.codes.dtype.name] += len(rows)
        return neighbours_of(rows, sketch, among)

    monkeypatch.setattr(tree_module, "neighbours_of", counting)
    return counts


@pytest.mark.parametrize("shape", TIED)
def test_ties_stay_right_and_need_few_scans(shape, scanned):
    values = TIED[shape](np.random.default_rng(2), 600)
    assert_each_merge_is_the_closest(correlation_tree(values), values)
    assert 0 < scanned.total() < 4 * len(values)


@pytest.mark.parametrize("originals", [1, 2, 12])
@pytest.mark.parametrize("noise", [1e-3, 1e-5])
def test_nearly_equal_rows_seldom_need_double_precision(originals, noise, scanned):
    values = near_copies(np.random.default_rng(5), 700, originals, noise)
    assert_each_merge_is_the_closest(correlation_tree(values), values)
    assert scanned["float64"] < len(values) / 20 < scanned["int16"]


def test_the_number_of_cores_does_not_settle_ties(monkeypatch):
    values, trees = ones_at_random(np.random.default_rng(3), 1500, 30, 3), []
    monkeypatch.setattr(compiled, "_WORTH_A_THREAD", 1)
    for threads in (1, 2, 5):
        monkeypatch.setattr(compiled, "_threads", threads)
        trees.append(correlation_tree(values).tobytes())
    assert len(set(trees)) == 1


@pytest.mark.parametrize("scale", [1e-200, 1e140])
def test_the_scale_of_the_values_does_not_matter(scale):
    values = np.random.default_rng(4).normal(size=(50, 6))
    np.testing.assert_allclose(correlation_tree(values * scale), correlation_tree(values), atol=1e-12)


@given(seeds, st.integers(1, 40), st.integers(0, 50), st.integers(1, 30))
def test_products_of_short_integers_are_numpys(seed, height, columns, pairs):
    rng = np.random.default_rng(seed)
    vectors, chosen = (
        rng.integers(-5000, 5000, (height, 2 * pairs), np.int16),
        rng.integers(height, size=columns),
    )
    panels = pack(vectors, chosen)
    sums = np.full((height + 1, len(panels) * COLUMNS), 7, np.int32)
    multiply(vectors, panels, sums[:-1])
    assert np.array_equal(sums[:-1, :columns], vectors.astype(int) @ vectors[chosen].T)
    assert (sums[-1] == 7).all()


@given(seeds, st.integers(LISTED + 1, 900), st.integers(3, 200), st.sampled_from([100, 1, 1e-5]))
def test_a_sketch_bounds_the_products_within_its_doubt(seed, size, width, noise):
    rng = np.random.default_rng(seed)
    vectors = standardized(noise * rng.normal(size=(size, width)) + rng.normal(size=width), np.arange(size))
    sketch, exact = sketched(vectors), vectors @ vectors.T
    np.fill_diagonal(exact, -2)
    some, farthest = rng.permutation(size)[: rng.integers(1, size)], sketch.scales.argmax()
    for rows, found in (
        (np.arange(size), neighbours_of_all(sketch)),
        (some, neighbours_of(some, sketch, size)),
    ):
        doubts = np.array([[doubt(sketch, row, farthest)] for row in rows])
        for products in -np.sort(-exact[rows])[:, :LISTED], exact[rows[:, None], found.others]:
            assert (products <= found.values).all()
            assert (found.values <= products + doubts).all()


@given(seeds, st.integers(2, 60), st.floats(0, 2), st.sampled_from(["average", "centroid"]))
def test_a_dendrogram_is_cut_and_ordered_as_in_scipy(seed, size, height, method):
    merges = linkage(np.random.default_rng(seed).normal(size=(size, 3)), method)
    tree, flat = Dendrogram.of(merges), fcluster(merges, height, "distance")
    ours = {frozenset(tree.order[tree.run(node)]) for node in tree.cut(height)}
    assert ours == {frozenset(np.flatnonzero(flat == label)) for label in flat}
    assert leaves_list(tree.linkage()).tolist() == list(range(size))


@given(seeds, st.integers(1, 30_000))
def test_tails_agree_with_scipy(seed, total):
    rng = np.random.default_rng(seed)
    n, sizes = int(rng.integers(min(total, 800) + 1)), rng.integers(total + 1, size=12)
    hits = np.where(rng.random(12) < 0.5, rng.integers(n + 2, size=12), n * sizes // total)
    expected = hypergeom.logsf(hits - 1, total, sizes, n)
    np.testing.assert_allclose(log_tails(hits, sizes, n, total), expected, rtol=1e-9, atol=1e-9)


def test_a_tail_far_below_the_smallest_float_still_has_its_value():
    (tail,) = log_tails([1000], [1000], 1000, 20_000)
    assert tail == pytest.approx(-math.log(math.comb(20_000, 1000)))


def exact_tails(size, n, total):
    ways = [math.comb(size, k) * math.comb(total - size, n - k) for k in range(min(n, size) + 1)]
    return [Fraction(sum(ways[k:]), math.comb(total, n)) for k in range(len(ways))]


def log_of(fraction):
    return math.log(fraction.numerator) - math.log(fraction.denominator)


@given(seeds, st.sampled_from([4, 12, 60, 400, 5000]))
def test_the_discrete_correction_is_its_definition_in_exact_fractions(seed, total):
    rng = np.random.default_rng(seed)
    n = int(rng.integers(2, min(total, 250) + 1))
    sizes, counts = np.unique(rng.integers(1, min(total, 300) + 1, size=8), return_counts=True)
    attainable = [exact_tails(int(size), n, total) for size in sizes]
    observed = sorted(tails[rng.integers(len(tails))] for tails in attainable)
    expected = []
    for p in observed:
        reached = [
            max((q for q in tails if q <= p * (1 + Fraction(1, 10**8))), default=0) for tails in attainable
        ]
        spared = math.prod((1 - q) ** int(count) for q, count in zip(reached, counts, strict=True))
        expected.append(log_of(1 - spared))
    log_p = np.array([log_of(p) for p in observed])
    ours = log_chance_of_any(log_p, n, sizes, counts, log_factorials(total))
    np.testing.assert_allclose(ours, expected, rtol=0, atol=1e-7)
