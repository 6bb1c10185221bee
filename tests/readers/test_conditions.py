"""Several tables of terms in one request."""

import csv
import io
import json
from collections import Counter

import openpyxl
import pyarrow as pa
import pytest

from tests.readers.support import codes, part, read, refusal, run, workbook

REPAIR, BREAKS, BEHAVIOUR, TRANSLATION = "GO:0006281", "GO:0006302", "GO:0007610", "GO:0006412"
APOPTOSIS, ITS_OLD_ID = "GO:0006915", "GO:0006917"
each_analysis = pytest.mark.parametrize("to", ["binary_cut", "kappa_hierarchical", "themes"])


def table(p_values, name="FDR"):
    return f"ID,{name}\n" + "".join(f"{id_},{p_value}\n" for id_, p_value in p_values.items())


def files(**texts):
    return [part("data", text, f"{name}.csv") for name, text in texts.items()]


def result(data, **options):
    return json.loads(run(data, **options))


def left_out(found):
    return [
        (each["input"], each.get("list"), each["reason"], each.get("p_value")) for each in found["unplaced"]
    ]


def rows_of(data, **options):
    return list(csv.DictReader(run(data, format="csv", **options).decode().splitlines()))


UNFILTERED = table({REPAIR: 0.001, BREAKS: 0.8, BEHAVIOUR: 0.2})


@each_analysis
@pytest.mark.parametrize("options", [{}, {"max_p": 0.01}])
def test_a_list_without_p_values_keeps_its_terms(to, options):
    found = result(files(a=UNFILTERED, b=f"{BREAKS}\n{TRANSLATION}\n"), to=to, **options)
    assert left_out(found) == [(BEHAVIOUR, "a", "not_significant", 0.2)]
    breaks = next(term for term in found["terms"] if term["id"] == BREAKS)
    assert {name: each["significant"] for name, each in breaks["by_list"].items()} == {"a": False, "b": True}
    assert (breaks["p_value"], breaks["p_values"]) == (None, {"a": 0.8, "b": None})
    assert {cluster["selectivity"] for cluster in found["clusters"]} == {None}
    assert found["provenance"]["options"]["max_p"] == options.get("max_p", 0.05)


def test_themes_go_by_genes_in_one_list_and_by_meaning_in_another():
    with_genes = f"ID,FDR,genes\n{TRANSLATION},1e-9,RPL3;RPL4;RPL5;RPS2;RPS3"
    found = result(files(a=with_genes, b=f"{REPAIR}\n{BREAKS}\n{BEHAVIOUR}"), to="themes")
    themes = {each["id"]: (sorted(each["terms"]), bool(each["weight"])) for each in found["clusters"]}
    assert {name: [themes[id_] for id_ in ids] for name, ids in found["by_list"].items()} == {
        "a": [([TRANSLATION], True)],
        "b": [([REPAIR, BREAKS], False), ([BEHAVIOUR], False)],
    }


def test_each_file_is_judged_by_itself_and_its_lists_together():
    found = result(files(a=UNFILTERED, b=table({REPAIR: 0.01, TRANSLATION: 0.2})))
    assert [term["id"] for term in found["terms"]] == [REPAIR, TRANSLATION]
    assert "is 0.05 for a." in found["warnings"][0]["detail"]
    assert found["provenance"]["options"]["max_p"] is None  # no one value would repeat this
    found = result(f"ID,list,FDR\n{REPAIR},a,0.01\n{BREAKS},a,0.8\n{TRANSLATION},b,0.2")
    assert [term["id"] for term in found["terms"]] == [REPAIR]


def test_a_list_with_nothing_significant_is_named():
    (warning,) = result(files(a=table({REPAIR: 0.01}), b=table({REPAIR: 0.06, BREAKS: 0.2})))["warnings"]
    assert (warning["code"], warning["detail"]) == ("list_not_significant", "No term has p ≤ 0.05 in: b.")


@each_analysis
def test_no_significant_term_is_the_first_warning(to):
    book = workbook(About=[["Notes"]], GO=[["ID", "FDR"], [REPAIR, 0.06], [BREAKS, 0.25]])
    found = result(book, to=to)
    assert [each["code"] for each in found["warnings"][:2]] == ["none_significant", "sheet_chosen"]
    assert len(found["terms"]) == 2


