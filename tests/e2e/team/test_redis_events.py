"""Events reach the app, once and in order, whichever replica took the call."""

import contextlib
import signal

import pytest
from background import until
from replicas import via
from slack_apps import Link, Receiver, app_world, deliveries, mention, said_by_agent, settle, socket_url, words_of
from slack_bolt import App
from slack_bolt.adapter.socket_mode import SocketModeHandler
from slack_sdk import WebClient


@pytest.fixture
def receiver():
    with contextlib.closing(Receiver()) as started:
        yield started


def link_to(replica, world):
    """With a ticket from the world's own replica."""
    return Link(socket_url(world).replace(f":{world.server.port}/", f":{replica.port}/"))


def hear(link):
    return words_of(link.ack(link.next())["payload"])


def test_bolt_on_one_replica_hears_what_is_written_on_the_others(replicas):
    holder, *others = replicas(3)
    world = holder.new_world(app_world())
    app = App(client=WebClient(world.token(), base_url=world.url()), signing_secret=world.env["SLACK_SIGNING_SECRET"])
    app.event("app_mention")(lambda event, say: say("You said " + event["text"].split(" ", 1)[1]))
    app.command("/deploy")(lambda ack, command: ack("Deploying " + command["text"]))
    with contextlib.closing(SocketModeHandler(app, world.env["SLACK_APP_TOKEN"])) as handler:
        handler.connect()
        for number in range(6):
            mention(via(others[number % 2], world), str(number))
        elsewhere = via(others[0], world)
        elsewhere.inject("priya", "slack.ui.command", command="/deploy", text="shop", channel="#incidents")
        elsewhere.fault(op="slack.event.app_mention", nth=1, fail="duplicate")
        mention(via(others[1], world), "twice")
        until(lambda: len(said_by_agent(elsewhere)) >= 9)
        assert settle(elsewhere)["sockets"] == 1
    expected = ["Deploying shop", *(f"You said {word}" for word in [*range(6), "twice", "twice"])]
    assert sorted(said_by_agent(elsewhere)) == expected
    assert deliveries(world) == [("redelivery", 1, "duplicate")]


def test_a_ticket_opens_one_socket_on_any_replica_and_any_replica_ends_it(replicas):
    first, second, third = replicas(3)
    world = first.new_world(app_world())
    url = socket_url(world)
    with contextlib.closing(Link(url.replace(f":{first.port}/", f":{second.port}/"))) as old:
        with contextlib.closing(Link(url)) as again:
            assert (old.status, again.status) == (101, 401)
        mention(via(third, world), "one")
        assert hear(old) == "one"
        settle(world)
        assert via(third, world).post("/disconnect") == {"sockets": 1}
        assert old.next()["type"] == "disconnect"
        mention(world, "between")
        with contextlib.closing(link_to(third, world)) as new:
            assert hear(new) == "between"
            world.control("DELETE")
            assert new.next()["type"] == "disconnect"


def test_a_socket_on_another_replica_goes_on_when_the_first_is_killed(replicas):
    doomed, survivor = replicas(2)
    world = survivor.new_world(app_world())
    with contextlib.closing(link_to(doomed, world)) as first:
        mention(world, "heard")
        assert hear(first) == "heard"
        settle(world)
        with contextlib.closing(link_to(survivor, world)) as second:
            mention(world, "unacknowledged")
            first.next()
            doomed.stop(signal.SIGKILL)
            mention(world, "later")
            assert [hear(second), hear(second)] == ["unacknowledged", "later"]


def test_each_webhook_is_sent_once_and_in_order(replicas, receiver):
    three = replicas(3, "--allow-remote-receivers")
    world = receiver.attach(three[0].new_world(app_world()))
    for number in range(30):
        mention(via(three[number % 3], world), str(number))
    assert [words_of(receiver.next().json) for _ in range(30)] == [str(number) for number in range(30)]
    for replica in three:
        assert settle(via(replica, world))["verified"]
    assert receiver.requests.empty() and len(receiver.challenges) == 1
    via(three[1], world).control("DELETE", "/receiver")
    mention(world, "to nobody")
    assert [settle(via(replica, world))["url"] for replica in three] == [None] * 3
    assert receiver.requests.empty()


def test_a_retry_that_waits_for_the_clock_outlives_its_replica(replicas, receiver):
    first, second = replicas(2, "--allow-remote-receivers")
    world = receiver.attach(first.new_world(app_world()))
    receiver.answer = lambda request: (500, {}, "")
    mention(world, "again")
    assert [receiver.next().retry[0] for _ in range(2)] == [None, "1"]
    assert settle(world)["retries"] == 1
    assert first.stop() == 0
    receiver.answer = lambda request: (200, {}, "")
    world = via(second, world)
    assert world.get("/receiver")["retries"] == 1
    world.advance("1m")
    retried = receiver.next()
    assert (words_of(retried.json), retried.retry) == ("again", ("2", "http_error"))
    assert settle(world)["retries"] == 0 and receiver.requests.empty()


def test_a_socket_outlasts_a_restart_of_redis(replicas, redis):
    holder, writer = replicas(2)
    world = writer.new_world(app_world())
    with contextlib.closing(link_to(holder, world)) as link:
        redis.kill()
        redis.start()
        until(lambda: world.control("GET").status == 200)
        mention(world, "afterwards")
        assert hear(link) == "afterwards"


def test_events_in_the_places_of_those_that_redis_has_lost_are_sent(replicas, redis, tmp_path):
    holder, writer = replicas(2)
    world = writer.new_world(app_world())
    with contextlib.closing(link_to(holder, world)) as link:
        with redis.forgetting(tmp_path / "backup"):
            for words in ("one", "two", "three"):
                mention(world, words)
                assert hear(link) == words
            settle(world)
            # So that the log has grown again when it finds out.
            holder.process.send_signal(signal.SIGSTOP)
        until(lambda: world.control("GET").status == 200)
        mention(world, "afterwards")
        holder.process.send_signal(signal.SIGCONT)
        assert hear(link) == "afterwards"
