"""The gene tree, compression and enrichment, beside fastcluster, SciPy and gseapy."""

import io
import time

import fastcluster
import gseapy
import httpx
import msgspec
import numpy as np
import pandas as pd
import pyarrow as pa
from scipy.cluster.hierarchy import linkage

from termfold.kernels.gene_tree.correlation_tree import correlation_tree
from termfold.model.common import Request
from termfold.reference.catalog import OwnReference, open_catalog
from tests.benchmarks.timing import Row, median_seconds, peak_memory
from tests.support import SHARED

PEER = "BLAS distances with fastcluster"


def rows(server):
    annotations = open_catalog(()).select(Request(), OwnReference()).annotations
    yield from trees(annotations)
    yield from nearly_equal_profiles()
    with httpx.Client(base_url=server.url, timeout=300) as client:
        yield enrichment(client, annotations)
        yield from whole_requests(client, server.pid, annotations)


def trees(annotations):
    rng = np.random.default_rng(0)
    correlation_tree(rng.normal(size=(50, 5)))
    myoblasts = pd.read_csv(SHARED / "data/expression/hsmm_fpkm.tsv.gz", sep="\t", index_col=0)
    hub = np.outer(np.linspace(0.2, 3, 22_283), rng.normal(size=75)) + rng.normal(size=(22_283, 75))
    for name, values, goal in [
        ("22,283 × 75", simulated(annotations, 22_283, 75, seed=1)[1], 3),
        ("13,500 × 271 myoblasts", np.log2(np.array(myoblasts, order="C") + 1), 2),
        ("22,283 × 75, pure noise", rng.normal(size=(22_283, 75)), None),
        ("22,283 × 75, copies of 50 rows", rng.normal(size=(50, 75))[rng.integers(50, size=22_283)], None),
        ("22,283 × 75, heavy ties", (rng.random((22_283, 75)).argsort(axis=1) < 3).astype(float), None),
        ("22,283 × 75, one long chain", hub, None),
    ]:
        runs = [values] * (3 if goal else 1)
        ours, theirs = median_seconds(correlation_tree, runs), median_seconds(blas_with_fastcluster, runs)
        yield Row(f"the tree, {name}", ours, PEER, theirs, goal)


def nearly_equal_profiles():
    rng = np.random.default_rng(5)
    noise = rng.normal(size=(65_000, 75))
    theirs = median_seconds(correlation_tree, [noise])
    for name, originals in ("one row", 1), ("50 rows", 50):
        values = rng.normal(size=(originals, 75))[rng.integers(originals, size=len(noise))] + 1e-4 * noise
        ours = median_seconds(correlation_tree, [values])
        yield Row(f"the tree, 65,000 × 75, near copies of {name}", ours, "pure noise", theirs, 1 / 1.5)


def blas_with_fastcluster(values):
    """At its best: only one triangle is computed, straight into the condensed form, which is not copied."""
    unit = values - values.mean(axis=1, keepdims=True)
    unit /= np.linalg.norm(unit, axis=1, keepdims=True)
    distances, filled = np.empty(len(unit) * (len(unit) - 1) // 2), 0
    for top in range(0, len(unit), 256):
        for at, row in enumerate(unit[top : top + 256] @ unit[top:].T, 1):
            np.subtract(1, row[at:], out=distances[filled : filled + len(row) - at])
            filled += len(row) - at
    return fastcluster.linkage(distances, "average", preserve_input=False)


def whole_requests(client, pid, annotations):
    def compress(body, content_type):
        with peak_memory(pid) as peak:
            start = time.perf_counter()
            headers = {"content-type": content_type}
            reply = client.post("/dendrogram/compress", content=io.BytesIO(body), headers=headers)
            seconds = time.perf_counter() - start
        return (
            seconds,
            f"{len(reply.raise_for_status().json()['clusters'])} clusters, {peak.bytes / 1e9:.2f} GB",
        )

    genes, values = simulated(annotations, 22_283, 75, seed=2)
    seconds, note = compress(
        msgspec.json.encode({"genes": genes, "values": values.tolist()}), "application/json"
    )
    theirs = median_seconds(lambda matrix: linkage(matrix, "average", "correlation"), [values])
    work = "compress, 22,283 × 75 as JSON, all of GO"
    yield Row(work, seconds, "SciPy's linkage alone", theirs, 2, f"{note} (bound: 1 GB)")

    seconds, note = compress(
        as_arrow(*simulated(annotations, 54_000, 685, seed=3)), "application/vnd.apache.arrow.stream"
    )
    yield Row("compress, 54,000 × 685 as Arrow, all of GO", seconds, note=f"{note} (bound: 2 GB)")


def all_of_go(annotations):
    symbols, members = annotations.genes.symbols, annotations.term_genes
    return {
        annotations.ontology.ids[term]: symbols[genes].tolist()
        for term, genes in enumerate(np.split(members.indices, members.indptr[1:-1]))
        if len(genes)
    }


def enrichment(client, annotations):
    sets = all_of_go(annotations)
    background, rng = sorted(set().union(*sets.values())), np.random.default_rng(4)
    large = [genes for genes in sets.values() if 300 <= len(genes) <= 1500]

    def gene_list():
        themed = rng.choice(large[rng.integers(len(large))], 200, replace=False).tolist()
        return list(dict.fromkeys([*themed, *rng.choice(background, 400).tolist()]))[:500]

    def post(genes):
        client.post("/enrich", json={"genes": genes}).raise_for_status()

    post(gene_list())
    lists = [gene_list() for _ in range(9)]
    ours = median_seconds(post, lists)
    theirs = median_seconds(
        lambda genes: gseapy.enrich(genes, sets, background=background, no_plot=True), lists[:3]
    )
    return Row("enrich, 500 genes, all of GO", ours, "gseapy.enrich", theirs, 20)


def simulated(annotations, size, samples, seed):
    """Human genes, of which those of 150 GO terms follow a profile each, and all share five weak factors."""
    rng, members = np.random.default_rng(seed), annotations.term_genes
    annotated = np.unique(members.indices)
    genes = np.resize(rng.permutation(annotated), size)  # with repeats, as on a microarray
    values = rng.normal(size=(size, samples)) + 0.3 * rng.normal(size=(size, 5)) @ rng.normal(
        size=(5, samples)
    )
    term_sizes = np.diff(members.indptr)
    for term in rng.choice(np.flatnonzero((term_sizes >= 20) & (term_sizes <= 300)), 150, replace=False):
        module = np.flatnonzero(np.isin(genes, members[[term]].indices))
        values[module] += np.outer(rng.uniform(0.3, 1.5, len(module)), rng.normal(size=samples))
    return annotations.genes.symbols[genes].tolist(), values.round(4)


def as_arrow(genes, values):
    table = pa.table({"gene": genes} | {f"sample {at}": column for at, column in enumerate(values.T)})
    sink = pa.BufferOutputStream()
    with pa.ipc.new_stream(sink, table.schema) as writer:
        writer.write_table(table)
    return sink.getvalue().to_pybytes()
