"""The headers of a reply that is not JSON: what JSON would have told, and what a browser may do with it."""

import json
from collections.abc import Sequence

from termfold.model.common import Notice, Result
from termfold.render.output import Format
from termfold.render.report import report_policy

_MOST_BYTES = 3_000  # by default, nginx takes 4 kB of headers in all
_SVG_POLICY = "default-src 'none'; style-src 'unsafe-inline'; img-src data:; frame-ancestors 'none'"


def reply_headers(format: Format, result: Result) -> dict[str, str]:
    if format.name == "json":
        return {}
    headers = {
        "termfold-warnings": warnings_header(result.warnings),
        "termfold-unplaced": str(len(result.unplaced)),
    }
    if format.name == "html":
        headers["content-security-policy"] = report_policy()
    if format.name == "svg":
        headers["content-security-policy"] = _SVG_POLICY
    return headers


def warnings_header(warnings: Sequence[Notice]) -> str:
    """The warnings as JSON in ASCII. The longest details are cut short first, and codes are dropped last."""
    count, width = min(len(warnings), 50), _MOST_BYTES
    while True:
        shown = [(each.code, each.detail) for each in warnings[:count]]
        text = json.dumps(
            [{"code": code, "detail": detail[:width] + "…" * (len(detail) > width)} for code, detail in shown]
        )
        if len(text) <= _MOST_BYTES:
            return text
        count, width = count - (width == 0), width * 3 // 4
