"""World tokens on a shared server, and the secret that signs them."""

import base64
import contextlib
import hashlib
import hmac
import json
import urllib.parse

import pytest
from keyholders import SMALL, command, description, first, new_key
from slack_apps import Receiver

OLD, NEW = (hashlib.sha256(word).hexdigest() for word in (b"old", b"new"))
NOTES = SMALL | {"services": SMALL["services"] | {"notes": {"openapi": description("Notes")}}}
PING = json.dumps({"jsonrpc": "2.0", "id": 1, "method": "ping"})


def opens(world, slack, notes):
    """Whether the tokens are taken at each of the world's doors."""

    def post(path, token, body="{}"):
        headers = {"Authorization": f"Bearer {token}", "Content-Type": "application/json"}
        return world.server.request("POST", path, body, headers)

    return {
        post(f"/w/{world.id}/slack/api/auth.test", slack).json["ok"],
        post(f"/w/{world.id}/notes/notes", notes).status == 201,
        post(f"/w/{world.id}/mcp", slack, PING).status == 200,
    }


def tokens_of(world, **options):
    return [world.post("/tokens", {"service": service, **options})["token"] for service in ("slack", "notes")]


def resigned(token, secret, old="", new=""):
    """With a part of its claims replaced. Without a secret it keeps its signature."""
    start, payload, signature = token.rsplit("-", 2)
    signed = f"{start}-{bytes.fromhex(payload).replace(old.encode(), new.encode()).hex()}"
    if secret is not None:
        signature = hmac.digest(secret.encode(), signed.encode(), "sha256")[:16].hex()
    return f"{signed}-{signature}"


def unsigned_jwt(world):
    parts = ({"alg": "none", "typ": "JWT"}, {"world": world.id, "service": "slack", "actor": "agent"})
    return "".join(base64.urlsafe_b64encode(json.dumps(part).encode()).decode().rstrip("=") + "." for part in parts)


def test_a_token_opens_its_own_world_alone(team_server):
    server = team_server()
    alpha = new_key(server, "alpha")
    world = alpha.new_world(NOTES)
    assert opens(world, *tokens_of(world)) == {True}
    for other in (alpha.new_world(NOTES), world.fork(), new_key(server, "beta").new_world(NOTES)):
        assert opens(other, *tokens_of(world)) == {False}
    assert opens(world, alpha.token, alpha.token) == opens(world, server.token, server.token) == {False}


def test_forged_tokens_are_refused(team_server):
    server = team_server(TOKEN_SECRET=OLD)
    mine, theirs = (new_key(server, project).new_world(NOTES) for project in ("alpha", "beta"))
    forgeries = {
        "another world under the old signature": lambda token: resigned(token, None, mine.id, theirs.id),
        "another secret": lambda token: resigned(token, NEW, mine.id, theirs.id),
        "an empty secret": lambda token: resigned(token, "", mine.id, theirs.id),
        "no signature": lambda token: resigned(token, None, mine.id, theirs.id)[:-32],
        "alg none": lambda _: unsigned_jwt(theirs),
        "alg none, with our prefix": lambda _: "xoxb-sandlot-" + unsigned_jwt(theirs),
    }
    for name, forge in forgeries.items():
        assert opens(theirs, *map(forge, tokens_of(mine))) == {False}, name
    assert opens(theirs, *(resigned(token, OLD, mine.id, theirs.id) for token in tokens_of(mine))) == {True}


def test_an_expired_token_is_refused(team_server):
    world = team_server().new_world(NOTES)
    lasting, brief = tokens_of(world, expires_in="1h"), tokens_of(world, expires_in="300ms")
    first(lambda: opens(world, *brief), lambda opened: opened == {False})
    world.advance("30d")
    assert opens(world, *lasting) == {True}
    assert opens(world, *(resigned(token, None, "@", "@9") for token in brief)) == {False}
    world.slack("chat.postMessage", channel="#launch", text=brief[0])
    assert world.state()["slack"]["messages"][-1]["text"].startswith("xoxb-sandlot-token-agent-")


