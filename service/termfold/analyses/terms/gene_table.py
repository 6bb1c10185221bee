"""The genes of some terms, as a sparse table."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain, count, islice, pairwise

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from termfold.analyses.cached import while_loaded
from termfold.analyses.terms.entries import Entry
from termfold.errors import Invalid, check_limit
from termfold.formats.names import check_gene_lengths
from termfold.kernels.compiled import Indices
from termfold.model.limits import Limits
from termfold.reference.annotations import Annotations
from termfold.reference.catalog import Reference
from termfold.reference.genes import Genes

_GENE_ID = re.compile(r"\d+$|ENS[A-Z]*G\d")


@dataclass(frozen=True)
class GeneTable:
    names: NDArray[np.object_]  # sorted
    sets: csr_array[np.bool_]  # terms × genes

    def lists(self) -> list[list[str]]:
        # Converting there and back sorts in linear time.
        sets = self.sets if self.sets.has_sorted_indices else self.sets.tocsc().tocsr()
        genes = self.names[sets.indices].tolist()
        return [genes[start:end] for start, end in pairwise(sets.indptr.tolist())]

    def unions(self, labels: Indices, clusters: int) -> GeneTable:
        size = len(labels)
        members = csr_array((np.ones(size, np.bool_), (labels, np.arange(size))), shape=(clusters, size))
        return GeneTable(self.names, members @ self.sets)


def gene_table(lists: Sequence[Sequence[str]], limits: Limits) -> GeneTable:
    offsets = np.cumsum([0, *map(len, lists)])
    check_limit(offsets[-1], limits.memberships, "genes over all terms", "Send fewer terms.", "/terms")
    sent: dict[str, int] = defaultdict(count().__next__)  # numbers each name as it is first seen
    numbers, parts = map(sent.__getitem__, chain.from_iterable(lists)), [np.empty(0, np.int32)]
    for _ in range(0, offsets[-1], limits.distinct_genes):  # in steps, to refuse early
        parts.append(np.fromiter(islice(numbers, limits.distinct_genes), np.int32))
        check_limit(len(sent), limits.distinct_genes, "distinct genes", "Send one organism's.", "/terms")
    check_gene_lengths(sent, limits, "/terms")
    stripped = [*map(str.strip, sent)]
    names = sorted({*stripped})
    position = {name: column for column, name in enumerate(names)}
    columns = np.fromiter(map(position.__getitem__, stripped), np.int32)[np.concatenate(parts)]
    sets = csr_array((np.ones(len(columns), np.bool_), columns, offsets), shape=(len(lists), len(names)))
    by_gene = sets.tocsc()
    if "" in position:  # blanks sort first
        by_gene, names = by_gene[:, 1:], names[1:]
    by_gene.sum_duplicates()  # here no sorting is needed
    return GeneTable(np.array(names, dtype=object), by_gene.tocsr())


def has_genes(genes: Sequence[str]) -> bool:
    return any(map(str.strip, genes))


def annotated_genes(annotations: Annotations, terms: Indices) -> GeneTable:
    order = _by_symbol(annotations.genes)
    return GeneTable(annotations.genes.symbols[order], annotations.term_genes[terms][:, order])


@while_loaded
def _by_symbol(genes: Genes) -> Indices:
    return np.argsort(genes.symbols, kind="stable")


def known_sets(entries: Sequence[Entry], reference: Reference) -> dict[str, tuple[str, list[str]]]:
    """The name and genes of each entry that an uploaded or mounted collection has, by id or by name."""
    wanted, found = {entry.id.upper(): entry.id for entry in entries}, {}
    for table in [*reference.mounted_sets.values(), *reference.own_sets.values()] if wanted else []:
        for column in ("name", "id"):
            for row, key in enumerate(table[column].to_pylist()):
                if key.upper() in wanted:
                    found[wanted[key.upper()]] = (table["name"][row].as_py(), table["genes"][row].as_py())
    return found


def universe_of(table: GeneTable, given: int | None) -> tuple[int, bool]:
    """The number of genes for kappa, and whether it was raised above their union."""
    union = int(np.count_nonzero(np.bincount(table.sets.indices)))
    if given is not None and given < union:
        detail = (
            f"`universe` is {given:,}, but the terms have {union:,} distinct genes. Raise it, or omit it."
        )
        raise Invalid("universe_too_small", detail, "/universe")
    if given is not None or union == 0:
        return given or 0, False
    floor = int(np.ceil(2 * np.median(np.diff(table.sets.indptr))))
    return max(union, floor), floor > union


def symbols_of_ids(genes: Sequence[str], reference: Reference) -> dict[str, str]:
    """Of Entrez and Ensembl ids, which name one gene whatever the organism."""
    if not reference.annotations or not any(map(_GENE_ID.match, genes[:: len(genes) // 4 + 1])):
        return {}
    ids = [*filter(_GENE_ID.match, genes)]
    annotations = reference.annotated_by(reference.recognise(ids).name).annotations or reference.annotations
    symbols = zip(ids, annotations.genes.symbols_of(ids), strict=True)
    found = {id_: symbol for id_, symbol in symbols if symbol and symbol != id_}
    return found if 2 * len(found) > len(ids) else {}
