"""Fold enriched terms and expression dendrograms into a few functional themes.

Each analysis is a function, which takes paths, DataFrames and earlier results, and needs no server:

    result = termfold.binary_cut("enrichment.csv")
    result.to_pandas("clusters")
    result.figure("heatmap")
    result.save("report.html")

`Client(url)` has the same functions as methods, and runs them on a service.
"""

from importlib.util import find_spec
from typing import TYPE_CHECKING

__version__ = "0.2.0"

if TYPE_CHECKING:
    from termfold.client import *  # noqa: F403
    from termfold.library import *  # noqa: F403
else:

    def __getattr__(name: str) -> object:
        """The library loads on first use, and not with each of the modules below it."""
        if name.startswith("_") or find_spec(f"termfold.{name}"):
            raise AttributeError(name)
        from termfold import client, library

        return getattr(client if name in client.__all__ else library, name)

    def __dir__() -> list[str]:
        from termfold import analyses, client

        return [*analyses.ANALYSES, "inspect", *client.__all__]
