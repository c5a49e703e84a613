"""Runs clang-tidy on the given sources, except those whose inputs have passed before.

The inputs are the source, the project headers that it reaches, its compiler flags, the .clang-tidy files above
them, the tool's version and this script. A pass is an empty file in the user's cache folder, named by their hash.
The checkout's own path is left out of the hash, so all checkouts share the cache.
"""

import argparse
import hashlib
import json
import os
import re
import shlex
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from itertools import pairwise
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
BUILD = ROOT / "build"
CACHE = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "sandlot" / "clang-tidy-v1"
KEEP_UNUSED_SECONDS = 30 * 24 * 3600
TOOL = "clang-tidy-22"
COMPILER = "clang++-22"
PRELUDE = ROOT / "cmake" / "prelude.hpp"
INCLUDE = re.compile(rb'^\s*#\s*include\s*["<]([^">]+)[">]', re.MULTILINE)


@cache
def contents(path: Path) -> bytes:
    return path.read_bytes()


def compile_commands() -> dict[Path, list[str]]:
    entries = json.loads((BUILD / "compile_commands.json").read_text())
    return {Path(entry["file"]).resolve(): parsing_flags(shlex.split(entry["command"])) for entry in entries}


def parsing_flags(command: list[str]) -> list[str]:
    """Those that decide what a source means. The build's precompiled header is not among them: only g++ reads it."""
    joined = (flag + following if flag == "-isystem" else flag for flag, following in pairwise(command))
    return [flag for flag in joined if flag.startswith(("-I", "-isystem", "-D", "-std="))]


@cache
def direct_includes(file: Path, include_folders: tuple[Path, ...]) -> set[Path]:
    """Every project file that an #include could mean, whatever #if surrounds it."""
    names = [name.decode() for name in INCLUDE.findall(contents(file))]
    candidates = (folder / name for name in names for folder in (file.parent, *include_folders))
    return {path.resolve() for path in candidates if path.is_file()}


def input_files(source: Path, command: list[str]) -> set[Path]:
    include_folders = tuple(Path(flag[2:]) for flag in command if flag.startswith("-I"))
    found = {source}
    pending = [source]
    while pending:
        new = direct_includes(pending.pop(), include_folders) - found
        found |= new
        pending += new
    folders = {folder for file in found for folder in file.parents if folder.is_relative_to(ROOT)}
    return found | {folder / ".clang-tidy" for folder in folders if (folder / ".clang-tidy").is_file()}


def pass_marker(source: Path, command: list[str], tool_version: str) -> Path:
    files = sorted(input_files(source, command) | {Path(__file__).resolve(), PRELUDE})
    words = [tool_version, *command, *(f"{file} {hashlib.sha256(contents(file)).hexdigest()}" for file in files)]
    return CACHE / hashlib.sha256("\0".join(words).replace(str(ROOT), "").encode()).hexdigest()


def precompile(folder: Path) -> Path:
    header = folder / "prelude.pch"
    flags = ["-std=c++20", "-DFMT_SHARED", "-w", "-fpch-instantiate-templates", "-x", "c++-header"]
    subprocess.run([COMPILER, *flags, str(PRELUDE), "-o", str(header)], check=True)
    return header


def check(source: Path, marker: Path, flags: list[str]) -> bool:
    command = [TOOL, "--quiet", str(source), "--", *flags]
    result = subprocess.run(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, errors="replace", check=False)
    if result.returncode != 0:
        print(f"{source.relative_to(ROOT)}:\n{result.stdout}", flush=True)
        return False
    marker.touch()
    return True


def forget_unused_passes() -> None:
    for marker in CACHE.iterdir():
        if marker.stat().st_mtime < time.time() - KEEP_UNUSED_SECONDS:
            marker.unlink(missing_ok=True)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--jobs", type=int, default=len(os.sched_getaffinity(0)))
    parser.add_argument("sources", nargs="+", type=lambda name: Path(name).resolve())
    arguments = parser.parse_args()

    commands = compile_commands()
    if unbuilt := [str(source) for source in arguments.sources if source not in commands]:
        print(f"error: no CMake target builds {', '.join(unbuilt)}", file=sys.stderr)
        return 1

    # The other lines of the version name the host's processor.
    version = subprocess.run([TOOL, "--version"], capture_output=True, text=True, check=True).stdout.splitlines()[0]
    CACHE.mkdir(parents=True, exist_ok=True)
    to_check = {}
    for source in arguments.sources:
        marker = pass_marker(source, commands[source], version)
        if marker.exists():
            marker.touch()
        else:
            to_check[source] = marker
    forget_unused_passes()

    print(f"{len(to_check)} to check, {len(arguments.sources) - len(to_check)} passed before", flush=True)
    if not to_check:
        return 0
    with tempfile.TemporaryDirectory() as folder, ThreadPoolExecutor(arguments.jobs) as pool:
        prelude = ["-include-pch", str(precompile(Path(folder)))]
        results = list(pool.map(check, to_check, to_check.values(), ([*commands[each], *prelude] for each in to_check)))
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
