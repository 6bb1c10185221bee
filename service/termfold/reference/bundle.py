"""A bundle on disk: a folder with a manifest and uncompressed Arrow files, which are mapped and not read."""

import os
import zlib
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from uuid import uuid4

import msgspec
import pyarrow as pa

from termfold.errors import Invalid
from termfold.model.reference import BundleInfo, Download, GeneSetsInfo, StoredFile
from termfold.reference.annotations import AnnotationSet
from termfold.reference.genes import Genes
from termfold.reference.ontology import Ontology

FORMAT = 2
MANIFEST = "bundle.json"
_COLUMNS = {
    "terms": {"id", "name", "namespace", "obsolete", "alt_ids", "replaced_by", "parents", "ancestors"},
    "genes": {"id", "symbol"},
    "gene-names": {"name", "gene"},
    "annotations": {"gene", "term", "evidence"},
}


@dataclass(frozen=True, eq=False)
class Bundle:
    folder: Path
    ontology: Ontology | None = None
    annotations: AnnotationSet | None = None
    gene_sets: Mapping[str, pa.Table] = field(default_factory=dict)
    downloads: Mapping[str, Download] = field(default_factory=dict)  # of the gene sets that were fetched
    files: Mapping[str, StoredFile] = field(default_factory=dict)  # those in force in the folder

    @property
    def info(self) -> BundleInfo:
        return BundleInfo(
            format=FORMAT,
            ontology=self.ontology.info if self.ontology else None,
            annotations=self.annotations.info if self.annotations else None,
            gene_sets=[
                GeneSetsInfo(name=name, sets=len(table), download=self.downloads.get(name))
                for name, table in self.gene_sets.items()
            ],
        )


def map_table(path: Path) -> pa.Table:
    return pa.ipc.open_file(pa.memory_map(str(path))).read_all()


def open_bundle(folder: Path, verify: bool = True) -> Bundle:
    """Every file is mapped at once, so a bundle that is replaced meanwhile cannot mix two builds."""
    reading, files = MANIFEST, dict[str, StoredFile]()

    def table(name: str, rows: int | None = None) -> pa.Table:
        nonlocal reading
        files[name] = stored = info.files.get(name) or StoredFile(f"{name}.arrow")
        reading = stored.name
        data = pa.memory_map(str(folder / stored.name)).read_buffer()
        # A copy is checked, since mapped pages that were read would count as memory in use.
        if verify and stored.crc32 not in (None, zlib.crc32((folder / stored.name).read_bytes())):
            raise ValueError("its checksum is wrong")
        found = pa.ipc.open_file(data).read_all()
        if verify and stored.crc32 is None:
            found.validate(full=True)
        columns = _COLUMNS.get(name, {"id", "name", "genes"})
        if not columns <= set(found.column_names) or rows not in (None, len(found)):
            raise ValueError(f"it is not the table that {MANIFEST} describes")
        return found

    try:
        manifest = (folder / MANIFEST).read_bytes()
        if (format_ := msgspec.json.decode(manifest, type=_Versioned).format) > FORMAT:
            detail = f"The bundle {folder} has format {format_}, and needs a newer termfold."
            raise Invalid("bundle_format", detail)
        info = msgspec.json.decode(manifest, type=BundleInfo)
        annotations = None
        if info.annotations:
            genes = Genes(table("genes"), table("gene-names"))
            annotations = AnnotationSet(info.annotations, genes, table("annotations", info.annotations.rows))
        return Bundle(
            folder,
            Ontology(info.ontology, table("terms")) if info.ontology else None,
            annotations,
            {each.name: table(f"sets-{number}", each.sets) for number, each in enumerate(info.gene_sets)},
            {each.name: each.download for each in info.gene_sets if each.download},
            files,
        )
    except (OSError, ValueError, msgspec.DecodeError, pa.ArrowException) as error:
        fault = "it is missing" if isinstance(error, FileNotFoundError) else str(error)[:200]
        detail = (
            f"The bundle {folder} is damaged at {reading}: {fault}. Build or fetch it again, or delete it."
        )
        raise Invalid("bundle_damaged", detail) from None


class _Versioned(msgspec.Struct):
    format: int


def write_bundle(bundle: Bundle) -> BundleInfo:
    """New files go beside the old ones, and one rename of the manifest puts them all in force."""
    tables = {f"sets-{number}": table for number, table in enumerate(bundle.gene_sets.values())}
    if bundle.ontology:
        tables["terms"] = bundle.ontology.table
    if bundle.annotations:
        genes = bundle.annotations.genes
        tables |= {"genes": genes.table, "gene-names": genes.names, "annotations": bundle.annotations.rows}
    folder, info, drafts = bundle.folder, bundle.info, []
    folder.mkdir(parents=True, exist_ok=True)

    def store(name: str, data: bytes) -> str:
        path = folder / name
        if path.exists():
            if path.read_bytes() == data:
                return name
            path = path.with_stem(f"{path.stem}.{uuid4().hex[:8]}")
        drafts.append(path)
        with path.open("xb") as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        return path.name

    try:
        for name, table in tables.items():
            data = arrow_file(table)
            info.files[name] = StoredFile(store(f"{name}.arrow", data), zlib.crc32(data))
        manifest = store(f".{MANIFEST}", msgspec.json.format(msgspec.json.encode(info)) + b"\n")
    except BaseException:
        for path in drafts:
            path.unlink(missing_ok=True)
        raise
    (folder / manifest).replace(folder / MANIFEST)
    for name in {each.name for each in bundle.files.values()} - {each.name for each in info.files.values()}:
        with suppress(OSError):  # Windows keeps a file that a server has mapped
            (folder / name).unlink()
    return info


def arrow_file(table: pa.Table) -> bytes:
    sink = pa.BufferOutputStream()
    with pa.ipc.new_file(sink, table.schema) as writer:
        writer.write_table(table.combine_chunks())
    return bytes(sink.getvalue())
