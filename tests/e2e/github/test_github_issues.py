"""Issues: writing, listing, permissions, relations, and the world's file."""

import datetime

import pytest

SHOP = "/repos/acme/shop"
ISSUES = f"{SHOP}/issues"


def numbers(items):
    return [item.number for item in items]


def found(response):
    assert response.status_code == 200, response.text
    return [item["number"] for item in response.json() if "pull_request" not in item]


def error_of(body):
    return tuple(body["errors"][0].get(key) for key in ("resource", "field", "code"))


def test_an_issue_is_opened_edited_closed_and_reopened(shop, world):
    issue = shop.create_issue(
        "Crash", "Tell @omar", labels=["BUG"], assignees=["Priya"], milestone=shop.get_milestone(1)
    )
    assert ([label.name for label in issue.labels], issue.assignees[0].login) == (["bug"], "priya")
    assert (issue.user.login, issue.author_association, issue.milestone.open_issues) == ("agent", "MEMBER", 2)
    world.advance("1h")
    issue.edit(title="Crash at checkout", state="closed", state_reason="not_planned")
    closed = shop.get_issue(issue.number)
    assert (closed.title, closed.state_reason, closed.closed_by.login) == ("Crash at checkout", "not_planned", "agent")
    assert closed.closed_at == closed.updated_at == closed.created_at + datetime.timedelta(hours=1)
    assert (closed.milestone.open_issues, closed.milestone.closed_issues) == (1, 1)
    issue.edit(state="open", body="", milestone=None)
    assert (issue.state_reason, issue.closed_at, issue.body, issue.milestone) == ("reopened", None, None, None)
    assert world.eval("created.github.issues.map(i, [i.repo, i.all_text, i.mentions, i.assignee_emails])") == [
        ["acme/shop", "Crash\nTell @omar", ["omar"], ["priya@acme.test"]]
    ]


def test_a_duplicate_names_its_original(api, refused):
    original = api.get(f"{ISSUES}/2").json()["id"]
    closing = {"state": "closed", "state_reason": "duplicate"}
    refused(422, api.patch, f"{ISSUES}/3", closing | {"duplicate_issue_id": 7})
    assert api.patch(f"{ISSUES}/3", closing | {"duplicate_issue_id": original}).json()["state_reason"] == "duplicate"
    assert api.world.eval("updated.github.issues[0].after.duplicate_issue_id") == original


@pytest.mark.parametrize(
    ("body", "error"),
    [
        ({"title": " "}, ("Issue", "title", "missing_field")),
        ({"title": "é" * 257}, ("Issue", "title", "invalid")),
        ({"title": "t", "body": "x" * 262_145}, ("Issue", "body", "unprocessable")),
        ({"title": "t", "labels": ["new"], "assignees": ["ravi"]}, ("Issue", "assignees", "invalid")),
        ({"title": "t", "assignee": "nobody"}, ("Issue", "assignee", "invalid")),
        ({"title": "t", "milestone": 9}, ("Issue", "milestone", "invalid")),
        ({"title": "t", "milestone": "Spring release"}, ("Issue", "milestone", "invalid")),
        ({"title": "t", "labels": ["x" * 51]}, ("Label", "name", "invalid")),
        ({"title": "t", "labels": [str(n) for n in range(101)]}, ("Issue", "labels", "invalid")),
    ],
)
def test_what_fails_validation_changes_nothing(api, refused, body, error):
    answer = refused(422, api.post, ISSUES, body)
    assert (answer["message"], answer["status"], error_of(answer)) == ("Validation Failed", "422", error)


@pytest.mark.parametrize("body", [{}, {"title": ["t"]}, {"title": "t", "labels": "bug"}, {"title": "t", "labels": [1]}])
def test_a_body_of_the_wrong_shape_is_an_invalid_request(api, refused, body):
    assert refused(422, api.post, ISSUES, body)["message"].startswith("Invalid request")


