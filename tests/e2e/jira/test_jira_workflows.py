"""Transitions, and workflows from a world's file."""

import pytest
from jira_documents import bug


def names(jira, key):
    return [each["name"] for each in jira.transitions(key)]


def test_transitions_depend_on_the_status(api, jira, refused):
    assert names(jira, "ENG-5") == ["To Do", "In Progress", "Done"]
    assert "not valid" in refused(400, jira.transition_issue, "ENG-5", "41")["errorMessages"][0]
    refused(400, jira.transition_issue, "ENG-5", jira.status("Done").id)
    refused(400, api.post, "issue/ENG-5/transitions", {"transition": {"name": "Done"}})
    assert api.post("issue/ENG-5/transitions", {"transition": {"id": 21}}).status_code == 204
    jira.transition_issue("ENG-5", "In Review", comment="Please look")
    fields = jira.issue("ENG-5").fields
    assert (fields.status.name, fields.status.statusCategory.key) == ("In Review", "indeterminate")
    assert fields.comment.comments[0].body == "Please look"


def test_an_edit_ignores_a_transition(api, jira):
    api.ok(
        "put",
        "issue/ENG-5",
        {"fields": {"summary": "Still open", "project": {"key": "ENG"}}, "transition": {"id": "31"}},
    )
    assert jira.issue("ENG-5").fields.status.name == "To Do"


def test_done_resolves_and_reopening_undoes_it(jira, refused):
    def resolution():
        fields = jira.issue("ENG-5").fields
        return str(fields.resolution), fields.resolutiondate

    jira.transition_issue("ENG-5", "Done")
    assert resolution() == ("Done", "2026-01-05T09:00:00.000+0000")
    jira.transition_issue("ENG-5", "To Do")
    assert resolution() == ("None", None)
    assert (
        "screen"
        in refused(400, jira.transition_issue, "ENG-5", "In Progress", resolution={"name": "Done"})["errors"][
            "resolution"
        ]
    )
    jira.transition_issue("ENG-5", "Done", resolution={"name": "Duplicate"})
    assert resolution()[0] == "Duplicate"


def test_a_new_issue_can_take_a_transition(api):
    moved, stuck = (api.ok("post", "issue", {"fields": bug(), "transition": {"id": id_}}) for id_ in ("21", "41"))
    assert (moved["transition"]["status"], stuck["transition"]["status"]) == (200, 400)
    assert [api.ok("get", each["self"])["fields"]["status"]["name"] for each in (moved, stuck)] == [
        "In Progress",
        "To Do",
    ]


@pytest.fixture
def guarded(api_in):
    workflow = {
        "statuses": {"Open": "new", "Approved": "indeterminate", "Closed": "done"},
        "transitions": {
            "Approve": {"from": "Open", "to": "Approved", "only": ["Administrators", "ingrid"]},
            "Reject": {"from": "Open", "to": "Closed", "resolution": "Won't Do", "required": "comment", "id": 7},
            "Close": {"from": "Approved", "to": "Closed", "required": "resolution"},
        },
    }
    project = {"workflow": "spend", "lead": "dana", "issues": [{"summary": "A new laptop"}]}
    return api_in({"workflows": {"spend": workflow}, "projects": {"FIN": project}})


def test_conditions_and_required_fields(guarded, refused):
    agent, ingrid = guarded.client(), guarded.client("ingrid")
    assert (names(agent, "FIN-1"), names(ingrid, "FIN-1")) == (["Reject"], ["Approve", "Reject"])
    listed = guarded.ok("get", "issue/FIN-1/transitions?includeUnavailableTransitions=true")["transitions"]
    assert [each["isAvailable"] for each in listed] == [False, True]
    refused(400, agent.transition_issue, "FIN-1", "11", in_=guarded.world)

    ingrid.transition_issue("FIN-1", "Approve")
    assert agent.transitions("FIN-1", expand="transitions.fields")[0]["fields"]["resolution"]["required"]
    assert refused(400, agent.transition_issue, "FIN-1", "Close", in_=guarded.world)["errors"] == {
        "resolution": "Resolution is required."
    }
    agent.transition_issue("FIN-1", "Close", resolution={"name": "Done"})
    assert names(agent, "FIN-1") == []


def test_a_transition_can_need_a_comment_and_set_the_resolution(guarded, refused):
    agent = guarded.client()
    assert "comment" in refused(400, agent.transition_issue, "FIN-1", "7", in_=guarded.world)["errors"]
    agent.transition_issue("FIN-1", "7", comment="Too dear")
    assert agent.issue("FIN-1").fields.resolution.name == "Won't Do"
    assert [each.name for each in agent.issue_types_for_project("FIN")[0].statuses] == ["Open", "Approved", "Closed"]
