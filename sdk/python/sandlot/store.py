"""A world's records, as `seed_fn`, `grade` and the assert helpers see them."""

import builtins
import difflib
from collections.abc import Callable, Mapping
from functools import cached_property
from typing import Any

from ._recipes import RECIPES, create_by_call
from ._wire import Duration, duration, encode
from .errors import SandboxError, refusal
from .faults import Fault, fault_document

Record = dict[str, Any]
Records = builtins.list[Record]

#: Selects records: an id, fields and their values, or a test of the whole record.
Match = str | int | Mapping[str, Any] | Callable[[Record], object] | None


def fields_of(match: Match, fields: Mapping[str, Any]) -> Mapping[str, Any]:
    """All the fields that a match and its keywords name."""
    if isinstance(match, Mapping):
        return {**match, **fields}
    if isinstance(match, str | int):
        return {"id": match, **fields}
    if match is not None and not callable(match):
        raise TypeError(f"a match is an id, a dict or a function, and this is a {type(match).__name__}")
    return fields


def select(subject: str, field: str) -> str:
    return f"{subject}.{field}" if field.isidentifier() and field.isascii() else f"{subject}[{encode(field)}]"


class Store:
    """Reads are CEL that the binary evaluates, so a misspelt collection or field is refused and not just never found.

    A collection is `service.name`, or its name alone if only one service has it. A field's value in a match is
    compared for equality, or is a function that tests the field.
    """

    def __init__(self, ask: Callable[[str, Any], Any]) -> None:
        self._ask = ask

    def eval(self, expression: str, *, strict: bool = False) -> Any:
        """The value of a CEL expression over all that a check sees. `strict` refuses what would draw a warning."""
        return self._ask("eval", {"expr": expression, "strict": strict})

    @cached_property
    def collections(self) -> builtins.list[str]:
        """The full name of each."""
        return [f"{service}.{name}" for service, names in self.eval("deleted").items() for name in names]

    def resolve(self, collection: str) -> str:
        """A collection's full name."""
        found = [name for name in self.collections if collection in (name, name.partition(".")[2])]
        if len(found) == 1:
            return found[0]
        if found:
            raise refusal(422, {"detail": f'"{collection}" is ambiguous', "hint": f"write {' or '.join(found)}"})
        words = self.collections + [name.partition(".")[2] for name in self.collections]
        near = difflib.get_close_matches(collection, words, n=1)
        hint = f'did you mean "{near[0]}"?' if near else "`sandlot check --names` lists them"
        raise refusal(422, {"detail": f'unknown collection "{collection}"', "hint": hint})

    def create(self, collection: str, fields: Mapping[str, Any] | None = None, /, **more: Any) -> Record:
        """Adds a record and returns it, with its id and the required fields that it lacked.

        In a built-in service it is made by a call of the person `by`, or else of the first who has an account there.
        """
        name, given = self.resolve(collection), {**(fields or {}), **more}
        if name in RECIPES and self._is_built_in(name):
            return create_by_call(self, name, given)
        return dict(self._ask("records", {"collection": name, "fields": given}))

    def _is_built_in(self, collection: str) -> bool:
        """A described service may have a built-in one's name. Only its records have `created_nth`."""
        try:
            self.eval(f"state.{collection}.exists(r, r.created_nth == 0)")
        except SandboxError as error:
            if error.code != "invalid":
                raise
            return True
        return False

    def inject(self, step: str | Mapping[str, Any], call: str | None = None, /, **args: Any) -> Any:
        """Runs a step and returns the service's reply: `inject(actor, call, **args)`, or one as YAML has it."""
        if isinstance(step, str) != (call is not None) or (call is None and args):
            raise TypeError("inject takes an actor, an operation and its arguments, or else one step")
        return self._ask("inject", step if call is None else {"as": step, "call": call, "args": args})

    def advance(self, by: Duration) -> None:
        self.inject({"advance": duration(by)})

    def fault(self, fault: Fault | None = None, /, **keys: Any) -> None:
        """Arms a fault: a `FaultRule`, a dict, or its keys."""
        self.inject({"fault": fault_document(fault, **keys)})

    def _find(
        self, view: str, collection: str, match: Match, fields: Mapping[str, Any], side: str = "after"
    ) -> Records:
        fields = fields_of(match, fields)
        subject = f"r.{side}" if view == "updated" else "r"
        terms = []
        for field, value in fields.items():
            place = select(subject, field)
            terms.append(f"({place} == null || true)" if callable(value) else f"{place} == {encode(value)}")
        source = f"{view}.{self.resolve(collection)}"
        found: Records = self.eval(f"{source}.filter(r, {' && '.join(terms)})" if terms else source)

        def passes(record: Record) -> bool:
            tests = (test(record.get(field)) for field, test in fields.items() if callable(test))
            return all(tests) and (not callable(match) or bool(match(record)))

        return [each for each in found if passes(each[side] if view == "updated" else each)]

    def list(self, collection: str, match: Match = None, /, **fields: Any) -> Records:
        """The records now, oldest first."""
        return self._find("state", collection, match, fields)

    def get(self, collection: str, match: Match = None, /, **fields: Any) -> Record | None:
        """The one record that matches now, or None."""
        found = self.list(collection, match, **fields)
        if len(found) > 1:
            raise LookupError(f"{len(found)} records of {collection} match, and `get` is for one")
        return found[0] if found else None

    def before(self, collection: str, match: Match = None, /, **fields: Any) -> Records:
        """The records when the agent started."""
        return self._find("before", collection, match, fields)

    def created(self, collection: str, match: Match = None, /, **fields: Any) -> Records:
        """What the agent created, in its first version, even if it is gone."""
        return self._find("created", collection, match, fields)

    def updated(self, collection: str, match: Match = None, /, **fields: Any) -> Records:
        """The agent's edits, each `{before, after}`. The match is on `after`."""
        return self._find("updated", collection, match, fields)

    def updated_from(self, collection: str, match: Match = None, /, **fields: Any) -> Records:
        """Like `updated`, but the match is on `before`."""
        return self._find("updated", collection, match, fields, "before")

    def deleted(self, collection: str, match: Match = None, /, **fields: Any) -> Records:
        """What the agent deleted, in its last version."""
        return self._find("deleted", collection, match, fields)

    def written(self, collection: str, match: Match = None, /, **fields: Any) -> Records:
        """Every version of every record that the agent created or edited."""
        return self._find("written", collection, match, fields)

    @property
    def outbox(self) -> Records:
        """The agent's writes in order, each `{seq, op, action, collection, resource, record, before, echoed}`."""
        return [write for write in self.writes if not write["echoed"]]

    @property
    def writes(self) -> Records:
        """The outbox, and the `echoed` records in which a service repeats what the agent wrote."""
        return builtins.list(self._ask("outbox", None))

    @property
    def calls(self) -> Records:
        """The agent's calls in order, reads and refusals too."""
        return builtins.list(self.eval("calls"))

    @property
    def answer(self) -> str:
        """What the agent printed, or what `run_agent` returned."""
        return str(self.eval("answer"))
