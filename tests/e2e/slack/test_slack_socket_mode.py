"""Deliveries in Socket Mode, and the WebSocket under it."""

import contextlib
import json
import urllib.parse

import pytest
from background import until
from slack_apps import (
    CLOSE,
    PING,
    PONG,
    Link,
    app_world,
    deliveries,
    mention,
    said_by_agent,
    settle,
    socket_url,
    words_of,
)


@pytest.fixture
def world(make_world):
    return make_world(app_world())


@pytest.fixture
def connect(world):
    with contextlib.ExitStack() as links:
        yield lambda url=None: links.enter_context(contextlib.closing(Link(url or socket_url(world))))


def sockets(world):
    return world.get("/receiver")["sockets"]


def test_only_the_app_level_token_opens_a_connection(world, bot, refused):
    assert bot.apps_connections_open(app_token=world.env["SLACK_APP_TOKEN"])["url"].startswith("ws://127.0.0.1:")
    refused("not_allowed_token_type", bot.apps_connections_open, app_token=world.token())
    refused("missing_scope", bot.apps_connections_open, app_token=world.token(scopes=["authorizations:read"]))


def test_a_ticket_opens_one_socket_of_its_own_world(world, make_world, connect):
    url = socket_url(world)
    address = urllib.parse.urlsplit(url)
    assert world.server.request("GET", f"{address.path}?{address.query}").status == 426
    assert connect(url.replace(world.id, make_world().id)).status == 401
    assert connect(url.replace("ticket=", "ticket=0")).status == 401
    link = connect(url)
    assert link.headers["Sec-WebSocket-Accept"] == "s3pPLMBiTxaQ9kYGzzhZRbK+xOo="
    assert (link.hello["type"], link.hello["num_connections"]) == ("hello", 1)
    assert url.endswith("&app_id=" + link.hello["connection_info"]["app_id"])
    assert connect(url).status == 401


def test_the_digest_is_free_of_hosts_tickets_and_acknowledgements(start_server, world, connect):
    digests = set()
    for each in (world, start_server().new_world(app_world())):
        url = socket_url(each)
        link = connect(url)
        each.slack("chat.postMessage", channel="general", text=url)
        mention(each)
        link.ack(link.next())
        settle(each)
        digests.add(each.digest())
    assert len(digests) == 1


def test_pings_go_both_ways_and_fragments_are_joined(world, connect):
    link = connect()
    assert link.skip_to(PING), "Slack's Python client holds back what comes with an empty frame"
    mention(world)
    ack = json.dumps({"envelope_id": link.next()["envelope_id"]}).encode()
    for noise in (b"{", b"[]", b'{"envelope_id": "unknown"}'):
        link.send(noise)
    link.send(ack[:9], final=False)
    link.send(b"there?", PING)
    assert link.skip_to(PONG) == b"there?"
    assert world.get("/receiver")["unacknowledged"] == 1
    link.send(ack[9:], opcode=0)
    settle(world)
    assert deliveries(world) == []
    link.send((1000).to_bytes(2), CLOSE)
    assert link.close_code() == 1000


@pytest.mark.parametrize(
    ("message", "size", "code"), [(b"", 2**20 + 1, 1009), (b"\xff", 1, 1007)], ids=["large", "not-utf8"]
)
def test_a_bad_message_closes_the_socket(world, connect, message, size, code):
    link = connect()
    link.send(message, size=size)
    assert link.close_code() == code
    link.close()
    until(lambda: sockets(world) == 0)


