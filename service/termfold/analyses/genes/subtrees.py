"""The gene tree, and what the expression values say of each of its subtrees."""

import math
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from itertools import compress, islice
from typing import Any

import numpy as np

from termfold.analyses.genes.expression import Expression
from termfold.analyses.genes.own_tree import pruned
from termfold.kernels.arranging import rearrange
from termfold.kernels.compiled import Floats, Indices, Mask
from termfold.kernels.gene_tree import profiles, ties
from termfold.kernels.gene_tree.correlation_tree import correlation_tree
from termfold.kernels.gene_tree.dendrogram import Dendrogram

_HUBS = 10
_FALLS_APART = 1 / 3
_TIGHT = 0.3
_BY_CHANCE = 1.5  # standard errors of a correlation


class Subtrees:
    """`names` and `genes` are in dendrogram order. Strategies often choose the same nodes, so all is kept."""

    def __init__(self, expression: Expression, genes: Indices, own: Floats | None) -> None:
        self.expression, self._is_own = expression, own is not None
        linkage = correlation_tree(expression.values) if own is None else pruned(own, expression.rows)
        self.tree = Dendrogram.of(linkage)
        self.order, self._as_sent = self.tree.order, np.argsort(expression.columns)
        self.names, self.genes = [expression.genes[row] for row in self.order.tolist()], genes[self.order]
        # A tree that was sent with one height throughout has only its shape to go by.
        self.level = ties.level_with_parent(self.tree) & (own is None or np.ptp(self.tree.heights) > 0)
        self._may_tie = own is None and ties.has_ties(self.tree)
        self._tied: dict[int, bool] = {}
        self._eigengenes: dict[int, Floats] = {}
        self._described: dict[int, dict[str, Any]] = {}

    def into_matrix(self) -> Floats:
        """With rows in dendrogram order, and columns as they were sent. Nothing can be asked after it."""
        rearrange(self.expression.values, self.order, self._as_sent)
        return self.expression.values

    def tied(self, nodes: Sequence[int]) -> set[int]:
        """Those that exist only by the settling of a tie."""
        if self._may_tie and (new := [node for node in nodes if node not in self._tied]):
            found = ties.contested(self.tree, self.expression.values, np.array(new))
            self._tied.update(zip(new, found.tolist(), strict=True))
        return {node for node in nodes if self.level[node] or self._tied.get(node)}

    @cached_property
    def tight(self) -> Mask:
        """The nodes all of whose merges join sides that correlate, more so among few samples."""
        tree, values = self.tree, self.expression.values
        if self._is_own:
            tree = replace(tree, heights=profiles.merge_distances(values, tree.children))
        return tree.below(1 - max(_TIGHT, _BY_CHANCE / math.sqrt(values.shape[1])))

    def eigengenes(self, nodes: Sequence[int]) -> Floats:
        """A row for each node, over the columns of `expression`."""
        for node in nodes:
            if node not in self._eigengenes:
                self._eigengenes[node] = profiles.eigengene(self._block(node))
        return np.array([self._eigengenes[node] for node in nodes]).reshape(-1, len(self._as_sent))

    def described(self, node: int) -> dict[str, Any]:
        """The fields of a `Subtree` that depend on its values alone."""
        if node not in self._described:
            expression, run = self.expression, self.tree.run(node)
            block, names, (eigengene,) = self._block(node), self.names[run], self.eigengenes([node])
            correlation, (column, without) = profiles.mean_correlation(block), profiles.weakest_without(block)
            falls_apart = max(without, 0) < _FALLS_APART * correlation
            closest = np.argsort(-(block @ eigengene).round(12), kind="stable").tolist()
            self._described[node] = {
                "size": len(names),
                "genes": names,
                "mean_correlation": correlation,
                "leave_one_out_correlation": without,
                "one_sample": expression.samples[expression.columns[column]] if falls_apart else None,
                "hub_genes": list(islice(dict.fromkeys(names[at] for at in closest), _HUBS)),
                "eigengene": eigengene[self._as_sent].tolist(),
                "mean_profile": expression.values[self.order[run]].mean(axis=0)[self._as_sent].tolist(),
            }
        return self._described[node]

    def annotated(self, node: int) -> set[str]:
        """Its genes that count in the tests."""
        return set(compress(self.names[self.tree.run(node)], self.genes[self.tree.run(node)] >= 0))

    def _block(self, node: int) -> Floats:
        return profiles.standardized(self.expression.values, self.order[self.tree.run(node)])
