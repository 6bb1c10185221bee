# ruff: noqa: E501
import csv
import datetime
import gzip
import io
import json

import pyarrow as pa
import pytest
from hypothesis import given
from hypothesis import strategies as st

from termfold.formats.tables.cells import number
from termfold.formats.tables.terms.ids import split_id
from termfold.model.limits import Limits
from termfold.model.terms import Term
from tests.readers.support import codes, part, read, refusal, run, workbook

HEADER = ["ID", "Description", "pvalue", "p.adjust", "geneID"]
ROWS = [
    ["GO:0006281", "DNA repair", 1e-9, 1e-7, "TP53/NA/ATM"],
    ["GO:0006355", "régulation, DNA-templated", 0, 0, "PIP1;2/MYC"],
    ["hsa04110", "Cell cycle", 0.004, 0.025, "ATM/MYC"],
]
TERMS = [
    Term(id=id_, name=name, p_value=p, genes=genes.replace("NA/", "").split("/"))
    for id_, name, _, p, genes in ROWS
]


def saved(rows, **dialect):
    sink = io.StringIO()
    csv.writer(sink, **{"lineterminator": "\n"} | dialect).writerows(rows)
    return sink.getvalue()


CLEAN = saved([HEADER, *ROWS])
NUMBERED = [[at, *row] for at, row in enumerate(ROWS, 1)]
SAVED_AS = {
    "gzip": gzip.compress(CLEAN.encode()),
    "Windows": CLEAN.replace("\n", "\r\n").encode("cp1252"),
    "old Mac": CLEAN.replace("\n", "\r"),
    "Excel's UTF-8": CLEAN.encode("utf-8-sig"),
    "Excel's Unicode text": saved([HEADER, *ROWS], delimiter="\t").encode("utf-16"),
    "decimal commas": "sep=;\n" + saved([HEADER, *ROWS], delimiter=";").replace("0.0", "0,0"),
    "titles and empty rows": saved([["My results, 2024"], [], ["Terms:", 3], HEADER, [""] * 5, *ROWS, []]),
    "capitals": saved([[name.upper() for name in HEADER], *ROWS]),
    "short header": saved([HEADER, *NUMBERED], delimiter="\t"),
    "short header, padded": saved([[*HEADER, ""], *NUMBERED]),
    "unnamed notes": saved([[*HEADER, ""], *([*row, "seen"] for row in ROWS)]),
    "trailing separator": saved([HEADER, *([*row, ""] for row in ROWS)]),
    "Markdown": "".join(f"| {' | '.join(map(str, row))} |\n" for row in [HEADER, ["---"] * 5, *ROWS]),
    "xlsx": workbook(About=[["Made on", datetime.date(2024, 5, 1)]], GO=[["Table S1"], [], HEADER, *ROWS]),
}


@pytest.mark.parametrize("way", SAVED_AS)
def test_a_table_reads_the_same_however_it_was_saved(way):
    assert read(SAVED_AS[way]).request.terms == read(CLEAN).request.terms == TERMS


def test_the_result_names_the_columns_and_options_override_them():
    (table,) = read(CLEAN).tables
    assert table.columns == {"id": "ID", "name": "Description", "p_value": "p.adjust", "genes": "geneID"}
    assert (table.rows, table.available) == (3, HEADER)
    first = read(CLEAN, id_column="description", p_column="pvalue").request.terms[0]
    assert (first.id, first.p_value) == ("DNA repair", 1e-9)
    fault = refusal(read, CLEAN, p_column="q")
    assert (fault.pointer, "p.adjust" in fault.detail) == ("/p_column", True)


def test_unknown_column_names_can_be_chosen():
    text = "which,how sure,with\nsetA,0.01,TP53 ATM\nsetB,0.02,MYC ATM\n"
    assert "which, how sure, with" in refusal(read, text).detail
    assert codes(read(text, id_column="which")) == ["no_p_column"]
    terms = read(text, id_column="which", p_column="how sure", genes_column="with").request.terms
    assert terms[0] == Term(id="setA", p_value=0.01, genes=["TP53", "ATM"])


