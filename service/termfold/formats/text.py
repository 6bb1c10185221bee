"""Bytes as text."""

import chardet

from termfold.errors import UnsupportedMedia

_ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252"]
_GLIMPSE = 2**18  # bytes of ASCII, after which more of it tells nothing new


def text_of(data: bytes, pointer: str) -> str:
    telling = _GLIMPSE if data.isascii() else len(data) + 1
    found = chardet.detect(data, max_bytes=telling, include_encodings=_ENCODINGS)
    if found["encoding"] is None:
        detail = f"This file is not text ({found['mime_type']}). Send a text table, xlsx, JSON or Arrow."
        raise UnsupportedMedia("not_text", detail, pointer)
    return data.decode(found["encoding"], errors="replace")
