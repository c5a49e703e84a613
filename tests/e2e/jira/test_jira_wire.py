"""Credentials, errors, faults, limits, steps and the world's file."""

import io

import pytest
import requests
from jira import JIRA
from jira_documents import bug

BAD_LOGIN = ("agent@sandlot.test", "expired")


def test_the_environment_is_all_that_a_client_needs(world):
    env = world.env
    jira = JIRA(env["JIRA_URL"], basic_auth=(env["JIRA_EMAIL"], env["JIRA_API_TOKEN"]), validate=True)
    assert jira.myself()["emailAddress"] == env["JIRA_EMAIL"]
    info = jira.server_info()
    assert (info["deploymentType"], info["baseUrl"], world.url("jira")) == ("Cloud", env["JIRA_URL"], env["JIRA_URL"])


def test_only_the_gateway_takes_a_bearer_token(api, refused):
    """Quirk J22."""
    token = api.login()[1]
    refused(401, api.post, "issue", {"fields": bug()}, auth=None, headers={"Authorization": f"Bearer {token}"})
    assert "Basic" in api.world.calls()[-1]["detail"]
    gateway = f"{api.url}/ex/jira/a-cloud-id"
    jira = JIRA(gateway, token_auth=token, max_retries=0)
    issue = jira.create_issue(bug())
    assert issue.self == f"{gateway}/rest/api/2/issue/{issue.id}"
    issue.update(summary="Checkout is up")
    assert issue.fields.summary == "Checkout is up"
    assert jira.add_attachment(issue.key, io.BytesIO(b"log"), filename="a.log").get() == b"log"


def test_every_path_is_one_operation(api, world):
    for root in ("/rest/api/2", "/rest/api/3", "/rest/api/latest", "/ex/jira/a-cloud-id/rest/api/3"):
        assert api.ok("get", f"{root}/issue/10000")["key"] == "ENG-1"
    hosted = requests.get(f"{world.server.url}/rest/api/2/issue/eng-1", auth=api.login(), timeout=30).json()
    assert hosted["self"] == f"{world.server.url}/rest/api/2/issue/10000"
    assert [(call["op"], call["args"]) for call in world.calls()[-5:]] == [
        ("jira.getIssue", {"issueIdOrKey": "ENG-1"})
    ] * 5


def test_a_bad_token_looks_like_an_empty_site(api, refused):
    projects = api.get("project/search", auth=BAD_LOGIN)
    assert (projects.status_code, projects.json()["values"]) == (200, [])
    assert projects.headers["x-seraph-loginreason"] == "AUTHENTICATED_FAILED"
    assert "x-seraph-loginreason" not in api.get("project/search", auth=None).headers
    refused(404, api.get, "issue/ENG-1", auth=BAD_LOGIN)
    for auth in (BAD_LOGIN, None, ("", api.login()[1]), api.login("walt")):
        refused(401, api.get, "myself", auth=auth)
        refused(401, api.post, "issue", {"fields": bug()}, auth=auth)


def test_strict_credentials(api_in):
    api = api_in({"strict_credentials": True})
    token = api.login()[1]
    assert api.get("myself").status_code == 200
    assert api.get("myself", auth=("omar@acme.test", token)).status_code == 401


def test_scopes(api, refused):
    assert api.ok("get", "issue/ENG-1", scopes=["read:jira-work"])["key"] == "ENG-1"
    assert "scope" in refused(401, api.post, "issue", {"fields": bug()}, scopes=["read:jira-work"])["message"]
    refused(401, api.get, "issue/ENG-1", scopes=["read:jira-user"])