@pytest.mark.parametrize(
    ("cell", "id_", "name"),
    [
        ("GO:0006281~DNA repair", "GO:0006281", "DNA repair"),
        ("DNA repair (GO:0006281)", "GO:0006281", "DNA repair"),
        ("go_0006281", "GO:0006281", None),
        ("GO.0006281", "GO:0006281", None),
        ("https://example.org/term/GO%3A0006281", "GO:0006281", None),
        ("http://purl.obolibrary.org/obo/HP_0000118", "HP:0000118", None),
        ("DNA REPAIR%REACTOME%R-HSA-73894.3", "R-HSA-73894", "DNA REPAIR"),
        ("Path:hsa04110 Cell cycle", "hsa04110", "Cell cycle"),
        ("DNA Repair R-HSA-73894", "R-HSA-73894", "DNA Repair"),
        ("KEGG:04110", "KEGG:04110", None),
        ("KW-0227~DNA damage", "KW-0227", "DNA damage"),
        ("GO:00062810", "GO:00062810", None),
        ("GOBP_DNA_REPAIR", None, None),
        ("top 5% vs 10% of cells", None, None),
    ],
)
def test_ids_are_found_inside_names(cell, id_, name):
    assert split_id(cell) == (id_, name)


def test_two_sets_with_one_id_in_their_labels_stay_two():
    terms = read("id,genes\nGO:0006281_up,A;B\nGO:0006281_down,C;D\n").request.terms
    assert len({term.id for term in terms}) == 2


@pytest.mark.parametrize(
    ("cell", "value"),
    [("< 1e-30", 1e-30), ("0,001", 0.001), ("1,5E-3", 0.0015), (".50", 0.5), ("1.2×10⁻³", 0.0012), ("5%", 0.05),
     ("−2.5", -2.5), ("1,234.5", 1234.5), ("1.234,5", 1234.5), ("1_0", None), ("1,2,3", None), ("e5", None)],
)  # fmt: skip
def test_numbers(cell, value):
    assert number(cell) == value


@given(st.floats(allow_nan=False))
def test_any_float_reads_back_with_either_decimal_mark(value):
    assert number(repr(value)) == number(repr(value).replace(".", ",")) == value


@pytest.mark.parametrize(
    "text",
    ["GO:0006281\nGO:0006412\n", "GO:0006281, GO:0006412", "GO:0006281 GO:0006412", "id\nGO:0006281\nGO_0006412",
     '"x"\n"1" "GO:0006281"\n"2" "GO:0006412"\n', 'c("GO:0006281", "GO:0006412")', '["GO:0006281", "GO:0006412"]',
     "% a comment\nGO:0006281 0.01\nGO:0006412   1e-4\n", "GO:0006281 DNA repair\nGO:0006412 translation"],
)  # fmt: skip
def test_bare_lists(text):
    assert [getattr(term, "id", term) for term in read(text).request.terms] == ["GO:0006281", "GO:0006412"]


def test_without_a_header_cells_tell_their_roles():
    first, second = read("GO:0006281,0.01,A;B,up\nGO:0006412,0.02,A;C,down\n").request.terms
    assert first == Term(id="GO:0006281", p_value=0.01, genes=["A", "B"], direction="up")
    assert second.direction == "down"


@pytest.mark.parametrize("name", ["my FDR (two-sided)", "P-value (FDR)", "p-value (corrected)"])
def test_an_adjusted_p_value_is_preferred_under_a_new_name(name):
    (term,) = read(f"Term,P-value,{name}\nGO:0006281,0.001,0.01\n").request.terms
    assert term.p_value == 0.01


def test_a_list_of_names_keeps_its_commas_and_spaces():
    names = [
        "DNA repair",
        "regulation of transcription, DNA-templated",
        "cell cycle",
        "interleukin 6 production",
    ]
    assert [term.id for term in read("\n".join(names)).request.terms] == names


def test_a_column_of_ids_for_each_list():
    terms = read("a,b\nGO:0006281,GO:0006412\nGO:0006302,\n").request.terms
    assert [(term.id, term.list_name) for term in terms] == [
        ("GO:0006281", "a"),
        ("GO:0006412", "b"),
        ("GO:0006302", "a"),
    ]


def test_gmt_as_data():
    terms = read("A\tfirst set\tTP53\tATM\tSET\nB\tna\tTP53\tMYC\n").request.terms
    assert terms == [
        Term(id="A", name="first set", genes=["TP53", "ATM", "SET"]),
        Term(id="B", genes=["TP53", "MYC"]),
    ]


def test_rows_that_are_no_terms_are_reported():
    reading = read(
        CLEAN + "NA,NA,NA,NA,NA\nUnclassified (UNCLASSIFIED),,0,0,\nMade with some tool\nTotal,,,3,\n"
    )
    assert reading.request.terms == TERMS
    inputs = ["row 5", "Unclassified (UNCLASSIFIED)", "Made with some tool", "Total"]
    assert [(each.input, each.reason) for each in reading.unplaced] == [
        (each, "not_a_term") for each in inputs
    ]
    assert len(reading.sent.table) == len(reading.sent.ids) == 7


