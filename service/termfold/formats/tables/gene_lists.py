"""Gene lists: pasted, a column for each list, or the gene column of a table of results."""

import re
from collections.abc import Sequence

from termfold.errors import Invalid, a_few, check_limit
from termfold.formats.tables.cells import MISSING, is_number, present
from termfold.formats.tables.column_names import has_role
from termfold.formats.tables.contents import Contents
from termfold.formats.tables.gene_column import KnownShare
from termfold.formats.tables.gene_results import Lists, gene_list_columns, lists_of_results
from termfold.formats.tables.grid import HEAD_ROWS, Grid, Row, Table, aligned
from termfold.formats.tables.sources import grids_of
from termfold.formats.upload import File
from termfold.model.limits import Limits
from termfold.model.transfer import TableOptions

# Punctuation splits a pasted list, but not within PIP1;2, beta'COP or l(2)gl.
_GENE = re.compile(r"""(?:[^\s,;|"'\[\]()]|(?<=[A-Za-z]\d);(?=\d\d?\b)|(?<=\w)['()](?=\w))+""")
_MOST_TITLE_ROWS, _MOST_PROBED = 20, 12


def read_gene_lists(
    files: Sequence[File], options: TableOptions, limits: Limits, known_share: KnownShare, found: Contents
) -> None:
    lists = Lists()
    for file in files:
        grids = _gene_grids(grids_of(file, "/data", options.sheet, limits), known_share, found)
        for grid in grids:
            prefix = [file.name] * (len(files) > 1) + [grid.sheet or ""] * (len(grids) > 1)
            own = _lists_in(grid, options, limits, known_share, found)
            lists |= {" ".join([*prefix, name]).strip(): genes for name, genes in own.items()}
            check_limit(len(lists), limits.lists, "lists", "Send fewer.", "/data")
    if not any(lists.values()):
        raise Invalid("no_genes", f"'{files[0].name}' holds no genes.", "/data")
    found.fields |= {"genes": lists[""]} if list(lists) == [""] else {"lists": lists}


def read_background(file: File, limits: Limits, known_share: KnownShare, found: Contents) -> list[str]:
    """Every gene of the file, whatever its p-value."""
    grids = _gene_grids(grids_of(file, "/background", None, limits), known_share, found)
    lists = (_lists_in(grid, None, limits, known_share, found) for grid in grids)
    return [gene for each in lists for genes in each.values() for gene in genes]


def _gene_grids(grids: list[Grid], known_share: KnownShare, found: Contents) -> list[Grid]:
    """The sheets that hold genes."""

    def holds_genes(grid: Grid) -> bool:
        table = Table(grid, aligned(None, grid.head)[:_MOST_PROBED], grid.head)
        return any(
            known_share(table.sample(at)) > 0.2 for at in range(len(table.header)) if table.is_text(at)
        )

    if len(grids) == 1:
        return grids
    return found.chosen_sheets(grids, [*filter(holds_genes, grids)] or grids[:1])


def _lists_in(
    grid: Grid, options: TableOptions | None, limits: Limits, known_share: KnownShare, found: Contents
) -> Lists:
    """Without `options`, the file is a background."""
    rows = grid.all_rows(-1, 2 * limits.genes, limits)
    rows = [row for row in rows if not row.cells[0].startswith("#") or has_role(row.cells[0], "gene")] or rows
    chosen = (options.genes_column or options.id_column) if options else None
    header = rows[0] if grid.arrow is not None else _named_header(rows, chosen)
    header = header or _title(rows) or _list_names(rows, known_share)
    body = [row for row in rows if row.line > header.line] if header else rows
    table = Table(grid, aligned(header, body), body)
    if len(table.header) > limits.samples:  # only a pasted line is this wide
        return {"": _pasted(grid, rows, 0)}
    used = [
        at for at, cells in enumerate(table.columns) if any(cells) and not table.counts_rows(at, unnamed=True)
    ]
    columns = gene_list_columns(table, used)
    if chosen or (used and not columns):
        return lists_of_results(table, options, known_share, found)
    if header and header.filled > 1 and used:
        check_limit(len(columns), limits.lists, "lists", "Send fewer columns.", grid.pointer)
        return _list_per_column(table, columns, known_share, found)
    genes = _pasted(grid, body, used[0] if used else 0)
    found.tables.append(
        table.reading({"genes": used[0]}) if header and used else grid.reading(len(genes), {}, [])
    )
    return {"": genes}


def _pasted(grid: Grid, rows: Sequence[Row], first_column: int) -> list[str]:
    lines = ((grid.delimiter or " ").join(row.cells[first_column:]) for row in rows)
    return [gene for line in lines for gene in _GENE.findall(line)]


def _named_header(rows: Sequence[Row], chosen: str | None) -> Row | None:
    for row in rows[:_MOST_TITLE_ROWS]:
        if any(cell == chosen or has_role(cell, "gene", "genes", "test") for cell in row.cells[:200]):
            return row
        if len(row.cells) == 1 and row.cells[0].isalnum() and row.cells[0].isupper():  # the genes have begun
            break
    # Anywhere else, UP is an alias of UPP1.
    return rows[0] if rows[0].filled == 1 and has_role(max(rows[0].cells), "gene_list") else None


def _title(rows: Sequence[Row]) -> Row | None:
    """The last of the lines of words above a column of single genes."""
    words = [" " in " ".join(filter(None, row.cells)) for row in rows[:HEAD_ROWS]]
    if all(words) or any(words[words.index(False) :]) or 2 * sum(words) >= len(words):
        return None
    above = rows[: words.index(False)]
    return above[-1] if above and all(row.filled == 1 for row in above) else None


def _list_names(rows: Sequence[Row], known_share: KnownShare) -> Row | None:
    """The first full row, unless it is genes as the rows below it are."""
    width = max(row.filled for row in rows[:HEAD_ROWS])
    position = next((at for at, row in enumerate(rows[:-1]) if row.filled >= max(width - 1, 2)), None)
    if position is None or any(map(is_number, rows[position].cells)):
        return None
    top, below = rows[position], rows[position + 1 : position + HEAD_ROWS]
    columns = [
        (top.cell(at), present(row.cell(at) for row in below)) for at in range(min(width, _MOST_PROBED))
    ]
    names = [name for name, cells in columns if len(set(cells)) > len(cells) / 2 and known_share(cells) > 0.5]
    is_text_only = not any(is_number(cell) for row in below for cell in row.cells[:_MOST_PROBED])
    if names:
        return top if known_share(names) <= 0.5 else None
    return top if not is_text_only or len(rows) > width else None


def _list_per_column(table: Table, columns: list[int], known_share: KnownShare, found: Contents) -> Lists:
    table.check_widths()
    lists = {at: _without_padding(table.columns[at]) for at in columns}
    lists = {at: genes for at, genes in lists.items() if known_share(genes[:HEAD_ROWS])} or lists
    if others := [name for at, name in enumerate(table.header) if name and at not in lists]:
        found.warn("columns_left_out", f"These columns are no lists of known genes: {a_few(others, 20)}.")
    found.tables.append(table.reading({f"genes:{table.names[at]}": at for at in lists}))
    return {table.names[at]: genes for at, genes in lists.items()}


def _without_padding(cells: Sequence[str]) -> list[str]:
    """R fills a short column up with NA. Before the end, NA is a gene."""
    end = max((at for at, cell in enumerate(cells, 1) if cell not in MISSING), default=0)
    return [cell for cell in cells[:end] if cell]
