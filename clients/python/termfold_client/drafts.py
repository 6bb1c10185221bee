"""Writing files so that a failure, such as a full disk, leaves every one of them as it was."""

import errno
import os
import secrets
import shutil
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import IO


def write_whole(path: Path, content: IO[bytes]) -> None:
    if is_stream(path):
        with path.open("wb") as stream:
            shutil.copyfileobj(content, stream)
    else:
        with replacing({path: content}):
            pass


def is_stream(path: Path) -> bool:
    """A pipe or device, such as /dev/null, which must be written to and never replaced."""
    return path == Path("/dev/stdout") or (path.exists() and not path.is_file())  # it may lead to a log file


@contextmanager
def replacing(contents: Mapping[Path, IO[bytes]]) -> Iterator[None]:
    """Write a draft beside each file. If the block succeeds too, the drafts take the files' places."""
    drafts = {}
    with ExitStack() as clean_up:
        for path, content in contents.items():
            target = path.resolve()  # a link stays a link
            drafts[target] = draft = _beside(target)
            with naming(path):
                if target.exists() and not os.access(target, os.W_OK):
                    raise PermissionError(errno.EACCES, os.strerror(errno.EACCES))
                with draft.open("xb") as file:
                    clean_up.callback(draft.unlink, missing_ok=True)
                    if target.exists():
                        shutil.copymode(target, draft)
                    shutil.copyfileobj(content, file)
        yield
        _put_in_place(list(drafts.items()))


@contextmanager
def naming(place: object) -> Iterator[None]:
    """A failed write names no file, or a draft, where its reader needs to know which disk is meant."""
    try:
        yield
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(place)) from None


def _put_in_place(drafts: list[tuple[Path, Path]]) -> None:
    """Even a rename can be refused, so each old file is kept until the last draft is in place."""
    kept = []
    with ExitStack() as undo:
        for number, (target, draft) in enumerate(drafts, 1):
            with naming(target):
                is_new = not target.exists()
                if not is_new and number < len(drafts):
                    kept.append(target.replace(_beside(target)))
                    undo.callback(kept[-1].replace, target)
                draft.replace(target)
                if is_new:
                    undo.callback(target.unlink)
        undo.pop_all()
    for old in kept:
        old.unlink()


def _beside(path: Path) -> Path:
    return path.with_name(f".termfold-{secrets.token_hex(4)}.part")
