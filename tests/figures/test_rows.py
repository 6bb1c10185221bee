"""Bars, dots and the heatmap of lists: what each row stands for, and which rows and lists are shown."""

import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from termfold.formats.envelope import Part
from termfold.render.figures.choice import figures_of
from termfold.render.figures.parts.list_names import short_names
from termfold.render.figures.parts.palette import BLUE, RED, RULE
from termfold.render.figures.parts.text import SMALL
from tests.figures.cases import INTERFERON, MITOSIS, kappa, outcome_of, term, themes
from tests.figures.reading import Read, middle
from tests.support import analyse, run_job


def everything_said(outcome):
    return {kind.name: Read(outcome, figure=kind.name) for kind in figures_of(outcome)}


def test_bars_show_both_sides_however_weak_one_is():
    down = [term(f"down {at}", 1e-30, direction="down") for at in range(30)]
    up = [term("up 0", 1e-3, direction="up"), term("up 1", 1e-6, direction="up")]
    for outcome in themes(down + up), kappa(down + up):
        read = Read(outcome, figure="bars")
        falling, weak, strong = map(read.box, ["down 0", "up 0", "up 1"])
        assert falling.x1 == weak.x0 == strong.x0
        assert [falling.width / 30, weak.width / 3] == pytest.approx([strong.width / 6] * 2, rel=1e-2)
        assert [read.marks(name)[0][1] for name in ("up 0", "down 0")] == [RED, BLUE]


def test_enriched_terms_diverge_too():
    outcome = analyse("enrich", lists={"up": INTERFERON, "down": MITOSIS})
    read = Read(outcome)
    up, down = (
        next(each.name for each in outcome.result.terms if each.list_name == way) for way in ("up", "down")
    )
    assert read.box(down).x1 == read.box(up).x0


def test_with_nes_a_bar_is_as_long_as_that():
    rows = [term("a", 1e-9, nes=1.5, direction="up"), term("b", 0.01, nes=-3.0, direction="down")]
    read = Read(themes(rows))
    assert read.box("b").width == pytest.approx(2 * read.box("a").width, rel=1e-2)
    assert all(part in read.words for part in ("NES", "1.0×10⁻⁹", "0.01"))


def test_a_dot_has_its_ratio_count_and_p():
    read = Read(themes([term("a", 1e-8, 32), term("b", 1e-8, 8), term("c", 1e-4, 16)]))
    (a, dark), (b, same), (c, pale) = (read.marks(name)[0] for name in "abc")
    zero, tenth = read.place("0.1")[0] * 2 - read.place("0.2")[0], read.place("0.1")[0]
    assert [(middle(dot)[0] - zero) / (tenth - zero) for dot in (a, b, c)] == pytest.approx(
        [3.2, 0.8, 1.6], 1e-2
    )
    assert a.width == pytest.approx(2 * b.width, rel=1e-2)
    assert dark == same != pale


@pytest.mark.parametrize(
    ("lacks", "axis"),
    [
        ({}, "Gene ratio"),
        ({"list_size": None}, "Share of the term's genes"),
        ({"list_size": None, "term_size": None, "enrichment": 3.0}, "Enrichment"),
        ({"list_size": None, "term_size": None}, "−log₁₀ p"),
        ({"list_size": None, "term_size": None, "p_value": None}, "Terms"),
        ({"nes": 2.0}, "NES"),
    ],
)
def test_dots_use_what_the_table_has(lacks, axis):
    read = Read(kappa([term(name, 0.001) | lacks for name in "ab"]), figure="dots")
    (title,) = (each for each in read.texts if each.get_text() == axis and each.get_ha() == "center")
    assert title.get_position()[1] > read.box("b").y1


@pytest.mark.parametrize("case", ["themes with p of 0", "p of 0 or none", "absurd p"])
def test_no_figure_says_that_p_is_0(case):
    for name, read in everything_said(outcome_of(case)).items():
        assert not re.search(r"p = 0(?!\.)|∞", read.words), name


def test_a_p_of_0_lies_below_the_least_of_its_own_list():
    rows = [term("a", 0, list="x"), term("b", 1e-5, list="x"), term("c", 1e-80, list="y")]
    assert "< 1.0×10⁻⁵" in Read(themes(rows), figure="bars").lines


def test_a_name_has_its_own_p_and_not_that_of_a_broad_member():
    rows = [term("a", 1e-40) | {"id": "wide", "flags": ["broad"]}, term("a", 1e-5), term("b", 1e-10)]
    outcome = kappa([*rows, term("only wide", 1e-20, flags=["broad"])])
    said = everything_said(outcome)
    assert said["bars"].box("b").width == pytest.approx(2 * said["bars"].box("a").width, rel=1e-2)
    for name, read in said.items():
        assert "only wide (broad)" in read.words, name
        assert "10⁻⁴⁰" not in read.words, name
    assert all("p = 1.0×10⁻⁵" in said[name].words for name in ("heatmap", "tree", "treemap"))


def test_a_large_cluster_is_shown_by_its_parts():
    bacteria = ["0009617", "0042742", "0050829", "0050830", "0009607", "0051707", "0043207"]
    oxygen = ["0001666", "0071456", "0036293", "0070482", "0036294"]
    ids = [f"GO:{number}" for number in (*bacteria, *oxygen)]
    rows = [{"id": id_, "p_value": 10.0 ** (at - 20)} for at, id_ in enumerate(ids)]
    outcome = analyse("cluster", terms=rows, method="binary_cut", cutoff=1.0)
    (cluster,) = (each for each in outcome.result.clusters if "GO:0001666" in each.terms)
    assert "hypoxia" not in cluster.label
    for name, read in everything_said(outcome).items():
        assert "response to hypoxia" in read.words, name


