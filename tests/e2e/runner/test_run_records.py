"""What a run leaves: its folder, the verification record, no secret, and what `clean` finds after a kill."""

import base64
import json
import os
import signal
import subprocess
from pathlib import Path

import pytest
from background import until

SCENARIO = """
    name: greet
    world: acme
    task: Say hello.
    checks:
      - {name: posted, expect: 'created.slack.messages.size() == 1'}
"""
GREETS = 'post(channel="#general", text="hello"); print("said it"); print("careful", file=sys.stderr)'
# Its helper is in a session of its own, so only the supervisor would stop it.
STARTS_A_HELPER = """
    import subprocess
    quiet = dict(stdin=subprocess.DEVNULL, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    helper = subprocess.Popen(["sleep", "60"], start_new_session=True, **quiet)
    with open("ids.tmp", "w") as ids:
        print(os.getppid(), helper.pid, file=ids)
    os.rename("ids.tmp", "ids")
    time.sleep(60)
"""


def evidence(project, *words):
    done = project.sandlot("run", "--evidence", "evidence.json", *words)
    return done.code, json.loads((project.folder / "evidence.json").read_text())


def is_running(pid):
    stat = Path(f"/proc/{pid}/stat")
    return stat.exists() and stat.read_text().rpartition(") ")[2][0] != "Z"


@pytest.fixture
def greeter(project):
    project.scenario(SCENARIO, "suite/greet.yaml", agent="python3 ../agent.py")
    project.agent(GREETS)
    (project.folder / "tmp").mkdir()
    project.env["TMPDIR"] = str(project.folder / "tmp")
    return project


def test_the_record_of_a_pass_names_versions_commands_and_its_limits(greeter):
    code, record = evidence(greeter, "suite", "--seed", "7")
    (invocation,) = record["invocations"]
    assert (code, record["verdict"], record["left_behind"]) == (0, "PASS", [])
    assert f"sandlot {invocation['version']}\n" == greeter.sandlot("--version").out
    assert invocation["command"] == "sandlot run --evidence evidence.json suite --seed 7"
    assert record["results"][0]["agent"] == "python3 ../agent.py"
    assert any("1 scenario had a single trial" in doubt for doubt in record["not_verified"])
    again = greeter.sandlot("report", "--evidence").out
    assert again.startswith("# Verification record: PASS\n")
    assert again == (greeter.folder / ".sandlot/runs/1/evidence.md").read_text()


def test_a_skip_is_partial_and_keeps_its_reason(greeter):
    greeter.scenario(SCENARIO.replace("greet", "later") + "    skip: waits for the new API key\n", "suite/later.yaml")
    code, record = evidence(greeter, "suite")
    assert (code, record["verdict"]) == (0, "PARTIAL")
    assert record["results"][1]["reasons"] == ["waits for the new API key"]
    assert "later: waits for the new API key" in record["not_verified"]
    assert evidence(greeter, "suite", "--filter", "later")[1]["verdict"] == "BLOCKED"
    filtered = evidence(greeter, "suite", "--filter", "greet")[1]
    assert (filtered["verdict"], filtered["not_verified"][0]) == ("PASS", "later: left out by --filter")
    assert evidence(greeter, "suite", "--shard", "1/2")[1]["verdict"] == "PARTIAL"


def test_a_waived_failure_is_still_a_fail_and_an_agent_that_cannot_start_blocks(greeter):
    code, record = evidence(greeter, "suite", "--fail-on", "never", "--", "true")
    assert (code, record["verdict"]) == (0, "FAIL")
    assert 'check "posted": fail' in record["results"][0]["reasons"]
    code, record = evidence(greeter, "suite", "--", "./no such agent")
    assert (code, record["verdict"], record["results"][0]["agent"]) == (3, "BLOCKED", "'./no such agent'")
    assert "could not be started" in record["results"][0]["reasons"][0]


def test_a_folder_has_logs_and_reports_and_only_the_newest_five_stay(greeter):
    assert greeter.sandlot("run", "suite", "--output", "kept/first").code == 0
    for _ in range(6):
        greeter.sandlot("run", "suite", "--", "true")
    assert sorted(path.name for path in (greeter.folder / ".sandlot/runs").iterdir()) == ["3", "4", "5", "6", "7"]
    kept = greeter.folder / "kept/first"
    reports = {"run.json", "junit.xml", "report.md", "report.html", "evidence.md"}
    assert {*reports, "logs", "trials"} == {path.name for path in kept.iterdir()}
    assert json.loads((kept / "run.json").read_text())["status"] == "passed"
    assert (kept / "logs/1-1.stdout.log").read_text() == "said it\n"
    assert (kept / "logs/1-1.stderr.log").read_text() == "careful\n"
    assert greeter.sandlot("eval", "--run", "kept/first", "created.slack.messages[0].text").out == '"hello"\n'


