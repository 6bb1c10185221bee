"""The ways in which the service, and not the input, ends a request."""

import traceback
from pathlib import Path

from termfold.errors import Refusal
from termfold.places import NO_ROOM


class Fault(Refusal):
    trace: list[str] | None = None  # for the log


class Busy(Fault):
    """There is no room now, and there will be later."""

    status = 503


class OutOfTime(Fault):
    """The job passed its deadline."""

    status = 504


class Failed(Fault):
    """A fault of ours."""

    status = 500


def unexpected(error: BaseException, scratch: Path | None = None) -> Fault:
    """Keeps the error's type and place. Its message may quote the caller's data, so that is dropped."""
    failed = _fault_of(error, scratch)
    frames = traceback.extract_tb(error.__traceback__)
    places = [f"{Path(*Path(each.filename).parts[-2:])}:{each.lineno} {each.name}" for each in frames]
    failed.trace = [*places[-20:], type(error).__name__]
    return failed


def _fault_of(error: BaseException, scratch: Path | None) -> Fault:
    if isinstance(error, OSError) and error.errno in NO_ROOM:
        return Busy("disk_full", "The server's scratch folder is full. Try again shortly.")
    if isinstance(error, FileNotFoundError) and scratch and Path(str(error.filename)).is_relative_to(scratch):
        return Busy("scratch_lost", "The server's scratch folder was emptied during this request. Try again.")
    return Failed("internal_error", "termfold failed on this request. Please report it, with its id.")
