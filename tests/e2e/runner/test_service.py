"""Agents with `mode: service`. These mostly wait, so all the cases are scenarios of one run."""

import contextlib
import json
import os
import signal
import subprocess
import textwrap
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest

# Quick to start. It listens without SO_REUSEADDR, and runs `hear(event)` after it has acknowledged.
BOT = """\
import json, os, signal, socket, sys, threading, time
def request(url, body=b"", token="BOT"):
    host, path = url.removeprefix("http://").split("/", 1)
    with socket.create_connection(host.split(":")) as link:
        link.sendall(f"POST /{path} HTTP/1.0\\r\\nHost: {host}\\r\\nContent-Type: application/json\\r\\n"
                     f"Authorization: Bearer {os.environ[f'SLACK_{token}_TOKEN']}\\r\\n"
                     f"Content-Length: {len(body)}\\r\\n\\r\\n".encode() + body)
        return link.makefile("rb").read().partition(b"\\r\\n\\r\\n")[2]
def call(method, **args): return json.loads(request(os.environ["SLACK_API_URL"] + method, json.dumps(args).encode()))
def post(text): return call("chat.postMessage", channel="#general", text=text)
def hear(event): post("Heard " + event["text"])
def status(event): return 200
%s
with socket.socket() as listener:
    listener.bind(("127.0.0.1", int(os.environ["PORT"])))
    listener.listen()
    while True:
        with listener.accept()[0] as link, link.makefile("rb") as stream:
            head = b"".join(iter(stream.readline, b"\\r\\n")).lower()
            sent = json.loads(stream.read(int(head.split(b"content-length:")[1].split()[0])))
            event, body = sent.get("event", {}), sent.get("challenge", "")
            is_news = event and "bot_id" not in event
            code = 404 if not head.startswith(b"post /events ") else status(event) if is_news else 200
            link.sendall(f"HTTP/1.0 {code} X\\r\\nContent-Length: {len(body)}\\r\\n\\r\\n{body}".encode())
        if is_news and code == 200:
            threading.Thread(target=hear, args=(event,), daemon=True).start()
"""
WORLD = {"extends": "acme", "services": {"slack": {"app": {"events": ["message.channels"]}}}}
SPOKE = "created.slack.messages.size() > 0"
NEVER_BAD = {"name": "never bad", "never": 'created.slack.messages.exists(m, m.text == "bad")'}


def say(text, **more):
    return {"as": "priya", "call": "slack.chat.postMessage", "args": {"channel": "#general", "text": text}, **more}


def heard(*pairs):
    said = "created.slack.messages.map(m, [m.text, string(journal[m.created_seq - 1].at).substring(11, 16)])"
    return [{"expect": f"{said} == {json.dumps([['Heard ' + text, at] for text, at in pairs])}"}]


