"""Reading files in this process, as a request would, and making them."""

import io
from types import SimpleNamespace

import openpyxl
import pytest

from termfold import steps
from termfold.analyses import ANALYSES
from termfold.errors import Refusal
from termfold.formats.envelope import Part
from termfold.model.limits import Limits
from termfold.settings import Settings
from tests.support import run_job


def part(name, content, filename=None):
    return Part(name, filename, None, content.encode() if isinstance(content, str) else content)


def _parts(content, more):
    return [*(content if isinstance(content, list) else [part("data", content)]), *more]


def read(content, *more, to="binary_cut", limits=None, **options):
    """`content` is the body, or a list of `data` parts."""
    settings = Settings(limits=limits or Limits())
    job = steps.read(ANALYSES[to], _parts(content, more), list(options.items()), settings)
    return SimpleNamespace(request=job.request, **vars(job.contents))


def run(content, *more, to="binary_cut", settings=None, cache=None, **options):
    query = [(name, str(value)) for name, value in options.items()]
    return run_job(to, _parts(content, more), query, settings, cache)


def refusal(work, *arguments, **options):
    with pytest.raises(Refusal) as caught:
        work(*arguments, **options)
    return caught.value


def codes(reading):
    return [warning.code for warning in reading.warnings]


def tabs(text):
    """A table that is written here with ` | ` between its cells."""
    return "".join(
        line.strip().replace(" | ", "\t").removesuffix(" |") + "\n" for line in text.strip().split("\n")
    )


def workbook(**sheets):
    book, sink = openpyxl.Workbook(), io.BytesIO()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(sink)
    return sink.getvalue()
