"""Making, inspecting and driving worlds through the control API."""

import pytest

SMALL = {
    "people": {"lena": {"email": "lena@acme.test"}},
    "services": {"slack": {"channels": {"launch": {"members": ["lena", "agent"]}}}},
}


def say(text, actor="lena", channel="#launch"):
    return {"as": actor, "call": "slack.chat.postMessage", "args": {"channel": channel, "text": text}}


def test_a_world_from_birth_to_deletion(server):
    created = server.control("POST", "/worlds", {})
    assert created.status == 201
    assert created.headers["Content-Type"] == "application/json; charset=utf-8"
    info = created.json
    assert list(info) == ["id", "now", "services", "mcp", "env", "files"]
    assert info["now"] == "2026-01-05T09:00:00Z"
    assert info["services"]["slack"] == {
        "url": f"{server.url}/w/{info['id']}/slack/api/",
        "token": info["env"]["SLACK_BOT_TOKEN"],
    }
    assert info["env"]["SLACK_API_URL"] == info["services"]["slack"]["url"]

    world = server.world(info["id"])
    assert world.info == info
    assert world.slack("users.lookupByEmail", email="dana@acme.test")["ok"]
    listed = {each["id"]: each for each in server.ok("GET", "/worlds")["worlds"]}[world.id]
    services = ["slack", "github", "jira", "zendesk", "google"]
    assert listed == {"id": world.id, "now": info["now"], "seed": 1, "services": services, "calls": len(world.calls())}

    assert world.control("DELETE").status == 204
    assert world.control("GET").status == 404
    assert world.control("DELETE").status == 404
    assert world.slack("auth.test")["error"] == "invalid_auth"


def test_a_document_with_set_up_and_faults(make_world):
    world = make_world(SMALL | {"setup": [say("first")], "faults": [{"op": "slack.auth.test", "fail": "forbidden"}]})
    assert world.eval("state.slack.messages.exists(m, m.text == 'first')") is True
    assert not world.slack("auth.test")["ok"]


def test_a_refused_set_up_step_makes_no_world(server):
    before = server.ok("GET", "/worlds")
    reply = server.control("POST", "/worlds", {"world": SMALL | {"setup": [say("hello", channel="#nowhere")]}})
    assert reply.status == 422
    assert "channel_not_found" in reply.json["detail"]
    assert reply.json["place"] == "body.world.setup[0]"
    assert server.ok("GET", "/worlds") == before


def test_an_uploaded_world_reads_no_file(server, tmp_path):
    path = tmp_path / "world.yaml"
    path.write_text("extends: acme\n")
    for world in (str(path), {"extends": str(path)}):
        reply = server.control("POST", "/worlds", {"world": world})
        assert reply.status == 422
        assert "unknown starter" in reply.json["detail"]


def test_calls_pages_the_whole_journal(make_world):
    world = make_world(SMALL | {"setup": [say("first")]})
    world.advance("1m")
    for _ in range(2):
        world.slack("auth.test")
    first = world.get("/calls?limit=2")
    assert [(call["seq"], call["kind"]) for call in first["calls"]] == [(1, "step"), (2, "control")]
    assert first["next"] == 2
    second = world.get("/calls?limit=2&after=2")
    assert [call["op"] for call in second["calls"]] == ["slack.auth.test"] * 2
    assert second["next"] is None
    assert world.get(f"/calls?after={2**63 - 1}") == {"calls": [], "next": None}


@pytest.mark.parametrize("query", ["limit=0", "limit=10001", "limit=x", "after=-1", "after=1&after=2", "afer=1"])
def test_calls_refuses_a_bad_query(world, query):
    assert world.control("GET", f"/calls?{query}").status == 422


def test_advance_fires_timers(world):
    channel = world.channel_id("general")
    assert world.slack("chat.scheduleMessage", channel=channel, text="later", post_at=1767603600 + 7200)["ok"]
    posted = "state.slack.messages.exists(m, m.text == 'later')"
    assert world.post("/advance", {"by": "1h"}) == {"now": "2026-01-05T10:00:00Z"}
    assert world.eval(posted) is False
    assert world.post("/advance", {"to": "2026-01-06T00:00:00+01:00"}) == {"now": "2026-01-05T23:00:00Z"}
    assert world.eval(posted) is True


@pytest.mark.parametrize(
    "body",
    [{}, {"by": "1h", "to": "2027-01-01"}, {"by": "-1h"}, {"by": 5}, {"to": "2020-01-01"}, {"to": "2300-01-01"}],
)
def test_a_bad_advance_changes_nothing(world, body):
    digest = world.digest()
    assert world.control("POST", "/advance", body).status == 422
    assert world.digest() == digest