@pytest.mark.parametrize(
    ("header", "cells", "directions"),
    [("NES", ["1.5", "-2"], ["up", "down"]), ("Phenotype", ["+1", "-1"], ["up", "down"]),
     ("Phenotype", ["1", "1"], [None, None]), ("enrichment", ["e", "p"], ["enriched", "depleted"]),
     ("enrichment", ["e", "e"], [None, None]), ("Regulation", ["Activated", "-"], ["up", None]),
     ("sign", ["+", "-"], ["up", "down"]), ("over/under", ["+", "-"], ["enriched", "depleted"])],
)  # fmt: skip
def test_direction(header, cells, directions):
    terms = read(f"id,{header}\nGO:0006281,{cells[0]}\nGO:0006412,{cells[1]}\n").request.terms
    assert [(term.direction, term.list_name) for term in terms] == [(each, None) for each in directions]


def test_several_files_or_sheets_are_several_lists():
    files = read([part("data", CLEAN, "results/wt.csv"), part("data", SAVED_AS["gzip"], "ko.csv.gz")])
    sheets = read(workbook(wt=[HEADER, *ROWS], ko=[HEADER, *ROWS]))
    for reading in (files, sheets):
        assert [term.list_name for term in reading.request.terms] == ["wt"] * 3 + ["ko"] * 3
        assert reading.sent.table["list"].to_pylist() == ["wt"] * 3 + ["ko"] * 3
    assert read(workbook(wt=[HEADER, *ROWS[:1]], ko=[HEADER, *ROWS]), sheet="KO").request.terms == TERMS
    assert refusal(read, SAVED_AS["xlsx"], sheet="other").detail.endswith("About, GO.")


def test_one_list_may_have_no_terms():
    reading = read([part("data", CLEAN, "wt.csv"), part("data", saved([HEADER]), "ko.csv")])
    assert ([term.list_name for term in reading.request.terms], codes(reading)) == (
        ["wt"] * 3,
        ["empty_table"],
    )


def test_a_column_of_cluster_numbers_is_no_list_unless_terms_repeat():
    text = "ID,Cluster\nGO:0006281,1\nGO:0006412,2\n"
    assert [term.list_name for term in read(text).request.terms] == [None, None]
    assert [term.list_name for term in read(text + "GO:0006281,2").request.terms] == ["1", "2", "2"]


def test_own_labels():
    text = "id,mine,cluster\nGO:0006281,x,1\nTotal,,\nGO:0006412,y,1\n"
    assert read(text, to="cluster", cluster_columns="mine").request.labels == ["x", "y"]
    assert read(text, to="metrics").request.clusterings == {"cluster": ["1", "1"]}
    assert list(read(text, to="metrics", cluster_columns="mine,cluster").request.clusterings) == [
        "mine",
        "cluster",
    ]
    assert refusal(read, text, cluster_columns="mine").pointer == "/cluster_columns"
    assert refusal(read, CLEAN, to="metrics").pointer == "/cluster_columns"


@pytest.mark.parametrize(
    "text",
    ["id,GO:0006281,b\nGO:0006281,1,0.5\nb,0.25,1\n", '"GO.0006281"\t"b"\n"GO:0006281"\t1\t0.5\n"b"\t0.25\t1\n',
     "A title\n;B;GO:0006281;note\nGO:0006281;0,5;1;x\nb;1;0,25;y\n"],
)  # fmt: skip
def test_a_square_table_is_a_similarity_matrix(text):
    request = read(text).request
    assert [term.id for term in request.terms] == ["GO:0006281", "b"]
    assert request.matrix.tolist() == [[1, 0.5], [0.25, 1]]
    assert refusal(read, text, to="kappa_hierarchical").code == "not_a_term_table"


def test_a_matrix_that_is_not_square_names_the_term():
    assert "fails for c" in refusal(read, "id,a,b,c\na,1,0,0\nb,0,1,0\n").detail


def test_arrow_keeps_its_types():
    table = pa.table(
        {"id": ["A", "B"], "genes": [["x y", "z;1"], ["NA"]], "p_value": [1e-300, None], "n": [1, 2]}
    )
    sink = io.BytesIO()
    with pa.ipc.new_stream(sink, table.schema) as writer:
        writer.write_table(table)
    reading = read(sink.getvalue())
    assert reading.request.terms == [
        Term(id="A", genes=["x y", "z;1"], p_value=1e-300),
        Term(id="B", genes=[]),
    ]
    assert reading.sent.table == table


