"""`serve --attach` and `world pull`, between a developer's server and the team's."""

import contextlib
import copy
import hashlib
import json
import os
import random
import re
import signal
import socket
import subprocess

import pytest
from background import until
from keyholders import SMALL, description, new_key, with_key
from notify.stand_ins import Canned, StandIn, forward
from slack_apps import Receiver, app_world, mention

SCENARIO = {
    "name": "greet",
    "world": "acme",
    "task": "Greet",
    "agent": 'curl -s -H "Authorization: Bearer $SLACK_BOT_TOKEN" -d channel=general -d text=hi'
    ' "${SLACK_API_URL}chat.postMessage"',
    "checks": [{"name": "greeted", "expect": "created.slack.messages.size() == 1"}],
}


@pytest.fixture
def team(team_server):
    return team_server()


@pytest.fixture
def attach(start_server):
    def start(team, *arguments, data=None, url=None, token=None, **env):
        contact = {"SANDLOT_URL": url or team.url, "SANDLOT_TOKEN": token or team.token}
        return start_server("--attach", *arguments, data=data, env=contact | env)

    return start


@pytest.fixture
def sandlot(sandlot_bin, tmp_path):
    def run(*words, server=None, code=0):
        contact = {"SANDLOT_URL": server.url, "SANDLOT_TOKEN": server.token} if server else {}
        options = {"capture_output": True, "text": True, "timeout": 60}
        done = subprocess.run([sandlot_bin, *words], cwd=tmp_path, env=os.environ | contact, **options)
        assert done.returncode == code, done.stdout + done.stderr
        return done

    return run


@pytest.fixture
def run_locally(sandlot, tmp_path):
    (tmp_path / "greet.yaml").write_text(json.dumps(SCENARIO))
    return lambda data: sandlot("run", "greet.yaml", "--data", data)


def post(world, text):
    assert world.slack("chat.postMessage", channel="#general", text=text)["ok"]


def worlds_of(server):
    return server.ok("GET", "/worlds")["worlds"]


def runs_of(server):
    return server.ok("GET", "/runs")["runs"]


def mirror_of(world, team):
    """The team's world, once it has the same digest."""

    def find():
        states = {row["id"]: team.control("GET", f"/worlds/{row['id']}/state") for row in worlds_of(team)}
        return [id for id, reply in states.items() if reply.json.get("digest") == digest]

    digest = world.digest()
    (found,) = until(find)
    info = team.ok("GET", f"/worlds/{found}")
    assert info["attached"]
    assert "token" not in json.dumps(info)
    return type(world)(team, info | {"env": {}})


def test_a_mirror_follows_calls_resets_and_deletion(team, attach):
    world = attach(team).new_world(name="demo")
    post(world, "one")
    snapshot = world.snapshot()
    world.fault(op="slack.auth.test", fail="rate_limit")
    world.request("auth.test")
    world.advance("1h")
    mirror = mirror_of(world, team)
    assert mirror.id.startswith("att_demo_")
    assert [(row["id"], row["attached"]) for row in worlds_of(team)] == [(mirror.id, True)]
    for path in ("/calls", "/state", "/diff", "/reports/activity"):
        assert mirror.get(path) == world.get(path)

    world.post("/reset", {"snapshot": snapshot})
    for text in ("two", "three", "four", "five"):
        post(world, text)
    assert mirror_of(world, team).calls() == world.calls()
    world.post("/reset")
    assert mirror_of(world, team).id == mirror.id
    world.control("DELETE")
    until(lambda: worlds_of(team) == [])


def test_a_mirror_is_on_every_replica_and_in_one_project(replicas, attach, tmp_path):
    first, second = replicas(2, data=tmp_path)  # Which has the keys
    key = new_key(first, "alpha").token
    ours, theirs = with_key(second, key), new_key(first, "beta")
    world = attach(first, token=key).new_world(SMALL | {"services": {"notes": {"openapi": description("Notes")}}})

    def add_note(text):
        headers = {"Authorization": f"Bearer {world.token(service='notes')}", "Content-Type": "application/json"}
        assert world.server.request("POST", "/notes", json.dumps({"text": text}), headers).status == 201

    add_note("before")
    mirror_of(world, ours)
    world.post("/reset")
    add_note("after")
    mirror = mirror_of(world, ours)
    assert mirror.calls() == world.calls()
    assert second.request("POST", f"/w/{mirror.id}/notes/notes").status == 409
    assert (worlds_of(theirs), theirs.control("GET", f"/worlds/{mirror.id}").status) == ([], 404)
    world.control("DELETE")
    until(lambda: worlds_of(ours) == [])


def test_a_key_that_may_not_write_draws_a_warning(team, attach):
    local = attach(team, token=new_key(team, "alpha", "read-only").token)
    post(local.new_world(), "only here")
    until(lambda: "read-only" in local.errors())


