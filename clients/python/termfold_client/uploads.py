"""Files and tables as the parts of a multipart body."""

from collections import Counter
from collections.abc import Iterable, Mapping
from io import IOBase
from itertools import takewhile
from os import PathLike
from pathlib import Path
from typing import Any

import msgspec

from . import arrow, frames
from .transport import Part

# A path, an open file, bytes, a DataFrame or an Arrow table. For several, a list of them or a dict by name.
Files = str | PathLike[str] | Iterable[Any] | arrow.Table

_BYTES = "application/octet-stream"


def are_files(value: Any) -> bool:
    """Whether it travels as parts. In a list, a string is an id and never a path."""
    if isinstance(value, Mapping):
        return any(map(_is_file, value.values()))
    if isinstance(value, (list, tuple)):
        return bool(value) and not isinstance(value[0], str) and _is_file(value[0])
    return _is_file(value)


def parts_of(part: str, files: Any) -> list[Part]:
    if isinstance(files, Mapping):
        # The server takes a name from what follows the last slash.
        names = [str(name).replace("/", "_").replace("\\", "_") for name in files]
        return [_part(part, file, name) for name, file in zip(names, files.values(), strict=True)]
    files = [files] if _is_file(files) else list(files)
    if all(isinstance(file, (str, PathLike)) for file in files):
        return [_part(part, file, name) for name, file in zip(names_of(files), files, strict=True)]
    return [_part(part, file) for file in files]


def names_of(files: Iterable[str | PathLike[str]]) -> list[str]:
    """Files that share a name, as Salmon's do, are sent with the folders that tell them apart."""
    paths = [Path(file).expanduser() for file in files]
    counts = Counter(path.name for path in paths)
    folders = {path: path.parent.resolve().parts for path in paths if counts[path.name] > 1}
    shared = sum(1 for _ in takewhile(lambda names: len({*names}) == 1, zip(*folders.values(), strict=False)))
    return ["/".join([*folders.get(path, ())[shared:], path.name]) for path in paths]


def json_part(part: str, json: bytes) -> Part:
    return part, ("request.json", json, "application/json")


def arrow_part(part: str, table: arrow.Table, name: str = "table") -> Part:
    return part, (name, arrow.write(table), arrow.MEDIA_TYPE)


def _is_file(value: Any) -> bool:
    is_table = hasattr(value, "__arrow_c_stream__") and len(getattr(value, "shape", "..")) == 2
    return isinstance(value, (str, PathLike, bytes, IOBase)) or frames.is_frame(value) or is_table


def _part(part: str, file: Any, name: str | None = None) -> Part:
    if isinstance(file, (str, PathLike)):
        path = Path(file).expanduser()
        return part, (name or path.name, path.read_bytes(), _BYTES)
    name = name or part
    if isinstance(file, (bytes, IOBase)):
        content = file if isinstance(file, bytes) else file.read()
        return part, (name, content.encode() if isinstance(content, str) else content, _BYTES)
    if frames.is_frame(file):
        frame = frames.tidy(file)
        if part == "data" and arrow.is_installed():
            return arrow_part(part, arrow.of_frame(frame), name)
        return part, (name, frame.to_csv(index=False).encode(), "text/csv")
    if _is_file(file):
        return arrow_part(part, file, name)
    items = list(file)
    if any(isinstance(item, (dict, msgspec.Struct)) for item in items):
        raise TypeError(f"Beside files, {name!r} must be a file, a DataFrame or a list of ids.")
    return part, (name, "\n".join(frames.texts(items)).encode(), "text/plain")
