"""Terms placed by their similarity, and coloured and named by theme or cluster, as in REVIGO."""

import math
from collections.abc import Sequence

import numpy as np
from scipy.sparse import csr_array

from termfold.model.clustering import Clustering, Member
from termfold.model.common import Matrix
from termfold.model.outcome import Outcome
from termfold.model.transfer import OutputOptions
from termfold.render.figures.parts.captions import Caption
from termfold.render.figures.parts.embedding import embed
from termfold.render.figures.parts.findings import ceiling
from termfold.render.figures.parts.guides import SizeKey, legend
from termfold.render.figures.parts.palette import CATEGORIES, GREY, INK, MUTED, WHITE, as_ink, tint
from termfold.render.figures.parts.placement import beside
from termfold.render.figures.parts.rows import Row
from termfold.render.figures.parts.selection import Selection
from termfold.render.figures.parts.sheet import Box, Sheet
from termfold.render.figures.parts.text import Font, Paragraph
from termfold.render.figures.parts.words import Words
from termfold.render.wording import ARROWS, MINUS_LOG_P, counted, measure_name

_MOST_TERMS = 240
_MOST_LISTS = 50


def scatter(sheet: Sheet, outcome: Outcome[Clustering], options: OutputOptions) -> None:
    result, words = outcome.result, Words(outcome.result)
    shown = Selection(result, options.top or 14, _MOST_LISTS)
    rows = sorted(shown.rows, key=lambda row: row.number or 0)
    terms, leaders = _terms(rows, words)
    width = sheet.span(560)
    frame = Box(0, 0, width, min(400, 130 + 30 * len(rows)) * max(1, len(rows) / 20) * math.sqrt(560 / width))
    owners, similarity = np.array([term.cluster for term in terms]), _similarity(outcome, terms)
    gathered = np.where(owners[:, None] == owners, 1 - (1 - similarity) / 4, similarity)
    points = _into(frame.inset(sheet.span(30)), embed(gathered))

    strengths = [words.best_finding(term).strength for term in terms]
    most = ceiling(strengths)
    sizes = SizeKey(MINUS_LOG_P, most, 8, above=any(value > most for value in strengths))
    radii = np.array([4 if math.isnan(value) else sizes.radius(value) for value in strengths])
    looks = _looks(rows, words)
    for at in np.argsort(-radii, kind="stable"):
        fill, edge = looks[terms[at].cluster]
        sheet.disc(
            points[at, 0], points[at, 1], radii[at], f"{fill}d0", edge, f"term-{words.position[terms[at].id]}"
        )
    for at in leaders:
        (x, y), cluster = points[at], terms[at].cluster
        sheet.disc(x, y, radii[at], looks[cluster][0], INK, f"cluster-{cluster}")
    captions = [_caption(row, *looks[row.number or 0], max(sheet.span(120), 80)) for row in rows]
    _label(sheet, frame, captions, leaders, np.column_stack([points, radii]))
    sheet.rectangle(frame._replace(height=max(frame.height, sheet.used.bottom + 2)), edge=GREY)

    sheet.heading(f"Map of terms, by {words.noun}", shown.subtitle)
    if not all(map(math.isnan, strengths)):
        legend(sheet, [sizes])
    basis = "the genes that they share" if outcome.matrix is None else measure_name(result)
    numbers = {row.number for row in rows}
    hidden = sum(cluster.size for cluster in result.clusters if cluster.id in numbers) - len(terms)
    sheet.note(
        f"A dot is a term, and those that are alike by {basis} lie close.",
        f"Those of one {words.noun} are drawn closer still. The axes have no meaning.",
        "An outlined dot is the term that is named.",
        f"Each {words.noun} shows its best terms, which leaves out {counted(hidden, 'term')}."
        if hidden
        else "",
        *shown.notes(),
    )


def _terms(rows: Sequence[Row], words: Words) -> tuple[list[Member], list[int]]:
    """The best terms of each row, and where among them its own is."""
    most = min(10, _MOST_TERMS // len(rows) + 1)
    # A label that was not sent has no place of its own, and goes to its cluster's first term.
    own = [row.term if row.term in row.terms else row.terms[0] for row in rows]
    ids = list(dict.fromkeys([*own, *(term for row in rows for term in row.terms[:most])]))
    return list(map(words.member, ids)), list(map(ids.index, own))


def _similarity(outcome: Outcome[Clustering], terms: Sequence[Member]) -> Matrix:
    """The result's own, or else the cosine of the terms' genes."""
    if outcome.matrix is not None:
        return outcome.similarities(term.id for term in terms)
    column_of: dict[str, int] = {}
    columns = [column_of.setdefault(gene, len(column_of)) for term in terms for gene in term.genes]
    counts = np.array([len(term.genes) for term in terms])
    has = csr_array((np.ones(len(columns)), columns, np.r_[0, counts.cumsum()]), (len(terms), len(column_of)))
    cosine: Matrix = (has @ has.T).toarray() / np.sqrt(np.outer(counts, counts)).clip(1)
    return cosine


def _into(box: Box, points: Matrix) -> Matrix:
    middle, extent = (points.max(axis=0) + points.min(axis=0)) / 2, np.ptp(points, axis=0)
    placed: Matrix = (points - middle) / extent.clip(0.5) * (box.width, box.height) + (box.centre, box.middle)
    return placed


def _looks(rows: Sequence[Row], words: Words) -> dict[int, tuple[str, str]]:
    """Each cluster's fill and edge: its usual colour if that is free. Past the colours, dots are hollow."""
    looks, free = dict[int, tuple[str, str]](), list[str]()
    for number in dict.fromkeys(row.number or 0 for row in rows):
        free = free or list(CATEGORIES)
        colour = words.colours[number] if words.colours[number] in free else free[0]
        free.remove(colour)
        looks[number] = (tint(colour, 0.08), colour) if len(looks) >= len(CATEGORIES) else (colour, WHITE)
    return looks


def _caption(row: Row, fill: str, edge: str, width: float) -> Caption:
    arrows = "".join(sorted({ARROWS.get(each.direction or "", "") for each in row.findings.values()}))
    font = Font(8, as_ink(fill if edge == WHITE else edge))
    return Caption(Paragraph.of(f"{arrows} {row.name}", font, width, 4), row.of, row.number, fill)


def _label(sheet: Sheet, frame: Box, captions: Sequence[Caption], leaders: list[int], dots: Matrix) -> None:
    sizes = np.array([(each.text.width + 26, max(each.text.height, 11) + 3) for each in captions])
    centres = beside(dots[leaders, :2], sizes, dots, (frame.width, frame.height))
    boxes = [Box(*(centre - size / 2), *size) for centre, size in zip(centres, sizes, strict=True)]
    ties = []
    for box, (x, y, radius) in zip(boxes, dots[leaders], strict=True):
        chip = np.array([box.right - 10 if x > box.centre else box.x + 10, box.middle])
        away = chip - (x, y)
        ties.append([(x, y) + away * min(1, radius / max(np.hypot(*away), 1e-9)), chip])
    sheet.lines(ties, MUTED, 0.5)
    for caption, box, x in zip(captions, boxes, dots[leaders, 0], strict=True):
        sheet.rectangle(box.inset(2), f"{WHITE}b0", radius=3)
        if x > box.centre:
            caption.to_the_left(sheet, box.right - 2, box.middle)
        else:
            caption.to_the_right(sheet, box.x + 2, box.middle)
