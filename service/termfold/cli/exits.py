"""How a run that fails ends: with one message, and an exit code that a pipeline can act on."""

import re
from collections.abc import Iterator
from contextlib import contextmanager

import click

from termfold.cli.terminal import printable, with_flags
from termfold.errors import Refusal
from termfold.places import NO_ROOM

CODES = """\b
Exit codes:
  0    done, perhaps with warnings
  1    a file could not be written, or termfold failed
  2    the command line is wrong
  3    the input or a setting was refused
  4    the service is unreachable, busy or failing, or refused the key
  130  interrupted"""
# --annotations and --ontology take a name, and are easily given a file.
_ADVICE = {
    "unknown_annotations": " For a file, use --annotations-file.",
    "unknown_ontology": " For a file, use --obo.",
}


class InputRefused(click.ClickException):
    exit_code = 3

    def __init__(self, code: str, detail: str, pointer: str | None) -> None:
        detail = with_flags(detail) + _ADVICE.get(code, "")
        super().__init__(printable(f"{detail} ({code}{f' at {pointer}' if pointer else ''})"))


class NoService(click.ClickException):
    exit_code = 4


@contextmanager
def as_exit_codes() -> Iterator[None]:
    try:
        yield
    except Refusal as refusal:
        raise InputRefused(refusal.code, refusal.detail, refusal.pointer) from None
    except KeyboardInterrupt:
        raise click.exceptions.Exit(130) from None
    except BrokenPipeError:
        raise  # as after `| head`, which click ends quietly
    except OSError as error:
        raise click.ClickException(printable(_explained(error))) from None
    except click.BadParameter as error:  # a URL that was taken for a file, or for another option's value
        raise click.UsageError(
            re.sub(r"(https?:/+).*@", r"\1…@", error.format_message()), error.ctx
        ) from None


def _explained(error: OSError) -> str:
    if error.filename:
        return f"{error.filename}: {error.strerror}."
    if error.errno in NO_ROOM:  # outputs are named, so it is a result that was too large to wait in memory
        return f"The temporary folder has no room: {error.strerror}. Set TMPDIR to another."
    return f"{error.strerror}." if error.strerror else str(error)
