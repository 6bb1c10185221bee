"""Seeing one job through: it queues, runs under watch, and queues again if it needs more than it has."""

import asyncio
import time
from concurrent.futures import BrokenExecutor

from termfold.analyses.needs import QUICK_TERMS
from termfold.errors import TooLarge
from termfold.runtime import tasks
from termfold.runtime.admission import Admission, Ticket
from termfold.runtime.faults import Failed, OutOfTime
from termfold.runtime.machine import MB
from termfold.runtime.messages import Grant, HandedBack, Reply, Task
from termfold.runtime.pool import Pool
from termfold.runtime.sizing import EXPRESS_MEMORY, SMALL_BODY
from termfold.runtime.spool import size_of
from termfold.runtime.worker import Worker

_TICK = 0.02  # between looks at a running job, in which it can gain some tens of megabytes
_SMALL_SECONDS, _EXPRESS_SECONDS = 0.1, 2.0
_DYING_SECONDS = 0.2  # a worker that is gone this soon was dying before it got the job
_LEAST_MEMORY, _READING = 32 * MB, 4  # to read any body, and for each of its bytes


async def run_when_admitted(task: Task, pool: Pool) -> Reply:
    await pool.wait_until_ready()
    size = size_of(task.body)
    most = pool.sizing.memory - size
    weight = size + SMALL_BODY * bool(task.format.drawing_megabytes)
    # A short body can be a long list of ids, which the express worker would read only to hand it back.
    large = task.body.count(b"GO:") > QUICK_TERMS if isinstance(task.body, bytes) else size > SMALL_BODY
    ticket = Ticket(min(most, _LEAST_MEMORY + _READING * size), large, weight)
    may_retry = True
    while True:
        async with pool.admission.seat(ticket) as worker:
            start = time.monotonic()
            try:
                return await _attempt(task, pool, ticket, worker, most)
            except HandedBack as back:
                ticket.memory = back.memory
                ticket.large |= back.slow or back.memory > EXPRESS_MEMORY
            except BrokenExecutor:
                worker.end("died")
                if not may_retry or time.monotonic() - start > _DYING_SECONDS:
                    raise Failed("worker_died", "The worker that ran this job died. Try again.") from None
                may_retry = False


async def _attempt(task: Task, pool: Pool, ticket: Ticket, worker: Worker, most: int) -> Reply:
    admission, seconds = pool.admission, pool.settings.limits.seconds
    start, deadline, before = time.monotonic(), ticket.arrival + seconds, worker.growth()
    # An analysis that minds the time gets to write what it has.
    grant = Grant(ticket.memory, most, admission.threads, worker.express, deadline - seconds / 10)
    reply = worker.call(tasks.perform, task, grant, pool.settings, pool.cache)
    try:
        while not (await asyncio.wait([reply], timeout=_TICK))[0]:
            worker.check_alive()
            if time.monotonic() > deadline:
                worker.end("deadline")
                detail = f"The job passed the limit of {seconds:,} s. Send less, or choose cheaper options."
                raise OutOfTime("deadline_exceeded", detail)
            _watch_time(admission, ticket, worker, time.monotonic() - start)
            _watch_memory(admission, ticket, worker, worker.growth() - before, most)
        return reply.result()
    finally:
        if reply.cancel():
            worker.end("hangup")
        elif worker.growth() > pool.sizing.kept:
            worker.end("recycled")


def _watch_time(admission: Admission, ticket: Ticket, worker: Worker, seconds: float) -> None:
    if not worker.express:
        if seconds > _SMALL_SECONDS and not ticket.large:
            admission.mark_large(ticket)
    elif seconds > _EXPRESS_SECONDS and not all(each.large for each in admission.waiting):
        worker.end("preempted")
        raise HandedBack(ticket.memory, slow=True)


def _watch_memory(admission: Admission, ticket: Ticket, worker: Worker, used: int, most: int) -> None:
    """No estimate foresees a compressed body or an uploaded ontology."""
    if used <= ticket.memory or admission.extend(ticket, used):
        return
    worker.end("memory")
    if used < most:
        raise HandedBack(min(most, 2 * used))
    detail = f"The job outgrew the {most // MB:,} MB that this server can give it. Send less input."
    raise TooLarge("memory_exceeded", detail)
