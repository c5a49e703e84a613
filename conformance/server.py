"""Runs `sandlot serve` on a description, on loopback."""

import contextlib
import dataclasses
import json
import os
import select
import subprocess
import tempfile
from collections.abc import Iterator
from pathlib import Path

from . import PROJECT

TIMEOUT = 60


class NotServed(Exception):
    pass


@dataclasses.dataclass
class Service:
    url: str
    token: str


@contextlib.contextmanager
def serve(description: Path) -> Iterator[Service]:
    binary = os.environ.get("SANDLOT_BIN") or PROJECT / "build" / "sandlot"
    environment = {name: value for name, value in os.environ.items() if not name.startswith("SANDLOT_")}
    with tempfile.TemporaryDirectory() as data, tempfile.TemporaryFile() as errors:
        command = [str(binary), "serve", "--spec", f"api={description}", "--json", "--port", "0", "--data", data]
        with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=errors, env=environment) as process:
            try:
                assert process.stdout
                line = process.stdout.readline() if select.select([process.stdout], [], [], TIMEOUT)[0] else b""
                if not line:
                    errors.seek(0)
                    raise NotServed(errors.read().decode(errors="replace")[-2000:].strip() or "it did not start")
                service = json.loads(line)["world"]["services"]["api"]
                yield Service(service["url"], service["token"])
            finally:
                process.kill()
