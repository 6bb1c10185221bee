"""The `termfold` command. Heavy modules are imported by the command that runs, so that help is instant."""

from typing import Any

import click

from termfold import __version__
from termfold.analyses import ANALYSES
from termfold.cli.exits import CODES, as_exit_codes
from termfold.cli.inspect import inspect
from termfold.cli.reference import reference
from termfold.settings import load_settings

_ANALYSES = {name.replace("_", "-"): operation for name, operation in ANALYSES.items()}


class _Commands(click.Group):
    """Has a command for each analysis, made when it is asked for."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return [*_ANALYSES, *self.commands]

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if operation := _ANALYSES.get(cmd_name.replace("_", "-")):
            from termfold.cli.analysis import command_for

            return command_for(operation)
        return super().get_command(ctx, cmd_name)

    def invoke(self, ctx: click.Context) -> Any:
        with as_exit_codes():
            return super().invoke(ctx)


@click.group(
    cls=_Commands,
    epilog=CODES,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110},
)
@click.version_option(__version__, prog_name="termfold")
def main() -> None:
    """Fold enriched terms and expression dendrograms into a few functional themes.

    \b
      termfold binary-cut result.csv -o report.html
      termfold enrich genes.txt --format tsv | termfold kappa-hierarchical -o themes.xlsx
      termfold compress expression.tsv -o genes.tsv -o report.html
    """


@main.command()
@click.option("--host", default="127.0.0.1", show_default=True, help="The address to listen on.")
@click.option("--port", type=click.IntRange(0, 65535), default=8000, show_default=True, help="Its port.")
def serve(host: str, port: int) -> None:
    """Start the service and its web page.

    Its settings are environment variables, such as TERMFOLD_WORKERS and TERMFOLD_API_KEYS.
    """
    from termfold.api.server import run_server

    run_server(host, port, load_settings())


main.add_command(inspect)
main.add_command(reference)
