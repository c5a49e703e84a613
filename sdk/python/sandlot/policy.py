"""Checking a ledger's spending policy, without a server."""

import json
import os
import tempfile
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from . import _binary
from ._wire import encode
from .sandbox import World, anchored


class PolicyVerdict(dict[str, Any]):
    """What `sandlot policy check --json` prints. It is true only if its `ok` is, so `assert check(...)` can fail."""

    def __bool__(self) -> bool:
        return bool(self["ok"])


def check(
    policy: str | os.PathLike[str] | Mapping[str, Any], world: World | None = None, *, deny_warnings: bool = False
) -> PolicyVerdict:
    """For a policy's file or document. An invalid policy or world raises nothing: the verdict has its `errors`."""
    with tempfile.TemporaryDirectory(prefix="sandlot-python-") as folder:

        def written(name: str, document: Mapping[str, Any]) -> str:
            file = Path(folder, name)
            file.write_text(encode(document), encoding="utf-8")
            return str(file)

        words = [written("policy.json", policy) if isinstance(policy, Mapping) else os.path.abspath(policy), "--json"]
        if world is not None:
            named = written("world.json", anchored(world)) if isinstance(world, Mapping) else os.fspath(world)
            words.append(f"--world={named}")
        if deny_warnings:
            words.append("--deny-warnings")
        return PolicyVerdict(json.loads(_binary.run("policy", "check", *words, has_verdict=True)))
