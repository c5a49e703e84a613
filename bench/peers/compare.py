"""compare.py SANDLOT BARE_SERVER NODE GITHUB_DESCRIPTION [WORK] gives Sandlot and its peers the same work in one run.

Exits 1 if a ratio is missed, and 2 if it cannot be measured.
"""

import json
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from contextlib import AbstractContextManager
from pathlib import Path
from statistics import median

from load import Cost, Work, in_turns
from servers import EMULATE_TOKENS, Programs, Server

TEXT = "Benchmark message: checkout latency is back under the alert threshold."
OK = '"ok":true'
HISTORY_MESSAGES = 100_000
TICKET = {
    "subject": "Ticket 1: the invoice is wrong",
    "priority": "high",
    "amount": 1999,
    "requester": "dana@example.com",
    "tags": ["billing", "urgent"],
}
TICKETS_DESCRIPTION = Path(__file__).resolve().with_name("tickets.yaml")

Start = Callable[[], AbstractContextManager[Server]]


def note(what: str, figure: str) -> None:
    print(f"{what:<62}{figure:>28}", flush=True)


def reaches(what: str, ratio: float, target: float) -> bool:
    note(what, f"{ratio:.1f} x, at least {target:g}: {'ok' if ratio >= target else 'MISSED'}")
    return ratio >= target


def measure(what: str, *works: Work) -> list[Cost]:
    costs = in_turns(*works)
    for work, cost in zip(works, costs, strict=True):
        note(f"{what}, {work.server.name}", f"{cost.rate:,.0f}/s, {cost.cpu_seconds * 1e6:,.1f} us of CPU")
    return costs


def general(server: Server) -> str:
    channels = server.post("/conversations.list", {})["channels"]
    return str(next(channel["id"] for channel in channels if channel["name"] == "general"))


def posting(server: Server) -> Work:
    return Work(server, "/chat.postMessage", {"channel": general(server), "text": TEXT}, OK)


def roomy_world(programs: Programs, **document: object) -> Path:
    """acme, with room for all that a fast machine can write."""
    file = programs.scratch / "world.json"
    file.write_text(json.dumps({"extends": "acme", "max_bytes": 1 << 34, **document}))
    return file


def posts(programs: Programs, _github: Path) -> list[bool]:
    with (
        programs.sandlot("slack", "--world", roomy_world(programs)) as sandlot,
        programs.emulate(tokens=EMULATE_TOKENS) as emulate,
        programs.bare() as bare,
    ):
        bare.post("/", {})
        constant = Work(bare, "/api/chat.postMessage", posting(sandlot).body, OK)
        ours, theirs, _ = measure("chat.postMessage", posting(sandlot), posting(emulate), constant)
    return [reaches("chat.postMessage: less CPU than emulate", theirs.cpu_seconds / ours.cpu_seconds, 5)]


def history(programs: Programs, _github: Path) -> list[bool]:
    def reading(server: Server) -> Work:
        posting(server).run(600, HISTORY_MESSAGES)
        page = {"channel": general(server), "limit": 100}
        if len(server.post("/conversations.history", page)["messages"]) != 100:
            raise RuntimeError(f"{server.name}'s page of history is not full")
        return Work(server, "/conversations.history", page, '"has_more":true', connections=4)

    with (
        programs.sandlot("slack", "--world", roomy_world(programs)) as sandlot,
        programs.sandlot("slack", "--world", roomy_world(programs)) as with_bot,
        programs.emulate(tokens=EMULATE_TOKENS) as emulate,
    ):
        # emulate's messages are a person's. A bot's each carry its profile, which makes a page four times as long.
        sandlot.tokens = [sandlot.token_for("slack", "priya")]
        with_bot.name = "Sandlot, a bot's"
        ours, _, theirs = measure("100 messages of 100,000", reading(sandlot), reading(with_bot), reading(emulate))
    return [reaches("100 messages of 100,000: faster than emulate", ours.rate / theirs.rate, 150)]


