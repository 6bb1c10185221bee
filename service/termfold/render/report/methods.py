"""The methods paragraph: what was done, with which data and options, and whom to cite."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import Any

from termfold.model.clustering import Clustering
from termfold.model.common import Result
from termfold.model.comparison import CompareResult, CutoffsResult, MetricsResult
from termfold.model.compression import Compression
from termfold.model.enrichment import AS_SENT, EnrichResult, ListSummary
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
    yield from _gene_tests(outcome.result, outcome.result.lists)


def themes(outcome: Outcome[Themes]) -> Iterator[str]:
    result = outcome.result
    if outcome.matrix is not None:
        yield from similarity(outcome)
        yield (
            f"The terms of each list were clustered by binary cut ({_GU}), and large clusters were divided "
            "around their most significant terms, which name the themes."
        )
        return
    yield from (
        _gene_tests(result, result.gene_lists) if result.gene_lists else _kept(result.provenance.options)
    )
    cuts = ", counting hits in the outer 3% and then 20% of the ranking" if outcome.ranked_sets else ""
    yield (
        "The significant terms of each list were reduced to themes: terms that remain enriched, by a "
        f"binomial likelihood ratio, once the genes of the other themes are accounted for{cuts}. Terms with "
        "over 5% of the annotated genes name a theme only where no other can."
    )


def _gene_tests(result: EnrichResult | Themes, lists: Sequence[ListSummary]) -> Iterator[str]:
    options = result.provenance.options
    if options["test"] == "gsea":
        yield (
            f"Ranked genes were tested in {_terms_tested(result)} with {options['min_term_size']:,} to "
            f"{options['max_term_size']:,} genes by preranked GSEA (Subramanian et al. 2005), with p-values "
            f"from importance sampling of random gene sets, and {_corrected(options)}."
        )
        return
    by_rule: dict[str, list[str]] = {}
    for each in lists:
        by_rule.setdefault(each.made, []).append(each.name or "")
    for rule, names in islice(by_rule.items(), 4):
        if rule != AS_SENT:
            named = f" “{names[0]}”" if names[0] else ""
            yield (
                f"Each of {len(names):,} lists held {rule}." if names[1:] else f"The list{named} held {rule}."
            )
    yield f"Genes were tested for enrichment {_test(result, options)}."
    if backgrounds := sorted({each.background for each in lists} - {AS_SENT}):
        yield f"The background was {' or '.join(backgrounds)}."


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


def _test(result: Compression | EnrichResult | Themes, options: Options) -> str:
    return (
        f"in {_terms_tested(result)} by one-sided hypergeometric tests against a background of "
        f"{result.background_size:,} annotated genes, with {_corrected(options)}"
    )


def _terms_tested(result: Compression | EnrichResult | Themes) -> str:
    sources = result.provenance.options.get("sources")
    return f"{result.tested_terms:,} terms" + (f" of {_shown(sources)}" if sources else "")


def _corrected(options: Options) -> str:
    return f"{_CORRECTIONS[options['correction']]} (adjusted p ≤ {options['alpha']:g})"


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
    said = f"This was done with termfold {used.version}, using {data}."
    if used.orthologs and "annotations" in outcome.used:
        said += (
            f" Each {used.annotations} gene took the annotations of its best-supported human ortholog "
            f"({used.orthologs}). `termfold reference fetch {used.annotations}` gets the organism's own."
        )
    return said


def _shown(value: object) -> str:
    if isinstance(value, list):
        return ", ".join(map(_shown, value))
    return str(value).lower() if isinstance(value, bool) else str(value)
