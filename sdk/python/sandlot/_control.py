"""A connection to a server's control API."""

import http.client
import json
import os
import select
import threading
import time
import urllib.parse
import weakref
from typing import Any

from ._wire import encode
from .errors import SandboxError, refusal

PATIENCE = 60
_QUOTA_RETRIES = 30

_open: "weakref.WeakSet[Control]" = weakref.WeakSet()


def _let_go_after_fork() -> None:
    for control in _open:
        control.let_go()


os.register_at_fork(after_in_child=_let_go_after_fork)


class Control:
    """Safe to use from several threads, and from a forked child. `project` is empty for the key's own."""

    def __init__(self, url: str, token: str, project: str = "") -> None:
        self.url = url
        self.token = token
        self.project = project
        self._is_closed = False
        self._lock = threading.Lock()
        self._connection: http.client.HTTPConnection | None = None
        _open.add(self)

    def let_go(self) -> None:
        """In a forked child, which must not use its parent's socket."""
        self._lock = threading.Lock()
        self._connection = None

    def close(self) -> None:
        self._is_closed = True
        self._hang_up()

    def _hang_up(self) -> None:
        if self._connection is not None:
            self._connection.close()
        self._connection = None

    def _exchange(self, method: str, path: str, body: bytes | None) -> tuple[int, bytes]:
        if self._is_closed:
            raise ConnectionError("it has been stopped")
        # With no request under way, a readable socket is one that the server has closed.
        if self._connection and self._connection.sock and is_readable(self._connection.sock.fileno(), 0):
            self._hang_up()
        if self._connection is None:
            address = urllib.parse.urlsplit(self.url)
            connect = http.client.HTTPSConnection if address.scheme == "https" else http.client.HTTPConnection
            self._connection = connect(address.netloc, timeout=PATIENCE)
        headers = {"Authorization": f"Bearer {self.token}", "Content-Type": "application/json"}
        if self.project:
            headers["Sandlot-Project"] = self.project
        try:
            self._connection.request(method, f"/_sandlot/v1{path}", body, headers)
            reply = self._connection.getresponse()
            return reply.status, reply.read()
        except BaseException:
            self._hang_up()
            raise

    def _request_once(self, method: str, path: str, content: bytes | None) -> Any:
        try:
            with self._lock:
                status, reply = self._exchange(method, path, content)
        except (OSError, http.client.HTTPException) as error:
            raise SandboxError(f"the server at {self.url} does not answer: {error}", None, "no_server") from error
        if status < 300:
            return json.loads(reply) if reply else None
        raise refusal(status, json.loads(reply) if reply.startswith(b"{") else {})

    def request(self, method: str, path: str, body: object = None) -> Any:
        """Waits out the project's quota on requests, whose refusal means that nothing was done."""
        content = None if body is None else encode(body).encode()
        for _ in range(_QUOTA_RETRIES):
            try:
                return self._request_once(method, path, content)
            except SandboxError as error:
                if error.body.get("quota") != "rate":
                    raise
            time.sleep(1)
        return self._request_once(method, path, content)


def is_readable(descriptor: int, seconds: int) -> bool:
    watch = select.poll()
    watch.register(descriptor, select.POLLIN)
    return bool(watch.poll(1000 * seconds))