@pytest.mark.parametrize("more", [{"type": "Bug"}, {"labels": [{"name": "bug", "suggest": True}]}])
def test_what_is_not_emulated_says_so(api, more):
    assert not api.patch(f"{ISSUES}/3", more).ok
    assert api.world.calls()[-1]["error"] == "sandlot_unsupported"


def test_lists_filter_and_sort(api, world, shop):
    def listed(**params):
        return found(api.get(ISSUES, params=params))

    assert (listed(), listed(state="closed"), listed(state="all", direction="asc")) == ([3, 2], [1], [1, 2, 3])
    assert (listed(labels="Bug,checkout"), listed(labels="bug", state="all")) == ([3], [3, 1])
    assert (listed(assignee="tomas"), listed(assignee="none"), listed(assignee="*")) == ([2], [3], [2])
    assert (listed(milestone="1"), listed(milestone="none"), listed(milestone="*")) == ([2], [3], [2])
    assert (listed(creator="chloe"), listed(mentioned="omar")) == ([2], [3])
    world.advance("1h")
    shop.get_issue(2).edit(body="Sooner")
    assert (listed(sort="updated"), listed(sort="comments")) == ([2, 3], [3, 2])
    assert listed(since="2026-01-05T09:30:00Z") == [2]
    for params in ({"since": "yesterday"}, {"milestone": "7"}, {"assignee": "nobody"}, {"state": "done"}):
        assert api.get(ISSUES, params=params).status_code == 422


def test_paging_walks_every_issue_once(client):
    shop = client(per_page=2).get_repo("acme/shop")
    before = numbers(shop.get_issues())
    opened = [shop.create_issue(f"Issue {n}").number for n in range(5)]
    shop.get_issue(opened.pop(1)).edit(state="closed")
    assert numbers(shop.get_issues()) == opened[::-1] + before
    assert numbers(shop.get_issues().reversed) == before[::-1] + opened
    assert client().get_repo("acme/shop").open_issues_count == len(opened + before)


def test_a_pull_request_is_listed_and_changed_as_an_issue(api, shop, refused):
    listed = api.get(ISSUES).json()
    assert [(item["number"], "pull_request" in item) for item in listed] == [(4, True), (3, False), (2, False)]
    assert listed[0]["id"] != shop.get_pull(4).id
    assert api.patch(f"{ISSUES}/4", {"labels": ["urgent"], "state": "closed"}, scopes=["pull_requests:write"]).ok
    assert api.post(f"{ISSUES}/4/comments", {"body": "Later"}, scopes=["pull_requests:write"]).ok
    pull = shop.get_pull(4)
    assert (pull.state, pull.labels[0].name, pull.comments) == ("closed", "urgent", 1)
    assert api.world.eval("[updated.github.issues.size(), updated.github.pull_requests.size()]") == [0, 1]
    shop.get_git_ref("heads/apple-pay").delete()
    refused(422, api.patch, f"{ISSUES}/4", {"state": "open"})


def test_lists_across_repositories(api_in):
    notes = {"issues": [{"title": "Mine", "by": "tomas", "assignees": "tomas"}]}
    api = api_in({"repositories": {"tomas/notes": notes}})
    tomas = api.client("tomas")
    assert [issue.repository.name for issue in tomas.get_user().get_issues()] == ["notes", "shop"]
    assert [issue.title for issue in tomas.get_user().get_user_issues()] == ["Mine"]
    assert found(api.get("/orgs/acme/issues", as_="tomas")) == [2]
    assert found(api.get("/issues?filter=mentioned", as_="omar")) == [3]
    assert found(api.get("/issues?filter=subscribed", as_="priya")) == [3]
    assert found(api.get("/issues?filter=all", as_="ravi")) == []


def test_without_push_access_labels_and_assignees_are_dropped(gh, refused):
    sdk = gh.get_repo("acme/shop-sdk")
    issue = sdk.create_issue("Typo", labels=["bug", "new"], assignees=["priya"])
    issue.edit(labels=["bug"])
    issue.add_to_assignees("priya")
    assert (issue.labels, issue.assignees) == ([], [])
    refused(403, issue.add_to_labels, "bug")
    refused(403, issue.lock, "spam")


