"""The similarity heatmap: plain, or with a word cloud beside each cluster as in simplifyEnrichment."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate, groupby, pairwise

import numpy as np

from termfold.model.clustering import Cluster, Clustering, Member
from termfold.model.common import Matrix, Result
from termfold.model.outcome import Outcome
from termfold.model.terms import SimilarityResult
from termfold.model.transfer import OutputOptions
from termfold.render.figures.parts import cloud
from termfold.render.figures.parts.captions import chip, ribbon
from termfold.render.figures.parts.guides import Key, RampKey, legend
from termfold.render.figures.parts.list_panel import list_panel
from termfold.render.figures.parts.palette import GREY, INK, RULE, tint
from termfold.render.figures.parts.placement import spread
from termfold.render.figures.parts.seriation import SIMILARITY_RAMP, sample_note, seriate
from termfold.render.figures.parts.sheet import Box, Sheet
from termfold.render.figures.parts.text import QUIET, SMALL, STRONG, Paragraph
from termfold.render.figures.parts.words import Words
from termfold.render.wording import (
    ARROWS,
    counted,
    dotted,
    marked,
    measure_name,
    summary,
)

_MOST_ROWS = 840
_SIDE = 420
_ROOM_FOR_CARDS = 500
_MOST_NAMED_ROWS = 24
_CARD_WIDTH = 290
_PAD = 5
_INDENT = 26  # room for the cluster's number


@dataclass(frozen=True)
class Callout:
    cluster: Cluster
    colour: str
    text: Paragraph
    keywords: cloud.Cloud

    @property
    def width(self) -> float:
        return _INDENT + max(self.text.width, self.keywords.width) + _PAD

    @property
    def height(self) -> float:
        return self.text.height + self.keywords.height + 2 * _PAD - 2


def clustered(sheet: Sheet, outcome: Outcome[Clustering], options: OutputOptions) -> None:
    result, words = outcome.result, Words(outcome.result)
    assert outcome.matrix is not None
    in_namespace = Counter(term.namespace for term in result.terms)
    order = sorted(
        result.clusters, key=lambda c: (-in_namespace[c.namespace], c.namespace or "", -c.size, c.id)
    )
    shown = seriate(outcome.matrix, [[outcome.row_of[term] for term in c.terms] for c in order], _MOST_ROWS)
    members = [words.member(outcome.rows[row]) for row in shown]

    cards = _cards(words, options.top, max(sheet.span(_CARD_WIDTH), 120))
    few = len(members) <= _MOST_NAMED_ROWS
    cards_height = sum(card.height + 3 for card in cards) - 3
    side = max(len(members) * 2 * SMALL.line + 1, min(len(members) * 36, 300)) if few else _SIDE
    side = sheet.span(max(side, min(cards_height, _ROOM_FOR_CARDS)))
    named_rows = few and side >= len(members) * SMALL.line
    square = Box(0, 0, side, side)
    keys: list[Key] = [_matrix(sheet, square, outcome.matrix[np.ix_(shown, shown)], result)]
    edges = np.cumsum([0, *(cluster.size for cluster in order)]) * side / len(result.terms)
    blocks = {c.id: Box(a, a, b - a, b - a) for c, (a, b) in zip(order, pairwise(edges), strict=True)}
    _annotate(sheet, square, blocks, sorted(cards, key=lambda card: blocks[card.cluster.id].y))
    _namespaces(sheet, square, order, blocks)

    left, notes = 0.0, list[str]()
    if len(result.lists) > 1:
        left, list_keys, notes = list_panel(sheet, square, members, words)
        keys += list_keys
    if named_rows:
        _row_names(sheet, left, square, [(marked(t.name, t.flags), words.position[t.id]) for t in members])
    sheet.heading("Similarity of terms, by cluster", summary(result))
    legend(sheet, keys)
    named = {card.cluster.id for card in cards}
    sheet.note(
        cloud.NOTE if any(card.keywords.lines for card in cards) else "",
        words.left_out([cluster for cluster in order if cluster.id not in named], "Not labelled"),
        *notes,
        sample_note(len(shown), len(result.terms)),
    )


def plain(sheet: Sheet, outcome: Outcome[SimilarityResult], options: OutputOptions) -> None:
    result = outcome.result
    by_id = sorted(range(len(result.terms)), key=result.terms.__getitem__)
    shown = seriate(result.matrix, [by_id], _MOST_ROWS)
    named = len(shown) * SMALL.line <= sheet.span(577)
    side = max(sheet.span(min(len(shown) * 36, 330)), len(shown) * SMALL.line) if named else sheet.span(500)
    square = Box(0, 0, side, side)
    key = _matrix(sheet, square, result.matrix[np.ix_(shown, shown)], result)
    if named:
        _row_names(sheet, 0, square, [(result.terms[row], row) for row in shown])
        for column, row in enumerate(shown):
            name = SMALL.clip(result.terms[row], 200)
            sheet.upright_text((column + 0.5) * side / len(shown), side + 4, name, SMALL, "right")
    sheet.heading(
        "Similarity of terms", dotted(counted(len(result.terms), "term"), "in average-linkage order")
    )
    legend(sheet, [key])
    sheet.note(
        "" if named else "There are too many terms to label.", sample_note(len(shown), len(result.terms))
    )


def _matrix(sheet: Sheet, square: Box, similarity: Matrix, result: Result) -> Key:
    sheet.image(square, SIMILARITY_RAMP.pixels(similarity))
    sheet.rectangle(square, edge=GREY)
    return RampKey(measure_name(result), SIMILARITY_RAMP, below=bool(similarity.min() < 0))


def _row_names(sheet: Sheet, right: float, square: Box, names: Sequence[tuple[str, int]]) -> None:
    pitch = square.height / len(names)
    for row, (name, position) in enumerate(names):
        text = Paragraph.of(name, SMALL, sheet.span(240), max(1, int(pitch / SMALL.line)))
        sheet.paragraph(right - 5, (row + 0.5) * pitch - text.height / 2, text, "right", f"term-{position}")


def _cards(words: Words, top: int | None, card_width: float) -> list[Callout]:
    """For `top` clusters, or for as many as fit beside the heatmap."""
    clusters = words.notable()[: top or 20]
    full = max((cloud.weight(keyword) for cluster in clusters for keyword in cluster.keywords), default=1)
    width = card_width - _INDENT - _PAD
    cards = []
    for cluster in clusters:
        text = Paragraph.of(words.label(cluster), STRONG, width, 3)
        text += Paragraph.of_phrases([*words.facts(cluster), words.representative(cluster)], QUIET, width)
        share = _SIDE * cluster.size / len(words.result.terms)
        for part in words.parts(cluster, min(5, 2 + int(share / 50))):
            text += _part(words, part, width)
        room = min(52, max(10 if cluster.parts else 20, 0.8 * share - text.height - 2 * _PAD))
        colour = words.colours[cluster.id]
        cards.append(
            Callout(cluster, colour, text, cloud.Cloud.of(cluster.keywords, colour, width, room, 14, full))
        )
    filled = accumulate(card.height + 3 for card in cards)
    return [card for card, height in zip(cards, filled, strict=True) if top or height <= _ROOM_FOR_CARDS + 3]


def _part(words: Words, term: Member, width: float) -> Paragraph:
    finding = words.best_finding(term)
    # Where a term has several lists, the cluster's facts tell the direction in each.
    arrow = ARROWS.get(finding.direction or "", "•") if len(term.by_list) == 1 else "•"
    return Paragraph.of_phrases([f"{arrow} {term.name}", finding.p_text], SMALL, width)


def _annotate(sheet: Sheet, square: Box, blocks: dict[int, Box], cards: Sequence[Callout]) -> None:
    """Outline the blocks, and tie each card to its own."""
    named = {card.cluster.id for card in cards}
    for cluster, block in blocks.items():
        if cluster not in named and block.height >= 1.5:
            sheet.rectangle(block, edge=INK, of=f"cluster-{cluster}")
            sheet.rectangle(_strip(square, block), RULE, of=f"cluster-{cluster}")
    width = max(card.width for card in cards)
    middles = [blocks[card.cluster.id].middle for card in cards]
    tops = spread(middles, [card.height + 3 for card in cards], 0, square.bottom + 3)
    for card, top in zip(cards, tops, strict=True):
        cluster = card.cluster.id
        block, colour, of = blocks[cluster], card.colour, f"cluster-{cluster}"
        strip = _strip(square, block)
        box = Box(square.right + max(sheet.span(40), 14), top, width, card.height)
        sheet.rectangle(block, edge=INK, of=of)
        ribbon(sheet, strip, box, tint(colour, 0.09), of)
        sheet.rectangle(strip, colour, of=of)
        sheet.rectangle(box, tint(colour, 0.045), of=of)
        chip(sheet, box.x + 13, top + _PAD + 4.5, cluster, colour, of)
        sheet.paragraph(box.x + _INDENT, top + _PAD - 1, card.text, of=of)
        card.keywords.draw(sheet, box.x + _INDENT, top + _PAD - 1 + card.text.height, of)


def _namespaces(sheet: Sheet, square: Box, order: Sequence[Cluster], blocks: dict[int, Box]) -> None:
    """Brackets under the heatmap, when namespaces were clustered apart."""
    runs = [(name, [blocks[c.id] for c in run]) for name, run in groupby(order, lambda c: c.namespace)]
    if len(runs) < 2 or not all(name for name, _ in runs):
        return
    for name, run in runs:
        left, right, y = run[0].x + 1, run[-1].right - 1, square.bottom + 5
        if right - left > 4:
            sheet.lines([[(left, y - 2.5), (left, y), (right, y), (right, y - 2.5)]], GREY)
        words = str(name).replace("_", " ")
        if all(QUIET.width(word) < right - left for word in words.split()):
            sheet.paragraph((left + right) / 2, y + 2, Paragraph.of(words, QUIET, right - left, 2), "center")


def _strip(square: Box, block: Box) -> Box:
    height = max(block.height - 1, 0.7)
    return Box(square.right + 2, block.middle - height / 2, 5, height)
