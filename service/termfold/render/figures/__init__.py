"""The figures of each result, drawn with Matplotlib."""

from typing import TYPE_CHECKING

from termfold.lazy import submodules_of

if not TYPE_CHECKING:
    __getattr__ = submodules_of(__name__)
