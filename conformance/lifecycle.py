"""Drives each resource through create, read, list, update, delete and read; then every other operation."""

import dataclasses
import re
import urllib.parse
from typing import Any

from .caller import Caller
from .description import PLACEHOLDER, Body, Description, Operation, Resource, shape
from .readback import Comparer, entries, holds, is_key, keys_in, layers, likely_keys, named_keys
from .results import Finding
from .schemas import flatten, kind_of
from .values import MADE_UP_WORD, plain
from .wire import Exchange, Request, text


class StepFailed(Exception):
    def __init__(self, kind: str, *evidence: object) -> None:
        super().__init__("\n".join(map(str, evidence)))
        self.kind = kind


@dataclasses.dataclass
class Item:
    path: list[Any]
    created: Exchange
    read: Exchange


def scalars(value: Any) -> dict[str, Any]:
    outermost_last = reversed(list(layers(value)))
    return {name: member for layer in outermost_last for name, member in keys_in(layer).items()}


def arguments(request: Request) -> dict[str, Any]:
    return {plain(name): value for (_, name), value in request.parameters.items()}


def is_json_patch(body: Body) -> bool:
    steps = flatten(flatten(body.schema).get("items", {}))
    return "json-patch" in body.media_type or {"op", "path"} <= set(steps["properties"])


