import pytest
from matplotlib.figure import Figure

from termfold.model.transfer import OutputOptions
from termfold.render.figures.choice import draw


@pytest.fixture
def drawn(monkeypatch):
    """Draws a figure as SVG, and returns the Matplotlib figure that was saved with the bytes."""
    saved, savefig = [], Figure.savefig

    def keeping(figure, *args, **kwargs):
        saved.append(figure)
        savefig(figure, *args, **kwargs)

    monkeypatch.setattr(Figure, "savefig", keeping)

    def draw_svg(outcome, **options):
        svg = draw(outcome, OutputOptions(**options)).save("svg")
        return saved.pop(), svg

    return draw_svg
