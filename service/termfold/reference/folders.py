"""Where bundles are found: in the package, in the user's data folder, and in mounted folders."""

import os
from collections.abc import Sequence
from functools import cache, lru_cache
from pathlib import Path

from platformdirs import user_data_path

from termfold.errors import Invalid
from termfold.reference.annotations import AnnotationSet
from termfold.reference.bundle import MANIFEST, Bundle, open_bundle
from termfold.reference.organisms import EMBEDDED

BUILT_IN_ONTOLOGY = "go-2026-01"


def data_folder() -> Path:
    """Where `termfold reference fetch` puts bundles."""
    return Path(os.environ.get("TERMFOLD_DATA") or user_data_path("termfold", appauthor=False))


@cache
def embedded_bundles() -> tuple[Bundle, ...]:
    return tuple(open_bundle(folder, verify=False) for folder in _bundle_folders(EMBEDDED))


def embedded_human() -> AnnotationSet:
    (bundle,) = (each for each in embedded_bundles() if each.folder.name == BUILT_IN_ONTOLOGY)
    assert bundle.annotations
    return bundle.annotations


@cache
def mounted_bundles(roots: tuple[str, ...]) -> tuple[Bundle, ...]:
    folders = []
    for root in map(Path, roots):
        if not (found := _bundle_folders(root)):
            raise Invalid("no_bundle", f"{root} holds no bundle. Make one with `termfold reference build`.")
        folders += found
    bundles = tuple(map(open_bundle, dict.fromkeys(folders)))
    check_names(bundles)
    return bundles


def fetched_bundles() -> tuple[Bundle, ...]:
    """Looked for each time, so that a notebook finds what was fetched since it started."""
    manifests = _manifests(data_folder())
    return tuple(_current(each.parent, each.stat().st_ino, each.stat().st_mtime_ns) for each in manifests)


@lru_cache(maxsize=64)
def _current(folder: Path, *version: int) -> Bundle:
    return open_bundle(folder.resolve())


def _bundle_folders(root: Path) -> list[Path]:
    return [manifest.parent.resolve() for manifest in _manifests(root)]


def _manifests(root: Path) -> list[Path]:
    if not os.path.isdir(root):  # noqa: PTH112 (Path.is_dir raises in a home that may not be read)
        return []
    return sorted([*root.glob(MANIFEST), *root.glob(f"[!.]*/{MANIFEST}")])


def check_names(bundles: Sequence[Bundle]) -> None:
    """One of two with the same name would silently hide the other."""
    owners: dict[tuple[str, str], Path] = {}
    for bundle in [*embedded_bundles(), *bundles]:
        names = [("gene sets", name) for name in bundle.gene_sets]
        names += [("an ontology", bundle.ontology.name)] if bundle.ontology else []
        # Annotations that came with an ontology are told apart by it.
        if bundle.annotations and not bundle.ontology:
            names.append(("annotations", bundle.annotations.info.name))
        for kind, name in names:
            if (first := owners.setdefault((kind, name), bundle.folder)) != bundle.folder:
                detail = f"{first} and {bundle.folder} both hold {kind} named '{name}'. Rename one."
                raise Invalid("bundle_names_clash", detail)
