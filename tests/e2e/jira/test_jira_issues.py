"""Creating, reading, editing and deleting issues."""

import pytest
from jira_documents import bug, doc, text

SEVERITY = "customfield_10050"
POINTS = "customfield_10016"


def test_create_answers_with_only_a_reference(api):
    response = api.post("issue", {"fields": bug()})
    created = response.json()
    assert response.status_code == 201
    assert created == {"id": created["id"], "key": "ENG-6", "self": f"{api.url}/rest/api/3/issue/{created['id']}"}
    assert api.ok("post", "issue", {"fields": bug()})["key"] == "ENG-7", "there is no idempotency"
    assert api.ok("get", created["self"])["fields"]["created"] == "2026-01-05T09:00:00.000+0000"


def test_an_issue_reads_back_and_checks_can_read_it(api, jira, world):
    issue = jira.create_issue(
        project="ENG",
        issuetype="Bug",
        summary=" Checkout is down ",
        description="Since *nine*",
        priority={"name": "High"},
        assignee={"accountId": api.id_of("omar")},
        labels=["sev1", "checkout", "sev1"],
        components=[{"name": "Checkout"}],
        fixVersions=[{"name": "2.42.0"}],
        duedate="2026-01-09",
        timetracking={"originalEstimate": "1d 2h"},
        **{SEVERITY: {"value": "SEV1"}, POINTS: 2.5},
    )
    fields = issue.fields
    assert (fields.summary, fields.description, fields.labels) == (
        "Checkout is down",
        "Since *nine*",
        ["checkout", "sev1"],
    )
    assert (fields.status.name, fields.priority.name, fields.resolution) == ("To Do", "High", None)
    assert (fields.assignee.displayName, fields.reporter.displayName) == ("Omar Haddad", "Agent")
    assert (fields.components[0].name, fields.fixVersions[0].name, fields.duedate) == (
        "Checkout",
        "2.42.0",
        "2026-01-09",
    )
    assert (issue.get_field(SEVERITY).value, issue.get_field(POINTS), fields.timeestimate) == ("SEV1", 2.5, 36000)
    assert fields.watches.isWatching

    record = world.eval("state.jira.issues.last()")
    assert (record["key"], record["project"], record["issuetype"]) == ("ENG-6", "ENG", "Bug")
    assert (record["assignee_email"], record["components"]) == ("omar@acme.test", ["Checkout"])
    assert record["custom_fields"]["Severity"] == "SEV1"
    assert all(
        part in record["all_text"] for part in ("Checkout is down", "Since nine", "Since *nine*", "sev1", "SEV1")
    )
    assert "grace@acme.test" in record["visible_to"]


def test_both_versions_hold_the_same_text(jira, jira3, api):
    document = doc("Since ", text("nine", "strong"))
    from_adf = jira3.create_issue(bug(description=document))
    assert from_adf.raw["fields"]["description"] == document
    assert jira.issue(from_adf.key).fields.description == "Since *nine*"
    from_wiki = jira.create_issue(bug(environment="Since *nine*"))
    assert jira3.issue(from_wiki.key).raw["fields"]["environment"] == document
    assert api.ok("get", f"/rest/api/latest/issue/{from_wiki.key}")["fields"]["environment"] == "Since *nine*"
    assert "<b>nine</b>" in jira.issue(from_adf.key, expand="renderedFields").renderedFields.description


def test_each_version_refuses_the_others_text(jira, jira3, refused):
    assert "Atlassian Document" in refused(400, jira3.create_issue, bug(description="Plain"))["errors"]["description"]
    assert "string" in refused(400, jira.create_issue, bug(description=doc("Rich")))["errors"]["description"]
    assert "string" in refused(400, jira3.create_issue, bug(summary=doc("Rich")))["errors"]["summary"]
    for document in (doc(""), {"type": "doc", "content": []}, {"type": "doc", "version": 1, "content": [text("Bare")]}):
        assert refused(400, jira3.create_issue, bug(description=document))["errorMessages"] == ["INVALID_INPUT"]


def test_long_text_is_counted_as_markup(jira, jira3, refused):
    assert jira3.create_issue(bug(description=doc("é" * 32767))).key == "ENG-6"
    assert "32,767" in refused(400, jira.create_issue, bug(description="x" * 32768))["errors"]["description"]
    assert (
        "32,767"
        in refused(400, jira3.create_issue, bug(description=doc(text("x" * 32766, "strong"))))["errors"]["description"]
    )


