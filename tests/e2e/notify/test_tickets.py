"""One ticket for each regression, with Sandlot's own Jira standing in for the real one."""

import json
import shutil

import pytest
from pipeline import Pipeline
from stand_ins import Canned, forward

CREATE = "jira.createIssue"
LAGGING = {"search_lag": "1h"}


def notify(pipeline, team, env=None):
    """As on a new machine, which remembers no ticket."""
    shutil.rmtree(pipeline.project.folder / ".sandlot")
    return pipeline.build("--notify", env=team.jira_env | (env or {}))


def test_common_names_are_used_only_in_ci_or_when_asked(pipeline, office):
    team = office()
    for env in ({}, {"CI": "false"}, {"CI": "true", "SANDLOT_NOTIFY": "false"}):
        pipeline.build(env=team.jira_env | env)
    assert team.tickets() == []
    own = {f"SANDLOT_{name}": value for name, value in team.jira_env.items()}
    assert "Opened ENG-" in pipeline.build(env=own | {"CI": "true", "JIRA_PROJECT_KEY": "THEIRS"}).out


def test_each_regression_has_one_ticket_although_search_lags(project, office):
    team, pipeline = office(jira=LAGGING), Pipeline(project).with_regression("one", "two")
    pipeline.scenario("new-and-failing")
    assert notify(pipeline, team).err == ""
    assert team.jira("POST", "/search/jql", {"jql": "labels = sandlot"})["issues"] == []
    assert notify(pipeline, team).out.count("Commented on ENG-") == 2
    team.world.advance("2h")
    notify(pipeline, team)
    assert [ticket["fields"]["summary"] for ticket in team.tickets()] == [
        "Sandlot regression: one",
        "Sandlot regression: two",
    ]
    assert team.ticket_comments() == [2, 2]


def test_a_remembered_ticket_is_reconciled(pipeline, office, stand_in):
    team = office(jira=LAGGING)
    is_probe = lambda seen: "?fields=" in seen.path  # noqa: E731
    front = stand_in(lambda seen: Canned(404, {}) if is_probe(seen) else forward(seen, team.jira_env["JIRA_URL"]))
    for _ in range(2):
        pipeline.build("--notify", env=team.jira_env | {"JIRA_URL": front.url})
    assert team.ticket_comments() == [1]


@pytest.mark.parametrize(
    "fault",
    [{"fail": "lost_reply"}, {"fail": "drop"}, {"fail": "server_error"}, {"fail": "rate_limit", "retry_after": "1s"}],
    ids=lambda fault: fault["fail"],
)
def test_a_fault_duplicates_neither_ticket_nor_comment(pipeline, office, fault):
    team = office(jira=LAGGING)
    team.world.fault(op=CREATE, nth=1, **fault)
    team.world.fault(op="jira.addComment", nth=1, **fault)
    assert notify(pipeline, team).err + notify(pipeline, team).err == ""
    assert (team.ticket_comments(), team.faults_fired()) == ([1], [fault["fail"]] * 2)


def test_an_expired_token_is_not_taken_for_an_empty_search(pipeline, office, stand_in):
    team = office()
    notify(pipeline, team)
    empty = Canned(200, {"issues": [], "isLast": True}, {"x-seraph-loginreason": "AUTHENTICATED_FAILED"})
    front = stand_in(lambda seen: empty if "/search" in seen.path else forward(seen, team.jira_env["JIRA_URL"]))
    for env in ({"JIRA_URL": front.url}, {"JIRA_API_TOKEN": "long-since-expired-1"}):
        result = notify(pipeline, team, env)
        assert (result.code, team.ticket_comments()) == (1, [0])
        assert "the token may have expired" in result.err


def test_a_regression_that_returns_after_its_ticket_was_resolved_gets_a_new_one(pipeline, office):
    team = office()
    notify(pipeline, team)
    path = f"/issue/{team.tickets()[0]['key']}/transitions"
    done = next(t for t in team.jira("GET", path)["transitions"] if t["to"]["statusCategory"]["key"] == "done")
    team.jira("POST", path, {"transition": {"id": done["id"]}})
    notify(pipeline, team)
    assert team.ticket_comments() == [0, 0]


def test_other_peoples_text_is_plain_and_within_the_limits(project, office):
    team, pipeline = office(), Pipeline(project)
    name = '" OR project != "X' + " 😀" * 40
    pipeline.scenario(name, file="odd")
    pipeline.with_regression()
    pipeline.says("[~accountid:1] {code} @priya\n" + ("😀" * 300 + "\n") * 200)
    assert notify(pipeline, team).err == ""
    assert len(team.tickets()) == 2
    for ticket in team.tickets():
        blocks = ticket["fields"]["description"]["content"]
        assert {(node["type"], *node.get("marks", [])) for block in blocks for node in block["content"]} == {("text",)}
    assert not any(" OR " in json.dumps(call["args"]) for call in team.world.calls() if "search" in call["op"].lower())


@pytest.mark.parametrize(
    ("env", "warning"),
    [
        ({"JIRA_EMAIL": ""}, "Jira also needs JIRA_EMAIL"),
        ({"JIRA_PROJECT_KEY": 'ENG" OR x'}, "must be a project's key"),
        ({"JIRA_ISSUE_TYPE": "Mishap"}, "Jira answered 400: issuetype"),
        ({"JIRA_URL": "acme"}, "expected a URL"),
    ],
)
def test_a_bad_setting_is_a_warning(pipeline, office, env, warning):
    team = office()
    result = notify(pipeline, team, env)
    assert (result.code, result.report["status"], team.tickets()) == (1, "failed", [])
    assert warning in result.err
