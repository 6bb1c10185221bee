"""The page at `/`, and the examples that it offers."""

from functools import cache
from pathlib import Path

from litestar import Response, get
from litestar.handlers import HTTPRouteHandler

from termfold.api.static import static_route
from termfold.render.report import assets

_HERE = Path(__file__).parent


def page_routes() -> list[HTTPRouteHandler]:
    # It shows reports as part of itself, so it has their styles and modules too.
    own = [(_HERE / f"static/{name}.css").read_text("utf-8") for name in ("controls", "page")]
    styles = (*assets.styles(), *own)
    policy = assets.policy("'self'", styles) + "; connect-src 'self'; frame-ancestors 'none'"
    # The modules keep their paths within the package, so that their relative imports hold.
    modules = [
        static_route(
            f"/js/{file.relative_to(_HERE.parents[1]).as_posix()}", "text/javascript", file.read_bytes
        )
        for folder in (_HERE / "static", assets.STATIC)
        for file in folder.glob("*.js")
    ]
    examples = [
        static_route(f"/examples/{file.name}", "text/plain", file.read_bytes)
        for file in sorted((_HERE / "examples").iterdir())
    ]

    # With the usual `no-store`, a browser would drop the page and its result when the user visits another.
    @get("/", sync_to_thread=True)
    def page() -> Response[str]:
        headers = {"content-security-policy": policy, "cache-control": "no-cache"}
        return Response(_page(styles), media_type="text/html", headers=headers)

    return [page, *modules, *examples]


@cache
def _page(styles: tuple[str, ...]) -> str:
    from jinja2 import Template

    return str(Template((_HERE / "page.html").read_text("utf-8"), autoescape=True).render(styles=styles))
