"""Binary cut of a study, one namespace at a time."""

from collections.abc import Sequence
from dataclasses import dataclass

from termfold.analyses.terms.scoring import scores_of
from termfold.analyses.terms.study import Clusterer, Study
from termfold.kernels.compiled import Floats, Indices
from termfold.kernels.scores import Pairs, labels_of, pooled
from termfold.kernels.splitting.binary_cut import Node, SplitTree
from termfold.kernels.splitting.splitters import SPLITTERS
from termfold.model.clustering import Scores, SplitRequest


@dataclass(frozen=True)
class Partition:
    """One cut of every namespace."""

    splitter: str
    roots: list[Node]
    clusters: list[Node]
    forced: list[Node]
    within: list[Pairs]
    everything: Pairs
    scores: Scores

    @property
    def labels(self) -> Indices:
        return labels_of((node.terms for node in self.clusters), sum(len(root.terms) for root in self.roots))


def partitions(study: Study, request: SplitRequest, cutoffs: Sequence[float]) -> list[Partition]:
    """The cut at each cutoff, from one tree per namespace and splitter."""
    study.context.progress("Splitting")
    names = list(SPLITTERS) if request.splitter == "best" else [request.splitter]
    candidates = zip(*(_by_splitter(study, request, name, cutoffs) for name in names), strict=True)
    return [max(each, key=lambda cut: cut.scores.difference_score or 0.0) for each in candidates]


def _by_splitter(study: Study, request: SplitRequest, name: str, cutoffs: Sequence[float]) -> list[Partition]:
    trees = [SplitTree(study.similarity, block, SPLITTERS[name], request.seed) for block in study.blocks]
    everything, found = pooled(tree.pairs(tree.root) for tree in trees), []
    for cutoff in cutoffs:
        cuts = [tree.cut(cutoff, request.refine) for tree in trees]
        clusters = [node for cut in cuts for node in cut.clusters]
        within = [tree.pairs(node) for tree, cut in zip(trees, cuts, strict=True) for node in cut.clusters]
        scores = scores_of([len(node.terms) for node in clusters], pooled(within), everything)
        forced = [node for cut in cuts for node in cut.forced]
        found.append(
            Partition(name, [tree.root for tree in trees], clusters, forced, within, everything, scores)
        )
    for tree in trees:
        tree.release()
    return found


def clusterer(splitter: str, cutoff: float, refine: bool, seed: int) -> Clusterer:
    def cluster(similarity: Floats, rows: Indices) -> Indices:
        cut = SplitTree(similarity, rows, SPLITTERS[splitter], seed).cut(cutoff, refine)
        return labels_of((node.terms for node in cut.clusters), len(similarity))[rows]

    return cluster
