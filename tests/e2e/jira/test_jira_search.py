"""Searching: pages, fields, lag, and saved filters."""

import pytest


def keys(issues):
    return [issue.key for issue in issues]


def file_bugs(api, count, **fields):
    bug = {"project": {"key": "ENG"}, "issuetype": {"name": "Bug"}} | fields
    bugs = [{"fields": bug | {"summary": f"Crash {n % 7}"}} for n in range(count)]
    return api.ok("post", "issue/bulk", {"issueUpdates": bugs})["issues"]


def test_the_old_search_is_gone(api, refused):
    """Quirk J1."""
    for version in (2, 3):
        for method, body in ((api.get, None), (api.post, {"jql": "project = ENG"})):
            error = refused(410, method, f"/rest/api/{version}/search", body)
            assert f"/rest/api/{version}/search/jql" in error["errorMessages"][0]
    assert api.world.calls()[-1]["error"] == "gone"


def test_the_client_pages_through_everything(api, jira):
    """Quirk J2."""
    made = [issue["key"] for _ in range(3) for issue in file_bugs(api, 40)]
    jql = "summary ~ crash"
    assert keys(jira.search_issues(f"{jql} ORDER BY key", maxResults=False, fields="summary")) == made
    assert keys(jira.enhanced_search_issues(jql, maxResults=False, fields="key", use_post=True)) == made[::-1]
    assert jira.approximate_issue_count(jql) == 120

    first = api.ok("get", "search/jql", params={"jql": "project = ENG"})
    assert (sorted(first), len(first["issues"]), first["isLast"]) == (["isLast", "issues", "nextPageToken"], 50, False)
    short = api.ok("post", "search/jql", {"jql": "project = ENG", "maxResults": 5000, "fields": ["summary"]})
    assert (len(short["issues"]), short["isLast"]) == (100, False)
    whole = api.ok("post", "search/jql", {"jql": jql, "maxResults": 5000})
    assert (sorted(whole), len(whole["issues"]), whole["isLast"]) == (["isLast", "issues"], 120, True)


@pytest.mark.parametrize("order", ["updated", "created ASC", "key DESC", "Rank", "summary, due"])
def test_pages_neither_skip_nor_repeat_while_issues_leave_the_results(api, order):
    file_bugs(api, 9, labels=["todo"])
    query = {"jql": f"project = ENG AND labels = todo ORDER BY {order}"}
    everything = api.ok("post", "search/jql", query)["issues"]
    seen, page = [], {"nextPageToken": None}
    while "nextPageToken" in page:
        page = api.ok("post", "search/jql", query | {"maxResults": 2, "nextPageToken": page["nextPageToken"]})
        seen += page["issues"]
        api.ok("put", f"issue/{seen[-1]['id']}", {"fields": {"labels": []}})
    assert len(seen) == 9
    assert seen == everything


def test_a_token_serves_one_query_for_a_week(api, refused):
    query = {"jql": "project = ENG", "maxResults": 1}
    query["nextPageToken"] = api.ok("post", "search/jql", query)["nextPageToken"]
    refused(400, api.post, "search/jql", query | {"jql": "type = Bug"})
    refused(400, api.post, "search/jql", query | {"nextPageToken": "50"})
    api.world.advance("6d")
    api.ok("post", "search/jql", query)
    api.world.advance("1d")
    assert "expired" in refused(400, api.post, "search/jql", query)["errorMessages"][0]


def test_only_ids_come_unless_fields_are_asked_for(api, refused):
    """Quirk J3."""
    query = {"jql": "key = ENG-2"}
    assert list(api.ok("post", "search/jql", query)["issues"][0]) == ["id"]
    asked = query | {"fields": ["summary", "description"], "expand": "names,renderedFields"}
    found = api.ok("post", "search/jql", asked)
    assert found["names"] == {"summary": "Summary", "description": "Description"}
    assert found["issues"][0]["fields"]["description"]["type"] == "doc"
    assert found["issues"][0]["renderedFields"]["description"].startswith("<p>A fifth")
    assert api.ok("post", "/rest/api/2/search/jql", asked)["issues"][0]["fields"]["description"].startswith("A fifth")
    refused(400, api.post, "search/jql", query | {"expand": ["names"]})


def test_unbounded_queries_and_bad_limits_are_refused(api, refused):
    """Quirk J4."""
    for body in ({}, {"jql": " "}, {"jql": "order by key desc"}):
        for path in ("search/jql", "search/approximate-count"):
            assert refused(400, api.post, path, body)["errorMessages"][0].startswith("Unbounded JQL queries")
    for size in (0, 5001):
        refused(400, api.post, "search/jql", {"jql": "project = ENG", "maxResults": size})
    for ids in (list(range(51)), ["ENG-1"]):
        refused(400, api.post, "search/jql", {"jql": "project = ENG", "reconcileIssues": ids})


