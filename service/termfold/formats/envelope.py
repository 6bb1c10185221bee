"""A request's body, sorted into its files and options, before any of them is read."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from multipart import MultipartError, MultipartSegment, PushMultipartParser, parse_options_header

from termfold.errors import Invalid, Unreadable, UnsupportedMedia, a_few, check_limit, pointer_to
from termfold.formats.names import check_lengths
from termfold.formats.query import Query, check_names, option_fields, option_values, output_options
from termfold.formats.upload import File, ReferenceFiles, inflate, open_file
from termfold.model.common import Request
from termfold.model.files import PARTS, Kind
from termfold.model.limits import Limits
from termfold.model.operations import Operation
from termfold.model.transfer import OutputOptions, TableOptions

_MOST_PARTS = 10_100
_MOST_OPTION_BYTES = 4_096


@dataclass(frozen=True)
class Part:
    name: str
    filename: str | None
    content_type: str | None
    data: bytes


@dataclass(frozen=True)
class Envelope:
    files: Mapping[str, Sequence[File]]  # by part
    media_type: str  # of the first of `data`
    options: dict[str, Any]  # the request's fields that the query gives
    choice: Request
    table: TableOptions
    output: OutputOptions
    kinds: Sequence[Kind] = ()  # of each of `data`, once they are known

    def single(self, part: str) -> File | None:
        return next(iter(self.files[part]), None)

    @property
    def reference_files(self) -> ReferenceFiles:
        return ReferenceFiles(
            self.single("obo"), self.single("annotations"), self.single("gene_ids"), tuple(self.files["gmt"])
        )


def parts_of(
    body: bytes, content_type: str | None, content_encoding: str | None, limits: Limits
) -> list[Part]:
    """The parts of a multipart body. Any other body is one `data` part."""
    encoding = (content_encoding or "identity").strip().lower()
    if encoding in ("gzip", "x-gzip"):
        body = inflate(body, limits.body_bytes)
    elif encoding != "identity":
        detail = f"The Content-Encoding '{a_few([encoding])}' is not supported. Use gzip, or none."
        raise UnsupportedMedia("unsupported_encoding", detail)
    media_type, parameters = parse_options_header(content_type or "")
    if media_type != "multipart/form-data":
        return [Part("data", None, content_type, body)]
    segments: list[tuple[MultipartSegment, list[bytes]]] = []
    try:
        with PushMultipartParser(parameters.get("boundary", ""), max_segment_count=_MOST_PARTS) as parser:
            for event in parser.parse(body):
                if isinstance(event, MultipartSegment):
                    segments.append((event, []))
                elif event:
                    segments[-1][1].append(event)
    except MultipartError as error:
        raise Unreadable("bad_multipart", f"The multipart body cannot be read: {error}.") from None
    return [
        Part(each.name or "", each.filename, each.content_type, b"".join(data)) for each, data in segments
    ]


def open_envelope(parts: Sequence[Part], query: Query, operation: Operation, limits: Limits) -> Envelope:
    # A browser sends an empty part for a file input that was left alone.
    parts = [part for part in parts if part.data or part.filename]
    option_names = {field.name for field in option_fields(operation)}
    options = [part for part in parts if _is_option(part, option_names)]
    query = [*query, *((part.name, part.data.decode(errors="replace")) for part in options)]
    check_names(query, operation)
    files = _files([part for part in parts if not _is_option(part, option_names)], operation, limits)
    if not files["data"]:
        detail = "The request has no data. Send a body, or a multipart part named `data`."
        raise Unreadable("empty_body", detail)
    check_limit(len(files["data"]), limits.lists, "`data` parts", "Send fewer.", "/data")
    table = TableOptions(**option_values(query, TableOptions))
    files["data"] = _renamed(files["data"], table.list_names, limits)
    content_type = next(part.content_type for part in parts if part.name == "data")
    return Envelope(
        files=files,
        media_type=parse_options_header(content_type or "")[0],
        options=option_values(query, operation.request),
        choice=Request(**option_values(query, Request)),
        table=table,
        output=output_options(query),
    )


def _renamed(files: list[File], names: list[str], limits: Limits) -> list[File]:
    """The files past the last name keep their own."""
    check_lengths(names, limits, "/list_names")
    if len(names) > len(files):
        detail = f"`list_names` has {len(names):,} names for {len(files):,} `data` files. Commas part them."
        raise Invalid("invalid_option", detail, "/list_names")
    files = [replace(file, name=name) for file, name in zip(files, names, strict=False)] + files[len(names) :]
    if twice := [name for name, count in Counter(file.name for file in files).items() if count > 1]:
        detail = f"`list_names` gives several files the name '{a_few(twice, 1)}'. Give each its own."
        raise Invalid("invalid_option", detail, "/list_names")
    return files


def _is_option(part: Part, names: set[str]) -> bool:
    """A form field such as `cutoff=0.8`. `annotations` is an option when it is one word, or else a file."""
    is_short = part.filename is None and len(part.data) <= _MOST_OPTION_BYTES
    return part.name in names and is_short and (part.name not in PARTS or len(part.data.split()) == 1)


def open_files(parts: Sequence[Part], limits: Limits) -> Iterator[File]:
    """The limit on bytes is for all of them together."""
    room = limits.body_bytes
    for part in parts:
        yield (file := open_file(part.filename or part.name, part.data, room))
        room = max(room - len(file.data), 0)


def _files(parts: Sequence[Part], operation: Operation, limits: Limits) -> dict[str, list[File]]:
    files: dict[str, dict[str, File]] = {name: {} for name in PARTS}
    for part, file in zip(parts, open_files(parts, limits), strict=True):
        if part.name not in operation.parts:
            offered = ", ".join(operation.parts)
            detail = f"{operation.path} takes no part '{a_few([part.name])}'. Use: {offered}."
            raise Invalid("unknown_part", detail, pointer_to(part.name[:60]))
        siblings = files[part.name]
        if siblings and not PARTS[part.name].repeats:
            raise Invalid("repeated_part", f"Send one `{part.name}` part only.", f"/{part.name}")
        name, serial = file.name, 1
        while name in siblings:
            serial += 1
            name = f"{file.name} {serial}"
        siblings[name] = replace(file, name=name)
    return {part: list(named.values()) for part, named in files.items()}
