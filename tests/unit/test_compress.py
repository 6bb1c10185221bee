"""/dendrogram/compress on a small matrix with planted modules, against a plain statement of the method."""

import subprocess
import sys

import msgspec
import numpy as np
import pytest
from scipy.cluster.hierarchy import cophenet, fcluster, leaves_list, linkage, to_tree
from scipy.stats import false_discovery_control, hypergeom, zscore

from termfold.errors import Invalid, TooLarge
from termfold.model.limits import Limits
from tests.support import ROOT, analyse

GENES = [f"locus-{number:03}" for number in range(200)]


def planted(seed=0):
    """Six modules of 20 genes among noise, and sets that match them in part."""
    rng = np.random.default_rng(seed)
    values = rng.normal(size=(200, 12))
    values[:120] += 1.3 * np.repeat(rng.normal(size=(6, 12)), 20, axis=0)
    sets = {f"random {at}": rng.choice(GENES[:190], 25).tolist() for at in range(30)}
    for start in range(0, 120, 20):
        sets[f"module {start}"] = GENES[start : start + rng.integers(6, 30)]
        sets[f"core {start}"] = GENES[start : start + 6]
    return {"genes": GENES, "values": values, "gene_sets": sets, "sources": []}


def compress(**fields):
    return analyse("compress", **planted() | fields)


def encoded(outcome):
    return msgspec.json.encode(outcome.result)


def plain_clusters(fields, strategy, tree_fdr):
    genes, values = fields["genes"], fields["values"]
    sets = [hit for members in fields["gene_sets"].values() if (hit := set(members) & set(genes))]
    universe, sizes = set(genes), np.array([len(members) for members in sets])
    merges = linkage(values, "average", "correlation")
    nodes = [node.pre_order() for node in to_tree(merges, rd=True)[1]]
    if strategy == "height":
        flat = fcluster(merges, 0.55, "distance")
        nodes = [np.flatnonzero(flat == label).tolist() for label in set(flat)]
    scored = []
    for rows in (rows for rows in nodes if 5 <= len(rows) <= 80):
        listed = {genes[row] for row in rows} & universe
        hits = np.array([len(listed & members) for members in sets])
        p = np.where(hits >= 2, hypergeom.sf(hits - 1, len(universe), sizes, len(listed)), 1) * len(sets)
        f1 = np.max(2 * hits / (len(listed) + sizes), where=p <= 0.05, initial=0)
        scored.append((min(p.min(), 1), f1, rows))
    passing = false_discovery_control([p for p, _, _ in scored]) if tree_fdr else [p for p, _, _ in scored]
    ranked = sorted(
        (
            {"first": -len(rows), "f1": -f1}.get(strategy, p),
            p,
            len(rows),
            min(genes[row] for row in rows),
            rows,
        )
        for (p, f1, rows), q in zip(scored, passing, strict=True)
        if q <= 0.05
    )
    taken, clusters = set(), []
    for *_, rows in ranked:
        if taken.isdisjoint(rows):
            taken.update(rows)
            clusters.append(sorted(genes[row] for row in rows))
    return clusters


@pytest.mark.parametrize("tree_fdr", [False, True])
@pytest.mark.parametrize("strategy", ["best", "first", "f1", "height"])
def test_strategies_follow_their_definitions(strategy, tree_fdr):
    fields = planted(seed=1) | {"genes": [GENES[row - (row % 7 == 3)] for row in range(200)]}  # with repeats
    options = {"height": 0.55, "max_size": 80, "correction": "bonferroni", "tree_fdr": tree_fdr}
    clusters = compress(**fields, **options, strategy=strategy).result.clusters
    assert len(clusters) >= 3
    assert [sorted(cluster.genes) for cluster in clusters] == plain_clusters(fields, strategy, tree_fdr)


@pytest.mark.parametrize("correction", ["discrete", "bonferroni", "fdr"])
def test_a_cluster_has_the_terms_that_enrich_finds(correction):
    options = {"gene_sets": planted()["gene_sets"], "sources": [], "correction": correction}
    clusters = compress(**options).result.clusters
    assert clusters
    for cluster in clusters:
        assert (
            cluster.terms == analyse("enrich", genes=cluster.genes, background=GENES, **options).result.terms
        )


def test_clusters_are_described():
    values, clusters = planted()["values"], compress(strategy="f1").result.clusters
    assert clusters
    for cluster in clusters:
        rows = values[[GENES.index(gene) for gene in cluster.genes]]
        component = np.linalg.svd(zscore(rows, axis=1))[2][0]
        np.testing.assert_allclose(
            cluster.eigengene, component * np.sign(component @ zscore(rows, axis=1).mean(0))
        )
        np.testing.assert_allclose(cluster.mean_profile, rows.mean(axis=0))
        assert cluster.score == pytest.approx(-np.log10(min(term.p_value for term in cluster.terms)))
        representative = next(term for term in cluster.terms if term.id == cluster.representative)
        assert representative.f1 == cluster.f1 == max(term.f1 for term in cluster.terms)
        assert cluster.best_by_source == {"custom": cluster.terms[0].id}
        assert (
            cluster.annotated_share == len({g for term in cluster.terms for g in term.genes}) / cluster.size
        )
        ids = [term.id for term in cluster.terms]
        elsewhere = {term.id for other in clusters if other is not cluster for term in other.terms}
        assert cluster.unique_terms == [id_ for id_ in ids if id_ not in elsewhere]
        assert sorted(id_ for theme in cluster.themes for id_ in theme.terms) == sorted(ids)


