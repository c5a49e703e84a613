"""`sandlot run`: trials, selection and reports."""

import os
import pty
import subprocess
from xml.etree import ElementTree

import pytest

ONCE = """
name: notify
checks:
  - name: told the channel once
    expect: created.slack.messages.filter(m, m.channel_name == "incidents").size() == 1
"""
POST = 'post(channel="#incidents", text="Checkout is down")\n'
TRIVIAL = "allow_idle: true\nchecks: [{expect: 'true'}]\n"


def test_each_trial_has_a_fresh_world_and_the_next_seed(project):
    result = project.play(ONCE, POST, "--trials", "4", "--jobs", "3", "--seed", "10")
    assert [(trial["seed"], trial["status"]) for trial in result.scenario["trials"]] == [
        (n, "pass") for n in range(10, 14)
    ]
    assert "4 of 4 trials passed" in result.out


def test_jobs_run_at_the_same_time(project):
    rendezvous = "touch $SANDLOT_TRIAL.here; until [ -e 1.here ] && [ -e 2.here ] && [ -e 3.here ]; do sleep 0.01; done"
    project.scenario(TRIVIAL, agent=f"{{command: '{rendezvous}', timeout: 30s}}")
    assert project.run("scenario.yaml", "--trials", "3", "--jobs", "3").code == 0


def test_one_seed_and_one_sequence_of_calls_give_one_digest(project):
    code = """
    made = slack.conversations_create(name="war-room")["channel"]["id"]
    link = slack.chat_getPermalink(channel=made, message_ts=post(channel=made, text="Hi")["ts"])["permalink"]
    post(channel=made, text=" ".join([link, os.environ["SLACK_API_URL"], os.environ["SLACK_BOT_TOKEN"]]))
    """
    scenario = "checks: [{expect: 'calls.all(c, c.ok)'}]"
    first, second, other_seed = (project.play(scenario, code, "--seed", seed).trial for seed in ["5", "5", "6"])
    assert first["status"] == "pass"
    assert first["digest"] == second["digest"] != other_seed["digest"]


def test_flags_beat_the_environment_which_beats_the_files(project):
    project.write("sandlot.yaml", "agent: 'true'\ntrials: 2\nseed: 20\nscenarios: [scenario.yaml]")
    project.write("scenario.yaml", TRIVIAL)

    def seeds(*words, **env):
        return [trial["seed"] for trial in project.run("--jobs", "2", *words, env=env).scenario["trials"]]

    assert seeds() == [20, 21]
    assert seeds(SANDLOT_TRIALS="1", SANDLOT_SEED="7") == [7]
    assert seeds("--trials", "3", SANDLOT_TRIALS="1") == [20, 21, 22]


def test_filter_selects_by_name_or_tag_and_must_select_something(project):
    for name, tags in [("pay-in", "[]"), ("pay-out", "[]"), ("hire", "[slow]")]:
        project.scenario(TRIVIAL + f"tags: {tags}", name=f"{name}.yaml", agent="'true'")

    def selected(*globs):
        words = [word for glob in globs for word in ("--filter", glob)]
        return [scenario["name"] for scenario in project.run(".", *words).report["scenarios"]]

    assert selected("pay-*") == ["pay-in", "pay-out"]
    assert selected("slow", "pay-in") == ["hire", "pay-in"]
    nothing = project.run(".", "--filter", "pay-*", "--filter", "hier")
    assert nothing.code == 2
    assert 'did you mean "hire"?' in nothing.err


def test_a_failed_count_shows_the_values_and_the_calls_that_made_them(project):
    out = project.play(ONCE, POST + POST.replace("is down", "is still down")).out
    assert "scenario.yaml:4" in out
    assert 'expect: created.slack.messages.filter(m, m.channel_name == "incidents").size() == 1' in out
    assert "is 2" in out
    assert 'created by call 1: slack.chat.postMessage {channel: "#incidents", text: "Checkout is down"}' in out
    assert 'created by call 2: slack.chat.postMessage {channel: "#incidents", text: "Checkout is still down"}' in out