def test_only_authors_and_maintainers_close_and_reopen(api, refused):
    url = api.post("/repos/acme/shop-sdk/issues", {"title": "Question"}, as_="ravi").json()["url"]
    refused(403, api.patch, url, {"state": "closed"})
    for state in ("closed", "open"):
        assert api.patch(url, {"state": state}, as_="ravi").json()["state"] == state
    api.patch(url, {"state": "closed"}, as_="priya")
    refused(422, api.patch, url, {"state": "open"}, as_="ravi")


def test_access(api, api_in, refused):
    refused(404, api.get, f"{ISSUES}/3", as_="ravi")
    refused(404, api.get, f"{ISSUES}/999")
    refused(403, api.post, ISSUES, {"title": "t"}, scopes=["issues:read"])
    refused(403, api.patch, f"{ISSUES}/3", {"title": "t"}, scopes=["pull_requests:write"])
    refused(403, api.get, f"{ISSUES}/3", scopes=["pull_requests:write"])
    assert found(api.get(ISSUES, scopes=["pull_requests:read"])) == []
    off = api_in({"repositories": {"acme/shop": {"has_issues": False}}})
    assert (off.post(ISSUES, {"title": "t"}).status_code, off.get(f"{ISSUES}/3").status_code) == (410, 410)


def test_a_repositorys_issues_go_with_it(api):
    assert api.post("/repos/acme/shop-sdk/issues", {"title": "Like acme/shop#2", "body": "acme/shop#2"}).ok
    assert api.delete("/repos/acme/shop-sdk", as_="dana").status_code == 204
    assert api.get(f"{ISSUES}/2/timeline").json() == []
    assert (
        api.world.eval("state.github.issues.map(i, i.repo) + state.github.labels.map(l, l.repo)").count("acme/shop-sdk")
        == 0
    )
    made = api.post("/orgs/acme/repos", {"name": "fresh"}, as_="dana").json()
    assert len(api.get(f"{made['url']}/labels", as_="dana").json()) == 9


def test_deleted_and_transferred_issues(api_in):
    gone = [{"deleted": True}, {"transferred_to": "acme/shop#3"}, {"transferred_to": "acme/infra#1"}]
    api = api_in({"repositories": {"acme/shop-sdk": {"issues": [*gone, {"title": "Kept", "by": "omar"}]}}})
    issues = "/repos/acme/shop-sdk/issues"
    assert [api.get(f"{issues}/{n}", allow_redirects=False).status_code for n in (1, 2, 3, 4)] == [410, 301, 404, 200]
    assert api.get(f"{issues}/2/comments").json()[0]["user"]["login"] == "priya"
    listed = api.get(issues, params={"state": "all", "per_page": 1})
    assert (found(listed), listed.links) == ([4], {})


@pytest.mark.parametrize("media_type", ["html", "text", "full"])
def test_rendered_bodies_are_not_emulated(api, media_type):
    assert not api.get(f"{ISSUES}/3", headers={"Accept": f"application/vnd.github.{media_type}+json"}).ok
    assert api.world.calls()[-1]["error"] == "sandlot_unsupported"


def test_a_locked_conversation_is_left_to_writers(api, shop, refused):
    issue = shop.get_issue(3)
    refused(422, issue.lock, "boring")
    issue.lock("too heated")
    assert shop.get_issue(3).active_lock_reason == "too heated"
    refused(403, api.post, f"{ISSUES}/3/comments", {"body": "But"}, as_="grace")
    refused(403, api.post, f"{ISSUES}/3/reactions", {"content": "-1"}, as_="grace")
    issue.create_comment("Cooling off")
    issue.unlock()
    assert api.post(f"{ISSUES}/3/comments", {"body": "But"}, as_="grace").status_code == 201


