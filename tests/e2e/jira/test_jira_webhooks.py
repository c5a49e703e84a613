"""What Jira posts to the agent's app."""

import hashlib
import hmac
import http.server
import io
import json
import queue

import pytest
from background import serving


class App(http.server.ThreadingHTTPServer):
    """Takes deliveries on loopback, and answers with each of `statuses` and then with 200."""

    class Handler(http.server.BaseHTTPRequestHandler):
        def do_POST(self):
            self.server.received.put((self.headers, self.rfile.read(int(self.headers["Content-Length"]))))
            self.send_response_only(self.server.statuses.pop(0) if self.server.statuses else 200)
            self.end_headers()

    def __init__(self):
        super().__init__(("127.0.0.1", 0), self.Handler)
        self.received = queue.Queue()
        self.statuses = []

    def attach(self, world):
        self.secret = world.env["JIRA_WEBHOOK_SECRET"].encode()
        world.post("/receiver", {"service": "jira", "url": f"http://127.0.0.1:{self.server_port}/jira"})

    def next(self):
        """The next payload, once its signature is checked. Its headers are left in `headers`."""
        self.headers, body = self.received.get(timeout=20)
        assert self.headers["X-Hub-Signature"] == "sha256=" + hmac.new(self.secret, body, hashlib.sha256).hexdigest()
        return json.loads(body)

    def take(self, *names):
        """The next payloads, which must be of these events in some order, in this one."""
        payloads = sorted((self.next() for _ in names), key=lambda payload: names.index(payload["webhookEvent"]))
        assert [payload["webhookEvent"] for payload in payloads] == list(names)
        return payloads


@pytest.fixture
def app():
    with serving(App()) as server:
        yield server


def test_the_life_of_an_issue(api, jira, app):
    app.attach(api.world)
    issue = api.client("omar").create_issue(project="ENG", issuetype="Bug", summary="Down", description="*Very* down")
    [created] = app.take("jira:issue_created")
    assert (created["timestamp"], created["user"]["accountId"]) == (1767603600000, api.id_of("omar"))
    assert (created["issue"]["self"], created["issue"]["fields"]["description"]) == (issue.self, "*Very* down")

    jira.transition_issue(issue.key, "In Progress")
    [moved] = app.take("jira:issue_updated")
    assert moved["issue_event_type_name"] == "issue_generic"
    assert [(item["fromString"], item["toString"]) for item in moved["changelog"]["items"]] == [
        ("To Do", "In Progress")
    ]

    comment = jira.add_comment(issue.key, "On it")
    [added] = app.take("comment_created")
    assert (added["comment"]["body"], added["issue"]["key"]) == ("On it", issue.key)
    comment.update(body="Fixed")
    assert app.take("comment_updated")[0]["comment"]["body"] == "Fixed"
    comment.delete()
    assert app.take("comment_deleted")[0]["comment"]["id"] == comment.id

    api.ok("delete", f"issue/{issue.key}")
    assert app.take("jira:issue_deleted")[0]["issue"]["fields"]["summary"] == "Down"


def test_sprints_and_the_other_parts(api_in, app):
    events = ["sprint_created", "sprint_updated", "sprint_started", "sprint_closed", "sprint_deleted"]
    parts = ["worklog_created", "issuelink_created", "jira:version_released"]
    api = api_in({"webhook": {"events": events + parts}})
    app.attach(api.world)
    jira = api.client()
    path = f"/rest/agile/1.0/sprint/{jira.create_sprint('Next', 1).id}"
    api.ok("post", path, {"name": "Soon", "startDate": "2026-01-12T09:00:00Z", "endDate": "2026-01-19T09:00:00Z"})
    api.ok("post", path, {"state": "active"})
    api.ok("post", path, {"state": "closed"})
    api.ok("delete", path)
    _, updated, started, *_ = app.take(*events)
    assert (updated["oldValue"]["name"], updated["sprint"]["name"]) == ("Next", "Soon")
    assert started["sprint"]["state"] == "active"

    jira.add_worklog("ENG-5", timeSpent="1h")
    jira.create_issue_link("Blocks", "ENG-5", "ENG-2")
    jira.get_project_version_by_name("ENG", "2.42.0").update(released=True)
    worklog, link, version = app.take(*parts)
    assert (worklog["worklog"]["timeSpentSeconds"], version["version"]["name"]) == (3600, "2.42.0")
    assert link["issueLink"]["sourceIssueId"] == int(jira.issue("ENG-5").id)


def test_attachments(api_in, app):
    api = api_in({"webhook": {"events": ["attachment_created", "attachment_deleted"]}})
    app.attach(api.world)
    api.client("yuki").add_attachment("SEC-1", io.BytesIO(b"Secret"), filename="hidden.txt")
    attachment = api.client().add_attachment("ENG-5", io.BytesIO(b"Trace"), filename="trace.txt")
    assert app.take("attachment_created")[0]["attachment"] == attachment.raw
    attachment.delete()
    assert app.take("attachment_deleted")[0]["attachment"] == attachment.raw


def test_nothing_is_sent_of_refused_calls_or_of_what_the_agent_cannot_see(api, app):
    app.attach(api.world)
    api.client("yuki").add_comment("SEC-1", "Secret")
    api.client("priya").add_comment("ENG-5", "Private", visibility={"type": "group", "value": "engineering"})
    assert not api.post("/rest/agile/1.0/epic/ENG-1/issue", {"issues": ["ENG-5", "ENG-1"]}).ok
    api.client("priya").add_comment("ENG-5", "Public")
    assert app.next()["comment"]["body"] == "Public"


def test_a_failed_delivery_is_tried_again_under_the_same_identifier(api, jira, app):
    app.statuses = [500]
    app.attach(api.world)
    jira.add_comment("ENG-5", "Hello")
    first = app.next()
    identifier = app.headers["X-Atlassian-Webhook-Identifier"]
    api.world.advance("5m")
    assert app.next() == first
    assert (app.headers["X-Atlassian-Webhook-Identifier"], app.headers["X-Atlassian-Webhook-Retry"]) == (
        identifier,
        "1",
    )