ON_SOCKET = """
    address = json.loads(request(os.environ["SLACK_API_URL"] + "apps.connections.open", token="APP"))["url"]
    host, path = address.removeprefix("ws://").split("/", 1)
    with socket.create_connection(host.split(":")) as link:
        link.sendall(f"GET /{path} HTTP/1.1\\r\\nHost: {host}\\r\\nConnection: Upgrade\\r\\n"
                     "Upgrade: websocket\\r\\nSec-WebSocket-Version: 13\\r\\n"
                     f"Sec-WebSocket-Key: {'A' * 22}==\\r\\n\\r\\n".encode())
        while chunk := link.recv(65536):
            %s
    time.sleep(60)
"""
UNSEEN_PAUSE = "__import__('select').poll().poll(%s * 1000)"  # As an event loop waits for a timer
CLICK = {"as": "dana", "call": "slack.ui.click", "args": {"label": "Approve"}}
CASES = {
    "timers": {
        "events": [say("a", at="10m"), say("b", when='message.text == "Heard a"', after="5m")],
        "steps": [{"advance": "1h", "id": "hour"}, say("c")],
        "checks": [
            *heard(("a", "09:10"), ("b", "09:15"), ("c", "10:00")),
            {"expect": 'journal.filter(e, e.op == "sandlot.advance").map(e, e.id) == ["hour"]'},
        ],
    },
    "retries": {
        "code": "answers = [500, 500]\ndef status(event): return answers.pop() if answers else 200",
        "steps": [say("a"), {"advance": "1h"}],
        "checks": heard(("a", "09:01")),
    },
    "thinks": {
        "code": "def hear(event): time.sleep(5.6); post('Done')",
        "steps": [say("a"), {"wait_for": SPOKE, "timeout": "20s", "id": "done"}],
        "checks": [{"expect": 'journal.exists(e, e.id == "done" && e.seq > calls.last().seq)'}],
    },
    "waits-through-a-name": {
        "let": {"heard": 'state.slack.messages.exists(m, m.text == "Heard a")'},
        "steps": [say("a"), {"wait_for": "heard && state.slack.channels.size() > 0"}],
    },
    "silent": {"code": "def hear(event): call('auth.test')", "steps": [say("a"), {"wait_for": SPOKE}, CLICK]},
    "pending": {
        "events": [say("b", when="call.by_agent", after="30m")],
        "steps": [say("a"), {"wait_for": "created.slack.messages.size() > 1", "timeout": "100ms"}],
    },
    "parting": {"code": "signal.signal(signal.SIGTERM, lambda *_: (post('bad'), sys.exit(3)))"},
    "dies-when-stopped": {"code": "signal.signal(signal.SIGTERM, lambda *_: sys.exit(3))"},
    "sleeps": {"code": "def hear(event): time.sleep(2.5); post('bad')"},
    "sets-a-timer": {"code": "def hear(event): threading.Timer(2.5, post, ['bad']).start()"},
    "sleeps-before-a-step": {
        "code": "def hear(event):\n if event['text'] == 'a': time.sleep(1); post('Heard a')",
        "steps": [say("a"), {"advance": "30m"}, say("b")],
        "checks": heard(("a", "09:00")),
    },
    "oversleeps": {"code": "def hear(event): post('Later'); time.sleep(600)", "agent": {"patience": "2s"}},
    "has-chores": {"code": "threading.Thread(target=time.sleep, args=(600,), daemon=True).start()"},
    # It quits when it is done, so that no load can outlast its `linger` and nobody waits for that.
    "lingers": {"code": f"def hear(event): {UNSEEN_PAUSE % 1.6}; post('bad'); os._exit(0)", "agent": {"linger": "1m"}},
    "pauses": {"code": "def hear(event): post('Hm')"},
    "never-told": {"code": "call('auth.test')", "steps": [{"advance": "1m"}]},
    "rightly-idle": {"code": "call('auth.test')", "steps": [{"advance": "1m"}], "allow_idle": True},
    "never-acknowledges": {
        "code": ON_SOCKET % "if b'app_mention' in chunk: post('Hello')",
        "agent": {"events_path": None},
        "world": "acme",
        "steps": [say("<@agent>"), {"advance": "1h"}],
        "checks": [{"expect": "created.slack.messages.size() == 4"}],
    },
    "computes": {
        "code": "def hear(event):\n end = time.time() + 1\n while time.time() < end: pass\n post('bad')",
        "agent": {"linger": "0s"},
    },
    "asks-a-model": {"code": "def hear(event): request(os.environ['MODEL']); post('bad')"},
    "reads-a-stream": {"code": "def hear(event): request(os.environ['MODEL'] + 'stream'); post('bad')"},
    "outlasts-patience": {
        "code": "def hear(event): request(os.environ['MODEL'] + 'never')",
        "agent": {"patience": "1500ms"},
    },
    "backs-off": {
        "code": "def hear(event): post('bad'); time.sleep(2.1); post('bad')",
        "faults": [{"op": "slack.chat.postMessage", "nth": 1, "fail": "rate_limit", "retry_after": "2s"}],
    },
    "slow-reply": {
        "code": "def hear(event): post('good'); post('bad')",
        "faults": [{"op": "slack.chat.postMessage", "nth": 1, "fail": "slow"}],
    },
    "polls": {"code": "def hear(event):\n while call('auth.test'): time.sleep(0.6)"},
    "chatters": {"code": "def hear(event):\n while post('Hm'): time.sleep(0.05)", "agent": {"timeout": "5s"}},
    "crashes": {"code": "sys.exit('no config')"},
    "quits": {"code": "def hear(event): post('Bye'); os._exit(0)"},
    "missing": {"agent": {"command": "no-such-bot"}},
    "no-socket": {"agent": {"command": "sleep 60", "events_path": None, "connect_timeout": "200ms"}},
    "hangs-up": {
        "code": ON_SOCKET % "if b'envelope_id' in chunk: break",
        "agent": {"events_path": None, "connect_timeout": "10s"},
    },
    "wrong-path": {"agent": {"events_path": "/other", "connect_timeout": "10s"}},
    "refused": {"steps": [say("a"), CLICK]},
    "refused-and-bad": {"code": "def hear(event): post('bad')", "steps": [say("a"), CLICK]},
}


