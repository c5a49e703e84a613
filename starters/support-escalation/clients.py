"""The four services, through nothing but Python's own library. The vendors' SDKs take the same variables."""

import base64
import json
import os
from typing import Any
from urllib.parse import urlencode
from urllib.request import Request, urlopen


def call(url: str, authorization: str, method: str, body: Any, query: dict[str, str]) -> Any:
    headers = {"Authorization": authorization, "Content-Type": "application/json; charset=utf-8"}
    data = None if body is None else json.dumps(body).encode()
    with urlopen(Request(f"{url}?{urlencode(query)}", data, headers, method=method), timeout=30) as response:
        return json.loads(response.read() or "null")


def basic(user: str, password: str) -> str:
    return "Basic " + base64.b64encode(f"{user}:{password}".encode()).decode()


def zendesk(method: str, path: str, body: Any = None, **query: str) -> Any:
    login = basic(os.environ["ZENDESK_EMAIL"] + "/token", os.environ["ZENDESK_TOKEN"])
    return call(os.environ["ZENDESK_URL"] + "/api/v2" + path, login, method, body, query)


def jira(method: str, path: str, body: Any = None, **query: str) -> Any:
    login = basic(os.environ["JIRA_EMAIL"], os.environ["JIRA_API_TOKEN"])
    return call(os.environ["JIRA_URL"] + "/rest/api/2" + path, login, method, body, query)


def github(method: str, path: str, body: Any = None, **query: str) -> Any:
    return call(os.environ["GITHUB_API_URL"] + path, "Bearer " + os.environ["GITHUB_TOKEN"], method, body, query)


def slack(method: str, **arguments: str) -> Any:
    """Sends a form, since Slack's methods for reading take no JSON."""
    headers = {"Authorization": "Bearer " + os.environ["SLACK_BOT_TOKEN"]}
    request = Request(os.environ["SLACK_API_URL"] + method, urlencode(arguments).encode(), headers)
    with urlopen(request, timeout=30) as response:
        reply = json.load(response)
    if not reply["ok"]:
        raise RuntimeError(f"{method}: {reply['error']}")
    return reply
