"""Clusters against the experiment: a row for each cluster, and a column for each annotation."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from termfold.model.common import SIGNIFICANT_P
from termfold.model.compression import Compression, GeneCluster, Subtree
from termfold.model.outcome import Outcome
from termfold.model.transfer import OutputOptions
from termfold.render.figures.parts import samples
from termfold.render.figures.parts.captions import Caption
from termfold.render.figures.parts.guides import RampKey, legend
from termfold.render.figures.parts.palette import EXPRESSION, GREY, INK, Ramp
from termfold.render.figures.parts.sheet import Box, Sheet
from termfold.render.figures.parts.text import BODY, QUIET, SMALL, STRONG, Font, Paragraph, plain
from termfold.render.gene_wording import (
    by_support,
    followed,
    one_sample_text,
    support_text,
    trait_p_text,
    unnamed_artefacts,
)
from termfold.render.wording import counted, dotted, left_out, not_shown

_CAPTION, _GAP = 185, 8
_NARROWEST, _WIDEST = 54, 130  # of a column
_NAMED, _TRAIT_CLUSTERS = 20, 6
_RAMP = Ramp(EXPRESSION, -1.5, 1.5)
_FOUND = Font(7.5, bold=True)


class _Column(NamedTuple):
    place: int  # in a cluster's `traits`
    groups: dict[str, NDArray[np.intp]]
    box: Box


def traits(sheet: Sheet, outcome: Outcome[Compression], options: OutputOptions) -> None:
    result, top = outcome.result, options.top or _NAMED
    ranked, followers = by_support(result.clusters), result.trait_clusters[: min(top, _TRAIT_CLUSTERS)]
    rows = [*ranked[:top], *followers]
    tested = [place for place, trait in enumerate(rows[0].traits) if trait.test]
    room = sheet.span(samples.WIDTH - _CAPTION - 26)
    # Where not all fit, those that some cluster follows best go first.
    best, found = (
        Counter(trait.annotation for row in rows for trait in followed(row)[:most]) for most in (1, None)
    )
    names = [trait.annotation for trait in rows[0].traits]
    tested.sort(key=lambda at: (-best[names[at]], -found[names[at]]))
    shown = sorted(tested[: int(room // (_NARROWEST + _GAP))])
    pitch = min(room / len(shown), _WIDEST + _GAP)
    columns = []
    for at, place in enumerate(shown):
        groups = samples.grouped(result.samples.annotations[names[place]])
        columns.append(_Column(place, groups, Box(at * pitch, 0, pitch - _GAP, 0)))
    names_top = min(_name_groups(sheet, column) for column in columns)
    for column in columns:
        title = Paragraph.of(names[column.place], STRONG, column.box.width, 3)
        sheet.paragraph(column.box.centre, names_top - title.height - 1, title, "center")

    colours, y = samples.label_colours(result.clusters)[1], 0.0
    for cluster in rows:
        if followers and cluster is followers[0]:
            sheet.text(-5, y + 9, "No enriched term", STRONG, "right")
            y += 16
        y += _row(sheet, y, cluster, columns, colours.get(cluster.id, GREY))
    sheet.heading("Clusters against the experiment", "The eigengene of each cluster in each group of samples")
    legend(sheet, [RampKey("Mean of the eigengene, z-score", _RAMP, below=True, above=True)])
    unnamed = [*ranked[top:], *result.trait_clusters[len(followers) :]]
    sheet.note(
        f"Framed: p ≤ {SIGNIFICANT_P}, corrected for all clusters and annotations by permuting the samples.",
        "R² is the share of the eigengene that the groups explain, and r its correlation with the numbers.",
        left_out([cluster.size for cluster in unnamed], "Not shown", "gene"),
        unnamed_artefacts(unnamed),
        not_shown(len(tested) - len(shown), "more sample annotation"),
    )


def _name_groups(sheet: Sheet, column: _Column) -> float:
    """Returns where the names end above."""
    names, box = [plain(name) for name in column.groups], column.box
    pitch = box.width / len(names)
    if pitch < SMALL.size + 0.5:
        sheet.text(box.centre, -5, counted(len(names), "group"), QUIET, "center")
        return -10
    if all(SMALL.width(name) < pitch - 2 for name in names):
        for at, name in enumerate(names):
            sheet.text(box.x + (at + 0.5) * pitch, -5, name, SMALL, "center")
        return -10
    names = [SMALL.clip_middle(name, 70) for name in names]
    for at, name in enumerate(names):
        sheet.upright_text(box.x + (at + 0.5) * pitch, -1, name, SMALL)
    return -3 - max(map(SMALL.width, names))


def _row(sheet: Sheet, y: float, cluster: Subtree, columns: Sequence[_Column], colour: str) -> float:
    """Returns its height."""
    support = support_text(cluster) if isinstance(cluster, GeneCluster) else ""
    room = sheet.span(_CAPTION)
    text = Paragraph.of(cluster.label, BODY, room, 3)
    text += Paragraph.of_phrases([counted(cluster.size, "gene"), support], QUIET, room)
    text += Paragraph.of(one_sample_text(cluster), samples.WARNING, room, 3)
    caption = Caption(text, f"cluster-{cluster.id}", cluster.id, colour)
    height = max(caption.height, 26)
    caption.to_the_left(sheet, -5, y + height / 2)
    scores = np.array(cluster.eigengene) * len(cluster.eigengene) ** 0.5
    for place, groups, box in columns:
        trait, strip = cluster.traits[place], box._replace(y=y + height / 2 - 11, height=12)
        means = np.array([[scores[members].mean() for members in groups.values()]])
        sheet.image(strip, _RAMP.pixels(samples.averaged(means, 1, _WIDEST)))
        font = _FOUND if trait.p_value <= SIGNIFICANT_P else QUIET
        if font is _FOUND:
            sheet.rectangle(strip, edge=INK)
        effect = f"r = {trait.correlation:.2f}" if trait.test == "pearson" else f"R² = {trait.explained:.2f}"
        facts = dotted(effect.replace("-", "−"), trait_p_text(trait))
        facts = facts if _FOUND.width("r = −0.00 · p = 0.0005") < box.width else trait_p_text(trait)
        sheet.text(strip.centre, strip.bottom + 5.5, facts, font, "center", caption.of)
    return height
