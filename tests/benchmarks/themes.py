"""/themes and GSEA, beside /enrich, gseapy and blitzgsea."""

import random
import time
from functools import partial

import blitzgsea
import gseapy
import httpx
import pandas as pd

from termfold.model.common import Request
from termfold.reference.catalog import OwnReference, open_catalog
from tests.benchmarks.genes import all_of_go
from tests.benchmarks.timing import Row, median_seconds, peak_memory
from tests.support import SHARED, gene_sets

TABLES = SHARED / "real-files" / "gene-results"


def rows(server):
    sets = all_of_go(open_catalog(()).select(Request(), OwnReference()).annotations)
    signatures = [each for each in gene_sets("signatures").items() if 50 <= len(each[1]) <= 500]
    random.Random(0).shuffle(signatures)
    with httpx.Client(base_url=server.url, timeout=300) as client:

        def post(path, **body):
            return client.post(path, **body).raise_for_status()

        yield from one_signature(post, [genes for _, genes in signatures[-200:]])
        yield deseq2_table(post, sets)
        yield ranking(post, sets)
        yield many_signatures(post, dict(signatures[:1_000]), server.pid)


def one_signature(post, lists):
    def seconds(path, genes):
        return median_seconds(lambda each: post(path, json={"genes": each}), [genes] * 3)

    times = pd.DataFrame({path: seconds(path, genes) for path in ("/themes", "/enrich")} for genes in lists)
    yield Row(
        "themes, a signature of 50 to 500 genes",
        times["/themes"].median(),
        "/enrich",
        times["/enrich"].median(),
        0.5,
    )
    ours, theirs = times.loc[(times["/themes"] / times["/enrich"]).idxmax()]
    yield Row(f"themes, the worst of those {len(lists)}", ours, "/enrich", theirs, 0.5)


def deseq2_table(post, sets):
    path = TABLES / "ifng_deseq2.csv.gz"
    table = pd.read_csv(path).dropna(subset=["padj", "SYMBOL"])
    lists = [
        table.SYMBOL[(table.padj <= 0.05) & (sign * table.log2FoldChange > 0)].tolist() for sign in (1, -1)
    ]
    enrich = partial(gseapy.enrich, gene_sets=sets, background=table.SYMBOL.tolist(), no_plot=True)
    in_turns = [
        (
            median_seconds(lambda each: post("/themes", content=each.read_bytes()), [path] * 3),
            median_seconds(lambda both: [*map(enrich, both)], [lists]),
        )
        for _ in range(7)
    ]
    ours, theirs = pd.DataFrame(in_turns).median()
    return Row("themes, a DESeq2 table from its file", ours, "gseapy.enrich of its two lists", theirs, 10)


def ranking(post, sets):
    table = pd.read_csv(TABLES / "thapsigargin_edger.txt.gz", sep="\t").drop_duplicates("genes")
    ranks = table.iloc[:, :2].set_axis(["gene", "score"], axis=1)
    ours = median_seconds(lambda each: post("/enrich", json={"ranks": dict(each.values)}), [ranks] * 3)
    peer = partial(
        blitzgsea.gsea, library=sets, min_size=15, max_size=500, processes=2, signature_cache=False
    )
    return Row(
        f"GSEA, {len(ranks):,} genes, all of GO", ours, "blitzgsea", median_seconds(peer, [ranks.copy()]), 3
    )


def many_signatures(post, lists, pid):
    with peak_memory(pid) as peak:
        ours = median_seconds(lambda each: post("/themes", json={"lists": each}), [lists] * 3)
    start = time.perf_counter()
    for genes in lists.values():
        post("/themes", json={"genes": genes})
    work, note = (
        f"themes, {len(lists):,} signatures in one request",
        f"{peak.bytes / 1e9:.2f} GB (bound: 2 GB)",
    )
    return Row(work, ours, "one by one", time.perf_counter() - start, 1 / 0.6, note)
