import json
import os
import subprocess

import numpy as np
import pytest
from sklearn.cluster import AgglomerativeClustering, KMeans

from termfold.errors import Invalid
from termfold.kernels.splitting import gram, medoids
from termfold.kernels.splitting.binary_cut import SplitTree
from termfold.kernels.splitting.gram import Gram
from termfold.kernels.splitting.splitters import SPLITTERS, Splitter
from tests.oracles import terms as oracle
from tests.support import analyse

KMEDOIDS = """
import json, sys, numpy
from sklearn_extra.cluster import KMedoids
model = KMedoids(2, method="pam", init="build")
print(json.dumps([model.fit_predict(numpy.array(rows)).tolist() for rows in json.load(sys.stdin)]))
"""


def cluster(matrix, **options):
    ids = [f"t{row:05}" for row in range(len(matrix))]
    return analyse("binary_cut", terms=ids, matrix=matrix, **options).result


def partition(labels):
    return {frozenset(np.flatnonzero(np.array(labels) == label).tolist()) for label in set(labels)}


def split(name, matrix, draft=False):
    return partition(SPLITTERS[name].split(Gram.of(matrix, np.arange(len(matrix)), draft), 0).tolist())


@pytest.mark.parametrize("cutoff", [0.6, 0.75, 0.85, 0.95])
@pytest.mark.parametrize("seed", range(4))
def test_the_lazy_cut_equals_that_of_the_whole_tree(seed, cutoff):
    matrix = oracle.blocky_matrix(45, seed)
    result = cluster(matrix, cutoff=cutoff, refine=False)
    assert partition([term.cluster for term in result.terms]) == oracle.binary_cut(matrix, cutoff)


def test_pam_agrees_with_scikit_learn_extra():
    """That library needs NumPy 1, so it runs in an environment of its own."""
    matrices = [oracle.blocky_matrix(size, seed) for seed, size in enumerate([15, 40, 80, 150] * 5)]
    environment = ["--no-project", "--isolated", "--python", "3.11"]
    packages = ["--with", "scikit-learn-extra==0.3.0,numpy==1.26.4,scikit-learn<1.6,setuptools"]
    command = [os.environ.get("UV", "uv"), "run", *environment, *packages, "python", "-c", KMEDOIDS]
    sent = json.dumps([matrix.tolist() for matrix in matrices])
    theirs = json.loads(
        subprocess.run(command, input=sent, stdout=subprocess.PIPE, text=True, check=True).stdout
    )
    assert [split("pam", matrix) for matrix in matrices] == [partition(labels) for labels in theirs]


@pytest.mark.parametrize("seed", range(3))
def test_ward_and_kmeans_agree_with_scikit_learn(seed):
    matrix = oracle.blocky_matrix(60, seed, blocks=2)
    assert split("ward", matrix) == partition(AgglomerativeClustering(2).fit_predict(matrix).tolist())
    assert split("kmeans", matrix) == partition(
        KMeans(2, n_init=10, random_state=0).fit_predict(matrix).tolist()
    )


@pytest.mark.parametrize("most_contenders", [1, 100])
@pytest.mark.parametrize("seed", range(5))
def test_a_single_precision_draft_changes_no_split(seed, most_contenders, monkeypatch):
    """Rows that differ by less than single precision can tell make near ties everywhere."""
    monkeypatch.setattr(gram, "_WORTH_A_DRAFT", 5)
    monkeypatch.setattr(medoids, "_MOST_CONTENDERS", most_contenders)
    random = np.random.default_rng(seed)
    twins, noise = random.integers(40, size=200), random.random((200, 200)) * 1e-4
    matrix = oracle.blocky_matrix(40, seed)[np.ix_(twins, twins)] * 0.99 + noise + noise.T
    cuts = [
        SplitTree(matrix, np.arange(200), Splitter(medoids.pam, draft), 0).cut(0.55, refine=False)
        for draft in (True, False)
    ]
    drafted, exact = ([node.terms.tolist() for node in cut.clusters] for cut in cuts)
    assert drafted == exact
    assert len(exact) > 10


def test_a_drafts_slack_bounds_its_error_through_shrinking():
    matrix, terms = oracle.blocky_matrix(900, 0), np.arange(900)
    draft = Gram.of(matrix, terms, draft=True).only(terms[200:])
    rows = matrix[200:, 200:]
    error = np.tril(np.abs(draft.products - rows @ rows.T))
    assert 0 < error.max() < 1e-3
    assert (4 * error <= draft.slack[:, None] + draft.slack).all()


def test_scores_leave_out_pairs_across_namespaces():
    go = oracle.plain_go()
    terms = go.sample(150, seed=3, namespace=None)
    result = analyse("binary_cut", terms=terms).result
    namespaces = np.array([go.namespace[term] for term in terms])
    matrix = analyse("similarity", terms=terms).result.matrix
    expected = oracle.scores(
        matrix, [term.cluster for term in result.terms], namespaces[:, None] == namespaces
    )
    assert (result.scores.difference_score, result.scores.block_mean) == pytest.approx(expected)
    assert all(len({go.namespace[term] for term in each.terms}) == 1 for each in result.clusters)


