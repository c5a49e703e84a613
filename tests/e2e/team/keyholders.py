"""Clients of a shared server, each with a key of one project."""

import copy
import json
import os
import subprocess
import time

from places import BINARY

SMALL = {
    "people": {"lena": {"name": "Lena Park", "email": "lena@acme.test"}},
    "services": {"slack": {"channels": {"launch": {"members": ["lena", "agent"]}}}},
}
NOTE = {"type": "object", "properties": {"id": {"type": "string"}, "text": {"type": "string"}}}


def description(title):
    """Of an API with one resource, behind a bearer token."""

    def json_of(schema):
        return {"description": "Done", "content": {"application/json": {"schema": schema}}}

    operations = {
        "get": {"responses": {"200": json_of({"type": "array", "items": NOTE})}},
        "post": {"requestBody": json_of(NOTE), "responses": {"201": json_of(NOTE)}},
    }
    return {
        "openapi": "3.0.3",
        "info": {"title": title, "version": "1"},
        "security": [{"token": []}],
        "components": {"securitySchemes": {"token": {"type": "http", "scheme": "bearer"}}},
        "paths": {"/notes": operations},
    }


def with_key(server, key):
    """The same server, as the holder of that key reaches it."""
    client = copy.copy(server)
    client.token = key
    return client


def new_key(server, project, role="ci", name="a key"):
    """Made with the server's own key. The result has the key's `entry`."""
    headers = {"Authorization": f"Bearer {server.announcement['token']}", "Sandlot-Project": project}
    reply = server.request("POST", "/_sandlot/v1/keys", json.dumps({"name": name, "role": role}), headers)
    assert reply.status == 201, reply.body
    client = with_key(server, reply.json["key"])
    client.entry = reply.json
    return client


def contact(client):
    return {"SANDLOT_URL": client.url, "SANDLOT_TOKEN": client.token}


def command(folder, *words, env=None):
    return subprocess.run(
        [BINARY, *words], cwd=folder, env=os.environ | (env or {}), capture_output=True, text=True, timeout=120
    )


def output(folder, *words, env=None):
    """Of a command that must succeed."""
    done = command(folder, *words, env=env)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout.strip()


def store_run(client, folder, name):
    """Runs a scenario of that name with the client's key, and pins it as the baseline."""
    scenario = {"name": name, "world": SMALL, "task": "Rest", "agent": "true", "allow_idle": True}
    (folder / "scenario.yaml").write_text(json.dumps(scenario | {"checks": [{"expect": "calls.size() == 0"}]}))
    output(folder, "run", "scenario.yaml", env=contact(client))
    output(folder, "baseline", "promote", "last", "--branch", "main", env=contact(client))


def first(attempt, wanted):
    """The first result of `attempt()` that is `wanted`."""
    deadline = time.monotonic() + 60
    while not wanted(result := attempt()):
        assert time.monotonic() < deadline, f"still {result}"
        time.sleep(0.01)
    return result
