"""What holds for every request: problem documents, headers, keys, the prefix, the log and the series."""

import gzip
import json
import os
import subprocess
import sys

import httpx
import pytest

from termfold.model.common import Notice
from termfold.runtime.faults import unexpected
from termfold.runtime.headers import warnings_header
from tests.api.servers import CUT, SMALL, eventually, go_ids, watched_server
from tests.support import free_port

KEY = {"authorization": "Bearer second-secret"}


@pytest.fixture(scope="module")
def guarded(tmp_path_factory):
    settings = {
        "workers": 1,
        "api_keys": "first-secret,second-secret",
        "path_prefix": "/tools/termfold",
        "limit_body_bytes": 1_000_000,
        "limit_text_matrix_terms": 2,
    }
    with watched_server(tmp_path_factory.mktemp("guarded"), **settings) as server:
        yield server


@pytest.mark.parametrize(
    ("method", "path", "sent", "status", "code"),
    [
        ("GET", "/nowhere", {}, 404, "not_found"),
        ("GET", CUT, {}, 405, "method_not_allowed"),
        ("POST", CUT, {}, 400, "empty_body"),
        ("POST", f"{CUT}?cutof=1", {"json": SMALL}, 422, "unknown_option"),
        ("POST", f"{CUT}?format=cx2", {"json": SMALL}, 406, "unsupported_format"),
        ("POST", CUT, {"json": SMALL, "headers": {"content-encoding": "br"}}, 415, "unsupported_encoding"),
        ("POST", CUT, {"json": SMALL | {"ontology": "none"}}, 422, "unknown_ontology"),
        ("GET", "/health/live", {"headers": {"host": "no host"}}, 400, "bad_request"),
    ],
)
def test_every_error_is_a_problem_document(server, method, path, sent, status, code):
    reply = httpx.request(method, server + path, **sent)
    problem = reply.json()
    assert reply.headers["content-type"] == "application/problem+json"
    assert (reply.status_code, problem["status"], problem["code"]) == (status, status, code)
    assert problem["request_id"] == reply.headers["x-request-id"]
    assert reply.headers["x-content-type-options"] == "nosniff"


def test_no_other_origin_is_let_in(server):
    headers = {"origin": "https://example.org", "access-control-request-method": "POST"}
    for reply in (
        httpx.options(server + CUT, headers=headers),
        httpx.post(server + CUT, json=SMALL, headers=headers),
    ):
        assert not [name for name in reply.headers if name.startswith("access-control")]


def test_bodies_and_replies_are_the_same_through_memory_files_and_gzip(server):
    body = json.dumps({"terms": go_ids()[:300]}).encode()
    replies = [
        httpx.post(server + CUT, content=body),
        httpx.post(server + CUT, content=iter([body, *[b" " * 500_000] * 6])),
        httpx.post(server + CUT, content=gzip.compress(body), headers={"content-encoding": "gzip"}),
    ]
    assert len(replies[0].json()["terms"]) == 300
    assert len({reply.content for reply in replies}) == 1


def test_a_form_field_may_choose_the_format(server):
    reply = httpx.post(server + CUT, files={"data": "\n".join(SMALL["terms"])}, data={"format": "tsv"})
    assert reply.headers["content-type"] == "text/tab-separated-values; charset=utf-8"


def test_other_formats_carry_the_warnings_in_a_header(server):
    request = {"terms": [*SMALL["terms"], "GO:9999999"], "measure": "jaccard"}
    result = httpx.post(server + CUT, json=request).json()
    reply = httpx.post(server + CUT, json=request, headers={"accept": "text/csv"})
    assert json.loads(reply.headers["termfold-warnings"]) == result["warnings"] != []
    assert reply.headers["termfold-unplaced"] == "1"


@pytest.mark.parametrize("count", [8, 500])
def test_the_warnings_header_is_short_and_plain(count):
    header = warnings_header([Notice(f"code{number}", "é\r\n\x7f" * 900) for number in range(count)])
    assert len(header) <= 3000
    assert all(" " <= letter <= "~" for letter in header)
    assert [each["code"] for each in json.loads(header)][:8] == [f"code{number}" for number in range(8)]


@pytest.mark.parametrize(("format", "scripts"), [("svg", False), ("html", True)])
def test_only_a_report_may_run_a_script_and_only_its_own(server, format, scripts):
    policy = httpx.post(f"{server}{CUT}?format={format}", json=SMALL, timeout=60).headers[
        "content-security-policy"
    ]
    assert policy.startswith("default-src 'none'")
    assert ("script-src 'sha256-" in policy, "script-src" in policy) == (scripts, scripts)


def test_reference_describes_this_server(guarded):
    info = guarded.client.get("/reference", headers=KEY).json()
    assert {each["name"] for each in info["ontologies"]} == {"go-2022-07", "go-2026-01"}
    assert {each["name"] for each in info["annotations"]} == {
        "human",
        "mouse",
        "rat",
        "zebrafish",
        "cow",
        "pig",
        "chicken",
    }
    assert set(info["sources"]) == {"GO:BP", "GO:CC", "GO:MF"}
    assert {"binary_cut", "louvain"} < set(info["methods"])
    (kappa,) = (each for each in info["operations"] if each["name"] == "kappa_hierarchical")
    assert ("cx2" in kappa["formats"], "network" in kappa["figures"]) == (True, True)
    assert info["limits"]["body_bytes"] == 1_000_000


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({}, 401),
        ({"authorization": "Bearer first-secre"}, 401),
        ({"authorization": "Basic first-secret"}, 401),
        ({"x-api-key": "é".encode()}, 401),
        ({"authorization": "bearer first-secret"}, 200),
        ({"x-api-key": "second-secret"}, 200),
    ],
)
def test_analyses_need_a_key(guarded, headers, status):
    for path in CUT, f"/tools/termfold{CUT}", f"/{CUT}/":
        assert (
            guarded.client.post(guarded.process.url + path, json=SMALL, headers=headers).status_code == status
        )
    assert guarded.client.get("/reference", headers=headers).status_code == status


