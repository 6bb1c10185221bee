"""The reference data of this server, and the part of them that one request uses."""

from __future__ import annotations

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache

import pyarrow as pa

from termfold.errors import Invalid, a_few
from termfold.model.common import Notice, Request
from termfold.model.reference import AnnotationsInfo
from termfold.reference.annotations import Annotations, AnnotationSet
from termfold.reference.bundle import Bundle
from termfold.reference.folders import BUILT_IN_ONTOLOGY, embedded_bundles, fetched_bundles, mounted_bundles
from termfold.reference.gene_names import gene_key
from termfold.reference.notices import missing_parents, orthologs_used, unknown_terms
from termfold.reference.ontology import Ontology
from termfold.reference.organisms import HUMAN, ORGANISMS, organism_of
from termfold.reference.orthologs import built_in_organisms, through_orthologs
from termfold.reference.recognition import Recognised, recognise, sample_of

LEAST_KNOWN = 0.2  # of some genes, for annotations to serve them
# GO's own codes. Excluding one that a set happens not to use is no mistake.
_EVIDENCE_CODES = frozenset(
    "EXP IDA IPI IMP IGI IEP HTP HDA HMP HGI HEP IBA IBD IKR IRD ISS ISO ISA ISM IGC RCA TAS NAS IC ND IEA".split()  # noqa: E501, SIM905
)


@dataclass(frozen=True)
class OwnReference:
    """What came with the request. It replaces the server's ontology and annotations."""

    ontology: Ontology | None = None
    annotations: AnnotationSet | None = None
    gene_sets: Mapping[str, pa.Table] | None = None

    @cached_property
    def set_keys(self) -> set[str]:
        lists = (table["genes"].combine_chunks() for table in (self.gene_sets or {}).values())
        return {gene_key(name) for each in lists for name in each.flatten().unique().to_pylist()}


@dataclass(frozen=True)
class Reference:
    ontology: Ontology
    annotations: Annotations | None  # None when no set annotates this ontology
    annotations_chosen: bool  # by the caller, and not by default or from the genes
    mounted_sets: Mapping[str, pa.Table]  # by source: the columns id, name and genes
    own_sets: Mapping[str, pa.Table]
    other_ontologies: Sequence[Ontology]
    exclude_evidence: frozenset[str]
    catalog: Catalog
    ontology_chosen: bool

    @property
    def warnings(self) -> list[Notice]:
        notices = missing_parents(self.ontology)
        if annotations := self.annotations:
            notices += unknown_terms(annotations, self.catalog.is_built_in(annotations.stored))
            notices += orthologs_used(annotations)
        return notices

    def recognise(self, names: Collection[str]) -> Recognised:
        """The annotations that suit these distinct names, or their organism if it has none here."""
        if self.annotations is None or self.annotations_chosen:
            return Recognised(self.annotations.name if self.annotations else HUMAN)
        mounted = self.catalog.mounted_annotations(self.ontology)
        further = {name: each.genes for name, each in mounted.items() if not organism_of(each.info)}
        found = recognise(names, self.annotations.genes, further)
        # An organism's own annotations come before orthologs.
        fitting = [found.name, *found.alike]
        for organism in filter(None, map(ORGANISMS.get, fitting)) if found.name != HUMAN else ():
            for name, each in sorted(mounted.items(), key=lambda pair: pair[0] != organism.name):
                if organism_of(each.info) is organism and organism.name != HUMAN and _serves(each, names):
                    return Recognised(name, [other for other in fitting if other != organism.name])
        return found

    def has_annotations(self, name: str) -> bool:
        return self._uses(name) or self.catalog.annotation_set(name, self.ontology) is not None

    def annotated_by(self, name: str) -> Reference:
        """The same, with other annotations that `has_annotations`."""
        if self._uses(name) or not (stored := self.catalog.annotation_set(name, self.ontology)):
            return self
        return replace(self, annotations=self.catalog.bind(stored, self.ontology, self.exclude_evidence))

    def in_release(self, ontology: Ontology) -> Reference:
        """The same, with another of the catalog's ontologies and the annotations that go with it."""
        stored = self.annotations.stored if self.annotations else None
        if not stored or self.catalog.is_built_in(stored):
            stored = self.catalog.annotation_set(stored.info.name if stored else None, ontology)
            annotations = self.catalog.bind(stored, ontology, self.exclude_evidence) if stored else None
        else:
            annotations = Annotations(stored, ontology, self.exclude_evidence & set(stored.evidence_codes))
        return replace(self, ontology=ontology, annotations=annotations, other_ontologies=[])

    def _uses(self, name: str) -> bool:
        return self.annotations is None or self.annotations.name == name


