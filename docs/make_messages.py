"""Writes messages.md from the source: `python -m docs.make_messages`."""

import ast
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path

from docs.find_messages import Source

ROOT = Path(__file__).parent.parent
PAGE = ROOT / "docs" / "messages.md"
_TEMPLATE = """# Errors and warnings

Each has a `code`, which is stable, and a `detail` for people, whose words may change. Here ‹name› stands for
a value. The detail of a fault in a table starts with its file and line.
`uv run python -m docs.make_messages` writes this page from the source.

## Errors

The [API](api.md#errors) answers with the status. The client and the library raise an error with the same
status and code, and the command prints the code after the detail. "Client" marks what the client, or the
command with `--url`, finds by itself.

| Code | Status | Detail |
|---|---|---|
{errors}

## Warnings

A result lists them under `warnings`.

| Code | Detail |
|---|---|
{warnings}
"""


def page(service: Iterable[Path], client: Iterable[Path]) -> str:
    source = Source(service)
    errors = [
        (code, str(status), detail)
        for name, status in _refusals(source)
        for code, detail in source.messages(name, ["code", "detail"])
    ]
    found_by_client = Source(client).messages("error_for", ["status", "code", "detail"])
    errors += [(code, "Client", detail) for code, detail in found_by_client]
    return _TEMPLATE.format(
        errors=_rows(errors), warnings=_rows(source.messages("Notice", ["code", "detail"]))
    )


def current_page() -> str:
    service = ROOT / "service" / "termfold"
    own = [file for file in service.rglob("*.py") if not file.is_relative_to(service / "client")]
    return page(own, (ROOT / "clients" / "python" / "termfold_client").glob("*.py"))


def _refusals(
    source: Source, base: str = "Refusal", inherited: int | None = None
) -> Iterator[tuple[str, int]]:
    """Each class below `base`, with its status."""
    for place in source.classes:
        kind = place.path[-1]
        if base not in (ast.unparse(each).rpartition(".")[2] for each in kind.bases):
            continue
        if any(getattr(each, "name", "") == "__init__" for each in kind.body):
            raise place.untold()
        stated = (re.fullmatch(r"status(?:: .*)? = (\d+)", ast.unparse(each)) for each in kind.body)
        if status := next((int(each[1]) for each in stated if each), inherited):
            yield kind.name, status
        elif any(source.messages(kind.name, ["code", "detail"])):
            raise place.untold()
        yield from _refusals(source, kind.name, status)


def _rows(messages: Iterable[tuple[str, ...]]) -> str:
    details = defaultdict(set)
    for code, *status, detail in messages:
        details[f"`{code}`", *status].add(_cell(detail))
    return "\n".join(
        f"| {' | '.join(key)} | {'<br>'.join(sorted(details[key]))} |" for key in sorted(details)
    )


def _cell(text: str) -> str:
    """Outside `code`, Markdown would take some characters for its own."""
    escaped = re.sub(r"(`[^`]*`)|([<*\\])", lambda found: found[1] or f"\\{found[2]}", text)
    return " ".join(escaped.replace("|", "\\|").split())


if __name__ == "__main__":
    PAGE.write_text(current_page(), "utf-8")
