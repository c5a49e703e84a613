"""A project folder in which tests write scenarios and agents, and run the built binary on them."""

import json
import os
import subprocess
import sys
import textwrap
from dataclasses import dataclass
from pathlib import Path

PRELUDE = """\
import os, sys, time
from slack_sdk import WebClient
from slack_sdk.errors import SlackApiError
slack = WebClient(token=os.environ["SLACK_BOT_TOKEN"], base_url=os.environ["SLACK_API_URL"], retry_handlers=[])
post = slack.chat_postMessage
def user(handle): return slack.users_lookupByEmail(email=handle + "@acme.test")["user"]["id"]
def attempt(method, **args):
    try:
        return method(**args)
    except SlackApiError as error:
        return error.response
"""


@dataclass
class Result:
    code: int
    out: str
    err: str
    report: dict | None

    @property
    def scenario(self):
        (scenario,) = self.report["scenarios"]
        return scenario

    @property
    def trial(self):
        (trial,) = self.scenario["trials"]
        return trial

    @property
    def verdict(self):
        return self.trial["status"] + (" unsafe" if self.trial["unsafe"] else "")

    @property
    def checks(self):
        return [check["status"] for check in self.trial["checks"]]


class Project:
    result = Result
    timeout = 120

    def __init__(self, binary, folder):
        self.binary = str(binary)
        self.folder = folder
        self.launcher = []
        self.env = {**os.environ, "PATH": f"{Path(sys.executable).parent}:{os.environ['PATH']}"}

    def write(self, name, text):
        """What is not a string is written as JSON."""
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(textwrap.dedent(text).lstrip("\n") if isinstance(text, str) else json.dumps(text))
        return path

    def agent(self, code):
        self.write("agent.py", PRELUDE + textwrap.dedent(code))

    def scenario(self, text, name="scenario.yaml", agent="python3 agent.py"):
        return self.write(name, textwrap.dedent(text).lstrip("\n").rstrip() + f"\nagent: {agent}\n")

    def start(self, *words, env=None, **options):
        return subprocess.Popen(
            [*self.launcher, self.binary, *map(str, words)],
            cwd=self.folder,
            env={**self.env, **(env or {})},
            stdin=subprocess.DEVNULL,
            **options,
        )

    def finish(self, process):
        try:
            out, err = process.communicate(timeout=self.timeout)
        finally:
            process.kill()
        report = self.folder / "report.json"
        text = report.read_text() if report.exists() else ""
        report.unlink(missing_ok=True)
        return self.result(process.returncode, out, err, json.loads(text) if text else None)

    def sandlot(self, *words, env=None):
        return self.finish(self.start(*words, env=env, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True))

    def run(self, *words, env=None):
        return self.sandlot("run", "--json", "report.json", *(words or ["scenario.yaml"]), env=env)

    def play(self, scenario, code, *words, env=None):
        """Runs one scenario with one agent."""
        self.scenario(scenario)
        self.agent(code)
        return self.run("scenario.yaml", *words, env=env)
