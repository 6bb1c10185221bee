"""Colours that stay apart for colour-blind readers. A number or a word always goes with them."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np
from matplotlib import colormaps
from matplotlib.colors import Colormap, LinearSegmentedColormap, to_hex, to_rgb
from numpy.typing import ArrayLike, NDArray

Pixels = NDArray[np.uint8]  # rows, columns and RGBA

INK = "#1c2330"
MUTED = "#5d6675"
GREY = "#aab0ba"
RULE = "#e1e4e9"
WHITE = "#ffffff"
BLUE = "#2f6db0"
RED = "#c4432f"

# Paul Tol's "muted" scheme
CATEGORIES = [
    "#332288",
    "#cc6677",
    "#44aa99",
    "#ddcc77",
    "#882255",
    "#88ccee",
    "#117733",
    "#aa4499",
    "#999933",
]


def category(index: int) -> str:
    return CATEGORIES[index % len(CATEGORIES)]


def cluster_colour(rank: int) -> str:
    """Ranks count from 1."""
    return category(rank - 1)


def source_colours(sources: Iterable[str]) -> dict[str, str]:
    """GO's three keep their colours from one figure to the next."""
    present = set(sources)
    known = ["GO:BP", "GO:MF", "GO:CC"] if any(source.startswith("GO:") for source in present) else []
    ordered = known + sorted(present.difference(known))
    return {source: category(index) for index, source in enumerate(ordered) if source in present}


def pixels_of(colours: Sequence[Sequence[str]]) -> Pixels:
    """From rows of colours, each as #rrggbb."""
    data = bytes.fromhex("".join(f"{colour[1:]}ff" for row in colours for colour in row))
    return np.frombuffer(data, np.uint8).reshape(len(colours), -1, 4)


def blend(colour: str, other: str, share: float) -> str:
    red, green, blue = (a + (b - a) * share for a, b in zip(to_rgb(colour), to_rgb(other), strict=True))
    return to_hex((red, green, blue))


def tint(colour: str, depth: float) -> str:
    """The colour, paled until it is `depth` darker than white. So a dark and a light one weigh the same."""
    return blend(WHITE, colour, min(0.7, depth / (1 - _luma(colour))))


def _luma(colour: str) -> float:
    red, green, blue = to_rgb(colour)
    return 0.299 * red + 0.587 * green + 0.114 * blue


def as_ink(colour: str) -> str:
    """The colour, darkened until small text in it is easy to read."""
    return blend(colour, "#000000", max(0.0, 1 - 0.36 / _luma(colour)))


def ink_on(fill: str) -> str:
    return INK if _luma(fill) > 0.56 else WHITE


def _shades(*colours: str) -> Colormap:
    # Few enough steps that an image compresses well, and more than an eye tells apart.
    return LinearSegmentedColormap.from_list("", colours, N=41).with_extremes(bad=RULE)


SIMILARITY = _shades(WHITE, "#c9deee", "#7fb0d8", "#3a7bbb", "#1c4a8f", "#10224f")
SIGNIFICANCE = _shades("#fee9a8", "#fec44f", "#f58a20", "#cc4c02", "#7a2a05")
RISE = _shades("#fbd5c4", "#f19a7b", "#d6553e", "#a01c22", "#670a18")
FALL = _shades("#cfe2f2", "#8cbadc", "#468cc3", "#1f5a9e", "#0d3268")
EXPRESSION = colormaps["RdBu_r"].resampled(31).with_extremes(bad=RULE)
SCORE = _shades("#2166ac", "#67a9cf", "#b9bcc2", "#ef8a62", "#b2182b")
AMOUNT = _shades("#e5f1e3", "#8fc79a", "#2f8f5b", "#0b4a2b")


@dataclass(frozen=True)
class Ramp:
    """Numbers as colours. Those past an end take its colour, and NaN is grey."""

    shades: Colormap
    low: float
    high: float

    def pixels(self, values: ArrayLike) -> Pixels:
        # In halves, whose difference cannot overflow
        shares = (np.asarray(values, dtype=float) / 2 - self.low / 2) / (self.high / 2 - self.low / 2 or 1)
        return np.asarray(self.shades(np.clip(shares, 0, 1), bytes=True))

    def colour(self, value: float) -> str:
        return "#" + self.pixels([value])[0, :3].tobytes().hex()
