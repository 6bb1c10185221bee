"""POST /dendrogram/compress: an expression matrix, cut into the clusters that have a function."""

from dataclasses import replace
from functools import cache

import numpy as np

from termfold.analyses.context import Context
from termfold.analyses.genes.clusters import Describer, compressed_tree
from termfold.analyses.genes.expression import Expression, check_shape, prepare_expression, ranks_of
from termfold.analyses.genes.library import open_library
from termfold.analyses.genes.own_tree import check_linkage
from termfold.analyses.genes.strategies import STRATEGIES, Candidates, choose, significant_nodes
from termfold.analyses.genes.subtrees import Subtrees
from termfold.analyses.genes.testing import TermTester, check_options
from termfold.analyses.genes.themes import Labeller
from termfold.analyses.genes.traits import TraitTester, trait_clusters
from termfold.analyses.genes.untested import check_some_count, untested_warnings
from termfold.errors import Invalid, a_few, check_limit
from termfold.kernels.average_linkage import average_linkage
from termfold.kernels.compiled import one_blas_thread
from termfold.kernels.gene_tree.dendrogram import Dendrogram
from termfold.kernels.gene_tree.profiles import column_correlations
from termfold.model.common import Notice, Reason, TreeNode
from termfold.model.compression import (
    Compression,
    CompressRequest,
    Coverage,
    GeneCluster,
    GeneRow,
    Samples,
    StrategyName,
)
from termfold.model.limits import Limits
from termfold.model.outcome import Outcome

_FLAGS: dict[Reason, str] = {"unknown": "unmapped", "ambiguous": "unmapped"}


def compress(request: CompressRequest, context: Context) -> Outcome[Compression]:
    _check(request, context.limits)
    library = open_library(request, {"/genes": request.genes}, context, measured=request.genes)
    context = replace(context, reference=library.reference)
    expression = prepare_expression(request)
    tester = TermTester(request, library, expression.genes)
    genes, reasons = tester.place(expression.genes)
    check_some_count(set(expression.genes), reasons, library, "/genes")

    context.progress("Building the tree")
    subtrees, samples = Subtrees(expression, genes, request.linkage), _samples(request, expression)
    tree, names, imputed = subtrees.tree, subtrees.names, expression.imputed[subtrees.order].tolist()
    unplaced, symbols = expression.unplaced, library.other_symbols(expression.genes)
    describer = Describer(subtrees, tester, Labeller(names, symbols, context), context.limits)
    experiment = TraitTester(subtrees, request)
    warnings = [*expression.warnings, *tester.warnings, *untested_warnings(reasons), *experiment.warnings()]
    resolved = {
        "normalize": expression.normalization,
        "correction": request.correction or "discrete",
        "sources": library.sources,
        "own_linkage": request.linkage is not None,
    }

    @cache
    def candidates(height: float | None) -> Candidates:
        context.progress("Testing the nodes")
        return significant_nodes(subtrees, tester, request, height)

    def under(name: StrategyName) -> Compression:
        strategy = STRATEGIES[name]
        significant = candidates(request.height if strategy.cuts else None)
        chosen = choose(subtrees, significant, strategy)
        context.progress("Describing the clusters")
        if request.tree_fdr:  # without it the result is funcExplorer's, and so is the order
            chosen.sort(key=lambda node: subtrees.described(node)["one_sample"] is not None)
        traits, followers = experiment.test(chosen)
        clusters = describer.clusters(chosen, strategy, traits)
        nodes, sparse = compressed_tree(tree, chosen, names)
        rows = _gene_rows(nodes, names, imputed, reasons)
        for number, node in enumerate(followers, len(chosen) + 1):
            for row in rows[tree.run(node)]:
                row.trait_cluster = number
        clustered, annotated = int(tree.sizes[chosen].sum()), int(np.count_nonzero(genes >= 0))
        return Compression(
            clusters=clusters,
            trait_clusters=trait_clusters(subtrees, followers, traits, len(chosen) + 1, symbols),
            sparse=sparse,
            tree=nodes,
            genes=rows,
            coverage=Coverage(
                genes=len(names), annotated=annotated, clustered=clustered, share=clustered / len(names)
            ),
            samples=samples,
            tested_nodes=significant.tested,
            tested_terms=tester.count,
            background_size=tester.background_size,
            unplaced=list(unplaced),
            warnings=[*warnings, *_advice(request, tree, significant, clusters)],
            provenance=context.provenance(request, strategy=name, **resolved),
            symbols=symbols,
        )

    offered = [name for name, strategy in STRATEGIES.items() if context.for_report and not strategy.cuts]
    with one_blas_thread():  # so that no digit depends on the cores
        results = {name: under(name) for name in dict.fromkeys([request.strategy, *offered])}
    return Outcome(
        results[request.strategy],
        matrix=subtrees.into_matrix(),
        linkage=tree.linkage(),
        alternatives={name: results[name] for name in offered},
        used=frozenset({"annotations"}),
    )


