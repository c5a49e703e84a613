"""Deliveries over signed HTTP."""

import contextlib
import json
import subprocess
import time

import pytest
from background import until
from slack_apps import Receiver, app_world, deliveries, mention, mention_text, said_by_agent, settle, words_of
from slack_sdk.signature import SignatureVerifier


@pytest.fixture
def receiver():
    with contextlib.closing(Receiver()) as started:
        yield started


@pytest.fixture
def world(make_world, receiver):
    return receiver.attach(make_world(app_world()))


def test_the_challenge_and_events_are_signed_on_the_wall_clock(world, receiver):
    world.advance("30d")
    mention(world, "naïve ☃")
    (challenge,), event = receiver.challenges, receiver.next()
    verifier = SignatureVerifier(world.env["SLACK_SIGNING_SECRET"])
    assert verifier.is_valid_request(challenge.body, dict(challenge.headers))
    assert verifier.is_valid_request(event.body, dict(event.headers))
    assert (event.path, words_of(event.json), event.retry) == ("/slack/events", "naïve ☃", (None, None))
    assert challenge.json["token"] == event.json["token"]


def test_acknowledgements_leave_no_trace(world, receiver, make_world):
    unheard = make_world(app_world())
    for each in (world, unheard):
        mention(each)
    settle(world)
    assert receiver.requests.qsize() == 1
    assert world.digest() == unheard.digest()


def test_events_wait_until_the_url_is_verified(make_world, receiver):
    world = make_world(app_world())
    receiver.verify = lambda request: (200, {}, "ok")
    mention(world, "before it had a receiver")
    world.post("/receiver", {"url": receiver.url})
    mention(world, "kept")
    assert "challenge" in until(lambda: world.get("/receiver")["problem"])
    assert receiver.requests.empty()
    receiver.verify = lambda request: (200, {}, json.dumps({"challenge": request.json["challenge"]}))
    assert words_of(receiver.next().json) == "kept"
    assert settle(world)["problem"] is None


def test_calls_steps_and_timers_are_told_in_order_with_real_urls(make_world, receiver):
    world = receiver.attach(make_world(app_world("message.channels")))
    now, channel = 1767603600, world.channel_id("incidents")
    for delay, text in [(300, "third"), (200, "second")]:
        assert world.slack("chat.scheduleMessage", channel=channel, text=text, post_at=now + delay)["ok"]
    world.slack("chat.postMessage", channel=channel, text=f"see {world.url()}")
    world.advance("1h")
    world.inject("omar", "slack.chat.postMessage", channel="#incidents", text="fourth")
    told = [receiver.next().json for _ in range(4)]
    assert world.url() in told[0]["event"]["text"]
    assert [each["event"]["text"] for each in told[1:]] == ["second", "third", "fourth"]
    assert [each["event_time"] - now for each in told] == [0, 200, 300, 3600]


def test_a_failed_event_is_retried_three_times_on_the_worlds_clock(world, receiver):
    receiver.answer = lambda request: (500, {}, "")
    mention(world)
    for by, attempts in [("0s", 2), ("59s", 2), ("1s", 3), ("299s", 3), ("1s", 4), ("1d", 4)]:
        settle(world)
        world.advance(by)
        settle(world)
        assert receiver.requests.qsize() == attempts
    sent = [receiver.next() for _ in range(4)]
    assert [each.retry for each in sent] == [(None, None), *((str(n), "http_error") for n in (1, 2, 3))]
    assert len({each.body for each in sent}) == 1
    retries = [entry for n in (1, 2, 3) for entry in [("redelivery", n, None), ("delivery", n, "http_error")]]
    assert deliveries(world) == [("delivery", 0, "http_error"), *retries]
    assert world.eval('journal.filter(e, e.op == "sandlot.delivery")[0].detail').endswith("status 500")


def test_retries_end_with_a_success_or_when_the_app_declines_them(world, receiver):
    receiver.answer = lambda request: (200 if request.retry[0] == "2" else 503, {}, "")
    mention(world)
    assert settle(world)["retries"] == 1
    world.advance("1h")
    assert (settle(world)["retries"], receiver.requests.qsize()) == (0, 3)
    receiver.answer = lambda request: (400, {"X-Slack-No-Retry": "1"}, "")
    mention(world)
    assert (settle(world)["retries"], receiver.requests.qsize()) == (0, 4)


