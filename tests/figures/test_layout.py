"""No label overlaps another or leaves the page, by Matplotlib's own account of what it drew."""

import re
from xml.etree import ElementTree

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from matplotlib import rc_context
from matplotlib.backends.backend_agg import RendererAgg
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties, fontManager
from matplotlib.text import Text
from matplotlib.textpath import TextToPath

from termfold.errors import Invalid
from termfold.model.transfer import OutputOptions
from termfold.render.figures.choice import draw, figures_of
from termfold.render.figures.parts.placement import spread
from termfold.render.figures.parts.text import BODY, STRONG
from tests.figures.cases import CASES, outcome_of

pytestmark = pytest.mark.filterwarnings("ignore:Glyph", "error::RuntimeWarning")


def faults(figure):
    figure.set_dpi(720)
    texts = [artist for artist in figure.artists if isinstance(artist, Text) and artist.get_text()]
    renderer = RendererAgg(1, 1, figure.dpi)
    with rc_context({"text.hinting": "no_hinting"}):
        boxes = np.array([text.get_window_extent(renderer).extents for text in texts])
    low, high = boxes[:, :2], boxes[:, 2:]
    outside = ((low < 0) | (high > figure.bbox.size)).any(axis=1)
    crossing = (np.minimum(high[:, None], high) - np.maximum(low[:, None], low) > 0).all(axis=2)
    return [f"cut off: {texts[at].get_text()}" for at in np.flatnonzero(outside)] + [
        f"{texts[a].get_text()} | {texts[b].get_text()}" for a, b in np.argwhere(np.triu(crossing, 1))
    ]


def test_the_check_sees_overlap_and_cutting():
    figure = Figure((2, 2))
    for x, text in [(0.1, "first"), (0.15, "second"), (0.9, "too far right")]:
        figure.add_artist(Text(x, 0.5, text))
    assert faults(figure) == ["cut off: too far right", "first | second"]


@pytest.mark.parametrize("case", CASES)
def test_every_figure_is_legible_and_bounded(case, drawn):
    outcome = outcome_of(case)
    assert figures_of(outcome)
    for kind in figures_of(outcome):
        figure, svg = drawn(outcome, figure=kind.name)
        assert faults(figure) == [], kind.name
        assert max(figure.get_size_inches()) < 28, kind.name
        assert len(svg) < 1_500_000, kind.name
        ElementTree.fromstring(svg)


def is_that_wide_and_legible(figure, width):
    assert figure.get_figwidth() * 2.54 == pytest.approx(width)
    assert min(each.get_fontsize() for each in figure.artists if isinstance(each, Text)) >= 6
    assert faults(figure) == []


@pytest.mark.parametrize("case", CASES)
def test_every_figure_fits_a_journal_page(case):
    outcome = outcome_of(case)
    for kind in figures_of(outcome):
        is_that_wide_and_legible(draw(outcome, OutputOptions(figure=kind.name, width=18)).figure(), 18)


@pytest.mark.parametrize(
    "case", ["themes of a ranking", "themes of markers", "themes of one list", "cutoffs"]
)
@pytest.mark.parametrize("width", [8.5, 90])
def test_themes_fit_one_column_or_a_poster(case, width):
    outcome = outcome_of(case)
    for kind in figures_of(outcome):
        is_that_wide_and_legible(draw(outcome, OutputOptions(figure=kind.name, width=width)).figure(), width)


@pytest.mark.parametrize(
    "case", ["lists without p", "awkward clusterings", "methods", "awkward modules", "modules"]
)
def test_too_narrow_a_width_is_refused_with_the_least_that_works(case):
    outcome = outcome_of(case)
    for kind in figures_of(outcome):
        with pytest.raises(Invalid, match="under 6 pt") as refusal:
            draw(outcome, OutputOptions(figure=kind.name, width=2))
        least = float(re.search(r"to ([\d.]+) or more", refusal.value.detail)[1])
        is_that_wide_and_legible(draw(outcome, OutputOptions(figure=kind.name, width=least)).figure(), least)


@pytest.mark.parametrize(
    ("case", "options"),
    [
        *[
            ("many lists and clusters", {"figure": name, "top": 100})
            for name in ("bars", "dots", "scatter", "heatmap", "treemap")
        ],
        *[
            ("awkward names", {"figure": name, "top": 1})
            for name in ("network", "tree", "treemap", "lists", "scatter")
        ],
        ("1,000 terms", {"figure": "tree", "top": 100}),
        ("many modules and samples", {"top": 100, "show_sparse": True}),
        *[("awkward modules", {"cluster": cluster}) for cluster in range(2, 10)],
    ],
)
def test_options_keep_it_legible(case, options, drawn):
    figure, _ = drawn(outcome_of(case), **options)
    assert faults(figure) == []


@given(st.text(max_size=80), st.integers(20, 200), st.integers(1, 4))
def test_wrapped_text_fits(text, width, most):
    lines = BODY.wrap(text, width, most)
    assert len(lines) <= most
    assert all(line.isprintable() and BODY.width(line) <= width + 1e-6 for line in lines)


@given(st.lists(st.text("abW-_", min_size=1, max_size=30), max_size=8), st.integers(20, 200))
def test_wrapping_loses_nothing_when_there_is_room(words, width):
    assert "".join(BODY.wrap(" ".join(words), width, 300)).replace(" ", "") == "".join(words)


@given(st.lists(st.tuples(st.floats(0, 400), st.floats(1, 60)), min_size=1, max_size=15))
def test_spread_blocks_stay_apart_and_inside(blocks):
    middles, heights = np.array(sorted(blocks)).T
    tops = np.array(spread(middles, heights, 0, 400))
    assert (np.diff(tops) >= heights[:-1] - 1e-6).all()
    assert tops[0] >= 0
    assert tops[-1] + heights[-1] <= max(400, heights.sum()) + 1e-6


@pytest.mark.parametrize(
    "text", ["HALLMARK_E2F_TARGETS", "GOBP_RESPONSE_TO_STRESS", "p = 1.5×10", "T cell activation"]
)
def test_text_fits_in_the_fallback_font_too(text):
    if "Liberation Sans" not in fontManager.get_font_names():
        pytest.skip("needs a font with the widths of Arial")
    for font in BODY, STRONG:
        arial = FontProperties(
            family="Liberation Sans", size=font.size, weight="bold" if font.bold else "normal"
        )
        assert TextToPath().get_text_width_height_descent(text, arial, ismath=False)[0] <= font.width(text)
