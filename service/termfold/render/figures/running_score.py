"""GSEA's plot: a term's running score down the ranking, over the places of its genes."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from termfold.kernels.gsea.running_sum import running_score
from termfold.model.common import Matrix
from termfold.model.enrichment import EnrichResult
from termfold.model.outcome import Outcome, RankedSet
from termfold.model.themes import Themes
from termfold.model.transfer import OutputOptions
from termfold.render.figures.parts.findings import Finding
from termfold.render.figures.parts.guides import Axis, value_axis
from termfold.render.figures.parts.list_names import a_few_lists, contrast_of, short_names
from termfold.render.figures.parts.palette import BLUE, GREY, INK, MUTED, RED, tint
from termfold.render.figures.parts.selection import Selection, chosen_cluster
from termfold.render.figures.parts.sheet import Box, Sheet
from termfold.render.figures.parts.text import QUIET, SMALL, STRONG, Paragraph
from termfold.render.figures.parts.words import Words
from termfold.render.wording import ARROWS, counted, dotted, nes_text, symbols_of

_MOST_LISTS = 6
_MOST_GENES = 40
_COLUMNS = 400  # of a curve: more than print can tell apart
_NOTE = "Each tick is a gene of the term. Those in the shaded part, the leading edge, make its score."


class Panel(NamedTuple):
    title: str
    list_name: str
    finding: Finding
    ranked: RankedSet
    of: str
    genes: Sequence[str] = ()


def of_theme(sheet: Sheet, outcome: Outcome[Themes], options: OutputOptions) -> None:
    result, words = outcome.result, Words(outcome.result)
    theme = chosen_cluster(result.clusters, options, "theme")
    term, names, panels = words.member(theme.label_term), list(theme.by_list), []
    for name in names[:_MOST_LISTS]:
        ranked = next(filter(None, (outcome.ranked_sets.get((name, id_)) for id_ in (term.id, *term.inputs))))
        genes = symbols_of(result, ranked.leading)
        finding = words.finding(term, name) or Finding()
        panels.append(Panel("", name, finding, ranked, f"cluster-{theme.id}", genes))
    _draw(sheet, panels)
    sheet.heading(
        f"Theme {theme.id}: {words.label(theme)[:200]}", dotted(term.id[:100], counted(theme.size, "term"))
    )
    sheet.note(_NOTE, f"Not shown: {a_few_lists(names[_MOST_LISTS:])}." if names[_MOST_LISTS:] else "")


def of_terms(sheet: Sheet, outcome: Outcome[EnrichResult], options: OutputOptions) -> None:
    top = min(options.top or 4, 12)
    shown = Selection(outcome.result, top, top, repeats=True)
    panels = [
        Panel(row.name, name, row.findings[name], outcome.ranked_sets[name, row.term], row.of)
        for name, rows in shown.by_list.items()
        for row in rows
    ]
    _draw(sheet, panels)
    sheet.heading("Running scores of the top terms", shown.subtitle)
    sheet.note(_NOTE, *shown.notes())


def _draw(sheet: Sheet, panels: Sequence[Panel]) -> None:
    across = min(len(panels), round(sheet.span(2.4)))
    width = max(sheet.span(360 if across == 1 else 270), 170)
    contrasts = [contrast_of(panel.list_name, panel.finding.direction) for panel in panels]
    names = short_names(list(dict.fromkeys(contrasts)), SMALL, width - 60)
    heads = [_head(panel, names[name], width) for panel, name in zip(panels, contrasts, strict=True)]
    for first in range(0, len(panels), across):
        row = range(first, min(first + across, len(panels)))
        top = sheet.used.bottom + 16 + max(heads[at].height for at in row)
        for at in row:
            box = Box((at - first) * (width + 56), top, width, 110)
            sheet.paragraph(box.x, top - 6 - heads[at].height, heads[at], of=panels[at].of)
            _panel(sheet, box, panels[at])


def _head(panel: Panel, contrast: str, width: float) -> Paragraph:
    finding, way = panel.finding, panel.finding.direction or ""
    facts = [
        f"{ARROWS.get(way, '')} {way}{' in ' * bool(contrast)}{contrast}",
        f"NES = {nes_text(finding.nes or 0)}",
        finding.p_text,
        f"leading edge: {finding.hits or 0:,} of {counted(len(panel.ranked.members), 'gene')}",
    ]
    return Paragraph.of(panel.title, STRONG, width, 3) + Paragraph.of_phrases(facts, SMALL, width)


def _panel(sheet: Sheet, box: Box, panel: Panel) -> None:
    scores, members, _ = panel.ranked
    curve, falls = running_score(scores, members), panel.finding.falls
    colour, peak = BLUE if falls else RED, int(curve.argmin() if falls else curve.argmax())
    ranks = Axis.rounded(0, len(scores), box.x, box.right, whole=True)
    ranks = Axis([tick for tick in ranks.ticks if tick <= len(scores)], 0, len(scores), box.x, box.right)
    ticks = box._replace(y=box.bottom + 5, height=14)
    below = box._replace(y=ticks.bottom + 8, height=36)

    start, end = (ranks.at(peak), box.right) if falls else (box.x, ranks.at(peak))
    sheet.rectangle(Box(start, box.y, end - start, ticks.bottom - box.y), tint(colour, 0.06))
    ranks.across(sheet, below.y, below.bottom + 2, "Rank of the gene")
    height = _plot(sheet, box, "Running score", curve)
    places = _turning_points(curve)
    line = np.column_stack([ranks.along(places), height.along(curve[places])])
    sheet.lines([line], colour, 1.3, joinstyle="round", of=panel.of)
    sheet.lines(
        [[(x, ticks.y), (x, ticks.bottom)] for x in np.unique(ranks.along(members + 0.5).round(1))], INK, 0.35
    )

    height = _plot(sheet, below, "Gene score", scores)
    places = _turning_points(scores)
    outline = np.column_stack([ranks.along(places + 0.5), height.along(scores[places])])
    sheet.polygon([(box.x, height.at(0)), *outline, (box.right, height.at(0))], GREY)
    if genes := panel.genes:
        more = f" and {len(genes) - _MOST_GENES:,} more" * (len(genes) > _MOST_GENES)
        named = ", ".join(gene[:12] + "…" * (len(gene) > 12) for gene in genes[:_MOST_GENES])
        sheet.paragraph(
            box.x, below.bottom + 32, Paragraph.of(f"Leading edge: {named}{more}", QUIET, box.width, 24)
        )


def _plot(sheet: Sheet, box: Box, title: str, values: Matrix) -> Axis:
    axis = value_axis(sheet, box, values)
    sheet.lines([[(box.x, axis.at(0)), (box.right, axis.at(0))]], MUTED, 0.5)
    sheet.upright_text(box.x - 34, box.middle, title, SMALL, "center")
    return axis


def _turning_points(values: Matrix) -> NDArray[np.intp]:
    """The places of the ends, and of the lowest and highest value of each narrow column."""
    step = -(-len(values) // _COLUMNS)
    columns = np.pad(values, (0, -len(values) % step), "edge").reshape(-1, step)
    starts = np.arange(len(columns)) * step
    return np.unique(
        np.r_[0, starts + columns.argmin(axis=1), starts + columns.argmax(axis=1), len(values) - 1]
    )
