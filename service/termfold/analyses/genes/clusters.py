"""Describing the chosen nodes, and the tree that is left around them."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np

from termfold.analyses.genes.strategies import Strategy
from termfold.analyses.genes.subtrees import Subtrees
from termfold.analyses.genes.tested import check_result_size
from termfold.analyses.genes.testing import SignificantTerms, TermTester
from termfold.analyses.genes.themes import Labeller
from termfold.analyses.terms.keywords import Corpus, ontology_corpus
from termfold.kernels.gene_tree.dendrogram import Dendrogram
from termfold.kernels.traversal import preorder
from termfold.model.common import TreeNode
from termfold.model.compression import GeneCluster, SparseCluster, Trait
from termfold.model.limits import Limits


@dataclass
class Describer:
    subtrees: Subtrees
    tester: TermTester
    labeller: Labeller
    limits: Limits
    # Strategies often choose the same nodes.
    _found: dict[int, SignificantTerms] = field(default_factory=dict)
    _described: dict[int, dict[str, Any]] = field(default_factory=dict)

    def clusters(
        self, nodes: Sequence[int], strategy: Strategy, traits: Mapping[int, list[Trait]]
    ) -> list[GeneCluster]:
        findings = [self._findings(node) for node in nodes]
        check_result_size(
            sum(len(each.terms) for each in findings),
            sum(int(each.hits.sum()) for each in findings),
            self.limits,
        )
        for node, found in zip(nodes, findings, strict=True):
            if node not in self._described:
                self._described[node] = self.subtrees.described(node) | self._function(node, found)
        ids = [list(dict.fromkeys(term.id for term in self._described[node]["terms"])) for node in nodes]
        clusters_of = Counter(id_ for own in ids for id_ in own)
        clusters = []
        for number, (node, own) in enumerate(zip(nodes, ids, strict=True), 1):
            best = strategy.representative(self._described[node]["terms"])
            cluster = GeneCluster(
                id=number,
                representative=best.id,
                source=best.source or "",
                unique_terms=[id_ for id_ in own if clusters_of[id_] == 1],
                traits=traits[node],
                **self._described[node],
            )
            clusters.append(cluster)
        return clusters

    def _findings(self, node: int) -> SignificantTerms:
        if node not in self._found:
            found = self.tester.significant(
                self.tester.tally(self.subtrees.genes[self.subtrees.tree.run(node)])
            )
            assert found, "only significant nodes are chosen"
            self._found[node] = found
        return self._found[node]

    def _function(self, node: int, found: SignificantTerms) -> dict[str, Any]:
        """The fields about its terms that do not depend on the strategy or the other clusters."""
        run = self.subtrees.tree.run(node)
        names, genes = self.subtrees.names[run], self.subtrees.genes[run]
        terms = self.tester.terms(found, genes, names)
        in_terms = self.tester.library.gene_terms[genes[genes >= 0]][:, found.terms]
        best_by_source: dict[str, str] = {}
        for term in terms:
            best_by_source.setdefault(term.source or "", term.id)
        return self.labeller.fields(terms) | {
            "score": abs(terms[0].log10_p or 0.0),
            "p_value": terms[0].p_value,
            "f1": float(found.f1.max()),
            "terms": terms,
            "best_by_source": best_by_source,
            "annotated_share": int(np.count_nonzero(np.diff(in_terms.indptr))) / len(names),
            "keywords": self._corpus.keywords([[term.name or "" for term in terms]])[0],
        }

    @cached_property
    def _corpus(self) -> Corpus:
        library = self.tester.library
        if not library.sets:
            return ontology_corpus(library.ontology)
        return Corpus([library.label(term).name for term in np.flatnonzero(self.tester.term_sizes).tolist()])


def compressed_tree(
    tree: Dendrogram, chosen: Sequence[int], names: list[str]
) -> tuple[list[TreeNode], list[SparseCluster]]:
    """The nodes above the chosen ones, down to these and to the largest subtrees that hold none."""
    cluster_of = {node: number for number, node in enumerate(chosen, 1)}
    holds = tree.overlapping(chosen)

    def children(node: int) -> list[int]:
        return (
            list(tree.children[node - tree.leaves].tolist()) if holds[node] and node not in cluster_of else []
        )

    nodes: list[TreeNode] = []
    sparse: list[SparseCluster] = []
    for number, parent, node in preorder([len(tree.sizes) - 1], children):
        height = float(tree.node_heights[node])
        drawn = TreeNode(id=number, parent=parent, size=int(tree.sizes[node]), height=height)
        nodes.append(drawn)
        if node in cluster_of:
            drawn.cluster = cluster_of[node]
        elif not holds[node]:
            drawn.sparse = len(sparse) + 1
            sparse.append(SparseCluster(id=drawn.sparse, size=drawn.size, genes=names[tree.run(node)]))
    return nodes, sparse
