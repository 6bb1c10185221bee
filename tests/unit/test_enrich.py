"""/enrich, against SciPy and plain sets."""

import msgspec
import numpy as np
import pyarrow as pa
import pytest
from scipy.stats import false_discovery_control, hypergeom

from termfold.analyses.context import Context
from termfold.analyses.enrich import enrich as enrich_request
from termfold.errors import Invalid, TooLarge
from termfold.model.enrichment import EnrichRequest
from termfold.model.limits import Limits
from termfold.reference.catalog import OwnReference, open_catalog
from tests.support import analyse

REPAIR = ["ATM", "ATR", "BRCA1", "BRCA2", "CHEK1", "CHEK2", "MRE11", "NBN", "RAD50", "RAD51", "TP53", "XRCC1"]
STEROL = ["HMGCR", "HMGCS1", "MVK", "MVD", "FDFT1", "SQLE", "LSS", "CYP51A1", "DHCR7", "DHCR24"]
MOUSE = [gene.capitalize() for gene in REPAIR]
PLANT = [f"AT1G{number:05}" for number in range(60)]


def enrich(**fields):
    return analyse("enrich", **fields).result


def enrich_with(limits=None, reference=None, **fields):
    """With other limits, or with some fields of the reference replaced."""
    request = msgspec.convert(fields, EnrichRequest)
    usual = open_catalog(()).select(request, OwnReference())
    context = Context(type(usual)(**vars(usual) | (reference or {})), Limits(**limits or {}))
    return enrich_request(request, context).result


def codes(result):
    return {warning.code for warning in result.warnings}


def random_sets(seed):
    rng = np.random.default_rng(seed)
    genes = [f"locus-{number}" for number in range(400)]
    sets = {
        f"set{at}": rng.choice(genes[:350], rng.integers(1, 120), replace=False).tolist() for at in range(70)
    }
    return genes, sets, [*sets["set0"][:25], *sets["set1"][:12], *rng.choice(genes, 20).tolist()]


def largest_attainable(p, total, size, n):
    tails = hypergeom.sf(np.arange(min(n, size) + 1) - 1, total, size, n)
    return np.where(tails <= p[:, None] * (1 + 1e-9), tails, 0).max(axis=1)


@pytest.mark.parametrize("alpha", [0.05, 1])
@pytest.mark.parametrize("correction", ["bonferroni", "fdr", "discrete"])
@pytest.mark.parametrize("seed", range(2))
def test_own_sets_give_what_scipy_gives(seed, correction, alpha):
    genes, sets, chosen = random_sets(seed)
    background = genes[20:]
    universe = set(background)  # no annotations fit, so all of it counts
    tested = {id_: hit for id_, members in sets.items() if 3 <= len(hit := universe & set(members)) <= 110}
    listed, sizes = universe & set(chosen), np.array([len(members) for members in tested.values()])
    hits = np.array([len(listed & members) for members in tested.values()])
    raw = np.where(hits >= 2, hypergeom.sf(hits - 1, len(universe), sizes, len(listed)), 1).clip(max=1)
    with np.errstate(divide="ignore"):
        spared = sum(
            np.log1p(-largest_attainable(raw, len(universe), size, len(listed)).clip(max=1)) for size in sizes
        )
    adjusted = {
        "bonferroni": np.minimum(raw * len(raw), 1),
        "fdr": false_discovery_control(raw),
        "discrete": -np.expm1(spared),
    }[correction]
    expected = {id_: at for at, id_ in enumerate(tested) if hits[at] >= 2 and adjusted[at] <= alpha}

    options = {"correction": correction, "alpha": alpha, "min_term_size": 3, "max_term_size": 110}
    result = enrich(genes=chosen, gene_sets=sets, background=background, **options)
    assert expected
    assert {term.id for term in result.terms} == set(expected)
    assert (result.tested_terms, result.background_size) == (len(tested), len(universe))
    assert {each.input for each in result.unplaced} == set(chosen) - listed
    for term in result.terms:
        at = expected[term.id]
        assert term.genes == sorted(listed & tested[term.id])
        assert (term.hits, term.list_size, term.term_size) == (hits[at], len(listed), sizes[at])
        assert (term.raw_p_value, term.p_value) == pytest.approx((raw[at], adjusted[at]), rel=1e-7, abs=0)
        assert term.enrichment == pytest.approx(hits[at] / len(listed) / (sizes[at] / len(universe)))
        assert term.f1 == pytest.approx(2 * hits[at] / (len(listed) + sizes[at]))


def test_go_terms_agree_with_scipy_and_come_by_p():
    terms = enrich(genes=REPAIR).terms
    k, n, size, total = np.array([(t.hits, t.list_size, t.term_size, t.background_size) for t in terms]).T
    np.testing.assert_allclose([t.raw_p_value for t in terms], hypergeom.sf(k - 1, total, size, n), rtol=1e-8)
    assert [term.log10_p for term in terms] == sorted(term.log10_p for term in terms)
    assert {term.source for term in terms} == {"GO:BP", "GO:MF", "GO:CC"}
    assert next(term for term in terms if term.id == "GO:0006974").genes == REPAIR


