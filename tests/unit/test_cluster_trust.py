"""What a compression must not depend on, and what it says of how far to trust a cluster."""

import msgspec
import numpy as np
import pytest
from scipy.cluster.hierarchy import linkage

from termfold.kernels.gene_tree.profiles import eigengene, standardized, weakest_without
from termfold.kernels.scale import scale_of
from tests.unit.test_compress import GENES, compress, planted

SAMPLES = [f"s{number}" for number in range(12)]


def mean_r(rows):
    return np.nan_to_num(np.corrcoef(rows))[np.triu_indices(len(rows), 1)].mean()


def test_correlations_and_hub_genes_are_numpys():
    values, clusters = planted()["values"], compress().result.clusters
    assert clusters
    for cluster in clusters:
        rows = values[[GENES.index(gene) for gene in cluster.genes]]
        assert cluster.mean_correlation == pytest.approx(mean_r(rows))
        without = [mean_r(np.delete(rows, sample, axis=1)) for sample in range(12)]
        assert cluster.leave_one_out_correlation == pytest.approx(min(without))
        closeness = np.corrcoef(cluster.eigengene, rows)[0, 1:]
        assert cluster.hub_genes == [cluster.genes[at] for at in np.argsort(-closeness)[:10]]


def test_a_large_cluster_of_many_samples_has_its_eigengene_and_its_odd_sample():
    rng = np.random.default_rng(0)
    values = rng.normal(size=(420, 450)) + 20 * (np.arange(450) == 300)
    block = standardized(values, np.arange(420))
    assert abs(eigengene(block) @ np.linalg.svd(block)[2][0]) == pytest.approx(1, abs=1e-12)
    assert weakest_without(block) == (300, pytest.approx(mean_r(np.delete(values, 300, axis=1))))


@pytest.mark.parametrize("noise", [1, 0])
def test_a_cluster_of_one_odd_sample_is_marked_and_comes_last(noise):
    fields = planted(seed=2)
    fields["values"][120:170] *= noise
    fields["values"][120:170, 7] += 20
    fields["gene_sets"]["odd"] = GENES[120:170]
    result = compress(**fields, samples=SAMPLES).result
    *others, odd = result.clusters
    assert (odd.label, odd.one_sample, odd.id) == ("odd", "s7", len(result.clusters))
    assert odd.p_value < min(cluster.p_value for cluster in others)
    assert [cluster.one_sample for cluster in others] == [None] * len(others)
    assert any(each.code == "one_sample" and "s7" in each.detail for each in result.warnings)


def test_a_label_says_what_it_rests_on():
    genes = [
        f"{'FAM' if row < 6 else chr(65 + row % 23) + chr(65 + row % 19)}{row + 1}" for row in range(200)
    ]
    sets = {"family": genes[:6], "three": genes[20:23], "many": genes[40:60]}
    clusters = compress(genes=genes, gene_sets=sets, min_size=3, tree_fdr=False).result.clusters
    assert {each.label: (each.label_family, each.flags) for each in clusters} == {
        "family": ("FAM", ["one_family"]),
        "three": (None, ["few_genes"]),
        "many": (None, []),
    }
    assert [each.label_hits for each in clusters] == [
        len({*each.genes} & {*sets[each.label]}) for each in clusters
    ]


def by_sample(result):
    """The result with everything that has a value per sample in the order of the samples' names."""
    found, order = msgspec.to_builtins(result), np.argsort(result.samples.names)
    for cluster in found["clusters"] + found["trait_clusters"]:
        for name in "eigengene", "mean_profile":
            cluster[name] = np.array(cluster[name])[order].tolist()
    return found | {"samples": [result.samples.names[at] for at in result.samples.order]}


@pytest.mark.parametrize("seed", range(4))
def test_column_order_changes_nothing_even_with_ties_and_repeats(seed):
    rng = np.random.default_rng(seed)
    values = np.round(2 ** planted(seed)["values"].clip(-2, 2))
    values[150:190] = np.eye(12)[rng.integers(12, size=40)]
    values[:, 11], values[5, 3] = values[:, 10], np.nan
    genes, days = np.array([GENES[row - row % 2] for row in range(200)]), np.arange(12) // 3

    def run(rows, columns):
        return compress(
            genes=genes[rows].tolist(),
            values=values[np.ix_(rows, columns)],
            samples=[SAMPLES[at] for at in columns],
            sample_annotations={"day": days[columns].tolist()},
        ).result

    first = run(np.arange(200), np.arange(12))
    assert first.clusters
    assert by_sample(first) == by_sample(run(rng.permutation(200), rng.permutation(12)))


@pytest.mark.parametrize("own_tree", [False, True])
def test_a_part_of_rows_with_one_profile_is_no_cluster(own_tree):
    values = planted()["values"]
    values[:40] = np.outer(np.arange(1, 41), values[0])
    tree = {"linkage": linkage(values, "average", "correlation")} if own_tree else {}
    sets = {f"part {start}": GENES[start : start + 20] for start in range(21)}
    clusters = compress(values=values, gene_sets=sets, strategy="f1", **tree).result.clusters
    assert [sorted(cluster.genes) for cluster in clusters] == [GENES[:40]]


@pytest.mark.parametrize(("nudge", "expected"), [(0, 8), (0.01, 16)])
def test_a_group_halfway_between_two_others_joins_neither_in_a_cluster(nudge, expected):
    left, right = np.eye(12)[0] - np.eye(12)[1], np.eye(12)[2] - np.eye(12)[3]
    values = planted()["values"]
    values[:, :4] = 0
    values[:24] = np.repeat([left, left * (1 + nudge) + right, right], 8, axis=0)
    sets = {"left": GENES[:16], "right": GENES[8:24]}
    clusters = compress(values=values, gene_sets=sets, max_size=20).result.clusters
    assert max(cluster.size for cluster in clusters) == expected


def _scales():
    logs = np.random.default_rng(0).normal(4, 2, (300, 10))
    counts = np.round(2**logs * 20)
    return {
        "logs": (logs, "other"),
        "z-scores": (logs - 4, "other"),
        "amounts": (2**logs, "amounts"),
        "less a background": (2**logs * 50 - 200, "amounts"),
        "counts": (counts, "counts"),
        "estimated counts": (counts + (np.arange(300) % 5 == 0)[:, None] * 0.37, "counts"),
        "calls": (np.sign(logs - 4), "other"),
    }


@pytest.mark.parametrize("stray", [None, -0.01, -999, 0.5, 1e6, np.nan])
@pytest.mark.parametrize("kind", _scales())
def test_one_cell_does_not_decide_the_scale(kind, stray):
    values, expected = _scales()[kind]
    values[7, 3] = values[7, 3] if stray is None else stray
    assert scale_of(values) == expected


def test_the_scale_is_always_named_and_stray_negatives_count_as_zero():
    assert "scale_kept" in [each.code for each in compress().result.warnings]
    values = 20 * 2 ** planted()["values"]
    values[0, 0] = -3
    outcome = compress(values=values)
    assert [each.code for each in outcome.result.warnings][:2] == ["normalized", "negatives_raised"]
    rows = [GENES.index(row.gene) for row in outcome.result.genes]
    np.testing.assert_allclose(outcome.matrix, np.log2(values.clip(0) + 1)[rows])
