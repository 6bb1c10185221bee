"""Rerun the benchmark of Gu and Hübschmann (2023), and print the tables of docs/validation.md.

uv run python -m tests.benchmarks.paper [--lists 100]
"""

import argparse
import csv
import json
import sys
from itertools import combinations

import numpy as np
import pandas as pd
from msgspec.structs import asdict

from termfold.analyses.rivals.methods import AS_PUBLISHED, BINARY_CUT, RIVALS
from termfold.errors import Refusal
from termfold.formats.envelope import Part
from termfold.kernels.splitting.splitters import SPLITTERS
from termfold.model.common import Request
from termfold.reference.catalog import OwnReference, open_catalog
from termfold.settings import Settings
from tests.support import SHARED, analyse, run_job

ONTOLOGY = "go-2022-07"
METHODS = [BINARY_CUT, AS_PUBLISHED, *(method.name for method in RIVALS)]
MEASURES = ["rel", "lin", "resnik", "jiang", "wang", "jaccard", "dice", "overlap", "kappa"]
SCORES = {
    "difference_score": "Difference score",
    "block_mean": "Block mean",
    "clusters": "Clusters",
    "large_clusters": "Large clusters",
}


def random_lists(count, size=500):
    """Biological processes that have a human gene. Each list is seeded by its position."""
    reference = open_catalog(Settings().reference).select(Request(ontology=ONTOLOGY), OwnReference())
    ontology = reference.ontology
    processes = ontology.namespace == ontology.info.namespaces.index("biological_process")
    pool = np.array(ontology.ids)[processes & (np.diff(reference.annotations.term_genes.indptr) > 0)]
    return [np.random.default_rng(seed).choice(pool, size, replace=False).tolist() for seed in range(count)]


def run(name, terms, **options):
    return analyse(name, terms=terms, ontology=ONTOLOGY, **options).result


def measure_list(terms):
    """One row for each method, and for the published binary cut under each splitter and each measure."""
    for method in run("compare", terms, methods=METHODS).methods:
        assert not method.error, method.error
        yield {"kind": "method", "name": method.name, **figures(method.scores, method.labels)}
    for kind, names in [("splitter", list(SPLITTERS)), ("measure", MEASURES)]:
        cuts = {name: run("binary_cut", terms, refine=False, **{kind: name}) for name in names}
        labels = {name: [term.cluster for term in cut.terms] for name, cut in cuts.items()}
        agreement = run("metrics", terms, clusterings=labels).concordance.agreement
        for name, row in zip(names, agreement, strict=True):
            agrees = {f"with {other}": share for other, share in zip(names, row, strict=True)}
            refined = run("binary_cut", terms, **{kind: name}).scores.difference_score or 0.0
            yield (
                {"kind": kind, "name": name, "refined": refined}
                | figures(cuts[name].scores, labels[name])
                | agrees
            )


def figures(scores, labels):
    sizes = np.bincount(labels)
    return asdict(scores) | {
        "difference_score": scores.difference_score or 0.0,
        "in_large": sizes[sizes >= 5].sum() / len(labels),
        "largest": sizes.max() / len(labels),
    }


def show(title, header, rows):
    print(f"\n### {title}\n\n| {' | '.join(header)} |\n|---|{'--:|' * (len(header) - 1)}")
    for row in rows:
        print(f"| {' | '.join(map(str, row))} |")


def means(rows):
    digits = {"difference_score": 3, "block_mean": 3, "clusters": 1, "large_clusters": 1}
    return [f"{rows[score].mean():.{digits[score]}f}" for score in SCORES]


def show_methods(rows):
    scores = rows.pivot(index="list", columns="name", values="difference_score")
    best_rival = scores.drop(columns=[BINARY_CUT, AS_PUBLISHED]).max(axis=1)
    firsts = scores.drop(columns=BINARY_CUT).idxmax(axis=1).value_counts()
    firsts[BINARY_CUT] = (scores[BINARY_CUT] >= best_rival).sum()
    show(
        "Methods",
        ["Method", *SCORES.values(), "Median difference score", "Lists won"],
        [
            [
                f"`{name}`",
                *means(rows[rows.name == name]),
                f"{scores[name].median():.3f}",
                firsts.get(name, 0),
            ]
            for name in scores.mean().sort_values(ascending=False).index
        ],
    )


