"""The genes of an annotation set, and the many names that each goes by."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from termfold.reference.gene_names import MITOCHONDRIAL, gene_key, names_within
from termfold.reference.ontology import numbers

UNKNOWN, AMBIGUOUS, NO_ORTHOLOG = -1, -2, -3
_FEW = 500


class Matches(NamedTuple):
    genes: NDArray[np.intp]  # the gene of each name, or one of the codes above
    by_alias: NDArray[np.bool_]


@dataclass(frozen=True, eq=False)
class Genes:
    table: pa.Table  # id and symbol
    # name, gene and alias: every `gene_key`, and the exact names that only case tells apart
    names: pa.Table

    def __len__(self) -> int:
        return len(self.table)

    @cached_property
    def symbols(self) -> NDArray[np.object_]:
        return np.array(self.table["symbol"].to_pylist(), dtype=object)

    @cached_property
    def present(self) -> NDArray[np.bool_]:
        """The genes that the organism has."""
        return np.ones(len(self), np.bool_)

    def find(self, names: Iterable[str]) -> NDArray[np.intp]:
        """The gene of each name, or UNKNOWN, AMBIGUOUS or NO_ORTHOLOG."""
        return self.match(list(names)).genes

    def match(self, names: Sequence[str]) -> Matches:
        found = self._whole(names)
        self._look_within(names, found)
        self._settle_mitochondrial(names, found)
        return found

    def symbols_of(self, names: Sequence[str]) -> list[str | None]:
        """The official symbol of each name's gene."""
        return self._symbols_at(self.find(names))

    def official(self, names: Sequence[str]) -> NDArray[np.bool_]:
        """Which names are ids, or symbols in this organism's letter case."""
        genes, by_alias = self.match(names)
        official = (genes >= 0) & ~by_alias
        for at, symbol in enumerate(self._symbols_at(np.where(official, genes, UNKNOWN))):
            if symbol and symbol not in names[at] and symbol.upper() in names[at].upper():
                official[at] = False
        return official

    def _symbols_at(self, genes: NDArray[np.intp]) -> list[str | None]:
        if len(genes) > _FEW:
            return list(np.where(genes >= 0, self.symbols[np.maximum(genes, 0)], np.array(None)))
        column = self.table["symbol"].chunk(0)  # so that a glance at an organism loads nothing
        return [column[gene].as_py() if gene >= 0 else None for gene in genes.tolist()]

    def _whole(self, names: Sequence[str]) -> Matches:
        rows = self._rows(names)
        missed = np.flatnonzero(rows < 0)
        rows[missed] = self._rows([gene_key(names[at]) for at in missed.tolist()])
        genes = np.where(rows >= 0, numbers(self.names["gene"].chunk(0))[rows], UNKNOWN).astype(np.intp)
        if "alias" not in self.names.column_names:  # format 1
            return Matches(genes, np.zeros(len(rows), np.bool_))
        return Matches(genes, (rows >= 0) & (numbers(self.names["alias"].chunk(0))[rows] > 0))

    def _look_within(self, names: Sequence[str], found: Matches) -> None:
        """A cell of several names is the first that resolves."""
        unknown = np.flatnonzero(found.genes == UNKNOWN).tolist()
        tries = [(at, name) for at in unknown for name in names_within(names[at], self._bars_split)]
        genes, by_alias = self._whole([name for _, name in tries])
        for number in np.flatnonzero(genes != UNKNOWN).tolist():
            at = tries[number][0]
            # In P53|7157 both name one gene, and the id is surer than an alias.
            is_surer = found.by_alias[at] and "|" in names[at] and genes[number] >= 0 and not by_alias[number]
            if found.genes[at] < 0 or is_surer:
                found.genes[at], found.by_alias[at] = genes[number], by_alias[number]

    def _settle_mitochondrial(self, names: Sequence[str], found: Matches) -> None:
        """COX1 and ND1 are also aliases of other genes, so there the company that they keep decides."""
        unsure = np.flatnonzero((found.genes < 0) | found.by_alias).tolist()
        if not (unsure := [at for at in unsure if names[at].strip().upper() in MITOCHONDRIAL]):
            return
        sent = {MITOCHONDRIAL[key] for key in MITOCHONDRIAL.keys() & map(gene_key, names)}
        company = {keys for keys in sent if not keys[-1].startswith("COX")}
        for keys in sent:
            genes, by_alias = self._whole(keys)
            for gene in genes[(genes >= 0) & ~by_alias][:1]:
                for at in (at for at in unsure if gene_key(names[at]) in keys):
                    is_sure = found.genes[at] in (UNKNOWN, gene) or company - {keys}
                    found.genes[at], found.by_alias[at] = gene if is_sure else AMBIGUOUS, False

    def _rows(self, names: Sequence[str]) -> NDArray[np.intp]:
        (hashes, rows), wanted = self._index, _hashes(names)
        order, at = wanted.argsort(), np.empty(len(wanted), np.intp)
        at[order] = hashes.searchsorted(wanted[order])
        return np.where(hashes[at] == wanted, rows[at], -1)

    @cached_property
    def _index(self) -> tuple[NDArray[np.int64], NDArray[np.intp]]:
        """The names' sorted hashes, and their rows. A dict of the names is far larger, and so slower."""
        hashes = _hashes(self.names["name"].to_pylist())
        rows = hashes.argsort()
        return np.append(hashes[rows], np.iinfo(np.int64).max), np.append(rows, -1)

    @cached_property
    def _bars_split(self) -> bool:
        """Where ids look like TR21|c0_g1, an unknown TR21|c9_g1 is another gene."""
        return b"|" not in self.table["id"].chunk(0).buffers()[2].to_pybytes()


def _hashes(names: Sequence[str]) -> NDArray[np.int64]:
    """Of 64 bits, and keyed anew in each process: two names share one less often than memory fails."""
    return np.fromiter(map(hash, names), np.int64, len(names))


class PackedGenes(Genes):
    """Names are sorted bytes of one width, and are searched where they are mapped. So nothing is loaded."""

    WIDTH = 24
    _bars_split = True

    @cached_property
    def packed(self) -> NDArray[np.bytes_]:
        return np.frombuffer(self.names["name"].chunk(0).buffers()[1], f"S{self.WIDTH}", len(self.names))

    def _rows(self, names: Sequence[str]) -> NDArray[np.intp]:
        wanted = np.array([name.encode(errors="replace") for name in names], self.packed.dtype)
        rows = self.packed.searchsorted(wanted) % len(self.packed)
        return np.where(self.packed[rows] == wanted, rows, -1)
