"""Progress and warnings. They go to standard error, since standard output may be the result."""

import re
import sys
import threading
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager

import click

from termfold.model.common import Notice

Progress = Callable[[str], None]

_SECONDS_PER_LINE = 5
_OPTION = re.compile(r"`(?P<named>\w+)`|\b(?P<set>\w+)=(?P<value>\w+)")


@contextmanager
def progress_display(quiet: bool) -> Iterator[Progress]:
    """A spinner on a terminal. In a log, a line every few seconds, so that short work leaves none."""
    if quiet:
        yield lambda stage: None
    elif sys.stderr.isatty():
        yield from _spinner()
    else:
        yield from _log()


def show_warnings(notices: Iterable[Notice], unplaced: int = 0) -> None:
    details = [with_flags(notice.detail) for notice in notices]
    if unplaced:
        details.append(f"Inputs left out: {unplaced:,}. A report (-o report.html) gives each reason.")
    for detail in details:
        click.echo(f"{click.style('Warning:', fg='yellow')} {printable(detail)}", err=True)


def with_flags(text: str) -> str:
    """A message of the API, with each option spelled as the running command takes it."""
    params = [each for each in click.get_current_context().command.params if isinstance(each, click.Option)]
    # Where a file and a name are both `annotations`, messages mean the file, which comes later.
    options = {str(each.name).removesuffix("_part"): each for each in params}
    settable = {str(each.name): each for each in params}  # but annotations=rat sets the name

    def spell(found: re.Match[str]) -> str:
        if not (option := settable.get(found["set"]) or options.get(found["named"] or found["set"])):
            return found[0]
        if option.secondary_opts and found["value"] == "false":
            return option.secondary_opts[0]
        value = found["value"] and not option.is_flag
        return f"{option.opts[-1]} {found['value']}" if value else option.opts[-1]

    return _OPTION.sub(spell, text)


def printable(text: str) -> str:
    """Messages quote the input, whose control characters must not drive the terminal."""
    return "".join(each if each.isprintable() else " " for each in text)


def _spinner() -> Iterator[Progress]:
    from rich import console, progress

    columns = (
        progress.SpinnerColumn(),
        progress.TextColumn("{task.description}"),
        progress.TimeElapsedColumn(),
    )
    stderr = console.Console(stderr=True)
    with progress.Progress(*columns, console=stderr, transient=True, redirect_stdout=False) as display:
        task = display.add_task("Starting", total=None)
        yield lambda stage: display.update(task, description=stage)


def _log() -> Iterator[Progress]:
    start, stages, done = time.monotonic(), ["Starting"], threading.Event()

    def write_lines() -> None:
        while not done.wait(_SECONDS_PER_LINE):
            click.echo(f"[{time.monotonic() - start:.0f} s] {stages[-1]}", err=True)

    writer = threading.Thread(target=write_lines)
    writer.start()
    try:
        yield stages.append
    finally:
        done.set()
        writer.join()
