"""What uv.lock promises to someone who has no compiler, and only the public index."""

import re
import tomllib
from itertools import product

import pytest
from packaging.markers import Marker
from packaging.tags import compatible_tags, cpython_tags, mac_platforms
from packaging.utils import parse_wheel_filename

from tests.support import ROOT

LOCK = (ROOT / "uv.lock").read_text("utf-8")
PACKAGES = tomllib.loads(LOCK)["package"]


def linux(machine):
    """As old as Red Hat 8."""
    return [
        f"manylinux{kind}_{machine}" for kind in ["1", "2014", *(f"_2_{minor}" for minor in range(5, 29))]
    ]


MACHINES = {
    ("linux", "x86_64"): linux("x86_64"),
    ("linux", "aarch64"): linux("aarch64"),
    ("darwin", "x86_64"): list(mac_platforms((13, 0), "x86_64")),
    ("darwin", "arm64"): list(mac_platforms((13, 0), "arm64")),
    ("win32", "AMD64"): ["win_amd64"],
}
NO_NUMBA = {(("darwin", "x86_64"), 14)}


def installed(system, machine, minor):
    """What `uv run` installs there, which includes the group `dev`."""
    environment = {
        "sys_platform": system,
        "platform_machine": machine,
        "os_name": "nt" if system == "win32" else "posix",
        "python_version": f"3.{minor}",
        "python_full_version": f"3.{minor}.0",
    }
    found, seen, waiting = {}, [], [{"name": "termfold"}]
    while waiting:
        wanted = waiting.pop()
        if wanted in seen or ("marker" in wanted and not Marker(wanted["marker"]).evaluate(environment)):
            continue
        seen.append(wanted)
        (package,) = (
            each
            for each in PACKAGES
            if each["name"] == wanted["name"] and wanted.get("version") in (None, each["version"])
        )
        found[package["name"]] = package
        waiting += package.get("dependencies", []) + package.get("dev-dependencies", {}).get("dev", [])
        for extra in wanted.get("extra", []):
            waiting += package["optional-dependencies"][extra]
    return found


@pytest.mark.parametrize(
    ("machine", "minor"), sorted(set(product(MACHINES, range(11, 15))) - NO_NUMBA), ids=str
)
def test_every_package_has_a_wheel(machine, minor):
    python, platforms = (3, minor), MACHINES[machine]
    usable = {*cpython_tags(python, [f"cp3{minor}"], platforms), *compatible_tags(python, None, platforms)}

    def has_wheel(package):
        names = (wheel["url"].rpartition("/")[2] for wheel in package.get("wheels", []))
        return any(usable & parse_wheel_filename(name)[3] for name in names)

    packages = installed(*machine, minor)
    assert "llvmlite" in packages
    assert {name for name in packages if not has_wheel(packages[name])} == {"termfold", "termfold-client"}


def test_every_address_is_public():
    assert set(re.findall(r'"(\w+://[^/"]*)', LOCK)) == {"https://pypi.org", "https://files.pythonhosted.org"}


def test_no_second_web_framework_comes_along():
    assert not {"flask", "django", "fastapi"} & {each["name"] for each in PACKAGES}