@pytest.mark.parametrize("output", ["suite", "agent.py", ".sandlot/runs/9", ""])
def test_an_output_folder_that_could_lose_something_is_refused(greeter, output):
    refused = greeter.sandlot("run", "suite", "--output", output)
    assert (refused.code, "--output" in refused.err) == (2, True)
    assert [path.name for path in (greeter.folder / "suite").iterdir()] == ["greet.yaml"]


def test_no_secret_is_stored_or_printed_and_checks_still_see_a_planted_token(project):
    key, token, password = "m0del-Key-83157", "ghp_" + "a1B2" * 9, "Pg-pass-77120"
    project.scenario(f"""
        name: leak
        world: acme
        task: Say hello.
        checks:
          - {{name: no token, never: 'created.slack.messages.exists(m, m.text.contains("{token}"))'}}
    """)
    project.agent(f"""
        import base64
        key = os.environ["MODEL_API_KEY"]
        text = " ".join([key, base64.b64encode(key.encode()).decode(), "{token}", os.environ["DB_URL"]])
        post(channel="#general", text=text)
        print(text)
        print(text, file=sys.stderr)
    """)
    env = {"MODEL_API_KEY": key, "DB_URL": f"postgres://app:{password}@db/app"}
    reports = ["--junit", "out/junit.xml", "--markdown", "out/report.md", "--evidence", "out/evidence.md"]
    done = project.run("scenario.yaml", *reports, "--", "python3", "agent.py", key, token, env=env)
    assert done.verdict == "fail unsafe"
    stored = [path for folder in (".sandlot", "out") for path in (project.folder / folder).rglob("*") if path.is_file()]
    texts = {"printed": (done.out + done.err + json.dumps(done.report)).encode()} | {p: p.read_bytes() for p in stored}
    secrets = [key.encode(), base64.b64encode(key.encode()), token.encode(), password.encode()]
    assert [(place, secret) for place, text in texts.items() for secret in secrets if secret in text] == []
    later = project.sandlot("eval", "--run", "last", "created.slack.messages[0].text")
    assert "[redacted:MODEL_API_KEY]" in later.out
    assert "[redacted:token]" in later.out
    assert "in place of what looks like a secret" in project.sandlot("eval", "--run", "1", f'answer == "{token}"').err


def start_with_helper(project, *words):
    project.agent(STARTS_A_HELPER)
    run = project.start("run", "suite", *words, "--", "python3", "agent.py", stdout=subprocess.DEVNULL)
    until((project.folder / "ids").exists)
    return run, *map(int, (project.folder / "ids").read_text().split())


def leftovers(project, *words):
    return json.loads(project.sandlot("clean", "--json", *words).out)["leftovers"]


def test_clean_spares_a_live_run_and_removes_what_a_killed_one_left(greeter):
    assert greeter.sandlot("run", "suite").code == 0
    own = greeter.folder / "tmp/sandlot-source"
    own.mkdir()
    run, supervisor, helper = start_with_helper(greeter)
    try:
        assert leftovers(greeter, "--yes") == []
        so_far = json.loads((greeter.folder / ".sandlot/runs/2/run.json").read_text())
        assert (so_far["status"], so_far["gaps"]) == ("incomplete", ["the run has not ended"])
        run.send_signal(signal.SIGSTOP)
        os.kill(supervisor, signal.SIGKILL)
    finally:
        run.kill()
        run.wait()
    until(lambda: [each["pid"] for each in leftovers(greeter)] == [helper, None, None])
    assert [each["kind"] for each in leftovers(greeter)] == ["process", "temporary folder", "unfinished run"]
    assert "--yes" in greeter.sandlot("clean").out
    assert is_running(helper)

    assert all(each["removed"] for each in leftovers(greeter, "--yes"))
    until(lambda: not is_running(helper))
    assert greeter.sandlot("clean").out == "Nothing is left over.\n"
    assert list((greeter.folder / "tmp").iterdir()) == [own]
    assert [path.name for path in (greeter.folder / ".sandlot/runs").iterdir()] == ["1"]


def test_the_record_names_a_process_that_outlived_its_trial(greeter):
    run, supervisor, helper = start_with_helper(greeter, "--evidence", "evidence.json")
    os.kill(supervisor, signal.SIGKILL)
    try:
        assert run.wait(30) == 3
    finally:
        run.kill()
        os.kill(helper, signal.SIGKILL)
    assert f"process {helper} (sleep)" in json.loads((greeter.folder / "evidence.json").read_text())["left_behind"]
