"""`termfold reference build`: the user's own files as a bundle that a server can mount."""

from pathlib import Path

from termfold.errors import Invalid
from termfold.formats.upload import ReferenceFiles
from termfold.model.common import Notice, Request
from termfold.model.limits import Limits
from termfold.model.reference import BundleInfo
from termfold.reference.bundle import MANIFEST, Bundle, open_bundle, write_bundle
from termfold.reference.catalog import Catalog, OwnReference
from termfold.reference.folders import check_names, embedded_bundles
from termfold.reference.uploads import own_reference


def build_bundle(folder: Path, files: ReferenceFiles, limits: Limits) -> tuple[BundleInfo, list[Notice]]:
    """Writes a bundle, and returns the warnings that a request with the same files would get."""
    own = own_reference(files, limits, None)
    bundle, warnings = added_to_folder(
        Bundle(folder.resolve(), own.ontology, own.annotations, own.gene_sets or {})
    )
    check_names([bundle])
    if own.ontology or own.annotations:
        try:
            together = OwnReference(bundle.ontology, bundle.annotations)
            warnings += Catalog(embedded_bundles()).select(Request(), together).warnings
        except Invalid as mismatch:
            if bundle.ontology:
                raise
            warnings.append(Notice(mismatch.code, mismatch.detail))  # another bundle may bring their ontology
    return write_bundle(bundle), warnings


def added_to_folder(new: Bundle) -> tuple[Bundle, list[Notice]]:
    """The bundle that its folder holds, with these parts in place of those of their kind or name."""
    if not (new.folder / MANIFEST).exists():
        return new, []
    try:
        old = open_bundle(new.folder)
    except Invalid as fault:
        if fault.code != "bundle_damaged":
            raise
        return new, [
            Notice("bundle_damaged", f"The bundle {new.folder} was damaged, so nothing of it is kept.")
        ]
    kept = {name: download for name, download in old.downloads.items() if name not in new.gene_sets}
    return Bundle(
        new.folder,
        new.ontology or old.ontology,
        new.annotations or old.annotations,
        {**old.gene_sets, **new.gene_sets},
        {**kept, **new.downloads},
        old.files,
    ), []