def test_inject_runs_each_kind_of_step_and_is_not_the_agents_doing(world):
    reply = world.inject("priya", "slack.chat.postMessage", channel="#incidents", text="Checkout is down")
    assert reply["channel"] == world.channel_id("incidents")
    link = world.inject("priya", "slack.chat.getPermalink", channel="#incidents", message_ts=reply["ts"])
    assert "sandlot.invalid" not in link["permalink"]
    assert world.post("/inject", {"advance": "1d"})["now"] == "2026-01-06T09:00:00Z"
    assert world.eval("[calls.size(), created.slack.messages.size()]") == [0, 0]
    world.post("/inject", {"fault": {"op": "slack.auth.test", "fail": "expired_token"}})
    assert world.slack("auth.test")["error"] == "token_expired"


def test_a_refused_step_names_the_vendors_code_and_stays_journaled(world):
    reply = world.control("POST", "/inject", say("hello", "priya", "#nowhere"))
    assert (reply.status, reply.json["error"]) == (422, "channel_not_found")
    assert "channel_not_found" in reply.json["detail"]
    last = world.calls()[-1]
    assert (last["seq"], last["error"]) == (reply.json["seq"], "channel_not_found")


def test_tokens_carry_actor_and_scopes(world):
    channel = world.channel_id("general")
    digest = world.digest()
    narrow, person = world.token(scopes=["users:read"]), world.token("priya")
    assert world.digest() == digest
    assert world.slack("users.list", token=narrow)["ok"]
    refused = world.slack("chat.postMessage", token=narrow, channel=channel, text="no")
    assert (refused["error"], refused["provided"]) == ("missing_scope", "users:read")
    assert world.slack("users.list", token=world.token(scopes=[]))["error"] == "missing_scope"
    assert world.slack("chat.postMessage", token=person, channel=channel, text="yes")["ok"]
    assert [(call["actor"], call["by_agent"]) for call in world.calls()[-2:]] == [("agent", True), ("priya", False)]


@pytest.mark.parametrize(
    ("body", "hint"),
    [
        ({"service": "slak"}, "slack"),
        ({"service": "slack", "as": "prya"}, "priya"),
        ({"service": "slack", "scopes": ["chat:wirte"]}, "chat:write"),
        ({"service": "slack", "scopes": None}, "leave it out"),
    ],
)
def test_a_bad_token_request_gets_a_hint(world, body, hint):
    reply = world.control("POST", "/tokens", body)
    assert reply.status == 422
    assert hint in reply.json["hint"]


def test_eval_sees_what_a_check_sees(world):
    channel = world.channel_id("general")
    ts = world.slack("chat.postMessage", channel=channel, text="oops")["ts"]
    assert world.slack("chat.delete", channel=channel, ts=ts)["ok"]
    assert world.post("/eval", {"expr": "created.slack.messages.map(m, m.text)"}) == {"value": ["oops"]}
    misspelt = world.control("POST", "/eval", {"expr": "created.slack.messages.map(m, m.txet)"})
    assert (misspelt.status, misspelt.json["place"]) == (422, "body.expr")
    assert "text" in misspelt.json["hint"]
    assert world.control("POST", "/eval", {"expr": "calls[99]"}).status == 422


def test_the_activity_report(world):
    for channel in ("#general", "#general", "#nowhere"):
        world.slack("chat.postMessage", channel=channel, text="hello")
    report = world.get("/reports/activity")
    assert report["data"]["calls"] == [
        {"op": "slack.chat.postMessage", "outcome": "channel_not_found", "count": 1},
        {"op": "slack.chat.postMessage", "outcome": "ok", "count": 2},
    ]
    assert {"collection": "slack.messages", "created": 2, "updated": 0, "deleted": 0} in report["data"]["changes"]
    assert "slack.messages: 2 created" in report["text"]
    unknown = world.control("GET", "/reports/spend")
    assert unknown.status == 404
    assert "activity" in unknown.json["hint"]


def test_a_full_world_refuses_calls_until_it_is_reset(make_world):
    world = make_world(SMALL | {"max_bytes": 20_000})
    replies = [world.slack("chat.postMessage", channel="#launch", text="x" * 1000) for _ in range(20)]
    assert replies[0]["ok"]
    assert replies[-1]["error"] == "sandlot_world_full"
    digest = world.digest()
    assert not world.slack("auth.test")["ok"]
    assert world.control("POST", "/advance", {"by": "1s"}).status == 409
    assert world.control("POST", "/inject", say("more")).status == 409
    assert world.digest() == digest
    world.post("/reset")
    assert world.slack("auth.test")["ok"]


@pytest.mark.parametrize(
    ("zone", "status"),
    [("Asia/Kolkata", 201), ("UTC", 201), ("Europe", 422), ("Europe/Atlantis", 422), ("leapseconds", 422), ("", 422)],
)
def test_a_time_zone_must_be_one(server, zone, status):
    world = {"people": {"bo": {"email": "bo@x.test", "timezone": zone}}, "services": {"slack": {}}}
    reply = server.control("POST", "/worlds", {"world": world})
    assert reply.status == status
