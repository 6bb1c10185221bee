"""From the arguments of a method to the call that carries them, and from the reply to a result."""

import warnings
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any, Generic, TypeVar, cast

import msgspec

from . import arrow, frames
from .errors import TermfoldError, TermfoldWarning
from .frames import text, texts
from .results import Origin, Result, Service
from .transport import Call, Part, Reply, Server
from .uploads import Files, are_files, arrow_part, json_part, parts_of

T = TypeVar("T")
Fields = dict[str, Any]

# Also ids, genes, terms or rows of numbers, or the result of `enrich` or `similarity`.
Data = Files | Result | None

_FIELD_FORMS: dict[str, Callable[[Any], Any]] = {
    "genes": texts,
    "samples": texts,
    "background": texts,
    "clusterings": dict,  # of a DataFrame too, which has one in each column
}


@dataclass(frozen=True)
class Operation(Generic[T]):
    path: str
    result: type[T]
    main: str | None = None  # the field that `data` fills
    fields: tuple[str, ...] = ()  # the other fields that hold data
    parts: tuple[str, ...] = ()  # the keywords that take files


def call_of(operation: Operation[Any], arguments: Mapping[str, Any]) -> Call:
    if operation.main is None:
        return Call(operation.path, parts=parts_of("data", arguments["data"]) if "data" in arguments else ())
    if arguments.get("ranks") is not None and arguments["data"] is None:
        arguments = {**arguments, "data": arguments["ranks"], "ranks": None, "kind": "ranks"}
    query: dict[str, Any] = {"format": "arrow"} if arrow.suits(operation.result) else {}
    fields: Fields = {}
    files: list[Part] = []
    for name, value in arguments.items():
        if value is None or name in ("self", "data"):
            continue
        if name in operation.parts and (name not in operation.fields or are_files(value)):
            files += parts_of(name.removesuffix("_file"), value)
        elif name in operation.fields:
            fields[name] = _FIELD_FORMS[name](value) if name in _FIELD_FORMS else value
        elif isinstance(value, Iterable) and not isinstance(value, str):
            query[name] = list(value) or ""
        else:
            query[name] = value

    tables, fields = _main_input(operation, arguments["data"], fields)
    json = msgspec.json.encode(fields, enc_hook=_plain)
    if not tables and not files:
        return Call(operation.path, query, json=json)
    if fields:
        files.append(json_part("fields" if tables else "data", json))
    return Call(operation.path, query, parts=tables + files)


def result_of(operation: Operation[T], reply: Reply, server: Server, call: Call) -> T:
    result: Any
    try:
        if operation.result is str:
            result = str(reply.body, "utf-8")
        elif reply.head.headers.get("Content-Type") == arrow.MEDIA_TYPE:
            result = arrow.read_similarity(reply.body, operation.result)
        else:
            result = msgspec.json.decode(reply.body, type=operation.result)
    except msgspec.DecodeError as error:
        raise TermfoldError(f"The reply of {operation.path} is not that of termfold: {error}") from None
    return cast(T, finished(result, Service(server, call)))


def finished(result: T, origin: Origin) -> T:
    if isinstance(result, Result):
        # Not a field, so that the key and the input are never compared, pickled or encoded with the result.
        vars(result)["origin"] = origin
        for note in result.notes():
            warnings.warn(note, TermfoldWarning, stacklevel=5)
    return result


def _main_input(operation: Operation[Any], data: Any, fields: Fields) -> tuple[list[Part], Fields]:
    """The `data` parts, and the fields that are left to travel as JSON."""
    takes_genes = operation.main == "genes" and not _is_result(data)
    if "matrix" in operation.fields and frames.is_square(data):
        data, fields["matrix"] = data.index, data
    elif _is_result(data):
        if "matrix" in operation.fields and hasattr(data, "matrix"):
            fields["matrix"] = data.matrix
        data = _terms_of(data)
    elif operation.main == "values" and frames.is_frame(data):
        data = frames.with_entrez_index(data, "gene")
    elif takes_genes and frames.has_fractions(data):  # unnamed, since they may still number the rows
        data = frames.with_entrez_index(data, "")
    elif isinstance(data, Iterator) and not are_files(data):
        data = list(data)
    if takes_genes:
        data = frames.with_rankings_as_files(data)

    if data is None:
        return [], fields
    if are_files(data):
        if frames.has_labels(fields.get("matrix")):
            raise TypeError("A matrix with labels goes with a list of terms, or stands alone.")
        return parts_of("data", data), fields
    if operation.main == "values":
        if table := arrow.of_expression(data, fields.get("genes"), fields.get("samples")):
            return [arrow_part("data", table)], _without(fields, "genes", "samples")
        return [], fields | {"values": data}
    is_genes = takes_genes and not _holds_terms(data)
    if isinstance(data, Mapping) and is_genes:
        return [], fields | {"lists": {str(name): texts(genes) for name, genes in data.items()}}
    if isinstance(data, Mapping):
        terms = [_as_dict(term) | {"list": str(name)} for name in data for term in _terms(data[name])]
        return [], fields | {"terms": terms}
    if is_genes:
        return [], fields | {"genes": texts(data)}

    terms = _terms(data)
    if frames.has_labels(fields.get("matrix")):
        fields["matrix"] = frames.reordered(fields["matrix"], [_as_dict(term)["id"] for term in terms])
    if "matrix" in fields and (table := arrow.of_similarity(terms, fields["matrix"])):
        return [arrow_part("data", table)], _without(fields, "matrix")
    return [], fields | {"terms": terms}


def _holds_terms(data: Any) -> bool:
    """Records, as opposed to plain names."""
    first = next(iter(data.values() if isinstance(data, Mapping) else data), None)
    if isinstance(data, Mapping):
        return _is_result(first) or (isinstance(first, list) and _holds_terms(first))
    return isinstance(first, (dict, msgspec.Struct))


def _is_result(value: Any) -> bool:
    """Also one of the library, whose classes are its own."""
    return isinstance(value, msgspec.Struct) and hasattr(value, "provenance")


def _terms_of(result: Result) -> list[Any]:
    terms = getattr(result, "terms", None)
    if terms is None or hasattr(result, "clusters"):
        raise TypeError("Only the result of `enrich` or `similarity` can be sent on. Use `to_pandas()`.")
    return list(terms)


def _terms(items: Any) -> list[Any]:
    items = _terms_of(items) if _is_result(items) else items
    return [item if isinstance(item, (dict, msgspec.Struct)) else text(item) for item in items]


def _as_dict(term: Any) -> Fields:
    return {"id": term} if isinstance(term, str) else dict(msgspec.to_builtins(term, enc_hook=_plain))


def _without(fields: Fields, *names: str) -> Fields:
    return {name: value for name, value in fields.items() if name not in names}


def _plain(value: Any) -> Any:
    """What NumPy and pandas hold, as lists and numbers."""
    if hasattr(value, "tolist"):
        return value.tolist()
    if frames.is_frame(value):
        return value.to_numpy().tolist()
    if isinstance(value, Iterable):
        return list(value)
    raise TypeError(f"A {type(value).__name__} cannot be sent.")
