"""Each result as one table. Arrow, CSV, TSV and xlsx all start from it."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any, get_args, get_type_hints

import pyarrow as pa
from msgspec.structs import fields

from termfold.model.clustering import MOST_LIST_COLUMNS, Cluster, Clustering, Member, Scores
from termfold.model.common import Result
from termfold.model.comparison import CompareResult, CutoffsResult, MetricsResult
from termfold.model.compression import Compression, GeneCluster, GeneRow
from termfold.model.enrichment import EnrichResult
from termfold.model.terms import SimilarityResult, Term
from termfold.render.exports.records import Columns, columns_of, integers, numbers, text_lists, texts
from termfold.render.showings import showing_of
from termfold.render.wording import symbols_of


@dataclass(frozen=True)
class MainTable:
    title: str
    columns: Callable[[Any], Columns]
    holds: tuple[str, ...]  # the fields of the result that the table holds in full
    input_column: str = "id"  # where an unplaced input stands
    row_per_term: bool = False  # so the caller's own columns can join it


def list_columns(records: Sequence[Member | Cluster], lists: Sequence[str]) -> Columns:
    """The lists that each term or cluster is in, and its p-value in each."""
    if not lists:
        return {}
    named = lists if len(lists) <= MOST_LIST_COLUMNS else ()
    each = {f"p_value:{name}": numbers([record.p_values.get(name) for record in records]) for name in named}
    return {"lists": text_lists([list(record.p_values) for record in records])} | each


def symbol_column(genes: Iterable[Sequence[str] | None], result: Result) -> Columns:
    """To stand beside lists of genes, if any was sent under another name."""
    return {"symbols": text_lists([symbols_of(result, its or ()) for its in genes])} if result.symbols else {}


def _similarity(result: SimilarityResult) -> Columns:
    size = len(result.terms)
    cells = pa.array(result.matrix.ravel())  # shares the matrix's memory
    rows = pa.FixedSizeListArray.from_buffers(pa.list_(pa.float64(), size), size, [None], children=[cells])
    return {"id": texts(result.terms), "similarity": rows}


def _clustering(result: Clustering) -> Columns:
    by_id = {cluster.id: cluster for cluster in result.clusters}
    clusters = [by_id[member.cluster] for member in result.terms]
    part_of = {id_: part.label for each in result.clusters for part in each.parts for id_ in part.terms}
    return (
        columns_of(result.terms, Member, "id", "name", "namespace", "cluster")
        | {"cluster_label": texts([cluster.label for cluster in clusters])}
        | columns_of(clusters, Cluster, "representative")
        | columns_of(result.terms, Member, "p_value", "log10_p", "enrichment", "direction")
        | list_columns(result.terms, result.lists)
        | _enrichment_by_list(result)
        | columns_of(result.terms, Member, "genes", "flags", "inputs")
        | symbol_column((member.genes for member in result.terms), result)
        | ({"part_label": texts([part_of.get(member.id) for member in result.terms])} if part_of else {})
    )


def _enrichment_by_list(result: Clustering) -> Columns:
    if not 1 < len(result.lists) <= MOST_LIST_COLUMNS or all(
        each.enrichment is None for each in result.terms
    ):
        return {}
    found = {name: [member.by_list.get(name) for member in result.terms] for name in result.lists}
    return {
        f"enrichment:{name}": numbers([each.enrichment if each else None for each in its])
        for name, its in found.items()
    }


def _enrichment(result: EnrichResult) -> Columns:
    return columns_of(result.terms, Term) | symbol_column((term.genes for term in result.terms), result)


def _compression(result: Compression) -> Columns:
    by_id: dict[int | None, GeneCluster] = {cluster.id: cluster for cluster in result.clusters}
    clusters = [by_id.get(row.cluster) for row in result.genes]
    about = columns_of(clusters, GeneCluster, "label", "representative", "p_value")
    odd: dict[int | None, str | None] = {each.id: each.one_sample for each in result.subtrees}
    return (
        columns_of(result.genes, GeneRow, "gene", "cluster")
        | {"cluster_label": about["label"], "representative": about["representative"]}
        | {"cluster_p_value": about["p_value"]}
        | columns_of(result.genes, GeneRow, "sparse", "flags", "trait_cluster")
        | {"one_sample": texts([odd.get(row.cluster or row.trait_cluster) for row in result.genes])}
        | {"symbol": texts([result.symbols.get(row.gene) for row in result.genes])}
    )


def _cutoffs(result: CutoffsResult) -> Columns:
    cutoffs = [step.cutoff for step in result.cutoffs]
    return (
        {"cutoff": numbers(cutoffs)}
        | columns_of([step.scores for step in result.cutoffs], Scores)
        | {"recommended": pa.array([cutoff == result.recommended for cutoff in cutoffs], pa.bool_())}
    )


def _comparison(result: CompareResult) -> Columns:
    failed = [None] * len(result.terms)
    inputs: dict[str, list[str]] = {id_: [] for id_ in result.terms}
    for sent, id_ in sorted(result.mapped.items()):
        inputs[id_].append(sent)
    labels = {method.name: integers(method.labels or failed) for method in result.methods}
    return {"id": texts(result.terms), **labels, "inputs": text_lists(list(inputs.values()))}


def _metrics(result: MetricsResult) -> Columns:
    return {"clustering": texts(list(result.scores))} | columns_of(list(result.scores.values()), Scores)


def _first_records(result: Result) -> Columns:
    """Its own first field, which is a list of records."""
    field = next(each for each in fields(result) if each.name not in Result.__struct_fields__)
    (kind,) = get_args(get_type_hints(type(result))[field.name])
    return columns_of(getattr(result, field.name), kind)


def main_table(result: Result) -> MainTable:
    return showing_of(type(result)).table()


RECORDS: MainTable = MainTable("Result", _first_records, ())
SIMILARITY: MainTable = MainTable("Similarity", _similarity, ("terms", "matrix"))
CLUSTERING: MainTable = MainTable("Terms", _clustering, ("terms",), row_per_term=True)
ENRICHMENT: MainTable = MainTable("Terms", _enrichment, ("terms",), input_column="genes")
COMPRESSION: MainTable = MainTable("Genes", _compression, ("genes",), input_column="gene")
CUTOFFS: MainTable = MainTable("Cutoffs", _cutoffs, ("cutoffs",))
COMPARISON: MainTable = MainTable("Terms", _comparison, ("terms",), row_per_term=True)
METRICS: MainTable = MainTable("Scores", _metrics, ("scores",))
