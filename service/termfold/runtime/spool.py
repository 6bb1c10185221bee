"""Bodies and replies on their way between processes: small ones as bytes, large ones as scratch files."""

import io
from pathlib import Path
from typing import TYPE_CHECKING, BinaryIO

from termfold.places import private_folder

if TYPE_CHECKING:
    from typing_extensions import Buffer

Payload = bytes | Path

# What a pipe takes in one go, with room to spare.
INLINE_BYTES = 48 * 1024


class Spool(io.BufferedIOBase):
    """A sink that moves to `path` once it has grown. Unlike tempfile's, another process can open it."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._sink: BinaryIO = io.BytesIO()
        self._payload: Payload = b""

    def write(self, data: "Buffer", /) -> int:
        if isinstance(self._sink, io.BytesIO) and self.tell() + memoryview(data).nbytes > INLINE_BYTES:
            make_in_scratch(self._path.parent)
            start, self._sink = self._sink.getvalue(), self._path.open("wb")
            self._sink.write(start)
        return self._sink.write(data)

    def writable(self) -> bool:
        return True

    def tell(self) -> int:
        return self._sink.tell()

    def close(self) -> None:
        if not self.closed:
            self._payload = self._sink.getvalue() if isinstance(self._sink, io.BytesIO) else self._path
            super().close()
            self._sink.close()

    def finish(self) -> Payload:
        self.close()
        return self._payload


def make_in_scratch(folder: Path) -> None:
    """With the scratch folder that holds it, since a cleaner of TMPDIR may have removed that."""
    private_folder(folder.parent)
    folder.mkdir(exist_ok=True)


def size_of(payload: Payload) -> int:
    return len(payload) if isinstance(payload, bytes) else payload.stat().st_size
