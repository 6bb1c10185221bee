"""The groups that an annotation makes of the samples, for its tests and its figures alike."""

import re
from collections.abc import Sequence

Value = str | float | None

_FEW_VALUES = 24
_NUMBERED = re.compile(r"(\D{0,50})(\d{1,9}(?:\.\d{1,9})?)(\D{0,50})")


def levels_of(values: Sequence[Value]) -> list[str | float]:
    """Numbers rise, as do labels that differ in a number only, like `2 h` and `12 h`. Others stay put."""
    levels = [value for value in dict.fromkeys(values) if value is not None]
    if not any(isinstance(level, str) for level in levels):
        return sorted(levels)
    parts = {level: match.groups() for level in levels if (match := _NUMBERED.fullmatch(str(level)))}
    if len({(before, after) for before, _, after in parts.values()}) != 1:
        return levels
    return sorted(levels, key=lambda level: float(parts[level][1]) if level in parts else -1)


def group_levels(values: Sequence[Value]) -> list[str | float]:
    """Its levels, unless no label repeats or it has many numbers."""
    levels, present = levels_of(values), sum(value is not None for value in values)
    is_labels = any(isinstance(level, str) for level in levels)
    most = present - 1 if is_labels else max(2, min(_FEW_VALUES, present // 2))
    return levels if 1 < len(levels) <= most else []
