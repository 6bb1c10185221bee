"""The published tools' own results: GOSemSim, simona, simplifyEnrichment and Metascape."""

import gzip
import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import adjusted_rand_score

from tests.support import analyse

# Our own runs of GOSemSim 2.24, simona 1.1.12 and simplifyEnrichment 1.11.1, on go-2022-07.
FROM_R = Path(__file__).parent / "from-r"
OLD = {"ontology": "go-2022-07"}


def load(folder, name):
    return json.loads(gzip.decompress((folder / f"{name}.json.gz").read_bytes()))


def labels(result):
    return [term.cluster for term in result.terms]


def partition(labels):
    return pd.factorize(np.array(labels))[0].tolist()


def assert_same_clustering(result, case, name):
    assert partition(labels(result)) == partition(case["labels"]), name
    assert result.scores.difference_score == pytest.approx(case["difference_score"], abs=1e-9), name
    assert result.scores.block_mean == pytest.approx(case["block_mean"], abs=1e-9), name


def test_every_similarity_matrix():
    cases = load(FROM_R, "similarity")
    assert len(cases) == 16
    for case in cases:
        result = analyse(
            "similarity", terms=case["terms"], measure=case["measure"], ic=case["ic"], **OLD
        ).result
        assert result.terms == case["terms"]
        np.testing.assert_allclose(result.matrix, case["matrix"], rtol=0, atol=1e-9, err_msg=case["measure"])


@pytest.mark.parametrize(("splitter", "count"), [("pam", 60), ("ward", 3)])
def test_every_binary_cut(splitter, count):
    cases = [case for case in load(FROM_R, "binary_cut") if case["splitter"] == splitter]
    assert len(cases) == count
    for case in cases:
        options = {"cutoff": case["cutoff"], "splitter": splitter, "refine": False}
        result = analyse("binary_cut", terms=case["terms"], **options, **OLD).result
        assert_same_clustering(result, case, case["name"])


def test_the_papers_matrix(shared):
    paper = load(shared / "parity", "paper_matrix")
    result = analyse("binary_cut", terms=paper["terms"], matrix=paper["matrix"], refine=False).result
    assert_same_clustering(result, paper["published"]["binary_cut"] | {"labels": paper["labels"]}, "paper")


def test_refining_beats_the_published_rule():
    cases = [case for case in load(FROM_R, "binary_cut") if case["name"].startswith("random-500")]
    ours = [
        analyse("binary_cut", terms=case["terms"], **OLD).result.scores.difference_score for case in cases
    ]
    assert len(ours) == 40
    assert np.mean(ours) >= np.mean([case["difference_score"] or 0 for case in cases]) + 0.02
    assert min(ours) >= 0.65


@pytest.mark.parametrize("run", range(1, 6))
def test_metascapes_groups(shared, run):
    table = pd.read_csv(shared / "parity" / "metascape" / f"run-{run}.csv", dtype={"GeneID": str})
    terms = [
        {"id": row.GO, "genes": row.GeneID.split("|"), "log10_p": row.LogP, "enrichment": row.Enrichment}
        for row in table.itertuples()
    ]
    assert (
        adjusted_rand_score(labels(analyse("kappa_hierarchical", terms=terms).result), table.GROUP_ID) >= 0.99
    )
