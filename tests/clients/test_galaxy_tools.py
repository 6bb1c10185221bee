"""What can be checked of the Galaxy tools without Galaxy. check_galaxy.py runs them in a real one."""

import inspect
import json
import runpy
from xml.etree import ElementTree

import pandas as pd
import pytest

from termfold import __version__
from termfold_client import Client
from tests.support import ROOT

TOOLS = ROOT / "clients" / "galaxy"
PATHS = json.loads((ROOT / "openapi" / "openapi.json").read_bytes())["paths"]
OPTIONS = {
    option["name"]: option["schema"]
    for path in PATHS.values()
    for option in path.get("post", {}).get("parameters", [])
}
run_tool = runpy.run_path(str(TOOLS / "run_tool.py"))["main"]


def dataset(name, path):
    return {"element_identifier": name, "source_path": path and str(path)}


def test_the_forms_follow_the_api():
    methods = Client.themes, Client.binary_cut, Client.kappa_hierarchical, Client.enrich, Client.compress
    keywords = {name for method in methods for name in inspect.signature(method).parameters}
    pages = [ElementTree.parse(path) for path in TOOLS.glob("*.xml")]
    fields = [each for page in pages for each in page.iterfind(".//*[@label][@name]") if each.tag != "data"]
    assert {each.get("name") for each in fields} - keywords == {"analysis", "reference_source", "@NAME@"}
    for field in fields:
        schema = OPTIONS.get(field.get("name"), {})
        if "enum" in schema:
            assert sorted(option.get("value") for option in field) == schema["enum"]
        if "default" in schema and field.tag == "param":
            chosen = next((each for each in field if each.get("selected")), field)
            assert chosen.get("value", field.get("checked")) == str(schema["default"]).lower()
    assert f'"@TOOL_VERSION@">{__version__}<' in (TOOLS / "macros.xml").read_text()


def test_datasets_of_one_name_stay_two_lists(server, samples, tmp_path, monkeypatch):
    monkeypatch.setenv("TERMFOLD_URL", server)
    form = {
        "analysis": "enrich",
        "data": [dataset("KO/WT", samples / name) for name in ("repair.txt", "t_cell.txt")],
        "enrichment": {
            "sources": "GO:CC, GO:MF",
            "gmt": [],
            "background": dataset("None", None),
            "alpha": 0.01,
        },
    }
    (tmp_path / "form.json").write_text(json.dumps(form))
    run_tool(tmp_path / "form.json", tmp_path / "table.tsv")
    table = pd.read_csv(tmp_path / "table.tsv", sep="\t")
    assert (set(table["list"]), set(table["source"])) == ({"KO_WT", "KO_WT (2)"}, {"GO:CC", "GO:MF"})


def test_a_galaxy_without_a_service_says_so(monkeypatch):
    monkeypatch.delenv("TERMFOLD_URL", raising=False)
    with pytest.raises(SystemExit, match="administrator"):
        run_tool("form.json")