class Catalog:
    """Of two bundles that use a name, the later wins."""

    def __init__(self, bundles: Sequence[Bundle]) -> None:
        self.bundles = bundles
        self.ontologies = {each.ontology.name: each.ontology for each in bundles if each.ontology}
        fetched = [name for name, each in self.ontologies.items() if each.info.download]
        self.default_ontology = max(fetched, default=BUILT_IN_ONTOLOGY)
        self.gene_sets = {name: table for each in bundles for name, table in each.gene_sets.items()}
        downloads = {name: each.downloads.get(name) for each in bundles for name in each.gene_sets}
        self.fetched_sets = {name: download for name, download in downloads.items() if download}

    def select(self, request: Request, own: OwnReference) -> Reference:
        name = request.ontology or self.default_ontology
        if not (ontology := own.ontology or self.ontologies.get(name)):
            detail = f"There is no ontology {a_few([name])}. Use one of: {', '.join(self.ontologies)}."
            raise Invalid("unknown_ontology", detail, "/ontology")
        if not (stored := own.annotations or self.annotation_set(request.annotations, ontology)):
            raise self._no_such_annotations(str(request.annotations))
        evidence = _evidence(request, stored)
        chosen = bool(own.annotations or request.annotations or stored.info.name != HUMAN)
        fits = stored.fits(ontology)
        if chosen and not fits:
            detail = (
                f"No term of the annotations '{stored.info.name}' ({a_few(stored.term_ids)}) is in the "
                f"ontology '{ontology.name}'. Send or choose the ontology that they use."
            )
            raise Invalid("annotations_mismatch", detail, "/annotations")
        annotations = (Annotations if own.annotations else self.bind)(stored, ontology, evidence)
        others = [] if own.ontology else [each for each in self.ontologies.values() if each is not ontology]
        sets = self.gene_sets, own.gene_sets or {}
        return Reference(
            ontology,
            annotations if fits else None,
            chosen,
            *sets,
            others,
            evidence,
            self,
            bool(request.ontology),
        )

    def bind(self, stored: AnnotationSet, ontology: Ontology, codes: frozenset[str]) -> Annotations:
        """Requests share the result, unless the ontology is an upload, which must not outlast its own."""
        bind = _cached_annotations if ontology in self.ontologies.values() else Annotations
        return bind(stored, ontology, codes & set(stored.evidence_codes))

    def annotation_set(self, name: str | None, ontology: Ontology) -> AnnotationSet | None:
        """The set that was built with this ontology, or else a mounted one, the newest, or orthologs."""
        wanted = name or HUMAN
        sets = [(each.annotations, each.ontology) for each in self.bundles if each.annotations]
        beside = [each for each, its in sets if its is ontology and name in (None, each.info.name)]
        alone = [each for each, its in sets if its is None and each.info.name == wanted][-1:]
        named = [each for each, _ in sets if each.info.name == wanted]
        named.sort(key=lambda each: each.info.release or "", reverse=True)
        ranked = (
            [*alone, *beside, *named] if ontology.name == BUILT_IN_ONTOLOGY else [*beside, *alone, *named]
        )
        if fitting := next((each for each in ranked if each in beside or each.fits(ontology)), None):
            return fitting
        if (organism := ORGANISMS.get(wanted)) and organism.by_orthologs:
            human = self.annotation_set(HUMAN, ontology)
            return human and through_orthologs(organism, human)
        return next(iter(ranked), None)

    def mounted_annotations(self, ontology: Ontology) -> dict[str, AnnotationSet]:
        sets = [each.annotations for each in self.bundles if each.annotations]
        return {each.info.name: each for each in sets if not self.is_built_in(each) and each.fits(ontology)}

    def is_built_in(self, stored: AnnotationSet) -> bool:
        return any(each.annotations and each.annotations.rows is stored.rows for each in embedded_bundles())

    def is_embedded(self, ontology: Ontology) -> bool:
        return any(each.ontology is ontology for each in embedded_bundles())

    def annotations_offered(self) -> list[AnnotationsInfo]:
        infos = [each.annotations.info for each in self.bundles if each.annotations]
        mounted = self.mounted_annotations(self.ontologies[self.default_ontology])
        return infos + [each for each in built_in_organisms() if each.name not in mounted]

    def _no_such_annotations(self, name: str) -> Invalid:
        names = ", ".join(sorted({each.name for each in self.annotations_offered()}))
        detail = f"There are no annotations {a_few([name])}. Use one of: {names}; or upload your own."
        if name in ORGANISMS:
            detail += f" To get these, run `{ORGANISMS[name].fetch_command}` where termfold is installed."
        return Invalid("unknown_annotations", detail, "/annotations")


def _serves(stored: AnnotationSet, names: Collection[str]) -> bool:
    return bool((stored.genes.find(sample_of(names)) >= 0).mean() >= LEAST_KNOWN)


_cached_annotations = lru_cache(maxsize=4)(Annotations)


def _evidence(request: Request, stored: AnnotationSet) -> frozenset[str]:
    codes = frozenset(code.strip().upper() for code in request.exclude_evidence)
    if unknown := codes - _EVIDENCE_CODES - set(stored.evidence_codes):
        detail = f"{a_few(sorted(unknown))} is no evidence code. Use codes such as IEA or IBA."
        raise Invalid("unknown_evidence", detail, "/exclude_evidence")
    return codes


def open_catalog(mounted: tuple[str, ...]) -> Catalog:
    """The embedded bundles, the fetched ones, and those in or directly below each mounted folder."""
    bundles = [*embedded_bundles(), *fetched_bundles(), *mounted_bundles(mounted)]
    return Catalog(list({each.folder: each for each in bundles}.values()))
