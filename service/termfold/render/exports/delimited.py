"""CSV and TSV: one line per row, and no cell that a spreadsheet would run."""

import codecs
import csv
from typing import BinaryIO

import pyarrow as pa
import pyarrow.compute as pc

from termfold.model.common import Result
from termfold.model.outcome import Outcome
from termfold.render.exports.flat import FlatTable, flatten
from termfold.render.exports.records import texts

_FORMULA = r"^\s*[=+\-@]"
_HARMLESS = r"(?i)^\s*[+-]((\d+[.,]?\d*|\.\d+)(e[+-]?\d+)?|inf|infinity|)\s*$"  # a number, or a lone sign


def write_csv(outcome: Outcome[Result], sink: BinaryIO) -> None:
    _write(flatten(outcome), ",", sink)


def write_tsv(outcome: Outcome[Result], sink: BinaryIO) -> None:
    _write(flatten(outcome), "\t", sink)


def _write(grid: FlatTable, separator: str, sink: BinaryIO) -> None:
    writer = csv.writer(codecs.getwriter("utf-8")(sink), delimiter=separator, lineterminator="\n")
    writer.writerow(_inert(texts(grid.names)).to_pylist())
    writer.writerows(grid.rows(_inert))


def _inert(column: pa.Array) -> pa.Array:
    """Control characters become spaces, and an apostrophe goes before what would be a formula."""
    if not pa.types.is_string(column.type):
        return column.cast(pa.string())  # several times faster than Python's `repr`
    text = pc.replace_substring_regex(column, r"\p{Cc}", " ")
    formula = pc.and_not(pc.match_substring_regex(text, _FORMULA), pc.match_substring_regex(text, _HARMLESS))
    return pc.if_else(formula, pc.binary_join_element_wise("'", text, ""), text)
