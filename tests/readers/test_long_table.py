"""Arrow's reading of a long table against the reading row by row."""

import random

import pytest

from termfold.formats.tables.delimited import text_grid
from termfold.formats.tables.grid import Table
from termfold.formats.tables.long_table import long_table

PLAIN = ["TP53", '"TP53"', " 1.5 ", "NA", '"a{}b"', "-2e-3", "é"]
ODD = [
    "",
    "# note",
    "{}{}",
    '"two\nlines"{}1{}2',
    'a{} "b"{}c',
    '"open{}1{}2',
    "a{}b",
    "a{}b{}c{}d",
    "---{}---{}---",
]


def both_readings(seed, odd=None):
    rng = random.Random(seed)
    mark, end = rng.choice(",\t;"), rng.choice(["\n", "\r\n", "\r"])
    lines = ["a{}b{}c", *("{}".join([f"g{row}", *rng.choices(PLAIN, k=2)]) for row in range(400))]
    if odd is not None:
        lines.insert(rng.randrange(320, 400), odd)
    grid = text_grid(
        "file", "/data", (end.join(lines) + end * rng.randrange(3)).replace("{}", mark).encode(), mark
    )
    return long_table(Table(grid, grid.head[0].cells, grid.head[1:]), 1_000), grid.rows_after(1)


@pytest.mark.parametrize("seed", range(20))
def test_a_regular_table_has_the_same_cells_and_lines(seed):
    table, rows = both_readings(seed)
    assert list(table.rows) == list(rows)


@pytest.mark.parametrize("odd", ODD)
def test_an_odd_row_anywhere_leaves_the_table_to_the_careful_reader(odd):
    assert [both_readings(seed, odd)[0] for seed in range(5)] == [None] * 5
