import re
from collections import Counter

import pytest
from scipy.stats import fisher_exact

from termfold.errors import Invalid, TooLarge
from tests.oracles.terms import plain_go
from tests.support import analyse

REPAIR, BREAKS, BEHAVIOUR = "GO:0006281", "GO:0006302", "GO:0007610"


def cluster(terms, **options):
    return analyse("binary_cut", terms=terms, **options).result


def reasons(result):
    return {each.input: each.reason for each in result.unplaced}


def codes(result):
    return [warning.code for warning in result.warnings]


def test_other_spellings_and_names_are_the_same_term():
    sent = [" go:0006281 ", "GO_0006281", "GOBP_DNA_REPAIR", "dna repair"]
    result = cluster([*sent, "GOBP_NO_SUCH_PROCESS", "GOMF_DNA_REPAIR", "GO:12", ""])
    (term,) = result.terms
    assert (term.id, term.name, term.flags, term.inputs) == (
        REPAIR,
        "DNA repair",
        ["matched_by_name"],
        sorted(sent),
    )
    assert list(reasons(result).values()) == ["unknown", "unknown", "malformed", "malformed"]


def test_a_pathway_that_shares_a_go_name_stays_a_pathway():
    names = ["Cell cycle", "Pathways in cancer", "Hepatitis B"]
    result = cluster([{"id": name, "genes": ["TP53", name]} for name in names])
    assert [term.id for term in result.terms] == names
    assert result.provenance.options["measure"] == "kappa"


def test_other_sets_are_clustered_by_their_genes_beside_go():
    pathways = [
        {"id": f"KEGG:0{n}", "genes": genes} for n, genes in enumerate([["a", "b"], ["a", "b"], ["c"]])
    ]
    result = cluster([REPAIR, BREAKS, *pathways, "R-HSA-73894", "nonsense"])
    found = {(each.namespace, *sorted(each.terms)) for each in result.clusters}
    assert found == {
        ("biological_process", REPAIR, BREAKS),
        ("gene_sets", "KEGG:00", "KEGG:01"),
        ("gene_sets", "KEGG:02"),
    }
    assert reasons(result) == {"R-HSA-73894": "no_genes", "nonsense": "malformed"}


def test_sets_with_neither_ontology_nor_genes_are_refused():
    with pytest.raises(Invalid, match="no term lists its genes"):
        cluster(["hsa04110", "hsa04115"])


@pytest.mark.parametrize(
    ("p_values", "options", "removed", "warned"),
    [
        ([0.01, 0.2], {}, [], []),
        ([0.05, 0.3], {}, [BREAKS], ["max_p_default"]),
        ([0.1, 0.3], {}, [], ["none_significant"]),
        ([0.06, 0.25], {}, [], ["none_significant"]),
        ([0.06, 0.25], {"max_p": 1}, [], ["none_significant"]),
        ([0.06, 0.25], {"max_p": 0.1}, [BREAKS], []),
        ([0.06, 0.25], {"max_p": 0.05}, [REPAIR, BREAKS], ["none_significant"]),
        ([0.01, None], {"max_p": 0.05}, [BREAKS], []),
        ([0.01, 0.3], {"max_p": 1}, [], []),
        ([0.01, 0.02], {"max_p": 0.01}, [BREAKS], []),
        ([None, None], {"max_p": 0.01}, [], ["max_p_ignored"]),
    ],
)
def test_max_p(p_values, options, removed, warned):
    result = cluster(
        [{"id": REPAIR, "p_value": p_values[0]}, {"id": BREAKS, "p_value": p_values[1]}], **options
    )
    assert reasons(result) == dict.fromkeys(removed, "not_significant")
    assert codes(result) == warned


def test_the_default_max_p_warns_of_as_many_as_are_listed():
    p_values = {REPAIR: 0.01, BREAKS: 0.9, BREAKS.replace(":", "_"): 0.8}
    result = cluster([{"id": id_, "p_value": p} for id_, p in p_values.items()])
    assert len(result.unplaced) == 2
    assert "2 of 3 terms" in result.warnings[0].detail


