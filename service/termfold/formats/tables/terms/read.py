"""The input of a term endpoint: tables of terms, lists of ids, gene sets or a similarity matrix."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain

from termfold.errors import Invalid, a_few, check_limit
from termfold.formats.names import check_lengths
from termfold.formats.tables.cells import is_probability, number
from termfold.formats.tables.column_names import columns_for, has_role, is_logarithm
from termfold.formats.tables.contents import Contents
from termfold.formats.tables.grid import Grid, Row, Table, aligned
from termfold.formats.tables.sources import grids_of, named_grids
from termfold.formats.tables.terms.columns import Layout, layout_of, named_columns
from termfold.formats.tables.terms.header import header_row
from termfold.formats.tables.terms.ids import has_id
from termfold.formats.tables.terms.lists import listed_terms
from termfold.formats.tables.terms.p_values import P_ROLES, is_percent
from termfold.formats.tables.terms.rows import TermRows, term_rows
from termfold.formats.tables.terms.sent import sent_rows
from termfold.formats.tables.terms.sheets import term_grids, top_of
from termfold.formats.tables.terms.similarity import similarity_in
from termfold.formats.upload import File
from termfold.model.limits import Limits
from termfold.model.transfer import TableOptions


@dataclass(frozen=True)
class _Source:
    name: str
    rows: TermRows
    table: Table | None = None  # None when it is only a list of ids or sets


def read_terms(
    files: Sequence[File], options: TableOptions, wanted: set[str], limits: Limits, found: Contents
) -> None:
    """`wanted` has the fields of the operation's request."""
    sheets = [
        term_grids(grids_of(file, "/data", options.sheet, limits), options, limits, found) for file in files
    ]
    grids = named_grids(files, sheets, bool(options.list_names))
    _check_named_columns([grid for _, grid in grids], options)
    sources, count = list[_Source](), 0
    for name, grid in grids:
        sources.append(_read_grid(grid, name, options, wanted, limits, found))
        count += len(sources[-1].rows.terms)
        check_limit(count, limits.term_rows, "rows of terms", "Send fewer.", "/data")
    if len(sources) > 1 and "matrix" in found.fields:
        raise Invalid("several_matrices", "A similarity matrix must be the only `data`.", "/data")
    for source in sources:
        if source.name:
            _name_lists(source, limits, found)
    terms = found.fields["terms"] = [term for source in sources for term in source.rows.terms]
    if not terms:
        raise Invalid("no_terms", f"'{files[0].name}' has no row with a term.", "/data")
    found.unplaced += [entry for source in sources for entry in source.rows.unplaced]
    found.fields |= _own_clusters(sources, options, wanted)
    tables = {source.name: source.table for source in sources if source.table}
    if len(tables) == len(sources):
        found.sent = sent_rows(tables, [source.rows for source in sources])


def _check_named_columns(grids: Sequence[Grid], options: TableOptions) -> None:
    """A named column applies to the files that have it, and one of them must."""
    for option, name in named_columns(options).items():
        tables = [top_of(grid, options)[0] for grid in grids]
        if all(table.position_of(name) is None for table in tables):
            has = a_few(dict.fromkeys(each for table in tables for each in table.names), most=30)
            where = f"'{grids[0].file}' has no" if len(grids) == 1 else "No file has the"
            raise Invalid(
                "unknown_column", f"{where} column '{a_few([name])}'. The columns are: {has}.", f"/{option}"
            )


def _name_lists(source: _Source, limits: Limits, found: Contents) -> None:
    own = {term.list_name for term in source.rows.terms}
    check_lengths(own, limits, "/data")
    names = {each: f"{source.name} {each or ''}".strip() if len(own) > 1 else source.name for each in own}
    for term in source.rows.terms:
        if term.list_name in ("up", "down"):
            term.direction = term.direction or ("up" if term.list_name == "up" else "down")
        term.list_name = names[term.list_name]
    for entry in source.rows.unplaced:
        entry.list_name = source.name
    found.table_of_list |= dict.fromkeys(names.values(), source.name)


