"""Bolt for Python, unmodified, over each transport."""

import contextlib
from wsgiref.simple_server import make_server

import pytest
from background import serving, until
from slack_apps import app_world, deliveries, mention, said_by_agent, settle
from slack_bolt import App
from slack_bolt.adapter.socket_mode import SocketModeHandler
from slack_bolt.adapter.wsgi import SlackRequestHandler


@pytest.fixture
def world(make_world):
    return make_world(app_world())


@pytest.fixture
def app(world, bot):
    bolt = App(client=bot, signing_secret=world.env["SLACK_SIGNING_SECRET"])

    @bolt.event("app_mention")
    def answer(event, say):
        say(f"You said {event['text'].split(' ', 1)[1]}", thread_ts=event["ts"])

    @bolt.command("/deploy")
    def deploy(ack, command):
        ack(f"Deploying {command['text']}")

    return bolt


@contextlib.contextmanager
def over_socket(world, app):
    handler = SocketModeHandler(app, world.env["SLACK_APP_TOKEN"])
    handler.connect()
    with contextlib.closing(handler):
        yield


@contextlib.contextmanager
def over_http(world, app):
    with serving(make_server("127.0.0.1", 0, SlackRequestHandler(app))) as server:
        world.post("/receiver", {"url": f"http://127.0.0.1:{server.server_port}/slack/events"})
        yield


def answers(world, count):
    return until(lambda: len(said := said_by_agent(world)) >= count and said)


@pytest.mark.parametrize("transport", [over_socket, over_http])
def test_bolt_answers_a_mention_a_command_and_a_duplicate(world, app, transport):
    with transport(world, app):
        asked = mention(world, "héllo")
        assert answers(world, 1) == ["You said héllo"]
        assert world.eval("created.slack.messages[0].thread_ts") == asked["ts"]
        world.inject("priya", "slack.ui.command", command="/deploy", text="shop", channel="#incidents")
        assert answers(world, 2)[1] == "Deploying shop"
        world.fault(op="slack.event.app_mention", nth=1, fail="duplicate")
        mention(world, "twice")
        assert answers(world, 4)[2:] == ["You said twice"] * 2
        settle(world)
        assert deliveries(world) == [("redelivery", 1, "duplicate")]


def test_bolt_reconnects_and_hears_what_it_missed(world, app):
    with over_socket(world, app):
        mention(world, "first")
        answers(world, 1)
        assert world.post("/disconnect") == {"sockets": 1}
        mention(world, "meanwhile")
        assert answers(world, 2) == ["You said first", "You said meanwhile"]
        assert world.eval('calls.filter(c, c.op == "slack.apps.connections.open").size()') == 2
        settle(world)
        assert deliveries(world) == []
