"""Figures show what the result says."""

import base64
import io
import re
import tracemalloc
from dataclasses import replace
from itertools import combinations
from xml.etree import ElementTree

import numpy as np
import pytest
from matplotlib.colors import to_rgb
from matplotlib.patches import PathPatch
from msgspec import structs
from PIL import Image

from termfold.analyses import ANALYSES
from termfold.errors import Invalid
from termfold.model.transfer import OutputOptions
from termfold.render.figures.choice import draw, figures_of
from termfold.render.figures.parts import palette
from termfold.render.showings import showing_of
from termfold.render.wording import p_text
from tests.figures.cases import expression, outcome_of

SVG = "{http://www.w3.org/2000/svg}"


def svg_of(case, **options):
    return ElementTree.fromstring(draw(outcome_of(case), OutputOptions(**options)).save("svg"))


def words_of(svg):
    return " ".join(text.text or "" for text in svg.iter(f"{SVG}text"))


def marked(svg, what):
    found = (re.fullmatch(rf"{what}-(\d+)-\d+", element.get("id", "")) for element in svg.iter())
    return {int(match[1]) for match in found if match}


def shapes(figure, cluster):
    mine = (a for a in figure.artists if (a.get_gid() or "").startswith(f"cluster-{cluster.id}-"))
    return [artist.get_path().get_extents() for artist in mine if isinstance(artist, PathPatch)]


def first_image(svg):
    data = next(svg.iter(f"{SVG}image")).get("{http://www.w3.org/1999/xlink}href").partition(",")[2]
    return np.array(Image.open(io.BytesIO(base64.b64decode(data))).convert("RGB")).astype(int)


def test_every_operation_has_figures():
    assert all(showing_of(operation.result).figure_names for operation in ANALYSES.values())


@pytest.mark.parametrize(
    ("case", "names"),
    [
        ("50 terms", "heatmap tree treemap bars dots scatter"),
        ("own labels", "heatmap treemap bars dots scatter"),
        ("awkward names", "bars dots lists network network_p scatter heatmap tree treemap"),
        ("lists without p", "bars dots lists network scatter heatmap tree treemap"),
        ("themes of one list", "dots bars scatter treemap"),
        ("themes up and down", "bars dots lists scatter treemap"),
        ("themes of a ranking", "bars dots lists scatter treemap running_score"),
        ("themes of rankings", "dots lists bars scatter treemap running_score"),
        ("themes of markers", "dots lists bars scatter treemap"),
        ("themes without genes", "bars dots scatter treemap"),
        ("themes of lists without genes", "lists bars dots scatter treemap"),
        ("enriched", "bars dots"),
        ("enriched markers", "dots bars"),
        ("enriched ranking", "bars dots running_score"),
        ("modules", "dendrogram cluster"),
        ("no module", "dendrogram"),
        ("one clustering", "scores"),
    ],
)
def test_a_result_offers_what_its_data_allow(case, names):
    assert [figure.name for figure in figures_of(outcome_of(case))] == names.split()


@pytest.mark.parametrize(
    ("case", "options", "code", "says"),
    [
        ("50 terms", {"figure": "pie"}, "unknown_figure", "heatmap, tree, treemap, bars, dots, scatter."),
        ("50 terms", {"figure": "lists"}, "unsuitable_figure", "two lists.*heatmap, tree"),
        ("50 terms", {"cluster": 1}, "unsuitable_figure", "Leave `cluster` out"),
        ("themes of one list", {"cluster": 1}, "unsuitable_figure", "a ranking of genes.*dots, bars"),
        ("themes of a ranking", {"cluster": 99}, "unknown_cluster", "no theme 99.*from 1 to 5"),
        ("modules", {"cluster": 99}, "unknown_cluster", "from 1 to 4"),
        ("no module", {"figure": "cluster"}, "unsuitable_figure", "significant cluster.*dendrogram"),
    ],
)
def test_a_refusal_lists_the_choices(case, options, code, says):
    with pytest.raises(Invalid, match=says) as refusal:
        svg_of(case, **options)
    assert refusal.value.code == code


def test_an_empty_result_says_so_in_any_figure():
    assert "No terms to show" in words_of(svg_of("no term placed", figure="tree"))


@pytest.mark.parametrize(
    "figure", ["heatmap", "tree", "treemap", "bars", "dots", "lists", "network", "scatter"]
)
def test_each_cluster_is_named_or_counted(figure):
    result = outcome_of("many lists and clusters").result
    svg = svg_of("many lists and clusters", figure=figure, top=7)
    labelled = [g for g in svg.iter(f"{SVG}g") if g.find(f"{SVG}text") is not None]
    named = set().union(*(marked(group, "cluster") for group in labelled))
    rest = [cluster.size for cluster in result.clusters if cluster.id not in named]
    assert len(named) == 7
    assert f"{len(rest)} other clusters with {sum(rest)} terms" in words_of(svg)