def test_lists_are_clustered_together_and_counted_apart():
    rows = [
        (REPAIR, "a", 1e-6),
        (REPAIR, "b", 1e-2),
        (REPAIR, "a", 1e-3),
        (BREAKS, "a", 1e-4),
        (BEHAVIOUR, "b", 0.0),
    ]
    result = cluster([{"id": id_, "list": name, "p_value": p} for id_, name, p in rows])
    behaviour, repair = result.clusters
    assert result.terms[0].p_values == repair.p_values == {"a": 1e-6, "b": 1e-2}
    assert (repair.counts, behaviour.counts) == ({"a": 2, "b": 1}, {"a": 0, "b": 1})
    assert (repair.selectivity, behaviour.selectivity) == pytest.approx((0.25, 0.5))
    assert (behaviour.p_value, behaviour.log10_p) == (0, None)


@pytest.mark.parametrize("operation", ["binary_cut", "kappa_hierarchical"])
def test_a_depleted_term_never_represents_enriched_ones(operation):
    terms = [
        {"id": REPAIR, "p_value": 1e-9, "direction": "depleted", "genes": ["x", "y"]},
        {"id": BREAKS, "p_value": 1e-2, "direction": "enriched", "genes": ["x", "y"]},
    ]
    (only,) = analyse(operation, terms=terms).result.clusters
    assert (only.representative, only.label) == (BREAKS, "double-strand break repair")
    assert only.counts == {"depleted": 1, "enriched": 1}


def test_labels_representatives_and_keywords_follow_their_rules():
    go = plain_go()
    p_value = {term: 1e-3 / (rank + 1) for rank, term in enumerate(go.sample(300, seed=6))}
    result = cluster([{"id": term, "p_value": p} for term, p in p_value.items()])
    content, flags = go.content("annotations"), {term.id: term.flags for term in result.terms}
    assert (order := [bool(each.flags) for each in result.clusters]) == sorted(order)
    for each in result.clusters:
        covered = Counter(above for term in each.terms for above in go.ancestors(term))
        worth = {term: count * content[term] for term, count in covered.items() if 2 * count > each.size}
        assert worth[each.ancestor.id] == pytest.approx(max(worth.values()))
        assert each.ancestor.covered == covered[each.ancestor.id]
        specific = [term for term in each.terms if "broad" not in flags[term]]
        named = (
            each.ancestor.id if each.ancestor.id in specific else min(specific or each.terms, key=p_value.get)
        )
        assert (each.label_term, each.label, each.label_p_value) == (named, go.name[named], p_value[named])
        assert each.flags == ([] if specific else ["broad"])
        below = [term for term in each.terms if each.ancestor.id in go.ancestors(term)]
        assert each.representative == min(below, key=p_value.get)

    largest = max(result.clusters, key=lambda each: each.size)
    keyword = largest.keywords[0]
    has = {
        term for term, name in go.name.items() if keyword.word.lower() in re.split("[^a-z0-9]", name.lower())
    }
    hits = len(has & set(largest.terms))
    table = [[hits, largest.size - hits], [len(has) - hits, len(go.name) - len(has) - largest.size + hits]]
    assert (keyword.count, keyword.p_value) == (
        hits,
        pytest.approx(fisher_exact(table, "greater").pvalue, rel=1e-6, abs=0),
    )


def test_a_release_that_places_more_terms_is_used_unless_one_is_chosen():
    result = cluster([REPAIR, "GO:0006379"])
    assert (result.provenance.ontology, len(result.terms), result.warnings[0].code) == (
        "go-2022-07",
        2,
        "older_release",
    )
    result = cluster([REPAIR, "GO:0006379"], ontology="go-2026-01")
    assert "go-2022-07" in next(each.detail for each in result.warnings if each.code == "better_release")


def test_too_many_terms_or_lists_are_refused():
    with pytest.raises(TooLarge, match="15,001 terms"):
        cluster([f"GO:{number:07}" for number in range(15_001)])
    with pytest.raises(TooLarge, match="10,001 lists"):
        cluster([{"id": REPAIR, "list": str(number)} for number in range(10_001)])