def test_every_row_is_in_one_leaf_of_the_compressed_tree():
    outcome = compress()
    result, names = outcome.result, [row.gene for row in outcome.result.genes]
    leaves = [node for node in result.tree if node.cluster or node.sparse]
    groups = [result.clusters[n.cluster - 1] if n.cluster else result.sparse[n.sparse - 1] for n in leaves]
    assert [gene for group in groups for gene in group.genes] == names
    assert sorted(names) == GENES
    assert [(r.cluster, r.sparse) for r in result.genes] == [
        (n.cluster, n.sparse) for n in leaves for _ in range(n.size)
    ]
    for node in (node for node in result.tree if node not in leaves):
        left, right = (child for child in result.tree if child.parent == node.id)
        assert node.size == left.size + right.size
        assert node.height >= max(left.height, right.height)
        assert not (left.sparse and right.sparse)
    assert result.coverage.clustered == sum(cluster.size for cluster in result.clusters)

    np.testing.assert_array_equal(outcome.matrix, planted()["values"][[GENES.index(name) for name in names]])
    assert leaves_list(outcome.linkage).tolist() == list(range(200))
    np.testing.assert_allclose(
        cophenet(outcome.linkage), cophenet(linkage(outcome.matrix, "average", "correlation"))
    )


def test_samples_are_clustered_and_keep_their_annotations():
    tracks = {"day": list(range(12))}
    result = compress(samples=["a", "a", *"cdefghijkl"], sample_annotations=tracks).result
    merges = np.array(result.samples.linkage)
    np.testing.assert_allclose(
        cophenet(merges), cophenet(linkage(planted()["values"].T, "average", "correlation"))
    )
    assert result.samples.order == leaves_list(merges).tolist()
    assert result.samples.names[:3] == ["a (1)", "a (2)", "c"]
    assert result.samples.annotations == tracks


def test_alternatives_are_what_each_strategy_gives():
    alternatives = compress(strategy="height", height=0.5).alternatives
    assert list(alternatives) == ["best", "first", "f1"]
    for strategy, result in alternatives.items():
        direct = compress(strategy=strategy).result
        assert (result.clusters, result.tree, result.genes) == (direct.clusters, direct.tree, direct.genes)


def test_row_order_does_not_matter_even_with_ties_repeats_and_gaps():
    rng = np.random.default_rng(2)
    values = np.round(2 ** planted()["values"].clip(-2, 2))
    values[150:170], values[170], values[5, 3] = values[0], 0, np.nan
    genes, order = np.array([GENES[row - row % 2] for row in range(200)]), rng.permutation(200)
    first = compress(genes=genes.tolist(), values=values)
    assert first.result.clusters
    assert encoded(first) == encoded(compress(genes=genes[order].tolist(), values=values[order]))


def test_own_tree_is_used_and_loses_only_its_constant_rows():
    values = planted()["values"]
    values[[7, 199]] = 1
    merges = linkage(values, "ward")
    outcome = compress(values=values, linkage=merges)
    rows = [GENES.index(row.gene) for row in outcome.result.genes]
    full = np.zeros((200, 200))
    full[np.triu_indices(200, 1)] = cophenet(merges)
    np.testing.assert_allclose(
        cophenet(outcome.linkage), (full + full.T)[np.ix_(rows, rows)][np.triu_indices(198, 1)]
    )
    assert [each.input for each in outcome.result.unplaced] == [GENES[7], GENES[199]]
    assert outcome.result.provenance.options["own_linkage"]


@pytest.mark.parametrize(
    ("make", "name", "expected"),
    [
        (lambda v: np.round(20 * 2**v), "log_cpm", lambda v: np.log2(v / v.sum(axis=0) * 1e6 + 1)),
        (lambda v: 20 * 2**v, "log2", lambda v: np.log2(v + 1)),
        (lambda v: v + 20, "none", lambda v: v),
        (lambda v: np.round(500 * v), "none", lambda v: v),
    ],
)
def test_auto_normalises_by_the_kind_of_values(make, name, expected):
    values = make(planted()["values"])
    sent = values.copy()
    outcome = compress(values=values)
    rows = [GENES.index(row.gene) for row in outcome.result.genes]
    np.testing.assert_allclose(outcome.matrix, expected(sent)[rows])
    assert outcome.result.provenance.options["normalize"] == name
    assert ("normalized" in {warning.code for warning in outcome.result.warnings}) == (name != "none")


