"""Ways for tests and benchmarks to reach the product."""

import gzip
import io
import os
import socket
import subprocess
import sys
import time
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path

import httpx
import msgspec
import numpy as np

from termfold.analyses import ANALYSES

ROOT = Path(__file__).parent.parent
SHARED = Path(os.environ.get("TERMFOLD_TEST_DATA", ROOT.parent / "shared"))


EXAMPLES = {name: analysis.example for name, analysis in ANALYSES.items()}


def analyse(name, limits=None, **fields):
    """Run an analysis in this process, from the fields of its JSON request, and return its Outcome."""
    from termfold import steps
    from termfold.analyses.context import Context
    from termfold.formats.tables.contents import Contents
    from termfold.model.limits import Limits
    from termfold.reference.catalog import OwnReference, open_catalog

    analysis = ANALYSES[name]
    request = msgspec.convert(fields, analysis.request, dec_hook=lambda _, rows: np.array(rows, dtype=float))
    context = Context(open_catalog(()).select(request, OwnReference()), limits or Limits(), for_report=True)
    return steps.analyse(steps.Job(analysis, request, context, Contents(), None))


def run_job(name, parts, query=(), settings=None, cache=None):
    """The whole job, from bytes to bytes."""
    from termfold import steps
    from termfold.render.output import negotiate
    from termfold.settings import Settings

    job, sink = steps.read(ANALYSES[name], parts, query, settings or Settings(), cache), io.BytesIO()
    steps.check_format(job, format := negotiate(job.analysis, job.output.format, None))
    steps.write(steps.analyse(job.within(for_report=format.reports)), format, job.output, sink)
    return sink.getvalue()


def gene_sets(name):
    """A GMT file of the shared test data."""
    with gzip.open(SHARED / "data" / "gene-sets" / f"{name}.gmt.gz", "rt") as lines:
        return {cells[0]: cells[2:] for cells in (line.rstrip("\n").split("\t") for line in lines)}


def free_port():
    with socket.socket() as listener:
        listener.bind(("127.0.0.1", 0))
        return listener.getsockname()[1]


@contextmanager
def running_server(log=subprocess.DEVNULL, **settings):
    """`termfold serve` on a free port, with settings such as `workers=1`. The process gains a `url`."""
    port = free_port()
    environment = os.environ | {f"TERMFOLD_{name.upper()}": str(value) for name, value in settings.items()}
    command = [sys.executable, "-m", "termfold", "serve", "--port", str(port)]
    with subprocess.Popen(command, env=environment, stdout=log, stderr=log) as process:
        process.url = f"http://127.0.0.1:{port}"
        try:
            wait_until_ready(process)
            yield process
        finally:
            process.terminate()


def wait_until_ready(process):
    deadline = time.monotonic() + 400  # the first start compiles the kernels
    while process.poll() is None and time.monotonic() < deadline:
        with suppress(httpx.TransportError):
            if httpx.get(f"{process.url}/health/ready").is_success:
                return
        time.sleep(0.1)
    raise RuntimeError(f"the server did not become ready (exit code {process.poll()})")


@cache
def genes_of(term):
    """The symbols of a GO term's human genes, sorted."""
    from termfold.model.common import Request
    from termfold.reference.catalog import OwnReference, open_catalog

    annotations = open_catalog(()).select(Request(), OwnReference()).annotations
    genes = annotations.term_genes[[annotations.ontology.index[term]]].indices
    return sorted(set(annotations.genes.symbols[genes]))
