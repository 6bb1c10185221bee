import os

import httpx
import pytest
from playwright.sync_api import expect

from tests.browser.browsers import PROGRAMS, launched
from tests.browser.steps import EXAMPLES, Downloads

PATIENCE = 60_000  # milliseconds


@pytest.fixture(scope="module", params=PROGRAMS)
def browser(request, tmp_path_factory):
    """By module, since Playwright holds an event loop that other tests must not inherit."""
    if not PROGRAMS[request.param]:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"there is no {request.param} on PATH")
    expect.set_options(timeout=PATIENCE)
    downloads = tmp_path_factory.mktemp("downloads")
    with launched(request.param, downloads_path=downloads) as started:
        started.downloads = downloads
        yield started


@pytest.fixture
def page(browser, server):
    """Fails its test on a console error that is not in `page.expected`, or a request outside `page.homes`."""
    page, errors, urls = browser.new_page(viewport={"width": 1280, "height": 900}), [], []
    page.set_default_timeout(PATIENCE)
    page.homes, page.expected, page.downloads = [f"{server}/"], [], Downloads(page, browser.downloads)
    page.on("console", lambda message: message.type in ("error", "warning") and errors.append(message.text))
    page.on("pageerror", lambda error: errors.append(error.stack))
    page.on("request", lambda request: urls.append(request.url))
    yield page
    page.close()
    assert [error for error in errors if not any(each in error for each in page.expected)] == []
    assert [url for url in urls if not url.startswith((*page.homes, "blob:", "data:"))] == []


@pytest.fixture
def home(page):
    page.goto(page.homes[0])
    return page


@pytest.fixture(scope="session")
def post(server):
    """Sends an example by its name, or a JSON body, with options."""

    replies = {}  # each browser asks for the same

    def post(path, data, **options):
        if (key := repr([path, data, options])) not in replies:
            body = {"content": (EXAMPLES / data).read_bytes()} if isinstance(data, str) else {"json": data}
            replies[key] = httpx.post(server + path, params=options, timeout=120, **body).raise_for_status()
        return replies[key]

    return post


@pytest.fixture
def open_report(page, tmp_path):
    """Opens a report as its addressee would: from a file, and offline."""

    def open_report(html):
        file = tmp_path / "report.html"
        file.write_bytes(html)
        page.homes.append(file.as_uri())
        page.context.set_offline(True)
        page.goto(file.as_uri())
        page.wait_for_selector(".report.ready")
        return page

    return open_report
