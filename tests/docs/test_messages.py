"""The page of errors and warnings, and the program that writes it."""

import re

import pytest

from docs.find_messages import Untold
from docs.make_messages import PAGE, current_page, page
from tests.support import ROOT

CLASSES = """
class Invalid(Refusal):
    status = 422
class Odd(Invalid): pass
"""


def rows_for(code, folder):
    (folder / "module.py").write_text(CLASSES + code)
    return re.findall(r"^\| `(.*) \|$", page([folder / "module.py"], []).replace("` |", " |"), re.M)


def test_the_page_is_current():
    assert PAGE.read_text("utf-8") == current_page(), "run `python -m docs.make_messages`"


def test_the_page_has_each_code_that_a_plain_search_finds():
    source = "".join(file.read_text("utf-8") for file in (ROOT / "service").rglob("*.py"))
    found = set(re.findall(r'(?:raise [A-Z]\w+|\.warn|\.fault|Notice)\(\s*"([a-z_]+)",', source))
    assert {"disk_full", "no_worker"} | found <= set(
        re.findall(r"^\| `(\w+)`", PAGE.read_text("utf-8"), re.M)
    )
    assert len(found) > 100


@pytest.mark.parametrize(
    ("code", "rows"),
    [
        ('Odd(detail=f"{len(x):,} of {a_few(names)}|", code="a")', ["a | 422 | ‹number› of ‹names›\\|"]),
        ('Notice("a" if x else "b", "Look.")', ["a | Look.", "b | Look."]),
        ('def f():\n code = "a"\n if x: code = "b"\n Notice(code, "Look.")', ["a | Look.", "b | Look."]),
        ('def f(self, code, why): Notice(code, f"Since {why}.")\nx.f("a", "so")', ["a | Since so."]),
        ('T = {1: ("a", "one")}\nfor _, (code, n) in T.items(): Notice(code, f"Of {n}.")', ["a | Of one."]),
        ("Notice(error.code, error.detail)", []),
    ],
)
def test_each_way_to_give_a_code(tmp_path, code, rows):
    assert rows_for(code, tmp_path) == rows


@pytest.mark.parametrize(
    "code",
    [
        'Invalid(f"bad_{kind}", "Look.")',
        "Invalid(*both)",
        'Notice(choose(), "Look.")',
        'Notice(row.code, "Look.")',
        'for code in imported: Notice(code, "Look.")',
        'def f(code="a"): Notice(code, "Look.")\nf()',
        'def f(code): Notice(code, "Look.")\npartial(f, "a")',
        'kind = Invalid if x else Odd\nkind("a", "Look.")',
        "from errors import Invalid as Bad",
        'class Own(Invalid):\n def __init__(self): super().__init__("a", "Look.")',
        'class Vague(Refusal): pass\nVague("a", "Look.")',
    ],
)
def test_a_code_that_cannot_be_told_stops_the_program(tmp_path, code):
    with pytest.raises(Untold, match=r"module.py:\d+"):
        rows_for(code, tmp_path)
