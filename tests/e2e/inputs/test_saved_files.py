"""Every kind of file gives the same result however it was saved, or a message that names the cause."""

import codecs
import json
import shutil

import pytest
from places import PROJECT

WAYS = {
    "notepad": lambda text: codecs.BOM_UTF8 + text.replace("\n", "\r\n").encode(),
    "powershell": lambda text: codecs.BOM_UTF16_LE + text.replace("\n", "\r\n").encode("utf-16-le"),
    "big-endian": lambda text: codecs.BOM_UTF16_BE + text.encode("utf-16-be"),
}
saved = pytest.mark.parametrize("save", WAYS.values(), ids=WAYS)
FAILING = {"agent": "true", "allow_idle": True, "checks": [{"name": "é", "expect": "calls.size() > 0"}]}
PASSING = "agent: 'true'\nallow_idle: true\nchecks: [{name: idle, expect: calls.size() == 0}]\n"


def resave(save, *files):
    assert files
    for file in files:
        file.write_bytes(save(file.read_text()))


def outcomes(result):
    assert result.report, result.err
    return {each["name"]: [(t["status"], t["digest"]) for t in each["trials"]] for each in result.report["scenarios"]}


def evaluate(project, world, expression):
    project.write("world.yaml", world)
    result = project.sandlot("eval", "--world", "world.yaml", expression)
    return json.loads(result.out) if result.code == 0 else result.err


@pytest.mark.parametrize("starter", ["invoices", "expense-approvals"])
def test_a_whole_project_runs_the_same_in_a_folder_with_accents(project, starter):
    """Between them: sandlot.yaml, worlds, scenarios, a description, a CSV file and a policy."""
    home = project.folder
    results = []
    for name, save in {"plain": str.encode, **WAYS}.items():
        project.folder = home / f"Café Über 日本 {name}"
        project.folder.mkdir()
        assert project.sandlot("init", starter).code == 0
        resave(save, *project.folder.glob("**/*.yaml"), *project.folder.glob("*.csv"))
        results.append(outcomes(project.run("scenarios", "--trials", "1")))
    assert results[0]
    assert all(trials[0][0] == "pass" for trials in results[0].values())
    assert results == [results[0]] * len(results)


@saved
def test_no_scenario_drops_out_of_a_folder(project, save):
    project.write("tests/fine.yaml", PASSING)
    helper = """
        from sandlot import Scenario
        def make():
            return Scenario(name="python", description="é", world="acme", run_agent=run, grade=grade)
        def run(base_url, spec):
            pass
        def grade(store):
            assert store.outbox, "nothing was sent: é"
        """
    resave(save, project.write("tests/json.json", json.dumps(FAILING, indent="\t", ensure_ascii=False)))
    resave(save, project.write("tests/written.py", helper + "one = make()\n"))
    result = project.run("tests")
    statuses = {name: trials[0][0] for name, trials in outcomes(result).items()}
    assert statuses == {"fine": "pass", "json": "fail", "python": "fail"}
    assert "nothing was sent: é" in result.out


def test_utf16_without_a_mark_is_refused_and_not_passed_over(project):
    project.write("tests/fine.yaml", PASSING)
    (project.folder / "tests/wide.json").write_bytes(json.dumps(FAILING).encode("utf-16-le"))
    result = project.run("tests")
    assert result.code == 2
    assert "wide.json:1:2" in result.err
    assert "UTF-16 without a byte order mark" in result.err


@saved
def test_a_description_among_scenarios_may_have_the_flaws_of_one(project, save):
    project.write("tests/fine.yaml", PASSING)
    text = "openapi: 3.0.3\ninfo: {title: A, title: B, version: '1'}\npaths: {}\n"
    resave(save, project.write("tests/api.yaml", text))
    assert project.run("tests").code == 0


@saved
def test_a_report_is_not_written_over_a_scenario(project, save):
    project.write("fine.yaml", PASSING)
    scenario = project.write("other.json", json.dumps(FAILING))
    resave(save, scenario)
    before = scenario.read_bytes()
    assert project.sandlot("run", "fine.yaml", "--json", "other.json").code == 2
    assert scenario.read_bytes() == before


@saved
def test_recordings_and_reports_are_read_back(project, save):
    project.write("fine.yaml", PASSING)
    assert project.sandlot("run", "fine.yaml", "--output", "out").code == 0
    (recording,) = project.folder.glob("out/trials/*.json")
    commands = [("replay", str(recording)), ("report", "out/run.json")]
    before = [project.sandlot(*words).out for words in commands]
    resave(save, recording, project.folder / "out/run.json")
    after = [project.sandlot(*words) for words in commands]
    assert [(result.code, result.out) for result in after] == [(0, out) for out in before]


