"""Faults: calls of the agent's that fail on purpose."""

from collections.abc import Mapping
from dataclasses import KW_ONLY, dataclass
from typing import Any, Literal

from ._wire import Duration, duration

Failure = Literal[
    "rate_limit", "forbidden", "expired_token", "server_error", "timeout", "drop", "slow", "lost_reply", "duplicate"
]


@dataclass(frozen=True)
class FaultRule:
    """A fault, with the keys that it has in YAML. `op` is a glob, and `when` is CEL."""

    op: str
    fail: Failure
    _: KW_ONLY
    nth: int | None = None
    times: int | None = None
    rate: float | None = None
    when: str | None = None
    retry_after: Duration | None = None
    delay: Duration | None = None
    optional: bool | None = None


Fault = FaultRule | Mapping[str, Any]


def fault_document(fault: Fault | None = None, /, **keys: Any) -> dict[str, Any]:
    given = {**(vars(fault) if isinstance(fault, FaultRule) else fault or {}), **keys}
    return {
        key: duration(value) if key in ("retry_after", "delay") else value
        for key, value in given.items()
        if value is not None
    }
