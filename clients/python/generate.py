"""Write the client's types and methods from the OpenAPI document: `python clients/python/generate.py`."""

import json
import subprocess
import sys
import textwrap
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import jinja2

Json = dict[str, Any]

HERE = Path(__file__).parent
DOCUMENT = HERE.parent.parent / "openapi" / "openapi.json"
PACKAGE = HERE / "termfold_client"

SCALARS = {"string": "str", "integer": "int", "number": "float", "boolean": "bool", "null": "None"}
ATTRIBUTES = {"list": "list_name"}  # it would hide the builtin from the other annotations
OUTPUT_OPTIONS = {"format", "figure", "top", "cluster", "width", "show_sparse"}  # those of `Result.save`
MATRIX_FIELDS = {"matrix", "linkage"}
# By the first kind of input that an operation takes: the field that `data` fills, its forms, and a sample.
DATA = {
    "matrix": ("values", "a path, a DataFrame, or rows of numbers with `genes` and `samples`", "counts.tsv"),
    "terms": (
        "terms",
        "a path, a DataFrame, a list, a dict of lists or the result of `enrich`",
        "result.csv",
    ),
    "genes": ("genes", "a path, a DataFrame, a list, a dict of lists or a Series of scores", "genes.txt"),
}


@dataclass
class Field:
    name: str
    annotation: str
    description: str
    default: str | None = None


def annotation(schema: Json, *, sent: bool) -> str:
    """In a result, a choice is a plain `str`, so that a newer server may add to it."""
    if "$ref" in schema:
        return ("models." if sent else "") + name_of(schema)
    if "enum" in schema:
        return f"Literal[{', '.join(map(repr, schema['enum']))}]" if sent else "str"
    if choices := schema.get("anyOf"):
        return " | ".join(annotation(choice, sent=sent) for choice in choices)
    if schema.get("type") == "array":
        return f"{'Iterable' if sent else 'list'}[{annotation(schema['items'], sent=sent)}]"
    if schema.get("type") == "object":
        values = annotation(schema.get("additionalProperties", {}), sent=sent)
        return f"{'Mapping' if sent else 'dict'}[str, {values}]"
    return SCALARS[schema["type"]] if "type" in schema else "Any"


def name_of(reference: Json) -> str:
    return str(reference["$ref"].rpartition("/")[2])


def referenced(schema: Any, schemas: Json) -> Iterator[str]:
    """The types that a schema needs, each after those that it needs itself."""
    if isinstance(schema, dict) and "$ref" in schema:
        yield from referenced(schemas[name_of(schema)], schemas)
        yield name_of(schema)
    elif isinstance(schema, (dict, list)):
        for inner in schema.values() if isinstance(schema, dict) else schema:
            yield from referenced(inner, schemas)


def attribute(name: str, schema: Json, required: bool) -> Field:
    kind = "Matrix" if name in MATRIX_FIELDS else annotation(schema, sent=False)
    default = None if required else repr(schema["default"])
    if name in ATTRIBUTES:
        name, default = ATTRIBUTES[name], f"field(default={default}, name={name!r})"
    return Field(name, kind, schema.get("description", ""), default)


def keyword(name: str, schema: Json, description: str) -> Field:
    """Its default is None, which leaves the choice to the server."""
    kind = "Matrix" if name in MATRIX_FIELDS else annotation(schema, sent=True).removesuffix(" | None")
    if schema.get("default") not in (None, [], {}):
        description += f" Default: {schema['default']}."
    return Field(name, kind, description)


def json_schema(content: Json) -> Json:
    return dict((content.get("application/json") or content["text/plain"])["schema"])


def method(path: str, operation: Json, schemas: Json) -> Json:
    reply = json_schema(operation["responses"]["200"]["content"])
    described = {"name": operation["operationId"], "summary": operation["summary"], "path": path}
    described |= {"result": annotation(reply, sent=True), "schemas": [reply]}
    if "x-inputs" not in operation:
        return described | {"takes_files": "requestBody" in operation}

    content = operation["requestBody"]["content"]
    request = schemas[name_of(json_schema(content))]["properties"]
    options = {
        each["name"]: keyword(each["name"], each["schema"], each["description"])
        for each in operation["parameters"]
        if each["name"] not in OUTPUT_OPTIONS
    }
    main, forms, sample = DATA[next(iter(operation["x-inputs"]))]
    fields = {
        name: keyword(name, schema, schema.get("description", ""))
        for name, schema in request.items()
        if name not in {*options, main, "lists", "terms"}
    }
    parts = {}
    for part, schema in content["multipart/form-data"]["schema"]["properties"].items():
        if part in fields:
            description = f"{fields[part].description} As a file or DataFrame: {schema['description']}"
            parts[part] = Field(part, "Files", description)
        elif part not in ("data", "fields"):
            name = f"{part}_file" if part in options else part
            parts[name] = Field(name, "Files", schema["description"])
    return described | {
        "main": main,
        "manual": operation["description"].split("\n\n"),
        "data": f"{'; or '.join(operation['x-inputs'].values())}. As {forms}.",
        "sample": sample,
        "returns": schemas[name_of(reply)],
        "fields": tuple(fields),
        "parts": tuple(parts),
        "keywords": list((options | fields | parts).values()),
        "schemas": [reply, request],
    }


def sources() -> dict[Path, str]:
    document = json.loads(DOCUMENT.read_bytes())
    schemas = document["components"]["schemas"]
    paths = document["paths"]
    methods = [method(path, operation, schemas) for path in paths for operation in paths[path].values()]
    results = {each["result"].removeprefix("models.") for each in methods if "main" in each}
    models = [
        {
            "name": name,
            "description": schemas[name]["description"],
            "is_result": name in results,
            "attributes": [
                attribute(field, schema, field in schemas[name]["required"])
                for field, schema in schemas[name]["properties"].items()
            ],
        }
        for name in dict.fromkeys(referenced([each["schemas"] for each in methods], schemas))
    ]
    templates = jinja2.Environment(
        loader=jinja2.FileSystemLoader(HERE / "templates"), trim_blocks=True, lstrip_blocks=True
    )
    templates.filters |= {"repr": repr, "wrap": wrap}
    return {
        PACKAGE / name: formatted(
            templates.get_template(f"{name}.jinja").render(models=models, methods=methods)
        )
        for name in ("models.py", "operations.py")
    }


def wrap(text: str, indent: int) -> str:
    return f"\n{' ' * indent}".join(textwrap.wrap(text, 102 - indent))


def formatted(source: str) -> str:
    command = [sys.executable, "-m", "ruff", "format", "--stdin-filename", str(PACKAGE / "generated.py")]
    return subprocess.check_output(command, input=source, encoding="utf-8")


if __name__ == "__main__":
    for path, source in sources().items():
        path.write_text(source, encoding="utf-8")