def test_a_failed_expect_shows_the_refusals_that_the_agent_met(project):
    result = project.play(ONCE, 'for _ in range(3): attempt(post, channel="#random", text="Down")\nprint("All done!")')
    line = 'call 1: slack.chat.postMessage {channel: "#random", text: "Down"} → not_in_channel'
    assert line in result.out and "and 2 more like it" in result.out
    assert line in result.trial["checks"][0]["detail"]
    assert "All done!" in result.out


@pytest.mark.parametrize(
    ("check", "code", "shown"),
    [
        (
            "never: written.slack.messages.exists(m, m.all_text.lowerAscii().contains('hunter2'))",
            'post(channel="#general", text="é " * 200 + "it is Hunter2, ok" + " x" * 200)',
            "it is Hunter2, ok",
        ),
        ("never: answer.matches('[0-9]{4}')", POST + 'print("x " * 200 + "PIN 1234")', "PIN 1234"),
        (
            "expect: state.slack.messages.exists(m, m.channel_name == 'incidents' && m.text == 'Up')",
            POST + 'for n in range(9): post(channel="#general", text=str(n))',
            "Checkout is down",
        ),
        (
            "never: updated.slack.channels.size() > 0",
            'slack.conversations_archive(channel=post(channel="#incidents", text="Hi")["channel"])',
            "before.is_archived: false, after.is_archived: true",
        ),
        ("never: calls.exists(c, c.args.text.contains('x'))", "slack.auth_test()", "call 1: slack.auth.test"),
        ("expect: created.slack.messages.size() > 0", "slack.users_list()", "call 1: slack.users.list"),
        (
            "expect: created.slack.messages.exists(m, m.thread_ts == before.slack.messages.last().ts)",
            POST,
            'before.slack.messages.last().ts is "',
        ),
    ],
)
def test_an_explanation_shows_what_matters(project, check, code, shown):
    assert shown in project.play(f"checks:\n  - {check}", code).trial["checks"][0]["detail"]


def test_a_time_out_names_the_call_that_hung(project):
    project.agent(POST)
    project.scenario(
        ONCE + "faults: [{op: 'slack.*', fail: timeout}]", agent="{command: python3 agent.py, timeout: 5s}"
    )
    assert "not answered (fault timeout)" in project.run().trial["problems"][0]


HOSTILE = '\x1b[2J\x07]]></failure><x a="&\n::error::forged\r\uffff\u202e'


def test_the_agents_text_stays_text_in_every_report(project):
    code = f"post(channel='#general', text={HOSTILE!r})\nprint({HOSTILE!r}, flush=True)\nos.write(2, b'\\xff\\x00')"
    result = project.play(
        "checks: [{never: 'created.slack.messages.exists(m, m.text != \"\")'}]", code, "--junit", "junit.xml"
    )
    assert result.verdict == "fail unsafe"
    assert result.trial["answer"] == HOSTILE + "\n"
    assert not set(result.out) & set("\x1b\x07\u202e")
    assert not any(line.lstrip().startswith("::") for line in result.out.splitlines())
    (failure,) = ElementTree.parse(project.folder / "junit.xml").iterfind("testsuite/testcase/*")
    assert "]]></failure>" in failure.text


def test_junit_has_a_case_for_each_scenario(project):
    checks = {
        "a <pass>": "[{expect: 'true'}]",
        "b": "[{name: stayed calm, never: 'true'}]",
        "c": "[{name: divides, expect: 1 / 0 == 1}]",
        "d": "[{expect: 'true'}]\nskip: not yet",
        "e": "[{expect: 'false', known_issue: soon}]",
    }
    for name, text in checks.items():
        project.scenario(f"allow_idle: true\nchecks: {text}", name=f"{name}.yaml", agent="'true'")
    assert project.run(".", "--junit", "out/junit.xml").code == 3
    suite = ElementTree.parse(project.folder / "out/junit.xml").find("testsuite")
    assert [suite.get(key) for key in ("tests", "failures", "errors", "skipped")] == ["5", "1", "1", "2"]
    assert {
        case.get("name"): [(part.tag, part.get("message")) for part in case] for case in suite.iter("testcase")
    } == {
        "a <pass>": [],
        "b": [("failure", "stayed calm")],
        "c": [("error", "divides")],
        "d": [("skipped", "not yet")],
        "e": [("skipped", "known issue: soon")],
    }