def test_sources_and_evidence_narrow_the_tests():
    whole, process = enrich(genes=REPAIR), enrich(genes=REPAIR, sources=["go:bp"])
    curated = enrich(genes=REPAIR, sources=["biological_process"], exclude_evidence=["IEA"])
    assert {term.source for term in process.terms + curated.terms} == {"GO:BP"}
    assert whole.background_size > process.background_size > curated.background_size


def test_any_kind_of_id_gives_the_same_terms_under_the_names_that_were_sent():
    mixed = enrich(genes=["472", "atr", "ENSG00000012048.23", "P51587", *REPAIR[4:], "7157"])
    assert [(t.id, t.p_value) for t in mixed.terms] == [(t.id, t.p_value) for t in enrich(genes=REPAIR).terms]
    named = {gene for term in mixed.terms for gene in term.genes}
    assert {"472", "atr", "ENSG00000012048.23", "P51587", "7157"} <= named
    assert "TP53" not in named
    assert codes(mixed) == {"genes_merged"}


def test_each_gene_that_does_not_count_is_reported():
    dates = ["1-Mar", "2-Sep", "2024-03-01", "01/03/2024"]
    result = enrich(
        genes=[*REPAIR, *dates, "NOSUCH1", "HMGCR", "A1BG-AS1", " "],
        sources=["GO:MF"],
        background=[*REPAIR, *STEROL[1:], "NOSUCH2"],
    )
    assert {each.input: each.reason for each in result.unplaced} == dict.fromkeys(dates, "date") | {
        "NOSUCH1": "unknown",
        "HMGCR": "not_in_background",
        "A1BG-AS1": "unannotated",
    }
    assert {"genes_are_dates", "genes_unknown", "background_unknown"} <= codes(result)
    assert (result.lists[0].genes, result.lists[0].tested) == (19, 12)


def test_lists_are_tested_apart_and_go_into_both_clusterings():
    result = enrich(lists={"repair": REPAIR, "sterol": STEROL, "none": []})
    alone = enrich(genes=STEROL).terms
    assert [
        msgspec.structs.replace(t, list_name=None) for t in result.terms if t.list_name == "sterol"
    ] == alone
    for name in ("binary_cut", "kappa_hierarchical"):
        clustering = analyse(name, terms=msgspec.to_builtins(result.terms)).result
        assert {term.id for term in clustering.terms} == {term.id for term in result.terms}


def test_the_order_of_genes_and_sets_does_not_matter():
    _, sets, chosen = random_sets(5)
    backwards = {id_: sets[id_][::-1] for id_ in reversed(sets)}
    first = enrich(genes=chosen, gene_sets=sets, alpha=1)
    assert msgspec.json.encode(first) == msgspec.json.encode(
        enrich(genes=chosen[::-1], gene_sets=backwards, alpha=1)
    )


def test_p_values_below_the_smallest_float_still_rank():
    genes = [f"locus-{number}" for number in range(9000)]
    sets = {"all": genes, "near": genes[:900], "same": genes[:800]}
    same, near = enrich(genes=genes[:800], gene_sets=sets).terms
    assert (same.id, same.p_value, near.p_value) == ("same", 0, 0)
    assert same.log10_p < near.log10_p < -400


def test_another_organism_is_refused_by_name():
    with pytest.raises(Invalid, match=f"(?s)(?=.*{PLANT[0]})(?=.*'human')") as refusal:
        enrich(genes=PLANT)
    assert refusal.value.code == "unknown_genes"


def test_a_refusal_of_many_unknown_genes_reads_as_a_sentence():
    with pytest.raises(Invalid, match=r"^None of 9 genes .* HORVU4 and more\. Use"):
        enrich(genes=[f"HORVU{number}" for number in range(9)])


def test_one_list_of_another_organism_does_not_hide_among_human_ones():
    with pytest.raises(Invalid) as refusal:
        enrich(lists={"a": REPAIR, "b": STEROL, "c/d": PLANT})
    assert refusal.value.pointer == "/lists/c~1d"


def test_lower_case_passes_and_names_the_organism_that_was_assumed():
    lower = [gene.lower() for gene in REPAIR]
    assert "case_ignored" in codes(enrich(genes=lower))
    assert "case_ignored" not in codes(enrich(genes=lower, annotations="human")) | codes(enrich(genes=REPAIR))


def test_title_case_passes_when_the_annotations_are_named():
    assert enrich(genes=MOUSE, annotations="human").terms[0].id == enrich(genes=REPAIR).terms[0].id


@pytest.mark.parametrize("genes", [MOUSE, PLANT[:12], [*REPAIR[:4], *PLANT[:8]]])
def test_own_sets_of_another_organism_are_tested_alone(genes):
    result = enrich(genes=genes, gene_sets={"mine": genes, "other": PLANT[20:]})
    assert [(term.id, term.hits) for term in result.terms] == [("mine", 12)]
    assert codes(result) == {"own_sets_only"}
    assert result.provenance.options["sources"] == ["custom"]


