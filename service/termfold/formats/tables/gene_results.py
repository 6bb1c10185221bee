"""Tables with a gene in each row and facts beside it, such as DESeq2's results or Seurat's markers."""

from collections.abc import Sequence

from termfold.formats.tables.cells import number
from termfold.formats.tables.column_names import columns_for, has_role, is_logarithm, to_log10
from termfold.formats.tables.contents import Contents
from termfold.formats.tables.gene_column import KnownShare, best_gene_column, gene_candidates
from termfold.formats.tables.grid import Table
from termfold.model.common import SIGNIFICANT_P, UNFILTERED_P, Unplaced
from termfold.model.transfer import TableOptions

Lists = dict[str, list[str]]  # the name of a file's only list is empty


def gene_list_columns(table: Table, used: Sequence[int]) -> list[int]:
    """The columns that are each a list of genes. None are, in a table with a gene in each row."""

    def kind(at: int) -> str:
        cells = table.sample(at)
        if table.is_numeric(at):
            return "entrez" if all(map(str.isdigit, cells)) else "fact"
        is_fact = table.share(at, lambda cell: " " in cell) > 0.5 or 2 * len(set(cells)) <= len(cells)
        return "fact" if is_fact else "symbol"

    if len(table.header) > 1 and any(has_role(table.header[at], "gene", "test") for at in used):
        return []
    kinds = {at: kind(at) for at in used if table.sample(at)}
    if len(set(kinds.values())) < 2 or len(table.rows) < 2:
        return list(used)
    symbols = [at for at in kinds if kinds[at] == "symbol" and table.header[at]]
    return symbols if len(symbols) > 1 else []


def lists_of_results(
    table: Table, options: TableOptions | None, known_share: KnownShare, found: Contents
) -> Lists:
    """Without `options`, the table is a background, of which every gene counts."""
    table.check_widths()
    given = options or TableOptions()
    option = "genes_column" if given.genes_column else "id_column"
    candidates = gene_candidates(table, given.genes_column or given.id_column, option)
    roles = {"genes": candidates[best_gene_column([table.columns[at] for at in candidates], known_share)[0]]}
    if options:
        lists = columns_for(table.header, "list") + columns_for(table.header, "list_or_group")
        tests = columns_for(table.header, "p_value")
        for role, name, option, named in [
            ("list", options.list_column, "list_column", lists),
            ("p_value", options.p_column, "p_column", [at for at in tests if table.sample(at)]),
        ]:
            if name or named:
                roles[role] = table.column_named(name, option) if name else named[0]
    found.tables.append(table.reading(roles))
    genes = table.columns[roles["genes"]]
    keep = _significant(table, roles["p_value"], genes, found) if "p_value" in roles else [True] * len(genes)
    names = table.columns[roles["list"]] if "list" in roles else [""] * len(genes)
    result = Lists()
    for gene, name, is_kept in zip(genes, names, keep, strict=True):
        if gene and is_kept:
            result.setdefault(name, []).append(gene)
    return result


def _significant(table: Table, column: int, genes: Sequence[str], found: Contents) -> list[bool]:
    """Testing every gene of an unfiltered table would test the background against itself."""
    values = [number(cell) for cell in table.columns[column]]
    if is_logarithm(name := table.header[column]):  # with or without its minus
        values = [None if value is None else 10 ** -(abs(value) * to_log10(name)) for value in values]
    if max(filter(None, values), default=0) <= UNFILTERED_P:
        return [True] * len(values)
    keep = [value is not None and value <= SIGNIFICANT_P for value in values]
    rule = "the p-value of " * is_logarithm(name) + f"'{table.names[column]}' ≤ {SIGNIFICANT_P}"
    if not any(keep):
        raise table.grid.fault("no_genes", f"no gene has {rule}. Send the genes to test as a list.")
    detail = f"'{table.grid.file}' is not filtered, so the list is its {sum(keep):,} rows with {rule}."
    # A table that another rule has cut short, as Seurat's markers are, is not all that was measured.
    if 2 * sum(keep) < len(keep) < 1.1 * len(set(genes)) + genes.count("") + genes.count("NA"):
        found.fields["background"] = sorted({*found.fields.get("background", []), *filter(None, genes)})
        detail += " All its genes are the background, unless you send one."
    found.warn("significant_genes", detail)
    rows = zip(genes, values, keep, strict=True)
    found.unplaced += [
        Unplaced(gene, "not_significant", p_value=p) for gene, p, kept in rows if gene and not kept
    ]
    return keep
