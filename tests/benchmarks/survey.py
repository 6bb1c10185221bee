"""Time and peak memory of every option, format and interface, on small, usual and ten-times-usual input.

python -m tests.benchmarks.survey [PART ...]
"""

import io
import json
import subprocess
import sys
import tempfile
import time
import warnings
from functools import cache
from pathlib import Path

import httpx
import numpy as np
import pandas as pd
import pyarrow as pa

import termfold
from termfold.analyses.rivals.methods import RIVALS
from termfold.analyses.terms.measures import OVERLAP, SEMANTIC
from termfold_client import Client
from tests.benchmarks.__main__ import duration
from tests.benchmarks.timing import peak_memory
from tests.support import SHARED, running_server

SIZES = (
    30,
    300,
    3_000,
)  # terms; a gene list has as many genes, a matrix four times as many rows, and a table six
CUT, KAPPA, COMPRESS = "/cluster/binary-cut", "/cluster/kappa-hierarchical", "/dendrogram/compress"
METHODS = {CUT: "binary_cut", KAPPA: "kappa_hierarchical", "/enrich": "enrich", COMPRESS: "compress"}
THEMES, OF_TABLE, OF_RANKS = "/themes", "/themes#table", "/themes#ranking"  # a fragment is not sent
METHODS |= dict.fromkeys([THEMES, OF_TABLE, OF_RANKS], "themes")

MEASURES = [*SEMANTIC, *OVERLAP]
FIGURES = [
    *((CUT, name) for name in ("heatmap", "tree", "treemap")),
    *((KAPPA, name) for name in ("bars", "network")),
    (COMPRESS, "dendrogram"),
    *((OF_TABLE, name) for name in ("dots", "scatter")),
    (OF_RANKS, "running_score"),
    (f"{CUT}/cutoffs", "curves"),
]
EXPORTS = [
    *((CUT, name) for name in ("csv", "xlsx", "svg", "pdf", "html")),
    *((OF_TABLE, name) for name in ("xlsx", "html")),
    *((KAPPA, name) for name in ("cx2", "graphml")),
    *((COMPRESS, name) for name in ("xlsx", "html")),
    *(("/similarity", name) for name in ("json", "csv", "xlsx")),
]


@cache
def frame(path, size):
    """Real rows: Enrichr's and clusterProfiler's terms, and the myoblasts' genes."""
    if path in (OF_TABLE, OF_RANKS):
        table = pd.read_csv(SHARED / "real-files/gene-results/ifng_deseq2.csv.gz").dropna()
        table = table.drop_duplicates("SYMBOL").sample(frac=1, random_state=0)[: 6 * size]
        return table[["SYMBOL", "log2FoldChange", "padj"][: 3 if path == OF_TABLE else 2]]
    if path in ("/enrich", THEMES, COMPRESS):
        myoblasts = pd.read_csv(SHARED / "data/expression/hsmm_fpkm.tsv.gz", sep="\t")
        return myoblasts[: 4 * size] if path == COMPRESS else myoblasts[["gene"]][:size]
    enrichr = pd.read_csv(SHARED / "user-files/enrichr.txt", sep="\t")
    profiler = pd.read_csv(SHARED / "user-files/clusterprofiler-comparecluster.csv.gz")
    gsea = pd.read_csv(SHARED / "user-files/clusterprofiler-gsego.tsv.gz", sep="\t")
    ids = pd.concat([enrichr["Term"].str[-11:-1], profiler["ID"], gsea["ID"]], ignore_index=True)
    genes = pd.concat([enrichr["Genes"], profiler["geneID"], gsea["core_enrichment"]], ignore_index=True)
    genes = genes.str.replace("/", ";")
    table = pd.DataFrame({"id": ids, "genes": genes}).drop_duplicates("id")[:size]
    return table.assign(p_value=np.geomspace(1e-20, 0.01, len(table)))


