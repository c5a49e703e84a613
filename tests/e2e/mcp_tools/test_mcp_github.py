"""GitHub's default tools."""

import asyncio
import re

import httpx2
import pytest
from mcp import Client
from mcp.client.streamable_http import streamable_http_client

SHOP = {"owner": "acme", "repo": "shop"}


@pytest.fixture
def github(world, over_http):
    return over_http(world, service="github")


def column(page, name):
    return [item[name] for item in page["items"]]


def test_the_official_client(world):
    async def work():
        headers = {"Authorization": f"Bearer {world.env['SANDLOT_MCP_TOKEN']}"}
        async with (
            httpx2.AsyncClient(headers=headers) as http,
            Client(streamable_http_client(world.env["SANDLOT_MCP_URL"], http_client=http)) as client,
        ):
            tools = {tool.name: tool for tool in (await client.list_tools()).tools}
            assert tools["github_issue_read"].annotations.read_only_hint
            overwriting = [name for name in tools if re.search("_(update|edit|delete|remove|write$|merge)", name)]
            assert [name for name in overwriting if not tools[name].annotations.destructive_hint] == [
                "github_update_pull_request_branch"  # It only adds a commit
            ]
            made = await client.call_tool("github_issue_write", SHOP | {"method": "create", "title": "Déjà vu"})
            assert made.structured_content["user"] == {"login": "agent"}

    asyncio.run(work())
    assert world.eval("calls.map(c, [c.op, c.tool])") == [["github.issues/create", "issue_write"]]


def test_triage(github):
    assert github.ok("get_me")["login"] == "agent"
    assert "acme/shop" in column(github.ok("search_repositories", query="shop"), "full_name")
    assert column(
        github.ok("list_issues", **SHOP, labels=["bug"], orderBy="CREATED_AT", direction="ASC"), "number"
    ) == [1, 3]
    assert column(github.ok("search_issues", **SHOP, query="discount OR apple"), "number") == [3, 2]
    assert github.ok("search_issues", query="is:open", perPage=1)["has_next_page"]
    assert github.ok("search_issues", owner="acme", query="repo:acme/shop-sdk checkout")["items"] == []
    assert [bool(github.ok("search_issues", query="is:open", owner=each)["items"]) for each in ("acme", "omar")] == [
        True,
        False,
    ]

    github.ok("label_write", **SHOP, method="create", name="triaged", color="00ff00", new_name="")
    assert github.ok("get_label", **SHOP, name="triaged")["color"] == "00ff00"
    assert "triaged" in column(github.ok("list_label", **SHOP), "name")
    new = github.ok("issue_write", **SHOP, method="create", title="Codes", labels=["triaged"], assignees=["omar"])
    issue = SHOP | {"issue_number": new["number"]}
    github.ok("add_issue_comment", **issue, body="Same as #3")
    github.ok("issue_write", **issue, method="update", state="closed", state_reason="duplicate", duplicate_of=3)
    github.ok("sub_issue_write", **SHOP, method="add", issue_number=2, sub_issue_id=new["id"])
    assert github.ok("issue_read", **issue, method="get")["state_reason"] == "duplicate"
    assert column(github.ok("issue_read", **issue, method="get_comments"), "body") == ["Same as #3"]
    assert column(github.ok("issue_read", **SHOP, issue_number=2, method="get_sub_issues"), "title") == ["Codes"]


def test_a_fix_from_branch_to_merge(github, world, over_http):
    priya = over_http(world, token=world.token("priya", service="github"))
    fix = SHOP | {"branch": "fix", "message": "Fold the case"}
    github.ok("create_branch", **SHOP, branch="fix")
    github.ok("push_files", **fix, files=[{"path": "a.txt", "content": "é\n"}, {"path": "b.txt", "content": "b\n"}])
    file = github.ok("get_file_contents", **SHOP, path="a.txt", ref="fix")
    assert file["content"] == "é\n"
    github.ok("create_or_update_file", **fix, path="a.txt", content="fixed\n", sha=file["sha"])
    github.ok("delete_file", **fix, path="b.txt")
    assert "a.txt" in column(github.ok("get_file_contents", **SHOP, ref="fix"), "name")
    assert "fix" in column(github.ok("list_branches", **SHOP), "name")
    head = column(github.ok("list_commits", **SHOP, sha="fix"), "sha")[0]
    assert github.ok("get_commit", **SHOP, sha=head)["files"][0]["status"] == "removed"

    number = github.ok("create_pull_request", **SHOP, title="Fix", head="fix", base="main")["number"]
    pull = SHOP | {"pullNumber": number}
    github.ok("update_pull_request", **pull, body="Fixes #3", reviewers=["priya"])
    assert number in column(github.ok("list_pull_requests", **SHOP), "number")
    assert number not in column(github.ok("list_issues", **SHOP), "number")
    assert column(github.ok("search_pull_requests", query="head:fix review-requested:priya"), "number") == [number]
    assert github.ok("pull_request_read", **pull, method="get_diff")["diff"].endswith(
        "+++ b/a.txt\n@@ -0,0 +1 @@\n+fixed\n"
    )
    assert "422" in github.error("pull_request_review_write", **pull, method="create", event="APPROVE")
    priya.ok(
        "pull_request_review_write", **pull, method="create", comments=[{"path": "a.txt", "line": 1, "body": "Neat"}]
    )
    priya.ok("pull_request_review_write", **pull, method="submit_pending", event="APPROVE")
    assert column(github.ok("pull_request_read", **pull, method="get_reviews"), "state") == ["APPROVED"]
    assert column(github.ok("pull_request_read", **pull, method="get_review_comments"), "body") == ["Neat"]
    assert github.ok("pull_request_read", **pull, method="get_comments")["items"] == []
    assert github.ok("pull_request_read", **pull, method="get_status")["sha"] == head
    assert "check_runs" in github.ok("pull_request_read", **pull, method="get_check_runs")
    assert "422" in github.error("update_pull_request_branch", **pull, expectedHeadSha="0" * 40)
    assert github.ok("merge_pull_request", **pull, merge_method="squash")["merged"]
    assert github.ok("issue_read", **SHOP, issue_number=3, method="get")["state"] == "closed"


def test_tags_and_releases(github):
    for name in ("list_tags", "list_releases"):
        assert github.ok(name, **SHOP)["has_next_page"] is False


def test_refusals_reach_the_model_and_change_nothing(github, world):
    before = world.state()
    assert "404" in github.error("list_issues", owner="acme", repo="infra")
    assert "must be one of" in github.error("issue_read", **SHOP, method="delete", issue_number=3)
    assert "title" in github.error("issue_write", **SHOP, method="create")
    assert "is open" in github.error("issue_write", **SHOP, method="create", title="t", state="closed")
    assert "{path, content}" in github.error("push_files", **SHOP, branch="main", message="m", files=[{"path": "a"}])
    assert "404" in github.error("issue_write", **SHOP, method="update", issue_number=99, state="closed")
    assert world.state() == before