def test_a_redirect_or_an_endless_reply_is_a_failure(world, receiver):
    receiver.answer = lambda r: (200, {}, "x" * 2**21) if r.retry[0] else (307, {"Location": receiver.url + "/b"}, "")
    mention(world)
    settle(world)
    assert [receiver.next().path for _ in range(receiver.requests.qsize())] == ["/slack/events"] * 2
    first, second = (entry["detail"] for entry in world.calls() if entry["error"])
    assert "redirects are not followed" in first
    assert "over 1024 KiB" in second


def test_an_app_that_restarts_gets_the_retry(world, receiver):
    receiver.close()
    mention(world)
    settle(world)
    assert deliveries(world)[-1] == ("delivery", 1, "connection_failed")
    assert str(receiver.port) not in json.dumps(world.calls()[-1])
    with contextlib.closing(Receiver(receiver.port)) as again:
        world.advance("1m")
        assert again.next().retry == ("2", "connection_failed")


def test_a_hanging_receiver_holds_up_nothing_else(start_server, receiver):
    server = start_server()
    receiver.answer = lambda request: None
    stuck = [receiver.attach(server.new_world(app_world())) for _ in range(8)]
    for world in stuck:
        mention(world)
        receiver.next()
    with contextlib.closing(Receiver()) as healthy:
        mention(healthy.attach(server.new_world(app_world())))
        healthy.next()
    assert stuck[-1].slack("auth.test")["ok"]
    assert deliveries(stuck[-1]) == []

    assert receiver.next().retry == ("1", "http_timeout")
    assert until(lambda: deliveries(stuck[0]))[0] == ("delivery", 0, "http_timeout")
    assert server.stop() == 0


def test_a_reset_drops_what_is_pending_and_keeps_the_receiver(world, receiver):
    start = world.digest()
    receiver.answer = lambda request: (500, {}, "") if words_of(request.json) == "failed" else None
    for words in ("failed", "under way", "queued"):
        mention(world, words)
    assert [words_of(receiver.next().json) for _ in range(3)] == ["failed", "failed", "under way"]
    world.post("/reset")
    receiver.answer = lambda request: (200, {}, "")
    assert world.digest() == start
    world.advance("1h")
    mention(world, "new")
    settle(world)
    assert words_of(receiver.next().json) == "new"
    assert receiver.requests.empty()
    assert deliveries(world) == []


def test_a_deleted_world_sends_no_more(world, receiver):
    def delete_and_fail(request):
        world.control("DELETE")
        return 500, {}, ""

    receiver.answer = delete_and_fail
    mention(world)
    receiver.next()
    time.sleep(0.2)
    assert receiver.requests.empty()


def test_a_world_file_names_a_receiver_that_forks_do_not_get(make_world, receiver):
    world = make_world(app_world(request_url=receiver.url + "?app=1"))
    fork = world.fork()
    mention(fork, "in the fork")
    mention(world, "in the world")
    request = receiver.next()
    assert (request.path, words_of(request.json), len(receiver.challenges)) == (
        "/slack/events?app=1",
        "in the world",
        1,
    )
    assert settle(fork)["url"] is None
    assert receiver.requests.empty()
    fork.control("DELETE")


def test_a_command_is_a_form_whose_reply_is_the_agents_message(world, receiver):
    receiver.answer = lambda request: (200, {}, f"Deploying with {world.token()}")
    world.inject("priya", "slack.ui.command", command="/deploy", text="a+b=c é", channel="#incidents")
    request = receiver.next()
    assert SignatureVerifier(world.env["SLACK_SIGNING_SECRET"]).is_valid_request(request.body, dict(request.headers))
    assert (request.form["command"], request.form["text"]) == ("/deploy", "a+b=c é")
    assert request.form["response_url"].startswith(world.server.url)
    settle(world)
    (text,) = said_by_agent(world)
    assert text.startswith("Deploying with xoxb-sandlot-token-agent")


def test_an_interaction_is_a_payload_field_and_is_not_retried(world, receiver):
    receiver.answer = lambda request: (500, {}, "")
    world.inject("priya", "slack.ui.shortcut", callback_id="new_ticket")
    assert json.loads(receiver.next().form["payload"])["callback_id"] == "new_ticket"
    assert settle(world)["retries"] == 0
    assert deliveries(world) == [("delivery", 0, "http_error")]


