"""The term endpoints over HTTP, beside go3 computing only the matrix, and beside a plain script."""

import gzip
import json
import tempfile
from functools import partial
from pathlib import Path

import go3
import httpx
import numpy as np
import pyarrow as pa
from scipy.cluster.hierarchy import fcluster, linkage
from scipy.spatial.distance import squareform

from tests.benchmarks.timing import Row, median_seconds, peak_memory
from tests.oracles.terms import plain_go
from tests.support import SHARED, analyse

GO = SHARED / "data" / "go-2026-01"
KAPPA = "/cluster/kappa-hierarchical"
RUNS = {500: 9, 2_000: 5, 5_000: 3, 6_000: 3, 10_000: 1}


def rows(server):
    with httpx.Client(base_url=server.url, timeout=300) as client:

        def post(path, body, **query):
            headers = {"content-type": "application/json"}
            return client.post(path, content=body, params=query, headers=headers).raise_for_status().content

        def timed(path, lists, **query):
            bodies = [json.dumps({"terms": terms}).encode() for terms in lists]
            post(path, json.dumps({"terms": fresh_lists(len(lists[0]), 1)[0]}).encode(), **query)
            read = pa.ipc.open_stream if query.get("format") == "arrow" else lambda reply: iter([reply])
            return median_seconds(lambda body: list(read(post(path, body, **query))), bodies)

        yield from against_go3(timed)
        yield from against_ourselves(timed)
        yield from sparse_sets(timed)
        yield from against_a_script(post)

        with peak_memory(server.pid) as peak:
            seconds = timed("/cluster/binary-cut", fresh_lists(10_000))
        yield Row("binary cut, 10,000 terms", seconds, note=f"{peak.bytes / 1e9:.2f} GB (bound: 3 GB)")


def against_go3(timed):
    with tempfile.TemporaryDirectory() as folder:
        for name in ("go-basic.obo", "human.gaf"):
            Path(folder, name).write_bytes(gzip.decompress((GO / f"{name}.gz").read_bytes()))
        go3.load_go_terms(f"{folder}/go-basic.obo")
        counter = go3.build_term_counter(go3.load_gaf(f"{folder}/human.gaf"))

    def peer(lists, method):
        go3.term_similarity_matrix(fresh_lists(500, 1)[0], method, counter)
        return median_seconds(lambda terms: go3.term_similarity_matrix(terms, method, counter), lists)

    for size in (500, 2_000, 5_000):
        lists = fresh_lists(size)
        theirs = peer(lists, "simrel")
        if size > 500:
            ours = timed("/similarity", lists, format="arrow")
            yield Row(f"similarity as Arrow, {size:,} terms", ours, "go3", theirs, 15)
        ours = timed("/cluster/binary-cut", lists)
        yield Row(
            f"binary cut, {size:,} terms", ours, "go3's matrix alone", theirs, 15 if size == 5_000 else 3
        )
    lists = fresh_lists(2_000)
    ours = timed("/similarity", lists, format="arrow", measure="wang")
    yield Row("Wang as Arrow, 2,000 terms", ours, "go3", peer(lists, "wang"), 5)


def against_a_script(post):
    bodies = [json.dumps({"terms": enriched_sets(seed)}).encode() for seed in range(12)]
    post(KAPPA, first := bodies.pop())
    script(first)
    work, ours = "kappa groups, 2,000 gene sets", median_seconds(partial(post, KAPPA), bodies)
    yield Row(work, ours, "a NumPy and SciPy script", median_seconds(script, bodies), 2)
    yield Row(
        work, ours, "that script without scores", median_seconds(partial(script, scored=False), bodies), 2
    )


def against_ourselves(timed):
    lists = fresh_lists(2_000)
    others = ["lin", "resnik", "jiang", "xgrasm", "wang"]
    seconds = {name: timed("/similarity", lists, format="arrow", measure=name) for name in ["rel", *others]}
    slowest = max(others, key=seconds.get)
    yield Row(
        f"the slowest other measure ({slowest}), 2,000 terms", seconds[slowest], "rel", seconds["rel"], 1 / 3
    )
    for size in (500, 2_000):
        lists = fresh_lists(size)
        sweep, single = timed("/cluster/binary-cut/cutoffs", lists), timed("/cluster/binary-cut", lists)
        yield Row(f"39 cutoffs, {size:,} terms", sweep, "one cut", single, 1 / 3)


