"""From an OBO file to the table of an ontology."""

from collections import Counter
from graphlib import CycleError, TopologicalSorter

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray
from scipy.cluster.hierarchy import DisjointSet

from termfold.errors import Invalid, a_few, check_limit
from termfold.formats.obo import OboTerm, read_obo
from termfold.formats.upload import File
from termfold.model.limits import Limits
from termfold.model.reference import OntologyInfo
from termfold.reference.ontology import RELATIONS, Ontology

_GO_SOURCES = {"biological_process": "GO:BP", "molecular_function": "GO:MF", "cellular_component": "GO:CC"}


def build_ontology(file: File, limits: Limits) -> Ontology:
    obo = read_obo(file.data, limits)
    terms = sorted(obo.terms, key=lambda term: term.id)
    live = {term.id: position for position, term in enumerate(terms) if not term.obsolete}
    if not live:
        raise Invalid("empty_ontology", "The ontology has no [Term] that is not obsolete.", "/obo")
    namespace_of = _namespaces(terms, live)
    edges = [
        sorted(
            (live[parent], RELATIONS.index(relation))
            for relation, parent in term.parents
            if not term.obsolete
            and relation in RELATIONS
            and parent in live
            and namespace_of[live[parent]] == namespace
        )
        for term, namespace in zip(terms, namespace_of, strict=True)
    ]
    parents = [[parent for parent, _ in row] for row in edges]
    namespaces = sorted({namespace_of[position] for position in live.values()})
    codes = {namespace: code for code, namespace in enumerate(namespaces)}
    table = pa.table(
        {
            "id": [term.id for term in terms],
            "name": [term.name for term in terms],
            "namespace": pa.array([codes.get(namespace, 0) for namespace in namespace_of], pa.int32()),
            "obsolete": [term.obsolete for term in terms],
            "alt_ids": pa.array([sorted(term.alt_ids) for term in terms], pa.list_(pa.string())),
            "replaced_by": pa.array([sorted(term.replaced_by) for term in terms], pa.list_(pa.string())),
            "parents": pa.array(parents, pa.list_(pa.int32())),
            "relations": pa.array([[kind for _, kind in row] for row in edges], pa.list_(pa.int8())),
            "ancestors": pa.array(_ancestors(parents, terms, limits), pa.list_(pa.int32())),
        }
    )
    if any(term.definition for term in terms):
        table = table.append_column("definition", pa.array([term.definition for term in terms]))
    sources = [_GO_SOURCES.get(namespace, namespace) for namespace in namespaces]
    named = {parent for term in terms for relation, parent in term.parents if relation == "is_a"}
    info = OntologyInfo(
        name=file.name,
        release=obo.release,
        terms=len(live),
        namespaces=namespaces,
        sources=sources,
        unknown_parents=len(named - {term.id for term in terms}),
    )
    return Ontology(info, table)


def _namespaces(terms: list[OboTerm], live: dict[str, int]) -> list[str]:
    """Namespaces that an is_a edge joins are one hierarchy, under the commonest of their names."""
    stated = [term.namespace or "ontology" for term in terms]
    sizes = Counter(stated)
    joined = DisjointSet(sizes)
    for position in live.values():
        for relation, parent in terms[position].parents:
            if relation == "is_a" and parent in live:
                joined.merge(stated[position], stated[live[parent]])
    commonest = {joined[name]: name for name in sorted(sizes, key=lambda name: (sizes[name], name))}
    return [commonest[joined[name]] for name in stated]


def _ancestors(parents: list[list[int]], terms: list[OboTerm], limits: Limits) -> list[NDArray[np.int32]]:
    try:
        order = list(TopologicalSorter(dict(enumerate(parents))).static_order())
    except CycleError as error:
        cycle = a_few((terms[position].id for position in error.args[1][1:]), most=10)
        raise Invalid("ontology_cycle", f"These terms are each other's ancestors: {cycle}.", "/obo") from None
    depths = [1] * len(terms)  # no term has fewer ancestors, so a long chain is refused at once
    for term in order:
        depths[term] += max((depths[parent] for parent in parents[term]), default=0)
    _check_pairs(sum(depths), limits)
    ancestors = [np.array([term], np.int32) for term in range(len(terms))]
    pairs = 0
    for term in order:
        ancestors[term] = np.unique(np.concatenate([ancestors[each] for each in [term, *parents[term]]]))
        pairs += len(ancestors[term])
        _check_pairs(pairs, limits)
    return ancestors


def _check_pairs(pairs: int, limits: Limits) -> None:
    check_limit(pairs, limits.ancestor_pairs, "ancestor pairs", "Send a part of the ontology.", "/obo")
