"""Testing the nodes of a dendrogram, and choosing some that do not overlap."""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import groupby
from operator import itemgetter

import numpy as np

from termfold.analyses.genes.corrections import benjamini_hochberg
from termfold.analyses.genes.subtrees import Subtrees
from termfold.analyses.genes.testing import TermTester
from termfold.kernels.compiled import Floats, Indices, in_parallel
from termfold.kernels.gene_tree.dendrogram import Dendrogram
from termfold.model.compression import CompressRequest, StrategyName
from termfold.model.terms import Term

_STEPS_PER_GENE = 100


@dataclass(frozen=True)
class Candidates:
    """The significant nodes, among `tested`."""

    nodes: Indices
    sizes: Indices
    log_p: Floats  # the best adjusted p-value, before it is capped
    f1: Floats
    tested: int


@dataclass(frozen=True)
class Strategy:
    merit: Callable[[Candidates], Floats | Indices]  # the highest is chosen first
    representative: Callable[[list[Term]], Term] = lambda by_p: by_p[0]
    cuts: bool = False  # only the subtrees at `height` are tested


STRATEGIES: dict[StrategyName, Strategy] = {
    "best": Strategy(lambda nodes: -nodes.log_p),
    "first": Strategy(lambda nodes: nodes.sizes),
    "f1": Strategy(lambda nodes: nodes.f1, lambda by_p: max(by_p, key=lambda term: term.f1 or 0.0)),
    "height": Strategy(lambda nodes: -nodes.log_p, cuts=True),
}


def significant_nodes(
    subtrees: Subtrees, tester: TermTester, request: CompressRequest, height: float | None
) -> Candidates:
    """With a `height`, only the subtrees at it are tested."""
    tree, genes = subtrees.tree, subtrees.genes
    nodes = np.arange(len(tree.sizes)) if height is None else tree.cut(height)
    fits = (tree.sizes >= request.min_size) & (tree.sizes <= request.max_size) & ~subtrees.level
    nodes = nodes[fits[nodes]]
    log_p, f1 = _scores(tree.starts[nodes], tree.sizes[nodes], genes, tester)
    kept = np.argsort(log_p)[: np.count_nonzero(np.isfinite(log_p))]
    if request.tree_fdr:
        kept = kept[np.minimum(benjamini_hochberg(log_p[kept], len(nodes)), 0) <= tester.log_alpha]
    return Candidates(nodes[kept], tree.sizes[nodes[kept]], log_p[kept], f1[kept], len(nodes))


def _scores(starts: Indices, sizes: Indices, genes: Indices, tester: TermTester) -> tuple[Floats, Floats]:
    """The best adjusted ln p and F1 of each run of genes; ∞ and 0 where no term is significant."""
    log_p, f1 = np.full(len(starts), np.inf), np.zeros(len(starts))
    # A node starts where its larger child does, so in this order only the smaller child's genes are added.
    runs = np.column_stack([np.arange(len(starts)), starts, starts + sizes])[np.lexsort((sizes, starts))]
    nests = [list(nested) for _, nested in groupby(runs.tolist(), key=itemgetter(1))]

    def work(part: int, parts: int) -> None:
        for nested in nests[part::parts]:
            tally, reached, found = tester.tally(genes[:0]), nested[0][1], None
            for at, _, end in nested:
                if tally.add(genes[reached:end]):
                    found = tester.significant(tally, leaders=True)
                if found:
                    log_p[at], f1[at] = found.log_adjusted[0], found.f1.max()
                reached = end

    in_parallel(work, int(sizes.sum()) * _STEPS_PER_GENE)
    return log_p, f1


def choose(subtrees: Subtrees, candidates: Candidates, strategy: Strategy) -> list[int]:
    """Greedily. Equal merits go to the lower p, then the smaller node, then the lower leaf."""
    tree = subtrees.tree
    keys = tree.lowest[candidates.nodes], candidates.sizes, candidates.log_p, -strategy.merit(candidates)
    ranked: list[int] = candidates.nodes[np.lexsort(keys)].tolist()
    chosen = _apart(tree, ranked)
    while tied := subtrees.tied(chosen):  # too costly to ask of every candidate
        ranked = [node for node in ranked if node not in tied]
        chosen = _apart(tree, ranked)
    return chosen


def _apart(tree: Dendrogram, ranked: list[int]) -> list[int]:
    taken, chosen = bytearray(tree.leaves), []
    for node, start, size in zip(
        ranked, tree.starts[ranked].tolist(), tree.sizes[ranked].tolist(), strict=True
    ):
        if taken.find(1, start, start + size) < 0:
            taken[start : start + size] = b"\1" * size
            chosen.append(node)
    return chosen
