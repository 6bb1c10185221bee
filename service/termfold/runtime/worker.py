"""A worker process, as the server sees it. Each has an executor of its own, so that it fails alone."""

import asyncio
import multiprocessing
import multiprocessing.connection
import os
from collections.abc import Callable
from concurrent.futures import BrokenExecutor, ProcessPoolExecutor, ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from typing import ParamSpec, TypeVar

import psutil

from termfold.runtime import tasks
from termfold.runtime.machine import own_memory
from termfold.runtime.template import START_METHOD, start_template

P = ParamSpec("P")
T = TypeVar("T")


class Worker:
    def __init__(self, express: bool) -> None:
        self.express = express
        self.end_reason: str | None = None  # why it was ended
        self._executor = ProcessPoolExecutor(1, multiprocessing.get_context(START_METHOD))
        self._process: psutil.Process | None = None
        self._first_memory = 0

    @property
    def pid(self) -> int | None:
        return self._process.pid if self._process else None

    async def start(self, scratch: Path) -> None:
        _leave_removed_folder()
        start_template()  # again, if it was killed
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


def _leave_removed_folder() -> None:
    """A worker starts in the server's working folder, which may have been cleaned away too."""
    try:
        Path.cwd()
    except FileNotFoundError:
        os.chdir("/")
