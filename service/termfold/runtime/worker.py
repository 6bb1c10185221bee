"""A worker process, as the server sees it. Each has an executor of its own, so that it fails alone."""

import asyncio
import multiprocessing
import multiprocessing.connection
import multiprocessing.forkserver
import os
import sys
from collections.abc import Callable
from concurrent.futures import BrokenExecutor, ProcessPoolExecutor, ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from typing import ParamSpec, TypeVar

import psutil

from termfold.runtime import tasks
from termfold.runtime.machine import MB, own_memory

P = ParamSpec("P")
T = TypeVar("T")

# Elsewhere, system libraries do not survive a fork, so each worker warms up by itself.
_FORKED = sys.platform == "linux"


def start_template() -> None:
    """Start the process that warms up once, and then forks the workers."""
    if _FORKED:
        # glibc then keeps up to 80 MB of freed matrices, which saves the next job its page faults.
        os.environ.setdefault("MALLOC_MMAP_THRESHOLD_", str(32 * MB))
        os.environ.setdefault("MALLOC_TRIM_THRESHOLD_", str(80 * MB))
        multiprocessing.set_forkserver_preload(["termfold.runtime.preload"])
        multiprocessing.forkserver.ensure_running()


def stop_template() -> None:
    """It would end by itself, but not before its warm-up has."""
    for child in psutil.Process().children():
        with suppress(psutil.Error):
            if "multiprocessing.forkserver" in " ".join(child.cmdline()):
                child.kill()


class Worker:
    def __init__(self, express: bool) -> None:
        self.express = express
        self.end_reason: str | None = None  # why it was ended
        self._executor = ProcessPoolExecutor(
            1, multiprocessing.get_context("forkserver" if _FORKED else "spawn")
        )
        self._process: psutil.Process | None = None
        self._first_memory = 0

    @property
    def pid(self) -> int | None:
        return self._process.pid if self._process else None

    async def start(self, scratch: Path) -> None:
        # The first `submit` blocks until the template is warm.
        begun = await asyncio.to_thread(self._executor.submit, tasks.begin, scratch)
        self._process = psutil.Process(await asyncio.wrap_future(begun))
        self._first_memory = self.growth()

    def call(self, task: Callable[P, T], *args: P.args, **kwargs: P.kwargs) -> asyncio.Future[T]:
        self.check_alive()
        return asyncio.wrap_future(self._executor.submit(task, *args, **kwargs))

    def check_alive(self) -> None:
        if self.end_reason:
            raise BrokenExecutor

    def growth(self) -> int:
        """The bytes that it has gained since it started."""
        with suppress(psutil.Error):
            if self._process:
                return own_memory(self._process) - self._first_memory
        return 0

    def end(self, end_reason: str) -> None:
        self.end_reason = self.end_reason or end_reason
        with suppress(psutil.Error):
            if self._process:
                self._process.kill()
        self._executor.shutdown(wait=False)

    async def ended(self) -> None:
        if processes := [each for each in multiprocessing.active_children() if each.pid == self.pid]:
            thread = ThreadPoolExecutor(1)
            gone = thread.submit(lambda: multiprocessing.connection.wait([processes[0].sentinel]))
            thread.shutdown(wait=False)
            await asyncio.wrap_future(gone)
