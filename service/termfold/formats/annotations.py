"""Gene annotations: GAF, or any table of genes and their terms."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from termfold.errors import check_limit
from termfold.formats.names import check_gene_lengths
from termfold.formats.tables.cells import MISSING
from termfold.formats.tables.column_names import columns_for, has_role
from termfold.formats.tables.grid import Grid, Row, aligned
from termfold.formats.tables.sources import grids_of
from termfold.formats.upload import File
from termfold.model.limits import Limits

_POINTER = "/annotations"
_GO = re.compile(r"(?<![^\W_])GO[:_](\d+)", re.I)
_TERM = re.compile(r"(?<![^\s,;|])[A-Za-z]\w*:[^\s,;|]+")
_NOT = re.compile(r"\bNOT(\b|_)", re.I)
_GAF_COLUMNS = 13  # of 15 or 17; the last that is used is the taxon


class _Product(NamedTuple):
    database: str
    symbol: str
    kind: str
    taxon: str


@dataclass
class AnnotationFile:
    release: str | None = None
    organism: str | None = None
    names: set[tuple[str, str, str]] = field(default_factory=set)  # gene, symbol, and aliases split by |
    rows: list[tuple[str, str, str]] = field(default_factory=list)  # gene, term and evidence; none with NOT
    same: dict[str, str] = field(default_factory=dict)  # the gene of each id that is only another name for it
    databases: dict[str, str] = field(default_factory=dict)  # of each id of a GAF


def read_annotations(file: File, limits: Limits) -> AnnotationFile:
    grids = grids_of(file, _POINTER, None, limits, prefer_tabs=True)
    grid = max(grids, key=lambda each: sum(any(map(_GO.search, row.cells)) for row in each.head))
    first = next((row.cells for row in grid.head if not row.cells[0].startswith("!")), [])
    if grid.head[0].cells[0].startswith(("!gpa", "!gpi")) or (first[5:] and first[5].startswith("ECO:")):
        detail = "this is GPAD or GPI, of which neither has both symbols and terms. Send the GAF file."
        raise grid.fault("wrong_kind", detail)
    is_gaf = len(first) >= _GAF_COLUMNS and bool(_TERM.fullmatch(first[4])) and "taxon:" in first[12].lower()
    parsed = AnnotationFile()
    read = _read_gaf if is_gaf or grid.head[0].cells[0].startswith("!gaf-version") else _read_table
    for _ in read(grid, parsed):
        check_limit(len(parsed.rows), limits.memberships, "annotations", "Annotate one organism.", _POINTER)
        check_limit(
            len(parsed.names), 4 * limits.distinct_genes, "gene names", "Annotate one organism.", _POINTER
        )
    if not parsed.rows:
        detail = "no row gives a gene a term. Send GAF, or a gene and its term ids in each row."
        raise grid.fault("no_annotations", detail)
    check_gene_lengths((name for each in parsed.names for name in each[:2]), limits, _POINTER)
    return parsed


def _read_gaf(grid: Grid, parsed: AnnotationFile) -> Iterator[None]:
    taxa = Counter[str]()
    products: dict[str, _Product] = {}
    for line, cells in grid.rows():
        if cells[0].startswith("!"):
            if date := re.match(r"!\s*(?:date[- ])?generated: *(\d{4})-?(\d\d)-?(\d\d)", cells[0], re.I):
                parsed.release = parsed.release or "-".join(date.groups())
            continue
        if len(cells) < _GAF_COLUMNS or not cells[1] or not _TERM.fullmatch(cells[4]):
            detail = "a GAF row has 15 or 17 cells split by tabs. The 2nd is the gene, and the 5th the term."
            raise grid.fault("bad_gaf", detail, line)
        parsed.names.add((cells[1], cells[2] or cells[1], cells[10]))
        product = _Product(cells[0], cells[2], cells[11], cells[12].partition("|")[0])
        products[cells[1]] = min(product, products.get(cells[1], product))
        if not _NOT.search(cells[3]):
            parsed.rows.append((cells[1], cells[4], cells[6].upper()))
            taxa[product.taxon] += 1
        yield None
    parsed.organism = max(sorted(taxa), key=taxa.__getitem__, default=None)
    parsed.databases = {id_: each.database for id_, each in products.items()}
    parsed.same = _same_genes(products)


def _same_genes(products: dict[str, _Product]) -> dict[str, str]:
    """A gene also stands under its proteins, and under another database's id, with the same symbol.

    Two genes of one database may share a symbol, as in Arabidopsis. They stay apart.
    """
    sizes = Counter(each.database for each in products.values())
    namesakes = defaultdict(list)
    for id_, each in products.items():
        rank = (each.database == "UniProtKB", "gene" not in each.kind, -sizes[each.database], each.database)
        namesakes[each.symbol or id_, each.taxon].append((rank, id_))
    same: dict[str, str] = {}
    for (rank, gene), *others in map(sorted, namesakes.values()):
        if others and (rank != others[0][0] or rank[-1] == "UniProtKB"):
            same |= {id_: gene for _, id_ in others}
    return same


def _read_table(grid: Grid, parsed: AnnotationFile) -> Iterator[None]:
    header = next((row for row in grid.head if _is_header(row)), None)
    after = header.line if header else -1
    body = [row for row in grid.head if row.line > after and not _is_comment(row)]
    names = aligned(header, body)
    terms_at = columns_for(names, "go") or columns_for(names, "annotation")[:1]
    cells = [cell for row in body for cell in row.cells]
    is_go = any(map(_GO.search, cells)) or bool(columns_for(names, "go")) or not any(map(_TERM.search, cells))
    pattern = _GO if is_go else _TERM
    gene_at = _gene_column(names, body, terms_at, pattern)
    facts_at = [
        next((at for at in columns_for(names, role) if at != gene_at), None)
        for role in ("symbol", "alias", "evidence", "qualifier")
    ]
    for row in grid.rows_after(after):
        # A space may be all that stands between a gene and its GO ids.
        gene = _GO.split(row.cell(gene_at), maxsplit=1)[0].strip(" ,;")
        if not gene or _is_comment(row):
            continue
        cells = [*map(row.cell, terms_at)] or [
            cell for at, cell in enumerate(row.cells) if is_go or at != gene_at
        ]
        terms = dict.fromkeys("GO:" * is_go + found for cell in cells for found in pattern.findall(cell))
        symbol, aliases, evidence, qualifier = (_fact(row, at) for at in facts_at)
        if terms or " " not in gene:  # and not a title
            parsed.names.add((gene, symbol or gene, "|".join(aliases.split())))
        if not _NOT.search(qualifier):
            parsed.rows += [(gene, term, evidence.upper()) for term in terms]
        yield None


def _is_comment(row: Row) -> bool:
    return row.cells[0].startswith(("#", "!"))


def _is_header(row: Row) -> bool:
    is_named = any(has_role(cell, "go", "annotation", "gene", "query") for cell in row.cells)
    return is_named and row.filled > 1 and not any(map(_TERM.search, row.cells))


def _gene_column(names: list[str], body: list[Row], terms_at: list[int], term: re.Pattern[str]) -> int:
    """The first column that is named as genes, or else the first that is not terms."""
    if named := {*columns_for(names, "gene"), *columns_for(names, "query")} - {*terms_at}:
        return min(named)
    terms_first = 2 * sum(bool(term.match(row.cells[0])) for row in body) > len(body)
    terms_later = any(term.search(cell) for row in body for cell in row.cells[1:])
    return int(0 in terms_at or (terms_first and not terms_later))


def _fact(row: Row, column: int | None) -> str:
    return "" if column is None or row.cell(column) in MISSING else row.cell(column)
