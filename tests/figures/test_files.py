"""The files themselves: text stays text, and the same result gives the same bytes."""

import hashlib
import io
import os
import pickle
import re
import shutil
import subprocess
import sys
from xml.etree import ElementTree

import pytest
from PIL import Image

import termfold
from termfold.client import Client
from termfold.model.transfer import OutputOptions
from termfold.render.figures.choice import draw
from tests.figures.cases import AWKWARD, INTERFERON, gene_sets, kappa, outcome_of, ranking
from tests.support import ROOT, analyse

pytestmark = pytest.mark.filterwarnings("error")


def bars(kind):
    return draw(outcome_of("awkward names"), OutputOptions(figure="bars")).save(kind)


def test_names_stay_plain_text_in_svg():
    svg = ElementTree.fromstring(bars("svg"))
    tags = {element.tag.partition("}")[2] for element in svg.iter()}
    assert tags <= {"svg", "defs", "style", "g", "path", "text", "image"}
    assert set(AWKWARD[:4]) <= {element.text for element in svg.iter()}
    ids = [element.get("id") for element in svg.iter() if element.get("id")]
    assert len(set(ids)) == len(ids)
    assert all(re.fullmatch(r"(cluster-\d+-|figure_|patch_|text_)\d+", each) for each in ids)


def test_svg_text_is_anchored_and_names_a_fallback_font():
    for text in ElementTree.fromstring(bars("svg")).iter("{http://www.w3.org/2000/svg}text"):
        assert "'DejaVu Sans', 'Arial', sans-serif" in text.get("style")
        assert "text-anchor" in text.get("style")


@pytest.mark.skipif(not shutil.which("pdftotext"), reason="needs Poppler")
def test_pdf_holds_text_in_embedded_truetype():
    pdf = bars("pdf")
    text = subprocess.run(["pdftotext", "-", "-"], input=pdf, capture_output=True, check=True).stdout.decode()
    assert all(name in text for name in AWKWARD[:3])
    assert b"/FontFile2" in pdf
    assert b"/Type3" not in pdf


def test_png_is_fit_for_print_and_bounded():
    assert Image.open(io.BytesIO(bars("png"))).info["dpi"] == pytest.approx((300, 300), abs=0.1)
    largest = draw(outcome_of("many lists and clusters"), OutputOptions(figure="lists", top=100)).save("png")
    width, height = Image.open(io.BytesIO(largest)).size
    assert 10e6 < width * height <= 12e6


@pytest.mark.parametrize("figure", ["heatmap", "network", "bars", "dots", "scatter"])
def test_row_order_does_not_change_the_picture(figure):
    terms = gene_sets(AWKWARD[:4], 8, "ab")
    first, second = (
        draw(kappa(rows), OutputOptions(figure=figure)).save("png") for rows in (terms, terms[::-1])
    )
    assert first == second


@pytest.mark.parametrize("figure", ["scatter", "running_score"])
def test_the_order_of_tied_genes_does_not_change_the_picture(figure):
    first, second = (draw(ranking("themes", shuffle=seed), OutputOptions(figure=figure)) for seed in (1, 2))
    assert first.save("png") == second.save("png")


@pytest.mark.parametrize("width", [8.5, 18, 200])
def test_each_kind_of_file_is_as_wide_as_asked(width):
    svg, png, pdf = (
        draw(outcome_of("themes up and down"), OutputOptions(width=width)).save(kind)
        for kind in ("svg", "png", "pdf")
    )
    picture = Image.open(io.BytesIO(png))
    inches = [
        float(ElementTree.fromstring(svg).get("width").removesuffix("pt")) / 72,
        picture.width / picture.info["dpi"][0],
        float(re.search(rb"/MediaBox \[ 0 0 ([\d.]+)", pdf)[1]) / 72,
    ]
    assert inches == pytest.approx([width / 2.54] * 3, rel=2e-3)
    assert min(map(float, re.findall(rb"font-size: ([\d.]+)px", svg))) >= 6


def test_the_library_and_a_service_give_a_figure_that_wide(server):
    with Client(server) as client:
        for result in termfold.themes(INTERFERON), client.themes(INTERFERON):
            assert result.figure(width=12).get_figwidth() == pytest.approx(12 / 2.54)


def test_row_order_does_not_change_a_plain_heatmap():
    terms = gene_sets(AWKWARD[:4], 3)
    first, second = (
        draw(analyse("similarity", terms=rows), OutputOptions()).save("png") for rows in (terms, terms[::-1])
    )
    assert first == second


PROGRAM = """
import hashlib, pickle, sys
import termfold
from termfold.client import Client
from termfold.model.transfer import OutputOptions
from termfold.render.figures.choice import draw
outcome = pickle.load(sys.stdin.buffer)
for figure in "heatmap", "network", "scatter":
    for kind in "svg", "png", "pdf":
        print(hashlib.sha256(draw(outcome, OutputOptions(figure=figure)).save(kind)).hexdigest())
"""


def test_another_process_on_another_day_writes_the_same_bytes():
    outcome = outcome_of("lists without p")
    environment = os.environ | {"PYTHONHASHSEED": "7", "SOURCE_DATE_EPOCH": "86400"}
    theirs = subprocess.check_output(
        [sys.executable, "-c", PROGRAM], input=pickle.dumps(outcome), env=environment, cwd=ROOT
    )
    ours = [
        draw(outcome, OutputOptions(figure=f)).save(k)
        for f in ("heatmap", "network", "scatter")
        for k in ("svg", "png", "pdf")
    ]
    assert theirs.decode().split() == [hashlib.sha256(file).hexdigest() for file in ours]
