"""A table that annotates the samples of an expression matrix."""

import re
from collections.abc import Mapping, Sequence
from math import isfinite

from termfold.errors import a_few
from termfold.formats.tables.cells import MISSING, number
from termfold.formats.tables.contents import Contents
from termfold.formats.tables.grid import table_under
from termfold.formats.tables.sources import grids_of
from termfold.formats.upload import File
from termfold.model.limits import Limits

Annotations = dict[str, list[str | float | None]]


def read_samples(file: File, samples: Sequence[str], limits: Limits, found: Contents) -> Annotations:
    """Rows find their sample by name, in any order. Each other column is a track."""
    # R turns `WT-1` into `WT.1`, and featureCounts names a sample after its BAM file.
    loose = {_loose(name): name for name in samples}
    known = (loose if len(loose) == len(samples) else {}) | {name: name for name in samples}

    def sample_of(cell: str) -> str | None:
        return known.get(cell) or known.get(_loose(cell))

    grids = grids_of(file, "/samples", None, limits)
    grid = max(grids, key=lambda each: sum(any(map(sample_of, row.cells)) for row in each.head))
    rows = grid.all_rows(-1, limits.term_rows, limits)
    first = next((at for at, row in enumerate(rows) if any(map(sample_of, row.cells))), None)
    if first is None:
        raise grid.fault(
            "samples_unmatched", f"no row names a sample of the matrix, such as {a_few(samples, 3)}."
        )
    # Above the first known sample stand titles, the header, and perhaps samples that the matrix lacks.
    spanning = [row for row in rows[:first] if row.filled >= max(rows[first].filled - 1, 1 + (first > 1))]
    header = next((row for row in spanning if all(row.cells[1:])), spanning[-1] if spanning else None)
    table = table_under(grid, header, rows if header else rows[first:])
    table.check_widths()
    key = max(
        range(len(table.header)), key=lambda at: len({sample_of(cell) for cell in table.columns[at]} - {None})
    )
    named: dict[str, int] = {}
    for at, (row, cell) in enumerate(zip(table.rows, table.columns[key], strict=True)):
        if (name := sample_of(cell)) and table.rows[named.setdefault(name, at)].cells != row.cells:
            raise grid.fault("repeated_sample", f"the sample '{a_few([name])}' has a second row.", row.line)
    if missing := [name for name in samples if name not in named]:
        found.warn(
            "samples_unannotated", f"'{file.name}' has no row for {len(missing):,} samples: {a_few(missing)}."
        )
    if extra := [cell for cell in table.columns[key] if not sample_of(cell)]:
        found.warn(
            "samples_unmatched", f"{len(extra):,} rows of '{file.name}' name no sample: {a_few(extra)}."
        )
    found.tables.append(table.reading({"sample": key}))
    tracks = {
        table.names[column]: {name: cells[at] for name, at in named.items()}
        for column, cells in enumerate(table.columns)
        if column != key and any(cells) and not table.counts_rows(column, unnamed=True)
    }
    return in_sample_order(tracks, samples)


def in_sample_order(tracks: Mapping[str, Mapping[str, str]], samples: Sequence[str]) -> Annotations:
    """A track is numbers if all of it is. `007` is a label."""
    annotations: Annotations = {}
    for track, by_sample in tracks.items():
        cells = [
            cell if (cell := by_sample.get(name, "")) not in MISSING - {"-", "none", "None"} else None
            for name in samples
        ]
        values = {cell: None if re.match(r"0\d", cell) else number(cell) for cell in cells if cell}
        is_numeric = all(value is not None and isfinite(value) for value in values.values())
        annotations[track] = [values[cell] if cell and is_numeric else cell for cell in cells]
    return annotations


def _loose(name: str) -> str:
    stem = re.sub(
        r"(\.sorted)?\.[bs]am$|[._]?readspergene\.out(\.tab)?$|\.(genes|isoforms)$|^x(?=\d)",
        "",
        re.split(r"[/\\]", name[-300:])[-1].lower(),
    )
    return re.sub(r"[\W_]", ".", stem)