@each_analysis
def test_what_is_not_significant_does_not_count_for_its_cluster(to):
    data = files(a=table({REPAIR: 0.001, BREAKS: 0.9}), b=table({REPAIR: 0.8, BREAKS: 0.7}))
    found = result(data, to=to)
    (cluster,) = found["clusters"]
    assert (cluster["p_values"], cluster["counts"], cluster["selectivity"]) == (
        {"a": 0.001},
        {"a": 1, "b": 0},
        0.5,
    )
    assert left_out(found) == [(BREAKS, "b", "not_significant", 0.7), (BREAKS, "a", "not_significant", 0.9)]
    assert [
        (row["cluster"], row["significant_in_list"], row["unplaced"]) for row in rows_of(data, to=to)
    ] == [
        ("1", "true", ""),
        ("", "", "not_significant"),
        ("1", "false", ""),
        ("", "", "not_significant"),
    ]


def test_a_row_has_the_reason_of_its_own_list():
    data = files(a=table({REPAIR: 0.001, "GO:9999999": 0.01}), b=table({"GO:9999999": 0.8}))
    assert [row["unplaced"] for row in rows_of(data)] == ["", "unknown", "not_significant"]


def test_left_out_rows_of_json_keep_their_list_in_a_table():
    terms = [(REPAIR, "a", 0.001), (BREAKS, "a", 0.9), (BREAKS, "b", 0.7)]
    body = json.dumps([{"id": id_, "list": name, "p_value": p_value} for id_, name, p_value in terms])
    assert [(row["lists"], row["p_value:a"], row["p_value:b"]) for row in rows_of(body)[1:]] == [
        ("b", "", "0.7"),
        ("a", "0.9", ""),
    ]
    assert left_out(result(run(body, format="csv"))) == left_out(result(body))


@each_analysis
def test_each_list_has_its_own_direction_and_enrichment(to):
    text = f"ID,FDR,NES\n{REPAIR},{{}},{{}}"
    (term,) = result(files(KO=text.format(1e-9, -2.4), OE=text.format(1e-5, 1.9)), to=to)["terms"]
    assert {name: (each["direction"], each["nes"]) for name, each in term["by_list"].items()} == {
        "KO down": ("down", -2.4),
        "OE up": ("up", 1.9),
    }


def test_lists_named_up_and_down_keep_their_direction_among_several_files():
    text = f"ID,P.Up,P.Down\n{REPAIR},0.001,1"
    (term,) = result(files(a=text, b=text))["terms"]
    assert {name: each["direction"] for name, each in term["by_list"].items()} == {"a up": "up", "b up": "up"}


def test_a_named_column_applies_to_the_files_that_have_it():
    data = files(a=table({REPAIR: 0.001}), b=table({BREAKS: 0.02}, "Signif"), c=f"{REPAIR} {BREAKS}")
    assert [term.p_value for term in read(data, p_column="signif").request.terms] == [0.001, 0.02, None, None]
    fault = refusal(read, data, p_column="q")
    assert (fault.code, fault.pointer, "FDR, Signif" in fault.detail) == ("unknown_column", "/p_column", True)


def test_a_named_column_chooses_the_sheet():
    book = workbook(All=[["ID", "Name", "FDR"], [REPAIR, "x", 0.5]], Mine=[["ID", "Signif"], [BREAKS, 0.02]])
    assert [term.id for term in read(book, p_column="Signif").request.terms] == [BREAKS]


def test_lists_can_be_renamed():
    data = files(a=UNFILTERED, b=UNFILTERED)
    assert result(data, list_names="wild type,k.o.csv")["lists"] == ["k.o.csv", "wild type"]
    assert result(data, list_names="first")["lists"] == ["b", "first"]
    assert result(data[:1], list_names="only")["lists"] == ["only"]
    genes = files(a="TP53\nATM", b="MYC\nFOS")
    assert read(genes, to="themes", list_names="x,y").request.lists == {
        "x": ["TP53", "ATM"],
        "y": ["MYC", "FOS"],
    }
    assert codes(reading := read(genes[:1], to="enrich", list_names="x")) == []
    assert list(reading.request.lists) == ["x"]
    for names in ("x,y,z", "x,x", "b"):
        assert refusal(read, data, list_names=names).pointer == "/list_names"
    assert refusal(read, data, to="enrich", list_names="x,y").code == "not_genes"


