"""What kind of file some bytes are, by their content alone."""

import re
from collections.abc import Callable, Sequence
from typing import NamedTuple, get_args

import msgspec

from termfold.errors import Invalid, Unreadable, UnsupportedMedia
from termfold.formats.gmt import is_gmt
from termfold.formats.json import json_in, top_level
from termfold.formats.tables.cells import MISSING, is_number, number
from termfold.formats.tables.column_names import has_role, split_list
from termfold.formats.tables.gene_column import KnownShare
from termfold.formats.tables.geo import is_geo
from termfold.formats.tables.grid import Grid, Table, aligned
from termfold.formats.tables.similarity import square_head
from termfold.formats.tables.sources import grids_of
from termfold.formats.tables.term_header import header_row
from termfold.formats.tables.term_ids import has_id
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
_GENE_ID = re.compile(r"(HGNC|MGI|RGD|SGD|ZFIN|GeneID|Entrez|NCBIGene|UniProtKB):", re.I)
_SET_NAME = re.compile(r"(HALLMARK|GO[A-Z]{2}|GO|HP|KEGG|REACTOME|WP|BIOCARTA|PID)_[A-Z0-9]\w+", re.I)
_TERM_HEADER = re.compile(r"term|pathway|gene.?set|^go\b|^go.?id|categor|function|^set", re.I)
_SEQUENCE = re.compile(r"[A-Za-z*-]{25,}")
_CODE_OR_SENTENCE = re.compile(r"<-|[={}]|\w\(|[a-z][.,!?:]$")
_NAME = re.compile(r"[^\s,;|\"'()\[\]]+")
_MOST_COLUMNS = 40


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


def is_term(text: str) -> bool:
    return (has_id(text) and not _GENE_ID.match(text)) or bool(_SET_NAME.fullmatch(text))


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
    if len(table.header) > 1 and (told := (columns := _Columns(table, known_share)).kind()):
        return Guess(told, columns.bears_out(told))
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
    return Table(grid, aligned(header, rows)[:_MOST_COLUMNS], rows)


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
    names = [name for line in lines for name in _NAME.findall(line)][:2_000]
    if not names or 3 * sum(any(map(is_term, [line, *_NAME.findall(line)])) for line in lines) > len(lines):
        return "terms" if names else "genes"
    words = sum(name.strip(".!?:").isalpha() and name[1:].islower() for name in names)
    if known_share(names) > 0.5 or 3 * words < len(names):
        return "genes"
    if 3 * sum(bool(_CODE_OR_SENTENCE.search(line)) or line.count(" ") > 25 for line in lines) >= len(lines):
        return "unknown"
    return "terms" if 2 * sum(" " in line.replace(", ", ",") for line in lines) >= len(lines) else "genes"


class _Columns:
    """A table, by what its columns are named and hold."""

    def __init__(self, table: Table, known_share: KnownShare) -> None:
        self.table, self.names = table, [split_list(name)[0] for name in table.header]
        used = [at for at in range(len(self.names)) if table.sample(at) and not table.counts_rows(at)]
        self.numbers = [at for at in used if table.is_numeric(at) and not self.named([at], "gene")]
        self.texts = [at for at in used if at not in self.numbers and not self.named([at], "direction")]
        self.terms = [at for at in self.texts if table.share(at, lambda cell: is_term(cell[:200])) > 0.3]
        single = self.mostly([at for at in self.texts if at not in self.terms], lambda cell: " " not in cell)
        self.members = self.mostly(
            self.named([at for at in self.texts if at], "genes"),
            lambda cell: _NAME.fullmatch(cell) is None or "/" in cell,
        )
        self.known = [
            at
            for at in single
            if known_share(names := sorted({*table.sample(at)})) > 0.4 and (names[3:] or not self.repeats(at))
        ]
        self.single = [at for at in single if at not in self.members]
        self.genes = [at for at in self.single if at in self.known or self.named([at], "gene", "query")]

    def named(self, columns: Sequence[int], *roles: str) -> list[int]:
        return [at for at in columns if has_role(self.names[at], *roles)]

    def mostly(self, columns: Sequence[int], fits: Callable[[str], object]) -> list[int]:
        return [at for at in columns if self.table.share(at, fits) > 0.5]

    def repeats(self, column: int) -> bool:
        return 2 * len(set(self.table.sample(column))) <= len(self.table.sample(column))

    def kind(self) -> Kind | None:
        tests, effects = self.named(self.numbers, "p_value", "test"), self.named(self.numbers, "effect")
        if tests and not effects and self.lists_the_genes_of_terms():
            return "terms"
        genes = [at for at in self.genes if not self.repeats(at)]
        if (
            genes
            and (effects or tests)
            and genes[0] < min([*self.terms, *self.members], default=_MOST_COLUMNS)
        ):
            is_named = _TERM_HEADER.search(self.names[genes[0]]) or self.named(self.numbers, "signed_score")
            if genes[0] in self.known or (
                not is_named and not self.terms and (effects or self.named(genes, "symbol"))
            ):
                return "gene_results"
        if self.terms:
            return "annotations" if not tests and self.annotates() else "terms"
        if effects and self.single and not self.members:
            return "gene_results"
        if tests or (self.members and not genes):
            return "terms"
        return self.kind_without_tests()

    def lists_the_genes_of_terms(self) -> bool:
        """In whichever order the columns stand."""
        names = [at for at in self.named(self.texts, "name") if _TERM_HEADER.search(self.names[at])]
        lists = self.mostly(self.named(self.texts, "genes"), lambda cell: len(_NAME.findall(cell[:200])) > 2)
        return bool(lists) and not all(map(self.repeats, names))

    def bears_out(self, kind: Kind) -> bool:
        if kind == "terms":
            return bool(self.terms or self.members or self.named(self.numbers, "signed_score"))
        is_of_genes = self.known or self.named(self.numbers, "effect")
        return kind in ("gene_results", "ranks", "matrix") and bool(is_of_genes)

    def annotates(self) -> bool:
        """Whether each row gives a gene its terms."""
        term = self.terms[-1]
        has_several = (
            self.table.share(term, lambda cell: sum(map(has_id, _NAME.findall(cell[:200]))) > 1) > 0.2
        )
        named = [at for at in self.genes if at < term or (at in self.known and self.repeats(term))]
        leads = 0 in self.single and (
            has_several or len(self.names) > 12 or len({*self.table.sample(0)}) > 10
        )
        return not self.members and (leads or bool(named))

    def kind_without_tests(self) -> Kind | None:
        table, first = self.table, min([*self.texts, *self.numbers], default=0)
        factors = [at for at in self.texts if at != first and self.repeats(at)]
        is_named = self.named([first], "sample") and not self.named(self.genes, "gene")
        if is_named or (factors and any(table.header) and len(self.numbers) < 3 and not self.genes):
            return "samples"
        if self.named(self.numbers, "abundance") or len(self.numbers) >= 3:
            return "matrix"
        if len(self.numbers) == 1 and self.single and len(table.header) <= 3:
            values = [number(cell) or 0 for cell in table.sample(self.numbers[0])]
            is_counts = all(value >= 0 and value % 1 == 0 for value in values)
            return "ranks" if not is_counts else "matrix" if max(values) > 100 else "genes"
        ids = self.named(self.texts, "gene", "query", "alias", "transcript")
        return (
            "gene_ids"
            if len(ids) > 1 and not self.numbers and len({self.names[at] for at in ids}) > 1
            else None
        )
