"""Rows that are transcripts or probes, and their genes."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from termfold.errors import Invalid, a_few
from termfold.formats.tables.cells import MISSING
from termfold.formats.tables.column_names import has_role
from termfold.formats.tables.contents import Contents
from termfold.formats.tables.gene_column import KnownShare, some_of
from termfold.formats.tables.grid import Table, aligned
from termfold.formats.tables.sources import grids_of
from termfold.formats.upload import File
from termfold.kernels.scale import scale_of
from termfold.model.common import Matrix, Unplaced
from termfold.model.compression import CompressRequest
from termfold.model.limits import Limits

# GENCODE's FASTA headers, Trinity's isoforms and the gene models of Arabidopsis
_WITH_GENE = re.compile(
    r"ENS[A-Z]*T\d[^|]*\|(ENS[A-Z]*G\d[^|]*)(?:\|.*)?|(.+_g\d+)_i\d+|(AT[1-5CM]G\d{5})\.\d+"
)
_TRANSCRIPT = re.compile(rf"(?:ENS[A-Z]*T|[NX][MR]_|FBtr)\d.*|{_WITH_GENE.pattern}")
_VERSION = re.compile(r"(\.\d+)?(\|.*)?$")
_SOME = 0.2


@dataclass(frozen=True)
class _Mapping:
    ids: list[str]
    genes: list[str]  # of each id, or an empty name
    adds_up: bool
    source: str

    def applied(self, values: Matrix) -> tuple[list[str], Matrix]:
        if not self.adds_up:
            return [gene or id_ for gene, id_ in zip(self.genes, self.ids, strict=True)], values
        genes, rows, starts = self._runs
        return genes, np.add.reduceat(values[rows], starts)

    @cached_property
    def _runs(self) -> tuple[list[str], list[int], list[int]]:
        rows = [row for row, gene in enumerate(self.genes) if gene]
        rows.sort(key=lambda row: (self.genes[row], self.ids[row]))
        starts = {self.genes[row]: at for at, row in reversed([*enumerate(rows)])}
        return [*reversed(starts)], rows, [*reversed(starts.values())]


@dataclass
class RowGenes:
    """Finds them by the rows' own ids, or by the part `gene_ids`."""

    table: File | None
    limits: Limits
    known_share: KnownShare
    _last: tuple[list[str], _Mapping | None] | None = None  # the next file has the same rows

    def may_sum(self, head: Table, columns: Sequence[int]) -> bool:
        has_ids = any(_mostly(_TRANSCRIPT, head.sample(at)) for at in columns)
        return bool(self.table) or has_ids or _is_quantifier(head.header)

    def of(self, ids: list[str], values: Matrix, header: Sequence[str]) -> tuple[list[str], Matrix]:
        if not self._last or self._last[0] is not ids:
            self._last = ids, self._mapping(ids, values, header)
        return self._last[1].applied(values) if self._last[1] else (ids, values)

    def report(self, found: Contents) -> None:
        if not self._last or not (mapping := self._last[1]):
            return
        without = sorted(id_ for id_, gene in zip(mapping.ids, mapping.genes, strict=True) if not gene)
        count, genes = len(mapping.ids) - len(without), len({*mapping.genes} - {""})
        if not mapping.adds_up:
            found.warn("rows_renamed", f"{count:,} rows took the names of their genes, by {mapping.source}.")
            return
        detail = f"{count:,} transcripts were summed to {genes:,} genes, by {mapping.source}."
        left_out = f" {len(without):,} have no gene there, and are left out: {a_few(without, 3)}."
        found.warn("transcripts_summed", detail + left_out * bool(without))
        found.unplaced += [Unplaced(id_, "unknown") for id_ in without]

    def _mapping(self, ids: list[str], values: Matrix, header: Sequence[str]) -> _Mapping | None:
        """Amounts of a gene's transcripts add up. Logarithms and probes do not, and stay a row each."""
        quantified, source = _is_quantifier(header), "their ids"
        are_transcripts, genes = quantified or _mostly(_TRANSCRIPT, ids), None
        if self.table and (are_transcripts or self._known(ids) < _SOME):
            genes, column = self._looked_up(ids)
            are_transcripts, source = (
                are_transcripts or has_role(column, "transcript"),
                f"'{self.table.name}'",
            )
            if not genes and self._known(ids) < _SOME:
                detail = f"no column has the matrix's ids, such as {a_few(ids, 3)}, with genes beside them."
                raise self._table.grid.fault("gene_ids_unmatched", detail)
        elif _mostly(_WITH_GENE, ids):
            genes = [
                match[match.lastindex or 0] if (match := _WITH_GENE.fullmatch(each)) else each for each in ids
            ]
            genes = genes if self._known(genes) else None
        # Your own annotations may be of the transcripts themselves.
        if genes and self._known(genes) >= self._known(ids) / 2:
            return _Mapping(
                ids, genes, quantified or (are_transcripts and scale_of(values) != "other"), source
            )
        if quantified and len({*ids}) < len(ids):  # RSEM's isoforms have their gene beside them
            return _Mapping(ids, ids, True, "the column of genes")
        return None

    def _looked_up(self, ids: list[str]) -> tuple[list[str] | None, str]:
        """The gene of each id, whatever its version, and the title of the table's column of those ids."""
        table, bare = self._table, [*map(_unversioned, ids)]
        titles, wanted = [table.rows[0].cell(at) for at in range(len(table.header))], {*bare}
        matches = [len(wanted.intersection(map(_unversioned, {*cells}))) for cells in table.columns]
        key = int(np.argmax(matches))

        def fit(at: int) -> tuple[bool, float]:
            names = [*{*table.columns[at]}]
            return has_role(titles[at], "gene"), self._known(names) * len(names)

        if (best := max((at for at in range(len(titles)) if at != key), key=fit, default=None)) is None:
            return None, ""
        pairs = zip(table.columns[key], table.columns[best], strict=True)
        exact = dict(sorted(pair for pair in pairs if pair[1] not in MISSING))
        loose = {_unversioned(id_): gene for id_, gene in exact.items()}
        genes = [exact.get(id_) or loose.get(short, "") for id_, short in zip(ids, bare, strict=True)]
        return genes if any(genes) else None, titles[key]

    def _known(self, names: Sequence[str]) -> float:
        return self.known_share(_some(names))

    @cached_property
    def _table(self) -> Table:
        """A header is one more row, of an id that no matrix has."""
        assert self.table
        grid = grids_of(self.table, "/gene_ids", None, self.limits)[0]
        rows = grid.all_rows(-1, 4 * self.limits.distinct_genes, self.limits)
        rows = [row for row in rows if row.filled > 1] or rows
        return Table(grid, aligned(None, rows), rows)