def test_assignees(api, shop):
    assert "priya" in [user.login for user in shop.get_assignees()]
    assert (shop.has_in_assignees("omar"), shop.has_in_assignees("ravi")) == (True, False)
    assert [api.get(f"{ISSUES}/2/assignees/{name}").status_code for name in ("omar", "ravi")] == [204, 404]
    issue = shop.get_issue(2)
    issue.add_to_assignees("omar", "ravi", "nobody")
    assert [user.login for user in issue.assignees] == ["tomas", "omar"]
    issue.remove_from_assignees("TOMAS")
    assert [user.login for user in issue.assignees] == ["omar"]
    issue.edit(assignees=["yuki"])
    assert [user.login for user in issue.assignees] == ["yuki"]


def test_sub_issues(api, shop, refused):
    parent, first, other = shop.get_issue(2), shop.get_issue(1), shop.get_issue(3)
    parent.add_sub_issue(first.id)
    second = api.post(ISSUES, {"title": "Part", "parent_issue_id": parent.id}).json()
    assert api.get(f"{ISSUES}/2").json()["sub_issues_summary"] == {"total": 2, "completed": 1, "percent_completed": 50}
    assert api.get(f"{ISSUES}/1/parent").json()["url"] == second["parent_issue_url"]
    api.patch(f"{ISSUES}/2/sub_issues/priority", {"sub_issue_id": second["id"], "before_id": first.id})
    assert numbers(parent.get_sub_issues()) == [second["number"], 1]
    refused(422, first.add_sub_issue, parent.id)
    refused(422, other.add_sub_issue, other.id)
    refused(422, other.add_sub_issue, first.id)
    refused(404, other.add_sub_issue, 1)
    api.post(f"{ISSUES}/3/sub_issues", {"sub_issue_id": first.id, "replace_parent": True})
    parent.remove_sub_issue(second["id"])
    assert (numbers(parent.get_sub_issues()), numbers(other.get_sub_issues())) == ([], [1])


def test_sub_issues_nest_eight_levels_deep(api, refused):
    parent = api.post(ISSUES, {"title": "Top"}).json()
    for _ in range(7):
        parent = api.post(ISSUES, {"title": "Part", "parent_issue_id": parent["id"]}).json()
    refused(422, api.post, ISSUES, {"title": "Part", "parent_issue_id": parent["id"]})


def test_dependencies(api, refused):
    ids = {number: api.get(f"{ISSUES}/{number}").json()["id"] for number in (1, 2, 3)}
    for blocked, blocker in ((3, 2), (2, 1)):
        assert api.post(f"{ISSUES}/{blocked}/dependencies/blocked_by", {"issue_id": ids[blocker]}).status_code == 201
    refused(422, api.post, f"{ISSUES}/1/dependencies/blocked_by", {"issue_id": ids[3]})
    assert [found(api.get(f"{ISSUES}/2/dependencies/{way}")) for way in ("blocked_by", "blocking")] == [[1], [3]]
    summary = api.delete(f"{ISSUES}/2/dependencies/blocked_by/{ids[1]}").json()["issue_dependencies_summary"]
    assert summary == {"blocked_by": 0, "total_blocked_by": 0, "blocking": 1, "total_blocking": 1}


@pytest.mark.parametrize(
    ("issue", "complaint"),
    [
        ({"labels": ["bgu"]}, 'did you mean "bug"'),
        ({"milestone": "Sprint release"}, 'did you mean "Spring release"'),
        ({"assignees": ["ravi"]}, "ravi has no access"),
        ({"asignees": []}, "asignees"),
        ({"title": ""}, "GitHub would refuse"),
        ({"state_reason": "completed"}, "is for a closed issue"),
        ({"ago": "1d", "comments": [{"by": "omar", "body": "b", "ago": "2d"}]}, "oldest first"),
    ],
)
def test_a_worlds_file_is_checked(server, issue, complaint):
    github = {"repositories": {"acme/shop": {"issues": [{"title": "t", "by": "omar"} | issue]}}}
    reply = server.control("POST", "/worlds", {"world": {"extends": "acme", "services": {"github": github}}})
    assert reply.status in (400, 422)
    assert complaint.replace('"', '\\"') in reply.body.decode()
