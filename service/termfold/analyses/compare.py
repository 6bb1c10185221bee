"""POST /cluster/compare."""

import time
from functools import partial

import numpy as np
from msgspec.structs import replace

from termfold.analyses.context import Context
from termfold.analyses.rivals.methods import BINARY_CUT, check_name, method_names, methods
from termfold.analyses.rivals.supervision import (
    Supervised,
    block_sizes,
    expected,
    make_ready,
    time_for_methods,
)
from termfold.analyses.terms.partitions import partitions
from termfold.analyses.terms.scoring import all_pairs, concordance_of, score
from termfold.analyses.terms.study import Study, prepare
from termfold.errors import Refusal
from termfold.kernels.compiled import Indices
from termfold.model.comparison import CompareRequest, CompareResult, MethodResult
from termfold.model.outcome import Outcome


def compare(request: CompareRequest, context: Context) -> Outcome[CompareResult]:
    for position, name in enumerate(request.methods or ()):
        check_name(name, f"/methods/{position}")
    names = list(dict.fromkeys(request.methods or method_names()))
    study = prepare(request, context)
    found, errors = _run(study, request, names)

    context.progress("Scoring")
    everything, order, ids = all_pairs(study), study.request_order, study.ids
    results = []
    for name in names:
        if name in errors:
            results.append(MethodResult(name=name, error=errors[name]))
            study.warn("method_unanswered", errors[name])
        else:
            labels, scores = _by_size(found[name])[order].tolist(), score(study, found[name], everything)
            results.append(MethodResult(name=name, labels=labels, scores=scores))
    answered = [name for name in names if name in found]
    table = np.array([found[name] for name in answered], np.intp).reshape(len(answered), len(ids))
    result = CompareResult(
        methods=results,
        terms=[ids[row] for row in order],
        mapped=study.mapped,
        concordance=concordance_of(answered, table),
        **study.result_fields(methods=names),
    )
    return study.outcome(result)


def _run(
    study: Study, request: CompareRequest, names: list[str]
) -> tuple[dict[str, Indices], dict[str, str]]:
    """The labels of the methods that answer, and why the rest do not.

    After binary cut the quickest go first, so that most can answer. Plug-ins, whose cost is unknown, come
    last and share the time that is left.
    """
    sizes, end, others = block_sizes(study), time_for_methods(study), methods()
    queue = [name for name in names if name not in others] + sorted(
        (name for name in names if name in others),
        key=lambda name: (others[name].plug_in, expected(others[name], sizes)),
    )
    answers, errors, isolated = {}, {}, study.context.isolated
    for done, name in enumerate(queue):
        study.context.progress(f"Clustering by {name}")
        method, now = others.get(name), time.monotonic()
        until = now + (end - now) / (len(queue) - done) if method and method.plug_in else end
        try:
            if method:
                make_ready(method, sizes, study, until)
                answers[name] = isolated(name, until, partial(study.labels, Supervised(method, request.seed)))
            else:
                answers[name], splitter = isolated(name, until, partial(_binary_cut, study, request, name))
                if request.splitter == "best":
                    study.warn("best_splitter", f"For {name}, the splitter '{splitter}' scores highest.")
        except Refusal as refusal:
            errors[name] = refusal.detail
    return answers, errors


def _binary_cut(study: Study, request: CompareRequest, name: str) -> tuple[Indices, str]:
    refine = request.refine and name == BINARY_CUT
    (cut,) = partitions(study, replace(request, refine=refine), [request.cutoff])
    return cut.labels, cut.splitter


def _by_size(labels: Indices) -> Indices:
    """From 1, the largest cluster first, and of two as large the one with the earlier row."""
    _, firsts, sizes = np.unique(labels, return_index=True, return_counts=True)
    return np.argsort(np.lexsort((firsts, -sizes)))[labels] + 1