def test_an_event_without_an_acknowledgement_comes_again(world, connect):
    link = connect()
    mention(world, "ignored")
    mention(world, "heard")
    first = link.next()
    assert words_of(link.ack(link.next())["payload"]) == "heard"
    second = link.next()
    link.close()
    assert settle(world)["retries"] == 1
    link = connect()
    world.advance("1m")
    third = link.ack(link.next())
    assert (first["type"], first["accepts_response_payload"]) == ("events_api", False)
    attempts = [(each["retry_attempt"], each["retry_reason"]) for each in (first, second, third)]
    assert attempts == [(0, ""), (1, "timeout"), (2, "timeout")]
    assert first["payload"] == second["payload"] == third["payload"]
    assert settle(world)["retries"] == 0
    assert [error for _, _, error in deliveries(world)] == ["http_timeout", None, "connection_failed", None]


def test_what_a_dropped_socket_missed_arrives_in_order_on_the_next(world, connect):
    mention(world, "before it ever connected")
    link = connect()
    for words in "ab":
        mention(world, words)
        link.next()
    link.close()
    until(lambda: sockets(world) == 0)
    mention(world, "c")
    link = connect()
    envelopes = [link.ack(link.next()) for _ in range(3)]
    assert [(words_of(each["payload"]), each["retry_attempt"]) for each in envelopes] == [("a", 1), ("b", 1), ("c", 0)]


def test_a_socket_that_is_told_to_disconnect_may_still_acknowledge(world, connect):
    old = connect()
    mention(world, "a")
    envelope = old.next()
    assert world.post("/disconnect") == {"sockets": 1}
    assert old.next()["reason"] == "refresh_requested"
    mention(world, "b")
    old.ack(envelope)
    new = connect()
    assert words_of(new.ack(new.next())["payload"]) == "b"
    assert old.close_code() == 1000
    settle(world)
    assert deliveries(world) == []


def test_each_event_goes_to_one_of_at_most_ten_sockets(world, connect):
    links = [connect() for _ in range(10)]
    assert [link.hello["num_connections"] for link in links] == list(range(1, 11))
    assert connect().hello["reason"] == "too_many_websockets"
    for number in range(10):
        mention(world, number)
    assert sorted(int(words_of(link.ack(link.next())["payload"])) for link in links) == list(range(10))
    settle(world)
    assert deliveries(world) == []


def test_the_payload_of_an_acknowledgement_answers_a_command(world, connect):
    link = connect()
    world.inject("priya", "slack.ui.command", command="/deploy", channel="#incidents")
    envelope = link.ack(link.next(), payload={"text": "Deploying"})
    assert (envelope["type"], envelope["accepts_response_payload"]) == ("slash_commands", True)
    link.ack(envelope, payload={"text": "Again"})
    link.send(b"", PING)
    link.skip_to(PONG)
    assert said_by_agent(world) == ["Deploying"]


def test_a_reset_keeps_the_socket_and_deleting_the_world_closes_it(world, connect):
    link = connect()
    world.inject("priya", "slack.ui.command", command="/deploy", channel="#incidents")
    stale = link.next()
    world.post("/reset")
    link.ack(stale, payload={"text": "Too late"})
    mention(world)
    link.ack(link.next())
    settle(world)
    assert said_by_agent(world) == []
    world.control("DELETE")
    assert (link.next()["reason"], link.close_code()) == ("link_disabled", 1000)


def test_a_socket_that_is_never_read_is_dropped_and_holds_up_nothing(start_server, connect):
    server = start_server()
    deaf, other = server.new_world(app_world("message.channels")), server.new_world(app_world())
    connect(socket_url(deaf))
    link = connect(socket_url(other))
    blocks = [{"type": "section", "text": {"type": "plain_text", "text": "x" * 3000}}] * 3
    for _ in range(256):
        assert deaf.slack("chat.postMessage", channel="general", text="☃" * 30_000, blocks=blocks)["ok"]
        if sockets(deaf) == 0:
            break
    until(lambda: sockets(deaf) == 0)
    assert deaf.eval('journal.exists(e, e.op == "sandlot.delivery" && e.detail.endsWith("does not read its socket"))')
    mention(other)
    assert words_of(link.next()["payload"]) == "hello"
    assert server.stop() == 0