@saved
def test_lifecycle_specs(project, save):
    shutil.copytree(PROJECT / "examples/lifecycle/notes/specs", project.folder / "specs")
    before = project.sandlot("lifecycle", "plan", "specs")
    resave(save, *project.folder.glob("specs/*.yaml"))
    after = project.sandlot("lifecycle", "plan", "specs")
    assert (before.code, after.code, after.out) == (0, 0, before.out), after.err


@saved
def test_a_file_that_is_posted_to_a_server(server, save):
    api = "openapi: 3.0.3\ninfo: {title: Café, version: '1'}\npaths: {}\n"
    assert server.ok("POST", "/specs", save(api))["title"] == "Café"
    assert server.ok("POST", "/worlds", save('{"world": "acme"}\n'))["services"]


WORLD = """
    start: {start}
    tick: {tick}
    people:
      lena: {{name: Lena, email: lena@acme.test}}
    services:
      slack:
        channels:
          launch: {{members: [lena], private: {private}}}
      ledger:
        mandates:
          office:
            limit: {limit}
      google:
        calendar:
          events:
            review: {{calendar: lena, title: Review, day: {day}, at: {at}}}
    setup:
      - {{as: lena, call: slack.chat.postMessage, args: {{channel: "#launch", text: Hello}}}}
    """
USUAL = {
    "start": "2026-01-15T09:00:00Z",
    "tick": "90s",
    "private": "true",
    "limit": "1250.50 USD",
    "day": "2026-01-16",
    "at": '"14:30"',
}


@pytest.mark.parametrize(
    "spellings",
    [
        ["2026-01-15T10:00:00+0100", "1 minute 30 seconds", "yes", "1,250.50 USD", "16/01/2026", "2:30 PM"],
        ["15.01.2026 09:00 UTC", "1,5 min", "ON", "1.250,50 USD", "16 Jan 2026", "14:30"],
        ["Jan 15, 2026 9:00 AM GMT", "PT1M30S", "1", "1 250,5 USD", "2026/1/16", "14:30:00"],
    ],
)
def test_other_spellings_give_the_same_world(project, spellings):
    usual = evaluate(project, WORLD.format(**USUAL), "[now, state]")
    assert usual[0] == "2026-01-15T09:01:30Z", usual
    assert evaluate(project, WORLD.format(**dict(zip(USUAL, spellings, strict=True))), "[now, state]") == usual


@pytest.mark.parametrize(
    ("key", "spelling", "words"),
    [
        ("start", "01/02/2026", "either the day or the month could be first"),
        ("start", "2026-01-15 09:00", "say which zone"),
        ("start", "2026-01-15 09:00 CET", "as an offset"),
        ("start", "15/01/26", "four digits"),
        ("tick", "1:30", "could be hours and minutes"),
        ("tick", "1M", "could be months"),
        ("tick", "1 month", "write days"),
        ("tick", "30", "a number and a unit"),
        ("private", "maybe", "true or false"),
        ("private", "1,5", "the comma before this ends the number"),
        ("limit", "1,250 USD", "could be 1250"),
        ("limit", "1.250 USD", "2 decimal places"),
    ],
)
def test_what_could_mean_two_things_is_refused(project, key, spelling, words):
    error = evaluate(project, WORLD.format(**USUAL | {key: spelling}), "now")
    assert words in error
    assert "world.yaml:" in error


def test_a_decimal_comma_in_a_scenario(project):
    project.write("scenario.yaml", PASSING + "min_pass_rate: 0,5\n")
    assert project.run().scenario["min_pass_rate"] == 0.5


@pytest.mark.parametrize(("written", "number"), [("007", "7"), ("+4930123456", "4930123456")])
def test_a_number_that_loses_its_start_draws_a_warning(project, written, number):
    step = f'setup: [{{as: priya, call: slack.chat.postMessage, args: {{channel: "#incidents", text: {written}}}}}]\n'
    project.write(
        "scenario.yaml",
        PASSING + step + "world: {extends: acme, services: {files: {contents: " + "{a: {text: x, mode: 0755}}}}}\n",
    )
    result = project.run()
    assert result.code == 0, result.err
    assert f"YAML reads {written} as the number {number}" in result.err
    assert "as the number 755" not in result.err
