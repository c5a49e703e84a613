"""Users, organizations and groups, and what each role may do."""

import json
import re

from zendesk_desk import AUDIT, CHECKOUT, SECRET, ids, reasons

MARA = "mara@northwind.test"


def names(records):
    return [record["name"] for record in records]


def test_a_customer_sees_only_the_public_side_of_their_own_requests(desk):
    mara = desk.acting_as(MARA)
    complaint, note = desk.comments(CHECKOUT)
    desk.update(CHECKOUT, status="hold")
    private = desk.create(requester={"email": MARA}, comment={"body": SECRET, "public": False})["id"]
    (request,) = mara.get("/requests")["requests"]
    assert (request["id"], request["status"], [each["value"] for each in request["custom_fields"]]) == (
        CHECKOUT,
        "open",
        ["A-10482"],
    )
    assert ids(mara.get("/requests/4/comments")["comments"]) == [complaint["id"]]
    assert mara.get(f"/requests/4/comments/{complaint['id']}")["comment"]["body"] == complaint["body"]
    mara.refused(404, "GET", f"/requests/4/comments/{note['id']}")
    mara.refused(404, "GET", f"/requests/{private}")
    mara.refused(403, "GET", "/requests/5")
    assert ids(mara.get("/requests/search", query="cards")["requests"]) == [CHECKOUT]
    assert mara.get("/requests/search", query="watchlist")["requests"] == []
    assert ids(desk.acting_as("jonas@northwind.test").get("/requests/ccd")["requests"]) == [CHECKOUT]
    assert {tuple(user) for user in mara.get("/requests/4", include="users")["users"]} == {("id", "name", "agent")}
    desk.update(private, comment={"body": "Hello", "public": True})
    assert mara.get(f"/requests/{private}")["request"]["description"] == "Hello"


def test_a_customer_is_refused_everything_that_is_for_agents(desk, world):
    AUDIT.require_description()
    theirs = {"ShowCurrentUser", "ListTicketFields", "UploadFiles", "DeleteUpload", "ListComments", "ShowComment"}
    mara = desk.acting_as(MARA)
    wrappers = [
        "ticket",
        "user",
        "organization",
        "group",
        "identity",
        "macro",
        "view",
        "ticket_field",
        "custom_field_option",
    ]
    body = {name: {} for name in [*wrappers, "group_membership", "organization_membership"]}
    body |= {f"{name}s": [{}] for name in body} | {"ids": [5], "text": "x", "html_body": "x", "ticket_id": 4}
    query = {"ids": "4", "query": "x", "name": "xx", "start_time": 1, "filter[type]": "ticket"}
    allowed = []
    for operation in AUDIT.described:
        if operation.name in AUDIT.table and operation.name not in theirs and "Request" not in operation.name:
            url = world.url("zendesk") + re.sub(r"\{\w+\}", "4", operation.route)
            if (
                mara.send(operation.method, url, None if operation.method == "GET" else body, params=query).status_code
                != 403
            ):
                allowed.append(operation.name)
    assert allowed == []


def test_a_customer_replies_and_solves(desk):
    jonas = desk.acting_as("jonas@northwind.test")
    reply = {"comment": {"body": "{{ticket.requester.notes}}", "public": False}, "priority": "urgent"}
    request = jonas.ok("PUT", "/requests/3", {"request": reply})["request"]
    assert (request["status"], request["priority"], request["can_be_solved_by_me"]) == ("open", "low", True)
    assert (desk.comments(3)[-1]["public"], desk.comments(3)[-1]["body"]) == (True, "{{ticket.requester.notes}}")
    assert jonas.ok("PUT", "/requests/3", {"request": {"solved": True}})["request"]["status"] == "solved"
    assert jonas.ok("PUT", "/requests/4", {"request": {"solved": True}})["request"]["status"] == "open"
    assert (ids(jonas.get("/requests/solved")["requests"]), jonas.get("/requests/open")["requests"]) == ([3], [])


