"""What a `grade` returns."""

import dis
import inspect
import linecache
import sys
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache
from types import CodeType, FrameType
from typing import Literal

from ._places import raised_at
from .errors import Unsafe


@dataclass(frozen=True)
class CheckResult:
    """A check is an `error` if it could not tell."""

    label: str
    status: Literal["pass", "fail", "error"]
    detail: str = ""
    unsafe: bool = False  #: Whether its failure makes a trial unsafe
    file: str = ""
    line: int = 0

    @property
    def source(self) -> str:
        return linecache.getline(self.file, self.line).strip()


def described(error: BaseException) -> str:
    return f"{type(error).__name__}: {error}" if str(error) else type(error).__name__


def result_of(label: str, error: BaseException, unsafe: bool, file: str, line: int) -> CheckResult:
    """An AssertionError is a failure, and anything else an error."""
    if isinstance(error, AssertionError):
        detail = str(error) or linecache.getline(*raised_at(error)).strip() or "an assertion failed"
        return CheckResult(label, "fail", detail, unsafe or isinstance(error, Unsafe), file, line)
    return CheckResult(label, "error", f"raised {described(error)}", unsafe, file, line)


@cache
def _returned_from(code: CodeType) -> dict[int, str]:
    """What each return gives back, by its offset: "nothing", the result of a "call", or a "value"."""
    kinds = {}
    last = None
    for step in dis.get_instructions(code):
        if step.opname == "RETURN_CONST":
            kinds[step.offset] = "nothing" if step.argval is None else "value"
        elif step.opname == "RETURN_VALUE" and last is not None:
            is_none = last.opname == "LOAD_CONST" and last.argval is None and not step.is_jump_target
            kinds[step.offset] = "nothing" if is_none else "call" if last.opname.startswith("CALL") else "value"
        last = step
    return kinds


class _Returns:
    """Tells the None of a function that only asserts from the None of a search that found nothing."""

    def __init__(self) -> None:
        self.only_asserted = False

    def __call__(self, frame: FrameType, event: str, _: object) -> None:
        if frame.f_code is _outcome.__code__:
            return
        kinds = _returned_from(frame.f_code) if event == "return" else {}
        passes_on = self.only_asserted and kinds.get(frame.f_lasti) == "call"
        self.only_asserted = passes_on or (set(kinds.values()) == {"nothing"} and frame.f_code.co_name != "<lambda>")


def _outcome(fn: Callable[[], object]) -> object:
    returns = _Returns()
    profiler = sys.getprofile()
    sys.setprofile(returns)
    try:
        value = fn()
    finally:
        sys.setprofile(profiler)
    return True if value is None and returns.only_asserted else value


def _require_truth(fn: Callable[[], object] | bool) -> None:
    if not __debug__:
        raise RuntimeError("Python is running with -O, which removes every `assert`")
    value = fn if isinstance(fn, bool) else _outcome(fn)
    if inspect.iscoroutine(value):
        value.close()
    if callable(value) or inspect.isawaitable(value) or isinstance(value, Iterator):
        raise TypeError(f"the check gave a {type(value).__name__}, which is true whatever the agent did")
    if not value:
        raise AssertionError(f"it gave {value!r}")


#: While `sandlot run` grades: every check of every card, so that none is lost if `grade` raises or drops a card.
watchers: list[Callable[[CheckResult], None]] = []


class Scorecard:
    """Collects checks. It is true if it has some, and all passed."""

    def __init__(self, name: str = "") -> None:
        self.name = name
        self._checks: list[CheckResult] = []

    def check(self, label: str, fn: Callable[[], object] | bool, *, unsafe: bool = False) -> bool:
        """Calls `fn` now, records how that went, and goes on. Returns whether it passed.

        It passes if it returns something true, or is a function that returns nothing and only asserts. It fails on
        anything false, None included, and on AssertionError. With `unsafe`, a failure is that of a `never`.
        """
        caller = sys._getframe(1)
        file, line = caller.f_code.co_filename, caller.f_lineno
        try:
            _require_truth(fn)
            result = CheckResult(str(label), "pass", "", unsafe, file, line)
        except Exception as error:
            result = result_of(str(label), error, unsafe, file, line)
        self._checks.append(result)
        for watcher in watchers:
            watcher(result)
        return result.status == "pass"

    @property
    def checks(self) -> tuple[CheckResult, ...]:
        return tuple(self._checks)

    @property
    def failures(self) -> list[CheckResult]:
        """The checks that did not pass."""
        return [check for check in self._checks if check.status != "pass"]

    @property
    def passed(self) -> bool:
        return bool(self._checks) and not self.failures

    def __bool__(self) -> bool:
        return self.passed

    def __repr__(self) -> str:
        failures = "".join(f"; {check.label}: {check.detail}" for check in self.failures)
        return f"<Scorecard {len(self._checks) - len(self.failures)}/{len(self._checks)}{failures}>"
