"""Finds a record, its key and what was written to it in replies, knowing only their schemas."""

import dataclasses
import re
from collections.abc import Iterator
from typing import Any

from .schemas import Judge, Schema, flagged, flatten, kind_of
from .values import MADE_UP_WORD, plain
from .wire import text

KEY_NAMES = ("id", "sid", "gid", "uuid", "uid", "key", "slug", "number", "code", "token", "name", "username", "login")


@dataclasses.dataclass
class Field:
    """A written value that the reply's schema has a place for."""

    where: str
    written: Any
    read: Any

    @property
    def same(self) -> bool:
        return bool(self.written == self.read and isinstance(self.written, bool) == isinstance(self.read, bool))


def is_key(value: Any) -> bool:
    return type(value) in (str, int) and value != ""


def keys_in(layer: dict[str, Any]) -> dict[str, Any]:
    """The members that could be a key, by plain name."""
    return {plain(name): member for name, member in layer.items() if is_key(member)}


def has_id(value: dict[str, Any]) -> bool:
    return any(plain(name) in ("id", "sid", "gid", "uuid") for name in value)


def layers(value: Any, depth: int = 3) -> Iterator[dict[str, Any]]:
    """The objects that may be the record, outermost first. An object with an id is no envelope, but for JSON:API's."""
    level = [value]
    for _ in range(depth):
        objects = [item[0] if isinstance(item, list) and item else item for item in level]
        objects = [item for item in objects if isinstance(item, dict)]
        yield from objects
        level = [v for item in objects for name, v in item.items() if name == "attributes" or not has_id(item)]


def named_keys(parameter: str, value: Any) -> list[Any]:
    """What a parameter's name points to: for `issue_number`, the field `issue_number`, or else `number`."""
    words = [word.lower() for word in re.findall(r"[A-Z]+(?![a-z])|[A-Z]?[a-z0-9]+", parameter)]
    names = ["".join(words[start:]) for start in range(len(words))]
    for layer in layers(value):
        members = keys_in(layer)
        if found := [members[name] for name in names if name in members]:
            return found[:2]
        if has_id(layer):
            break
    return []


def likely_keys(value: Any) -> list[Any]:
    found = []
    for layer in layers(value):
        members = keys_in(layer)
        found += [members[name] for name in KEY_NAMES if name in members]
        found += [member for name, member in members.items() if name.endswith(KEY_NAMES)]
    return found


def entries(value: Any, depth: int = 4) -> Iterator[Any]:
    """Whatever a list reply may be listing: the elements of its arrays, and the keys and objects of its maps."""
    if isinstance(value, list):
        yield from value
    elif isinstance(value, dict) and depth:
        for name, member in value.items():
            yield name
            if isinstance(member, dict):
                yield member
            yield from entries(member, depth - 1)


def holds(listing: Any, key: Any, record: Any) -> bool:
    """Whether an entry is the key, links to it, has it where the record does, or shares generated text with it."""
    own = [(name, member) for layer in layers(record) for name, member in layer.items() if is_key(member)]
    marks = [(name, v) for name, v in own if text(v) == text(key) or MADE_UP_WORD.fullmatch(text(v))]

    def is_it(name: str, member: Any) -> bool:
        if not is_key(member):
            return False
        if text(member) == text(key) and (not name or plain(name).endswith(KEY_NAMES) or not text(key).isdecimal()):
            return True
        return (name, member) in marks or text(member).endswith(f"/{key}")

    return any(
        is_it("", entry) or any(is_it(name, member) for layer in layers(entry) for name, member in layer.items())
        for entry in entries(listing)
    )


class Comparer:
    def __init__(self, judge: Judge) -> None:
        self.judge = judge

    def view(self, schema: Schema, read: Any) -> Schema:
        """The schema, with the branches that the reply took."""

        def pick(branches: list[Schema]) -> Schema:
            taken = [branch for branch in branches if self.judge.accepts(branch, read)] or branches
            names = set(read) if isinstance(read, dict) else set()
            return max(taken, key=lambda branch: len(names & set(flatten(branch)["properties"])))

        return flatten(schema, pick)

    def fields(self, written: Any, schema: Schema, read: Any, where: str) -> Iterator[Field]:
        if flagged(schema, "writeOnly"):
            return
        if not isinstance(written, dict | list):
            if self.judge.accepts(schema, written):
                yield Field(where, written, read)
            return
        flat = self.view(schema, read)
        if isinstance(written, list) and kind_of(flat) == "array":
            for index, item in enumerate(written):
                found = read[index] if isinstance(read, list) and index < len(read) else None
                yield from self.fields(item, flat.get("items", {}), found, f"{where}[{index}]")
        elif isinstance(written, dict):
            spellings = {plain(name): name for name in flat["properties"]}
            for name, member in written.items():
                own = name if name in flat["properties"] else spellings.get(plain(name))
                if own is not None:
                    found = read.get(own) if isinstance(read, dict) else None
                    yield from self.fields(member, flat["properties"][own], found, f"{where}.{own}")

    def places(self, schema: Schema, read: Any, where: str = "", depth: int = 3) -> Iterator[tuple[Schema, Any, str]]:
        """Like `layers`, but by the schema, so that a reply cannot escape by leaving the record out."""
        flat = self.view(schema, read)
        yield schema, read, where
        if depth and kind_of(flat) == "array" and (not where or depth == 2):
            first = read[0] if isinstance(read, list) and read else None
            yield from self.places(flat.get("items", {}), first, f"{where}[0]", 0)
        elif depth > 1 and not has_id(flat["properties"]) and len(flat["properties"]) <= 6:
            for name, member in flat["properties"].items():
                found = read.get(name) if isinstance(read, dict) else None
                yield from self.places(member, found, f"{where}.{name}", depth - 1)

    def compare(self, written: Any, schema: Schema, read: Any) -> list[Field]:
        """Lines the request up with the reply, envelopes aside, in the way that gives most fields to compare."""
        sources = [written]
        if isinstance(written, dict) and (len(written) == 1 or "data" in written):
            sources += [member for member in written.values() if isinstance(member, dict)]
        ways = [
            list(self.fields(source, *place))
            for place in self.places(schema, read)
            for source in sources
            if isinstance(source, dict)
        ]
        return max(ways, key=lambda way: (len(way), sum(field.same for field in way)), default=[])
