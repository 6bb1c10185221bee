"""One rule for the names of genes."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from termfold.analyses.genes.identity import GeneIndex
from termfold.model.common import Request
from termfold.reference.catalog import OwnReference, open_catalog
from termfold.reference.genes import AMBIGUOUS, UNKNOWN
from tests.readers.support import part, refusal, run
from tests.readers.test_own_reference import gaf, select
from tests.support import analyse

NCBI = ["ATP6", "ATP8", "COX1", "COX2", "COX3", "CYTB", "ND1", "ND2", "ND3", "ND4", "ND4L", "ND5", "ND6"]
HGNC = ["MT-" + name.replace("COX", "CO").replace("CYTB", "CYB") for name in NCBI]


def genes_of(**choice):
    return open_catalog(()).select(Request(**choice), OwnReference()).annotations.genes


@pytest.mark.parametrize(
    "name",
    [
        *["7157.0", " 7157.00", "TP53|7157", "?|7157", "ENSG00000141510.17|TP53", "sp|P04637|P53_HUMAN"],
        *["P04637-2", "UniProtKB:P04637", "ENSG00000141510.17_4", "ENSG00000141510.17_PAR_Y"],
        *[
            "TP53///ATM",
            "NOSUCH /// TP53",
            "P04637-2;Q13315",
            "p53;ATM",
            "TP53, ATM",
            "ND1x|7157",
            "HER2|7157",
        ],
    ],
)
def test_a_decorated_name_or_a_cell_of_several_is_one_gene(name):
    assert genes_of().symbols_of([name]) == ["TP53"]


@pytest.mark.parametrize("name", ["7157.5", "TP53-2", "TP53.1", "NOSUCH1;2", "|", "", "TP53 ATM"])
def test_what_only_resembles_a_name_is_unknown(name):
    assert genes_of().find([name]).tolist() == [UNKNOWN]


def test_a_shared_ensembl_id_is_the_gene_that_fits():
    ids = [f"ENSG00000{number}" for number in ("143384", "159216", "204209", "099977", "213999", "205571")]
    assert genes_of().symbols_of(ids) == ["MCL1", "RUNX1", "DAXX", "DDT", "MEF2B", "SMN2"]
    text = "".join(
        gaf(id_, symbol, "", "GO:0006281") for id_, symbol in zip("abc", ["A", "B", "A-B"], strict=True)
    )
    table = "gene,ensembl\na,E1\nquiet,E1\na,E2\nc,E2\na,E3\nb,E3\n"
    genes = select(annotations=text, gene_ids=table).annotations.genes
    assert genes.find(["E1", "E2", "E3"]).tolist() == [0, 0, AMBIGUOUS]


@pytest.mark.parametrize(("ontology", "official"), [("go-2026-01", HGNC), ("go-2022-07", NCBI)])
def test_both_spellings_of_mitochondrial_genes_work_in_both_releases(ontology, official):
    genes = genes_of(ontology=ontology)
    assert genes.symbols_of(NCBI) == genes.symbols_of(HGNC) == official


def test_cox2_is_not_mitochondrial_in_other_company():
    assert genes_of().find(["COX1", "COX2", "IL6"])[:2].tolist() == [AMBIGUOUS, AMBIGUOUS]
    assert genes_of(annotations="mouse").symbols_of(["COX1", "CYTB"]) == ["mt-Co1", "mt-Cytb"]


def test_an_alias_is_told():
    (warning,) = analyse("enrich", genes=["HER2", "EGFR", "GRB2"]).result.warnings
    assert (warning.code, "HER2 as ERBB2" in warning.detail) == ("genes_by_alias", True)


@given(st.lists(st.text("aA1.|;,/-_:()@", min_size=1, max_size=8), min_size=1, max_size=6, unique=True))
def test_an_own_id_matches_itself_whatever_it_holds(ids):
    text = "".join(gaf(id_, "", "", "GO:0006281") for id_ in ids)
    assert select(annotations=text).annotations.genes.symbols_of(ids) == ids
    assert len(set(GeneIndex(None, ids).find(ids).tolist()) - {UNKNOWN, AMBIGUOUS}) == len(ids)


def test_an_id_with_bars_does_not_take_its_sibling_s_terms():
    genes = select(annotations="TR21|c0_g1\tGO:0006281\nsp|P1|X\tGO:0006281\n").annotations.genes
    assert genes.find(["TR21|c0_g1", "TR21|c9_g9", "P1"]).tolist() == [0, UNKNOWN, 1]
    assert GeneIndex(None, ["TR21|c0_g1", "TR21"]).find(["TR21|c9_g9"]).tolist() == [UNKNOWN]
    assert GeneIndex(None, ["g1", "7"]).find(["x|G1", "7.0"]).tolist() == [1, 0]


def test_a_gene_under_two_databases_is_one_and_namesakes_in_one_stay_two():
    text = gaf("P1", "age-1", "", "GO:0006412").replace("DB", "UniProtKB", 1)
    text += "".join(
        gaf(*each, "", "GO:0006281") for each in [("W1", "age-1"), ("W2", "twin"), ("W3", "twin")]
    )
    annotations = select(annotations=text).annotations
    assert annotations.genes.find(["age-1", "P1", "W1", "twin"]).tolist() == [0, 0, 0, AMBIGUOUS]
    assert annotations.gene_terms[0, annotations.ontology.index["GO:0006412"]]


def test_where_case_tells_genes_apart_it_does_so_for_aliases():
    text = gaf("one", "dl", "", "GO:0006281") + gaf("other", "Delta", "", "GO:0006281", aliases="Dl|dl")
    assert select(annotations=text).annotations.genes.symbols_of(["dl", "Dl"]) == ["dl", "Delta"]


def test_gpad_is_refused_by_name():
    row = "MGI\tMGI:1\tenables\tGO:0003674\tMGI:2\tECO:0000307\t\t\t20100209\tMGI\n"
    for text in (row, f"!gpad-version: 2.0\n{row}"):
        assert "GPAD" in refusal(select, annotations=text).detail


@pytest.mark.parametrize(
    ("name", "ontology", "term", "hits", "p"),
    [
        ("uniprot_isoforms.txt", "go-2026-01", "GO:0006281", 8, 6.889e-13),
        ("ensembl_shared.txt", "go-2026-01", "GO:0006281", 10, 5.541e-13),
        ("mito_ncbi_names.txt", "go-2026-01", "GO:0006119", 13, 2.935e-29),
        ("mito.txt", "go-2022-07", "GO:0006119", 13, 6.672e-29),
    ],
)
def test_the_known_cases(shared, name, ontology, term, hits, p):
    terms = json.loads(run((shared / "cases" / name).read_bytes(), to="enrich", ontology=ontology))["terms"]
    found = next(each for each in terms if each["id"] == term)
    assert (found["hits"], found["raw_p_value"]) == (hits, pytest.approx(p, rel=1e-3, abs=0))


@pytest.mark.parametrize(
    ("genes", "annotations"),
    [("wb_genes.txt", "wb_cut.gaf"), ("interproscan_genes.txt", "interproscan_bars.tsv")],
)
def test_real_annotations_know_their_own_genes(shared, genes, annotations):
    folder = shared / "real-files" / "misread"
    body = json.dumps({"genes": (folder / genes).read_text().split()})
    result = json.loads(run(body, part("annotations", (folder / annotations).read_bytes()), to="enrich"))
    assert {each["reason"] for each in result["unplaced"]} <= {"unannotated"}
    assert result["lists"][0]["tested"]
