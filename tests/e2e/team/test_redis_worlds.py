"""Any replica serves any world."""

import base64
import contextlib
import http.client
import json
import ssl
import subprocess
import time
import urllib.parse
import zlib

import pytest
from background import until
from places import BINARY
from redis_server import free_port
from replicas import one_digest, post, said, via

PETS = {
    "openapi": "3.0.0",
    "info": {"title": "Pets", "version": "1"},
    "paths": {
        "/pets": {
            method: {"operationId": name, **body, "responses": {status: {"description": "", "content": content}}}
            for pet in [{"type": "object", "properties": {"id": {"type": "string"}, "name": {"type": "string"}}}]
            for method, name, status, body, content in [
                ("get", "listPets", "200", {}, {"application/json": {"schema": {"type": "array", "items": pet}}}),
                (
                    "post",
                    "addPet",
                    "201",
                    {"requestBody": {"content": {"application/json": {"schema": pet}}}},
                    {"application/json": {"schema": pet}},
                ),
            ]
        }
    },
}
LIVED_IN = {
    "extends": "acme",
    "tick": "1s",
    "services": {"pets": {"openapi": PETS}},
    "setup": [{"as": "priya", "call": "slack.chat.postMessage", "args": {"channel": "#general", "text": "Morning"}}],
    "faults": [{"op": "slack.chat.postMessage", "nth": 3, "fail": "server_error"}],
    "events": [
        {"at": "1h", "as": "omar", "call": "slack.chat.postMessage", "args": {"channel": "#general", "text": "Late"}},
        {
            "when": 'call.op == "pets.addPet"',
            "as": "dana",
            "call": "slack.chat.postMessage",
            "args": {"channel": "#general", "text": "Hello ${{ call.args.name }}"},
        },
    ],
}


def call(world, service, method, path, body=None):
    headers = {"Authorization": f"Bearer {world.token(service=service)}", "Content-Type": "application/json"}
    headers["User-Agent"] = "tests"
    root = urllib.parse.urlsplit(world.url(service)).path.rstrip("/")
    return world.server.request(method, root + path, body and json.dumps(body), headers)


def over_mcp(world, tool, **arguments):
    message = {"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": {"name": tool, "arguments": arguments}}
    headers = {"Authorization": f"Bearer {world.info['mcp']['token']}", "Content-Type": "application/json"}
    return world.server.request("POST", f"/w/{world.id}/mcp", json.dumps(message), headers).json["result"]


def play(servers, seed):
    """Each step on the next of the servers. Returns the worlds, and all that was seen on the way."""
    turns = iter(servers * 100)
    world = next(turns).new_world(LIVED_IN, seed=seed)

    def on(which=world):
        return via(next(turns), which)

    seen = [post(on(), "one").status, call(on(), "pets", "POST", "/pets", {"name": "Rex é 1.50"}).json]
    first = on().snapshot()
    seen += [post(on(), text).status for text in ("two", "refused", "three")]
    seen += [call(on(), "github", "POST", "/repos/acme/shop/issues", {"title": "Down"}).json["number"]]
    seen += [over_mcp(on(), "wait", duration="2h"), on().get(f"/diff?from={first}"), on().get("/outbox")]
    second = on().snapshot()
    forks = [on().fork(), on().fork(snapshot=first), on().fork(at_call=1)]
    seen += [first, second, on().post("/reset", {"snapshot": first}), on().advance("1m")]
    on().fault(op="slack.auth.test", fail="forbidden")
    seen += [on().slack("auth.test"), on().slack("auth.test", token=on().token("priya"))["user"]]
    seen += [on().inject("omar", "slack.chat.postMessage", channel="#general", text="Here")["ts"]]
    seen += [post(on(fork), "forked").status for fork in forks]
    seen += [on().eval("state.slack.messages.map(m, m.text)"), on().calls(), call(on(), "pets", "GET", "/pets").json]
    seen += [on().get("/reports/activity")["data"], on().post("/reset", {"snapshot": second})]
    return [world, *forks], seen


def test_replicas_that_take_turns_do_exactly_as_one_server_in_memory(replicas, server):
    three = replicas(3)
    for seed in (1, 7):
        shared, seen = play(three, seed)
        alone, expected = play([server], seed)
        assert seen == expected
        assert [one_digest(three, world) for world in shared] == [world.digest() for world in alone]
    (newcomer,) = replicas(1)
    assert [via(newcomer, world).digest() for world in shared] == [world.digest() for world in alone]
    via(newcomer, shared[0]).assert_replays()
    listed = {row.pop("id"): row for row in newcomer.ok("GET", "/worlds")["worlds"]}
    in_memory = {row.pop("id"): row for row in server.ok("GET", "/worlds")["worlds"]}
    assert len(listed) == 8
    assert [listed[world.id] for world in shared] == [in_memory[world.id] for world in alone]


