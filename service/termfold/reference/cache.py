"""Uploaded ontologies, kept within a bound so that a second request need not parse them again."""

import hashlib
import os
import shutil
import tempfile
from contextlib import suppress
from pathlib import Path

from msgspec.structs import replace

from termfold.errors import Invalid
from termfold.formats.upload import File
from termfold.model.limits import Limits
from termfold.reference.bundle import FORMAT, Bundle, open_bundle, write_bundle
from termfold.reference.ontology import Ontology

_CACHE_BYTES = 128 * 2**20


def cached_ontology(file: File, limits: Limits, cache: Path | None) -> Ontology:
    """Parsing takes seconds, so every worker shares a folder of bundles, named by content."""
    if cache is None:
        return _parsed(file, limits)
    folder = cache / f"{FORMAT}-{hashlib.sha256(file.data).hexdigest()}"
    with suppress(Invalid, FileNotFoundError):
        if cached := open_bundle(folder).ontology:
            os.utime(folder)  # the entry that was used longest ago goes first
            return Ontology(replace(cached.info, name=file.name), cached.table)
    ontology = _parsed(file, limits)
    # Another worker may store or evict the same entry meanwhile, and a full disk only costs the cache.
    with suppress(OSError), tempfile.TemporaryDirectory(dir=cache, prefix=".") as drafts:
        write_bundle(
            Bundle(Path(drafts, "bundle"), Ontology(replace(ontology.info, name=""), ontology.table))
        )
        Path(drafts, "bundle").rename(folder)
        _evict(cache)
    return ontology


def _parsed(file: File, limits: Limits) -> Ontology:
    from termfold.reference.build_ontology import build_ontology

    return build_ontology(file, limits)


def _evict(cache: Path) -> None:
    kept = 0
    for folder in sorted(cache.glob("[!.]*"), key=lambda each: -each.stat().st_mtime):
        kept += sum(file.stat().st_size for file in folder.iterdir())
        if kept > _CACHE_BYTES:
            shutil.rmtree(folder, ignore_errors=True)
