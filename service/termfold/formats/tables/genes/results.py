"""Tables with a gene in each row and facts beside it, such as DESeq2's results or Seurat's markers."""

import math
from collections.abc import Sequence

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from termfold.errors import a_few
from termfold.formats.tables.cells import MISSING, TOTAL, is_whole_number, number
from termfold.formats.tables.column_names import has_role, is_logarithm, to_log10
from termfold.formats.tables.contents import Contents
from termfold.formats.tables.directions import directions_in
from termfold.formats.tables.gene_column import KnownShare, are_row_numbers, gene_candidates, genes_in
from termfold.formats.tables.genes.contrasts import contrasts_in, is_named_as
from termfold.formats.tables.genes.groups import group_columns, holds_markers, rows_by_group, stacking_column
from termfold.formats.tables.grid import Roles, Table
from termfold.formats.tables.long_table import ArrowColumn
from termfold.model.common import UNFILTERED_P, Unplaced
from termfold.model.enrichment import GeneResults
from termfold.model.transfer import TableOptions

Numbers = NDArray[np.float64]
_LONGEST_LIST = 10_000


def gene_list_columns(table: Table, used: Sequence[int]) -> list[int]:
    """The columns that are each a list of genes. None are, in a table with a gene in each row."""

    def kind(at: int) -> str:
        cells = table.sample(at)
        if table.is_numeric(at):
            return "entrez" if all(map(is_whole_number, cells)) else "fact"
        is_fact = table.share(at, lambda cell: " " in cell) > 0.5 or table.repeats(at)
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
    named = given.genes_column or given.id_column
    candidates = gene_candidates(table, named, option)
    best, genes, share = genes_in(
        [table.columns[at] for at in candidates], [table.header[at] for at in candidates], known_share
    )
    if not named and are_row_numbers(table.header[candidates[best]], genes, share):
        detail = (
            f"the rows are numbered, and no column holds their genes. Add one, or name it with `{option}`."
        )
        raise table.grid.fault("no_gene_column", detail)
    contrasts = contrasts_in(table, options, candidates[best]) if options else {"": {}}
    has_effects = any("effect" in its for its in contrasts.values())
    groups = group_columns(table, given, has_effects) if options else []
    is_markers = holds_markers(table, groups)
    if not groups and any(contrasts.values()):
        groups = stacking_column(table, genes)
    elif not groups and options and not options.kind:
        _check_is_a_list(table, candidates[best], genes)
    roles = {"genes": candidates[best]} | dict(zip(["list", "list:within"], groups, strict=False))
    for contrast, its in contrasts.items():
        roles |= {f"{role}:{contrast}".removesuffix(":"): at for role, at in its.items()}
    found.tables.append(table.reading(roles))

    names = np.array(genes, object)
    if genes and TOTAL.fullmatch(genes[-1]):  # as a score, it would outweigh all others
        found.unplaced.append(Unplaced(genes[-1], "unknown"))
        names[-1] = ""
    rows = rows_by_group(table, groups, np.flatnonzero(names != ""))
    results = []
    for contrast, its in contrasts.items():
        values = _values(table, its)
        markers = is_markers and "effects" in values
        if not given.p_column:
            _note_raw_p(table, its, values, found)
        for group, its_rows in rows.items():
            columns = {field: _or_none(each[its_rows]) for field, each in values.items()}
            name, its_genes = f"{group} {contrast}".strip(), names[its_rows].tolist()
            results.append(
                GeneResults(name=name, genes=its_genes, markers=markers, table=table.grid.file, **columns)
            )
    return results


def _check_is_a_list(table: Table, genes_at: int, genes: Sequence[str]) -> None:
    """Half a genome is no list, so the numbers beside it must be what matters."""
    numeric = [table.names[at] for at in range(len(table.header)) if at != genes_at and table.is_numeric(at)]
    if numeric and (count := len(set(genes))) > _LONGEST_LIST:
        detail = (
            f"{count:,} genes are too many for a list, and no column ({a_few(numeric)}) is named as a "
            "p-value, an effect or a score. Name one with `p_column` or `effect_column`. A matrix of "
            "expression goes to /dendrogram/compress. If all these genes are your list, set kind=genes."
        )
        raise table.grid.fault("no_statistics", detail)


def _note_raw_p(table: Table, roles: Roles, values: dict[str, Numbers], found: Contents) -> None:
    name = table.header[roles["p_value"]] if "p_value" in roles else ""
    if is_named_as(name, "raw_p") and (values["p_values"] > UNFILTERED_P).any():
        detail = (
            f"'{table.grid.file}' has no adjusted p-values, so '{name}' chooses the genes. "
            "Many will be there by chance. A lower `gene_max_p` or test=gsea is safer."
        )
        found.warn("raw_p_values", detail)


def _logged(ratios: Numbers) -> Numbers:
    """Some tools write a half as -2. Other negative values mean that they are logarithms already."""
    if not (ratios < 0).any():
        return np.asarray(np.log2(np.maximum(ratios, 1e-300)))
    return ratios if (abs(ratios) < 1).any() else np.sign(ratios) * np.log2(abs(ratios))


def _values(table: Table, roles: Roles) -> dict[str, Numbers]:
    values = {}
    if "p_value" in roles:
        values["p_values"] = _p_values(table, roles["p_value"])
    if "effect" in roles:
        values["effects"] = effects = _numbers(table, roles["effect"])
        if is_named_as(table.header[roles["effect"]], "ratio"):
            values["effects"] = _logged(effects)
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
    is_missing = np.isnan(values)
    return list((np.where(is_missing, np.array(None), values) if is_missing.any() else values).tolist())
