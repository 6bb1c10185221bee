"""The OpenAPI document. msgspec makes the schemas, since Litestar's lose constraints and defaults.

`python -m termfold.api.openapi > openapi/openapi.json` renews the published copy.
"""

import sys
from inspect import getdoc
from typing import Any

import msgspec
from msgspec.structs import FieldInfo

from termfold import __version__
from termfold.analyses import ANALYSES
from termfold.formats.query import option_fields
from termfold.model.files import KINDS, PARTS, Inspection
from termfold.model.operations import Operation
from termfold.model.service import Health, Problem, ServiceInfo
from termfold.render.output import formats_for
from termfold.render.showings import showing_of

Json = dict[str, Any]

_INTRODUCTION = """\
Fold enriched terms and expression dendrograms into a few functional themes.

Every analysis is one `POST`. A JSON body holds its options as fields; any other body takes them as query
parameters. Give each option once. `Accept` or `format` picks the output.
Errors are RFC 9457 problem documents."""
_FILE = {"type": "string", "format": "binary"}
_TABLES = [
    "text/csv",
    "text/tab-separated-values",
    "text/plain",
    "application/vnd.apache.arrow.stream",
    "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
    "application/octet-stream",
]
_PROBLEMS = {
    400: "The body is not the format that it claims to be.",
    401: "This server needs an API key.",
    406: "This result has no such format.",
    408: "The upload stalled.",
    413: "The input is past a limit, or could never fit this server's memory.",
    415: "This operation does not read such a body.",
    422: "The input was read, and something in it is wrong.",
    500: "termfold failed, or the job's worker died.",
    503: "The server is busy or still starting. Try again after `Retry-After` seconds.",
    504: "The job passed the time limit.",
}
_KEYS: list[Json] = [{}, {"bearer": []}, {"api_key": []}]


def openapi_document(prefix: str = "") -> bytes:
    types = [kind for each in ANALYSES.values() for kind in (each.request, each.result)]
    paths: Json = {each.path: {"post": _analysis(each)} for each in ANALYSES.values()}
    paths["/inspect"] = {"post": _inspection()}
    for path, description in _service_paths().items():
        paths.setdefault(path, {})["get"] = description
    document = {
        "openapi": "3.1.0",
        "info": {"title": "termfold", "version": __version__, "description": _INTRODUCTION},
        "servers": [{"url": prefix or "/"}],
        "tags": [{"name": "analyses"}, {"name": "service"}],
        "paths": paths,
        "components": {
            "schemas": _schemas([*types, Inspection, ServiceInfo, Health, Problem])[1],
            "responses": {f"Problem{status}": _problem(status) for status in _PROBLEMS},
            "securitySchemes": {
                "bearer": {"type": "http", "scheme": "bearer"},
                "api_key": {"type": "apiKey", "in": "header", "name": "X-API-Key"},
            },
        },
    }
    return msgspec.json.format(msgspec.json.encode(document), indent=1) + b"\n"


def _analysis(operation: Operation) -> Json:
    outputs: Json = {each.media_type: {"schema": _FILE} for each in formats_for(operation)}
    headers = {
        "Termfold-Warnings": _header("Beside other formats than JSON: the result's `warnings`, as JSON."),
        "Termfold-Unplaced": _header(
            "Beside other formats than JSON: how many inputs are unplaced.", "integer"
        ),
    }
    return {
        "operationId": operation.name,
        "summary": operation.summary,
        "description": getdoc(operation.request),
        "x-inputs": {kind: KINDS[kind] for kind in operation.inputs},
        "tags": ["analyses"],
        "security": _KEYS,
        "parameters": [_parameter(option, operation) for option in option_fields(operation)],
        "requestBody": {
            "required": True,
            "content": {
                "application/json": {
                    "schema": _schema(operation.request),
                    "example": operation.example,
                },
                "multipart/form-data": {"schema": _form(operation.parts)},
                **{media_type: {"schema": _FILE} for media_type in _TABLES},
            },
        },
        "responses": {
            "200": {
                "description": operation.result.__doc__,
                "headers": headers,
                "content": outputs | _json(operation.result),
            },
            **_problems(*_PROBLEMS),
        },
    }


def _inspection() -> Json:
    content = {"multipart/form-data": {"schema": _form(["data"])}, _TABLES[-1]: {"schema": _FILE}}
    return {
        "operationId": "inspect",
        "summary": "Say what kind of file each is, by its content",
        "tags": ["service"],
        "security": _KEYS,
        "requestBody": {"required": True, "content": content},
        "responses": {"200": {"description": "OK", "content": _json(Inspection)}, **_problems(*_PROBLEMS)},
    }


def _parameter(option: FieldInfo, operation: Operation) -> Json:
    schema = _schema(option.type)
    schema.pop("examples", None)  # an API browser would send them as if they were the default
    # A query cannot say null: the parameter is left out instead.
    if choices := schema.pop("anyOf", None):
        (choice,) = (each for each in choices if each != {"type": "null"})
        schema |= choice
    description = schema.pop("description")
    # In prose, since tools send a parameter's `default`, which would contradict an option in the body.
    if option.default not in (None, msgspec.NODEFAULT):
        description += f" Default: `{msgspec.json.encode(option.default).decode()}`."
    outputs = {
        "format": [each.name for each in formats_for(operation)],
        "figure": showing_of(operation.result).figure_names,
    }
    if names := outputs.get(option.name) or schema.get("enum"):
        schema |= {"type": "string", "enum": names}
    return {
        "name": option.encode_name,
        "in": "query",
        "description": description,
        "schema": schema,
    }


def _form(names: list[str]) -> Json:
    parts = {name: _part(name) for name in names}
    return {"type": "object", "properties": parts, "required": ["data"], "additionalProperties": False}


def _part(name: str) -> Json:
    described = {"description": PARTS[name].description}
    if name == "fields":
        return {"type": "string", **described, "default": "{}"}
    return ({"type": "array", "items": _FILE} if PARTS[name].repeats else _FILE) | described


def _service_paths() -> Json:
    def get(name: str, summary: str, content: Json, *problems: int) -> Json:
        responses = {"200": {"description": "OK", "content": content}, **_problems(*problems)}
        return {"operationId": name, "summary": summary, "tags": ["service"], "responses": responses}

    reference = get("reference", "List this server's data and limits", _json(ServiceInfo), 401, 503)
    return {
        "/reference": reference | {"security": _KEYS},
        "/health/live": get("live", "Check that the server answers", _json(Health)),
        "/health/ready": get("ready", "Check that the server takes jobs", _json(Health), 503),
        "/metrics": get("prometheus", "Read the Prometheus series", {"text/plain": {"schema": _schema(str)}}),
    }


def _problem(status: int) -> Json:
    content = {"application/problem+json": {"schema": _schema(Problem)}}
    headers = {"headers": {"Retry-After": _header("Seconds to wait.", "integer")}} if status == 503 else {}
    return {"description": _PROBLEMS[status], "content": content, **headers}


def _problems(*statuses: int) -> Json:
    return {str(status): {"$ref": f"#/components/responses/Problem{status}"} for status in statuses}


def _header(description: str, kind: str = "string") -> Json:
    return {"description": description, "schema": {"type": kind}}


def _json(kind: type) -> Json:
    return {"application/json": {"schema": _schema(kind)}}


def _schema(kind: object) -> Json:
    return _schemas([kind])[0][0]


def _schemas(kinds: list[object]) -> tuple[tuple[Json, ...], Json]:
    return msgspec.json.schema_components(kinds, ref_template="#/components/schemas/{name}")


if __name__ == "__main__":
    sys.stdout.buffer.write(openapi_document())
