"""Results as tables, workbooks and networks."""

from typing import TYPE_CHECKING

from termfold.lazy import submodules_of

if not TYPE_CHECKING:
    __getattr__ = submodules_of(__name__)
