"""The Litestar application."""

from collections.abc import Callable

from litestar import Litestar, Response, Router, get, route
from litestar.handlers import HTTPRouteHandler
from litestar.response import Redirect
from litestar.types import ASGIApp
from prometheus_client import CONTENT_TYPE_PLAIN_0_0_4, generate_latest

from termfold.analyses import ANALYSES
from termfold.api.analyses import job_route
from termfold.api.docs import docs_routes
from termfold.api.keys import key_guards
from termfold.api.middleware import around_every_request
from termfold.api.page import page_routes
from termfold.api.problems import problem_response
from termfold.model.service import Health, ServiceInfo
from termfold.runtime.faults import Busy
from termfold.runtime.pool import Pool


def create_app(pool: Pool, is_stopping: Callable[[], bool], stop: Callable[[], None]) -> ASGIApp:
    prefix = pool.settings.path_prefix

    @get("/reference")
    async def reference() -> ServiceInfo:
        return pool.check_ready()

    @route("/health/live", http_method=["GET", "HEAD"])
    async def live() -> Health:
        return Health()

    @route("/health/ready", http_method=["GET", "HEAD"])
    async def ready() -> Health:
        pool.check_ready()
        if is_stopping():
            raise Busy("stopping", "The server is shutting down.")
        return Health()

    @get("/metrics")
    async def prometheus() -> Response[bytes]:
        return Response(generate_latest(), headers={"content-type": CONTENT_TYPE_PLAIN_0_0_4})

    analyses = [job_route(analysis, pool) for analysis in [*ANALYSES.values(), None]]
    guarded = Router("/", route_handlers=[reference, *analyses], guards=key_guards(pool.settings.api_keys))
    app = Litestar(
        [guarded, live, ready, prometheus, *docs_routes(prefix), *page_routes(), *_to_page(prefix)],
        lifespan=[pool.running(stop)],
        exception_handlers={Exception: problem_response},
        openapi_config=None,
        logging_config=None,
    )
    return around_every_request(app, {each.path for each in app.routes}, prefix)


def _to_page(prefix: str) -> list[HTTPRouteHandler]:
    """The page's links are relative, so its address must end in a slash."""

    @get(prefix or "/")
    async def to_page() -> Redirect:
        return Redirect(f"{prefix}/")

    return [to_page] if prefix else []
