"""`import termfold`: the client's functions, without a service."""

import inspect
import subprocess
import sys
import zipfile
from io import BytesIO

import httpx
import msgspec
import numpy as np
import pandas as pd
import pytest
from matplotlib.figure import Figure

import termfold
from termfold import steps
from termfold.analyses import ANALYSES
from termfold_client import Client
from tests.support import EXAMPLES

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")


def call(api, name):
    options = dict(EXAMPLES[name])
    data = options.pop(next(field for field in ("values", "terms", "genes") if field in options))
    return getattr(api, name)(data, **options)


@pytest.mark.parametrize("name", ANALYSES)
def test_a_script_can_swap_the_library_for_a_client(name, server, tmp_path):
    here, there = call(termfold, name), call(Client(server), name)
    encode = msgspec.json.Encoder(enc_hook=np.ndarray.tolist).encode
    assert encode(here) == encode(there)
    pd.testing.assert_frame_equal(here.to_pandas(), there.to_pandas())
    assert here._repr_html_() == there._repr_html_()
    for ending in ("tsv", "html"):
        saved = [each.save(tmp_path / f"{id(each)}.{ending}").read_bytes() for each in (here, there)]
        assert saved[0] == saved[1]
    for each in (here, there):
        assert isinstance(figure := each.figure(), Figure)
        assert figure._repr_png_().startswith(b"\x89PNG")


@pytest.mark.parametrize("name", ANALYSES)
def test_each_function_is_typed_and_explains_every_option(name):
    function = getattr(termfold, name)
    parameters = inspect.signature(function).parameters
    assert list(parameters) == list(inspect.signature(getattr(Client, name)).parameters)[1:]
    assert all(f"{each}: " in function.__doc__ for each in parameters)
    assert name in dir(termfold)


def test_saving_never_analyses_again(samples, tmp_path, monkeypatch):
    result = termfold.compress(pd.read_csv(samples / "expression.tsv", sep="\t"))
    monkeypatch.setattr(steps, "analyse", None)
    monkeypatch.setattr("termfold.analyses.compress.significant_nodes", None)
    monkeypatch.setattr("termfold.analyses.compress.choose", None)
    assert 'value="f1"' in result.save(tmp_path / "report.html").read_text()
    assert result.figure("cluster", cluster=1).get_size_inches().min() > 1


def test_results_chain_and_faults_are_the_client_s(samples, server):
    enriched = Client(server).enrich(samples / "repair.txt")
    assert len(termfold.kappa_hierarchical(enriched).terms) == len(enriched.terms)
    with pytest.warns(termfold.TermfoldWarning, match="1 unknown") as caught:
        termfold.binary_cut(["GO:0006281", "GO:9999999"])
    assert caught[0].filename == __file__
    with pytest.raises(termfold.InvalidInput, match="cutoff"):
        termfold.binary_cut(["GO:0006281"], cutoff=2)
    assert termfold.inspect([samples / "plant.obo"]).files[0].kind == "ontology"


def test_several_formats_come_from_one_request_as_a_zip(server):
    def post(format):
        return httpx.post(f"{server}/cluster/binary-cut?format={format}", json=EXAMPLES["binary_cut"])

    archive = zipfile.ZipFile(BytesIO(post("tsv,svg,xlsx").content))
    for name in ("tsv", "svg", "xlsx"):
        assert archive.read(f"result.{name}") == post(name).content
    assert post("tsv,cx2").status_code == 406


def test_it_loads_no_web_framework_and_starts_no_process():
    script = """
import sys, termfold
assert not {"numpy", "httpx"} & set(sys.modules)
termfold.binary_cut(["GO:0006281", "GO:0006302"])
import psutil
assert not {"litestar", "uvicorn"} & set(sys.modules) and not psutil.Process().children()
"""
    subprocess.run([sys.executable, "-c", script], check=True)
