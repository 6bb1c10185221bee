"""Text tables, with any of the usual separators."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator
from functools import partial
from itertools import count, islice

from termfold.errors import TooLarge, Unreadable, check_limit
from termfold.formats.tables.cells import is_number
from termfold.formats.tables.grid import HEAD_ROWS, Grid, Row

_LONGEST_LINE = 2**24
_RULE = re.compile(r"(```\w*|[|: ]*---[-|:,; \t]*)\n?")  # a line that only draws, as in Markdown
_MOST_CELLS = 2**17
_MOST_BLANKS = 2**20  # a spreadsheet may save every row of its sheet
_SAMPLE_BYTES, _CHUNK_BYTES = 2**20, 2**22
_LINE_END = re.compile(rb"\r\n?|\n")
csv.field_size_limit(_LONGEST_LINE)  # a term's genes can outgrow the default


def text_grid(file: str, pointer: str, text: bytes, delimiter: str | None = None) -> Grid:
    delimiter = delimiter or _delimiter(text, pointer)
    return Grid(file, pointer, partial(rows_of, text, delimiter, pointer), delimiter=delimiter, text=text)


def lines_of(text: bytes, pointer: str) -> Iterator[str]:
    """The lines of UTF-8 text, whichever of LF, CRLF and CR ends them."""
    stream = io.TextIOWrapper(io.BytesIO(text), encoding="utf-8", errors="replace")
    while line := stream.readline(_LONGEST_LINE):
        if len(line) == _LONGEST_LINE:
            detail = f"A line exceeds the limit of {_LONGEST_LINE:,} characters. Send a table."
            raise TooLarge("limit_exceeded", detail, pointer)
        yield line


def start_of_line(text: bytes, line: int) -> int:
    return max((end.end() for end in islice(_LINE_END.finditer(text), line - 1)), default=0)


def chunks_of(text: bytes, line: int) -> Iterator[tuple[int, bytes]]:
    """The text from one line on, in runs of whole lines, each with the number of its first."""
    start = start_of_line(text, line)
    while start < len(text):
        end = _LINE_END.search(text, start + _CHUNK_BYTES)
        chunk = text[start : end.end() if end else None]
        yield line, chunk
        start += len(chunk)
        line += chunk.count(b"\n") + chunk.count(b"\r") - chunk.count(b"\r\n")


def _delimiter(text: bytes, pointer: str) -> str | None:
    """The separator that gives most lines the same number of cells. None for a single column."""
    lines = list(islice(filter(str.strip, lines_of(text[:_SAMPLE_BYTES], pointer)), HEAD_ROWS))
    lines = [line for line in lines if not line.startswith(("#", "!", "^", "```"))] or lines
    # Other separators also stand inside cells, but tabs do not.
    support: dict[str, float] = {"\t": _support(["\t" in line for line in lines])}
    # Of two that fit alike, the one that comes first in a line wins, as in `GO:0006281;0,01`.
    for mark in sorted(";|,", key=lambda mark: len("".join(lines[-1:]).partition(mark)[0])):
        widths = [len(cells) for cells in csv.reader(lines, delimiter=mark, skipinitialspace=True)]
        spans_header = len(widths) > 1 and 2 < widths[0] == min(widths)  # with too many cells in some rows
        support[mark] = max(_support(_is_commonest(widths)), (len(lines) - 0.5) * spans_header)
    best = max(support, key=support.__getitem__)
    return best if support[best] else " " if _is_spaced(lines) else None


def _is_commonest(widths: list[int]) -> list[bool]:
    counts = Counter(width for width in reversed(widths) if width > 1)
    commonest = max(counts, key=counts.__getitem__, default=0)
    return [width == commonest for width in widths]


def _support(fits: list[bool]) -> int:
    """How many lines fit a separator, or 0 unless most do from the first one on."""
    total = sum(fits)
    return total if total >= min(2, len(fits)) > 0 and 2 * total >= len(fits) - fits.index(True) else 0


def _is_spaced(lines: list[str]) -> bool:
    """Names hold spaces too, so the later lines must be equally long, with quotes or a number."""
    later = [line.strip() for line in lines[len(lines) // 2 :]]
    rows = list(csv.reader(later[:-1] or later, delimiter=" ", skipinitialspace=True))
    widths = {len(cells) for cells in rows}
    is_marked = later[0].startswith('"') if later else False
    return (
        len(widths) == 1
        and 1 not in widths
        and (is_marked or all(any(map(is_number, cells[1:])) for cells in rows))
    )


def rows_of(text: bytes, delimiter: str | None, pointer: str, line: int = 1) -> Iterator[Row]:
    """`line` is the number of the text's first line."""
    record: list[str] = []

    def recorded() -> Iterator[str]:
        for each in lines_of(text, pointer):
            record.append(each)
            yield each.strip(" \n") + "\n" if delimiter == " " else each

    blanks = count(1)
    read = partial(csv.reader, delimiter=delimiter or "\t", skipinitialspace=True)
    try:
        for cells in read(recorded()):
            check_limit(len(cells), _MOST_CELLS, "cells in a line", "Send a narrower table.", pointer)
            rows = [cells]
            # A stray quote must not swallow the rows below it. Between tabs, it is just a character.
            if (
                delimiter == "\t"
                and '"' in record[0]
                and any("\t" in cell and "\n" in cell for cell in cells)
            ):
                rows = [each.split("\t") for each in record]
            elif len(record) > 1:
                next(read(record, strict=True))
            for offset, row in enumerate(rows):
                if any(row := [cell.strip() for cell in row]) and not _RULE.fullmatch(record[offset]):
                    yield Row(line + offset, row)
                else:
                    check_limit(next(blanks), _MOST_BLANKS, "empty lines", "Remove them.", pointer)
            line += len(record)
            record.clear()
    except csv.Error:
        detail = f"Line {line} opens a quote that is not closed. Remove the quote, or close it."
        raise Unreadable("unclosed_quote", detail, f"{pointer}/{line}") from None
