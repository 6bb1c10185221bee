"""Modules that load when they are first used, so that help, the serving process and small jobs stay light."""

from collections.abc import Callable
from importlib import import_module
from importlib.util import find_spec
from types import ModuleType


def submodules_of(package: str) -> Callable[[str], ModuleType]:
    """A package's `__getattr__`. Its users import the same modules under TYPE_CHECKING, for mypy."""

    def load(name: str) -> ModuleType:
        if not find_spec(f"{package}.{name}"):
            raise AttributeError(name)
        return import_module(f"{package}.{name}")

    return load
