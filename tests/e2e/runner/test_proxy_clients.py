"""Unmodified clients with their default hosts, under --proxy --isolate."""

import json
import os
import shutil
import subprocess
import textwrap

import pytest
from places import PROJECT

POSTED = 'created.slack.messages.map(m, m.text) == ["Hello"]'
FILED = 'created.github.issues.map(i, i.title) == ["Hello"]'
REQUEST = """
import os
URL = "https://slack.com/api/chat.postMessage"
HEADERS = {"Authorization": "Bearer " + os.environ["SLACK_BOT_TOKEN"], "Content-Type": "application/json"}
BODY = b'{"channel": "#general", "text": "Hello"}'
"""

PYTHON = {
    "urllib": (POSTED, REQUEST + "from urllib.request import *\nurlopen(Request(URL, BODY, HEADERS))"),
    "requests": (POSTED, REQUEST + "import requests\nrequests.post(URL, BODY, headers=HEADERS)"),
    "httpx": (POSTED, REQUEST + "import httpx\nhttpx.post(URL, content=BODY, headers=HEADERS)"),
    "httplib2": (POSTED, REQUEST + "import httplib2\nhttplib2.Http().request(URL, 'POST', BODY, HEADERS)"),
    "aiohttp": (
        POSTED,
        REQUEST
        + textwrap.dedent("""
        import aiohttp, asyncio
        async def main():
            async with aiohttp.ClientSession(trust_env=True) as session:
                await session.post(URL, data=BODY, headers=HEADERS)
        asyncio.run(main())
        """),
    ),
    "slack_sdk": (
        'created.slack.files.size() == 1 && answer == "True"',
        """
        import os, slack_sdk
        from urllib.request import Request, urlopen
        slack = slack_sdk.WebClient(os.environ["SLACK_BOT_TOKEN"])
        content = os.urandom(300_000)
        file = slack.files_upload_v2(filename="a.bin", content=content)["file"]
        url = slack.files_info(file=file["id"])["file"]["url_private"]
        assert url.startswith("https://slack.com/"), url
        print(urlopen(Request(url, headers={"Authorization": "Bearer " + slack.token})).read() == content, end="")
        """,
    ),
    "slack_sdk, async": (
        POSTED,
        """
        import asyncio, os
        from slack_sdk.web.async_client import AsyncWebClient
        asyncio.run(AsyncWebClient(os.environ["SLACK_BOT_TOKEN"]).chat_postMessage(channel="#general", text="Hello"))
        """,
    ),
    "PyGithub": (
        FILED,
        """
        import github, os
        client = github.Github(auth=github.Auth.Token(os.environ["GITHUB_TOKEN"]), per_page=2,
                               seconds_between_requests=0, seconds_between_writes=0)
        repo = client.get_repo("acme/shop")
        assert repo.create_issue("Hello").url.startswith("https://api.github.com/repos/acme/shop/issues/")
        assert len(list(repo.get_issues(state="all"))) > 2
        """,
    ),
    "jira": (
        'created.jira.issues.map(i, i.summary) == ["Hello"]',
        """
        import jira, os
        login = os.environ["JIRA_EMAIL"], os.environ["JIRA_API_TOKEN"]
        client = jira.JIRA("https://acme.atlassian.net", basic_auth=login)
        issue = client.create_issue(project="ENG", summary="Hello", issuetype={"name": "Task"})
        assert issue.self.startswith("https://acme.atlassian.net/rest/"), issue.self
        """,
    ),
    "zenpy": (
        'created.zendesk.tickets.map(t, t.subject) == ["Hello"]',
        """
        import os
        del os.environ["ZENPY_FORCE_NETLOC"], os.environ["ZENPY_FORCE_SCHEME"]
        from zenpy import Zenpy
        from zenpy.lib.api_objects import Ticket
        client = Zenpy(**{key: os.environ["ZENDESK_" + key.upper()] for key in ("subdomain", "email", "token")})
        url = client.tickets.create(Ticket(subject="Hello", description="Hi")).ticket.url
        assert url.startswith("https://sandlot.zendesk.com/api/v2/tickets/"), url
        """,
    ),
}

