"""soak.py SANDLOT [MINUTES] makes, uses and deletes worlds on one server, for ten minutes unless told otherwise.

Exits 1 if the server's memory, descriptors or threads have grown.
"""

import itertools
import sys
import time
from collections import deque
from pathlib import Path
from statistics import median
from typing import NamedTuple

from probes import Sandlot, World, serving

LIVE_WORLDS = 20
PERIODS = 10
ALLOWED_GROWTH = 1.05


class Usage(NamedTuple):
    megabytes: float
    descriptors: float
    threads: float


def usage(sandlot: Sandlot) -> Usage:
    folder = Path(f"/proc/{sandlot.process.pid}")
    kilobytes = int((folder / "smaps_rollup").read_text().split("\nRss:")[1].split()[0])
    return Usage(kilobytes / 1024, len(list((folder / "fd").iterdir())), len(list((folder / "task").iterdir())))


def use_acme(world: World, text: str) -> None:
    world.service("slack").post("/chat.postMessage", {"channel": "#general", "text": text})
    world.service("github").post("/repos/acme/shop/issues", {"title": text})
    world.service("zendesk").post("/api/v2/tickets.json", {"ticket": {"subject": text, "comment": {"body": text}}})
    jira = world.service("jira", login="agent@sandlot.test")
    jira.post("/rest/api/3/search/jql", {"jql": f'summary ~ "{text}"'})
    world.service("google").get("/gmail/v1/users/me/messages?q=" + text.replace(" ", "+"))


def described(number: int) -> object:
    """A world with a description that no other has."""
    name = f"thing{number}"
    content = {"application/json": {"schema": {"properties": {"id": {"type": "string"}, name: {"type": "string"}}}}}
    create = {"requestBody": {"content": content}, "responses": {"201": {"description": "Made", "content": content}}}
    description = {"openapi": "3.0.3", "info": {"title": name, "version": "1"}, "paths": {"/things": {"post": create}}}
    return {"services": {"things": {"openapi": description}}}


def used_world(sandlot: Sandlot, number: int) -> World:
    """Its seed, texts and patterns are new, so that a cache without a bound would grow."""
    text = f"Order {number} fails"
    if number % 8 == 0:
        world = sandlot.world(described(number), seed=number)
        world.service("things").post("/things", {f"thing{number}": text})
    elif number % 8 == 1:
        world = sandlot.world(("agent-payments", "invoices", "inbox-assistant")[number % 3], seed=number)
    elif number % 8 == 2:
        person = {"email": f"guest{number}@acme.test"}
        world = sandlot.world({"extends": "acme", "people": {f"guest{number}": person}}, seed=number)
        use_acme(world, text)
    else:
        world = sandlot.world("acme", seed=number)
        use_acme(world, text)
    snapshot = world.control.post("/snapshots", {})["id"]
    world.control.post("/advance", {"by": "1d"})
    world.control.post("/eval", {"expr": f"'{text}'.matches('^Order {number} ')"})
    sandlot.open(world.control.post("/fork", {})).delete()
    world.control.post("/reset", {"snapshot": snapshot})
    return world


def soak(sandlot: Sandlot, seconds: float) -> list[Usage]:
    """The median usage in each period."""
    numbers = itertools.count()
    live: deque[World] = deque()
    periods = []
    for _ in range(PERIODS):
        samples = []
        end = time.monotonic() + seconds / PERIODS
        while time.monotonic() < end:
            for number in itertools.islice(numbers, LIVE_WORLDS):
                live.append(used_world(sandlot, number))
                if len(live) > LIVE_WORLDS:
                    live.popleft().delete()
            samples.append(usage(sandlot))
        periods.append(Usage(*map(median, zip(*samples, strict=True))))
        megabytes, descriptors, threads = periods[-1]
        print(
            f"{number + 1:9,} worlds: {megabytes:.1f} MB, {descriptors:.0f} descriptors, {threads:.0f} threads",
            flush=True,
        )
    return periods


def main() -> int:
    if len(sys.argv) not in (2, 3):
        print(__doc__, file=sys.stderr)
        return 2
    with serving(Path(sys.argv[1]).resolve()) as sandlot:
        periods = soak(sandlot, 60 * float(sys.argv[2] if len(sys.argv) == 3 else 10))
    # The first period fills the caches.
    is_flat = all(last <= ALLOWED_GROWTH * early for early, last in zip(periods[1], periods[-1], strict=True))
    print(f"The last period against the second, at most {ALLOWED_GROWTH} x: {'ok' if is_flat else 'MISSED'}")
    return 0 if is_flat else 1


if __name__ == "__main__":
    sys.exit(main())
