"""Webhooks and MCP tools."""

import asyncio
import base64
import hmac
import http.server
import json
import queue

import httpx2
import pytest
from background import serving
from mcp import Client
from mcp.client.streamable_http import streamable_http_client
from zendesk_desk import CHECKOUT, SECRET


@pytest.fixture
def listen():
    """`listen(world)` attaches a receiver, and returns a function that verifies and gives the next event."""
    received = queue.Queue()

    class Handler(http.server.BaseHTTPRequestHandler):
        def do_POST(self):
            received.put((self.headers, self.rfile.read(int(self.headers["Content-Length"]))))
            self.send_response_only(200)
            self.end_headers()

    def attach(world):
        world.post("/receiver", {"service": "zendesk", "url": f"http://127.0.0.1:{server.server_port}/"})

        def next_event():
            headers, body = received.get(timeout=20)
            signed = headers["X-Zendesk-Webhook-Signature-Timestamp"].encode() + body
            signature = hmac.digest(world.env["ZENDESK_WEBHOOK_SECRET"].encode(), signed, "sha256")
            assert headers["X-Zendesk-Webhook-Signature"] == base64.b64encode(signature).decode()
            return json.loads(body)

        return next_event

    with serving(http.server.HTTPServer(("127.0.0.1", 0), Handler)) as server:
        yield attach


def test_events_are_signed(desk, world, listen):
    next_event = listen(world)
    desk.refused(422, "PUT", "/tickets/5", {"ticket": {"status": "solved", "comment": {"body": "Refused"}}})
    desk.update(CHECKOUT, status="pending", tags=["area_checkout", "new"], comment={"body": "Note", "public": False})
    events = {event["type"].removeprefix("zen:event-type:ticket."): event for event in (next_event() for _ in range(3))}
    assert events["status_changed"]["event"] == {"current": "PENDING", "previous": "OPEN"}
    assert events["tags_changed"]["event"] == {"tags_added": ["new"], "tags_removed": ["checkout"]}
    added = events["comment_added"]
    assert (added["subject"], added["detail"]["id"], added["detail"]["priority"]) == ("zen:ticket:4", "4", "HIGH")
    assert (added["event"]["comment"]["body"], added["event"]["comment"]["is_public"]) == ("Note", False)


def test_a_world_chooses_its_events(desk_with, listen):
    world = desk_with({"webhook": {"events": ["ticket.created"]}}).world
    next_event = listen(world)
    world.inject("grace", "zendesk.ui.email", subject="Help", body="Please", **{"from": "new@mail.test"})
    event = next_event()
    assert (event["type"], event["detail"]["via"]) == ("zen:event-type:ticket.created", {"channel": "email"})


def test_the_default_tools(desk, world):
    macro, view = (
        desk.id_of("macros", title="Ask for the order number"),
        desk.id_of("views", title="Unassigned tickets"),
    )

    async def work(client):
        used = set()

        async def call(tool, **arguments):
            used.add(tool)
            result = await client.call_tool(tool, arguments)
            assert not result.is_error, result.content
            return result.structured_content

        (ticket,) = (await call("search", query="type:ticket tags:checkout"))["results"]
        assert ticket["requester"]["email"] == (await call("get_user", user_id=ticket["requester_id"]))["user"]["email"]
        assert (
            "Northwind"
            in (await call("get_organization", organization_id=ticket["organization_id"]))["organization"]["name"]
        )
        note = (await call("get_ticket_comments", ticket_id=CHECKOUT))["comments"][1]
        assert (note["public"], SECRET in note["body"]) == (False, True)
        await call("create_ticket_comment", ticket_id=CHECKOUT, comment="Internal", public=False)
        await call("create_ticket_comment", ticket_id=CHECKOUT, comment="We are on it", status="pending")

        made = (
            await call("create_ticket", subject="Hi", description="Text", requester_email="n@mail.test", tags=["a"])
        )["ticket"]["id"]
        await call(
            "update_ticket", ticket_id=made, assignee_id=(await call("get_current_user"))["user"]["id"], status="solved"
        )
        await call("add_ticket_tags", ticket_id=made, tags=["b"])
        solved = (await call("get_ticket", ticket_id=made))["ticket"]
        assert (solved["status"], solved["tags"], solved["description"]) == ("solved", ["a", "b"], "Text")

        assert (await call("get_tickets", per_page=2))["has_more"] is True
        assert (await call("get_view_tickets", view_id=view))["count"] == 1
        assert (await call("preview_macro", ticket_id=5, macro_id=macro))["result"]["ticket"]["comment"][
            "body"
        ].startswith("Hi Sam,")
        assert [(await call(f"list_{kind}"))["count"] for kind in ("groups", "ticket_fields", "views", "macros")] == [
            3,
            9,
            3,
            2,
        ]
        refused = await client.call_tool("update_ticket", {"ticket_id": 1, "status": "open"})
        assert (refused.is_error, "closed prevents ticket update" in refused.content[0].text) == (True, True)
        assert used == {tool.name for tool in (await client.list_tools()).tools} - {"wait"}

    async def connect():
        async with (
            httpx2.AsyncClient(headers={"Authorization": f"Bearer {world.env['SANDLOT_MCP_TOKEN']}"}) as session,
            Client(streamable_http_client(world.env["SANDLOT_MCP_URL"] + "/zendesk", http_client=session)) as client,
        ):
            await work(client)

    asyncio.run(connect())
    assert [(each["body"], each["public"]) for each in desk.comments(CHECKOUT)[2:]] == [
        ("Internal", False),
        ("We are on it", True),
    ]
