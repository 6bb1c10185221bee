"""How large reports are, and how long they take to make and to open."""

import random
import tempfile
from pathlib import Path

import httpx

from tests.benchmarks.timing import Row, median_seconds
from tests.browser.browsers import launched
from tests.oracles.terms import plain_go
from tests.support import SHARED

OPENING_SECONDS = 2


def rows(server):
    with httpx.Client(base_url=server.url, timeout=300) as http, launched() as browser:
        for work, path, body, most_megabytes in cases():
            yield from measure(http, browser, work, path, body, most_megabytes)


def cases():
    for path, name in [("/cluster/binary-cut", "binary cut"), ("/cluster/kappa-hierarchical", "kappa")]:
        yield f"{name}, 2,000 terms of up to 200 genes", path, {"json": {"terms": terms_with_genes(2_000)}}, 5
    if (folder := SHARED / "data/expression").is_dir():
        files = {"data": "hsmm_fpkm.tsv.gz", "samples": "hsmm_samples.tsv"}
        parts = {part: (name, (folder / name).read_bytes()) for part, name in files.items()}
        yield "compression, 13,500 genes × 271 samples", "/dendrogram/compress", {"files": parts}, 15


def terms_with_genes(count):
    draw, genes = random.Random(0), [f"ENSG{number:011}" for number in range(5_000)]
    return [
        {"id": term, "p_value": 10 ** -draw.uniform(2, 30), "genes": draw.sample(genes, draw.randint(5, 200))}
        for term in plain_go().sample(count, 0)
    ]


def measure(http, browser, work, path, body, most_megabytes):
    def fetch(format):
        return http.post(path, params={"format": format}, **body).raise_for_status().content

    html = fetch("html")
    assert len(html) < most_megabytes * 1e6, f"{work}: {len(html):,} bytes"
    note = f"{len(html) / 1e6:.1f} MB, of at most {most_megabytes}"
    as_html, as_json = (median_seconds(fetch, [format] * 3) for format in ("html", "json"))
    yield Row(f"making a report: {work}", as_html, "the same as JSON", as_json, note=note)

    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "report.html")
        file.write_bytes(html)

        def open_until_painted(page):
            page.goto(file.as_uri())
            page.wait_for_selector(".report.ready")
            page.evaluate("new Promise(done => requestAnimationFrame(() => requestAnimationFrame(done)))")

        seconds = median_seconds(open_until_painted, [browser.new_page() for _ in range(3)])
    yield Row(f"opening a report: {work}", seconds, "the bound", OPENING_SECONDS, goal=1)