def test_a_mirror_takes_no_write_and_sends_nothing(team, attach):
    with contextlib.closing(Receiver()) as receiver:
        world = attach(team).new_world(app_world(request_url=receiver.url))
        mention(world)
        receiver.next()
        mirror = mirror_of(world, team)
        description = team.request("GET", "/_sandlot/openapi.json").json
        writes = [path for path, methods in description["paths"].items() if "{id}/" in path and "post" in methods]
        harmless = ("/search", "/entries")
        assert len(writes) > 10
        for path in (each.partition("{id}")[2] for each in writes if not each.endswith(harmless)):
            reply = mirror.control("POST", path, {})
            assert (reply.status, "world pull" in reply.json["hint"]) == (409, True), path
        for path in ("slack/api/api.test", "slack/api/auth.test", "github/user"):
            assert team.request("POST", f"/w/{mirror.id}/{path}").status == 409
        assert mirror.digest() == world.digest()
        assert receiver.requests.empty()
    ordinary = team.new_world()
    assert ordinary.control("POST", "/entries", {"after": len(ordinary.calls()), "entries": []}).status == 409
    assert team.control("POST", "/worlds", {"name": "att_demo"}).status == 422


def test_secrets_stay_on_the_laptop(team, attach):
    secret, token = "f3a9c1d07be2468e95", "ghp_" + "a1B2" * 9
    world = attach(team, BILLING_API_KEY=secret).new_world({"extends": "acme", "people": {"dana": {"title": secret}}})
    post(world, f"{secret} {token} {team.token} {world.token()}")
    (row,) = until(lambda: [row for row in worlds_of(team) if row["calls"] == len(world.calls())])
    recording = team.control("GET", f"/worlds/{row['id']}/recording").body.decode()
    assert "[redacted:BILLING_API_KEY] [redacted:token] [redacted:SANDLOT_TOKEN]" in recording
    assert not any(each in recording for each in (secret, token, team.token, world.token(), world.id))


def test_runs_go_to_the_teams_history_once(team, attach, run_locally, sandlot, tmp_path):
    data = tmp_path / "data"
    run_locally(data)
    team.ok("POST", "/run-ids", {"after": 40})
    local = attach(team, data=data)
    run_locally(data)
    sandlot("run", "greet.yaml", "--trials", "2", server=local)
    until(lambda: len(runs_of(team)) == 2)
    assert team.ok("GET", "/runs/43") == local.ok("GET", "/runs/3") | {"run": 43}
    journal = "/journals?scenario=greet&trial=2"
    assert team.ok("GET", f"/runs/43{journal}") == local.ok("GET", f"/runs/3{journal}")
    hashes = set(re.findall(r'"([0-9a-f]{64})"', json.dumps(local.ok("GET", f"/runs/3{journal}")["world"])))
    assert hashes
    for part in (f"/parts?hash={each}" for each in hashes):
        assert team.ok("GET", f"/runs/43{part}") == local.ok("GET", f"/runs/3{part}")

    local.stop()
    run_locally(data)
    attach(team, data=data).stop()
    assert [run["run"] for run in runs_of(team)] == [44, 43, 42]


def test_it_catches_up_with_a_team_server_that_was_down_or_forgot(team_server, attach, run_locally, tmp_path):
    team = team_server()
    local = attach(team)
    world = local.new_world()
    mirror_of(world, team)
    team.stop(signal.SIGKILL)
    post(world, "while it was down")
    run_locally(local.data)
    until(lambda: "warning: cannot report" in local.errors())
    team = team_server("--port", str(team.port), data=team.data)
    mirror_of(world, team)
    until(lambda: runs_of(team))

    team.stop()
    team = team_server("--port", str(team.port), data=team.data)
    assert mirror_of(world, team).calls() == world.calls()
    local.stop()
    assert len(runs_of(team)) == 1


def test_lost_receipts_double_nothing(team, attach, run_locally):
    lost = set()

    def lose_each_first_reply(seen):
        reply = forward(seen, team.url)
        kind = (seen.method, seen.path.split("?")[0].rstrip("0123456789").rsplit("/", 1)[1])
        if kind in lost or seen.method == "GET":
            return reply
        lost.add(kind)
        return Canned(502, b"")

    with contextlib.closing(StandIn(lose_each_first_reply)) as between:
        local = attach(team, url=between.url)
        world = local.new_world()
        post(world, "once")
        run_locally(local.data)
        assert mirror_of(world, team).calls() == world.calls()
        until(lambda: '"done": true' in (local.data / "attached.json").read_text())
        local.stop()
    assert {("POST", "mirrors"), ("POST", "entries"), ("POST", "journals"), ("PUT", "")} <= lost
    assert (len(worlds_of(team)), len(runs_of(team))) == (1, 1)


