"""What the figures of expression share: its pixels, and the tree, tracks and names of the samples."""

from collections import Counter
from collections.abc import Collection, Sequence
from itertools import islice

import numpy as np
from matplotlib.colors import to_rgba_array
from msgspec import structs
from numpy.typing import NDArray

from termfold.errors import Invalid, a_few
from termfold.formats.tables.grid import distinct_names
from termfold.model.common import Matrix
from termfold.model.compression import GeneCluster, Samples
from termfold.model.sample_groups import group_levels, levels_of
from termfold.render.figures.parts.guides import Key, RampKey, SwatchKey
from termfold.render.figures.parts.palette import (
    AMOUNT,
    CATEGORIES,
    EXPRESSION,
    GREY,
    MUTED,
    RED,
    RULE,
    Pixels,
    Ramp,
    category,
    source_colours,
    tint,
)
from termfold.render.figures.parts.placement import evenly
from termfold.render.figures.parts.sheet import Box, Sheet
from termfold.render.figures.parts.text import QUIET, SMALL, Font
from termfold.render.gene_wording import label_term
from termfold.render.wording import counted, level_text, not_shown, number

Z_RAMP = Ramp(EXPRESSION, -2, 2)
Z_KEY = RampKey("Expression, z-score", Z_RAMP, below=True, above=True)
WIDTH = 526  # of a figure whose smallest text is still 6 pt when it is printed 18 cm wide
WARNING = Font(7.5, RED)
MOST_COLUMNS = 600
_MOST_TRACKS = 8
_TRACK = 10
_NAME, _ODD = Font(6.5), Font(6.5, RED)
_MOST_NAMED, _NAME_PITCH = 40, 6.6


def label_colours(clusters: Sequence[GeneCluster]) -> tuple[dict[str, str], dict[int | None, str]]:
    """The colour of each label's source, and of each cluster. One that rests on one sample is pale."""
    sources = [label_term(cluster).source or "" for cluster in clusters]
    colours = source_colours(sources)
    return colours, {
        cluster.id: tint(colours[source], 0.16) if cluster.one_sample else colours[source]
        for cluster, source in zip(clusters, sources, strict=True)
    }


def ordered(samples: Samples, by: str) -> Samples:
    """`by` is `tree`, `sent` or an annotation, within whose groups the samples stay as they were sent."""
    if by == "tree":
        return samples
    order = list(range(len(samples.names)))
    if by != "sent":
        if by not in samples.annotations:
            choices = a_few(["tree", "sent", *samples.annotations], 20)
            detail = f"The samples have no annotation '{a_few([by])}'. Choose from: {choices}."
            raise Invalid("invalid_option", detail, "/sample_order")
        values = samples.annotations[by]
        place: dict[object, int] = {level: at for at, level in enumerate(levels_of(values))}
        order.sort(key=lambda at: place.get(values[at], len(place)))
    return structs.replace(samples, order=order)


def grouped(values: Sequence[str | float | None]) -> dict[str, NDArray[np.intp]]:
    """The samples of each group of an annotation that was tested. Many numbers are cut into thirds."""
    if levels := group_levels(values):
        names = distinct_names([*map(level_text, levels)])
        place: dict[object, int] = {level: at for at, level in enumerate(levels)}
        groups = np.array([place.get(value, -1) for value in values])
    else:
        numbers, names = np.array(values, np.float64), ["low", "middle", "high"]
        thirds = np.nanquantile(numbers, [1 / 3, 2 / 3], method="lower")
        groups = np.where(np.isnan(numbers), -1, thirds.searchsorted(numbers))
    return {name: np.flatnonzero(groups == at) for at, name in enumerate(names) if (groups == at).any()}


def z_scores(matrix: Matrix, rows: NDArray[np.intp], samples: Samples) -> Matrix:
    """These rows, standardised, in the order of the samples."""
    values: Matrix = matrix[np.ix_(rows, np.asarray(samples.order))]
    values -= values.mean(axis=1, keepdims=True)
    spread = values.std(axis=1, keepdims=True)
    values /= np.where(spread > 0, spread, 1)
    return values


def averaged(values: Matrix, rows: int, columns: int) -> Matrix:
    """Neighbouring cells averaged, down to at most this shape."""
    for axis, most in enumerate((rows, columns)):
        if (count := values.shape[axis]) > most:
            edges = np.arange(most + 1) * count // most
            values = np.add.reduceat(values, edges[:-1], axis) / np.expand_dims(np.diff(edges), 1 - axis)
    return values


