"""Mixed load from 64 clients on a server with 2 GB. It ends by itself, and fails if a promise is broken.

python -m tests.benchmarks.load [SECONDS]
"""

import hashlib
import json
import multiprocessing
import random
import sys
import tempfile
import time
from collections import Counter, defaultdict
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import httpx
import numpy as np
import psutil

from tests.api.servers import CUT, go_ids, watched_server
from tests.support import EXAMPLES, genes_of

CLIENTS, ROUNDS, CAP, MB = 64, 5, 2 * 2**30, 2**20
HEALTH_P99 = 0.1
CREEP = 1.15  # of the resting memory after the second round, by which libraries and caches are loaded


@dataclass
class Kind:
    name: str
    weight: float
    path: str
    body: bytes
    status: int = 200
    hangs_up: bool = False
    digest: str = ""  # of the reply from an idle server


def kinds():
    def terms(count, start=0, **options):
        return json.dumps({"terms": go_ids()[start : start + count], **options}).encode()

    rng = np.random.default_rng(0)
    genes = [f"G{number}" for number in range(3000)]
    sets = [{"id": f"S{number}", "genes": rng.choice(genes, 40).tolist()} for number in range(1000)]
    table = "ID,p.adjust\n" + "".join(f"{id_},0.001\n" for id_ in go_ids()[:300])
    own = rng.random((600, 600)).round(3)
    examples = Path(__file__).parents[2] / "service/termfold/api/page/examples"
    expression, deseq2 = (
        examples / "simulated-expression.tsv",
        (examples / "simulated-deseq2.csv").read_bytes(),
    )
    lists = {f"list {number}": rng.choice(genes_of("GO:0002376"), 100).tolist() for number in range(100)}
    return [
        *(Kind("50 terms", 10, CUT, terms(50, 50 * number)) for number in range(4)),
        Kind("500 terms", 15, CUT, terms(500)),
        Kind("2,000 terms", 5, CUT, terms(2000)),
        Kind("6,000 terms", 0.5, CUT, terms(6000)),
        Kind("own matrix", 2, CUT, terms(600, matrix=np.maximum(own, own.T).tolist())),
        Kind("table to xlsx", 3, f"{CUT}?format=xlsx", table.encode()),
        Kind("heatmap", 2, f"{CUT}?format=png", terms(300)),
        Kind("report", 1, f"{CUT}?format=html", terms(300)),
        Kind("Arrow matrix", 2, "/similarity?format=arrow", terms(3000)),
        Kind("kappa", 5, "/cluster/kappa-hierarchical", json.dumps({"terms": sets}).encode()),
        Kind("enrich", 8, "/enrich", json.dumps(EXAMPLES["enrich"]).encode()),
        Kind("themes", 8, "/themes", (examples / "genes.txt").read_bytes()),
        Kind("themes of DESeq2", 4, "/themes", deseq2),
        Kind("themes report", 1, "/themes?format=html", deseq2),
        Kind("GSEA", 0.5, "/themes?test=gsea", deseq2),
        Kind("100 lists", 0.5, "/themes", json.dumps({"lists": lists}).encode()),
        Kind("inspect", 3, "/inspect", deseq2),
        Kind("compress", 2, "/dendrogram/compress", expression.read_bytes()),
        Kind("malformed", 3, CUT, b'{"terms": [', 400),
        Kind("never fits", 1, CUT, terms(15_000), 413),
        Kind("hangs up", 1, CUT, terms(4000), hangs_up=True),
    ]


def send(client, kind):
    """The reply, and a digest of its body if it is a result."""
    with client.stream("POST", kind.path, content=kind.body, timeout=0.5 if kind.hangs_up else 120) as reply:
        digest = hashlib.sha1()
        for chunk in reply.iter_bytes() if reply.is_success else [reply.read()[:0]]:
            digest.update(chunk)
    return reply, digest.hexdigest()


