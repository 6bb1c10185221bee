import gzip
import io
import json
import re
import tracemalloc
import zipfile

import httpx
import pytest
import xlsxwriter

from termfold.analyses import ANALYSES
from termfold.formats.envelope import Part, open_envelope, parts_of
from termfold.formats.query import option_fields
from termfold.model.limits import Limits
from tests.readers.support import part, read, refusal, workbook

SMALL = Limits(body_bytes=2**20)


def multipart(files, **fields):
    request = httpx.Request("POST", "http://127.0.0.1", files=files, data=fields)
    return request.read(), request.headers["content-type"]


def test_parts_are_sorted_into_files_and_options():
    files = [
        ("data", ("C:\\runs\\a.csv.gz", gzip.compress(b"x"))),
        ("data", ("a.tsv", b"y")),
        ("gmt", ("k.gmt", b"z")),
    ]
    body, kind = multipart(files, cutoff="0.7", annotations="mouse", format="csv", sheet="")
    parts = parts_of(gzip.compress(body), kind, "gzip", Limits())
    envelope = open_envelope(parts, [("exclude_evidence", "IEA, ND")], ANALYSES["binary_cut"], Limits())
    assert [(file.name, file.data) for file in envelope.files["data"]] == [("a", b"x"), ("a 2", b"y")]
    assert envelope.options == {"cutoff": 0.7, "annotations": "mouse", "exclude_evidence": ["IEA", "ND"]}
    assert (envelope.output.format, envelope.reference_files.gmt[0].name) == ("csv", "k")


def test_a_broken_body_is_refused():
    body, kind = multipart({"data": b"GO:0006281"})
    assert refusal(parts_of, body[:-10], kind, None, Limits()).code == "bad_multipart"
    assert refusal(parts_of, body, "multipart/form-data", None, Limits()).code == "bad_multipart"
    assert refusal(parts_of, body, kind, "br", Limits()).status == 415
    assert refusal(read, gzip.compress(b"GO:0006281")[:-6]).code == "bad_gzip"
    assert refusal(read, b"").code == "empty_body"
    assert refusal(read, "x", part("samples", "x")).code == "unknown_part"
    assert refusal(read, "x", part("obo", "x"), part("obo", "y")).code == "repeated_part"
    assert refusal(read, workbook(A=[["id"]])[:-40]).code == "bad_workbook"


def test_an_unknown_name_is_escaped_in_its_pointer():
    assert refusal(read, "x", part("up/down", "x")).pointer == "/up~1down"
    assert refusal(read, "x", **{"up/down": "x"}).pointer == "/up~1down"


@pytest.mark.parametrize(
    ("name", "value", "words"),
    [("cutof", "0.8", "Did you mean cutoff?"), ("cutoff", "2", "<= 1"), ("cutoff", "nan", "nan"),
     ("splitter", "pom", "pam, "), ("refine", "maybe", "bool"), ("terms", "x", "no option")],
)  # fmt: skip
def test_a_bad_option_is_named(name, value, words):
    fault = refusal(read, "GO:0006281", **{name: value})
    assert (fault.pointer, words in fault.detail) == (f"/{name}", True)


@pytest.mark.parametrize("operation", ANALYSES.values())
def test_each_option_has_one_meaning(operation):
    names = [field.name for field in option_fields(operation)]
    assert len(names) == len(set(names))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_json_is_known_without_its_type(encoding):
    request = read(' {"terms": ["GO:0006281"], "cutoff": 0.7}'.encode(encoding), refine="false").request
    assert (request.terms, request.cutoff, request.refine) == (["GO:0006281"], 0.7, False)


def test_json_that_says_so_is_never_read_as_a_table():
    assert refusal(read, [Part("data", None, "application/json; charset=utf-8", b"GO:0006281")]).status == 400


def test_the_fields_part_adds_to_a_table_or_to_json():
    fields = part("fields", json.dumps({"matrix": [[1, 0], [0, 1]], "cutoff": 0.6}))
    for data in ("a\nb", '{"terms": ["a", "b"]}'):
        request = read(data, fields).request
        assert (len(request.terms), request.matrix.shape, request.cutoff) == (2, (2, 2), 0.6)


def changed(book, member, change):
    """The workbook with one of its files changed."""
    source, sink = zipfile.ZipFile(io.BytesIO(book)), io.BytesIO()
    with zipfile.ZipFile(sink, "w", zipfile.ZIP_DEFLATED) as target:
        for name in source.namelist():
            target.writestr(name, change(source.read(name)) if member in name else source.read(name))
    return sink.getvalue()


def false_size():
    book = changed(workbook(A=[["id"], ["x"]]), "sheet1", lambda xml: xml + b" " * 2**25)
    size = zipfile.ZipFile(io.BytesIO(book)).getinfo("xl/worksheets/sheet1.xml").file_size
    return book.replace(size.to_bytes(4, "little"), (1000).to_bytes(4, "little"))


def shared_strings():

    sink = io.BytesIO()
    with xlsxwriter.Workbook(sink, {"in_memory": True}) as book:
        book.add_worksheet().write_column(0, 0, ["x" * 30_000] * 2_000)
    return sink.getvalue()


BOMBS = {
    "gzip": lambda: gzip.compress(b"GO:0006281\n" * 2**22, 1),
    "xlsx": lambda: changed(workbook(A=[["id"], ["x"]]), "sheet1", lambda xml: xml + b" " * 2**25),
    "xlsx with a false size": false_size,
    "xlsx with a far cell": lambda: changed(
        workbook(A=[["id"], ["x"]]), "sheet1", lambda xml: re.sub(rb'r="A2"', b'r="XFD1048576"', xml)
    ),
    "xlsx with one string in many cells": shared_strings,
}


@pytest.mark.parametrize("kind", BOMBS)
def test_what_inflates_past_the_limit_is_refused_in_little_memory(kind):
    data = BOMBS[kind]()
    assert len(data) < SMALL.body_bytes
    tracemalloc.start()
    fault = refusal(read, data, limits=SMALL)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert fault.code == ("bad_workbook" if "false" in kind else "limit_exceeded")
    assert peak < 2**23


def test_the_limit_is_for_all_parts_together():
    half = gzip.compress(b"GO:0006281\n" * 60_000)
    assert refusal(read, [part("data", half), part("data", half)], limits=SMALL).status == 413
