"""Jira's tools, through the official client."""

import asyncio

import httpx2
import jsonschema
from mcp import Client
from mcp.client.streamable_http import streamable_http_client

REPORT = (
    "## Steps\n\n1. Pay with **WINTER10**\n2. See `invalid code` in [the log](https://logs.test/7)\n\n```sh\nls\n```"
)


def with_client(world, work):
    async def run():
        async with httpx2.AsyncClient(headers={"Authorization": f"Bearer {world.env['SANDLOT_MCP_TOKEN']}"}) as http:
            server = streamable_http_client(world.env["SANDLOT_MCP_URL"] + "/jira", http_client=http)
            async with Client(server) as client:

                async def call(tool, /, **arguments):
                    result = await client.call_tool(tool, arguments)
                    assert not result.is_error, result.content
                    return result.structured_content

                await work(client, call)

    asyncio.run(run())


def test_an_agent_triages_a_bug_with_the_default_tools(world):
    async def work(client, call):
        tools = (await client.list_tools()).tools
        for tool in tools:
            jsonschema.Draft202012Validator.check_schema(tool.input_schema)

        [project] = (await call("getVisibleJiraProjects", searchString="eng"))["values"]
        types = await call("getJiraProjectIssueTypesMetadata", projectIdOrKey=project["key"])
        [bug] = [each for each in types["issueTypes"] if each["name"] == "Bug"]
        meta = await call("getJiraIssueTypeMetaWithFields", projectIdOrKey="ENG", issueTypeId=bug["id"])
        assert "summary" in [field["fieldId"] for field in meta["fields"] if field["required"]]
        [omar] = (await call("lookupJiraAccountId", searchString="omar"))["values"]
        me = await call("atlassianUserInfo")

        new = {"projectKey": "ENG", "issueTypeName": "Bug", "summary": "Coupons fail", "description": REPORT}
        key = (await call("createJiraIssue", **new, additional_fields={"labels": ["triage"]}))["key"]
        issue = {"issueIdOrKey": key}
        await call("editJiraIssue", **issue, fields={"assignee": {"accountId": me["accountId"]}})
        await call("addCommentToJiraIssue", **issue, commentBody=f"[~accountid:{omar['accountId']}] *please* look")
        await call("addWorklogToJiraIssue", **issue, timeSpent="30m")
        assert "Blocks" in [each["name"] for each in (await call("getIssueLinkTypes"))["issueLinkTypes"]]
        await call("createIssueLink", type="Blocks", inwardIssue=key, outwardIssue="ENG-2")
        transitions = (await call("getTransitionsForJiraIssue", **issue))["transitions"]
        [start] = [each["id"] for each in transitions if each["name"] == "In Progress"]
        await call("transitionJiraIssue", **issue, transition={"id": start})
        [board] = (await call("getJiraBoards"))["values"]
        active = (await call("getJiraSprints", boardId=board["id"]))["values"][0]
        await call("moveJiraIssuesToSprint", sprintId=active["id"], issues=[key])
        assert await call("getJiraIssueRemoteIssueLinks", **issue) == {"values": []}

        jql = (
            "assignee = currentUser() AND sprint in openSprints() AND issue in linkedIssues(ENG-2) AND timespent = 30m"
        )
        [found] = (await call("searchJiraIssuesUsingJql", jql=jql))["issues"]
        assert (found["fields"]["description"], found["fields"]["status"]["name"]) == (REPORT, "In Progress")
        [comment] = (await call("getJiraIssue", **issue))["fields"]["comment"]["comments"]
        assert comment["body"] == f"[~accountid:{omar['accountId']}] *please* look"
        assert {tool.name for tool in tools} - {call["tool"] for call in world.calls()} <= {"wait"}

    with_client(world, work)
    assert "https://logs.test/7" in world.eval("created.jira.issues[0].all_text")
    assert world.eval("created.jira.issues[0].description").startswith("h2. Steps")
    assert world.eval("created.jira.comments[0].mentions") == ["omar@acme.test"]


def test_a_refusal_is_a_tool_error_with_jiras_words(world):
    before = world.state()

    async def work(client, _):
        for tool, arguments, message in (
            ("searchJiraIssuesUsingJql", {"jql": "status = To Do"}, "line 1, character 10"),
            ("getJiraIssue", {"issueIdOrKey": "SEC-1"}, "Issue does not exist"),
            ("createJiraIssue", {"projectKey": "ENG", "issueTypeName": "Bug", "summary": "x" * 256}, "255"),
            ("editJiraIssue", {"issueIdOrKey": "ENG-5", "fields": {"status": {"name": "Done"}}}, "status"),
            ("editJiraIssue", {"issueIdOrKey": "ENG-5", "fields": 7}, "fields"),
        ):
            result = await client.call_tool(tool, arguments)
            assert result.is_error
            assert message in result.content[0].text

    with_client(world, work)
    assert world.state() == before


def test_link_references_that_stand_for_too_much_stay_text(world):
    body = "[a]" * 5000 + "\n\n[a]: https://a.test/" + "a" * 10_000

    async def work(_, call):
        await call("addCommentToJiraIssue", issueIdOrKey="ENG-5", commentBody=body)

    with_client(world, work)
    assert body in world.eval("created.jira.comments[0].all_text")