def test_genes_that_became_dates_are_reported():
    (warning,) = read('id,genes\nA,"TP53,OCT-4,2-Sep"\nB,2024-03-01\n').warnings
    assert warning.code == "genes_are_dates"
    assert ": 2-Sep, 2024-03-01." in warning.detail


@pytest.mark.parametrize(
    ("text", "code", "pointer"),
    [
        (CLEAN.replace("0.025", "1.5"), "bad_p_value", "/data/4"),
        (CLEAN.replace("0.025", "#DIV/0!"), "bad_p_value", "/data/4"),
        (CLEAN.replace("Cell cycle", "Cell, cycle"), "ragged_rows", "/data/4"),
        (CLEAN.replace("DNA repair", '"DNA repair'), "unclosed_quote", "/data/2"),
        ("ID,Name,fdr\nGO:0006281,a, b,0.01\nGO:0006412,c, d,0.02\n", "ragged_rows", "/data/2"),
        ("ID;fdr;genes\nGO:0006281;0,01;A;B;C\nGO:0006412;0,02;A;B\n", "ragged_rows", "/data/2"),
        ("ID,pvalue\n", "no_terms", "/data"),
        (" \n\n", "empty_file", "/data"),
        ("<!DOCTYPE html><p>Log in", "not_a_table", "/data"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", "not_text", "/data"),
        ("format-version: 1.2\n", "wrong_kind", "/data"),
    ],
)
def test_a_fault_is_named_with_its_line(text, code, pointer):
    fault = refusal(read, text)
    assert (fault.code, fault.pointer) == (code, pointer)


def test_too_many_rows():
    for text in (CLEAN, "GO:0000001 GO:0000002 GO:0000003"):
        assert refusal(read, text, limits=Limits(term_rows=2)).status == 413


def clusters(result):
    fields = ("terms", "p_value", "p_values", "genes")
    return [[cluster[name] for name in fields] for cluster in json.loads(result)["clusters"]]


TWO_LISTS = "id,list,fdr,genes\nGO:0006281,a,1e-5,TP53;ATM\nGO:0006281,b,0.01,ATM\nGO:0006412,b,0.02,MYC\nGO:1,a,0.01,X"


@pytest.mark.parametrize("kind", ["csv", "tsv", "xlsx", "arrow"])
def test_our_own_outputs_read_back(kind):
    assert clusters(run(run(TWO_LISTS, format=kind))) == clusters(run(TWO_LISTS))

    genes = "TP53 ATM ATR BRCA1 BRCA2 CHEK1 CHEK2 RAD51 NBN MRE11 nothing"
    expected = json.loads(run(genes, to="enrich"))["terms"]
    terms = read(run(genes, to="enrich", format=kind)).request.terms
    assert [(term.id, term.genes) for term in terms] == [(term["id"], term["genes"]) for term in expected]
    assert [term.p_value for term in terms] == pytest.approx([term["p_value"] for term in expected])

    matrix = json.loads(run(TWO_LISTS, to="similarity"))
    request = read(run(TWO_LISTS, to="similarity", format=kind)).request
    assert [term.id for term in request.terms] == matrix["terms"]
    assert request.matrix.ravel().tolist() == pytest.approx(
        [cell for row in matrix["matrix"] for cell in row]
    )


@pytest.mark.parametrize(
    "title", ["My favourite terms", "Table S3. Terms enriched, 2024", "Upregulated", "x"]
)
def test_a_title_above_bare_ids_is_their_header(title):
    reading = read(f"{title}\nGO:0006281\nGO:0006302\n")
    assert [term.id for term in reading.request.terms] == ["GO:0006281", "GO:0006302"]
    assert reading.tables[0].columns == {"id": title}


@pytest.mark.parametrize("text", ["GO: 62810\nGO:0006281\nGO:0006302", "cell cycle\nGO:0006281\nDNA repair"])
def test_a_first_term_is_no_title(text):
    assert len(read(text).request.terms) == 3


def test_labels_that_share_what_looks_like_an_id_stay_apart():
    text = "id\tgenes\nmod00001 up\ta,b\nmod00001 down\tc,d\nhsa04110 Cell cycle\te\nhsa04110:cell cycle\tf"
    assert [term.id for term in read(text).request.terms] == [
        "mod00001 up",
        "mod00001 down",
        *["hsa04110"] * 2,
    ]


@pytest.mark.parametrize("gene", ["HGNC:11998", "MGI:MGI:98834"])
def test_a_colon_in_a_gene_id_splits_nothing(gene):
    assert read(f"id\tgenes\nGO:0006281\t{gene}\nGO:0006302\t{gene}").request.terms[0].genes == [gene]
