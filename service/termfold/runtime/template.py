"""The template: the process that warms up once, and then forks the workers."""

import multiprocessing
import multiprocessing.forkserver
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from tempfile import TemporaryDirectory
from typing import Any, cast

import psutil

from termfold.places import temporary_folder
from termfold.runtime.machine import MB

# Elsewhere, system libraries do not survive a fork, so each worker warms up by itself.
START_METHOD = "forkserver" if sys.platform == "linux" else "spawn"


def start_template() -> None:
    """Unless it is running."""
    if START_METHOD != "forkserver" or _templates():
        return
    # glibc then keeps up to 80 MB of freed matrices, which saves the next job its page faults.
    os.environ.setdefault("MALLOC_MMAP_THRESHOLD_", str(32 * MB))
    os.environ.setdefault("MALLOC_TRIM_THRESHOLD_", str(80 * MB))
    multiprocessing.set_forkserver_preload(["termfold.runtime.preload"])
    # A cleaner of TMPDIR would remove its socket. So that keeps no name, and is reached by a descriptor.
    # multiprocessing has no public way to say where the socket is.
    with _short_folder() as folder:
        cast(Any, multiprocessing.current_process())._config["tempdir"] = folder
        server = cast(Any, multiprocessing.forkserver)._forkserver
        server.ensure_running()
        server._forkserver_address = f"/proc/self/fd/{os.open(server._forkserver_address, os.O_PATH)}"


def stop_template() -> None:
    """It would end by itself, but not before its warm-up has."""
    for template in _templates():
        with suppress(psutil.Error):
            template.kill()


def _templates() -> list[psutil.Process]:
    found = []
    for child in psutil.Process().children():
        with suppress(psutil.Error):
            if "multiprocessing.forkserver" in " ".join(child.cmdline()):
                found.append(child)
    return found


@contextmanager
def _short_folder() -> Iterator[str]:
    """A socket's path may have only 107 bytes, and a cluster's TMPDIR can take most of them."""
    (root := temporary_folder()).mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(dir=root, ignore_cleanup_errors=True) as folder:
        descriptor = os.open(folder, os.O_PATH)
        try:
            yield f"/proc/self/fd/{descriptor}"
        finally:
            os.close(descriptor)
