"""Expression matrices: a row for each gene and a column for each sample, or a file for each sample."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import compress

import numpy as np

from termfold.errors import Invalid, a_few, check_limit
from termfold.formats.tables.cells import TOTAL, is_number
from termfold.formats.tables.contents import Contents
from termfold.formats.tables.gene_column import KnownShare, genes_in
from termfold.formats.tables.grid import Grid, Table
from termfold.formats.tables.matrices.geo import Tracks, geo_table, is_geo
from termfold.formats.tables.matrices.layout import (
    annotations_in,
    gene_columns,
    is_transposed,
    matrix_head,
    sample_columns,
)
from termfold.formats.tables.matrices.sample_files import is_star, report_strands, sample_names, stranded
from termfold.formats.tables.matrices.samples import in_sample_order
from termfold.formats.tables.matrices.transcripts import RowGenes
from termfold.formats.tables.numbers import Body
from termfold.formats.tables.sources import grids_of
from termfold.formats.upload import File
from termfold.model.common import Matrix, Unplaced
from termfold.model.limits import Limits
from termfold.model.transfer import TableOptions

_PSEUDOBULK = "Sum single cells into pseudobulk samples. If the columns are genes, transpose the table."
# A spreadsheet's total, and htseq-count's and STAR's counts of the reads that fit no gene.
_TALLY = re.compile(rf"{TOTAL.pattern}|__\w+|N_(unmapped|multimapping|noFeature|ambiguous)")


@dataclass(frozen=True)
class _Expression:
    genes: list[str]
    samples: list[str]
    values: Matrix
    tracks: Tracks


def read_expression(
    files: Sequence[File],
    gene_ids: File | None,
    options: TableOptions,
    limits: Limits,
    known_share: KnownShare,
    found: Contents,
) -> None:
    reader = _Reader(
        options, limits, known_share, found, RowGenes(gene_ids, limits, known_share), len(files) == 1
    )
    parts, cells = list[_Expression](), 0
    for file, name in zip(files, sample_names(files), strict=True):
        grids = grids_of(file, "/data", options.sheet, limits)
        if len(grids) > 1:
            grids = found.chosen_sheets(grids, [max(grids, key=_numbers_in)])
        parts.append(reader.read(grids[0], name))
        check_limit(cells := cells + parts[-1].values.size, limits.cells, "cells", "Send fewer.", "/data")
    whole = parts[0] if len(parts) == 1 else _side_by_side(parts, limits)
    reader.row_genes.report(found)
    report_strands(reader.strands, found)
    genes, values = whole.genes, whole.values
    if tallies := [*filter(_TALLY.fullmatch, genes)]:
        found.unplaced += [Unplaced(gene, "unknown") for gene in tallies]
        found.warn("rows_left_out", f"These rows are sums, and no genes: {a_few(tallies)}.")
        kept = [not _TALLY.fullmatch(gene) for gene in genes]
        genes, values = [*compress(genes, kept)], values[kept]
    found.fields = {"genes": genes, "samples": whole.samples, "values": values}
    if whole.tracks:
        found.fields["sample_annotations"] = in_sample_order(whole.tracks, whole.samples)


def _numbers_in(grid: Grid) -> int:
    return sum(is_number(cell) for row in grid.head[:50] for cell in row.cells[:50])


@dataclass
class _Reader:
    options: TableOptions
    limits: Limits
    known_share: KnownShare
    found: Contents
    row_genes: RowGenes
    alone: bool
    strands: dict[str, str] = field(default_factory=dict)  # of STAR's samples
    _last: tuple[object, tuple[int, list[str], float]] | None = None

    def read(self, grid: Grid, name: str) -> _Expression:
        """`name` is that of its sample, if it has only one."""
        limits = self.limits
        grid, tracks = geo_table(grid) if (from_geo := is_geo(grid)) else (grid, {})
        head, annotation_rows = matrix_head(grid, self.known_share)
        # Columns of gene ids and the like come on top of the samples.
        check_limit(len(head.header), limits.samples + 100, "columns", _PSEUDOBULK, "/data")
        candidates = gene_columns(head, self.options.id_column)
        samples = sample_columns(head, candidates, from_geo, self.alone)
        check_limit(len(samples), limits.samples, "samples", _PSEUDOBULK, "/data")
        if is_transposed(head, candidates, self.known_share):
            raise grid.fault(
                "transposed_matrix", "the columns are genes. Transpose it, to a row for each gene."
            )
        most_rows = limits.gene_rows if self.row_genes.may_sum(head, candidates) else limits.genes
        texts, values = Body(head, candidates, samples, min(most_rows, limits.cells // len(samples))).read()
        best, genes, _ = self._genes_in(texts, [head.header[at] for at in candidates])
        self.found.tables.append(
            grid.reading(len(values), {"gene": head.names[candidates[best]]}, head.names)
        )
        if is_star(head):
            self.strands[name], values = stranded(genes, values, grid, self.alone)
        elif self.alone:
            _report_columns(head, candidates[best], samples, self.found)
        genes, values = self.row_genes.of(genes, values, head.header)
        names = [name] if values.shape[1] == 1 else [head.names[at] for at in samples]
        return _Expression(genes, names, values, tracks | annotations_in(annotation_rows, head, samples))

    def _genes_in(self, texts: list[list[str]], header: list[str]) -> tuple[int, list[str], float]:
        """The files of an experiment list the same genes, which are looked up and held once."""
        if not self._last or self._last[0] != (texts, header):
            self._last = (texts, header), genes_in(texts, header, self.known_share)
        return self._last[1]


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
    order = np.array(sorted(range(len(genes)), key=genes.__getitem__), np.intp)
    tracks: Tracks = {}
    columns = []
    for part in parts:
        if part.genes == genes:
            columns.append(part.values[order])
        elif odd := Counter(part.genes) - Counter(genes) or Counter(genes) - Counter(part.genes):
            detail = f"The `data` parts must have the same genes. Not all have {a_few(sorted(odd))}."
            raise Invalid("genes_differ", detail, "/data")
        else:
            columns.append(part.values[sorted(range(len(genes)), key=part.genes.__getitem__)])
        for name, values in part.tracks.items():
            tracks.setdefault(name, {}).update(values)
    return _Expression([genes[at] for at in order.tolist()], samples, np.hstack(columns), tracks)
