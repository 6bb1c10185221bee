"""From an envelope to a typed request."""

import re
from dataclasses import dataclass

import msgspec
from msgspec.structs import replace

from termfold.errors import Invalid
from termfold.formats.envelope import Envelope
from termfold.formats.json import read_json
from termfold.formats.json_errors import explained
from termfold.formats.tables.contents import Contents
from termfold.formats.tables.gene_column import KnownShare
from termfold.formats.tables.gene_lists import read_background, read_gene_lists
from termfold.formats.tables.samples import read_samples
from termfold.formats.tables.terms import read_terms
from termfold.formats.text import text_of
from termfold.model.common import Notice, Request, TableReading, Unplaced
from termfold.model.compression import CompressRequest
from termfold.model.enrichment import EnrichmentOptions
from termfold.model.limits import Limits
from termfold.model.operations import Operation
from termfold.model.outcome import SentRows

_JSON = re.compile(r'\s*(\{|\[\s*["{\]])')


@dataclass(frozen=True)
class Reading:
    request: Request
    unplaced: list[Unplaced]
    warnings: list[Notice]
    tables: list[TableReading]
    sent: SentRows | None


def read_request(
    envelope: Envelope, operation: Operation, limits: Limits, known_share: KnownShare
) -> Reading:
    """`known_share` says what share of some names are genes of the reference data."""
    extra = _json_fields(envelope.fields.data) if envelope.fields else {}
    if (body := _json_body(envelope)) is not None:
        found = Contents()
        body = msgspec.json.encode(_json_fields(body) | extra) if extra else body
    else:
        found = _read_tables(envelope, operation, limits, known_share)
        body = msgspec.json.encode(extra)
    if operation.name == "metrics" and found.tables and "clusterings" not in found.fields | extra:
        detail = "Name the columns that hold your cluster labels with `cluster_columns`."
        raise Invalid("missing_field", detail, "/cluster_columns")
    read = {name: value for name, value in found.fields.items() if name not in extra}
    request = read_json(body, operation.request, read | envelope.options, limits)
    if envelope.background and isinstance(request, EnrichmentOptions):
        request = replace(
            request, background=read_background(envelope.background, limits, known_share, found)
        )
    if envelope.samples and isinstance(request, CompressRequest):
        tracks = read_samples(envelope.samples, request.samples, limits, found)
        request = replace(request, sample_annotations=request.sample_annotations | tracks)
    return Reading(request, found.unplaced, found.warnings, found.tables, found.sent)


def _json_body(envelope: Envelope) -> bytes | None:
    """JSON is known by its type or by its look, since curl sends everything as a form."""
    data = envelope.data[0].data
    start = data[:200].translate(None, b"\0\xef\xbb\xbf\xfe\xff").decode("latin-1")  # no byte-order mark
    if envelope.media_type != "application/json" and not _JSON.match(start):
        return None
    if len(envelope.data) > 1:
        raise Invalid("repeated_part", "A JSON request must be the only `data` part.", "/data")
    if given := [name for name, value in msgspec.structs.asdict(envelope.table).items() if value]:
        raise Invalid("invalid_option", f"`{given[0]}` is for tables, and this body is JSON.", f"/{given[0]}")
    return text_of(data, "/data").encode() if b"\0" in data[:4] else data  # PowerShell writes UTF-16


def _json_fields(data: bytes) -> dict[str, msgspec.Raw]:
    with explained(data):
        return msgspec.json.decode(data, type=dict[str, msgspec.Raw])


def _read_tables(
    envelope: Envelope, operation: Operation, limits: Limits, known_share: KnownShare
) -> Contents:
    wanted = set(operation.request.__struct_fields__)
    if "terms" in wanted:
        return read_terms(envelope.data, envelope.table, wanted, limits)
    if "values" not in wanted:
        return read_gene_lists(envelope.data, envelope.table, limits, known_share)
    from termfold.formats.tables.expression import read_expression

    return read_expression(envelope.data, envelope.table, limits, known_share)
