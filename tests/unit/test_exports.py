"""Each export, read back by a library that did not write it, and compared with the JSON result."""

import csv
import io
import json
import zipfile

import igraph
import numpy as np
import openpyxl
import pyarrow as pa
import pytest

from termfold.analyses import ANALYSES
from termfold.formats.envelope import Part
from termfold.render.showings import showing_of
from tests.support import EXAMPLES, analyse, run_job

NAMES = [
    "<script>alert(1)</script>",
    "=1+1",
    "$x^2$",
    "@SUM(A1)",
    "-2+3",
    " =A1",
    "{=A1}",
    "<r>&</r>",
    'a "b", ü🧬',
]
AWKWARD = [*NAMES, "https://example.org", "tab\tline\nnul\0\x1b\uffff", "-1.5e-3"]
SETS = {
    "terms": [
        {
            "id": f"set {n}",
            "name": name,
            "genes": [f"g{n // 4}{g}" for g in range(5)],
            "p_value": 10.0 ** -(n + 2),
        }
        for n, name in enumerate(AWKWARD)
    ]
}
TABLE = b"""ID,group,p.adjust,note,cluster_label,code,shift
GO:0006917,a,0.001,secondary id,mine,007,-1.5
GO:0006915,a,0.002,primary id,mine,008,2
GO:0006281,a,0.003,=cmd,mine,009,NA
GO:9999999,a,0.004,unknown id,mine,010,1
GO:0006281,b,0.005,again,mine,011,1
"""
BY_GROUP = [("list_column", "group")]


def export(operation, body, format, query=()):
    data = body if isinstance(body, bytes) else json.dumps(body).encode()
    return run_job(operation, [Part("data", None, None, data)], [*query, ("format", format)])


def as_json(operation, body, query=()):
    return json.loads(export(operation, body, "json", query))


def as_rows(operation, body, format="csv", query=()):
    text = export(operation, body, format, query).decode()
    return list(csv.DictReader(io.StringIO(text), delimiter={"csv": ",", "tsv": "\t"}[format]))


def as_arrow(operation, body, query=()):
    return pa.ipc.open_stream(export(operation, body, "arrow", query)).read_all()


def as_workbook(operation, body, query=()):
    return openpyxl.load_workbook(io.BytesIO(export(operation, body, "xlsx", query)))


def records(sheet):
    header, *rows = sheet.values
    return [dict(zip(header, row, strict=True)) for row in rows]


def with_a_stray(operation):
    body = dict(EXAMPLES[operation])
    field = "terms" if "terms" in body else "genes"
    body[field] = [*body[field], "GO:9999999"]
    if "values" in body:
        body["values"] = [*body["values"], [1, 1, 1, 1]]
    if "labels" in body:
        body["labels"] = [*body["labels"], "x"]
    if "clusterings" in body:
        body["clusterings"] = {name: [*labels, 1] for name, labels in body["clusterings"].items()}
    return body


@pytest.mark.parametrize("operation", ANALYSES)
def test_every_table_format_has_the_same_rows_and_the_unplaced_input(operation):
    body = with_a_stray(operation)
    result, table, rows = as_json(operation, body), as_arrow(operation, body), as_rows(operation, body)
    (stray,) = result["unplaced"]
    view = showing_of(ANALYSES[operation].result).table()

    rest = json.loads(table.schema.metadata[b"termfold"])
    assert rest == {name: value for name, value in result.items() if name not in view.holds}
    assert len(table) == len(result[view.holds[0]]) > 0

    first = table.column_names[0]
    assert [row[first] for row in rows[:-1]] == [str(value) for value in table[first].to_pylist()]
    assert (rows[-1][view.input_column], rows[-1]["unplaced"]) == ("GO:9999999", stray["reason"])
    assert as_rows(operation, body, "tsv") == rows

    workbook = as_workbook(operation, body)
    assert [list(row) for row in records(workbook[view.title])] == [list(row) for row in rows]
    assert [row["reason"] for row in records(workbook["Unplaced"])] == [stray["reason"]]
    assert [row["code"] for row in records(workbook["Warnings"])] == [
        each["code"] for each in result["warnings"]
    ]
    assert dict(workbook["Provenance"].values)["ontology_release"] == result["provenance"]["ontology_release"]


