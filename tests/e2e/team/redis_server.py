"""A real Redis from Debian's package on a free loopback port, and a relay that loses its replies."""

import contextlib
import select
import shutil
import socket
import subprocess
import threading

import pytest
from background import until


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as free:
        return free.getsockname()[1]


class Redis:
    """Running from its construction, with an append-only file in `folder`. `options` are redis-server's."""

    def __init__(self, folder, *options):
        if not shutil.which("redis-server"):
            pytest.fail("Redis is not installed: run scripts/setup.sh")
        self.folder = folder
        self.port = free_port()
        self.url = f"redis://127.0.0.1:{self.port}"
        self.options = options
        self.process = None
        self.start()

    def start(self):
        """Returns once it has loaded its data. It keeps its port."""
        self.process = subprocess.Popen(
            # Only the process is killed here, and what it has written outlives that without a wait for the disk.
            [
                *("redis-server", "--bind", "127.0.0.1", "--port", str(self.port), "--dir", self.folder),
                *("--save", "", "--appendonly", "yes", "--appendfsync", "no", "--logfile", "log", *self.options),
            ]
        )
        until(self._is_ready)

    def _is_ready(self):
        assert self.process.poll() is None, (self.folder / "log").read_text()
        with contextlib.suppress(OSError, RuntimeError):
            return self("PING") == "PONG"
        return False

    def kill(self):
        self.process.kill()
        self.process.wait()

    @contextlib.contextmanager
    def forgetting(self, backup):
        """At the end it restarts without what was written meanwhile."""
        shutil.copytree(self.folder, backup)
        yield
        self.kill()
        self.folder = backup
        self.start()

    def __call__(self, *words):
        """The reply to one command of the default user. An error is raised, but for the want of a password."""
        with socket.create_connection(("127.0.0.1", self.port), 15) as link, link.makefile("rb") as replies:
            parts = [word if isinstance(word, bytes) else str(word).encode() for word in words]
            link.sendall(b"*%d\r\n" % len(parts) + b"".join(b"$%d\r\n%b\r\n" % (len(part), part) for part in parts))
            return read_reply(replies)

    def keys(self, pattern="*"):
        return sorted(self("KEYS", pattern))


def read_reply(replies):
    line = replies.readline().decode().rstrip()
    kind, rest = line[:1], line[1:]
    if kind in ("-", ""):
        if rest.startswith("NOAUTH"):
            return "PONG"
        raise RuntimeError(rest)
    if kind == "+":
        return rest
    if kind == ":":
        return int(rest)
    if rest == "-1":
        return None
    if kind == "*":
        return [read_reply(replies) for _ in range(int(rest))]
    return replies.read(int(rest) + 2)[:-2].decode("latin-1")


class Relay:
    """Stands before a Redis. The next command that holds `marker` meets with the `mishap` that `spoil` was given:

    "reply": Redis gets it, and the connection closes instead of the reply, once `meanwhile` has been called.
    "command": the connection closes, and Redis gets it only at `release`.
    """

    def __init__(self, redis):
        self._target = ("127.0.0.1", redis.port)
        self._listener = socket.create_server(("127.0.0.1", 0))
        self.url = f"redis://127.0.0.1:{self._listener.getsockname()[1]}"
        self._plan = []
        self._held = None
        self.spoilt = 0
        threading.Thread(target=self._accept, daemon=True).start()

    def spoil(self, mishap, marker, meanwhile=lambda: None):
        self._plan = [(mishap, marker.encode(), meanwhile)]

    def release(self):
        server, command = self._held
        with server:
            server.sendall(command)
            return server.recv(65536)

    def close(self):
        self._listener.shutdown(socket.SHUT_RDWR)
        self._listener.close()

    def _accept(self):
        with contextlib.suppress(OSError):
            while True:
                threading.Thread(target=self._carry, args=(self._listener.accept()[0],), daemon=True).start()

    def _carry(self, client):
        with client, contextlib.suppress(OSError):
            server = socket.create_connection(self._target)
            while True:
                ready = select.select([client, server], [], [])[0][0]
                if not (data := ready.recv(1 << 20)):
                    return server.close()
                if ready is client and self._plan and self._plan[0][1] in data:
                    return self._befall(server, data, *self._plan.pop()[::2])
                (server if ready is client else client).sendall(data)

    def _befall(self, server, command, mishap, meanwhile):
        self.spoilt += 1
        if mishap == "command":
            self._held = (server, command)
            return
        with server:
            server.sendall(command)
            server.recv(65536)
        meanwhile()


@pytest.fixture
def start_redis(tmp_path_factory):
    """`start_redis(*options)` starts one that ends with the test."""
    with contextlib.ExitStack() as servers:

        def start(*options):
            started = Redis(tmp_path_factory.mktemp("redis"), *options)
            servers.callback(started.kill)
            return started

        yield start


@pytest.fixture
def redis(start_redis):
    return start_redis()
