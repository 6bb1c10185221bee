"""Bars of the best themes, clusters or terms of each list. With directions, they go both ways."""

import math
from collections import defaultdict
from collections.abc import Callable, Sequence
from itertools import groupby
from typing import NamedTuple

from termfold.model.outcome import Outcome
from termfold.model.transfer import OutputOptions
from termfold.render.figures.parts.captions import row_caption, stacked
from termfold.render.figures.parts.findings import Finding, Shading
from termfold.render.figures.parts.guides import Axis, SwatchKey, legend
from termfold.render.figures.parts.list_names import contrast_of, short_names
from termfold.render.figures.parts.palette import BLUE, GREY, MUTED, RED, WHITE, blend, source_colours
from termfold.render.figures.parts.rows import Row
from termfold.render.figures.parts.selection import Listed, Selection
from termfold.render.figures.parts.sheet import Box, Sheet
from termfold.render.figures.parts.text import QUIET, SMALL, STRONG, Font
from termfold.render.wording import ARROWS, MINUS_LOG_P, strongest

_MOST_LISTS = 30
_NES = "Normalised enrichment score (NES)"
_TERMS = "Terms"


class Bar(NamedTuple):
    row: Row
    finding: Finding
    length: float  # infinite for a p of 0, and NaN for none
    is_part: bool  # of the cluster above it


def bars(sheet: Sheet, outcome: Outcome[Listed], options: OutputOptions) -> None:
    shown = Selection(outcome.result, options.top, _MOST_LISTS, repeats=True)
    title, length = _measure([row.findings[name] for name, rows in shown.by_list.items() for row in rows])
    sections = _sections(shown, length)
    all_bars = [bar for section in sections.values() for bar in section]
    axis = _axis(all_bars, sheet.span(230))

    captions = {bar.row: row_caption(bar.row, sheet.span(250)) for bar in all_bars}
    names = short_names(list(sections), STRONG, sheet.span(250))
    left = -max(caption.text.width for caption in captions.values()) - (4 if shown.noun == "term" else 25)
    left = min(left, -max(map(STRONG.width, names.values())) - 4) if len(shown.lists) > 1 else left
    placed: list[tuple[Bar, Box]] = []
    bottom = 0.0
    for name, section in sections.items():
        top = bottom + 18 * (len(shown.lists) > 1 and bool(name))
        if top > bottom:
            sheet.text(left, top - 7, names[name], STRONG)
            sheet.lines([[(left, top - 16), (axis.end, top - 16)]], GREY, 0.4)
        boxes = stacked([captions[bar.row] for bar in section], axis.end, top)
        placed += zip(section, boxes, strict=True)
        bottom = boxes[-1].bottom
    axis.across(sheet, 0, bottom, title, signed=title == _NES)

    shading, sources = Shading(shown.findings, shown.result), source_colours(row.source for row in shown.rows)
    by_source = len(sources) > 1 and not any(shown.ways.values())
    for bar, box in placed:
        captions[bar.row].to_the_left(sheet, -4, box.middle)
        colour = sources[bar.row.source] if by_source else _colour(bar.finding.direction)
        colour = GREY if shading.is_faint(bar.finding) else colour
        _bar(sheet, axis, bar, box.middle, blend(colour, WHITE, 0.4 * bar.is_part))
    sheet.lines([[(axis.at(0), 0), (axis.at(0), bottom)]], MUTED)
    _sides(sheet, axis, {bar.finding.direction for bar in all_bars})
    _columns(sheet, placed, _facts(all_bars, title, len(sources) > 1 and not by_source))

    sheet.heading(f"{'Largest' if title == _TERMS else 'Top'} {shown.noun}s", shown.subtitle)
    if by_source:
        legend(sheet, [SwatchKey("Source", list(sources.items()))])
    faint = any(shading.is_faint(bar.finding) for bar in all_bars)
    sheet.note("A grey bar is not significant." if faint else "", *shown.notes())


def _measure(findings: Sequence[Finding]) -> tuple[str, Callable[[Finding], float]]:
    if all(each.nes is not None for each in findings):
        return _NES, lambda each: min(abs(each.nes or 0), 1e6)
    if any(each.is_tested for each in findings):
        return MINUS_LOG_P, lambda each: each.strength
    return _TERMS, lambda each: each.terms