def _read_grid(
    grid: Grid, name: str, options: TableOptions, wanted: set[str], limits: Limits, found: Contents
) -> _Source:
    if square := similarity_in(grid, limits):
        if "matrix" not in wanted:
            raise grid.fault("not_a_term_table", "this endpoint takes no similarity matrix.")
        grid, found.fields["matrix"] = square
    header, known = (grid.head[0], 1) if square else header_row(grid, options)
    if known < 2 and not square and (terms := listed_terms(grid, header, limits)):
        found.tables.append(grid.reading(len(terms), {}, []))
        return _Source(name, TermRows(terms, [], [], []))
    table = _table(grid, header, options, limits)
    if not table.rows:
        found.warn("empty_table", f"'{grid.file}' has a header, and no row below it.")
        return _Source(name, TermRows([], [], [], []), table)
    layout = layout_of(table, options)
    rows = term_rows(table, layout, limits, plain_ids=square is not None)
    roles = {f"{role}:{each}": at for each, own in layout.by_list.items() for role, at in own.items()}
    found.tables.append(table.reading(layout.shared | roles))
    found.report_dates(chain.from_iterable(term.genes or () for term in rows.terms), grid.file)
    _report_p_scale(table, layout, found)
    if not layout.by_list and not layout.shared.keys() & P_ROLES:
        _suggest_p_column(table, layout, found)
    return _Source(name, rows, table if header or len(table.header) > 1 else None)


def _table(grid: Grid, header: Row | None, options: TableOptions, limits: Limits) -> Table:
    rows = grid.all_rows(header.line if header else -1, limits.term_rows, limits)
    if header:
        names = [*filter(None, header.cells)]  # DAVID and KOBAS repeat the header above each group
        rows = [row for row in rows if row.filled != len(names) or [*filter(None, row.cells)] != names]
    table = Table(grid, aligned(header, rows), rows)
    check_limit(len(table.header), limits.samples, "columns", "Send a narrower table.", grid.pointer)
    if header and header.cells != table.header:
        # What looks like R's short header may be an unnamed last column, or a stray separator in each row.
        unmoved, is_padded = Table(grid, header.cells, rows), len(header.cells) >= len(table.header)
        first, second = (table.share(at, has_id) for at in (0, 1))
        starts_with_id = has_role(header.cells[0], "id") and first > 0.5 > second
        if starts_with_id or (is_padded and _true_names(unmoved, options) > _true_names(table, options)):
            table = unmoved
    return table


def _true_names(table: Table, options: TableOptions) -> int:
    """How many columns hold what their names promise."""
    checks = {"id": has_id, "p_value": is_probability}
    roles = layout_of(table, options).shared
    return sum(
        table.share(at, checks.get(role, bool)) > 0.5 for role, at in roles.items() if table.header[at]
    )


def _report_p_scale(table: Table, layout: Layout, found: Contents) -> None:
    """Says what its name does not."""
    roles, file = layout.shared, table.grid.file
    if "p_value" in roles and is_percent(table, at := roles["p_value"]):
        found.warn("p_scale", f"The column '{a_few([table.names[at]])}' of '{file}' was read as percent.")
    if "log10_p" in roles and not is_logarithm(name := table.names[roles["log10_p"]]):
        found.warn("p_scale", f"The column '{a_few([name])}' of '{file}' was read as ±log10 of p-values.")


def _suggest_p_column(table: Table, layout: Layout, found: Contents) -> None:
    def has_fractions(at: int) -> bool:
        return table.is_numeric(at) and table.share(at, lambda cell: (number(cell) or 0) % 1) > 0

    unused = (at for at in range(len(table.header)) if at not in layout.shared.values())
    if names := [table.names[at] for at in unused if has_fractions(at)]:
        detail = f"No column of '{table.grid.file}' is known as p-values. If one of these is, name it with "
        found.warn("no_p_column", f"{detail}`p_column`: {a_few(names, 10)}.")


def _own_clusters(sources: Sequence[_Source], options: TableOptions, wanted: set[str]) -> dict[str, object]:
    """The caller's labels: `clusterings` for /metrics, or `labels` for /cluster."""
    names, first = options.cluster_columns, sources[0].table
    if not names and "clusterings" in wanted and first:
        names = [first.names[at] for at in columns_for(first.header, "cluster")]
    if not names:
        return {}
    if "clusterings" not in wanted and ("labels" not in wanted or len(names) > 1):
        detail = "`cluster_columns` names any number of columns for /metrics, or one for /cluster."
        raise Invalid("invalid_option", detail, "/cluster_columns")
    labels = {name: [label for source in sources for label in _labels(source, name)] for name in names}
    return {"clusterings": labels} if "clusterings" in wanted else {"labels": labels[names[0]]}


def _labels(source: _Source, name: str) -> list[str]:
    if (table := source.table) is None:
        raise Invalid("unknown_column", "A bare list has no `cluster_columns`.", "/cluster_columns")
    cells = table.columns[table.column_named(name, "cluster_columns")]
    return [cells[at] for at in source.rows.origins]
