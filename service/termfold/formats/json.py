"""JSON to requests, and results to JSON. A matrix passes row by row, never whole as Python floats."""

import re
from codecs import BOM_UTF8
from collections.abc import Mapping
from contextlib import suppress
from functools import cache
from itertools import islice
from typing import Any, BinaryIO, TypeVar

import msgspec
import numpy as np
from msgspec import Raw, Struct
from msgspec.structs import FieldInfo

from termfold.errors import Invalid, check_limit
from termfold.formats.json_errors import explained, invalid_value, unknown_field
from termfold.formats.text import text_of
from termfold.formats.upload import File
from termfold.model.common import Matrix, Request
from termfold.model.limits import Limits
from termfold.model.terms import Term

R = TypeVar("R", bound=Request)

_GENE_FIELDS = {"genes", "lists", "background", "gene_sets", "gene_results", "terms"}
_NO_GENES = {"p_values", "effects", "scores"}
_MATRICES = ("matrix", "values", "linkage")
_JSON = re.compile(r'\s*(\{|\[\s*(["{\]]|[\d.]+\s*,))')
_ROWS = re.compile(rb"[^\[]{0,20}\[\s*\{")
_ARRAY = re.compile(rb"\s*\[")
_NAMED_ARRAY = re.compile(rb'"(?<!\\")\s*:\s*\[')  # each form of `gene_sets` has one per set
# In valid JSON: the next row of a matrix, or the first byte of what stands in a row's place.
_ROW = re.compile(rb"\[[^\]]*\]?|[^\s,]")
_CELLS = msgspec.json.Decoder(list[float | None])

_SPLIT = "Send fewer, or split the request."

# NaN and infinity become null. The hook is for the arrays and scalars of NumPy.
encode_json = msgspec.json.Encoder(enc_hook=lambda value: value.tolist()).encode


def read_json(data: bytes, request_type: type[R], options: Mapping[str, object], limits: Limits) -> R:
    """The request in a JSON body, together with the `options` of the query string."""
    fields = _fields_of(request_type)
    with explained(data):
        body = top_level(
            data,
            bare="genes" if "genes" in fields and not (_ROWS.match(data) and "terms" in fields) else "terms",
        )
        for name in [*body, *options]:
            if name not in fields:
                raise unknown_field(name, list(fields))
        values: dict[str, Any] = {name: _read_field(fields[name], raw, limits) for name, raw in body.items()}
    for name, given in options.items():
        values[name] = _merged(fields[name], given, values.get(name))
    for name, field in fields.items():
        if field.required and values.get(name) is None:
            raise Invalid("missing_field", f"The request needs the field `{name}`.", f"/{name}")
    return request_type(**values)


def json_in(file: File) -> bytes | None:
    """JSON is known by its look, since curl sends everything as a form."""
    start = file.data[:200].translate(None, b"\0\xef\xbb\xbf\xfe\xff").decode("latin-1")  # no byte-order mark
    if not _JSON.match(start):
        return None
    is_utf16 = b"\0" in file.data[:4]  # as PowerShell writes it
    return text_of(file.data, "/data").encode() if is_utf16 else file.data


def write_json(result: Struct | Mapping[str, object], sink: BinaryIO) -> None:
    fields = msgspec.structs.asdict(result) if isinstance(result, Struct) else result
    sink.write(b"{")
    for position, (name, value) in enumerate(fields.items()):
        sink.write(b"," * bool(position) + encode_json(name) + b":")
        if isinstance(value, np.ndarray):
            sink.write(b"[")
            sink.writelines(b"," * bool(index) + encode_json(row) for index, row in enumerate(value))
            sink.write(b"]")
        else:
            sink.write(encode_json(value))
    sink.write(b"}")


@cache
def _fields_of(request_type: type[Request]) -> dict[str, FieldInfo]:
    return {field.name: field for field in msgspec.structs.fields(request_type)}


def top_level(data: bytes, bare: str) -> dict[str, Raw]:
    """The fields of the body, checked for syntax and not yet decoded."""
    text = memoryview(data)[len(BOM_UTF8) * data.startswith(BOM_UTF8) :]
    if _ARRAY.match(text):
        return {bare: msgspec.json.decode(text, type=Raw)}
    try:
        return msgspec.json.decode(text, type=dict[str, Raw])
    except msgspec.ValidationError:
        raise Invalid("invalid_value", f"The body must be a JSON object with `{bare}`.", "") from None


def _read_field(field: FieldInfo, raw: Raw, limits: Limits) -> object:
    if field.name in _MATRICES:
        return _read_matrix(field.name, memoryview(raw), limits)
    _check_size(field.name, raw, limits)
    try:
        return msgspec.json.decode(raw, type=field.type)
    except msgspec.ValidationError as error:
        if field.name in _GENE_FIELDS:
            with suppress(msgspec.ValidationError):
                return msgspec.convert(_numbers_as_genes(msgspec.json.decode(raw), field.name), field.type)
        raise invalid_value(field, error, raw) from None