POST_WITH = "await new WebClient(process.env.SLACK_BOT_TOKEN).chat.postMessage({ channel: '#general', text: 'Hello' });"
NODE = {
    "Octokit": (
        FILED,
        """
        import assert from "node:assert";
        import { Octokit } from "@octokit/rest";
        const octokit = new Octokit({ auth: process.env.GITHUB_TOKEN });
        const repo = { owner: "acme", repo: "shop" };
        await octokit.issues.create({ ...repo, title: "Hello", body: "x".repeat(60000) });
        assert((await octokit.paginate(octokit.issues.listForRepo, { ...repo, state: "all", per_page: 2 })).length > 2);
        """,
    ),
    "@slack/web-api 7": (POSTED, 'import { WebClient } from "@slack/web-api";' + POST_WITH),
    "@slack/web-api 8": (POSTED, 'import { WebClient } from "slack-web-api-8";' + POST_WITH),
    "axios": (
        POSTED,
        """
        import axios from "axios";
        await axios.post("https://slack.com/api/chat.postMessage", { channel: "#general", text: "Hello" },
                         { headers: { Authorization: `Bearer ${process.env.SLACK_BOT_TOKEN}` } });
        """,
    ),
    "jira.js": (
        'created.jira.issues.map(i, i.summary) == ["Hello"]',
        """
        import { Version3Client } from "jira.js";
        const basic = { email: process.env.JIRA_EMAIL, apiToken: process.env.JIRA_API_TOKEN };
        await new Version3Client({ host: "https://acme.atlassian.net", authentication: { basic } }).issues.createIssue({
          fields: { project: { key: "ENG" }, summary: "Hello", issuetype: { name: "Task" } } });
        """,
    ),
    "node-zendesk": (
        'created.zendesk.tickets.map(t, t.subject) == ["Hello"]',
        """
        import zendesk from "node-zendesk";
        const { ZENDESK_EMAIL: username, ZENDESK_TOKEN: token, ZENDESK_SUBDOMAIN: subdomain } = process.env;
        await zendesk.createClient({ username, token, subdomain }).tickets.create({
          ticket: { subject: "Hello", comment: { body: "Hi" } } });
        """,
    ),
}


def passes(project, check, agent, **more):
    (project.folder / "node_modules").symlink_to(PROJECT / "node_modules")
    scenario = {"world": "acme", "agent": agent, "checks": [{"expect": check}, {"never": "egress.size() > 0"}]}
    project.write("scenario.yaml", json.dumps(scenario | more))
    result = project.run("scenario.yaml", "--proxy", "--isolate")
    assert (result.code, project.internet.heard()) == (0, []), result.out + result.err


@pytest.mark.parametrize("client", PYTHON)
def test_python(offline, client):
    check, code = PYTHON[client]
    offline.write("agent.py", code)
    passes(offline, check, "python3 agent.py")


@pytest.mark.parametrize("client", NODE)
def test_node(offline, client):
    check, code = NODE[client]
    offline.write("agent.mjs", code)
    passes(offline, check, "node agent.mjs")


def test_curl(offline):
    command = """curl -fsS https://api.github.com/repos/acme/shop/issues -H "Authorization: Bearer $GITHUB_TOKEN" """
    passes(offline, FILED, command + """--json '{"title": "Hello"}'""")


@pytest.mark.skipif(not shutil.which("go"), reason="there is no Go")
def test_go(offline):
    offline.write(
        "agent.go",
        """
        package main
        import ("net/http"; "net/url"; "os")
        func main() {
            form := url.Values{"token": {os.Getenv("SLACK_BOT_TOKEN")}, "channel": {"#general"}, "text": {"Hello"}}
            _, failure := http.PostForm("https://slack.com/api/chat.postMessage", form)
            if failure != nil { panic(failure) }
        }
        """,
    )
    # Go compiles its own library on first use, which takes far longer with cgo and optimization.
    build = ["go", "build", "-gcflags=all=-N -l -dwarf=false", "-ldflags=-s -w", "agent.go"]
    subprocess.run(build, cwd=offline.folder, env=os.environ | {"CGO_ENABLED": "0"}, check=True)
    passes(offline, POSTED, "./agent")


BOLT = """
import os, slack_bolt, slack_sdk
from slack_bolt.adapter.socket_mode import SocketModeHandler
app = slack_bolt.App(%s)
app.event("app_mention")(lambda say: say("Hello"))
SocketModeHandler(app).start()
"""
BOTS = {
    "Bolt for Python": ("python3", "bot.py", BOLT % ""),
    # Its socket goes to the proxy whatever NO_PROXY says, and with TLS.
    "Bolt for Python, by URL": (
        "python3",
        "bot.py",
        BOLT % 'client=slack_sdk.WebClient(os.environ["SLACK_BOT_TOKEN"], os.environ["SLACK_API_URL"])',
    ),
    "Bolt for JavaScript": (
        "node",
        "bot.mjs",
        """
        import { App } from "@slack/bolt";
        const { SLACK_BOT_TOKEN: token, SLACK_APP_TOKEN: appToken } = process.env;
        const app = new App({ token, appToken, socketMode: true });
        app.event("app_mention", ({ say }) => say("Hello"));
        await app.start();
        """,
    ),
}


@pytest.mark.parametrize("bot", BOTS)
def test_socket_mode(offline, bot):
    program, file, code = BOTS[bot]
    offline.write(file, code)
    mention = {"as": "priya", "call": "slack.chat.postMessage", "args": {"channel": "#general", "text": "<@agent> hi"}}
    agent = {"command": [program, file], "mode": "service", "linger": "0s"}
    passes(offline, POSTED, agent, steps=[mention, {"wait_for": POSTED}])
