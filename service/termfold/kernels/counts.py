"""Lines of text that end in counts. A general parser takes three times as long over them."""

import numpy as np
from numpy.typing import NDArray

from termfold.kernels.compiled import kernel

Bytes = NDArray[np.uint8]
_LINE_FEED, _RETURN, _QUOTE, _ZERO = b'\n\r"0'
_MOST_DIGITS = 9


def split_counts(
    text: bytes, delimiter: str, before: int, width: int
) -> tuple[bytes, NDArray[np.int32]] | None:
    """Each line's first `before` cells, and the `width` counts that follow. None if any line differs."""
    source = np.frombuffer(text if text.endswith(b"\n") else text + b"\n", np.uint8)
    starts, counts = np.empty_like(source), np.empty((len(source) // (2 * width) + 1, width), np.int32)
    length, rows = _split(source, ord(delimiter), before, starts, counts)
    return (starts[:length].tobytes(), counts[:rows]) if rows else None


@kernel
def _split(
    text: Bytes, delimiter: int, before: int, starts: Bytes, counts: NDArray[np.int32]
) -> tuple[int, int]:
    """Every loop stops at a line feed, which the text ends with."""
    at = length = rows = 0
    width = counts.shape[1]
    while at < len(text):
        cells, quoted = 0, False
        while cells < before:
            byte = text[at]
            if byte == _LINE_FEED:
                return 0, 0
            quoted ^= byte == _QUOTE
            cells += byte == delimiter and not quoted
            starts[length] = byte if cells < before else _LINE_FEED
            at, length = at + 1, length + 1
        row = counts[rows]
        for column in range(width):
            value, first = 0, at
            while text[np.uintp(at)] >= _ZERO and text[np.uintp(at)] < _ZERO + 10:
                value, at = 10 * value + text[np.uintp(at)] - _ZERO, at + 1
            if not 0 < at - first <= _MOST_DIGITS:
                return 0, 0
            if column == width - 1:
                at += text[at] == _RETURN
            if text[np.uintp(at)] != (delimiter if column < width - 1 else _LINE_FEED):
                return 0, 0
            row[column], at = value, at + 1
        rows += 1
    return length, rows
