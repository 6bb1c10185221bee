"""POST /cluster/kappa-hierarchical: Metascape's grouping of gene sets (Zhou et al. 2019)."""

import numpy as np
from msgspec.structs import asdict

from termfold.analyses.context import Context
from termfold.analyses.terms.describe import describe
from termfold.analyses.terms.placement import place
from termfold.analyses.terms.study import Study, measured
from termfold.kernels.average_linkage import average_linkage, cut_linkage
from termfold.kernels.compiled import Floats, Indices
from termfold.kernels.traversal import preorder
from termfold.model.clustering import Cluster, Edge, KappaClustering, KappaRequest, Network
from termfold.model.common import TreeNode
from termfold.model.outcome import Outcome

_NETWORK_GROUPS, _NETWORK_TERMS = 20, 10


def kappa_hierarchical(request: KappaRequest, context: Context) -> Outcome[KappaClustering]:
    placement = place(request.terms, "kappa", request.max_p, context)
    # This order settles ties most nearly as Metascape does.
    entries = sorted(placement.entries, key=lambda entry: (entry.best.log10_p, entry.weakness, entry.id))
    study = measured(request, placement, entries)
    study.resolved["max_p"] = placement.max_p
    height = 1 - request.min_kappa

    def recluster(similarity: Floats, rows: Indices) -> Indices:
        return cut_linkage(average_linkage(similarity, rows), height)

    linkage = average_linkage(study.similarity, study.blocks[0]) if entries else np.empty((0, 4))
    tops, labels = np.unique(cut_linkage(linkage, height)[: len(entries)], return_inverse=True)
    outcome, ids = describe(
        study, labels, central=False, recluster=recluster if request.stability else None, seed=request.seed
    )
    outcome.result.tree = _tree(linkage, dict(zip(tops[labels].tolist(), ids.tolist(), strict=True)))
    network = _network(study, outcome.result.clusters, request.min_kappa)
    return study.outcome(KappaClustering(**asdict(outcome.result), network=network))


def _tree(linkage: Floats, cluster_of: dict[int, int]) -> list[TreeNode]:
    leaves = len(linkage) + 1
    merges = [[0, 0, 0.0, 1]] * leaves + linkage.tolist()  # by node

    def children(node: int) -> list[int]:
        return [] if node in cluster_of else [int(child) for child in merges[node][:2]]

    nodes = []
    for number, parent, node in preorder([len(merges) - 1] if cluster_of else [], children):
        _, _, height, size = merges[node]
        nodes.append(
            TreeNode(id=number, parent=parent, size=int(size), height=height, cluster=cluster_of.get(node))
        )
    return nodes


def _network(study: Study, clusters: list[Cluster], min_kappa: float) -> Network:
    nodes = [id_ for cluster in clusters[:_NETWORK_GROUPS] for id_ in cluster.terms[:_NETWORK_TERMS]]
    row_of = {id_: row for row, id_ in enumerate(study.ids)}
    rows = np.array([row_of[id_] for id_ in nodes], np.intp)
    kappa = study.similarity[np.ix_(rows, rows)]
    sources, targets = np.nonzero(np.triu(kappa >= min_kappa, 1))
    links = zip(sources.tolist(), targets.tolist(), kappa[sources, targets].tolist(), strict=True)
    return Network(nodes, [Edge(nodes[source], nodes[target], value) for source, target, value in links])
