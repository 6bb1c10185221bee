"""Where the header and the samples of an expression matrix are."""

from collections import Counter
from collections.abc import Sequence
from itertools import islice, pairwise
from typing import NamedTuple

from termfold.errors import a_few
from termfold.formats.tables.cells import MISSING, is_number, number, present
from termfold.formats.tables.column_names import columns_for, groups_for, has_role
from termfold.formats.tables.gene_column import KnownShare, gene_candidates
from termfold.formats.tables.grid import HEAD_ROWS, Grid, Row, Table, aligned
from termfold.formats.tables.matrices.geo import Tracks
from termfold.formats.tables.numbers import is_remark

_GCT_ROWS = 50


class _Declared(NamedTuple):
    """What stands before the numbers of a GCT 1.3."""

    columns: int  # about the genes, with their ids
    rows: int  # about the samples


def _declared(grid: Grid) -> _Declared | None:
    if len(grid.head) < 3 or grid.head[0].cells[0] != "#1.3":
        return None
    counts = [grid.head[1].cell(at) for at in (2, 3)]
    is_given = all(count.isdecimal() and len(count) < 4 for count in counts)
    return _Declared(int(counts[0]) + 1, int(counts[1])) if is_given else None


def gene_columns(head: Table, chosen: str | None) -> list[int]:
    if declared := _declared(head.grid):
        head = Table(head.grid, head.header[: declared.columns], head.rows)
    return gene_candidates(head, chosen)


def annotations_in(rows: Sequence[Row], head: Table, samples: Sequence[int]) -> Tracks:
    missing = "-666" if _declared(head.grid) else ""  # the Connectivity Map's mark
    return {
        next(filter(None, row.cells)): {
            head.names[at]: row.cell(at) for at in samples if row.cell(at) != missing
        }
        for row in rows
    }


def matrix_head(grid: Grid, known_share: KnownShare) -> tuple[Table, list[Row]]:
    """The header with the first rows of numbers, and the rows of sample annotations between the two."""
    if declared := _declared(grid):  # annotations may be numbers, such as a dose
        _, _, top, *body = islice(grid.rows(), declared.rows + 3 + _GCT_ROWS)
        if data := body[declared.rows :]:
            return Table(grid, aligned(top, data), data), body[: declared.rows]
    is_gct = grid.head[0].cells[0] in ("#1.2", "#1.3") and len(grid.head) > 2  # its next line is its size
    rows = grid.head[2:] if is_gct else grid.head
    width = Counter(row.filled for row in reversed(rows)).most_common(1)[0][0]
    wide = (at for at, row in enumerate(rows) if 2 * row.filled > width and not _is_comment(rows, at))
    start = next(wide, 0)
    top, body = rows[start], [row for row in rows[start + 1 :] if not is_remark(row)]
    has_header = grid.arrow is not None or not _is_data(top, body, known_share)
    body = body if has_header else [top, *body]
    first = next((at for at, row in enumerate(body) if any(map(is_number, row.cells))), None)
    if first is None:
        detail = "there are no rows of numbers. Send a row for each gene and a column for each sample."
        raise grid.fault("no_numbers", detail)
    # A row that is mostly missing values is a gene, and not an annotation.
    first = next((at for at, row in enumerate(body[:first]) if 2 * len(present(row.cells)) <= width), first)
    return Table(grid, aligned(top if has_header else None, body[first:]), body[first:]), body[:first]


def _is_comment(rows: Sequence[Row], at: int) -> bool:
    """A header can start with # too, but the numbers follow right below it."""
    if not rows[at].cells[0].startswith(("#", "!")) or at + 1 == len(rows):
        return False
    below = rows[at + 1]
    return len(rows[at].cells) != len(below.cells) or 2 * sum(map(is_number, below.cells)) < below.filled


def _is_data(row: Row, below: Sequence[Row], known_share: KnownShare) -> bool:
    """A header can be numbers too, such as the hours of a time course."""
    label, values = row.cells[0], [value for cell in row.cells[1:] if (value := number(cell)) is not None]
    if not values or not label or has_role(label, "gene"):
        return False
    for other in below[:1]:
        names = (cell for cell, under in zip(row.cells, other.cells, strict=False) if is_number(under))
        if len(other.cells) > len(row.cells) or not all(cell in MISSING or is_number(cell) for cell in names):
            return False
    is_a_series = len(values) > 2 and all(earlier < later for earlier, later in pairwise(values))
    return not is_a_series or known_share([label]) > 0


def sample_columns(head: Table, genes: Sequence[int], from_geo: bool, alone: bool) -> list[int]:
    """Unless it is `alone`, a file may hold a single sample."""
    if (declared := _declared(head.grid)) and any(head.header[declared.columns :]):
        return [at for at in range(declared.columns, len(head.header)) if head.header[at]]
    numeric = [
        at
        for at, name in enumerate(head.header)
        if at not in genes and (head.is_numeric(at) or (name and not head.sample(at)))
    ]
    if from_geo and (accessions := [at for at in numeric if head.header[at].startswith("GSM")]):
        return accessions
    if measures := [at for at in columns_for(head.header, "abundance") if at in numeric]:
        numeric = measures[:1] if not alone or len(measures) > 1 else numeric
    tests = {at for at in numeric if has_role(head.header[at], "test")}
    others = tests | {at for at in numeric if has_role(head.header[at], "not_a_sample", "gene")}
    beside = {at + step for at in others for step in (-1, 1)} if tests else set()
    samples = [
        at
        for at in numeric
        if at not in others and not (at in beside and has_role(head.header[at], "statistic"))
    ]
    samples = [at for at in samples if at > 0 or not head.counts_rows(at, unnamed=True)]
    samples = _one_quantity(head, samples)
    if len(samples) < (3 if alone else 1):
        detail = (
            f"clustering needs at least three samples, and the columns {a_few(head.names, 20)} hold "
            f"{len(samples)}. Send a column of numbers for each sample, or a `data` part for each."
        )
        raise head.grid.fault("too_few_samples", detail)
    return samples


def _one_quantity(head: Table, columns: list[int]) -> list[int]:
    """Counts and FPKM of the same samples, side by side, are not twice the samples."""
    groups = groups_for([head.header[at] for at in columns], "quantity")
    best, *others = [group for group in groups if len(group) >= 3] or [[]]
    return [columns[at] for at in best] if len(best) in map(len, others) else columns


def is_transposed(head: Table, genes: Sequence[int], known_share: KnownShare) -> bool:
    """Samples can have the names of genes too, such as 1, 2, 3 or S1, S2, S3, but fewer of them do."""
    names = [name for at, name in enumerate(head.header) if name and at not in genes]
    if len(names) <= 10 or any(map(is_number, names)) or (named := known_share(names[:500])) <= 0.5:
        return False
    is_wide = named > 0.8 and len(head.grid.head) < min(len(names), HEAD_ROWS) and len(names) > 30
    return all(
        head.counts_rows(at) or known_share(head.sample(at)) < (0.7 if is_wide else 0.2) for at in genes
    )
