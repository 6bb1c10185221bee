"""How a cluster is named beside its row, bar or branch."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate, pairwise

from matplotlib.path import Path

from termfold.model.clustering import Cluster
from termfold.render.figures.parts.palette import RULE, ink_on
from termfold.render.figures.parts.rows import Row
from termfold.render.figures.parts.sheet import Box, Sheet
from termfold.render.figures.parts.text import BODY, QUIET, SMALL, Font, Paragraph
from termfold.render.figures.parts.words import Words
from termfold.render.wording import keyword_text

_WIDTH = 340


@dataclass(frozen=True)
class Caption:
    text: Paragraph
    of: str
    number: int | None = None
    colour: str = ""

    @property
    def height(self) -> float:
        return max(self.text.height + 5, 17)

    def to_the_left(self, sheet: Sheet, right: float, middle: float) -> None:
        if self.number is not None:
            chip(sheet, right - 8, middle, self.number, self.colour, self.of)
            right -= 21
        sheet.paragraph(right, middle - self.text.height / 2, self.text, "right", self.of)

    def to_the_right(self, sheet: Sheet, left: float, middle: float) -> None:
        if self.number is not None:
            chip(sheet, left + 8, middle, self.number, self.colour, self.of)
            left += 21
        sheet.paragraph(left, middle - self.text.height / 2, self.text, "left", self.of)


def titled(title: str, *details: str, width: float = _WIDTH) -> Paragraph:
    return Paragraph.of(title, BODY, width, 3) + Paragraph.of_phrases(details, QUIET, width)


def cluster_caption(words: Words, cluster: Cluster, width: float) -> Caption:
    """With all that is known of it, and its colour."""
    example = words.representative(cluster)
    text = titled(words.label(cluster), *words.facts(cluster), width=width)
    if parts := words.parts(cluster, 3):
        text += Paragraph.of(f"with {'; '.join(part.name for part in parts)}", SMALL, width, 5)
    else:
        keywords = keyword_text(cluster.keywords, cluster.label + example)
        text += Paragraph.of_phrases([example, keywords], QUIET, width)
    return Caption(text, f"cluster-{cluster.id}", cluster.id, words.colours[cluster.id])


def row_caption(row: Row, width: float) -> Caption:
    """Its number is on grey, since colour has something else to say in the figure."""
    lines = 3 if width > 150 else 5
    return Caption(Paragraph.of(row.name, BODY, width, lines), row.of, row.number, RULE)


def stacked(captions: Sequence[Caption], width: float, top: float = 0, least: float = 16) -> list[Box]:
    """A box for each caption, one under the other."""
    edges = accumulate((max(caption.text.height + 2.5, least) for caption in captions), initial=top)
    return [Box(0, upper, width, lower - upper) for upper, lower in pairwise(edges)]


def chip(sheet: Sheet, x: float, y: float, number: int, colour: str, of: str) -> None:
    """A cluster's number on its colour, 16 points wide up to 999."""
    font = Font(7.5, ink_on(colour), bold=number < 100)
    width = max(16, font.width(str(number)) + 1)
    sheet.rectangle(Box(x - width / 2, y - 5.5, width, 11), colour, radius=3, of=of)
    sheet.text(x, y, str(number), font, "center", of)


def ribbon(sheet: Sheet, source: Box, target: Box, colour: str, of: str) -> None:
    """A band that bends from the right side of one box to the left side of another."""
    start, end = source.right, target.x
    half = (start + end) / 2
    upper = [(start, source.y), (half, source.y), (half, target.y), (end, target.y)]
    lower = [(end, target.bottom), (half, target.bottom), (half, source.bottom), (start, source.bottom)]
    curve = [Path.CURVE4] * 3
    codes = [Path.MOVETO, *curve, Path.LINETO, *curve, Path.CLOSEPOLY]
    sheet.shape(Path([*upper, *lower, upper[0]], codes), colour, of=of)
