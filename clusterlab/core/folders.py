"""Finding the methods. Each is a folder in `clusterlab.methods`, with files of the same names.

Importing a `view.py` or a `questions.py` registers what is in it, so nothing lists them by hand.
"""

from functools import cache
from importlib import import_module
from pkgutil import iter_modules
from types import ModuleType


@cache
def method_folders() -> list[str]:
    package = import_module("clusterlab.methods")
    return [
        each.name for each in iter_modules(package.__path__, "clusterlab.methods.") if each.ispkg
    ]


def import_from_all(file: str) -> list[ModuleType]:
    """This file of every method."""
    return [import_module(f"{folder}.{file}") for folder in method_folders()]


@cache
def import_beside(step_type: type, file: str) -> None:
    """This file of the method whose step this is. One picture need not wait for twenty views."""
    for kind in step_type.__mro__:
        if (folder := kind.__module__.rpartition(".")[0]) in method_folders():
            import_module(f"{folder}.{file}")
