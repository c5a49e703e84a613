"""Runs `sandlot lifecycle` in a folder of its own, with a made-up home."""

import json
import os
import shutil
import subprocess
import textwrap
from dataclasses import dataclass
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[3]
EXAMPLES = ROOT / "examples/lifecycle"


@dataclass
class Result:
    code: int
    out: str
    err: str
    report: dict | None

    @property
    def statuses(self):
        return {scenario["name"]: scenario["status"] for scenario in self.report["scenarios"]}

    def checks(self, status):
        trials = [trial for scenario in self.report["scenarios"] for trial in scenario["trials"]]
        return [check["name"] for trial in trials for check in trial["checks"] if check["status"] == status]


class Workshop:
    examples = EXAMPLES

    def __init__(self, binary, folder):
        self.binary = str(binary)
        self.folder = folder
        self.home = folder / "real-home"
        self.home.mkdir()
        installers = [ROOT / "build/installers/bin", ROOT / "node_modules/.bin"]
        self.env = {
            **os.environ,
            "HOME": str(self.home),
            "PATH": os.pathsep.join([*map(str, installers), os.environ["PATH"]]),
        }

    def write(self, name, text):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(textwrap.dedent(text).lstrip("\n") if isinstance(text, str) else json.dumps(text))
        return path

    def spec(self, install, effects, uninstall=None, name="tool", **keys):
        """A target of the user scope alone."""
        scopes = {"user": {"effects": effects, **keys}, "project": {"unsupported": "none"}}
        self.write(f"specs/{name}.yaml", {"commands": {"install": install, "uninstall": uninstall}, "scopes": scopes})

    def copy_notes(self):
        shutil.copytree(EXAMPLES / "notes", self.folder, dirs_exist_ok=True)

    def start(self, *words, **env):
        pipes = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
        command = [self.binary, *map(str, words)]
        return subprocess.Popen(command, cwd=self.folder, env={**self.env, **env}, text=True, **pipes)

    def finish(self, process):
        try:
            out, err = process.communicate(timeout=300)
        finally:
            process.kill()
        report = self.folder / "report.json"
        text = report.read_text() if report.exists() else ""
        report.unlink(missing_ok=True)
        return Result(process.returncode, out, err, json.loads(text) if text else None)

    def sandlot(self, *words, **env):
        return self.finish(self.start(*words, **env))

    def run(self, *words, specs="specs", **env):
        return self.sandlot("lifecycle", specs, "--json", "report.json", *words, **env)

    def notes(self, *words, defect=""):
        tool = EXAMPLES / "notes/tool"
        return self.run("--repo", tool, *words, specs=EXAMPLES / "notes/specs", NOTES_DEFECT=defect)


@pytest.fixture
def shop(sandlot_bin, tmp_path):
    return Workshop(sandlot_bin, tmp_path)
