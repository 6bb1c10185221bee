"""Expression matrices: a row for each gene and a column for each sample, or a file for each sample."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from termfold.errors import Invalid, a_few, check_limit
from termfold.formats.tables.cells import is_number
from termfold.formats.tables.contents import Contents
from termfold.formats.tables.gene_column import KnownShare, gene_candidates, genes_in
from termfold.formats.tables.geo import Tracks, geo_table, is_geo
from termfold.formats.tables.grid import Grid, Table
from termfold.formats.tables.matrix_layout import matrix_head, sample_columns
from termfold.formats.tables.numbers import Body
from termfold.formats.tables.samples import in_sample_order
from termfold.formats.tables.sources import grids_of
from termfold.formats.upload import File
from termfold.model.common import Matrix, Unplaced
from termfold.model.limits import Limits
from termfold.model.transfer import TableOptions

_PSEUDOBULK = "Sum single cells into pseudobulk samples. If the columns are genes, transpose the table."
# A spreadsheet's total, and htseq-count's and STAR's counts of the reads that fit no gene.
_TALLY = re.compile(r"(?i:(grand )?totals?:?)|Sum|__\w+|N_(unmapped|multimapping|noFeature|ambiguous)")


@dataclass(frozen=True)
class _Expression:
    genes: list[str]
    samples: list[str]
    values: Matrix
    tracks: Tracks


def read_expression(
    files: Sequence[File], options: TableOptions, limits: Limits, known_share: KnownShare, found: Contents
) -> None:
    parts = list[_Expression]()
    for file in files:
        grids = grids_of(file, "/data", options.sheet, limits)
        if len(grids) > 1:
            grids = found.chosen_sheets(grids, [max(grids, key=_numbers_in)])
        parts.append(_read(grids[0], options, limits, known_share, found, alone=len(files) == 1))
        check_limit(sum(part.values.size for part in parts), limits.cells, "cells", "Send fewer.", "/data")
    whole = parts[0] if len(parts) == 1 else _side_by_side(parts, limits)
    genes, values = whole.genes, whole.values
    if tallies := [at for at, gene in enumerate(genes) if _TALLY.fullmatch(gene)]:
        found.unplaced += [Unplaced(genes[at], "unknown") for at in tallies]
        found.warn(
            "rows_left_out", f"These rows are sums, and no genes: {a_few(genes[at] for at in tallies)}."
        )
        genes, values = [gene for gene in genes if not _TALLY.fullmatch(gene)], np.delete(values, tallies, 0)
    found.fields = {"genes": genes, "samples": whole.samples, "values": values}
    if whole.tracks:
        found.fields["sample_annotations"] = in_sample_order(whole.tracks, whole.samples)


def _numbers_in(grid: Grid) -> int:
    return sum(is_number(cell) for row in grid.head[:50] for cell in row.cells[:50])


def _read(
    grid: Grid, options: TableOptions, limits: Limits, known_share: KnownShare, found: Contents, alone: bool
) -> _Expression:
    grid, tracks = geo_table(grid) if (from_geo := is_geo(grid)) else (grid, {})
    head, annotation_rows = matrix_head(grid, known_share)
    # Columns of gene ids and the like come on top of the samples.
    check_limit(len(head.header), limits.samples + 100, "columns", _PSEUDOBULK, "/data")
    candidates = gene_candidates(head, options.id_column)
    samples = sample_columns(head, candidates, from_geo, alone)
    check_limit(len(samples), limits.samples, "samples", _PSEUDOBULK, "/data")
    texts, values = Body(head, candidates, samples, min(limits.genes, limits.cells // len(samples))).read()
    best, genes, share = genes_in(texts, [head.header[at] for at in candidates], known_share)
    names = [head.names[at] for at in samples]
    if share < 0.2 and len(names) > 10 and not any(map(is_number, names)) and known_share(names) > 0.5:
        raise grid.fault("transposed_matrix", "the columns are genes. Transpose it, to a row for each gene.")
    found.tables.append(grid.reading(len(values), {"gene": head.names[candidates[best]]}, head.names))
    if alone:
        _report_columns(head, candidates[best], samples, found)
    for row in annotation_rows:
        tracks[next(filter(None, row.cells))] = {head.names[at]: row.cell(at) for at in samples}
    return _Expression(genes, [grid.file] if len(names) == 1 else names, values, tracks)


def _report_columns(head: Table, genes: int, samples: Sequence[int], found: Contents) -> None:
    used = {genes, *samples}
    if others := [name for at, name in enumerate(head.header) if name and at not in used]:
        detail = f"Genes are read from '{head.names[genes]}'. Not read as samples: {a_few(others, 20)}."
        found.warn("columns_left_out", detail)
    if not any(head.header):
        found.warn("no_header", f"'{head.grid.file}' has no header, so its samples go by their columns.")


def _side_by_side(parts: Sequence[_Expression], limits: Limits) -> _Expression:
    genes, samples = parts[0].genes, [name for part in parts for name in part.samples]
    check_limit(len(samples), limits.samples, "samples", _PSEUDOBULK, "/data")
    order = sorted(range(len(genes)), key=genes.__getitem__)
    tracks: Tracks = {}
    columns = []
    for part in parts:
        if odd := Counter(part.genes) - Counter(genes) or Counter(genes) - Counter(part.genes):
            detail = f"The `data` parts must have the same genes. Not all have {a_few(sorted(odd))}."
            raise Invalid("genes_differ", detail, "/data")
        columns.append(part.values[sorted(range(len(genes)), key=part.genes.__getitem__)])
        for name, values in part.tracks.items():
            tracks.setdefault(name, {}).update(values)
    return _Expression([genes[at] for at in order], samples, np.hstack(columns), tracks)
