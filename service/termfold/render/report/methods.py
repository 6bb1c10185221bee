"""The methods paragraph: what was done, with which data and options, and whom to cite."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from termfold.model.clustering import Clustering
from termfold.model.common import Result
from termfold.model.comparison import CompareResult, CutoffsResult, MetricsResult
from termfold.model.compression import Compression
from termfold.model.enrichment import EnrichResult
from termfold.model.outcome import Outcome
from termfold.model.themes import Themes
from termfold.render.report.elements import plain
from termfold.render.report.papers import PAPERS, Paper
from termfold.render.showings import showing_of

Options = Mapping[str, Any]

# Each strategy's short name, and what it chooses.
STRATEGIES = {
    "best": ("Best p", "the branches with the lowest p-values"),
    "first": ("Largest", "the largest significant branches"),
    "f1": ("Best F1", "the branches that best match a term, by F1 score"),
    "height": ("Fixed height", "the significant branches at a fixed height"),
}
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
_CORRECTIONS = {
    "discrete": "a Šidák-type correction for discrete tests",
    "bonferroni": "the Bonferroni correction",
    "fdr": "the Benjamini–Hochberg procedure",
}
_NORMALIZATIONS = {"log2": " after a log2(x + 1) transform", "log_cpm": " after a log2(CPM + 1) transform"}
_GU = "Gu and Hübschmann 2023"


@dataclass(frozen=True)
class Methods:
    steps: str
    reference: str
    papers: list[Paper]
    options: dict[str, str]


def methods_of(outcome: Outcome[Result]) -> Methods:
    options = outcome.result.provenance.options
    steps, reference = " ".join(showing_of(type(outcome.result)).methods()(outcome)), _reference(outcome)
    return Methods(
        steps,
        reference,
        [paper for paper in PAPERS if paper.cited_as in steps + reference],
        {name: _shown(value) for name, value in options.items() if value not in (None, [])},
    )


def enrichment(outcome: Outcome[EnrichResult]) -> Iterator[str]:
    yield f"Genes were tested for enrichment {_test(outcome.result, outcome.result.provenance.options)}."


def similarity(outcome: Outcome[Result]) -> Iterator[str]:
    yield from _kept(options := outcome.result.provenance.options)
    yield _similarity(options)
    if "kappa_outside_ontology" in outcome.used:
        yield f"Terms outside the ontology were compared by {_MEASURES['kappa']}, apart from the others."


def clustering(outcome: Outcome[Clustering]) -> Iterator[str]:
    yield from similarity(outcome)
    yield _clustering(options := outcome.result.provenance.options)
    yield from _stability(options)


def kappa_groups(outcome: Outcome[Clustering]) -> Iterator[str]:
    yield from _kept(options := outcome.result.provenance.options)
    yield (
        f"Terms were grouped by average linkage on {_MEASURES['kappa']}, down to a kappa of "
        f"{options['min_kappa']:g}, as in Metascape (Zhou et al. 2019)."
    )
    yield from _stability(options)


def cutoffs(outcome: Outcome[CutoffsResult]) -> Iterator[str]:
    yield from similarity(outcome)
    yield (
        f"Binary cut ({_GU}; {_splitting(outcome.result.provenance.options)}) was run at each cutoff, and "
        f"the cutoff with the highest difference score, {outcome.result.recommended:g}, was chosen."
    )


def comparison(outcome: Outcome[CompareResult]) -> Iterator[str]:
    yield from similarity(outcome)
    names = ", ".join(plain(method.name) for method in outcome.result.methods if method.labels is not None)
    yield f"Clusterings by these methods were compared by their difference scores ({_GU}): {names}."


def metrics(outcome: Outcome[MetricsResult]) -> Iterator[str]:
    yield from similarity(outcome)
    if len(outcome.result.scores) == 1:
        yield f"The given clustering was rated by its difference score ({_GU})."
    else:
        yield f"The given clusterings were compared by their difference scores ({_GU}) and concordance."


def _kept(options: Options) -> Iterator[str]:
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
        return f"Terms were clustered by the method “{plain(method)}” and scored as by {_GU}."
    return f"Terms were clustered by binary cut ({_GU}; cutoff {options['cutoff']:g}, {_splitting(options)})."


def _splitting(options: Options) -> str:
    refined = ", with termfold's refinement of large, loose clusters" if options["refine"] else ""
    return f"splits by {_SPLITTERS.get(options['splitter'], options['splitter'])}{refined}"


def compression(outcome: Outcome[Compression]) -> Iterator[str]:
    result, options = outcome.result, outcome.result.provenance.options
    yield (
        f"Genes were clustered by average linkage on Pearson distance"
        f"{_NORMALIZATIONS.get(options['normalize'], '')}."
        if not options.get("own_linkage")
        else "The dendrogram of genes was supplied."
    )
    yield (
        f"Following funcExplorer (Kolberg et al. 2018), branches of {options['min_size']:,} to "
        f"{options['max_size']:,} genes were tested for enrichment {_test(result, options)}."
    )
    if options["tree_fdr"]:
        yield f"The false discovery rate over the {result.tested_nodes:,} branches was held at that level."
    height = f" of {options['height']:g}" if options["strategy"] == "height" else ""
    yield f"The clusters are {STRATEGIES[options['strategy']][1]}{height}, taken without overlap."


def _test(result: Compression | EnrichResult, options: Options) -> str:
    sources = f" of {_shown(options['sources'])}" if options.get("sources") else ""
    return (
        f"in {result.tested_terms:,} terms{sources} by one-sided hypergeometric tests against a background "
        f"of {result.background_size:,} annotated genes, with {_CORRECTIONS[options['correction']]} "
        f"(adjusted p ≤ {options['alpha']:g})"
    )


def _reference(outcome: Outcome[Result]) -> str:
    used = outcome.result.provenance
    release = f"release {used.ontology_release or 'not stated'}"
    data = (
        f"the Gene Ontology ({release}; Ashburner et al. 2000; Gene Ontology Consortium 2023)"
        if re.match(r"go\b", used.ontology, re.IGNORECASE)
        else f"the ontology “{used.ontology}” ({release})"
    )
    if used.annotations and "annotations" in outcome.used:  # a plant's terms do not rest on the human ones
        data += f" and the annotations “{used.annotations}”"
        data += f" (release {used.annotations_release})" if used.annotations_release else ""
        if codes := used.options.get("exclude_evidence"):
            data += f", leaving out the evidence codes {_shown(codes)}"
    return f"This was done with termfold {used.version}, using {data}."


def _shown(value: object) -> str:
    if isinstance(value, list):
        return ", ".join(map(_shown, value))
    return str(value).lower() if isinstance(value, bool) else str(value)


def themes(outcome: Outcome[Themes]) -> Iterator[str]:
    yield ""
