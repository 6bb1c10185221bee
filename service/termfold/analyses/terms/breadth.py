"""Terms that hold so many genes that their names say little."""

from collections.abc import Sequence

import numpy as np

from termfold.analyses.cached import while_loaded
from termfold.analyses.terms.entries import Entry
from termfold.kernels.compiled import Indices, Mask
from termfold.model.terms import BROAD
from termfold.reference.annotations import Annotations
from termfold.reference.catalog import Reference
from termfold.reference.ontology import Ontology

_SHARE, _FEWEST = 0.05, 300
_USUAL_GENES = 20_000


def broad_size(genes: int) -> float:
    """A term is broad past this size, among so many annotated genes."""
    return max(_SHARE * genes, _FEWEST)


def annotated_genes_of(reference: Reference) -> int:
    return reference.annotations.stored.info.genes if reference.annotations else _USUAL_GENES


@while_loaded
def term_sizes(annotations: Annotations) -> Indices:
    return np.bincount(annotations.gene_terms.indices, minlength=len(annotations.ontology))


@while_loaded
def roots(ontology: Ontology) -> Mask:
    """The terms without a parent that lie above most of their namespace. A flat list of terms has none."""
    below = np.bincount(ontology.ancestors.indices, minlength=len(ontology))
    live = np.bincount(ontology.namespace[~ontology.obsolete])[ontology.namespace]
    return np.asarray((np.diff(ontology.ancestors.indptr) == 1) & (below > np.maximum(live / 2, 1)))


def broad_terms(reference: Reference) -> Mask:
    sizes = term_sizes(reference.annotations) if reference.annotations else 0
    return np.asarray(roots(reference.ontology) | (sizes > broad_size(annotated_genes_of(reference))))


def flag_broad(entries: Sequence[Entry], reference: Reference) -> None:
    """By the annotations if they were chosen, or else by the table's sizes, or else by the human ones."""
    genes = annotated_genes_of(reference)
    is_root, is_broad = roots(reference.ontology), broad_terms(reference)
    terms = np.array([entry.term for entry in entries], np.intp).clip(-1)
    is_live = (terms >= 0) & ~reference.ontology.obsolete[terms]
    facts = (is_live, is_broad[terms], is_live & is_root[terms])
    for entry, is_known, has_many, is_top in zip(entries, *(each.tolist() for each in facts), strict=True):
        row = entry.rows[0].term
        if row.flags is not None:  # our own enrichment has judged it
            broad = BROAD in row.flags
        elif is_known and (not row.term_size or reference.annotations_chosen):
            broad = has_many
        else:
            size = row.term_size or len(row.genes or ())
            broad = is_top or size > broad_size(row.background_size or genes)
        if broad:
            entry.flags, entry.is_broad = [*entry.flags, BROAD], True