def check_rows_are_genes(request: CompressRequest, known_share: KnownShare, found: Contents) -> None:
    quantified = any(_is_quantifier(table.available) for table in found.tables[:1])
    is_of_genes = any(name.lower() == "gene_id" for table in found.tables[:1] for name in table.available)
    are_transcripts = (quantified and not is_of_genes) or _mostly(_TRANSCRIPT, request.genes)
    if are_transcripts and not request.gene_sets and known_share(ids := _some(request.genes)) < _SOME:
        detail = (
            f"The rows are transcripts ({a_few(ids, 3)}), and no known genes. Send `gene_ids` too: a table "
            "with a column of transcripts and one of their genes, such as tximport's tx2gene. Or send a "
            "matrix of genes. An organism that is not built in also needs its `annotations`."
        )
        raise Invalid("unknown_genes", detail, "/genes")


def _is_quantifier(header: Sequence[str]) -> bool:
    return any(has_role(name, "effective_length") for name in header[:20])


def _unversioned(id_: str) -> str:
    return _VERSION.sub("", id_, 1) if id_.startswith(("ENS", "N", "X")) and len(id_) < 1000 else id_


def _mostly(pattern: re.Pattern[str], ids: Sequence[str]) -> bool:
    glimpse = ids[:: len(ids) // 300 + 1]
    return 2 * sum(len(id_) < 1000 and bool(pattern.fullmatch(id_)) for id_ in glimpse) > len(glimpse)


def _some(names: Sequence[str]) -> Sequence[str]:
    return some_of(sorted({*names} - {""}))
