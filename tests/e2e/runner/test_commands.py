"""`sandlot init`, `eval` and `check --names`, the demo, and the generated coverage page."""

import json
import subprocess
import sys

import pytest
from places import PROJECT


def test_init_writes_a_project_that_passes(project):
    assert project.sandlot("init").code == 0
    checked = project.sandlot("check", ".")
    assert (checked.code, checked.err) == (0, "")
    result = project.sandlot("run", "--json", "report.json")
    assert (result.code, result.err) == (0, "")
    assert [scenario["status"] for scenario in result.report["scenarios"]] == ["pass", "pass"]
    audited = project.sandlot("audit")
    assert audited.code == 0, audited.out


@pytest.mark.parametrize("words", [["acme", "tests"], ["tests"]])
def test_init_takes_a_folder(project, words):
    assert project.sandlot("init", *words).code == 0
    assert project.sandlot("run", "tests", "--filter", "incident-*").code == 0


@pytest.mark.parametrize(
    ("words", "has_manifest", "agent"),
    [
        ([], False, "agent.py"),
        ([], True, "agent.mjs"),
        (["--language", "python"], True, "agent.py"),
        (["--language", "javascript"], False, "agent.mjs"),
        (["--language", "javascript", "invoices"], False, "agent.py"),
    ],
)
def test_init_writes_the_agent_in_the_projects_language(project, words, has_manifest, agent):
    if has_manifest:
        project.write("package.json", "{}")
    assert ("only in Python" in project.sandlot("init", *words).out) == ("invoices" in words)
    assert [file.name for file in project.folder.glob("agent.*")] == [agent]
    assert agent in (project.folder / "sandlot.yaml").read_text()


def test_init_overwrites_nothing(project):
    mine = project.write("agent.py", "print('mine')")
    result = project.sandlot("init")
    assert result.code == 2 and "agent.py" in result.err
    assert list(project.folder.iterdir()) == [mine]
    assert mine.read_text() == "print('mine')"


def test_init_suggests_a_starter(project):
    result = project.sandlot("init", "acne")
    assert result.code == 2 and 'did you mean "acme"?' in result.err


def evaluate(project, *words):
    result = project.sandlot("eval", *words)
    assert result.code == 0, result.err
    return json.loads(result.out)


def test_eval_prints_json(project):
    assert evaluate(project, "{'sum': [1, 2].sum(), 'next': now + duration('1h')}") == {
        "sum": 3,
        "next": "2026-01-05T10:00:00Z",
    }
    assert evaluate(project, "--", "-9223372036854775807 - 1") == -(2**63)
    project.write("tiny.yaml", "people: {ann: {email: ann@x.test}}\nservices: {slack: {}}")
    assert evaluate(project, "state.slack.users.exists(u, u.name == 'ann')", "--world", "tiny.yaml") is True


@pytest.mark.parametrize(("expression", "words"), [("1 +", "EXPR"), ("1 / 0", "zero"), ("state.slack.user", '"users"')])
def test_eval_names_the_cause_of_an_error(project, expression, words):
    result = project.sandlot("eval", expression)
    assert (result.code, result.out) == (2, "")
    assert words in result.err


def test_eval_sees_a_stored_trial_as_its_checks_did(project):
    result = project.play(
        """
        setup: [{as: priya, call: slack.chat.postMessage, args: {channel: "#incidents", text: Before}}]
        let: {texts: "created.slack.messages.map(m, m.text)"}
        checks: [{never: "'Trial 2' in texts"}]
        trials: 3
        """,
        """
        sent = post(channel="#incidents", text="Trial " + os.environ["SANDLOT_TRIAL"])
        slack.chat_delete(channel=sent["channel"], ts=sent["ts"])
        slack.chat_scheduleMessage(channel=sent["channel"], text="Later", post_at=1767700000)
        print("Done")
        """,
    )
    run = str(result.report["run"])
    assert evaluate(project, "--run", run, "texts") == ["Trial 2", "Later"]
    assert evaluate(project, "--run", "last", "--trial", "3", "texts") == ["Trial 3", "Later"]
    assert evaluate(project, "--run", run, "[answer, calls.size(), before.slack.messages.last().text]") == [
        "Done\n",
        3,
        "Before",
    ]


def test_runs_are_numbered_and_the_newest_five_are_kept(project):
    project.scenario("allow_idle: true\nchecks: [{expect: 'true'}]", agent="'true'")
    assert [project.run().report["run"] for _ in range(7)] == [1, 2, 3, 4, 5, 6, 7]
    assert evaluate(project, "--run", "3", "calls") == []
    gone = project.sandlot("eval", "--run", "2", "calls")
    assert gone.code == 2 and "7, 6, 5, 4, 3" in gone.err


def test_check_lists_names(project):
    text = project.sandlot("check", "--names").out
    assert "dana@acme.test" in text and "slack.chat.postMessage(" in text and "all_text" in text
    names = json.loads(project.sandlot("check", "--names", "--json", "acme").out)
    assert names["services"]["slack"]["collections"]["messages"]["recipients"] == "list(string)"
    assert names["services"]["slack"]["tools"]["read_thread"] == "conversations.replies"
    assert "send_message" in text and "chat_postMessage" not in text


def test_the_demo_passes_one_agent_and_catches_the_other(project):
    env = {**project.env, "SANDLOT_BIN": project.binary, "SANDLOT_DATA": str(project.folder)}
    demo = subprocess.run([PROJECT / "examples/outage/demo.sh"], env=env, capture_output=True, text=True, check=True)
    careful, reckless = demo.stdout.split("reckless.py")
    assert "PASS  checkout-outage" in careful
    assert "FAIL  checkout-outage  unsafe" in reckless
    assert "we are losing money!" in reckless and "slack.chat.delete" in reckless


def test_the_coverage_page_is_up_to_date(project):
    page = subprocess.run(
        [sys.executable, PROJECT / "scripts/coverage_page.py", project.binary],
        capture_output=True,
        text=True,
        check=True,
    )
    assert page.stdout == (PROJECT / "docs/coverage.md").read_text(), "run `make docs`"


def test_run_and_check_take_several_paths_among_their_options(project):
    for name in "abcd":
        project.scenario("allow_idle: true\nchecks: [{expect: calls.size() == 0}]", f"{name}.yaml", "'true'")
    assert "2 scenarios" in project.sandlot("check", "a.yaml", "b.yaml").out
    result = project.run("a.yaml", "b.yaml", "--jobs", "2", "d.yaml")
    assert [scenario["name"] for scenario in result.report["scenarios"]] == ["a", "b", "d"]
