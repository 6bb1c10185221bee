"""Preranked GSEA, against its definition, plain permutations and the tails that are known exactly."""

import math
import os
import subprocess
import sys

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.sparse import csr_array
from scipy.stats import false_discovery_control, hypergeom, ks_2samp

from termfold.kernels import compiled
from termfold.kernels.gsea.preranked import preranked
from termfold.kernels.gsea.running_sum import leading_edge, running_score
from tests.oracles import gsea as plain

seeds = st.integers(0, 2**32 - 1)

SCORES = {
    "normal": lambda rng, n: rng.normal(size=n),
    "mostly zeros": lambda rng, n: rng.normal(size=n) * (rng.random(n) < 0.2),
    "all positive": lambda rng, n: rng.exponential(size=n),
    "capped log p": lambda rng, n: np.clip(rng.standard_t(1.5, n) ** 3, -300, 300),
    "one huge": lambda rng, n: np.r_[1e5, rng.normal(size=n - 1)],
    "whole numbers": lambda rng, n: rng.normal(size=n).round(),
    "signs": lambda rng, n: rng.choice([-1.0, 0, 1], n, p=[0.1, 0.8, 0.1]),
}
each_kind = pytest.mark.parametrize("kind", SCORES)


def falling(kind, genes, rng):
    return -np.sort(-SCORES[kind](rng, genes))


def run(scores, sets):
    return preranked(scores, csr_array(sets))


def errors(ranked, p):
    return ranked.log_p / math.log(10) - np.log10(p)


def rms(values):
    return np.sqrt(np.mean(np.square(values)))


def assert_same(one, other, rows=slice(None)):
    for name, values in vars(one).items():
        np.testing.assert_array_equal(values[rows], getattr(other, name))


@each_kind
@settings(max_examples=8)
@given(seed=seeds, genes=st.integers(2, 60))
def test_scores_peaks_and_leading_edges_follow_the_definition(kind, seed, genes):
    rng = np.random.default_rng(seed)
    scores, sets = falling(kind, genes, rng), rng.random((4, genes)) < rng.random((4, 1))
    ranked = run(scores, sets)
    np.testing.assert_allclose(ranked.enrichment_scores, plain.enrichment_scores(scores, sets), atol=1e-9)
    assert np.all(ranked.log_p <= 0) and np.all(np.sign(ranked.nes) == np.sign(ranked.enrichment_scores))
    block_ends = np.flatnonzero(np.r_[scores[1:] != scores[:-1], True]) + 1
    for row, sums in enumerate(plain.running_sums(scores, sets)):
        members, score, peak = np.flatnonzero(sets[row]), ranked.enrichment_scores[row], ranked.peaks[row]
        curve = running_score(scores, members)
        np.testing.assert_allclose(curve[block_ends], sums, atol=1e-9)
        assert curve[peak] == pytest.approx(score, abs=1e-9) == np.sign(score) * np.abs(curve).max()
        side = members >= peak if score < 0 else members < peak
        expected = members[side & (scores[members] != 0)].tolist()
        assert leading_edge(scores, members, score, peak).tolist() == sorted(
            expected, reverse=bool(score < 0)
        )


@each_kind
@pytest.mark.parametrize("size", [1, 3, 7, 13])
def test_p_and_nes_match_a_count_of_every_set(kind, size):
    rng = np.random.default_rng(size)
    scores, sets = falling(kind, 14, rng), plain.every_set(14, size)
    null = plain.enrichment_scores(scores, sets)
    ranked, (p, nes) = run(scores, sets[null != 0]), plain.against(null, null[null != 0])
    assert rms(errors(ranked, p)) < 0.04 and np.abs(errors(ranked, p)).max() < 0.2
    np.testing.assert_allclose(ranked.nes, nes, rtol=0.05)


@each_kind
@pytest.mark.parametrize("size", [17, 75])
def test_p_and_nes_match_plain_permutations(kind, size):
    rng = np.random.default_rng(size)
    scores, sets = falling(kind, 400, rng), plain.random_sets(400, size, 15_000, rng)
    null = plain.enrichment_scores(scores, sets)
    order, places = np.argsort(null), np.geomspace(40, 5_000, 12).astype(int)
    chosen = np.r_[order[places][null[order[places]] < 0], order[-places][null[order[-places]] > 0]]
    ranked, (p, nes) = run(scores, sets[chosen]), plain.against(null, null[chosen])
    assert p.min() < 0.02 and rms(errors(ranked, p)) < 0.1
    np.testing.assert_allclose(ranked.nes, nes, rtol=0.04)


def test_one_huge_score_does_not_embolden_the_sizes_between_nulls():
    rng = np.random.default_rng(0)
    scores = falling("one huge", 3_000, rng)
    for size in (330, 360, 390):
        sets = plain.random_sets(3_000, size, 1_000, rng)
        null = plain.enrichment_scores(scores, sets)
        holders = np.c_[np.ones(1_000, bool), plain.random_sets(2_999, size - 1, 1_000, rng)]
        tenth = np.argsort(plain.enrichment_scores(scores, holders))[[-100]]
        assert abs(errors(run(scores, holders[tenth]), 0.1 * size / 3_000 / np.mean(null > 0))) < 0.2


def test_the_far_tail_of_two_scores_is_hypergeometric():
    scores, hits = np.r_[np.ones(300), np.zeros(9_700)], np.arange(8, 54, 3)
    sets = np.array([np.isin(np.arange(10_000), np.r_[:hit, 300 : 400 - hit]) for hit in hits])
    p = hypergeom.sf(hits - 1, 10_000, 300, 100) / hypergeom.sf(0, 10_000, 300, 100)
    assert p.min() < 1e-45 and rms(errors(run(scores, sets), np.maximum(p, 1e-50))) < 0.15


