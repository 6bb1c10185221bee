"""Where results go. The files are all replaced, each one whole, or none is."""

import os
import shutil
import stat
import sys
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import IO, TextIO

import click

from termfold.model.operations import Operation
from termfold.render.output import FORMATS, Format, formats_for

STANDARD = Path("-")


@dataclass(frozen=True)
class Output:
    path: Path
    format: Format


def outputs_for(
    operation: Operation, paths: Sequence[Path], format_name: str | None, inputs: Sequence[Path]
) -> list[Output]:
    """Every fault that shows before the work is done is raised now."""
    paths = [STANDARD if path == Path("/dev/stdout") else path for path in paths]  # it may lead to a log file
    outputs = [Output(path, _format(operation, path, format_name)) for path in paths or [STANDARD]]
    if format_name and all(output.format.name != format_name for output in outputs):
        raise _bad_output(f"Its ending disagrees with --format {format_name}.")
    read = {_file_behind(path, sys.stdin) for path in inputs} - {None}
    for output in outputs:
        path = output.path
        if _file_behind(path, sys.stdout) in read:
            raise _bad_output(f"{'Standard output' if path == STANDARD else path} is also an input.")
        if not (_is_stream(path) or os.access(path.resolve().parent, os.W_OK)):
            raise _bad_output(f"The folder of {path} does not exist, or cannot be written to.")
        if path == STANDARD and output.format.binary and sys.stdout.isatty():
            raise _bad_output(f"A terminal cannot show {output.format.name}. Name a file.")
    return outputs


def deliver(contents: Sequence[tuple[Path, IO[bytes]]]) -> None:
    """What has gone into a stream cannot be taken back, so streams wait until the files' drafts are whole."""
    from termfold.client.drafts import naming, replacing

    for _, content in contents:
        content.seek(0)
    streams = [(path, content) for path, content in contents if _is_stream(path)]
    reader_left = None
    with replacing({path: content for path, content in contents if not _is_stream(path)}):
        for path, content in streams:
            try:
                with naming("standard output" if path == STANDARD else path):
                    _pour(content, path)
            except BrokenPipeError as error:  # as after `| head`, which is no reason to lose the files
                reader_left = error
    if reader_left:
        raise reader_left


def _pour(content: IO[bytes], path: Path) -> None:
    with click.open_file(path, "wb") as stream:
        try:
            shutil.copyfileobj(content, stream)
            stream.flush()
        except OSError:
            with suppress(OSError):
                stream.close()  # or Python would try the rest again as it exits, and complain
            raise


def _file_behind(path: Path, standard: TextIO) -> tuple[int, int] | None:
    """What tells a regular file from others, by any of its names, or by the shell's `<` or `>`."""
    with suppress(OSError):
        found = os.fstat(standard.fileno()) if path == STANDARD else path.stat()
        if stat.S_ISREG(found.st_mode):
            return found.st_dev, found.st_ino
    return None


def _format(operation: Operation, path: Path, name: str | None) -> Format:
    offered = formats_for(operation)
    ending = path.suffix.lower()
    by_ending = next((each for each in FORMATS.values() if ending in (each.suffix, f".{each.name}")), None)
    if by_ending in offered:
        return by_ending
    if name:
        return FORMATS[name]
    if _is_stream(path):
        return offered[0]
    endings = ", ".join(each.suffix for each in offered)
    raise _bad_output(f"The ending of {path} picks the format. Use one of {endings}, or add --format.")


def _is_stream(path: Path) -> bool:
    from termfold.client.drafts import is_stream

    return path == STANDARD or is_stream(path)


def _bad_output(message: str) -> click.BadParameter:
    return click.BadParameter(message, param_hint="'--output'")
