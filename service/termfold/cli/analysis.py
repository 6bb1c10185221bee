"""The command of an analysis, made from the same types as its endpoint."""

import sys
from collections.abc import Mapping, Sequence
from contextlib import ExitStack
from dataclasses import replace
from functools import partial
from inspect import getdoc
from itertools import chain
from pathlib import Path
from tempfile import SpooledTemporaryFile
from typing import Any, BinaryIO, cast

import click

from termfold.analyses import Analysis
from termfold.cli.exits import CODES, as_exit_codes
from termfold.cli.jobs import Order, run_here, run_there
from termfold.cli.options import option_for, query_of
from termfold.cli.outputs import STANDARD, deliver, outputs_for
from termfold.cli.terminal import progress_display, show_warnings
from termfold.formats.envelope import Part
from termfold.formats.query import option_fields
from termfold.model.files import PARTS
from termfold.model.transfer import OutputOptions, TableOptions
from termfold.render.output import formats_for
from termfold.render.showings import showing_of

_INPUT = click.Path(exists=True, dir_okay=False, allow_dash=True, path_type=Path)
_OUTPUT = click.Path(dir_okay=False, readable=False, writable=True, allow_dash=True, path_type=Path)
_FLAGS = {"annotations": "--annotations-file"}  # --annotations takes a name


class _Command(click.Command):
    """Its help lists the options under headings."""

    sections: Mapping[str, Sequence[click.Parameter]]

    def format_options(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        for heading, options in self.sections.items():
            with formatter.section(heading):
                formatter.write_dl(
                    [row for each in options if (row := each.get_help_record(ctx))], col_max=26
                )


def command_for(operation: Analysis) -> click.Command:
    sections = _options(operation)
    command = _Command(
        operation.name.replace("_", "-"),
        params=[
            click.Argument(["data"], type=_INPUT, nargs=-1, metavar="[FILES]..."),
            *chain(*sections.values()),
        ],
        callback=partial(_run, operation),
        short_help=f"{operation.summary}.",
        help=f"{operation.summary}.\n\n{getdoc(operation.request)}\n\nFILES: {operation.takes}. "
        "Several files are several lists. Text, workbooks, JSON, Arrow and gzip work. "
        "With no file, or -, standard input is read.",
        epilog=CODES,
    )
    command.sections = sections
    return command


def _options(operation: Analysis) -> dict[str, list[click.Option]]:
    choices = {"figure": showing_of(operation.result).figure_names}
    api = {each.name: option_for(each, choices.get(each.name, ())) for each in option_fields(operation)}
    api["format"] = click.Option(
        ["-f", "--format"],
        type=click.Choice([each.name for each in formats_for(operation)], case_sensitive=False),
        help="For standard output, or a file with another ending.  [default: json]",
    )
    output = [api.pop(name) for name in OutputOptions.__struct_fields__]
    table = [api.pop(name) for name in TableOptions.__struct_fields__]
    return {
        "Analysis": list(api.values()),
        "Columns, if they are not found by themselves": table,
        "Further files": [
            click.Option(
                [_FLAGS.get(part, f"--{part.replace('_', '-')}"), f"{part}_part"],
                type=_INPUT,
                multiple=True,
                help=PARTS[part].description,
            )
            for part in operation.parts
            if part != "data"
        ],
        "Output": [
            click.Option(
                ["-o", "--output", "paths"],
                type=_OUTPUT,
                multiple=True,
                help="Its ending picks the format. Repeatable.  [default: standard output]",
            ),
            *output,
        ],
        "Running": [
            click.Option(
                ["--url"],
                envvar="TERMFOLD_URL",
                show_envvar=True,
                metavar="URL",
                help="Run on this service, with the key in TERMFOLD_API_KEY.",
            ),
            click.Option(["-q", "--quiet"], is_flag=True, help="Show no progress."),
        ],
    }


@as_exit_codes()  # here, where a refusal can still be worded with this command's flags
def _run(
    operation: Analysis,
    data: Sequence[Path],
    paths: Sequence[Path],
    format: str | None,
    url: str | None,
    quiet: bool,
    **options: Any,
) -> None:
    if not data and sys.stdin.isatty():
        raise click.UsageError("Name a file, or pipe one in.")
    inputs = [("data", path) for path in data or [STANDARD]]
    inputs += [(part, path) for part in PARTS for path in options.pop(f"{part}_part", ())]
    if [path for _, path in inputs].count(STANDARD) > 1:
        raise click.UsageError("Standard input can be read only once.")
    outputs = outputs_for(operation, paths, format, [path for _, path in inputs])
    parts = [_part(name, path) for name, path in inputs]
    if len({path.name for path in data}) < len(data):
        from termfold.client.uploads import names_of

        parts[: len(data)] = [
            replace(part, filename=name) for part, name in zip(parts, names_of(data), strict=False)
        ]
    # No output is touched before all are complete.
    with ExitStack() as stack:
        sinks = [(output.format, stack.enter_context(_sink())) for output in outputs]
        order = Order(operation, parts, list(query_of(options)), sinks)
        with progress_display(quiet) as progress:
            notes = run_there(url, order, progress) if url else run_here(order, progress)
        show_warnings(*notes)
        deliver([(output.path, sink) for output, (_, sink) in zip(outputs, sinks, strict=True)])


def _sink() -> BinaryIO:
    """Only a large result needs room in the temporary folder."""
    return cast(BinaryIO, SpooledTemporaryFile(64 * 2**20))


def _part(name: str, path: Path) -> Part:
    if path == STANDARD:
        return Part(name, name, None, sys.stdin.buffer.read())
    return Part(name, path.name, None, path.read_bytes())
