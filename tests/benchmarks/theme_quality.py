"""How well the labels name the biology of a list. docs/validation.md explains each score.

uv run python -m tests.benchmarks.theme_quality [SEED ...]
"""

import random
import sys
import warnings
from collections import defaultdict
from functools import cache
from statistics import mean

import msgspec
import pandas as pd

import termfold
from tests.support import SHARED, analyse, gene_sets, genes_of

TABLES = SHARED / "real-files" / "gene-results"
SHOWN = 10


@cache
def members(term):
    return frozenset(genes_of(term))


@cache
def annotated():
    return sorted(members("GO:0008150") | members("GO:0003674") | members("GO:0005575"))


@cache
def enriched(genes):
    return analyse("enrich", genes=sorted(genes)).result.terms


@cache
def best_fit(hallmark):
    terms = analyse("enrich", genes=sorted(hallmark), alpha=1).result.terms
    return max(term.f1 for term in terms)


def labels(name, terms):
    return [each.label_term for each in analyse(name, terms=terms).result.clusters] if terms else []


def foreign_table(genes):
    """Its hits have names that no reference knows, and nothing is flagged."""
    rows = msgspec.to_builtins(enriched(genes))
    return [row | {"genes": [f"_{gene}" for gene in row["genes"]], "flags": None} for row in rows]


METHODS = {
    "themes of genes": lambda genes: [
        c.label_term for c in analyse("themes", genes=sorted(genes)).result.clusters
    ],
    "themes of a table": lambda genes: labels("themes", foreign_table(genes)),
    "binary cut": lambda genes: labels("binary_cut", msgspec.to_builtins(enriched(genes))),
    "kappa groups": lambda genes: labels("kappa_hierarchical", msgspec.to_builtins(enriched(genes))),
}


def dice(one, other):
    return 2 * len(one & other) / (len(one) + len(other))


def part_of(rng, genes, share):
    return frozenset(rng.sample(sorted(genes), int(share * len(genes))))


def blend(rng, sets, count, shares, noise):
    """Some sets that share at most a tenth, and a list with a part of each among random genes."""
    chosen = []
    for each in rng.sample(sets, len(sets)):
        if all(10 * len(each & other) <= min(len(each), len(other)) for other in chosen):
            chosen.append(each)
        if len(chosen) == count:
            break
    signal = frozenset().union(*(part_of(rng, each, rng.uniform(*shares)) for each in chosen))
    return chosen, signal | set(rng.sample(annotated(), int(len(signal) * rng.uniform(*noise))))


def trials(seed):
    """Each trial is a list, and a function from its labels' genes to some scores."""
    rng, known = random.Random(seed), set(annotated())
    processes = analyse(
        "enrich", genes=annotated(), sources=["GO:BP"], alpha=1, min_term_size=30, max_term_size=400
    )
    processes = [frozenset(term.genes) for term in processes.result.terms]
    hallmarks, signatures = (
        [frozenset(known.intersection(each)) for each in gene_sets(name).values()]
        for name in ("Hallmark", "signatures")
    )
    for _ in range(40):
        planted, genes = blend(rng, processes, rng.randint(2, 8), (0.25, 0.6), (0.3, 1.5))
        yield genes, lambda named, planted=planted: recovery(planted, named)
    for _ in range(60):
        planted, genes = blend(rng, hallmarks, rng.randint(2, 5), (0.4, 0.8), (0.2, 0.8))
        yield genes, lambda named, planted=planted: naming(planted, named)
    real = (
        (whole, part_of(rng, whole, 0.7))
        for whole in rng.sample(signatures, len(signatures))
        if 150 <= len(whole) <= 1_500
    )
    telling = (pair for pair in real if sum(term.term_size <= 500 for term in enriched(pair[1])) >= 10)
    for _, (whole, genes) in zip(range(80), telling, strict=False):
        yield genes, lambda named, whole=whole, genes=genes: prediction(whole, genes, named[:SHOWN])
    for _ in range(60):
        yield frozenset(rng.sample(annotated(), 300)), lambda named: {"noise": [bool(named)]}


