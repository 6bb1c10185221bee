"""One job on a worker: read it, see that it fits, analyse it and write the reply."""

import tempfile
from bisect import bisect
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import BinaryIO, cast

import psutil
import pyarrow as pa

from termfold import steps
from termfold.analyses import ANALYSES
from termfold.analyses.needs import Need
from termfold.errors import TooLarge
from termfold.formats.envelope import Part, parts_of
from termfold.formats.json import write_json
from termfold.kernels.compiled import use_threads
from termfold.model.terms import SimilarityResult
from termfold.render.output import FORMATS, Format, negotiate
from termfold.runtime.headers import reply_headers
from termfold.runtime.isolation import isolated
from termfold.runtime.machine import MB, own_memory
from termfold.runtime.messages import Grant, HandedBack, Reply, Task
from termfold.runtime.spool import Spool, make_in_scratch
from termfold.settings import Settings

_BASE = 24 * MB
_AS_IMAGE, _AS_ARROW, _AS_TEXT = 4, 8, 22  # bytes per cell of a similarity matrix


def run_job(task: Task, grant: Grant, settings: Settings, cache: Path) -> Reply:
    use_threads(grant.threads)
    pa.set_cpu_count(grant.threads)
    make_in_scratch(task.folder)
    make_in_scratch(cache)
    tempfile.tempdir = str(task.folder)  # so that no library's files outlast the request
    try:
        with Spool(task.folder / "reply") as sink:
            if task.analysis:
                return _analyse(task, grant, settings, cache, sink)
            write_json(found := steps.inspect(_parts(task, settings), settings), cast(BinaryIO, sink))
            return Reply(sink.finish(), FORMATS["json"], {}, len(found.files))
    finally:
        with suppress(OSError):
            task.folder.rmdir()  # if it is empty


def _parts(task: Task, settings: Settings) -> list[Part]:
    body = task.body if isinstance(task.body, bytes) else task.body.read_bytes()
    return parts_of(body, task.content_type, task.content_encoding, settings.limits)


def _analyse(task: Task, grant: Grant, settings: Settings, cache: Path, sink: Spool) -> Reply:
    process, analysis = psutil.Process(), ANALYSES[task.analysis or ""]
    before = own_memory(process)
    job = steps.read(analysis, _parts(task, settings), task.query, settings, cache)
    # A form field may name another format than the query and the headers did.
    format = negotiate(analysis, job.output.format, None) if job.output.format else task.format
    steps.check_format(job, format)
    need = _with_output(analysis.need(job.request, job.context), format, analysis.result is SimilarityResult)
    _admit(need, grant, max(0, own_memory(process) - before))
    outcome = steps.analyse(
        job.within(
            deadline=grant.deadline, memory=grant.most_memory, isolated=isolated, for_report=format.reports
        )
    )
    steps.write(outcome, format, job.output, cast(BinaryIO, sink))
    return Reply(sink.finish(), format, reply_headers(format, outcome.result), need.items)


def _with_output(need: Need, format: Format, writes_matrix: bool) -> Need:
    fixed = _BASE + format.drawing_megabytes * MB
    per_pair = _AS_IMAGE * bool(format.drawing_megabytes and need.per_pair)
    per_pair += (_AS_TEXT if format.matrix_as_text else _AS_ARROW) * writes_matrix
    return replace(
        need, fixed=need.fixed + fixed, per_pair=need.per_pair + per_pair, wanted=need.wanted + fixed
    )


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
