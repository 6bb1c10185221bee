"""POST /cluster."""

from msgspec.structs import replace

from termfold.analyses.binary_cut import binary_cut
from termfold.analyses.context import Context
from termfold.analyses.rivals.methods import AS_PUBLISHED, BINARY_CUT, Method, check_name, methods
from termfold.analyses.rivals.supervision import Supervised, block_sizes, make_ready, time_for_methods
from termfold.analyses.terms.describe import describe
from termfold.analyses.terms.own_labels import labelled_study
from termfold.analyses.terms.study import Study, prepare
from termfold.errors import Invalid, a_few
from termfold.kernels.stability import DRAWS
from termfold.model.clustering import Clustering, Label, MethodRequest
from termfold.model.common import Notice
from termfold.model.outcome import Outcome


def cluster(request: MethodRequest, context: Context) -> Outcome[Clustering]:
    if request.labels is not None:
        return _by_labels(request, request.labels, context)
    name = BINARY_CUT if request.method is None else request.method
    check_name(name, "/method")
    if name in (BINARY_CUT, AS_PUBLISHED):
        return binary_cut(
            replace(request, method=name, refine=request.refine and name == BINARY_CUT), context
        )
    return _by_method(request, methods()[name], context)


def _by_method(request: MethodRequest, method: Method, context: Context) -> Outcome[Clustering]:
    study = prepare(request, context)
    until = time_for_methods(study)
    make_ready(method, block_sizes(study), study, until, runs=1 + DRAWS * request.stability)
    context.progress(f"Clustering by {method.name}")
    result = context.isolated(method.name, until, lambda: _described(study, request, method))
    return study.outcome(result)


def _described(study: Study, request: MethodRequest, method: Method) -> Clustering:
    clusterer = Supervised(method, request.seed)
    recluster = Supervised(method, request.seed) if request.stability else None
    outcome, ids = describe(study, study.labels(clusterer), recluster=recluster, seed=request.seed)
    if noise := clusterer.noise:
        detail = (
            f"{method.name} found no cluster for {len(noise):,} terms. They are pooled in cluster "
            f"{a_few(sorted(set(ids[noise].tolist())))}, which is not a theme."
        )
        outcome.result.warnings.append(Notice("noise_cluster", detail))
    return outcome.result


def _by_labels(request: MethodRequest, sent: list[Label], context: Context) -> Outcome[Clustering]:
    if request.method is not None:
        raise Invalid("method_and_labels", "Send either a `method` or your own `labels`.", "/labels")
    if request.stability:
        detail = "Stability clusters the terms again and again, so it needs a `method` in place of `labels`."
        raise Invalid("stability_needs_method", detail, "/stability")
    study, (labels,) = labelled_study(request, context, {"/labels": sent})
    outcome, ids = describe(study, labels)
    for label, row in zip(sent, study.rows_of_request(), strict=True):
        if row >= 0:
            outcome.result.clusters[ids[row] - 1].own_label = label
    return outcome