def test_gaps_are_filled_and_odd_rows_are_flagged_or_listed():
    genes = ["ATM", "ATR", "TP53", "BRCA1", "BRCA2", "NOSUCH1", "1-Mar", "NBN"]
    values = np.random.default_rng(3).normal(size=(8, 4))
    values[0], values[1], values[2] = [1, np.nan, 2, 6], 5, np.nan
    outcome = analyse("compress", genes=genes, values=values, background=genes[:5])
    result = outcome.result
    assert {each.input: each.reason for each in result.unplaced} == {"ATR": "constant", "TP53": "empty"}
    flags = {"ATM": ["imputed"], "NOSUCH1": ["unmapped"], "1-Mar": ["date"], "NBN": ["not_in_background"]}
    assert {row.gene: row.flags for row in result.genes if row.flags} == flags
    assert outcome.matrix[[row.gene for row in result.genes].index("ATM")].tolist() == [1, 3, 2, 6]
    assert (result.clusters, [each.size for each in result.sparse]) == ([], [6])
    assert {"imputed", "rows_constant", "genes_unknown", "no_clusters"} <= {w.code for w in result.warnings}


def changed(array, cell, value):
    array[cell] = value
    return array


def bad_tree(cell, value):
    return {"linkage": changed(linkage(planted()["values"]), cell, value)}


@pytest.mark.parametrize(
    ("fields", "pointer", "words"),
    [
        ({"genes": GENES[1:]}, "/values", "199 `genes` but 200 rows"),
        ({"genes": [], "values": []}, "/values", "no rows"),
        ({"samples": ["a"]}, "/samples", "12 values"),
        ({"values": planted()["values"][:, :2]}, "/values", "three samples"),
        ({"values": np.ones((200, 4))}, "/values", "vary"),
        ({"values": changed(planted()["values"], (4, 2), -np.inf)}, "/values/4/2", "locus-004"),
        (
            {"values": changed(np.ones((200, 4)), (9, 1), -2), "normalize": "log2"},
            "/values/9/1",
            "normalize=none",
        ),
        ({"sample_annotations": {"day": [1]}}, "/sample_annotations", "day"),
        ({"strategy": "height"}, "/height", "needs a `height`"),
        ({"min_size": 30, "max_size": 20}, "/min_size", "above"),
        ({"gene_sets": None, "sources": None}, "/genes", "'human'.*locus-000"),
        ({"linkage": np.ones((5, 4))}, "/linkage", "199 rows"),
        (bad_tree((3, 2), np.nan), "/linkage/3", "missing"),
        (bad_tree((3, 2), -1), "/linkage/3", "negative"),
        (bad_tree((3, 0), 203), "/linkage/3", "does not exist"),
        (bad_tree((3, 0), -1), "/linkage/3", "does not exist"),
        (bad_tree((3, 0), 0.5), "/linkage/3", "does not exist"),
        (bad_tree((3, slice(2)), 0), "/linkage/3", "merged before"),
        (bad_tree((3, 3), 99), "/linkage/3", "size"),
    ],
)
def test_bad_matrices_are_refused_with_their_cause(fields, pointer, words):
    with pytest.raises(Invalid, match=words) as refusal:
        compress(**fields)
    assert refusal.value.pointer == pointer


@pytest.mark.parametrize(
    ("limit", "words"),
    [("genes", "genes"), ("samples", "pseudobulk"), ("cells", "cells"), ("max_size", "max_size")],
)
def test_limits_hold(limit, words):
    with pytest.raises(TooLarge, match=words):
        analyse("compress", Limits(**{limit: 11}), **planted())


def test_a_tiny_job_compiles_all_that_a_large_one_needs():
    script = """
import numpy as np
from termfold.kernels.gene_tree import correlation_tree
from termfold.kernels.gene_tree import dendrogram
from termfold.kernels import hypergeometric
from termfold.kernels.gene_tree import neighbours
from termfold.kernels.gene_tree import profiles
from termfold.kernels import tally
from tests.support import analyse

def compiled():
    modules = correlation_tree, dendrogram, hypergeometric, neighbours, profiles, tally
    return [len(getattr(each, "signatures", ())) for module in modules for each in vars(module).values()]

def run(size, values, **options):
    genes = [f"locus-{at}" for at in range(size)]
    sets = {"half": genes[: size // 2], "all": genes}
    assert analyse("compress", genes=genes, values=values, gene_sets=sets, **options).result.clusters

run(16, np.repeat(np.eye(3)[:2], 8, axis=0))
before = compiled()
ties = np.asfortranarray(np.repeat(np.eye(200, dtype=np.float32), 5, axis=0))
ties.flags.writeable = False
run(1000, ties, correction="fdr", alpha=1)
assert compiled() == before
"""
    subprocess.run([sys.executable, "-c", script], cwd=ROOT, check=True)
