"""The order in which jobs get workers and memory."""

import asyncio
from contextlib import AsyncExitStack
from types import SimpleNamespace

from termfold.runtime.admission import Admission, Ticket
from termfold.runtime.sizing import Sizing
from termfold.settings import Settings


def play(scenario, workers):
    """Run a scenario on a server with 1,000 bytes. `enter` queues a job, and returns a way to end it."""

    async def run():
        admission = Admission(Sizing(workers, threads=8, memory=1000, kept=0), Settings())
        for number in range(workers + 1):
            admission.offer(SimpleNamespace(number=number, express=number == workers, end_reason=None))

        async def enter(memory, large=True, weight=0):
            ticket, seat = Ticket(memory, large, weight), AsyncExitStack()
            entering = asyncio.create_task(seat.enter_async_context(admission.seat(ticket)))
            await asyncio.sleep(0)

            async def leave():
                await entering
                await seat.aclose()

            return ticket, leave

        await scenario(admission, enter)

    asyncio.run(run())


def test_jobs_run_only_as_memory_allows_and_none_is_starved():
    async def scenario(admission, enter):
        (first, end_first), (huge, end_huge), (modest, end_modest) = [await enter(n) for n in (600, 900, 200)]
        assert admission.running == [first]  # `modest` would fit, but could keep `huge` waiting for ever
        await end_first()
        assert admission.running == [huge]
        await end_huge()
        assert admission.running == [modest]
        await end_modest()
        assert admission.free == 1000

    play(scenario, workers=3)


def test_a_small_job_passes_one_that_holds_all_the_memory():
    async def scenario(admission, enter):
        _, end_huge = await enter(1000)
        small, end_small = await enter(10, large=False)
        assert small.worker.express
        await end_small()
        await end_huge()

    play(scenario, workers=2)


def test_the_express_worker_takes_the_lightest_job_first():
    async def scenario(admission, enter):
        _, end_large = await enter(100)
        (_, end_first), (heavy, end_heavy), (light, end_light) = [
            await enter(10, False, n) for n in (5, 9, 1)
        ]
        await end_first()
        assert (light.worker.express, admission.waiting) == (True, [heavy])
        for end in end_light, end_heavy, end_large:
            await end()

    play(scenario, workers=1)


def test_small_jobs_alone_keep_to_the_regular_workers():
    async def scenario(admission, enter):
        (first, end_first), (second, end_second) = [await enter(10, large=False) for _ in range(2)]
        assert admission.waiting == [second]
        admission.mark_large(first)
        assert second.worker.express
        await end_first()
        await end_second()

    play(scenario, workers=1)


def test_a_lone_job_has_every_core_and_more_jobs_share_them():
    async def scenario(admission, enter):
        shares, endings = [], []
        for _ in range(4):
            endings.append((await enter(10))[1])
            shares.append(admission.threads)
        assert shares == [8, 4, 2, 2]
        for end in endings:
            await end()

    play(scenario, workers=4)