@pytest.mark.parametrize("top", ["GO:0006281", "GO:0042110"])
def test_the_terms_under_one_process_stay_one_cluster(top):
    go = oracle.plain_go()
    (only,) = analyse("binary_cut", terms=go.below(top)).result.clusters
    assert only.label == go.name[top]


def test_refining_gains_or_changes_nothing_and_says_which():
    changed = 0
    for seed in range(15):
        terms = oracle.plain_go().sample(400, seed)
        refined, plain = (analyse("binary_cut", terms=terms, refine=on).result for on in (True, False))
        if "refined" in [warning.code for warning in refined.warnings]:
            changed += 1
            assert refined.scores.difference_score > (plain.scores.difference_score or 0) + 0.02
            assert any(node.forced for node in refined.tree)
        else:
            assert refined.clusters == plain.clusters
    assert 0 < changed < 15


def test_best_is_the_best_splitter():
    terms = oracle.plain_go().sample(200, seed=4)
    results = {
        name: analyse("binary_cut", terms=terms, splitter=name).result for name in [*SPLITTERS, "best"]
    }
    winner = max(SPLITTERS, key=lambda name: results[name].scores.difference_score)
    assert results["best"].clusters == results[winner].clusters
    assert f"'{winner}'" in results["best"].warnings[0].detail


def test_the_sweep_equals_single_cuts():
    terms = oracle.plain_go().sample(150, seed=5, namespace=None)
    sweep = analyse("cutoffs", terms=terms).result
    assert [each.cutoff for each in sweep.cutoffs] == pytest.approx(np.linspace(0.6, 0.98, 39))
    for each in sweep.cutoffs[::4]:
        assert each.scores == analyse("binary_cut", terms=terms, cutoff=each.cutoff).result.scores
    top = max(each.scores.difference_score or 0 for each in sweep.cutoffs)
    tied = [each.cutoff for each in sweep.cutoffs if each.scores.difference_score == top]
    assert sweep.recommended == min(tied, key=lambda cutoff: abs(cutoff - 0.85))


@pytest.mark.parametrize(
    ("between", "clusters"), [(0.0, 2000), (0.008, 2000), (0.05, 2000), (0.9, 1), (1.0, 1)]
)
def test_thousands_of_equidistant_terms_need_no_split(between, clusters, monkeypatch):
    monkeypatch.delattr(Gram, "of")
    matrix = np.full((2000, 2000), between)
    np.fill_diagonal(matrix, 1)
    assert cluster(matrix).scores.clusters == clusters


def test_a_long_chain_of_splits_does_not_overflow_the_stack():
    noise = np.random.default_rng(0).random((1200, 1200)) * 0.015
    result = cluster(np.minimum(noise + noise.T + np.eye(1200), 1), cutoff=0.3)
    assert result.scores.clusters == 1200


@pytest.mark.parametrize(
    ("cell", "value", "code"),
    [
        ((2, 1), np.nan, "not_finite"),
        ((1, 2), 1.2, "range"),
        ((2, 1), -0.1, "range"),
        ((1, 2), 0.4, "not_symmetric"),
    ],
)
def test_a_bad_cell_is_named(cell, value, code):
    matrix = np.full((3, 3), 0.5)
    matrix[cell] = value
    with pytest.raises(Invalid, match=rf"\[{cell[0]}\]\[{cell[1]}\]") as refusal:
        cluster(matrix)
    assert (refusal.value.code, refusal.value.pointer) == (f"matrix_{code}", f"/matrix/{cell[0]}/{cell[1]}")


def test_a_matrix_must_be_square_but_may_have_rounding_noise():
    with pytest.raises(Invalid, match="2 × 3"):
        cluster(np.ones((2, 3)))
    assert cluster([[1 + 1e-7, -1e-9], [1e-7, 1]]).scores.clusters == 2


def test_stability_tells_firm_clusters_from_arbitrary_ones():
    firm = np.kron(np.eye(3), np.full((20, 20), 0.9))
    assert [each.stability for each in cluster(firm, stability=True).clusters] == [1, 1, 1]
    line = np.exp(-np.abs(np.subtract.outer(np.arange(80), np.arange(80))) / 5)
    first, again = (cluster(line, stability=True, cutoff=0.7).clusters for _ in range(2))
    assert first == again
    assert 0.3 < min(each.stability for each in first) < 0.95


@pytest.mark.parametrize(
    "matrix",
    [
        [[0, 0.9, 0.2], [0.9, 0, 0.8], [0.2, 0.8, 0]],
        [[0, 9, 2], [9, 0, 8], [2, 8, 0]],
        [[0.01, 0.9, 0.2], [0.9, 0.03, 0.8], [0.2, 0.8, 0.002]],  # 1 − rel
    ],
)
def test_distances_are_refused(matrix):
    with pytest.raises(Invalid, match=r"1 minus each distance.*set the diagonal to 1") as caught:
        cluster(matrix)
    assert (caught.value.code, caught.value.pointer) == ("matrix_like_distances", "/matrix")


@pytest.mark.parametrize(
    "matrix", [np.zeros((3, 3)), np.eye(3) * 0.2, np.diag([0, 0, 1]), np.full((3, 3), 0.3)]
)
def test_a_low_diagonal_alone_makes_no_distances(matrix):
    assert len(cluster(matrix).terms) == 3
