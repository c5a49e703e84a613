"""Seeded values for requests."""

import base64
import contextlib
import dataclasses
import math
import random
import re
import uuid
from collections.abc import Callable
from typing import Any

from rstr.xeger import Xeger

from .schemas import Judge, Schema, compiled, flagged, flatten, kind_of

# Left out unless required: descriptions often share one schema between request and reply without marking these.
SERVER_OWNED = re.compile(r"id|uuid|self|links|(date)?(created|updated|modified)(at|on|date|time)?")
MADE_UP_WORD = re.compile(r"w\d+[a-z]{5}")  # As `Generator.string` makes them
ATTEMPTS = 10
DEEPEST = 12


def plain(name: str) -> str:
    """Equal for `FriendlyName` and `friendly_name`."""
    return re.sub(r"[^a-z0-9]", "", name.lower())


def spellings(value: Any) -> list[Any]:
    """An id that is a number in one place may be a string in another."""
    return [value, str(value), int(value) if str(value).isdecimal() else value]


@dataclasses.dataclass
class Plan:
    """How one attempt fills an object."""

    optional_depth: int  # Optional properties are written above this depth.
    fixed: dict[str, Any]  # By plain name: the value of such a property of the record, if it is required.
    optional: Callable[[str, Schema], bool] = lambda name, schema: True  # Which ones, at the top.
    in_form: bool = False
    branch: int = 0
    insists: bool = False  # Writes what is required even if it is read-only: one part of `allOf` may not know that.

    def wants(self, name: str, schema: Schema, depth: int) -> bool:
        """Whether to write an optional property."""
        ours = plain(name) not in self.fixed and not SERVER_OWNED.fullmatch(plain(name))
        return ours and depth < self.optional_depth and (depth > 0 or self.optional(name, schema))


