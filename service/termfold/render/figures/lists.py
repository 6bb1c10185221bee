"""Which lists share a theme or cluster: Metascape's heatmap of terms by lists."""

import math

from termfold.model.clustering import Clustering
from termfold.model.outcome import Outcome
from termfold.model.transfer import OutputOptions
from termfold.render.figures.parts.findings import Finding, Shading, ceiling
from termfold.render.figures.parts.grid import ListGrid, most_columns
from termfold.render.figures.parts.guides import RampKey, SwatchKey, legend
from termfold.render.figures.parts.palette import AMOUNT, RULE, WHITE, Ramp, ink_on, pixels_of
from termfold.render.figures.parts.selection import Selection
from termfold.render.figures.parts.sheet import Sheet
from termfold.render.figures.parts.text import SMALL, Font
from termfold.render.wording import MINUS_LOG_P, nes_text


def lists(sheet: Sheet, outcome: Outcome[Clustering], options: OutputOptions) -> None:
    shown = Selection(outcome.result, options.top, most_columns(sheet))
    grid, findings = ListGrid(sheet, shown, min(56, sheet.span(360) / len(shown.lists))), shown.findings
    shading = Shading(findings, shown.result)
    counts = Ramp(AMOUNT, 0, ceiling(each.terms for each in findings))
    by_count = not any(each.is_tested for each in findings)
    by_nes = all(each.nes is not None for each in findings)

    def colour(finding: Finding | None) -> str:
        return (
            RULE if finding is None else counts.colour(finding.terms) if by_count else shading.colour(finding)
        )

    for row, box in zip(shown.rows, grid.rows, strict=True):
        pixels = pixels_of([[colour(row.findings.get(name)) for name in shown.lists]])
        sheet.image(box._replace(y=box.y + 0.6, height=box.height - 1.2), pixels)
    sheet.lines([[(box.x, 0), (box.x, box.bottom)] for box in grid.columns[1:]], WHITE, 1.2)
    numbers = [(cell, _number(cell.finding, by_count, by_nes)) for cell in grid.cells()]
    numbered = all(SMALL.width(text) < grid.pitch - 2 for _, text in numbers)
    for (box, finding, of, _), text in numbers if numbered else ():
        sheet.text(box.centre, box.middle, text, Font(7.5, ink_on(colour(finding))), "center", of)

    sheet.heading(f"{shown.noun.capitalize()}s by list", shown.subtitle)
    if by_count:
        above = max(each.terms for each in findings) > counts.high
        legend(sheet, [RampKey("Terms", counts, above=above), SwatchKey("", [("none", RULE)])])
    else:
        legend(sheet, shading.keys("not significant"))
    meaning = "NES" if by_nes else "terms" if by_count else MINUS_LOG_P
    sheet.note(f"Numbers are {meaning}." if numbered else "", *shown.notes())


def _number(finding: Finding, by_count: bool, by_nes: bool) -> str:
    if by_nes:
        return nes_text(finding.nes or 0, 1)
    if by_count:
        return f"{finding.terms:,}"
    if finding.strength == math.inf:
        return "" if math.isnan(finding.bound) else f">{math.floor(finding.bound)}"
    return f"{finding.strength:z.{0 if finding.strength >= 100 else 1}f}" if finding.is_tested else ""
