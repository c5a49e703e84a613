"""Search, views, macros and incremental exports."""

import datetime

import pytest
from zendesk_desk import CHECKOUT, ids

NOW = int(datetime.datetime(2026, 1, 5, 9, tzinfo=datetime.UTC).timestamp())


def found(desk, query, **params):
    return [each.get("name") or each["id"] for each in desk.get("/search", query=query, **params)["results"]]


def test_search_syntax(desk):
    expected = {
        "type:ticket": [5, 4, 3, 2, 1],
        "status<solved": [5, 4, 3],
        "status:new status:pending": [5, 3],
        "status>=solved -status:closed": [2],
        "priority>normal": [4],
        "ticket_type:question": [2],
        "assignee:none": [5],
        "assignee:me": [],
        "assignee:grace group:billing": [3],
        "requester:sam@mail.test": [5, 1],
        "cc:jonas@northwind.test": [4],
        'type:ticket organization:"Northwind Traders"': [4, 3],
        "tags:checkout tags:area_billing": [4, 3],
        'tags:"checkout area_billing"': [],
        "type:ticket tags:none": [5, 2],
        "type:ticket created>1hour": [5, 4],
        "type:ticket created>2025-12-31 created<2026-01-05": [3, 2],
        "type:ticket created:2026-01-02": [3],
        "subject:invoice": [3],
        '"pay now"': [4],
        '"now pay"': [],
        "card -gift": [4],
        "watchl*": [4],
        "watch": [4],
        "atchlist": [],
        "fieldvalue:A-10482": [4],
        f"custom_field_{desk.id_of('ticket_fields', title='Area')}:area_delivery": [1],
        "commenter:grace@acme.test status:open": [4],
        "colour:red": [],
        "type:user organization:globex": ["Helen Okafor"],
        "email:sam@mail.test": ["Sam Rivera"],
        "role:admin name:dana": ["Dana Whitfield"],
        "type:organization tags:business": ["Northwind Traders"],
        "type:group escalations": ["Engineering"],
        "status<solved order_by:priority sort:asc": [5, 3, 4],
    }
    assert {query: found(desk, query) for query in expected} == expected
    assert found(desk, "type:ticket", sort_by="created_at", sort_order="asc") == [1, 2, 3, 4, 5]
    assert desk.get("/search/count", query="status<solved") == {"count": 3}


@pytest.mark.parametrize(
    "query", [" ", '"open', "status:done", "created>soon", "type:thing", "tags>a", "subject:", "a " * 65]
)
def test_a_bad_query_is_refused(desk, query):
    assert desk.refused(422, "GET", "/search", params={"query": query})["error"] == "invalid"


def test_search_ends_at_1000_results_and_may_lag(desk_with):
    desk = desk_with({"search_lag": "2m"})
    assert desk.get("/search", query="type:ticket", page=10)["results"] == []
    desk.refused(422, "GET", "/search?query=type:ticket&page=11")
    assert desk.refused(400, "GET", "/search?query=brand:x")["error"] == "sandlot_unsupported"
    desk.refused(400, "GET", "/search/export?query=x")
    number = desk.create(subject="Zebra")["id"]
    assert found(desk, "zebra") == []
    desk.world.advance("2m")
    assert found(desk, "zebra") == [number]


def test_views(desk):
    conditions = {
        "all": [{"field": "status", "operator": "less_than", "value": "solved"}],
        "any": [
            {"field": "current_tags", "operator": "includes", "value": "checkout vip"},
            {"field": "priority", "operator": "is", "value": "low"},
        ],
        "output": {"columns": ["subject", "assignee"], "group_by": "priority", "group_order": "asc"},
    }
    desk.refused(422, "POST", "/views", {"view": {"title": "x", "any": conditions["any"]}})
    view = desk.ok("POST", "/views", {"view": {"title": "Hot"} | conditions})["view"]
    path = f"/views/{view['id']}"
    rows = desk.get(f"{path}/execute")["rows"]
    assert [(row["ticket"]["id"], row["assignee_id"]) for row in rows] == [
        (n, desk.user("grace@acme.test")) for n in (3, 4)
    ]
    assert desk.ok("POST", "/views/preview", {"view": conditions})["rows"] == rows
    assert ids(desk.get(f"{path}/tickets", sort_by="id", sort_order="desc")["tickets"]) == [4, 3]

    yours = desk.id_of("views", title="Your unsolved tickets")
    for email, count in (("grace@acme.test", 2), ("omar@acme.test", 0)):
        counts = desk.acting_as(email).get(
            "/views/count_many", ids=f"{yours},{desk.id_of('views', title='Unassigned tickets')}"
        )
        assert [each["value"] for each in counts["view_counts"]] == [count, 1]

    desk.ok("PUT", path, {"view": {"active": False}})
    assert ids(desk.get("/views/search", query="hot")["views"]) == [desk.get(path)["view"]["id"]]
    assert [len(desk.get(f"/views/{kind}")["views"]) for kind in ("active", "compact")] == [3, 3]
    desk.ok("DELETE", path)
    assert desk.get("/views/count")["count"]["value"] == 3