@pytest.mark.parametrize(
    ("operation", "body"),
    [
        ("similarity", ["GO:9999999"]),
        ("binary_cut", b"ID,pvalue\nGO:9999999,0.01\n"),
        ("kappa_hierarchical", ["GO:9999999"]),
        ("enrich", {"genes": ["TP53"], "alpha": 1e-30}),
        ("compress", EXAMPLES["compress"] | {"alpha": 1e-30}),
    ],
)
def test_an_empty_result_still_has_its_columns(operation, body):
    assert as_arrow(operation, body).column_names[0] in ("id", "gene")
    assert export(operation, body, "csv").startswith((b"id,", b"gene,"))
    assert "Provenance" in as_workbook(operation, body)


def test_the_matrix_is_exact_and_is_not_copied():
    body = EXAMPLES["similarity"]
    result, table = as_json("similarity", body), as_arrow("similarity", body)
    assert table.schema.field("similarity").type == pa.list_(pa.float64(), 6)
    assert table.to_pydict() == {"id": result["terms"], "similarity": result["matrix"]}
    rows = as_rows("similarity", body)
    assert [[float(row[id_]) for id_ in result["terms"]] for row in rows] == result["matrix"]

    computed = analyse("similarity", **body).result
    cells = showing_of(type(computed)).table().columns(computed)["similarity"].values
    assert np.shares_memory(cells.to_numpy(), computed.matrix)


def test_csv_has_each_sent_row_with_its_own_cells():
    rows, sent = (
        as_rows("binary_cut", TABLE, query=BY_GROUP),
        list(csv.DictReader(io.StringIO(TABLE.decode()))),
    )
    cluster = {term["id"]: str(term["cluster"]) for term in as_json("binary_cut", TABLE, BY_GROUP)["terms"]}
    assert [row["id"] for row in rows] == [
        "GO:0006915",
        "GO:0006915",
        "GO:0006281",
        "GO:9999999",
        "GO:0006281",
    ]
    assert [row["cluster"] for row in rows] == [cluster.get(row["id"], "") for row in rows]
    assert [row["unplaced"] for row in rows] == ["", "", "", "unknown", ""]
    for name in ["ID", "group", "p.adjust", "code", "shift"]:
        assert [row[name] for row in rows] == [row[name] for row in sent]
    assert {row["sent_cluster_label"] for row in rows} == {"mine"}
    assert rows[2]["note"] == "'=cmd"


def test_a_comparison_labels_the_row_of_a_secondary_id():
    rows = as_rows("compare", TABLE, query=[("methods", "binary_cut")])
    assert [bool(row["binary_cut"]) for row in rows] == [True, True, True, False, True]
    assert (rows[0]["id"], rows[0]["ID"]) == ("GO:0006915", "GO:0006917")


def test_arrow_has_a_row_per_term_with_sent_cells_and_a_p_value_per_list():
    table = as_arrow("binary_cut", TABLE, BY_GROUP).to_pydict()
    assert table["id"] == ["GO:0006915", "GO:0006281"]
    assert table["note"] == ["secondary id", "=cmd"]
    assert (table["p_value:a"], table["p_value:b"]) == ([0.001, 0.003], [None, 0.005])


def test_xlsx_has_sent_numbers_as_numbers_and_codes_as_text():
    rows = records(as_workbook("binary_cut", TABLE, BY_GROUP)["Terms"])
    assert [row["shift"] for row in rows] == [-1.5, 2, None, 1, 1]
    assert rows[0]["code"] == "007"


def test_a_summary_row_heads_each_group():
    body = EXAMPLES["kappa_hierarchical"]
    sheet, expected = as_workbook("kappa_hierarchical", body).worksheets[0], []
    result = as_json("kappa_hierarchical", body)
    terms = {term["id"]: term for term in result["terms"]}
    for group in result["clusters"]:
        expected.append((f"{group['id']}_Summary", group["representative"], group["p_value"], group["genes"]))
        members = [terms[id_] for id_ in group["terms"]]
        expected += [
            (f"{group['id']}_Member", term["id"], term["p_value"], term["genes"]) for term in members
        ]
    assert [(r["GroupID"], r["id"], r["p_value"], r["genes"].split(",")) for r in records(sheet)] == expected
    assert [sheet.row_dimensions[row].outlineLevel for row in (2, 3)] == [0, 1]


@pytest.mark.parametrize("format", ["csv", "tsv"])
def test_delimited_text_runs_no_formula_and_keeps_one_line_per_row(format):
    rows = as_rows("kappa_hierarchical", SETS, format)
    assert [row["name"] for row in rows] == [
        *("<script>alert(1)</script>", "'=1+1", "$x^2$", "'@SUM(A1)", "'-2+3", "' =A1", "{=A1}", "<r>&</r>"),
        *('a "b", ü🧬', "https://example.org", "tab line nul  \uffff", "-1.5e-3"),
    ]
    assert float(rows[0]["log10_p"]) == -2