def test_a_fork_outlives_its_parent_and_the_last_world_takes_all_keys_with_it(replicas, redis):
    first, second = replicas(2)
    parent = first.new_world()
    post(parent, "before")
    fork = via(second, parent).fork()
    assert via(second, parent).control("DELETE").status == 204
    assert post(parent, "after").json["error"] == "invalid_auth"
    assert parent.control("GET", "/state").status == 404
    assert post(via(first, fork), "forked").json["ok"]
    assert said(fork) == ["before", "forked"]
    fork.control("DELETE")
    assert redis.keys() == []


def test_a_name_is_taken_on_all_replicas_and_can_pass_to_another_world(replicas):
    first, second = replicas(2)
    old = first.new_world(name="staging")
    assert post(old, "old").json["ok"]
    assert second.control("POST", "/worlds", {"name": "staging"}).status == 409
    via(second, old).control("DELETE")
    new = second.new_world(name="staging")
    assert post(via(first, new), "new").json["ok"]
    assert said(new) == ["new"]


def test_worlds_of_one_starter_share_a_start_and_each_has_one_hash_slot(start_redis, team_server):
    node = start_redis("--cluster-enabled", "yes", "--cluster-port", str(free_port()))
    node("CLUSTER", "ADDSLOTSRANGE", 0, 16383)
    until(lambda: "cluster_state:ok" in node("CLUSTER", "INFO"))
    replica = team_server(REDIS_URL=node.url)
    worlds = [replica.new_world(seed=seed) for seed in (1, 2, 3)]
    for world in worlds:
        assert post(world, "hello").json["ok"]
        assert world.slack("apps.connections.open", token=world.env["SLACK_APP_TOKEN"])["ok"]
        keys = node.keys(f"*{world.id}*")
        assert len(keys) == 4 and len({node("CLUSTER", "KEYSLOT", key) for key in keys}) == 1
    assert node("HLEN", "sandlot:registry:{all}:starts") == 1
    assert len(replica.ok("GET", "/worlds")["worlds"]) == 3
    assert worlds[0].control("DELETE").status == 204


def through_proxy(world, replica, host, path, token, body):
    """It trusts the authority of the replica that made the world."""
    credentials = urllib.parse.urlsplit(world.env["HTTPS_PROXY"]).netloc.split("@")[0]
    trust = ssl.create_default_context(cafile=world.env["SSL_CERT_FILE"])
    with contextlib.closing(http.client.HTTPSConnection(replica.host, replica.port, context=trust)) as connection:
        basic = base64.b64encode(credentials.encode()).decode()
        connection.set_tunnel(host, 443, {"Proxy-Authorization": f"Basic {basic}"})
        headers = {"Authorization": f"Bearer {token}", "Content-Type": "application/json", "User-Agent": "tests"}
        connection.request("POST", path, json.dumps(body), headers)
        return json.load(connection.getresponse())


def test_the_proxy_of_any_replica_serves_a_world_and_knows_the_addresses_that_others_gave(team_server, redis):
    first, second = (team_server("--proxy", REDIS_URL=redis.url) for _ in range(2))
    world = first.new_world()
    github = world.token(service="github")
    issue = through_proxy(world, first, "api.github.com", "/repos/acme/shop/issues", github, {"title": "Down"})
    assert issue["url"].startswith("https://api.github.com/repos/acme/shop/issues/")
    message = {"channel": "#general", "text": issue["url"]}
    assert through_proxy(world, second, "slack.com", "/api/chat.postMessage", world.token(), message)["ok"]
    assert said(world) == [f"https://sandlot.invalid/github/repos/acme/shop/issues/{issue['number']}"]

    redis.kill()
    with pytest.raises(OSError, match="503"):
        through_proxy(world, second, "slack.com", "/api/chat.postMessage", world.token(), message)
    redis.start()
    until(lambda: world.control("POST", "/eval", {"expr": "true"}).status == 409)


def test_a_retry_after_is_waited_out_across_replicas(replicas):
    first, second, third = replicas(3)
    world = first.new_world()
    world.fault(op="slack.chat.postMessage", nth=1, fail="rate_limit", retry_after="1h")
    assert post(world, "first").status == post(via(second, world), "too soon").status == 429
    world.post("/reset")
    world.fault(op="slack.chat.postMessage", nth=1, fail="rate_limit", retry_after="1s")
    assert post(via(second, world), "first").status == 429
    time.sleep(1.05)
    assert post(via(third, world), "waited").json["ok"]


def test_large_records_among_small_ones_reach_other_replicas(replicas):
    first, second = replicas(2)
    world = first.new_world()
    texts = ["small", "large " * 6000, "after", "large again " * 3000, "last"]
    for text, replica in zip(texts, [first, first, first, second, first], strict=True):
        assert post(via(replica, world), text).json["ok"]
    assert [said(via(replica, world)) for replica in [second, *replicas(1)]] == [texts] * 2


