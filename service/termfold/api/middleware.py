"""What every request passes, routed or not: the path prefix, its id, the security headers, log and series."""

import re
import secrets
import time
from collections.abc import Collection
from typing import Any

from litestar.enums import ScopeType
from litestar.types import ASGIApp, Message, Receive, Scope, Send

from termfold.runtime import series
from termfold.runtime.logs import log

# A reply that needs more sets its own.
_HEADERS = {
    b"content-security-policy": b"default-src 'none'; frame-ancestors 'none'",
    b"x-content-type-options": b"nosniff",
    b"x-frame-options": b"DENY",
    b"referrer-policy": b"no-referrer",
    b"cache-control": b"no-store",
}
_METHODS = {"GET", "HEAD", "POST", "OPTIONS"}
_PROBES = {"/health/live", "/health/ready", "/metrics"}
_USABLE_ID = re.compile(rb"[\w-]{8,64}")
HUNG_UP = 499  # nginx's status for a caller that left


def around_every_request(app: ASGIApp, routes: Collection[str], prefix: str) -> ASGIApp:
    async def handle(scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != ScopeType.HTTP:
            return await app(scope, receive, send)
        path = scope["path"]
        # Some proxies strip the prefix and some keep it, and probes do not know it.
        if path.startswith(f"{prefix}/") and path not in routes:
            scope["path"] = path = path.removeprefix(prefix)
        route = path if path in routes else "other"
        method = scope["method"] if scope["method"] in _METHODS else "other"
        request_id = _request_id(scope)
        entry: dict[str, Any] = {
            "request_id": request_id,
            "method": method,
            "route": route,
            "status": HUNG_UP,
        }
        scope["state"]["log"] = entry

        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                entry["status"] = message["status"]
                headers = _HEADERS | {b"x-request-id": request_id.encode()} | dict(message["headers"])
                message["headers"] = list(headers.items())
            await send(message)

        start = time.perf_counter()
        try:
            with series.IN_FLIGHT.track_inprogress():
                await app(scope, receive, send_with_headers)
        finally:
            seconds, status = time.perf_counter() - start, entry["status"]
            series.REQUESTS.labels(route, method, status).inc()
            series.DURATION.labels(route, method).observe(seconds)
            level = "error" if status == 500 else "debug" if route in _PROBES and method != "POST" else "info"
            log(level, "request", **entry, seconds=round(seconds, 4))

    return handle


def _request_id(scope: Scope) -> str:
    """The id that a proxy gave the request, or a new one."""
    given = dict(scope["headers"]).get(b"x-request-id", b"")
    return given.decode() if _USABLE_ID.fullmatch(given) else secrets.token_hex(8)
