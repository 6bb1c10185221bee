"""POST /metrics."""

from termfold.analyses.context import Context
from termfold.analyses.terms.own_labels import labelled_study
from termfold.analyses.terms.scoring import all_pairs, concordance_of, score
from termfold.errors import check_limit, pointer_to
from termfold.model.comparison import MetricsRequest, MetricsResult
from termfold.model.outcome import Outcome


def metrics(request: MetricsRequest, context: Context) -> Outcome[MetricsResult]:
    names = list(request.clusterings)
    check_limit(
        len(names), context.limits.clusterings, "clusterings", "Send fewer at a time.", "/clusterings"
    )
    study, labels = labelled_study(
        request, context, {pointer_to("clusterings", name): request.clusterings[name] for name in names}
    )
    context.progress("Scoring")
    everything = all_pairs(study)
    scores = {name: score(study, its, everything) for name, its in zip(names, labels, strict=True)}
    return study.outcome(
        MetricsResult(scores=scores, concordance=concordance_of(names, labels), **study.result_fields())
    )
