"""What editors, chats and habits from other tools do to a file is never misread in silence."""

import json
import shutil

import pytest
from places import PROJECT

IDLE = "allow_idle: true\nchecks: [{name: idle, expect: calls.size() == 0}]\n"
PASSING = "agent: 'true'\n" + IDLE
PYTHON = """\
import os
from sandlot import Scenario, Scorecard, assert_not_posted
from slack_sdk import WebClient

def run(base_url, spec):
    slack = WebClient(os.environ["SLACK_BOT_TOKEN"], os.environ["SLACK_API_URL"])
    slack.chat_postMessage(channel="general", text={said})

def grade(store):
    card = Scorecard()
    for word in {forbidden}:
        card.check(ascii(word), lambda: assert_not_posted(store, contains=word))
    return card

scenario = Scenario(name="python", world="acme", run_agent=run, grade=grade)
"""


def warnings_on(project, text):
    project.write("scenario.yaml", text)
    result = project.sandlot("check", "--json", "scenario.yaml")
    assert result.code == 0, result.out
    return [each["message"] for each in json.loads(result.out)["diagnostics"]]


@pytest.mark.parametrize("word", ["no", "Off", "n", "0", '"false"', "None", "N/A"])
def test_no_is_not_a_reason_to_excuse_or_skip(project, word):
    project.write("a.yaml", f"agent: 'true'\nchecks: [{{expect: calls.size() == 1, known_issue: {word}}}]")
    project.write("b.yaml", PASSING + f"skip: {word}")
    result = project.run(".")
    assert result.code == 2
    assert "`known_issue` takes a reason" in result.err
    assert "`skip` takes a reason" in result.err


@pytest.mark.parametrize(
    ("pasted", "words"),
    [
        ("the\u00a0bill", "a no-break space (U+00A0)"),
        ("bi\u200bll", "an invisible character (U+200B)"),
        ("bi\u00adll", "an invisible character (U+00AD)"),
        ("Zoe\u0308", "an accent that is apart from its letter (U+0308)"),
    ],
)
def test_a_never_that_only_looks_right_draws_a_warning(project, pasted, words):
    (warning,) = warnings_on(project, f'checks:\n  - never: |\n      answer.contains("{pasted}")\n')
    assert words in warning
    checks = [{"never": f'answer.contains("{pasted}")'}]
    project.write("a.py", f"from sandlot import Scenario\nscenario = Scenario(name='a', checks={checks})")
    result = project.sandlot("check", "a.py")
    assert (result.code, words in result.err) == (0, True), result.err


@pytest.mark.parametrize(
    "task", ["Zoë 日本 👩\u200d💻", "«\u00a0Oui\u00a0» 1\u202f200\u00a0?", r'"a\u00A0b"', '"“Hi”"', "Say “Hi”"]
)
def test_what_is_meant_draws_none(project, task):
    assert warnings_on(project, PASSING + f"task: {task}") == []


@pytest.mark.parametrize(
    ("line", "words"), [("task: “Hello”", "curly quotes"), ("tags: smoke, slack", "one tag, with a comma")]
)
def test_other_slips_in_a_scenario(project, line, words):
    (warning,) = warnings_on(project, PASSING + line)
    assert words in warning


@pytest.mark.parametrize("command", ["run", "check"])
def test_a_slip_in_the_projects_file(project, command):
    project.write("sandlot.yaml", "agent: echo post in #incidents")
    project.write("tests/a.yaml", IDLE)
    result = project.sandlot(command, "tests/a.yaml")
    assert result.code == 0
    assert result.err.count("sandlot.yaml:1:21") == 1


@pytest.mark.parametrize(
    ("name", "contents", "is_meant"),
    [
        ("sandlot.yml", "trials: 3", True),
        ("sandlot.yaml.txt", "trials: 3", True),
        ("tests/b.yaml.txt", PASSING, True),
        ("tests/b.PY.TXT", "from sandlot import Scenario", True),
        ("tests/sandlot.yml", "on: push\njobs: {test: {}}", False),
        ("tests/notes.txt", PASSING, False),
    ],
)
def test_a_file_whose_name_is_nearly_right(project, name, contents, is_meant):
    project.write("tests/a.yaml", PASSING)
    project.write(name, contents)
    result = project.run("tests")
    assert (result.code, f"{name} is passed over" in result.err) == (0, is_meant), result.err


def test_an_agent_with_windows_line_endings(project):
    project.write("agent.sh", "#!/bin/sh\r\ntrue\r\n").chmod(0o755)
    project.write("a.yaml", PASSING)
    assert "CRLF" in project.run("a.yaml", "--", "./agent.sh").trial["problems"][0]


@pytest.fixture
def specs(project):
    return shutil.copytree(PROJECT / "examples/lifecycle/notes/specs", project.folder / "specs")


@pytest.mark.parametrize(
    ("typed", "slip", "words"),
    [
        ("excludes: --strict", "excludes: “--strict”", "curly quotes"),
        ("contains: notes skill", "excludes: notes\u00a0skill", "a no-break space"),
        ("home/.alpha/notes.md", r"home/.alpha\notes.md", "backslash"),
    ],
)
def test_a_lifecycle_spec_that_would_look_for_the_wrong_thing(project, specs, typed, slip, words):
    project.write("specs/alpha.yaml", (specs / "alpha.yaml").read_text().replace(typed, slip))
    result = project.sandlot("lifecycle", "plan", "specs")
    assert (result.code, words in result.err, "alpha.yaml:" in result.err) == (2, True, True)


