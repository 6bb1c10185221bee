"""The terms that genes are tested against: an ontology's namespaces, and gene sets."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.sparse import csr_array, hstack

from termfold.analyses.context import Context
from termfold.analyses.genes.identity import GeneIndex, alias_notices
from termfold.analyses.genes.organism import Lists, choose_annotations
from termfold.analyses.genes.set_organism import fetched_for, in_own_spelling, sets_stand_alone
from termfold.analyses.genes.sets import GeneSets, Label, gene_sets, one_source, own_collections
from termfold.analyses.terms.breadth import annotated_genes_of, broad_size, broad_terms, roots
from termfold.errors import Invalid, a_few
from termfold.formats.tables.cells import is_date
from termfold.kernels.compiled import Indices, Mask
from termfold.kernels.tally import Memberships, genes_in_any
from termfold.model.common import Notice
from termfold.model.enrichment import EnrichmentOptions
from termfold.reference.catalog import Reference
from termfold.reference.ontology import Ontology


@dataclass(frozen=True)
class Library:
    """Terms are numbered as in the ontology, and gene sets follow them."""

    reference: Reference  # with the annotations that the genes were recognised as
    sets: Sequence[Label]
    sources: list[str]
    index: GeneIndex
    gene_terms: csr_array[np.bool_]
    chosen: Mask  # the terms of `sources`
    warnings: list[Notice]

    @property
    def ontology(self) -> Ontology:
        return self.reference.ontology

    @cached_property
    def memberships(self) -> Memberships:
        terms = self.gene_terms.indices.astype(np.int32, copy=False).view(np.uint32)
        return Memberships(self.gene_terms.indptr.astype(np.intp), terms)

    @cached_property
    def is_set(self) -> Mask:
        """The terms that are gene sets."""
        return np.arange(len(self.chosen)) >= len(self.ontology)

    @cached_property
    def is_root(self) -> Mask:
        """A namespace's root is tested, and never reported."""
        return np.pad(roots(self.ontology), (0, len(self.sets)))

    @cached_property
    def is_broad(self) -> Mask:
        sizes = (
            np.bincount(self.gene_terms[:, len(self.ontology) :].indices, minlength=len(self.sets))
            if self.sets
            else np.zeros(0)
        )
        genes = annotated_genes_of(self.reference) if self.index.known else self.index.size
        return np.concatenate([broad_terms(self.reference), sizes > broad_size(genes)])

    def other_symbols(self, names: Sequence[str]) -> dict[str, str]:
        """The symbol of each name that is not one itself."""
        pairs = zip(names, self.symbols(names), strict=True)
        return {name: symbol for name, symbol in pairs if symbol and symbol != name}

    def ontology_genes(self, background: Indices | None = None) -> Mask:
        """The genes that count in tests of the ontology: those with a chosen term, whatever the sets hold."""
        annotated = genes_in_any(*self.memberships, self.chosen & ~self.is_set)
        return annotated if background is None else annotated & self._mask(background)

    def set_genes(self, background: Indices | None = None) -> Mask:
        """The genes that count in tests of gene sets. Without a background, those with any chosen term."""
        return genes_in_any(*self.memberships, self.chosen) if background is None else self._mask(background)

    def _mask(self, genes: Indices) -> Mask:
        return np.bincount(genes[genes >= 0], minlength=self.gene_terms.shape[0]) > 0

    def symbols(self, names: Sequence[str]) -> list[str | None]:
        """The symbol of each name's gene, as its organism spells it. None where the annotations have none."""
        return self.index.known.symbols_of(names) if self.index.known else [None] * len(names)

    def label(self, term: int) -> Label:
        ontology = self.ontology
        if term >= len(ontology):
            return self.sets[term - len(ontology)]
        source = ontology.info.sources[ontology.namespace[term]]
        return Label(ontology.ids[term], ontology.names[term], source)


