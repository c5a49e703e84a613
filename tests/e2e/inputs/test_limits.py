"""Past each limit comes a clear refusal, under a cap on memory and time, and with the figure that the manual states."""

import json
import re
from pathlib import Path

import pytest
from places import PROJECT

MANUAL = (PROJECT / "docs/limits.md").read_text()
CHECK = "allow_idle: true\nchecks: [{name: idle, expect: calls.size() == 0}]\n"
API = {"openapi": "3.0.3", "info": {"title": "A", "version": "1"}}


def stated(what):
    """The first number in a row of the manual's table."""
    (figure,) = re.findall(rf"(?m)^\| {re.escape(what)}[^|]*\| ([\d,]+)", MANUAL)
    return int(figure.replace(",", ""))


def laughs():
    return "a0: &a0 [x, x]\n" + "".join(f"a{n + 1}: &a{n + 1} [{f'*a{n}, ' * 9}]\n" for n in range(30))


@pytest.mark.parametrize(
    ("row", "name", "contents", "words"),
    [
        ("Nesting", "deep.yaml", lambda: "checks: " + "[" * 1_000_000, "more than {} deep"),
        ("Nesting", "deep.json", lambda: '{"checks": ' + "[" * 1_000_000, "more than {} deep"),
        ("What a YAML file's aliases add", "laughs.yaml", laughs, "more than {} MiB"),
        ("A task", "task.yaml", lambda: CHECK + "task: " + "x" * 100_001, "{}"),
        (
            "Names in",
            "let.yaml",
            lambda: CHECK + "let:\n" + "".join(f"  a{n}: '1'\n" for n in range(30_000)),
            "than {} names",
        ),
        ("An expression's length", "long.yaml", lambda: f"checks: [{{name: a, expect: {'1+' * 60_000}1}}]", "{}"),
        ("An expression's depth", "high.yaml", lambda: f"checks: [{{name: a, expect: {'(' * 40_000}1}}]", "{}"),
    ],
)
def test_a_scenario(capped, row, name, contents, words):
    capped.write(name, contents())
    result = capped.sandlot("check", name)
    assert result.code == 2
    assert words.format(stated(row)) in result.err.replace(",", "")
    assert len(result.err) < 2000


def test_a_long_line_that_is_full_of_one_slip_hides_no_other(capped):
    numbers = ", ".join(f"0{n}" for n in range(40_000))
    capped.write("a.yaml", f"{CHECK}agent: 'true'\ntags: [{numbers}]\ntask: Post in #incidents\n")
    result = capped.sandlot("check", "a.yaml")
    assert (result.code, result.err.count("YAML reads"), result.err.count("no more of this kind")) == (0, 20, 1)
    assert "are a comment" in result.err


def test_an_env_file_whose_names_multiply(capped):
    capped.write("big.env", "A0=x\n" + "".join(f"A{n + 1}=${{A{n}}}${{A{n}}}\n" for n in range(40)))
    result = capped.sandlot("eval", "1", "--env-file", "big.env")
    assert (result.code, f"more than {stated('What the `${NAME}`s')} MiB" in result.err) == (2, True)


@pytest.mark.parametrize("words", [("check", "huge.yaml"), ("spec", "inspect", "huge.yaml"), ("check", "/dev/zero")])
def test_a_file_or_a_description(capped, words):
    with (capped.folder / "huge.yaml").open("wb") as sparse:
        sparse.truncate(8 << 30)
    result = capped.sandlot(*words)
    assert result.code == 2
    assert f"larger than {stated('A file:')} MiB" in result.err


def test_a_description_whose_references_multiply(capped):
    parameters = [{"name": f"p{n}", "in": "query", "schema": {"type": "string"}} for n in range(2000)]
    item = {"get": {"parameters": parameters, "responses": {"200": {"description": "ok"}}}}
    paths = {f"/p{n}": {"$ref": "#/x-item"} for n in range(2000)}
    capped.write("api.json", json.dumps(API | {"paths": paths, "x-item": item}))
    result = capped.sandlot("spec", "inspect", "api.json")
    assert "the description is too large" in result.out + result.err


@pytest.mark.parametrize(
    "expression",
    [
        "[0,1,2,3,4,5,6,7,8,9].all(a, " * 12 + "true" + ")" * 12,
        '["xxxxxxxx"]' + ".map(s, s + s)" * 60,
        "[[1]]" + ".map(s, s + s)" * 60,
    ],
    ids=["loops", "text", "lists"],
)
def test_an_expression_runs_out_of_steps(capped, expression):
    result = capped.sandlot("eval", expression)
    assert result.code == 2
    assert f"{stated('Steps in one evaluation')} steps" in result.err.replace(",", "")


def test_a_check_that_runs_out_of_steps_is_no_pass(capped):
    endless = "[0,1,2,3,4,5,6,7,8,9].exists(a, " * 12 + "false" + ")" * 12
    capped.scenario(f"allow_idle: true\nchecks: [{{name: a, never: '{endless}'}}]", agent="'true'")
    assert capped.run().verdict == "error"


