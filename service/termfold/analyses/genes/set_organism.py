"""Whether gene sets are of the genes' organism, and how human ones serve another."""

from dataclasses import replace

import numpy as np

from termfold.analyses.genes.identity import GeneIndex
from termfold.analyses.genes.organism import Choice
from termfold.analyses.genes.sets import GeneSets
from termfold.errors import a_few
from termfold.model.common import Notice
from termfold.reference.catalog import Reference
from termfold.reference.organisms import HUMAN, organism_of
from termfold.reference.orthologs import SOURCE, OrthologGenes, ortholog_genes
from termfold.reference.recognition import sample_of


def sets_stand_alone(names: list[str], sets: GeneSets, choice: Choice) -> str | None:
    """Why the sets do better without the annotations, if so."""
    reference = choice.reference
    if (annotations := reference.annotations) is None:
        return "the genes are not annotated"
    sample, foreign = sample_of(sets.genes), f"the genes are not those of '{annotations.name}'"
    if choice.objection:
        # Human sets would take a yeast list for human too.
        are_human = 5 * annotations.genes.official(sample).sum() > 4 * len(sample)
        return None if choice.unserved and are_human else foreign
    if isinstance(annotations.genes, OrthologGenes):
        human, own = annotations.genes.human.official(sample), annotations.genes.official(sample)
        if reference.annotations_chosen or 4 * np.count_nonzero(human & ~own) > np.count_nonzero(own):
            return None
        return (
            f"the sets have {annotations.name} genes, and orthologs would merge some of them. To test both "
            f"through orthologs, set annotations={annotations.name}"
        )
    # Some names of any organism happen to be human too, but its own sets know far more of them.
    in_sets, annotated = GeneIndex(None, sets.genes).find(names) >= 0, annotations.genes.find(names) >= 0
    return foreign if in_sets.sum() > 2 * annotated.sum() else None


def fetched_for(reference: Reference) -> list[str]:
    """The fetched collections, which are human, if they can serve the annotations' organism."""
    organism = reference.annotations and organism_of(reference.annotations.stored.info)
    serve = organism and (organism.name == HUMAN or organism.by_orthologs)
    return list(reference.catalog.fetched_sets) if serve else []


def in_own_spelling(sets: GeneSets, mounted: list[str], reference: Reference) -> GeneSets:
    """Human genes of the sets become their orthologs."""
    assert reference.annotations
    info = reference.annotations.stored.info
    organism, human = organism_of(info), reference.catalog.annotation_set(HUMAN, reference.ontology)
    if organism and organism.by_orthologs and human:
        genes = ortholog_genes(organism, human.genes).translate(sets.genes)
        if info.orthologs or 2 * sum(map(str.__eq__, genes, sets.genes)) > len(genes):
            return replace(sets, genes=genes)
        detail = f"The human genes of the gene sets were read as their {organism.name} orthologs ({SOURCE})."
        return replace(sets, genes=genes, warnings=[*sets.warnings, Notice("set_orthologs_used", detail)])
    fetched = [name for name in mounted if name in reference.catalog.fetched_sets]
    if fetched and info.organism and not fetched_for(reference):
        detail = f"{a_few(fetched)} has human genes. Those of '{info.name}' match only where names coincide."
        return replace(sets, warnings=[*sets.warnings, Notice("sets_of_other_organism", detail)])
    return sets
