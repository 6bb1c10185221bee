"""funcExplorer's compact dendrogram: each cluster as one wedge, beside its expression."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from termfold.model.common import Matrix, TreeNode
from termfold.model.compression import Compression, GeneCluster, Samples, Subtree
from termfold.model.outcome import Outcome
from termfold.model.transfer import OutputOptions
from termfold.render.figures.parts import samples
from termfold.render.figures.parts.branches import forks, leaves, parting
from termfold.render.figures.parts.captions import Caption, ribbon, titled
from termfold.render.figures.parts.guides import Key, SwatchKey, legend
from termfold.render.figures.parts.palette import CATEGORIES, GREY, MUTED, WHITE, Pixels, tint
from termfold.render.figures.parts.placement import spread
from termfold.render.figures.parts.sheet import Box, Sheet
from termfold.render.figures.parts.text import SMALL, STRONG, Paragraph
from termfold.render.gene_wording import (
    by_support,
    followed,
    label_strength,
    label_term,
    one_sample_text,
    scale_text,
    support_text,
    trait_text,
    unnamed_artefacts,
)
from termfold.render.wording import counted, dotted, left_out, not_shown, p_text

_TREE_WIDTH = 40
_WEDGE_WIDTH = 16
_RIBBON_WIDTH = 24
_NAMED, _TRAIT_CLUSTERS = 16, 4
_MOST_PIXEL_ROWS = 600
_GENES_PER_PIXEL = 3
_MOST_FOR_SPARSE = 2 / 3  # of the clusters' own height
_THINNEST_WEDGE = 0.4


class Band(NamedTuple):
    """The rows of one leaf."""

    leaf: TreeNode
    first_gene: int
    box: Box


def dendrogram(sheet: Sheet, outcome: Outcome[Compression], options: OutputOptions) -> None:
    result, matrix = outcome.result, outcome.matrix
    assert matrix is not None
    columns = samples.ordered(result.samples, options.sample_order or "tree")
    ranked, top = by_support(result.clusters), options.top or _NAMED
    with_sparse = options.show_sparse or not result.clusters
    by_source, colours = samples.label_colours(result.clusters)
    keyed = len(by_source) <= len(CATEGORIES)  # past that, colours repeat, and captions say the source
    usual = samples.heatmap_width(columns)
    room = min(samples.WIDTH - _TREE_WIDTH - _WEDGE_WIDTH - usual - _RIBBON_WIDTH - 21, 250)
    width, room = sheet.span(usual), sheet.span(room)
    captions: dict[int | None, Caption] = {
        c.id: _caption(c, colours[c.id], room, not keyed) for c in ranked[:top]
    }

    heatmap = Box(0, 0, width, max(300, sum(caption.height for caption in captions.values())))
    bands = _bands(result.tree, heatmap, with_sparse)
    sheet.image(heatmap, _expression(matrix, columns, bands, heatmap))
    _part(sheet, bands)
    wedges = [band for band in bands if band.box.height >= _THINNEST_WEDGE or band.leaf.cluster in captions]
    if len(wedges) < len(bands):
        sheet.rectangle(Box(-5, 0, 3, heatmap.height), GREY)
    _tree(sheet, result.tree, wedges, colours)
    _label(sheet, heatmap, [(b.box, captions[b.leaf.cluster]) for b in bands if b.leaf.cluster in captions])
    if followers := result.trait_clusters[: min(top, _TRAIT_CLUSTERS)]:
        heatmap = _followers(
            sheet, outcome, columns, [_caption(each, GREY, room) for each in followers], heatmap
        )

    track_keys = samples.tracks(sheet, columns, width, -2)
    if columns is result.samples:
        samples.sample_tree(sheet, columns, Box(0, -38 - samples.tracks_height(columns), width, 34))
    samples.sample_names(sheet, columns, heatmap, {cluster.one_sample for cluster in result.clusters})
    _title_and_legend(sheet, result, with_sparse, by_source if keyed else {}, track_keys)
    sheet.note(*_remarks(result, with_sparse, ranked[top:], len(followers), len(bands) - len(wedges)))


def _caption(cluster: Subtree, colour: str, room: float, with_source: bool = False) -> Caption:
    facts = [counted(cluster.size, "gene")]
    if isinstance(cluster, GeneCluster):
        facts += [support_text(cluster), p_text(label_strength(cluster))]
        facts += [label_term(cluster).source or ""] * with_source
    text = titled(cluster.label, *facts, width=room)
    text += Paragraph.of_phrases(map(trait_text, followed(cluster)[:1]), SMALL, room)
    text += Paragraph.of(one_sample_text(cluster), samples.WARNING, room, 2)
    return Caption(text, f"cluster-{cluster.id}", cluster.id, colour)


def _followers(
    sheet: Sheet, outcome: Outcome[Compression], columns: Samples, captions: Sequence[Caption], above: Box
) -> Box:
    """The first trait clusters, under the others. Returns the box of the last."""
    assert outcome.matrix is not None
    sheet.text(0, above.bottom + 14, "No enriched term, but they follow the experiment", STRONG)
    box = above._replace(y=above.bottom + 22, height=0)
    owners = [row.trait_cluster for row in outcome.result.genes]
    for caption in captions:
        box = Box(0, box.bottom + 1, above.width, caption.height)
        first = owners.index(caption.number)
        band = Band(TreeNode(id=0, parent=None, size=owners.count(caption.number)), first, box)
        sheet.image(box, _expression(outcome.matrix, columns, [band], box))
        _label(sheet, box, [(box, caption)])
    return box


def _bands(tree: Sequence[TreeNode], heatmap: Box, with_sparse: bool) -> list[Band]:
    """Heights follow the square root of size, so that a cluster of 5 genes shows beside one of 1,000."""
    tips = leaves(tree)
    first_genes = np.cumsum([0, *(tip.size for tip in tips)])
    kept = [index for index, tip in enumerate(tips) if with_sparse or tip.cluster]
    weights = np.sqrt([tips[index].size for index in kept])
    sparse = np.array([not tips[index].cluster for index in kept])
    if sparse.any() and not sparse.all():  # hundreds of them would squeeze out the clusters
        weights[sparse] *= min(1, _MOST_FOR_SPARSE * weights[~sparse].sum() / weights[sparse].sum())
    edges = np.cumsum([0, *weights])
    edges *= heatmap.height / edges[-1]
    return [
        Band(tips[index], int(first_genes[index]), Box(0, top, heatmap.width, bottom - top))
        for index, (top, bottom) in zip(kept, pairwise(edges), strict=True)
    ]


def _expression(matrix: Matrix, columns: Samples, bands: Sequence[Band], box: Box) -> Pixels:
    """Each row of pixels is the mean of a few of the genes that fall in it."""
    pixels = min(int(box.height * 1.5), _MOST_PIXEL_ROWS)
    y = box.y + (np.arange(pixels * _GENES_PER_PIXEL) + 0.5) * box.height / (pixels * _GENES_PER_PIXEL)
    tops, heights, firsts, sizes = np.array(
        [(b.box.y, b.box.height, b.first_gene, b.leaf.size) for b in bands]
    ).T
    band = np.searchsorted(tops, y, side="right") - 1
    genes = (firsts[band] + (y - tops[band]) / heights[band] * sizes[band]).astype(np.intp)
    scores = samples.z_scores(matrix, genes, columns)
    return samples.Z_RAMP.pixels(samples.averaged(scores, pixels, samples.MOST_COLUMNS))


def _part(sheet: Sheet, bands: Sequence[Band]) -> None:
    """White lines around the clusters, where those would not hide them."""
    pairs = [(a.box, b.box) for a, b in pairwise(bands) if a.leaf.cluster or b.leaf.cluster]
    sheet.lines([[(0, b.y), (b.right, b.y)] for a, b in pairs if a.height + b.height > 5], WHITE, 0.9)


def _label(sheet: Sheet, heatmap: Box, named: Sequence[tuple[Box, Caption]]) -> None:
    heights = [caption.height for _, caption in named]
    tops = spread([band.middle for band, _ in named], heights, heatmap.y, heatmap.bottom)
    for (band, caption), top in zip(named, tops, strict=True):
        target = Box(heatmap.right + _RIBBON_WIDTH, top + caption.height / 2 - 5.5, 0, 11)
        source = band.inset(min(0.5, band.height / 4))._replace(x=1.5)
        ribbon(sheet, source, target, tint(caption.colour, 0.14), caption.of)
        caption.to_the_right(sheet, target.x - 2, target.middle)


def _tree(
    sheet: Sheet, tree: Sequence[TreeNode], bands: Sequence[Band], colours: dict[int | None, str]
) -> None:
    base, tip = -2, -2 - _WEDGE_WIDTH
    leaf_y = {band.leaf.id: band.box.middle for band in bands}
    heights = {node.id: node.height or 0 for node in tree}
    joined = [heights[node] for node in parting(tree, leaf_y)] or [0]
    span = [min(joined), max(joined) + 1e-9]
    x = {
        node: tip if node in leaf_y else float(np.interp(height, span, [tip - 3, tip - _TREE_WIDTH]))
        for node, height in heights.items()
    }
    branches = [line for _, lines in forks(tree, x, leaf_y).values() for line in lines]
    sheet.lines(branches, MUTED, 0.6 if len(bands) < 120 else 0.35)
    for leaf, _, box in bands:
        of = f"cluster-{leaf.cluster}" if leaf.cluster else f"sparse-{leaf.sparse}"
        sheet.polygon(
            [(tip, box.middle), (base, box.y), (base, box.bottom)], colours.get(leaf.cluster, GREY), of
        )


def _title_and_legend(
    sheet: Sheet, result: Compression, with_sparse: bool, by_source: dict[str, str], keys: list[Key]
) -> None:
    coverage, genes = result.coverage, counted(result.coverage.genes, "gene")
    if result.clusters:
        held = f"{counted(len(result.clusters), 'cluster')} with {coverage.clustered:,} of {genes}"
        sheet.heading(
            "Functional clusters of co-expressed genes",
            dotted(held, f"strategy: {result.provenance.options.get('strategy')}", scale_text(result)),
        )
    else:
        sheet.heading(
            "No cluster is significant", dotted(f"All {genes}, in dendrogram order", scale_text(result))
        )
    if with_sparse and result.sparse:
        keys = [SwatchKey("", [("sparse: in no cluster", GREY)]), *keys]
    if by_source:
        keys = [SwatchKey("Source of the label", list(by_source.items())), *keys]
    legend(sheet, [samples.Z_KEY, *keys])


def _remarks(
    result: Compression, with_sparse: bool, unnamed: Sequence[GeneCluster], followers: int, too_thin: int
) -> Iterator[str]:
    if result.clusters:
        yield "A cluster's height follows the square root of its size."
    yield left_out([cluster.size for cluster in unnamed], "Not labelled", "gene")
    yield unnamed_artefacts(unnamed)
    yield not_shown(len(result.trait_clusters) - followers, "more cluster", " without a term")
    if result.clusters and result.sparse:
        genes = counted(sum(cluster.size for cluster in result.sparse), "gene")
        how = "On a scale of their own" if with_sparse else "Hidden"
        yield f"{how}: {counted(len(result.sparse), 'sparse cluster')} with {genes}."
    if too_thin:
        yield f"The grey strip stands for {counted(too_thin, 'subtree')} too thin to draw."
    yield samples.tracks_note(result.samples)
