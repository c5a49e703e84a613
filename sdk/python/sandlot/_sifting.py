"""Tells from a file's syntax alone whether importing it would make scenarios. Nothing here executes a file."""

import ast
import codecs
import difflib
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from ._importing import import_roots
from ._source import flaw_of_encoding, read_source

_OWN_KEYWORDS = {"grade", "run_agent", "seed_fn", "spec_id", "world", "checks"}
_TELLING_TEXT = re.compile(rb"(?m)^\s*(from|import)\s+sandlot\b|\bScenario\b|^(?i:\w*scenarios?\s*[:=])|\bseed_fn\b")


@dataclass
class Damage:
    message: str
    hint: str
    line: int


@dataclass
class _Names:
    """A file's dotted names that have to do with scenarios."""

    makers: set[str] = field(default_factory=set)  # Calling one makes scenarios
    values: set[str] = field(default_factory=set)  # One holds scenarios
    packages: set[str] = field(default_factory=set)  # One is this package
    has_scenarios: bool = False


def _is_near(word: str, target: str) -> bool:
    return difflib.SequenceMatcher(None, word.lower(), target).ratio() >= 0.8


def _is_maker_in_package(name: str) -> bool:
    return name.endswith("_scenarios") or _is_near(name, "scenario")


def _dotted(node: ast.AST) -> str:
    if isinstance(node, ast.Attribute):
        return f"{_dotted(node.value)}.{node.attr}"
    return node.id if isinstance(node, ast.Name) else ""


def _is_never_imported(test: ast.expr) -> bool:
    return ast.unparse(test) in ("__name__ == '__main__'", "'__main__' == __name__") or _dotted(test).endswith(
        "TYPE_CHECKING"
    )


def _run_on_import(node: ast.AST) -> Iterator[ast.AST]:
    pending = [node]
    while pending:
        yield (node := pending.pop())
        if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef):
            pending += [ast.Call(decorator, [], []) for decorator in node.decorator_list]
        elif isinstance(node, ast.If) and _is_never_imported(node.test):
            pending += node.orelse
        elif not isinstance(node, ast.Lambda) and not (isinstance(node, ast.Call) and _is_partial(node)):
            pending += ast.iter_child_nodes(node)


def _is_partial(call: ast.Call) -> bool:
    return _dotted(call.func).rpartition(".")[2] == "partial"


def _leads_to_scenarios(node: ast.AST, names: _Names) -> bool:
    parts = _dotted(node).split(".")
    if parts[0] in names.packages:
        return any(map(_is_maker_in_package, parts[1:]))
    return any(".".join(parts[:end]) in names.makers for end in range(1, len(parts) + 1))


def _makes(node: ast.AST, names: _Names) -> bool:
    if not isinstance(node, ast.Call):
        return False
    callee = _dotted(node.func)
    if callee in ("map", "starmap", "itertools.starmap") or _is_partial(node):
        return any(_leads_to_scenarios(function, names) for function in node.args[:1])
    # Also if its import is missing or misspelt, which importing the file will then say.
    keywords = _OWN_KEYWORDS & {keyword.arg for keyword in node.keywords}
    return _leads_to_scenarios(node.func, names) or (bool(keywords) and _is_near(callee.rpartition(".")[2], "scenario"))


def _bound_by(statement: ast.stmt) -> set[str]:
    bound = set()
    for node in _run_on_import(statement):
        if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef):
            bound.add(node.name)
        elif isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
            bound.add(node.id)
    return bound