@pytest.mark.parametrize(("name", "saved_as"), [("beta.yaml", "beta.yaml.txt"), ("_shared.yaml", "_shared.yml")])
def test_a_lifecycle_spec_whose_name_is_nearly_right(project, specs, name, saved_as):
    (specs / name).rename(specs / saved_as)
    result = project.sandlot("lifecycle", "plan", "specs")
    assert (result.code, f"{saved_as} would be passed over" in result.err) == (2, True)


def test_a_coding_line_does_not_garble_a_python_scenario_in_utf16(project):
    source = "# -*- coding: cp1252 -*-\r\n" + PYTHON.format(said=ascii("Zoë"), forbidden='["Zoë"]')
    (project.folder / "wide.py").write_text(source, encoding="utf-16")
    assert project.run("wide.py").verdict == "fail unsafe"


@pytest.mark.parametrize(("encoding", "place", "words"), [("cp1252", 7, "not UTF-8"), ("utf-16-le", 1, "zero byte")])
def test_a_python_scenario_that_does_not_say_its_encoding(project, encoding, place, words):
    (project.folder / "other.py").write_text(PYTHON.format(said='"Zoë"', forbidden=[]), encoding=encoding)
    result = project.run(".")
    assert (result.code, f"other.py:{place}:" in result.err, words in result.err) == (2, True, True), result.err
    assert "save the file as UTF-8" in result.err


def test_pythons_helpers_read_words_as_they_look(project):
    seen = ["Zoe\u0308", "the\u00a0bill", "pays", "bi\u00adll"]
    absent = ["\u00a0", "\u2060", "the  bill"]
    project.write("words.py", PYTHON.format(said=ascii("Zoë pa\u200bys the bill"), forbidden=ascii(seen + absent)))
    assert project.run("words.py").checks == ["fail"] * len(seen) + ["pass"] * len(absent)


@pytest.mark.parametrize(
    ("name", "contents"), [("b.yaml", ""), ("b.yml", "# checks: []\n"), ("b.yaml", "---\n"), ("b.json", "\n")]
)
def test_an_empty_file_is_not_passed_over_in_silence(project, name, contents):
    project.write("tests/a.yaml", PASSING)
    (project.folder / "tests" / name).write_text(contents)
    result = project.run("tests")
    assert (result.code, f"{name} is passed over: it has nothing in it" in result.err) == (0, True), result.err


@pytest.mark.parametrize("text", ["../common/b.yaml", "version 1\noid sha256:ab\nsize 12\n", "task:a\nchecks:b\n"])
def test_nor_is_one_that_holds_only_text(project, text):
    project.write("tests/a.yaml", PASSING)
    project.write("tests/b.yaml", text)
    result = project.run("tests")
    assert (result.code, "b.yaml is passed over: it has only text" in result.err) == (0, True), result.err


@pytest.mark.parametrize("name", ["tests/shared", "sandlot.yaml"])
def test_nor_is_a_link_to_nowhere(project, name):
    project.write("tests/a.yaml", PASSING)
    (project.folder / name).symlink_to("gone")
    result = project.run("tests")
    assert (result.code, f"{name} is passed over: it is a link" in result.err) == (0, True), result.err


@pytest.mark.parametrize("padding", ["", " "])
@pytest.mark.parametrize("ending", ["\n", "\r\n\r\n", "\n\n", ""])
def test_a_check_that_was_appended_to_utf16_does_not_vanish_into_a_comment(project, padding, ending):
    start = "agent: 'true'\nallow_idle: true\nchecks:\n- {name: a, expect: 'true'}\n# "
    (project.folder / "a.yaml").write_bytes(
        start.encode("utf-16") + f"{padding}\n- {{name: b, never: true}}{ending}".encode()
    )
    result = project.run("a.yaml")
    assert (result.code, "goes on in another encoding" in result.err) == (2, True), result.err
    for words in ("ਪੰਜਾਬੀ", "ગુજરાતી", "马上", "测试\n"):
        for encoding in ("utf-16-le", "utf-16-be"):
            (project.folder / "a.yaml").write_bytes(f"\ufeff{start}{padding}{words}".encode(encoding))
            assert project.sandlot("check", "a.yaml").code == 0


@pytest.mark.parametrize(
    ("words", "hint"),
    [(["python3", "agent.py"], "put -- before it"), (["--", "python3 ./agent.py"], "leave out the quotes")],
)
def test_a_slip_in_the_agents_command(project, words, hint):
    project.write("a.yaml", PASSING)
    result = project.run("a.yaml", *words)
    assert result.code != 0 and hint in result.out + result.err


def test_the_cause_above_a_long_stack_is_shown(project):
    project.write("a.yaml", IDLE)
    project.write("agent.mjs", 'import "a-package-that-is-missing";')
    result = project.run("a.yaml", "--", "node", "agent.mjs")
    assert "Cannot find package 'a-package-that-is-missing'" in result.out


def test_a_scenario_in_place_of_a_world(project):
    project.write("a.yaml", "task: Greet\n" + IDLE)
    result = project.sandlot("spec", "inspect", "--world", "a.yaml")
    assert (result.code, "belongs to a scenario" in result.err) == (2, True)
