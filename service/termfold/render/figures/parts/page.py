"""A finished drawing as a Matplotlib figure or a file, at its own size or at a given width."""

import math
import warnings
from collections.abc import Sequence
from io import BytesIO
from typing import Any

from matplotlib import rc_context
from matplotlib.artist import Artist
from matplotlib.figure import Figure
from matplotlib.patches import Patch
from matplotlib.text import Text
from matplotlib.transforms import Affine2D

from termfold.render.figures.parts.palette import WHITE
from termfold.render.figures.parts.text import FAMILIES

SMALLEST_TEXT = 6  # points, as journals ask
_POINTS_PER_CM = 72 / 2.54
_PRINT_DPI = 300
_OWN_SIZE_DPI = 216  # marked as 300, which prints a typical figure as wide as a page
_MOST_PIXELS = 12e6
_SETTINGS: dict[Any, Any] = {
    "font.sans-serif": FAMILIES,
    "text.hinting": "no_hinting",  # so that text is as wide as it was measured, at any resolution
    "svg.fonttype": "none",
    "svg.hashsalt": "termfold",
    "svg.image_inline": True,
    "pdf.fonttype": 42,
    "savefig.bbox": None,
    "figure.autolayout": False,
    "figure.constrained_layout.use": False,
}
_METADATA: dict[str, dict[str, Any]] = {
    "svg": dict.fromkeys(["Creator", "Date", "Format", "Type"]),
    "png": {"Software": "termfold"},
    "pdf": {"Creator": "termfold", "CreationDate": None},
}


class Page:
    """`edges` are the left, top, right and bottom of the artists, in points. `width` is in centimetres."""

    def __init__(self, artists: Sequence[Artist], edges: Sequence[float], width: float | None) -> None:
        self._artists, self._width = artists, width
        margin = 3 if width else 12  # a journal adds its own
        self._left, top = (math.floor(edge) - margin for edge in edges[:2])
        right, self._bottom = (math.ceil(edge) + margin for edge in edges[2:])
        self._across, self._down = right - self._left, self._bottom - top
        self._sizes = {each: float(each.get_fontsize()) for each in artists if isinstance(each, Text)}
        self._weights = {each: each.get_linewidth() for each in artists if isinstance(each, Patch)}

    @property
    def least_width(self) -> float:
        """In centimetres: any narrower, and some text is too small."""
        return self._across * SMALLEST_TEXT / min(self._sizes.values()) / _POINTS_PER_CM

    def figure(self) -> Figure:
        across = self._width * _POINTS_PER_CM if self._width else self._across
        # A small drawing gets white sides, and not huge text. A poster's text grows with its width.
        scale = min(across / self._across, max(1.1, across / 500))
        figure = Figure((across / 72, self._down * scale / 72))
        left = self._left - (across / scale - self._across) / 2
        to_inches = Affine2D().translate(-left, -self._bottom).scale(scale / 72, -scale / 72)
        to_page = to_inches + figure.dpi_scale_trans
        for text, size in self._sizes.items():
            text.set_fontsize(round(size * scale, 2))
        for patch, weight in self._weights.items():
            patch.set_linewidth(weight * scale)
        for artist in self._artists:
            artist.set_transform(to_page)
            figure.add_artist(artist)
        return figure

    def save(self, kind: str) -> bytes:
        sink = BytesIO()
        with rc_context(_SETTINGS), warnings.catch_warnings():
            warnings.filterwarnings("ignore", "Glyph .* missing from")
            figure = self.figure()
            finest = math.isqrt(int(_MOST_PIXELS / figure.get_size_inches().prod()))
            dpi = min(_PRINT_DPI if self._width else _OWN_SIZE_DPI, finest)
            marked = dpi if self._width else _PRINT_DPI
            png: dict[str, Any] = {"pil_kwargs": {"compress_level": 3, "dpi": (marked, marked)}}
            extra = png if kind == "png" else {}
            figure.savefig(sink, format=kind, dpi=dpi, facecolor=WHITE, metadata=_METADATA[kind], **extra)
        return sink.getvalue()
