"""Axes and legends."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

import numpy as np
from matplotlib.ticker import MaxNLocator
from numpy.typing import ArrayLike

from termfold.model.common import Matrix
from termfold.render.figures.parts.palette import GREY, MUTED, RULE, WHITE, Ramp
from termfold.render.figures.parts.placement import flow
from termfold.render.figures.parts.sheet import Box, Sheet
from termfold.render.figures.parts.text import QUIET, SMALL, Paragraph
from termfold.render.wording import number


def _round_numbers(low: float, high: float, length: float, whole: bool) -> list[float]:
    """Ticks that reach from `low` or below to `high` or above."""
    if high - low < 1e-6 * max(1, abs(high)):
        high = low + 1
    locator = MaxNLocator(min(6, max(4, int(length / 30))), steps=[1, 2, 5, 10], integer=whole)
    ticks = [float(tick) for tick in locator.tick_values(low, high)]
    reach = 0.999 * (ticks[1] - ticks[0])
    return [tick for tick in ticks if low - reach < tick < high + reach]


@dataclass(frozen=True)
class Axis:
    """Places the numbers from `low` to `high` between `start` and `end`."""

    ticks: list[float]
    low: float
    high: float
    start: float
    end: float

    @classmethod
    def rounded(cls, low: float, high: float, start: float, end: float, whole: bool = False) -> "Axis":
        """Widened so that it starts and ends at a tick."""
        ticks = _round_numbers(low, high, abs(end - start), whole)
        return cls(ticks, ticks[0], ticks[-1], start, end)

    @classmethod
    def tight(cls, low: float, high: float, start: float, end: float) -> "Axis":
        margin = max((high - low) * 0.05, 0.01 - (high - low))
        low, high = low - margin, high + margin
        ticks = [tick for tick in _round_numbers(low, high, abs(end - start), False) if low <= tick <= high]
        return cls(ticks, low, high, start, end)

    def at(self, value: float) -> float:
        return float(self.along(value))

    def along(self, values: ArrayLike) -> Matrix:
        shares: Matrix = (np.asarray(values, dtype=float) - self.low) / (self.high - self.low)
        return self.start + shares * (self.end - self.start)

    def across(self, sheet: Sheet, top: float, bottom: float, title: str = "", signed: bool = True) -> None:
        """As the horizontal axis of a plot, with grid lines."""
        places = self.along(self.ticks)
        sheet.lines([[(x, top), (x, bottom)] for x in places], RULE)
        labels = [number(tick if signed else abs(tick)) for tick in self.ticks]
        step = 1 + int((max(map(QUIET.width, labels)) + 4) / np.diff(places).min(initial=1e3))
        labelled = self._every(step)
        for label, x in zip(labels[labelled], places[labelled], strict=True):
            sheet.text(x, bottom + 7, label, QUIET, "center")
        block = Paragraph.of(title, SMALL, max(self.end - self.start, 90), 4)
        sheet.paragraph((self.start + self.end) / 2, bottom + 14, block, "center")

    def upright(self, sheet: Sheet, left: float, right: float) -> None:
        """As the vertical axis of a plot, with grid lines."""
        places = self.along(self.ticks)
        sheet.lines([[(left, y), (right, y)] for y in places], RULE)
        step = 1 + int(QUIET.line / abs(np.diff(places)).min(initial=1e3))
        labelled = self._every(step)
        for tick, y in zip(self.ticks[labelled], places[labelled], strict=True):
            sheet.text(left - 4, y, number(tick), QUIET, "right")

    def _every(self, step: int) -> slice:
        """Of the ticks, with 0 among them."""
        return slice(self.ticks.index(0) % step if 0 in self.ticks else 0, None, step)


def value_axis(sheet: Sheet, box: Box, values: Matrix) -> Axis:
    """Draws the vertical axis of a plot of these values, which reaches to 0."""
    axis = Axis.tight(min(values.min(), 0), max(values.max(), 0), box.bottom, box.y)
    axis.upright(sheet, box.x, box.right)
    return axis


class Key(Protocol):
    """One entry of a legend."""

    def size(self, room: float) -> tuple[float, float]: ...
    def draw(self, sheet: Sheet, x: float, y: float, room: float) -> None: ...


@dataclass(frozen=True)
class RampKey:
    title: str
    ramp: Ramp
    below: bool = False  # some values are past the low end
    above: bool = False

    def _ends(self) -> tuple[str, str]:
        return "≤ " * self.below + number(self.ramp.low), "≥ " * self.above + number(self.ramp.high)

    def size(self, room: float) -> tuple[float, float]:
        return max(90, SMALL.width(self.title), sum(map(QUIET.width, self._ends())) + 8), 30

    def draw(self, sheet: Sheet, x: float, y: float, room: float) -> None:
        bar = Box(x, y + 12, self.size(room)[0], 6)
        sheet.text(x, y + 5, self.title, SMALL)
        sheet.image(bar, Ramp(self.ramp.shades, 0, 89).pixels([np.arange(90)]))
        sheet.rectangle(bar, edge=GREY)
        low, high = self._ends()
        sheet.text(bar.x, y + 25, low, QUIET)
        sheet.text(bar.right, y + 25, high, QUIET, "right")
        middle = number(self.ramp.low / 2 + self.ramp.high / 2)
        if QUIET.width(middle) + 2 * max(QUIET.width(low), QUIET.width(high)) + 10 < bar.width:
            sheet.text(bar.centre, y + 25, middle, QUIET, "center")


@dataclass(frozen=True)
class SwatchKey:
    title: str
    swatches: Sequence[tuple[str, str]]  # names and colours

    def _places(self, room: float) -> list[tuple[float, float, str, str]]:
        names = [QUIET.clip(name, 150) for name, _ in self.swatches]
        widths = [QUIET.width(name) + 11 for name in names]
        return [
            (
                sum(widths[line[0] : item]) + 8 * (item - line[0]),
                15 + 11 * row,
                names[item],
                self.swatches[item][1],
            )
            for row, line in enumerate(flow(widths, room, 8))
            for item in line
        ]

    def size(self, room: float) -> tuple[float, float]:
        places = self._places(room)
        return max(
            SMALL.width(self.title), *(x + 11 + QUIET.width(name) for x, _, name, _ in places)
        ), places[-1][1] + 5

    def draw(self, sheet: Sheet, x: float, y: float, room: float) -> None:
        sheet.text(x, y + 5, self.title, SMALL)
        for across, down, name, colour in self._places(room):
            sheet.rectangle(Box(x + across, y + down - 3.5, 7.5, 7.5), colour)
            sheet.text(x + across + 11, y + down + 0.3, name, QUIET)


@dataclass(frozen=True)
class SizeKey:
    """Numbers as the areas of discs."""

    title: str
    most: float
    largest: float  # the radius of that
    whole: bool = True
    above: bool = False  # some values are past `most`

    def radius(self, value: float) -> float:
        return max(1.5, self.largest * math.sqrt(min(abs(value), self.most) / self.most))

    def _examples(self) -> list[tuple[str, float]]:
        ticks = [tick for tick in _round_numbers(0, self.most, 150, self.whole) if 0 < tick <= self.most]
        least = [value for value in (1, 5, 10, 50) if self.whole and value < min(ticks, default=0) / 2][-1:]
        shown = sorted({*least, *ticks[: 2 - len(least)], *ticks[-1:]}) or [self.most]
        examples = [(number(value), self.radius(value)) for value in shown]
        return [*examples[:-1], (f"≥ {number(self.most)}", self.largest)] if self.above else examples

    def size(self, room: float) -> tuple[float, float]:
        examples = sum(2 * radius + QUIET.width(label) + 10 for label, radius in self._examples()) - 7
        return max(SMALL.width(self.title), examples), 12 + 2 * self.largest

    def draw(self, sheet: Sheet, x: float, y: float, room: float) -> None:
        sheet.text(x, y + 5, self.title, SMALL)
        for label, radius in self._examples():
            sheet.disc(x + radius, y + 12 + self.largest, radius, WHITE, MUTED)
            sheet.text(x + 2 * radius + 3, y + 12 + self.largest, label, QUIET)
            x += 2 * radius + QUIET.width(label) + 10


def legend(sheet: Sheet, keys: Sequence[Key]) -> None:
    """Side by side, below everything so far."""
    used = sheet.used
    room, y = sheet.prose_width, used.bottom + 10
    sizes = [key.size(room) for key in keys]
    for line in flow([width for width, _ in sizes], room, 24):
        x = used.x
        for item in line:
            keys[item].draw(sheet, x, y, room)
            x += sizes[item][0] + 24
        y += max(sizes[item][1] for item in line) + 6
