"""The tree above the clusters: binary cut's splits coloured by score, or the merges of a linkage."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from itertools import groupby

from termfold.model.clustering import DEFAULT_CUTOFF, Clustering
from termfold.model.common import TreeNode
from termfold.model.outcome import Outcome
from termfold.model.transfer import OutputOptions
from termfold.render.figures.parts.branches import Line, forks, leaves, parting
from termfold.render.figures.parts.captions import Caption, cluster_caption
from termfold.render.figures.parts.guides import Axis, RampKey, legend
from termfold.render.figures.parts.palette import INK, MUTED, SCORE, WHITE, Ramp
from termfold.render.figures.parts.sheet import Sheet
from termfold.render.figures.parts.text import QUIET, STRONG
from termfold.render.figures.parts.words import Words
from termfold.render.wording import dotted, measure_name, summary

_WIDTH = 260
_MOST_UNNAMED = 50


def tree(sheet: Sheet, outcome: Outcome[Clustering], options: OutputOptions) -> None:
    result, words = outcome.result, Words(outcome.result)
    by_score = any(node.score is not None for node in result.tree)
    ranked = words.notable() if by_score else result.clusters
    top = options.top or 20
    captions: dict[int | None, Caption] = {
        c.id: cluster_caption(words, c, sheet.span(340)) for c in ranked[:top]
    }
    pruned = len(ranked) - top > _MOST_UNNAMED
    tips = [tip for tip in leaves(result.tree) if tip.cluster in captions or not pruned]
    leaf_y, bottom = _leaves(sheet, result, tips, captions)
    unnamed = words.left_out(ranked[top:], "Not shown" if pruned else "Branches without a label")
    if by_score:
        _splits(sheet, result, leaf_y, {tip.id for tip in tips if tip.cluster in captions})
        forced = "A ring marks a split that refinement opened." if any(n.forced for n in result.tree) else ""
        sheet.note("A split scores high when its two sides have little in common.", forced, unnamed)
    else:
        _merges(sheet, result, leaf_y, bottom)
        sheet.note(unnamed)


def _leaves(
    sheet: Sheet, result: Clustering, tips: Sequence[TreeNode], captions: Mapping[int | None, Caption]
) -> tuple[dict[int, float], float]:
    """Write the captions, and a namespace above each tree. Returns each leaf's y, and where they end."""
    namespaces: dict[int | None, str | None] = {cluster.id: cluster.namespace for cluster in result.clusters}
    several = sum(node.parent is None for node in result.tree) > 1
    leaf_y, bottom, width = {}, 0.0, sheet.span(_WIDTH)
    for namespace, run in groupby(tips, lambda tip: namespaces[tip.cluster]):
        if several and namespace:
            sheet.text(0, bottom + 12, STRONG.clip(namespace.replace("_", " "), width), STRONG)
            bottom += 18
        for tip in run:
            caption = captions.get(tip.cluster)
            height = caption.height if caption else 4
            leaf_y[tip.id] = bottom + height / 2
            bottom += height
            if caption:
                caption.to_the_right(sheet, width, leaf_y[tip.id])
    return leaf_y, bottom


def _splits(sheet: Sheet, result: Clustering, leaf_y: Mapping[int, float], named: set[int]) -> None:
    cutoff = result.provenance.options.get("cutoff", DEFAULT_CUTOFF)
    reach = max(1 - cutoff, 0.05)
    ramp = Ramp(SCORE, cutoff - reach, cutoff + reach)
    x, major = _steps(result.tree, leaf_y, named, sheet.span(_WIDTH))
    joints = forks(result.tree, x, leaf_y)
    splits = [node for node in result.tree if node.id in joints]
    colours = {node.id: MUTED if node.score is None else ramp.colour(node.score) for node in splits}
    lines: dict[str, list[Line]] = defaultdict(list)
    for node in splits:
        lines[colours[node.id]] += joints[node.id][1]
    for colour, of_colour in lines.items():
        sheet.lines(of_colour, colour, 1.2)
    for node in splits:
        if node.id in major or node.forced:
            fill, edge = (WHITE, INK) if node.forced else (colours[node.id], WHITE)
            sheet.disc(x[node.id], joints[node.id][0], 2.8, fill, edge, f"node-{node.id}")
    sheet.heading("Splits of binary cut", dotted(summary(result), f"cutoff {cutoff:g}"))
    if scores := [node.score for node in splits if node.score is not None]:
        legend(sheet, [RampKey("Score of the split", ramp, min(scores) < ramp.low, max(scores) > ramp.high)])


def _steps(
    tree: Sequence[TreeNode], leaf_y: Mapping[int, float], named: set[int], width: float
) -> tuple[dict[int, float], set[int]]:
    """Each node's x, and the nodes that part named clusters. Only those take a full step."""
    drawn, major = (parting(tree, tips) for tips in (set(leaf_y), named))
    reach: dict[int | None, float] = defaultdict(float)
    for node in reversed(tree):
        reach[node.id] += 1 if node.id in major else 0.4 if node.id in drawn else 0
        reach[node.parent] = max(reach[node.parent], reach[node.id])
    step = min(50, width / (reach[None] or 1))
    return {node.id: width - step * reach[node.id] for node in tree}, major


def _merges(sheet: Sheet, result: Clustering, leaf_y: Mapping[int, float], bottom: float) -> None:
    drawn = parting(result.tree, set(leaf_y))
    merged = {
        node.id: 1 - node.height for node in result.tree if node.height is not None and node.id in drawn
    }
    if merged:
        cut = result.provenance.options.get("min_kappa", max(merged.values()) + 0.05)
        axis = Axis.tight(min(merged.values()), cut, 0, sheet.span(_WIDTH))
        axis.across(sheet, 0, bottom, f"Mean {measure_name(result).lower()} between the branches")
        x = {node.id: axis.at(merged[node.id]) if node.id in merged else axis.end for node in result.tree}
        sheet.lines([line for _, lines in forks(result.tree, x, leaf_y).values() for line in lines], INK, 0.6)
        if "min_kappa" in result.provenance.options:
            sheet.lines([[(axis.at(cut), 0), (axis.at(cut), bottom)]], MUTED, linestyle="--")
            sheet.text(axis.at(cut), -7, "cut", QUIET, "center")
    sheet.heading("Tree of the clusters", summary(result))
