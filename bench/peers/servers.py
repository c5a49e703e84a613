"""Starts Sandlot and its peers alike: each on one core and a free loopback port, with no setting of the user's."""

import http.client
import json
import os
import socket
import subprocess
import tempfile
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

CORES = sorted(os.sched_getaffinity(0))
SERVER_CORE, CLIENT_CORE = CORES[-1], CORES[0]
MODULES = Path(__file__).parent / "node_modules"
START_LIMIT_SECONDS = 180
# emulate allows 5,000 requests for each token.
EMULATE_TOKENS = [f"xoxb-bench-{number}" for number in range(400)]


@dataclass
class Server:
    name: str
    process: subprocess.Popen[bytes]
    started: float
    url: str  # Of the API, without a final slash
    tokens: list[str] = field(default_factory=lambda: ["any"])
    announcement: Any = None  # Sandlot's

    def token_for(self, service: str, person: str) -> str:
        control = replace(self, url=self.announcement["url"], tokens=[self.announcement["token"]])
        path = f"/_sandlot/v1/worlds/{self.announcement['world']['id']}/tokens"
        return str(control.post(path, {"service": service, "as": person})["token"])

    def post(self, path: str, body: object) -> Any:
        """The reply's JSON. Waits until the server listens, and raises unless the status is 2xx."""
        url = urlsplit(self.url + path)
        headers = {"Authorization": f"Bearer {self.tokens[0]}", "Content-Type": "application/json; charset=utf-8"}
        while True:
            connection = http.client.HTTPConnection(url.netloc, timeout=START_LIMIT_SECONDS)
            try:
                connection.request("POST", url.path, json.dumps(body).encode(), headers)
                reply = connection.getresponse()
                text = reply.read()
            except ConnectionRefusedError:
                if self.process.poll() is not None or time.perf_counter() > self.started + START_LIMIT_SECONDS:
                    raise RuntimeError(f"{self.name} did not start") from None
                time.sleep(0.001)
                continue
            finally:
                connection.close()
            if reply.status >= 300:
                raise RuntimeError(f"{self.name} answered {path} with {reply.status}: {text[:300]!r}")
            return json.loads(text)

    def cpu_seconds(self) -> float:
        """Of all its threads, in the kernel too."""
        if self.process.poll() is not None:
            raise RuntimeError(f"{self.name} ended with status {self.process.returncode}")
        fields = Path(f"/proc/{self.process.pid}/stat").read_text().rpartition(")")[2].split()
        return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")

    def resident_bytes(self) -> int:
        return int(Path(f"/proc/{self.process.pid}/smaps_rollup").read_text().split("\nRss:")[1].split()[0]) * 1024


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return int(listener.getsockname()[1])


@contextmanager
def running(name: str, words: Sequence[object], url: str, output: int = subprocess.DEVNULL) -> Iterator[Server]:
    with tempfile.TemporaryDirectory() as folder:
        os.sched_setaffinity(0, {SERVER_CORE})
        started = time.perf_counter()
        process = subprocess.Popen([str(word) for word in words], stdout=output, cwd=folder, env={"HOME": folder})
        os.sched_setaffinity(0, {CLIENT_CORE})
        with process:
            try:
                yield Server(name, process, started, url)
            finally:
                process.kill()


@dataclass
class Programs:
    sandlot_binary: Path
    bare_binary: Path
    node: Path
    java: Path
    scratch: Path

    @contextmanager
    def sandlot(self, service: str, *arguments: object) -> Iterator[Server]:
        words = [self.sandlot_binary, "serve", "--json", "--port", 0, *arguments]
        with running("Sandlot", words, "", subprocess.PIPE) as server:
            assert server.process.stdout
            server.announcement = json.loads(server.process.stdout.readline())
            access = server.announcement["world"]["services"][service]
            server.url, server.tokens = access["url"].rstrip("/"), [access["token"]]
            yield server

    @contextmanager
    def bare(self) -> Iterator[Server]:
        port = free_port()
        with running("bare Beast", [self.bare_binary, port], f"http://127.0.0.1:{port}") as server:
            yield server

    @contextmanager
    def emulate(self, tokens: Sequence[str] = EMULATE_TOKENS[:1]) -> Iterator[Server]:
        scopes = ["chat:write", "channels:read", "channels:history"]
        grants = [{"token": token, "user": "agent", "scopes": scopes} for token in tokens]
        seed = self.scratch / "emulate.json"
        seed.write_text(json.dumps({"slack": {"users": [{"name": "agent"}], "tokens": grants, "strict_scopes": True}}))
        port = free_port()
        words = [self.node, MODULES / "emulate/dist/index.js", "--service", "slack", "--port", port, "--seed", seed]
        with running("emulate", words, f"http://127.0.0.1:{port}/api") as server:
            server.tokens = list(tokens)
            yield server

    @contextmanager
    def prism(self, description: Path) -> Iterator[Server]:
        port = free_port()
        words = [self.node, MODULES / "@stoplight/prism-cli/dist/index.js", "mock", description, "--port", port]
        with running("Prism", [*words, "--verboseLevel", "silent"], f"http://127.0.0.1:{port}") as server:
            yield server

    @contextmanager
    def wiremock(self, path: str, reply: object) -> Iterator[Server]:
        """With one stub, and without the journal that would slow it down."""
        port = free_port()
        jar = next((MODULES / "wiremock/build").glob("*.jar"))
        options = ["--bind-address", "127.0.0.1", "--port", port, "--no-request-journal", "--disable-request-logging"]
        with running("WireMock", [self.java, "-jar", jar, *options], f"http://127.0.0.1:{port}") as server:
            stub = {"request": {"method": "POST", "url": path}, "response": {"status": 201, "jsonBody": reply}}
            server.post("/__admin/mappings", stub)
            yield server
