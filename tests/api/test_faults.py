"""Dead workers, deadlines, callers that leave or stall, full queues and signals."""

import gzip
import json
import os
import socket
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import httpx
import psutil
import pytest

from tests.api.servers import CUT, SMALL, eventually, go_ids, watched_server
from tests.support import free_port

SMALL_BODY = json.dumps(SMALL).encode()
LARGE_BODY = SMALL_BODY + b" " * 2_000_000


@pytest.fixture(scope="module")
def watched(tmp_path_factory):
    settings = {"workers": 1, "memory": "1Gi", "queue": 2, "stall_seconds": 1}
    with watched_server(tmp_path_factory.mktemp("faults"), **settings) as server:
        yield server


@pytest.fixture
def service(watched):
    """After any fault, the server is whole again and holds nothing of the request."""
    yield watched
    assert watched.client.post(CUT, json=SMALL).status_code == 200
    eventually(lambda: not watched.scratch_files())
    eventually(lambda: watched.series("termfold_memory_reserved_bytes") == 0)


@pytest.fixture
def post():
    with ThreadPoolExecutor(8) as threads:
        yield lambda server, body: threads.submit(server.client.post, CUT, content=body)


def restarts(server, reason):
    return server.series("termfold_worker_restarts_total", reason=reason)


def overtaken(server):
    """A small request returns while the regular worker is frozen, so that one's job counts as long."""
    reply = server.client.post(CUT, json=SMALL)
    assert reply.status_code == 200, reply.text
    return reply.json()["clusters"]


def test_a_killed_worker_fails_only_its_own_request(service, post):
    with service.frozen() as worker:
        doomed = post(service, LARGE_BODY)
        service.wait_for(busy=1)
        waiting = post(service, LARGE_BODY)
        service.wait_for(busy=1, queued=1)
        with pytest.raises(TimeoutError):
            doomed.result(timeout=0.3)
        worker.kill()
    assert (doomed.result().status_code, doomed.result().json()["code"]) == (500, "worker_died")
    assert waiting.result().status_code == 200


def test_a_worker_killed_while_idle_fails_no_request(service):
    before = restarts(service, "died")
    service.worker().kill()
    assert service.client.post(CUT, json=SMALL).status_code == 200
    assert restarts(service, "died") == before + 1


def test_a_small_request_and_the_probes_pass_large_jobs(service, post):
    with service.frozen():
        large = [post(service, LARGE_BODY) for _ in range(2)]
        service.wait_for(busy=1, queued=1)
        assert overtaken(service)
        assert service.client.get("/health/ready").status_code == 200
        assert not any(each.done() for each in large)
    assert [each.result().status_code for each in large] == [200, 200]


def test_a_small_request_passes_a_job_that_only_turns_out_to_be_long(service, post):
    with service.frozen():
        long = post(service, SMALL_BODY)
        service.wait_for(busy=1)
        assert overtaken(service)
    assert long.result().status_code == 200


def test_a_short_body_that_needs_much_memory_waits_for_a_regular_worker(service, post):
    with service.frozen():
        post(service, LARGE_BODY)
        service.wait_for(busy=1)
        hungry = post(service, json.dumps({"terms": go_ids()[:2500]}))
        service.wait_for(busy=1, queued=1)
        assert overtaken(service)
        assert not hungry.done()
    assert len(hungry.result().json()["terms"]) == 2500


def test_a_job_that_hogs_the_express_worker_is_moved_and_not_lost(service, post):
    before = restarts(service, "preempted")
    with service.frozen(), service.frozen(express=True):
        post(service, LARGE_BODY)
        service.wait_for(busy=1)
        hog = post(service, SMALL_BODY)
        eventually(lambda: service.series("termfold_requests_in_flight") == 3)
        assert overtaken(service)
    assert hog.result().status_code == 200
    assert restarts(service, "preempted") == before + 1


def test_a_full_queue_refuses_with_retry_after(service, post):
    with service.frozen():
        accepted = [post(service, LARGE_BODY) for _ in range(3)]
        service.wait_for(busy=1, queued=2)
        refused = service.client.post(CUT, content=LARGE_BODY)
        assert overtaken(service)
    assert (refused.status_code, refused.json()["code"]) == (503, "busy")
    assert int(refused.headers["retry-after"]) > 0
    assert [each.result().status_code for each in accepted] == [200] * 3


def test_hanging_up_ends_a_running_job_and_drops_a_waiting_one(service):
    with service.frozen() as worker:
        running = service.begin(LARGE_BODY)
        service.wait_for(busy=1)
        with service.begin(LARGE_BODY):
            service.wait_for(busy=1, queued=1)
        service.wait_for(busy=1, queued=0)
        assert worker.is_running()
        running.close()
        eventually(lambda: not worker.is_running())
    assert eventually(lambda: service.log(message="worker ended", pid=worker.pid, reason="hangup"))
    assert service.log(status=499)


def test_a_stalled_upload_times_out(service):
    with service.begin(LARGE_BODY, length=len(LARGE_BODY) + 1) as connection:
        reply = connection.makefile("rb").read()
    assert reply.startswith(b"HTTP/1.1 408")
    assert b'"code":"upload_stalled"' in reply


