"""Clusters against the experiment: which subtrees follow which annotations of the samples."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from itertools import accumulate, islice, pairwise

import numpy as np
from numpy.typing import NDArray

from termfold.analyses.genes.designs import Annotation
from termfold.analyses.genes.subtrees import Subtrees
from termfold.errors import a_few
from termfold.kernels import association
from termfold.kernels.compiled import Floats, Mask
from termfold.model.common import SIGNIFICANT_P, Notice
from termfold.model.compression import CompressRequest, Trait, TraitCluster

_MOST_ANNOTATIONS = 100
_NAMING_HUBS = 3


class TraitTester:
    """The candidates are the clusters and the largest tight subtrees, which no annotation has a say in."""

    def __init__(self, subtrees: Subtrees, request: CompressRequest) -> None:
        self._subtrees, self._min_size = subtrees, request.min_size
        self._names, columns = list(request.sample_annotations), subtrees.expression.columns.tolist()
        self._annotations = [
            Annotation.of(name, [values[at] for at in columns])
            for name, values in islice(request.sample_annotations.items(), _MOST_ANNOTATIONS)
        ]
        self._designs = [design for each in self._annotations for design in each.designs]

    def test(self, clusters: list[int]) -> tuple[dict[int, list[Trait]], list[int]]:
        """The traits of the clusters and of the other subtrees that follow one; and those, the best first."""
        if not self._designs:
            return {
                node: [Trait(annotation=each.name) for each in self._annotations] for node in clusters
            }, []
        subtrees = self._subtrees
        others = self._largest(subtrees.tight & ~subtrees.tree.overlapping(clusters))
        nodes, (usual, by_chance) = [*clusters, *others], self._usual
        by_chance = np.maximum(by_chance, self._by_chance([node for node in nodes if node not in usual]))
        eigengenes = subtrees.eigengenes(nodes)
        explained = np.array([association.explained(eigengenes, design) for design in self._designs])
        p_values = association.corrected(explained, by_chance)
        lowest = dict(zip(nodes, p_values.min(axis=0).tolist(), strict=True))
        followers = [node for node in others if lowest[node] <= SIGNIFICANT_P]
        followers = sorted(
            set(followers) - subtrees.tied(followers),
            key=lambda node: (
                subtrees.described(node)["one_sample"] is not None,
                lowest[node],
                -subtrees.tree.sizes[node],
                subtrees.tree.starts[node],
            ),
        )
        edges = list(pairwise(accumulate((len(each.designs) for each in self._annotations), initial=0)))
        wanted = {*clusters, *followers}
        traits = {
            node: [
                annotation.trait(eigengenes[at], explained[start:end, at], p_values[start:end, at])
                for annotation, (start, end) in zip(self._annotations, edges, strict=True)
            ]
            for at, node in enumerate(nodes)
            if node in wanted
        }
        return traits, followers

    def warnings(self) -> list[Notice]:
        notices = []
        if few := [each.name for each in self._annotations if each.designs and each.lowest_p > SIGNIFICANT_P]:
            detail = (
                f"There are too few samples for any cluster to follow {a_few(few)} at p ≤ {SIGNIFICANT_P}. "
                "Two groups need four samples each. Go by the size of the effect, in `traits`."
            )
            notices.append(Notice("too_few_replicates", detail))
        if untested := self._names[_MOST_ANNOTATIONS:]:
            detail = f"The first {_MOST_ANNOTATIONS} annotations of the samples were tested, and not"
            notices.append(Notice("traits_untested", f"{detail} {a_few(untested)}."))
        return notices

    @cached_property
    def _usual(self) -> tuple[set[int], Floats]:
        """Most candidates are the same under every strategy, and are permuted once."""
        nodes = self._largest(self._subtrees.tight)
        return set(nodes), self._by_chance(nodes)

    @cached_property
    def _orders(self) -> NDArray[np.int32]:
        return association.permutations(len(self._subtrees.expression.columns))

    def _largest(self, among: Mask) -> list[int]:
        tree = self._subtrees.tree
        nodes = tree.largest(among)
        return list(nodes[tree.sizes[nodes] >= self._min_size].tolist())

    def _by_chance(self, nodes: list[int]) -> Floats:
        return association.best_explained(self._subtrees.eigengenes(nodes), self._designs, self._orders)


def trait_clusters(
    subtrees: Subtrees,
    nodes: Sequence[int],
    traits: Mapping[int, list[Trait]],
    first_id: int,
    symbols: Mapping[str, str],
) -> list[TraitCluster]:
    clusters = []
    for number, node in enumerate(nodes, first_id):
        fields, annotated = subtrees.described(node), subtrees.annotated(node)
        hubs = sorted(fields["hub_genes"], key=lambda name: name not in annotated)
        label = ", ".join(islice(dict.fromkeys(symbols.get(name, name) for name in hubs), _NAMING_HUBS))
        clusters.append(TraitCluster(id=number, label=label, traits=traits[node], **fields))
    return clusters
