"""The scores of binary cut at each cutoff."""

import numpy as np
from matplotlib.path import Path

from termfold.model.comparison import CutoffsResult
from termfold.model.outcome import Outcome
from termfold.model.transfer import OutputOptions
from termfold.render.figures.parts.guides import Axis, legend
from termfold.render.figures.parts.palette import BLUE, GREY, INK, RED, WHITE
from termfold.render.figures.parts.scores import SCORE_KEY, SCORE_PANELS
from termfold.render.figures.parts.sheet import Box, Sheet
from termfold.render.figures.parts.text import QUIET, STRONG

_HEIGHT = 150
_GAP = 48


def curves(sheet: Sheet, outcome: Outcome[CutoffsResult], options: OutputOptions) -> None:
    result = outcome.result
    points = sorted(result.cutoffs, key=lambda point: point.cutoff)
    cutoffs = [point.cutoff for point in points]
    width = max(sheet.span(185), 160)
    for index, (title, fields) in enumerate(SCORE_PANELS.items()):
        row, column = divmod(index, round(sheet.span(3)))
        panel = Box(column * (width + _GAP), row * (_HEIGHT + 56), width, _HEIGHT)
        series = np.array(
            [[getattr(point.scores, field) for point in points] for field in fields], dtype=float
        )
        sheet.text(panel.x, panel.y - 14, title, STRONG)
        across = Axis.tight(cutoffs[0], cutoffs[-1], panel.x, panel.right)
        across.across(sheet, panel.y, panel.bottom + 3, "Cutoff")
        counts = len(fields) > 1
        upright = Axis.rounded(0, series.max() if counts else 1, panel.bottom, panel.y, whole=counts)
        upright.upright(sheet, panel.x, panel.right)
        best = across.at(result.recommended)
        sheet.lines([[(best, panel.y), (best, panel.bottom)]], RED, 0.8, linestyle="--")
        if np.isnan(series).all():
            sheet.text(panel.centre, panel.middle, "undefined", QUIET, "center")
        for values, colour in zip(series, [GREY, BLUE][-len(fields) :], strict=True):
            line = np.column_stack([across.along(cutoffs), upright.along(values)])
            defined = ~np.isnan(values)
            runs = np.split(line, np.flatnonzero(np.diff(defined)) + 1)
            sheet.lines([run for run in runs if not np.isnan(run).any()], colour, 1.1, joinstyle="round")
            if defined.any():
                dots = [Path.circle(point, 1.5) for point in line[defined]]
                sheet.shape(Path.make_compound_path(*dots), colour)
            if defined[chosen := cutoffs.index(result.recommended)]:
                sheet.disc(best, line[chosen, 1], 2.8, WHITE, INK)
    sheet.heading(
        "Scores of binary cut by cutoff",
        f"The dashed line is the recommended cutoff, {result.recommended:g}.",
    )
    legend(sheet, [SCORE_KEY])
