"""The measures of similarity."""

from __future__ import annotations

from collections.abc import Callable

import numpy as np
from scipy.sparse import csr_array

from termfold.analyses.cached import while_loaded
from termfold.analyses.terms.information_content import Content
from termfold.kernels import overlap, semantic
from termfold.kernels.compiled import Floats, Indices
from termfold.reference.ontology import RELATIONS, Ontology, offsets_and_values

_WANG_WEIGHTS = {"is_a": 0.8, "part_of": 0.6}

# A term of −1 is not in the ontology, and gets an empty row.
Semantic = Callable[[Ontology, Content, Indices], Floats]


def ancestors_of(ontology: Ontology, terms: Indices) -> csr_array[np.bool_]:
    known = ontology.ancestors[terms[terms >= 0]]
    offsets = known.indptr[np.concatenate([[0], np.cumsum(terms >= 0)])]
    return csr_array((known.data, known.indices, offsets), shape=(len(terms), len(ontology)))


def _by_content(formula: Callable[[csr_array[np.bool_], Floats, Floats, Floats], Floats]) -> Semantic:
    return lambda ontology, content, terms: formula(
        ancestors_of(ontology, terms), content.values, content.values[terms], content.highest[terms]
    )


def _wang(ontology: Ontology, content: Content, terms: Indices) -> Floats:
    return semantic.wang(ancestors_of(ontology, terms), terms, _wang_edges(ontology), depths(ontology))


@while_loaded
def _wang_edges(ontology: Ontology) -> semantic.Sparse:
    offsets, parents = offsets_and_values(ontology.table["parents"])
    weights = np.array([_WANG_WEIGHTS.get(relation, 0.0) for relation in RELATIONS])
    relations = offsets_and_values(ontology.table["relations"])[1]
    return offsets.astype(np.intp), parents.astype(np.intp), weights[relations]


@while_loaded
def depths(ontology: Ontology) -> Indices:
    """A child has more ancestors than any of its parents."""
    return np.diff(ontology.ancestors.indptr).astype(np.intp)


SEMANTIC: dict[str, Semantic] = {
    "rel": _by_content(semantic.rel),
    "lin": _by_content(semantic.lin),
    "resnik": _by_content(semantic.resnik),
    "jiang": _by_content(semantic.jiang),
    "xgrasm": _by_content(semantic.xgrasm),
    "wang": _wang,
}
OVERLAP: dict[str, Callable[[csr_array[np.bool_], int], Floats]] = {
    "jaccard": overlap.jaccard,
    "dice": overlap.dice,
    "overlap": overlap.overlap,
    "kappa": overlap.kappa,
}
