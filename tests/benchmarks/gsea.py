"""The GSEA kernel on all of GO: its time beside blitzgsea, and its agreement with gseapy's multilevel method.

uv run --group bench python -m tests.benchmarks.gsea [SEED]

gseapy takes a minute or more for each ranking, so its results are kept in the temporary folder.
"""

import hashlib
import pickle
import sys
import tempfile
from functools import cache
from itertools import chain
from pathlib import Path

import blitzgsea
import gseapy
import numpy as np
import pandas as pd

from termfold.kernels.gsea.preranked import preranked
from termfold.model.common import Request
from termfold.reference.catalog import OwnReference, open_catalog
from tests.benchmarks.timing import median_seconds
from tests.support import SHARED

TABLES = SHARED / "real-files" / "gene-results"
KEPT = Path(tempfile.gettempdir()) / "termfold-gseapy"
MOST_RMS, LEAST_RATIO = 0.3, 3


@cache
def annotations():
    return open_catalog(()).select(Request(), OwnReference()).annotations


def with_go(names, scores):
    """The falling scores of the annotated genes, and GO's sets of 15 to 500 of them."""
    scored = pd.Series(np.asarray(scores), annotations().genes.find(map(str, names))).dropna()
    scored = scored[(scored.index >= 0) & ~scored.index.duplicated()].sort_values(ascending=False)
    sets = annotations().term_genes[:, scored.index.to_numpy()]
    sizes = np.diff(sets.indptr)
    return scored.to_numpy(), sets[(sizes >= 15) & (sizes <= 500)]


def real_rankings():
    limma = pd.read_csv(TABLES / "nudt21_limma.tsv.gz", sep="\t")
    yield "NUDT21, t", with_go(limma["gene"], limma["t"])
    deseq = pd.read_csv(TABLES / "ifng_deseq2.csv.gz")
    yield "interferon, log fold change", with_go(deseq["SYMBOL"], deseq["log2FoldChange"])
    edger = pd.read_csv(TABLES / "thapsigargin_edger.txt.gz", sep="\t")
    for contrast in ("TgvDMSO_6h", "Tg_24hv6h"):
        effect, p = edger[f"logFC_{contrast}_QGP1"], edger[f"PValue_{contrast}_QGP1"]
        yield f"{contrast}, signed log p", with_go(edger["genes"], -np.sign(effect) * np.log10(p))


def made_rankings(seed):
    """Noise, to which 100 random terms add a shift each."""
    rng, go = np.random.default_rng(seed), annotations().term_genes
    sizes = np.diff(go.indptr)
    for name, count, noise in [
        ("normal", 12_000, rng.normal),
        ("heavy-tailed", 16_000, lambda size: rng.standard_t(2, size)),
        ("skewed", 4_000, lambda size: rng.gumbel(size=size)),
    ]:
        planted = go[rng.choice(np.flatnonzero((sizes >= 30) & (sizes <= 600)), 100)]
        scores = noise(size=go.shape[1]) + rng.normal(scale=1.5, size=100) @ planted
        genes = rng.choice(go.shape[1], count, replace=False)
        yield f"made, {name}", with_go(annotations().genes.symbols[genes], scores[genes])


def named(scores, sets):
    """As the peers take them."""
    genes = np.array([f"G{place}" for place in range(len(scores))])
    members = np.split(genes[sets.indices], sets.indptr[1:-1])
    return pd.Series(scores, genes), {f"S{row}": each.tolist() for row, each in enumerate(members)}


def multilevel(scores, sets, **options):
    given = (gseapy.__version__, scores.tolist(), sets.indices.tolist(), *options.items())
    path = KEPT / f"{hashlib.sha256(pickle.dumps(given)).hexdigest()}.csv"
    if not path.exists():
        ranking, library = named(scores, sets)
        found = gseapy.prerank(ranking, library, method="multilevel", ascending=None, threads=1, **options)
        KEPT.mkdir(exist_ok=True)
        found.res2d.set_index("Term").reindex(list(library))[["ES", "NES", "NOM p-val"]].to_csv(path)
    return pd.read_csv(path)


def agreement(seed):
    print("| Ranking | Genes | Under 1e-3 | Lowest p | RMS log10 ratio | RMS NES error | ES error | Note |")
    print("|---" + "|--:" * 6 + "|---|")
    met = True
    for name, (scores, sets) in chain(real_rankings(), made_rankings(seed)):
        ours, theirs = preranked(scores, sets), multilevel(scores, sets)
        logs = np.c_[ours.log_p / np.log(10), np.log10(theirs["NOM p-val"])]
        low = logs.min(axis=1) < -3  # without those for which gseapy gives none
        apart, note = rms(logs[low, 0] - logs[low, 1]), ""
        if apart > MOST_RMS:  # then see whose noise it is
            finer = np.log10(multilevel(scores, sets[low], sample_size=1_001)["NOM p-val"])
            to_ours, to_theirs = (rms(finer - column) for column in logs[low].T)
            note = f"From gseapy with 1,001 samples, we differ by {to_ours:.2f} and gseapy by {to_theirs:.2f}"
            met &= to_ours <= MOST_RMS
        cells = [name, f"{len(scores):,}", str(low.sum()), f"{10 ** logs[:, 0].min():.0e}", f"{apart:.2f}"]
        cells += [f"{rms(ours.nes / theirs['NES'] - 1):.3f}"]
        cells += [f"{np.abs(ours.enrichment_scores - theirs['ES']).max():.0e}", note]
        print("|", " | ".join(cells), "|", flush=True)
    return met


def rms(values):
    return np.sqrt(np.mean(np.square(values)))


def speed():
    _, (scores, sets) = next(real_rankings())
    ranking, library = named(scores, sets)

    def peer(table):
        blitzgsea.gsea(table, library, min_size=15, max_size=500, signature_cache=False)

    preranked(scores[:20], sets[:, :20])  # to compile
    ours = median_seconds(lambda given: preranked(given, sets), [scores] * 3)
    theirs = median_seconds(peer, [ranking.reset_index()] * 3)
    print(f"\n{len(scores):,} genes and {len(library):,} sets: {ours:.2f} s, and blitzgsea {theirs:.2f} s.")
    print(f"That is {theirs / ours:.1f}× (goal: {LEAST_RATIO}× for a whole request).")
    return theirs / ours >= LEAST_RATIO


if __name__ == "__main__":
    sys.exit(0 if all([agreement(int(sys.argv[1]) if sys.argv[1:] else 0), speed()]) else 1)
