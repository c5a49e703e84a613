"""Runs actionlint on action.yml and the example workflow.

actionlint reads an action's inputs and outputs only through a workflow that uses it, and its steps not at all. So the
example is made to use this folder's action, and the steps are put in a workflow of their own.
"""

import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import yaml

PROJECT = Path(__file__).resolve().parents[1]


def steps_as_workflow(action_text: str) -> str:
    action = yaml.safe_load(action_text)
    outputs = {name: output["value"] for name, output in action["outputs"].items()}
    workflow = {
        "on": {"workflow_call": {"inputs": {name: {"type": "string"} for name in action["inputs"]}}},
        "jobs": {"action": {"runs-on": "ubuntu-latest", "outputs": outputs, "steps": action["runs"]["steps"]}},
    }
    return yaml.safe_dump(workflow, sort_keys=False, width=200)


def main(actionlint: str) -> int:
    example = (PROJECT / "examples/ci/github.yml").read_text()
    example, uses = re.subn(r"uses: \S+/sandlot@\S+", "uses: ./", example)
    if uses == 0:
        sys.exit("examples/ci/github.yml does not use the action")
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        workflows = folder / ".github/workflows"
        workflows.mkdir(parents=True)
        (folder / ".git").mkdir()
        shutil.copy(PROJECT / "action.yml", folder)
        (workflows / "example.yml").write_text(example)
        (workflows / "steps.yml").write_text(steps_as_workflow((PROJECT / "action.yml").read_text()))
        return subprocess.run([Path(actionlint).resolve()], cwd=folder, check=False).returncode


if __name__ == "__main__":
    sys.exit(main(sys.argv[1]))
