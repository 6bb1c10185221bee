"""Who runs next, on which worker, and with how much memory.

Regular workers take jobs in order of arrival, as memory allows. While a large job is about, an express worker
with memory of its own takes the jobs that may be small, the lightest first.
"""

import asyncio
import time
from collections.abc import AsyncIterator, Callable, Iterator
from contextlib import asynccontextmanager, contextmanager
from dataclasses import dataclass, field

from termfold.runtime import series
from termfold.runtime.faults import Busy
from termfold.runtime.sizing import EXPRESS_MEMORY, SMALL_BODY, Sizing
from termfold.runtime.worker import Worker
from termfold.settings import Settings


@dataclass(eq=False)
class Ticket:
    """A job's place, first in the queue and then on a worker."""

    memory: int  # what it needs, as far as is known; once it runs, what it has
    large: bool
    weight: int = 0  # a guess at its work before it is read
    arrival: float = field(default_factory=time.monotonic)
    accepted: bool = False  # as a large job, so a full queue no longer refuses it
    worker: Worker | None = None
    called: asyncio.Event = field(default_factory=asyncio.Event)


class Admission:
    def __init__(self, sizing: Sizing, settings: Settings) -> None:
        self._sizing, self._settings = sizing, settings
        self.idle: list[Worker] = []
        self.waiting: list[Ticket] = []
        self.running: list[Ticket] = []
        self._spooled = 0

    @property
    def regular(self) -> list[Ticket]:
        return [each for each in self.running if each.worker and not each.worker.express]

    @property
    def free(self) -> int:
        return self._sizing.memory - self._spooled - sum(each.memory for each in self.regular)

    @property
    def threads(self) -> int:
        """A new job's share of the cores."""
        jobs = len(self.running) + min(len(self.waiting), self._sizing.workers)
        return max(1, self._sizing.threads // jobs)

    def offer(self, worker: Worker) -> None:
        self.idle.append(worker)
        self._dispatch()

    def withdraw(self, worker: Worker) -> None:
        self.idle = [each for each in self.idle if each is not worker]

    @asynccontextmanager
    async def seat(self, ticket: Ticket) -> AsyncIterator[Worker]:
        ticket.called.clear()
        self.waiting = sorted([*self.waiting, ticket], key=lambda each: each.arrival)
        try:
            self._dispatch()
            yield await self._wait(ticket)
        finally:
            worker, ticket.worker = ticket.worker, None
            (self.running if worker else self.waiting).remove(ticket)
            if worker and not worker.end_reason:
                self.idle.insert(0, worker)  # it has the warmest caches
            self._dispatch()

    def mark_large(self, ticket: Ticket) -> None:
        ticket.large = True
        self._dispatch()

    def extend(self, ticket: Ticket, memory: int) -> bool:
        """Raise a running job's memory, if that much is free."""
        if fits := ticket in self.regular and memory - ticket.memory <= self.free:
            ticket.memory = memory
        return fits

    def check_room(self, size: int, held: int) -> None:
        """Large uploads leave half of the memory to the jobs that will make room again, and to small ones."""
        memory = self._sizing.memory
        room = min(self.free, memory // 2 - self._spooled) if size > SMALL_BODY else memory - self._spooled
        if size - held > room:
            raise Busy("busy", "The server has no room for this upload now. Try again shortly.")

    @contextmanager
    def spooling(self) -> Iterator[Callable[[int], None]]:
        """Count the bytes of a request's scratch files, which are memory if the folder is a tmpfs."""
        held = 0

        def hold(size: int) -> None:
            nonlocal held
            self._spooled += size - held
            held = size

        try:
            yield hold
        finally:
            hold(0)
            self._dispatch()

    async def _wait(self, ticket: Ticket) -> Worker:
        alike = sum(each.large == ticket.large for each in self.waiting)
        if not ticket.worker and not ticket.accepted and alike > self._settings.queue:
            raise Busy("busy", "The server's queue is full. Try again shortly.")
        ticket.accepted, start = ticket.accepted or ticket.large, time.monotonic()
        try:
            async with asyncio.timeout(self._settings.queue_seconds):
                await ticket.called.wait()
        except TimeoutError:
            raise Busy("busy", "No worker had room for this job in time. Try again shortly.") from None
        series.QUEUE_WAIT.observe(time.monotonic() - start)
        assert ticket.worker
        return ticket.worker

    def _dispatch(self) -> None:
        for worker in sorted(self.idle, key=lambda each: each.express):
            if ticket := self._next_small() if worker.express else self._next_in_order():
                self.idle.remove(worker)
                self.waiting.remove(ticket)
                ticket.memory = EXPRESS_MEMORY if worker.express else max(ticket.memory, self._spare())
                ticket.worker = worker
                self.running.append(ticket)
                ticket.called.set()

    def _next_in_order(self) -> Ticket | None:
        # Uploads may be all that is in the way, and they would wait for ever behind this job.
        only_uploads = not self.regular and self._spooled <= self._sizing.memory // 2
        if self.waiting and (self.waiting[0].memory <= self.free or only_uploads):
            return self.waiting[0]
        return None

    def _next_small(self) -> Ticket | None:
        if any(each.large for each in [*self.running, *self.waiting]):
            return min(
                (each for each in self.waiting if not each.large), key=lambda each: each.weight, default=None
            )
        return None

    def _spare(self) -> int:
        """A job's need shows only once it is read. With this much in hand, few must be read twice."""
        return min(self.free, self._sizing.memory // (2 * self._sizing.workers))
