"""What the figures, the report and the workbook of a compression say of trust and of the experiment."""

import io

import msgspec
import openpyxl
import pytest
from matplotlib.text import Text

from termfold.errors import Invalid
from termfold.render.exports.xlsx import write_xlsx
from termfold.render.figures.choice import figures_of
from termfold.render.report.compressions import compression_view
from tests.figures.cases import outcome_of
from tests.figures.test_layout import faults

WARNING = "rests on one sample: sample 5"


@pytest.fixture
def texts(drawn):
    def of(outcome=None, **options):
        figure, _ = drawn(outcome or outcome_of("an experiment"), **options)
        assert faults(figure) == []
        return [artist.get_text() for artist in figure.artists if isinstance(artist, Text)]

    return of


@pytest.mark.parametrize("options", [{}, {"figure": "traits"}, {"cluster": 3}])
def test_a_cluster_of_one_sample_is_marked_in_every_figure(texts, options):
    assert WARNING in texts(**options)


def test_it_is_marked_in_the_report_and_the_workbook():
    outcome, sink = outcome_of("an experiment"), io.BytesIO()
    view = compression_view(outcome)
    assert [WARNING in card.title for card in view.cards[:4]] == [False, False, True, False]
    write_xlsx(outcome, sink)
    book = openpyxl.load_workbook(sink)
    for title in "Clusters", "Genes", "Traits":
        header, *rows = book[title].values
        marked = {
            row[header.index("cluster")] for row in rows if row[header.index("one_sample")] == "sample 5"
        }
        assert marked == {3}
    assert book["Trait clusters"]["A2"].value == 4


@pytest.mark.parametrize("figure", ["dendrogram", "traits"])
def test_well_supported_clusters_are_named_first(texts, figure):
    outcome = outcome_of("an experiment")
    first, second, third = outcome.result.clusters
    assert (first.label, second.flags) == ("passing", ["few_genes"])
    result = msgspec.structs.replace(outcome.result, clusters=[third, second, first])
    shown = texts(type(outcome)(result, outcome.matrix), figure=figure, top=1)
    assert {"passing", "rising", "artefact"} & {*shown} == {"passing"}
    assert "3 (sample 5)" in " ".join(shown)


@pytest.mark.parametrize(
    ("order", "expected"),
    [("sent", range(24)), ("hours", [*range(1, 24, 3), *range(2, 24, 3), *range(0, 24, 3)])],
)
@pytest.mark.parametrize("options", [{}, {"cluster": 1}])
def test_samples_are_drawn_in_the_order_asked_for(texts, options, order, expected):
    names = [text for text in texts(sample_order=order, **options) if text.startswith("sample ")]
    assert names == [f"sample {at}" for at in expected]


def test_an_unknown_order_is_refused_with_the_choices(texts):
    with pytest.raises(Invalid, match="tree, sent, hours"):
        texts(sample_order="time")


def test_a_clusters_figure_has_its_groups_and_the_symbols_of_its_hub_genes(texts):
    outcome = outcome_of("an experiment")
    (cluster,) = outcome.result.trait_clusters
    result = msgspec.structs.replace(outcome.result, symbols={cluster.hub_genes[0]: "HUB1"})
    shown = texts(type(outcome)(result, outcome.matrix), cluster=cluster.id)
    assert {"Eigengene by sex", "female", "male"} <= {*shown}
    assert any(text.startswith(f"HUB1, {cluster.hub_genes[1]}") for text in shown)


@pytest.mark.parametrize(
    "case", ["an experiment of 40 samples", "awkward modules", "many modules and samples"]
)
def test_no_text_is_under_6_points_at_18_centimetres(case, drawn):
    outcome = outcome_of(case)
    for kind in figures_of(outcome):
        figure, _ = drawn(outcome, figure=kind.name)
        smallest = min(artist.get_fontsize() for artist in figure.artists if isinstance(artist, Text))
        assert smallest * 18 / 2.54 / figure.get_size_inches()[0] >= 6, kind.name
