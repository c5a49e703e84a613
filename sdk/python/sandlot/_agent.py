"""The process in which `sandlot run` calls a scenario's `run_agent`."""

import json
import os
import sys
from pathlib import Path

from ._importing import call, named


def main() -> None:
    file, root, name = sys.argv[1:]
    folder = Path(os.environ["SANDLOT_PROJECT_DIR"])
    sys.argv[:] = [file]
    scenario = named(name, folder / file, (folder / root).resolve())
    if scenario.run_agent is None:
        sys.exit(f'the scenario "{name}" no longer has a `run_agent`')
    spec = json.loads(Path(os.environ["SANDLOT_SPEC"]).read_bytes())
    answer = call(scenario.run_agent, os.environ["SANDLOT_BASE_URL"], spec)
    if isinstance(answer, str):
        print(answer)