def _sections(shown: Selection, length: Callable[[Finding], float]) -> dict[str, list[Bar]]:
    """The bars of each contrast: what rises and then what falls, the longest first."""
    shown.arrange(length)
    sections = defaultdict(list)
    for name, rows in shown.by_list.items():
        for _, parts in groupby(rows, lambda row: row.of):
            for at, row in enumerate(parts):
                finding = row.findings[name]
                sections[contrast_of(name, finding.direction)].append(
                    Bar(row, finding, length(finding), at > 0)
                )
    return {name: sorted(its, key=lambda bar: bar.finding.falls) for name, its in sections.items()}


def _axis(bars: Sequence[Bar], width: float) -> Axis:
    def reach(falls: bool) -> float:
        lengths = [bar.length for bar in bars if bar.finding.falls == falls]
        return strongest(lengths) * (1.1 if math.inf in lengths else 1) if lengths else 0

    return Axis.rounded(-reach(True), reach(False), 0, width, whole=True)


def _colour(direction: str | None) -> str:
    return {"▲": RED, "▼": BLUE}.get(ARROWS.get(direction or "", ""), blend(BLUE, MUTED, 0.5))


def _bar(sheet: Sheet, axis: Axis, bar: Bar, middle: float, colour: str) -> None:
    zero, top, bottom, sign = axis.at(0), middle - 5.5, middle + 5.5, -1 if bar.finding.falls else 1
    if bar.length == math.inf:  # an arrow, for a bar that has no end
        end = axis.start if bar.finding.falls else axis.end
        neck = end - sign * min(6, abs(end - zero))
        sheet.polygon(
            [(zero, top), (neck, top), (end, middle), (neck, bottom), (zero, bottom)], colour, bar.row.of
        )
    elif not math.isnan(bar.length):
        start, end = sorted([zero, axis.at(sign * bar.length)])
        sheet.rectangle(Box(start, top, end - start, bottom - top), colour, of=bar.row.of)


def _facts(bars: Sequence[Bar], measure: str, with_source: bool) -> dict[str, list[str]]:
    """Columns of what the bars do not tell, the most needed first."""
    found, columns = [bar.finding for bar in bars], {}
    if measure == _NES or not all(math.isfinite(bar.length) for bar in bars):
        columns["p"] = [each.p_text.removeprefix("p ").removeprefix("= ") or "none" for each in found]
    columns["Genes"] = [f"{each.hits:,}" if each.hits else "" for each in found]
    if bars[0].row.number:
        columns["Terms"] = [f"{each.terms:,}" for each in found]
    elif measure != _NES:
        columns["Fold"] = [f"{each.enrichment:,.1f}" if each.enrichment else "" for each in found]
    if with_source:
        columns["Source"] = [bar.row.source for bar in bars]
    return {title: [QUIET.clip(text, 70) for text in texts] for title, texts in columns.items() if any(texts)}


def _columns(sheet: Sheet, placed: Sequence[tuple[Bar, Box]], columns: dict[str, list[str]]) -> None:
    """Right of the plot: the first, and as many more as there is room for."""
    start = right = sheet.used.right
    for at, (title, texts) in enumerate(columns.items()):
        right += 9 + max(map(SMALL.width, [title, *texts]))
        if at and right - start > sheet.span(170):
            return
        sheet.text(right, -8, title, SMALL, "right")
        for (bar, box), text in zip(placed, texts, strict=True):
            sheet.text(right, box.middle, text, QUIET, "right", bar.row.of)


def _sides(sheet: Sheet, axis: Axis, directions: set[str | None]) -> None:
    """Above the plot, which side is which."""
    for arrow in "▲▼":
        if ways := [way for way in ARROWS if way in directions and ARROWS[way] == arrow]:
            text, font = f"{arrow} {' or '.join(ways)}", Font(8.5, _colour(ways[0]), bold=True)
            if arrow == "▲":
                sheet.text(axis.at(0) + 4, -8, text, font)
            else:
                sheet.text(axis.at(0) - 4, -8, text, font, "right")