def test_own_sets_are_tested_beside_go_whatever_their_kind_of_id():
    result = enrich(
        genes=REPAIR, gene_sets=[{"id": "s", "name": "Entrez", "genes": ["472", "545", "672", "7157"]}]
    )
    assert next(term for term in result.terms if term.id == "s").genes == ["ATM", "ATR", "BRCA1", "TP53"]
    assert {"custom", "GO:BP"} <= {term.source for term in result.terms}


def test_a_set_of_novel_loci_does_not_make_a_human_list_foreign():
    result = enrich(genes=[*REPAIR, *PLANT[:4]], gene_sets={"novel": PLANT[:4]})
    assert {"custom", "GO:BP"} <= {term.source for term in result.terms}


def test_sets_keep_apart_the_names_that_only_case_tells_apart():
    fly = ["dl", "CG1001", "CG1002", "CG1003"]
    sets = {"lower": fly, "upper": ["Dl", *fly[1:]], "rest": PLANT}
    assert [term.hits for term in enrich(genes=fly, gene_sets=sets).terms] == [4, 3]


def test_repeated_set_ids_are_united_within_a_source_and_told_apart_between_sources():
    sets = [
        {"id": "s", "genes": PLANT[:3], "source": "a"},
        {"id": "s", "genes": PLANT[2:6], "source": "a"},
        {"id": "s", "genes": PLANT[:5], "source": "b"},
        {"id": "all", "genes": PLANT},
    ]
    result = enrich(genes=PLANT[:6], gene_sets=sets, sources=[])
    assert [(term.id, term.hits) for term in result.terms] == [("a: s", 6), ("b: s", 5)]
    assert codes(result) == {"sets_united", "set_ids_shared"}


def test_mounted_sets_are_tested_when_named_and_serve_the_mouse():
    table = pa.table({"id": ["r", "s"], "name": ["repair", "sterol"], "genes": [REPAIR, STEROL]})
    mounted = {"mounted_sets": {"Pathways": table}}
    assert "Pathways" not in {term.source for term in enrich_with(reference=mounted, genes=REPAIR).terms}
    assert [t.name for t in enrich_with(reference=mounted, genes=REPAIR, sources=["pathways"]).terms] == [
        "repair"
    ]
    mouse = enrich_with(reference=mounted, genes=MOUSE, sources=["pathways"])
    assert ([term.name for term in mouse.terms], "orthologs_used" in codes(mouse)) == (["repair"], True)


def test_an_ontology_without_annotations_needs_them_or_sets():
    with pytest.raises(Invalid, match="No genes are annotated to the ontology"):
        enrich_with(reference={"annotations": None}, genes=REPAIR)
    result = enrich_with(reference={"annotations": None}, genes=REPAIR, gene_sets={"r": REPAIR, "s": STEROL})
    assert [term.id for term in result.terms] == ["r"]


@pytest.mark.parametrize(
    ("fields", "code"),
    [
        ({}, "genes_or_lists"),
        ({"genes": REPAIR, "lists": {"a": REPAIR}}, "genes_or_lists"),
        ({"genes": [" "]}, "no_genes"),
        ({"lists": {}}, "no_genes"),
        ({"genes": REPAIR, "sources": ["KEGG"]}, "unknown_source"),
        ({"genes": REPAIR, "sources": []}, "no_sources"),
        ({"genes": REPAIR, "background": []}, "empty_background"),
        ({"genes": REPAIR, "background": STEROL}, "not_in_background"),
        ({"genes": REPAIR, "min_term_size": 9, "max_term_size": 8}, "invalid_value"),
        ({"genes": REPAIR, "gene_sets": {"": REPAIR}}, "empty_id"),
        ({"genes": PLANT, "gene_sets": {"s": REPAIR}}, "unknown_genes"),
        ({"genes": PLANT, "gene_sets": {"s": []}}, "unknown_genes"),
        ({"genes": PLANT, "gene_sets": {"s": PLANT}, "sources": ["GO:BP"]}, "unknown_genes"),
    ],
)
def test_bad_requests_are_refused(fields, code):
    with pytest.raises(Invalid) as refusal:
        enrich(**fields)
    assert refusal.value.code == code


@pytest.mark.parametrize(
    ("limit", "fields"),
    [
        ("genes", {"genes": REPAIR}),
        ("lists", {"lists": {name: ["ATM"] for name in "abcd"}}),
        ("distinct_genes", {"genes": ["ATM"], "background": REPAIR}),
        ("distinct_genes", {"genes": ["ATM"], "gene_sets": {"s": REPAIR}}),
        ("gene_sets", {"genes": ["ATM"], "gene_sets": {name: ["ATM"] for name in "abcd"}}),
        ("memberships", {"genes": ["ATM"], "gene_sets": {"s": REPAIR}}),
        ("memberships", {"genes": REPAIR}),
        ("found_terms", {"genes": REPAIR}),
    ],
)
def test_limits_hold(limit, fields):
    with pytest.raises(TooLarge):
        enrich_with(limits={limit: 3}, **fields)


def test_no_significant_term_is_a_valid_result():
    assert enrich(genes=["TP53"]).terms == []
    assert codes(enrich(genes=REPAIR, min_term_size=900_000)) == {"no_terms"}