def open_library(
    request: EnrichmentOptions,
    lists: Lists,
    context: Context,
    *,
    measured: Sequence[str] = (),
    with_fetched: bool = False,
) -> Library:
    """`lists` has the genes that will be tested, by their JSON pointer, since they tell the organism.

    `measured` is the background when the request has none. With `with_fetched`, a request that names no
    `sources` is also tested against the fetched collections, if those can serve its organism.
    """
    names = [name for name in set().union(*lists.values()) if name.strip()]
    choice = choose_annotations(names, lists, context.reference)
    reference, ontology = choice.reference, choice.reference.ontology
    own = own_collections(request, reference.own_sets, context.limits)
    own_sources = list(dict.fromkeys(source for each in own for source in each.sources))
    namespaces, mounted = _sources(request.sources, own_sources, reference)

    def sets_with(sources: list[str]) -> GeneSets | None:
        collections = [*own, *(one_source(name, reference.mounted_sets[name]) for name in sources)]
        return gene_sets(collections, context.limits) if collections else None

    sets, annotations, warnings = sets_with(mounted), reference.annotations, choice.warnings
    if sets and not (namespaces and request.sources) and (why := sets_stand_alone(names, sets, choice)):
        detail = f"Only your own gene sets were tested, and not '{ontology.name}': {why}."
        annotations, warnings = None, [Notice("own_sets_only", detail)] if namespaces else []
        reference, namespaces = context.reference, []
    elif choice.objection:
        raise choice.objection
    if with_fetched and request.sources is None and annotations:
        mounted = [name for name in fetched_for(reference) if name not in own_sources]
        sets = sets_with(mounted) if mounted else sets
    if sets and annotations:
        sets = in_own_spelling(sets, mounted, reference)

    if annotations:
        index = GeneIndex(annotations.genes, sets.genes if sets else ())
        warnings = [*warnings, *alias_notices(names, annotations.genes)]
    else:
        background = measured if request.background is None else request.background
        index = GeneIndex(
            None, sets.genes if sets else (), [each for each in background if not is_date(each)]
        )
    empty = csr_array((0, len(ontology)), dtype=np.bool_)
    gene_terms = annotations.gene_terms if annotations and namespaces else empty
    chosen = np.isin(ontology.namespace, namespaces)
    if sets:
        gene_terms = _with_sets(gene_terms, sets, index)
        chosen = np.concatenate([chosen, np.ones(len(sets.labels), np.bool_)])
        warnings = [*sets.warnings, *warnings]
    sources = [ontology.info.sources[each] for each in namespaces] + sorted([*own_sources, *mounted])
    return Library(reference, sets.labels if sets else (), sources, index, gene_terms, chosen, warnings)


def _sources(named: list[str] | None, own: list[str], reference: Reference) -> tuple[list[int], list[str]]:
    """The namespaces, and the mounted collections, to test."""
    info = reference.ontology.info
    if named is None:
        return list(range(len(info.sources))), []
    offered = [*info.sources, *reference.mounted_sets, *own]
    known = {name.upper() for name in [*offered, *info.namespaces]}
    if unknown := [name for name in named if name.strip().upper() not in known]:
        detail = f"There is no source {a_few(unknown)}. Use some of: {a_few(offered, 30)}."
        raise Invalid("unknown_source", detail, "/sources")
    if not named and not own:
        detail = f"`sources` is empty. Name some of {a_few(offered, 30)}, or send your own gene sets."
        raise Invalid("no_sources", detail, "/sources")
    wanted = {name.strip().upper() for name in named}
    pairs = enumerate(zip(info.sources, info.namespaces, strict=True))
    namespaces = [at for at, (source, name) in pairs if wanted & {source.upper(), name.upper()}]
    return namespaces, [name for name in reference.mounted_sets if name.upper() in wanted and name not in own]


def _with_sets(gene_terms: csr_array[np.bool_], sets: GeneSets, index: GeneIndex) -> csr_array[np.bool_]:
    genes = index.find(sets.genes).astype(np.int32)[sets.members.row]
    named = genes >= 0
    cells = sets.members.data[named], (genes[named], sets.members.col[named])
    offsets = np.pad(gene_terms.indptr, (0, index.size - gene_terms.shape[0]), mode="edge")
    longer = csr_array((gene_terms.data, gene_terms.indices, offsets), (index.size, gene_terms.shape[1]))
    return hstack([longer, csr_array(cells, shape=(index.size, len(sets.labels)))], format="csr")
