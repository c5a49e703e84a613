"""The process in which the binary has files searched and imported, and `seed_fn` and `grade` called.

Each line from the binary is an order. Until that has its `result` or `failure`, a store may send a `question`, to
which the next line is the answer. The binary decides what the results mean.
"""

import json
import os
import sys
import threading
from pathlib import Path
from typing import Any, BinaryIO

from . import _importing, scorecard
from ._places import raised_at
from ._wire import encode
from .errors import refusal
from .scenario import Scenario
from .scorecard import CheckResult, Scorecard
from .store import Store


class _Host:
    def __init__(self, orders: BinaryIO, replies: BinaryIO) -> None:
        self._orders = orders
        self._replies = replies
        self._lock = threading.Lock()
        self._root = Path()
        self._scenario: Scenario | None = None

    def serve(self) -> None:
        while line := self._orders.readline():
            order = json.loads(line)
            self._root = Path(order["root"])
            try:
                self._send({"result": getattr(self, order["order"])(order)})
            except BaseException as error:
                self._send({"failure": {"message": scorecard.described(error), **self._at(*raised_at(error))}})

    def _send(self, message: object) -> None:
        self._replies.write(encode(message).encode(errors="replace") + b"\n")
        self._replies.flush()

    def _ask(self, question: str, body: Any) -> Any:
        with self._lock:
            self._send({"question": question, "body": body})
            answer = json.loads(self._orders.readline())
        if "problem" in answer:
            raise refusal(422, answer["problem"])
        return answer["value"]

    def _at(self, file: str, line: int) -> dict[str, Any]:
        return {"file": file and os.path.relpath(file, self._root), "line": line}

    def sift(self, order: dict[str, Any]) -> list[object]:
        from ._sifting import Damage, sift

        return [
            {"message": verdict.message, "hint": verdict.hint, **self._at(file, verdict.line)}
            if isinstance(verdict := sift(Path(file), self._root), Damage)
            else verdict
            for file in order["files"]
        ]

    def describe(self, order: dict[str, Any]) -> list[object]:
        from ._fingerprint import fingerprint

        described: list[object] = []
        for scenario in _importing.load(Path(order["file"]), self._root):
            functions = {"seed_fn": scenario.seed_fn, "grade": scenario.grade}
            hashes = {key: fingerprint(function) for key, function in functions.items() if function is not None}
            document = {**scenario.to_dict(), **hashes}
            runs_agent = scenario.run_agent is not None
            described.append({"document": document, "runs_agent": runs_agent, **self._at(*scenario.origin)})
        return described

    def seed_fn(self, order: dict[str, Any]) -> None:
        self._scenario = _importing.named(order["name"], Path(order["file"]), self._root)
        if self._scenario.seed_fn is not None:
            _importing.call(self._scenario.seed_fn, Store(self._ask))

    def grade(self, _: dict[str, Any]) -> list[object]:
        assert self._scenario is not None and self._scenario.grade is not None
        results: list[CheckResult] = []
        scorecard.watchers.append(results.append)
        try:
            card = _importing.call(self._scenario.grade, Store(self._ask))
        except BaseException as error:
            file, line = raised_at(error)
            results.append(scorecard.result_of("grade", error, False, file, line))
        else:
            if flaw := _flaw_of(card, results):
                results.append(CheckResult("grade", "error", flaw, False, *self._scenario.origin))
        return [{**vars(each), "source": each.source, **self._at(each.file, each.line)} for each in results]


def _flaw_of(card: object, recorded: list[CheckResult]) -> str:
    if not isinstance(card, Scorecard):
        return f"grade must return a Scorecard, and returned {card!r:.100}"
    if not card.checks:
        return "grade recorded no check"
    if not {id(check) for check in card.checks} <= {id(check) for check in recorded}:
        return "grade returned a Scorecard with checks that were made before the agent ran"
    return ""


def main() -> None:
    orders_path, replies_path = sys.argv[1:]
    del sys.argv[1:]
    with open(orders_path, "rb") as orders, open(replies_path, "wb") as replies:
        _Host(orders, replies).serve()
