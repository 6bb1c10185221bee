"""The figure that a caller asks for, drawn on a sheet."""

from termfold.errors import Invalid, a_few
from termfold.model.common import Result
from termfold.model.enrichment import EnrichResult
from termfold.model.outcome import Outcome
from termfold.model.transfer import OutputOptions
from termfold.render.figures.parts.sheet import Sheet
from termfold.render.showings import FigureKind, showing_of


def figures_of(outcome: Outcome[Result]) -> list[FigureKind]:
    """The figures that suit this result, the default first."""
    result, figures = outcome.result, showing_of(type(outcome.result)).figures
    return list(figures[:1]) if _has_no_terms(result) else [each for each in figures if each.suits(result)]


def draw(outcome: Outcome[Result], options: OutputOptions) -> Sheet:
    figure, sheet = _choose(outcome, options), Sheet()
    if not _has_no_terms(outcome.result):
        figure.drawer()(sheet, outcome, options)
    elif isinstance(outcome.result, EnrichResult):
        sheet.heading("No significant terms", f"{outcome.result.tested_terms:,} terms were tested.")
    else:
        sheet.heading("No terms to show", "None was placed. The result gives the reason for each.")
    return sheet


def _choose(outcome: Outcome[Result], options: OutputOptions) -> FigureKind:
    offered = [figure.name for figure in figures_of(outcome)]
    choices = f"Choose from: {', '.join(offered)}."
    known = {figure.name: figure for figure in showing_of(type(outcome.result)).figures}
    of_cluster = [name for name, figure in known.items() if figure.per_cluster and options.cluster]
    name = (options.figure or next(iter(of_cluster + offered), "")).strip().lower()
    if name not in known:
        raise Invalid("unknown_figure", f"This result has no figure '{a_few([name])}'. {choices}", "/figure")
    figure = known[name]
    if name not in offered and not _has_no_terms(outcome.result):
        detail = f"The figure '{name}' needs {figure.needs}, which this result lacks. {choices}"
        raise Invalid("unsuitable_figure", detail, "/figure")
    if options.cluster is not None and not figure.per_cluster:
        detail = f"The figure '{name}' is not about one cluster. Leave `cluster` out."
        raise Invalid("unsuitable_figure", detail, "/cluster")
    return figure


def _has_no_terms(result: Result) -> bool:
    return getattr(result, "terms", None) == []
