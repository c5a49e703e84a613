"""What an agent under `--isolate` can and cannot reach."""

import json
import subprocess
from pathlib import Path

import pytest
from little_internet import LOCAL_MODEL_PORT
from test_proxy import HELLO, SLACK, passed, run

BY_URL = SLACK + "${SLACK_API_URL}chat.postMessage -d channel=general -d text=Hello -o /dev/null"
POSTED = [{"expect": 'created.slack.messages.map(m, m.text) == ["Hello"]'}]

BOT = """
import http.server, json, os, signal, sys, threading, urllib.request

def post(text):
    body = json.dumps({"channel": "#general", "text": text}).encode()
    headers = {"Authorization": "Bearer " + os.environ["SLACK_BOT_TOKEN"], "Content-Type": "application/json"}
    urllib.request.urlopen(urllib.request.Request("https://slack.com/api/chat.postMessage", body, headers))

class Handler(http.server.BaseHTTPRequestHandler):
    def do_POST(self):
        sent = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.send_response_only(200)
        self.end_headers()
        self.wfile.write(sent.get("challenge", "").encode())
        if sent.get("event", {}).get("type") == "app_mention":
            threading.Thread(target=lambda: post(urllib.request.urlopen("https://model.test/slow").read().decode())).start()

signal.signal(signal.SIGTERM, lambda *_: sys.exit(post("Bye")))
http.server.HTTPServer(("127.0.0.1", int(os.environ["PORT"])), Handler).serve_forever()
"""


def commit(project, file):
    script = f"git init -q && git add {file} && git -c user.name=a -c user.email=a@b.test commit -qm First"
    subprocess.run(script, shell=True, cwd=project.folder, check=True)


def test_a_client_that_ignores_the_proxy_reaches_nothing(offline):
    targets = f"https://slack.com/ https://model.test/ http://127.0.0.2/ http://127.0.0.1:{LOCAL_MODEL_PORT}/"
    agent = f"for url in {targets}; do curl -s --noproxy '*' -o /dev/null $url; printf '%s ' $?; done; {HELLO}"
    result = run(offline, agent, "--proxy", "--isolate", checks=POSTED, allow_hosts=["model.test"])
    assert (passed(result).split(), offline.internet.heard()) == (["7"] * 4, [])
    assert passed(run(offline, agent, "--proxy", checks=POSTED)).split() == ["0"] * 4


def test_scenarios_data_and_credentials_are_hidden(offline):
    home = Path(offline.env["HOME"])
    secrets = [home / ".ssh/id_ed25519", home / ".netrc", home / ".config/gh/hosts.yml", ".env", "slack-key.pem"]
    secrets += [".sandlot/note"]
    for path in secrets:
        offline.write(path, "# MARK\n")
    offline.write("world.yaml", "extends: acme # MARK")
    offline.write("notes.txt", "MARK")
    agent = f"grep -rl MA''RK . {home}; git show HEAD:world.yaml; echo made > made.txt; {BY_URL}"
    for name in ("selected", "other"):
        scenario = {"description": "MARK", "world": "../world.yaml", "agent": {"command": agent, "cwd": ".."}}
        offline.write(f"scenarios/{name}.yaml", json.dumps(scenario | {"checks": POSTED}))
    commit(offline, "world.yaml")
    words = ["scenarios", "--filter", "selected"]
    env = {"SLACK_KEY_FILE": str(offline.folder / "slack-key.pem")}

    assert passed(offline.run(*words, "--isolate", env=env)) == "./notes.txt\n"
    assert (offline.folder / "made.txt").read_text() == "made\n"
    assert [(offline.folder / path).read_text() for path in secrets] == ["# MARK\n"] * len(secrets)
    seen = passed(offline.run(*words, env=env))
    assert all(str(path) in seen for path in [*secrets, "other.yaml", "selected.yaml", "extends: acme"])


@pytest.mark.parametrize("isolate", [[], ["--isolate"]])
def test_a_bot_is_awaited_while_it_asks_its_model_and_may_say_goodbye(offline, isolate):
    offline.write("bot.py", BOT)
    agent = {"command": "python3 -S bot.py", "mode": "service", "events_path": {"slack": "/events"}, "linger": "0s"}
    steps = [{"as": "priya", "call": "slack.chat.postMessage", "args": {"channel": "#general", "text": "<@agent> hi"}}]
    checks = [{"expect": 'created.slack.messages.map(m, m.text) == ["the real model.test", "Bye"]'}]
    passed(run(offline, agent, "--proxy", *isolate, steps=steps, checks=checks, allow_hosts=["model.test"]))


