"""Installing as a user does, in fresh environments: `pytest tests/docs/check_install.py`.

Each installation compiles the kernels anew. The clone and the git URL hold what is committed.
"""

import os
import signal
import subprocess
import sys
from contextlib import contextmanager, suppress

import pytest

from tests.docs.pages import blocks_of, run, run_readme_examples
from tests.support import ROOT, free_port, wait_until_ready

WITHOUT_EXTRAS = """
import importlib.util, sys, termfold_client
assert not any(map(importlib.util.find_spec, ["numpy", "pandas", "pyarrow", "termfold"]))
print(termfold_client.Client(sys.argv[1]).binary_cut(["GO:0006281"]).clusters[0].label)
"""
ALONE = """
import importlib.util, termfold
assert not any(map(importlib.util.find_spec, ["termfold_client", "flask"]))
print(*termfold.binary_cut(["GO:0006281", "GO:0006302", "GO:0042110"]).to_pandas()["cluster"])
"""


@pytest.fixture(autouse=True)
def away_from_this_environment(monkeypatch):
    for name in "VIRTUAL_ENV", "PYTHONPATH", "UV_PROJECT_ENVIRONMENT", "NUMBA_CACHE_DIR":
        monkeypatch.delenv(name, raising=False)


def environment(folder):
    subprocess.run([sys.executable, "-m", "venv", folder], check=True)
    return folder / "bin"


def install(programs, requirement):
    run([programs / "pip", "install", "--quiet", requirement], programs.parent, programs)


def built(folder, ending):
    """The wheels are built by way of the source distributions."""
    subprocess.run(["uv", "build", "--quiet", "--all-packages", "--out-dir", folder], cwd=ROOT, check=True)
    return [next(folder.glob(f"{name}-*{ending}")).as_uri() for name in ("termfold", "termfold_client")]


def from_wheels(folder):
    return built(folder, ".whl")


def from_sdists(folder):
    return built(folder, ".tar.gz")


def from_git(folder):
    url = f"git+file://localhost{ROOT}"  # older pips need the host
    return url, f"{url}#subdirectory=clients/python"


@contextmanager
def serving(command, port, folder, programs):
    variables = os.environ | {"PATH": f"{programs}{os.pathsep}{os.environ['PATH']}"}
    with subprocess.Popen(command, cwd=folder, env=variables, start_new_session=True) as process:
        process.url = f"http://127.0.0.1:{port}"
        try:
            wait_until_ready(process)
            yield process.url
        finally:
            with suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGTERM)  # a shell passes no signal on


@pytest.mark.parametrize("sources", [from_wheels, from_sdists, from_git])
def test_service_and_client_install_and_run_the_examples(sources, tmp_path):
    service_source, client_source = sources(tmp_path / "dist")
    service, client = environment(tmp_path / "service"), environment(tmp_path / "client")
    install(service, f"termfold @ {service_source}")
    assert run(["python", "-c", ALONE], tmp_path, service) == "1 1 2\n"
    install(client, f"termfold-client @ {client_source}")
    port = free_port()
    with serving([service / "termfold", "serve", "--port", str(port)], port, tmp_path, service) as url:
        assert run(["python", "-c", WITHOUT_EXTRAS, url], tmp_path, client) == "DNA repair\n"
        install(client, f"termfold-client[pandas,arrow] @ {client_source}")
        run_readme_examples(tmp_path / "work", url, service, client)


@pytest.fixture(scope="module")
def clone(tmp_path_factory):
    folder = tmp_path_factory.mktemp("user")
    subprocess.run(["git", "clone", "--quiet", ROOT, folder / "termfold"], check=True)
    return folder / "termfold", environment(folder / "python")


@pytest.mark.parametrize(
    "block",
    [block for block in blocks_of("README.md") if block.sets_up],
    ids=lambda block: block.code.split()[-1],
)
def test_the_readme_sets_up_a_fresh_clone(block, clone):
    folder, programs = clone
    if "termfold serve" not in block.code:
        run(["bash", "-ec", block.code], folder, programs, CURL_HOME="")  # the tests set up their own
        return
    port = free_port()  # the README's own may be taken
    assert "8000" in block.code
    with serving(["bash", "-ec", block.code.replace("8000", str(port))], port, folder, programs) as url:
        run_readme_examples(folder.parent / "work", url, folder / ".venv" / "bin", folder / ".venv" / "bin")
