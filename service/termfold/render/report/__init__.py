"""One self-contained, interactive HTML file for any result. Importing this loads nothing heavy."""

from typing import TYPE_CHECKING, BinaryIO

from termfold.lazy import submodules_of
from termfold.model.common import Result
from termfold.model.outcome import Outcome
from termfold.model.transfer import OutputOptions
from termfold.render.report.assets import report_policy

__all__ = ["report_policy", "write_report"]

if not TYPE_CHECKING:
    __getattr__ = submodules_of(__name__)


def write_report(outcome: Outcome[Result], options: OutputOptions, sink: BinaryIO) -> None:
    from termfold.render.report.document import document

    sink.writelines(piece.encode(errors="replace") for piece in document(outcome, options))
