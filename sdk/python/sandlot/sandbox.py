"""Worlds for tests: a thin client of the control API."""

import contextlib
import os
import tempfile
import urllib.parse
from collections.abc import Callable, Iterable, Mapping
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING, Any

from . import _binary
from ._control import Control
from ._process import ServerProcess
from ._wire import Duration, duration, encode
from .errors import SandboxError, refusal
from .faults import Fault, fault_document
from .store import Record, Store

World = str | os.PathLike[str] | Mapping[str, Any]


def anchored(world: Mapping[str, Any]) -> dict[str, Any]:
    """The world with the files that it names found from the current folder, wherever it is written."""

    def anchor(section: Any, key: str) -> Any:
        path = section.get(key) if isinstance(section, Mapping) else None
        is_file = isinstance(path, str | os.PathLike) and os.path.isfile(path)
        return {**section, key: os.path.abspath(str(path))} if is_file else section

    document = dict(anchor(world, "extends"))
    if isinstance(services := world.get("services"), Mapping):
        document["services"] = {
            name: anchor(anchor(section, "openapi"), "policy") for name, section in services.items()
        }
    return document


class Server:
    """A server on a free loopback port. It ends with `close`, or with this process, however that ends.

    Its data folder is `.sandlot` in `directory`, or else a temporary one.
    """

    def __init__(self, directory: str | os.PathLike[str] | None = None) -> None:
        started = ServerProcess(None if directory is None else os.path.abspath(Path(directory, ".sandlot")))
        self._use(started, started.pid)

    @classmethod
    def connect(cls, url: str | None = None, token: str | None = None) -> "Server":
        """A server that is running already: by default SANDLOT_URL, with the key in SANDLOT_TOKEN.

        Closing it ends neither that server nor its worlds.
        """
        url = url or os.environ.get("SANDLOT_URL", "")
        token = token or os.environ.get("SANDLOT_TOKEN")
        if not url.startswith(("http://", "https://")) or not token:
            raise ValueError("give a server's http:// or https:// URL and a key, or set SANDLOT_URL and SANDLOT_TOKEN")
        server = cls.__new__(cls)
        server._use(Control(url.rstrip("/"), token, os.environ.get("SANDLOT_PROJECT", "")), None)
        return server

    def _use(self, control: Control, pid: int | None) -> None:
        self._control = control
        self.url = control.url
        self.token = control.token
        #: None unless it was started here.
        self.pid = pid

    def request(self, method: str, path: str, body: object = None) -> Any:
        """Any request of the control API. `path` is below /_sandlot/v1."""
        return self._control.request(method, path, body)

    def world(self, world: World = "acme", *, seed: int = 1) -> "Sandbox":
        """A new world, from a starter's name, a world file or a world document."""
        if isinstance(world, Mapping):
            with tempfile.TemporaryDirectory(prefix="sandlot-python-") as folder:
                file = Path(folder, "world.json")
                file.write_text(encode(anchored(world)), encoding="utf-8")
                return self.world(file, seed=seed)
        if isinstance(world, str) and not set(world) & set("./"):
            return Sandbox(self, self.request("POST", "/worlds", {"world": world, "seed": seed}))
        # The server reads no file, so the binary folds them into one document and sends that.
        contact = {"SANDLOT_URL": self.url, "SANDLOT_TOKEN": self.token, "SANDLOT_PROJECT": self._control.project}
        made = _binary.run("world", "new", os.path.abspath(world), "--seed", str(seed), env=contact)
        return Sandbox(self, self.request("GET", f"/worlds/{made.strip()}"))

    def close(self) -> None:
        self._control.close()

    def __enter__(self) -> "Server":
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


