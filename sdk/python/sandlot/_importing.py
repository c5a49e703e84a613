"""Importing a scenario file, and calling its functions."""

import importlib.util
import inspect
import sys
from collections.abc import Awaitable, Callable, Iterator, Mapping
from pathlib import Path
from types import ModuleType

from . import scenario as scenarios
from ._source import read_source
from .scenario import Scenario

_DEEPEST_NESTING = 4


def import_roots(file: Path, root: Path) -> list[Path]:
    """Where a file's imports are looked for, beside its own folder: above its package, its project, and `root`."""
    top = file.parent
    while (top / "__init__.py").is_file() and top != top.parent:
        top = top.parent
    project = [folder for folder in file.parents if (folder / "sandlot.yaml").is_file()][:1]
    return [folder for folder in dict.fromkeys([top, *project, root]) if folder != file.parent]


def _module_name(file: Path) -> str:
    """The name by which others would import it, unless that is a library's."""
    parts = [] if file.stem == "__init__" else [file.stem.replace(".", "_")]
    for folder in file.parents:
        if not (folder / "__init__.py").is_file():
            break
        parts.insert(0, folder.name)
    name = ".".join(parts)
    try:
        spec = importlib.util.find_spec(name)
    except (ImportError, ValueError):
        spec = None
    is_own = spec is not None and spec.origin is not None and Path(spec.origin).resolve() == file.resolve()
    return name if is_own else f"_sandlot_scenario_{parts[-1]}"


def _import(file: Path, root: Path) -> ModuleType:
    sys.dont_write_bytecode = True
    # Its own folder comes last, or a scenario in jira.py would hide the client of that name.
    sys.path[1:] = [*map(str, import_roots(file, root)), *sys.path[1:], str(file.parent)]
    name = _module_name(file)
    if name in sys.modules:
        return sys.modules[name]
    module = sys.modules[name] = ModuleType(name)
    module.__file__ = str(file)
    module.__package__ = name if file.stem == "__init__" else name.rpartition(".")[0]
    exec(compile(read_source(file), file, "exec", optimize=0), vars(module))
    return module


def _held(value: object, depth: int = 0) -> Iterator[Scenario]:
    if isinstance(value, Scenario):
        yield value
    elif depth < _DEEPEST_NESTING and isinstance(value, list | tuple | set | frozenset | dict):
        for item in value.values() if isinstance(value, Mapping) else value:
            yield from _held(item, depth + 1)


def load(file: Path, root: Path) -> list[Scenario]:
    """In the order that they were made: those that the file's names hold, and those that it wrote out and dropped."""
    made: list[Scenario] = []
    scenarios.watchers.append(made.append)
    try:
        names = {name: value for name, value in vars(_import(file, root)).items() if not name.startswith("__")}
        # A generator of scenarios has made none until it is read.
        lazy = [
            list(value) for name, value in names.items() if "scenario" in name.lower() and isinstance(value, Iterator)
        ]
    finally:
        scenarios.watchers.pop()
    held = [*_held(names), *_held(lazy)]
    kept = set(held)

    def counts(one: Scenario) -> bool:
        if any(variant.name == one.name for variant in one._variants):
            return False
        return one in kept or (one._is_handmade and one.origin[0] == str(file) and not one._variants)

    return list(filter(counts, dict.fromkeys([*made, *held])))


def named(name: str, file: Path, root: Path) -> Scenario:
    for scenario in load(file, root):
        if scenario.name == name:
            return scenario
    raise LookupError(f'{file.name} no longer makes a scenario "{name}"; its names must be the same at each import')


async def _awaited(result: Awaitable[object]) -> object:
    return await result


def call(function: Callable[..., object], *arguments: object) -> object:
    """To its end, even if it is `async`."""
    result = function(*arguments)
    if not inspect.isawaitable(result):
        return result
    import asyncio  # It takes longer to import than all the rest.

    return asyncio.run(_awaited(result))