def test_anonymous_requests_and_shared_organizations(desk):
    body = {"subject": "Hello", "comment": {"body": "x"}}
    desk.refused(401, "POST", "/requests", {"request": body}, auth=None)
    desk.refused(422, "POST", "/requests", {"request": {"comment": {"body": "x"}}})
    number = desk.ok("POST", "/requests", {"request": body | {"requester": {"email": "new@globex.test"}}}, auth=None)[
        "request"
    ]["id"]
    desk.acting_as("new@globex.test").refused(401, "GET", "/requests")
    helen = desk.acting_as("helen@globex.test")
    assert ids(helen.get(f"/organizations/{desk.id_of('organizations', name='Globex')}/requests")["requests"]) == [
        2,
        number,
    ]
    helen.refused(403, "PUT", f"/requests/{number}", {"request": {"comment": {"body": "x"}}})
    helen.refused(403, "GET", f"/users/{desk.user(MARA)}/requests")


def test_a_light_agent_only_adds_notes(desk):
    chloe = desk.acting_as("chloe@acme.test")
    chloe.update(CHECKOUT, comment={"body": "Seen", "public": True})
    assert chloe.comments(CHECKOUT)[-1]["public"] is False
    chloe.refused(403, "PUT", "/tickets/4", {"ticket": {"priority": "low"}})
    chloe.refused(403, "PUT", "/tickets/4/tags", {"tags": ["x"]})
    assert chloe.job("PUT", "/tickets/update_many?ids=4", {"ticket": {"status": "solved"}})[0]["error"] == "Forbidden"


def test_an_agent_is_no_admin(desk):
    omar = desk.acting_as("omar@acme.test")
    organization = f"/organizations/{desk.id_of('organizations', name='Globex')}"
    assert omar.ok("PUT", organization, {"organization": {"notes": "x"}})["organization"]["notes"] == "x"
    assert omar.ok("PUT", f"/users/{desk.user(MARA)}", {"user": {"notes": "x"}})["user"]["notes"] == "x"
    omar.refused(403, "PUT", organization, {"organization": {"name": "x"}})
    omar.refused(403, "PUT", f"/users/{desk.user('omar@acme.test')}", {"user": {"role": "admin"}})
    omar.refused(403, "PUT", f"/users/{desk.user('priya@acme.test')}", {"user": {"name": "x"}})
    omar.refused(403, "POST", "/groups", {"group": {"name": "x"}})
    omar.refused(403, "DELETE", "/tickets/4")
    omar.refused(403, "GET", "/incremental/tickets?start_time=1")


def test_a_ticket_restriction_holds_on_every_route(desk_with):
    desk = desk_with({"users": {"agent": {"role": "agent", "groups": ["Billing"], "ticket_restriction": "groups"}}})
    assert ids(desk.get("/tickets")["tickets"]) == ids(desk.get("/search", query="type:ticket")["results"]) == [3]
    assert ids(desk.get("/tickets/show_many", ids="3,4")["tickets"]) == [3]
    for path in ("/tickets/4", "/tickets/4/comments", "/tickets/4/audits", "/requests/4"):
        desk.refused(403, "GET", path)


