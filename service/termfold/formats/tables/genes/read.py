"""Gene lists: pasted, a column for each list, or the gene column of a table of results."""

import re
from collections.abc import Sequence

from msgspec.structs import replace

from termfold.errors import Invalid, a_few, check_limit
from termfold.formats.gmt import gene_sets_in
from termfold.formats.kinds import holds_sets
from termfold.formats.tables.cells import MISSING, is_number, present
from termfold.formats.tables.column_names import has_role
from termfold.formats.tables.contents import Contents
from termfold.formats.tables.gene_column import KnownShare
from termfold.formats.tables.genes.results import gene_list_columns, results_in
from termfold.formats.tables.grid import HEAD_ROWS, Grid, Row, Table, aligned, table_under
from termfold.formats.tables.long_table import long_table
from termfold.formats.tables.sources import grids_of, named_grids
from termfold.formats.upload import File
from termfold.model.enrichment import GeneResults
from termfold.model.limits import Limits
from termfold.model.transfer import TableOptions

# Punctuation splits a pasted list, but not within PIP1;2, beta'COP, Su(H) or A///B.
_GENE = re.compile(
    r"""(?:[^\s,;"'\[\]()|/]|(?<=\S)[|/](?=\S)|(?<=\w) /// (?=\w)"""
    r"""|(?<=[A-Za-z]\d);(?=\d\d?\b)|(?<=\w)\(\w+\)|(?<=\w)['()](?=\w))++"""
)
_GROUP = re.compile(r"[^\s,;]+(?: ?[,;] ?[^\s,;]+)+")
_PRINTED = re.compile(r"""^\s*\[\d+\](?=\s)|(?:^|<- ?)c(?=\()""")  # by R
_COLUMN_OPTIONS = ("id_column", "genes_column", "p_column", "effect_column", "list_column")
_MOST_TITLE_ROWS, _MOST_PROBED = 20, 12


def read_gene_lists(
    files: Sequence[File], options: TableOptions, limits: Limits, known_share: KnownShare, found: Contents
) -> None:
    results = list[GeneResults]()
    sheets = [
        _gene_grids(grids_of(file, "/data", options.sheet, limits), known_share, found) for file in files
    ]
    named = {option for grids in sheets for grid in grids for option in _columns_named_in(grid, options)}
    for prefix, grid in named_grids(files, sheets, bool(options.list_names)):
        # A named column applies to the files that have it, and one of them must.
        its = replace(options, **dict.fromkeys(named - _columns_named_in(grid, options)))
        for each in _lists_in(grid, its, limits, known_share, found):
            each.name, each.table = f"{prefix} {each.name}".strip(), prefix
            results.append(each)
        check_limit(len(results), limits.lists, "lists", "Send fewer.", "/data")
    if not any(each.genes for each in results):
        raise Invalid("no_genes", f"'{files[0].name}' holds no genes.", "/data")
    lists = {each.name: each.genes for each in results if not (each.p_values or each.effects or each.scores)}
    if tables := [each for each in results if each.name not in lists]:
        found.fields["gene_results"] = tables
    if lists:
        found.fields |= {"genes": lists[""]} if list(lists) == [""] and not tables else {"lists": lists}
    if options.kind == "ranks":
        found.fields["test"] = "gsea"


def read_background(file: File, limits: Limits, known_share: KnownShare, found: Contents) -> list[str]:
    """Every gene of the file, whatever its p-value."""
    grids = _gene_grids(grids_of(file, "/background", None, limits), known_share, found)
    lists = (each for grid in grids for each in _lists_in(grid, None, limits, known_share, found))
    return [gene for each in lists for gene in each.genes]


