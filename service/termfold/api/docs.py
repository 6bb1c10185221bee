"""The OpenAPI document, and Swagger UI from an installed package, so that both work offline."""

from functools import partial
from importlib.metadata import distribution
from pathlib import Path

from litestar.handlers import HTTPRouteHandler

from termfold.api.openapi import openapi_document
from termfold.api.static import static_route

_SWAGGER = Path(str(distribution("swagger-ui-py").locate_file("swagger_ui/static")))
_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data: blob:; "
    "connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
)
_PAGE = """<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>termfold API</title>
<link rel="icon" href="data:,">
<link rel="stylesheet" href="{prefix}/docs/swagger-ui.css">
<main id="api" data-url="{prefix}/openapi.json"></main>
<script src="{prefix}/docs/swagger-ui-bundle.js"></script>
<script src="{prefix}/docs/start.js"></script>
</html>
"""
_START = b"""const domNode = document.getElementById("api");
SwaggerUIBundle({ domNode, url: domNode.dataset.url, deepLinking: true, validatorUrl: null });
"""


def docs_routes(prefix: str) -> list[HTTPRouteHandler]:
    route = partial(static_route, policy=_POLICY)
    return [
        route("/openapi.json", "application/json", lambda: openapi_document(prefix)),
        route("/docs", "text/html", _PAGE.format(prefix=prefix).encode),
        route("/docs/start.js", "text/javascript", lambda: _START),
        route(
            "/docs/swagger-ui-bundle.js", "text/javascript", (_SWAGGER / "swagger-ui-bundle.js").read_bytes
        ),
        route("/docs/swagger-ui.css", "text/css", (_SWAGGER / "swagger-ui.css").read_bytes),
    ]
