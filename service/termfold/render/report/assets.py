"""The styles and the script that a report carries, under a policy that allows exactly them."""

from base64 import b64encode
from collections.abc import Iterable
from functools import cache
from hashlib import sha256
from pathlib import Path

STATIC = Path(__file__).parent / "static"


@cache
def styles() -> tuple[str, ...]:
    names = ("base", "report", "figure", "table", "card")
    return tuple((STATIC / f"{name}.css").read_text("utf-8") for name in names)


@cache
def script() -> str:
    """The modules of `static/`, as esbuild bundled them."""
    return (STATIC.parent / "generated/report.min.js").read_text("utf-8")


def policy(scripts: str, styles: Iterable[str]) -> str:
    return (
        f"default-src 'none'; script-src {scripts}; style-src {' '.join(map(_hash, styles))}; "
        "img-src data: blob:; base-uri 'none'; form-action 'none'"
    )


@cache
def report_policy() -> str:
    """The content security policy of every report, which it also carries itself."""
    return policy(_hash(script()), styles())


def _hash(text: str) -> str:
    return f"'sha256-{b64encode(sha256(text.encode()).digest()).decode()}'"
