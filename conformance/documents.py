"""Reads JSON and YAML files, and replaces each `$ref` by what it names."""

import codecs
import hashlib
import json
import re
import urllib.parse
from pathlib import Path
from typing import Any

import yaml

from . import PROJECT

CACHE = PROJECT / "build" / "conformance" / "parsed-v1"


class Unreadable(Exception):
    pass


class Yaml12(yaml.CSafeLoader):
    """With YAML 1.2's scalars: `no`, `12:30` and dates are strings. So is every key."""

    yaml_implicit_resolvers: dict[Any, Any] = {}  # noqa: RUF012 - PyYAML's own registry

    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> dict[Any, Any]:
        self.flatten_mapping(node)
        return {key.value: self.construct_object(value, deep) for key, value in node.value}


for tag, form, first in [
    ("null", r"~|null|Null|NULL|", ["~", "n", "N", ""]),
    ("bool", r"true|True|TRUE|false|False|FALSE", list("tTfF")),
    ("int", r"[-+]?[0-9]+", list("-+0123456789")),
    ("float", r"[-+]?(\.[0-9]+|[0-9]+(\.[0-9]*)?)([eE][-+]?[0-9]+)?", list("-+.0123456789")),
    ("merge", "<<", ["<"]),
]:
    Yaml12.add_implicit_resolver(f"tag:yaml.org,2002:{tag}", re.compile(f"(?:{form})$"), first)
Yaml12.add_constructor("tag:yaml.org,2002:int", lambda _, node: int(node.value))
Yaml12.add_constructor("tag:yaml.org,2002:timestamp", lambda _, node: node.value)
Yaml12.add_constructor("tag:yaml.org,2002:binary", lambda _, node: node.value)


def in_utf8(path: Path) -> bytes:
    """Without a byte order mark."""
    content = path.read_bytes()
    if content.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return content.decode("utf-16", errors="replace").encode()
    return content.removeprefix(codecs.BOM_UTF8)


def parse(path: Path) -> Any:
    """A YAML file is parsed once, and kept as JSON under the hash of its bytes."""
    content = in_utf8(path)
    if path.suffix.lower() == ".json":
        return json.loads(content)
    cached = CACHE / hashlib.sha256(content).hexdigest()
    if not cached.is_file():
        CACHE.mkdir(parents=True, exist_ok=True)
        draft = cached.with_suffix(f".{id(content)}")
        draft.write_text(json.dumps(yaml.load(content, Yaml12)))
        draft.replace(cached)
    return json.loads(cached.read_bytes())


def is_reference(node: Any) -> bool:
    return isinstance(node, dict) and isinstance(node.get("$ref"), str)


class Linker:
    """Turns a description's files into one graph, which may have cycles."""

    def __init__(self, entry: Path) -> None:
        self.files: dict[Path, Any] = {}
        self.targets: dict[tuple[Path, str], tuple[Any, Path]] = {}
        self.root = self.file(entry)
        self.keeps_siblings = not str(self.root.get("openapi", "3.0")).startswith("3.0")
        self.link(entry)

    def file(self, path: Path) -> Any:
        if path not in self.files:
            self.files[path] = parse(path)
        return self.files[path]

    def find(self, reference: str, base: Path) -> tuple[Any, Path]:
        """What is missing or remote allows anything."""
        name, _, pointer = urllib.parse.unquote(reference).partition("#")
        path = (base.parent / name).resolve() if name else base
        try:
            node = self.file(path)
            for step in pointer.split("/")[1:]:
                node, path = self.follow(node, path)
                node = node[int(step) if isinstance(node, list) else step.replace("~1", "/").replace("~0", "~")]
        except (OSError, LookupError, TypeError, ValueError, yaml.YAMLError):
            return {}, base
        return self.follow(node, path)

    def follow(self, node: Any, base: Path) -> tuple[Any, Path]:
        if not is_reference(node):
            return node, base
        key = (base, node["$ref"])
        if key not in self.targets:
            self.targets[key] = ({}, base)  # The answer to a reference that leads back to itself.
            self.targets[key] = self.find(node["$ref"], base)
        return self.targets[key]

    def link(self, entry: Path) -> None:
        seen: set[int] = set()
        replacements: list[tuple[Any, Any, Any]] = []
        pending: list[tuple[Any, Path]] = [(self.root, entry)]
        while pending:
            node, base = pending.pop()
            if not isinstance(node, dict | list) or id(node) in seen:
                continue
            seen.add(id(node))
            for key, child in node.items() if isinstance(node, dict) else enumerate(node):
                if isinstance(child, dict | list):
                    pending.append((child, base))
                    if is_reference(child):
                        pending.append(self.follow(child, base))
                        replacements.append((node, key, pending[-1][0]))
        # Only now, because following a pointer relies on each node still being in its own file.
        references = [(node, key, node[key], target) for node, key, target in replacements]
        for node, key, _, target in references:
            node[key] = target
        for node, key, reference, target in references:
            if siblings := self.siblings(reference):
                node[key] = siblings | {"allOf": [target, *siblings.get("allOf", [])]}

    def siblings(self, reference: dict[str, Any]) -> dict[str, Any]:
        """Before 3.1 the keywords beside a reference have no force, but these two still tell who writes a field."""
        if self.keeps_siblings:
            prose = ("$ref", "description", "summary")
            return {name: value for name, value in reference.items() if name not in prose and name[:2] != "x-"}
        return {name: True for name in ("readOnly", "writeOnly") if reference.get(name) is True}


def load(entry: Path) -> dict[str, Any]:
    try:
        root: dict[str, Any] = Linker(entry.resolve()).root
    except (ValueError, yaml.YAMLError) as error:
        raise Unreadable(str(error)) from error
    return root
