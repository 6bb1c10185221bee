"""Getting an offer's file. Only `termfold reference fetch` does this, and never the service."""

import hashlib
import io
import re
import zipfile
import zlib
from collections.abc import Callable
from datetime import date
from email.utils import parsedate

import httpx

from termfold import __version__
from termfold.errors import Invalid, Unreadable, check_limit
from termfold.formats.upload import File, open_file
from termfold.model.reference import Download
from termfold.reference.offers import Offer

Progress = Callable[[str], None]
_ADVICE = "Raise TERMFOLD_LIMIT_BODY_BYTES."


def download(
    offer: Offer, mirror: str | None, timeout: float, most_bytes: int, progress: Progress
) -> tuple[File, Download]:
    """`mirror` is a folder that has the makers' files under their own names."""
    try:
        folder = httpx.URL(f"{(mirror or offer.folder).rstrip('/')}/")
    except httpx.InvalidURL as error:
        raise Invalid("bad_setting", f"The mirror's address is not valid: {error}.") from None
    name, release = offer.file, offer.release
    if "*" in name:
        index, _ = _get(folder, timeout, most_bytes, progress)
        dates = re.findall(re.escape(name).replace(r"\*", r"(\d{8})"), index.decode("latin-1"))
        if not dates:
            raise Unreadable("bad_download", f"{_shown(folder)} lists no file {name}.")
        name, release = name.replace("*", max(dates)), re.sub(r"(....)(..)(..)", r"\1-\2-\3", max(dates))
    address = folder.join(name)
    data, day = _get(address, timeout, most_bytes, progress)
    record = Download(
        address=_shown(address),
        release=release or day.isoformat(),
        licence=offer.licence,
        sha256=hashlib.sha256(data).hexdigest(),
    )
    content = (
        _unzipped(data, most_bytes) if data.startswith(b"PK") else open_file(name, data, most_bytes).data
    )
    if content[:200].lstrip(b"\xef\xbb\xbf \t\r\n").startswith(b"<"):
        detail = f"{record.address} gave a web page, and not the file. A proxy or a login may be in the way."
        raise Unreadable("bad_download", detail)
    return File(offer.name, content), record


def _get(address: httpx.URL, timeout: float, most_bytes: int, progress: Progress) -> tuple[bytes, date]:
    """The content, and the day of its last change."""
    data, headers = bytearray(), {"User-Agent": f"termfold/{__version__}"}
    try:
        with httpx.stream("GET", address, headers=headers, timeout=timeout, follow_redirects=True) as reply:
            if not reply.is_success:
                raise ConnectionError(
                    f"{_shown(address)} answered {reply.status_code} {reply.reason_phrase}."
                )
            size = f" of {int(length) / 1e6:.1f}" if (length := reply.headers.get("Content-Length")) else ""
            for chunk in reply.iter_bytes():
                data += chunk
                check_limit(len(data), most_bytes, "bytes", _ADVICE)
                progress(f"Downloading {_shown(address)}: {reply.num_bytes_downloaded / 1e6:.1f}{size} MB")
    except httpx.TimeoutException:
        raise ConnectionError(f"{_shown(address)} sent nothing for {timeout:g} s.") from None
    except httpx.HTTPError as error:
        raise ConnectionError(f"{_shown(address)} could not be downloaded: {error}.") from None
    changed = parsedate(reply.headers.get("Last-Modified", ""))
    return bytes(data), date(*changed[:3]) if changed else date.today()


def _shown(address: httpx.URL) -> str:
    """`/reference` shows the address, so a mirror's password stays out of it."""
    return str(address.copy_with(userinfo=b""))


def _unzipped(data: bytes, most_bytes: int) -> bytes:
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            member = max(archive.infolist(), key=lambda each: each.file_size)
            check_limit(member.file_size, most_bytes, "bytes", _ADVICE)
            return archive.read(member)
    except (zipfile.BadZipFile, zlib.error, ValueError) as error:
        raise Unreadable("bad_download", f"The zip file is broken or cut short ({error}).") from None
