"""The output formats: which of them a result has, which one a caller wants, and who writes it."""

import re
import zipfile
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, BinaryIO, cast

from termfold.errors import NotAcceptable
from termfold.formats.json import write_json
from termfold.model.clustering import KappaClustering
from termfold.model.common import Result
from termfold.model.operations import Operation
from termfold.model.outcome import Outcome
from termfold.model.transfer import OutputOptions
from termfold.render import exports, figures
from termfold.render.report import write_report
from termfold.render.showings import showing_of

if TYPE_CHECKING:
    from termfold.render.exports import arrow, cx2, delimited, graphml, xlsx  # noqa: F401
    from termfold.render.figures import choice  # noqa: F401

Writer = Callable[[Outcome[Any], OutputOptions, BinaryIO], object]


@dataclass(frozen=True)
class Format:
    name: str
    media_type: str
    suffix: str
    writer: Writer
    suits: Callable[[type[Result]], object] = lambda result: True
    matrix_as_text: bool = False  # so the limit `text_matrix_terms` holds
    binary: bool = False  # so not for a terminal
    drawing_megabytes: int = 0  # the memory that its figures take

    @property
    def reports(self) -> bool:
        return "html" in self.name.split(",")

    @property
    def file_name(self) -> str:
        """Within a zip archive."""
        return f"result{self.suffix}"

    def __reduce__(self) -> tuple[Callable[[str], "Format"], tuple[str]]:
        return _named, (self.name,)  # workers have the same table


def _json(outcome: Outcome[Result], options: OutputOptions, sink: BinaryIO) -> None:
    write_json(outcome.result, sink)


def _figure(name: str, media_type: str, megabytes: int) -> Format:
    return Format(
        name,
        media_type,
        f".{name}",
        lambda outcome, options, sink: sink.write(figures.choice.draw(outcome, options).save(name)),
        lambda result: showing_of(result).figures,
        binary=name != "svg",
        drawing_megabytes=megabytes,
    )


def _export(load: Callable[[], Callable[[Outcome[Any], BinaryIO], None]]) -> Writer:
    return lambda outcome, _, sink: load()(outcome, sink)


def _has_network(result: type[Result]) -> bool:
    return issubclass(result, KappaClustering)


def _zipped(formats: Sequence[Format]) -> Format:
    """Several formats of one run."""

    def write_all(outcome: Outcome[Result], options: OutputOptions, sink: BinaryIO) -> None:
        with zipfile.ZipFile(sink, "w") as archive:
            for each in formats:
                with archive.open(zipfile.ZipInfo(each.file_name), "w", force_zip64=True) as member:
                    each.writer(outcome, options, cast(BinaryIO, member))

    return Format(
        ",".join(each.name for each in formats),
        "application/zip",
        ".zip",
        write_all,
        lambda result: all(each.suits(result) for each in formats),
        any(each.matrix_as_text for each in formats),
        drawing_megabytes=max(each.drawing_megabytes for each in formats),
    )


_ARROW = "application/vnd.apache.arrow.stream"
_GRAPHML = "application/graphml+xml"
_XLSX = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"

# In order of preference, when `Accept` leaves a choice.
FORMATS = {
    each.name: each
    for each in [
        Format("json", "application/json", ".json", _json, matrix_as_text=True),
        Format("arrow", _ARROW, ".arrows", _export(lambda: exports.arrow.write_arrow), binary=True),
        Format("csv", "text/csv", ".csv", _export(lambda: exports.delimited.write_csv), matrix_as_text=True),
        Format(
            "tsv",
            "text/tab-separated-values",
            ".tsv",
            _export(lambda: exports.delimited.write_tsv),
            matrix_as_text=True,
        ),
        Format(
            "xlsx", _XLSX, ".xlsx", _export(lambda: exports.xlsx.write_xlsx), matrix_as_text=True, binary=True
        ),
        Format("html", "text/html", ".html", write_report, drawing_megabytes=110),
        _figure("svg", "image/svg+xml", 80),
        _figure("png", "image/png", 110),
        _figure("pdf", "application/pdf", 80),
        Format(
            "cx2", "application/vnd.cx2+json", ".cx2", _export(lambda: exports.cx2.write_cx2), _has_network
        ),
        Format("graphml", _GRAPHML, ".graphml", _export(lambda: exports.graphml.write_graphml), _has_network),
    ]
}


def formats_for(operation: Operation) -> list[Format]:
    return [each for each in FORMATS.values() if each.suits(operation.result)]


def negotiate(operation: Operation, name: str | None, accept: str | None) -> Format:
    """The format called `name`, or else the one that the `Accept` header likes best."""
    if name:
        wanted = [_named(name.lower())] if FORMATS.keys() >= set(name.lower().split(",")) else []
    else:
        ranges = _media_ranges((accept or "").strip() or "*/*")
        ranks = {each: _rank(each.media_type, ranges) for each in FORMATS.values()}
        wanted = sorted((each for each in ranks if ranks[each][0] > 0), key=ranks.__getitem__, reverse=True)
    for each in wanted:
        if each.suits(operation.result):
            return each
    offered = ", ".join(each.name if name else each.media_type for each in formats_for(operation))
    asked = f"the format `{name[:40]}`" if name else "any type that `Accept` lists"
    detail = f"{operation.path} cannot answer in {asked}. Choose one of {offered}."
    raise NotAcceptable("unsupported_format", detail, "/format" if name else None)


def write(outcome: Outcome[Result], format: Format, options: OutputOptions, sink: BinaryIO) -> None:
    format.writer(outcome, options, sink)


def _named(name: str) -> Format:
    formats = [FORMATS[each] for each in dict.fromkeys(name.split(","))]
    return _zipped(formats) if formats[1:] else formats[0]


def _media_ranges(accept: str) -> dict[str, float]:
    """The quality of each media range, in the order of the header."""
    ranges = {}
    for item in accept.lower().split(","):
        quality = re.search(r";\s*q=(\d*\.?\d+)", item)
        ranges[item.partition(";")[0].strip()] = float(quality[1]) if quality else 1.0
    return ranges


def _rank(media_type: str, ranges: dict[str, float]) -> tuple[float, int, int]:
    """The most specific range gives the quality (RFC 9110). Ties go to the specific, then the earlier."""
    for vagueness, candidate in enumerate([media_type, media_type.partition("/")[0] + "/*", "*/*"]):
        if candidate in ranges:
            return ranges[candidate], -vagueness, -list(ranges).index(candidate)
    return 0, 0, 0
