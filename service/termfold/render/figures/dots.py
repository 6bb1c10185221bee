"""The dot plot: each term's gene ratio, count and p-value, with a column for each list."""

import math
from collections.abc import Callable, Sequence
from typing import NamedTuple

from termfold.model.outcome import Outcome
from termfold.model.transfer import OutputOptions
from termfold.render.figures.parts.findings import Finding, Shading
from termfold.render.figures.parts.grid import ListGrid, most_columns
from termfold.render.figures.parts.guides import Axis, Key, SizeKey, legend
from termfold.render.figures.parts.palette import GREY, MUTED, RULE
from termfold.render.figures.parts.selection import Listed, Selection
from termfold.render.figures.parts.sheet import Sheet
from termfold.render.figures.parts.text import QUIET, SMALL, Paragraph
from termfold.render.wording import MINUS_LOG_P, nes_text

_NARROWEST_PANEL = 70
_PLAIN_RADIUS = 4


class Measure(NamedTuple):
    title: str
    of: Callable[[Finding], float | None]
    whole: bool = False


def _share(part: int | None, whole: int | None) -> float | None:
    return part / whole if part and whole and 0 < part <= whole else None


_NES = Measure("NES", lambda each: each.nes)
_GENES = Measure("Genes", lambda each: each.hits, whole=True)
_STRENGTH = Measure(MINUS_LOG_P, lambda each: each.strength if each.is_tested else None)
# The first that a table has the columns for
_MEASURES = [
    _NES,
    Measure("Gene ratio", lambda each: _share(each.hits, each.list_size)),
    Measure("Share of the term's genes", lambda each: _share(each.hits, each.term_size)),
    Measure("Enrichment", lambda each: each.enrichment),
    _STRENGTH,
    Measure("Terms", lambda each: each.terms, whole=True),
]


def dots(sheet: Sheet, outcome: Outcome[Listed], options: OutputOptions) -> None:
    shown = Selection(outcome.result, options.top, most_columns(sheet))
    findings, count = shown.findings, len(shown.lists)
    tested = [each for each in findings if each.is_tested] or findings
    measure = next(each for each in _MEASURES if None not in map(each.of, tested))
    shading = Shading(findings, shown.result)
    pitch = sheet.span(min(200 + 40 * (count - 1), 340)) / count
    if count == 1 or pitch >= _NARROWEST_PANEL:
        shown.arrange(lambda finding: abs(measure.of(finding) or 0))
        keys, note = _panels(sheet, ListGrid(sheet, shown, pitch), measure, shading), ""
    else:
        keys, note = _matrix(sheet, ListGrid(sheet, shown, min(pitch, 56)), measure, shading)
    sheet.heading(
        f"{shown.noun.capitalize()}s by list" if count > 1 else f"Top {shown.noun}s", shown.subtitle
    )
    legend(sheet, [*keys, *shading.keys()])
    ratio = "Gene ratio is the share of a list's genes that a term has." if measure is _MEASURES[1] else ""
    absent = "No dot: not significant in that list." if len(findings) < count * len(shown.rows) else ""
    sheet.note(ratio, note, absent, *shown.notes())


def _panels(sheet: Sheet, grid: ListGrid, measure: Measure, shading: Shading) -> list[Key]:
    """Each list has an axis, and all have the same scale. A dot's size is its count."""
    cells = list(grid.cells())
    values = [measure.of(cell.finding) or 0 for cell in cells]
    reach = _reach(values)
    sizes = _sizes(_GENES._replace(title="Leading-edge genes") if measure is _NES else _GENES, grid, 7)
    axes, margin = {}, 9 if reach < 100 else 18  # room for the first and last number
    for name, column in zip(grid.shown.lists, grid.columns, strict=True):
        its = [value for cell, value in zip(cells, values, strict=True) if cell.list_name == name]
        falls = min(its, default=0) < 0
        low, high = -reach * falls, reach * (not falls or max(its) > 0)
        axes[name] = Axis.rounded(low, high, column.x + margin, column.right - margin - 2, measure.whole)
        axes[name].across(sheet, 0, column.bottom)
        sheet.rectangle(column._replace(x=column.x + 1, width=column.width - 4), edge=GREY)
    title = Paragraph.of(measure.title, SMALL, max(grid.box.width, 90), 2)
    sheet.paragraph(grid.box.centre, grid.box.bottom + 14, title, "center")
    stems, marks = [], []
    for cell, value in zip(cells, values, strict=True):
        axis, y = axes[cell.list_name], cell.box.middle
        x = axis.at(min(max(value, axis.low), axis.high))
        stems.append([(axis.at(0), y), (x, y)])
        marks.append((x, y, sizes.radius(cell.finding.hits or 0) if sizes else _PLAIN_RADIUS, cell))
    sheet.lines(stems, GREY)
    for x, y, radius, cell in marks:
        sheet.disc(x, y, radius, shading.colour(cell.finding), MUTED, cell.of)
    return [sizes] if sizes else []


def _matrix(sheet: Sheet, grid: ListGrid, measure: Measure, shading: Shading) -> tuple[list[Key], str]:
    """For more lists than have room for an axis. A dot's size is the measure, and its count is beside it."""
    largest = min(7, grid.pitch / 2 + 0.5, min(row.height for row in grid.rows) / 2)
    sized = _GENES if measure is _STRENGTH else measure._replace(title=measure.title.replace("NES", "|NES|"))
    sizes = _sizes(sized, grid, largest)
    sheet.lines([[(0, row.middle), (row.right, row.middle)] for row in grid.rows], RULE, 0.4)
    sheet.lines([[(column.centre, 0), (column.centre, column.bottom)] for column in grid.columns], RULE, 0.4)
    sheet.rectangle(grid.box, edge=GREY)
    cells = [(cell, _beside(cell.finding, measure)) for cell in grid.cells()]
    numbered = 0 < max(QUIET.width(text) for _, text in cells) < grid.pitch / 2 - largest + 2
    for (box, finding, of, _), text in cells:
        radius = sizes.radius(sized.of(finding) or 0) if sizes else min(largest, _PLAIN_RADIUS)
        sheet.disc(box.centre, box.middle, radius, shading.colour(finding), MUTED, of)
        if numbered:
            sheet.text(box.centre + largest + 1, box.middle, text, QUIET, of=of)
    note = f"Numbers are {'NES' if measure is _NES else 'genes'}." if numbered else ""
    return [sizes] if sizes else [], note


def _beside(finding: Finding, measure: Measure) -> str:
    if measure is _NES and finding.nes is not None:
        return nes_text(finding.nes, 1)
    return f"{finding.hits:,}" if finding.hits else ""


def _reach(values: Sequence[float]) -> float:
    """An endless value is drawn at the end of its axis."""
    return min(max((abs(value) for value in values if abs(value) < math.inf), default=0), 1e6) or 1


def _sizes(measure: Measure, grid: ListGrid, largest: float) -> SizeKey | None:
    values = [value for value in map(measure.of, grid.shown.findings) if value]
    return SizeKey(measure.title, _reach(values), largest, measure.whole) if values else None
