"""Workbooks of Excel 97 to 2003."""

import datetime
import io
import random

import pytest
import xlwt

from termfold.errors import Refusal
from termfold.model.limits import Limits
from tests.readers.support import read, refusal, workbook

TERMS = [
    ["Table S1"],
    [],
    [None, "id", "p", "name"],
    [None, "GO:0006281", 1e-8, "repair"],
    [None, "GO:0006302", 1],
]


def xls(**sheets):
    book, sink, date = xlwt.Workbook(), io.BytesIO(), xlwt.easyxf(num_format_str="D-MMM")
    for name, rows in sheets.items():
        sheet = book.add_sheet(name)
        sheet.visibility = int(name == "hidden")
        for row, values in enumerate(rows):
            for column, value in enumerate(values):
                sheet.write(row, column, value, *[date] * isinstance(value, datetime.date))
    book.save(sink)
    return sink.getvalue()


def test_xls_reads_as_xlsx_does():
    assert read(xls(Empty=[], GO=TERMS)).request == read(workbook(Empty=[], GO=TERMS)).request
    genes = [[7157], ["ATM"], [datetime.date(2024, 9, 2)]]
    assert read(xls(A=genes), to="enrich").request.genes == ["7157", "ATM", "2024-09-02"]


def test_a_hidden_sheet_is_read_only_by_its_name():
    book = xls(GO=TERMS, hidden=TERMS[:-1])
    assert [len(read(book, **choice).request.terms) for choice in ({}, {"sheet": "Hidden"})] == [2, 1]
    assert refusal(read, book, sheet="other").code == "unknown_sheet"


def test_a_directory_that_is_out_of_order_is_no_obstacle():
    """ClueGO's files have one. Here a stream `A` is the right neighbour of `Workbook`, and not the left."""
    book = bytearray(xls(GO=TERMS))
    at = book.index("Workbook".encode("utf-16-le"))
    book[at + 128 : at + 256] = book[at : at + 128]
    book[at + 128 : at + 194] = "A".encode("utf-16-le").ljust(64, b"\0") + b"\4\0"
    book[at + 244 : at + 252] = b"\xfe\xff\xff\xff" + bytes(4)  # it is empty
    book[at + 72 : at + 76] = (2).to_bytes(4, "little")
    assert read(bytes(book)).request == read(xls(GO=TERMS)).request


def test_cluegos_own_file(shared):
    terms = read((shared / "real-files" / "misread" / "cluego.xls").read_bytes()).request.terms
    assert len({term.id for term in terms}) == 27


def test_a_far_cell_is_refused():
    far = xls(GO=[*TERMS, *[[]] * 5000, ["x"]])
    assert refusal(read, far, limits=Limits(cells=10_000)).code == "limit_exceeded"


@pytest.mark.parametrize("seed", range(3))
def test_a_damaged_file_is_read_or_refused_and_nothing_is_printed(seed, capfd):
    whole, dice, refused = xls(GO=TERMS), random.Random(seed), set()
    for _ in range(60):
        damaged = bytearray(whole)
        for _ in range(8):
            damaged[dice.randrange(8, len(whole))] = dice.randrange(256)
        try:
            read(bytes(damaged))
        except Refusal as error:
            refused.add(error.code)
    assert "bad_workbook" in refused
    assert tuple(capfd.readouterr()) == ("", "")
