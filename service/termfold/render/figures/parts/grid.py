"""A row for each term and a column for each list."""

from collections.abc import Iterator
from typing import NamedTuple

from termfold.render.figures.parts.captions import row_caption, stacked
from termfold.render.figures.parts.findings import Finding
from termfold.render.figures.parts.list_names import column_heads
from termfold.render.figures.parts.selection import Selection
from termfold.render.figures.parts.sheet import Box, Sheet
from termfold.render.figures.parts.text import QUIET

NARROWEST = 9.7  # a column that has room for an upright name


class Cell(NamedTuple):
    box: Box
    finding: Finding
    of: str
    list_name: str


def most_columns(sheet: Sheet) -> int:
    return int(sheet.span(480) / NARROWEST)


class ListGrid:
    """Writes the names of the rows and columns, and tells where the cells are."""

    def __init__(self, sheet: Sheet, shown: Selection, pitch: float) -> None:
        self.shown, self.pitch = shown, max(pitch, NARROWEST)
        captions = [row_caption(row, sheet.span(250)) for row in shown.rows]
        self.rows = stacked(captions, self.pitch * len(shown.lists), least=16 if len(captions) <= 30 else 13)
        self.box = self.rows[0]._replace(height=self.rows[-1].bottom)
        self.columns = [
            self.box._replace(x=at * self.pitch, width=self.pitch) for at in range(len(shown.lists))
        ]
        for caption, box in zip(captions, self.rows, strict=True):
            caption.to_the_left(sheet, -4, box.middle)
        if any(shown.lists):
            column_heads(sheet, shown.lists, shown.ways, self.box)
            if shown.rows[0].number:  # lest its number be taken for that of a list
                sheet.text(-4, -7.8, shown.noun.capitalize(), QUIET, "right")

    def cells(self) -> Iterator[Cell]:
        """Those where the term is significant."""
        for row, across in zip(self.shown.rows, self.rows, strict=True):
            for name, down in zip(self.shown.lists, self.columns, strict=True):
                if name in row.findings:
                    yield Cell(
                        Box(down.x, across.y, down.width, across.height), row.findings[name], row.of, name
                    )
