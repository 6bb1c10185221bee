"""The files of a request: what kind each is, and under which name it travels."""

from typing import Annotated, Literal, NamedTuple

from msgspec import Meta, Struct

Kind = Literal[
    "terms",
    "genes",
    "gene_results",
    "ranks",
    "matrix",
    "samples",
    "annotations",
    "gene_ids",
    "gene_sets",
    "ontology",
    "unknown",
]
KINDS: dict[Kind, str] = {
    "terms": "terms, as ids or as any enrichment tool's table",
    "genes": "lists of genes",
    "gene_results": "a table of results by gene, such as DESeq2's or Seurat's",
    "ranks": "a ranking of genes",
    "matrix": "an expression matrix with a row per gene",
    "samples": "a table about samples",
    "annotations": "annotations of genes",
    "gene_ids": "a table of gene ids",
    "gene_sets": "gene sets",
    "ontology": "an ontology",
    "unknown": "no terms, genes or matrix",
}


class PartKind(NamedTuple):
    description: str
    holds: Kind | None = None  # a `data` part of this kind, beside others, is taken as this part
    needs: str = "ontology"  # the field that a request must have to take it
    repeats: bool = False


PARTS = {
    "data": PartKind("The main input. Several files are several lists.", repeats=True),
    "fields": PartKind("Further fields of the request, as a JSON object."),
    "obo": PartKind("Your own ontology.", "ontology"),
    "annotations": PartKind("Your own annotations: a GAF, or a table of genes and terms.", "annotations"),
    "gene_ids": PartKind(
        "Other names for the genes of your own annotations, or the genes of a matrix's transcripts.",
        "gene_ids",
    ),
    "gmt": PartKind("Your own gene sets.", "gene_sets", repeats=True),
    "background": PartKind("The genes that could have been found.", needs="background"),
    "samples": PartKind("A table about the samples.", "samples", needs="sample_annotations"),
}


class FileKind(Struct):
    """What one file is."""

    name: Annotated[str, Meta(description="As it was sent.")]
    kind: Annotated[Kind, Meta(description="A background is `genes`.")]


class Inspection(Struct):
    """What each file is, by its content."""

    files: Annotated[list[FileKind], Meta(description="In the order sent.")]