class _Reader:
    def __init__(self, folders: list[Path]) -> None:
        self._folders = folders
        self._known: dict[Path, _Names] = {}

    def names_in(self, file: Path) -> _Names:
        if file in self._known:
            return self._known[file]
        names = self._known[file] = _Names()
        tree = ast.parse(read_source(file), str(file))
        eager = {id(node) for node in _run_on_import(tree)}
        for node in ast.walk(tree):
            if isinstance(node, ast.Import | ast.ImportFrom):
                self._read_import(node, file, names, id(node) in eager)
        # A function may call one that is defined below it.
        known = -1
        while known != len(names.makers):
            known = len(names.makers)
            for statement in tree.body:
                self._read_statement(statement, names)
        return names

    @staticmethod
    def _read_statement(statement: ast.stmt, names: _Names) -> None:
        is_holder = isinstance(statement, ast.Assign | ast.AnnAssign) and any(
            _dotted(node) in names.values for node in _run_on_import(statement)
        )
        calls = [node for node in _run_on_import(statement) if isinstance(node, ast.Call) and not _is_partial(node)]
        if is_holder or any(_makes(call, names) for call in calls):
            names.has_scenarios = True
            names.values |= _bound_by(statement)
            return
        bases = statement.bases if isinstance(statement, ast.ClassDef) else []
        is_alias = isinstance(statement, ast.Assign) and _leads_to_scenarios(statement.value, names)
        is_derived = any(_leads_to_scenarios(base, names) for base in bases)
        if is_alias or is_derived or any(_makes(node, names) for node in ast.walk(statement)):
            names.makers |= _bound_by(statement) or {"__main__"}

    def _module(self, dotted: str, folders: list[Path]) -> _Names | None:
        """A module of the user's. None if it is damaged, and so may hold anything."""
        for folder in folders:
            path = folder.joinpath(*dotted.split("."))
            for file in (path.parent / f"{path.name}.py", path / "__init__.py"):
                if file.is_file():
                    try:
                        return self.names_in(file)
                    except (SyntaxError, ValueError, OSError, RecursionError):
                        del self._known[file]
                        return None if _looks_telling(file) else _Names()
        return _Names()

    def _read_import(self, node: ast.Import | ast.ImportFrom, file: Path, names: _Names, is_eager: bool) -> None:
        source = (node.module or "") if isinstance(node, ast.ImportFrom) else ""
        level = node.level if isinstance(node, ast.ImportFrom) else 0
        folders = list(file.parents)[level - 1 : level] if level else self._folders
        for alias in node.names:
            whole = f"{source}.{alias.name}".strip(".")
            bound = alias.asname or alias.name
            if not level and _is_near(whole.partition(".")[0], "sandlot"):
                if alias.name == "*":
                    names.makers |= {"Scenario", "slack_scenarios"}
                elif source and _is_maker_in_package(alias.name):
                    names.makers.add(bound)
                else:
                    names.packages.add(bound.partition(".")[0])
                continue
            if module := self._module(whole, folders):
                names.makers |= {f"{bound}.{name}" for name in module.makers}
                names.values |= {f"{bound}.{name}" for name in module.values}
            owner = self._module(source, folders) if source else _Names()
            if owner is None or module is None:
                names.makers.add(bound)
            elif alias.name == "*":
                names.makers |= owner.makers
                names.has_scenarios |= is_eager and owner.has_scenarios
            elif alias.name in owner.makers:
                names.makers.add(bound)
            elif alias.name in owner.values:
                names.values.add(bound)
                names.has_scenarios |= is_eager


def _looks_telling(file: Path) -> bool:
    try:
        return bool(_TELLING_TEXT.search(read_source(file).removeprefix(codecs.BOM_UTF8).replace(b"\0", b"")))
    except OSError:
        return True


def _is_imported_nearby(file: Path, root: Path) -> bool:
    name = file.parent.name if file.stem == "__init__" else file.stem
    pattern = re.compile(rb"(?m)^\s*(from|import)\s[^\n#]*\b%b\b" % re.escape(name.encode()))
    folders = {file.parent, file.parent.parent, root}
    others = (other for folder in folders for glob in ("*.py", "*/*.py") for other in folder.glob(glob))
    return any(other != file and _mentions(other, pattern) for other in others)


def _mentions(file: Path, pattern: "re.Pattern[bytes]") -> bool:
    try:
        return file.is_file() and bool(pattern.search(read_source(file).removeprefix(codecs.BOM_UTF8)))
    except OSError:
        return False


def sift(file: Path, root: Path) -> bool | Damage:
    """Whether the file is to be imported for its scenarios; or why it may be meant to, and would give none."""
    try:
        names = _Reader([*import_roots(file, root), file.parent]).names_in(file)
    except (SyntaxError, ValueError, OSError, RecursionError, MemoryError) as error:
        flaw = flaw_of_encoding(file)
        cause, line = flaw or (getattr(error, "msg", str(error)), getattr(error, "lineno", None) or 1)
        message = f"this may be a scenario's file, and cannot be read: {cause}"
        return _looks_telling(file) and Damage(message, "save the file as UTF-8" if flaw else "", line)
    is_test = file.stem.startswith("test_") or file.stem.endswith("_test") or file.stem == "conftest"
    if names.has_scenarios or is_test or file.stem.startswith("_") or not names.makers:
        return names.has_scenarios
    is_meant = any("." not in name for name in names.makers)
    if not is_meant or _is_imported_nearby(file, root):
        return False
    return Damage(
        "this file could make scenarios, but makes none when it is imported, and no file nearby imports it",
        "assign each Scenario to a name at the top of the file; if it is a helper, start its name with _",
        1,
    )
