"""Which genes have which terms."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray
from scipy.sparse import csr_array

from termfold.model.reference import AnnotationsInfo
from termfold.reference.genes import Genes
from termfold.reference.ontology import Ontology, numbers


@dataclass(frozen=True, eq=False)
class AnnotationSet:
    """Annotations as stored. Terms are ids, so that one set serves any release of its ontology."""

    info: AnnotationsInfo
    genes: Genes
    rows: pa.Table  # gene, and dictionary columns term and evidence

    @cached_property
    def term_ids(self) -> list[str]:
        return list(self.rows["term"].chunk(0).dictionary.to_pylist())

    def fits(self, ontology: Ontology) -> bool:
        """Whether any of its terms is a live one of the ontology."""
        terms = (ontology.index.get(id_.as_py()) for id_ in self.rows["term"].chunk(0).dictionary)
        return any(term is not None and ontology.successor(term) is not None for term in terms)

    @property
    def evidence_codes(self) -> list[str]:
        return list(self.rows["evidence"].chunk(0).dictionary.to_pylist())


@dataclass(frozen=True, eq=False)
class Annotations:
    """An annotation set, read against one ontology and without some kinds of evidence."""

    stored: AnnotationSet
    ontology: Ontology
    exclude_evidence: frozenset[str]

    @property
    def name(self) -> str:
        return self.stored.info.name

    @property
    def release(self) -> str | None:
        return self.stored.info.release

    @property
    def orthologs(self) -> str | None:
        """Where the orthologs are from, if these are human annotations that serve another organism."""
        return self.stored.info.orthologs

    @property
    def genes(self) -> Genes:
        return self.stored.genes

    @cached_property
    def _terms_by_id(self) -> dict[str, int]:
        """The live term of each id that the rows name, or -1."""
        ids = self.stored.term_ids
        terms = np.array([self.ontology.index.get(id_, -1) for id_ in ids], dtype=np.intp)
        for at in np.flatnonzero((terms >= 0) & self.ontology.obsolete[terms]).tolist():
            successor = self.ontology.successor(terms[at])
            terms[at] = -1 if successor is None else successor
        return dict(zip(ids, terms.tolist(), strict=True))

    @cached_property
    def unknown_ids(self) -> list[str]:
        """The ids whose rows do not count, since they are no live term of the ontology."""
        return [id_ for id_, term in self._terms_by_id.items() if term < 0]

    @cached_property
    def direct(self) -> tuple[NDArray[np.int32], NDArray[np.int32]]:
        """The gene and the term of each row that counts."""
        rows = self.stored.rows
        terms = np.fromiter(self._terms_by_id.values(), np.int32)[numbers(rows["term"].chunk(0).indices)]
        allowed = np.array([code not in self.exclude_evidence for code in self.stored.evidence_codes])
        counts = (terms >= 0) & allowed[numbers(rows["evidence"].chunk(0).indices)]
        genes = numbers(rows["gene"].chunk(0))
        counts &= self.genes.present[genes]
        return genes[counts], terms[counts]

    @cached_property
    def gene_terms(self) -> csr_array[np.bool_]:
        """Genes × terms, where a gene also has its terms' ancestors. Rows are not sorted."""
        genes, terms = self.direct
        shape = (len(self.genes), len(self.ontology))
        direct = csr_array((np.ones(len(genes), np.bool_), (genes, terms)), shape=shape)
        return direct @ self.ontology.ancestors

    @cached_property
    def term_genes(self) -> csr_array[np.bool_]:
        """Terms × genes, with sorted rows."""
        return self.gene_terms.T.tocsr()
