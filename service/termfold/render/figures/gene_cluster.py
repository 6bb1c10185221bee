"""One gene cluster: its profile by group and by sample, its genes, how far to trust it, and its themes."""

import numpy as np

from termfold.model.common import Matrix
from termfold.model.compression import Compression, GeneCluster, Samples, Subtree, Trait
from termfold.model.outcome import Outcome
from termfold.model.transfer import OutputOptions
from termfold.render.figures.parts import cloud, samples
from termfold.render.figures.parts.captions import titled
from termfold.render.figures.parts.guides import Axis, legend, value_axis
from termfold.render.figures.parts.palette import GREY, MUTED, tint
from termfold.render.figures.parts.placement import evenly
from termfold.render.figures.parts.selection import chosen_cluster
from termfold.render.figures.parts.sheet import Box, Sheet
from termfold.render.figures.parts.text import QUIET, SMALL, STRONG, Font, Paragraph, plain
from termfold.render.gene_wording import (
    followed,
    label_strength,
    label_term,
    one_sample_text,
    support_text,
    tested_traits,
    trait_p_text,
    trait_text,
)
from termfold.render.wording import counted, dotted, number, p_text, strength, symbols_of

_LEFT = 62  # for the names of genes and tracks
_MOST_DOTS = 400
_GENE = Font(6.5)
_MOST_NAMED_GENES = 20
_MOST_GENES = 1000
_MOST_LINE_POINTS = 800


def gene_cluster(sheet: Sheet, outcome: Outcome[Compression], options: OutputOptions) -> None:
    result, cluster = outcome.result, chosen_cluster(outcome.result.subtrees, options, "cluster")
    assert outcome.matrix is not None
    by_source = samples.label_colours(result.clusters)[0]
    colour = by_source[label_term(cluster).source or ""] if isinstance(cluster, GeneCluster) else MUTED
    tested = sorted(tested_traits(cluster), key=lambda trait: trait.annotation != options.sample_order)
    columns = samples.ordered(
        result.samples, options.sample_order or (tested[0].annotation if tested else "sent")
    )
    rows = np.array(
        [row for row, gene in enumerate(result.genes) if cluster.id in (gene.cluster, gene.trait_cluster)]
    )
    z = samples.z_scores(outcome.matrix, rows[evenly(len(rows), _MOST_GENES)], columns)
    usual, eigengene = max(samples.heatmap_width(columns), 170), np.array(cluster.eigengene)
    width = max(sheet.span(usual), 150)

    if tested:
        _by_group(sheet, Box(0, 0, width, 76), eigengene, tested[0], result.samples, colour)
    y = sheet.used.bottom + 24 if tested else 0
    _eigengene(sheet, Box(0, y, width, 50), eigengene[columns.order], colour)
    remark = _profiles(sheet, Box(0, y + 78, width, 66), z, colour)
    top = y + 154 + samples.tracks_height(columns)
    keys = samples.tracks(sheet, columns, width, top, _LEFT - 4)
    named = cluster.size <= _MOST_NAMED_GENES
    heatmap = Box(0, top, width, cluster.size * (_GENE.line + 0.2) if named else 110)
    sheet.image(heatmap, samples.Z_RAMP.pixels(samples.averaged(z, 55, 300)))
    for row, gene in enumerate(symbols_of(result, cluster.genes) if named else []):
        middle = top + (row + 0.5) * heatmap.height / cluster.size
        sheet.text(-4, middle, _GENE.clip_middle(gene, _LEFT - 4), _GENE, "right")
    if not named:
        sheet.upright_text(-9, heatmap.middle, counted(cluster.size, "gene"), QUIET, "center")
    samples.sample_names(sheet, columns, heatmap, [cluster.one_sample])

    side = Box(width + 18, -16, max(sheet.span(min(samples.WIDTH - _LEFT - usual - 18, 220)), 125), 0)
    about = _about(result, cluster, side.width)
    sheet.paragraph(side.x, side.y, about)
    facts = [counted(cluster.size, "gene"), "no enriched term"]
    if isinstance(cluster, GeneCluster):
        _function(sheet, side._replace(y=side.y + about.height + 12), cluster, colour)
        facts[1:] = [support_text(cluster), label_term(cluster).source or "", cluster.label_term[:40]]
        facts.append(p_text(label_strength(cluster)))
    sheet.heading(f"Cluster {cluster.id}: {cluster.label}", dotted(*facts))
    legend(sheet, [samples.Z_KEY, *keys])
    sheet.note(remark, samples.tracks_note(columns))


def _middles(box: Box, columns: int) -> Matrix:
    return box.x + (np.arange(columns) + 0.5) * box.width / columns


def _panel(sheet: Sheet, box: Box, title: str, values: Matrix) -> Axis:
    sheet.text(box.x, box.y - 11, title, STRONG)
    return value_axis(sheet, box, values)