def test_the_server_can_bound_every_tokens_life(team_server):
    world = team_server(TOKEN_LIFETIME="1ms").new_world(NOTES)
    for tokens in ([world.token(), world.token(service="notes")], tokens_of(world, expires_in="1h")):
        first(lambda tokens=tokens: opens(world, *tokens), lambda opened: opened == {False})


@pytest.mark.parametrize("options", [{}, {"name": "staging"}], ids=["generated", "named"])
def test_an_id_alone_opens_nothing_and_leaves_no_trace(team_server, options):
    server = team_server()
    unguarded = {key: value for key, value in description("Open").items() if key != "security"}
    document = {"extends": "acme", "services": {"notes": {"openapi": unguarded}}}
    world, other = new_key(server, "alpha").new_world(document, **options), server.new_world(document)
    seen = new_key(server, "alpha", "read-only").ok("GET", f"/worlds/{world.id}")["services"]

    def opened(url_of):
        def call(method, service, path, body=None):
            target = urllib.parse.urlsplit(url_of(service)).path.rstrip("/") + path
            return server.request(method, target, body, {"Content-Type": "application/json", "User-Agent": "test"})

        return {
            call("POST", "notes", "/notes", '{"text": "Hello"}').status == 201,
            call("GET", "github", "/users").status == 200,
            call("POST", "slack", "/api.test", "{}").json["ok"],
        }

    digest = world.digest()
    assert opened(lambda service: seen[service]["url"]) == {False}
    assert opened(lambda service: other.url(service).replace(other.id, world.id)) == {False}
    assert opens(world, "made-up", "made-up") == opens(world, "", "") == {False}
    assert world.digest() == digest
    assert opened(world.url) == {True}
    assert [call["op"].split(".")[0] for call in world.calls()[-3:]] == ["notes", "github", "slack"]


def test_a_named_world_keeps_the_doors_that_need_no_token(team_server):
    world = new_key(team_server(), "alpha").new_world(SMALL, name="staging")
    url = world.slack("files.getUploadURLExternal", filename="a.txt", length=5)["upload_url"]
    assert world.server.request("POST", urllib.parse.urlsplit(url).path, "Hello").body == b"OK - 5"


def test_a_shared_server_calls_no_url_unless_it_is_allowed_to(team_server):
    with contextlib.closing(Receiver()) as receiver:
        client = new_key(team_server(), "alpha")
        declared = {"services": {"slack": {"app": {"request_url": receiver.url}}}}
        for reply in (
            client.new_world(SMALL).control("POST", "/receiver", {"url": receiver.url}),
            client.control("POST", "/worlds", {"world": declared}),
            client.control("POST", "/worlds", {"world": declared, "name": "staging"}),
        ):
            assert (reply.status, "--allow-remote-receivers" in reply.json["hint"]) == (422, True), reply.body
        assert not receiver.challenges
        receiver.attach(new_key(team_server("--allow-remote-receivers"), "alpha").new_world(SMALL))
        first(lambda: receiver.challenges, bool)


def test_the_proxy_leads_to_no_other_world(team_server):
    server = team_server("--proxy")
    mine, theirs = (new_key(server, project).new_world(SMALL) for project in ("alpha", "beta"))
    login = mine.env["HTTPS_PROXY"].removeprefix("http://").split("@")[0]

    def through(login, world):
        headers = {
            "Proxy-Authorization": "Basic " + base64.b64encode(login.encode()).decode(),
            "Authorization": f"Bearer {mine.token()}",
        }
        return server.request("POST", f"{world.url()}auth.test", "", headers)

    assert through(login, mine).json["ok"]
    assert through(login, theirs).json["error"] == "invalid_auth"
    assert through(login.replace(mine.id, theirs.id), theirs).status == 407


