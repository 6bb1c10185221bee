"""Bodies in and replies out, within bounds of size and time."""

import asyncio
import io
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

from litestar import Request
from litestar.types import Receive, Send

from termfold.api.problems import Stalled
from termfold.errors import TooLarge, check_limit
from termfold.runtime.messages import Reply
from termfold.runtime.pool import Pool
from termfold.runtime.spool import Payload, Spool, size_of

_CHUNK = 2**20
_SLOWEST = 16 * 1024  # bytes per second, so that a trickle cannot hold room for ever


class HungUp(Exception):
    """The caller has gone, or has stopped reading."""


async def receive_body(
    request: Request[Any, Any, Any], receive: Receive, path: Path, pool: Pool, hold: Callable[[int], None]
) -> Payload:
    patience, start = pool.settings.stall_seconds, time.monotonic()
    _check_size(int(request.headers.get("content-length", 0)), 0, pool)
    size, pending, more = 0, bytearray(), True
    with Spool(path) as spool:
        while more:
            try:
                async with asyncio.timeout(patience + min(0, start + size / _SLOWEST - time.monotonic())):
                    message = await receive()
            except TimeoutError:
                raise Stalled("upload_stalled", "The body stopped arriving, or came too slowly.") from None
            if message["type"] != "http.request":
                raise HungUp
            _check_size(size + len(message["body"]), size, pool)
            pending += message["body"]
            size, more = size + len(message["body"]), message["more_body"]
            hold(size)
            if len(pending) >= _CHUNK:
                await asyncio.to_thread(spool.write, pending)
                pending.clear()
        spool.write(pending)
        return spool.finish()


def _check_size(size: int, held: int, pool: Pool) -> None:
    check_limit(size, pool.settings.limits.body_bytes, "bytes of body", "Send less input.")
    if size > (most := pool.sizing.memory // 3):
        detail = f"This server has memory for a body of {most:,} bytes. Send less, or give it more memory."
        raise TooLarge("memory_exceeded", detail)
    pool.admission.check_room(size, held)


async def send_reply(reply: Reply, name: str, send: Send, patience: float) -> None:
    format, body, size = reply.format, reply.body, size_of(reply.body)
    charset = "; charset=utf-8" if format.media_type.startswith("text/") else ""
    headers = reply.headers | {
        "content-type": format.media_type + charset,
        "content-length": str(size),
        "content-disposition": f'inline; filename="{name}{format.suffix}"',
        "vary": "accept",
    }
    encoded = [(name.encode(), value.encode()) for name, value in headers.items()]
    # Opened before the status is sent, after which nobody could be told that the file is gone.
    with io.BytesIO(body) if isinstance(body, bytes) else body.open("rb", buffering=0) as file:
        await send({"type": "http.response.start", "status": 200, "headers": encoded})
        more = True
        while more:
            chunk = file.read(_CHUNK)
            more = bool(chunk) and file.tell() < size
            try:
                async with asyncio.timeout(patience):
                    await send({"type": "http.response.body", "body": chunk, "more_body": more})
            except TimeoutError:
                raise HungUp from None
            await asyncio.sleep(0)  # a fast reader never makes `send` wait
