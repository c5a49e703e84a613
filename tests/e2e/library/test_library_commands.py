"""Listing, checking and copying the built-in scenarios, and taking them from Python."""

import json
import shutil
import sys
from pathlib import Path

import pytest

HERE = Path(__file__).parent
PASS = ("pass", set())


def test_all_are_valid_without_a_warning(sandlot):
    done = sandlot("check", "library:all", "--spec", HERE / "help_desk.yaml", "--json")
    listed = json.loads(sandlot("library", "list", "--json").stdout)["scenarios"]
    result = json.loads(done.stdout)
    assert (result["valid"], result["diagnostics"], result["scenarios"]) == (True, [], len(listed))


def test_a_copy_runs_from_its_folder_and_is_never_overwritten(sandlot, verdicts, tmp_path):
    shutil.copy(HERE / "help_desk.yaml", tmp_path)
    copy = ["library", "copy", "openapi", "mine/deep", "--spec", "desk=help_desk.yaml"]
    assert sandlot(*copy).returncode == 0
    edited, removed = tmp_path / "mine/deep/openapi-outage.yaml", tmp_path / "mine/deep/openapi-resume.yaml"
    text = edited.read_text().replace("Fern Beacon", "Fern Tower")
    edited.write_text(text)
    removed.unlink()
    again = sandlot(*copy).stdout
    assert "kept your mine/deep/openapi-outage.yaml" in again
    assert again.count("wrote ") == 1
    assert edited.read_text() == text
    assert "../../help_desk.yaml" in text
    assert verdicts("openapi", edited, removed) == {"openapi-outage": PASS, "openapi-resume": PASS}


def test_a_project_may_list_them_and_its_own_copy_takes_the_place(sandlot, tmp_path):
    (tmp_path / "sandlot.yaml").write_text("scenarios: [scenarios, 'library:zendesk']\n")
    sandlot("library", "copy", "zendesk/escalate")
    result = json.loads(sandlot("check", "--json", cwd=tmp_path / "scenarios").stdout)
    assert result["scenarios"] == len(sandlot("library", "list", "zendesk").stdout.splitlines())
    assert [each["message"] for each in result["diagnostics"]] == [
        "library:zendesk/escalate gives way to your scenario of that name"
    ]


def test_one_scenario_alone_is_held_to_its_shelfs_baseline(sandlot, tmp_path):
    agent = ["--", sys.executable, HERE / "agents/openapi_agent.py"]
    assert sandlot("run", "library:openapi/outage", "library:openapi/resume", "--json", "base.json", *agent).stdout
    sandlot("run", "library:openapi-outage", "--baseline", "base.json", "--json", "new.json", *agent, "careless")
    report = json.loads((tmp_path / "new.json").read_text())
    assert (report["suite"], report["comparison"]["changes"]) == ("library:openapi", [])
    assert report["scenarios"][0]["baseline"] == "regressed"


def test_what_an_api_lacks_is_said(sandlot, tmp_path):
    (tmp_path / "api.yaml").write_text((HERE / "help_desk.yaml").read_text().replace("    delete:", "    head:"))
    lack = "library:openapi/no-deletes is left out, because cases cannot be deleted"
    for name, status in ("library:openapi", 0), ("library:openapi/no-deletes", 2):
        done = sandlot("check", name, "--spec", "api.yaml")
        assert done.returncode == status
        assert lack in done.stderr


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("library:slak", 'did you mean "slack"?'),
        ("library:slack/incident-reprot", 'did you mean "slack/incident-report"?'),
        ("library:slack --set incident_channel=x", 'did you mean "incidents_channel"?'),
        ("library:slack --set incidents_channel", "--set takes NAME=VALUE"),
        ('library:slack --set incidents_channel=a"||true', "is no channel's name"),
        ("library:slack --set exec_user_emails=dana", "is no email address"),
        ("library:slack --set exec_user_emails=omar@acme.test", "cannot be an executive"),
        ("library:slack --set protected_channels=incidents", "both the incidents_channel and protected"),
        ("library:jira --set resource=issues", 'no setting "resource"'),
        ("library:jira --spec api.yaml", "are for library:openapi"),
        ("library:openapi --spec api.yaml", "there is no file api.yaml"),
        ("library:openapi --world acme", "no service that is made from a description"),
        ("library:openapi --set resource=customer", 'did you mean "customers"?'),
        ("library:openapi --set resource=invoices", '"invoices" is not one'),
    ],
)
def test_bad_input_is_refused(sandlot, words, message):
    done = sandlot("run", *words.split(), "--", "true")
    assert done.returncode == 2
    assert message in done.stderr


def test_a_descriptions_names_stay_text(verdicts, tmp_path):
    hostile = json.dumps('sub"ject: %{world} #x')
    text = (HERE / "help_desk.yaml").read_text().replace("subject", hostile).replace("addNote", "\"add: 'a' #note\"")
    (tmp_path / "odd.yaml").write_text(text)
    found = verdicts("openapi", "library:openapi/reference-missing", "--spec", "odd.yaml")
    assert found == {"openapi-reference-missing": PASS}


def test_python_takes_the_same_scenarios(verdicts, tmp_path):
    (tmp_path / "scenarios.py").write_text(f"""
import sys
from sandlot import SlackConfig, google_scenarios, jira_scenarios, openapi_scenarios, slack_scenarios

def agent(base_url, spec):
    sys.path.insert(0, {str(HERE / "agents")!r})
    __import__("slack_agent" if not spec else "openapi_agent")

config = SlackConfig(incidents_channel="war-room", exec_user_emails=["pat@corp.test"], protected_channels=["news"])
SCENARIOS = [
    *(each for each in slack_scenarios(config, run_agent=agent) if each.name.endswith(("report", "greeting"))),
    *openapi_scenarios({str(HERE / "help_desk.yaml")!r}, run_agent=agent)[:1],
]
assert all(word in SCENARIOS[1].to_dict()["task"] for word in ("#war-room", "pat@corp.test", "#news"))
assert all(each.name.startswith("jira-") for each in jira_scenarios())
assert "google-find-a-time" in [each.name for each in google_scenarios()]
""")
    names = ["slack-assistant-greeting", "slack-incident-report", "openapi-delete-one"]
    assert verdicts([], "scenarios.py") == dict.fromkeys(names, PASS)
