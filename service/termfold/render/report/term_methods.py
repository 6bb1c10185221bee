"""The Methods sentences of the analyses that start from terms."""

from collections.abc import Iterator

from termfold.model.clustering import Clustering
from termfold.model.common import Result
from termfold.model.comparison import CompareResult, CutoffsResult, MetricsResult
from termfold.model.outcome import Outcome
from termfold.render.report.elements import spaced
from termfold.render.report.methods import Options

_MEASURES = {
    "rel": "the Relevance measure (Schlicker et al. 2006)",
    "lin": "Lin's measure",
    "resnik": "Resnik's measure",
    "jiang": "the measure of Jiang and Conrath",
    "wang": "Wang's measure (Wang et al. 2007)",
    "xgrasm": "the XGraSM measure",
    "jaccard": "the Jaccard index of their genes",
    "dice": "the Dice coefficient of their genes",
    "overlap": "the overlap coefficient of their genes",
    "kappa": "Cohen's kappa of their genes",
}
_BY_CONTENT = ("rel", "lin", "resnik", "jiang", "xgrasm")
_CONTENT = {
    "annotations": "annotation counts",
    "genes": "counts of annotated genes",
    "structure": "the structure of the ontology",
}
_SPLITTERS = {"pam": "PAM", "kmeans": "k-means", "ward": "Ward's method", "best": "the best-scoring splitter"}
GU = "Gu and Hübschmann 2023"


def similarity(outcome: Outcome[Result]) -> Iterator[str]:
    yield from kept_terms(options := outcome.result.provenance.options)
    yield _similarity(options)
    if "kappa_outside_ontology" in outcome.used:
        yield f"Terms outside the ontology were compared by {_MEASURES['kappa']}, apart from the others."


def clustering(outcome: Outcome[Clustering]) -> Iterator[str]:
    yield from similarity(outcome)
    yield _clustering(options := outcome.result.provenance.options)
    yield from _stability(options)


def kappa_groups(outcome: Outcome[Clustering]) -> Iterator[str]:
    yield from kept_terms(options := outcome.result.provenance.options)
    yield (
        f"Terms were grouped by average linkage on {_MEASURES['kappa']}, down to a kappa of "
        f"{options['min_kappa']:g}, as in Metascape (Zhou et al. 2019)."
    )
    yield from _stability(options)


def cutoffs(outcome: Outcome[CutoffsResult]) -> Iterator[str]:
    yield from similarity(outcome)
    yield (
        f"Binary cut ({GU}; {_splitting(outcome.result.provenance.options)}) was run at each cutoff, and "
        f"the cutoff with the highest difference score, {outcome.result.recommended:g}, was chosen."
    )


def comparison(outcome: Outcome[CompareResult]) -> Iterator[str]:
    yield from similarity(outcome)
    names = ", ".join(spaced(method.name) for method in outcome.result.methods if method.labels is not None)
    yield f"Clusterings by these methods were compared by their difference scores ({GU}): {names}."


def metrics(outcome: Outcome[MetricsResult]) -> Iterator[str]:
    yield from similarity(outcome)
    if len(outcome.result.scores) == 1:
        yield f"The given clustering was rated by its difference score ({GU})."
    else:
        yield f"The given clusterings were compared by their difference scores ({GU}) and concordance."


def kept_terms(options: Options) -> Iterator[str]:
    if options.get("max_p") is not None and options["max_p"] < 1:
        yield f"Terms with p ≤ {options['max_p']:g} were kept."


def _stability(options: Options) -> Iterator[str]:
    if options["stability"]:
        yield "A cluster's stability is its mean best Jaccard match after dropping terms at random."


def _similarity(options: Options) -> str:
    if (measure := options.get("measure")) not in _MEASURES:
        return "The similarities between terms were supplied."
    ic = options.get("ic") if measure in _BY_CONTENT else None
    content = f", with information content from {_CONTENT[ic]}" if ic else ""
    return f"Similarity between terms was computed as {_MEASURES[measure]}{content}."


def _clustering(options: Options) -> str:
    method = options.get("method", "binary_cut")
    if not method:
        return "The clusters were supplied."
    if method != "binary_cut":
        return f"Terms were clustered by the method “{spaced(method)}” and scored as by {GU}."
    return f"Terms were clustered by binary cut ({GU}; cutoff {options['cutoff']:g}, {_splitting(options)})."


def _splitting(options: Options) -> str:
    refined = ", with termfold's refinement of large, loose clusters" if options["refine"] else ""
    return f"splits by {_SPLITTERS.get(options['splitter'], options['splitter'])}{refined}"
