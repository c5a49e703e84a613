"""The search of issues, pull requests and labels."""

import pytest

FOUND = {
    "discount": [3],
    "code rejects": [3],
    '"lower case"': [3],
    '"case lower"': [],
    "reproduced": [3],
    "reproduced in:title,body": [],
    "checkout in:title": [2],
    "NOT discount": [2, 1],
    "-label:bug": [2],
    "label:bug label:checkout": [3],
    'label:"good first issue",enhancement': [2],
    "is:open no:assignee": [3],
    "has:milestone": [2],
    'milestone:"spring release"': [2],
    "state:closed reason:completed": [1],
    "author:grace sort:created-asc": [1, 3],
    "assignee:tomas": [2],
    "mentions:omar commenter:priya": [3],
    "involves:@me": [],
    "comments:>0": [3],
    "comments:0..0": [2, 1],
    "created:2025-12": [2, 1],
    "created:>2025-12-27": [3],
    "created:2025-12-27..*": [3, 2],
    "closed:<=2025-12-16T09:00:00Z": [1],
    "(author:chloe OR label:bug) AND is:open": [3, 2],
    "-(label:bug is:open)": [2, 1],
    "repo:acme/shop repo:acme/shop-sdk is:private": [3, 2, 1],
    "org:acme is:locked": [],
    "codes:lower": [],
    "render()": [],
}

REFUSED = {
    "repo:acme/infra": "cannot be searched",
    "repo:acme/none": "cannot be searched",
    "author:nobody": "cannot be searched",
    "created:yesterday": "not a recognized date",
    "comments:many": "not a numeric value",
    "(bug": "invalid syntax",
    "bug OR": "invalid syntax",
    "a OR b OR c OR d OR e OR f OR g": "More than five",
    "(" * 3000 + "a": "five levels",
    "a" * 257: "longer than 256",
}


def test_qualifiers(gh):
    assert {query: [issue.number for issue in gh.search_issues(f"is:issue {query}")] for query in FOUND} == FOUND


def test_pull_requests(api):
    def is_found(query):
        reply = api.get("/search/issues", params={"q": query})
        return [item["number"] for item in reply.json()["items"]] == [4]

    assert all(
        map(
            is_found,
            ["is:pr", "head:apple base:main", "is:unmerged draft:false", "review:none", "review-requested:priya"],
        )
    )
    assert not any(
        map(is_found, ["is:merged", "base:mai", "reviewed-by:priya", "team-review-requested:acme/engineering"])
    )
    api.post("/repos/acme/shop/pulls/4/requested_reviewers", {"team_reviewers": ["engineering"]})
    assert all(map(is_found, ["team-review-requested:acme/engineering", "review-requested:omar"]))
    assert not is_found("user-review-requested:omar")
    for event, verdict in (("REQUEST_CHANGES", "changes_requested"), ("APPROVE", "approved")):
        api.post("/repos/acme/shop/pulls/4/reviews", {"event": event, "body": "Read"}, as_="priya")
        assert is_found(f"review:{verdict} reviewed-by:priya")
    head = api.get("/repos/acme/shop/pulls/4").json()["head"]["sha"]
    for state in ("failure", "pending", "success"):
        api.post(f"/repos/acme/shop/statuses/{head}", {"state": state})
        assert is_found(f"status:{state}")
    api.put("/repos/acme/shop/pulls/4/merge")
    assert is_found("is:merged merged:2026-01-05")


def test_bad_queries(api, refused):
    for query, complaint in REFUSED.items():
        (error,) = refused(422, api.get, "/search/issues", params={"q": query})["errors"]
        assert (error["resource"], error["field"]) == ("Search", "q")
        assert complaint in error["message"]
    refused(422, api.get, "/search/issues")
    refused(422, api.get, "/search/issues", params={"q": "bug"}, scopes=["issues:read"])


@pytest.mark.parametrize("query", ["project:acme/1", "type:Bug", "no:project"])
def test_a_qualifier_that_is_not_emulated_says_so(api, query):
    assert not api.get("/search/issues", params={"q": query}).ok
    assert api.world.calls()[-1]["error"] == "sandlot_unsupported"


def test_sorting_and_the_advanced_search(api, shop):
    shop.get_issue(1).create_reaction("hooray")
    for sort, first in (("reactions-tada", 1), ("comments", 3), ("updated", 3)):
        assert api.get("/search/issues", params={"q": "is:issue", "sort": sort}).json()["items"][0]["number"] == first
    both = {"q": "repo:acme/shop repo:acme/shop-sdk", "advanced_search": "true"}
    assert api.get("/search/issues", params=both).json()["total_count"] == 0


def test_only_what_the_caller_sees_is_found(api):
    api.post("/repos/acme/infra/issues", {"title": "Leaked key"}, as_="yuki")
    assert [api.get("/search/issues?q=leaked", as_=who).json()["total_count"] for who in ("yuki", "agent")] == [1, 0]


def test_results_end_at_a_thousand(api_in):
    api = api_in({"repositories": {"acme/shop-sdk": {"issues": [{"title": "Flood", "by": "omar"}] * 1001}}})
    last = api.get("/search/issues?q=flood&per_page=2&page=500")
    assert (last.json()["total_count"], len(last.json()["items"]), "next" in last.links) == (1001, 2, False)
    assert api.get("/search/issues?q=flood&per_page=2&page=501").status_code == 422


def test_labels(api, shop):
    reply = api.get("/search/labels", params={"repository_id": shop.id, "q": "urg OR cart", "sort": "created"})
    assert [label["name"] for label in reply.json()["items"]] == ["urgent", "checkout"]
    assert api.get("/search/labels", params={"repository_id": shop.id, "q": "bug"}, as_="ravi").status_code == 404
