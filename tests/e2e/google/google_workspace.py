"""Google's own Python client, pointed at a world."""

import asyncio
import dataclasses
import functools
import json

import httpx2
import pytest
import requests
from google.oauth2.credentials import Credentials
from googleapiclient.discovery import build_from_document
from googleapiclient.discovery_cache import get_static_doc
from googleapiclient.errors import HttpError
from mcp import Client
from mcp.client.streamable_http import streamable_http_client

VERSIONS = {"gmail": "v1", "calendar": "v3", "drive": "v3", "sheets": "v4", "docs": "v1"}


@functools.cache
def discovery_document(api):
    """The client's own, with its schemas one level deep. Docstrings that spell out the rest take seconds to make."""
    document = json.loads(get_static_doc(api, VERSIONS[api]))
    for schema in document["schemas"].values():
        schema["properties"] = {name: {"type": "string"} for name in schema.get("properties", {})}
    return document


class Workspace:
    """`workspace.gmail()` is the agent's client, `workspace.drive("priya")` hers, and `scopes=[…]` narrows either."""

    def __init__(self, world):
        self.world = world
        self.url = world.url("google")

    def token(self, actor=None, scopes=None):
        return self.world.token(actor, scopes, service="google")

    def client(self, api, actor=None, scopes=None, credentials=None):
        document = discovery_document(api) | {"rootUrl": f"{self.url}/"}
        return build_from_document(document, credentials=credentials or Credentials(self.token(actor, scopes)))

    gmail = functools.partialmethod(client, "gmail")
    calendar = functools.partialmethod(client, "calendar")
    drive = functools.partialmethod(client, "drive")
    sheets = functools.partialmethod(client, "sheets")
    docs = functools.partialmethod(client, "docs")

    def over_mcp(self, work):
        """Awaits `work(client)` with the MCP SDK's client of Google's tools."""
        env = self.world.env

        async def connect():
            async with (
                httpx2.AsyncClient(headers={"Authorization": f"Bearer {env['SANDLOT_MCP_TOKEN']}"}) as session,
                Client(streamable_http_client(env["SANDLOT_MCP_URL"] + "/google", http_client=session)) as client,
            ):
                await work(client)

        asyncio.run(connect())

    def request(self, method, path, token=None, headers=None, **options):
        """For what the client will not send. The options are those of `requests`."""
        headers = {"Authorization": f"Bearer {token or self.token()}"} | (headers or {})
        return requests.request(method, self.url + path, headers=headers, timeout=30, **options)


@dataclasses.dataclass
class Refused:
    status: int
    reason: str  # Of the first of `errors`; for Sheets and Docs, which have none, of `details` or else `status`
    message: str
    error: dict


def refused(request):
    """Executes a request of the client's, which must fail."""
    with pytest.raises(HttpError) as caught:
        request.execute()
    error = json.loads(caught.value.content)["error"]
    assert error["code"] == caught.value.status_code
    causes = error.get("errors") or error.get("details")
    return Refused(error["code"], causes[0]["reason"] if causes else error["status"], error["message"], error)
