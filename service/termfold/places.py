"""Where scratch files and caches go when the usual folders are read-only, full or gone."""

import errno
import os
import tempfile
from contextlib import suppress
from pathlib import Path

NO_ROOM = {errno.ENOSPC, errno.EDQUOT, errno.EFBIG}  # on the disk, in a quota, or under `ulimit -f`


def temporary_folder() -> Path:
    """Python's own choice, or else a cache folder that can be written to, which then becomes that choice."""
    with suppress(FileNotFoundError):
        return Path(tempfile.gettempdir())
    for folder in [os.environ.get("NUMBA_CACHE_DIR"), os.environ.get("MPLCONFIGDIR"), _users("cache")]:
        if folder:
            with suppress(OSError):
                Path(folder).mkdir(parents=True, exist_ok=True)
                tempfile.TemporaryFile(dir=folder).close()
                tempfile.tempdir = str(folder)
                return Path(folder)
    raise OSError(errno.EROFS, "Each temporary folder is full or read-only. Set TMPDIR to another")


def private_folder(path: Path) -> Path:
    """Make it, or make it again. Its name is no secret, so another user may have got there first."""
    path.mkdir(0o700, parents=True, exist_ok=True)
    if os.name == "posix" and ((found := path.lstat()).st_uid != os.getuid() or found.st_mode & 0o022):
        raise PermissionError(errno.EACCES, "Another user can write to this folder", str(path))
    return path


def spare_cache(library: str) -> str:
    """A folder that outlasts this process. It is private, since Numba runs the code that it finds there."""
    name = f"termfold.cache.{os.getuid()}" if os.name == "posix" else "termfold.cache"
    return str(private_folder(temporary_folder() / name) / library)


def place_font_cache() -> None:
    """Without a home to write to, Matplotlib would complain, and index the fonts anew in each process."""
    if not (os.environ.get("MPLCONFIGDIR") or all(_can_make(_users(each)) for each in ("config", "cache"))):
        with suppress(OSError):  # then a figure fails with Matplotlib's advice, and all else works
            os.environ["MPLCONFIGDIR"] = spare_cache("matplotlib")


def _users(kind: str) -> Path:
    home = os.path.expanduser("~")  # noqa: PTH111  (Path.home raises for a user without one)
    return Path(os.environ.get(f"XDG_{kind.upper()}_HOME") or Path("/", home, f".{kind}"))


def _can_make(folder: Path) -> bool:
    nearest = next((each for each in [folder, *folder.parents] if os.access(each, os.F_OK)), folder)
    return os.access(nearest, os.W_OK) and nearest.is_dir()