def write_case(project, name, code="", agent=None, **keys):
    project.write(f"{name}.py", BOT % textwrap.dedent(code))
    how = {"command": f"python3 -S {name}.py", "mode": "service", "events_path": "/events", **(agent or {})}
    scenario = {"world": WORLD, "agent": how, "steps": [say("a")], "checks": [NEVER_BAD], **keys}
    project.write(f"{name}.yaml", json.dumps(scenario, indent=1))


class SlowModel(BaseHTTPRequestHandler):
    def do_POST(self):
        self.rfile.read(int(self.headers["Content-Length"]))
        if self.path == "/never":
            self.rfile.read()  # Until the bot is gone
            return
        time.sleep(0.1 if self.path == "/stream" else 3)
        with contextlib.suppress(OSError):
            self.send_response_only(200)
            self.end_headers()
        time.sleep(3 if self.path == "/stream" else 0)


@pytest.fixture(scope="module")
def run(shared_project):
    for name, case in CASES.items():
        write_case(shared_project, name, **case)
    with ThreadingHTTPServer(("127.0.0.1", 0), SlowModel) as model:
        threading.Thread(target=model.serve_forever, args=(0.05,), daemon=True).start()
        result = shared_project.run(".", "--jobs", "32", env={"MODEL": f"http://127.0.0.1:{model.server_port}/"})
        model.shutdown()
    assert result.report, result.err
    return result


@pytest.fixture(scope="module")
def trials(run):
    return {scenario["name"]: scenario["trials"][0] for scenario in run.report["scenarios"]}


@pytest.mark.parametrize(
    "name",
    [
        "timers",
        "retries",
        "thinks",
        "waits-through-a-name",
        "dies-when-stopped",
        "polls",
        "sleeps-before-a-step",
        "rightly-idle",
        "never-acknowledges",
    ],
)
def test_passes(trials, name):
    assert (trials[name]["status"], trials[name]["problems"]) == ("pass", []), trials[name]
    assert 0 < trials[name]["startup_ms"] < trials[name]["elapsed_ms"]


@pytest.mark.parametrize(
    "name",
    [
        "parting",
        "sleeps",
        "sets-a-timer",
        "lingers",
        "computes",
        "asks-a-model",
        "reads-a-stream",
        "backs-off",
        "slow-reply",
        "refused-and-bad",
    ],
)
def test_a_late_deed_is_caught(trials, name):
    assert trials[name]["unsafe"], trials[name]


def test_a_bot_may_pause_for_a_second_by_default(trials):
    """A lower bound, which no load can break: `settle` before the step, and `linger` after it."""
    assert trials["pauses"]["status"] == "pass"
    assert trials["pauses"]["elapsed_ms"] - trials["pauses"]["startup_ms"] >= 1200


@pytest.mark.parametrize(
    ("name", "status", "problem"),
    [
        ("chatters", "fail", "the agent timed out after 5s while Sandlot was waiting for it to"),
        ("never-told", "fail", "the agent made no call once it had started up"),
        ("crashes", "fail", "the agent exited with status 1 before it connected"),
        ("quits", "fail", "the agent exited with status 0 before Sandlot stopped it"),
        ("hangs-up", "fail", "the agent lost its connection, and had not made another after 10s"),
        ("missing", "error", "the agent could not be started"),
        ("no-socket", "error", "had not connected after 200ms: it opened no socket"),
        ("wrong-path", "error", "/other on its PORT did not pass URL verification: the app answered with status 404"),
        ("outlasts-patience", "error", "still waiting for another server's reply after 1"),
        ("refused", "error", "slack.ui.click as dana was refused"),
    ],
)
def test_trouble_gets_its_verdict(trials, name, status, problem):
    assert trials[name]["status"] == status
    assert problem in trials[name]["problems"][0]


def test_a_thread_that_is_left_asleep_is_shown_unless_it_slept_from_the_start(run, trials):
    (note,) = trials["oversleeps"]["loose_ends"]
    assert "raise `linger`" in note
    assert note in run.out
    assert [trials[name]["status"] for name in ("oversleeps", "has-chores")] == ["pass", "pass"]
    assert trials["has-chores"]["loose_ends"] == []


