"""POST /similarity."""

from termfold.analyses.context import Context
from termfold.analyses.terms.placement import place
from termfold.analyses.terms.study import measured
from termfold.model.outcome import Outcome
from termfold.model.terms import SimilarityRequest, SimilarityResult


def similarity(request: SimilarityRequest, context: Context) -> Outcome[SimilarityResult]:
    placement = place(request.terms, request.measure, 1.0, context)
    entries = placement.entries
    study = measured(request, placement, entries, request.ic)
    result = SimilarityResult(
        terms=study.ids,
        matrix=study.similarity,
        mapped=study.mapped,
        flags={entry.id: entry.flags for entry in entries if entry.flags},
        **study.result_fields(),
    )
    return study.outcome(result)
