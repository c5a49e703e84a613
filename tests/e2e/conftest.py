"""Fixtures for tests that drive the built binary. Every server that they start is on loopback."""

import contextlib
import dataclasses
import http.client
import json
import os
import select
import signal
import subprocess
import tempfile
import urllib.parse
from pathlib import Path

import pytest
from places import BINARY, REFERENCE_DIR
from team.postgres import database_url, postgres  # noqa: F401 - fixtures

TIMEOUT = 30
REPLAYS_WORLDS = bool(os.environ.get("SANDLOT_REPLAY_WORLDS"))
PREFIXES = ("SANDLOT_", "SLACK_", "GITHUB_", "GH_", "JIRA_", "ZENDESK_", "GOOGLE_", "ANTHROPIC_", "GITLAB_", "CI_")


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """Keeps each folder on one worker, because its last tests look at what the others have called."""
    for item in items:
        item.add_marker(pytest.mark.xdist_group(item.path.parent.name))


@pytest.fixture(scope="session", autouse=True)
def clean_environment():
    """Keeps the developer's proxies, servers and credentials from every client and child process."""
    with pytest.MonkeyPatch.context() as patch:
        for name in list(os.environ):
            if name.startswith(PREFIXES) or name.lower().endswith("_proxy") or name == "CI":
                patch.delenv(name)
        yield


@dataclasses.dataclass
class Reply:
    status: int
    headers: http.client.HTTPMessage
    body: bytes

    @property
    def json(self):
        return json.loads(self.body)


class World:
    """A world on a server. `info` is the control API's description of it."""

    def __init__(self, server, info):
        self.server = server
        self.info = info
        self.id = info["id"]
        self.env = info["env"]

    def url(self, service="slack"):
        return self.info["services"][service]["url"]

    def token(self, actor=None, scopes=None, service="slack"):
        """The agent's usual token, or a new one for a person or with other scopes."""
        if actor is None and scopes is None:
            return self.info["services"][service]["token"]
        body = {"service": service, "as": actor or "agent"} | ({} if scopes is None else {"scopes": scopes})
        return self.post("/tokens", body)["token"]

    def assert_replays(self):
        """Saves the world, and has `sandlot replay` run it again."""
        with tempfile.NamedTemporaryFile(suffix=".json") as file:
            Path(file.name).write_bytes(self.control("GET", "/recording").body)
            done = subprocess.run([BINARY, "replay", file.name], capture_output=True, text=True, timeout=300)
        assert done.returncode == 0, done.stdout + done.stderr

    def control(self, method, path="", body=None):
        return self.server.control(method, f"/worlds/{self.id}{path}", body)

    def get(self, path=""):
        return self.server.ok("GET", f"/worlds/{self.id}{path}")

    def post(self, path, body=None):
        return self.server.ok("POST", f"/worlds/{self.id}{path}", {} if body is None else body)

    def request(self, operation, /, token=None, timeout=TIMEOUT, **args):
        """Calls Slack with a form, as the agent unless a token is given."""
        form = {name: value if isinstance(value, str) else json.dumps(value) for name, value in args.items()}
        headers = {
            "Authorization": f"Bearer {token or self.token()}",
            "Content-Type": "application/x-www-form-urlencoded",
        }
        path = urllib.parse.urlsplit(self.url()).path + operation
        return self.server.request("POST", path, urllib.parse.urlencode(form), headers, timeout)

    def slack(self, operation, /, **args):
        """Like `request`, but returns the reply's JSON."""
        return self.request(operation, **args).json

    def state(self):
        return self.get("/state")["state"]

    def digest(self):
        return self.get("/state")["digest"]

    def calls(self):
        """The whole journal."""
        calls, after = [], 0
        while after is not None:
            page = self.get(f"/calls?after={after}")
            calls += page["calls"]
            after = page["next"]
        return calls

    def channel_id(self, name):
        return next(channel["id"] for channel in self.state()["slack"]["channels"] if channel["name"] == name)

    def eval(self, expression):
        return self.post("/eval", {"expr": expression})["value"]

    def advance(self, by):
        return self.post("/advance", {"by": by})["now"]

    def fault(self, **fault):
        return self.post("/faults", fault)

    def inject(self, actor, call, /, **args):
        return self.post("/inject", {"as": actor, "call": call, "args": args})

    def snapshot(self):
        return self.post("/snapshots")["id"]

    def fork(self, **point):
        return World(self.server, self.post("/fork", point))


