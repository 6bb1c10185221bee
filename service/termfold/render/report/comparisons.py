"""The views that judge clusterings: the cutoff sweep, the methods compared, and the user's own."""

from collections.abc import Callable
from itertools import combinations

from termfold.model.clustering import LARGE_CLUSTER, Scores
from termfold.model.comparison import (
    CompareResult,
    Concordance,
    CutoffScores,
    CutoffsResult,
    MethodResult,
    MetricsResult,
)
from termfold.model.outcome import Outcome
from termfold.render.report.elements import Fact, Field, Listing, T, View, facts_of, table
from termfold.render.report.terms import id_fields
from termfold.render.wording import counted

DIFFERENCE_SCORE: Field[Scores] = Field(
    "Difference score",
    "number",
    lambda scores: scores.difference_score,
    "From 0 to 1: how much more alike terms are within clusters than between them.",
)
LARGE_CLUSTERS: Field[Scores] = Field(
    f"Clusters of {LARGE_CLUSTER} or more", "count", lambda scores: scores.large_clusters
)
_SCORES: list[Field[Scores]] = [
    DIFFERENCE_SCORE,
    Field("Block mean", "number", lambda scores: scores.block_mean, "The mean similarity within clusters."),
    Field("Clusters", "count", lambda scores: scores.clusters),
    LARGE_CLUSTERS,
]


def cutoffs_view(outcome: Outcome[CutoffsResult]) -> View:
    result = outcome.result
    best = next(each for each in result.cutoffs if each.cutoff == result.recommended)
    scores: list[Field[CutoffScores]] = _score_fields(lambda each: each.scores)
    cutoffs = table(
        "Cutoffs",
        result.cutoffs,
        [
            Field("Cutoff", "id", lambda each: f"{each.cutoff:g}"),
            *scores,
            Field("Notes", "text", lambda each: "recommended" if each is best else ""),
        ],
    )
    return View(
        analysis=f"Binary cut at {counted(len(result.cutoffs), 'cutoff')}",
        headline=f"The recommended cutoff is {result.recommended:g}",
        facts=facts_of(best.scores, _SCORES),
        tables=[cutoffs],
        cutoff=result.recommended,
    )


def compare_view(outcome: Outcome[CompareResult]) -> View:
    result = outcome.result
    scores: list[Field[MethodResult]] = _score_fields(lambda each: each.scores)
    methods = table(
        "Methods",
        result.methods,
        [
            Field("Method", "name", lambda each: each.name),
            *scores,
            Field("Why it has no answer", "text", lambda each: each.error),
        ],
    )
    labels: list[Field[int]] = [
        Field(each.name, "count", each.labels.__getitem__, "The term's cluster.")
        for each in result.methods
        if each.labels
    ]
    terms = table("Terms", range(len(result.terms)), [*id_fields(outcome, result.terms), *labels])
    failed = sum(each.error is not None for each in result.methods)
    return View(
        analysis="Comparison of methods",
        headline=f"{counted(len(result.methods), 'method')} on {counted(len(result.terms), 'term')}",
        facts=[Fact("Without an answer", "count", failed)] if failed else [],
        tables=[methods, _concordance(result.concordance), terms],
    )


def metrics_view(outcome: Outcome[MetricsResult]) -> View:
    result = outcome.result
    fields: list[Field[str]] = [Field("Clustering", "name", str), *_score_fields(result.scores.get)]
    return View(
        analysis="Your own clusterings",
        headline=f"The scores of {counted(len(result.scores), 'clustering')}",
        facts=[],
        tables=[table("Scores", list(result.scores), fields), _concordance(result.concordance)],
    )


def _score_fields(scores_of: Callable[[T], Scores | None]) -> list[Field[T]]:
    return [field.of(scores_of) for field in _SCORES]


def _concordance(between: Concordance) -> Listing:
    def cell(matrix: list[list[float]]) -> Callable[[tuple[int, int]], float]:
        return lambda pair: matrix[pair[0]][pair[1]]

    return table(
        "Concordance",
        list(combinations(range(len(between.names)), 2)),
        [
            Field("Clustering", "name", lambda pair: between.names[pair[0]]),
            Field("Against", "name", lambda pair: between.names[pair[1]]),
            Field("Agreement", "share", cell(between.agreement), "Under the best matching of labels."),
            Field("Rand index", "number", cell(between.rand)),
            Field(
                "Adjusted Rand index", "number", cell(between.adjusted_rand), "0 is chance, 1 is the same."
            ),
        ],
    )
