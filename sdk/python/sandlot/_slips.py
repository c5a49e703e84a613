"""Finds the misspelt values with which a helper that forbids would pass for ever."""

import re
from collections.abc import Mapping
from typing import Any

from ._wire import encode
from .store import Match, Store, fields_of, select

_SHORTEST = 5


def _is_one_slip_apart(left: str, right: str) -> bool:
    """By one character more, less or other, or by two that changed places."""
    while left and right and left[0] == right[0]:
        left, right = left[1:], right[1:]
    while left and right and left[-1] == right[-1]:
        left, right = left[:-1], right[:-1]
    return max(len(left), len(right)) <= 1 or (len(left) == 2 and left == right[::-1])


def _is_near(given: str, known: str) -> bool:
    given, known = given.strip().casefold(), known.strip().casefold()
    unpadded = [re.sub(r"(?<!\d)0+(?=\d)", "", each) for each in (given, known)]
    if unpadded[0] == unpadded[1]:
        return True
    # "Invoice 2" is no slip for "Invoice 1".
    differ_in_numbers = re.sub(r"\d", "", given) == re.sub(r"\d", "", known)
    return len(known) >= _SHORTEST and not differ_in_numbers and _is_one_slip_apart(given, known)


def refuse_slips(store: Store, collection: str, match: Match, fields: Mapping[str, Any]) -> bool:
    """Raises for a text that no record has, but that is nearly one which the world started with."""
    name = store.resolve(collection)
    for field, value in fields_of(match, fields).items():
        if callable(value):
            continue
        is_held = store.eval(f"before.{name}.exists(r, {select('r', field)} == {encode(value)})", strict=True)
        if is_held or not isinstance(value, str):
            continue
        known = (record.get(field) for record in store.before(name))
        near = next((each for each in known if isinstance(each, str) and _is_near(value, each)), None)
        if near is not None and not (store.list(name, {field: value}) or store.written(name, {field: value})):
            raise LookupError(
                f"no record of {name} has the {field} {value!r}: did you mean {near!r}? If not, give a function"
            )
    return True


def refuse_unknown_id(store: Store, collection: str, match: Match, fields: Mapping[str, Any]) -> bool:
    """Raises for the id of a record that never was."""
    guarded = fields_of(match, fields).get("id")
    views = (store.list, store.before, store.written, store.deleted)
    if isinstance(guarded, str | int) and not any(view(collection, guarded) for view in views):
        raise LookupError(f"there never was one of {collection} with {guarded!r}")
    return True