def test_the_heatmap_shows_the_matrix_beside_the_right_names():
    outcome, svg = outcome_of("3 terms"), svg_of("3 terms")
    order = [
        int(g.get("id").split("-")[1]) for g in svg.iter(f"{SVG}g") if g.get("id", "").startswith("term-")
    ]
    rows = [list(outcome.rows).index(outcome.result.terms[position].id) for position in order]
    image = first_image(svg)
    step = len(image) // 3
    expected = palette.SIMILARITY(outcome.matrix[np.ix_(rows, rows)], bytes=True)[..., :3]
    assert (image[step // 2 :: step, step // 2 :: step] == expected).all()


def test_tiles_are_as_large_as_their_clusters(drawn):
    outcome = outcome_of("50 terms")
    figure, _ = drawn(outcome, figure="treemap", top=100)
    tiles = [(shapes(figure, cluster)[0], cluster.size) for cluster in outcome.result.clusters]
    ratios = [(tile.width + 2) * (tile.height + 2) / size for tile, size in tiles]  # with the gutter
    assert ratios == pytest.approx([ratios[0]] * len(ratios), rel=1e-2)


def test_the_network_has_its_nodes_apart(drawn):
    outcome = outcome_of("many lists and clusters")
    figure, svg = drawn(outcome, figure="network")
    terms = outcome.result.terms
    assert {terms[at].id for at in marked(ElementTree.fromstring(svg), "term")} == set(
        outcome.result.network.nodes
    )
    discs = [a.get_path().get_extents() for a in figure.artists if (a.get_gid() or "").startswith("term-")]
    for a, b in combinations(discs, 2):
        assert np.hypot(*(a.min + a.max - b.min - b.max) / 2) > (a.width + b.width) / 2


def test_sparse_clusters_are_hidden_until_asked_for():
    result = outcome_of("modules").result
    hidden, shown = svg_of("modules"), svg_of("modules", show_sparse=True)
    assert (
        marked(hidden, "cluster") == marked(shown, "cluster") == {cluster.id for cluster in result.clusters}
    )
    assert marked(shown, "sparse") == {cluster.id for cluster in result.sparse}
    assert not marked(hidden, "sparse")
    assert f"with {sum(cluster.size for cluster in result.sparse)} genes" in words_of(hidden)


def test_each_wedge_stands_beside_its_own_expression(drawn):
    outcome = outcome_of("modules")
    figure, svg = drawn(outcome, show_sparse=True)
    image, order = first_image(ElementTree.fromstring(svg)), outcome.result.samples.order
    _, _, _, height = next(artist.box for artist in figure.artists if hasattr(artist, "pixels"))
    columns = ((np.arange(len(order)) + 0.5) * image.shape[1] / len(order)).astype(int)
    for cluster in outcome.result.clusters:
        wedge = shapes(figure, cluster)[0]
        band = image[int(wedge.y0 / height * len(image)) : int(wedge.y1 / height * len(image)), columns]
        warmth = (band[..., 0] - band[..., 2]).mean(axis=0)
        assert np.corrcoef(warmth, np.array(cluster.eigengene)[order])[0, 1] > 0.9


@pytest.mark.parametrize(("extra", "last"), [(1, "donor {}"), (2, "2 others")])
def test_a_single_level_beyond_the_colours_keeps_its_name(extra, last):
    count = len(palette.CATEGORIES) + extra
    outcome = expression(2, count, sample_annotations={"who": [f"donor {n}" for n in range(count)]})
    assert last.format(count - 1) in draw(outcome, OutputOptions()).save("svg").decode()


def test_a_large_matrix_is_not_copied():
    outcome, count = outcome_of("similarity of one"), 15_000
    result = structs.replace(
        outcome.result, terms=[f"t{row}" for row in range(count)], matrix=np.broadcast_to(0.5, (count, count))
    )
    tracemalloc.start()
    svg = draw(replace(outcome, result=result), OutputOptions()).save("svg")
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < 100e6  # the matrix would be 1.8 GB, and 225 MB at a byte per cell
    assert b"of the 15,000 terms" in svg


@pytest.mark.parametrize(
    ("strength", "text"),
    [
        (0, "p = 1"),
        (1.30103, "p = 0.05"),
        (8, "p = 1.0×10⁻⁸"),
        (7.0001, "p = 1.0×10⁻⁷"),
        (400.5, "p = 3.2×10⁻⁴⁰¹"),
    ],
)
def test_p_values_read_as_in_print(strength, text):
    assert p_text(strength) == text


# Machado, Oliveira and Fernandes 2009, at full severity, on linear RGB
VISIONS = {
    "usual": np.eye(3),
    "protanopia": [
        [0.152286, 1.052583, -0.204868],
        [0.114503, 0.786281, 0.099216],
        [-0.003882, -0.048116, 1.051998],
    ],
    "deuteranopia": [
        [0.367322, 0.860646, -0.227968],
        [0.280085, 0.672501, 0.047413],
        [-0.01182, 0.04294, 0.968881],
    ],
    "tritanopia": [
        [1.255528, -0.076749, -0.178779],
        [-0.078411, 0.930809, 0.147602],
        [0.004733, 0.691367, 0.3039],
    ],
}


def as_seen(colours, vision):
    """CIELAB, in which a distance of about 2 is just noticeable."""
    linear = (np.array([to_rgb(colour) for colour in colours]) ** 2.2 @ np.transpose(VISIONS[vision])).clip(
        0, 1
    )
    to_xyz = np.array([[0.4124, 0.3576, 0.1805], [0.2126, 0.7152, 0.0722], [0.0193, 0.1192, 0.9505]])
    x, y, z = np.cbrt(linear @ to_xyz.T / to_xyz.sum(axis=1)).T
    return np.column_stack([116 * y - 16, 500 * (x - y), 200 * (y - z)])


@pytest.mark.parametrize("vision", VISIONS)
def test_colours_stay_apart_for_colour_blind_readers(vision):
    for colours in palette.CATEGORIES, [palette.RED, palette.BLUE, palette.GREY]:
        assert min(np.linalg.norm(a - b) for a, b in combinations(as_seen(colours, vision), 2)) > 10
    for shades in palette.SIMILARITY, palette.SIGNIFICANCE, palette.AMOUNT, palette.RISE, palette.FALL:
        assert (np.diff(as_seen(shades(np.linspace(0, 1, 9))[:, :3], vision)[:, 0]) < 0).all()
    for shades in palette.EXPRESSION, palette.SCORE:
        low, high = as_seen(shades([0.0, 1.0])[:, :3], vision)
        assert np.linalg.norm(low - high) > 40