def test_macros(desk):
    omar = desk.acting_as("omar@acme.test")
    actions = [
        {"field": "assignee_id", "value": "current_user"},
        {"field": "comment_value", "value": "Ticket {{ticket.id}} <ok>"},
    ]
    omar.refused(403, "POST", "/macros", {"macro": {"title": "Mine", "actions": actions}})
    desk.refused(422, "POST", "/macros", {"macro": {"title": "Bad", "actions": [{"field": "status", "value": "done"}]}})
    restriction = {"type": "User", "id": desk.user("omar@acme.test")}
    macro = omar.ok("POST", "/macros", {"macro": {"title": "Mine", "actions": actions, "restriction": restriction}})[
        "macro"
    ]
    desk.refused(403, "GET", macro["url"])

    before = desk.world.state()
    ticket = omar.get(f"/tickets/4/macros/{macro['id']}/apply")["result"]["ticket"]
    assert (ticket["assignee_id"], ticket["comment"]["body"], ticket["comment"]["public"]) == (
        restriction["id"],
        "Ticket 4 <ok>",
        True,
    )
    assert set(omar.get(f"/macros/{macro['id']}/apply")["result"]["ticket"]) == {"assignee_id", "comment"}
    assert desk.world.state() == before

    omar.ok("PUT", macro["url"], {"macro": {"active": False}})
    assert omar.get(macro["url"])["macro"]["actions"] == actions
    assert (omar.get("/macros/active")["count"], ids(omar.get("/macros/search", query="min")["macros"])) == (
        2,
        [macro["id"]],
    )
    omar.ok("DELETE", macro["url"])
    omar.refused(404, "GET", macro["url"])


def test_a_cursor_export_misses_no_change(desk):
    assert (
        desk.refused(422, "GET", f"/incremental/tickets/cursor?start_time={NOW - 59}")["error"] == "StartTimeTooRecent"
    )
    page = desk.get("/incremental/tickets/cursor", start_time=NOW - 3600)
    assert (ids(page["tickets"]), page["end_of_stream"]) == ([4, 5], True)
    for number in (5, CHECKOUT, 5):
        desk.update(number, comment={"body": "Again"})
        page = desk.get(page["after_url"])
        assert ids(page["tickets"]) == [number]
    desk.ok("DELETE", "/tickets/2")
    page = desk.get(page["after_url"])
    assert [(each["id"], each["status"]) for each in page["tickets"]] == [(2, "deleted")]
    assert desk.get(page["after_url"])["after_cursor"] == page["after_cursor"]
    desk.refused(400, "GET", "/incremental/tickets/cursor?cursor=nonsense")


def test_exports_of_people(desk):
    desk.create(requester={"name": "New", "email": "new@mail.test"})
    desk.ok("POST", "/organizations", {"organization": {"name": "New"}})
    for path, key in (("users", "users"), ("users/cursor", "users"), ("organizations", "organizations")):
        assert [each["name"] for each in desk.get(f"/incremental/{path}", start_time=NOW - 60)[key]] == ["New"]
    assert desk.get(desk.get("/incremental/users", start_time=0)["next_page"])["end_of_stream"] is True


@pytest.mark.parametrize("field", ["created_at", "updated_at", "status", "priority"])
def test_sorted_pages_follow_an_update(desk, field):
    desk.update(CHECKOUT, status="hold", priority="low")
    ranks = [None, "low", "normal", "high", "urgent", "new", "open", "pending", "hold", "solved", "closed"]
    tickets = sorted(
        desk.get("/tickets")["tickets"],
        key=lambda ticket: ticket[field] if field.endswith("_at") else ranks.index(ticket[field]),
    )
    first = desk.get("/tickets", **{"sort": f"-{field}", "page[size]": 2})
    assert first["tickets"] + desk.ok("GET", first["links"]["next"])["tickets"] == tickets[::-1][:4]
