"""What every request and result shares."""

from typing import Annotated, Any, Literal

import numpy as np
from msgspec import Meta, Struct, field
from numpy.typing import NDArray

Matrix = NDArray[np.float64]
Probability = Annotated[float, Meta(ge=0, le=1)]

# A table of terms or genes with a p-value above the first is unfiltered, and is cut at the second.
UNFILTERED_P, SIGNIFICANT_P = 0.25, 0.05

# Fields that hold a request's data. All others are options, which also travel as query parameters.
DATA_FIELDS = frozenset(
    {"terms", "matrix", "clusterings", "labels", "genes", "lists", "gene_sets", "background"}
    | {"samples", "values", "linkage", "sample_annotations", "ranks", "gene_results"}
)


def rows_of(description: str, cell: str | list[str] = "number") -> Meta:
    """How a `Matrix` looks in JSON: an array of rows."""
    rows = {"type": "array", "items": {"type": "array", "items": {"type": cell}}}
    return Meta(description=description, extra_json_schema=rows)


class Input(Struct, kw_only=True, forbid_unknown_fields=True):
    """Anything that a caller sends. An unknown field is an error."""


class Request(Input, kw_only=True):
    """The choice of reference data, which every analysis has."""

    ontology: Annotated[
        Annotated[str, Meta(max_length=200)] | None,
        Meta(
            description="`go-2026-01`, `go-2022-07` or a mounted ontology. Left out, it is the GO that was "
            "fetched, or else `go-2026-01`."
        ),
    ] = None
    annotations: Annotated[
        Annotated[str, Meta(max_length=200)] | None,
        Meta(
            description="`human`, `mouse`, `rat`, `zebrafish`, `cow`, `pig`, `chicken` or a mounted set. "
            "Left out, it is recognised from the genes, and is `human` for terms."
        ),
    ] = None
    exclude_evidence: Annotated[
        list[str], Meta(description="Evidence codes to leave out.", max_length=50, examples=[["IEA"]])
    ] = []


class Notice(Struct):
    """Something that a default decided from the data, or that deserves a look."""

    code: Annotated[str, Meta(description="A stable name for this kind of warning.")]
    detail: str


Reason = Literal[
    "unknown",
    "obsolete",
    "malformed",
    "ambiguous",
    "no_genes",
    "not_significant",
    "not_a_term",
    "no_ortholog",
    "unannotated",
    "not_in_background",
    "date",
    "constant",
    "empty",
    "broad",
    "weak",
    "depleted",
    "not_tested",
    "not_selected",
]


class Unplaced(Struct, omit_defaults=True, gc=False):
    """An input term, gene or row that is not in the result, and why."""

    input: Annotated[str, Meta(description="The id as it was sent.")]
    reason: Reason
    name: str | None = None
    p_value: float | None = None
    replaced_by: Annotated[list[str], Meta(description="An obsolete term's successors, where known.")] = []
    list_name: Annotated[str | None, Meta(description="The list that it is left out of.")] = field(
        default=None, name="list"
    )


class Provenance(Struct, kw_only=True):
    """All that is needed to repeat the analysis."""

    version: Annotated[str, Meta(description="termfold's version.")]
    ontology: str
    ontology_release: str | None
    annotations: str | None
    annotations_release: str | None
    orthologs: Annotated[
        str | None, Meta(description="Their source, where human annotations served through orthologs.")
    ] = None
    options: Annotated[dict[str, Any], Meta(description="Every option in force, with defaults resolved.")]


class TableReading(Struct, kw_only=True):
    """How one table of the input was read."""

    file: str | None = None
    sheet: str | None = None
    rows: Annotated[int, Meta(description="Rows of data, without title lines, header and empty rows.")]
    columns: Annotated[
        dict[str, str],
        Meta(description="The column used for each role.", examples=[{"id": "ID", "p_value": "p.adjust"}]),
    ]
    available: Annotated[list[str], Meta(description="Every column of the table.")] = []


class Result(Struct, kw_only=True):
    """What every result ends with."""

    unplaced: list[Unplaced] = []
    warnings: list[Notice] = []
    tables: Annotated[list[TableReading], Meta(description="How each table that was sent was read.")] = []
    provenance: Provenance
    symbols: Annotated[
        dict[str, str], Meta(description="Of the genes that were sent under another name.")
    ] = {}


class Keyword(Struct):
    """A word that is over-represented in the names of a cluster's terms."""

    word: str
    count: Annotated[int, Meta(description="The cluster's terms whose name has the word.")]
    p_value: Annotated[float, Meta(description="One-sided Fisher test against all names.")]


class TreeNode(Struct, kw_only=True, omit_defaults=True):
    """A node of a tree whose leaves are clusters. Parents come before children, and left before right."""

    id: int
    parent: Annotated[int | None, Meta(description="Null for a root.")]
    size: Annotated[int, Meta(description="The terms or genes below it.")]
    score: Annotated[float | None, Meta(description="Binary cut: the score of this node's split.")] = None
    height: Annotated[float | None, Meta(description="Linkage: the distance of this merge.")] = None
    forced: Annotated[bool, Meta(description="Binary cut: `refine` opened this node.")] = False
    cluster: Annotated[int | None, Meta(description="The cluster that this leaf is.")] = None
    sparse: Annotated[int | None, Meta(description="The sparse cluster that this leaf is.")] = None
