"""Metascape's network of the best terms of the best groups, coloured by group or by p-value."""

from collections import defaultdict
from collections.abc import Callable, Mapping

import numpy as np

from termfold.model.clustering import KappaClustering, Member
from termfold.model.outcome import Outcome
from termfold.model.transfer import OutputOptions
from termfold.render.figures.parts.captions import chip
from termfold.render.figures.parts.findings import Shading
from termfold.render.figures.parts.guides import legend
from termfold.render.figures.parts.islands import CHIP_ROOM, lay_out
from termfold.render.figures.parts.palette import GREY, INK, MUTED, WHITE, tint
from termfold.render.figures.parts.sheet import Box, Sheet
from termfold.render.figures.parts.text import BODY, QUIET, Paragraph
from termfold.render.figures.parts.words import Words
from termfold.render.wording import counted, summary

_LABEL_WIDTH = 112
_WIDTH = 840


class _Map:
    """The network's first `top` clusters, laid out."""

    def __init__(self, result: KappaClustering, top: int | None, width: float = _WIDTH) -> None:
        self.words = words = Words(result)
        nodes = set(result.network.nodes)
        self.clusters = [cluster for cluster in result.clusters if not nodes.isdisjoint(cluster.terms)][:top]
        groups = [
            [
                cluster.label_term,
                *(term for term in cluster.terms if term in nodes and term != cluster.label_term),
            ]
            for cluster in self.clusters
        ]
        self.nodes = [words.member(term) for group in groups for term in group]
        self.labels = [
            Paragraph.of(words.label(cluster), BODY, _LABEL_WIDTH, 5)
            + Paragraph.of_phrases(words.directions(cluster), QUIET, _LABEL_WIDTH)
            for cluster in self.clusters
        ]
        index = {term.id: position for position, term in enumerate(self.nodes)}
        self.kappa = np.zeros((len(index), len(index)))  # 0 where there is no edge
        for edge in result.network.edges:
            if edge.source in index and edge.target in index:
                a, b = index[edge.source], index[edge.target]
                self.kappa[a, b] = self.kappa[b, a] = max(edge.kappa, 0.01)
        label_sizes = np.array([(label.width, label.height) for label in self.labels])
        self.centres, self.radii, self.points = lay_out(
            list(map(len, groups)), self.kappa, label_sizes, width
        )


def _map_of(sheet: Sheet, outcome: Outcome[KappaClustering], options: OutputOptions) -> _Map:
    """With the edges of the terms that name a group without being among its best."""
    network = _Map(outcome.result, options.top, max(sheet.span(_WIDTH), _WIDTH / 2))
    kappa = outcome.similarities(term.id for term in network.nodes)
    network.kappa = np.where(kappa >= outcome.result.provenance.options["min_kappa"], kappa.clip(0.01), 0)
    return network


def term_points(result: KappaClustering) -> dict[str, tuple[float, float]]:
    """Where the figure puts each node, so that an export can look the same."""
    if not result.network.nodes:
        return {}
    network = _Map(result, None)
    return {term.id: (x, y) for term, (x, y) in zip(network.nodes, network.points.tolist(), strict=True)}


def by_cluster(sheet: Sheet, outcome: Outcome[KappaClustering], options: OutputOptions) -> None:
    network = _map_of(sheet, outcome, options)
    colours = network.words.colours
    _draw(sheet, network, lambda term: colours[term.cluster], colours)
    _explain(sheet, network)


def by_p_value(sheet: Sheet, outcome: Outcome[KappaClustering], options: OutputOptions) -> None:
    network = _map_of(sheet, outcome, options)
    # A term of several lists may go both ways, so its colour tells none.
    found = {term.id: network.words.best_finding(term)._replace(direction=None) for term in network.nodes}
    shading = Shading(found.values(), outcome.result)
    _draw(sheet, network, lambda term: shading.colour(found[term.id]), defaultdict(lambda: GREY))
    legend(sheet, shading.keys())
    _explain(sheet, network)


def _draw(
    sheet: Sheet, network: _Map, node_colour: Callable[[Member], str], colours: Mapping[int, str]
) -> None:
    islands = list(zip(network.clusters, network.centres, network.radii, network.labels, strict=True))
    for cluster, (x, y), radius, _ in islands:
        sheet.disc(x, y, radius, tint(colours[cluster.id], 0.06), of=f"cluster-{cluster.id}")

    edges = defaultdict(list)
    for a, b in np.argwhere(np.triu(network.kappa, 1)):
        edges[round(network.kappa[a, b] * 5) / 5].append(network.points[[a, b]])
    for kappa, lines in sorted(edges.items()):
        sheet.lines(lines, MUTED, 0.1 + 0.8 * kappa, alpha=0.36)

    most_genes = max(len(term.genes) for term in network.nodes)
    naming = {cluster.label_term for cluster in network.clusters}
    for term, (x, y) in zip(network.nodes, network.points, strict=True):
        radius = 2.5 + 5.5 * np.sqrt(len(term.genes) / most_genes) if most_genes else 6
        edge = INK if term.id in naming else WHITE
        if term.id in naming:
            sheet.lines([[(x, y), (x, y + 16)]], INK)
        sheet.disc(x, y, radius, node_colour(term), edge, f"term-{network.words.position[term.id]}")

    for cluster, (x, y), radius, label in islands:
        of, top = f"cluster-{cluster.id}", y + radius + CHIP_ROOM
        sheet.rectangle(
            Box(x - label.width / 2 - 1, top, label.width + 2, label.height), f"{WHITE}d0", radius=3
        )
        chip(sheet, x, top - 6, cluster.id, colours[cluster.id], of)
        sheet.paragraph(x, top, label, "center", of)
    sheet.heading("Network of enriched terms", summary(network.words.result))


def _explain(sheet: Sheet, network: _Map) -> None:
    result = network.words.result
    least = result.provenance.options["min_kappa"]
    hidden = sum(cluster.size for cluster in network.clusters) - len(network.nodes)
    sized = ", sized by its genes" if any(term.genes for term in network.nodes) else ""
    sheet.note(
        f"A node is a term{sized}. An edge joins terms with a kappa of at least {least:g}.",
        "A label hangs from the term whose name it is.",
        f"Each cluster shows its best terms, which leaves out {counted(hidden, 'term')}." if hidden else "",
        network.words.left_out(result.clusters[len(network.clusters) :]),
    )
