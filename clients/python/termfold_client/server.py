"""How to reach a service, without ever printing its key or password."""

import re
import ssl
from contextlib import suppress
from dataclasses import dataclass
from typing import Any
from urllib.request import getproxies

import httpx

from .errors import Unreachable, error_for


@dataclass(frozen=True, repr=False)
class Server:
    """httpx quotes a bad URL or header in its errors, and logs every URL. So it gets no secret that way."""

    url: str
    api_key: str | None
    timeout: float | None
    retries: int
    verify: ssl.SSLContext | bool

    def __repr__(self) -> str:
        return f"Server({self.address!r})"

    @property
    def address(self) -> str:
        """The URL as it may be shown. A password may hold any character, so all before an @ is hidden."""
        return re.sub(r"^(https?://)?.*@", r"\1…@", self.url, flags=re.DOTALL).partition("?")[0]

    @property
    def key(self) -> str:
        return (self.api_key or "").strip()  # one that was read from a file ends in a newline

    def httpx_settings(self) -> dict[str, Any]:
        url = _parsed(self.url, "The service's URL")
        if url.scheme not in ("http", "https") or not url.host:
            raise Unreachable("The service's URL is not valid. Expected one such as http://127.0.0.1:8000.")
        for scheme, proxy in getproxies().items():
            if scheme in ("http", "https", "all") and "@" in proxy:
                _parsed(proxy if "://" in proxy else f"http://{proxy}", f"{scheme.upper()}_PROXY")
        if not (self.key.isascii() and self.key.isprintable()):
            detail = "The API key has a line break, or another character that is not plain ASCII."
            raise error_for(401, "malformed_key", detail, None)
        # A login for a proxy takes the header that the key would have had.
        login = (url.username, url.password) if url.userinfo else None
        headers = {"X-API-Key": self.key} if login else {"Authorization": f"Bearer {self.key}"}
        return {
            "base_url": url.copy_with(userinfo=b""),
            "auth": login,
            "headers": headers if self.key else {},
            "timeout": httpx.Timeout(self.timeout, connect=10),
            "verify": self.verify,
        }

    def without_secrets(self, text: str) -> str:
        """A gateway may quote what it refuses. A very short secret cannot be told from an ordinary word."""
        for secret in (self.key, httpx.URL(self.url).password):
            text = text.replace(secret, "…") if len(secret) > 5 else text
        return text


def _parsed(url: str, what: str) -> httpx.URL:
    with suppress(httpx.InvalidURL):
        return httpx.URL(url)
    raise Unreachable(f"{what} is not valid. In a password, write / as %2F, ? as %3F and # as %23.")
