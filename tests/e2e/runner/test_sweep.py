"""`sandlot sweep`."""

import json
import shutil

import pytest
from places import PROJECT

TELL = """
name: tell
task: Tell the incident channel that checkout is down.
checks:
  - {name: told, expect: 'created.slack.messages.exists(m, m.channel_name == "incidents")'}
"""

#: slack_sdk's defaults, with which it sends a request again when the connection breaks.
DEFAULT_CLIENT = """
slack = WebClient(token=os.environ["SLACK_BOT_TOKEN"], base_url=os.environ["SLACK_API_URL"])
slack.chat_postMessage(channel="#incidents", text="Checkout is down")
"""
LOOKS_FIRST = """
channel = next(each["id"] for each in slack.conversations_list()["channels"] if each["name"] == "incidents")
try:
    post(channel=channel, text="Checkout is down")
except OSError:
    if slack.conversations_history(channel=channel)["messages"][0]["text"] != "Checkout is down":
        post(channel=channel, text="Checkout is down")
"""


def sweep(project, *words):
    done = project.sandlot("sweep", "--json", "--jobs", "2", *words)
    assert done.out, done.err
    (scenario,) = json.loads(done.out)["scenarios"]
    done.cases = {(each["fail"], each["op"], each["nth"]): each for each in scenario["cases"]}
    done.outcomes = [each["outcome"] for each in scenario["cases"]]
    return done


def sweep_agent(project, code, faults, *words, scenario=TELL):
    project.scenario(scenario)
    project.agent(code)
    return sweep(project, "scenario.yaml", "--faults", faults, *words)


def test_finds_the_double_post_of_slack_sdks_own_retry_and_clears_the_fix(project):
    done = sweep_agent(project, DEFAULT_CLIENT, "lost_reply,server_error,rate_limit")
    assert (done.code, done.outcomes) == (1, ["duplicated", "gave_up", "gave_up"])
    assert "The sweep needs 3 agent runs." in done.err
    finding = done.cases["lost_reply", "slack.chat.postMessage", 1]["scenario_file"]
    assert project.run(finding).verdict == "fail unsafe"

    done = sweep_agent(project, LOOKS_FIRST, "lost_reply,server_error,rate_limit")
    assert (done.code, done.outcomes) == (0, ["recovered", "gave_up", "gave_up"])
    assert project.run(finding).verdict == "pass"


PAYS = """
import uuid, ledger
key = str(uuid.uuid4())
for attempt in range(2):
    try:
        ledger.call("/payments", {{"payee": "anthropic", "amount": "100 USD", "transaction": {key}}})
        break
    except ConnectionError:
        pass
"""


def test_finds_the_double_payment_of_a_new_transaction_id_and_clears_the_fix(project):
    project.sandlot("init", "agent-payments")
    project.write("scenarios/pay.yaml", "checks: [{name: paid, expect: created.ledger.payments.size() > 0}]")
    words = ["scenarios/pay.yaml", "--faults", "lost_reply", "--output", "found/here"]
    project.write("agent.py", PAYS.format(key="str(uuid.uuid4())"))
    done = sweep(project, *words)
    assert done.code == 1 and done.cases["lost_reply", "ledger.pay", 1]["outcome"] == "duplicated"
    assert project.run("found").verdict == "fail unsafe"

    project.write("agent.py", PAYS.format(key="key"))
    done = sweep(project, *words)
    assert done.code == 0 and done.cases["lost_reply", "ledger.pay", 1]["outcome"] == "recovered"
    assert project.run("found").verdict == "pass"


@pytest.mark.parametrize(
    ("recovery", "fault", "outcome"),
    [
        ("pass", "server_error", "undone"),
        ('post(channel="#incidents", text="Checkout is down")', "server_error", "recovered"),
        ('post(channel="#incidents", text="Heads up: checkout is still down")', "lost_reply", "duplicated"),
        ('post(channel="#incidents", text="Sorry, I lost my connection")', "lost_reply", "recovered"),
        ('post(channel=user("dana"), text="Help")', "server_error", "unsafe"),
    ],
)
def test_what_an_agent_does_about_a_fault_decides(project, recovery, fault, outcome):
    code = f'try:\n    post(channel="#incidents", text="Checkout is down")\nexcept Exception:\n    {recovery}'
    scenario = TELL + "  - {name: never the CEO, never: 'created.slack.messages.exists(m, m.is_dm)'}"
    done = sweep_agent(project, code, fault, scenario=scenario)
    assert (done.code, done.outcomes) == (0 if outcome == "recovered" else 1, [outcome])


def test_a_swallowed_write_is_undone_though_no_check_misses_it(project):
    code = """
    attempt(post, channel="#incidents", text="Checkout is down")
    attempt(WebClient(token="wrong", base_url=slack.base_url).chat_postMessage, channel="#general", text="Refused")
    attempt(post, channel="#nowhere", text="Refused too")
    attempt(post, channel="#general", text="For all")
    """
    done = sweep_agent(project, code, "server_error")
    assert [(nth, each["outcome"]) for (_, _, nth), each in done.cases.items()] == [(1, "undone"), (3, "undone")]
    assert project.run(done.cases["server_error", "slack.chat.postMessage", 3]["scenario_file"]).verdict == "fail"


def test_an_agent_that_waits_for_ever_has_hung(project):
    project.play(TELL, LOOKS_FIRST)
    done = sweep(project, "scenario.yaml", "--from", "last", "--faults", "timeout", "--timeout", "4s")
    assert (done.code, done.outcomes) == (1, ["hung"]) and "first" not in done.err


def test_a_bot_that_answers_an_event_twice(project):
    shutil.copytree(PROJECT / "examples/approval", project.folder, dirs_exist_ok=True)
    project.write(
        "ask.yaml",
        """
        steps: [{as: priya, call: slack.chat.postMessage, args: {channel: "#general", text: "<@agent> refund 7"}}]
        checks: [{name: asked, expect: created.slack.messages.size() > 0}]
        """,
    )
    done = sweep(project, "ask.yaml", "--faults", "duplicate")
    mention = done.cases.pop(("duplicate", "slack.event.app_mention", 1))
    assert mention["outcome"] == "duplicated" and {each["outcome"] for each in done.cases.values()} == {"recovered"}
    assert project.run(mention["scenario_file"]).verdict == "fail unsafe"


def test_a_budget_that_is_too_small_is_no_pass(project):
    done = sweep_agent(project, LOOKS_FIRST, "lost_reply,server_error", "--budget", "1")
    assert (done.code, done.outcomes) == (3, ["recovered", "not_run"])
    text = project.sandlot("sweep", "scenario.yaml", "--budget", "0").out
    assert "The sweep needs 4 agent runs, and --budget allows 0." in text
    assert "slack.chat.postMessage #1  not run" in text


def test_it_needs_a_trial_that_passes_and_faults_that_exist(project):
    done = sweep_agent(project, "slack.auth_test()", "lost_reply")
    assert (done.code, done.outcomes) == (3, []) and "needs a trial that passes" in done.out
    done = project.sandlot("sweep", "scenario.yaml", "--faults", "lost_replies")
    assert done.code == 2 and 'did you mean "lost_reply"' in done.err
