"""Each term's p-value in each list, as strips left of a heatmap."""

from collections.abc import Sequence

from termfold.model.clustering import Member
from termfold.render.figures.parts.findings import Shading
from termfold.render.figures.parts.guides import Key, SwatchKey
from termfold.render.figures.parts.list_names import upright_labels
from termfold.render.figures.parts.palette import BLUE, RULE, WHITE, pixels_of
from termfold.render.figures.parts.rows import ClusterRows
from termfold.render.figures.parts.selection import list_notes, shown_lists
from termfold.render.figures.parts.sheet import Box, Sheet
from termfold.render.figures.parts.text import SMALL
from termfold.render.figures.parts.words import Words


def list_panel(
    sheet: Sheet, square: Box, members: Sequence[Member], words: Words
) -> tuple[float, list[Key], list[str]]:
    """Returns its left edge, its keys and its notes."""
    rows = ClusterRows(words.result)
    lists = shown_lists(rows, int(sheet.span(30)))
    pitch = max(sheet.span(14), SMALL.line) if len(lists) <= 8 else SMALL.line
    panel = Box(-6 - pitch * len(lists), 0, pitch * len(lists), square.height)
    cells = [[words.finding(term, name) for name in lists] for term in members]
    found = [cell for row in cells for cell in row if cell]
    shading, tested = Shading(found, words.result), any(cell.is_tested for cell in found)
    colours = [
        [(shading.colour(cell) if tested else BLUE) if cell else RULE for cell in row] for row in cells
    ]
    sheet.image(panel, pixels_of(colours))
    edges = [panel.x + column * pitch for column in range(1, len(lists))]
    sheet.lines([[(x, 0), (x, panel.bottom)] for x in edges], WHITE, 1)
    ways = {name: best.direction for name, best in rows.best.items()}
    for column, label in enumerate(upright_labels(lists, ways)):
        sheet.upright_text(panel.x + (column + 0.5) * pitch, panel.bottom + 4, label, SMALL, "right")
    presence: Key = SwatchKey("Term", [("in the list", BLUE), ("not in it", RULE)])
    return panel.x, shading.keys("not significant") if tested else [presence], list(list_notes(rows, lists))
