"""A server whose temporary folder is emptied or full, or whose workers cannot start."""

import gzip
import json
import os
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path

import httpx
import pytest

from termfold.analyses import ANALYSES
from termfold.render.output import formats_for
from termfold.runtime.spool import INLINE_BYTES
from tests.api.servers import CUT, SMALL, Watched, eventually, go_ids
from tests.disks import with_small_disk
from tests.support import free_port, wait_until_ready

LARGE_BODY = json.dumps(SMALL).encode() + b" " * 2_000_000
KAPPA = ANALYSES["kappa_hierarchical"]


@contextmanager
def serving(folder, temporary, before=()):
    """It is started in its temporary folder, as a batch job often is."""
    port, variables = free_port(), os.environ | {"TMPDIR": str(temporary), "TERMFOLD_WORKERS": "1"}
    command = [*before, sys.executable, "-m", "termfold", "serve", "--port", str(port)]
    with (
        (folder / "log").open("w") as log,
        subprocess.Popen(command, env=variables, cwd=temporary, stderr=log) as process,
        httpx.Client(base_url=f"http://127.0.0.1:{port}", timeout=120) as client,
    ):
        process.url = f"http://127.0.0.1:{port}"
        try:
            wait_until_ready(process)
            yield Watched(process, client, folder)
        finally:
            process.terminate()


def status_and_code(reply):
    return reply.status_code, reply.json().get("code")


def test_a_server_outlives_the_cleaning_of_its_temporary_folder(tmp_path, samples):
    temporary = tmp_path / ("too long for the path of a socket " * 4)
    temporary.mkdir()
    with serving(tmp_path, temporary) as server, ThreadPoolExecutor() as threads:
        with server.frozen():
            caught = threads.submit(server.client.post, CUT, content=LARGE_BODY)
            server.wait_for(busy=1)
            shutil.rmtree(temporary)
        assert status_and_code(caught.result()) == (503, "scratch_lost")

        template = server.worker().parent()
        server.worker().kill()
        assert server.client.post(f"{CUT}?format=xlsx", content=LARGE_BODY).status_code == 200
        assert server.worker().parent() == template, "a replacement is still warm at once"

        files = {
            "data": (samples / "plant_terms.txt").read_bytes(),
            "obo": (samples / "plant.obo").read_bytes(),
        }
        assert server.client.post(CUT, files=files).status_code == 200
        (scratch,) = temporary.iterdir()
        assert scratch.stat().st_mode & 0o777 == 0o700
        assert len(list(scratch.glob("ontologies/*"))) == 1

        assert not server.log(level="error")

        old = server.worker()  # whose first successor may still meet the dying template
        shutil.rmtree(temporary)
        template.kill()
        eventually(lambda: server.log(message="worker ended", pid=old.pid))
        assert server.worker().parent() != template
        assert server.client.post(CUT, content=LARGE_BODY).status_code == 200
        temporary.rename(
            temporary.with_name("gone")
        )  # at once, as the server still clears that request's files
    assert server.process.returncode == 0
    assert server.log()[-1]["message"] == "stopped"


@pytest.fixture(scope="module")
def cramped(tmp_path_factory):
    folder = tmp_path_factory.mktemp("cramped")
    (temporary := folder / "small").mkdir()
    with serving(folder, temporary, with_small_disk(temporary, "8m")) as server:
        server.disk = Path(f"/proc/{server.process.pid}/root{temporary}")
        yield server


@contextmanager
def filled(disk, but=0):
    try:
        (disk / "filler").write_bytes(bytes(shutil.disk_usage(disk).free - but))
        yield
    finally:
        (disk / "filler").unlink()


def refused_for_room(server, but, path, **request):
    """Afterwards it has kept nothing, and its log is still JSON."""
    with filled(server.disk, but):
        reply = server.client.post(path, **request)
    eventually(lambda: not list(server.disk.glob("termfold-*/[!o]*")))
    assert not server.log(level="error")
    return reply.status_code == 503 and reply.json()["code"] == "disk_full" and "retry-after" in reply.headers


@pytest.mark.parametrize("format", [*(each.name for each in formats_for(KAPPA)), "csv,xlsx"])
def test_a_full_disk_is_503_in_every_format(cramped, format):
    terms = [
        {"id": id_, "name": f"{id_} " * 20, "genes": [f"g{row // 4 + step}" for step in range(30)]}
        for row, id_ in enumerate(go_ids()[:600])
    ]
    body = gzip.compress(json.dumps({"terms": terms}).encode())  # so that only the reply needs the disk
    path = CUT if format in ("svg", "pdf") else KAPPA.path  # whose heatmap is too large to pass in memory
    assert len(body) < INLINE_BYTES
    headers = {"content-encoding": "gzip"}
    assert refused_for_room(cramped, 0, f"{path}?format={format}", content=body, headers=headers)


def test_a_disk_that_fills_at_any_point_of_a_workbook_is_503(cramped):
    request = {"json": {"terms": go_ids()[:40]}, "params": {"format": "xlsx"}}
    rooms = range(0, 250_000, 8192)
    refusals = [refused_for_room(cramped, room, "/similarity", **request) for room in rooms]
    assert refusals[0]
    assert not refusals[-1]
    assert {line["status"] for line in cramped.log(route="/similarity")} == {200, 503}


def test_a_full_disk_refuses_a_large_upload_and_serves_a_small_one(cramped):
    assert refused_for_room(cramped, 4096, CUT, content=LARGE_BODY)
    with filled(cramped.disk):
        assert cramped.client.post(CUT, json=SMALL).status_code == 200
    assert cramped.client.post(CUT, content=LARGE_BODY).status_code == 200


def test_a_server_whose_workers_cannot_start_says_so_and_ends(tmp_path):
    (tmp_path / "numba.py").write_text("raise ImportError('a broken installation')")
    command = [sys.executable, "-m", "termfold", "serve", "--port", "0"]
    variables = os.environ | {"PYTHONPATH": str(tmp_path)}
    ended = subprocess.run(command, env=variables, capture_output=True, text=True, timeout=120)
    *log, message = ended.stderr.splitlines()
    assert (ended.returncode, message.endswith("(no_worker)")) == (3, True)
    assert any("ImportError" in json.loads(line).get("trace", []) for line in log)