def _by_group(sheet: Sheet, box: Box, eigengene: Matrix, trait: Trait, columns: Samples, colour: str) -> None:
    """A dot for each sample, and the mean of each group."""
    groups = samples.grouped(columns.annotations[trait.annotation])
    axis = _panel(sheet, box, STRONG.clip(f"Eigengene by {trait.annotation}", box.width), eigengene)
    middles, pitch = _middles(box, len(groups)), box.width / len(groups)
    half, means = min(pitch * 0.3, 16), [axis.at(eigengene[members].mean()) for members in groups.values()]
    dots = [
        (x + half * 0.8 * ((at * 0.618 + 0.5) % 1 * 2 - 1), axis.at(eigengene[sample]))
        for x, members in zip(middles, groups.values(), strict=True)
        for at, sample in enumerate(members)
    ]
    shown = [[dots[at], (dots[at][0] + 0.01, dots[at][1])] for at in evenly(len(dots), _MOST_DOTS)]
    sheet.lines(shown, tint(colour, 0.35), 3.5 if len(dots) < 60 else 2, capstyle="round", snap=False)
    sheet.lines([[(x - half, y), (x + half, y)] for x, y in zip(middles, means, strict=True)], colour, 1.6)
    if trait.correlation is not None:
        sheet.lines([np.column_stack([middles, means])], colour, 0.7)
    fits = all(SMALL.width(name) < pitch - 3 for name in groups)
    for name, x in zip(groups, middles, strict=True):
        if fits:
            sheet.text(x, box.bottom + 8, plain(name), SMALL, "center")
        elif pitch >= SMALL.line:
            sheet.upright_text(x, box.bottom + 4, SMALL.clip_middle(name, 60), SMALL, "right")


def _eigengene(sheet: Sheet, box: Box, eigengene: Matrix, colour: str) -> None:
    values = samples.averaged(eigengene[None], 1, 300)[0]
    axis = _panel(sheet, box, "Eigengene", values)
    zero, tops = axis.at(0), axis.along(values)
    bars = [[(x, zero), (x, top)] for x, top in zip(_middles(box, len(values)), tops, strict=True)]
    sheet.lines(
        np.round(bars, 1), colour, box.width / len(values) * (0.85 if len(values) < 100 else 1), snap=False
    )


def _profiles(sheet: Sheet, box: Box, z: Matrix, colour: str) -> str:
    """Every gene as a line, or a band where they would be a tangle. Returns what to say about it."""
    z = samples.averaged(z, len(z), 300)
    x = _middles(box, z.shape[1])
    few = z.size <= _MOST_LINE_POINTS
    outer = z if few else np.quantile(z, [0.1, 0.9], axis=0)
    mean = z.mean(axis=0)
    axis = _panel(sheet, box, "Profiles of the genes, z-score", np.vstack([outer, mean]))
    lines = [np.column_stack([x, axis.along(row)]).round(1) for row in outer]
    if few:
        sheet.lines(lines, GREY, 0.5, joinstyle="round")
    else:
        sheet.polygon(np.vstack([lines[0], lines[1][::-1]]), tint(colour, 0.16))
    weight = 1.2 if len(x) < 100 else 0.6
    sheet.lines([np.column_stack([x, axis.along(mean)]).round(1)], colour, weight, joinstyle="round")
    others = "grey lines are genes" if few else "the band holds 80% of the genes"
    return f"In the profiles, the line is the mean and {others}."


def _about(result: Compression, cluster: Subtree, width: float) -> Paragraph:
    gap = Paragraph((("", QUIET),))
    text = Paragraph.of("Hub genes", STRONG, width)
    text += Paragraph.of(", ".join(dict.fromkeys(symbols_of(result, cluster.hub_genes))), SMALL, width, 4)
    text += gap + Paragraph.of("Mean correlation", STRONG, width)
    without = number(round(cluster.leave_one_out_correlation, 2))
    holds = f"{number(round(cluster.mean_correlation, 2))}, and at least {without} without any one sample"
    text += Paragraph.of(holds, SMALL, width, 2) + Paragraph.of(
        one_sample_text(cluster), samples.WARNING, width, 2
    )
    if tested_traits(cluster):
        text += gap + Paragraph.of("Follows", STRONG, width)
        lines = [dotted(trait_text(each), trait_p_text(each)) for each in followed(cluster)[:4]]
        for line in lines or ["no annotation of the samples"]:
            text += Paragraph.of(line, SMALL, width, 2)
    return text


def _function(sheet: Sheet, side: Box, cluster: GeneCluster, colour: str) -> None:
    """The first themes, over the word cloud."""
    sheet.text(side.x, side.y + 5, f"Themes of its {counted(len(cluster.terms), 'term')}", STRONG)
    y, terms = side.y + 13, {term.id: term for term in cluster.terms}
    for theme in (shown := cluster.themes[:5]):
        term = terms[theme.representative]
        facts = dotted(counted(theme.hits, "gene"), p_text(strength(term.p_value, term.log10_p)))
        text = titled(theme.label, facts, width=side.width)
        sheet.paragraph(side.x, y, text)
        y += text.height + 4
    if more := len(cluster.themes) - len(shown):
        sheet.text(side.x, y + 5, f"and {counted(more, 'more theme')}", QUIET)
        y += 10
    if cluster.keywords:
        full = max(3, *map(cloud.weight, cluster.keywords))
        words = cloud.Cloud.of(cluster.keywords, colour, side.width - 16, 90, 15, full).rounded()
        sheet.text(side.x, y + 13, "Keywords of its terms", STRONG)
        sheet.rectangle(Box(side.x, y + 22, side.width, words.height + 16), tint(colour, 0.04), radius=4)
        words.draw(sheet, side.centre, y + 30, "", centred=True)
