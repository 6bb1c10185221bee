"""The files that come with a request."""

import gzip
import io
import re
import zlib
from dataclasses import dataclass, field
from typing import Any

from termfold.errors import TooLarge, Unreadable

_ENDINGS = re.compile(
    r"(\.(gz|csv|tsv|tab|txt|xlsx?|json|arrows?|obo|gaf|gmt|rnk|map|soft|gct|bgo|sf|annotations|results))+$",
    re.I,
)


@dataclass(frozen=True)
class File:
    name: str  # without folders and endings; it names a list or a source, and is never a path
    data: bytes  # inflated
    opened: dict[object, Any] = field(default_factory=dict, compare=False)  # its grids, decoded once
    path: tuple[str, ...] = ()  # its folders and `name`, to name the samples of files that share that


@dataclass(frozen=True)
class ReferenceFiles:
    """The user's own reference data."""

    obo: File | None = None
    annotations: File | None = None
    gene_ids: File | None = None
    gmt: tuple[File, ...] = ()


def open_file(filename: str, data: bytes, most_bytes: int) -> File:
    """A file as it was sent or saved, perhaps gzipped."""
    *folders, name = (each[:200] for each in re.split(r"[/\\]", filename)[-10:])
    name = _ENDINGS.sub("", name) or name
    return File(name, inflate(data, most_bytes) if is_gzip(data) else data, path=(*folders, name))


def is_gzip(data: bytes) -> bool:
    return data.startswith(b"\x1f\x8b")


def inflate(data: bytes, most_bytes: int) -> bytes:
    """The size of a large file is measured first, so that refusing a bomb costs little memory."""
    try:
        with gzip.open(io.BytesIO(data)) as stream:
            if len(small := stream.read(most_bytes // 64)) < most_bytes // 64:
                return small
            if stream.seek(most_bytes + 1) > most_bytes:
                raise inflated_too_far(most_bytes)
            size = stream.tell()
            stream.seek(0)
            return stream.read(size)
    except (OSError, EOFError, zlib.error) as error:
        raise Unreadable("bad_gzip", f"The gzip data are broken or cut short ({error}).") from None


def inflated_too_far(most_bytes: int) -> TooLarge:
    detail = f"Decompressed, the input exceeds the {most_bytes:,} bytes that the limit leaves for it."
    return TooLarge("limit_exceeded", f"{detail} Send a part of it.")
