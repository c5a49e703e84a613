"""What a subject of the growth benchmark is written with.

A subject is a module of this folder with `USUAL`, a number of records, and a generator

    def probes(sandlot: Sandlot, size: int) -> Iterator[Probe]:
        yield Probe("seeding", LINEAR, sandlot.seeder(document))
        slack = sandlot.world(document).service("slack")
        yield Probe("a page of people", CONSTANT, slack.getter("/users.list?limit=100"))

It runs twice in step, on two servers, with `size` as USUAL and as ten times that. Each probe is measured before the
generator goes on.
"""

import base64
import http.client
import json
import os
import resource
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

# How many times the CPU a job may take at ten times the size. A scan would take ten, and a scan in a loop a hundred.
CONSTANT = 3
LINEAR = 20
QUADRATIC = 200  # For a job that is by definition a linear one for each record


@dataclass
class Probe:
    what: str
    growth: int  # What the job needs
    run: Callable[[], object]  # Called up to some dozens of times. It raises if the job was not done


@dataclass
class Api:
    """Its calls return the reply's JSON, or else its bytes. They raise unless it is a success."""

    connection: http.client.HTTPConnection
    root: str
    authorization: str

    def call(self, method: str, path: str, body: object = None, content_type: str = "application/json") -> Any:
        content = body if body is None or isinstance(body, bytes) else json.dumps(body).encode()
        headers = {"Authorization": self.authorization, "Content-Type": content_type, "User-Agent": "bench"}
        self.connection.request(method, self.root + path, content, headers)
        reply = self.connection.getresponse()
        text = reply.read()
        value = json.loads(text) if text and "json" in reply.headers.get("Content-Type", "") else text
        if reply.status >= 300 or (isinstance(value, dict) and value.get("ok") is False):
            raise RuntimeError(f"{method} {path} was answered with {reply.status}: {text[:300]!r}")
        return value

    def get(self, path: str) -> Any:
        return self.call("GET", path)

    def getter(self, path: str) -> Callable[[], object]:
        return lambda: self.get(path)

    def post(self, path: str, body: object) -> Any:
        return self.call("POST", path, body)


@dataclass
class World:
    control: Api  # Below /worlds/{id}
    info: Any

    def service(self, name: str, actor: str | None = None, login: str | None = None) -> Api:
        """As the agent, or as a person. With a login, the token is sent by Basic authentication."""
        access = self.info["services"][name]
        token = self.control.post("/tokens", {"service": name, "as": actor})["token"] if actor else access["token"]
        authorization = (
            f"Basic {base64.b64encode(f'{login}:{token}'.encode()).decode()}" if login else f"Bearer {token}"
        )
        return Api(self.control.connection, urlsplit(access["url"]).path.rstrip("/"), authorization)

    def checker(self, condition: str) -> Callable[[], None]:
        """It raises unless the condition holds."""

        def check() -> None:
            if self.control.post("/eval", {"expr": condition})["value"] is not True:
                raise RuntimeError(f"{condition} does not hold")

        return check

    def delete(self) -> None:
        self.control.call("DELETE", "")


@dataclass
class Sandlot:
    binary: Path
    folder: Path  # For a subject's files. Commands run in it
    process: subprocess.Popen[bytes]
    control: Api  # Below /_sandlot/v1

    def world(self, document: object, **options: object) -> World:
        return self.open(self.control.post("/worlds", {"world": document, **options}))

    def seeder(self, document: dict[str, Any]) -> Callable[[], None]:
        """The document differs each time, as the server seeds one that it knows only once."""
        return lambda: self.world(document | {"description": str(time.monotonic_ns())}).delete()

    def open(self, info: Any) -> World:
        return World(
            Api(self.control.connection, f"/_sandlot/v1/worlds/{info['id']}", self.control.authorization), info
        )

    def command(self, *words: object, status: int = 0, env: dict[str, str] | None = None) -> str:
        """What it printed. Raises unless it exits with that status."""
        done = subprocess.run(
            [self.binary, *map(str, words)],
            cwd=self.folder,
            env=environment(self.folder) | (env or {}),
            capture_output=True,
            text=True,
            check=False,
        )
        if done.returncode != status:
            raise RuntimeError(f"sandlot {words} exited with {done.returncode}: {(done.stdout + done.stderr)[-1000:]}")
        return done.stdout

    def cpu_seconds(self) -> float:
        """Of the server's threads, and of the commands that have ended."""
        commands = resource.getrusage(resource.RUSAGE_CHILDREN)
        # Linux's id for another process's CPU clock, which Python has no function for.
        return time.clock_gettime(~self.process.pid << 3 | 2) + commands.ru_utime + commands.ru_stime


def last_cursor(cursor_after: Callable[[str], str]) -> str:
    """Of the last page but one, which is full. The first page's cursor is empty, as is the one after the last."""
    cursors = [""]
    while following := cursor_after(cursors[-1]):
        cursors.append(following)
    return cursors[-2]


def environment(home: Path) -> dict[str, str]:
    return {"HOME": str(home), "PATH": os.environ["PATH"]}


@contextmanager
def serving(binary: Path) -> Iterator[Sandlot]:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        words = [str(binary), "serve", "--json", "--port", "0", "--data", str(folder / "served")]
        with subprocess.Popen(words, stdout=subprocess.PIPE, cwd=folder, env=environment(folder)) as process:
            try:
                assert process.stdout
                announcement = json.loads(process.stdout.readline())
                with closing(http.client.HTTPConnection(urlsplit(announcement["url"]).netloc)) as connection:
                    control = Api(connection, "/_sandlot/v1", f"Bearer {announcement['token']}")
                    yield Sandlot(binary, folder, process, control)
            finally:
                process.kill()
