"""Values of the wrong kind, anywhere in a body, are taken or refused, and never break Sandlot."""

import pytest
import requests
from jira_documents import bug, doc

ODD = [None, -1, 10**30, "", "0000-01-01T00:00:00.000+0100", [None], {"id": []}]
VISIBILITY = {"type": "role", "value": "Developers"}
WORK = {"timeSpent": "1h", "started": "2026-01-05T09:00:00.000+0000", "visibility": VISIBILITY}
LINK = {"type": {"name": "Blocks"}, "outwardIssue": {"key": "ENG-3"}}
FIELDS = {"labels": ["a"], "parent": {"key": "ENG-1"}, "timetracking": {"originalEstimate": "1h"}, "duedate": None}
UPDATE = {
    "components": [{"add": {"name": "Search"}}],
    "comment": [{"add": {"body": doc("Hi")}}],
    "issuelinks": [{"add": LINK}],
    "worklog": [{"add": WORK}],
}


def variants(value):
    """Copies with one part, or the whole, replaced by each odd value."""
    yield from ODD
    if isinstance(value, dict):
        yield from (value | {key: each} for key, part in value.items() for each in variants(part))
    elif isinstance(value, list):
        yield from ([each] for each in variants(value[0]))


@pytest.mark.parametrize(
    ("method", "path", "body"),
    [
        ("post", "issue/bulk", {"issueUpdates": [{"fields": bug(**FIELDS), "transition": {"id": "21"}}]}),
        ("put", "issue/ENG-5", {"update": UPDATE, "properties": [{"key": "a", "value": 1}]}),
        ("post", "issue/ENG-5/transitions", {"transition": {"id": "31"}, "fields": {"resolution": {"id": "10001"}}}),
        (
            "post",
            "issue/ENG-5/notify",
            {"to": {"groups": [{"name": "engineering"}]}, "restrict": {"permissions": [{"id": 10}]}},
        ),
        ("put", "version/10001", {"name": "3", "releaseDate": "2026-02-01", "moveUnfixedIssuesTo": "/10000"}),
    ],
    ids=["create", "edit", "transition", "notify", "version"],
)
def test_odd_values(api, method, path, body):
    api.ok(method, path, body)
    with requests.Session() as session:
        session.auth = api.login()
        for sent in variants(body):
            response = session.request(method, f"{api.url}/rest/api/3/{path}", json=sent, timeout=30)
            assert response.status_code in (200, 201, 204, 400, 404), (sent, response.text)
            assert "sandlot_" not in response.text, (sent, response.text)
    assert api.ok("get", "issue/ENG-5?expand=renderedFields")["key"] == "ENG-5"


@pytest.mark.parametrize(
    "piece", ["[", "{quote}", "{panel}{quote}", "*_", "{color:red}", "* ", "*", "|", "!", "[~", "{{"]
)
def test_markup_that_never_closes_reads_back_in_both_versions(api, piece):
    text = piece * (30_000 // len(piece)) + "end"
    api.ok("put", "/rest/api/2/issue/ENG-5", {"fields": {"description": text}})
    assert api.ok("get", "/rest/api/2/issue/ENG-5")["fields"]["description"] == text
    assert api.ok("get", "issue/ENG-5?expand=renderedFields")["fields"]["description"]["type"] == "doc"
