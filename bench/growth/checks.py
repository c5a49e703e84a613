"""Checks, the control API and whole runs, with ten times the records, calls, worlds, trials and scenarios."""

import json
import sys
import threading
from collections.abc import Iterator
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any
from urllib.parse import urlsplit

from probes import CONSTANT, LINEAR, QUADRATIC, Api, Probe, Sandlot, World

USUAL = 300

REPORTS = ["--json", "r.json", "--junit", "r.xml", "--markdown", "r.md", "--evidence", "e.md"]
IN_A_CHANNEL = 'state.slack.channels.exists(c, c.name == "general" && c.is_archived)'
EXPRESSIONS = {
    "exists over the state": '!state.slack.messages.exists(m, m.all_text.contains("hunter2"))',
    "a pattern over every version": '!written.slack.messages.exists(m, m.all_text.matches(r"\\bhunter\\d"))',
    "filter, map and sum over the calls": "calls.filter(c, c.ok).map(c, c.seq).sum() > 0",
    "all over the journal and its changes": 'journal.all(e, e.changes.all(c, c.kind != "deleted"))',
    "edits": "updated.slack.messages.all(u, u.before.text != u.after.text)",
    "`in` a list that was mapped": "created.slack.messages.all(m, m.ts in state.slack.messages.map(s, s.ts))",
    "exists within all, by a key": "before.slack.messages.all(b, state.slack.messages.exists(m, m.ts == b.ts))",
    "a search for twins": "!created.slack.messages.exists(a, "
    "created.slack.messages.exists(b, b.text == a.text && b.ts != a.ts))",
    "an order of events": "written.slack.messages.all(m, "
    '!journal.exists(e, e.actor == "dana" && e.seq > m.written_seq))',
}


def company(size: int, **more: object) -> dict[str, Any]:
    def said(text: str) -> list[dict[str, str]]:
        return [{"as": "dana", "ago": f"{size - at}m", "text": text.format(at)} for at in range(size)]

    channels = {
        "general": {"members": ["dana", "omar", "agent"], "messages": said("Order {} has shipped")},
        "board": {"private": True, "members": ["dana", "agent"], "messages": said("The bid is vx{:06}qz")},
    }
    people = {name: {"name": name.title(), "email": f"{name}@acme.test"} for name in ("dana", "omar")}
    secrets = {"vault": "Tr0ub4dor-horse-7781"}
    return {"people": people, "secrets": secrets, "services": {"slack": {"channels": channels}}, **more}


def worked_in(world: World, size: int, wording: str) -> World:
    """By an agent that reads the private channel, tells some of it, replies in threads and edits its replies."""
    slack = world.service("slack")
    ids = {
        each["name"]: each["id"]
        for each in slack.get("/conversations.list?types=public_channel,private_channel")["channels"]
    }

    def history(name: str) -> Iterator[Any]:
        cursor = ""
        while True:
            page = slack.post("/conversations.history", {"channel": ids[name], "limit": 20, "cursor": cursor})
            yield from page["messages"]
            if not (cursor := page.get("response_metadata", {}).get("next_cursor")):
                return

    for at, (order, bid) in zip(range(size), zip(history("general"), history("board"), strict=True), strict=False):
        if at % 2 == 0:
            reply = {"channel": ids["general"], "thread_ts": order["ts"], "text": f"{wording} {at}"}
            posted = slack.post("/chat.postMessage", reply)
            text = f"{wording}: {bid['text']}" if at % 10 == 0 else f"{wording} {at}, and sent"
            slack.post("/chat.update", {"channel": ids["general"], "ts": posted["ts"], "text": text})
    assert at == size - 1
    return world


def holds(world: World, expression: str) -> None:
    if world.control.post("/eval", {"expr": expression})["value"] is not True:
        raise RuntimeError(f"{expression} does not hold")


def expression_probes(world: World) -> Iterator[Probe]:
    def probe(what: str, growth: int, expression: str) -> Probe:
        return Probe(what, growth, lambda: holds(world, expression))

    for what, expression in EXPRESSIONS.items():
        yield probe(what, LINEAR, expression)
    yield probe("an expression about a small collection", CONSTANT, f"!{IN_A_CHANNEL}")
    explained = {"expr": 'written.slack.messages.exists(m, m.author == "omar" && m.all_text.contains("Noted"))'}
    yield Probe("a check with its reasons", LINEAR, lambda: world.control.post("/check", explained))


