"""Information content: −ln of the share of its namespace that lies at or below a term."""

from dataclasses import dataclass

import numpy as np

from termfold.analyses.cached import while_loaded
from termfold.analyses.terms.breadth import term_sizes
from termfold.errors import Invalid
from termfold.kernels.compiled import Floats, Indices, Mask
from termfold.model.common import Notice
from termfold.model.terms import ContentKind
from termfold.reference.annotations import Annotations
from termfold.reference.catalog import Reference
from termfold.reference.ontology import Ontology

_MOST_UNANNOTATED = 0.1


@dataclass(frozen=True)
class Content:
    values: Floats  # by term
    highest: Floats  # by term: the highest in its namespace
    uncounted: Mask  # by term: nothing lies at or below it, so it counts 1


def unannotated(reference: Reference, terms: Indices) -> Mask:
    if reference.annotations is None:
        return np.ones(len(terms), np.bool_)
    return _by_annotations(reference.annotations).uncounted[terms]


def default_kind(reference: Reference, terms: Indices) -> tuple[ContentKind, list[Notice]]:
    missing = int(unannotated(reference, terms).sum())
    if reference.annotations and missing <= _MOST_UNANNOTATED * len(terms):
        return "annotations", []
    where = f" in '{reference.annotations.name}'" if reference.annotations else ""
    detail = (
        f"{missing:,} of {len(terms):,} terms have no annotation{where}, so information content comes from "
        "the ontology's structure. Bring your organism's `annotations`, or set `ic`, to change that."
    )
    return "structure", [Notice("ic_structure", detail)]


def information_content(reference: Reference, kind: ContentKind) -> Content:
    if kind == "structure":
        return _by_structure(reference.ontology)
    if reference.annotations is None:
        detail = f"'{reference.ontology.name}' has no annotations. Bring some, or use ic=structure."
        raise Invalid("no_annotations", detail, "/ic")
    return (_by_genes if kind == "genes" else _by_annotations)(reference.annotations)


@while_loaded
def _by_structure(ontology: Ontology) -> Content:
    return _by_rows(ontology, np.flatnonzero(~ontology.obsolete))


@while_loaded
def _by_annotations(annotations: Annotations) -> Content:
    return _by_rows(annotations.ontology, annotations.direct[1].astype(np.intp))


@while_loaded
def _by_genes(annotations: Annotations) -> Content:
    ontology, (genes, terms) = annotations.ontology, annotations.direct
    totals = [len(np.unique(genes[ontology.namespace[terms] == code])) for code in _codes(ontology)]
    return _content(ontology, term_sizes(annotations).astype(np.float64), np.array(totals))


def _by_rows(ontology: Ontology, terms: Indices) -> Content:
    direct = np.bincount(terms, minlength=len(ontology)).astype(np.float64)
    totals = np.bincount(ontology.namespace[terms], minlength=len(_codes(ontology)))
    return _content(ontology, np.asarray(ontology.ancestors.T @ direct), totals)


def _codes(ontology: Ontology) -> range:
    return range(len(ontology.info.namespaces))


def _content(ontology: Ontology, counts: Floats, totals: Indices) -> Content:
    values = np.log(np.maximum(totals, 1)[ontology.namespace] / np.maximum(counts, 1))
    highest = np.zeros(len(totals))
    np.maximum.at(highest, ontology.namespace[~ontology.obsolete], values[~ontology.obsolete])
    return Content(values, highest[ontology.namespace], counts == 0)
