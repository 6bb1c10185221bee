"""From the user's own files to reference data. The parsers are slow to import, so that waits for a file."""

from pathlib import Path

from termfold.errors import Invalid
from termfold.formats.gmt import read_gmt
from termfold.formats.upload import ReferenceFiles
from termfold.model.limits import Limits
from termfold.reference.annotations import AnnotationSet
from termfold.reference.cache import cached_ontology
from termfold.reference.catalog import OwnReference
from termfold.reference.gene_sets import table_of_sets


def own_reference(files: ReferenceFiles, limits: Limits, cache: Path | None) -> OwnReference:
    """`cache` is a folder that keeps ontologies between requests."""
    return OwnReference(
        cached_ontology(files.obo, limits, cache) if files.obo else None,
        _annotations(files, limits),
        {file.name: table_of_sets(read_gmt(file, limits)) for file in files.gmt},
    )


def _annotations(files: ReferenceFiles, limits: Limits) -> AnnotationSet | None:
    if files.annotations is None:
        if files.gene_ids:
            detail = "`gene_ids` names the genes of your own `annotations`, or of a matrix file's rows."
            raise Invalid("missing_part", detail, "/annotations")
        return None
    from termfold.reference.build_annotations import build_annotations

    return build_annotations(files.annotations, files.gene_ids, limits)
