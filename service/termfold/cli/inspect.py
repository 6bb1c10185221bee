"""`termfold inspect`."""

from pathlib import Path

import click

from termfold.cli.terminal import printable
from termfold.formats.envelope import Part
from termfold.settings import load_settings


@click.command()
@click.argument(
    "files", type=click.Path(exists=True, dir_okay=False, path_type=Path), nargs=-1, required=True
)
def inspect(files: tuple[Path, ...]) -> None:
    """Say what kind of file each is, by its content."""
    from termfold import steps

    parts = [Part("data", str(path), None, path.read_bytes()) for path in files]
    for file in steps.inspect(parts, load_settings()).files:
        click.echo(f"{printable(file.name)}\t{file.kind}")
