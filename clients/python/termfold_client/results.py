"""What every result can do: become a table, show in a notebook, and be saved."""

from __future__ import annotations

import asyncio
import io
from abc import ABC, abstractmethod
from dataclasses import dataclass, replace
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypedDict

import httpx
from msgspec import Struct

from . import tables
from .drafts import write_whole
from .errors import TermfoldError
from .transport import Call, Server, send, send_async

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.figure import Figure
    from typing_extensions import Unpack

# Rows of numbers: a NumPy array when they came as Arrow, and otherwise lists.
Matrix = Any
_DPI = 216


class OutputOptions(TypedDict, total=False):
    format: str
    figure: str
    top: int
    cluster: int
    width: float
    show_sparse: bool


class Origin(ABC):
    """Where a result's files and figures come from."""

    @abstractmethod
    def file(self, options: OutputOptions) -> bytes: ...

    async def file_async(self, options: OutputOptions) -> bytes:
        return await asyncio.to_thread(self.file, options)

    def figure(self, options: OutputOptions) -> Figure:
        from matplotlib.figure import Figure
        from matplotlib.image import imread

        pixels = imread(io.BytesIO(self.file({**options, "format": "png"})))
        dpi = pixels.shape[1] * 2.54 / width if (width := options.get("width")) else _DPI
        figure = Figure((pixels.shape[1] / dpi, pixels.shape[0] / dpi), dpi)
        figure.add_axes((0, 0, 1, 1), frameon=False, xticks=[], yticks=[]).imshow(pixels)
        return figure


@dataclass(frozen=True)
class Service(Origin):
    """It keeps nothing, so the call is sent again."""

    server: Server
    call: Call

    def file(self, options: OutputOptions) -> bytes:
        with httpx.Client(**self.server.httpx_settings()) as http:
            return bytes(send(http, self.server, self._asking(options)).body)

    async def file_async(self, options: OutputOptions) -> bytes:
        async with httpx.AsyncClient(**self.server.httpx_settings()) as http:
            return bytes((await send_async(http, self.server, self._asking(options))).body)

    def _asking(self, options: OutputOptions) -> Call:
        return replace(self.call, query={**self.call.query, **options})


class Result(Struct, dict=True, kw_only=True):
    """The result of an analysis."""

    def to_pandas(self, table: str | None = None) -> pd.DataFrame:
        """The main table, with a row per term or gene. `table` names another, such as `clusters`."""
        return tables.frame(self, table or tables.main_table(self))

    def figure(self, name: str | None = None, **options: Unpack[OutputOptions]) -> Figure:
        """A figure, for Matplotlib or a notebook. From a service, it holds one picture."""
        figure = self._origin().figure({**options, "figure": name} if name else options)
        # A notebook shows figures by itself only once pyplot is loaded.
        vars(figure)["_repr_png_"] = lambda: _png(figure)
        return figure

    def save(self, path: str | PathLike[str], **options: Unpack[OutputOptions]) -> Path:
        """Write a table, figure or report, in the format of the path's ending.

        A file is replaced whole or not at all. A service keeps nothing, so there this runs the analysis
        again.
        """
        write_whole(Path(path), io.BytesIO(self._origin().file(_with_format(Path(path), options))))
        return Path(path)

    async def save_async(self, path: str | PathLike[str], **options: Unpack[OutputOptions]) -> Path:
        """As `save`, without blocking."""
        content = await self._origin().file_async(_with_format(Path(path), options))
        await asyncio.to_thread(write_whole, Path(path), io.BytesIO(content))
        return Path(path)

    def notes(self) -> list[str]:
        """What a person should be told: each warning, and how many inputs were left out."""
        return tables.notes(self)

    def _origin(self) -> Origin:
        if not isinstance(origin := vars(self).get("origin"), Origin):
            raise TermfoldError("A copied or unpickled result cannot be saved. Run the analysis again.")
        return origin

    def __repr__(self) -> str:
        return f"<{type(self).__name__}: {tables.summary(self)}>"

    def _repr_html_(self) -> str:
        return tables.html(self)


def _with_format(path: Path, options: OutputOptions) -> OutputOptions:
    ending = path.suffix[1:].lower().replace("arrows", "arrow")
    if not (ending or "format" in options):
        raise ValueError(f"{path} has no ending to pick the format. Add one, or pass `format`.")
    return {"format": ending, **options}


def _png(figure: Figure) -> bytes:
    figure.savefig(sink := io.BytesIO(), format="png", dpi=110)
    return sink.getvalue()