@pytest.mark.parametrize(
    ("own_p", "old_p", "inputs", "out"),
    [
        (0.01, 0.001, [APOPTOSIS, ITS_OLD_ID], []),
        (0.8, 0.001, [APOPTOSIS, ITS_OLD_ID], []),
        (0.001, 0.8, [], [(ITS_OLD_ID, "induction of death", 0.8)]),
        (0.7, 0.8, None, [(ITS_OLD_ID, "induction of death", 0.8), (APOPTOSIS, "apoptosis", 0.7)]),
    ],
)
def test_an_id_keeps_its_own_name_and_p_value(own_p, old_p, inputs, out):
    found = result(
        f"Term,FDR\n{ITS_OLD_ID}~induction of death,{old_p}\n{APOPTOSIS}~apoptosis,{own_p}\n{REPAIR},0.01"
    )
    assert [(each["input"], each["name"], each["p_value"]) for each in found["unplaced"]] == out
    members = [(term["name"], term["inputs"]) for term in found["terms"] if term["id"] == APOPTOSIS]
    assert members == ([] if inputs is None else [("apoptosis", inputs)])


def test_a_secondary_id_does_not_name_its_term():
    (term,) = result(f"Term,FDR\n{ITS_OLD_ID}~induction of death,0.01")["terms"]
    assert (term["id"], term["name"], term["flags"][0]) == (APOPTOSIS, "apoptotic process", "secondary_id")


def page_files(shared, *names):
    return [part("data", (shared / "cases" / "page" / name).read_bytes(), name) for name in names]


@pytest.mark.parametrize("to", ["binary_cut", "themes"])
@pytest.mark.parametrize(
    ("names", "options"),
    [
        (["david_ifng.txt", "ids_only.txt"], {}),
        (["david_ifng.txt", "odd_p.csv"], {"p_column": "Signif"}),
        (["david_ifng.txt", "david_lps.txt"], {"p_column": "FDR"}),
        (["gsea_KO.tsv", "gsea_OE.tsv"], {}),
    ],
)
def test_every_row_of_real_conditions_is_in_its_list(shared, to, names, options):
    data = page_files(shared, *names)
    found, sent = result(data, to=to, **options), read(data, **options).request.terms
    term_of = {id_: term for term in found["terms"] for id_ in term["inputs"] or [term["id"]]}
    out = {(each["input"], each["list"]): each for each in found["unplaced"]}
    for row in sent:
        name = " ".join(filter(None, [row.list_name, row.direction]))
        assert ((row.id, name) in out) != (row.id in term_of)
        if said := out.get((row.id, name)):
            assert said.get("p_value") == row.p_value
            assert said["reason"] != "not_significant" or row.p_value > 0.05
        elif not term_of[row.id]["inputs"]:
            said = term_of[row.id]["by_list"][name]
            assert (said.get("p_value"), said.get("direction")) == (row.p_value, row.direction)


@pytest.mark.parametrize("to", ["binary_cut", "themes"])
def test_ids_beside_a_real_table_are_all_placed(shared, to):
    found = result(page_files(shared, "david_ifng.txt", "ids_only.txt"), to=to)
    assert {each["reason"] for each in found["unplaced"] if each["list"] == "ids_only"} <= {"obsolete"}
    assert sum("ids_only" in term["by_list"] for term in found["terms"]) > 110


@pytest.mark.parametrize("to", ["binary_cut", "themes"])
def test_david_s_rows_add_up_in_every_format(shared, to):
    data = (shared / "user-files" / "david-chart.txt").read_bytes()
    rows = list(csv.DictReader(data.decode().splitlines(), delimiter="\t"))
    own = {row["Term"][:10]: (row["Term"][11:], float(row["Benjamini"])) for row in rows}
    found = result(data, to=to)
    assert len(found["terms"]) + len(found["unplaced"]) == len(rows) == 237
    assert all((each["name"], each["p_value"]) == own[each["input"]] for each in found["unplaced"])
    assert all(
        (each["name"], each["p_value"]) == own[each["id"]] for each in found["terms"] if not each["inputs"]
    )

    expected = Counter(each["reason"] for each in found["unplaced"]) + Counter({"": len(found["terms"])})
    flat = rows_of(data, to=to)
    assert Counter(row["unplaced"] for row in flat) == expected
    assert all(row["name"] == row["Term"][11:] for row in flat if row["Term"].startswith(row["id"]))
    book = openpyxl.load_workbook(io.BytesIO(run(data, to=to, format="xlsx")))
    assert (book["Terms"].max_row - 1, book["Unplaced"].max_row - 1) == (237, len(found["unplaced"]))
    arrow = pa.ipc.open_stream(run(data, to=to, format="arrow")).read_all()
    assert len(arrow) + len(json.loads(arrow.schema.metadata[b"termfold"])["unplaced"]) == 237
