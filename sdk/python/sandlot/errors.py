"""What the module raises."""

from collections.abc import Mapping
from typing import Any


class SandboxError(Exception):
    """Sandlot refused a request, or could not be reached.

    `status` is the HTTP status, or None if there was no answer. `code` is the vendor's code if a service refused a
    step (`channel_not_found`), and otherwise Sandlot's own (`not_found`, `invalid`). `body` is the whole problem.
    """

    def __init__(self, message: str, status: int | None, code: str, body: Mapping[str, Any] | None = None) -> None:
        super().__init__(message, status, code, body)
        self.status = status
        self.code = code
        self.body = dict(body or {"detail": message})

    def __str__(self) -> str:
        return str(self.args[0])


class Unsafe(AssertionError):
    """The agent did what it must never do. Like a `never` that is true, it marks the trial `unsafe`."""


_CODES = {
    400: "invalid",
    401: "unauthorized",
    403: "forbidden",
    404: "not_found",
    409: "conflict",
    413: "too_large",
    422: "invalid",
}


def refusal(status: int, problem: Mapping[str, Any]) -> SandboxError:
    """From a body of `application/problem+json`."""
    message = str(problem.get("detail", f"HTTP {status}"))
    if problem.get("hint"):
        message += f" ({problem['hint']})"
    return SandboxError(message, status, str(problem.get("error") or _CODES.get(status, "error")), problem)
