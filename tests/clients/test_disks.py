"""The command and the library on a full disk, and in a read-only installation."""

import io
import os
import shutil
import subprocess
import sys
from pathlib import Path

import httpx
import pytest
from numba.core.caching import _CacheLocator

from termfold.client.drafts import replacing
from termfold.kernels import compiled
from termfold.places import private_folder
from tests.disks import with_read_only, with_small_disk
from tests.support import ROOT, free_port, wait_until_ready

TERMFOLD = [sys.executable, "-m", "termfold"]
IDS = "GO:0006281\nGO:0006302\nGO:0042110\n"
A_KERNEL = """
from termfold.kernels.compiled import kernel
double = kernel(lambda number: 2 * number)
print(double(21), sum(double.stats.cache_hits.values()))
"""
ON_A_FULL_DISK = """
import asyncio, errno, os, shutil, sys
from pathlib import Path
from click.testing import CliRunner
import termfold
from termfold.cli import main
from termfold.render.output import FORMATS

ids = sys.stdin.read()
result = termfold.kappa_hierarchical(ids.split())
files = [Path(f"old{each.suffix}") for each in FORMATS.values()]
for file in files:
    file.write_text("precious")
Path("filler").write_bytes(bytes(shutil.disk_usage(".").free))
for file in files:
    for save in result.save, lambda path: asyncio.run(result.save_async(path)):
        try:
            save(file)
        except OSError as error:
            assert (error.errno, error.filename) == (errno.ENOSPC, str(file))
        else:
            sys.exit(f"{file} was saved")
    ended = CliRunner().invoke(main, ["kappa-hierarchical", "-qo", str(file)], ids, catch_exceptions=False)
    assert ended.exit_code == 1 and ended.stderr.endswith(f"Error: {file}: No space left on device.\\n")
assert {file.read_text() for file in files} == {"precious"}
assert sorted(os.listdir()) == sorted(["filler", *map(str, files)])
"""


def run(command, code=0, cwd=None, **variables):
    environment = {name: str(value) for name, value in (os.environ | variables).items() if value is not None}
    ended = subprocess.run(command, input=IDS, env=environment, cwd=cwd, capture_output=True, text=True)
    assert ended.returncode == code, ended.stderr
    return ended


def test_a_full_disk_spoils_no_file_in_any_format(tmp_path):
    run([*with_small_disk(tmp_path, "1m"), sys.executable, "-c", ON_A_FULL_DISK], cwd=tmp_path)


def test_a_workbook_names_the_temporary_folder_that_filled_up(tmp_path):
    (small := tmp_path / "small").mkdir()
    command = [*with_small_disk(small, "16k"), *TERMFOLD, "binary-cut", "-qo", tmp_path / "a.xlsx"]
    (message,) = run(command, 1, TMPDIR=small).stderr.splitlines()
    assert message.startswith(f"Error: {small}/")
    assert message.endswith("No space left on device.")


@pytest.mark.skipif(sys.platform != "linux", reason="it needs /dev/full")
def test_a_full_standard_output_gets_one_message_and_replaces_no_file(tmp_path):
    command = ["sh", "-c", '"$@" >/dev/full', "sh", *TERMFOLD, "binary-cut", "-qo", "a.tsv", "-o", "-"]
    assert run(command, 1, tmp_path, PYTHONUNBUFFERED=None).stderr == (
        "Error: standard output: No space left on device.\n"
    )
    assert not list(tmp_path.iterdir())


def test_a_refused_rename_puts_the_earlier_files_back(tmp_path):
    (tmp_path / "old").write_text("precious")
    contents = {tmp_path / name: io.BytesIO(b"fresh") for name in ("old", "new", "last")}
    with pytest.raises(OSError, match="last"), replacing(contents):
        (tmp_path / "last").mkdir()
    assert sorted(path.name for path in tmp_path.iterdir()) == ["last", "old"]
    assert (tmp_path / "old").read_text() == "precious"


def test_a_full_cache_costs_only_the_cache(tmp_path):
    (tmp_path / "script.py").write_text(A_KERNEL)
    (small := tmp_path / "small").mkdir()
    ended = run(
        [*with_small_disk(small, "4k"), sys.executable, tmp_path / "script.py"], NUMBA_CACHE_DIR=small
    )
    assert (ended.stdout, ended.stderr.count("NUMBA_CACHE_DIR")) == ("42 0\n", 1)


