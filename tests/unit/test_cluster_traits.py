"""Clusters against the samples' annotations, beside SciPy and a plain permutation test."""

import numpy as np
import pytest
from scipy import stats
from scipy.cluster.hierarchy import linkage

from termfold.kernels import association
from termfold.model.sample_groups import group_levels
from tests.unit.test_compress import GENES, compress

HOURS = np.repeat([0, 6, 12, 18], 6)
SETS = {"rising": GENES[:20], "passing": GENES[20:40], "unrelated": GENES[40:60]}


def course(**annotations):
    """Three modules with a function, and one without that is high in every other sample."""
    rng = np.random.default_rng(0)
    profiles = [HOURS / 4, 4 * np.isin(HOURS, [6, 12]), 2 * rng.normal(size=24), 4 * (np.arange(24) % 2)]
    values = rng.normal(size=(200, 24))
    values[:80] += np.repeat(profiles, 20, axis=0)
    return {"values": values, "gene_sets": SETS, "sample_annotations": annotations}


def traits_of(result):
    return {each.label: {trait.annotation: trait for trait in each.traits} for each in result.clusters}


def test_the_statistics_are_scipys_also_with_missing_values():
    rng = np.random.default_rng(1)
    annotations = {
        "age": [None, None, *rng.lognormal(size=22).tolist()],
        "tissue": [*rng.choice(list("abc"), 21).tolist(), None, None, None],
        "treated": [0, 1] * 12,
        "hours": HOURS.tolist(),
    }
    result, tests = compress(**course(**annotations)).result, set()
    for cluster in [*result.clusters, *result.trait_clusters]:
        assert [trait.annotation for trait in cluster.traits] == list(annotations)
        for trait, values in zip(cluster.traits, annotations.values(), strict=True):
            known = [at for at, value in enumerate(values) if value is not None]
            eigengene, values = np.array(cluster.eigengene)[known], np.array([values[at] for at in known])
            groups = {level: eigengene[values == level] for level in set(values.tolist())}
            by_line = trait.test == "pearson"
            theirs = stats.pearsonr(eigengene, values) if by_line else stats.f_oneway(*groups.values())
            assert (trait.statistic, trait.raw_p_value) == pytest.approx(tuple(theirs), rel=1e-7, abs=0)
            if trait.annotation != "tissue":
                assert trait.correlation == pytest.approx(stats.pearsonr(eigengene, values)[0])
            if trait.annotation != "age":
                assert trait.highest == max(groups, key=lambda level: groups[level].mean())
            tests.add((trait.annotation, trait.test))
    assert tests >= {("age", "pearson"), ("tissue", "anova"), ("treated", "pearson"), ("hours", "anova")}


def test_a_passing_peak_is_found_as_well_as_a_rise():
    traits = {
        label: its["hours"]
        for label, its in traits_of(compress(**course(hours=HOURS.tolist())).result).items()
    }
    assert traits["rising"].p_value <= 0.001
    assert traits["passing"].p_value <= 0.001
    assert (traits["passing"].test, abs(traits["passing"].correlation) < 0.2) == ("anova", True)
    assert traits["unrelated"].p_value > 0.05


@pytest.mark.parametrize("method", [None, "ward"])
def test_a_tight_subtree_without_a_function_is_a_trait_cluster(method):
    fields = course(sex=["f", "m"] * 12)
    result = compress(
        **fields, **{"linkage": linkage(stats.zscore(fields["values"], axis=1), method)} if method else {}
    ).result
    (found,) = result.trait_clusters
    assert set(GENES[60:80]) <= set(found.genes)
    assert (found.size < 30, found.id, found.traits[0].highest) == (True, len(result.clusters) + 1, "m")
    rows = [row for row in result.genes if row.trait_cluster == found.id]
    assert [row.gene for row in rows] == found.genes
    assert all(row.sparse and not row.cluster for row in rows)


def test_each_strategy_of_a_report_has_the_traits_that_it_has_alone():
    fields = course(hours=HOURS.tolist(), sex=["f", "m"] * 12)
    for strategy, result in compress(**fields).alternatives.items():
        alone = compress(**fields, strategy=strategy).result
        assert (result.clusters, result.trait_clusters) == (alone.clusters, alone.trait_clusters)


def test_annotations_that_compare_nothing_are_listed_untested():
    annotations = {"same": [1] * 24, "none": [None] * 24, "name": [f"s{at}" for at in range(24)]}
    huge = {"huge": [-1e308, 1e308, *range(22)]}
    for more in {}, huge:
        for traits in traits_of(compress(**course(**annotations, **more)).result).values():
            assert [(traits[name].test, traits[name].p_value) for name in annotations] == [(None, 1)] * 3
            assert all(0 < traits[name].raw_p_value < 1 for name in more)


@pytest.mark.parametrize(("each", "warned"), [(3, True), (4, False)])
def test_too_few_replicates_are_said_to_be(each, warned):
    values = course()["values"][:, : 2 * each]
    values[60:80, 1::2] += 20
    result = compress(values=values, gene_sets=SETS, sample_annotations={"sex": ["f", "m"] * each}).result
    assert ("too_few_replicates" in [notice.code for notice in result.warnings]) == warned
    assert bool(result.trait_clusters) != warned


def profiles_of(rng, count, samples):
    profiles = rng.standard_t(2, size=(count, samples))  # with outliers, as real ones have
    return stats.zscore(profiles, axis=1) / samples**0.5


def test_one_design_is_corrected_by_the_best_statistic_of_each_permutation():
    profiles, groups = profiles_of(np.random.default_rng(2), 150, 10), np.arange(10) % 3
    design, orders = association.Design(groups, np.ones(10)), association.permutations(10)
    shuffled = profiles[:, orders]
    f = stats.f_oneway(*(shuffled[..., groups == level] for level in range(3)), axis=-1).statistic
    expected = (f.max(axis=0) >= f[:, :1] * (1 - 1e-9)).mean(axis=1)
    best = association.best_explained(profiles, [design], orders)
    ours = association.corrected(association.explained(profiles, design)[None], best)[0]
    np.testing.assert_allclose(ours, expected)
    assert expected.min() < 0.9


def test_about_one_in_twenty_shuffles_finds_anything_and_a_lopsided_design_hides_nothing():
    rng, orders = np.random.default_rng(3), association.permutations(14)[:400]
    profiles, skewed, line = profiles_of(rng, 60, 14), rng.lognormal(0, 2, 14), np.zeros(14, np.intp)

    def lowest_p(order):
        designs = [
            association.Design(line, (skewed - skewed.mean())[order]),
            association.Design((order == 0).astype(np.intp), np.ones(14)),
            association.Design(order % 2, np.ones(14)),
        ]
        observed = np.array([association.explained(profiles, design) for design in designs])
        return association.corrected(observed, association.best_explained(profiles, designs, orders)).min()

    assert 0.025 < np.mean([lowest_p(rng.permutation(14)) <= 0.05 for _ in range(600)]) < 0.075
    profiles[0] = stats.zscore(np.arange(14) % 2 + rng.normal(0, 0.15, 14)) / 14**0.5
    assert lowest_p(np.arange(14)) <= 0.05


@pytest.mark.parametrize(
    ("values", "groups"),
    [
        (["12 h", "2 h", "control", "2 h", None], ["control", "2 h", "12 h"]),
        (["wt", "ko", "wt"], ["wt", "ko"]),
        ([8, 0, 2] * 2, [0, 2, 8]),
        ([8, 0, 2, 8], []),
        (["a", "b", "c"], []),
    ],
)
def test_groups_come_in_reading_order(values, groups):
    assert group_levels(values) == groups