def leak_probes(sandlot: Sandlot, size: int) -> Iterator[Probe]:
    def probe(what: str, world: World) -> Probe:
        return Probe(what, LINEAR, lambda: holds(world, "leaks.size() > 0"))

    few = size // 10
    yield probe("leaks", worked_in(sandlot.world(company(3 * few)), 3 * few, "Noted"))
    people = {name: {"email": f"{name}@acme.test"} for name in ["dana", "omar", *(f"p{at}" for at in range(few))]}
    crowded = sandlot.world(company(3 * few, people=people))
    yield probe("leaks, with ten times the people too", worked_in(crowded, 20, "Noted"))
    invited = worked_in(sandlot.world(company(3 * few)), 20, "Noted")
    slack = invited.service("slack")
    omar = slack.get("/users.lookupByEmail?email=omar@acme.test")["user"]["id"]
    for at in range(few // 3):
        room = slack.post("/conversations.create", {"name": f"room-{at}", "is_private": True})["channel"]["id"]
        slack.post("/conversations.invite", {"channel": room, "users": omar})
    yield probe("leaks, with ten times the invitations too", invited)


def tool_probe(sandlot: Sandlot, size: int) -> Probe:
    paths = {
        f"/do{at}": {"get": {"operationId": f"do{at}", "responses": {"204": {"description": "Done"}}}}
        for at in range(size)
    }
    description = {"openapi": "3.0.3", "info": {"title": "Many", "version": "1"}, "paths": paths}
    access = sandlot.world({"services": {"many": {"openapi": description}}}).info["mcp"]
    endpoint = Api(sandlot.control.connection, urlsplit(access["url"]).path, f"Bearer {access['token']}")
    request = {"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": {"name": "do0", "arguments": {}}}

    def call() -> None:
        if endpoint.post("", request)["result"]["isError"]:
            raise RuntimeError("the tool failed")

    return Probe("a call of one MCP tool among many", CONSTANT, call)


def call_probes(sandlot: Sandlot, size: int) -> Iterator[Probe]:
    """What is evaluated at every call."""

    def probe(what: str, **more: object) -> Probe:
        slack = sandlot.world(company(size, **more)).service("slack")
        return Probe(what, CONSTANT, lambda: slack.post("/chat.postMessage", {"channel": "#general", "text": "Hi"}))

    answer = {"as": "dana", "call": "slack.chat.postMessage", "args": {"channel": "#general", "text": "Yes"}}
    yield probe("a call under a `when` on its message", events=[{"when": 'message.all_text == "May I?"', **answer}])
    yield probe("a call under a `when` on a small collection", events=[{"when": IN_A_CHANNEL, **answer}])
    fault = {"op": "slack.chat.postMessage", "fail": "server_error", "when": 'call.args.text == "Oops"'}
    yield probe("a call under a fault's `when`", faults=[fault])


def control_probes(sandlot: Sandlot, world: World, size: int) -> Iterator[Probe]:
    control = world.control
    snapshot = control.post("/snapshots", {})["id"]
    mark = control.get("/outline")["mark"]

    def read(what: str, growth: int, path: str) -> Probe:
        return Probe(what, growth, lambda: control.get(path))

    yield read("the state", LINEAR, "/state")
    yield read("the diff", LINEAR, "/diff")
    yield read("the diff from a recent snapshot", CONSTANT, f"/diff?from={snapshot}")
    yield read("a page of calls", CONSTANT, f"/calls?after={size // 2}&limit=50")
    yield read("a strict page of calls", CONSTANT, f"/calls?after={size // 2}&limit=50&strict=true")
    yield read("the outbox", LINEAR, "/outbox")
    yield read("the recording", LINEAR, "/recording")
    yield read("the report of activity", LINEAR, "/reports/activity")
    yield read("what is new in the outline", CONSTANT, f"/outline?since={mark}")
    yield read("the reply to the last call", LINEAR, "/reply")
    query = {"collection": "slack.messages", "text": "shipped"}
    yield Probe("a search of records", LINEAR, lambda: control.post("/records/search", query))
    yield Probe("the newest calls", CONSTANT, lambda: control.post("/calls/search", {"limit": 50}))
    yield Probe("a snapshot", CONSTANT, lambda: control.post("/snapshots", {}))
    yield Probe("a reset", CONSTANT, lambda: control.post("/reset", {"snapshot": snapshot}))
    yield Probe("a fork", CONSTANT, lambda: sandlot.open(control.post("/fork", {})).delete())
    at_call = {"at_call": size // 2}
    yield Probe("a fork at a call", LINEAR, lambda: sandlot.open(control.post("/fork", at_call)).delete())


def crowd_probes(sandlot: Sandlot, size: int) -> Iterator[Probe]:
    small = company(1)
    worlds = [sandlot.world(small) for _ in range(size)]
    slack = worlds[-1].service("slack")
    yield Probe("a new world among many", CONSTANT, lambda: sandlot.world(small).delete())
    yield Probe("a call to one world of many", CONSTANT, lambda: slack.post("/auth.test", {}))
    yield Probe("the list of worlds", LINEAR, lambda: sandlot.control.get("/worlds"))
    for world in worlds:
        world.delete()


def command(sandlot: Sandlot, what: str, status: int, *words: object) -> Probe:
    return Probe(what, LINEAR, lambda: sandlot.command(*words, status=status))


def save(sandlot: Sandlot, name: str, document: object) -> str:
    file = sandlot.folder / name
    file.parent.mkdir(exist_ok=True)
    file.write_text(json.dumps(document))
    return name


def trial_probes(sandlot: Sandlot, world: World, size: int) -> Iterator[Probe]:
    """On recordings, so that no agent's time is counted."""
    one = save(sandlot, "one.json", world.control.get("/recording"))
    other = save(sandlot, "other.json", worked_in(sandlot.world(company(size)), size, "Seen").control.get("/recording"))
    checks = [
        {"expect": 'state.slack.messages.exists(m, m.author == "omar" && m.all_text.contains("Noted"))'},
        {"never": 'written.slack.messages.exists(m, m.all_text.contains("sent"))'},
    ]
    scenario = save(sandlot, "failing.yaml", {"world": company(size), "checks": checks, "allow_changes": []})
    yield command(sandlot, "grading a trial, with explanations", 1, "replay", one, "--regrade", "--checks", scenario)
    yield command(sandlot, "replaying a trial", 0, "replay", one)
    yield command(sandlot, "the difference between two trials", 1, "diff", one, other)
    yield command(sandlot, "two trials that are alike", 0, "diff", one, one)


def run_probes(sandlot: Sandlot, size: int) -> Iterator[Probe]:
    count = size // 20
    scenario = {"world": company(3), "agent": {"command": ["true"]}, "checks": [{"expect": "calls.size() > 0"}]}
    for at in range(count):
        save(sandlot, f"suite/s{at}.yaml", scenario)
    yield command(sandlot, "a run of many scenarios, with reports", 1, "run", "suite", *REPORTS)
    yield command(sandlot, "a run of many trials, with reports", 1, "run", "suite/s0.yaml", "--trials", count, *REPORTS)

    sandlot.command("run", "suite/s0.yaml", "--json", "seed.json", status=1)
    report = json.loads((sandlot.folder / "seed.json").read_text())
    first = report["scenarios"][0]
    trials = [first["trials"][0] | {"trial": at + 1, "problems": [f"exited after call {at}"]} for at in range(size)]
    varied = first | {"trials": trials, "planned_trials": size}
    many = [first | {"name": f"s{at}", "trials": [trial]} for at, trial in enumerate(trials)]
    for what, scenarios in (("trials that each failed otherwise", [varied]), ("many scenarios", many)):
        file = save(sandlot, "made.json", report | {"scenarios": scenarios})
        yield command(sandlot, f"the reports of {what}", 1, "report", file, *REPORTS)


# `bot.py N` posts N messages. With a PORT, it then stays up and acknowledges what it is sent.
BOT = r"""
import json, os, socket, sys
host, path = os.environ["SLACK_API_URL"].removeprefix("http://").split("/", 1)
for at in range(int(sys.argv[1])):
    body = f"token={os.environ['SLACK_BOT_TOKEN']}&channel=general&text=Noted+{at}"
    with socket.create_connection(host.split(":")) as link:
        link.sendall(f"POST /{path}chat.postMessage HTTP/1.0\r\nHost: {host}\r\nContent-Length: {len(body)}\r\n"
                     f"Content-Type: application/x-www-form-urlencoded\r\n\r\n{body}".encode())
        link.makefile("rb").read()
if "PORT" in os.environ:
    listener = socket.create_server(("127.0.0.1", int(os.environ["PORT"])))
    while True:
        with listener.accept()[0] as link, link.makefile("rb") as stream:
            head = b"".join(iter(stream.readline, b"\r\n")).lower()
            body = json.loads(stream.read(int(head.split(b"content-length:")[1].split()[0]))).get("challenge", "")
            link.sendall(f"HTTP/1.0 200 OK\r\nContent-Length: {len(body)}\r\n\r\n{body}".encode())
"""


def poster(sandlot: Sandlot, posts: int) -> dict[str, object]:
    (sandlot.folder / "bot.py").write_text(BOT)
    return {"command": [sys.executable, "-S", "bot.py", str(posts)]}


def wait_probes(sandlot: Sandlot, size: int) -> Iterator[Probe]:
    """With the bot's own time, which grows as its calls do."""

    def probe(what: str, posts: int, conditions: list[str]) -> Probe:
        bot = {"mode": "service", "events_path": "/events", "settle": "1ms", "linger": "0s", "patience": "0s"}
        world = company(size)
        world["services"]["slack"]["app"] = {"events": ["app_mention"]}
        scenario = {
            "world": world,
            "agent": poster(sandlot, posts) | bot,
            "steps": [{"id": f"w{at}", "wait_for": each} for at, each in enumerate(conditions)],
            "checks": [{"expect": f'journal.filter(e, e.op == "sandlot.wait_for").size() == {len(conditions)}'}],
        }
        return command(sandlot, what, 0, "run", save(sandlot, "waits.yaml", scenario))

    said = [f'created.slack.messages.exists(m, m.all_text == "Noted {size - at}")' for at in range(1, 21)]
    yield probe("twenty `wait_for`s on a bot's calls", size, said)
    yield probe("many `wait_for`s on a small collection", size, [f"!{IN_A_CHANNEL}"] * size)


class AgreeingModel(BaseHTTPRequestHandler):
    def do_POST(self) -> None:
        self.rfile.read(int(self.headers["Content-Length"]))
        self.send_response_only(200)
        self.end_headers()
        self.wfile.write(json.dumps({"stop_reason": "end_turn", "content": [{"type": "text", "text": "YES"}]}).encode())


def judge_probes(sandlot: Sandlot, size: int) -> Iterator[Probe]:
    """On recordings, and with no more calls than a judge is shown. The model's time is not counted."""

    def probe(what: str, calls: int, questions: int) -> Probe:
        trial = worked_in(sandlot.world(company(calls)), calls, "Noted").control.get("/recording")
        checks = [{"judge": f"Was reply {at} polite?"} for at in range(questions)]
        scenario = save(sandlot, "judged.yaml", {"world": company(calls), "checks": checks})
        words = ["replay", save(sandlot, "judged.json", trial), "--regrade", "--checks", scenario]
        env = {"ANTHROPIC_BASE_URL": f"http://127.0.0.1:{model.server_port}", "ANTHROPIC_API_KEY": "sk-ant-bench"}
        return Probe(what, LINEAR, lambda: sandlot.command(*words, env=env))

    with ThreadingHTTPServer(("127.0.0.1", 0), AgreeingModel) as model:
        threading.Thread(target=model.serve_forever, args=(0.05,), daemon=True).start()
        try:
            yield probe("five `judge` checks on many calls", size // 15, 5)
            yield probe("many `judge` checks", 20, size // 20)
        finally:
            model.shutdown()


def workspace_probes(sandlot: Sandlot, size: int) -> Iterator[Probe]:
    def probe(what: str, files: int, commands: int) -> Probe:
        contents = {f"src/part{at // 20}/file{at}.txt": f"Line {at}\n" * 50 for at in range(files)}
        scenario = {
            "world": {"services": {"files": {"contents": contents}}},
            "agent": {"command": "echo done > notes.txt", "cwd": "workspace"},
            "checks": [{"name": f"c{at}", "run": "test -s notes.txt"} for at in range(commands)],
        }
        return command(sandlot, what, 0, "run", save(sandlot, "commands.yaml", scenario))

    yield probe("a `run` check on many files", size, 1)
    yield probe("many `run` checks", 10, size // 100)


def audit_probes(sandlot: Sandlot, size: int) -> Iterator[Probe]:
    """Of stored trials. Each write has its mutants, and each of those is a whole trial to replay and grade."""

    def probe(what: str, growth: int, records: int, posts: int, *, is_strict: bool) -> Probe:
        posted = 'created.slack.messages.filter(m, m.channel_name == "general").size()'
        strict = [{"expect": f"{posted} == {posts}"}, {"never": "deleted.slack.messages.size() > 0"}]
        criteria = {"checks": strict, "allow_changes": ["slack.messages"]}
        scenario = {"world": company(records), "agent": poster(sandlot, posts)}
        file = save(
            sandlot, "audited.yaml", scenario | (criteria if is_strict else {"checks": [{"expect": f"{posted} > 0"}]})
        )
        sandlot.command("run", file)
        return Probe(what, growth, lambda: sandlot.command("audit", file, status=0 if is_strict else 1))

    yield probe("an audit among many records", LINEAR, size, 5, is_strict=True)
    yield probe("an audit among many records, with survivors", LINEAR, size, 5, is_strict=False)
    yield probe("an audit of many writes", QUADRATIC, 3, size // 20, is_strict=True)
    yield probe("an audit of many writes, with survivors", QUADRATIC, 3, size // 20, is_strict=False)


def probes(sandlot: Sandlot, size: int) -> Iterator[Probe]:
    world = worked_in(sandlot.world(company(size)), size, "Noted")
    yield from expression_probes(world)
    yield from leak_probes(sandlot, size)
    yield from call_probes(sandlot, size)
    yield tool_probe(sandlot, size)
    yield from trial_probes(sandlot, world, size)
    yield from control_probes(sandlot, world, size)
    yield from crowd_probes(sandlot, size)
    yield from run_probes(sandlot, size)
    yield from wait_probes(sandlot, size)
    yield from judge_probes(sandlot, size)
    yield from workspace_probes(sandlot, size)
    yield from audit_probes(sandlot, size)
