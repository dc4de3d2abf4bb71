"""A pytest plugin that collects only the files that a change bears on."""

from __future__ import annotations

import os
from pathlib import Path

import pytest

CHOSEN: list[Path] = [Path(os.environ["GAUNTLET_SCRATCH"], name) for name in os.environ["GAUNTLET_TEST_FILES"].splitlines()]
WANTED: set[str] = {str(place) for file in CHOSEN for place in (file, *file.parents)}


def leaves_out(path: str) -> bool | None:
    """None leaves the decision to pytest's own settings."""
    return None if path in WANTED or path.endswith("__init__.py") else True


# Pytest passes a hook's arguments by name, and version 7 renamed this one.
if int(pytest.__version__.split(".")[0]) >= 7:

    def pytest_ignore_collect(collection_path: Path) -> bool | None:
        return leaves_out(str(collection_path))

else:

    def pytest_ignore_collect(path: os.PathLike[str]) -> bool | None:
        return leaves_out(os.fspath(path))