def _check(request: CompressRequest, limits: Limits) -> None:
    check_shape(request, limits)
    check_options(request, limits)
    check_limit(request.max_size, limits.max_size, "genes per node", "Lower `max_size`.", "/max_size")
    if request.min_size > request.max_size:
        detail = f"`min_size` ({request.min_size}) is above `max_size` ({request.max_size})."
        raise Invalid("invalid_value", detail, "/min_size")
    if STRATEGIES[request.strategy].cuts and request.height is None:
        detail = "strategy=height needs a `height`: a distance, 1 − r, from 0 to 2. Try 0.5."
        raise Invalid("height_missing", detail, "/height")
    if request.linkage is not None:
        check_linkage(request.linkage, len(request.genes))


def _samples(request: CompressRequest, expression: Expression) -> Samples:
    """The tree is built and laid out over the samples by name, so that their order as sent has no say."""
    by_name = np.argsort(ranks_of(expression.samples))
    columns = np.argsort(expression.columns)[by_name]
    linkage = average_linkage(
        column_correlations(expression.values)[np.ix_(columns, columns)], np.arange(len(columns))
    )
    tree = Dendrogram.of(linkage)
    linkage[:, :2] = np.append(by_name, np.arange(tree.leaves, len(tree.sizes)))[tree.children]
    return Samples(
        names=expression.samples,
        order=by_name[tree.order].tolist(),
        linkage=linkage.tolist(),
        annotations=request.sample_annotations,
    )


def _gene_rows(
    nodes: list[TreeNode], names: list[str], imputed: list[bool], reasons: dict[str, Reason]
) -> list[GeneRow]:
    ends = (node for node in nodes if node.cluster or node.sparse for _ in range(node.size))
    rows = []
    for name, filled, node in zip(names, imputed, ends, strict=True):
        flags = [_FLAGS.get(reason, reason)] if (reason := reasons.get(name)) else []
        rows.append(GeneRow(name, node.cluster, node.sparse, [*flags, "imputed"] if filled else flags))
    return rows


def _advice(
    request: CompressRequest, tree: Dendrogram, significant: Candidates, clusters: list[GeneCluster]
) -> list[Notice]:
    notices = []
    if request.height is not None and not STRATEGIES[request.strategy].cuts:
        notices.append(Notice("height_ignored", "`height` only applies with strategy=height."))
    if not significant.tested:
        detail = (
            f"No node to test has {request.min_size:,} to {request.max_size:,} of the {tree.leaves:,} genes."
        )
        notices.append(Notice("no_nodes", detail))
    elif not clusters:
        detail = f"None of the {significant.tested:,} nodes that were tested is significant."
        notices.append(Notice("no_clusters", detail))
    if odd := [f"{each.id} ({each.one_sample})" for each in clusters if each.one_sample]:
        detail = f"These clusters fall apart without one sample, and may be its artefacts: {a_few(odd, 10)}."
        notices.append(Notice("one_sample", detail))
    return notices
