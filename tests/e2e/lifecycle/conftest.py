"""Runs `sandlot lifecycle` in a folder of its own, with a made-up home."""

import os
import shutil

import projects
import pytest
from places import PROJECT

EXAMPLES = PROJECT / "examples/lifecycle"


class Result(projects.Result):
    @property
    def statuses(self):
        return {scenario["name"]: scenario["status"] for scenario in self.report["scenarios"]}

    def checks_with(self, status):
        trials = [trial for scenario in self.report["scenarios"] for trial in scenario["trials"]]
        return [check["name"] for trial in trials for check in trial["checks"] if check["status"] == status]


class Workshop(projects.Project):
    examples = EXAMPLES
    result = Result
    timeout = 300

    def __init__(self, binary, folder):
        super().__init__(binary, folder)
        self.home = folder / "real-home"
        self.home.mkdir()
        installers = [PROJECT / "build/installers/bin", PROJECT / "node_modules/.bin"]
        self.env = {
            **os.environ,
            "HOME": str(self.home),
            "PATH": os.pathsep.join([*map(str, installers), os.environ["PATH"]]),
        }

    def spec(self, install, effects, uninstall=None, name="tool", **keys):
        """A target of the user scope alone."""
        scopes = {"user": {"effects": effects, **keys}, "project": {"unsupported": "none"}}
        self.write(f"specs/{name}.yaml", {"commands": {"install": install, "uninstall": uninstall}, "scopes": scopes})

    def copy_notes(self):
        shutil.copytree(EXAMPLES / "notes", self.folder, dirs_exist_ok=True)

    def run(self, *words, specs="specs", **env):
        return self.sandlot("lifecycle", specs, "--json", "report.json", *words, env=env)

    def notes(self, *words, defect=""):
        tool = EXAMPLES / "notes/tool"
        return self.run("--repo", tool, *words, specs=EXAMPLES / "notes/specs", NOTES_DEFECT=defect)


@pytest.fixture
def shop(sandlot_bin, tmp_path):
    return Workshop(sandlot_bin, tmp_path)
