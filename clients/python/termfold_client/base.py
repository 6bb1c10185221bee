"""The two clients, without their generated methods."""

from __future__ import annotations

import ssl
from collections.abc import Callable, Coroutine, Mapping
from functools import wraps
from typing import TYPE_CHECKING, Any, Concatenate, Generic, ParamSpec, TypeVar, cast

import httpx

from .calls import Operation, call_of, result_of
from .transport import Server, send, send_async

if TYPE_CHECKING:
    from typing_extensions import Self

T = TypeVar("T")
P = ParamSpec("P")
Http = TypeVar("Http", httpx.Client, httpx.AsyncClient)


class _Connected(Generic[Http]):
    _http_type: type[Http]

    def __init__(
        self,
        url: str = "http://127.0.0.1:8000",
        *,
        api_key: str | None = None,
        timeout: float | None = 600,
        retries: int = 5,
        verify: ssl.SSLContext | bool = True,
    ) -> None:
        """Connect to a termfold service.

        Args:
            url: The service, with its path prefix if it has one.
            api_key: For a service that asks for one.
            timeout: Seconds to wait for a reply.
            retries: How often to try again when the service is busy or cannot be reached.
            verify: An SSL context, for a private certificate authority.
        """
        self._server = Server(url, api_key, timeout, retries, verify)
        self._http: Http = self._http_type(**self._server.httpx_settings())


class BaseClient(_Connected[httpx.Client]):
    _http_type = httpx.Client

    def _run(self, operation: Operation[T], arguments: Mapping[str, Any]) -> T:
        call = call_of(operation, arguments)
        return result_of(operation, send(self._http, self._server, call), self._server, call)

    def close(self) -> None:
        self._http.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


class BaseAsyncClient(_Connected[httpx.AsyncClient]):
    _http_type = httpx.AsyncClient

    async def _run(self, operation: Operation[T], arguments: Mapping[str, Any]) -> T:
        call = call_of(operation, arguments)
        return result_of(operation, await send_async(self._http, self._server, call), self._server, call)

    async def close(self) -> None:
        await self._http.aclose()

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.close()


def asynchronous(
    method: Callable[Concatenate[Any, P], T],
) -> Callable[Concatenate[BaseAsyncClient, P], Coroutine[Any, Any, T]]:
    """A method of `Client` for `AsyncClient`. All that it does is return `self._run(…)`, here a coroutine."""

    @wraps(method)
    async def awaiting(self: BaseAsyncClient, /, *args: P.args, **kwargs: P.kwargs) -> T:
        return await cast(Coroutine[Any, Any, T], method(self, *args, **kwargs))

    return awaiting
