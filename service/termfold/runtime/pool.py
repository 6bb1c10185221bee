"""The workers and their scratch folder, from the server's start to its end."""

import asyncio
import tempfile
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager, suppress
from dataclasses import asdict
from pathlib import Path

from termfold.errors import Refusal
from termfold.model.service import ServiceInfo
from termfold.runtime import series, tasks
from termfold.runtime.admission import Admission
from termfold.runtime.faults import Busy, Failed, unexpected
from termfold.runtime.logs import log
from termfold.runtime.sizing import Sizing
from termfold.runtime.template import stop_template
from termfold.runtime.worker import Worker
from termfold.settings import Settings

_STARTS = 3  # that may fail in a row


class Pool:
    def __init__(self, settings: Settings, sizing: Sizing) -> None:
        self.settings, self.sizing = settings, sizing
        self.admission = Admission(sizing, settings)
        self.info: ServiceInfo | None = None  # known once the first worker is up
        self.failure: Refusal | None = None  # why no worker could start
        self.scratch = self.cache = Path()  # while it runs
        self._started = asyncio.Event()  # for better or worse

    @asynccontextmanager
    async def running(self, give_up: Callable[[], None]) -> AsyncIterator[None]:
        self._expose()
        with tempfile.TemporaryDirectory(prefix="termfold-", ignore_cleanup_errors=True) as folder:
            self.scratch, self.cache = Path(folder), Path(folder, "ontologies")
            lanes = [False] * self.sizing.workers + [True]
            keepers = [asyncio.create_task(self._keep(express, give_up)) for express in lanes]
            try:
                yield
            finally:
                for keeper in keepers:
                    keeper.cancel()
                stop_template()  # first, since a worker that waits for it cannot be ended
                await asyncio.wait(keepers)

    def check_ready(self) -> ServiceInfo:
        if self.info is None:
            raise Busy("starting", "The server is still warming up. Try again shortly.")
        return self.info

    async def wait_until_ready(self) -> None:
        """The first start compiles the kernels, and a new user's first request should outlast that."""
        if not self.info:
            with suppress(TimeoutError):
                await asyncio.wait_for(self._started.wait(), self.settings.limits.seconds)
            self.check_ready()

    async def _keep(self, express: bool, give_up: Callable[[], None]) -> None:
        failures = 0
        while True:
            worker = Worker(express)
            try:
                await worker.start(self.scratch)
                if not self.info:
                    await self._describe(worker)
                log("info", "worker started", pid=worker.pid, express=express)
                self.admission.offer(worker)
                failures = 0
                await worker.ended()
            except Exception as error:
                log("error", "a worker could not start", trace=unexpected(error).trace)
                if not self.info or (failures := failures + 1) == _STARTS:
                    unknown = Failed("no_worker", "No worker could start. The log says where it failed.")
                    self.failure = error if isinstance(error, Refusal) else unknown
                    self._started.set()
                    return give_up()
                await asyncio.sleep(1)
            finally:
                worker.end("died")
                self.admission.withdraw(worker)
            series.RESTARTS.labels(worker.end_reason).inc()
            level = "warning" if worker.end_reason == "died" else "info"
            log(level, "worker ended", pid=worker.pid, reason=worker.end_reason)

    async def _describe(self, worker: Worker) -> None:
        info = await worker.call(tasks.describe, self.settings, self.sizing.memory)
        if not self.info:
            self.info = info
            self._started.set()
            log("info", "ready", **asdict(self.sizing), needs_key=bool(self.settings.api_keys))

    def _expose(self) -> None:
        admission, sizing = self.admission, self.sizing

        def idle() -> int:
            return sum(not each.express for each in admission.idle)

        series.WORKERS.labels("idle").set_function(idle)
        series.WORKERS.labels("busy").set_function(lambda: len(admission.regular))
        series.WORKERS.labels("starting").set_function(
            lambda: sizing.workers - idle() - len(admission.regular)
        )
        series.QUEUE_LENGTH.set_function(lambda: len(admission.waiting))
        series.QUEUE_CAPACITY.set(self.settings.queue)
        series.MEMORY_BUDGET.set(sizing.memory)
        series.MEMORY_RESERVED.set_function(lambda: sizing.memory - admission.free)
        for reason in ("died", "deadline", "hangup", "memory", "preempted", "recycled"):
            series.RESTARTS.labels(reason)
