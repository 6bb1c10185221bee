"""Columns that mark each row as up or down, enriched or depleted."""

import re

from termfold.formats.tables.grid import Table
from termfold.model.terms import Direction

_MARKS: dict[Direction, str] = {
    "up": r"up|up.?regulated|activated|increased|induced|pos|positive|top|\+?1",
    "down": "down|dn|down.?regulated|suppressed|repressed|inhibited|decreased|neg|negative|bottom|-1",
    "enriched": r"enriched|e|\+|\[?over\]?|over.?represented",
    "depleted": r"depleted|purified|p|-|−|\[?under\]?|under.?represented",
}
_MOST_MARKS = 10


def directions_in(table: Table, column: int) -> dict[str, Direction | None]:
    """What each mark of a column means."""
    marks = set(table.columns[column]) - {"", "NA"}
    meanings = {
        mark: next((name for name, pattern in _MARKS.items() if re.fullmatch(pattern, mark, re.I)), None)
        for mark in sorted(marks)[: _MOST_MARKS + 1]
    }
    if not re.search("over|enrich", table.header[column], re.I):  # elsewhere, a sign is no depletion
        meanings |= {"+": "up", "-": "down" if marks <= {"+", "-"} else None}
    return {mark: meaning for mark, meaning in meanings.items() if mark in marks}


def marks_direction(table: Table, at: int) -> bool:
    marks = directions_in(table, at)
    if len(marks) > _MOST_MARKS or marks.keys() <= {"1", "+1", "+"}:  # a GEM file's only phenotype is 1
        return False
    meanings = [*filter(None, marks.values())]
    return 2 * len(meanings) >= len(marks) and set(meanings) != {"enriched"}
