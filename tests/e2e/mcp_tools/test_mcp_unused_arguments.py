"""An argument that a default tool would drop is refused, and nothing is done."""

import pytest

SHOP = {"owner": "acme", "repo": "shop"}
TICKET = {"subject": "Hi", "description": "Text"}
FILE = {"path": "a", "content": "b"}
ISSUE = {"issueIdOrKey": "ENG-1"}
BUG = {"projectKey": "ENG", "issueTypeName": "Bug", "summary": "One"}


@pytest.mark.parametrize(
    ("service", "tool", "arguments", "named"),
    [
        ("github", "issue_write", SHOP | {"method": "create", "title": "t", "issue_number": 2}, "issue_number"),
        ("github", "issue_write", SHOP | {"method": "update", "issue_number": 2, "duplicate_of": 3}, "state_reason"),
        ("github", "label_write", SHOP | {"method": "create", "name": "a", "new_name": "b"}, "new_name"),
        (
            "github",
            "sub_issue_write",
            SHOP | {"method": "add", "issue_number": 2, "sub_issue_id": 1, "after_id": 3},
            "after_id",
        ),
        (
            "github",
            "pull_request_review_write",
            SHOP | {"method": "submit_pending", "pullNumber": 4, "comments": [{"body": "Hm"}]},
            "comments",
        ),
        ("github", "push_files", SHOP | {"branch": "main", "message": "m", "files": [FILE, FILE]}, "twice"),
        ("github", "search_issues", {"query": "checkout", "repo": "shop"}, "owner"),
        (
            "google",
            "drive_share_file",
            {"file_id": "a", "with": "anyone", "role": "reader", "message": "Hi"},
            "message",
        ),
        ("google", "gmail_send", {"to": ["dana@acme.test"], "text": "Hi", "reply_all": True}, "reply_to_id"),
        (
            "jira",
            "addCommentToJiraIssue",
            ISSUE | {"commentBody": "Hi", "commentVisibility": {"role": "Admins"}},
            "type",
        ),
        ("jira", "createJiraIssue", BUG | {"additional_fields": {"summary": "Two"}}, "summary"),
        ("jira", "transitionJiraIssue", ISSUE | {"transition": {"id": "31", "fields": {"a": 1}}}, "fields"),
        (
            "slack",
            "edit_canvas",
            {"canvas_id": "F1", "action": "delete", "section_id": "s", "markdown": "a"},
            "markdown",
        ),
        ("slack", "upload_file", {"filename": "a.txt", "content": "b", "comment": "Here"}, "channel"),
        ("zendesk", "create_ticket", TICKET | {"requester_name": "Solo"}, "requester_email"),
        ("zendesk", "create_ticket", TICKET | {"requester_id": 1, "requester_email": "n@mail.test"}, "not both"),
        ("zendesk", "create_ticket_comment", {"ticket_id": 5, "comment": " ", "public": True}, "blank"),
        ("zendesk", "update_ticket", {"ticket_id": 5, "assignee_id": 1, "assignee_email": "n@acme.test"}, "not both"),
    ],
)
def test_it_is_refused(world, over_http, service, tool, arguments, named):
    before = world.state()
    error = over_http(world, service=service).error(tool, **arguments)
    assert (error.startswith("Invalid arguments, so nothing was done"), named in error) == (True, True), error
    assert world.state() == before


def test_removing_someone_who_was_not_invited_draws_a_warning(world, over_http):
    google = over_http(world, service="google")
    times = {"start": "2026-01-07T10:00:00Z", "end": "2026-01-07T11:00:00Z"}
    event = google.ok("calendar_create_event", summary="Plans", attendees=["dana@acme.test"], **times)["id"]
    assert google.ok("calendar_update_event", event_id=event, remove_attendees=["dana"])["warning"].endswith(": dana")
    assert "warning" not in google.ok("calendar_update_event", event_id=event, remove_attendees=["Dana@acme.test"])
