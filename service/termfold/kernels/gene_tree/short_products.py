"""Matrix products of 16-bit integers, which BLAS lacks.

A processor multiplies twice as many of them at once as of single-precision numbers, and without rounding.
Numba does not find the instruction for it in a plain loop, so the innermost one is written in LLVM's
portable vector code.
"""

from collections.abc import Iterable
from typing import Any

import numpy as np
from llvmlite import ir  # type: ignore[import-untyped]
from numba.core import cgutils, types
from numba.extending import intrinsic
from numpy.typing import NDArray

from termfold.kernels.compiled import Indices, kernel

Shorts = NDArray[np.int16]
Sums = NDArray[np.int32]

COLUMNS = 16


@kernel
def pack(vectors: Shorts, chosen: Indices) -> Sums:
    """Panels of `COLUMNS` vectors side by side, two numbers to a word. The vectors' width is even."""
    pairs = vectors.view(np.int32)
    panels = np.zeros((-(-len(chosen) // COLUMNS), pairs.shape[1], COLUMNS), np.int32)
    for at in range(len(chosen)):
        source, panel = pairs[chosen[at]], panels[at // COLUMNS]
        for pair in range(len(source)):
            panel[pair, at % COLUMNS] = source[pair]
    return panels


@kernel
def multiply(vectors: Shorts, panels: Sums, sums: Sums) -> None:
    """`sums` gets a row for each vector, and `COLUMNS` columns for each panel. All are C-contiguous."""
    pairs, top = vectors.view(np.int32), 0
    while top < len(pairs) and len(panels):
        for at in range(len(panels)):
            done = _block(pairs, panels, sums, top, at)
        top += done


def _write_block(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    """The products of some vectors from `top` with the panel `at`, and how many. The last may repeat."""
    # As many as have their sums in registers.
    count = 12 if "+avx512bw" in context.codegen().magic_tuple()[2] else 6
    word = ir.IntType(32)
    words, wide = ir.VectorType(word, COLUMNS), ir.VectorType(word, 2 * COLUMNS)
    pairs, panels, sums = (
        context.make_array(signature.args[n])(context, builder, arguments[n]) for n in range(3)
    )
    top, at = arguments[3:]
    height, width = cgutils.unpack_tuple(builder, pairs.shape)
    last = builder.sub(height, top.type(1))
    rows = [builder.add(top, top.type(row)) for row in range(count)]
    rows = [builder.select(builder.icmp_signed("<", row, last), row, last) for row in rows]

    def cell(array: Any, row: Any, column: Any, kind: Any) -> Any:
        start = builder.mul(row, builder.extract_value(array.strides, 0))
        return builder.gep(cgutils.pointer_add(builder, array.data, start, kind.as_pointer()), [column])

    def widened(packed: Any) -> Any:
        return builder.sext(builder.bitcast(packed, ir.VectorType(ir.IntType(16), 2 * COLUMNS)), wide)

    def lanes(vector: Any, chosen: Iterable[int]) -> Any:
        return builder.shuffle_vector(vector, vector, words(list(chosen)))

    totals = [cgutils.alloca_once_value(builder, words(None)) for _ in rows]
    with cgutils.for_range(builder, width) as loop:
        theirs = widened(builder.load(cell(panels, at, loop.index, words), align=4))
        for row, total in zip(rows, totals, strict=True):
            pair = builder.insert_element(
                words(None), builder.load(cell(pairs, row, loop.index, word)), word(0)
            )
            products = builder.mul(widened(lanes(pair, [0] * COLUMNS)), theirs)
            even, odd = (lanes(products, range(first, 2 * COLUMNS, 2)) for first in (0, 1))
            builder.store(builder.add(builder.load(total), builder.add(even, odd)), total)
    for row, total in zip(rows, totals, strict=True):
        builder.store(builder.load(total), cell(sums, row, at, words), align=4)
    return top.type(count)


def _type_block(typing_context: Any, pairs: Any, panels: Any, sums: Any, top: Any, at: Any) -> Any:
    return types.intp(pairs, panels, sums, types.intp, types.intp), _write_block


_block = intrinsic(_type_block)
