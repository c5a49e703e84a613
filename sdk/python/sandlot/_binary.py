"""Finding and running the binary."""

import os
import shutil
import subprocess
from collections.abc import Mapping
from pathlib import Path

from .errors import SandboxError, refusal

_BUNDLED = Path(__file__).parent / "bin" / "sandlot"
_INVALID_INPUT = 2


def _is_script(path: str) -> bool:
    with open(path, "rb") as file:
        return file.read(2) == b"#!"


def find() -> str:
    """SANDLOT_BIN, else the one in the package, else one on PATH."""
    if chosen := os.environ.get("SANDLOT_BIN"):
        if found := shutil.which(chosen) or shutil.which(os.path.abspath(chosen)):
            return os.path.abspath(found)
        raise SandboxError(f"SANDLOT_BIN is {chosen}, which is no program", None, "no_binary")
    if _BUNDLED.is_file():
        return str(_BUNDLED)
    for folder in os.get_exec_path():
        # A script of that name is a package's front for the binary, and may well be this one's.
        if (found := shutil.which("sandlot", path=folder)) and not _is_script(found):
            return os.path.abspath(found)
    raise SandboxError("there is no sandlot binary in the package or on PATH; set SANDLOT_BIN", None, "no_binary")


def run(*words: str, env: Mapping[str, str] | None = None, has_verdict: bool = False) -> str:
    """Runs a command of the binary's, and returns what it printed: with `has_verdict`, whatever its status."""
    try:
        done = subprocess.run(
            [find(), *words],
            env={**os.environ, "NO_COLOR": "1", **(env or {})},
            stdin=subprocess.DEVNULL,
            capture_output=True,
            encoding="utf-8",
            errors="replace",
        )
    except OSError as error:
        raise SandboxError(f"cannot run sandlot: {error}", None, "no_binary") from error
    if has_verdict and done.stdout:
        return done.stdout
    message = done.stderr.strip().removeprefix("error: ") or f"sandlot ended with status {done.returncode}"
    if done.returncode == _INVALID_INPUT:
        raise refusal(422, {"detail": message})
    if done.returncode != 0:
        raise SandboxError(message, None, "error")
    return done.stdout