def verdict(client, kind):
    try:
        reply, digest = send(client, kind)
    except httpx.TransportError as error:
        return "left" if kind.hangs_up else f"WRONG: {type(error).__name__}"
    if reply.status_code == 503 and reply.json()["code"] == "busy" and "retry-after" in reply.headers:
        return "busy"
    if kind.hangs_up and reply.is_success:
        return "left"
    return (
        "right"
        if (reply.status_code, digest) == (kind.status, kind.digest)
        else f"WRONG: {reply.status_code}"
    )


def act_as_client(client, mix, seed, until):
    rng, seen = random.Random(seed), []
    while (start := time.monotonic()) < until:
        (kind,) = rng.choices(mix, [each.weight for each in mix])
        seen.append((kind.name, outcome := verdict(client, kind), time.monotonic() - start))
        if outcome == "busy":
            time.sleep(1)
    return seen


def probe(url, seconds):
    """Runs in its own process, so that the clients' threads do not count as the server's delay."""
    times, until = [], time.monotonic() + seconds
    with httpx.Client() as client:
        while (start := time.monotonic()) < until:
            client.get(f"{url}/health/live").raise_for_status()
            times.append(time.monotonic() - start)
            time.sleep(0.02)
    return times


def memory(server):
    """All its processes, with shared pages counted once, and its scratch files as if they were on a tmpfs."""
    root, total = psutil.Process(server.process.pid), 0
    for process in [root, *root.children(recursive=True)]:
        with suppress(psutil.Error):
            total += process.memory_full_info().pss
    with suppress(FileNotFoundError):
        total += sum(file.stat().st_size for folder in server.scratch_files() for file in folder.iterdir())
    return total


def main(seconds):
    mix, seen, health, resting, peak = kinds(), [], [], [], 0
    with (
        tempfile.TemporaryDirectory() as folder,
        watched_server(Path(folder), memory=CAP) as server,
        httpx.Client(base_url=server.process.url, limits=httpx.Limits(max_connections=None)) as client,
        ThreadPoolExecutor(CLIENTS) as threads,
        ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as prober,
    ):
        for kind in (each for each in mix if not each.hangs_up):
            reply, kind.digest = send(client, kind)
            assert reply.status_code == kind.status, kind.name
        for round_ in range(ROUNDS):
            until = time.monotonic() + seconds / ROUNDS
            probes = prober.submit(probe, server.process.url, seconds / ROUNDS)
            clients = [
                threads.submit(act_as_client, client, mix, f"{round_} {n}", until) for n in range(CLIENTS)
            ]
            while not all(each.done() for each in clients):
                peak = max(peak, memory(server))
                time.sleep(0.2)
            seen += [entry for each in clients for entry in each.result()]
            health += probes.result()
            server.wait_for(busy=0)
            resting.append(memory(server))
        ends = Counter(line["reason"] for line in server.log(message="worker ended"))

    outcomes, times = defaultdict(Counter), defaultdict(list)
    for name, outcome, took in seen:
        outcomes[name][outcome] += 1
        times[name].append(took)
    for name in dict.fromkeys(each.name for each in mix if each.name in outcomes):
        print(f"{name:14} median {np.median(times[name]):6.2f} s  {dict(outcomes[name])}")
    wrong, p99 = sum(outcome.startswith("WRONG") for _, outcome, _ in seen), np.quantile(health, 0.99)
    promises = {
        f"{wrong} wrong replies of {len(seen):,}": wrong == 0,
        f"/health/live p99 {p99 * 1000:.1f} ms over {len(health):,} probes": p99 < HEALTH_P99,
        f"peak memory {peak // MB:,} MB of {CAP // MB:,}": peak < CAP,
        f"resting memory by round {[each // MB for each in resting]} MB": resting[-1] < CREEP * resting[1],
        f"workers replaced: {dict(ends)}": "died" not in ends,
    }
    for text, kept in promises.items():
        print("ok    " if kept else "BROKEN", text)
    return 0 if all(promises.values()) else 1


if __name__ == "__main__":
    sys.exit(main(float(sys.argv[1]) if sys.argv[1:] else 600))