def test_bad_requests(api, refused):
    json = {"Content-Type": "application/json"}
    assert "parsing JSON" in refused(400, api.post, "issue", data="{", headers=json)["errorMessages"][0]
    assert "'fields'" in refused(400, api.post, "issue", {"fields": []})["errorMessages"][0]
    refused(400, api.post, "issue", [])
    refused(415, api.post, "issue", data={"summary": "A form"})
    refused(405, api.put, "issue", {})
    refused(404, api.get, "issues")
    refused(404, api.get, "/rest/api/4/issue/ENG-1")
    for path in ("dashboard", "issue/ENG-1?expand=operations", "project?recent=3"):
        assert "sandlot_unsupported" in refused(400, api.get, path)["errors"]


@pytest.mark.parametrize(
    ("fail", "status"), [("rate_limit", 429), ("forbidden", 403), ("expired_token", 401), ("server_error", 500)]
)
def test_faults(api, world, refused, fail, status):
    world.fault(op="jira.createIssue", fail=fail)
    assert refused(status, api.post, "/rest/api/2/issue", {"fields": bug()})["errorMessages"]


def test_writes_to_one_issue_are_limited(api_in):
    api = api_in(rate_limits=True)
    replies = [
        api.post(f"/rest/api/2/issue/{key}/comment", {"body": "Hi"}) for key in ["ENG-1"] * 20 + ["10000", "ENG-2"]
    ]
    assert [each.status_code for each in replies] == [201] * 20 + [429, 201]
    assert replies[20].headers["Retry-After"] == "1"
    api.world.advance("1s")
    assert api.post("/rest/api/2/issue/ENG-1/comment", {"body": "Hi"}).status_code == 201


def test_steps_name_things_as_people_do(jira, world):
    world.inject("grace", "jira.createIssue", fields=bug(description="*Now*", assignee={"accountId": "omar"}))
    world.inject("omar", "jira.assignIssue", issueIdOrKey="ENG-5", accountId="priya")
    world.inject("omar", "jira.doTransition", issueIdOrKey="ENG-6", transition={"name": "Done"})
    world.inject("omar", "jira.addAttachment", issueIdOrKey="ENG-6", files=[{"filename": "a.txt", "content": "A"}])
    fields = jira.issue("ENG-6").fields
    assert (fields.reporter.displayName, fields.assignee.displayName) == ("Grace Mwangi", "Omar Haddad")
    assert (fields.description, fields.status.name, fields.attachment[0].get()) == ("*Now*", "Done", b"A")
    assert jira.issue("ENG-5").fields.assignee.displayName == "Priya Raman"


def eng(**keys):
    return {"projects": {"ENG": keys}}


def issue(**keys):
    return eng(issues={"ENG-9": {"summary": "New"} | keys})


@pytest.mark.parametrize(
    ("section", "message"),
    [
        ({"project": {}}, "projects"),
        ({"users": {"omra": {}}}, "omar"),
        ({"projects": {"e": {}}}, "key"),
        ({"fields": {"Size": {"type": "select"}}}, "options"),
        ({"fields": {"Summary": {"type": "url"}}}, "name"),
        ({"workflows": {"w": {"statuses": {"Done": "new"}, "transitions": {}}}}, "category"),
        ({"workflows": {"w": {"statuses": {"A": "new"}, "transitions": {"Go": {"to": "B"}}}}}, "status"),
        (eng(permissions={"DELETE_ISSUE": "agent"}), "DELETE_ISSUES"),
        (eng(issues={"OPS-1": {"summary": "Lost"}}), "ENG-1"),
        (issue(status="Doing"), "status"),
        (issue(labels="two words"), "spaces"),
        (issue(type="Sub-task"), "parent"),
        (issue(parent="ENG-9"), "hierarchy"),
        (issue(fields={"Severity": "SEV4"}), "SEV"),
        (issue(links={"blocks": "ENG-77"}), "does not exist"),
    ],
)
def test_a_bad_world_file_is_refused(server, section, message):
    reply = server.control("POST", "/worlds", {"world": {"extends": "acme", "services": {"jira": section}}})
    assert reply.status in (400, 422)
    assert message in reply.body.decode()
