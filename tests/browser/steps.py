"""What a reader does, in a report or on the page."""

import csv
import io
import time

import pytest
from playwright.sync_api import expect

from tests.support import ROOT

EXAMPLES = ROOT / "service/termfold/api/page/examples"
REFUSED = "the server responded with a status of"
# For a test of what the server or a command does, to which a second browser would add only time.
in_one_browser = pytest.mark.parametrize("browser", ["chromium"], indirect=True)


class Downloads:
    """Playwright hears of Chromium's. Firefox's are found in their folder, under their own names."""

    def __init__(self, page, folder):
        self.page, self.folder, self.heard = page, folder, []
        page.on("download", lambda download: self.heard.append(download))

    def take(self, count=1):
        """The next files, by name."""
        files, deadline = {}, time.monotonic() + 60
        while len(files) < count:
            assert time.monotonic() < deadline, f"only {list(files)} came"
            self.page.wait_for_timeout(20)
            while self.heard:
                download = self.heard.pop()
                files[download.suggested_filename] = download.path().read_bytes()
                download.delete()
            if self.page.context.browser.browser_type.name == "firefox":
                found = list(self.folder.iterdir())
                if all(file.suffix != ".part" and file.exists() and file.stat().st_size for file in found):
                    files |= {file.name: file.read_bytes() for file in found}
                    for file in found:
                        file.unlink()
        return files


def saved(page, button):
    """The file that a click on `button` downloads."""
    button.click()
    (content,) = page.downloads.take().values()
    return content


def table_rows(page, title):
    """Every row of one of the report's tables, by way of its CSV."""
    tables = page.locator(".tables").last
    tables.get_by_role("tab", name=title).first.click()
    text = saved(page, tables.get_by_role("button", name="Save CSV")).decode("utf-8-sig")
    return list(csv.DictReader(io.StringIO(text)))


def headline(result):
    noun = "themes" if "by_list" in result else "clusters"
    return f"{len(result['terms']):,} terms in {len(result['clusters'])} {noun}"


def search(page, text, found):
    page.get_by_role("searchbox").fill(text)
    expect(page.locator(".found").last).to_contain_text(found)


def title(page):
    """The headline of the page's report, once it answers the options."""
    return page.locator("#stage:not([aria-busy]) #result h1")


def give(page, files, picker="#files"):
    contents = {name: data.encode() if isinstance(data, str) else data for name, data in files.items()}
    page.set_input_files(
        picker, [{"name": name, "mimeType": "text/plain", "buffer": data} for name, data in contents.items()]
    )


def paste(page, text):
    page.get_by_label("Paste term ids or genes").fill(text)
    page.keyboard.press("Control+Enter")


def choose(page, analysis):
    page.get_by_role("radio", name=analysis, exact=True).check()


def type_into(page, label, value):
    """Key by key, since Firefox counts nothing else as a change."""
    page.get_by_label(label, exact=True).press("ControlOrMeta+a")
    page.keyboard.press("Delete")
    page.keyboard.type(value)


def set_option(page, label, value):
    type_into(page, label, value)
    page.keyboard.press("Enter")
