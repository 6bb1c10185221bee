"""GMT gene sets: a set's name, its description and its genes on each line."""

import re
from itertools import chain

import numpy as np

from termfold.errors import check_limit
from termfold.formats.names import check_gene_lengths, check_lengths
from termfold.formats.tables.cells import MISSING, is_number, is_whole_number
from termfold.formats.tables.delimited import chunks_of
from termfold.formats.tables.grid import Grid
from termfold.formats.tables.sources import grids_of
from termfold.formats.tables.terms.ids import split_id
from termfold.formats.upload import File
from termfold.model.enrichment import GeneSet
from termfold.model.limits import Limits

_WEIGHT = re.compile(r",-?\d+\.\d+$")  # Enrichr's TP53,1.0
_WIKIPATHWAYS = re.compile(r"([^%]*)%WikiPathways_\d+%(WP\d+)%[^%]*")  # it ends with the organism
_FEWER = "Send fewer sets."
_LINE = "a GMT line has a name, a description and then the genes, with tabs between them."


def read_gmt(file: File, limits: Limits) -> list[GeneSet]:
    _check_members(file.data, limits, "/gmt")  # before the text is copied
    grid = grids_of(file, "/gmt", None, limits, prefer_tabs=True)[0]
    if grid.text is None:
        raise grid.fault("bad_gmt", f"this is a workbook or an Arrow table. GMT is text, in which {_LINE}")
    cells = [cell for row in grid.head for cell in row.cells[2:50] if cell]
    if 10 * sum(is_number(cell) and not is_whole_number(cell) for cell in cells) > len(cells):
        detail = f"this is a table with numbers, and {_LINE} Send a table of terms as the data to cluster."
        raise grid.fault("bad_gmt", detail)
    return gene_sets_in(grid, limits)


def is_gmt(grid: Grid) -> bool:
    """Whether the cells from the third on are single genes, but for a few such as Reactome's "5S rRNA"."""
    if grid.delimiter != "\t":
        return False
    cells = [cell for row in grid.head for cell in row.cells[2:50] if cell]
    others = sum(" " in cell or (is_number(cell) and not cell.isdigit()) for cell in cells)
    is_ragged = len({row.filled for row in grid.head}) > 1
    return (
        len(cells) >= 2 * len(grid.head)
        and others <= is_ragged * len(cells) / 50
        and (is_ragged or not any(map(is_number, cells)))
    )


def gene_sets_in(grid: Grid, limits: Limits) -> list[GeneSet]:
    """Lines with the same id are one set."""
    _check_members(grid.text or b"", limits, grid.pointer)
    sets: dict[str, GeneSet] = {}
    names: dict[str, str] = {}  # so that a gene takes memory once, and not once for each of its sets
    for line, (first, *rest) in grid.rows():
        if first.startswith("#"):
            continue
        if not first or not rest:
            raise grid.fault("bad_gmt", _LINE, line)
        # A paragraph about a set is no name for it.
        id_, name = _identity(first, rest[0] if len(rest[0]) <= limits.name_length else "")
        genes = [_WEIGHT.sub("", gene) if "," in gene else gene for gene in rest[1:] if gene]
        sets.setdefault(id_, GeneSet(id=id_, name=name, genes=[], source=grid.file)).genes += map(
            names.setdefault, genes, genes
        )
        check_limit(len(sets), limits.gene_sets, "gene sets", "Send fewer.", grid.pointer)
        check_limit(len(names), limits.distinct_genes, "distinct genes", _FEWER, grid.pointer)
    if not names:
        raise grid.fault("bad_gmt", "no line has genes. They stand from the third cell on, split by tabs.")
    check_lengths((name for each in sets.values() for name in (each.id, each.name)), limits, grid.pointer)
    check_gene_lengths(names, limits, grid.pointer)
    return list(sets.values())


def _check_members(text: bytes, limits: Limits, pointer: str) -> None:
    """Counts the cells from the third on that are not empty, before any becomes a string."""
    if text.count(b"\t") <= limits.memberships:
        return
    count = 0
    for _, chunk in chunks_of(text, 1):
        genes = (line.split(b"\t", 2)[2:] for line in chunk.splitlines() if not line.startswith(b"#"))
        is_tab = np.frombuffer(b"\t".join([b"", *chain.from_iterable(genes)]), np.uint8) == ord("\t")
        count += int(np.count_nonzero(is_tab[:-1] & ~is_tab[1:]))
    check_limit(count, limits.memberships, "genes over all sets", _FEWER, pointer)


def _identity(first: str, second: str) -> tuple[str, str | None]:
    """The id stands in the first cell, or, as in Reactome's file, alone in the second."""
    if pathway := _WIKIPATHWAYS.fullmatch(first):
        return pathway[2], pathway[1]
    id_, name = split_id(first)
    other, description = split_id(second)
    if id_ is None and other and description is None and not second.startswith("http"):
        return other, first
    described = None if second in MISSING or second.startswith("http") or other == id_ is not None else second
    return id_ or first, (name if id_ else None) or described
