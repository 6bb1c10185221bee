"""Several clusterings of the same terms: their heatmaps, scores and concordance."""

from collections import defaultdict
from collections.abc import Mapping
from itertools import pairwise

import numpy as np

from termfold.model.clustering import Scores
from termfold.model.comparison import CompareResult, MetricsResult
from termfold.model.outcome import Outcome
from termfold.model.transfer import OutputOptions
from termfold.render.figures.parts.guides import Axis, RampKey, legend
from termfold.render.figures.parts.list_names import short_names
from termfold.render.figures.parts.palette import AMOUNT, BLUE, GREY, INK, SIMILARITY, WHITE, Ramp, ink_on
from termfold.render.figures.parts.scores import SCORE_KEY, SCORE_PANELS
from termfold.render.figures.parts.seriation import SIMILARITY_RAMP, sample_note, seriate
from termfold.render.figures.parts.sheet import Box, Sheet
from termfold.render.figures.parts.text import BODY, QUIET, SMALL, STRONG, Font, Paragraph
from termfold.render.wording import counted, dotted, measure_name, not_shown

_SIDE = 160
_MOST_ROWS = 320


def heatmaps(sheet: Sheet, outcome: Outcome[CompareResult], options: OutputOptions) -> None:
    result, matrix = outcome.result, outcome.matrix
    assert matrix is not None
    answered = [
        (method.name, method.labels, method.scores)
        for method in result.methods
        if method.labels and method.scores
    ]
    across = round(sheet.span(4))
    for index, (name, labels, scores) in enumerate(answered):
        panel = Box(index % across * (_SIDE + 14), index // across * (_SIDE + 38), _SIDE, _SIDE)
        members = defaultdict(list)
        for term, label in sorted(zip(result.terms, labels, strict=True)):
            members[label].append(outcome.row_of[term])
        groups = sorted(members.values(), key=len, reverse=True)
        shown = seriate(matrix, groups, _MOST_ROWS)
        sheet.image(panel, SIMILARITY_RAMP.pixels(matrix[np.ix_(shown, shown)]))
        sheet.rectangle(panel, edge=GREY)
        edges = np.cumsum([0, *map(len, groups)]) * _SIDE / len(labels)
        squares = [[(a, a), (b, a), (b, b), (a, b), (a, a)] for a, b in pairwise(edges) if b - a >= 1]
        sheet.lines([np.add(square, (panel.x, panel.y)) for square in squares], INK, 0.5)
        score = "" if scores.difference_score is None else f"difference score {scores.difference_score:.2f}"
        sheet.text(panel.x, panel.y - 18, STRONG.clip(name, _SIDE), STRONG)
        sheet.text(
            panel.x,
            panel.y - 7,
            QUIET.clip(dotted(counted(len(groups), "cluster"), score), _SIDE + 10),
            QUIET,
        )
    sheet.heading("The same similarities, in the order of each method", counted(len(result.terms), "term"))
    legend(sheet, [RampKey(measure_name(result), SIMILARITY_RAMP)])
    sheet.note(sample_note(_MOST_ROWS, len(result.terms)), _failures(result))


def method_scores(sheet: Sheet, outcome: Outcome[CompareResult], options: OutputOptions) -> None:
    _scores(sheet, {method.name: method.scores for method in outcome.result.methods if method.scores})
    sheet.note(_failures(outcome.result))


def own_scores(sheet: Sheet, outcome: Outcome[MetricsResult], options: OutputOptions) -> None:
    _scores(sheet, outcome.result.scores)


def concordance(
    sheet: Sheet, outcome: Outcome[CompareResult | MetricsResult], options: OutputOptions
) -> None:
    """Agreement below the diagonal, and the adjusted Rand index above it."""
    table = outcome.result.concordance
    count = min(len(table.names), int(sheet.span(1000) / SMALL.line))
    names = short_names(table.names[:count], SMALL, sheet.span(180))
    agreement, rand = Ramp(SIMILARITY, 0, 1), Ramp(AMOUNT, 0, 1)
    pitch = min(34, max(SMALL.line, sheet.span(390) / count))
    side = pitch * count
    below = np.tri(count, dtype=bool)
    values = np.where(below, *np.array([table.agreement, table.adjusted_rand], float)[:, :count, :count])
    np.fill_diagonal(values, np.nan)
    sheet.image(
        Box(0, 0, side, side), np.where(below[..., None], agreement.pixels(values), rand.pixels(values))
    )
    gaps = np.arange(1, count) * pitch
    sheet.lines([*([(0, at), (side, at)] for at in gaps), *([(at, 0), (at, side)] for at in gaps)], WHITE, 1)
    for row, label in enumerate(names.values()):
        middle = (row + 0.5) * pitch
        sheet.text(-5, middle, label, SMALL, "right")
        sheet.upright_text(middle, side + 5, label, SMALL, "right")
        for column, value in enumerate(values[row]):
            if pitch >= 24 and row != column:
                font = Font(7.5, ink_on((agreement if below[row, column] else rand).colour(value)))
                sheet.text((column + 0.5) * pitch, middle, f"{value:z.2f}".replace("-", "−"), font, "center")
    sheet.heading("Concordance of the clusterings")
    keys = [
        RampKey("Agreement (below)", agreement),
        RampKey("Adjusted Rand index (above)", rand, bool((values < 0).any())),
    ]
    legend(sheet, keys)
    sheet.note(
        "Agreement is the share of terms that agree under the best matching of clusters.",
        not_shown(len(table.names) - count, "other clustering"),
        _failures(outcome.result) if isinstance(outcome.result, CompareResult) else "",
    )


def _scores(sheet: Sheet, scores: Mapping[str, Scores]) -> None:
    if not scores:
        sheet.heading("No method gave an answer")
        return
    ranked = sorted(scores, key=lambda name: (-(scores[name].difference_score or 0), name))
    pitch, width, across = 17, max(sheet.span(130), 90), round(sheet.span(3))
    names = short_names(ranked, BODY, sheet.span(200))
    for index, (title, fields) in enumerate(SCORE_PANELS.items()):
        left, top = index % across * (width + 62), index // across * (pitch * len(ranked) + 52)
        for row, name in enumerate(names.values() if left == 0 else ()):
            sheet.text(-6, top + (row + 0.5) * pitch, name, BODY, "right")
        counts = len(fields) > 1
        series = [[getattr(scores[name], field) for field in fields] for name in ranked]
        most = max(values[0] for values in series) if counts else 1
        axis = Axis.rounded(0, most, left, left + width, whole=counts)
        axis.across(sheet, top, top + pitch * len(ranked))
        block = Paragraph.of(title, STRONG, width + 50, 2)
        sheet.paragraph(left, top - 4.5 - block.height, block)
        for row, values in enumerate(series):
            middle = top + (row + 0.5) * pitch
            for value, colour in zip(values, [GREY, BLUE][-len(fields) :], strict=True):
                sheet.rectangle(Box(left, middle - 5.5, axis.at(value or 0) - left, 11), colour)
            text = (
                "undefined"
                if values[0] is None
                else f"{values[0]:,} ({values[1]:,})"
                if counts
                else f"{values[0]:.2f}"
            )
            sheet.text(axis.at(values[0] or 0) + 3, middle, text, QUIET)
    sheet.heading(
        "Scores of the clusterings", "A higher difference score means clusters that stand further apart."
    )
    legend(sheet, [SCORE_KEY])


def _failures(result: CompareResult) -> str:
    failed = [method.name for method in result.methods if method.error]
    return f"No answer from: {', '.join(failed)}." if failed else ""
