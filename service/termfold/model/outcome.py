"""What an analysis hands to the writers: its result, and the arrays that only figures and tables need."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, Generic, Literal, NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

from termfold.model.common import Matrix, Result

if TYPE_CHECKING:
    import pyarrow as pa

R_co = TypeVar("R_co", bound=Result, covariant=True)
# What went into a result, beyond what its options say. The Methods text tells of it.
Use = Literal["annotations", "kappa_outside_ontology"]


@dataclass(frozen=True)
class SentRows:
    """The rows of the caller's term table, so that table outputs can keep its columns."""

    table: pa.Table
    ids: Sequence[str]  # each row's id, as it stands in the request or in `unplaced`
    lists: Sequence[str | None]  # each row's list, unless it has columns for several


class RankedSet(NamedTuple):
    """A term in a ranking."""

    scores: NDArray[np.float64]  # of all genes, falling
    members: NDArray[np.intp]  # the places of its own, rising
    leading: Sequence[str]  # the genes of its leading edge, the most extreme first


class Gloss(NamedTuple):
    """What is known of a term's id, where a result does not say it."""

    name: str | None = None
    definition: str | None = None


@dataclass(frozen=True)
class Outcome(Generic[R_co]):
    result: R_co
    # Term analyses: similarities, with `rows` naming the rows and columns.
    # Compression: normalised expression, with rows as `result.genes` and columns in request order.
    matrix: Matrix | None = None
    rows: Sequence[str] = ()
    # Compression: the whole tree as a SciPy linkage, whose leaf i is `result.genes[i]`.
    linkage: Matrix | None = None
    # Compression: the same tree under each strategy, if a report may be written.
    alternatives: Mapping[str, R_co] = field(default_factory=dict)
    ranked_sets: Mapping[tuple[str, str], RankedSet] = field(default_factory=dict)  # GSEA: by list and term
    used: frozenset[Use] = frozenset()
    sent: SentRows | None = None
    gloss: Callable[[str], Gloss] = lambda term: Gloss()

    @cached_property
    def row_of(self) -> dict[str, int]:
        return {term: row for row, term in enumerate(self.rows)}

    def similarities(self, terms: Iterable[str]) -> Matrix:
        assert self.matrix is not None
        rows = [self.row_of[term] for term in terms]
        return self.matrix[np.ix_(rows, rows)]
