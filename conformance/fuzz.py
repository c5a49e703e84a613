"""python -m conformance.fuzz: runs Schemathesis against loopback servers, and exits with 1 on any server error."""

import argparse
import base64
import collections
import json
import os
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from . import PROJECT, corpus
from .description import Description
from .documents import Unreadable
from .server import NotServed, Service, serve
from .wire import Client

SCHEMATHESIS = PROJECT / "build/conformance/venv/bin/schemathesis"
DEFAULTS = ["petstore3.yaml", "gitea.yaml", "apideck-accounting.yaml"]


def credentials(file: Path, service: Service) -> list[str]:
    client = Client(service.url, service.token)
    found = (credential for operation in Description(file).operations for credential in client.credentials(operation))
    headers = {name: value for place, name, value in found if place == "header"}
    return [f"--header={name}: {value}" for name, value in headers.items()]


def interactions(events: Path) -> Iterator[tuple[str, dict[str, Any]]]:
    """Each request that Schemathesis made, with its phase."""
    with events.open() as lines:
        for line in lines:
            if scenario := json.loads(line).get("ScenarioFinished"):
                for interaction in scenario["recorder"].get("interactions", {}).values():
                    yield scenario["phase"], interaction


def content(encoded: dict[str, str] | None) -> bytes:
    return base64.b64decode((encoded or {}).get("$base64", ""))


def fuzz(name: str, file: Path, examples: int, seed: int) -> bool:
    with serve(file) as service, tempfile.TemporaryDirectory() as folder:
        events = Path(folder) / "events.ndjson"
        settings = f"generation.max-examples = {examples}\nphases.stateful.generation.max-examples = {examples * 10}\n"
        (Path(folder) / "schemathesis.toml").write_text(settings)
        command = [
            *(str(SCHEMATHESIS), "run", str(file.resolve()), f"--url={service.url}", *credentials(file, service)),
            *("--checks=not_a_server_error", "--phases=examples,coverage,fuzzing,stateful", "--continue-on-failure"),
            *(f"--seed={seed}", "--no-shrink", "--suppress-health-check=all"),
            *("--max-redirects=0", "--generation-database=none", "--warnings=off", f"--report-ndjson-path={events}"),
        ]
        direct = {name: value for name, value in os.environ.items() if not name.lower().endswith("_proxy")}
        done = subprocess.run(command, cwd=folder, env=direct, capture_output=True, text=True)
        phases: collections.Counter[str] = collections.Counter()
        accepted = errors = 0
        for phase, interaction in interactions(events) if events.is_file() else []:
            request, reply = interaction["request"], interaction.get("response") or {}
            status, body = reply.get("status_code", 0), content(reply.get("content"))
            phases[phase] += 1
            accepted += 200 <= status < 300
            if not 0 < status < 500 or b"sandlot_internal_error" in body:
                errors += 1
                print(f"> {request['method']} {request['uri'][:500]} {content(request.get('body'))[:500]!r}")
                print(f"< {status or 'no reply'} {body[:500]!r}")
    if done.returncode:
        print(done.stdout[-10_000:], done.stderr[-2000:])
    counts = ", ".join(f"{count} {phase}" for phase, count in phases.items())
    print(f"{name}: {phases.total()} requests ({counts}), {accepted} accepted, {errors} server errors", flush=True)
    if not phases["stateful"]:
        print(f"{name}: the stateful phase made no request")
    return not done.returncode and not errors and phases["stateful"] > 0


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m conformance.fuzz", description="See docs/conformance.md.")
    parser.add_argument("names", nargs="*", metavar="NAME", help="descriptions, as the report names them")
    parser.add_argument(
        "--examples", type=int, default=5, help="for each operation; ten times as many stateful scenarios"
    )
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    files = corpus.configured()
    names = options.names or (list(files) if os.environ.get("SANDLOT_DESCRIPTIONS") else DEFAULTS)
    if not names or not set(names) <= set(files):
        parser.error("no such descriptions: check SANDLOT_DESCRIPTIONS or SANDLOT_REFERENCE_DIR, and the names")
    if not SCHEMATHESIS.is_file():
        parser.error("Schemathesis is not installed: run scripts/setup.sh conformance")
    failed = False
    for name in names:
        try:
            failed |= not fuzz(name, files[name], options.examples, options.seed)
        except (NotServed, Unreadable) as error:
            print(f"{name}: {error}")
            failed = True
    return int(failed)


if __name__ == "__main__":
    sys.exit(main())
