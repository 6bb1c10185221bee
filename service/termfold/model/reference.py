"""Descriptions of reference data. They are also a bundle's manifest, so a change here is a format change."""

from typing import Annotated

from msgspec import Meta, Struct


class Download(Struct, kw_only=True):
    """The file that `termfold reference fetch` got."""

    address: str
    release: Annotated[str, Meta(description="As its maker names it, or else the date of the file.")]
    licence: str
    sha256: str


class OntologyInfo(Struct, kw_only=True):
    """An ontology, for the option `ontology`."""

    name: str
    release: str | None
    terms: Annotated[int, Meta(description="Terms that are not obsolete.")]
    namespaces: list[str]
    sources: Annotated[list[str], Meta(description="Each namespace's name in the option `sources`.")]
    unknown_parents: Annotated[int, Meta(description="`is_a` parents that its file does not define.")] = 0
    download: Download | None = None


class AnnotationsInfo(Struct, kw_only=True):
    """A set of gene annotations, for the option `annotations`."""

    name: str
    release: str | None
    organism: str | None
    genes: Annotated[int, Meta(description="Genes with an annotation.")]
    rows: int
    orthologs: Annotated[
        str | None, Meta(description="Their source, where human annotations serve through orthologs.")
    ] = None
    download: Download | None = None


class GeneSetsInfo(Struct, kw_only=True):
    """A collection of gene sets, for the option `sources`."""

    name: str
    sets: int
    download: Download | None = None


class StoredFile(Struct):
    name: str
    crc32: int | None = None


class BundleInfo(Struct, kw_only=True):
    """Reference data that were built together."""

    format: Annotated[int, Meta(description="The version of the bundle's layout.")]
    ontology: OntologyInfo | None = None
    annotations: AnnotationsInfo | None = None
    gene_sets: list[GeneSetsInfo] = []
    files: dict[str, StoredFile] = {}  # by table; format 1 names each after its table
