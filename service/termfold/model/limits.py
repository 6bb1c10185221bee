"""The bounds on every number that drives cost."""

from typing import Annotated

from msgspec import Meta, Struct

Bound = Annotated[int, Meta(ge=1)]


class Limits(Struct, kw_only=True, frozen=True):
    """The limits of this server. Each is a setting."""

    terms: Annotated[Bound, Meta(description="Distinct terms per request.")] = 15_000
    term_rows: Annotated[Bound, Meta(description="Rows of terms, with repeats across lists.")] = 100_000
    text_matrix_terms: Annotated[Bound, Meta(description="Terms in a matrix returned as text.")] = 3_000
    genes: Annotated[Bound, Meta(description="Rows of an expression matrix, or genes of a list.")] = 65_000
    gene_rows: Annotated[Bound, Meta(description="Rows of a table of genes, over all its groups.")] = (
        1_000_000
    )
    samples: Annotated[Bound, Meta(description="Columns of an expression matrix.")] = 5_000
    cells: Annotated[Bound, Meta(description="Cells of an expression matrix.")] = 40_000_000
    distinct_genes: Annotated[Bound, Meta(description="Genes over all sets or annotations.")] = 500_000
    gene_sets: Annotated[Bound, Meta(description="Gene sets in a request.")] = 100_000
    memberships: Annotated[Bound, Meta(description="Gene and term pairs that are sent.")] = 20_000_000
    max_size: Annotated[Bound, Meta(description="The largest tested node of a dendrogram.")] = 10_000
    lists: Annotated[Bound, Meta(description="Lists per request.")] = 10_000
    clusterings: Annotated[Bound, Meta(description="Your own clusterings per request.")] = 100
    found_terms: Annotated[Bound, Meta(description="Significant terms over all lists.")] = 1_000_000
    cutoffs: Annotated[Bound, Meta(description="Cutoffs per sweep.")] = 100
    ancestor_pairs: Annotated[Bound, Meta(description="Ancestor pairs of an ontology.")] = 20_000_000
    ontology_terms: Annotated[Bound, Meta(description="Terms of an uploaded ontology.")] = 500_000
    name_length: Annotated[Bound, Meta(description="Characters of an id or name. A gene may have 5×.")] = (
        2_000
    )
    body_bytes: Annotated[Bound, Meta(description="The body, after decompression.")] = 512 * 2**20
    seconds: Annotated[Bound, Meta(description="Time per request.")] = 300
