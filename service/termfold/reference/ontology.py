"""An ontology as arrays. A term is its position in the table, which is sorted by id."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray
from scipy.sparse import csr_array

from termfold.model.reference import OntologyInfo

# The edges that ancestors follow. A bundle stores an edge's position in this tuple.
RELATIONS = ("is_a", "part_of", "regulates", "positively_regulates", "negatively_regulates")


def numbers(array: pa.Array) -> NDArray[np.int32]:
    """A read-only view. Unlike `to_numpy`, it does not import pandas, which a small job cannot afford."""
    return np.frombuffer(array.buffers()[1] or b"", f"i{array.type.byte_width}")[array.offset :][: len(array)]


def offsets_and_values(column: pa.ChunkedArray) -> tuple[NDArray[np.int32], NDArray[np.int32]]:
    """A column of lists as two arrays, without a copy."""
    lists = column.chunk(0)
    return numbers(lists.offsets), numbers(lists.values)


@dataclass(frozen=True, eq=False)
class Ontology:
    info: OntologyInfo
    table: pa.Table

    def __len__(self) -> int:
        return len(self.table)

    @property
    def name(self) -> str:
        return self.info.name

    @property
    def release(self) -> str | None:
        return self.info.release

    @cached_property
    def ids(self) -> list[str]:
        return list(self.table["id"].to_pylist())

    @cached_property
    def names(self) -> list[str]:
        return list(self.table["name"].to_pylist())

    @cached_property
    def namespace(self) -> NDArray[np.int32]:
        """Each term's position in `info.namespaces`."""
        return numbers(self.table["namespace"].chunk(0)).copy()

    @cached_property
    def obsolete(self) -> NDArray[np.bool_]:
        return np.array(self.table["obsolete"].to_pylist(), dtype=np.bool_)

    @cached_property
    def index(self) -> dict[str, int]:
        """The term of each id. A secondary id outranks an obsolete term that once had it."""
        offsets = numbers(self.table["alt_ids"].chunk(0).offsets)
        owners = np.repeat(np.arange(len(self)), np.diff(offsets)).tolist()
        index = dict(zip(self.ids, range(len(self)), strict=True))
        for alt_id, owner in zip(self.table["alt_ids"].chunk(0).values.to_pylist(), owners, strict=True):
            if alt_id not in index or self.obsolete[index[alt_id]]:
                index[alt_id] = owner
        return index

    @cached_property
    def ancestors(self) -> csr_array[np.bool_]:
        """Terms × terms. A term is its own ancestor."""
        offsets, values = offsets_and_values(self.table["ancestors"])
        shape = (len(self), len(self))
        return csr_array((np.ones(len(values), np.bool_), values.copy(), offsets.copy()), shape=shape)

    def replaced_by(self, term: int) -> list[str]:
        return list(self.table["replaced_by"][term].as_py())

    def successor(self, term: int) -> int | None:
        """The live term that stands for this one: itself, or its one replacement."""
        seen = set()
        while self.obsolete[term]:
            seen.add(term)
            ids = self.replaced_by(term)
            if len(ids) != 1 or (term := self.index.get(ids[0], term)) in seen:
                return None
        return term

    def definition(self, term: int) -> str | None:
        """The embedded releases, and bundles of format 1, have none."""
        has_any = "definition" in self.table.column_names
        return (self.table["definition"][term].as_py() or None) if has_any else None