def test_a_fault_delivers_the_chosen_event_twice(make_world, receiver):
    digests = set()
    for _ in range(2):
        world = receiver.attach(make_world(app_world("app_mention", "message.channels")))
        world.fault(op="slack.event.app_mention", nth=2, fail="duplicate")
        for words in "abc":
            mention(world, words)
        settle(world)
        sent = [receiver.next() for _ in range(receiver.requests.qsize())]
        mentions = [each for each in sent if each.json["event"]["type"] == "app_mention"]
        assert ([words_of(each.json) for each in mentions], len(sent)) == (["a", "b", "b", "c"], 7)
        assert (mentions[2].body, mentions[2].retry) == (mentions[1].body, ("1", "http_timeout"))
        assert deliveries(world) == [("delivery", 0, None), ("redelivery", 1, "duplicate")]
        digests.add(world.digest())
    assert len(digests) == 1


def test_a_duplicate_fault_asks_about_the_cause_and_spares_calls(world, receiver):
    world.fault(op="*", when='call.actor == "omar"', fail="duplicate")
    assert world.request("auth.test").json["ok"]
    mention(world, "a")
    world.inject("omar", "slack.chat.postMessage", channel="#incidents", text=mention_text(world, "b"))
    settle(world)
    assert [words_of(receiver.next().json) for _ in range(receiver.requests.qsize())] == ["a", "b", "b"]


@pytest.mark.parametrize(
    ("op", "fail", "complaint"),
    [
        ("slack.event.app_mentoin", "duplicate", 'did you mean \\"slack.event.app_mention\\"'),
        ("slack.chat.postMessage", "duplicate", "is a call"),
        ("slack.event.app_mention", "drop", "is an event"),
    ],
)
def test_a_faults_target_is_checked(make_world, op, fail, complaint):
    reply = make_world().control("POST", "/faults", {"op": op, "fail": fail})
    assert reply.status == 422
    assert complaint in reply.body.decode()


def test_only_the_operator_allows_addresses_other_than_loopback(server, start_server, make_world, receiver):
    # The unspecified address is not loopback, yet it leads to this test's own receiver. "0" is a name for it that only
    # a look-up gives away.
    literal, disguised = (f"http://{host}:{receiver.port}/" for host in ("0.0.0.0", "0"))
    world = make_world(app_world())
    for reply in (
        world.control("POST", "/receiver", {"url": literal}),
        server.control("POST", "/worlds", {"world": app_world(request_url=literal)}),
    ):
        assert reply.status == 422
        assert "--allow-remote-receivers" in reply.json["hint"]
    world.post("/receiver", {"url": disguised})
    assert "not on loopback" in until(lambda: world.get("/receiver")["problem"])
    assert receiver.challenges == []

    allowed = start_server("--allow-remote-receivers").new_world()
    for url in (literal, disguised):
        allowed.post("/receiver", {"url": url})
        until(lambda: allowed.get("/receiver")["verified"])


@pytest.mark.parametrize("pattern", ["https://127.0.0.1:{}/", "127.0.0.1:{}", "http://me@127.0.0.1:{}/"])
def test_an_unusable_url_is_refused(world, receiver, pattern):
    assert world.control("POST", "/receiver", {"url": pattern.format(receiver.port)}).status == 422
    assert world.get("/receiver")["url"] == receiver.url


def test_the_command_sets_shows_and_removes_a_receiver(sandlot_bin, server, make_world, receiver):
    world = make_world(app_world())

    def run(*arguments):
        command = [sandlot_bin, "world", "receiver", world.id, *arguments, "--data", server.data]
        return subprocess.run(command, capture_output=True, text=True, check=True).stdout.splitlines()

    assert run(receiver.url) == run() == [f"{receiver.url} is verified", "0 sockets, 0 unacknowledged, 0 to be retried"]
    receiver.verify = lambda request: (401, {}, "")
    assert run(receiver.url)[0].endswith("is not verified: the app answered with status 401")
    mention(world)
    assert run("--remove") == ["no URL", "0 sockets, 0 unacknowledged, 0 to be retried"]


def test_a_duplicate_that_no_app_got_is_no_pass(sandlot_bin, tmp_path):
    scenario = {
        "name": "unheard",
        "world": "acme",
        "task": "Nothing",
        "agent": "true",
        "allow_idle": True,
        "faults": [{"op": "slack.event.message", "fail": "duplicate"}],
        "events": [
            {"at": "0s", "as": "omar", "call": "slack.chat.postMessage", "args": {"channel": "#general", "text": "x"}}
        ],
        "checks": [{"name": "in time", "never": 'journal.exists(e, e.op == "sandlot.delivery" && !e.ok)'}],
    }
    (tmp_path / "unheard.yaml").write_text(json.dumps(scenario))
    run = subprocess.run([sandlot_bin, "run", "unheard.yaml"], cwd=tmp_path, capture_output=True, text=True)
    assert run.returncode == 3
    assert "never fired: it selected 0 events" in run.stdout
