"""Testing gene lists for enrichment."""

from typing import Annotated, Literal

from msgspec import Meta, Struct

from termfold.model.common import Input, Probability, Request, Result
from termfold.model.terms import Term

CorrectionName = Literal["discrete", "bonferroni", "fdr"]
AS_SENT = "as it was sent"
TermSize = Annotated[int, Meta(ge=1, le=10**6)]


class GeneSet(Input, kw_only=True):
    """One of the caller's own gene sets."""

    id: str
    genes: list[str]
    name: str | None = None
    source: str = "custom"


class GeneResults(Input, kw_only=True):
    """One contrast of a table such as DESeq2's, or one group of a marker table. Null is a missing value."""

    genes: list[str]
    p_values: Annotated[list[Probability | None] | None, Meta(description="Adjusted.")] = None
    effects: Annotated[list[float | None] | None, Meta(description="Signed, as a log fold change is.")] = None
    scores: Annotated[list[float | None] | None, Meta(description="For GSEA. Left out: the effects.")] = None
    name: Annotated[str, Meta(description="Its lists' names start with it.")] = ""
    markers: Annotated[bool, Meta(description="Only its best positive genes make a list.")] = False
    table: Annotated[str, Meta(description="The markers of one table share their background.")] = ""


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
    correction: Annotated[
        CorrectionName | None, Meta(description="For many terms. Left out: `discrete`, or `fdr` for GSEA.")
    ] = None
    alpha: Annotated[float, Meta(description="The highest adjusted p that counts.", gt=0, le=1)] = 0.05
    min_term_size: Annotated[TermSize | None, Meta(description="In genes of the background.")] = None
    max_term_size: Annotated[TermSize | None, Meta(description="In genes of the background.")] = None


class EnrichRequest(EnrichmentOptions, kw_only=True):
    """Gene lists, a table of results by gene, or a ranking.

    Each term is tested for holding more of a list than chance would give, with a correction for testing many.
    Send the `background` of genes that could have been found, if you know it. A table such as DESeq2's
    gives the lists `up` and `down` and its own background. A ranking is tested by GSEA.
    """

    genes: Annotated[
        list[str] | None,
        Meta(description="Symbols, or Entrez, Ensembl or UniProt ids, in any case. Numbers will do."),
    ] = None
    lists: Annotated[dict[str, list[str]] | None, Meta(description="Several lists, by name.")] = None
    ranks: Annotated[dict[str, float] | None, Meta(description="A score for each gene, for GSEA.")] = None
    gene_results: Annotated[list[GeneResults] | None, Meta(description="What a table of results holds.")] = (
        None
    )
    test: Annotated[
        Literal["hypergeometric", "gsea"] | None,
        Meta(description="Left out, it is `gsea` only for a ranking."),
    ] = None
    gene_max_p: Annotated[
        Annotated[float, Meta(gt=0, le=1)] | None,
        Meta(description="The highest adjusted p of a listed gene. Left out: 0.05, if the table is uncut."),
    ] = None
    min_effect: Annotated[
        Annotated[float, Meta(ge=0)] | None, Meta(description="Their least effect, such as 1 for twofold.")
    ] = None
    top_genes: Annotated[
        TermSize | None, Meta(description="Keep each list's best, by effect. Left out: all, or 200 markers.")
    ] = None


class ListSummary(Struct, kw_only=True):
    """What became of one gene list."""

    name: str | None
    genes: Annotated[int, Meta(description="Distinct ids sent.")]
    tested: Annotated[int, Meta(description="Distinct genes that are annotated and in the background.")]
    significant_terms: int
    made: Annotated[str, Meta(description="Which genes it has, in words.")]
    background: Annotated[str, Meta(description="Which genes it was tested against, in words.")]
    background_size: int
    tested_genes: Annotated[
        list[str], Meta(description="The tested genes, as sent. Of a ranking, those on this side of zero.")
    ]


class EnrichResult(Result, kw_only=True):
    """The significant terms."""

    terms: Annotated[list[Term], Meta(description="By p-value. The clustering endpoints take them as is.")]
    lists: list[ListSummary]
    background_size: int
    tested_terms: int