class Driver:
    def __init__(self, description: Description, caller: Caller) -> None:
        self.description = description
        self.caller = caller
        self.result = caller.result
        self.comparer = Comparer(caller.judge)
        # By the shape of a path up to a parameter: a parent's path values, or else values that name no record.
        self.parents: dict[str, list[Any] | None] = {}
        self.invented: dict[str, list[Any]] = {}

    def run(self) -> None:
        for resource in sorted(self.description.resources.values(), key=lambda r: r.read.path.count("/")):
            try:
                compared = self.live(resource)
            except StepFailed as failure:
                self.result.findings.append(Finding("resource", failure.kind, resource.read.path, str(failure)))
            else:
                self.result.survived += 1
                self.result.fields_compared += compared
                self.result.survived_uncompared += not compared
        others = [operation for operation in self.description.operations if operation not in self.caller.called]
        for operation in sorted(others, key=lambda op: (op.method == "DELETE", -op.path.count("/"))):
            request = self.caller.request(operation, self.path_values(operation), {}, full=False)
            exchange = self.caller.send(request)
            if 400 <= exchange.status < 500 and exchange.status != 404 and not self.caller.flaw(request):
                self.caller.note("refused", str(exchange.status), exchange)

    def path_values(self, operation: Operation, count: int | None = None) -> list[Any]:
        """Values for the first parameters of a path: the key of a parent made for the purpose, where one can be."""
        values: list[Any] = []
        for match in list(PLACEHOLDER.finditer(operation.path))[:count]:
            prefix = shape(operation.path[: match.end()])
            if prefix not in self.parents:
                self.parents[prefix] = self.make_parent(prefix)
            if parent := self.parents[prefix]:
                values = list(parent)
            else:
                # Operations may disagree on a parameter's type. Those that agree share a value.
                schema, known = operation.path_schema(match[1]), self.invented.setdefault(prefix, [])
                if not any(self.caller.judge.accepts(schema, value) for value in known):
                    known.append(self.caller.parameter(schema))
                values.append(next((value for value in known if self.caller.judge.accepts(schema, value)), known[-1]))
        return values

    def make_parent(self, prefix: str) -> list[Any] | None:
        self.parents[prefix] = None  # In case its creation needs one.
        resources = (one for path, one in self.description.resources.items() if re.sub(r"\.\w+$", "", path) == prefix)
        try:
            if resource := next(resources, None):
                return self.create(resource).path
            # A parent may have a create and no read.
            if prefix.endswith("/{}") and (post := self.description.first(("POST",), prefix[:-3])):
                created = self.step("create", self.caller.request(post, self.path_values(post), {}))
                return next(([*created.request.path, key] for key in likely_keys(created.json)), None)
        except StepFailed:
            pass  # What lies under it is tried with an invented parent.
        return None

    def step(self, name: str, request: Request, *earlier: Exchange) -> Exchange:
        exchange = self.caller.send(request)
        # A write's only declared success may be a redirect.
        redirects = request.operation.method != "GET" and not any(s[0] == "2" for s in request.operation.replies)
        if exchange.ok or (
            redirects and exchange.status in (302, 303) and request.operation.declared(exchange.status) is not None
        ):
            return exchange
        if exchange.status != 404 and (flaw := self.caller.flaw(request)):
            raise StepFailed(f"{name}: no valid request was found", flaw, *earlier, exchange)
        raise StepFailed(f"{name}: answered {exchange.status}", *earlier, exchange)

    def create(self, resource: Resource) -> Item:
        read = resource.read
        parents = self.path_values(read, len(read.path_names) - 1)
        try:
            created = self.make(resource.create, read)
        except StepFailed as failure:
            if not resource.other_create or failure.kind != "create: answered 404":
                raise
            created = self.make(resource.other_create, read)
        is_chosen = shape(created.request.operation.path) == shape(read.path)
        keys = created.request.path[-1:] if is_chosen else self.keys(resource, created)
        if not keys:
            raise StepFailed("create: nothing tells the new item's key", created)
        attempts = []
        for key in list(dict.fromkeys(keys) if len(keys) > 1 else keys)[:4]:
            attempts.append(self.caller.send(self.caller.request(read, [*parents, key], arguments(created.request))))
            if attempts[-1].ok:
                return Item([*parents, key], created, attempts[-1])
        raise StepFailed(f"read: answered {attempts[0].status}", created, *attempts)

    def make(self, create: Operation, read: Operation) -> Exchange:
        path = self.path_values(read, len(read.path_names) - 1)
        known = {}
        if shape(create.path) == shape(read.path):
            schemas = [operation.path_schema(operation.path_names[-1]) for operation in (create, read)]
            known["id"] = self.caller.parameter({"allOf": schemas})
            path.append(known["id"])
        elif len(create.path_names) > len(path):
            path = self.path_values(create)
        return self.step("create", self.caller.request(create, path, known))

    def keys(self, resource: Resource, created: Exchange) -> list[Any]:
        """Where a client would look for the new item's key. A field named as the path's parameter must be it."""
        name = resource.read.path_names[-1]
        if keys := named_keys(name, created.json):
            return keys
        keys = named_keys(name, created.request.body) + named_keys(name, arguments(created.request))
        if location := created.headers.get("location"):
            last = urllib.parse.urlsplit(location).path.rstrip("/").rpartition("/")[2]
            keys.append(urllib.parse.unquote(last.removesuffix(resource.read.path.rpartition("}")[2])))
        keys += [created.json] if is_key(created.json) else likely_keys(created.json)
        if not keys and resource.listing:
            parents = created.request.path[: len(resource.listing.path_names)]
            request = self.caller.request(resource.listing, parents, arguments(created.request))
            for entry in reversed(list(entries(self.caller.send(request).json))):
                keys += named_keys(name, entry) or likely_keys(entry)[:1]
        return keys + likely_keys(created.request.body)

    def reads_back(self, kind: str, written: Any, write: Exchange, read: Exchange) -> int:
        fields = self.comparer.compare(written, read.request.operation.reply_schema(read.status), read.json)
        if wrong := [f"{f.where}: wrote {f.written!r}, read {f.read!r}" for f in fields if not f.same]:
            raise StepFailed(kind, *wrong[:5], write, read)
        return len(fields)

    def live(self, resource: Resource) -> int:
        """Returns how many written fields were compared."""
        item = self.create(resource)
        sent = item.created.request
        compared = self.reads_back(
            "read: a written field differs", sent.body or arguments(sent), item.created, item.read
        )
        key = item.path[-1]
        if resource.listing:
            known = {"id": key} | scalars(item.read.json) | scalars(sent.body) | arguments(sent)
            listed = self.step("list", self.caller.request(resource.listing, item.path[:-1], known), item.created)
            # Some descriptions give a list the schema of one item, so that no valid reply is an array.
            is_item = (
                listed.json == item.read.json
                and kind_of(flatten(resource.listing.reply_schema(listed.status))) == "object"
            )
            if not is_item and not holds(listed.json, key, item.read.json):
                raise StepFailed("list: the item is missing", item.created, listed)
        if resource.update:
            compared += self.update(resource.update, item)
        if resource.delete:
            deleted = self.step(
                "delete", self.caller.request(resource.delete, item.path, arguments(sent), full=False), item.created
            )
            last = self.caller.send(item.read.request)
            if last.status != 404:
                raise StepFailed(f"read after delete: answered {last.status}", deleted, last)
        return compared

    def update(self, operation: Operation, item: Item) -> int:
        key = item.path[-1]
        before = scalars(item.created.request.body) | scalars(item.read.json)
        identity = {name: value for name, value in before.items() if text(value) == text(key) or name == "id"}
        request = self.caller.request(operation, item.path, {"id": key} | identity | arguments(item.created.request))
        written = request.body
        if operation.body and is_json_patch(operation.body):
            created = item.created.request.body if isinstance(item.created.request.body, dict) else {}
            names = [name for name, value in created.items() if MADE_UP_WORD.fullmatch(text(value))]
            written = {name: self.caller.parameter({}) for name in names if plain(name) not in identity}
            request.body = [{"op": "replace", "path": f"/{name}", "value": value} for name, value in written.items()]
        updated = self.step("update", request, item.created)
        return self.reads_back(
            "update: the change does not show",
            written,
            updated,
            self.step("read after update", item.read.request, updated),
        )
