"""A help desk of `size` tickets, with customers and organizations in step. One organization and ticket are large."""

from collections.abc import Iterator
from itertools import count
from typing import Any
from urllib.parse import quote

from probes import CONSTANT, LINEAR, Api, Probe, Sandlot, last_cursor

USUAL = 400
STAFF = [f"p{n}" for n in range(10)]


def help_desk(size: int) -> dict[str, Any]:
    firms = size // 4
    customers = [f"c{n}@{'large' if n % 2 == 0 else f'firm{n // 2 % firms}'}.test" for n in range(size // 2)]

    def ticket(n: int, comments: int) -> dict[str, Any]:
        answers = [
            {"as": STAFF[n % 10], "body": "We are looking into it", "public": k % 2 == 0} for k in range(comments)
        ]
        return {
            "subject": f"Order {n} is late",
            "requester": customers[n % len(customers)],
            "assignee": STAFF[n % 10],
            "status": ["open", "pending", "solved"][n % 3],
            "tags": [f"area{n % 20}"],
            "ccs": [customers[(n + 2) % len(customers)]] if n % 10 == 9 else [],
            "comments": [{"body": f"Where is my parcel {n}?", "ago": f"{size - n + 60}m"}, *answers],
        }

    zendesk = {
        "organizations": {
            "Large": {"domain_names": ["large.test"]},
            **{f"Firm {n}": {"domain_names": [f"firm{n}.test", f"firm{n}.example"]} for n in range(firms)},
        },
        "users": {address: {} for address in customers},
        "views": {"Open": {"all": [{"field": "status", "value": "open"}], "output": {"group_by": "assignee"}}},
        "tickets": {f"t{n}": ticket(n, size // 10 if n == 0 else 1) for n in range(size)},
    }
    return {
        "version": 1,
        "people": {handle: {"name": f"Person {handle}", "email": f"{handle}@acme.test"} for handle in STAFF},
        "services": {"zendesk": zendesk},
    }


def late_page(desk: Api, path: str) -> str:
    def cursor_after(cursor: str) -> str:
        meta = desk.get(f"{path}&page[after]={cursor}")["meta"]
        return quote(meta["after_cursor"]) if meta["has_more"] else ""

    return f"{path}&page[after]={last_cursor(cursor_after)}"


def reads(desk: Api, large: int, customer: int) -> Iterator[Probe]:
    view = desk.get("/views")["views"][0]["id"]
    for what, path in [
        ("tickets", "/tickets?"),
        ("tickets by their last change", "/tickets?sort=-updated_at&"),
        ("tickets by status", "/tickets?sort=status&"),
        ("comments", "/tickets/1/comments?"),
        ("users", "/users?"),
        ("an organization's users", f"/organizations/{large}/users?"),
        ("an organization's tickets", f"/organizations/{large}/tickets?"),
    ]:
        yield Probe(f"a page of {what}", CONSTANT, desk.getter(f"{path}page[size]=20"))
    path = "/tickets?page[size]=100"
    yield Probe("a late page of tickets", CONSTANT, desk.getter(late_page(desk, path)))
    yield Probe("a numbered page of tickets", CONSTANT, desk.getter("/tickets?page=3&per_page=20"))
    yield Probe("a page of the export", CONSTANT, desk.getter("/incremental/tickets/cursor?start_time=0&per_page=20"))
    yield Probe("a ticket with its users and audit", CONSTANT, desk.getter("/tickets/1?include=users,last_audits"))
    yield Probe("the number of tickets", CONSTANT, desk.getter("/tickets/count"))
    yield Probe("the numbers of a customer's tickets", CONSTANT, desk.getter(f"/users/{customer}/related"))
    yield Probe("a long ticket's metrics", LINEAR, desk.getter("/tickets/1/metrics"))
    yield Probe("a view", LINEAR, desk.getter(f"/views/{view}/execute?per_page=20"))
    yield Probe("the most used tags", LINEAR, desk.getter("/tags"))
    yield Probe("a search for a word", LINEAR, desk.getter("/search?per_page=20&query=parcel"))
    yield Probe("a search by keywords", LINEAR, desk.getter("/search?per_page=20&query=status:open+organization:Large"))
    yield Probe("a search of users", LINEAR, desk.getter("/users/search?per_page=5&query=c1"))


def writes(desk: Api, large: int, customer: int) -> Iterator[Probe]:
    numbers = count()

    def put(path: str, **body: object) -> Any:
        return desk.call("PUT", path, body)

    def create() -> None:
        requester = {"email": f"new{next(numbers)}@elsewhere.test"}
        desk.post("/tickets", {"ticket": {"subject": "Help", "comment": {"body": "Please"}, "requester": requester}})

    def tag_many() -> None:
        put("/tickets/update_many?ids=" + ",".join(map(str, range(2, 22))), ticket={"tags": [f"t{next(numbers)}"]})

    yield Probe("a ticket of a new customer", CONSTANT, create)
    yield Probe("a reply on a long ticket", CONSTANT, lambda: put("/tickets/1", ticket={"comment": {"body": "Soon"}}))
    yield Probe("an update of twenty tickets", CONSTANT, tag_many)
    yield Probe(
        "a customer's new name", CONSTANT, lambda: put(f"/users/{customer}", user={"name": f"N{next(numbers)}"})
    )
    yield Probe(
        "a note on a large organization",
        CONSTANT,
        lambda: put(f"/organizations/{large}", organization={"notes": f"Call {next(numbers)}"}),
    )


def probes(sandlot: Sandlot, size: int) -> Iterator[Probe]:
    document = help_desk(size)
    yield Probe("seeding", LINEAR, sandlot.seeder(document))
    world = sandlot.world(document)
    desk = world.service("zendesk")
    desk.root += "/api/v2"
    large = desk.get("/organizations/search?name=Large")["organizations"][0]["id"]
    customer = desk.get("/tickets/2")["ticket"]["requester_id"]
    yield from reads(desk, large, customer)
    yield from writes(desk, large, customer)
    yield Probe("a check on all comments", LINEAR, world.checker('state.zendesk.comments.all(c, c.body != "Bye")'))

    small = sandlot.world(help_desk(size // 5))
    small.service("zendesk").call("PUT", "/api/v2/tickets/1", {"ticket": {"comment": {"body": "Soon"}}})
    yield Probe("a check for leaks", LINEAR, small.checker("leaks.size() == 0"))