@pytest.mark.parametrize(("size", "least"), [(25, 0.5), (100, 0.3), (400, 0.15)])
def test_the_far_tail_of_equal_weights_is_kolmogorov_smirnov(size, least):
    genes = 4_000
    scores = 1 + np.linspace(1e-9, 0, genes)
    spans = (genes * (1 - np.linspace(least, 1.9 * least, 10))).astype(int)
    sets = np.array([np.isin(np.arange(genes), np.linspace(0, span, size).astype(int)) for span in spans])
    # Both signs are equally likely, so p given the sign is the two-sided one.
    p = np.array([ks_2samp(np.flatnonzero(row), np.flatnonzero(~row), method="exact").pvalue for row in sets])
    assert p.min() < 1e-25
    for either in (sets, sets[:, ::-1]):
        assert rms(errors(run(scores, either), p)) < 0.25


def test_p_values_stop_at_1e_50():
    scores = falling("normal", 5_000, np.random.default_rng(0))
    p = np.exp(run(scores, np.array([np.arange(5_000) < 40, np.arange(5_000) >= 4_700])).log_p)
    assert np.all((p > 0.999e-50) & (p <= 1e-50))


@each_kind
def test_p_falls_as_the_score_grows(kind):
    rng = np.random.default_rng(0)
    scores = falling(kind, 1_000, rng)
    keys = rng.normal(size=(600, 1_000)) + np.outer(np.linspace(-4, 4, 600) ** 3, np.linspace(0, 1, 1_000))
    ranked = run(scores, keys.argsort(axis=1).argsort(axis=1) < 47)
    for sign in (1, -1):
        rows = np.flatnonzero(sign * ranked.enrichment_scores > 0)
        log_p = ranked.log_p[rows[np.argsort(sign * ranked.enrichment_scores[rows])]]
        assert np.all(np.diff(log_p) <= 0) and len(np.unique(log_p)) > 8


def test_a_result_depends_on_no_other_set_nor_on_threads_nor_on_the_order_of_ties(monkeypatch):
    rng = np.random.default_rng(0)
    scores, sets = falling("mostly zeros", 500, rng).round(1), rng.random((30, 500)) < 0.05
    monkeypatch.setattr(compiled, "_threads", 1)
    ranked = run(scores, sets)
    monkeypatch.setattr(compiled, "_threads", 3)
    for rows in (rng.permutation(30), [7]):
        assert_same(ranked, run(scores, sets[rows]), rows)
    assert_same(ranked, preranked(scores, csr_array(sets)[:, np.lexsort([rng.random(500), -scores])]))


def test_the_scale_of_the_scores_changes_nothing():
    rng = np.random.default_rng(0)
    scores, sets = falling("normal", 200, rng), plain.random_sets(200, 20, 5, rng)
    for scale in (2.0**1020, 2.0**-900):
        assert_same(run(scores, sets), run(scores * scale, sets))


@each_kind
def test_random_sets_get_valid_p_values_and_seldom_a_term(kind):
    rng = np.random.default_rng(0)
    scores, sets = falling(kind, 600, rng), rng.random((20_000, 600)) < 0.04
    p = np.exp(run(scores, sets).log_p)
    for level in (0.005, 0.05, 0.5):
        assert np.mean(p <= level) < 1.35 * level
    assert np.mean(false_discovery_control(p.reshape(200, 100), axis=1).min(axis=1) <= 0.05) < 0.1


def test_a_sign_that_chance_hardly_gives_is_significant():
    scores = falling("all positive", 6_000, np.random.default_rng(0)) ** 2
    ranked = run(scores, np.arange(6_000)[None] >= 3_500)
    assert ranked.log_p[0] < math.log(1e-40) and -10 < ranked.nes[0] < -1


@pytest.mark.parametrize(
    ("scores", "members"),
    [
        ([2, 0, 0, 0, -1], [1, 3]),
        ([2, 1, -1], []),
        ([2, 1, -1], [0, 1, 2]),
        ([0.1] * 7, [0, 1, 2]),
        ([0, 0, 0], [0]),
        ([5], [0]),
        ([], []),
    ],
)
def test_a_set_that_nothing_tells_from_the_rest_scores_0(scores, members):
    ranked = run(np.array(scores, float), np.isin(np.arange(len(scores)), members)[None])
    assert [values.tolist() for values in vars(ranked).values()] == [[0]] * 4


def test_no_sets_give_no_results():
    assert len(run(np.array([1.0, 0]), np.zeros((0, 2), bool)).log_p) == 0


@pytest.mark.parametrize("scores", [[1, 2, 0], [np.inf, 1, 0], [2, np.nan, 0], [2, 1]])
def test_scores_must_be_finite_and_fall(scores):
    with pytest.raises(ValueError, match="finite"):
        run(np.array(scores, float), np.eye(3, dtype=bool))


def test_the_process_that_compiles_the_tilts_gets_the_digits_of_those_that_load_them(tmp_path):
    """A last digit changes which sets are drawn, and with them the third digit of an NES."""
    script = """
import numpy as np
from termfold.kernels.gsea.tilts import best_tilts
rng = np.random.default_rng(0)
widths, weights = rng.integers(1, 200, 150) * 1.0, np.sort(rng.exponential(size=150))[::-1].copy()
for depth in 1.0, 10.0, 50.0:
    print([each.tolist() for each in best_tilts(widths, weights, 40, depth, np.arange(5, 100, 10))])
"""
    command, variables = [sys.executable, "-c", script], os.environ | {"NUMBA_CACHE_DIR": str(tmp_path)}
    compiling, loading = (subprocess.check_output(command, env=variables) for _ in range(2))
    assert any(tmp_path.iterdir())
    assert compiling == loading
