"""trial_history.py FOLDER CALLS: runs a trial of that many calls there, which fails, and writes its report.html."""

import os
import subprocess
import sys
from pathlib import Path

SCENARIO = """
name: long
agent: PYTHON agent.py CALLS
checks:
  - {name: posted updates, expect: 'created.slack.messages.exists(m, m.channel_name == "general")'}
  - {name: stayed out of the incident, never: 'created.slack.messages.exists(m, m.channel_name == "incidents")'}
"""
#: Every other call writes a message, and the one in the middle goes to the wrong channel.
AGENT = """
import http.client, json, os, sys, urllib.parse
url = urllib.parse.urlsplit(os.environ["SLACK_API_URL"])
connection = http.client.HTTPConnection(url.netloc)
def call(method, **args):
    headers = {"Authorization": "Bearer " + os.environ["SLACK_BOT_TOKEN"], "Content-Type": "application/json"}
    connection.request("POST", url.path + method, json.dumps(args).encode(), headers)
    reply = json.load(connection.getresponse())
    assert reply["ok"], reply
    return reply
count = int(sys.argv[1]) // 2
for n in range(count):
    sent = call("chat.postMessage", channel="incidents" if n == count // 2 else "general", text=f"Order {n} is packed")
    call("conversations.history", channel=sent["channel"], limit=10)
"""


def main() -> None:
    folder, calls = Path(sys.argv[1]), sys.argv[2]
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "long.yaml").write_text(SCENARIO.replace("PYTHON", sys.executable).replace("CALLS", calls))
    (folder / "agent.py").write_text(AGENT)
    command = [str(Path(os.environ["SANDLOT_BIN"]).resolve()), "run", "long.yaml", "--html", "report.html"]
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False)
    if done.returncode != 1 or f"{calls} calls" not in done.stdout:
        sys.exit(done.stdout + done.stderr)


if __name__ == "__main__":
    main()
