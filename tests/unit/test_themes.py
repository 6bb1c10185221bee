"""/themes: the few terms that explain a list."""

import io
import json
import random

import msgspec
import numpy as np
import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.sparse import csr_array
from scipy.stats import binom

from termfold.errors import Invalid
from termfold.kernels.explaining import Names, explain, implied_rates, implied_sizes, log_likelihood_ratio
from tests.readers.support import part, refusal, run
from tests.support import analyse, genes_of

REPAIR, ANGIOGENESIS, TRANSLATION = "GO:0006281", "GO:0001525", "GO:0002181"
WELL_KNOWN = """
    TP53 ATM ATR BRCA1 BRCA2 RAD51 MRE11 NBN RAD50 PALB2 XRCC1 XRCC4 XRCC5 XRCC6 LIG4 PRKDC MLH1 MSH2 MSH6
    PMS2 ERCC1 ERCC2 ERCC4 XPA XPC DDB2 OGG1 APEX1 UNG MUTYH PARP1 POLB FANCA FANCD2 BLM WRN CHEK1 MGMT
"""


def planted(*terms, seed=0, noise=60):
    rng = random.Random(seed)
    genes = {gene for term in terms for gene in rng.sample(genes_of(term), 55)}
    return sorted(genes | set(rng.sample(genes_of("GO:0008150"), noise)))


def themes(**fields):
    return analyse("themes", **fields).result


def as_table(genes, *kept):
    """What another tool would write: hits under names that no reference knows."""
    terms = msgspec.to_builtins(analyse("enrich", genes=genes).result.terms)
    return [
        {name: term[name] for name in ("id", *kept)} | {"genes": [f"x{g}" for g in term["genes"]]}
        for term in terms
    ]


@pytest.mark.parametrize("seed", range(3))
def test_planted_processes_are_found_and_nothing_vanishes(seed):
    genes = [*planted(REPAIR, ANGIOGENESIS, TRANSLATION, seed=seed), "NOSUCHGENE"]
    result, enriched = themes(genes=genes), analyse("enrich", genes=genes).result
    for term in (REPAIR, ANGIOGENESIS, TRANSLATION):
        own, labels = set(genes_of(term)), (set(genes_of(each.representative)) for each in result.clusters)
        assert any(len(own & label) > len(own | label) / 2 for label in labels)
    assert len(result.clusters) <= 4
    assert sorted([term.id for term in result.terms] + [each.input for each in result.unplaced]) == sorted(
        [term.id for term in enriched.terms] + [each.input for each in enriched.unplaced]
    )
    assert result.warnings == enriched.warnings
    by_id = {term.id: term for term in enriched.terms}
    for each in result.clusters:
        own = by_id[each.representative]
        assert (each.label, each.p_value, each.genes) == (own.name, own.p_value, sorted(own.genes))
        assert sorted(each.terms) == sorted(term.id for term in result.terms if term.cluster == each.id)
    assert [each.weight for each in result.clusters] == sorted(
        (each.weight for each in result.clusters), reverse=True
    )


@pytest.mark.parametrize(
    "kept",
    [("p_value", "term_size", "list_size", "background_size"), ("p_value", "term_size"), ("p_value",), ()],
)
def test_a_table_gives_the_themes_of_its_genes_whatever_sizes_it_has(kept):
    genes = planted(REPAIR, ANGIOGENESIS)
    expected = {each.representative for each in themes(genes=genes).clusters}
    assert {each.representative for each in themes(terms=as_table(genes, *kept)).clusters} == expected


def test_well_known_repair_genes_are_one_theme():
    assert [each.label for each in themes(genes=WELL_KNOWN.split()).clusters] == ["DNA repair"]


def test_each_list_has_its_own_themes_and_a_shared_one_is_one_row():
    lists = {"10": planted(REPAIR, ANGIOGENESIS), "2": planted(REPAIR, seed=1), "none": planted(noise=30)}
    result = themes(lists=lists)
    assert list(result.by_list) == result.lists == ["2", "10", "none"]
    for name, genes in lists.items():
        alone = themes(genes=genes).clusters
        shown = [result.clusters[id_ - 1] for id_ in result.by_list[name]]
        assert [(each.label, each.by_list[name].genes) for each in shown] == [
            (each.label, each.genes) for each in alone
        ]
    assert [sorted(each.by_list) for each in result.clusters if each.representative == REPAIR] == [
        ["10", "2"]
    ]


def test_a_list_with_only_broad_terms_shows_its_best_and_never_a_root():
    genes = [f"g{at}" for at in range(300)]
    sizes = {"list_size": 400, "background_size": 20_000, "p_value": 1e-9}
    terms = [
        {"id": "GO:0005634", "genes": genes[:250], "term_size": 6_000, **sizes},
        {"id": "GO:0005737", "genes": genes[20:], "term_size": 11_000, **sizes},
        {"id": "GO:0005575", "genes": genes, "term_size": 6_100, **sizes},
    ]
    result = themes(terms=terms)
    assert [(each.label, each.flags) for each in result.clusters] == [("nucleus", ["broad"])]
    assert [(each.input, each.reason) for each in result.unplaced] == [("GO:0005575", "broad")]


