"""What a GEO SOFT dataset or series matrix says about its samples, above its table."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import takewhile

from termfold.errors import a_few
from termfold.formats.tables.delimited import chunks_of, lines_of, rows_of
from termfold.formats.tables.grid import Grid, Row

Tracks = dict[str, dict[str, str]]  # by track, then by sample
_BEGIN = ("!dataset_table_begin", "!series_matrix_table_begin")
_END = re.compile(rb"!\w+_table_end\s*\Z")


def is_geo(grid: Grid) -> bool:
    return grid.text is not None and grid.head[0].cells[0].startswith(("^DATA", "!Series_", "!dataset_"))


def geo_table(grid: Grid) -> tuple[Grid, Tracks]:
    """The table without the lines above it, and the samples' annotations from those lines."""
    text = grid.text or b""
    above = list(takewhile(lambda line: not line.startswith(_BEGIN), lines_of(text, grid.pointer)))
    if end := _END.search(text, max(len(text) - 100, 0)):  # a regular table is read faster
        text = text[: end.start()]
    rows = partial(_rows_from, text, len(above) + 2, grid.pointer)
    table = replace(grid, delimiter="\t", rows=rows, text=text)
    if not table.head:
        detail = "this GEO file has no table of all samples. Send the dataset (GDS) or the series matrix."
        raise grid.fault("no_geo_table", detail)
    if all(row.cells[0].startswith("!") for row in table.head[1:]):
        listed = (line for line in above if line.startswith("!Series_supplementary_file"))
        files = a_few([line.rpartition("/")[2].strip('"\n\t ') for line in listed]) or "see its page at GEO"
        detail = (
            "the table is empty, as it is in GEO's series of RNA-seq. Send the matrix from the series' "
            f"supplementary files ({files})."
        )
        raise grid.fault("no_numbers", detail)
    tracks: Tracks = defaultdict(dict)
    for track, sample, value in [*_subsets(above), *_characteristics(above)]:
        tracks[track][sample] = value
    return table, tracks


def _rows_from(text: bytes, start: int, pointer: str) -> Iterator[Row]:
    for line, chunk in chunks_of(text, start):
        yield from rows_of(chunk, "\t", pointer, line)


def _subsets(lines: Sequence[str]) -> Iterator[tuple[str, str, str]]:
    subsets: list[dict[str, str]] = []
    for line in lines:
        key, _, value = line.partition("=")
        if key.startswith("^SUBSET"):
            subsets.append({})
        elif key.startswith("!subset_") and subsets:
            subsets[-1][key.strip().removeprefix("!subset_")] = value.strip()
    for subset in subsets:
        for sample in subset.get("sample_id", "").split(","):
            yield subset.get("type", "subset"), sample.strip(), subset.get("description", "")


def _characteristics(lines: Sequence[str]) -> Iterator[tuple[str, str, str]]:
    rows = [[cell.strip('"\n') for cell in line.split("\t")] for line in lines if line.startswith("!Sample_")]
    samples = next((cells for key, *cells in rows if key == "!Sample_geo_accession"), [])
    for key, *cells in rows:
        for sample, cell in zip(samples, cells, strict=False):
            track, colon, value = cell.partition(": ")
            if key.startswith("!Sample_characteristics") and colon:
                yield track, sample, value
            elif key == "!Sample_source_name_ch1":
                yield "source", sample, cell
