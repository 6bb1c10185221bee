"""More real tables of terms. Each expected value was read from the file's first row."""

import csv
import json

import pytest
from scipy.stats import hypergeom

from tests.readers.support import read, refusal, run

_ = None
# Rows of terms; and the first term's id, p-value, count of genes, and sizes k, K, n and N.
TABLES = {
    "more-tables/clusterprofiler-maize.txt": (492, "GO:0009765", 0.03094, 5, (5, 20, 179, 7706)),
    "more-tables/david-mixed-chart.txt": (87, "IPR003091", 0.7407, 4, (4, 30, 125, 11422)),
    "more-tables/goseq.tsv": (8707, "GO:0042600", 3.716e-34, 0, (35, 39, _, _)),
    "more-tables/gseapy-prerank.csv": (42, "HALLMARK_MTORC1_SIGNALING", 0, 28, (28, 57, _, _)),
    "more-tables/idep.csv": (30, "Translation", 1.608e-98, 282, (_, _, _, _)),
    "more-tables/panther-moss.txt": (45, "GO:0006097", 0.00276, 0, (3, 6, 301, 31335)),
    "more-tables/revigo-output.tsv": (85, "GO:0006109", 10**-1.37146, 0, (_, _, _, _)),
    "more-tables/shinygo-old.csv": (30, "Cellular response to decreased", 1.722e-8, 5, (_, 30, _, _)),
    "more-tables/topgo-aiptasia.txt": (300, "GO:0006457", 2.1e-5, 0, (24, 128, _, _)),
    "read-rightly/cluego_as.tsv": (27, "GO:0035176", 0.001675, 3, (3, _, _, _)),
    "read-rightly/fuma_GS.txt": (893, "NIKOLSKY_BREAST_CANCER_17Q11", 9.45e-17, 25, (25, 124, _, _)),
    "read-rightly/gorilla.xls": (32, "GO:0048518", 2.18e-8, 628, (628, 5006, 1436, 14444)),
    "read-rightly/gostats.tab": (1005, "GO:0006928", 0.01759, 0, (9, 344, _, _)),
    "read-rightly/great_shown.tsv": (2, "B cell receptor signaling pathway", 1.677e-9, 0, (25, 35, _, _)),
    "read-rightly/gseapy_enrich.txt": (50, "HALLMARK_ADIPOGENESIS", 0.1834, 12, (12, 200, _, _)),
    "read-rightly/gseapy_prerank.csv": (50, "HALLMARK_MYC_TARGETS_V1", 0, 149, (149, 198, _, _)),
    "read-rightly/ipa_canonical.txt": (113, "Role of Macrophages", 10**-0.405, 1, (_, _, _, _)),
    "read-rightly/kobas.txt": (7, "aaa03030", 0.08884, 1, (1, 16, _, _)),
    "read-rightly/limma_camera.csv": (700, "GO:0006302", 9.678e-108, 0, (_, 220, _, _)),
    "read-rightly/limma_fry.csv": (700, "GO:0000018", 3.091e-8, 0, (_, 106, _, _)),
    "read-rightly/limma_goana_de.csv": (100, "GO:0006302", 0, 0, (220, 220, _, _)),
    "read-rightly/limma_goana_top100.csv": (100, "GO:1903037", 0, 0, (249, 318, _, _)),
    "read-rightly/limma_mroast.csv": (700, "GO:0002292", 0.001913, 0, (_, 65, _, _)),
    "read-rightly/reactome.csv": (868, "R-HSA-3000171", 0.06132, 34, (33, 61, _, _)),
    "read-rightly/rgreat_bp.csv": (600, "GO:0090141", 0.7044, 0, (4, 15, _, _)),
    "read-rightly/sctoppr.tsv": (150, "GO:0030545", 1.256e-5, 59, (59, 662, 815, 19978)),
    "misread/cluego.xls": (27, "GO:0035176", 0.001675, 3, (3, _, _, _)),
    "misread/example_pathfindR_output.csv": (121, "hsa05415", 8.153e-15, 16, (_, _, _, _)),
    "misread/goseq.tsv": (3857, "GO_POSITIVE_REGULATION_OF_SEQUESTERING", 0.5396, 0, (2, 7, _, _)),
    "misread/homer_kegg.txt": (978, "ko05146", 1.741e-4, 13, (13, 104, 307, 7931)),
    "misread/ipa.txt": (113, "Role of Macrophages", 10**-0.405, 1, (_, _, _, _)),
    "misread/ipa_functions.txt": (444, "Arrest in differentiation of leukocytes", 7.39e-6, 4, (_, _, _, _)),
    "misread/magma_siletti.gsa.out": (461, "Cluster0", 0.65474, 0, (_, 16641, _, _)),
}


