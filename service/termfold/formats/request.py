"""From an envelope to a typed request."""

from dataclasses import replace
from itertools import islice

import msgspec

from termfold.errors import Invalid
from termfold.formats.envelope import Envelope
from termfold.formats.json import json_in, read_json
from termfold.formats.json_errors import explained
from termfold.formats.kinds import Guess, kind_of
from termfold.formats.names import check_request
from termfold.formats.tables.contents import Contents
from termfold.formats.tables.gene_column import KnownShare
from termfold.formats.tables.genes.read import read_background, read_gene_lists
from termfold.formats.tables.matrices.samples import read_samples
from termfold.formats.tables.terms.ids import is_term
from termfold.formats.tables.terms.read import read_terms
from termfold.formats.upload import File
from termfold.model.common import Request
from termfold.model.compression import CompressRequest
from termfold.model.enrichment import EnrichmentOptions
from termfold.model.files import KINDS, PARTS, Kind
from termfold.model.limits import Limits
from termfold.model.operations import Operation
from termfold.model.terms import Term
from termfold.model.themes import ThemesRequest

_PART_OF = {part.holds: name for name, part in PARTS.items() if part.holds}
_WHERE: dict[Kind, str] = {
    "terms": "Send it to /themes.",
    "matrix": "Send it to /dendrogram/compress.",
    "gene_results": "Send it to /themes.",
    "ranks": "Send it to /themes.",
    **{kind: f"Send it as the part `{name}`." for kind, name in _PART_OF.items()},
}


def sorted_by_kind(
    envelope: Envelope, operation: Operation, limits: Limits, known_share: KnownShare, found: Contents
) -> Envelope:
    """With the kind of each `data` file, and with those that only go with the others as their own parts."""
    data, table = envelope.files["data"], envelope.table
    if table.kind or (len(data) == 1 and _json_body(envelope)):
        return replace(envelope, kinds=[table.kind or operation.inputs[0]] * len(data))
    guesses = [kind_of(file, limits, known_share, table.sheet) for file in data]
    kinds = [each.kind for each in guesses]
    files = {part: [] if part == "data" else list(its) for part, its in envelope.files.items()}
    # Gene sets beside terms are more terms, and a table of ids is a gene list unless there are annotations.
    main = {
        "gene_sets": "terms" in kinds,
        "gene_ids": not files["annotations"] and not {"annotations", "matrix"} & {*kinds},
    }
    kept, named = [], any(msgspec.structs.astuple(msgspec.structs.replace(table, list_names=[])))
    for file, guess in zip(data, guesses, strict=True):
        kind = guess.kind
        part = _PART_OF.get(kind, "data")
        is_free = part in operation.parts and (PARTS[part].repeats or not files[part])
        if part != "data" and is_free and not main.get(kind) and {*kinds} & {*operation.inputs}:
            found.warn("file_role", f"'{file.name}' is {KINDS[kind]}, and was read as that.")
            files[part].append(file)
        else:
            files["data"].append(file)
            kept.append(_read_as(file, guess, operation, named=named))
    return replace(envelope, files=files, kinds=kept)


def _read_as(file: File, guess: Guess, operation: Operation, named: bool) -> Kind:
    """A user who has `named` a column knows better. Any table of genes may hold a list, or a matrix."""
    if (kind := guess.kind) in operation.inputs:
        return kind
    if named or not guess.sure or {kind, operation.inputs[0]} <= {"genes", "gene_results", "ranks", "matrix"}:
        return operation.inputs[0]
    if kind == "unknown":
        raise Invalid("unknown_kind", f"'{file.name}': these are {KINDS[kind]}.", "/data")
    detail = (
        f"'{file.name}' is {KINDS[kind]}. {_WHERE.get(kind, '')} {operation.path} takes {operation.takes}."
    )
    raise Invalid(
        "not_genes" if kind == "terms" else "wrong_kind",
        f"{detail} If it is that, set kind={operation.inputs[0]}.",
        "/data",
    )