def test_rotation_ends_no_world(team_server):
    server = team_server(TOKEN_SECRET=OLD)
    before = server.new_world(NOTES, name="staging")
    old_tokens, old_id = tokens_of(before), server.new_world(SMALL).id

    def restarted(**secrets):
        return team_server(data=server.data, **secrets).world("staging")

    announced = restarted(TOKEN_SECRET=OLD, TOKEN_SECRET_NEXT=NEW)
    switched = restarted(TOKEN_SECRET=NEW, TOKEN_SECRET_PREVIOUS=OLD)
    new_tokens = tokens_of(switched)
    assert new_tokens != old_tokens == tokens_of(announced)
    for world in (announced, switched):
        assert opens(world, *old_tokens) == opens(world, *new_tokens) == {True}
        assert world.env["SLACK_SIGNING_SECRET"] == before.env["SLACK_SIGNING_SECRET"]
    switched.slack("chat.postMessage", channel="#launch", text=f"{old_tokens[0]} {new_tokens[0]} {old_id}")
    old, new, other = switched.state()["slack"]["messages"][-1]["text"].split()
    assert (old, other) == (new, "sandlot-world-other")

    finished = restarted(TOKEN_SECRET=NEW)
    assert (opens(finished, *old_tokens), opens(finished, *new_tokens)) == ({False}, {True})


def test_a_world_in_redis_keeps_its_secrets_through_a_rotation(replicas):
    (before,) = replicas(1, TOKEN_SECRET=OLD, TOKEN_SECRET_NEXT=NEW)
    (during,) = replicas(1, TOKEN_SECRET=NEW, TOKEN_SECRET_PREVIOUS=OLD)
    (after,) = replicas(1, TOKEN_SECRET=NEW)
    old, new = before.new_world(NOTES), during.new_world(NOTES)
    for world, server in [(old, during), (new, before), (new, after)]:
        there = server.world(world.id)
        assert opens(there, *tokens_of(world)) == {True}
        assert there.env["SLACK_SIGNING_SECRET"] == world.env["SLACK_SIGNING_SECRET"]
    assert opens(after.world(old.id), *tokens_of(old)) == {False}


@pytest.mark.parametrize(
    ("settings", "blamed"),
    [
        ({}, "SANDLOT_TOKEN_SECRET"),
        ({"TOKEN_SECRET": NEW[:31]}, "SANDLOT_TOKEN_SECRET"),
        ({"TOKEN_SECRET": "ab" * 32}, "SANDLOT_TOKEN_SECRET"),
        ({"TOKEN_SECRET": NEW, "TOKEN_SECRET_PREVIOUS": f"{OLD},hunter2"}, "SANDLOT_TOKEN_SECRET_PREVIOUS"),
        ({"TOKEN_SECRET": NEW, "TOKEN_SECRET_NEXT": "hunter2"}, "SANDLOT_TOKEN_SECRET_NEXT"),
        ({"TOKEN_SECRET": NEW, "ADMIN_TOKEN": "hunter2"}, "SANDLOT_ADMIN_TOKEN"),
    ],
)
@pytest.mark.parametrize("exposure", ["host", "redis", "public URL"])
def test_an_exposed_server_needs_strong_secrets(server, tmp_path, exposure, settings, blamed):
    # The port is taken and the "Redis" is that same server of ours, so a guard that failed would open nothing.
    words = ["--host", "0.0.0.0"] if exposure == "host" else []
    exposed = {"redis": {"REDIS_URL": f"redis://127.0.0.1:{server.port}"}, "public URL": {"PUBLIC_URL": server.url}}
    env = {f"SANDLOT_{name}": value for name, value in (settings | exposed.get(exposure, {})).items()}
    refused = command(tmp_path, "serve", "--port", str(server.port), *words, env=env)
    assert refused.returncode == 2
    assert f"{blamed} " in refused.stderr
    assert "openssl rand" in refused.stderr
    assert "hunter2" not in refused.stderr