def _numbers_as_genes(value: object, key: str) -> object:
    """Entrez ids are often numbers."""
    if isinstance(value, dict):
        return {
            name: _numbers_as_genes(each, name if name in _NO_GENES else "genes")
            for name, each in value.items()
        }
    if not isinstance(value, list) or key in _NO_GENES:
        return value
    is_id = (key != "terms" and type(each) in (int, float) and each % 1 == 0 for each in value)
    return [
        str(int(each)) if whole else _numbers_as_genes(each, key)
        for each, whole in zip(value, is_id, strict=True)
    ]


def _merged(field: FieldInfo, given: object, in_body: object) -> object:
    try:
        value = msgspec.convert(given, field.type, strict=False)
    except msgspec.ValidationError as error:
        raise invalid_value(field, error) from None
    if in_body is not None and in_body != value:
        detail = f"`{field.name}` has one value in the body and another in the query. Give it once."
        raise Invalid("conflicting_option", detail, f"/{field.name}")
    return value


def _check_size(name: str, raw: Raw, limits: Limits) -> None:
    """Commas bound the number of values from above, and are counted without building any."""
    commas = _occurrences(b",", memoryview(raw))
    most = limits.memberships + limits.term_rows * len(Term.__struct_fields__)
    check_limit(commas, most, f"values in `{name}`", _SPLIT, f"/{name}")
    if name == "terms" and commas >= limits.term_rows and _ARRAY.match(raw):
        rows = msgspec.json.decode(raw, type=list[Raw])
        check_limit(len(rows), limits.term_rows, "rows of `terms`", _SPLIT, "/terms")
        genes = _occurrences(b",", memoryview(max(rows, key=len))) - len(Term.__struct_fields__)
        check_limit(genes, limits.distinct_genes, "or more genes in one term", _SPLIT, "/terms")
    if name == "gene_sets" and _occurrences(b"[", memoryview(raw)) > limits.gene_sets:
        sets = sum(1 for _ in _NAMED_ARRAY.finditer(raw))
        check_limit(sets, limits.gene_sets, "gene sets", _SPLIT, "/gene_sets")


def _occurrences(byte: bytes, text: memoryview, step: int = 2**20) -> int:
    return sum(bytes(text[start : start + step]).count(byte) for start in range(0, len(text), step))


def _read_matrix(name: str, text: memoryview, limits: Limits) -> Matrix | None:
    if bytes(text[:4]) == b"null":
        return None
    if not _ARRAY.match(text):
        raise Invalid("invalid_value", f"`{name}` must be an array of rows of numbers.", f"/{name}")
    most_rows, most_columns, most_cells, if_wide = (
        (limits.terms, limits.terms, limits.terms**2, _SPLIT)
        if name == "matrix"
        else (limits.genes, limits.samples, limits.cells, "Sum single cells into pseudobulk samples.")
    )
    height = max(_occurrences(b"[", text) - 1, 0)
    check_limit(height, most_rows, f"rows of `{name}`", _SPLIT, f"/{name}")
    matrix = np.empty((0, 0))
    for index, row in enumerate(islice(_ROW.finditer(text, 1, len(text) - 1), height + 1)):
        pointer = f"/{name}/{index}"
        check_limit(row[0].count(b",") + 1, most_columns, f"columns of `{name}`", if_wide, pointer)
        cells = _read_row(name, index, row[0])
        if index == 0:
            check_limit(height * len(cells), most_cells, f"cells of `{name}`", _SPLIT, f"/{name}")
            matrix = np.empty((height, len(cells)))
        if len(cells) != matrix.shape[1]:
            detail = (
                f"Row {index + 1} of `{name}` has {len(cells)} cells, and the first has {matrix.shape[1]}. "
                "Give every row the same length."
            )
            raise Invalid("ragged_rows", detail, pointer)
        matrix[index] = cells
    return matrix


def _read_row(name: str, index: int, row: bytes) -> list[float | None]:
    where, pointer = f"Row {index + 1} of `{name}`", f"/{name}/{index}"
    if not row.startswith(b"["):
        raise Invalid("invalid_value", f"{where} must be an array of numbers.", pointer)
    try:
        return _CELLS.decode(row)
    except msgspec.DecodeError:
        # No cell before the first bad one holds a comma.
        cells = enumerate(row[1:-1].split(b","))
        column, cell = next((column, cell) for column, cell in cells if not _is_number(cell))
        shown = cell.strip()[:40].decode(errors="replace")
        detail = f"{where} has {shown} in cell {column + 1}. Send a finite number, or null if it is missing."
        raise Invalid("not_a_number", detail, f"{pointer}/{column}") from None


def _is_number(cell: bytes) -> bool:
    try:
        return bool(_CELLS.decode(b"[" + cell + b"]"))
    except msgspec.DecodeError:
        return False
