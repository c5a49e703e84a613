"""A project's share of a server: worlds, memory and requests; and the end of idle worlds."""

import json
import math
import time

import pytest
from keyholders import SMALL, command, contact, first, new_key, store_run


def assert_names_the_quota(reply, quota):
    assert (reply.status, reply.json["error"], reply.json["quota"]) == (429, "sandlot_quota", quota)
    assert f"SANDLOT_QUOTA_{quota.upper()}" in reply.json["detail"]
    assert '"alpha"' in reply.json["detail"]


def test_the_quota_on_worlds(team_server, tmp_path):
    server = team_server(QUOTA_WORLDS=2)
    alpha = new_key(server, "alpha")
    world = alpha.new_world(SMALL)
    fork = world.fork()
    assert_names_the_quota(alpha.control("POST", "/worlds", {"world": SMALL, "name": "third"}), "worlds")
    assert_names_the_quota(world.control("POST", "/fork"), "worlds")
    refused = command(tmp_path, "world", "new", env=contact(alpha))
    assert (refused.returncode, "quota of 2 worlds" in refused.stderr) == (3, True)
    new_key(server, "beta").new_world(SMALL)
    fork.control("DELETE")
    alpha.new_world(SMALL, name="third")


def test_the_quota_on_memory(team_server):
    server = team_server(QUOTA_MEMORY="200KiB")
    alpha = new_key(server, "alpha")
    world, bystander = alpha.new_world(SMALL), new_key(server, "beta").new_world(SMALL)
    reply = first(lambda: world.slack("chat.postMessage", channel="#launch", text="x" * 30_000), lambda r: not r["ok"])
    assert reply["error"] == "sandlot_quota"
    assert "SANDLOT_QUOTA_MEMORY" in reply["detail"]
    assert_names_the_quota(alpha.control("POST", "/worlds"), "memory")
    assert_names_the_quota(world.control("POST", "/advance", {"by": "1s"}), "memory")
    digest = world.digest()
    assert world.slack("auth.test")["error"] == "sandlot_quota"
    assert world.digest() == digest
    assert bystander.slack("auth.test")["ok"]
    world.post("/reset")
    assert world.slack("auth.test")["ok"]


def test_the_quota_on_requests(team_server):
    server = team_server(QUOTA_RATE=2)
    alpha, admin = new_key(server, "alpha"), new_key(server, "alpha", "admin")
    refused = first(lambda: alpha.control("GET", "/worlds"), lambda reply: reply.status != 200)
    assert_names_the_quota(refused, "rate")
    assert refused.headers["Retry-After"] == "1"
    assert {admin.control("GET", "/keys").status for _ in range(10)} == {200}
    new_key(server, "beta").ok("GET", "/worlds")
    first(lambda: alpha.control("GET", "/worlds"), lambda reply: reply.status == 200)


def test_replicas_share_the_quota_on_requests(replicas):
    servers = replicas(3, QUOTA_RATE=2)
    start = time.time()
    statuses = [server.control("GET", "/session").status for server in servers * 4]
    assert 2 <= statuses.count(200) <= 2 * (math.ceil(time.time() - start) + 1)


def test_replicas_share_the_quota_on_memory(replicas):
    one, other = replicas(2, QUOTA_MEMORY="200KiB")
    world = one.new_world(SMALL)
    first(lambda: world.slack("chat.postMessage", channel="#launch", text="x" * 30_000), lambda reply: not reply["ok"])
    first(lambda: other.control("POST", "/worlds", {"world": SMALL}), lambda reply: reply.json.get("quota") == "memory")
    assert other.world(world.id).control("POST", "/eval", {"expr": "true"}).status == 409
    world.assert_replays()
    world.control("DELETE")
    first(lambda: other.control("POST", "/worlds", {"world": SMALL}), lambda reply: reply.status == 201)


def test_onlookers_do_not_use_up_the_share_of_tests(team_server):
    server = team_server(QUOTA_RATE=1)
    reader, ci = new_key(server, "alpha", "read-only"), new_key(server, "alpha")
    first(lambda: reader.control("GET", "/worlds"), lambda reply: reply.status == 429)
    ci.ok("GET", "/worlds")


def test_a_run_waits_out_the_quota_on_requests(team_server, tmp_path):
    store_run(new_key(team_server(QUOTA_RATE=3), "alpha"), tmp_path, "rests")


def over_http(world):
    return json.dumps(world.slack("chat.postMessage", channel="#launch", text="Forbidden"))


def over_mcp(world):
    call = {"name": "wait", "arguments": {"duration": "1s"}}
    message = json.dumps({"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": call})
    headers = {"Authorization": f"Bearer {world.info['mcp']['token']}"}
    return world.server.request("POST", f"/w/{world.id}/mcp", message, headers).body.decode()


@pytest.mark.parametrize("call", [over_http, over_mcp])
def test_no_verdict_follows_from_a_call_that_a_quota_refused(team_server, call):
    world = new_key(team_server(QUOTA_RATE=4), "alpha").new_world(SMALL)

    def control(method, path, body=None):
        return first(lambda: world.control(method, path, body), lambda reply: reply.status != 429)

    refusal = first(lambda: call(world), lambda text: "sandlot_quota" in text)
    assert "SANDLOT_QUOTA_RATE" in refusal
    last = control("GET", "/calls").json["calls"][-1]
    assert (last["error"], last["applied"]) == ("sandlot_quota", False)
    strict = [control("GET", f"/{path}?strict=true") for path in ("state", "calls", "diff", "reports/activity")]
    for reply in (control("POST", "/eval", {"expr": "true"}), control("GET", "/outbox"), *strict):
        assert (reply.status, reply.json["error"]) == (409, "sandlot_quota")
    control("POST", "/reset")
    assert control("POST", "/eval", {"expr": "true"}).json == {"value": True}


def test_idle_worlds_end_unless_they_have_a_name(team_server):
    server = team_server(WORLD_IDLE="300ms")
    named, idle = server.new_world(SMALL, name="staging"), server.new_world(SMALL)
    first(lambda: server.ok("GET", "/worlds")["worlds"], lambda worlds: [each["id"] for each in worlds] == [named.id])
    assert idle.slack("auth.test")["error"] == "invalid_auth"
    assert "SANDLOT_WORLD_IDLE" in idle.control("GET").json["hint"]
    assert named.slack("auth.test")["ok"]


@pytest.mark.parametrize(
    ("name", "value"),
    [("QUOTA_WORLDS", "many"), ("QUOTA_RATE", "-1"), ("QUOTA_MEMORY", "2 parsecs"), ("WORLD_IDLE", "soon")],
)
def test_a_setting_that_cannot_be_read_is_named(tmp_path, name, value):
    refused = command(tmp_path, "serve", "--port", "0", env={f"SANDLOT_{name}": value})
    assert (refused.returncode, f"SANDLOT_{name}" in refused.stderr) == (2, True)
