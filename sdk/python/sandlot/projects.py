"""The starters, and projects made from them."""

import json
import os
from pathlib import Path

from . import _binary


def starters() -> list[str]:
    """The names of the built-in worlds."""
    return list(json.loads(_binary.run("init", "--list", "--json")))


def new(starter: str, directory: str | os.PathLike[str]) -> Path:
    """Writes a project as `sandlot init` does, and returns its folder. It overwrites no file."""
    _binary.run("init", starter, os.path.abspath(directory))
    return Path(directory)