def recovery(planted, named):
    matched = sum(any(dice(each, label) >= 2 / 3 for label in named) for each in planted)
    return {"found": [2 * min(matched, len(named)) / (len(planted) + len(named))]}


def naming(planted, named):
    fits = [
        max((dice(each, label) for label in named[:SHOWN]), default=0) / best_fit(each) for each in planted
    ]
    return {"named": fits, "per programme": [len(named) / len(planted)]}


def prediction(whole, genes, named):
    told = set().union(*(label for label in named if len(label) <= 1_000))
    specific = [set(term.genes) for term in enriched(genes) if term.term_size <= 500]
    return {
        "broad": [len(label) > 1_000 for label in named],
        "hidden": [dice(whole - genes, set().union(*named) - genes)],
        "explained": [mean(2 * len(hits & told) >= len(hits) for hits in specific)],
    }


def scores(seed):
    found = defaultdict(lambda: defaultdict(list))
    for genes, judge in trials(seed):
        for name, method in METHODS.items():
            for score, values in judge([*map(members, method(genes))]).items():
                found[name][score] += values
    enriched.cache_clear()
    return pd.DataFrame(
        {name: {score: mean(each) for score, each in its.items()} for name, its in found.items()}
    ).T


def agreement(themes, others):
    """For each theme: whether the others have its term, or at least one with half of its genes."""
    return [
        (
            any(each.representative == other.representative for other in others),
            any(dice({*each.genes}, {*other.genes}) >= 0.5 for other in others),
        )
        for each in themes
    ]


def show_agreement(title, pairs):
    for which, stop in [("all themes", None), ("the first theme", 1)]:
        same, alike = zip(
            *(pair for themes, others in pairs for pair in agreement(themes[:stop], others)), strict=True
        )
        either = mean(map(max, same, alike))
        print(f"{title}, {which} ({len(same)}): the same term {mean(same):.0%}, or one alike {either:.0%}")


def dropping_genes():
    rng = random.Random(0)
    lists = rng.sample([each for each in gene_sets("signatures").values() if 100 <= len(each) <= 1_500], 300)
    both = (
        [termfold.themes(sorted(each)).clusters for each in (genes, part_of(rng, genes, 0.8))]
        for genes in lists
    )
    show_agreement("Without a fifth of the genes", list(both))


def orthologs():
    def by_list(**options):
        result = termfold.themes(TABLES / "mouse_markers.csv.gz", **options)
        themes = [[result.clusters[at - 1] for at in ids] for ids in result.by_list.values()]
        return [
            [msgspec.structs.replace(each, genes=each.by_list[name].genes) for each in its]
            for name, its in zip(result.by_list, themes, strict=True)
        ]

    own = by_list(annotations_file=SHARED / "real-files" / "downloads" / "mouse.gaf.gz")
    show_agreement("Orthologs against the mouse's own annotations", list(zip(own, by_list(), strict=True)))


def shuffled_genes(runs=100):
    for name, column in [
        ("ifng_deseq2.csv.gz", "SYMBOL"),
        ("nudt21_limma.tsv.gz", "gene"),
        ("thapsigargin_edger.txt.gz", "genes"),
    ]:
        table = pd.read_csv(TABLES / name, sep="," if ".csv" in name else "\t").drop(
            columns="Unnamed: 0", errors="ignore"
        )
        for test, count in [("hypergeometric", runs), ("gsea", runs // 2)]:
            results = (
                termfold.enrich(
                    table.assign(**{column: table[column].sample(frac=1, random_state=seed).values}),
                    test=test,
                )
                for seed in range(count)
            )
            lists = [each.significant_terms > 0 for result in results for each in result.lists]
            print(
                f"{name} with shuffled genes, {test}: {mean(lists):.1%} of {len(lists)} lists have a term",
                flush=True,
            )


if __name__ == "__main__":
    warnings.simplefilter("ignore", termfold.TermfoldWarning)
    seeds = [*map(int, sys.argv[1:])] or range(5)
    print(
        pd.concat(map(scores, seeds))
        .groupby(level=0, sort=False)
        .agg(["mean", "min", "max"])
        .T.round(3)
        .to_string(),
        flush=True,
    )
    dropping_genes()
    orthologs()
    shuffled_genes()