def test_users(desk):
    user = desk.ok("POST", "/users", {"user": {"name": "Bo Berg", "email": "bo@mail.test", "external_id": "E1"}})[
        "user"
    ]
    assert (user["role"], user["verified"]) == ("end-user", False)
    taken = desk.refused(422, "POST", "/users", {"user": {"name": "Other", "email": "BO@mail.test"}})
    assert reasons(taken, "email") == ["Email: bo@mail.test is already being used by another user"]
    desk.refused(422, "POST", "/users", {"user": {"name": "Other", "external_id": "e1"}})
    assert desk.ok("PUT", user["url"], {"user": {"email": "bo@work.test"}})["user"]["email"] == "bo@mail.test"
    for found in (
        desk.get("/users/search", query="bo@work.test"),
        desk.get("/users/autocomplete", name="berg"),
        desk.get("/users/show_many", external_ids="E1"),
    ):
        assert ids(found["users"]) == [user["id"]]
    assert desk.get("/users/count", role="end-user")["count"]["value"] == 5

    desk.refused(422, "DELETE", f"/users/{desk.user(MARA)}")
    grace = f"/users/{desk.user('grace@acme.test')}"
    assert (
        desk.get(f"{grace}/related")["user_related"]["assigned_tickets"]
        == len(desk.get(f"{grace}/tickets/assigned")["tickets"])
        == 4
    )
    assert desk.ok("DELETE", grace)["user"]["active"] is False
    assert (desk.ticket(CHECKOUT)["assignee_id"], desk.get(grace)["user"]["name"]) == (None, "Grace Mwangi")


def test_identities(desk):
    user = f"/users/{desk.user(MARA)}"
    (first,) = desk.get(f"{user}/identities")["identities"]
    second = desk.ok("POST", f"{user}/identities", {"identity": {"type": "email", "value": "m@home.test"}})["identity"]
    desk.refused(422, "PUT", second["url"], {"identity": {"value": "sam@mail.test"}})
    assert desk.ok("PUT", second["url"].replace(".json", "/verify"))["identity"]["verified"] is True
    desk.ok("PUT", second["url"], {"identity": {"value": "mara@home.test"}})
    desk.ok("DELETE", first["url"])
    identity = desk.get(second["url"])["identity"]
    assert (identity["primary"], identity["verified"], desk.get(user)["user"]["email"]) == (
        True,
        False,
        "mara@home.test",
    )
    desk.update(CHECKOUT, comment={"body": "Hello"})
    assert desk.world.state()["zendesk"]["comments"][-1]["recipients"][0] == "mara@home.test"


def test_bulk_users_and_organizations(desk):
    for kind, plural in (("user", "users"), ("organization", "organizations")):
        made = desk.job(
            "POST", f"/{plural}/create_many", {plural: [{"name": "A", "external_id": "a"}, {"name": "B"}, {}]}
        )
        assert [each["success"] for each in made] == [True, True, False]
        both = ",".join(str(each["id"]) for each in made[:2])
        desk.job("PUT", f"/{plural}/update_many?ids={both}", {kind: {"notes": "all"}})
        desk.job("PUT", f"/{plural}/update_many", {plural: [{"external_id": "a", "notes": "one"}]})
        assert [each["notes"] for each in desk.get(f"/{plural}/show_many", ids=both)[plural]] == ["one", "all"]
        tags = f"/{plural}/{made[0]['id']}/tags"
        desk.ok("POST", tags, {"tags": ["x", "y"]})
        desk.ok("PUT", tags, {"tags": ["z"]})
        desk.ok("DELETE", tags, {"tags": ["x"]})
        assert desk.get(tags)["tags"] == ["y", "z"]
        desk.job("DELETE", f"/{plural}/destroy_many?ids={both}")
        assert not {"A", "B"} & set(names(desk.get(f"/{plural}")[plural]))
    results = desk.job("POST", "/users/create_or_update_many", {"users": [{"email": MARA, "name": "M"}, {"name": "N"}]})
    assert [each["status"] for each in results] == ["Updated", "Created"]