@pytest.mark.parametrize("path", ["/", "/docs", "/docs/swagger-ui.css", "/health/ready", "/metrics"])
@pytest.mark.parametrize("prefix", ["", "/tools/termfold"])
def test_pages_and_probes_are_open_with_or_without_the_prefix(guarded, prefix, path):
    reply = guarded.client.get(prefix + path)
    assert reply.status_code == 200
    assert "default-src 'none'" in reply.headers["content-security-policy"]


def test_links_lead_through_the_prefix(guarded):
    assert guarded.client.get("/tools/termfold").headers["location"] == "/tools/termfold/"
    assert guarded.client.get("/openapi.json").json()["servers"] == [{"url": "/tools/termfold"}]
    assert '"/tools/termfold/openapi.json"' in guarded.client.get("/docs").text


def test_a_declared_size_past_the_limit_is_refused_unread(guarded):
    with guarded.begin(b"", length=10**9, key="first-secret") as connection:
        assert connection.makefile("rb").read().startswith(b"HTTP/1.1 413")


def test_a_client_that_sends_all_before_it_listens_still_hears_the_refusal(guarded):
    with guarded.begin(b" " * 50_000_000, key="first-secret") as connection:
        assert connection.recv(12) == b"HTTP/1.1 413"


def test_an_undeclared_size_past_the_limit_is_refused(guarded):
    reply = guarded.client.post(CUT, content=iter([b" " * 1_000_001]), headers=KEY)
    assert (reply.status_code, reply.json()["code"]) == (413, "limit_exceeded")
    eventually(lambda: not guarded.scratch_files())


def test_a_large_text_matrix_points_to_arrow(guarded):
    refused = guarded.client.post("/similarity", json=SMALL, headers=KEY)
    assert (refused.status_code, "format=arrow" in refused.json()["detail"]) == (413, True)
    assert guarded.client.post("/similarity?format=arrow", json=SMALL, headers=KEY).status_code == 200


def test_neither_log_nor_series_hold_what_a_caller_sent(guarded):
    guarded.client.get("/PRIVATE?x=PRIVATE")
    guarded.client.request("PATCH", CUT, headers={"x-request-id": "PRIVATE words"})
    guarded.client.post(f"{CUT}?ontology=PRIVATE", json=SMALL, headers=KEY)
    guarded.client.post(CUT, json=SMALL, headers={"x-api-key": "PRIVATE"})
    before = guarded.series("termfold_requests_total", route=CUT, status="200")
    request = {"terms": [{"id": "PRIVATE", "genes": ["PRIVATE"]}]}
    guarded.client.post(CUT, json=request, headers=KEY | {"x-request-id": "from-the-proxy"})

    (line,) = eventually(lambda: guarded.log(request_id="from-the-proxy"))
    assert (line["route"], line["status"], line["items"]) == (CUT, 200, 1)
    assert guarded.series("termfold_requests_total", route=CUT, status="200") == before + 1
    seen = str(guarded.log()) + guarded.client.get("/metrics").text
    assert ("PRIVATE" in seen, "secret" in seen, "GO:0" in seen) == (False, False, False)


def test_an_unexpected_error_keeps_its_place_and_not_its_message():
    with pytest.raises(KeyError) as caught:
        {}["PRIVATE"]
    failed = unexpected(caught.value)
    assert ("test_http.py" in failed.trace[0], failed.trace[-1]) == (True, "KeyError")
    assert "PRIVATE" not in repr(vars(failed))


def test_two_replicas_with_different_cores_give_the_same_bytes(server, guarded):
    for path, terms in (CUT, 1200), ("/similarity?format=arrow", 1200), (f"{CUT}?format=svg", 100):
        request = {"terms": go_ids()[:terms]}
        one = guarded.client.post(path, json=request, headers=KEY).raise_for_status()
        assert one.content == httpx.post(server + path, json=request, timeout=60).content


def test_a_bad_mount_stops_the_server_with_its_reason(tmp_path):
    command = [sys.executable, "-m", "termfold", "serve", "--port", str(free_port())]
    environment = os.environ | {"TERMFOLD_REFERENCE": str(tmp_path)}
    ended = subprocess.run(command, env=environment, capture_output=True, text=True, timeout=120)
    assert ended.returncode != 0
    assert "holds no bundle" in " ".join(ended.stderr.split())
    assert "Traceback" not in ended.stderr


def test_the_serving_process_loads_no_heavy_library():
    code = "import sys, termfold.cli, termfold.api.app as a, termfold.api.openapi as o; o.openapi_document()"
    loaded = subprocess.check_output(
        [sys.executable, "-c", f"{code}; print(*sys.modules)"], text=True
    ).split()
    assert {"numba", "pandas", "scipy", "matplotlib", "sklearn", "pyarrow", "flask"}.isdisjoint(loaded)