def test_a_checkpoint_trims_the_log_and_keeps_the_snapshots(replicas, redis):
    writer, laggard = replicas(2)
    world = writer.new_world()
    post(via(laggard, world), "kept")
    kept = world.snapshot()
    for number in range(150):
        post(world, f"dropped {number}")
    world.post("/reset", {"snapshot": kept})
    for number in range(20):
        post(world, f"{number} " + "long " * 7000)
    log = f"sandlot:world:{{{world.id}}}:log"
    until(lambda: redis("XRANGE", log, "-", "+", "COUNT", 1)[0][0] != "1-0")
    assert post(via(laggard, world), "last").json["ok"]
    everyone = [writer, laggard, *replicas(1)]
    one_digest(everyone, world)
    assert world.eval("calls.size()") == 22
    via(everyone[2], world).post("/reset", {"snapshot": kept})
    assert [said(via(replica, world)) for replica in everyone] == [["kept"]] * 3


def test_a_replica_keeps_few_worlds_and_serves_all(replicas):
    (replica,) = replicas(1, REDIS_CACHE_WORLDS=2)
    worlds = [replica.new_world(seed=seed) for seed in range(6)]
    assert all(post(world, world.id[-6:]).json["ok"] for world in worlds)
    until(lambda: b"\nsandlot_worlds 2\n" in metrics(replica))
    assert [said(world) for world in worlds] == [[world.id[-6:]] for world in worlds]


def metrics(replica):
    return replica.request("GET", "/metrics", headers={"Authorization": f"Bearer {replica.token}"}).body


def test_the_quota_of_worlds_and_the_idle_limit_hold_across_replicas(replicas, redis):
    first, second = replicas(2, QUOTA_WORLDS=2, WORLD_IDLE="1h")
    idle, named = first.new_world(), second.new_world(name="kept")
    assert [each.control("POST", "/worlds", {}).status for each in (first, second)] == [429, 429]
    post(idle, "hello")
    idle.slack("apps.connections.open", token=idle.env["SLACK_APP_TOKEN"])
    keys = redis.keys(f"*{idle.id}*")
    assert len(keys) == 4 and all(3500 < redis("TTL", key) < 4000 for key in keys)
    assert {redis("TTL", key) for key in redis.keys("*{kept}*")} == {-1}
    for key in keys:
        redis("EXPIRE", key, 600)
    via(second, idle).digest()
    assert all(redis("TTL", key) > 3500 for key in keys)

    via(first, named).control("DELETE")
    idle.control("DELETE")
    (brief,) = replicas(1, QUOTA_WORLDS=1, WORLD_IDLE="1s")
    world = brief.new_world()
    until(lambda: redis.keys("sandlot:[wr][oe]*") == [])
    assert world.control("GET").status == 404
    brief.new_world()


def test_the_quotas_of_memory_and_of_requests_count_what_other_replicas_served(replicas):
    first, second = replicas(2, QUOTA_MEMORY="100KiB")
    large, small = first.new_world(), first.new_world()
    assert post(large, "long " * 7000).json["ok"]
    post(large, "long " * 7000)
    # Slowly, as sizes are shared a moment late, and until then each try adds to the small world.
    until(lambda: post(via(second, small), "hello").json.get("error") == "sandlot_quota" or time.sleep(0.5))
    assert via(second, large).control("DELETE").status == 204
    until(lambda: post(small, "hello").json["ok"])

    # Each gets one request, which is within the quota, until two have come in one second.
    pair = replicas(2, QUOTA_RATE=1)
    until(lambda: [replica.control("GET", "/worlds").status for replica in pair] == [200, 429] or time.sleep(1))


@pytest.mark.parametrize("damage", ["version", "record"])
def test_what_a_later_release_wrote_is_refused_and_not_guessed_at(replicas, redis, damage):
    first, second = replicas(2)
    world = first.new_world()
    stem = f"sandlot:world:{{{world.id}}}:"
    if damage == "version":
        birth = b'{"version":2}'
        redis("HSET", stem + "base", "record", b"%d %b" % (len(birth), zlib.compress(birth)))
    else:
        redis("XADD", stem + "log", "1-0", "id", "later", "record", '{"novelty":true}')
        redis("HSET", stem + "head", "tip", "later", "position", 1)
    reply = via(second, world).control("GET", "/state")
    assert reply.status == 503
    assert ("version 2" if damage == "version" else "does not know") in reply.json["detail"]


def test_the_common_variable_counts_only_with_team(start_server, team_server, redis):
    start_server(env={"REDIS_URL": redis.url}).new_world()
    assert redis.keys() == []
    team_server(env={"REDIS_URL": redis.url}).new_world()
    assert redis.keys()


@pytest.mark.parametrize(
    "url", ["redis://:hunter2@", "redis://:hunter2@127.0.0.1:0", "redis://:hunter2@127.0.0.1/x", "redis://a:hunter2 @b"]
)
def test_a_bad_url_is_refused_without_its_password(url, tmp_path):
    secrets = {"SANDLOT_TOKEN_SECRET": "5f0c9b7e2a41d8c36e95f1a0b7d42c8e9a63f50d1b2c7e84"}
    done = subprocess.run(
        [BINARY, "serve", "--port", "0", "--data", tmp_path],
        env=secrets | {"SANDLOT_REDIS_URL": url},
        capture_output=True,
        text=True,
        timeout=30,
    )
    assert done.returncode == 2
    assert "the Redis URL" in done.stderr and "hunter2" not in done.stdout + done.stderr