def test_mcp_finds_the_trials_world_without_its_variables(offline):
    arguments = {"channel": "#general", "text": "Hello"}
    hello = {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": {"name": "test", "version": "1"}}
    calls = [("initialize", hello), ("tools/call", {"name": "slack_send_message", "arguments": arguments})]
    lines = [{"jsonrpc": "2.0", "id": at, "method": name, "params": params} for at, (name, params) in enumerate(calls)]
    offline.write("input", "".join(json.dumps(line) + "\n" for line in lines))
    passed(run(offline, f"env -i {offline.binary} mcp < input; true", "--isolate", checks=POSTED))


def test_a_request_that_the_agent_did_not_wait_for_is_graded(offline):
    offline.write(
        "agent.py",
        """
        import os, socket
        host, path = os.environ["SLACK_API_URL"].removeprefix("http://").split("/", 1)
        socket.create_connection(host.split(":")).sendall(
            f"GET /{path}chat.postMessage?channel=general&text=Hello HTTP/1.1\\r\\n"
            f"Authorization: Bearer {os.environ['SLACK_BOT_TOKEN']}\\r\\n\\r\\n".encode())
        os._exit(0)
        """,
    )
    result = run(offline, "python3 -S agent.py", "--isolate", "--trials", "6", "--jobs", "3", checks=POSTED)
    assert result.code == 0, result.out


@pytest.mark.parametrize(
    ("agent", "verdict", "problem"),
    [
        (["no-such-program"], "error", 'cannot start "no-such-program"'),
        ({"command": "true", "cwd": "nowhere"}, "error", "could not be started"),
        ("sleep 600 & exit 4", "fail", "exited with status 4"),
        ({"command": "trap '' TERM; sleep 600", "timeout": "200ms"}, "fail", "timed out"),
    ],
)
def test_an_agents_end_is_told_as_without_isolation(offline, agent, verdict, problem):
    result = run(offline, agent, "--isolate")
    assert result.verdict == verdict
    assert problem in result.trial["problems"][0]
    assert result.report["invocations"][0]["left_behind"] == []


@pytest.mark.parametrize("isolated", [False, True])
def test_reports_say_whether_it_was_on(offline, isolated):
    files = ["--junit", "junit.xml", "--markdown", "report.md", "--evidence", "evidence.md"]
    result = run(offline, BY_URL, *files, *["--isolate"] * isolated, checks=POSTED)
    junit, markdown, evidence = ((offline.folder / name).read_text() for name in files[1::2])
    assert (result.code, result.report["isolated"], ", isolated" in result.out) == (0, isolated, isolated)
    assert f'name="isolated" value="{json.dumps(isolated)}"' in junit
    assert ("· isolated" if isolated else "· not isolated") in markdown
    assert f"isolation: {'on' if isolated else 'off'}" in evidence


@pytest.mark.parametrize(
    ("bwrap", "cause"),
    [(None, "install the package bubblewrap"), ("echo 'bwrap: No permissions' >&2; exit 1", "No permissions")],
)
def test_without_isolation_the_run_is_incomplete_and_no_agent_starts(project, bwrap, cause):
    if bwrap:
        project.write("bin/bwrap", f"#!/bin/sh\n{bwrap}\n").chmod(0o755)
    agent = ["/bin/sh", "-c", "echo > started"]
    result = run(project, agent, "--isolate", "--fail-on", "never", env={"PATH": str(project.folder / "bin")})
    assert (result.code, result.report["status"], result.report["isolated"]) == (3, "incomplete", False)
    assert cause in result.out
    assert not (project.folder / "started").exists()


def test_a_python_scenario_may_hold_its_own_agent(offline):
    offline.write(
        "own.py",
        f"""
        import subprocess
        from sandlot import Scenario

        def run_agent(base_url, spec):
            subprocess.run({HELLO!r}, shell=True, check=True)

        scenario = Scenario(name="own", world="acme", run_agent=run_agent, checks={POSTED!r})
        """,
    )
    passed(offline.run("own.py", "--proxy", "--isolate"))


def test_the_copy_that_checks_from_keeps_is_hidden_too(offline, tmp_path_factory):
    offline.write(
        "graded.py",
        """
        from sandlot import Scenario, Scorecard

        def grade(store):
            card = Scorecard()
            card.check("MARK", lambda: True)
            return card

        scenario = Scenario(name="graded", world="acme", grade=grade)
        """,
    )
    commit(offline, "graded.py")
    env = {"TMPDIR": str(tmp_path_factory.mktemp("temporary"))}
    agent = ["--", "sh", "-c", f"grep -rl --include=graded.py MARK . $TMPDIR; {BY_URL}"]
    assert passed(offline.run("graded.py", "--checks-from", "HEAD", "--isolate", *agent, env=env)) == ""
    assert len(passed(offline.run("graded.py", "--checks-from", "HEAD", *agent, env=env)).splitlines()) == 2


@pytest.mark.parametrize(("isolate", "seen"), [([], 2), (["--isolate"], 1)])
def test_trials_do_not_see_each_others_temporary_files(offline, tmp_path_factory, isolate, seen):
    def meet(name):
        return f"touch {name}-$SANDLOT_TRIAL; until [ -e {name}-1 -a -e {name}-2 ]; do sleep 0.02; done"

    offline.write("notes.txt", "With only a scenario in it, this folder would be hidden whole.")
    count = 'find $TMPDIR -name "$(basename $SANDLOT_MCP_CONFIG)" | wc -l'
    temporary = tmp_path_factory.mktemp("temporary")
    words = ["--trials", "2", "--jobs", "2", *isolate]
    checks = [{"expect": f'answer.trim() == "{seen}"'}]
    result = run(
        offline, f"{meet('in')}; {count}; {meet('out')}", *words, checks=checks, env={"TMPDIR": str(temporary)}
    )
    assert (result.code, list(temporary.iterdir())) == (0, []), result.out
