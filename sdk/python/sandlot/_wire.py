"""Python's values as Sandlot's files and API spell them."""

import json
import os
from collections.abc import Mapping
from datetime import date, datetime, timedelta, timezone

Duration = str | float | timedelta


def duration(value: Duration) -> str:
    """A number is seconds."""
    if isinstance(value, str):
        return value
    return f"{round(1000 * (value.total_seconds() if isinstance(value, timedelta) else value))}ms"


def _plain(value: object) -> object:
    if isinstance(value, timedelta):
        return duration(value)
    if isinstance(value, datetime) and value.tzinfo is None:
        return value.replace(tzinfo=timezone.utc).isoformat()
    if isinstance(value, date):
        return value.isoformat()
    if isinstance(value, os.PathLike):
        return os.fspath(value)
    if isinstance(value, Mapping):
        return dict(value)
    raise TypeError(f"Sandlot takes JSON's values, and this is a {type(value).__name__}")


def encode(value: object) -> str:
    """One line of JSON. A time without a zone is UTC."""
    return json.dumps(value, default=_plain, ensure_ascii=False, allow_nan=False)
