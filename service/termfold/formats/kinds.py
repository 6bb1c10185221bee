"""What kind of file some bytes are, by their content alone."""

import re
from collections.abc import Sequence
from typing import NamedTuple, get_args

import msgspec

from termfold.errors import Invalid, Unreadable, UnsupportedMedia
from termfold.formats.gmt import is_gmt
from termfold.formats.json import json_in, top_level
from termfold.formats.table_kinds import MOST_COLUMNS, NAME, TableClues
from termfold.formats.tables.cells import MISSING, is_number
from termfold.formats.tables.column_names import has_role
from termfold.formats.tables.gene_column import KnownShare
from termfold.formats.tables.grid import Grid, Table, aligned
from termfold.formats.tables.matrices.geo import is_geo
from termfold.formats.tables.sources import grids_of
from termfold.formats.tables.terms.header import header_row
from termfold.formats.tables.terms.ids import has_id, is_term
from termfold.formats.tables.terms.similarity import square_head
from termfold.formats.upload import File
from termfold.model.files import Kind
from termfold.model.limits import Limits
from termfold.model.transfer import TableOptions

_FIRST_CELLS: dict[Kind, tuple[str, ...]] = {
    "ontology": ("format-version:", "[Term]"),
    "annotations": ("!gaf-version", "!gpa-version", "!gpad-version"),
}
_JSON_FIELDS: dict[str, Kind] = {
    "values": "matrix",
    "terms": "terms",
    "ranks": "ranks",
    "gene_results": "gene_results",
    "lists": "genes",
    "genes": "genes",
}
_SEQUENCE = re.compile(r"[A-Za-z*-]{25,}")
_CODE_OR_SENTENCE = re.compile(r"<-|[={}]|\w\(|[a-z][.,!?:]$")


class Guess(NamedTuple):
    kind: Kind
    sure: bool = True  # or else the reader of another kind may try it too


def kind_of(file: File, limits: Limits, known_share: KnownShare, sheet: str | None = None) -> Guess:
    """A workbook is what its most telling sheet is."""
    if text := json_in(file):
        return Guess(_of_json(text, known_share))
    guesses = [_of_grid(grid, known_share) for grid in grids_of(file, "/data", sheet, limits)]
    order = ["terms", "gene_results", "matrix", *get_args(Kind)]
    best = min(guesses, key=lambda each: (each.kind == "unknown", not each.sure, order.index(each.kind)))
    return Guess(best.kind, all(each == best for each in guesses) and best.sure)


def kind_or_unknown(file: File, limits: Limits, known_share: KnownShare) -> Kind:
    try:
        return kind_of(file, limits, known_share).kind
    except (Unreadable, UnsupportedMedia, Invalid):
        return "unknown"


def _of_json(text: bytes, known_share: KnownShare) -> Kind:
    try:
        fields = top_level(text, bare="")
    except (msgspec.DecodeError, RecursionError, UnicodeDecodeError):
        return "unknown"
    if "" in fields:
        names = re.findall(r'"([^"]*)"', bytes(memoryview(fields[""])[:20_000]).decode(errors="replace"))
        return "terms" if "id" in names else _of_names(names, known_share)
    kinds = (kind for name, kind in _JSON_FIELDS.items() if name in fields)
    return next(kinds, "unknown")


def _of_grid(grid: Grid, known_share: KnownShare) -> Guess:
    firsts = [row.cells[0] for row in grid.head[:50]]
    for kind, marks in _FIRST_CELLS.items():
        if any(cell.startswith(marks) for cell in firsts):
            return Guess(kind)
    if is_geo(grid) or firsts[0] in ("#1.2", "#1.3"):
        return Guess("matrix")
    if firsts[0].startswith(">") and any(map(_SEQUENCE.fullmatch, firsts)):
        return Guess("unknown")
    if _is_square(grid):
        return Guess("terms", sure=False)
    if holds_sets(grid, known_share):
        return Guess("gene_sets", sure=False)
    table = _top_of(grid)
    if len(table.header) > 1 and (told := (clues := TableClues(table, known_share)).kind()):
        return Guess(told, clues.bears_out(told))
    lines = [(grid.delimiter or " ").join(filter(None, row.cells[:200]))[:2_000] for row in table.rows]
    kind = _of_names(lines, known_share)
    return Guess(kind, kind == "unknown" or (kind == "terms" and any(map(is_term, lines))))


def _is_square(grid: Grid) -> bool:
    """A row of counts is no header, though the same numbers may stand in a column."""
    if grid.arrow is not None and "similarity" in grid.arrow.column_names:
        return True
    header = square[0].header if (square := square_head(grid)) else []
    return bool(header) and (header[0].lower() in ("", "id") or not any(map(is_number, header)))


def _top_of(grid: Grid) -> Table:
    """The header, if there is one, and the first rows below it."""
    header, known = header_row(grid, TableOptions())
    rows = [row for row in grid.head if not row.cells[0].startswith(("#", "!"))] or grid.head
    top = next((row for row in rows if row.filled > 1), None)
    if (
        (known < 2 or not header or header.filled == 1)
        and top
        and any(has_role(cell, "gene", "sample", "query") for cell in top.cells[:5])
    ):
        header = top
    rows = [row for row in rows if not header or row.line > header.line][:100]
    return Table(grid, aligned(header, rows)[:MOST_COLUMNS], rows)


def holds_sets(grid: Grid, known_share: KnownShare) -> bool:
    """Whether it is GMT, as opposed to a column for each list of genes."""
    if not is_gmt(grid):
        return False
    names, descriptions, genes = ([row.cell(at) for row in grid.head] for at in range(3))
    described = sum(cell in MISSING or " " in cell or "/" in cell or has_id(cell) for cell in descriptions)
    is_described = described > 0.8 * len(names)
    has_header = any(has_role(cell, "gene", "name") for cell in grid.head[0].cells[:3])
    is_ragged = len({len(row.cells) for row in grid.head}) > 1
    return (
        not has_header
        and known_share(names) < 0.5
        and (is_described or (is_ragged and known_share(genes) > 0.5))
    )


def _of_names(lines: Sequence[str], known_share: KnownShare) -> Kind:
    """Names without a table. Those of terms are phrases, and those of genes are not."""
    names = [name for line in lines for name in NAME.findall(line)][:2_000]
    if not names or 3 * sum(any(map(is_term, [line, *NAME.findall(line)])) for line in lines) > len(lines):
        return "terms" if names else "genes"
    words = sum(name.strip(".!?:").isalpha() and name[1:].islower() for name in names)
    if known_share(names) > 0.5 or 3 * words < len(names):
        return "genes"
    if 3 * sum(bool(_CODE_OR_SENTENCE.search(line)) or line.count(" ") > 25 for line in lines) >= len(lines):
        return "unknown"
    return "terms" if 2 * sum(" " in line.replace(", ", ",") for line in lines) >= len(lines) else "genes"