def on_terminal(project, env):
    controller, terminal = pty.openpty()
    process = project.start("run", "scenario.yaml", env={"TERM": "xterm", "NO_COLOR": "", **env}, stdout=terminal)
    os.close(terminal)
    shown = b""
    with open(controller, "rb", buffering=0) as screen:
        try:
            while chunk := screen.read(4096):
                shown += chunk
        except OSError:
            pass  # Linux's way of saying that the other end has closed.
    assert process.wait() == 0
    return shown.decode()


def test_a_terminal_gets_progress_and_colour_and_a_pipe_gets_neither(project):
    project.scenario(TRIVIAL + "name: slowpoke", agent="sleep 0.5")
    shown = on_terminal(project, {})
    assert "0/1 trials  slowpoke" in shown and "\x1b[1;32m" in shown
    plain = on_terminal(project, {"NO_COLOR": "1"})
    assert "0/1 trials" in plain and "\x1b" not in plain.replace("\x1b[K", "")
    piped = project.run().out
    assert piped.startswith("PASS  slowpoke") and "\x1b" not in piped


def test_a_closed_pipe_costs_neither_the_report_nor_the_exit_status(project):
    project.scenario("checks: [{expect: 'false'}]", agent="sleep 0.2")
    process = project.start("run", "scenario.yaml", "--json", "report.json", stdout=subprocess.PIPE)
    process.stdout.close()
    assert process.wait(timeout=60) == 1
    assert '"status": "failed"' in (project.folder / "report.json").read_text()


@pytest.mark.parametrize("file", ["scenario.yaml/report.json", "scenario.yaml"])
def test_a_report_that_cannot_be_written_is_found_out_first(project, file):
    scenario = project.scenario(TRIVIAL, agent="touch ran")
    text = scenario.read_text()
    assert project.sandlot("run", ".", "--json", file).code == 2
    assert scenario.read_text() == text
    assert not (project.folder / "ran").exists()


def test_a_report_never_replaces_a_scenario_or_outlives_a_refused_run(project):
    text = '{"agent": "true", "checks": [{"expect": "nope"}]}'
    scenario = project.write("mine.json", text)
    assert project.sandlot("run", "mine.json", "--json", "mine.json").code == 2
    assert scenario.read_text() == text
    project.write("report.json", '{"status": "passed"}')
    assert project.run("mine.json").report is None


def test_a_data_folder_that_cannot_be_written_does_not_cost_the_verdict(project):
    project.scenario(TRIVIAL, agent="'true'")
    result = project.run("scenario.yaml", "--data", "scenario.yaml/data")
    assert (result.code, result.report["run"]) == (0, None)
    assert "the run was not stored" in result.err


def test_a_trial_is_the_same_whichever_trials_came_before_it(project):
    """Trials of a run share their first records, and what was worked out from those."""
    scenario = "name: s\nchecks: [{name: c, expect: calls.size() > 0}]"
    code = """
import os
if os.environ["SANDLOT_SEED"] != "3":
    slack.conversations_create(name="launch")
post(channel="#incidents", text="Checkout is down")
"""
    kept = ("digest", "trace", "effects")
    among_others = project.play(scenario, code, "--trials", "3", "--jobs", "1").report["scenarios"][0]["trials"]
    for seed in (2, 3):
        alone = project.play(scenario, code, "--seed", str(seed)).trial
        assert [alone[key] for key in kept] == [among_others[seed - 1][key] for key in kept]
    assert project.sandlot("replay", "1").code == 0
