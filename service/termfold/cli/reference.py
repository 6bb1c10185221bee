"""`termfold reference build` and `termfold reference fetch`."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import click

from termfold.cli.terminal import progress_display, show_warnings
from termfold.formats.upload import File, ReferenceFiles, open_file
from termfold.model.reference import BundleInfo
from termfold.reference.offers import OFFERS, offer_named
from termfold.settings import load_settings

_FILE = click.Path(exists=True, dir_okay=False, path_type=Path)


@click.group()
def reference() -> None:
    """Fetch reference data, or prepare your own."""


@reference.command()
@click.argument("folder", type=click.Path(file_okay=False, path_type=Path))
@click.option("--obo", type=_FILE, help="An ontology.")
@click.option("--annotations", type=_FILE, help="A GAF file, or a table of genes and their terms.")
@click.option("--gene-ids", type=_FILE, help="A table of other names for the annotated genes.")
@click.option(
    "--gmt", type=_FILE, multiple=True, help="Gene sets: a source named after its file. Repeatable."
)
@click.option("--name", help="The ontology's name, for --ontology.  [default: that of its file]")
@click.option(
    "--annotations-name", help="The annotations' name, for --annotations.  [default: that of their file]"
)
def build(
    folder: Path,
    obo: Path | None,
    annotations: Path | None,
    gene_ids: Path | None,
    gmt: tuple[Path, ...],
    name: str | None,
    annotations_name: str | None,
) -> None:
    """Build a bundle of reference data in FOLDER, or add to the one there. The files may be gzipped.

    \b
      termfold reference build barley --annotations gene2go.tsv --annotations-name barley
      TERMFOLD_REFERENCE=barley termfold enrich genes.txt
    """
    if not (obo or annotations or gmt):
        raise click.UsageError("Give at least one of --obo, --annotations and --gmt.")
    if name and not obo:
        raise click.UsageError("--name names the ontology, so it needs --obo.")
    if (gene_ids or annotations_name) and not annotations:
        raise click.UsageError("--gene-ids and --annotations-name need --annotations.")
    limits = load_settings().limits

    def read(path: Path, name: str | None = None) -> File:
        file = open_file(path.name, path.read_bytes(), limits.body_bytes)
        return replace(file, name=name or file.name)

    with progress_display(quiet=False) as progress:
        from termfold.reference.build import build_bundle

        progress("Building the bundle")
        files = ReferenceFiles(
            obo=read(obo, name) if obo else None,
            annotations=read(annotations, annotations_name) if annotations else None,
            gene_ids=read(gene_ids) if gene_ids else None,
            gmt=tuple(map(read, gmt)),
        )
        if len({file.name for file in files.gmt}) < len(gmt):
            raise click.UsageError("Each --gmt is a source named after its file, so their names must differ.")
        bundle, warnings = build_bundle(folder, files, limits)
    show_warnings(warnings)
    click.echo("\n".join([*_contents(bundle), f"To use it, set TERMFOLD_REFERENCE={folder.resolve()}"]))


@reference.command()
@click.argument("names", nargs=-1)
@click.option(
    "--mirror",
    metavar="URL",
    envvar="TERMFOLD_MIRROR",
    show_envvar=True,
    help="A folder that has the makers' files under their own names.",
)
@click.option(
    "--to",
    type=click.Path(file_okay=False, path_type=Path),
    help="Where to put the bundles, to mount them.  [default: your data folder, or TERMFOLD_DATA]",
)
@click.option(
    "--timeout",
    type=click.FloatRange(0, 3600, min_open=True),
    default=60,
    show_default=True,
    help="Seconds for which a download may stand still.",
)
def fetch(names: tuple[str, ...], mirror: str | None, to: Path | None, timeout: float) -> None:
    """Download reference data from their makers. Without NAMES, list what is offered.

    \b
      termfold reference fetch yeast
      termfold reference fetch go mouse reactome
    """
    from termfold.reference.folders import data_folder

    root, offers, limits = to or data_folder(), [*map(offer_named, names)], load_settings().limits
    if not offers:
        click.echo("\n".join(_offered(root)))
    for offer in offers:
        with progress_display(quiet=False) as progress:
            from termfold.reference.fetch import fetch_bundle

            bundle, warnings = fetch_bundle(offer, root, mirror, timeout, limits, progress)
        show_warnings(warnings)
        click.echo("\n".join(f"{line}, in {root / offer.name.lower()}" for line in _contents(bundle)))
    if to and offers:
        click.echo(f"To use them, set TERMFOLD_REFERENCE={to.resolve()}")


def _offered(root: Path) -> Iterator[str]:
    for offer in OFFERS:
        state = "fetched" if (root / offer.name.lower() / "bundle.json").exists() else ""
        yield f"{offer.name.lower():16}{offer.what:34}{offer.licence:11}{state}".rstrip()
    yield "Any other organism on GO's download page goes by its code there, such as ANOGA."
    yield f"Bundles go to {root}"


def _contents(bundle: BundleInfo) -> Iterator[str]:
    if bundle.ontology:
        yield f"ontology {bundle.ontology.name}: {bundle.ontology.terms:,} terms"
    if bundle.annotations:
        yield f"annotations {bundle.annotations.name}: {bundle.annotations.genes:,} genes"
    for source in bundle.gene_sets:
        yield f"source {source.name}: {source.sets:,} gene sets"
