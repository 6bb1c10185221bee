"""Another organism's genes, read as their human orthologs."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache

import msgspec
import numpy as np
from numpy.typing import NDArray

from termfold.model.reference import AnnotationsInfo
from termfold.reference.annotations import AnnotationSet
from termfold.reference.genes import NO_ORTHOLOG, UNKNOWN, Genes, Matches
from termfold.reference.ontology import numbers
from termfold.reference.organisms import EMBEDDED, Organism

SOURCE = "HCOP 2022-09"
SUMMARY = EMBEDDED / "organisms" / "summary.json"


@dataclass(frozen=True, eq=False)
class OrthologGenes(Genes):
    """Genes have their ortholog's number, so those that share one are one. Names are the organism's."""

    organism: Organism
    own: Genes
    human: Genes

    @cached_property
    def _to_human(self) -> NDArray[np.intp]:
        pairs = self.organism.orthologs
        found = self.human.find(pairs["human_id"].to_pylist())
        missed = np.flatnonzero(found < 0)  # a mounted human set may not know Entrez ids
        by_symbol = self.human.match([pairs["human_symbol"][at].as_py() for at in missed.tolist()])
        found[missed] = np.where(by_symbol.by_alias, UNKNOWN, by_symbol.genes)
        to_human = np.full(len(self.own), NO_ORTHOLOG)
        to_human[numbers(pairs["gene"].chunk(0))] = np.where(found >= 0, found, NO_ORTHOLOG)
        return to_human

    @cached_property
    def _to_own(self) -> NDArray[np.intp]:
        """The gene that stands for each human gene."""
        genes = numbers(self.organism.orthologs["gene"].chunk(0))
        human, first = np.unique(self._to_human[genes], return_index=True)
        to_own = np.full(len(self), NO_ORTHOLOG)
        to_own[human[human >= 0]] = genes[first[human >= 0]]
        return to_own

    @cached_property
    def present(self) -> NDArray[np.bool_]:
        return self._to_own >= 0

    @cached_property
    def symbols(self) -> NDArray[np.object_]:
        return np.where(self.present, self.own.symbols[self._to_own], "")

    def match(self, names: Sequence[str]) -> Matches:
        genes, by_alias = self.own.match(names)
        genes = np.where(genes >= 0, self._to_human[genes], genes)
        # For some organisms, the tables list only the ids of genes that have an ortholog.
        unknown = np.flatnonzero(genes == UNKNOWN).tolist()
        genes[[at for at in unknown if self.organism.ids.search(names[at])]] = NO_ORTHOLOG
        return Matches(genes, by_alias)

    def symbols_of(self, names: Sequence[str]) -> list[str | None]:
        return self.own.symbols_of(names)

    def official(self, names: Sequence[str]) -> NDArray[np.bool_]:
        return self.own.official(names)

    def copies(self, names: Sequence[str] | None) -> NDArray[np.intp]:
        """For each human gene, how many of these genes have it as their ortholog. None stands for all."""
        own = numbers(self.organism.orthologs["gene"].chunk(0)) if names is None else self.own.find(names)
        human = self._to_human[np.unique(own[own >= 0])]
        return np.bincount(human[human >= 0], minlength=len(self))

    def translate(self, names: Sequence[str]) -> list[str]:
        """Human symbols and ids become the organism's symbols, or empty. Other names stay."""
        human = self.human.official(names) & ~self.own.official(names)
        return list(np.where(human, self.symbols[self.human.find(names)], np.array(names, dtype=object)))


def built_in_organisms() -> list[AnnotationsInfo]:
    """As they are with the embedded human annotations. Counting them anew would load every organism."""
    return msgspec.json.decode(SUMMARY.read_bytes(), type=list[AnnotationsInfo])


@lru_cache(maxsize=8)
def ortholog_genes(organism: Organism, human: Genes) -> OrthologGenes:
    assert organism.genes
    return OrthologGenes(human.table, human.names, organism, organism.genes, human)


@lru_cache(maxsize=8)
def through_orthologs(organism: Organism, human: AnnotationSet) -> AnnotationSet:
    genes, annotated = ortholog_genes(organism, human.genes), numbers(human.rows["gene"].chunk(0))
    rows = np.bincount(annotated, minlength=len(genes))[genes.present]
    info = AnnotationsInfo(
        name=organism.name,
        release=human.info.release,
        organism=f"taxon:{organism.taxa[0]}",
        genes=int(np.count_nonzero(rows)),
        rows=int(rows.sum()),
        orthologs=SOURCE,
    )
    return AnnotationSet(info, genes, human.rows)
