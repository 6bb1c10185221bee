"""Each cluster as a tile, with an area in proportion to its terms."""

import math

import squarify

from termfold.model.clustering import Cluster, Clustering, Member
from termfold.model.outcome import Outcome
from termfold.model.transfer import OutputOptions
from termfold.render.figures.parts import cloud
from termfold.render.figures.parts.captions import Caption, chip
from termfold.render.figures.parts.palette import as_ink, tint
from termfold.render.figures.parts.sheet import Box, Sheet
from termfold.render.figures.parts.text import QUIET, SMALL, Font, Paragraph, plain
from termfold.render.figures.parts.words import Words
from termfold.render.wording import counted, dotted, marked, summary

_DETAIL = Font(7.5, "#414a59")


def treemap(sheet: Sheet, outcome: Outcome[Clustering], options: OutputOptions) -> None:
    result, words = outcome.result, Words(outcome.result)
    ranked = words.by_size
    shown, rest = ranked[: options.top or 30], ranked[options.top or 30 :]
    usual, height = (680, 420.0) if len(result.terms) > 20 else (440, 200.0)
    width = sheet.span(usual)
    height *= math.sqrt(usual / width)
    areas = squarify.normalize_sizes([cluster.size for cluster in shown], width, height)
    tiles = [Box(t["x"], t["y"], t["dx"], t["dy"]) for t in squarify.squarify(areas, 0, 0, width, height)]
    full = max((cloud.weight(keyword) for cluster in shown for keyword in cluster.keywords), default=1)
    numbered, blank = [], []
    for cluster, tile in zip(shown, tiles, strict=True):
        sheet.rectangle(
            tile.inset(min(1, tile.width / 4, tile.height / 4)),
            tint(words.colours[cluster.id], 0.09),
            of=f"cluster-{cluster.id}",
        )
        if tile.width < 24 or tile.height < 16:
            blank.append(cluster)
        elif not _describe(sheet, tile, cluster, words, full):
            numbered.append(cluster)
    _key(sheet, sorted(numbered, key=lambda cluster: cluster.id), words, width)
    sheet.heading(
        f"{words.noun.capitalize()}s by size", dotted(summary(result), "area shows the number of terms")
    )
    sheet.note(words.left_out(blank, "Not labelled"), words.left_out(rest))


def _describe(sheet: Sheet, tile: Box, cluster: Cluster, words: Words, full: float) -> bool:
    """As much about the cluster as its tile has room for. Says whether that includes its label."""
    colour, of = words.colours[cluster.id], f"cluster-{cluster.id}"
    inside = tile.inset(8 if min(tile.width, tile.height) > 100 else 4)
    # The number stands beside the label in a wide tile, and above it in a narrow one.
    indent, drop = (21, 0) if inside.width > max(110, inside.height / 2) else (0, 13)
    label = _label(words.label(cluster), inside.width - indent, inside.height - drop)
    if not label.lines:
        chip(sheet, tile.centre, tile.middle, cluster.id, colour, of)
        return False
    chip(
        sheet, inside.x + 8, inside.y + (5.5 if drop else label.lines[0][1].line / 2), cluster.id, colour, of
    )
    sheet.paragraph(inside.x + indent, inside.y + drop, label, of=of)
    y = inside.y + max(drop + label.height, 12) + 1
    if inside.width < 64:
        return True
    for detail in words.facts(cluster), [words.representative(cluster)]:
        text = Paragraph.of_phrases(detail, _DETAIL, inside.width, 4)
        if y + text.height <= inside.bottom:
            sheet.paragraph(inside.x, y, text, of=of)
            y += text.height
    parts = words.parts(cluster, len(cluster.parts))
    if parts:
        y = _listed(sheet, Box(inside.x, y + 3, inside.width, inside.bottom - y - 3), parts, "part", words)
    keywords = cloud.Cloud.of(
        cluster.keywords, colour, inside.width, min(70, inside.bottom - y - 4), 15, full
    )
    keywords.draw(sheet, inside.x, y + 4, of)
    y += keywords.height + 10
    if inside.width > 100 and not parts:
        others = [words.member(term) for term in cluster.terms if term != cluster.label_term]
        _listed(sheet, Box(inside.x, y, inside.width, inside.bottom - y), others, "term", words)
    return True


def _listed(sheet: Sheet, room: Box, terms: list[Member], noun: str, words: Words) -> float:
    """The first of a cluster's other terms or parts, in what room is left. Returns where they end."""
    y, listed, font = room.y, 0, SMALL if noun == "part" else _DETAIL
    for term in terms[:20]:
        text = Paragraph.of(marked(term.name, term.flags), font, room.width - 8, 3)
        if y + text.height + font.line * (term is not terms[-1]) > room.bottom:
            break
        sheet.disc(room.x + 2, y + font.line / 2, 1.2, as_ink(words.colours[term.cluster]))
        sheet.paragraph(room.x + 8, y, text, of=f"term-{words.position[term.id]}")
        y, listed = y + text.height + 1, listed + 1
    if listed and (more := len(terms) - listed):
        said = QUIET.clip(f"+ {counted(more, noun)}", room.width - 8)
        sheet.text(room.x + 8, y + QUIET.line / 2, said, QUIET)
        y += QUIET.line
    return y


def _key(sheet: Sheet, clusters: list[Cluster], words: Words, width: float) -> None:
    """The labels of the tiles that have room only for a number, in columns."""
    columns = 3 if width > 430 else 2
    top, per_column = sheet.used.bottom + 8, math.ceil(len(clusters) / columns)
    for column in range(columns):
        y = top
        for cluster in clusters[column * per_column : (column + 1) * per_column]:
            text = Paragraph.of(words.label(cluster), SMALL, width / columns - 28, 3)
            caption = Caption(text, f"cluster-{cluster.id}", cluster.id, words.colours[cluster.id])
            caption.to_the_right(sheet, 1 + column * width / columns, y + (caption.height - 5) / 2)
            y += caption.height - 1


def _label(label: str, width: float, height: float) -> Paragraph:
    """At the largest size at which no word is broken. A label too long for the smallest is shortened."""
    pieces = plain(label).replace("-", "- ").replace("_", "_ ").split()
    for size in 12, 10.5, 9.5, 8.5, 7.5:
        font = Font(size, bold=size > 8)
        text = Paragraph.of(label, font, width, 12)
        if all(font.width(piece) <= width for piece in pieces) and text.height <= height * (
            0.45 if size > 8 else 1
        ):
            return text
    lines = int(height / font.line)
    return Paragraph.of(label, font, width, lines) if lines > 1 and width > 70 else Paragraph()
