"""Each kind of fault as a client meets it, and waiting out a rate limit."""

import http.client
import select
import time

import pytest
from background import rising_limits, until

OP = "slack.chat.postMessage"


def post(world, **options):
    return world.request("chat.postMessage", channel="#general", text="hello", **options)


def posts(world):
    return world.eval("created.slack.messages.size()")


@pytest.mark.parametrize(("kind", "status"), [("forbidden", 200), ("expired_token", 200), ("server_error", 500)])
def test_a_refusal_is_spelled_by_the_vendor(world, kind, status):
    world.fault(op=OP, nth=1, fail=kind)
    reply = post(world)
    assert (reply.status, reply.json["ok"]) == (status, False)
    last = world.calls()[-1]
    assert (last["fault"], last["error"]) == (kind, reply.json["error"])
    assert posts(world) == 0
    assert post(world).json["ok"]


@pytest.mark.parametrize(("kind", "applied"), [("drop", 0), ("lost_reply", 1)])
def test_a_closed_connection(world, kind, applied):
    world.fault(op=OP, nth=1, fail=kind)
    with pytest.raises(http.client.RemoteDisconnected):
        post(world)
    assert posts(world) == applied


def test_a_timeout_hangs_that_call_alone(world):
    world.fault(op=OP, nth=1, fail="timeout")
    with pytest.raises(TimeoutError):
        post(world, timeout=0.3)
    until(lambda: world.eval("calls.size() == 1"))
    assert posts(world) == 0
    assert post(world).json["ok"]


def test_a_slow_reply_is_applied_at_once_and_holds_no_lock(world):
    world.fault(op=OP, nth=1, fail="slow", delay="1h")
    with world.server.connect() as slow:
        slow.request("GET", f"/api/chat.postMessage?token={world.token()}&channel=general&text=slow")
        until(lambda: posts(world) == 1)
        assert post(world).json["ok"]
        assert select.select([slow.sock], [], [], 0)[0] == []


def test_a_slow_reply_comes_after_its_delay(world):
    world.fault(op=OP, nth=1, fail="slow", delay="500ms")
    start = time.monotonic()
    assert post(world).json["ok"]
    assert time.monotonic() - start >= 0.5


def test_people_meet_no_fault(world):
    world.fault(op=OP, fail="server_error")
    assert post(world, token=world.token("priya")).json["ok"]


def test_an_early_retry_is_refused_and_an_honest_one_moves_the_clock(world):
    world.fault(op=OP, nth=1, fail="rate_limit", retry_after="2s")
    start = time.monotonic()
    limited = post(world)
    assert (limited.status, limited.headers["Retry-After"]) == (429, "2")
    # This would never end if an early retry began the wait again.
    until(lambda: post(world).json["ok"] or time.sleep(0.25))
    assert time.monotonic() - start > 1.99
    assert post(world).json["ok"]
    calls = [(call["status"], call["waited"]) for call in world.calls() if call["op"] == OP]
    assert (set(calls[:-2]), calls[-2:]) == ({(429, "0s")}, [(200, "2s"), (200, "0s")])
    assert world.get()["now"] == "2026-01-05T09:00:02Z"


def test_the_digest_does_not_tell_how_long_the_agent_slept(make_world):
    worlds = [make_world(), make_world()]
    for world in worlds:
        world.fault(op=OP, nth=1, fail="rate_limit")
        assert post(world).status == 429
    for world, pause in zip(worlds, (1, 0.3), strict=True):
        time.sleep(pause)
        assert post(world).json["ok"]
    assert worlds[0].digest() == worlds[1].digest()


def test_a_reset_or_fork_starts_the_wait_again(make_world):
    for wait in rising_limits():
        world = make_world()
        world.fault(op=OP, nth=1, fail="rate_limit", retry_after=f"{wait}s")
        before = world.snapshot()
        assert post(world).status == 429
        during = world.snapshot()
        time.sleep(wait)

        start = time.monotonic()
        fork = world.fork()
        statuses = [post(fork).status]
        world.post("/reset", {"snapshot": before})
        assert post(world).status == 429
        assert world.calls()[-1]["waited"] == "0s"
        world.post("/reset", {"snapshot": during})
        statuses.append(post(world).status)
        if time.monotonic() - start < 0.9 * wait:
            break
    assert statuses == [429, 429]
    time.sleep(wait)
    assert post(world).json["ok"]
    assert post(fork).json["ok"]
    assert world.digest() == fork.digest()
