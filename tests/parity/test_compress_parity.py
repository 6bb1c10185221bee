"""Real matrices: the expected clusters of Golub's leukaemias, known biology, and shuffled names."""

import json

import numpy as np
import pandas as pd
import pytest
from scipy.cluster.hierarchy import linkage

from termfold.kernels.gene_tree.correlation_tree import correlation_tree
from tests.readers.support import run
from tests.support import analyse

PARITY = {"ontology": "go-2022-07", "sources": ["GO:BP"], "correction": "bonferroni"}


@pytest.fixture(scope="module")
def golub(shared):
    return pd.read_csv(shared / "data/expression/golub.tsv", sep="\t", index_col=0)


@pytest.fixture(scope="module")
def myoblasts(shared):
    return pd.read_csv(shared / "data/expression/hsmm_fpkm.tsv.gz", sep="\t", index_col=0)


def compress(table, **options):
    fields = {"genes": list(table.index), "samples": list(table.columns), "values": table.to_numpy()}
    return analyse("compress", **fields | options)


def test_the_tree_is_scipys(golub):
    values = np.array(golub, order="C")
    np.testing.assert_allclose(
        correlation_tree(values), linkage(values, "average", "correlation"), atol=1e-12
    )


@pytest.mark.parametrize("tree_fdr", [False, True])
def test_golub_gives_the_expected_clusters(shared, golub, tree_fdr):
    cases = json.loads((shared / "parity/compress_golub.json").read_text())
    expected = cases["tree_fdr_on" if tree_fdr else "tree_fdr_off"]
    results = compress(golub, tree_fdr=tree_fdr, **PARITY).alternatives
    assert list(results) == ["best", "first", "f1"]
    for strategy, result in results.items():
        counts = result.tested_nodes, result.tested_terms, result.background_size
        assert counts == (expected["tested_nodes"], expected["terms"], expected["background"])
        for cluster, theirs in zip(result.clusters, expected[strategy], strict=True):
            assert sorted(cluster.genes) == theirs["genes"]
            assert cluster.p_value == pytest.approx(theirs["best_adjusted_p"], rel=1e-8, abs=0)
            assert cluster.f1 == pytest.approx(theirs["best_f1"])
            assert len(cluster.terms) == theirs["significant_terms"]
            assert cluster.terms[0].id in theirs["best_terms"]


def test_shuffled_names_give_next_to_no_clusters(golub):
    names = [np.random.default_rng(seed).permutation(golub.index).tolist() for seed in range(20)]
    assert sum(bool(compress(golub, genes=genes).result.clusters) for genes in names) <= 2


def test_myoblasts_show_translation_cell_cycle_and_muscle(shared, myoblasts):
    samples = pd.read_csv(shared / "data/expression/hsmm_samples.tsv", sep="\t", index_col=0)
    result = compress(myoblasts, sample_annotations=samples.loc[myoblasts.columns].to_dict("list")).result
    assert result.provenance.options["normalize"] == "log2"
    for marker, word in [("RPL13A", "translation"), ("CDK1", "cell cycle"), ("MYH3", "muscle")]:
        (cluster,) = [cluster for cluster in result.clusters if marker in cluster.genes]
        assert cluster.score > 10
        assert any(word in term.name for term in cluster.terms[:10]), marker
        assert marker == "RPL13A" or [trait.p_value <= 0.05 for trait in cluster.traits] == [True, True]
    assert "MTRNR2L" in [cluster.label_family for cluster in result.clusters]
    for cluster in result.clusters:
        assert cluster.label == cluster.themes[0].label
        assert ("broad" in cluster.flags) == all(term.flags for term in cluster.terms)


@pytest.mark.parametrize("samples", [6, 10])
def test_few_myoblasts_give_the_same_clusters_with_their_columns_reversed(myoblasts, samples):
    table = myoblasts.iloc[:, :samples]
    first, second = (compress(each).result for each in (table, table.iloc[:, ::-1]))
    assert first.clusters
    assert (first.genes, first.tree) == (second.genes, second.tree)


def test_kidney_tumours_show_their_odd_array_and_their_hypoxia_genes(shared):
    result = json.loads(run((shared / "user-files/GDS507.soft.gz").read_bytes(), to="compress"))
    *others, last = result["clusters"]
    assert (last["size"], last["one_sample"]) == (988, "GSM12083")
    assert not any(cluster["one_sample"] for cluster in others)
    (hypoxia,) = [each for each in result["trait_clusters"] if {"EGLN3", "ANGPTL4"} <= {*each["genes"]}]
    assert (hypoxia["traits"][0]["highest"], hypoxia["traits"][0]["p_value"] <= 0.01) == ("RCC", True)
