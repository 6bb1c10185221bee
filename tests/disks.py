"""Real full and read-only disks, in a mount namespace that only one command sees."""

import os
import shlex
import subprocess
from functools import cache

import pytest

_UNSHARE = ["unshare", "--map-root-user", "--mount", "--propagation", "private"]


@cache
def _possible():
    return subprocess.run(f"{shlex.join(_UNSHARE)} true", shell=True, capture_output=True).returncode == 0


def _after(*commands):
    """The start of a command line."""
    if not _possible():
        pytest.skip("this machine gives no mount namespace")
    script = "; ".join([*(shlex.join(map(os.fspath, each)) for each in commands), 'cd "$PWD"; exec "$@"'])
    return [*_UNSHARE, "sh", "-ec", script, "sh"]


def with_small_disk(folder, size):
    return _after(["mount", "-t", "tmpfs", "-o", f"size={size}", "small", folder])


def with_read_only(folders, writable=()):
    """A `writable` folder may lie within the others."""
    binds = [["mount", "--bind", each, each] for each in writable]
    binds += [["mount", "--rbind", each, each] for each in folders]
    return _after(*binds, *(["mount", "-o", "remount,bind,ro", each] for each in folders))
