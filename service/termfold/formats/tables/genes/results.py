"""Tables with a gene in each row and facts beside it, such as DESeq2's results or Seurat's markers."""

import math
from collections.abc import Sequence

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from termfold.errors import a_few
from termfold.formats.tables.cells import MISSING, is_whole_number, number
from termfold.formats.tables.column_names import columns_for, has_role, is_logarithm, to_log10
from termfold.formats.tables.contents import Contents
from termfold.formats.tables.directions import directions_in
from termfold.formats.tables.gene_column import KnownShare, gene_candidates, genes_in
from termfold.formats.tables.genes.contrasts import contrasts_in
from termfold.formats.tables.grid import Roles, Table
from termfold.formats.tables.long_table import ArrowColumn
from termfold.model.enrichment import GeneResults
from termfold.model.transfer import TableOptions

Numbers = NDArray[np.float64]


def gene_list_columns(table: Table, used: Sequence[int]) -> list[int]:
    """The columns that are each a list of genes. None are, in a table with a gene in each row."""

    def kind(at: int) -> str:
        cells = table.sample(at)
        if table.is_numeric(at):
            return "entrez" if all(map(is_whole_number, cells)) else "fact"
        is_fact = table.share(at, lambda cell: " " in cell) > 0.5 or 2 * len(set(cells)) <= len(cells)
        return "fact" if is_fact else "symbol"

    if len(table.header) > 1 and any(has_role(table.header[at], "gene", "test") for at in used):
        return []
    kinds = {at: kind(at) for at in used if table.sample(at)}
    if len(set(kinds.values())) < 2 or len(table.rows) < 2:
        return list(used)
    symbols = [at for at in kinds if kinds[at] == "symbol" and table.header[at]]
    return symbols if len(symbols) > 1 else []


def results_in(
    table: Table, options: TableOptions | None, known_share: KnownShare, found: Contents
) -> list[GeneResults]:
    """One for each contrast and group. Without `options`, it is a background, and only its genes count."""
    table.check_widths()
    given = options or TableOptions()
    option = "genes_column" if given.genes_column else "id_column"
    candidates = gene_candidates(table, given.genes_column or given.id_column, option)
    best, genes, _ = genes_in(
        [table.columns[at] for at in candidates], [table.header[at] for at in candidates], known_share
    )
    contrasts = contrasts_in(table, options, candidates[best]) if options else {"": {}}
    groups = _group_columns(table, given) if options else []
    roles = {"genes": candidates[best]} | dict(zip(["list", "list:within"], groups, strict=False))
    for contrast, its in contrasts.items():
        roles |= {f"{role}:{contrast}".removesuffix(":"): at for role, at in its.items()}
    found.tables.append(table.reading(roles))

    rows: dict[str, list[int]] = {}
    names = (
        map(" ".join, zip(*(table.columns[at] for at in groups), strict=True))
        if groups
        else [""] * len(genes)
    )
    for row, (gene, name) in enumerate(zip(genes, names, strict=True)):
        if gene:
            rows.setdefault(name, []).append(row)
    results = []
    for contrast, its in contrasts.items():
        values = _values(table, its)
        is_markers = "effects" in values and _holds_markers(table, groups)
        for group, its_rows in rows.items():
            columns = {field: _or_none(each[its_rows]) for field, each in values.items()}
            name, its_genes = f"{group} {contrast}".strip(), [genes[row] for row in its_rows]
            results.append(
                GeneResults(name=name, genes=its_genes, markers=is_markers, table=table.grid.file, **columns)
            )
    return results


def _group_columns(table: Table, options: TableOptions) -> list[int]:
    if options.list_column:
        return [table.column_named(options.list_column, "list_column")]
    named = [*columns_for(table.header, "list_or_group")[:1], *columns_for(table.header, "list")]
    return [at for at in named if table.sample(at)][:2]


def _holds_markers(table: Table, groups: list[int]) -> bool:
    """Each group against all others. A contrast within each group has its mean expression beside it."""
    is_of_groups = len(groups) == 1 and not has_role(table.header[groups[0]], "contrast")
    return is_of_groups and not columns_for(table.header, "mean_expression")


def _values(table: Table, roles: Roles) -> dict[str, Numbers]:
    values = {}
    if "p_value" in roles:
        values["p_values"] = _p_values(table, roles["p_value"])
    if "effect" in roles:
        values["effects"] = effects = _numbers(table, roles["effect"])
        if has_role(table.header[roles["effect"]], "ratio") and not (effects < 0).any():
            values["effects"] = np.log2(np.maximum(effects, 1e-300))
    elif "direction" in roles:
        signs = {
            mark: {"up": 1, "down": -1}.get(way or "", 0)
            for mark, way in directions_in(table, roles["direction"]).items()
        }
        values["effects"] = np.array(
            [signs.get(cell, 0) for cell in table.columns[roles["direction"]]], np.float64
        )
    if "score" in roles:
        scores = _numbers(table, roles["score"])
        # A test against a least effect gives most genes a statistic of 0, which ranks them poorly.
        values |= {} if "effects" in values and np.mean(scores == 0) > 0.25 else {"scores": scores}
    elif "raw_p_value" in roles and "effects" in values:  # as a z-score is, far out
        distance = np.sqrt(-2 * np.log(np.maximum(_p_values(table, roles["raw_p_value"]), 1e-320)))
        values["scores"] = np.sign(values["effects"]) * distance
    return values


def _p_values(table: Table, column: int) -> Numbers:
    values, name = _numbers(table, column), table.header[column]
    if is_logarithm(name):  # with or without its minus
        return np.asarray(10 ** -(abs(values) * to_log10(name)))
    if len(bad := np.flatnonzero((values < 0) | (values > 1.001))):
        detail = f"'{values[bad[0]]:g}' in the column '{name}' is no p-value. Name another with `p_column`."
        raise table.grid.fault("bad_p_value", detail, table.rows[bad[0]].line)
    return np.minimum(values, 1)


def _numbers(table: Table, column: int) -> Numbers:
    """NaN where one is missing. An infinite one is the largest."""
    cells = table.columns[column]
    try:
        values = (
            cells if isinstance(cells, ArrowColumn) else ArrowColumn(pa.array(cells, pa.string()))
        ).numbers()
    except ValueError:
        values = np.array([math.nan if (value := number(cell)) is None else value for cell in cells])
        for row in np.flatnonzero(np.isnan(values)).tolist():
            if cells[row] not in MISSING:
                detail = f"'{a_few([cells[row]])}' in the column '{table.names[column]}' is not a number."
                raise table.grid.fault("not_a_number", detail, table.rows[row].line) from None
    largest = abs(values[np.isfinite(values)]).max(initial=0) + 1
    return np.asarray(np.clip(values, -largest, largest))


def _or_none(values: Numbers) -> list[float | None]:
    return list(np.where(np.isnan(values), np.array(None), values).tolist())