def _columns_named_in(grid: Grid, options: TableOptions) -> set[str]:
    """The options that name one of its columns."""
    names = {option: name for option in _COLUMN_OPTIONS if (name := getattr(options, option))}
    cells = {cell.casefold() for row in grid.head[:_MOST_TITLE_ROWS] for cell in row.cells} if names else ()
    return {option for option, name in names.items() if name.casefold() in cells}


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
) -> list[GeneResults]:
    """Without `options`, the file is a background."""
    if options and holds_sets(grid, known_share):  # signatures, each of them a list
        return [GeneResults(name=each.id, genes=each.genes) for each in gene_sets_in(grid, limits)]
    chosen = (options.genes_column or options.id_column) if options else None
    rows, header, head = _layout(grid, grid.head, chosen, known_share)
    most_rows = min(limits.gene_rows, limits.cells // max(len(head.header), 1))
    if not (table := long_table(head, most_rows) if len(head.header) <= limits.samples else None):
        rows, header, table = _layout(grid, grid.all_rows(-1, limits.gene_rows, limits), chosen, known_share)
    # Only a pasted line is this wide, and bars without a header stand within names.
    if len(table.header) > limits.samples or (grid.delimiter == "|" and not _named_header(rows, chosen)):
        return [GeneResults(genes=_pasted(grid, rows, 0))]
    used = [
        at for at, cells in enumerate(table.columns) if any(cells) and not table.counts_rows(at, unnamed=True)
    ]
    columns = gene_list_columns(table, used)
    if chosen or (used and not columns):
        return results_in(table, options, known_share, found)
    if header and header.filled > 1 and used:
        check_limit(len(columns), limits.lists, "lists", "Send fewer columns.", grid.pointer)
        return _list_per_column(table, columns, known_share, found)
    genes = _pasted(grid, table.rows, used[0] if used else 0)
    found.tables.append(
        table.reading({"genes": used[0]}) if header and used else grid.reading(len(genes), {}, [])
    )
    return [GeneResults(genes=genes)]


def _layout(
    grid: Grid, rows: list[Row], chosen: str | None, known_share: KnownShare
) -> tuple[list[Row], Row | None, Table]:
    """The rows that are no comments, the header among them, and the table below it."""
    rows = [row for row in rows if not row.cells[0].startswith("#") or has_role(row.cells[0], "gene")] or rows
    header = rows[0] if grid.arrow is not None else _named_header(rows, chosen)
    header = header or _title(rows) or _list_names(rows, known_share)
    return rows, header, table_under(grid, header, rows)


def _pasted(grid: Grid, rows: Sequence[Row], first_column: int) -> list[str]:
    """In a column of mostly single names, a line of several, such as a protein group, stays whole."""
    lines = [_PRINTED.sub("", (grid.delimiter or " ").join(row.cells[first_column:])) for row in rows]
    names = [_GENE.findall(line) for line in lines]
    if len(lines) > 2 and 2 * sum(len(each) > 1 for each in names) < len(lines):
        is_group = (
            len(each) > 1 and _GROUP.fullmatch(line.strip('" ;,'))
            for line, each in zip(lines, names, strict=True)
        )
        names = [
            [line.strip('" ;,')] if whole else each
            for line, each, whole in zip(lines, names, is_group, strict=True)
        ]
    genes = [gene for each in names for gene in each]
    # Bars join the names of one gene, as in TP53|7157, unless they are all that parts a list.
    return [*filter(None, genes[0].split("|"))] if len(genes) == 1 else genes


def _named_header(rows: Sequence[Row], chosen: str | None) -> Row | None:
    for at, row in enumerate(rows[:_MOST_TITLE_ROWS], 1):
        if _heads_a_vector(row, rows[at : at + _MOST_TITLE_ROWS]):
            return row
        if any(cell == chosen or has_role(cell, "gene", "genes", "test") for cell in row.cells[:200]):
            return row
        if len(row.cells) == 1 and row.cells[0].isalnum() and row.cells[0].isupper():  # the genes have begun
            break
    # Anywhere else, UP is an alias of UPP1.
    return rows[0] if rows[0].filled == 1 and has_role(max(rows[0].cells), "gene_list") else None


def _heads_a_vector(row: Row, below: Sequence[Row]) -> bool:
    """R and pandas leave the cell above the names empty."""
    if row.cells[0] or row.filled > 1 or any(not each.cells[0] or any(each.cells[2:]) for each in below):
        return False
    return 2 * sum(is_number(each.cell(1)) for each in below) > len(below)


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


def _list_per_column(
    table: Table, columns: list[int], known_share: KnownShare, found: Contents
) -> list[GeneResults]:
    table.check_widths()
    lists = {at: _without_padding(table.columns[at]) for at in columns}
    lists = {at: genes for at, genes in lists.items() if known_share(genes[:HEAD_ROWS])} or lists
    if others := [name for at, name in enumerate(table.header) if name and at not in lists]:
        found.warn("columns_left_out", f"These columns are no lists of known genes: {a_few(others, 20)}.")
    found.tables.append(table.reading({f"genes:{table.names[at]}": at for at in lists}))
    return [GeneResults(name=table.names[at], genes=genes) for at, genes in lists.items()]


def _without_padding(cells: Sequence[str]) -> list[str]:
    """R fills a short column up with NA. Before the end, NA is a gene."""
    end = max((at for at, cell in enumerate(cells, 1) if cell not in MISSING), default=0)
    return [cell for cell in cells[:end] if cell]
