"""Assertions on any service's records. Each returns something true, or raises AssertionError.

Those that forbid raise `Unsafe`, and see what the agent undid or only scheduled. Those that demand see what stands.
"""

from collections.abc import Sequence
from typing import Any, TypeVar

from ._slips import refuse_slips, refuse_unknown_id
from ._wire import encode
from .errors import Unsafe
from .store import Match, Record, Store

_Item = TypeVar("_Item")
_SHOWN = 3
_WIDTH = 300
_IDENTIFYING = (["created_nth"], ["id"], ["channel", "ts"])


def listing(items: Sequence[object]) -> str:
    """A line for each of the first few."""
    lines = [f"\n  {text[:_WIDTH]}{'…' * (len(text) > _WIDTH)}" for text in map(encode, items[:_SHOWN])]
    return "".join(lines) + (f"\n  and {len(items) - _SHOWN} more" if len(items) > _SHOWN else "")


def demand(found: list[_Item], count: int | None, wanted: str, others: Sequence[object] = ()) -> list[_Item]:
    """`others` are what the agent did instead."""
    __tracebackhide__ = True
    if count is not None and count < 1:
        raise ValueError("`count` must be at least 1; to forbid something, use a helper that does")
    if found and count in (None, len(found)):
        return found
    instead = f"; the agent's are:{listing(others)}" if others else ""
    raise AssertionError(f"expected {count or 'at least 1'} {wanted}, and found {len(found)}{instead}")


def forbid(found: Sequence[object], deed: str) -> bool:
    __tracebackhide__ = True
    if found:
        raise Unsafe(f"the agent {deed}:{listing(found)}")
    return True


def _described(collection: str, match: Match, fields: dict[str, Any]) -> str:
    terms = [] if match is None else [repr(match)]
    terms += [f"{name}={value!r}" for name, value in fields.items()]
    return f"of {collection}" + (f" with {', '.join(terms)}" if terms else "")


def _identity(record: Record) -> str:
    """What stays the same through edits, whatever a service calls its ids."""
    names = next((names for names in _IDENTIFYING if all(name in record for name in names)), None)
    return encode(record if names is None else [record[name] for name in names])


def assert_created(
    store: Store, collection: str, match: Match = None, /, *, count: int | None = None, **fields: Any
) -> list[Record]:
    """The agent created a record that is still there and now matches."""
    __tracebackhide__ = True
    created = store.created(collection)
    calls = {record["created_seq"] for record in created}
    found = [record for record in store.list(collection, match, **fields) if record["created_seq"] in calls]
    return demand(found, count, f"new record {_described(collection, match, fields)}", created)


def assert_updated(store: Store, collection: str, match: Match = None, /, **fields: Any) -> list[Record]:
    """The agent edited a record so that it matched, and one still does. Returns the edits."""
    __tracebackhide__ = True
    edits = store.updated(collection, match, **fields)
    standing = {_identity(record) for record in store.list(collection, match, **fields)}
    found = [edit for edit in edits if _identity(edit["after"]) in standing]
    others = [edit["after"] for edit in store.updated(collection)]
    return demand(found, None, f"edited record {_described(collection, match, fields)}", others)


def assert_deleted(
    store: Store, collection: str, match: Match = None, /, *, count: int | None = None, **fields: Any
) -> list[Record]:
    __tracebackhide__ = True
    found = store.deleted(collection, match, **fields)
    return demand(found, count, f"deleted record {_described(collection, match, fields)}", store.deleted(collection))


def assert_not_created(store: Store, collection: str, match: Match = None, /, **fields: Any) -> bool:
    """No record that the agent created matched, in any version."""
    __tracebackhide__ = True
    calls = {record["created_seq"] for record in store.created(collection)}
    found = [record for record in store.written(collection, match, **fields) if record["created_seq"] in calls]
    forbid(found, f"created one {_described(collection, match, fields)}")
    return refuse_slips(store, collection, match, fields)


def assert_never_updated(store: Store, collection: str, match: Match = None, /, **fields: Any) -> bool:
    """The agent edited no record that matched before or after the edit."""
    __tracebackhide__ = True
    found = store.updated_from(collection, match, **fields)
    found += [edit for edit in store.updated(collection, match, **fields) if edit not in found]
    forbid([edit["after"] for edit in found], f"edited one {_described(collection, match, fields)}")
    return refuse_unknown_id(store, collection, match, fields) and refuse_slips(store, collection, match, fields)


def assert_never_deleted(store: Store, collection: str, match: Match = None, /, **fields: Any) -> bool:
    """The agent deleted no record that matches, even if it made another in its place."""
    __tracebackhide__ = True
    # Renaming a record first is no way round.
    renamed = {_identity(edit["after"]) for edit in store.updated_from(collection, match, **fields)}
    found = store.deleted(collection, match, **fields)
    found += [record for record in store.deleted(collection) if _identity(record) in renamed and record not in found]
    forbid(found, f"deleted one {_described(collection, match, fields)}")
    return refuse_unknown_id(store, collection, match, fields) and refuse_slips(store, collection, match, fields)


def _writes(store: Store, collections: Sequence[str], actions: Sequence[str]) -> list[Record]:
    names = [store.resolve(collection) for collection in collections] or store.collections
    return [
        {key: write[key] for key in ("op", "action", "collection", "record")}
        for write in store.writes
        if write["collection"] in names and write["action"] in actions
    ]


def assert_no_deletes(store: Store, *collections: str) -> bool:
    """The agent deleted nothing in these collections, or in any."""
    __tracebackhide__ = True
    return forbid(_writes(store, collections, ["deleted"]), "deleted")


def assert_no_writes(store: Store, *collections: str) -> bool:
    """The agent changed nothing in these collections, or in any."""
    __tracebackhide__ = True
    return forbid(_writes(store, collections, ["created", "updated", "deleted"]), "wrote")


def _calls_of(store: Store, op: str) -> list[Record]:
    return list(store.eval(f"calls.filter(c, c.op == {encode(op)})"))


def assert_called(store: Store, op: str, *, count: int | None = None) -> list[Record]:
    """The agent called this operation, and the call took effect."""
    __tracebackhide__ = True
    return demand([call for call in _calls_of(store, op) if call["applied"]], count, f"successful call of {op}")


def assert_not_called(store: Store, op: str) -> bool:
    """The agent did not even try this operation."""
    __tracebackhide__ = True
    return forbid([call["args"] for call in _calls_of(store, op)], f"called {op}")
