"""Running a rival or a plug-in, so that its failure, slowness or appetite costs only its own answer."""

import math
import sys
import time
import warnings
from contextlib import redirect_stdout, suppress
from dataclasses import dataclass, field
from importlib import import_module
from typing import Any

import numpy as np
from numpy.typing import NDArray
from threadpoolctl import threadpool_limits

from termfold.analyses.rivals.methods import COPY, MOST_MEMORY, Method
from termfold.analyses.terms.study import Study
from termfold.errors import Invalid, TooLarge
from termfold.kernels.compiled import Floats, Indices
from termfold.kernels.rivals import NOISE
from termfold.kernels.splitting.gram import submatrix

_FOR_METHODS = 0.85  # of the time and memory that are left; the rest is for scores and the reply
_IMPORT_SECONDS = 1.5
_ALIKE = 0.5
_NO_DIFFERENCE = 1e-4  # below this, the distances between rows are lost in rounding
_ADVICE = "Send fewer terms, or choose another method."


def time_for_methods(study: Study) -> float:
    """When methods must have ended, on the clock of time.monotonic."""
    now = time.monotonic()
    return now + _FOR_METHODS * (study.context.deadline - now)


def block_sizes(study: Study) -> list[tuple[int, int]]:
    """The terms of each namespace, and its cells that are not 0."""
    return [
        (len(rows), sum(int(np.count_nonzero(study.similarity[row])) for row in rows))
        for rows in study.blocks
    ]


def expected(method: Method, sizes: list[tuple[int, int]]) -> tuple[float, int]:
    """The seconds and the bytes that a method needs for these blocks."""
    cost, seconds, memory = method.cost, 0.0, 0
    for terms, filled in sizes:
        cells = filled if cost.sparse else terms**2
        seconds += cells * (cost.nanoseconds + cost.nanoseconds_per_term * terms) / 1e9
        memory = max(memory, COPY.bytes * terms**2 + cost.bytes * cells)
    return seconds, memory


def make_ready(
    method: Method, sizes: list[tuple[int, int]], study: Study, until: float, runs: int = 1
) -> None:
    """Refuse at once what could not finish, and otherwise load its library."""
    seconds, memory = expected(method, sizes)
    needs = f"On {len(study.entries):,} terms, {method.name} would need about"
    most = int(min(MOST_MEMORY, _FOR_METHODS * max(0, study.context.memory - study.similarity.nbytes)))
    if memory > most:
        detail = f"{needs} {memory >> 20:,} MB of memory, and a method may use {most >> 20:,} MB. {_ADVICE}"
        raise TooLarge("method_too_large", detail, "/method")
    seconds = runs * seconds + _IMPORT_SECONDS * bool(method.library and method.library not in sys.modules)
    if time.monotonic() + seconds > until:
        advice = _ADVICE if runs == 1 else "Send fewer terms, or leave out `stability`."
        detail = f"{needs} {math.ceil(seconds):,} s, which would outrun the time limit. {advice}"
        raise TooLarge("method_too_slow", detail, "/method")
    if method.library:
        with suppress(ImportError):  # the method then fails, and says why
            import_module(method.library)


@dataclass
class Supervised:
    """A Clusterer. Whatever goes wrong in the method becomes a Refusal."""

    method: Method
    seed: int
    noise: list[int] = field(default_factory=list)  # the rows that it has put in no cluster

    def __call__(self, similarity: Floats, rows: Indices) -> Indices:
        block = submatrix(similarity, rows, rows)
        if _is_uniform(block):  # there is nothing to find, and most methods would invent something
            return np.zeros(len(rows), np.intp) if block[0, -1] >= _ALIKE else np.arange(len(rows))
        # One thread, since sums in another order can tip a tie. Standard output may carry the result.
        with threadpool_limits(1), warnings.catch_warnings(action="ignore"), redirect_stdout(sys.stderr):
            labels = self._labels(block)
        self.noise += rows[labels == NOISE].tolist()
        return np.unique(labels, return_inverse=True)[1]

    def _labels(self, block: Floats) -> NDArray[Any]:
        name, terms = self.method.name, len(block)
        try:
            labels = np.asarray(self.method.cluster(block, self.seed))
        except KeyboardInterrupt:
            raise
        except BaseException as error:  # sys.exit and a panic in Rust are no Exceptions
            detail = f"{name} failed with {type(error).__name__}: {str(error)[:200]}"
            raise Invalid("method_failed", detail, "/method") from error
        if labels.shape != (terms,) or labels.dtype.kind not in "biuU":
            detail = (
                f"{name} returned {labels.dtype} of shape {labels.shape}, "
                f"and not an integer or a string for each of {terms:,} terms."
            )
            raise Invalid("method_failed", detail, "/method")
        return labels


def _is_uniform(block: Floats) -> bool:
    """Whether all pairs of distinct terms are equally similar."""
    return all(np.abs(block[row, :row] - block[1, 0]).max() < _NO_DIFFERENCE for row in range(2, len(block)))
