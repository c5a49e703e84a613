"""A `sandlot serve` of this process's own, and a connection to its control API."""

import contextlib
import http.client
import json
import os
import secrets
import select
import subprocess
import tempfile
import threading
import urllib.parse
import weakref
from typing import Any

from . import _binary
from ._wire import encode
from .errors import SandboxError, refusal

_PATIENCE = 60

_running: "weakref.WeakSet[ServerProcess]" = weakref.WeakSet()


def _let_go_after_fork() -> None:
    for server in _running:
        server.let_go()


os.register_at_fork(after_in_child=_let_go_after_fork)


def _stop(process: "subprocess.Popen[bytes]", owned: contextlib.ExitStack) -> None:
    with owned, process:
        process.terminate()
        try:
            process.wait(_PATIENCE)
        except subprocess.TimeoutExpired:
            process.kill()


class ServerProcess:
    """The server ends when its standard input does. Only this process holds that pipe, so it cannot outlive it."""

    def __init__(self, data: str | None) -> None:
        with contextlib.ExitStack() as owned:
            data = data or owned.enter_context(tempfile.TemporaryDirectory(prefix="sandlot-python-"))
            errors = owned.enter_context(tempfile.TemporaryFile())
            inherited = {name: value for name, value in os.environ.items() if not name.startswith("SANDLOT_")}
            try:
                self._process = subprocess.Popen(
                    [_binary.find(), "serve", "--json", "--port", "0", "--data", data, "--until-stdin-closes"],
                    env={**inherited, "SANDLOT_TOKEN_SECRET": secrets.token_hex(32)},
                    stdin=subprocess.PIPE,
                    stdout=subprocess.PIPE,
                    stderr=errors,
                    # Ctrl-C is for the tests, whose clean-up still needs the server.
                    start_new_session=True,
                )
            except OSError as error:
                raise SandboxError(f"cannot run sandlot: {error}", None, "no_binary") from error
            self.stop = weakref.finalize(self, _stop, self._process, owned.pop_all())
        self._lock = threading.Lock()
        self._connection: http.client.HTTPConnection | None = None
        _running.add(self)
        try:
            contact = json.loads(self._first_line())
            self.url: str = contact["url"]
            self.token: str = contact["token"]
        except (ValueError, LookupError, TypeError):
            cause = os.pread(errors.fileno(), 4096, 0).decode(errors="replace").strip()
            self.stop()
            raise SandboxError(f"the server did not start: {cause or 'it said nothing'}", None, "no_server") from None

    @property
    def pid(self) -> int:
        return self._process.pid

    def _first_line(self) -> bytes:
        assert self._process.stdout is not None
        return self._process.stdout.readline() if _is_readable(self._process.stdout.fileno(), _PATIENCE) else b""

    def let_go(self) -> None:
        """In a forked child, which may use the server but must neither keep it alive nor stop it."""
        self.stop.detach()
        self._lock = threading.Lock()
        self._connection = None
        if self._process.stdin is not None:
            self._process.stdin.close()

    def close(self) -> None:
        self._hang_up()
        self.stop()

    def _hang_up(self) -> None:
        if self._connection is not None:
            self._connection.close()
        self._connection = None

    def _exchange(self, method: str, path: str, body: bytes | None) -> tuple[int, bytes]:
        if self._process.returncode is not None:
            raise ConnectionError("it has been stopped")
        # With no request under way, a readable socket is one that the server has closed.
        if self._connection and self._connection.sock and _is_readable(self._connection.sock.fileno(), 0):
            self._hang_up()
        if self._connection is None:
            self._connection = http.client.HTTPConnection(urllib.parse.urlsplit(self.url).netloc, timeout=_PATIENCE)
        headers = {"Authorization": f"Bearer {self.token}", "Content-Type": "application/json"}
        try:
            self._connection.request(method, f"/_sandlot/v1{path}", body, headers)
            reply = self._connection.getresponse()
            return reply.status, reply.read()
        except BaseException:
            self._hang_up()
            raise

    def request(self, method: str, path: str, body: object = None) -> Any:
        content = None if body is None else encode(body).encode()
        try:
            with self._lock:
                status, reply = self._exchange(method, path, content)
        except (OSError, http.client.HTTPException) as error:
            raise SandboxError(f"the server at {self.url} does not answer: {error}", None, "no_server") from error
        if status < 400:
            return json.loads(reply) if reply else None
        raise refusal(status, json.loads(reply) if reply.startswith(b"{") else {})


def _is_readable(descriptor: int, seconds: int) -> bool:
    watch = select.poll()
    watch.register(descriptor, select.POLLIN)
    return bool(watch.poll(1000 * seconds))