class Server:
    """A running `sandlot serve`, and a client of its control API. `announcement` is the line that it printed."""

    def __init__(self, binary, data, arguments=(), env=None):
        self.data = data
        self._errors = tempfile.TemporaryFile()  # noqa: SIM115 - closed by close()
        port = [] if "--port" in arguments else ["--port", "0"]
        self.process = subprocess.Popen(
            [binary, "serve", "--json", "--data", data, *port, *arguments],
            stdout=subprocess.PIPE,
            stderr=self._errors,
            env=os.environ | (env or {}),
        )
        started = select.select([self.process.stdout], [], [], TIMEOUT)[0]
        line = self.process.stdout.readline() if started else b""
        if not line:
            self.process.kill()
            pytest.fail(f"the server did not start: {self.errors()}")
        self.announcement = json.loads(line)
        self.url = self.announcement["url"]
        self.token = self.announcement["token"]
        address = urllib.parse.urlsplit(self.url)
        self.host, self.port = address.hostname, address.port

    def errors(self):
        """Its standard error so far."""
        return os.pread(self._errors.fileno(), 1 << 20, 0).decode(errors="replace")

    def connect(self, timeout=TIMEOUT):
        return contextlib.closing(http.client.HTTPConnection(self.host, self.port, timeout=timeout))

    def request(self, method, path, body=None, headers=None, timeout=TIMEOUT):
        with self.connect(timeout) as connection:
            connection.request(method, path, body.encode() if isinstance(body, str) else body, headers or {})
            response = connection.getresponse()
            return Reply(response.status, response.headers, response.read())

    def control(self, method, path, body=None):
        """`path` is below /_sandlot/v1. A body of bytes is sent as it is, and any other as JSON."""
        content = body if body is None or isinstance(body, bytes) else json.dumps(body)
        headers = {"Authorization": f"Bearer {self.token}", "Content-Type": "application/json"}
        return self.request(method, f"/_sandlot/v1{path}", content, headers)

    def ok(self, method, path, body=None):
        """Like `control`, but requires success and returns the JSON."""
        reply = self.control(method, path, body)
        assert reply.status in (200, 201, 204), f"{method} {path}: {reply.status} {reply.body!r}"
        return reply.json if reply.body else None

    def new_world(self, world="acme", **options):
        """From a starter's name or a world document. The options are `seed` and `name`."""
        return World(self, self.ok("POST", "/worlds", {"world": world, **options}))

    def world(self, world_id):
        return World(self, self.ok("GET", f"/worlds/{world_id}"))

    def stop(self, how=signal.SIGTERM):
        """Returns the exit status."""
        self.process.send_signal(how)
        try:
            return self.process.wait(TIMEOUT)
        finally:
            self.process.kill()

    def close(self):
        """Stops it, and fails if it had crashed or does not stop cleanly, unless a test has already stopped it."""
        status = self.stop() if self.process.returncode is None else 0
        errors = self.errors()
        self.process.stdout.close()
        self._errors.close()
        assert status == 0, f"the server ended with {status}: {errors}"


@pytest.fixture(scope="session")
def sandlot_bin():
    if not BINARY.is_file():
        pytest.fail(f"there is no {BINARY}: run `make`, or set SANDLOT_BIN")
    return BINARY


@pytest.fixture(scope="session")
def is_sanitized(sandlot_bin):
    return b"__sanitizer_print_stack_trace" in sandlot_bin.read_bytes()


@pytest.fixture(scope="session")
def reference_dir():
    """The folder of vendors' API descriptions and conformance suites."""
    if not REFERENCE_DIR:
        pytest.skip("SANDLOT_REFERENCE_DIR is not set")
    assert Path(REFERENCE_DIR).is_dir(), f"SANDLOT_REFERENCE_DIR is not a folder: {REFERENCE_DIR}"
    return Path(REFERENCE_DIR)


@pytest.fixture(scope="session")
def server(sandlot_bin, tmp_path_factory):
    with contextlib.closing(Server(sandlot_bin, tmp_path_factory.mktemp("data"))) as shared:
        yield shared


@pytest.fixture
def start_server(sandlot_bin, tmp_path_factory):
    """`start_server(*arguments, data=FOLDER, env={...})` starts a further server, which ends with the test."""
    with contextlib.ExitStack() as servers:

        def start(*arguments, data=None, env=None):
            started = Server(sandlot_bin, data or tmp_path_factory.mktemp("data"), arguments, env)
            return servers.enter_context(contextlib.closing(started))

        yield start


@pytest.fixture(params=["sqlite", "postgresql"])
def new_store(request):
    """Runs a test on each database. `new_store()` gives the variables that point Sandlot at an empty one."""
    if request.param == "sqlite":
        yield dict
        return
    with request.getfixturevalue("postgres").for_one_test() as new_database:
        yield lambda: {"SANDLOT_DATABASE_URL": new_database()}


@pytest.fixture
def make_world(server):
    """`make_world(STARTER_OR_DOCUMENT, seed=N)` makes a world on the shared server, which ends with the test."""
    made = []

    def make(world="acme", **options):
        made.append(server.new_world(world, **options))
        return made[-1]

    yield make
    for world in made:
        if REPLAYS_WORLDS and world.control("GET").status == 200:
            world.assert_replays()
        world.control("DELETE")


@pytest.fixture
def world(make_world):
    """A fresh acme."""
    return make_world()