def creates(programs: Programs, _github: Path) -> list[bool]:
    def creating(server: Server, warm_up_seconds: int) -> Work:
        server.post("/tickets", TICKET)
        return Work(server, "/tickets", TICKET, '"subject"', warm_up_seconds)

    world = roomy_world(programs, services={"api": {"openapi": str(TICKETS_DESCRIPTION)}})
    with (
        programs.sandlot("api", "--world", world) as sandlot,
        programs.prism(TICKETS_DESCRIPTION) as prism,
        programs.wiremock("/tickets", {"id": "tick_0001", **TICKET}) as wiremock,
    ):
        # The JVM compiles on the same core, and is not done for a good while.
        ours, mock, stub = measure("OpenAPI create", creating(sandlot, 1), creating(prism, 5), creating(wiremock, 40))
    return [
        reaches("OpenAPI create: less CPU than Prism", mock.cpu_seconds / ours.cpu_seconds, 6),
        reaches("OpenAPI create: less CPU than a WireMock stub", stub.cpu_seconds / ours.cpu_seconds, 2.5),
    ]


def first_replies(
    what: str, rounds: int, ask: Callable[[Server], object], *starts: Start
) -> tuple[list[float], list[float]]:
    """For each server, the median seconds from its start to its first reply, and the median size of it then."""

    def once(start: Start) -> tuple[str, float, int]:
        with start() as server:
            ask(server)
            seconds = time.perf_counter() - server.started
            time.sleep(0.1)
            return server.name, seconds, server.resident_bytes()

    times, sizes = [], []
    for samples in zip(*([once(start) for start in starts] for _ in range(rounds)), strict=True):
        times.append(median(seconds for _, seconds, _ in samples))
        sizes.append(median(size for _, _, size in samples))
        note(f"{what}, {samples[0][0]}", f"{times[-1] * 1e3:,.1f} ms, {sizes[-1] / 1e6:,.1f} MB")
    return times, sizes


def starts(programs: Programs, _github: Path) -> list[bool]:
    world = roomy_world(programs, services=dict.fromkeys(["github", "jira", "zendesk", "google"]))
    times, sizes = first_replies(
        "Start with Slack", 11, general, lambda: programs.sandlot("slack", "--world", world), programs.emulate
    )
    return [
        reaches("Start with Slack: faster than emulate", times[1] / times[0], 20),
        reaches("Idle with Slack: smaller than emulate", sizes[1] / sizes[0], 5),
    ]


def descriptions(programs: Programs, github: Path) -> list[bool]:
    times, _ = first_replies(
        "Start with GitHub's description",
        3,
        lambda server: server.post("/gists", {"description": "First", "files": {"a.txt": {"content": "a"}}}),
        lambda: programs.sandlot("api", "--spec", f"api={github}"),
        lambda: programs.prism(github),
    )
    return [reaches("Start with GitHub's description: faster than Prism", times[1] / times[0], 30)]


WORKS = {work.__name__: work for work in (posts, history, creates, starts, descriptions)}


def main(arguments: list[str]) -> int:
    java = shutil.which("java")
    if len(arguments) < 4 or not set(arguments[4:]) <= WORKS.keys() or not java:
        print(__doc__, "It needs Java. WORK is one of:", *WORKS, file=sys.stderr)
        return 2
    sandlot, bare, node, github = (Path(argument).resolve() for argument in arguments[:4])
    with tempfile.TemporaryDirectory() as scratch:
        programs = Programs(sandlot, bare, node, Path(java).resolve(), Path(scratch))
        try:
            met = [each for name in arguments[4:] or WORKS for each in WORKS[name](programs, github)]
        except (OSError, RuntimeError, subprocess.CalledProcessError) as failure:
            print(f"error: {failure}", file=sys.stderr)
            return 2
    return 0 if all(met) else 1


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
