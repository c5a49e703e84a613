"""Load from wrk. Only replies that succeed and hold the wanted text count."""

import json
import signal
import subprocess
from dataclasses import dataclass
from pathlib import Path
from statistics import median

from servers import Server

CONNECTIONS = 32
ROUNDS = 5
ROUND_SECONDS = 2


@dataclass
class Work:
    server: Server
    path: str
    body: object
    wanted: str
    warm_up_seconds: int = 2
    connections: int = CONNECTIONS

    def run(self, seconds: int, count: int = 0) -> int:
        """How many replies were good. Raises if more than one in a hundred was not."""
        words = ["wrk", "-t1", f"-c{self.connections}", f"-d{seconds}s", "--timeout", "30s"]
        words += ["-s", str(Path(__file__).with_name("load.lua")), self.server.url + self.path, "--"]
        words += [json.dumps(self.body), self.wanted, str(count), *self.server.tokens]
        output = subprocess.run(words, capture_output=True, text=True, check=True).stdout
        good, bad = map(int, output.splitlines()[-1].split())
        if good < max(count, 1) or bad > good / 100:
            raise RuntimeError(f"{self.server.name} gave {good} good and {bad} bad replies to {self.path}")
        return good


@dataclass
class Cost:
    rate: float
    cpu_seconds: float  # For each reply


def one_round(work: Work, seconds: int) -> Cost:
    """The server is stopped again afterwards, so that its collector or compiler does not fall on the next."""
    work.server.process.send_signal(signal.SIGCONT)
    before = work.server.cpu_seconds()
    good = work.run(seconds)
    work.server.process.send_signal(signal.SIGSTOP)
    return Cost(good / seconds, (work.server.cpu_seconds() - before) / good)


def in_turns(*works: Work) -> list[Cost]:
    """Medians. The servers take turns, so that whatever else the machine does falls on all alike."""
    for work in works:
        one_round(work, work.warm_up_seconds)
    rounds = [[one_round(work, ROUND_SECONDS) for work in works] for _ in range(ROUNDS)]
    return [
        Cost(median(cost.rate for cost in costs), median(cost.cpu_seconds for cost in costs))
        for costs in zip(*rounds, strict=True)
    ]