class Generator:
    def __init__(self, version: str, seed: str) -> None:
        self.judge = Judge(version, absent="readOnly")
        self.random = random.Random(seed)
        self.count = 0

    def valid(self, schema: Schema, plan: Plan) -> Any:
        """The first of several attempts that the schema accepts, or else the first of all."""
        attempts = []
        for attempt in range(ATTEMPTS):
            depth = plan.optional_depth if attempt < 4 else min(plan.optional_depth, attempt % 2)
            for insists in (False, True):
                varied = dataclasses.replace(plan, optional_depth=depth, branch=attempt, insists=insists)
                attempts.append(self.value(schema, varied, 0))
                if self.judge.accepts(schema, attempts[-1]):
                    return attempts[-1]
        return attempts[0]

    def value(self, schema: Schema, plan: Plan, depth: int) -> Any:
        flat = flatten(schema, lambda branches: branches[plan.branch % len(branches)])
        kind = kind_of(flat)
        if "const" in flat:
            return flat["const"]
        if kind != "array" and (options := [option for option in flat.get("enum", []) if option not in (None, "")]):
            return self.random.choice(options)
        if depth > DEEPEST or kind == "null":
            return None
        if kind == "object":
            return self.object(schema, flat, plan, depth)
        if kind == "array":
            size = min(max(flat.get("minItems", 0), int(depth < DEEPEST // 2)), flat.get("maxItems", 100))
            return [self.value(flat.get("items", {}), dataclasses.replace(plan, fixed={}), depth) for _ in range(size)]
        if kind == "boolean":
            return self.random.random() < 0.5
        return self.number(flat, kind) if kind in ("integer", "number") else self.string(flat)

    def object(self, schema: Schema, flat: Schema, plan: Plan, depth: int) -> dict[str, Any]:
        members = dict.fromkeys(flat["required"], flat.get("additionalProperties", {})) | flat["properties"]
        # An envelope costs no depth, and what it holds is still the record.
        envelopes = [
            name
            for name, member in members.items()
            if (len(members) == 1 or name in ("data", "attributes")) and kind_of(flatten(member)) == "object"
        ]
        inner = dataclasses.replace(plan, fixed={})
        result = {}
        for name, member in members.items():
            required = name in flat["required"]
            if flagged(member, "readOnly") and not (required and plan.insists):
                continue
            if name in envelopes and depth < 3 and (required or plan.optional_depth):
                result[name] = self.value(
                    member,
                    dataclasses.replace(plan, optional_depth=plan.optional_depth and plan.optional_depth + 1),
                    depth + 1,
                )
            elif required:
                result[name] = self.fixed_or_new(member, plan.fixed.get(plain(name)), inner, depth + 1)
            elif plan.wants(name, member, depth):
                value = self.value(member, inner, depth + 1)
                if value not in (None, {}, [{}]) and self.judge.accepts(member, value):
                    result[name] = value
        # A form cannot spell an empty object.
        writable = [name for name, member in members.items() if not flagged(member, "readOnly")]
        while len(result) < flat.get("minProperties", int(plan.in_form and depth > 0 and bool(writable))):
            spare = next((name for name in writable if name not in result), f"key{len(result)}")
            result[spare] = self.value(members.get(spare, flat.get("additionalProperties", {})), inner, depth + 1)
        self.name_branch(flat, plan, result)
        return result

    def name_branch(self, flat: Schema, plan: Plan, result: dict[str, Any]) -> None:
        """Makes a discriminating property name the branch that was taken."""
        discriminator = flat.get("discriminator")
        if not isinstance(discriminator, dict) or not discriminator.get("mapping"):
            return
        name = discriminator["propertyName"]
        member = flat["properties"].get(name, {})
        options = [option for option in discriminator["mapping"] if self.judge.accepts(member, option)]
        if options and not flagged(member, "readOnly"):
            result[name] = options[plan.branch % len(options)]

    def fixed_or_new(self, schema: Schema, fixed: Any, plan: Plan, depth: int) -> Any:
        if fixed is not None:
            for form in spellings(fixed):
                if self.judge.accepts(schema, form):
                    return form
        return self.value(schema, plan, depth)

    def number(self, flat: Schema, kind: str) -> int | float:
        def bounds(name: str, exclusive: str, inward: int) -> list[float]:
            found = [flat[name] + inward * (flat.get(exclusive) is True)] if name in flat else []
            return [*found, flat[exclusive] + inward] if type(flat.get(exclusive)) in (int, float) else found

        high = min(bounds("maximum", "exclusiveMaximum", -1), default=math.inf)
        low = max(bounds("minimum", "exclusiveMinimum", 1), default=-math.inf)
        low = max(low, min(1, high))
        step = flat.get("multipleOf", 1)
        first, last = math.ceil(low / step), math.floor(min(high, low + 9000 * step) / step)
        if first > last:
            return (low + high) / 2
        number: int | float = self.random.randint(first, last) * step
        return int(number) if kind == "integer" else number

    def string(self, flat: Schema) -> str:
        self.count += 1
        n = self.count
        word = f"w{n}" + "".join(self.random.choices("abcdefghijklmnopqrstuvwxyz", k=5))
        day = f"20{30 + n % 50}-{1 + n % 12:02}-{1 + n % 28:02}"
        formatted = {
            "date": day,
            "date-time": f"{day}T10:{n % 60:02}:00Z",
            "time": f"10:{n % 60:02}:00Z",
            "duration": f"P{n}D",
            "email": f"{word}@example.com",
            "uri": f"https://example.com/{word}",
            "url": f"https://example.com/{word}",
            "hostname": f"{word}.example.com",
            "ipv4": f"192.0.2.{n % 250}",
            "ipv6": f"2001:db8::{n % 9999}",
            "uuid": str(uuid.UUID(int=self.random.getrandbits(128), version=4)),
            "byte": base64.b64encode(word.encode()).decode(),
            **dict.fromkeys(("int32", "int64", "uint64", "decimal"), str(n)),
        }
        shortest, longest = flat.get("minLength", 0), flat.get("maxLength", 10_000)
        text = formatted.get(flat.get("format", ""), word).ljust(shortest, "x")[-longest:]
        pattern = compiled(str(flat.get("pattern", "")))
        if not pattern or pattern.search(text):
            return text
        candidates = [str(1000 + n)]
        with contextlib.suppress(KeyError, ValueError, IndexError):  # A construct that rstr lacks.
            candidates += [Xeger(self.random, star_plus_limit=max(shortest, 12)).xeger(pattern) for _ in range(8)]
        candidates.append(str(flat.get("example", "")))
        fitting = [c for c in candidates if max(shortest, 1) <= len(c) <= longest and pattern.search(c)]
        return min(fitting, key=lambda c: not re.fullmatch(r"[\w.+-]+", c, re.ASCII), default=text)