def test_xlsx_holds_awkward_names_as_text():
    workbook = as_workbook("kappa_hierarchical", SETS)
    cells = [cell for sheet in workbook for row in sheet.iter_rows() for cell in row]
    assert not any(cell.data_type == "f" or cell.hyperlink for cell in cells)
    assert [row["name"] for row in records(workbook["Terms"])][: len(NAMES)] == NAMES


@pytest.mark.parametrize("letter", ["x", "🧬"])
def test_a_cell_past_excels_limit_continues_on_another_sheet(letter):
    genes = sorted(f"{letter * 9}{number}" for number in range(4000))
    workbook = as_workbook("kappa_hierarchical", [{"id": "big", "genes": genes}])
    start = next(cell for cell in workbook["Terms"][2] if "continued" in str(cell.value))
    rest = [
        row["continues"]
        for row in records(workbook["Long cells"])
        if row["cell"] == f"Terms!{start.coordinate}"
    ]
    assert (start.value.partition("…")[0] + "".join(rest)).split(",") == genes


def test_a_workbook_has_no_time_stamp():
    data = export("binary_cut", TABLE, "xlsx")
    archive = zipfile.ZipFile(io.BytesIO(data))
    assert {entry.date_time[0] for entry in archive.infolist()} == {1980}
    assert archive.read("docProps/core.xml").count(b">2000-01-01T00:00:00Z<") == 2
    assert data == export("binary_cut", TABLE, "xlsx")


def test_enrichment_as_a_table_clusters_like_its_json():
    body = with_a_stray("enrich")
    expected = as_json("kappa_hierarchical", as_json("enrich", body)["terms"])["clusters"]
    for format in ["arrow", "csv", "tsv", "xlsx"]:
        clusters = as_json("kappa_hierarchical", export("enrich", body, format))["clusters"]
        assert [cluster["terms"] for cluster in clusters] == [cluster["terms"] for cluster in expected], (
            format
        )


def edges_of(result):
    return {frozenset((edge["source"], edge["target"])): edge["kappa"] for edge in result["network"]["edges"]}


@pytest.mark.parametrize("body", [SETS, [SETS["terms"][0] | {"list": "<a b>"}], ["GO:9999999"]])
def test_graphml_reads_back(body, tmp_path):
    result, path = as_json("kappa_hierarchical", body), tmp_path / "network.graphml"
    path.write_bytes(export("kappa_hierarchical", body, "graphml"))
    graph = igraph.Graph.Read_GraphML(str(path))
    terms = {term["id"]: term for term in result["terms"]}
    assert [node["term_id"] for node in graph.vs] == result["network"]["nodes"]
    assert {frozenset(graph.vs[edge.tuple]["term_id"]): edge["kappa"] for edge in graph.es} == edges_of(
        result
    )
    for node in graph.vs:
        term = terms[node["term_id"]]
        assert (node["cluster"], node["p_value"]) == (term["cluster"], term["p_value"])
        assert node["name"] == term["name"] or "\0" in term["name"]


def test_cx2_declares_what_it_holds():
    result = as_json("kappa_hierarchical", SETS)
    descriptor, metadata, *blocks, status = json.loads(export("kappa_hierarchical", SETS, "cx2"))
    aspects = {name: items for block in blocks for name, items in block.items()}
    assert (descriptor["CXVersion"], status["status"][0]["success"]) == ("2.0", True)
    assert metadata["metaData"] == [
        {"name": name, "elementCount": len(items)} for name, items in aspects.items()
    ]

    types = {"string": str, "integer": int, "double": float, "list_of_string": list}
    declared, (style,) = aspects["attributeDeclarations"][0], aspects["visualProperties"]
    for aspect, mappings in [("nodes", style["nodeMapping"]), ("edges", style["edgeMapping"])]:
        for element in aspects[aspect]:
            assert all(
                type(value) is types[declared[aspect][name]["d"]] for name, value in element["v"].items()
            )
        for mapping in mappings.values():
            assert declared[aspect][mapping["definition"]["attribute"]]["d"] == mapping["definition"]["type"]

    ids = {node["id"]: node["v"]["term_id"] for node in aspects["nodes"]}
    assert {frozenset((ids[e["s"]], ids[e["t"]])): e["v"]["kappa"] for e in aspects["edges"]} == edges_of(
        result
    )
    assert len({(node["x"], node["y"]) for node in aspects["nodes"]}) == len(AWKWARD)