def read_request(
    envelope: Envelope, operation: Operation, limits: Limits, known_share: KnownShare, found: Contents
) -> Request:
    """`known_share` says what share of some names are genes of the reference data."""
    extra = _json_fields(file.data) if (file := envelope.single("fields")) else {}
    if (body := _json_body(envelope)) is not None:
        body = msgspec.json.encode(_json_fields(body) | extra) if extra else body
    else:
        _read_tables(envelope, operation, limits, known_share, found)
        body = msgspec.json.encode(extra)
    if operation.name == "metrics" and found.tables and "clusterings" not in found.fields | extra:
        detail = "Name the columns that hold your cluster labels with `cluster_columns`."
        raise Invalid("missing_field", detail, "/cluster_columns")
    read = {name: value for name, value in found.fields.items() if name not in extra}
    request = read_json(body, operation.request, read | envelope.options, limits)
    if isinstance(request, ThemesRequest) and not found.tables:
        _ids_as_terms(request)
    if (file := envelope.single("background")) and isinstance(request, EnrichmentOptions):
        request.background = read_background(file, limits, known_share, found)
    if isinstance(request, CompressRequest):
        from termfold.formats.tables.matrices.transcripts import check_rows_are_genes

        check_rows_are_genes(request, known_share, found)
    if (file := envelope.single("samples")) and isinstance(request, CompressRequest):
        request.sample_annotations |= read_samples(file, request.samples, limits, found)
    check_request(request, limits)
    return request


def _ids_as_terms(request: ThemesRequest) -> None:
    """A client sends any list of names as genes."""
    lists: dict[str | None, list[str]] = {None: request.genes} if request.genes else {}
    lists |= (request.lists or {}).items()
    names = [name for each in islice(lists.values(), 20) for name in each[:20]]
    if 2 * sum(map(is_term, names)) > len(names) and not request.terms:
        request.terms = [Term(id=id_, list_name=name) for name, ids in lists.items() for id_ in ids]
        request.genes = request.lists = None


def _json_body(envelope: Envelope) -> bytes | None:
    first, *others = envelope.files["data"]
    if not (body := json_in(first) or (first.data if envelope.media_type == "application/json" else None)):
        return None
    if others:
        raise Invalid("repeated_part", "A JSON request must be the only `data` part.", "/data")
    given = [
        name for name, value in msgspec.structs.asdict(envelope.table).items() if value and name != "kind"
    ]
    if given:
        raise Invalid("invalid_option", f"`{given[0]}` is for tables, and this body is JSON.", f"/{given[0]}")
    return body


def _json_fields(data: bytes) -> dict[str, msgspec.Raw]:
    with explained(data):
        return msgspec.json.decode(data, type=dict[str, msgspec.Raw])


def _read_tables(
    envelope: Envelope, operation: Operation, limits: Limits, known_share: KnownShare, found: Contents
) -> None:
    files, kind = envelope.files["data"], envelope.kinds[0]
    if kind not in operation.inputs:
        raise Invalid("invalid_option", f"{operation.path} takes {operation.takes}.", "/kind")
    if "terms" in envelope.kinds and len(set(envelope.kinds)) > 1:
        are_terms = [each == "terms" for each in envelope.kinds]
        terms, genes = files[are_terms.index(True)].name, files[are_terms.index(False)].name
        raise Invalid(
            "genes_or_terms", f"'{terms}' holds terms and '{genes}' genes. Send each kind by itself.", "/data"
        )
    if kind == "terms":
        read_terms(files, envelope.table, set(operation.request.__struct_fields__), limits, found)
    elif kind == "matrix":
        from termfold.formats.tables.matrices.read import read_expression

        read_expression(files, envelope.single("gene_ids"), envelope.table, limits, known_share, found)
    else:
        read_gene_lists(files, envelope.table, limits, known_share, found)