def test_with_lag_a_search_sees_the_past_unless_it_reconciles(api_in):
    """Quirk J5."""
    api = api_in({"search_lag": "30s"})
    jira = api.client()
    [bug] = file_bugs(api, 1, labels=["fresh"])
    api.ok("put", "issue/ENG-5", {"fields": {"labels": ["fresh"]}})
    jira.add_comment("ENG-2", "Walrus")
    api.world.advance("29s")
    assert keys(jira.search_issues("labels = fresh OR text ~ walrus")) == []
    assert jira.approximate_issue_count("labels = fresh") == 0
    assert keys(jira.enhanced_search_issues("labels = fresh", reconcileIssues=[int(bug["id"])])) == [bug["key"]]
    [stale] = jira.search_issues("labels = customer")
    assert (stale.key, stale.fields.labels) == ("ENG-5", ["fresh"])

    api.ok("put", "issue/ENG-5", {"fields": {"labels": ["later"]}})
    api.world.advance("1s")
    assert keys(jira.search_issues("labels = fresh OR text ~ walrus")) == [bug["key"], "ENG-5", "ENG-2"]


def test_a_bad_token_finds_nothing_and_says_so_only_in_a_header(api):
    """Quirk J6."""
    response = api.get("search/jql", params={"jql": "project = ENG"}, auth=(api.world.env["JIRA_EMAIL"], "expired"))
    assert (response.status_code, response.json()) == (200, {"issues": [], "isLast": True})
    assert response.headers["x-seraph-loginreason"] == "AUTHENTICATED_FAILED"


def test_a_search_finds_only_what_the_caller_may_see(api, jira):
    assert keys(jira.search_issues("text ~ password")) == []
    assert keys(api.client("yuki").search_issues("text ~ password")) == ["SEC-1"]
    hidden = int(api.ok("get", "issue/SEC-1", as_="yuki")["id"])
    bug = int(jira.issue("ENG-5").id)
    reply = api.ok("post", "jql/match", {"issueIds": [hidden, bug, 7], "jqls": ["type = Bug", "broken = value"]})
    assert reply["matches"] == [
        {"matchedIssues": [bug], "errors": []},
        {"matchedIssues": [], "errors": ["Invalid JQL: broken = value"]},
    ]


def test_parse_gives_the_structure_or_the_errors(api):
    queries = [
        'labels in (a, "b c") AND status CHANGED AFTER startOfMonth(-1M) ORDER BY key DESC',
        "project = X",
        "a b",
    ]
    good, unknown, broken = api.ok("post", "jql/parse", {"queries": queries})["queries"]
    labels, status = good["structure"]["where"]["clauses"]
    assert labels["operand"]["encodedOperand"] == '(a, "b c")'
    assert status["predicates"][0]["operand"]["arguments"] == ["-1M"]
    assert good["structure"]["orderBy"]["fields"][0]["direction"] == "desc"
    assert unknown == {"query": queries[1], "errors": ["The value 'X' does not exist for the field 'project'."]}
    assert "(line 1, character 3)" in broken["errors"][0]
    warned = api.ok("post", "jql/parse?validation=warn", {"queries": queries})["queries"][1]
    assert sorted(warned) == ["query", "structure", "warnings"]


def test_the_picker_suggests_by_the_starts_of_words(api, jira):
    jira.create_issue(project="ENG", issuetype="Task", summary="<i>Checkout</i> totals")
    found = api.ok("get", "issue/picker", params={"query": "check", "currentJQL": "", "currentIssueKey": "ENG-1"})
    assert [issue["summary"] for issue in found["sections"][0]["issues"]] == [
        "&lt;i&gt;<b>Checkout</b>&lt;/i&gt; totals",
        "Add Apple Pay to <b>checkout</b>",
    ]


def test_a_filter_is_its_owners_until_it_is_shared(api, jira, refused):
    saved = jira.create_filter(name="Open bugs", jql="type = Bug AND resolution is EMPTY", favourite=True)
    assert keys(jira.search_issues(f"filter = {saved.id}")) == ["ENG-5"]
    assert keys(jira.search_issues("filter != 'open bugs' AND type = Bug")) == ["ENG-3"]
    assert [each.name for each in jira.favourite_filters()] == ["Open bugs"]
    refused(400, jira.create_filter, name="open BUGS", jql="type = Bug")
    refused(400, jira.create_filter, name="Broken", jql="type = Nope")
    assert "cyclical" in refused(400, jira.update_filter, saved.id, jql=f"filter = {saved.id}")["errorMessages"][0]

    path = f"filter/{saved.id}"
    refused(400, api.get, path, as_="priya")
    api.ok("put", path, {"name": "Bugs", "sharePermissions": [{"type": "group", "group": {"name": "engineering"}}]})
    assert api.ok("put", f"{path}/favourite", as_="priya")["favouritedCount"] == 2
    assert api.ok("delete", f"{path}/favourite")["favourite"] is False
    refused(400, api.put, path, {"name": "Mine"}, as_="priya")
    refused(400, api.get, path, as_="dana")
    [listed] = api.ok("get", "filter/search", params={"filterName": "bug", "expand": "jql"}, as_="priya")["values"]
    assert listed["jql"] == jira.filter(saved.id).jql
    api.ok("delete", path)
    assert api.ok("get", "filter/my") == []


def test_a_worlds_file_can_save_filters(api_in, server):
    api = api_in({"filters": {"Triage": {"jql": "assignee is EMPTY AND type = Bug", "owner": "priya"}}})
    assert keys(api.client().search_issues("filter = Triage")) == ["ENG-5"]
    bad = {"extends": "acme", "services": {"jira": {"filters": {"Triage": {"jql": "colour = red"}}}}}
    assert "Field 'colour' does not exist" in server.control("POST", "/worlds", {"world": bad}).json["detail"]