def test_a_root_is_tested_and_not_reported():
    everything = analyse("enrich", genes=WELL_KNOWN.split(), alpha=1, correction="bonferroni").result
    assert not {term.id for term in everything.terms} & {"GO:0008150", "GO:0003674", "GO:0005575"}
    without = analyse(
        "enrich", genes=WELL_KNOWN.split(), max_term_size=len(genes_of("GO:0005575")) - 1
    ).result
    assert everything.tested_terms > without.tested_terms


def test_obsolete_terms_with_genes_stay():
    result = themes(terms=[{"id": "GO:0006379", "genes": list("abcdef"), "p_value": 1e-9}])
    assert [each.label for each in result.clusters] == ["mRNA cleavage"]


def test_terms_without_genes_give_the_parts_of_binary_cut():
    enriched = analyse("enrich", genes=planted(REPAIR, ANGIOGENESIS)).result.terms
    terms = [{"id": term.id, "p_value": term.p_value} for term in enriched]
    clusters = analyse("binary_cut", terms=terms).result.clusters
    assert any(each.parts for each in clusters)
    for each in (each for each in clusters if each.parts):
        assert sorted(term for part in each.parts for term in part.terms) == sorted(each.terms)
    expected = {frozenset(part.terms) for each in clusters for part in each.parts or [each]}
    assert {frozenset(each.terms) for each in themes(terms=terms).clusters} == expected


@pytest.mark.parametrize("kept", [("p_value", "term_size"), ()])
def test_no_order_changes_the_themes(kept):
    terms = as_table(planted(REPAIR, TRANSLATION), *kept)
    turned = [term | {"genes": term["genes"][::-1]} for term in random.Random(0).sample(terms, len(terms))]
    assert themes(terms=turned).clusters == themes(terms=terms).clusters


def test_every_export_keeps_what_the_enrichment_left_out():
    body = "\n".join([*WELL_KNOWN.split(), "NOSUCHGENE", "7515"])
    assert "NOSUCHGENE" in run(body, to="themes", format="csv").decode()
    book = openpyxl.load_workbook(io.BytesIO(run(body, to="themes", format="xlsx")))
    cells = {name: [cell for row in book[name].values for cell in row] for name in book.sheetnames}
    assert "NOSUCHGENE" in cells["Unplaced"]
    assert "genes_unknown" in cells["Warnings"]
    assert "DNA repair" in cells["Themes"]
    assert json.loads(run(body, to="themes"))["symbols"] == {"7515": "XRCC1"}


def test_terms_and_genes_do_not_mix():
    with pytest.raises(Invalid, match="either"):
        themes(genes=["TP53"], terms=[REPAIR])
    files = [part("data", "TP53\nATM", "a"), part("data", f"{REPAIR}\n{ANGIOGENESIS}", "b")]
    assert refusal(run, files, to="themes").code == "genes_or_terms"
    assert len(json.loads(run(json.dumps([REPAIR, ANGIOGENESIS]), to="themes"))["terms"]) == 2


@given(st.integers(0, 2**32))
def test_evidence_is_what_a_plain_count_gives(seed):
    rng = np.random.default_rng(seed)
    hits = rng.random((25, 80)) < rng.uniform(0.03, 0.4, (25, 1))
    hits[:, 0] |= ~hits.any(axis=1)
    counts = hits.sum(axis=1)
    sizes, rate = counts * rng.uniform(1.5, 12, 25), 0.02
    names = Names(np.ones(25), rng.random(25) < 0.7)
    found = explain(csr_array(hits), sizes, np.full(25, rate), names, 80)
    density = counts / sizes
    for term, evidence in zip(found.terms, found.evidence, strict=True):
        left, size = hits[term].copy(), sizes[term]
        for other in sorted(set(found.terms) - {term}, key=lambda each: -density[each]):
            size -= (left & hits[other]).sum() / max(density[other], density[term])
            left &= ~hits[other]
        assert evidence == pytest.approx(log_likelihood_ratio(float(left.sum()), size, rate), abs=1e-6)


def test_the_likelihood_ratio_is_the_binomial_s_and_can_be_undone():
    ratio = log_likelihood_ratio(12.0, 100.0, 0.02)
    assert ratio == pytest.approx(binom.logpmf(12, 100, 0.12) - binom.logpmf(12, 100, 0.02))
    hits, evidence = np.array([12.0]), np.array([ratio])
    assert implied_rates(hits, np.array([100.0]), evidence) == pytest.approx(0.02)
    assert implied_sizes(hits, 0.02, evidence) == pytest.approx(100)


@pytest.mark.parametrize("seed", range(5))
def test_a_dozen_genes_of_each_of_two_processes_give_those_two(seed):
    rng = random.Random(seed)
    genes = [gene for term in (ANGIOGENESIS, REPAIR) for gene in rng.sample(genes_of(term), 12)]
    assert {each.representative for each in themes(genes=genes).clusters} == {ANGIOGENESIS, REPAIR}


def test_of_two_terms_with_the_same_genes_the_more_precise_is_the_name():
    rows = "".join(f"g{at}\t{'GO:0007595' if at < 20 else 'GO:0006412'}\n" for at in range(400))
    result = json.loads(run("\n".join(f"g{at}" for at in range(15)), part("annotations", rows), to="themes"))
    assert [each["label"] for each in result["clusters"]] == ["lactation"]
