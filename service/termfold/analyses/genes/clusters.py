"""Describing the chosen nodes, and the tree that is left around them."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np

from termfold.analyses.context import Context
from termfold.analyses.genes.strategies import Strategy
from termfold.analyses.genes.tested import check_result_size
from termfold.analyses.genes.testing import SignificantTerms, TermTester
from termfold.analyses.genes.themes import themes
from termfold.analyses.terms.keywords import Corpus, ontology_corpus
from termfold.kernels.compiled import Floats, Indices
from termfold.kernels.dendrogram import Dendrogram
from termfold.kernels.profiles import eigengene
from termfold.kernels.traversal import preorder
from termfold.model.common import TreeNode
from termfold.model.compression import GeneCluster, SparseCluster


@dataclass
class Describer:
    """Names, genes and values are in dendrogram order."""

    tree: Dendrogram
    names: list[str]
    genes: Indices
    values: Floats
    tester: TermTester
    context: Context
    # Strategies often choose the same nodes.
    _described: dict[int, dict[str, Any]] = field(default_factory=dict)

    def clusters(self, nodes: Sequence[int], strategy: Strategy) -> list[GeneCluster]:
        findings = [self._findings(node) for node in nodes]
        check_result_size(
            sum(len(each.terms) for each in findings),
            sum(int(each.hits.sum()) for each in findings),
            self.context.limits,
        )
        for node, found in zip(nodes, findings, strict=True):
            if node not in self._described:
                self._described[node] = self._describe(self.tree.run(node), found)
        described = [self._described[node] for node in nodes]
        ids = [list(dict.fromkeys(term.id for term in fields["terms"])) for fields in described]
        clusters_of = Counter(id_ for own in ids for id_ in own)
        clusters = []
        for number, (fields, own) in enumerate(zip(described, ids, strict=True), 1):
            best = strategy.representative(fields["terms"])
            cluster = GeneCluster(
                id=number,
                representative=best.id,
                label=best.name or best.id,
                source=best.source or "",
                unique_terms=[id_ for id_ in own if clusters_of[id_] == 1],
                **fields,
            )
            clusters.append(cluster)
        return clusters

    def _findings(self, node: int) -> SignificantTerms:
        found = self.tester.significant(self.tester.tally(self.genes[self.tree.run(node)]))
        assert found, "only significant nodes are chosen"
        return found

    def _describe(self, run: slice, found: SignificantTerms) -> dict[str, Any]:
        """The fields that do not depend on the strategy or the other clusters."""
        names, genes = self.names[run], self.genes[run]
        terms = self.tester.terms(found, genes, names)
        in_terms = self.tester.library.gene_terms[genes[genes >= 0]][:, found.terms]
        best_by_source: dict[str, str] = {}
        for term in terms:
            best_by_source.setdefault(term.source or "", term.id)
        return {
            "size": len(names),
            "genes": names,
            "score": abs(terms[0].log10_p or 0.0),
            "p_value": terms[0].p_value,
            "f1": float(found.f1.max()),
            "terms": terms,
            "best_by_source": best_by_source,
            "themes": themes(terms, self.context),
            "annotated_share": int(np.count_nonzero(np.diff(in_terms.indptr))) / len(names),
            "keywords": self._corpus.keywords([[term.name or "" for term in terms]])[0],
            "eigengene": eigengene(self.values[run]).tolist(),
            "mean_profile": self.values[run].mean(axis=0).tolist(),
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
    firsts = np.sort(tree.starts[list(chosen)])
    holds = np.searchsorted(firsts, tree.starts + tree.sizes) > np.searchsorted(firsts, tree.starts)

    def children(node: int) -> list[int]:
        return (
            list(tree.children[node - tree.leaves].tolist()) if holds[node] and node not in cluster_of else []
        )

    nodes: list[TreeNode] = []
    sparse: list[SparseCluster] = []
    for number, parent, node in preorder([len(tree.sizes) - 1], children):
        height = float(tree.heights[node - tree.leaves]) if node >= tree.leaves else 0.0
        drawn = TreeNode(id=number, parent=parent, size=int(tree.sizes[node]), height=height)
        nodes.append(drawn)
        if node in cluster_of:
            drawn.cluster = cluster_of[node]
        elif not holds[node]:
            drawn.sparse = len(sparse) + 1
            sparse.append(SparseCluster(id=drawn.sparse, size=drawn.size, genes=names[tree.run(node)]))
    return nodes, sparse
