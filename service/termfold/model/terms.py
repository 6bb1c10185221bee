"""Terms, and the similarity between them."""

from collections.abc import Iterable
from typing import Annotated, Literal

from msgspec import Meta, field

from termfold.model.common import Input, Matrix, Probability, Request, Result, rows_of

Direction = Literal["up", "down", "enriched", "depleted"]
MeasureName = Literal[
    "rel", "lin", "resnik", "jiang", "wang", "xgrasm", "jaccard", "dice", "overlap", "kappa"
]
ContentKind = Literal["annotations", "genes", "structure"]
Size = Annotated[int, Meta(ge=0, le=10**9)]
UNNAMED_LIST = "unnamed"
BROAD = "broad"  # the flag of a term with so many genes that its name says little


class Term(Input, kw_only=True, omit_defaults=True, gc=False):
    """One row of an enrichment result. Only `id` is required."""

    id: Annotated[str, Meta(examples=["GO:0006281"])]
    name: str | None = None
    genes: Annotated[list[str] | None, Meta(description="The genes that hit it, or its leading edge.")] = None
    p_value: Annotated[Probability | None, Meta(description="Adjusted, where there is a choice.")] = None
    log10_p: Annotated[
        Annotated[float, Meta(le=0)] | None,
        Meta(description="log10 of `p_value`. It may stand in for it, and does not underflow."),
    ] = None
    enrichment: Annotated[float | None, Meta(description="Fold enrichment, or a score such as NES.")] = None
    list_name: Annotated[str | None, Meta(description="The gene list that this row is about.")] = field(
        default=None, name="list"
    )
    direction: Annotated[Direction | None, Meta(description="Each direction is a list of its own.")] = None
    source: Annotated[str | None, Meta(description="Where it comes from, such as `GO:BP`.")] = None
    raw_p_value: Annotated[Probability | None, Meta(description="Before correction.")] = None
    hits: Annotated[Size | None, Meta(description="k: the list's genes in the term.")] = None
    list_size: Annotated[Size | None, Meta(description="n: the list's annotated genes.")] = None
    term_size: Annotated[Size | None, Meta(description="K: the background's genes in the term.")] = None
    background_size: Annotated[Size | None, Meta(description="N: the background's annotated genes.")] = None
    f1: Annotated[float | None, Meta(description="2k ÷ (n + K).")] = None
    enrichment_score: Annotated[float | None, Meta(description="GSEA: the peak of its running score.")] = None
    nes: Annotated[float | None, Meta(description="GSEA: that score over the mean of chance ones.")] = None
    flags: Annotated[list[str] | None, Meta(description="`broad`. Left out, termfold judges that.")] = None


def list_of(term: Term) -> str:
    """Its list, as a result names it."""
    if term.list_name and term.direction and term.list_name.rpartition(" ")[2] != term.direction:
        return f"{term.list_name} {term.direction}"
    return term.list_name or term.direction or UNNAMED_LIST


def each_list_has_genes(terms: Iterable[str | Term]) -> bool:
    has: dict[str | None, bool] = {}
    for term in terms:
        if isinstance(term, str):
            has.setdefault(None, False)
        elif not has.get(term.list_name):
            has[term.list_name] = any(map(str.strip, term.genes or ()))
    return all(has.values())


class TermRequest(Request, kw_only=True):
    """Terms, and where their genes are counted."""

    terms: Annotated[
        list[str | Term],
        Meta(description="Ids, or objects with an `id`. A repeated id is one member.", min_length=1),
    ]
    universe: Annotated[
        Annotated[int, Meta(ge=1, le=10**9)] | None,
        Meta(
            description="The number of genes, for kappa. Left out, it is the union of the terms' genes, "
            "and at least twice the median set."
        ),
    ] = None


class SimilarityRequest(TermRequest, kw_only=True):
    """Terms, and how to measure their similarity."""

    measure: Annotated[
        MeasureName | None,
        Meta(description="Left out: `rel`, or `kappa` when no id is in the ontology and terms list genes."),
    ] = None
    ic: Annotated[
        ContentKind | None,
        Meta(
            description="What information content counts. Left out: `annotations`, or `structure` when "
            "over 10% of the terms have none."
        ),
    ] = None


class SimilarityResult(Result, kw_only=True):
    """The similarity of every pair of terms."""

    terms: Annotated[list[str], Meta(description="The matrix's rows and columns, in request order.")]
    matrix: Annotated[Matrix, rows_of("Square and symmetric.")]
    mapped: Annotated[
        dict[str, str], Meta(description="Inputs that stand under another id, such as secondary ids.")
    ] = {}
    flags: Annotated[dict[str, list[str]], Meta(description="The flags of the terms that have any.")] = {}
