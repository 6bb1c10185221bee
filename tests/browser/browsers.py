"""Headless browsers that keep to themselves: no updates, telemetry or other traffic of their own."""

import shutil
from contextlib import contextmanager

from playwright.sync_api import sync_playwright

PROGRAMS = {
    "chromium": shutil.which("chromium") or shutil.which("chromium-browser"),
    "firefox": shutil.which("firefox-esr") or shutil.which("firefox"),
}
_CHROMIUM_FLAGS = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-gpu",
    "--disable-quic",
    "--disable-sync",
    "--no-first-run",
]
_FIREFOX_PREFERENCES = {
    "app.normandy.enabled": False,
    "app.update.disabledForTesting": True,
    "browser.download.alwaysOpenPanel": False,  # it would take the focus
    "browser.region.network.url": "",
    "browser.topsites.contile.enabled": False,
    "datareporting.policy.dataSubmissionEnabled": False,
    "dom.push.connection.enabled": False,
    "extensions.systemAddon.update.enabled": False,
    "network.captive-portal-service.enabled": False,
    "network.connectivity-service.enabled": False,
    "network.dns.disabled": True,  # the tests use only the loopback address, by its number
    "network.trr.mode": 5,
    "toolkit.telemetry.enabled": False,
}


@contextmanager
def launched(name="chromium", **options):
    with sync_playwright() as playwright:
        if name == "chromium":
            browser = playwright.chromium.launch(
                executable_path=PROGRAMS[name],
                args=_CHROMIUM_FLAGS,
                ignore_default_args=["--disable-back-forward-cache"],
                **options,
            )
        else:  # this channel drives a stock Firefox, through WebDriver BiDi
            browser = playwright.firefox.launch(
                executable_path=PROGRAMS[name],
                channel="moz-firefox",
                firefox_user_prefs=_FIREFOX_PREFERENCES,
                **options,
            )
        yield browser
        browser.close()
