"""`termfold reference fetch`: a maker's file as a bundle."""

from pathlib import Path

from msgspec.structs import replace

from termfold.errors import Unreadable
from termfold.formats.annotations import AnnotationFile, read_annotations
from termfold.formats.gene_ids import GeneNames
from termfold.formats.gmt import read_gmt
from termfold.formats.upload import File
from termfold.model.common import Notice
from termfold.model.limits import Limits
from termfold.model.reference import BundleInfo, Download
from termfold.reference.annotations import AnnotationSet
from termfold.reference.build import added_to_folder
from termfold.reference.build_annotations import annotation_set
from termfold.reference.build_ontology import build_ontology
from termfold.reference.bundle import Bundle, write_bundle
from termfold.reference.download import Progress, download
from termfold.reference.folders import embedded_human
from termfold.reference.gene_sets import table_of_sets
from termfold.reference.genes import Genes
from termfold.reference.offers import Offer
from termfold.reference.ontology import Ontology
from termfold.reference.organisms import HUMAN, ORGANISMS, organism_of


def fetch_bundle(
    offer: Offer, root: Path, mirror: str | None, timeout: float, limits: Limits, progress: Progress
) -> tuple[BundleInfo, list[Notice]]:
    """Nothing is written until the whole file has been read."""
    file, record = download(offer, mirror, timeout, limits.body_bytes, progress)
    progress(f"Building {offer.name}")
    folder = root / offer.name.lower()
    if offer.kind == "ontology":
        new = Bundle(folder, ontology=_go(file, record, limits))
    elif offer.kind == "annotations":
        new = Bundle(folder, annotations=_annotations(file, record, limits))
    else:
        sets = table_of_sets(read_gmt(file, limits))
        new = Bundle(folder, gene_sets={offer.name: sets}, downloads={offer.name: record})
    bundle, warnings = added_to_folder(new)
    return write_bundle(bundle), warnings


def _go(file: File, record: Download, limits: Limits) -> Ontology:
    ontology = build_ontology(file, limits)
    info = ontology.info
    if info.unknown_parents or info.sources != ["GO:BP", "GO:CC", "GO:MF"]:
        raise Unreadable("bad_download", f"{record.address} is cut short, or is not the Gene Ontology.")
    record = replace(record, release=info.release or record.release)
    return Ontology(replace(info, name=f"go-{record.release}", download=record), ontology.table)


def _annotations(file: File, record: Download, limits: Limits) -> AnnotationSet:
    parsed, organism = read_annotations(file, limits), ORGANISMS.get(file.name)
    _qualify_numbers(parsed)
    listed = embedded_human().genes if file.name == HUMAN else organism and organism.genes
    built = annotation_set(file.name, parsed, _borrowed_names(parsed, listed) if listed else [], limits)
    if not parsed.databases or organism_of(built.info) is not organism:
        raise Unreadable("bad_download", f"{record.address} is not a GAF file of {file.name}.")
    record = replace(record, release=parsed.release or record.release)
    return AnnotationSet(
        replace(built.info, release=record.release, download=record), built.genes, built.rows
    )


def _qualify_numbers(parsed: AnnotationFile) -> None:
    """The rat's database numbers its genes, and a bare number would take the place of an Entrez id."""
    ids = {
        id_: f"{database}:{id_}" if id_.isdigit() and database != "NCBIGene" else id_
        for id_, database in parsed.databases.items()
    }
    parsed.names = {(ids.get(gene, gene), symbol, aliases) for gene, symbol, aliases in parsed.names}
    parsed.rows = [(ids.get(gene, gene), term, evidence) for gene, term, evidence in parsed.rows]
    parsed.same = {ids[other]: ids[gene] for other, gene in parsed.same.items()}


def _borrowed_names(parsed: AnnotationFile, listed: Genes) -> list[GeneNames]:
    """A GAF has no Ensembl or Entrez ids. Its genes take them from the embedded table, by id or symbol."""
    names: dict[tuple[int, int], list[str]] = {}
    for name, gene, alias in zip(*listed.names.to_pydict().values(), strict=True):
        text = name if isinstance(name, str) else name.rstrip(b"\0").decode()
        names.setdefault((gene, alias), []).append(text)
    pairs = sorted({(gene, symbol) for gene, symbol, _ in parsed.names})
    by_id, by_symbol = (listed.match(column) for column in zip(*pairs, strict=True))
    borrowed = []
    for at, (gene, symbol) in enumerate(pairs):
        for found in (each.genes[at] for each in (by_id, by_symbol) if not each.by_alias[at]):
            if found >= 0:
                ids, aliases = ("|".join(names.get((found, alias), ())) for alias in (0, 1))
                borrowed.append(GeneNames(gene, symbol, ids, aliases))
                break
    return borrowed
