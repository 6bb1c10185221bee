"""The figure that a caller asks for, drawn on a sheet."""

import math

from termfold.errors import Invalid, a_few
from termfold.model.common import Result
from termfold.model.enrichment import EnrichResult
from termfold.model.outcome import Outcome
from termfold.model.themes import Themes
from termfold.model.transfer import OutputOptions
from termfold.render.figures.parts.page import SMALLEST_TEXT, Page
from termfold.render.figures.parts.sheet import Sheet
from termfold.render.showings import FigureKind, showing_of

# A figure is laid out ever narrower, until its text is large enough at the width that was asked for.
_SQUEEZES = (1, 0.88, 0.76, 0.64, 0.54, 0.46, 0.39, 0.32)


def figures_of(outcome: Outcome[Result]) -> list[FigureKind]:
    """The figures that suit this result, the default first."""
    result, figures = outcome.result, showing_of(type(outcome.result)).figures
    if _has_no_terms(result):
        return list(figures[:1])
    return sorted((each for each in figures if each.suits(result)), key=lambda each: not each.leads(result))


def draw(outcome: Outcome[Result], options: OutputOptions) -> Page:
    figure, least = _choose(outcome, options), math.inf
    for squeeze in _SQUEEZES:
        page = _drawn(figure, Sheet(options.width, squeeze), outcome, options)
        if options.width is None or page.least_width <= options.width:
            return page
        least = min(least, page.least_width)
    detail = (
        f"At {options.width:g} cm, the figure '{figure.name}' would have text under {SMALLEST_TEXT} pt. "
        f"Set `width` to {math.ceil(least * 10) / 10:g} or more."
    )
    raise Invalid("figure_too_narrow", detail, "/width")


def _drawn(figure: FigureKind, sheet: Sheet, outcome: Outcome[Result], options: OutputOptions) -> Page:
    result = outcome.result
    if not _has_no_terms(result):
        figure.drawer()(sheet, outcome, options)
    elif isinstance(result, EnrichResult | Themes) and result.tested_terms is not None:
        sheet.heading("No significant terms", f"{result.tested_terms:,} terms were tested.")
    else:
        sheet.heading("No terms to show", "None was placed. The result gives the reason for each.")
    if any(warning.code == "none_significant" for warning in result.warnings):
        sheet.caution("No term is significant. What follows may be chance.")
    return sheet.page()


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
