"""A request's terms with their similarity matrix: where every term analysis starts."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any, TypeVar

import numpy as np

from termfold.analyses.context import Context
from termfold.analyses.terms.breadth import flag_broad
from termfold.analyses.terms.entries import Entry, as_rows
from termfold.analyses.terms.gene_table import (
    GeneTable,
    annotated_genes,
    gene_table,
    symbols_of_ids,
    universe_of,
)
from termfold.analyses.terms.information_content import (
    Content,
    default_kind,
    information_content,
    unannotated,
)
from termfold.analyses.terms.measures import OVERLAP, SEMANTIC
from termfold.analyses.terms.own_matrix import own_matrix
from termfold.analyses.terms.placement import BY_GENES, Placement, place
from termfold.kernels.compiled import Floats, Indices, Mask
from termfold.kernels.scores import groups_of
from termfold.model.clustering import OWN_MATRIX, MatrixRequest
from termfold.model.common import Notice, Result
from termfold.model.outcome import Outcome, Use
from termfold.model.terms import ContentKind, TermRequest

R = TypeVar("R", bound=Result)
# Labels, counted from 0, for some rows of a similarity matrix.
Clusterer = Callable[[Floats, Indices], Indices]


@dataclass
class Study:
    request: TermRequest
    context: Context
    placement: Placement
    entries: list[Entry]  # in the order of the matrix
    similarity: Floats = field(default_factory=lambda: np.empty((0, 0)))
    blocks: list[Indices] = field(default_factory=list)  # the rows of each namespace, to cluster apart
    genes: GeneTable | None = None  # those that were sent, or else borrowed
    content: Content | None = None  # under a semantic measure
    resolved: dict[str, object] = field(default_factory=dict)  # options that the data decided
    used: set[Use] = field(default_factory=set)

    @property
    def ids(self) -> list[str]:
        return [entry.id for entry in self.entries]

    @property
    def mapped(self) -> dict[str, str]:
        """The inputs that stand under another id."""
        return {sent: entry.id for entry in self.entries for sent in entry.inputs if sent != entry.id}

    @property
    def terms(self) -> Indices:
        """Positions in the ontology; negative for a term that has none."""
        return np.array([entry.term for entry in self.entries], np.intp)

    @property
    def request_order(self) -> Indices:
        """The rows of the matrix, in the order that their terms were sent."""
        row_of = {id_: row for row, id_ in enumerate(self.ids)}
        return np.array([row_of[entry.id] for entry in self.placement.entries], np.intp)

    def rows_of_request(self) -> Indices:
        """The row of each of the request's terms, or −1 for one that is unplaced."""
        row_of = {row.id: position for position, entry in enumerate(self.entries) for row in entry.rows}
        return np.array([row_of.get(row.id, -1) for row in as_rows(self.request.terms)], np.intp)

    def labels(self, cluster: Clusterer, kept: Mask | None = None) -> Indices:
        """Cluster each namespace apart; with `kept`, only those rows."""
        labels = np.full(len(self.entries), -1, np.intp)
        for block in self.blocks:
            if len(rows := block if kept is None else block[kept[block]]):
                labels[rows] = cluster(self.similarity, rows) + labels.max() + 1
        return labels if kept is None else labels[kept]

    def warn(self, code: str, detail: str) -> None:
        self.placement.warnings.append(Notice(code, detail))

    def outcome(self, result: R) -> Outcome[R]:
        return Outcome(result, self.similarity, self.ids, used=frozenset(self.used))

    def result_fields(self, **resolved: object) -> dict[str, Any]:
        """The fields that every result ends with."""
        return {
            "unplaced": self.placement.unplaced,
            "warnings": self.placement.warnings,
            "symbols": symbols_of_ids(self.genes.names.tolist(), self.context.reference)
            if self.genes
            else {},
            "provenance": self.context.provenance(self.request, **(self.resolved | resolved)),
        }


