"""Credentials, errors, paging, side-loading and limits."""

import json
import urllib.parse

import pytest
from zendesk_desk import ids


def bearer(token):
    return {"auth": None, "headers": {"Authorization": f"Bearer {token}"}}


def test_credentials(desk, world):
    token = world.env["ZENDESK_TOKEN"]
    assert desk.ok("GET", "/users/me.json", **bearer(token))["user"]["email"] == "agent@acme.test"
    assert desk.acting_as("Dana@acme.test").get("/users/me")["user"]["name"] == "Dana Whitfield"
    assert desk.ok("GET", "/users/me", auth=None)["user"]["name"] == "Anonymous user"
    for auth in (
        None,
        ("agent@acme.test", token),
        ("who@acme.test/token", token),
        ("walt@acme.test/token", token),
        ("agent@acme.test/token", "wrong"),
        ("agent@acme.test/token", world.token()),
    ):
        assert desk.refused(401, "GET", "/tickets", auth=auth) == {"error": "Couldn't authenticate you"}


def test_scopes(desk, world):
    reader = bearer(world.token(scopes=["tickets:read"], service="zendesk"))
    assert desk.ok("GET", "/tickets/4", **reader)["ticket"]["id"] == 4
    assert "users:read" in desk.refused(403, "GET", "/users", **reader)["description"]
    desk.refused(403, "PUT", "/tickets/4", {"ticket": {"priority": "low"}}, **reader)


def test_the_token_alone_finds_the_world_and_links_stay_there(desk, server):
    root = f"{server.url}/api/v2"
    page = desk.get(f"{root}/tickets.json", per_page=2)
    assert page["tickets"][0]["url"] == f"{root}/tickets/1.json"
    assert page["next_page"].startswith(f"{root}/tickets.json?")
    assert ids(desk.get(page["next_page"])["tickets"]) == [3, 4]


def test_no_variable_leads_to_zendesk(world):
    assert urllib.parse.urlsplit(f"https://{world.env['ZENDESK_SUBDOMAIN']}.zendesk.com").hostname == "zendesk.invalid"
    assert world.env["ZENDESK_URL"] == world.url("zendesk")


def test_errors(desk):
    assert desk.refused(404, "GET", "/tickets/99") == {"error": "RecordNotFound", "description": "Not found"}
    assert desk.refused(404, "GET", "/nothing")["error"] == "InvalidEndpoint"
    assert desk.refused(400, "GET", "/tickets/four")["error"]["title"] == "Invalid attribute"
    assert "ticket must be present" in desk.refused(400, "POST", "/tickets", {"Ticket": {}})["error"]["message"]
    desk.refused(415, "PUT", "/tickets/4", data=json.dumps({"ticket": {"priority": "low"}}))
    desk.refused(422, "PUT", "/tickets/4", data="{", headers={"Content-Type": "application/json"})
    for path in (
        "/triggers",
        "/help_center/articles",
        "/tickets/4/side_conversations",
        "/tickets/recent",
        "/tickets?include=metric_sets",
    ):
        assert desk.refused(400, "GET", path)["error"] == "sandlot_unsupported"


def test_unknown_keys_are_dropped_with_a_warning(desk):
    body = {"ticket": {"Priority": "low", "additional_tags": ["x"], "comment": {"body": "x", "private\r\n": True}}}
    reply = desk.send("PUT", "/tickets/5", body)
    assert (reply.json()["ticket"]["priority"], reply.json()["ticket"]["tags"]) == (None, [])
    assert (
        '["ticket.Priority","ticket.additional_tags","ticket.comment.private??"]' in reply.headers["X-Zendesk-API-Warn"]
    )
    assert desk.comments(5)[-1]["public"] is True


def test_offset_pages(desk):
    page = desk.get("/tickets", per_page=2, page=3)
    assert (ids(page["tickets"]), page["count"], page["next_page"]) == ([5], 5, None)
    assert ids(desk.get(page["previous_page"])["tickets"]) == [3, 4]
    assert ids(desk.get("/tickets", sort_by="status", sort_order="desc")["tickets"]) == [1, 2, 3, 4, 5]
    assert desk.get("/tickets", page=100)["tickets"] == []
    assert desk.refused(400, "GET", "/tickets?page=101")["error"] == "InvalidPaginationDepth"