def test_a_real_table_shows_hypoxia_and_bacteria(shared):
    table = shared / "user-files" / "clusterprofiler-enrichgo.csv"
    for name in "binary_cut", "themes":
        svg = run_job(
            name, [Part("data", table.name, None, table.read_bytes())], [("format", "svg")]
        ).decode()
        assert "cellular response to hypoxia" in svg
        assert "response to bacterium" in svg


@pytest.mark.parametrize("fold", [themes, lambda rows: analyse("kappa_hierarchical", terms=rows)])
def test_what_is_not_significant_in_a_list_looks_absent(fold):
    rows = [term("a", 0.014, list="x"), term("b", 0.001, list="y")]
    with_row, without = fold([*rows, term("a", 0.8, list="y")]), fold(rows)
    assert len(Read(with_row, figure="dots").marks("a")) == 1
    for kind in figures_of(with_row):
        pictures = [
            [
                each.pixels.tolist()
                for each in Read(outcome, figure=kind.name).artists
                if hasattr(each, "pixels")
            ]
            for outcome in (with_row, without)
        ]
        assert pictures[0] == pictures[1], kind.name


def test_what_is_kept_but_not_significant_has_no_colour():
    read = Read(kappa([term("a", 0.014, list="x"), term("a", 0.8, list="y")]), figure="dots")
    assert [colour == RULE for _, colour in read.marks("a")] == [False, True]
    assert "p > 0.05" in read.lines


def test_direction_is_given_for_each_list():
    rows = [term("a", 1e-9, list="KO", direction="down"), term("a", 1e-8, list="OE", direction="up")]
    said = everything_said(kappa(rows))
    for name in "heatmap", "tree", "treemap", "network":
        assert "▼ down in KO" in said[name].words, name
        assert "▲ up in OE" in said[name].words, name
    assert [colour for _, colour in said["bars"].marks("a")] == [BLUE, RED]


def test_a_cluster_goes_by_its_best_term_in_each_list():
    rows = [term("a", 1e-20, list="x"), term("a", 0.04, list="y"), term("a", 1e-15, list="y") | {"id": "kin"}]
    read = Read(kappa(rows), figure="dots")
    assert (len(read.marks("a")), len(read.marks("kin"))) == (2, 1)


@pytest.mark.parametrize("figure", ["dots", "lists", "bars"])
def test_each_of_many_lists_shows_its_best_in_natural_order(figure):
    read = Read(outcome_of("themes of markers"), figure=figure, width=18)
    heights = [read.place(f"best of {at}")[1] for at in range(28)]
    assert heights == sorted(heights)


@pytest.mark.parametrize("figure", ["dots", "lists", "bars"])
def test_too_many_lists_are_counted(figure):
    read = Read(outcome_of("themes of 1,000 lists"), figure=figure)
    shown = sum(line.startswith("best of") for line in read.lines)
    assert shown >= 30
    assert f"{1000 - shown} other lists" in read.words


def test_one_extreme_cell_does_not_wash_out_the_rest():
    rows = [term(f"t{power}", 10.0**-power, list=str(power)) for power in (2, 4, 6, 8, 10, 300)]
    read = Read(themes(rows))
    assert len({read.marks(row["id"])[0][1] for row in rows}) == len(rows)
    assert "≥ 16" in read.lines


@pytest.mark.parametrize("figure", ["dots", "lists", "bars"])
def test_a_list_with_nothing_is_named(figure):
    outcome = analyse("themes", lists={"virus": INTERFERON, "mixed bag": ["TP53", "ALB"]}, alpha=1e-6)
    assert "Nothing to show for the list “mixed bag”." in Read(outcome, figure=figure).words


def test_long_names_keep_what_differs():
    name = "2026_03_macrophages_differential_expression_{}_versus_untreated_filtered_GO_terms_final"
    rows = [term("a", 1e-5, list=name.format(each)) for each in ("IFNG", "LPS")]
    said = everything_said(kappa(rows))
    for figure in "bars", "dots", "lists", "heatmap":
        assert all(each in said[figure].words for each in ("IFNG", "LPS")), figure


@given(
    st.sets(st.tuples(*[st.sampled_from(["KO", "OE", "day1", "day12"])] * 2), min_size=1), st.integers(5, 60)
)
def test_short_names_stay_apart(middles, length):
    names = [f"{'a' * length}_{first}_{'b' * length}_{second}_{'c' * length}" for first, second in middles]
    labels = short_names(names, SMALL, 150).values()
    assert len(set(labels)) == len(names)
    assert max(map(SMALL.width, labels)) <= 150 + 1e-6


def test_each_figure_says_first_that_nothing_is_significant():
    rows = [term("a", 0.1, list="x"), term("b", 0.2, list="y"), term("c", 0.6, list="y")]
    for outcome in themes(rows), analyse("kappa_hierarchical", terms=rows):
        for name, read in everything_said(outcome).items():
            assert read.lines[0].startswith("No term is significant"), name
            assert read.texts[0] is min(read.texts, key=lambda each: each.get_position()[1])
    assert "significant." not in Read(outcome_of("themes of one list")).words


@pytest.mark.parametrize("case", ["themes of markers", "themes of a ranking"])
def test_themes_are_not_called_clusters(case):
    for name, read in everything_said(outcome_of(case)).items():
        assert "cluster" not in read.words.lower(), name