@cache
def as_json(path, size):
    table = frame(path, size)
    if path == COMPRESS:
        return json.dumps({"genes": table["gene"].tolist(), "values": table.iloc[:, 1:].to_numpy().tolist()})
    if path == OF_TABLE:
        columns = table.set_axis(["genes", "effects", "p_values"], axis=1).to_dict("list")
        return json.dumps({"gene_results": [columns]})
    if path == OF_RANKS:
        return json.dumps({"ranks": dict(table.values)})
    if path in ("/enrich", THEMES):
        return json.dumps({"genes": table["gene"].tolist()})
    return json.dumps({"terms": table.assign(genes=table["genes"].str.split(";")).to_dict("records")})


def as_arrow(path, size):
    table, sink = pa.Table.from_pandas(frame(path, size), preserve_index=False), io.BytesIO()
    with pa.ipc.new_stream(sink, table.schema) as writer:
        writer.write_table(table)
    return sink.getvalue()


def parts(url, folder):
    """By part and row: a function from a size to the work to time."""
    http, client = httpx.Client(base_url=url, timeout=400), Client(url)

    def post(path, body=as_json, **query):
        def prepared(size):
            content = body(path, size)
            return lambda: http.post(path, content=content, params=query).raise_for_status()

        return prepared

    def file(path, size):
        frame(path, size).to_csv(folder / "input.tsv", sep="\t", index=False)
        return folder / "input.tsv"

    def upload(path):
        def prepared(size):
            files = {"data": file(path, size).read_bytes()}
            return lambda: http.post(path, files=files).raise_for_status()

        return prepared

    def through(caller):
        return lambda path: lambda size: lambda: getattr(caller, METHODS[path])(frame(path, size)).to_pandas()

    def command(path):
        def prepared(size):
            words = [sys.executable, "-m", "termfold", METHODS[path].replace("_", "-"), file(path, size)]
            return lambda: subprocess.run(words, capture_output=True, check=True)

        return prepared

    def labelled(path, size):
        return as_json(CUT, size)[:-1] + f', "clusterings": {{"a": {[row % 20 for row in range(size)]}}}}}'

    ways = {
        "JSON": post,
        "Arrow": lambda path: post(path, as_arrow, format="arrow"),
        "upload": upload,
        "client": through(client),
        "library": through(termfold),
        "command": command,
    }
    interfaces = {f"{path}, {way}": make(path) for path in METHODS for way, make in ways.items()}
    options = {f"similarity, {name}": post("/similarity", format="arrow", measure=name) for name in MEASURES}
    options |= {f"binary_cut, {name}": post(CUT, splitter=name) for name in ("kmeans", "ward", "best")}
    options["binary_cut, stability"] = post(CUT, stability=True)
    options["cutoffs"] = post(f"{CUT}/cutoffs")
    options["metrics"] = post("/metrics", labelled, measure="jaccard")
    outputs = {f"{name}, PNG": post(path, format="png", figure=name) for path, name in FIGURES}
    outputs |= {f"{METHODS.get(path, path[1:])}, {name}": post(path, format=name) for path, name in EXPORTS}
    methods = {method.name: post("/cluster", method=method.name) for method in RIVALS}
    return {"interfaces": interfaces, "options": options, "outputs": outputs, "methods": methods}


def timed(work):
    """A quick job runs twice, and the first time only warms it up."""
    for _ in range(2):
        start = time.perf_counter()
        work()
        if (seconds := time.perf_counter() - start) > 2:
            break
    return seconds


def main():
    warnings.simplefilter("ignore", UserWarning)
    print("| Work |", " | ".join(f"{size:,}" for size in SIZES), "| Peak |\n|---|--:|--:|--:|--:|")
    with running_server() as server, tempfile.TemporaryDirectory() as folder:
        everything = parts(server.url, Path(folder))
        for part in sys.argv[1:] or everything:
            for name, prepared in everything[part].items():
                with peak_memory(server.pid) as peak:
                    times = [duration(timed(prepared(size))) for size in SIZES]
                in_a_worker = part != "methods" and not name.endswith(("command", "library"))
                print(
                    f"| {name} |",
                    " | ".join(times),
                    "|",
                    f"{peak.bytes / 1e6:.0f} MB" * in_a_worker,
                    "|",
                    flush=True,
                )


if __name__ == "__main__":
    main()
