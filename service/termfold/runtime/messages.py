"""What the serving process and its workers send each other."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from termfold.render.output import Format
from termfold.runtime.spool import Payload


@dataclass(frozen=True)
class Task:
    """A request, still unread."""

    analysis: str | None  # None asks what kind each file is
    format: Format
    query: Sequence[tuple[str, str]]
    content_type: str | None
    content_encoding: str | None
    body: Payload
    folder: Path  # for its scratch files; made on demand, and removed by the server


@dataclass(frozen=True)
class Grant:
    """What one attempt at a task may use."""

    memory: int
    most_memory: int  # that any attempt could get
    threads: int
    express: bool
    deadline: float  # on the clock of time.monotonic, which all processes share


@dataclass(frozen=True)
class Reply:
    body: Payload
    format: Format
    headers: dict[str, str]
    items: int


class HandedBack(Exception):
    """The job needs more bytes than it has, or is too slow for the express worker, so it queues again."""

    def __init__(self, memory: int, slow: bool = False) -> None:
        self.memory, self.slow = memory, slow
