"""Clients that speak MCP message by message, on either transport. The folder is not named `mcp`, as the SDK is."""

import contextlib
import json
import os
import select
import subprocess
import urllib.parse

import pytest

STATELESS = "2026-07-28"
TIMEOUT = 20


class Peer:
    """What both transports share. `exchange` sends bytes or a message, and returns the answer."""

    def __init__(self, version):
        self.version = version
        self.count = 0

    def message(self, method, params=None):
        self.count += 1
        if self.version == STATELESS:
            meta = {
                "io.modelcontextprotocol/protocolVersion": STATELESS,
                "io.modelcontextprotocol/clientCapabilities": {},
            }
            params = (params or {}) | {"_meta": meta}
        return {"jsonrpc": "2.0", "id": self.count, "method": method} | ({} if params is None else {"params": params})

    def request(self, method, params=None):
        return self.exchange(self.message(method, params))

    def start(self):
        if self.version == STATELESS:
            return self.request("server/discover")
        client = {"name": "test", "version": "1"}
        return self.request("initialize", {"protocolVersion": self.version, "capabilities": {}, "clientInfo": client})

    def tools(self):
        return {tool["name"]: tool for tool in self.request("tools/list")["result"]["tools"]}

    def call(self, tool, /, **arguments):
        return self.request("tools/call", {"name": tool, "arguments": arguments})

    def ok(self, tool, /, **arguments):
        result = self.call(tool, **arguments)["result"]
        assert not result["isError"], result
        return json.loads(result["content"][0]["text"])

    def error(self, tool, /, **arguments):
        result = self.call(tool, **arguments)["result"]
        assert result["isError"], result
        return result["content"][0]["text"]


class HttpPeer(Peer):
    def __init__(self, world, version=STATELESS, token=None, service=None):
        super().__init__(version)
        self.world = world
        self.token = token or world.info["mcp"]["token"]
        self.path = urllib.parse.urlsplit(world.info["mcp"]["url"]).path + (f"/{service}" if service else "")

    def post(self, message, headers=None, method="POST", timeout=TIMEOUT):
        """A header that is None is left out."""
        sent = {
            "Authorization": f"Bearer {self.token}",
            "Content-Type": "application/json",
            "Accept": "application/json, text/event-stream",
            "MCP-Protocol-Version": self.version if self.version >= "2025-06-18" else None,
        }
        if self.version == STATELESS and isinstance(message, dict) and isinstance(message.get("params"), dict):
            sent |= {"Mcp-Method": message.get("method"), "Mcp-Name": message["params"].get("name")}
        sent = {name: value for name, value in (sent | (headers or {})).items() if value is not None}
        body = message if isinstance(message, bytes) else json.dumps(message)
        return self.world.server.request(method, self.path, body, sent, timeout)

    def exchange(self, message):
        return self.post(message).json


class StdioPeer(Peer):
    def __init__(self, command, env, cwd, version):
        super().__init__(version)
        pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
        self.process = subprocess.Popen(command, env=os.environ | env, cwd=cwd, bufsize=0, **pipes)

    def send(self, message):
        self.process.stdin.write((message if isinstance(message, bytes) else json.dumps(message).encode()) + b"\n")

    def receive(self):
        assert select.select([self.process.stdout], [], [], TIMEOUT)[0], "there was no answer"
        line = self.process.stdout.readline()
        assert line, self.process.stderr.read()
        return json.loads(line)

    def exchange(self, message):
        self.send(message)
        return self.receive()

    def finish(self):
        """Ends the input. Returns the exit status, and what is left on standard output and standard error."""
        out, err = self.process.communicate(timeout=TIMEOUT)
        return self.process.returncode, out.decode(), err.decode()

    def close(self):
        with self.process:
            self.process.kill()


@pytest.fixture
def slack_world(make_world):
    """Acme with Slack's tools alone, which therefore have no prefix."""
    return make_world({"extends": "acme", "mcp": "none", "services": {"slack": {"mcp": "default"}}})


@pytest.fixture
def over_http():
    """`over_http(world, version, token=…, service=…)`."""
    return HttpPeer


@pytest.fixture
def over_stdio(sandlot_bin, tmp_path):
    """`over_stdio(world, version, words=[…], env={…})` starts `sandlot mcp`, on that world unless it is None."""
    with contextlib.ExitStack() as peers:

        def start(world=None, version=STATELESS, words=(), env=None):
            variables = {name: world.env[name] for name in ("SANDLOT_MCP_URL", "SANDLOT_MCP_TOKEN")} if world else {}
            peer = StdioPeer([sandlot_bin, "mcp", *words], variables | (env or {}), tmp_path, version)
            return peers.enter_context(contextlib.closing(peer))

        yield start


@pytest.fixture(params=["http", "stdio"])
def connect(request, over_http, over_stdio):
    """`connect(world, version)`, on each transport in turn."""
    return over_http if request.param == "http" else over_stdio


@pytest.fixture
def slack(world, over_http):
    """The tools of a fresh acme's Slack."""
    return over_http(world, service="slack")
