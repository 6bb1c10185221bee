"""How kernels are compiled, and how they share cores."""

import logging
import os
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractContextManager, suppress
from functools import cache
from typing import Any, TypeVar, cast

import numba
import numpy as np
from numba.core.caching import FunctionCache
from numpy.typing import NDArray
from threadpoolctl import ThreadpoolController

from termfold.places import place_font_cache, spare_cache

Floats = NDArray[np.float64]
Singles = NDArray[np.float32]
Indices = NDArray[np.intp]
Mask = NDArray[np.bool_]

F = TypeVar("F", bound=Callable[..., Any])

# Starting a thread costs about as much as this many simple steps.
_WORTH_A_THREAD = 500_000
_threads = os.cpu_count() or 1

place_font_cache()  # here, since every analysis loads this module, and does so before Matplotlib


def kernel(function: F) -> F:
    """Compile on first use, cache on disk, and release the GIL."""
    return _compiled(function)


def summing_kernel(function: F) -> F:
    """A kernel whose sums may be reordered, so that they vectorise.

    Other kernels inline it. Or the process that compiles them would call the first copy of its code, and
    later ones a cached copy that was optimised again, and sums in another order.
    """
    return _compiled(function, fastmath={"reassoc", "nsz"}, forceinline=True)


class _Cache(FunctionCache):  # type: ignore[misc]
    """What `cache=True` gives, except that a full disk costs only the cache, and not the job."""

    def save_overload(self, signature: object, code: object) -> None:
        try:
            super().save_overload(signature, code)
        except OSError:
            _say_uncached()
            with suppress(OSError):
                self.flush()  # the index is written first, and may now point to an older version's code


def _compiled(function: F, **options: object) -> F:
    dispatcher = numba.njit(nogil=True, error_model="numpy", **options)(function)
    try:
        dispatcher._cache = _cache_of(function)
    except (OSError, RuntimeError):
        _say_uncached()
    return cast(F, dispatcher)


def _cache_of(function: object) -> _Cache:
    with suppress(RuntimeError):  # NUMBA_CACHE_DIR, the package and the user's cache are all read-only
        return _Cache(function)
    numba.config.CACHE_DIR = spare_cache("numba")
    return _Cache(function)


@cache
def _say_uncached() -> None:
    logging.getLogger("termfold").warning(
        "The compiled kernels cannot be kept, so each start is slow. "
        "Set NUMBA_CACHE_DIR to a folder that has room and can be written to."
    )


@cache
def _native_pools() -> ThreadpoolController:
    return ThreadpoolController()


def use_threads(count: int) -> None:
    """Let the next job use this many cores, in BLAS and in `in_parallel`."""
    global _threads
    _threads = count
    _native_pools().limit(limits=count)


def one_blas_thread() -> AbstractContextManager[object]:
    """For products inside `in_parallel`, and for those whose last digits must not depend on the cores."""
    return cast(AbstractContextManager[object], _native_pools().limit(limits=1))


def in_parallel(work: Callable[[int, int], object], steps: int) -> None:
    """Call `work(part, parts)` once per core, if about `steps` simple steps in all are worth it.

    Plain threads over GIL-free kernels, since Numba's own layer aborts when two callers meet.
    """
    parts = max(1, min(_threads, steps // _WORTH_A_THREAD))
    if parts == 1:
        work(0, 1)
        return
    with ThreadPoolExecutor(parts - 1) as pool:
        others = [pool.submit(work, part, parts) for part in range(1, parts)]
        work(0, parts)
        for other in others:
            other.result()
