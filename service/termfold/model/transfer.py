"""Options about the bytes, and not the analysis: how to read a table, and what to write."""

from typing import Annotated, Literal

from msgspec import Meta

from termfold.model.common import Input


class TableOptions(Input, kw_only=True):
    """Overrides for what is found in a table by itself."""

    kind: Annotated[
        Literal["terms", "genes", "gene_results", "ranks", "matrix"] | None,
        Meta(description="What every file of `data` is. Left out, its content tells."),
    ] = None
    id_column: Annotated[str | None, Meta(description="The column of term ids, or of a matrix's genes.")] = (
        None
    )
    p_column: Annotated[str | None, Meta(description="The column of p-values.")] = None
    effect_column: Annotated[str | None, Meta(description="The column of genes' signed effects.")] = None
    genes_column: Annotated[str | None, Meta(description="The column of genes.")] = None
    list_column: Annotated[str | None, Meta(description="The column that names each row's list.")] = None
    list_names: Annotated[list[str], Meta(description="Names for the files of `data`, in order.")] = []
    cluster_columns: Annotated[list[str], Meta(description="The columns of your own cluster labels.")] = []
    sheet: Annotated[str | None, Meta(description="The sheet of a workbook.")] = None


class OutputOptions(Input, kw_only=True):
    """What to write."""

    format: Annotated[
        str | None, Meta(description="The output format, or several for a zip. It overrides `Accept`.")
    ] = None
    figure: Annotated[str | None, Meta(description="Which figure. Left out: the best for the result.")] = None
    top: Annotated[
        Annotated[int, Meta(ge=1, le=100)] | None, Meta(description="How many clusters a figure names.")
    ] = None
    cluster: Annotated[
        Annotated[int, Meta(ge=1)] | None, Meta(description="The cluster of a per-cluster figure.")
    ] = None
    width: Annotated[
        Annotated[float, Meta(ge=1, le=200)] | None,
        Meta(description="A figure's width in centimetres. No text is then under 6 pt."),
    ] = None
    show_sparse: Annotated[bool, Meta(description="Draw sparse clusters in the dendrogram.")] = False
