"""No key, and no password of a URL, is printed or logged by the client, the command or the Galaxy tools."""

import base64
import json
import logging
import runpy
import traceback

import pytest
from click.testing import CliRunner

from termfold.cli import main
from termfold_client import Client, TermfoldError
from tests.support import ROOT, free_port

SECRET = "hunter2secret"
run_tool = runpy.run_path(str(ROOT / "clients" / "galaxy" / "run_tool.py"))["main"]


@pytest.fixture(params=["client", "command", "galaxy"])
def failure(request, monkeypatch, tmp_path, caplog):
    """All that a failing call prints and logs."""
    monkeypatch.setattr("time.sleep", lambda seconds: None)
    caplog.set_level(logging.DEBUG)
    (tmp_path / "ids.txt").write_text("GO:0006281")
    form = {"analysis": "binary_cut", "data": {"source_path": str(tmp_path / "ids.txt")}}
    (tmp_path / "form.json").write_text(json.dumps(form))

    def failure(url, key=""):
        monkeypatch.setenv("TERMFOLD_URL", url)
        monkeypatch.setenv("TERMFOLD_API_KEY", key)
        if request.param == "command":
            ended = CliRunner().invoke(main, ["binary-cut"], "GO:0006281", catch_exceptions=False)
            assert ended.exit_code in (2, 4)
            return ended.output + caplog.text
        with pytest.raises(TermfoldError if request.param == "client" else SystemExit) as raised:
            if request.param == "galaxy":
                run_tool(tmp_path / "form.json")
            with Client(url, api_key=key) as client:
                client.binary_cut(["GO:0006281"])
        return "".join(traceback.format_exception(raised.value)) + repr(raised.value) + caplog.text

    return failure


@pytest.mark.parametrize("key", [f"{SECRET}\nsecond", f"{SECRET}\rx", f"{SECRET}\x0bx", f"“{SECRET}”"])
def test_a_malformed_key_is_named_and_not_shown(failure, scripted, key):
    printed = failure(scripted.url, key)
    assert ("malformed_key" in printed, SECRET in printed, scripted.requests) == (True, False, [])


@pytest.mark.parametrize(
    "url",
    [
        "http://me:{secret}@127.0.0.1:{port}",
        "http://{secret}@127.0.0.1:{port}",
        "http://me:{secret}/x@127.0.0.1:{port}",
        "http://me:{secret}#x@127.0.0.1:{port}",
        "http://me:{secret}?x@127.0.0.1:{port}",
        "http://me:{secret}@127.0.0.1:port",
        "http://127.0.0.1:{port}/{secret}@127.0.0.1",  # a password that starts like a port
        "http://127.0.0.1:{port}?key={secret}",
        "http:/me:{secret}@127.0.0.1:{port}",
        "me:{secret}@127.0.0.1:{port}",
    ],
)
def test_a_password_in_a_url_is_not_shown(failure, url):
    printed = failure(url.format(secret=SECRET, port=free_port()))
    assert "No answer" in printed or "xpected one such as" in printed or "is not valid" in printed
    assert SECRET not in printed


def test_a_password_of_a_proxy_is_not_shown(failure, scripted, monkeypatch):
    monkeypatch.setenv("http_proxy", f"http://me:{SECRET}/x@127.0.0.1:{free_port()}")
    monkeypatch.setenv("no_proxy", "")
    printed = failure(scripted.url)
    assert ("HTTP_PROXY" in printed, SECRET in printed) == (True, False)


@pytest.mark.parametrize("where", ["key", "password"])
def test_a_secret_that_a_gateway_quotes_is_not_shown_or_logged(failure, scripted, where):
    scripted.replies = [(401, {}, {"code": "denied", "detail": f"{SECRET} has expired."})]
    with_login = scripted.url.replace("//", f"//me:{SECRET}@")
    printed = failure(scripted.url, SECRET) if where == "key" else failure(with_login)
    assert ("has expired" in printed, SECRET in printed) == (True, False)


def test_a_login_and_a_key_are_both_sent_and_neither_is_in_a_repr(scripted):
    scripted.replies = [(200, {}, {"status": "ok"})]
    with Client(scripted.url.replace("//", f"//me:{SECRET}%2F@"), api_key=f"{SECRET}key") as client:
        client.live()
        assert SECRET not in repr(vars(client))
    headers = scripted.requests[0].headers
    assert headers["Authorization"] == "Basic " + base64.b64encode(f"me:{SECRET}/".encode()).decode()
    assert headers["X-API-Key"] == f"{SECRET}key"


@pytest.mark.parametrize("before", [[], ["--format"], ["-o"]])
def test_a_url_in_the_wrong_place_of_a_command_is_not_shown(before):
    ended = CliRunner().invoke(main, ["binary-cut", *before, f"http://me:{SECRET}@127.0.0.1"], "GO:0006281")
    assert (ended.exit_code, "127.0.0.1" in ended.stderr, SECRET in ended.stderr) == (2, True, False)