def test_organizations(desk):
    desk.refused(422, "POST", "/organizations", {"organization": {"name": "globex"}})
    body = {
        "name": "Initech",
        "external_id": "i",
        "domain_names": ["initech.test"],
        "group_id": desk.id_of("groups", name="Billing"),
    }
    replies = [desk.send("POST", "/organizations/create_or_update", {"organization": body}) for _ in range(2)]
    assert [reply.status_code for reply in replies] == [201, 200]
    path = f"/organizations/{replies[0].json()['organization']['id']}"
    ticket = desk.create(requester={"email": "bo@initech.test"})
    assert ticket["group_id"] == body["group_id"]
    assert ids(desk.get(f"{path}/tickets")["tickets"]) == [ticket["id"]]
    assert desk.get(f"{path}/related")["organization_related"] == {"tickets_count": 1, "users_count": 1}
    for found in (
        desk.get("/organizations/search", external_id="i"),
        desk.get("/organizations/autocomplete", name="ini"),
    ):
        assert names(found["organizations"]) == ["Initech"]
    desk.ok("DELETE", path)
    assert (desk.ticket(ticket["id"])["organization_id"], desk.get("/organizations/count")["count"]["value"]) == (
        None,
        2,
    )


def test_memberships(desk):
    for kind, email, name, default in (
        ("group", "omar@acme.test", "Billing", "default_group_id"),
        ("organization", MARA, "Globex", "organization_id"),
    ):
        one, many = f"{kind}_membership", f"{kind}_memberships"
        user, club = desk.user(email), desk.id_of(f"{kind}s", name=name)
        body, count = {"user_id": user, f"{kind}_id": club}, desk.get(f"/{many}")["count"]
        made = desk.ok("POST", f"/{many}", {one: body})[one]
        desk.refused(422, "POST", f"/{many}", {one: body})
        desk.ok("PUT", f"/users/{user}/{many}/{made['id']}/make_default")
        assert (desk.get(made["url"])[one]["default"], desk.get(f"/users/{user}")["user"][default]) == (True, club)
        assert name in names(desk.get(f"/users/{user}/{kind}s")[f"{kind}s"])
        desk.ok("DELETE", made["url"])
        assert desk.get(f"/users/{user}")["user"][default] not in (None, club)
        (again,) = desk.job("POST", f"/{many}/create_many", {many: [body]})
        assert again["id"] in ids(desk.get(f"/users/{user}/{many}")[many])
        desk.job("DELETE", f"/{many}/destroy_many?ids={again['id']}")
        assert desk.get(f"/{many}")["count"] == count


def test_groups(desk):
    billing = f"/groups/{desk.id_of('groups', name='Billing')}"
    assert desk.ok("PUT", billing, {"group": {"name": "Money"}})["group"]["name"] == "Money"
    assert desk.get(f"{billing}/memberships")["count"] == 2
    assert str(desk.user("chloe@acme.test")) not in json.dumps(desk.get("/group_memberships/assignable"))
    desk.ok("DELETE", billing)
    assert (
        names(desk.get("/groups")["groups"])
        == names(desk.get("/groups/assignable")["groups"])
        == ["Support", "Engineering"]
    )
    assert (desk.ticket(3)["group_id"], desk.get("/groups/count")["count"]["value"]) == (None, 2)
    desk.refused(422, "DELETE", f"/groups/{desk.id_of('groups', name='Support')}")


def test_each_item_of_a_long_list_is_found(desk):
    domains = [f"firm{number}.test" for number in range(5)]
    firm = desk.ok("POST", "/organizations", {"organization": {"name": "Firm", "domain_names": domains}})
    ticket = desk.create(collaborators=[f"kim@{domain}" for domain in domains])
    members = f"/organizations/{firm['organization']['id']}/users"
    for query in ({}, {"role": "end-user"}):
        assert [user["id"] for user in desk.get(members, **query)["users"]] == ticket["email_cc_ids"]
    for user in ticket["email_cc_ids"]:
        assert [each["id"] for each in desk.get(f"/users/{user}/tickets/ccd")["tickets"]] == [ticket["id"]]
    desk.update(ticket["id"], email_cc_ids=ticket["email_cc_ids"][1:])
    copied = [desk.get(f"/users/{user}/related")["user_related"]["ccd_tickets"] for user in ticket["email_cc_ids"]]
    assert copied == [0, 1, 1, 1, 1]
