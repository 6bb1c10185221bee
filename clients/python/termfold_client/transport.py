"""Sending a call. `_Attempts` decides about retries and does no I/O, so that sync and async share it."""

import asyncio
import io
import math
import random
import sys
import time
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from email.utils import parsedate_to_datetime
from typing import Any

import httpx

from .errors import Busy, Unreachable, error_of
from .server import Server as Server

Part = tuple[str, tuple[str, bytes, str]]  # its name, then file name, content and media type

# The service is stateless, so a call that was cut off is as safe to repeat as one that never began.
_CUT_OFF = (httpx.NetworkError, httpx.ConnectTimeout, httpx.RemoteProtocolError)
_FIRST_PAUSE, _LONGEST_PAUSE = 0.5, 30.0


@dataclass(frozen=True)
class Call:
    """A request that can be sent again. Its body is JSON or parts; without either it is a GET."""

    path: str
    query: Mapping[str, Any] = field(default_factory=dict)
    json: bytes | None = None
    parts: Sequence[Part] = ()

    def httpx_request(self) -> dict[str, Any]:
        target = {"url": self.path, "params": self.query}
        if self.parts:
            # A file is sent in pieces. Of plain bytes, httpx copies all that is left after each piece.
            files = [(part, (name, io.BytesIO(data), kind)) for part, (name, data, kind) in self.parts]
            return target | {"method": "POST", "files": files}
        if self.json:
            headers = {"Content-Type": "application/json"}
            return target | {"method": "POST", "content": self.json, "headers": headers}
        return target | {"method": "GET"}


class Reply:
    """Its body is read into one buffer, which a large matrix then uses without a copy."""

    def __init__(self, head: httpx.Response) -> None:
        self.head, self._size = head, 0
        self._buffer: Any = bytearray()
        headers = head.headers
        numpy = sys.modules.get("numpy")  # it asks for huge pages, which fill faster
        if numpy and "Content-Length" in headers and "Content-Encoding" not in headers:
            self._buffer = numpy.empty(int(headers["Content-Length"]), "B").data

    def add(self, piece: bytes) -> None:
        self._buffer[self._size : self._size + len(piece)] = piece
        self._size += len(piece)

    @property
    def body(self) -> memoryview:
        return memoryview(self._buffer)[: self._size]


def send(http: httpx.Client, server: Server, call: Call) -> Reply:
    attempts = _Attempts(server)
    while True:
        with attempts, http.stream(**call.httpx_request()) as response:
            reply = Reply(response)
            for piece in response.iter_bytes():
                reply.add(piece)
            return _checked(reply, server)
        time.sleep(attempts.pause)


async def send_async(http: httpx.AsyncClient, server: Server, call: Call) -> Reply:
    attempts = _Attempts(server)
    while True:
        with attempts:
            async with http.stream(**call.httpx_request()) as response:
                reply = Reply(response)
                async for piece in response.aiter_bytes():
                    reply.add(piece)
                return _checked(reply, server)
        await asyncio.sleep(attempts.pause)


@dataclass
class _Attempts:
    """Swallows the error of an attempt that is worth repeating, and sets the `pause` before the next."""

    server: Server
    failed: int = 0
    pause: float = 0

    def __enter__(self) -> None:
        pass

    def __exit__(self, kind: object, error: BaseException | None, traceback: object) -> bool:
        asked = error.retry_after if isinstance(error, Busy) else 0
        is_passing = isinstance(error, (Busy, *_CUT_OFF)) and asked <= (self.server.timeout or math.inf)
        if is_passing and self.failed < self.server.retries:
            self.pause = asked + min(_FIRST_PAUSE * 2**self.failed, _LONGEST_PAUSE) * random.uniform(0.5, 1)
            self.failed += 1
            return True
        if isinstance(error, httpx.RequestError):
            raise Unreachable(f"No answer from {self.server.address}: {error!r}") from error
        return False


def _checked(reply: Reply, server: Server) -> Reply:
    if reply.head.is_success:
        return reply
    error = error_of(reply.head, reply.body, server)
    if isinstance(error, Busy):
        error.retry_after = _seconds_until(reply.head.headers.get("Retry-After", ""))
    raise error


def _seconds_until(retry_after: str) -> float:
    if retry_after.isdecimal():
        return float(retry_after)
    with suppress(ValueError):
        return max(0, parsedate_to_datetime(retry_after).timestamp() - time.time())
    return 0
