"""Testing gene lists for enrichment."""

from typing import Annotated, Literal

from msgspec import Meta, Struct

from termfold.model.common import Input, Request, Result
from termfold.model.terms import Term

CorrectionName = Literal["discrete", "bonferroni", "fdr"]
TermSize = Annotated[int, Meta(ge=1, le=10**6)]


class GeneSet(Input, kw_only=True):
    """One of the caller's own gene sets."""

    id: str
    genes: list[str]
    name: str | None = None
    source: str = "custom"


class EnrichmentOptions(Request, kw_only=True):
    """What genes are tested against, and how."""

    sources: Annotated[
        Annotated[list[str], Meta(max_length=100)] | None,
        Meta(
            description="Namespaces of the ontology, and mounted gene sets. Left out: every namespace, "
            "which for GO is `GO:BP`, `GO:MF` and `GO:CC`. Gene sets in the request are always tested."
        ),
    ] = None
    gene_sets: Annotated[
        list[GeneSet] | dict[str, list[str] | dict[str, list[str]]] | None,
        Meta(description="Your own sets: objects, `{set: genes}` or `{source: {set: genes}}`."),
    ] = None
    background: Annotated[
        list[str] | None,
        Meta(description="The genes that could have been found. Left out: the measured genes, or all."),
    ] = None
    correction: Annotated[CorrectionName, Meta(description="For testing many terms.")] = "discrete"
    alpha: Annotated[float, Meta(description="The highest adjusted p that counts.", gt=0, le=1)] = 0.05
    min_term_size: Annotated[TermSize | None, Meta(description="In genes of the background.")] = None
    max_term_size: Annotated[TermSize | None, Meta(description="In genes of the background.")] = None


class EnrichRequest(EnrichmentOptions, kw_only=True):
    """One gene list, or several.

    Each term is tested for holding more of a list than chance would give, with a correction for testing many.
    Send the `background` of genes that could have been found, if you know it.
    """

    genes: Annotated[
        list[str] | None, Meta(description="Symbols, or Entrez, Ensembl or UniProt ids, in any case.")
    ] = None
    lists: Annotated[dict[str, list[str]] | None, Meta(description="Several lists, by name.")] = None


class ListSummary(Struct, kw_only=True):
    """What became of one gene list."""

    name: str | None
    genes: Annotated[int, Meta(description="Distinct ids sent.")]
    tested: Annotated[int, Meta(description="Distinct genes that are annotated and in the background.")]
    significant_terms: int


class EnrichResult(Result, kw_only=True):
    """The significant terms."""

    terms: Annotated[list[Term], Meta(description="By p-value. The clustering endpoints take them as is.")]
    lists: list[ListSummary]
    background_size: int
    tested_terms: int
