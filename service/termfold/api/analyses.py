"""The route of a job: take the body in, have a worker do the job, and send the reply out."""

import asyncio
import secrets
import shutil
from collections.abc import AsyncIterator, Callable, Coroutine
from contextlib import asynccontextmanager, suppress
from pathlib import Path
from typing import Any
from urllib.parse import parse_qsl

from litestar import Request, post
from litestar.handlers import HTTPRouteHandler
from litestar.types import ASGIApp, Receive, Scope, Send

from termfold.analyses import Analysis
from termfold.api.transfer import HungUp, receive_body, send_reply
from termfold.formats.query import check_names, output_options
from termfold.render.output import FORMATS, negotiate
from termfold.runtime import series
from termfold.runtime.attempts import run_when_admitted
from termfold.runtime.faults import unexpected
from termfold.runtime.messages import Reply, Task
from termfold.runtime.pool import Pool
from termfold.runtime.spool import size_of


def job_route(analysis: Analysis | None, pool: Pool) -> HTTPRouteHandler:
    """Without an analysis, it is /inspect."""
    name = analysis.name if analysis else "inspect"

    @post(analysis.path if analysis else "/inspect", name=name)
    async def job(request: Request[Any, Any, Any]) -> ASGIApp:
        query = parse_qsl(request.scope["query_string"].decode(errors="replace"), keep_blank_values=True)
        format = FORMATS["json"]
        if analysis:
            check_names(query, analysis)
            format = negotiate(analysis, output_options(query).format, request.headers.get("accept"))
        described = request.headers.get("content-type"), request.headers.get("content-encoding")

        async def respond(scope: Scope, receive: Receive, send: Send) -> None:
            with suppress(HungUp):
                async with _scratch(pool) as (folder, hold):
                    body = await receive_body(request, receive, folder / "body", pool, hold)
                    request.state.log.update(format=format.name, bytes_in=size_of(body))
                    series.INPUT_BYTES.labels(name).observe(size_of(body))
                    task = Task(name if analysis else None, format, query, *described, body, folder)
                    reply = await _unless_hung_up(run_when_admitted(task, pool), receive)
                    hold(size_of(body) + size_of(reply.body))
                    request.state.log.update(items=reply.items, bytes_out=size_of(reply.body))
                    series.INPUT_ITEMS.labels(name).observe(reply.items)
                    await send_reply(reply, name, send, pool.settings.stall_seconds)

        return respond

    return job


@asynccontextmanager
async def _scratch(pool: Pool) -> AsyncIterator[tuple[Path, Callable[[int], None]]]:
    folder = pool.scratch / secrets.token_hex(8)
    with pool.admission.spooling() as hold:
        try:
            yield folder, hold
        except OSError as error:
            raise unexpected(error, pool.scratch) from None
        finally:
            if folder.exists():  # in a thread, since freeing a large file would hold up the probes
                await asyncio.to_thread(shutil.rmtree, folder, ignore_errors=True)


async def _unless_hung_up(work: Coroutine[Any, Any, Reply], receive: Receive) -> Reply:
    # After the body, the only message left is that the caller has gone.
    job, gone = asyncio.create_task(work), asyncio.ensure_future(receive())
    try:
        await asyncio.wait([job, gone], return_when=asyncio.FIRST_COMPLETED)
    finally:
        gone.cancel()
        if job.cancel():
            await asyncio.wait([job])
    if job.cancelled():
        raise HungUp
    return job.result()
