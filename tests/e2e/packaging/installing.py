"""Running installers and what they install. Nothing here reaches a registry."""

import dataclasses
import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

PIP = [sys.executable, "-m", "pip", "--disable-pip-version-check"]
PIP_ENV = {"CMAKE_BUILD_PARALLEL_LEVEL": os.environ.get("JOBS") or str(os.cpu_count())}


def succeed(*words, cwd=None, env=None, alone=False):
    """Returns what the command printed. It gets `env` on top of this process's, or `alone`."""
    whole = env if alone else os.environ | (env or {})
    done = subprocess.run(list(map(str, words)), cwd=cwd, env=whole, capture_output=True, text=True)
    assert done.returncode == 0, f"{words}: {done.stdout[-6000:]}{done.stderr[-6000:]}"
    return done.stdout


@dataclasses.dataclass
class Folder:
    path: Path

    def one(self, pattern):
        (found,) = self.path.glob(pattern)
        return found


class Machine:
    """An empty project, and a PATH with nothing but `sh`, these programs and what is installed into `bin`."""

    def __init__(self, folder, *programs):
        self.project, self.bin = folder / "project", folder / "bin"
        self.project.mkdir()
        self.bin.mkdir(exist_ok=True)
        for name in ("sh", *programs):
            (self.bin / name).symlink_to(shutil.which(name))
        self.env = {"PATH": str(self.bin), "HOME": str(folder), "NO_COLOR": "1"}

    def shell(self, line, **env):
        return succeed(self.bin / "sh", "-c", line, cwd=self.project, env=self.env | env, alone=True)

    def first_run(self, sandlot="sandlot"):
        """Returns each scenario's status."""
        self.shell(f"{sandlot} init && {sandlot} run scenarios/ --json report.json")
        report = json.loads((self.project / "report.json").read_text())
        return {scenario["name"]: scenario["status"] for scenario in report["scenarios"]}


PASSED = {"incident-notify": "pass", "rate-limited": "pass"}
