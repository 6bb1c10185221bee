"""What can go wrong with a call."""

from typing import TYPE_CHECKING

import httpx
import msgspec

if TYPE_CHECKING:
    from .server import Server


class TermfoldWarning(UserWarning):
    """One of a result's `warnings`, or word that some inputs are unplaced."""


class TermfoldError(Exception):
    """A call gave no result."""


class Unreachable(TermfoldError):
    """The server did not answer."""


class ServiceError(TermfoldError):
    """The server refused. `code` is stable, `detail` says what to do, and `pointer` says where."""

    def __init__(self, status: int, code: str, detail: str, pointer: str | None = None) -> None:
        super().__init__(status, code, detail, pointer)
        self.status, self.code, self.detail, self.pointer = status, code, detail, pointer

    def __str__(self) -> str:
        return f"{self.detail} ({self.code}{f' at {self.pointer}' if self.pointer else ''})"


class InvalidInput(ServiceError):
    """The data or an option is wrong."""


class Unauthorized(ServiceError):
    """The API key is missing or wrong."""


class TooLarge(ServiceError):
    """The input is past a limit of this server."""


class Busy(ServiceError):
    """The server had no room, even after the retries."""

    retry_after: float = 0  # the seconds that it asked us to wait


_BY_STATUS: dict[int, type[ServiceError]] = {
    400: InvalidInput,
    401: Unauthorized,
    403: Unauthorized,
    406: InvalidInput,
    413: TooLarge,
    415: InvalidInput,
    422: InvalidInput,
    429: Busy,
    503: Busy,
}


class _Problem(msgspec.Struct):
    code: str
    detail: str
    pointer: str | None = None


def error_of(response: httpx.Response, body: memoryview, server: "Server") -> ServiceError:
    try:
        problem = msgspec.json.decode(body, type=_Problem)
    except msgspec.DecodeError:  # a proxy's own page
        detail = f"{server.address} answered {response.status_code} {response.reason_phrase}."
        return error_for(response.status_code, "unexpected_reply", server.without_secrets(detail), None)
    return error_for(
        response.status_code, problem.code, server.without_secrets(problem.detail), problem.pointer
    )


def error_for(status: int, code: str, detail: str, pointer: str | None) -> ServiceError:
    return _BY_STATUS.get(status, ServiceError)(status, code, detail, pointer)
