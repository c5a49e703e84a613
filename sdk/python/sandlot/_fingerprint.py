"""A hash of a function that changes when it does, or any of the user's code or constants that it uses.

Comments, layout, docstrings and the rest of its file, such as the agent, do not count.
"""

import ast
import dataclasses
import enum
import functools
import hashlib
import inspect
import numbers
import re
from collections.abc import Mapping
from datetime import date, time, timedelta
from pathlib import Path, PurePath
from types import FunctionType, MethodType, ModuleType

from ._places import is_users
from ._source import read_source

_DEEPEST = 60
_Definition = ast.FunctionDef | ast.AsyncFunctionDef | ast.Lambda


@functools.cache
def _definitions(file: str) -> list[_Definition]:
    found = [node for node in ast.walk(ast.parse(read_source(Path(file)))) if isinstance(node, _Definition)]
    for node in found:
        if not isinstance(node, ast.Lambda) and ast.get_docstring(node) is not None:
            node.body = node.body[1:] or [ast.Pass()]
    return found


def _first_line(node: _Definition) -> int:
    return node.lineno if isinstance(node, ast.Lambda) or not node.decorator_list else node.decorator_list[0].lineno


def _nodes_of(function: FunctionType) -> list[_Definition]:
    """Several, if lambdas start on one line and their number of parameters does not tell them apart."""
    code = function.__code__
    return [
        node
        for node in _definitions(code.co_filename)
        if (_first_line(node), getattr(node, "name", "<lambda>"), len(node.args.posonlyargs + node.args.args))
        == (code.co_firstlineno, code.co_name, code.co_argcount)
    ]


def _shape(node: object) -> str:
    """Unlike `ast.dump` and `ast.unparse`, the same in each version of Python."""
    if isinstance(node, ast.Constant):
        return repr(node.value)
    if isinstance(node, list):
        return f"[{','.join(map(_shape, node))}]"
    if not isinstance(node, ast.AST):
        return repr(node)
    fields = sorted(f"{name}={_shape(value)}" for name, value in ast.iter_fields(node) if value)
    return f"{type(node).__name__}({','.join(fields)})"


def _closure_of(function: FunctionType) -> dict[str, object]:
    values = {}
    for name, cell in zip(function.__code__.co_freevars, function.__closure__ or (), strict=True):
        try:
            values[name] = cell.cell_contents
        except ValueError:
            continue  # It has not been assigned yet.
    return values


def _is_users_module(module: object) -> bool:
    return isinstance(module, ModuleType) and is_users(getattr(module, "__file__", None) or "")


def _is_written_method(name: str, member: object) -> bool:
    """Python adds methods of its own to a class, which differ between versions."""
    return isinstance(member, FunctionType) and member.__name__ == name and is_users(member.__code__.co_filename)


class _Describer:
    def __init__(self) -> None:
        self._seen: dict[int, object] = {}
        self._depth = 0

    def text(self, value: object) -> str:
        if value is None or isinstance(value, str | bytes | numbers.Number | date | time | timedelta | enum.Enum):
            return repr(value)
        if isinstance(value, re.Pattern):
            return repr((value.pattern, value.flags))
        if isinstance(value, PurePath):
            return value.name
        if id(value) in self._seen or self._depth > _DEEPEST:
            return "…"
        self._seen[id(value)] = value
        self._depth += 1
        text = self._compound(value)
        self._depth -= 1
        return text

    def _compound(self, value: object) -> str:
        if isinstance(value, dict):
            return self._members(value)
        if isinstance(value, list | tuple | range):
            return f"[{','.join(map(self.text, value))}]"
        if isinstance(value, set | frozenset):
            return f"{{{','.join(sorted(map(self.text, value)))}}}"
        if isinstance(value, functools.partial):
            return self.text([value.func, value.args, value.keywords])
        if isinstance(value, MethodType):
            return self.text([value.__func__, value.__self__])
        if isinstance(value, property):
            return self.text(value.fget)
        if isinstance(value, FunctionType):
            return self._function(value)
        if isinstance(value, ModuleType):
            return "module"
        return self._object(value)

    def _members(self, members: Mapping[str, object]) -> str:
        return f"{{{','.join(f'{self.text(key)}:{self.text(value)}' for key, value in members.items())}}}"

    def _object(self, value: object) -> str:
        kind = value if isinstance(value, type) else type(value)
        if not _is_users_module(inspect.getmodule(kind)):
            # Of a library's object only the settings count, not its inner state: a decorated function, a dataclass.
            own = getattr(value, "__dict__", {})
            fields = own if dataclasses.is_dataclass(kind) and value is not kind else {}
            return kind.__qualname__ + self.text([own.get("__wrapped__"), dict(fields)])
        if value is not kind:
            return self.text(kind) + self._members(getattr(value, "__dict__", {}))
        members = {
            name: getattr(member, "__func__", member)
            for name, member in vars(kind).items()
            if not name.startswith("__") or _is_written_method(name, member)
        }
        return self.text(kind.__bases__) + self._members(members)

    def _function(self, function: FunctionType) -> str:
        closure = _closure_of(function)
        file = function.__code__.co_filename
        if not is_users(file) or not Path(file).is_file():
            return function.__qualname__ + self.text(getattr(function, "__wrapped__", None))
        nodes = _nodes_of(function)
        scope = {**function.__globals__, **closure}
        used: dict[str, object] = {}
        for node in (part for each in nodes for part in ast.walk(each)):
            owner = node
            names: list[str] = []
            while isinstance(owner, ast.Attribute):
                names.insert(0, owner.attr)
                owner = owner.value
            if not isinstance(owner, ast.Name) or owner.id not in scope or owner.id.startswith("__"):
                continue
            value = scope[owner.id]
            for name in names:
                value = getattr(value, name, None) if _is_users_module(value) else value
            used[".".join([owner.id, *names])] = value
        defaults = [function.__defaults__, function.__kwdefaults__]
        return _shape(nodes) + self.text(defaults) + self._members(used)


def fingerprint(function: object) -> str:
    return "sha256:" + hashlib.sha256(_Describer().text(function).encode(errors="replace")).hexdigest()[:32]
