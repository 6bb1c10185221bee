"""A Matplotlib figure that grows around whatever is put on it, so that nothing is cut off.

It has no Axes and no layout engine. Figures place measured things themselves, and are drawn once.
"""

import math
from collections.abc import Iterable
from itertools import count
from typing import Any, Literal, NamedTuple

import numpy as np
from matplotlib.artist import Artist
from matplotlib.patches import BoxStyle, PathPatch
from matplotlib.path import Path
from matplotlib.text import Text
from numpy.typing import ArrayLike

from termfold.render.figures.parts.page import Page
from termfold.render.figures.parts.palette import RED, Pixels
from termfold.render.figures.parts.picture import Picture
from termfold.render.figures.parts.text import HEADING, QUIET, Font, Paragraph

Align = Literal["left", "center", "right"]

_SHARE_BEFORE = {"left": 0.0, "center": 0.5, "right": 1.0}


class Box(NamedTuple):
    x: float
    y: float
    width: float
    height: float

    @property
    def right(self) -> float:
        return self.x + self.width

    @property
    def bottom(self) -> float:
        return self.y + self.height

    @property
    def middle(self) -> float:
        return self.y + self.height / 2

    @property
    def centre(self) -> float:
        return self.x + self.width / 2

    def inset(self, margin: float) -> "Box":
        return Box(self.x + margin, self.y + margin, self.width - 2 * margin, self.height - 2 * margin)


class Sheet:
    """`of` says what a mark stands for, such as `cluster-3`, and becomes the start of its id in SVG.

    `width` is that of the page, in centimetres. `squeeze` is how much narrower than usual to lay things out.
    """

    def __init__(self, width: float | None = None, squeeze: float = 1) -> None:
        self._width, self._squeeze = width, squeeze
        self._artists: list[Artist] = []
        self._serial = count(1)
        self._left = self._top = math.inf
        self._right = self._bottom = -math.inf

    @property
    def used(self) -> Box:
        """The box around everything so far."""
        if not self._artists:
            return Box(0, 0, 0, 0)
        return Box(self._left, self._top, self._right - self._left, self._bottom - self._top)

    @property
    def prose_width(self) -> float:
        return max(self.used.width, self.span(360))

    def span(self, usual: float) -> float:
        """The width of something that can give way on a narrow page, as a plot or wrapped text can."""
        return usual * self._squeeze

    def text(self, x: float, y: float, text: str, font: Font, align: Align = "left", of: str = "") -> None:
        """One line that `font` has clipped or wrapped, or our own words. `y` is its middle."""
        width = font.width(text)
        box = Box(x - width * _SHARE_BEFORE[align], y - font.line / 2, width, font.line)
        self._add(_text(x, y + font.size * 0.34, text, font, align, 0), box, of)

    def upright_text(self, x: float, y: float, text: str, font: Font, align: Align = "left") -> None:
        """A line that reads upwards. `x` is its middle."""
        height = font.width(text)
        box = Box(x - font.line / 2, y - height * (1 - _SHARE_BEFORE[align]), font.line, height)
        self._add(_text(x + font.size * 0.34, y, text, font, align, 90), box)

    def paragraph(self, x: float, top: float, block: Paragraph, align: Align = "left", of: str = "") -> None:
        for text, font in block.lines:
            self.text(x, top + font.line / 2, text, font, align, of)
            top += font.line

    def shape(
        self,
        path: Path,
        fill: str = "none",
        edge: str = "none",
        weight: float = 0.6,
        of: str = "",
        **style: Any,
    ) -> None:
        vertices = np.asarray(path.vertices).round(2)  # short numbers keep SVG small
        patch = PathPatch(
            Path(vertices, path.codes), facecolor=fill, edgecolor=edge, linewidth=weight, **style
        )
        low, high = vertices.min(axis=0), vertices.max(axis=0)
        self._add(patch, Box(*low, *(high - low)), of)

    def rectangle(
        self, box: Box, fill: str = "none", edge: str = "none", radius: float = 0, of: str = ""
    ) -> None:
        outline = BoxStyle.Round(0, radius) if radius else BoxStyle.Square(0)
        self.shape(outline(*box, 1), fill, edge, of=of)

    def polygon(self, corners: ArrayLike, fill: str, of: str = "") -> None:
        points = np.asarray(corners, dtype=float)
        self.shape(Path(np.vstack([points, points[:1]]), closed=True), fill, of=of)

    def disc(self, x: float, y: float, radius: float, fill: str, edge: str = "none", of: str = "") -> None:
        self.shape(Path.circle((x, y), radius), fill, edge, of=of)

    def lines(self, lines: Iterable[ArrayLike], colour: str, weight: float = 0.6, **style: Any) -> None:
        """Many lines of one look, each a list of points, as one element."""
        if paths := [Path(np.asarray(line, dtype=float)) for line in lines]:
            self.shape(Path.make_compound_path(*paths), edge=colour, weight=weight, **style)

    def image(self, box: Box, pixels: Pixels) -> None:
        self._add(Picture(box, pixels), box)

    def heading(self, title: str, subtitle: str = "") -> None:
        """Above everything so far."""
        self._on_top(self._prose(title, HEADING) + self._prose(subtitle, Font(8.5, QUIET.colour)), 10)

    def caution(self, sentence: str) -> None:
        """Above everything so far."""
        self._on_top(self._prose(sentence, Font(10, RED, bold=True)), 5)

    def note(self, *sentences: str) -> None:
        """Below everything so far."""
        used = self.used
        self.paragraph(used.x, used.bottom + 8, self._prose(" ".join(sentences), QUIET))

    def page(self) -> Page:
        return Page(self._artists, (self._left, self._top, self._right, self._bottom), self._width)

    def _on_top(self, block: Paragraph, gap: float) -> None:
        """First in the file too, for whoever reads its text."""
        used, before = self.used, len(self._artists)
        self.paragraph(used.x, used.y - gap - block.height, block)
        self._artists = self._artists[before:] + self._artists[:before]

    def _prose(self, text: str, font: Font) -> Paragraph:
        return Paragraph.of(text, font, self.prose_width, most=24)

    def _add(self, artist: Artist, box: Box, of: str = "") -> None:
        if of:
            artist.set_gid(f"{of}-{next(self._serial)}")
        artist.set_zorder(1)  # later marks cover earlier ones, whatever their kind
        self._artists.append(artist)
        self._left, self._right = min(self._left, box.x), max(self._right, box.right)
        self._top, self._bottom = min(self._top, box.y), max(self._bottom, box.bottom)


def _text(x: float, baseline: float, text: str, font: Font, align: Align, angle: float) -> Text:
    # Turned about its anchor, SVG text stays aligned in whichever font the browser has.
    return Text(
        round(x, 2),
        round(baseline, 2),
        text,
        color=font.colour,
        fontproperties=font.properties(text),
        horizontalalignment=align,
        rotation=angle,
        rotation_mode="anchor",
        parse_math=False,
        usetex=False,
    )
