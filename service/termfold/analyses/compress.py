"""POST /dendrogram/compress: an expression matrix, cut into the clusters that have a function."""

from dataclasses import replace
from functools import cache

import numpy as np

from termfold.analyses.context import Context
from termfold.analyses.genes.clusters import Describer, compressed_tree
from termfold.analyses.genes.expression import Expression, check_shape, prepare_expression
from termfold.analyses.genes.library import open_library
from termfold.analyses.genes.own_tree import check_linkage, pruned
from termfold.analyses.genes.strategies import STRATEGIES, Candidates, choose, significant_nodes
from termfold.analyses.genes.testing import TermTester, check_options
from termfold.analyses.genes.untested import check_some_count, untested_warnings
from termfold.errors import Invalid, check_limit
from termfold.kernels.average_linkage import average_linkage
from termfold.kernels.correlation_tree import correlation_tree
from termfold.kernels.dendrogram import Dendrogram
from termfold.kernels.profiles import column_correlations
from termfold.model.common import Notice, Reason, TreeNode
from termfold.model.compression import Compression, CompressRequest, Coverage, GeneRow, Samples, StrategyName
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
    own = request.linkage
    tree = Dendrogram.of(correlation_tree(expression.values) if own is None else pruned(own, expression.rows))
    order, samples = tree.order, _samples(request, expression)
    names, imputed = [expression.genes[row] for row in order.tolist()], expression.imputed[order].tolist()
    describer = Describer(tree, names, genes[order], expression.values[order], tester, context)
    warnings = [*expression.warnings, *tester.warnings, *untested_warnings(reasons)]
    unplaced, symbols = expression.unplaced, library.other_symbols(expression.genes)
    resolved = {
        "normalize": expression.normalization,
        "correction": request.correction or "discrete",
        "sources": library.sources,
        "own_linkage": own is not None,
    }

    @cache
    def candidates(height: float | None) -> Candidates:
        context.progress("Testing the nodes")
        return significant_nodes(tree, describer.genes, tester, request, height)

    def under(name: StrategyName) -> Compression:
        strategy = STRATEGIES[name]
        significant = candidates(request.height if strategy.cuts else None)
        chosen = choose(tree, significant, strategy)
        context.progress("Describing the clusters")
        nodes, sparse = compressed_tree(tree, chosen, names)
        clustered, annotated = int(tree.sizes[chosen].sum()), int(np.count_nonzero(genes >= 0))
        return Compression(
            clusters=describer.clusters(chosen, strategy),
            sparse=sparse,
            tree=nodes,
            genes=_gene_rows(nodes, names, imputed, reasons),
            coverage=Coverage(
                genes=len(names), annotated=annotated, clustered=clustered, share=clustered / len(names)
            ),
            samples=samples,
            tested_nodes=significant.tested,
            tested_terms=tester.count,
            background_size=tester.background_size,
            unplaced=list(unplaced),
            warnings=[*warnings, *_advice(request, tree, significant, chosen)],
            provenance=context.provenance(request, strategy=name, **resolved),
            symbols=symbols,
        )

    result = under(request.strategy)
    offered = [name for name, strategy in STRATEGIES.items() if context.for_report and not strategy.cuts]
    return Outcome(
        result,
        matrix=describer.values,
        linkage=tree.linkage(),
        alternatives={name: result if name == request.strategy else under(name) for name in offered},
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
    correlations = column_correlations(expression.values)
    linkage = average_linkage(correlations, np.arange(len(correlations)))
    tree = Dendrogram.of(linkage)
    linkage[:, :2] = tree.children
    return Samples(
        names=expression.samples,
        order=tree.order.tolist(),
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
    request: CompressRequest, tree: Dendrogram, significant: Candidates, chosen: list[int]
) -> list[Notice]:
    notices = []
    if request.height is not None and not STRATEGIES[request.strategy].cuts:
        notices.append(Notice("height_ignored", "`height` only applies with strategy=height."))
    if not significant.tested:
        detail = (
            f"No node to test has {request.min_size:,} to {request.max_size:,} of the {tree.leaves:,} genes."
        )
        notices.append(Notice("no_nodes", detail))
    elif not chosen:
        detail = f"None of the {significant.tested:,} nodes that were tested is significant."
        notices.append(Notice("no_clusters", detail))
    return notices