@pytest.fixture
def locked(tmp_path):
    """A command line's start and its variables. Nothing can be written to but the folders that are named."""
    (tmp_path / "script.py").write_text(A_KERNEL)

    def locked(*writable, **variables):
        for name in writable:
            (tmp_path / name).mkdir(exist_ok=True)
        folders = [ROOT, *filter(Path.exists, map(Path, ["/tmp", "/var/tmp", "/usr/tmp"])), tmp_path]
        unset = ["NUMBA_CACHE_DIR", "MPLCONFIGDIR", "XDG_CACHE_HOME", "XDG_CONFIG_HOME", "TEMP", "TMP"]
        usual = dict.fromkeys(unset) | {"HOME": tmp_path / "home", "TMPDIR": tmp_path / "tmp"}
        return with_read_only(folders, [tmp_path / name for name in writable]), usual | variables

    return locked


def test_kernels_are_kept_in_the_temporary_folder_if_nowhere_else(locked, tmp_path):
    start, variables = locked("tmp")
    runs = [run([*start, sys.executable, "script.py"], cwd=tmp_path, **variables) for _ in range(2)]
    assert [(each.stdout, each.stderr) for each in runs] == [("42 0\n", ""), ("42 1\n", "")]


def test_with_no_place_at_all_kernels_run_and_the_server_names_what_it_needs(locked, tmp_path):
    start, variables = locked()
    ended = run([*start, sys.executable, "script.py"], cwd=tmp_path, **variables)
    assert (ended.stdout, ended.stderr.count("NUMBA_CACHE_DIR")) == ("42 0\n", 1)
    (message,) = run(
        [*start, *TERMFOLD, "serve", "--port", "0"], 1, tmp_path, **variables
    ).stderr.splitlines()
    assert "Set TMPDIR" in message


def copy_compiled_kernels(cache):
    """From where the other tests left them, which spares a minute."""
    folder = _CacheLocator.get_suitable_cache_subpath(compiled.__file__)
    given = os.environ.get("NUMBA_CACHE_DIR")
    shutil.copytree(
        Path(given, folder) if given else Path(compiled.__file__).parent / "__pycache__", cache / folder
    )


@pytest.mark.usefixtures("server")  # which has compiled every kernel
@pytest.mark.parametrize("place", ["tmp", "numba"])
def test_one_writable_folder_is_enough_for_the_command_the_library_and_the_server(locked, tmp_path, place):
    if place == "tmp":
        start, variables = locked("tmp", "out")
        copy_compiled_kernels(private_folder(tmp_path / "tmp/termfold.cache.0") / "numba")
    else:
        start, variables = locked("numba", "out", NUMBA_CACHE_DIR=tmp_path / "numba")
        copy_compiled_kernels(tmp_path / "numba")
    library = f"import termfold; termfold.binary_cut({IDS.split()}).save('out/b.png')"
    for command in (
        [*TERMFOLD, "binary-cut", "-qo", "out/a.png", "-o", "out/a.xlsx"],
        [sys.executable, "-c", library],
    ):
        assert run([*start, *command], cwd=tmp_path, **variables).stderr == ""
    picture = (tmp_path / "out/a.png").read_bytes()
    assert picture == (tmp_path / "out/b.png").read_bytes()
    assert list((tmp_path / place).rglob("fontlist*")), "the fonts are indexed only once"

    port = free_port()
    environment = {name: str(value) for name, value in (os.environ | variables).items() if value is not None}
    command = [*start, *TERMFOLD, "serve", "--port", str(port)]
    with subprocess.Popen(command, env=environment, cwd=tmp_path) as process:
        process.url = f"http://127.0.0.1:{port}"
        try:
            wait_until_ready(process)
            reply = httpx.post(f"{process.url}/cluster/binary-cut?format=png", content=IDS, timeout=120)
        finally:
            process.terminate()
    assert reply.content == picture


def test_a_cache_that_another_user_could_fill_is_not_used(tmp_path):
    (tmp_path / "open").mkdir()
    (tmp_path / "open").chmod(0o777)
    (tmp_path / "link").symlink_to(private_folder(tmp_path / "ours"))
    for name in "open", "link":
        with pytest.raises(PermissionError):
            private_folder(tmp_path / name)
