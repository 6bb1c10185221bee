"""The image, built by buildah and run as a pod would run it: not as root, and with only /tmp to write to.

It needs no registry: the base is a Debian made by debootstrap, or the one in TERMFOLD_TEST_ROOTFS.
"""

import json
import os
import shutil
import ssl
from contextlib import contextmanager
from pathlib import Path
from types import SimpleNamespace

import httpx
import psutil
import pytest

from termfold.analyses import ANALYSES
from termfold.render.output import formats_for
from tests.deploy.programs import CHART, attempt, eventually, run, started
from tests.support import EXAMPLES, ROOT, free_port

CERTIFICATES = "/etc/ssl/certs/ca-certificates.crt"
# `buildah run` has no --read-only, so it gets a mount namespace in which the root is. It needs /run itself.
READ_ONLY = 'mount --bind -o ro "$0" "$0" && mount -t tmpfs -o mode=755 run "$0/run" && exec "$@"'


@pytest.fixture(scope="module")
def buildah(tmp_path_factory):
    """The command, with a store of its own that holds the image."""
    folder = tmp_path_factory.mktemp("image")
    buildah = ["buildah", "--storage-driver=vfs", f"--root={folder}/storage", f"--runroot={folder}/run"]
    if not (rootfs := os.environ.get("TERMFOLD_TEST_ROOTFS")):
        packages = "--include=python3,python3-venv,ca-certificates"
        run("debootstrap", "--variant=minbase", packages, "bookworm", rootfs := folder / "debian")
    base = run(*buildah, "from", "scratch")
    run(*buildah, "add", base, rootfs, "/")
    variables = ["PATH=/usr/bin:/bin", f"SSL_CERT_FILE={CERTIFICATES}", f"PIP_CERT={CERTIFICATES}"]
    run(*buildah, "config", *(f"--env={each}" for each in variables), base)
    run(*buildah, "commit", "--rm", base, "localhost/base")

    trusted = f"--volume={ssl.get_default_verify_paths().cafile or CERTIFICATES}:{CERTIFICATES}:ro"
    build = ["build", "--isolation=chroot", "--format=docker", "--pull=false", trusted]
    run(*buildah, *build, "--build-arg=BASE=localhost/base", "--tag=localhost/termfold", ROOT)
    yield buildah
    shutil.rmtree(folder)


@pytest.fixture(scope="module")
def image(buildah):
    container = run(*buildah, "from", "--pull=false", "localhost/termfold")
    config = json.loads(run(*buildah, "inspect", container))["Docker"]["config"]
    root, inside = run(*buildah, "mount", container), [*buildah, "run", "--isolation=chroot"]
    for mount_point in ["etc/hosts", "etc/hostname", "etc/resolv.conf"]:
        Path(root, mount_point).touch()

    def command(*words, flags=()):
        return ["unshare", "--mount", "sh", "-c", READ_ONLY, root, *inside, *flags, container, *words]

    return SimpleNamespace(config=config, command=command)


@contextmanager
def serving(image, folder, *flags):
    port, scratch, log = free_port(), folder / "tmp", folder / "log"
    scratch.mkdir()
    scratch.chmod(0o1777)
    on_loopback = [{"0.0.0.0": "127.0.0.1", "8000": port}.get(word, word) for word in image.config["Cmd"]]
    flags = [f"--volume={scratch}:/tmp", "--env=NUMBA_DEBUG_CACHE=1", "--env=PYTHONUNBUFFERED=1", *flags]
    with started(*image.command(*image.config["Entrypoint"], *on_loopback, flags=flags), log=log) as outer:
        try:
            url = f"http://127.0.0.1:{port}"
            eventually(lambda: outer.poll() is not None or httpx.get(f"{url}/health/ready").is_success, log)
            assert outer.poll() is None, log.read_text()
            family = psutil.Process(outer.pid).children(recursive=True)
            server = next(each for each in family if each.name() == "termfold")
            yield SimpleNamespace(url=url, port=port, process=server, outer=outer, scratch=scratch, log=log)
        finally:
            for each in psutil.Process(outer.pid).children(recursive=True) if outer.poll() is None else []:
                each.kill()


@pytest.fixture(scope="module")
def container(image, tmp_path_factory):
    with serving(image, tmp_path_factory.mktemp("container")) as running:
        yield running


def ask_for_everything(url):
    for name, operation in ANALYSES.items():
        for format in formats_for(operation):
            reply = httpx.post(
                f"{url}{operation.path}?format={format.name}", json=EXAMPLES[name], timeout=120
            )
            assert reply.is_success, (name, format.name, reply.text)


def test_it_is_not_root_and_its_root_is_read_only(container):
    assert set(container.process.uids()) == set(container.process.gids()) == {10001}
    assert os.statvfs(f"/proc/{container.process.pid}/root").f_flag & os.ST_RDONLY


def test_it_answers_as_the_checkout_does(container, server):
    request = {"terms": ["GO:0006281", "GO:0006302", "GO:0007610"]}
    inside, outside = (
        httpx.post(f"{url}/cluster/binary-cut", json=request) for url in (container.url, server)
    )
    assert [cluster["size"] for cluster in inside.json()["clusters"]] == [2, 1]
    assert inside.json()["terms"] == outside.json()["terms"]
    for path in ["/", "/docs", "/openapi.json", "/reference"]:
        assert httpx.get(container.url + path).is_success, path


def test_the_health_check_and_the_helm_test_work_in_it(image, container):
    _, *check = image.config["Healthcheck"]["Test"]
    for port, healthy in [(container.port, True), (free_port(), False)]:
        done = attempt(*image.command(*(word.replace("8000", str(port)) for word in check)))
        assert (done.returncode == 0) == healthy, done.stderr
    script = (CHART / "files/request.py").read_text()
    run(*image.command("python", "-c", script, flags=[f"--env=TERMFOLD_URL={container.url}"]))


@pytest.mark.parametrize(
    "flags", [[], ["--env=NUMBA_CPU_NAME=generic", "--user=54321:0"]], ids=["as it is", "old CPU, other user"]
)
def test_it_compiles_nothing_and_stops_cleanly(image, tmp_path, flags):
    with serving(image, tmp_path, *flags) as running:
        ask_for_everything(running.url)
        log = running.log.read_text()
        assert "[cache] data loaded" in log
        assert [line for line in log.splitlines() if "[cache] data saved" in line] == []

        cache = running.scratch / "termfold/cache"
        copied = max(path.stat().st_mtime for path in cache.rglob("*.nbc"))
        (fonts,) = running.scratch.rglob("fontlist*.json")
        assert fonts.is_relative_to(cache)
        assert "Droid Sans Fallback" in fonts.read_text()
        assert fonts.stat().st_mtime < copied + 1

        running.process.terminate()
        assert running.outer.wait(60) == 0