def tracks(sheet: Sheet, samples: Samples, width: float, bottom: float, room: float = 0) -> list[Key]:
    """A strip for each annotation, above `bottom`. Returns their keys. With `room`, titles go to the left."""
    shown = np.asarray(samples.order)[evenly(len(samples.order), 2 * MOST_COLUMNS)]
    found = _tracks(samples)
    for index, (pixels, key) in enumerate(found.values()):
        strip = Box(0, bottom - (len(found) - index) * _TRACK, width, _TRACK - 2)
        sheet.image(strip, pixels[None, shown])
        if room:
            sheet.text(-4, strip.middle, SMALL.clip(key.title, room), SMALL, "right")
        else:
            sheet.text(strip.right + 4, strip.middle, key.title, SMALL)
    return [key for _, key in found.values()]


def track_pixels(samples: Samples) -> dict[str, Pixels]:
    """The colour of each sample, in request order, in each track that is drawn."""
    return {name: pixels for name, (pixels, _) in _tracks(samples).items()}


def _tracks(samples: Samples) -> dict[str, tuple[Pixels, RampKey | SwatchKey]]:
    found, next_colour = {}, 4  # past the colours of the usual sources
    for name, values in islice(samples.annotations.items(), _MOST_TRACKS):
        found[name] = _track(SMALL.clip(name, 130), values, next_colour)
        next_colour += len({value for value in values if isinstance(value, str)})
    return found


def tracks_height(samples: Samples) -> float:
    return _TRACK * min(len(samples.annotations), _MOST_TRACKS)


def _track(
    title: str, values: Sequence[str | float | None], first_colour: int
) -> tuple[Pixels, RampKey | SwatchKey]:
    tally = Counter(value for value in values if value is not None)
    numbers = [value for value in tally if not isinstance(value, str)]
    if len(numbers) == len(tally) > 0:
        ramp = Ramp(AMOUNT, min(numbers), max(numbers))
        pixels = ramp.pixels(np.array(values, dtype=float))
        if len(numbers) > 6:
            return pixels, RampKey(title, ramp)
        return pixels, SwatchKey(title, [(number(value), ramp.colour(value)) for value in sorted(numbers)])
    commonest = dict(tally.most_common(len(CATEGORIES)))
    levels = [level for level in levels_of(values) if level in commonest]
    colours = {level: category(first_colour + index) for index, level in enumerate(levels)}
    others = [level for level in tally if level not in commonest]
    if len(others) == 1:
        colours[others.pop()] = GREY
    swatches = [(level_text(level), colour) for level, colour in colours.items()]
    if others:
        swatches.append((counted(len(others), "other"), GREY))
    if None in values:
        swatches.append(("missing", RULE))
    fills = [RULE if value is None else colours.get(value, GREY) for value in values]
    return (to_rgba_array(fills) * 255).round().astype(np.uint8), SwatchKey(title, swatches)


def sample_tree(sheet: Sheet, samples: Samples, box: Box) -> None:
    count = len(samples.order)
    x = np.zeros(2 * count - 1)
    x[samples.order] = box.x + (np.arange(count) + 0.5) * box.width / count
    y = np.full(2 * count - 1, box.bottom, dtype=float)
    heights = [merge[2] for merge in samples.linkage]
    span = [min(heights, default=0), max(heights, default=0) + 1e-9]
    lines = []
    for node, (first, second, height, _) in enumerate(samples.linkage, count):
        a, b = int(first), int(second)
        x[node], y[node] = (x[a] + x[b]) / 2, np.interp(height, span, [box.bottom - 3, box.y])
        if abs(x[a] - x[b]) > 0.4:
            lines.append([(x[a], y[a]), (x[a], y[node]), (x[b], y[node]), (x[b], y[b])])
    sheet.lines(lines, MUTED, 0.6 if count < 100 else 0.35)


def sample_names(sheet: Sheet, samples: Samples, heatmap: Box, odd: Collection[str | None] = ()) -> None:
    """Under their columns, if there is room. The `odd` ones are red, or else have a red mark."""
    pitch = heatmap.width / len(samples.order)
    fit = pitch > _NAME_PITCH - 0.01
    for column, name in enumerate(samples.names[sample] for sample in samples.order):
        x, y = heatmap.x + (column + 0.5) * pitch, heatmap.bottom
        if fit:
            sheet.upright_text(
                x, y + 3, _NAME.clip_middle(name, 100), _ODD if name in odd else _NAME, "right"
            )
        elif name in odd:
            sheet.polygon([(x, y + 1), (x - 2.5, y + 5), (x + 2.5, y + 5)], RED)
    if not fit:
        text = f"{counted(len(samples.order), 'sample')}, too many to label"
        sheet.text(heatmap.centre, heatmap.bottom + 11, text, QUIET, "center")


def heatmap_width(samples: Samples) -> float:
    count = len(samples.order)
    return max(min(count * 30, 210), count * _NAME_PITCH) if count <= _MOST_NAMED else 230


def tracks_note(samples: Samples) -> str:
    return not_shown(len(samples.annotations) - _MOST_TRACKS, "more sample annotation")