def test_a_trickling_upload_times_out(service):
    with service.begin(b"{", length=10_000) as connection:
        connection.settimeout(0.3)
        for _ in range(100):
            try:
                reply = connection.recv(12, socket.MSG_WAITALL)
                break
            except TimeoutError:
                connection.sendall(b" ")
    assert reply == b"HTTP/1.1 408"


def test_a_reply_that_nobody_reads_is_dropped(service):
    body = json.dumps({"terms": go_ids()[:2000]}).encode()
    with service.begin(body, path="/similarity?format=arrow") as connection:
        assert connection.recv(12) == b"HTTP/1.1 200"
        eventually(lambda: not service.scratch_files())
        assert len(connection.makefile("rb").read()) < 8 * 2000**2


def test_uploads_in_flight_count_against_the_memory(service):
    third = int(service.series("termfold_memory_budget_bytes")) // 3
    with service.begin(b" " * (third - 1), length=third) as holder, service.begin(b"", length=third) as late:
        assert late.recv(12) == b"HTTP/1.1 503"
        holder.close()


def test_a_job_that_could_never_fit_is_told_the_size_that_would(service):
    refused = service.client.post("/similarity?format=arrow", json={"terms": go_ids()[:15_000]})
    assert (refused.status_code, refused.json()["code"]) == (413, "memory_exceeded")
    fitting = int(refused.json()["detail"].split("About ")[1].split()[0].replace(",", ""))
    reply = service.client.post("/similarity?format=arrow", json={"terms": go_ids()[:fitting]})
    assert (reply.status_code, len(reply.content) > 8 * fitting**2) == (200, True)


def test_terms_that_a_filter_removes_need_no_memory(service):
    terms = [{"id": id_, "p_value": 0.01 if row < 50 else 0.9} for row, id_ in enumerate(go_ids()[:14_000])]
    assert len(service.client.post(CUT, json={"terms": terms}).json()["terms"]) == 50


def test_a_body_that_inflates_past_the_memory_is_stopped(service):
    bomb = gzip.compress(b" " * 10_000_000) * 50 + gzip.compress(SMALL_BODY)
    reply = service.client.post(CUT, content=bomb, headers={"content-encoding": "gzip"})
    assert (reply.status_code, reply.json()["code"]) == (413, "memory_exceeded")


def test_sigterm_to_the_whole_group_loses_no_accepted_request(tmp_path, post):
    with watched_server(tmp_path, workers=1) as server:
        family = psutil.Process(server.process.pid).children(recursive=True)
        with server.frozen():
            accepted = [post(server, LARGE_BODY) for _ in range(3)]
            server.wait_for(busy=1, queued=2)
            uploading = server.begin(SMALL_BODY[:5], length=len(SMALL_BODY))
            eventually(lambda: server.series("termfold_requests_in_flight") == 5)
            for process in [server.process, *family]:
                process.terminate()
            eventually(lambda: refuses_connections(server.process.url))
            uploading.sendall(SMALL_BODY[5:])
        with uploading:
            assert uploading.recv(12) == b"HTTP/1.1 200"
        assert [each.result().status_code for each in accepted] == [200] * 3
        assert server.process.wait(60) == 0
        assert not list(tmp_path.glob("termfold-*"))
        assert server.log()[-1]["message"] == "stopped"
        eventually(lambda: not any(map(is_alive, family)))


def test_time_limits_and_that_no_process_or_file_outlives_a_killed_server(tmp_path, post):
    with watched_server(tmp_path, workers=1, limit_seconds=2, queue_seconds=0.5) as server:
        with server.frozen() as worker:
            overdue = post(server, LARGE_BODY)
            server.wait_for(busy=1)
            assert server.client.post(CUT, content=LARGE_BODY).status_code == 503
            assert (overdue.result().status_code, overdue.result().json()["code"]) == (
                504,
                "deadline_exceeded",
            )
        assert server.worker() != worker
        assert server.client.post(CUT, json=SMALL).status_code == 200

        family = psutil.Process(server.process.pid).children(recursive=True)
        server.process.kill()
        eventually(lambda: not any(map(is_alive, family)))
        assert not list(tmp_path.glob("termfold-*"))


def test_a_server_that_is_still_compiling_is_live_but_not_ready_and_stops_at_once(tmp_path):
    port = free_port()
    command = [sys.executable, "-m", "termfold", "serve", "--port", str(port)]
    with (
        subprocess.Popen(command, env=os.environ | {"NUMBA_CACHE_DIR": str(tmp_path)}) as process,
        httpx.Client(base_url=f"http://127.0.0.1:{port}", timeout=60) as client,
    ):
        try:
            eventually(lambda: not refuses_connections(str(client.base_url)))
            assert client.get("/health/ready").json()["code"] == "starting"
            family = psutil.Process(process.pid).children(recursive=True)
        finally:
            process.terminate()
    assert process.returncode == 0
    eventually(lambda: not any(map(is_alive, family)))
    assert not list(tmp_path.rglob("concordance*")), "the warm-up ran to its end"


def refuses_connections(url):
    try:
        httpx.get(f"{url}/health/live")
    except httpx.TransportError:
        return True


def is_alive(process):
    try:
        return process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False