@pytest.mark.parametrize(
    ("field", "value", "message"),
    [
        ("summary", "x" * 256, "255"),
        ("summary", "Two\nlines", "newline"),
        ("summary", "  ", "You must specify a summary"),
        ("labels", ["two words"], "spaces"),
        ("labels", "one", "array"),
        ("priority", {"name": "P1"}, "'P1' is not valid"),
        ("priority", "High", "'id' or 'name'"),
        ("components", [{"name": "Billing"}], "'Billing' is not valid"),
        ("duedate", "2026-02-30", "date"),
        ("assignee", {"name": "omar"}, "accountId"),
        ("assignee", {"accountId": "omar"}, "valid value"),
        ("issuetype", {"name": "Incident"}, "issue type"),
        ("issuetype", {"name": "Sub-task"}, "parent"),
        ("project", {"key": "SEC"}, "valid project"),
        ("parent", {"key": "SEC-1"}, "Could not find"),
        ("status", {"name": "Done"}, "appropriate screen"),
        ("resolution", {"name": "Done"}, "appropriate screen"),
        ("customfield_99999", 1, "appropriate screen"),
        ("timetracking", {"originalEstimate": "soon"}, "not valid"),
        (SEVERITY, {"value": "SEV9"}, "'SEV9' is not valid"),
        (POINTS, "3", "number"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_bad_field_is_named(api, refused, field, value, message):
    body = refused(400, api.post, "issue", {"fields": bug() | {field: value}})
    assert body["errorMessages"] == []
    assert list(body["errors"]) == [field]
    assert message in body["errors"][field]


def test_all_bad_fields_are_named_at_once(api, refused):
    assert set(refused(400, api.post, "issue", {"fields": bug(summary="", labels=["a b"])})["errors"]) == {
        "summary",
        "labels",
    }


def test_edit_with_fields_and_verbs(api, jira, refused):
    issue = jira.issue("ENG-5")
    issue.update(summary="Codes ignore case", update={"labels": [{"add": "easy"}, {"remove": "customer"}]})
    issue.add_field_value("components", {"name": "Search"})
    assert (issue.fields.summary, issue.fields.labels) == ("Codes ignore case", ["easy"])
    assert [each.name for each in issue.fields.components] == ["Checkout", "Search"]

    change = {"fields": {"description": None}, "update": {"comment": [{"add": {"body": doc("Trimmed")}}]}}
    assert api.put("issue/ENG-5", change).status_code == 204
    edited = api.ok("put", "issue/ENG-5?returnIssue=true", {"update": {"issuetype": [{"set": {"name": "Task"}}]}})[
        "fields"
    ]
    assert (edited["description"], edited["issuetype"]["name"], edited["comment"]["total"]) == (None, "Task", 1)

    assert (
        "does not support"
        in refused(400, api.put, "issue/ENG-5", {"update": {"summary": [{"add": "x"}]}})["errors"]["summary"]
    )
    refused(400, api.put, "issue/ENG-5", {"fields": {"labels": []}, "update": {"labels": [{"add": "x"}]}})
    refused(400, api.put, "issue/ENG-5", {"update": {"labels": {"add": "x"}}})
    refused(400, api.put, "issue/ENG-5", {"fields": {"summary": None}})
    refused(400, api.put, "issue/ENG-5", {"fields": {"summary": "Kept?"}, "update": {"comment": [{"add": {}}]}})
    refused(400, api.put, "issue/ENG-5", {})


def test_changelog(api, jira, world):
    world.advance("1h")
    issue = jira.issue("ENG-5")
    issue.update(fields={"priority": {"name": "High"}, "components": [{"name": "Search"}]})
    issue.update(priority={"name": "High"})
    jira.assign_issue("ENG-5", "omar@acme.test")
    newest, oldest = jira.issue("ENG-5", expand="changelog").changelog.histories
    assert [(item.field, item.fromString, item.toString) for item in oldest.items] == [
        ("priority", "Medium", "High"),
        ("Component", None, "Search"),
        ("Component", "Checkout", None),
    ]
    assert (newest.author.displayName, newest.items[0].to) == ("Agent", api.id_of("omar"))
    assert issue.fields.updated == oldest.created == "2026-01-05T10:00:00.000+0000"

    first = api.ok("get", "issue/ENG-5/changelog?maxResults=1")
    second = api.ok("get", first["nextPage"])
    assert [(page["values"][0]["id"], page["isLast"]) for page in (first, second)] == [
        (oldest.id, False),
        (newest.id, True),
    ]
    chosen = api.ok("post", "issue/ENG-5/changelog/list", {"changelogIds": [int(newest.id)]})
    assert [each["id"] for each in chosen["histories"]] == [newest.id]

    query = {"issueIdsOrKeys": ["ENG-5", "SEC-1"], "fieldIds": ["priority", "assignee"], "maxResults": 1}
    first = api.ok("post", "changelog/bulkfetch", query)
    second = api.ok("post", "changelog/bulkfetch", query | {"nextPageToken": first["nextPageToken"]})
    items = [page["issueChangeLogs"][0]["changeHistories"][0]["items"] for page in (first, second)]
    assert [[item["field"] for item in each] for each in items] == [["priority"], ["assignee"]]
    assert "nextPageToken" not in second


def test_assigning(api, jira, refused):
    jira.assign_issue("ENG-5", api.id_of("tomas"))
    assert jira.issue("ENG-5").fields.assignee.emailAddress == "tomas@acme.test"
    jira.assign_issue("ENG-5", None)
    assert jira.issue("ENG-5").fields.assignee is None
    assert "accountId" in refused(400, api.put, "issue/ENG-5/assignee", {"name": "omar"})["errorMessages"][0]
    departed = {"accountId": api.id_of("walt")}
    assert "cannot be assigned" in refused(400, api.put, "issue/ENG-5/assignee", departed)["errors"]["assignee"]


def test_a_component_can_choose_the_assignee(api_in):
    api = api_in({"projects": {"ENG": {"components": {"Search": {"assign_to_lead": True}}}}})
    jira = api.client()
    assert jira.create_issue(bug(components=[{"name": "Search"}])).fields.assignee.emailAddress == "tomas@acme.test"
    api.ok("put", "issue/ENG-3/assignee", {"accountId": "-1"})
    assert jira.issue("ENG-3").fields.assignee.emailAddress == "tomas@acme.test"


def test_bulk_create_keeps_what_succeeds(api, jira, refused):
    late_failure = {"fields": bug(), "properties": [{"key": "", "value": 1}]}
    reply = api.ok("post", "issue/bulk", {"issueUpdates": [late_failure, {"fields": bug()}]})
    assert [each["key"] for each in reply["issues"]] == ["ENG-6"]
    assert [(each["failedElementNumber"], each["status"]) for each in reply["errors"]] == [(0, 400)]
    results = jira.create_issues([bug(summary=""), bug(summary="Second")])
    assert [each["status"] for each in results] == ["Error", "Success"]
    assert results[1]["issue"].fields.summary == "Second"
    assert refused(400, api.post, "issue/bulk", {"issueUpdates": [{"fields": {}}]})["issues"] == []
    refused(400, api.post, "issue/bulk", {"issueUpdates": [{"fields": bug()}] * 51})


def test_choosing_fields(api):
    def fields(choice):
        return set(api.ok("get", "issue/ENG-3", params={"fields": choice})["fields"])

    assert fields("summary,status") == fields(["summary", "status", "nonsense"]) == {"summary", "status"}
    assert fields("*all") - fields("-description") == {"description"}
    assert "comment" in fields("*all") - fields("*navigable")
    expanded = api.ok("get", f"issue/ENG-3?fields={SEVERITY}&expand=names,schema,transitions,editmeta")
    assert (expanded["names"], expanded["schema"][SEVERITY]["type"]) == ({SEVERITY: "Severity"}, "option")
    assert len(expanded["transitions"]) == 3
    assert "summary" in expanded["editmeta"]["fields"]
    fetched = api.ok(
        "post", "issue/bulkfetch", {"issueIdsOrKeys": ["ENG-4", "SEC-1", "eng-2", "ENG-99"], "fields": ["summary"]}
    )
    assert [each["key"] for each in fetched["issues"]] == ["ENG-2", "ENG-4"]


def test_unknown_and_hidden_issues_look_alike(api, refused):
    assert refused(404, api.get, "issue/SEC-1") == refused(404, api.get, "issue/ENG-99")
    refused(404, api.put, "issue/SEC-1", {"fields": {"summary": "Mine"}})
    refused(404, api.delete, "issue/SEC-1")
    assert api.ok("get", "issue/SEC-1", as_="omar")["key"] == "SEC-1"


def test_a_former_key_leads_to_the_issue(api_in):
    api = api_in({"projects": {"ENG": {"issues": {"ENG-5": {"former_keys": "OPS-12"}}}}})
    response = api.get("issue/ops-12")
    assert (response.json()["key"], response.history) == ("ENG-5", [])
    assert api.world.calls()[-1]["args"]["issueIdOrKey"] == "ENG-5"


def test_hierarchy(jira, refused):
    subtask = jira.create_issue(bug(issuetype={"name": "Sub-task"}, parent={"key": "ENG-2"}))
    story = jira.issue("ENG-2")
    assert (subtask.fields.parent.key, story.fields.parent.key) == ("ENG-2", "ENG-1")
    assert [each.key for each in story.fields.subtasks] == [subtask.key]
    assert jira.issue("ENG-1").fields.subtasks == []
    refused(400, jira.create_issue, bug(issuetype={"name": "Sub-task"}, parent={"key": subtask.key}))
    refused(400, jira.create_issue, bug(parent={"key": "ENG-2"}))
    refused(400, story.update, issuetype={"name": "Epic"})
    refused(400, subtask.update, parent=None)
    story.update(parent=None)
    assert "parent" not in jira.issue("ENG-2").raw["fields"]


def test_deleting(api, jira, world, refused):
    subtask = jira.create_issue(bug(issuetype={"name": "Sub-task"}, parent={"key": "ENG-4"}))
    assert "subtasks" in refused(400, jira.issue("ENG-4").delete)["errorMessages"][0]
    refused(403, api.delete, "issue/ENG-5", as_="tomas")
    jira.issue("ENG-4").delete(deleteSubtasks=True)
    refused(404, jira.issue, subtask.key)
    assert jira.issue("ENG-2").fields.issuelinks == []
    assert world.eval('state.jira.comments.filter(c, c.issue_key == "ENG-4")') == []
    jira.issue("ENG-1").delete()
    assert "parent" not in jira.issue("ENG-2").raw["fields"]
    assert jira.create_issue(bug()).key == "ENG-7"


def test_metadata_says_what_can_be_set(api_in, refused):
    api = api_in({"projects": {"ENG": {"required": {"Bug": "Severity"}, "hidden_fields": "labels"}}})
    jira = api.client()
    (project,) = jira.createmeta(issuetypeNames="Bug", expand="projects.issuetypes.fields")["projects"]
    (kind,) = project["issuetypes"]
    assert {name for name, field in kind["fields"].items() if field["required"]} == {
        "summary",
        "issuetype",
        "project",
        SEVERITY,
    }
    assert [each["value"] for each in kind["fields"][SEVERITY]["allowedValues"]] == ["SEV1", "SEV2", "SEV3"]
    assert kind["id"] in [each["id"] for each in api.ok("get", "issue/createmeta/ENG/issuetypes")["issueTypes"]]
    paged = api.ok("get", f"issue/createmeta/ENG/issuetypes/{kind['id']}")["fields"]
    assert [each["fieldId"] for each in paged] == list(kind["fields"])
    assert "labels" not in jira.editmeta("ENG-5")["fields"]

    errors = refused(400, jira.create_issue, bug(labels=["x"]), in_=api.world)["errors"]
    assert (errors[SEVERITY], "appropriate screen" in errors["labels"]) == ("Severity is required.", True)
    assert jira.create_issue(bug(issuetype={"name": "Task"})).key == "ENG-6"


def test_custom_fields_of_each_kind(api_in, refused):
    types = ["textfield", "textarea", "url", "datepicker", "datetime", "labels", "multiuserpicker"]
    fields = {kind.title() + "!": {"type": kind} for kind in types}
    fields["Teams"] = {"type": "multicheckboxes", "options": ["Web", "Ops"], "id": 20000}
    fields["Elsewhere"] = {"type": "float", "projects": "SEC"}
    api = api_in({"fields": fields})
    ids = {field["name"].strip("!").lower(): field["id"] for field in api.client().fields() if field["custom"]}
    sent = {
        "textfield": "One line",
        "textarea": doc("Many lines"),
        "url": "https://status.acme.test",
        "datepicker": "2026-03-01",
        "datetime": "2026-03-01T10:30:00.000+0000",
        "labels": ["a", "b"],
    }
    others = {ids["multiuserpicker"]: [{"accountId": api.id_of("omar")}], "customfield_20000": [{"value": "Ops"}]}
    api.ok("put", "issue/ENG-5", {"fields": {ids[name]: value for name, value in sent.items()} | others})
    found = api.ok("get", "issue/ENG-5")["fields"]
    assert {name: found[ids[name]] for name in sent} == sent
    assert found[ids["multiuserpicker"]][0]["displayName"] == "Omar Haddad"
    assert api.ok("get", found["customfield_20000"][0]["self"])["value"] == "Ops"
    assert "Many lines" in api.world.eval('state.jira.issues.filter(i, i.key == "ENG-5")[0].all_text')
    for name, value in {"textarea": "Plain", "textfield": doc("Rich"), "url": "nowhere", "elsewhere": 1}.items():
        assert (
            ids[name] in refused(400, api.put, "issue/ENG-5", {"fields": {ids[name]: value}}, in_=api.world)["errors"]
        )


def test_assigning_needs_an_account_id_even_to_unassign(api, refused):
    for body in ({}, {"emailAddress": "omar@acme.test"}):
        refused(400, api.put, "issue/ENG-2/assignee", body)


def test_a_former_key_is_not_given_to_a_new_issue(api_in):
    jira = api_in({"projects": {"ENG": {"issues": {"ENG-5": {"former_keys": "ENG-6"}}}}}).client()
    assert (jira.create_issue(bug()).key, jira.issue("ENG-6").key) == ("ENG-7", "ENG-5")