def sparse_sets(timed):
    """Binary cut peels these off a few at a time."""
    dense, rng = timed("/cluster/binary-cut", fresh_lists(6_000)), np.random.default_rng(0)
    for shape, genes_of in {
        "that each overlap the next": lambda at: range(10 * at, 10 * at + 20),
        "in pairs": lambda at: [*range(at // 2 * 20, at // 2 * 20 + 15), at // 2 * 20 + 15 + at % 2],
        "in uneven triples": lambda at: at // 3 * 60 + rng.choice(60, rng.integers(10, 55), replace=False),
        "that overlap by chance": lambda at: rng.choice(200_000, 20, replace=False),
    }.items():
        lists = [
            [
                {"id": f"set {run} {at:04}", "genes": [f"g{gene}" for gene in genes_of(at)]}
                for at in range(6_000)
            ]
            for run in range(RUNS[6_000])
        ]
        ours = timed("/cluster/binary-cut", lists)
        yield Row(f"binary cut, 6,000 gene sets {shape}", ours, "6,000 GO terms", dense, 1 / 3)


def fresh_lists(size, count=None, seeds=iter(range(1_000, 10**6))):  # noqa: B008
    """Random annotated processes that no earlier call has seen."""
    return [plain_go().sample(size, next(seeds)) for _ in range(count or RUNS[size])]


def enriched_sets(seed):
    """The best 2,000 GO terms of a real list: the 1,000 myoblast genes most like a random one."""
    with gzip.open(SHARED / "data" / "expression" / "hsmm_fpkm.tsv.gz", "rt") as lines:
        names, values = zip(*(line.split("\t", 1) for line in list(lines)[1:]), strict=True)
    values = np.log2(np.loadtxt(values) + 1)
    values -= values.mean(axis=1, keepdims=True)
    likeness = values @ np.random.default_rng(seed).choice(values) / np.linalg.norm(values, axis=1)
    genes = [names[row] for row in np.argsort(-likeness)[:1_000]]
    found = sorted(analyse("enrich", genes=genes, alpha=1.0).result.terms, key=lambda term: term.raw_p_value)
    assert len(found) >= 2_000
    # Scaled down, so that all count as significant.
    return [
        {"id": t.id, "name": t.name, "genes": t.genes, "p_value": t.raw_p_value / 20} for t in found[:2_000]
    ]


def script(body, scored=True):
    """Groups, representatives, gene unions, the network and the scores, with BLAS. It finds no keywords."""
    terms = sorted(json.loads(body)["terms"], key=lambda term: (term["p_value"], term["id"]))
    column = {gene: place for place, gene in enumerate({gene for term in terms for gene in term["genes"]})}
    member = np.zeros((len(terms), len(column)), np.float32)
    for row, term in enumerate(terms):
        member[row, [column[gene] for gene in term["genes"]]] = 1
    shared, sizes = (member @ member.T).astype(float), member.sum(axis=1, dtype=float)
    product = np.outer(sizes, sizes)
    kappa = 2 * (shared * len(column) - product) / (len(column) * (sizes[:, None] + sizes) - 2 * product)
    pairs = squareform(kappa, checks=False)
    labels, groups = fcluster(linkage(1 - pairs, "average"), 0.7, "distance"), {}
    for term, label in zip(terms, labels, strict=True):
        groups.setdefault(label, []).append(term)
    described = [
        {
            "representative": members[0]["id"],
            "terms": [term["id"] for term in members],
            "genes": sorted({gene for term in members for gene in term["genes"]}),
        }
        for members in groups.values()
    ]
    row_of = {term["id"]: row for row, term in enumerate(terms)}
    nodes = [id_ for group in described[:20] for id_ in group["terms"][:10]]
    among = kappa[np.ix_(*[[row_of[id_] for id_ in nodes]] * 2)]
    edges = [
        (nodes[a], nodes[b], among[a, b]) for a, b in zip(*np.nonzero(np.triu(among >= 0.3, 1)), strict=True)
    ]
    members = [
        term | {"cluster": number} for number, group in enumerate(groups.values(), 1) for term in group
    ]
    result = {"terms": members, "clusters": described, "network": {"nodes": nodes, "edges": edges}}
    return json.dumps(result | (scores(pairs, labels) if scored else {}))


def scores(pairs, labels):
    same, grid = squareform(labels[:, None] == labels, checks=False), np.linspace(0, 1, 1000)
    within, between = (
        np.sort(side).searchsorted(grid, "right") / len(side) for side in (pairs[same], pairs[~same])
    )
    return {"difference_score": np.abs(within - between).max(), "block_mean": pairs[same].mean()}
