"""Makes Python import a scratch tree's code, not an installed copy of it."""

from __future__ import annotations

import os
import sys
from importlib.machinery import ModuleSpec, PathFinder
from types import ModuleType
from typing import Sequence

CHECKOUT: str = os.environ["GAUNTLET_CHECKOUT"]
SCRATCH: str = os.environ["GAUNTLET_SCRATCH"]
PROJECTS: list[str] = [folder for folder in os.environ["GAUNTLET_PYTHON_PROJECTS"].split(os.pathsep) if folder]


def is_installed(path: str) -> bool:
    return "site-packages" in path or "dist-packages" in path


def in_scratch(path: str) -> str:
    """The scratch tree's counterpart of a path to the checkout's own code."""
    real = os.path.realpath(path) if os.path.isabs(path) else path
    elsewhere = is_installed(real) or real.startswith((SCRATCH, sys.base_prefix + "/lib"))
    if elsewhere or not (real + os.sep).startswith(CHECKOUT + os.sep):
        return path
    return SCRATCH + real[len(CHECKOUT):]


class ScratchFinder:
    """Catches what sys.path does not: editable hooks and installed copies."""

    @classmethod
    def find_spec(cls, name: str, path: Sequence[str] | None = None, target: ModuleType | None = None) -> ModuleSpec | None:
        if path is not None:
            return None
        later = (finder for finder in sys.meta_path[sys.meta_path.index(cls) + 1:] if hasattr(finder, "find_spec"))
        found = next(filter(None, (finder.find_spec(name, None, target) for finder in later)), None)
        if found is None or not found.has_location:
            return found
        if is_installed(found.origin):
            own = PathFinder.find_spec(name, PROJECTS)
            return own if own is not None and own.has_location else found
        if in_scratch(found.origin) == found.origin:
            return found
        from importlib.util import spec_from_file_location

        if not os.path.exists(in_scratch(found.origin)):
            raise ModuleNotFoundError(f"No module named {name!r}", name=name)
        return spec_from_file_location(name, in_scratch(found.origin))


sys.path[:] = map(in_scratch, sys.path)
sys.meta_path.insert(0, ScratchFinder)