class Sandbox:
    """One world on a server. A refusal raises `SandboxError`."""

    def __init__(self, server: Server, description: Mapping[str, Any]) -> None:
        """For `Sandbox.starter`, `Sandbox.open`, `Server.world` and `fork`."""
        self.server = server
        self.id: str = description["id"]
        #: The server's root. With one of this world's tokens, a vendor's own paths work below it.
        self.url = server.url
        #: The variables that point an agent at this world.
        self.env: dict[str, str] = dict(description["env"])
        #: For each further variable that must name a file, that file's text.
        self.files: dict[str, str] = dict(description.get("files", {}))
        #: The agent's `url` and `token` for each service.
        self.services: dict[str, dict[str, str]] = dict(description["services"])
        #: The records, as a scenario's functions and the assert helpers see them.
        self.store = Store(self._answer)
        self._owns_server = False
        self._allowed_unsupported: list[str] = []

    @classmethod
    def open(cls, world: World, directory: str | os.PathLike[str] | None = None, *, seed: int = 1) -> "Sandbox":
        """Starts a server with one world. Closing the sandbox stops the server, and so ends its forks."""
        server = Server(directory)
        try:
            sandbox = server.world(world, seed=seed)
        except BaseException:
            server.close()
            raise
        sandbox._owns_server = True
        return sandbox

    @classmethod
    def starter(
        cls, name: str = "acme", directory: str | os.PathLike[str] | None = None, *, seed: int = 1
    ) -> "Sandbox":
        """`open` for one of `starters()`."""
        return cls.open(name, directory, seed=seed)

    def request(self, method: str, path: str = "", body: object = None) -> Any:
        """Any request of the control API. `path` is below /_sandlot/v1/worlds/ID."""
        return self.server.request(method, f"/worlds/{self.id}{path}", body)

    def _read(self, path: str, query: Mapping[str, object] | None = None, *, strict: bool = True) -> Any:
        """With `strict`, it raises once Sandlot has not answered a call as the vendor would have."""
        terms = {"allow_unsupported": self._allowed_unsupported or ""} if strict else {}
        return self.request("GET", f"{path}?{urllib.parse.urlencode({**(query or {}), **terms}, doseq=True)}")

    def _require_fit_to_judge(self) -> None:
        self._read("/calls", {"limit": 1})

    def _require_fit_unless_gone(self) -> None:
        """For the end of a test, which may have read nothing through this object."""
        try:
            self._require_fit_to_judge()
        except SandboxError as error:
            # With these, the world, its key or its server is gone. An outage that still lasts is not among them.
            if error.status not in (None, 401, 403, 404):
                raise

    def _answer(self, question: str, body: Any) -> Any:
        if question == "eval":
            body = {**body, "allow_unsupported": self._allowed_unsupported}
        if question == "outbox":
            return self._read("/outbox")["writes"]
        reply = self.request("POST", f"/{question}", body)
        return reply if question == "inject" else reply["value" if question == "eval" else "record"]

    @property
    def now(self) -> str:
        """The world's time, in RFC 3339."""
        return str(self.request("GET")["now"])

    def token(self, actor: str = "agent", service: str | None = None, scopes: Iterable[str] | None = None) -> str:
        """A token of a person's or the agent's. The service is Slack if the world has it, or else its only one."""
        if service is None:
            if "slack" not in self.services and len(self.services) > 1:
                raise refusal(422, {"detail": f"name the service: {', '.join(self.services)}"})
            service = "slack" if "slack" in self.services else next(iter(self.services))
        body: dict[str, Any] = {"service": service, "as": actor}
        if scopes is not None:
            body["scopes"] = [scopes] if isinstance(scopes, str) else list(scopes)
        return str(self.request("POST", "/tokens", body)["token"])

    def token_source(self, agent: str = "agent") -> Callable[[], str]:
        """A function that gives a ledger's agent, by name or URI, a token that lasts a day from the world's present."""
        return lambda: self.token(agent, "ledger")

    def agent_uri(self, agent: str = "agent") -> str:
        """The URI of a ledger's agent. `agent` stands for the first."""
        # Not through the store, which refuses after an unsupported call.
        pairs = self.request("POST", "/eval", {"expr": "state.ledger.agents.map(each, [each.name, each.uri])"})
        uris = dict(pairs["value"])
        if uri := self.env["LEDGER_AGENT"] if agent == "agent" else uris.get(agent):
            return str(uri)
        raise refusal(404, {"detail": f'the ledger has no agent "{agent}"', "hint": f"it has: {', '.join(uris)}"})

    def advance(self, by: Duration | datetime) -> str:
        """Moves the clock by a duration, or to a `datetime`, and returns the new time."""
        body = {"to": by} if isinstance(by, datetime) else {"by": duration(by)}
        return str(self.request("POST", "/advance", body)["now"])

    def inject(self, step: str | Mapping[str, Any], call: str | None = None, /, **args: Any) -> Any:
        """Runs a step, which is never the agent's: `inject(actor, call, **args)`, or one as YAML has it."""
        return self.store.inject(step, call, **args)

    def fault(self, fault: Fault | None = None, /, **keys: Any) -> None:
        """Arms a fault: a `FaultRule`, a dict, or its keys."""
        self.request("POST", "/faults", fault_document(fault, **keys))

    def allow_unsupported(self, *operations: str) -> None:
        """Operations, or globs of them, whose `sandlot_unsupported` does not make reads, `reset` and `close` raise."""
        self._allowed_unsupported += operations

    def snapshot(self) -> str:
        """Remembers the world as it is, and returns an id for `reset`, `fork` and `diff`."""
        return str(self.request("POST", "/snapshots", {})["id"])

    def reset(self, snapshot: str | None = None, *, strict: bool = True) -> None:
        """Goes back to a snapshot or to the start. Tokens and URLs stay valid.

        Then it raises if the world that it left proved nothing, as a read would have, unless `strict` is false.
        """
        try:
            if strict:
                self._require_fit_to_judge()
        finally:
            self.request("POST", "/reset", {} if snapshot is None else {"snapshot": snapshot})

    def fork(self, snapshot: str | None = None, *, at_call: int | None = None) -> "Sandbox":
        """An independent copy, with its own tokens: of now, of a snapshot, or of just after a journal entry."""
        point = {key: value for key, value in (("snapshot", snapshot), ("at_call", at_call)) if value is not None}
        copy = Sandbox(self.server, self.request("POST", "/fork", point))
        copy.allow_unsupported(*self._allowed_unsupported)
        return copy

    def state(self) -> dict[str, dict[str, list[Record]]]:
        """Every record, by service and collection."""
        return dict(self._read("/state")["state"])

    def digest(self) -> str:
        """A hash of the records and the journal."""
        return str(self.request("GET", "/state")["digest"])

    def calls(self, after: int = 0, *, strict: bool = True) -> list[Record]:
        """The journal after a `seq`: everyone's entries. The agent's have `by_agent`.

        With `strict=False` it also reads a world that proves nothing, to see what went wrong.
        """
        page: dict[str, Any] = {"next": after}
        entries: list[Record] = []
        while page["next"] is not None:
            page = self._read("/calls", {"after": page["next"]}, strict=strict)
            entries += page["calls"]
        return entries

    def diff(self, snapshot: str | None = None) -> dict[str, Any]:
        """What was `created`, `updated` and `deleted` since a snapshot or the start."""
        return dict(self._read("/diff", {} if snapshot is None else {"from": snapshot}))

    def eval(self, expression: str) -> Any:
        """The value of a CEL expression over all that a check sees."""
        return self.store.eval(expression)

    def report(self, name: str = "activity") -> dict[str, Any]:
        """A report's `text` and `data`."""
        return dict(self._read(f"/reports/{urllib.parse.quote(name, safe='')}"))

    def close(self, *, strict: bool = True) -> None:
        """Deletes the world, or stops the server if it was started for this one.

        Then it raises if the world proves nothing, as a read would have, unless `strict` is false.
        """
        try:
            if strict:
                self._require_fit_unless_gone()
        finally:
            self._discard()

    def _discard(self) -> None:
        if self._owns_server:
            self.server.close()
            return
        # A world that is gone, or whose server is, needs no deleting.
        with contextlib.suppress(SandboxError):
            self.request("DELETE")

    def __enter__(self) -> "Sandbox":
        return self

    def __exit__(self, raised: object = None, *_: object) -> None:
        self.close(strict=raised is None)

    # Hidden from type checkers, which would take any name for an attribute.
    if not TYPE_CHECKING:

        def __getattr__(self, name: str) -> Any:
            if not name.startswith("_") and hasattr(Store, name):
                raise AttributeError(f"a sandbox has no `{name}`, but its store has: use `sandbox.store` in its place")
            return object.__getattribute__(self, name)

    def __repr__(self) -> str:
        return f"<Sandbox {self.id} at {self.url}>"
