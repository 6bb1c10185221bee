"""A long name is refused, whichever way it comes."""

import io
import json

import pyarrow as pa
import pytest

from tests.readers.support import part, read, refusal, run, workbook

NAME, GENE = 2_000, 10_000
TERM = {"id": "A", "genes": ["TP53"]}
MATRIX = {"genes": ["TP53", "ATM"], "values": [[1, 2, 3], [3, 1, 2]]}
OBO = "format-version: 1.2\n\n[Term]\nid: {}\nname: {}\nnamespace: {}\n"


def arrow(**columns):
    sink = io.BytesIO()
    with pa.ipc.new_stream(sink, (table := pa.table(columns)).schema) as writer:
        writer.write_table(table)
    return sink.getvalue()


# The analysis, the limit, and the parts or JSON fields that hold a name.
WAYS = {
    "a bare id": ("binary_cut", NAME, lambda x: {"terms": [x]}),
    "a term's id": ("binary_cut", NAME, lambda x: {"terms": [TERM | {"id": x}]}),
    "its name": ("themes", NAME, lambda x: {"terms": [TERM | {"name": x}]}),
    "its list": ("similarity", NAME, lambda x: {"terms": [TERM | {"list": x}]}),
    "its source": ("binary_cut", NAME, lambda x: {"terms": [TERM | {"source": x}]}),
    "a label": ("cluster", NAME, lambda x: {"terms": [TERM], "labels": [x]}),
    "a clustering": ("metrics", NAME, lambda x: {"terms": [TERM], "clusterings": {x: [1]}}),
    "a gene": ("enrich", GENE, lambda x: {"genes": [x]}),
    "a background": ("enrich", GENE, lambda x: {"genes": ["TP53"], "background": [x]}),
    "a ranked gene": ("enrich", GENE, lambda x: {"ranks": {x: 1}}),
    "a list": ("enrich", NAME, lambda x: {"lists": {x: ["TP53"]}}),
    "a list's gene": ("enrich", GENE, lambda x: {"lists": {"a": [x]}}),
    "a contrast": ("enrich", NAME, lambda x: {"gene_results": [{"name": x, "genes": ["TP53"]}]}),
    "its gene": ("enrich", GENE, lambda x: {"gene_results": [{"genes": [x]}]}),
    "a set": ("enrich", NAME, lambda x: {"gene_sets": {x: ["TP53"]}}),
    "a set's gene": ("enrich", GENE, lambda x: {"gene_sets": {"a": {"b": [x]}}}),
    "a source": ("enrich", NAME, lambda x: {"gene_sets": {x: {"b": ["TP53"]}}}),
    "a source's set": ("enrich", NAME, lambda x: {"gene_sets": {"a": {x: ["TP53"]}}}),
    "a set's name": ("enrich", NAME, lambda x: {"gene_sets": [TERM | {"name": x}]}),
    "a sample": ("compress", NAME, lambda x: MATRIX | {"samples": [x, "b", "c"]}),
    "a sample's group": ("compress", NAME, lambda x: MATRIX | {"sample_annotations": {"a": [x, 1, None]}}),
    "a table": ("binary_cut", NAME, lambda x: [part("data", f"ID,Name,FDR\nGO:0006281,{x},0.01")]),
    "a header of lists": ("binary_cut", NAME, lambda x: [part("data", f"a,{x}\nGO:0006281,GO:0006302")]),
    "a workbook": ("binary_cut", NAME, lambda x: [part("data", workbook(GO=[["ID", "FDR"], [x, 0.01]]))]),
    "Arrow": ("binary_cut", NAME, lambda x: [part("data", arrow(id=["A"], name=[x], genes=[["TP53"]]))]),
    "a matrix": ("compress", NAME, lambda x: [part("data", f"gene,{x},b,c\nTP53,1,2,3\nATM,3,1,2")]),
    "a gene list": ("enrich", GENE, lambda x: [part("data", f"TP53\nATM\n{x}")]),
    "a GMT's set": ("enrich", NAME, lambda x: [part("data", "TP53"), part("gmt", f"{x}\tna\tTP53")]),
    "a GMT's gene": ("enrich", GENE, lambda x: [part("data", "TP53"), part("gmt", f"a\tna\tTP53\t{x}")]),
    "an OBO's id": (
        "similarity",
        NAME,
        lambda x: [part("data", '["X:1"]'), part("obo", OBO.format(x, "a", "b"))],
    ),
    "an OBO's name": (
        "similarity",
        NAME,
        lambda x: [part("data", '["X:1"]'), part("obo", OBO.format("X:1", x, "b"))],
    ),
    "a namespace": (
        "similarity",
        NAME,
        lambda x: [part("data", '["X:1"]'), part("obo", OBO.format("X:1", "a", x))],
    ),
    "annotations": (
        "enrich",
        GENE,
        lambda x: [part("data", "TP53"), part("annotations", f"{x}\tGO:0006281", "a")],
    ),
}


@pytest.mark.parametrize("way", WAYS)
def test_a_name_may_reach_the_limit_and_not_pass_it(way):
    to, limit, holding = WAYS[way]

    def sent(length):
        return json.dumps(each) if isinstance(each := holding("x" * length), dict) else each

    read(sent(limit), to=to)
    fault = refusal(read, sent(limit + 1), to=to)
    assert (fault.status, f"limit of {limit:,}" in fault.detail, len(fault.detail) < 200) == (413, True, True)


@pytest.mark.parametrize("to", ["binary_cut", "themes"])
def test_a_term_s_gene(to):
    assert refusal(run, json.dumps([TERM | {"genes": ["x" * (GENE + 1)]}]), to=to).status == 413


def test_a_new_name_for_a_list():
    assert refusal(read, "GO:0006281", list_names="x" * (NAME + 1)).pointer == "/list_names"


def test_a_paragraph_in_a_gmt_file_is_no_name():
    (term, _) = read(f"A\t{'word ' * NAME}\tTP53\tATM\nB\tna\tTP53\tMYC\tFOS\n").request.terms
    assert (term.id, term.name) == ("A", None)
