"""POST /cluster/binary-cut/cutoffs."""

from termfold.analyses.context import Context
from termfold.analyses.terms.partitions import partitions
from termfold.analyses.terms.study import prepare
from termfold.errors import check_limit
from termfold.model.clustering import DEFAULT_CUTOFF
from termfold.model.comparison import CutoffScores, CutoffsRequest, CutoffsResult
from termfold.model.outcome import Outcome

_DEFAULT_CUTOFFS = [percent / 100 for percent in range(60, 99)]


def cutoffs(request: CutoffsRequest, context: Context) -> Outcome[CutoffsResult]:
    wanted = request.cutoffs or _DEFAULT_CUTOFFS
    check_limit(len(wanted), context.limits.cutoffs, "cutoffs", "Use wider steps.", "/cutoffs")
    study = prepare(request, context)
    cuts = partitions(study, request, wanted)
    sweep = [CutoffScores(cutoff, cut.scores) for cutoff, cut in zip(wanted, cuts, strict=True)]
    best = min(sweep, key=_shortfall)
    if len(set(wanted)) > 1 and best.cutoff == min(wanted) and best.scores.clusters > len(study.entries) / 4:
        study.warn(
            "cutoff_at_edge",
            f"The score is highest at the lowest cutoff, which leaves {best.scores.clusters:,} clusters of "
            f"{len(study.entries):,} terms. Small clusters flatter it, so also weigh their number.",
        )
    return study.outcome(
        CutoffsResult(cutoffs=sweep, recommended=best.cutoff, **study.result_fields(cutoffs=wanted))
    )


def _shortfall(each: CutoffScores) -> tuple[float, float, float]:
    return -(each.scores.difference_score or 0.0), round(abs(each.cutoff - DEFAULT_CUTOFF), 9), each.cutoff
