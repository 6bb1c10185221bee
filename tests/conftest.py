import os

import pytest
from hypothesis import settings

from tests.support import ROOT, SHARED, running_server

os.environ["TERMFOLD_DATA"] = os.devnull  # so that no test sees what its user has fetched
settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=40, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def server():
    """The URL of a real server with default settings."""
    with running_server() as process:
        yield process.url


@pytest.fixture(scope="session")
def shared():
    """Other people's files, which the repository does not hold."""
    if not SHARED.is_dir():
        pytest.skip("the folder of third-party test data is not there")
    return SHARED


@pytest.fixture(scope="session")
def samples():
    """Small inputs about two themes: DNA repair and T cells."""
    return ROOT / "clients" / "galaxy" / "test-data"