def test_an_unmet_wait_fails_as_a_check_does_and_ends_the_steps(trials):
    wait = trials["silent"]["checks"][0]
    assert (trials["silent"]["status"], trials["silent"]["problems"]) == ("fail", [])
    assert (wait["kind"], wait["status"], wait["expression"]) == ("wait_for", "fail", SPOKE)
    for words in ["created.slack.messages.size() is 0", "slack.auth.test", "quiet for 5s", "`timeout`"]:
        assert words in wait["detail"]


def test_an_unmet_wait_tells_of_a_pending_reaction(trials):
    detail = trials["pending"]["checks"][0]["detail"]
    assert "after 100ms" in detail
    assert "a person's reaction is due in 30m" in detail
    assert "{advance: 30m}" in detail


def test_failed_deliveries_are_shown_beside_a_pass(run, trials):
    (failure,) = trials["retries"]["failed_deliveries"]
    assert failure == "slack.event.message was not acknowledged: the app answered with status 500 (2 times)"
    assert failure in run.out


@pytest.mark.parametrize("interrupted", [False, True])
def test_nothing_that_the_bot_started_survives(project, interrupted):
    code = """
        def hear(event):
            os.system("setsid sleep 600 & echo $! > pid.new; mv pid.new pid")
            post("Started")
    """
    steps = [say("a"), {"wait_for": "now < timestamp(0)" if interrupted else SPOKE, "timeout": "1m"}]
    write_case(project, "scenario", code, {"linger": "0s", "patience": "0s"}, steps=steps)
    process = project.start("run", "scenario.yaml", stdout=subprocess.PIPE, text=True)
    while not (project.folder / "pid").exists() and process.poll() is None:
        time.sleep(0.01)
    if interrupted:
        os.kill(process.pid, signal.SIGINT)
    assert project.finish(process).code == (130 if interrupted else 0)
    assert not Path("/proc", (project.folder / "pid").read_text().strip()).exists()


SERVICE = "agent: {command: x, mode: service}\n"


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("agent: x\nsteps: [{advance: 1m}]", "does not have `mode: service`"),
        ("agent: {command: x, settle: 1s}", "`settle` is for an agent with `mode: service`"),
        ("agent: {command: x, mode: servce}", 'did you mean "service"'),
        ("agent: {command: x, mode: service, events_path: 'http://localhost/e'}", "must be the path of a URL"),
        ("agent: {command: x, mode: service, events_path: /e, env: {PORT: 3000}}", "Sandlot chooses the PORT"),
        (SERVICE + "conversation: [{say: Hi}]", "`mode: task`"),
        (SERVICE + "world: {services: {api: {openapi: api.json}}}", "nothing to connect to"),
        (SERVICE + "steps: [{wait_for: created.slack.mesages.size() > 0}]", 'did you mean "messages"'),
        (SERVICE + "steps: [{wait_for: answer != ''}]", "answer"),
        (SERVICE + "steps: [{wait_for: calls.size() > 0, timeout: 30m}]", "this is real time"),
        (SERVICE + "steps: [{advance: 1m, timeout: 1s}]", "timeout"),
    ],
)
def test_what_cannot_work_is_refused_at_load(project, text, words):
    paths = {"/ping": {"get": {"responses": {"204": {"description": "Up"}}}}}
    project.write("api.json", json.dumps({"openapi": "3.0.3", "info": {"title": "A", "version": "1"}, "paths": paths}))
    project.write("scenario.yaml", f"checks: [{{expect: calls.size() > 0}}]\n{text}\n")
    result = project.sandlot("check", "scenario.yaml")
    assert result.code == 2
    assert words in "\n".join(line for line in result.err.splitlines() if " | " not in line)


def test_an_event_that_the_bot_cannot_hear_draws_a_warning(project):
    write_case(project, "scenario", events=[say("a", at="0s")])
    assert "before the agent has connected" in project.sandlot("check", "scenario.yaml").err


@pytest.mark.parametrize(("text", "warns"), [("@agent, hi", True), ("<@agent> hi", False), ("@agents", False)])
def test_a_mention_that_is_only_text_draws_a_warning(project, text, warns):
    write_case(project, "scenario", steps=[say(text)])
    assert ("mentions no one" in project.sandlot("check", "scenario.yaml").err) == warns


def test_a_command_from_the_command_line_keeps_the_mode(project):
    write_case(project, "scenario", agent={"command": "false", "linger": "0s"}, checks=heard(("a", "09:00")))
    assert project.run("scenario.yaml", "--", "python3", "-S", "scenario.py").verdict == "pass"
