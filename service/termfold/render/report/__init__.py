"""One self-contained, interactive HTML file for any result. Importing this loads nothing heavy."""

from functools import cache
from typing import TYPE_CHECKING, BinaryIO

from termfold.lazy import submodules_of
from termfold.model.common import Result
from termfold.model.outcome import Outcome
from termfold.model.transfer import OutputOptions
from termfold.render.report.assets import STATIC, STYLES, Assets

if not TYPE_CHECKING:
    __getattr__ = submodules_of(__name__)


def write_report(outcome: Outcome[Result], options: OutputOptions, sink: BinaryIO) -> None:
    from termfold.render.report.document import document

    sink.writelines(piece.encode(errors="replace") for piece in document(outcome, options, _assets()))


def report_policy() -> str:
    """The content security policy of every report, which it also carries itself."""
    return _assets().policy()


@cache
def _assets() -> Assets:
    return Assets.of(STATIC / "standalone.js", *STYLES)