@pytest.fixture
def real(shared):
    return lambda name: (shared / "real-files" / name).read_bytes()


@pytest.mark.parametrize("name", TABLES)
def test_a_table_gives_its_terms(real, name):
    rows, id_, p_value, genes, sizes = TABLES[name]
    reading = read(real(name))
    first = reading.request.terms[0]
    assert (reading.tables[0].rows, reading.unplaced) == (rows, [])
    assert (first.id[: len(id_)], len(first.genes or ())) == (id_, genes)
    assert (10**first.log10_p if first.log10_p else first.p_value) == pytest.approx(p_value, rel=1e-3, abs=0)
    assert (first.hits, first.term_size, first.list_size, first.background_size) == sizes
    assert read(real(name), to="themes").request.terms == reading.request.terms


@pytest.mark.parametrize(
    "name", sorted(TABLES.keys() - {"misread/magma_siletti.gsa.out", "misread/goseq.tsv"})
)
def test_its_themes_account_for_every_term(real, name):
    found = json.loads(run(real(name), to="themes"))
    placed = {id_ for term in found["terms"] for id_ in term["inputs"] or [term["id"]]}
    left_out = {each["input"] for each in found["unplaced"]}
    assert placed == {term.id for term in read(real(name)).request.terms} - left_out
    assert not found["clusters"][0]["flags"]


def test_cell_types_without_genes_cannot_be_compared(real):
    assert refusal(run, real("misread/magma_siletti.gsa.out")).code == "no_genes"


def test_cluego_s_workbook_equals_its_text(real):
    assert (
        read(real("misread/cluego.xls")).request.terms
        == read(real("read-rightly/cluego_as.tsv")).request.terms
    )


def test_ipa_s_other_tables(real):
    whole = real("misread/ipa.txt")
    functions = read(whole, sheet="Diseases and Bio Functions").request.terms
    assert functions == read(real("misread/ipa_functions.txt")).request.terms
    first = read(whole, sheet="Upstream Regulators").request.terms[0]
    assert (first.id, first.p_value, first.genes) == ("IL17RC", 1.63e-3, ["STEAP4"])


@pytest.mark.parametrize(
    ("name", "raw_p"),
    [
        ("user-files/bingo.bgo", "p-value"),
        ("user-files/clusterprofiler-kegg.csv", "pvalue"),
        ("real-files/more-tables/clusterprofiler-maize.txt", "pvalue"),
        ("real-files/read-rightly/sctoppr.tsv", "PValue"),
        ("real-files/misread/homer_kegg.txt", "Enrichment"),
        ("parity/metascape/run-1.csv", "LogP"),
    ],
)
def test_the_sizes_give_the_tool_s_own_p_values(shared, name, raw_p):
    for term in read((shared / name).read_bytes(), p_column=raw_p).request.terms[:20]:
        expected = hypergeom.sf(term.hits - 1, term.background_size, term.term_size, term.list_size)
        assert (term.p_value or 10**term.log10_p) == pytest.approx(expected, rel=0.01, abs=0)


def test_david_s_fdr_can_be_chosen(shared):
    data = (shared / "user-files" / "david-chart.txt").read_bytes()
    percents = [float(row["FDR"]) for row in csv.DictReader(data.decode().splitlines(), delimiter="\t")]
    assert [100 * term.p_value for term in read(data, p_column="FDR").request.terms] == pytest.approx(
        percents, abs=0, rel=1e-9
    )