def prepare(request: MatrixRequest, context: Context) -> Study:
    """For clustering: sorted by id, so that input order cannot matter, and with no similarity below 0."""
    measure = request.measure if request.matrix is None else OWN_MATRIX
    placement = place(request.terms, measure, request.max_p, context)
    apart = placement.measure in SEMANTIC
    entries = sorted(placement.entries, key=lambda entry: (apart and entry.namespace, entry.id))
    study = measured(request, placement, entries, request.ic)
    study.resolved["max_p"] = placement.max_p
    if request.matrix is not None:
        study.similarity = own_matrix(request.matrix, as_rows(request.terms), study.ids)
    elif placement.measure == "kappa":
        np.maximum(study.similarity, 0, out=study.similarity)
    return study


def measured(
    request: TermRequest,
    placement: Placement,
    entries: list[Entry],
    kind: ContentKind | None = None,
) -> Study:
    """The study of placed terms, with the matrix in the order of `entries`."""
    context = placement.context
    context.progress("Measuring similarity")
    study = Study(request, context, placement, entries)
    study.blocks = [np.arange(len(entries))] if entries else []
    if placement.borrowed or any(entry.genes for entry in entries):
        lists = [placement.borrowed.get(entry.id) or entry.genes for entry in entries]
        study.genes = gene_table(lists, context.limits)
    if placement.measure in SEMANTIC:
        _measure_meaning(study, kind)
    elif placement.measure in OVERLAP:
        _measure_overlap(study)
    flag_broad(entries, context.reference)
    if "measure" in request.__struct_fields__:
        study.resolved["measure"] = placement.measure
    return study


def _measure_meaning(study: Study, kind: ContentKind | None) -> None:
    reference, terms, measure = study.context.reference, study.terms, study.placement.measure
    known = np.flatnonzero(terms >= 0)
    if kind is None:
        kind, warnings = default_kind(reference, terms[known])
        study.placement.warnings += warnings if measure != "wang" else []
    for row in known[unannotated(reference, terms[known])] if reference.annotations else ():
        study.entries[row].flags.append("unannotated")
    study.resolved["ic"] = kind
    if kind != "structure" and measure != "wang":
        study.used.add("annotations")
    study.content = information_content(reference, kind)
    study.similarity = SEMANTIC[measure](reference.ontology, study.content, terms)
    study.blocks = groups_of(np.where(terms >= 0, reference.ontology.namespace[terms], -1))
    if study.genes and len(others := np.flatnonzero(terms < 0)):
        kappa = _overlap(study, GeneTable(study.genes.names, study.genes.sets[others]), "kappa")
        study.similarity[np.ix_(others, others)] = np.maximum(kappa, 0, out=kappa)
        study.used.add("kappa_outside_ontology")
        study.warn(
            "by_genes",
            f"{len(others):,} terms are not in '{reference.ontology.name}'. They are compared by their "
            f"genes, with kappa, in the namespace '{BY_GENES}'.",
        )


def _measure_overlap(study: Study) -> None:
    annotations = study.context.reference.annotations
    if annotations and any(entry.term >= 0 and not entry.genes for entry in study.entries):
        study.genes = _lent_genes(study.entries, annotated_genes(annotations, study.terms), study)
        detail = f"No term lists genes, so each has all its genes in the annotations '{annotations.name}'."
        study.used.add("annotations")
        study.warn("genes_from_reference", detail)
    if study.genes:
        study.similarity = _overlap(study, study.genes, study.placement.measure)


def _lent_genes(entries: Sequence[Entry], annotated: GeneTable, study: Study) -> GeneTable:
    if not (borrowed := study.placement.borrowed):
        return annotated
    lists = [borrowed.get(entry.id, genes) for entry, genes in zip(entries, annotated.lists(), strict=True)]
    return gene_table(lists, study.context.limits)


def _overlap(study: Study, genes: GeneTable, measure: str) -> Floats:
    universe, raised = universe_of(genes, study.request.universe if measure == "kappa" else None)
    if measure == "kappa":
        study.resolved["universe"] = universe
        if raised:
            study.warn("universe_raised", f"The sets nearly fill their union, so `universe` is {universe:,}.")
    return OVERLAP[measure](genes.sets, universe)