def test_a_team_server_that_never_answers_holds_up_no_call_and_no_stop(attach):
    with socket.create_server(("127.0.0.1", 0)) as silent:
        local = attach(None, url=f"http://127.0.0.1:{silent.getsockname()[1]}", token="key")
        world = local.new_world()
        silent.settimeout(30)
        with silent.accept()[0]:
            for count in range(20):
                post(world, str(count))
            assert local.stop() == 0


def test_a_server_that_shares_the_teams_history_copies_no_run(team, attach, run_locally):
    local = attach(team, data=team.data)
    run_locally(team.data)
    local.stop()
    assert len(runs_of(team)) == 1


def test_attach_needs_a_server(sandlot, team):
    assert "SANDLOT_URL" in sandlot("serve", "--attach", "--port", "0", code=2).stderr
    assert "--team" in sandlot("serve", "--attach", "--team", "--port", "0", server=team, code=2).stderr


def test_pull_serves_a_world_locally_with_its_digest(team, start_server, sandlot, tmp_path):
    theirs = team.new_world(name="staging")
    post(theirs, f"see {theirs.url()}")
    assert "sandlot serve" in sandlot("world", "pull", "staging", server=team, code=3).stderr

    local = start_server()
    ours = local.world(sandlot("world", "pull", "staging", "--data", local.data, server=team).stdout.strip())
    assert ours.digest() == theirs.digest()
    for world in (ours, theirs):
        post(world, "the same on both")
    assert ours.digest() == theirs.digest()

    sandlot("world", "pull", "staging", "staging.json", server=team)
    sandlot("replay", "staging.json")
    assert "no world" in sandlot("world", "pull", "absent", "absent.json", server=team, code=2).stderr
    assert team.control("POST", "/recordings", (tmp_path / "staging.json").read_bytes()).status == 409


def sealed(recording):
    """As Sandlot would have written it."""

    def compact(value):
        return json.dumps(value, separators=(",", ":"), ensure_ascii=False)

    def hash_of(text):
        return hashlib.sha256(text.encode()).hexdigest()[:16]

    recording = {key: value for key, value in recording.items() if key != "seal"}
    if isinstance(recording.get("world"), dict):
        recording["records_hash"] = hash_of(compact(recording["world"].get("records")))
    return compact(recording | {"seal": hash_of(compact(recording)[:-1])}).encode()


def places_in(value):
    """Each (container, key)."""
    for key in range(len(value)) if isinstance(value, list) else value if isinstance(value, dict) else ():
        yield value, key
        yield from places_in(value[key])


def test_an_upload_reads_no_file_of_the_server(team, tmp_path):
    spec = {"openapi": "3.0.0", "info": {"title": "hush-hush", "version": "1"}, "paths": {}}
    (tmp_path / "spec.json").write_text(json.dumps(spec))
    recording = team.new_world().get("/recording")
    path = str(tmp_path / "spec.json")
    for services in (
        {"services": {"api": {"openapi": path}}},
        {"services": {"api": {"openapi": 1}}},
        {"services": {"files": {"from": str(tmp_path)}}},
        {"extends": path},
    ):
        reply = team.control("POST", "/mirrors?source=a", sealed(recording | {"services": services}))
        assert reply.status == 422, services
        assert b"hush" not in reply.body
        assert b"descriptions/" not in reply.body


def test_damaged_uploads_are_refused_or_shown_and_never_crash_it(team):
    event = {"when": 'call.args.channel == "#random"', "as": "priya", "call": "slack.chat.postMessage"}
    world = team.new_world({"extends": "acme", "events": [event | {"args": {"channel": "dana", "text": "hi"}}]})
    post(world, "hello")
    world.fault(op="slack.*", fail="timeout", nth=9)
    world.slack("chat.scheduleMessage", channel="#general", text="later", post_at=1767700000)
    original = world.control("GET", "/recording").body
    assert team.control("POST", "/mirrors?source=a", sealed(json.loads(original))).status == 201
    strange = [None, -1, 2**63 - 1, 1e308, "", "x", [], [[]], {}, {"a": None}, True, ["slack", "slack"]]
    views = ("", "/state", "/calls", "/diff", "/recording", "/outline", "/reports/activity")
    chance, statuses = random.Random(1), set()
    for _ in range(30):
        recording = json.loads(original)
        archive = recording["world"]
        records = [record for collection in archive["records"].values() for record in collection.values()]
        frame = [(part, key) for part in (recording, archive) for key in part]
        fields = [place for record in records for place in places_in(record)]
        places, count = chance.choice([(frame, 1), (fields, 300), (list(places_in(archive["journal"])), 2)])
        for container, key in chance.sample(places, count):
            container[key] = copy.deepcopy(chance.choice(strange))
        reply = team.control("POST", "/mirrors?source=a", sealed(recording))
        statuses.add(reply.status)
        for path in views if reply.status == 201 else ():
            assert team.control("GET", f"/worlds/{reply.json['id']}{path}").status == 200
    assert statuses == {201, 422}
