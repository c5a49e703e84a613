"""Runs the built binary in an empty folder, with the reference agents in agents/."""

import json
import subprocess
import sys
from pathlib import Path

import pytest

AGENTS = Path(__file__).parent / "agents"


@pytest.fixture
def sandlot(sandlot_bin, tmp_path):
    def command(*words, cwd=tmp_path):
        return subprocess.run([sandlot_bin, *map(str, words)], cwd=cwd, capture_output=True, text=True, timeout=600)

    return command


@pytest.fixture
def verdicts(sandlot, tmp_path):
    """`verdicts(AGENT, *words)` runs scenarios: by name, each one's status and the checks that it failed.

    AGENT is a command, or a shelf's name for its reference agent, with " careless" after it for the one that errs.
    """

    def run(agent, *words):
        if isinstance(agent, str):
            shelf, *manner = agent.split()
            agent = [sys.executable, "-S", AGENTS / f"{shelf}_agent.py", *manner]
        report = tmp_path / "report.json"
        done = sandlot("run", *words, "--jobs", "2", "--json", report, *(["--", *agent] if agent else []))
        assert done.returncode in (0, 1), done.stdout + done.stderr
        found = {}
        for scenario in json.loads(report.read_text())["scenarios"]:
            (trial,) = scenario["trials"]
            assert trial["stderr"] == "", scenario["name"]
            failed = {check["name"] for check in trial["checks"] if check["status"] == "fail"}
            found[scenario["name"]] = (scenario["status"], failed)
        return found

    return run
