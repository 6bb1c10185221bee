import pytest

from termfold.analyses import ANALYSES
from termfold.errors import NotAcceptable
from termfold.render.output import negotiate

CUT, KAPPA = ANALYSES["binary_cut"], ANALYSES["kappa_hierarchical"]


@pytest.mark.parametrize(
    ("accept", "name"),
    [
        (None, "json"),
        (" ", "json"),
        ("*/*", "json"),
        ("TEXT/CSV; charset=utf-8", "csv"),
        ("*/*, image/png", "png"),
        ("text/csv, application/json", "csv"),
        ("text/csv;q=0.5, application/json", "json"),
        ("image/*, image/svg+xml;q=0", "png"),
        ("application/graphml+xml, text/csv;q=.1", "csv"),
        ("text/html,application/xhtml+xml,application/xml;q=0.9,*/*;q=0.8", "html"),
        ("application/json, text/xml, application/xml, */*", "json"),
    ],
)
def test_accept_picks_the_format(accept, name):
    assert negotiate(CUT, None, accept).name == name


def test_a_name_overrides_accept():
    assert negotiate(KAPPA, "GraphML", "text/csv").name == "graphml"


@pytest.mark.parametrize(
    ("name", "accept"), [("cx2", None), ("docx", None), (None, "text/xml"), (None, "*/*;q=0")]
)
def test_a_refusal_lists_the_choices(name, accept):
    with pytest.raises(NotAcceptable, match="csv"):
        negotiate(CUT, name, accept)
