"""The one place where errors become responses."""

from http import HTTPStatus
from typing import Any

import msgspec
from litestar import Request, Response
from litestar.exceptions import HTTPException

from termfold.errors import Refusal, Unreadable
from termfold.model.service import Problem
from termfold.runtime import series
from termfold.runtime.faults import unexpected

_HEADERS = {
    401: {"www-authenticate": "Bearer"},
    408: {"connection": "close"},
    503: {"retry-after": "2"},
}
# The rest of a refused body is read and dropped, since many clients listen only once they have sent it.
_WORTH_DRAINING = 256 * 2**20


class Unauthorized(Refusal):
    status = 401


class Stalled(Refusal):
    status = 408


class NotFound(Refusal):
    status = 404


class WrongMethod(Refusal):
    status = 405


_ROUTING = {
    each.status: each
    for each in [
        Unreadable("bad_request", "The request's headers are not valid HTTP."),
        NotFound("not_found", "There is no such path. /docs lists the paths."),
        WrongMethod("method_not_allowed", "This path does not take this method. Analyses take POST."),
    ]
}


def problem_response(request: Request[Any, Any, Any], error: Exception) -> Response[bytes]:
    headers = {}
    if isinstance(error, HTTPException) and error.status_code in _ROUTING:
        refusal, headers = _ROUTING[error.status_code], error.headers or {}
    else:
        refusal = error if isinstance(error, Refusal) else unexpected(error)
        request.state.log["trace"] = getattr(refusal, "trace", None)
    status, code, detail, pointer = refusal.status, refusal.code, refusal.detail, refusal.pointer
    if status == 413 and float(request.headers.get("content-length", "inf")) > _WORTH_DRAINING:
        headers = {"connection": "close"}
    request.state.log["code"] = code
    series.PROBLEMS.labels(code).inc()
    problem = Problem(
        type="about:blank",
        title=HTTPStatus(status).phrase,
        status=status,
        code=code,
        detail=detail.encode(errors="replace").decode(),
        pointer=pointer,
        request_id=request.state.log["request_id"],
    )
    return Response(
        msgspec.json.encode(problem),
        status_code=status,
        media_type="application/problem+json",
        headers=headers | _HEADERS.get(status, {}),
    )
