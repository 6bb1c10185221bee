"""The names of lists, which are often those of files: long, and alike but for a few letters."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from os.path import commonprefix

from termfold.render.figures.parts.sheet import Box, Sheet
from termfold.render.figures.parts.text import QUIET, SMALL, Font, Paragraph, plain
from termfold.render.wording import ARROWS

Ways = Mapping[str, str | None]  # the direction of each list that has a term


def contrast_of(name: str, way: str | None) -> str:
    """A list's name without its direction."""
    return name.removesuffix(way).rstrip() if way else name


def short_names(names: Sequence[str], font: Font, width: float) -> dict[str, str]:
    """Each on one line. Those that would look alike lose what they share, and keep what differs."""
    short = {name: font.clip_middle(name, width) for name in names}
    if len(set(short.values())) == len(short) or width < 4 * font.size:
        return short
    alike = defaultdict(list)
    for name in filter(None, short):
        alike[name[0]].append(name)
    for group in (each for each in alike.values() if each[1:]):
        shared = commonprefix(group)  # noqa: RUF071 (these are no paths)
        head = re.sub(r"(?<=[\W_])[^\W_]{1,8}$", "", shared)  # so that the word that differs is whole
        start = font.clip(head, width / 4) + " " * head.endswith(" ")
        rests = short_names([name[len(head) :] for name in group], font, width - max(font.width(start), 1))
        short |= {head + rest: start + label for rest, label in rests.items()}
    return short


def upright_labels(names: Sequence[str], ways: Ways) -> list[str]:
    return [plain(f"{way[:1]} {text} {way[1:]}") for text, way in _labels(names, ways)]


def column_heads(sheet: Sheet, names: Sequence[str], ways: Ways, grid: Box) -> None:
    """Above the grid: level if they fit, and else upright. That of a list with nothing is pale."""
    pitch, labels = grid.width / len(names), _labels(names, ways)
    room = pitch - 2
    pieces = [piece for text, way in labels for piece in (*re.split(r"(?<=[-_/])| ", text), way)]
    level = max(map(SMALL.width, pieces)) < room and all(
        len(SMALL.wrap(text, room, 4)) < 4 for text, _ in labels
    )
    for column, upright in enumerate(upright_labels(names, ways)):
        x, font = grid.x + (column + 0.5) * pitch, SMALL if names[column] in ways else QUIET
        if level:
            text, way = labels[column]
            block = Paragraph.of(text, font, room, 3) + Paragraph.of(way, font, room)
            sheet.paragraph(x, grid.y - 3 - block.height, block, "center")
        else:
            sheet.upright_text(x, grid.y - 4, upright, font)


def a_few_lists(names: Sequence[str], most: int = 8) -> str:
    named = ", ".join(f"“{name}”" for name in short_names(names[:most], QUIET, 130).values())
    others = f" and {len(names) - most:,} more" if names[most:] else ""
    return f"the list{'s' if names[1:] else ''} {named}{others}"


def _labels(names: Sequence[str], ways: Ways) -> list[tuple[str, str]]:
    """Each list's short name, and its direction."""
    contrasts = {name: contrast_of(name, ways.get(name)) for name in names}
    short = short_names(list(dict.fromkeys(contrasts.values())), SMALL, 150)
    return [(short[contrasts[n]], f"{ARROWS[way]} {way}" if (way := ways.get(n)) else "") for n in names]