def test_cursor_pages(desk):
    first = desk.get("/tickets?page[size]=2&sort=-id")
    assert (ids(first["tickets"]), first["meta"]["has_more"], first["links"]["prev"]) == ([5, 4], True, None)
    assert "next_page" not in first
    desk.create()
    second = desk.get(first["links"]["next"])
    last = desk.get(second["links"]["next"])
    assert (ids(second["tickets"]), ids(last["tickets"])) == ([3, 2], [1])
    assert (last["meta"]["has_more"], last["links"]["next"]) == (False, None)
    assert ids(desk.get(last["links"]["prev"])["tickets"]) == [3, 2]
    for query in ("page[after]=nonsense", "page[size]=0", "page[size]=2&sort=colour"):
        assert desk.refused(400, "GET", f"/tickets?{query}")["error"] == "InvalidPaginationParameter"


def test_side_loading(desk):
    body = desk.get("/tickets/4", include="users,groups,organizations,comment_count,last_audits,unknown")
    assert {user["name"] for user in body["users"]} == {"Grace Mwangi", "Mara Lindqvist", "Jonas Weber"}
    assert [each["name"] for each in body["groups"] + body["organizations"]] == ["Support", "Northwind Traders"]
    assert (body["ticket"]["comment_count"], len(body["last_audits"])) == (2, 1)
    assert len(desk.get("/search", query="status:new", include="tickets(users)")["users"]) == 1


@pytest.mark.parametrize(
    ("failure", "status"), [("rate_limit", 429), ("forbidden", 403), ("expired_token", 401), ("server_error", 500)]
)
def test_faults(desk, world, failure, status):
    world.fault(op="zendesk.ShowTicket", fail=failure)
    reply = desk.send("GET", "/tickets/4")
    assert (reply.status_code, "error" in reply.json(), "Retry-After" in reply.headers) == (status, True, status == 429)


def test_rate_limits(desk_with):
    desk = desk_with({}, rate_limits=True)
    headers = [desk.send("GET", "/tickets/4").headers for _ in range(2)]
    assert [(each["X-Rate-Limit"], each["X-Rate-Limit-Remaining"]) for each in headers] == [
        ("700", "699"),
        ("700", "698"),
    ]
    replies = [desk.send("PUT", "/tickets/4", {"ticket": {"subject": str(n)}}) for n in range(31)]
    assert [reply.status_code for reply in replies] == [200] * 30 + [429]
    assert replies[-1].headers["Retry-After"] == replies[-1].headers["ratelimit-reset"] == "20"
    assert desk.update(5, subject="Another ticket")["subject"] == "Another ticket"


@pytest.mark.parametrize(
    ("section", "message"),
    [
        ({"user": {}}, 'did you mean \\"users\\"'),
        ({"users": {"danna": {}}}, "neither one of the world's people"),
        ({"tickets": {"x": {"requester": "who@b.test", "comments": [{"body": "x"}]}}}, "has no user"),
        (
            {"tickets": {"x": {"requester": "sam@mail.test", "status": "solved", "comments": [{"body": "x"}]}}},
            "Assignee",
        ),
        ({"views": {"x": {"all": [{"field": "colour"}]}}}, "condition on colour"),
    ],
)
def test_a_bad_world_is_refused(server, section, message):
    reply = server.control("POST", "/worlds", {"world": {"extends": "acme", "services": {"zendesk": section}}})
    assert reply.status in (400, 422)
    assert message in reply.body.decode()


def test_an_empty_section_is_a_working_account(make_world):
    world = make_world({"people": {"lena": {"name": "Lena Park", "email": "lena@b.test"}}, "services": {"zendesk": {}}})
    world.inject("lena", "zendesk.CreateTicket", ticket={"comment": {"body": "x"}, "assignee_id": "lena"})
    (ticket,) = world.state()["zendesk"]["tickets"]
    assert (ticket["assignee_email"], ticket["group_name"], ticket["status"]) == ("lena@b.test", "Support", "open")