def show_splitters(rows):
    groups = dict(list(rows.groupby("name", sort=False)))
    show(
        "Splitters",
        ["Splitter", *SCORES.values()],
        [[f"`{name}`", *means(its)] for name, its in groups.items()],
    )
    pairs = {f"`{a}` and `{b}`": groups[a][f"with {b}"] for a, b in combinations(groups, 2)}
    show(
        "Agreement of splitters",
        ["Splitters", "Mean agreement", "Median", "Lowest"],
        [
            [pair, *(f"{x:.0%}" for x in shares.agg(["mean", "median", "min"]))]
            for pair, shares in pairs.items()
        ],
    )


def show_measures(rows):
    show(
        "Measures",
        [
            "Measure",
            *SCORES.values(),
            "Terms in large clusters",
            "Terms in the largest",
            "Agreement with `rel`",
            "Refined score",
        ],
        [
            [
                f"`{name}`",
                *means(its),
                *(f"{x:.0%}" for x in its[["in_large", "largest", "with rel"]].mean()),
                f"{its.refined.mean():.3f}",
            ]
            for name, its in rows.groupby("name", sort=False)
        ],
    )


def show_refining(rows):
    before, after = (rows[rows.name == name].set_index("list") for name in (AS_PUBLISHED, BINARY_CUT))
    gain = after.difference_score - before.difference_score
    summaries = {
        "Mean difference score": lambda cut: f"{cut.difference_score.mean():.3f}",
        "Lowest difference score": lambda cut: f"{cut.difference_score.min():.3f}",
        "Lists with five clusters or fewer": lambda cut: (cut.clusters <= 5).sum(),
        "Lists with one cluster": lambda cut: (cut.clusters == 1).sum(),
    }
    show(
        "Refining",
        ["", "Published", "Refined"],
        [[what, of(before), of(after)] for what, of in summaries.items()],
    )
    print(
        f"\nOf {len(gain)} lists, it raised the score of {(gain > 0).sum()} and lowered {(gain < 0).sum()}."
    )


def show_real_tables(folder):
    with (folder / "MANIFEST.tsv").open() as manifest:
        files = [row for row in csv.DictReader(manifest, delimiter="\t") if row["kind"] == "enrichment"]
    rows = []
    for file in files:
        before, after = (cut_file(folder / file["file"], refine) for refine in ("false", "true"))
        if before:
            changes = [change(*pair) for pair in zip(summary(before), summary(after), strict=True)]
            rows.append([file["tool"], f"{len(after['terms']):,}", *changes])
    show("Refining real tables", ["Table", "Terms", "Difference score", "Clusters", "Largest cluster"], rows)


def cut_file(path, refine):
    """With default options. None for a table that has nothing to cluster by."""
    parts = [Part("data", path.name, None, path.read_bytes())]
    try:
        return json.loads(run_job("binary_cut", parts, [("refine", refine)]))
    except Refusal as refusal:
        print(f"{path.name}: {refusal}", file=sys.stderr)
        return None


def summary(result):
    score, sizes = result["scores"]["difference_score"], [cluster["size"] for cluster in result["clusters"]]
    return "none" if score is None else f"{score:.2f}", len(sizes), max(sizes, default=0)


def change(before, after):
    return before if before == after else f"{before} → {after}"


def main(arguments=None):
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--lists", type=int, default=100, help="random lists of 500 terms")
    found = []
    for number, terms in enumerate(random_lists(parser.parse_args(arguments).lists)):
        print(f"list {number + 1}", end="\r", file=sys.stderr)
        found += [{"list": number, **row} for row in measure_list(terms)]
    kinds = dict(list(pd.DataFrame(found).groupby("kind")))
    show_methods(kinds["method"])
    show_splitters(kinds["splitter"])
    show_measures(kinds["measure"])
    show_refining(kinds["method"])
    if (SHARED / "user-files").is_dir():
        show_real_tables(SHARED / "user-files")


if __name__ == "__main__":
    main()
