"""What runs inside a worker process."""

import importlib
import multiprocessing
import os
import shutil
import tempfile
import threading
from bisect import bisect
from contextlib import suppress
from pathlib import Path
from typing import BinaryIO, cast

import psutil
import pyarrow as pa

from termfold import __version__
from termfold.analyses.rivals.methods import method_names
from termfold.errors import Refusal, TooLarge
from termfold.formats.envelope import parts_of
from termfold.kernels.compiled import use_threads
from termfold.model.operations import OPERATIONS
from termfold.model.service import OperationInfo, ServiceInfo
from termfold.reference.catalog import open_catalog
from termfold.render.figures import figure_names
from termfold.render.output import formats_for
from termfold.runtime.faults import unexpected
from termfold.runtime.headers import reply_headers
from termfold.runtime.job import run_job
from termfold.runtime.machine import MB, own_memory
from termfold.runtime.messages import Grant, HandedBack, Reply, Task
from termfold.runtime.needs import Need
from termfold.runtime.spool import Spool
from termfold.settings import Settings


def begin(scratch: Path) -> int:
    """Tie this worker's life to the server's, and give its process id."""
    threading.Thread(target=_end_with_server, args=[scratch], daemon=True).start()
    importlib.import_module("termfold.runtime.preload")  # a forked worker has it already
    return os.getpid()


def describe(settings: Settings, memory: int) -> ServiceInfo:
    catalog = open_catalog(settings.reference)
    bundles = [bundle.info for bundle in catalog.bundles]
    ontologies = {each.ontology.name: each.ontology for each in bundles if each.ontology}
    sources = [source for each in ontologies.values() for source in each.sources]
    sources += [sets.name for each in bundles for sets in each.gene_sets]
    return ServiceInfo(
        version=__version__,
        ontologies=list(ontologies.values()),
        annotations=catalog.annotations_offered(),
        sources=list(dict.fromkeys(sources)),
        methods=method_names(),
        operations=[
            OperationInfo(
                name=each.name,
                path=each.path,
                formats=[format.name for format in formats_for(each)],
                figures=figure_names(each.result),
            )
            for each in OPERATIONS.values()
        ],
        limits=settings.limits,
        memory_bytes=memory,
    )


def perform(task: Task, grant: Grant, settings: Settings, cache: Path) -> Reply:
    use_threads(grant.threads)
    pa.set_cpu_count(grant.threads)
    task.folder.mkdir(0o700, parents=True, exist_ok=True)
    tempfile.tempdir = str(task.folder)  # so that no library's files outlast the request
    try:
        return _perform(task, grant, settings, cache)
    except (Refusal, HandedBack):
        raise
    except BaseException as error:  # a panic in Rust is no Exception, and must not reach the event loop
        raise unexpected(error) from None
    finally:
        with suppress(OSError):
            task.folder.rmdir()  # if it is empty


def _perform(task: Task, grant: Grant, settings: Settings, cache: Path) -> Reply:
    process = psutil.Process()
    before = own_memory(process)
    body = task.body if isinstance(task.body, bytes) else task.body.read_bytes()
    parts = parts_of(body, task.content_type, task.content_encoding, settings.limits)
    del body
    with Spool(task.folder / "reply") as sink:
        report = run_job(
            OPERATIONS[task.operation],
            parts,
            task.query,
            task.format,
            settings,
            cast(BinaryIO, sink),
            admit=lambda need: _admit(need, grant, max(0, own_memory(process) - before)),
            memory=grant.most_memory,
            deadline=grant.deadline,
            cache=cache,
        )
        return Reply(sink.finish(), report.format, reply_headers(report), report.items)


def _admit(need: Need, grant: Grant, used: int) -> None:
    """`used` is what reading the request took."""

    def memory_for(items: int) -> int:
        return need.memory_for(items) + used * items // max(1, need.items)

    memory, most = memory_for(need.items), grant.most_memory
    if memory > most:
        fitting = bisect(range(need.items), most * 0.95, key=memory_for) // 10 * 10
        raise TooLarge(
            "memory_exceeded",
            f"{need.items:,} {need.unit} need about {memory // MB:,} MB here, and this server can give a job "
            f"{most // MB:,} MB. About {fitting:,} {need.unit} would fit. Send fewer, or add memory.",
        )
    memory = min(most, max(memory, used + need.wanted))
    if memory > grant.memory or (grant.express and need.slow):
        # The next reading may take a little more.
        raise HandedBack(min(most, memory + used // 4 + 8 * MB), need.slow)


def _end_with_server(scratch: Path) -> None:
    if server := multiprocessing.parent_process():
        server.join()
        shutil.rmtree(scratch, ignore_errors=True)
        os._exit(1)
