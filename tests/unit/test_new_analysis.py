"""The recipe of docs/contributing.md: types, a function and a record make a whole analysis."""

import json
import zipfile
from io import BytesIO

import pytest
from click.testing import CliRunner
from msgspec import Struct

from termfold.analyses import ANALYSES, Analysis, needs
from termfold.api.openapi import openapi_document
from termfold.cli.analysis import command_for
from termfold.model.common import Result
from termfold.model.outcome import Outcome
from termfold.model.terms import TermRequest
from termfold.render.output import formats_for
from tests.readers.support import run


class LengthsRequest(TermRequest, kw_only=True):
    """Terms to measure."""


class Length(Struct):
    id: str
    letters: int


class Lengths(Result, kw_only=True):
    """The length of each id."""

    lengths: list[Length]


def lengths(request, context):
    found = [Length(term.id, len(term.id)) for term in request.terms]
    return Outcome(Lengths(lengths=found, provenance=context.provenance(request)))


@pytest.fixture
def analysis(monkeypatch):
    record = Analysis(
        name="lengths",
        path="/lengths",
        summary="Count letters",
        request=LengthsRequest,
        result=Lengths,
        inputs=("terms",),
        example={"terms": [{"id": "GO:0006281"}]},
        function=lambda: lengths,
        need=needs.of_matrix,
    )
    monkeypatch.setitem(ANALYSES, record.name, record)
    return record


def test_it_has_a_path_a_command_and_every_format_that_needs_no_figure(analysis):
    assert "/lengths" in json.loads(openapi_document())["paths"]
    shown = CliRunner().invoke(command_for(analysis), ["-f", "tsv"], input="GO:0006281\n").stdout
    assert shown.splitlines() == ["id\tletters\tunplaced", "GO:0006281\t10\t"]
    names = [each.name for each in formats_for(analysis)]
    files = zipfile.ZipFile(BytesIO(run("GO:0006281\n", to="lengths", format=",".join(names))))
    assert names == ["json", "arrow", "csv", "tsv", "xlsx", "html"]
    assert b'<span class="steps"></span>' in files.read("result.html")
