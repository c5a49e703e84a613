"""Scenarios that `sandlot run` finds in .py files."""

import inspect
import sys
from collections.abc import Callable, Iterable, Mapping
from types import FrameType
from typing import Any

from ._places import PACKAGE
from ._wire import Duration, duration
from .faults import Fault, fault_document
from .sandbox import World
from .scorecard import Scorecard
from .store import Store

#: While `sandlot run` imports a file: told of each scenario, so that one which no name holds is not lost.
watchers: list[Callable[["Scenario"], None]] = []


def _callers() -> list[FrameType]:
    frames = []
    frame: FrameType | None = sys._getframe(1)
    while frame is not None:
        if frame.f_code.co_filename != __file__:
            frames.append(frame)
        frame = frame.f_back
    return frames


class Scenario:
    """A scenario, any part of which may be a function. Further keywords are the keys of a YAML scenario.

    `seed_fn(store)` runs after the world's set-up, and its writes are not the agent's. `run_agent(base_url, spec)` is
    the agent, in a process of its own; without it, the agent is the project's. `grade(store)` returns a `Scorecard`.
    `spec_id` stands for a world with that registered description as the service `api`.
    """

    def __init__(
        self,
        name: str,
        description: str = "",
        world: World | None = None,
        seed_fn: Callable[[Store], object] | None = None,
        run_agent: Callable[[str, dict[str, Any]], object] | None = None,
        grade: Callable[[Store], Scorecard] | None = None,
        *,
        spec_id: str | None = None,
        faults: Iterable[Fault] = (),
        timeout: Duration | None = None,
        **keys: Any,
    ) -> None:
        if not isinstance(name, str):
            raise TypeError(f"a scenario's name is a string, and this is a {type(name).__name__}")
        if world is not None and spec_id is not None:
            raise ValueError("give `world` or `spec_id`, not both")
        for key, function in (("seed_fn", seed_fn), ("run_agent", run_agent), ("grade", grade)):
            if function is not None and not callable(function):
                raise TypeError(f"`{key}` takes a function, and this is a {type(function).__name__}")
        if inspect.isgeneratorfunction(seed_fn):
            raise TypeError("`seed_fn` cannot be a generator, whose body would never run")
        agent = keys.get("agent")
        if run_agent is not None and agent is not None and (not isinstance(agent, Mapping) or "command" in agent):
            raise ValueError("give `run_agent` or the agent's command, not both")
        self.name = name
        self.description = description
        self.world = world
        self.seed_fn = seed_fn
        self.run_agent = run_agent
        self.grade = grade
        self.spec_id = spec_id
        self.faults = list(faults)
        self.timeout = timeout
        self.keys = keys

        callers = _callers()
        top = next((frame for frame in callers if frame.f_code.co_name == "<module>"), callers[0])
        #: The file and line of the top-level statement that made it.
        self.origin = (top.f_code.co_filename, top.f_lineno)
        self._is_handmade = not callers[0].f_code.co_filename.startswith(PACKAGE)
        self._variants: list[Scenario] = []
        for watcher in watchers:
            watcher(self)

    @classmethod
    def from_dict(cls, document: Mapping[str, Any]) -> "Scenario":
        """From what a YAML scenario holds, with a `name`."""
        return cls(**document)

    def replace(self, **changes: Any) -> "Scenario":
        """A copy with some arguments changed. Under the same name, it runs in place of this one."""
        names = ("name", "description", "world", "seed_fn", "run_agent", "grade", "spec_id", "faults", "timeout")
        variant = Scenario(**{**{name: getattr(self, name) for name in names}, **self.keys, **changes})
        self._variants.append(variant)
        return variant

    def to_dict(self) -> dict[str, Any]:
        """All but its functions, as a YAML scenario holds it."""
        document = {"name": self.name, "description": self.description}
        document.update((key, value) for key, value in self.keys.items() if value is not None)
        world = self.world if self.spec_id is None else {"services": {"api": {"spec_id": self.spec_id}}}
        more: dict[str, Any] = {} if world is None else {"world": world}
        if self.faults:
            more["faults"] = [fault_document(fault) for fault in self.faults]
        if self.timeout is not None:
            agent = self.keys.get("agent") or {}
            settings = agent if isinstance(agent, Mapping) else {"command": agent}
            more["agent"] = {**settings, "timeout": duration(self.timeout)}
        return {**document, **more}

    def __repr__(self) -> str:
        return f"<Scenario {self.name}>"
