"""The page at `/`, and the examples that it offers."""

from pathlib import Path

from litestar.handlers import HTTPRouteHandler

from termfold.api.static import static_route
from termfold.render.report import assets

_HERE = Path(__file__).parent


def page_routes() -> list[HTTPRouteHandler]:
    # It shows reports as part of itself, so it has their styles and modules too.
    own = [(_HERE / f"static/{name}.css").read_text("utf-8") for name in ("controls", "page")]
    styles = [*assets.styles(), *own]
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
    return [static_route("/", "text/html", lambda: _page(styles), policy), *modules, *examples]


def _page(styles: list[str]) -> bytes:
    from jinja2 import Template

    template = Template((_HERE / "page.html").read_text("utf-8"), autoescape=True)
    return str(template.render(styles=styles)).encode()