def test_a_request(capped_server):
    server = capped_server()
    world = server.new_world()
    body, headers = stated("A request's body"), stated("A request's headers")
    declared = {"Authorization": f"Bearer {server.token}", "Content-Length": str(1 << 40)}
    reply = server.request("POST", "/_sandlot/v1/worlds", headers=declared)
    assert (reply.status, f"larger than {body} MiB".encode() in reply.body) == (413, True)
    assert server.control("POST", "/worlds", b"{}".ljust((body << 20) + 1)).status == 413
    assert server.control("POST", "/worlds", b'{"world": "acme"}'.ljust(body << 20)).status == 201
    reply = server.request("GET", "/healthz", headers={"X-Long": "x" * (headers << 10)})
    assert (reply.status, f"over {headers} KiB".encode() in reply.body) == (431, True)
    reply = server.control("POST", "/worlds", b"[" * (body << 20))
    assert (reply.status, str(stated("Nesting")).encode() in reply.body) == (400, True)
    assert world.slack("auth.test")["ok"]


def test_a_full_world_keeps_its_journal_and_harms_no_other(capped_server):
    server = capped_server()
    full, other = server.new_world({"extends": "acme", "max_bytes": 4 << 20}), server.new_world()
    start, accepted = len(full.calls()), 0
    while (reply := full.request("chat.postMessage", channel="#general", text="x" * 30_000).json)["ok"]:
        accepted += 1
        assert accepted < 200
    assert reply["error"] == "sandlot_world_full"
    assert accepted > 10
    assert sum(call["applied"] for call in full.calls()[start:]) == accepted
    size = len(full.calls())
    assert not any(full.slack("auth.test")["ok"] for _ in range(50))
    assert len(full.calls()) <= size + 1
    assert other.slack("chat.postMessage", channel="#general", text="Fine")["ok"]
    full.post("/reset")
    assert full.slack("auth.test")["ok"]


# Each of its processes starts one more, slowly, in a session of its own, and the chain ends by itself at 80.
BREEDER = """
    echo $$ >> "$SANDLOT_PROJECT_DIR/ids"
    trap '' TERM
    [ "$1" -lt 80 ] && { sleep 0.01; setsid sh "$0" $(($1 + 1)) & }
    exec sleep 60
    """


@pytest.mark.parametrize(
    ("agent", "words"),
    [
        ("'yes'", f"printed more than {stated('An agent' + chr(39) + 's answer')} MiB"),
        ("yes >&2", f"printed more than {stated('All that an agent')} MiB"),
        ("sh breeder.sh 1", "more than 20 processes"),
    ],
)
def test_a_runaway_agent_is_stopped_and_harms_no_other_trial(capped, agent, words):
    capped.write("breeder.sh", BREEDER)
    capped.scenario(CHECK, "tests/a.yaml", agent="sleep 0.2")
    capped.scenario(CHECK, "tests/b.yaml", agent=f"{{command: {agent}, cwd: .., timeout: 1h}}")
    capped.scenario(CHECK, "tests/c.yaml", agent="'true'")
    result = capped.run("tests", "--jobs", "2", env={"SANDLOT_MAX_PROCESSES": "20"})
    assert [scenario["status"] for scenario in result.report["scenarios"]] == ["pass", "error", "pass"]
    assert words in result.report["scenarios"][1]["trials"][0]["problems"][0]
    assert len(result.out) < 20_000
    assert len(json.dumps(result.report)) < 100_000
    stored = capped.sandlot("report", "last", "--json", "report.json")
    assert stored.report["scenarios"] == result.report["scenarios"]
    if "breeder" in agent:
        ids = (capped.folder / "tests/ids").read_text().split()
        assert len(ids) > 10
        assert not [each for each in ids if Path("/proc", each).exists()]


def test_processes_that_have_ended_do_not_count(capped):
    capped.scenario(CHECK, agent="for n in $(seq 100); do sleep 0.001; done")
    assert capped.run(env={"SANDLOT_MAX_PROCESSES": "5"}).verdict == "pass"


def test_a_limit_that_is_no_number_is_refused(project):
    result = project.sandlot("eval", "1", env={"SANDLOT_MAX_PROCESSES": "many"})
    assert (result.code, "SANDLOT_MAX_PROCESSES must be a whole number" in result.err) == (2, True)


def test_a_json_file_that_is_too_large_does_not_drop_out_in_silence(capped):
    capped.scenario(CHECK, "tests/a.yaml", agent="'true'")
    with (capped.folder / "tests/b.json").open("wb") as sparse:
        sparse.truncate(1 << 30)
    assert f"b.json: it is larger than {stated('A file:')} MiB" in capped.run("tests").err


@pytest.mark.parametrize(("size", "words"), [("65M", "64 for one file"), ("1T", "more than {} GiB")])
def test_a_workspace_with_a_sparse_file(capped, size, words):
    agent = f"{{command: truncate -s {size} holes, cwd: workspace}}"
    capped.scenario(CHECK + "world: {services: {files: {}}}", agent=agent)
    result = capped.run()
    assert result.verdict == "error"
    assert words.format(stated("The files of an [installer")) in result.trial["problems"][0]


def test_a_workspace_that_is_seeded_too_deep(capped):
    capped.scenario(CHECK + f"world: {{services: {{files: {{contents: {{? {'d/' * 3000}x : hi}}}}}}}}")
    result = capped.run()
    assert (result.code, "nested more than 200 deep" in result.err) == (2, True)


def test_a_python_scenario_that_floods_its_output(capped):
    limit = stated("All that an agent")
    flood = f"import os, sandlot\nfor _ in range({2 * limit}): os.write(2, bytes(1 << 20))\nsandlot.Scenario(name='a')"
    capped.write("flood.py", flood)
    result = capped.sandlot("check", "flood.py")
    assert (result.code, f"printed more than {limit} MiB" in result.err) == (2, True)
