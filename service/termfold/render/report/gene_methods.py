"""The Methods sentences of the analyses that test genes, and of themes."""

from collections.abc import Iterator, Sequence
from itertools import islice

from termfold.model.compression import Compression
from termfold.model.enrichment import AS_SENT, EnrichResult, ListSummary
from termfold.model.outcome import Outcome
from termfold.model.themes import Themes
from termfold.render.gene_wording import scale_text
from termfold.render.report.methods import Options, option_text
from termfold.render.report.term_methods import GU, kept_terms, similarity

# Each strategy's short name, and what it chooses.
STRATEGIES = {
    "best": ("Best p", "the branches with the lowest p-values"),
    "first": ("Largest", "the largest significant branches"),
    "f1": ("Best F1", "the branches that best match a term, by F1 score"),
    "height": ("Fixed height", "the significant branches at a fixed height"),
}
_CORRECTIONS = {
    "discrete": "a Šidák-type correction for discrete tests",
    "bonferroni": "the Bonferroni correction",
    "fdr": "the Benjamini–Hochberg procedure",
}


def enrichment(outcome: Outcome[EnrichResult]) -> Iterator[str]:
    yield from _gene_tests(outcome.result, outcome.result.lists)


def themes(outcome: Outcome[Themes]) -> Iterator[str]:
    result = outcome.result
    is_mixed = outcome.matrix is not None and any(each.weight is not None for each in result.clusters)
    if outcome.matrix is not None:
        yield from similarity(outcome)
        yield (
            f"The terms of each list{' without genes' * is_mixed} were clustered by binary cut ({GU}), and "
            "large clusters were divided around their most significant terms, which name the themes."
        )
        if not is_mixed:
            return
    else:
        yield from _gene_tests(result, result.gene_lists) if result.gene_lists else ()
        yield from kept_terms(result.provenance.options)
    cuts = ", counting hits in the outer 3% and then 20% of the ranking" if outcome.ranked_sets else ""
    yield (
        f"The significant terms of each list{' with genes' * is_mixed} were reduced to themes: terms that "
        "remain enriched, by a binomial likelihood ratio, once the genes of the other themes are accounted "
        f"for{cuts}. Terms with over 5% of the annotated genes name a theme only where no other can."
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


def compression(outcome: Outcome[Compression]) -> Iterator[str]:
    result, options = outcome.result, outcome.result.provenance.options
    values = (
        "of the values as supplied"
        if options["normalize"] == "none"
        else f"after a {scale_text(result)} transform"
    )
    yield (
        f"Genes were clustered by average linkage on Pearson distance {values}."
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
    yield "Each is named after the leading theme of its terms, and was checked by leaving out single samples."
    if result.has_tested_traits:
        yield (
            "The eigengenes of the clusters and of all other tight branches were tested against the samples' "
            "annotations, by Pearson correlation for numbers and by one-way ANOVA for groups. These p-values "
            "were corrected for all branches and annotations by the best statistic in each of 1,999 "
            "permutations of the samples."
        )


def _test(result: Compression | EnrichResult | Themes, options: Options) -> str:
    return (
        f"in {_terms_tested(result)} by one-sided hypergeometric tests against a background of "
        f"{result.background_size:,} annotated genes, with {_corrected(options)}"
    )


def _terms_tested(result: Compression | EnrichResult | Themes) -> str:
    sources = result.provenance.options.get("sources")
    return f"{result.tested_terms:,} terms" + (f" of {option_text(sources)}" if sources else "")


def _corrected(options: Options) -> str:
    return f"{_CORRECTIONS[options['correction']]} (adjusted p ≤ {options['alpha']:g})"
