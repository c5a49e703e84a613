"""Lists of a described service: filters, sorting and every kind of paging."""

import re
import urllib.parse

import pytest
import sketches

TEXT = {"type": "string"}
NUMBER = {"type": "integer"}
FLAG = {"type": "boolean"}
URL = {"type": "string", "format": "uri"}
TIME = {"type": "string", "format": "date-time"}


def shape(required=(), **properties):
    return {"type": "object", "properties": properties} | ({"required": list(required)} if required else {})


def nullable(schema):
    return schema | {"nullable": True}


def choice(*values, **keywords):
    return {"type": "string", "enum": list(values), **keywords}


def describe(parameters, envelope=None, headers=None, id_schema=TEXT, prose=""):
    """An API of tasks. With an `envelope`, the list is its `data`."""
    task = {"$ref": "#/components/schemas/Task"}
    tasks = {"type": "array", "items": task}
    page = tasks if envelope is None else envelope | {"properties": envelope["properties"] | {"data": tasks}}

    def body(schema):
        return {"description": "", "content": {"application/json": {"schema": schema}}}

    def slot(name, schema):
        style = {"style": "deepObject", "explode": True} if schema.get("type") == "object" else {}
        return {"name": name, "in": "query", "schema": schema, **style}

    fields = shape(
        id=id_schema | {"readOnly": True},
        title=TEXT,
        rank=NUMBER,
        state=choice("open", "closed"),
        archived=FLAG,
        dueAt=TIME,
        tags={"type": "array", "items": TEXT},
        owner=shape(id=NUMBER, name=TEXT),
    )
    listing = {
        "description": prose,
        "parameters": [slot(name, schema) for name, schema in parameters.items()],
        "responses": {"200": body(page) | {"headers": {name: {"schema": s} for name, s in (headers or {}).items()}}},
    }
    return {
        "openapi": "3.0.3",
        "paths": {
            "/tasks": {"get": listing, "post": {"requestBody": body(task), "responses": {"201": body(task)}}},
            "/tasks/{id}": {
                "parameters": [{"name": "id", "in": "path", "required": True, "schema": id_schema}],
                "get": {"responses": {"200": body(task)}},
                "delete": {"responses": {"204": {"description": ""}}},
            },
        },
        "components": {"schemas": {"Task": fields}},
    }


def add(client, title, **fields):
    reply = client.post("/tasks", {"title": title, **fields})
    assert reply.status == 201
    return reply.json["id"]


def items(reply):
    assert reply.status == 200, reply.json
    return reply.json["data"] if isinstance(reply.json, dict) else reply.json


def titles(reply):
    return "".join(task["title"] for task in items(reply))


def follow(client, url):
    """The query of a link, which must lead to the list on this server."""
    if not url:
        return None
    address, _, query = url.partition("?")
    assert address == client.url.rstrip("/") + "/tasks"
    return urllib.parse.parse_qsl(query)


def link_header(reply):
    return {rel: url for url, rel in re.findall(r'<([^>]*)>; rel="(\w+)"', reply.headers.get("Link", ""))}


@pytest.fixture
def stocked(api):
    def make(description, **section):
        client = api(description, **section)
        add(client, "a", rank=3, state="open", dueAt="2030-01-01T10:00:00Z", tags=["x"], owner={"id": 1, "name": "Ann"})
        add(client, "b", rank=10, state="closed", dueAt="2030-01-02T10:00:00Z", tags=["x", "y"], owner={"id": 2})
        add(client, "c", rank=3, state="open", dueAt="2030-01-03T01:00:00+02:00", archived=True)
        return client

    return make


def test_filters(stocked):
    cases = [
        ("Title", TEXT, "b", "b"),
        ("filter[rank]", TEXT, "3", "ac"),
        ("states[]", {"type": "array", "items": TEXT}, ["closed", "open"], "abc"),
        ("titles", TEXT, "a,c", "ac"),
        ("tag", TEXT, "y", "b"),
        ("owner_id", NUMBER, 2, "b"),
        ("owner", TEXT, "Ann", "a"),
        ("state", choice("open", "closed", "all"), "all", "abc"),
        ("archived", FLAG, "false", "ab"),
        ("min_rank", NUMBER, 4, "b"),
        ("rank_lt", NUMBER, 10, "ac"),
        ("rank[gte]", NUMBER, 10, "b"),
        ("title__ne", TEXT, "a", "bc"),
        ("due_after", TIME, "2030-01-02T10:00:00Z", "c"),
        ("DueAt<", TEXT, "2030-01-02", "abc"),
        ("due_on", TEXT, "2030-01-02", "bc"),
        ("due_before", NUMBER, 1893542400, "a"),
        ("has_owner", FLAG, "false", "c"),
        ("q", TEXT, "ANN", "a"),
    ]
    parameters = {name: schema for name, schema, _, _ in cases}
    client = stocked(describe(parameters))
    for name, _, value, expected in cases:
        reply = client.get("/tasks", query={name: value})
        assert (name, titles(reply), reply.headers.get("Sandlot-Ignored")) == (name, expected, None)
    assert titles(client.get("/tasks", query={"filter[rank]": 3, "tag": "x"})) == "a"
    assert titles(client.get("/tasks", query={"q": "state:closed"})) == "b"


def test_objects_of_filters(stocked):
    client = stocked(describe({"rank": shape(gt=NUMBER, lte=NUMBER), "filter": {"type": "object"}}))
    assert titles(client.get("/tasks", query={"rank[gt]": 3, "rank[lte]": 10})) == "b"
    assert titles(client.get("/tasks", query={"filter[state]": "open"})) == "ac"
    reply = client.get("/tasks", query={"filter[colour]": "red"})
    assert (titles(reply), reply.headers["Sandlot-Ignored"]) == ("abc", "filter[colour]")


def test_filter_expressions(stocked):
    client = stocked(describe({"$filter": TEXT}))
    for text, expected in [
        ("rank gt 3", "b"),
        ("state eq 'open' and owner/name eq 'Ann'", "a"),
        ('any(title,["a","b"]),less-than(rank,10)', "a"),
        ('dueAt >= "2030-01-02T00:00:00Z" AND title != b', "c"),
    ]:
        reply = client.get("/tasks", query={"$filter": text})
        assert (text, titles(reply), reply.headers.get("Sandlot-Ignored")) == (text, expected, None)
    for text in ["rank gt 3 or rank lt 1", "colour eq 'red'", "equals(title,", "title eq 'a"]:
        assert client.get("/tasks", query={"$filter": text}).headers["Sandlot-Ignored"] == "$filter"


def test_a_default_never_hides_a_new_record(stocked):
    client = stocked(describe({"state": choice("open", "closed", default="open"), "include_archived": FLAG}))
    add(client, "d")
    assert titles(client.get("/tasks")) == "ad"
    assert titles(client.get("/tasks", query={"include_archived": "true"})) == "acd"
    client = stocked(describe({"state": choice("open", "closed", default="closed")}))
    add(client, "d")
    assert "d" in titles(client.get("/tasks"))


def test_what_has_no_effect_is_named(stocked):
    client = stocked(describe({"mood": TEXT, "q": TEXT, "sort": choice("popularity")}))
    reply = client.get("/tasks", query={"mood": "x", "q": "a OR b", "sort": "popularity"})
    assert (titles(reply), reply.headers["Sandlot-Ignored"]) == ("abc", "mood, q, sort")


def test_sorting(stocked):
    client = stocked(describe({"sort": TEXT, "order": choice("asc", "desc")}))
    for text, expected in [
        ("rank", "acb"),
        ("-rank,title", "bac"),
        ("rank:desc", "bca"),
        ("due_desc", "cba"),
        ("title,desc", "cba"),
        ("newest", "cba"),
    ]:
        assert (text, titles(client.get("/tasks", query={"sort": text}))) == (text, expected)
    assert titles(client.get("/tasks", query={"sort": "title", "order": "desc"})) == "cba"
    assert client.get("/tasks", query={"sort": "colour"}).status == 400
    assert titles(stocked(describe({}, prose="The most recent tasks come first.")).get("/tasks")) == "cba"


def test_numbered_pages_tell_the_truth(stocked):
    envelope = shape(
        meta=shape(total=NUMBER, total_pages=NUMBER, page=NUMBER, per_page=NUMBER, next_page=nullable(NUMBER)),
        links=shape(prev=nullable(URL), next=URL, last=URL),
    )
    parameters = {"page": NUMBER, "per_page": NUMBER | {"default": 2}, "rank": NUMBER}
    client = stocked(describe(parameters, envelope, {"X-Total-Count": NUMBER, "Link": TEXT}))
    first = client.get("/tasks")
    assert first.json["meta"] == {"total": 3, "total_pages": 2, "page": 1, "per_page": 2, "next_page": 2}
    assert (first.json["links"]["prev"], first.headers["X-Total-Count"]) == (None, "3")
    assert link_header(first) == {"next": first.json["links"]["next"], "last": first.json["links"]["last"]}
    last = client.get("/tasks", query=follow(client, first.json["links"]["next"]))
    assert (titles(last), last.json["meta"]["next_page"], "next" in last.json["links"]) == ("c", None, False)
    assert client.get("/tasks", query={"rank": 3, "per_page": 1}).json["meta"]["total"] == 2
    assert titles(client.get("/tasks", query={"page": 2**62, "per_page": 2**62})) == ""


def merged(query, changes):
    return changes and dict(query) | changes


# Each kind: its parameters, its envelope, the name of its size, and the query of the page after a reply.
BY_NUMBER = {
    "page": (
        {"page": NUMBER, "per_page": NUMBER},
        None,
        "per_page",
        lambda client, query, reply: follow(client, link_header(reply).get("next")),
    ),
    "page from 0": (
        {"page": NUMBER | {"default": 0}, "size": NUMBER},
        shape(number=NUMBER, last=FLAG),
        "size",
        lambda client, query, reply: not reply.json["last"] and merged(query, {"page": reply.json["number"] + 1}),
    ),
    "startAt": (
        {"startAt": NUMBER, "maxResults": NUMBER},
        shape(startAt=NUMBER, maxResults=NUMBER, isLast=FLAG),
        "maxResults",
        lambda client, query, reply: (
            not reply.json["isLast"] and merged(query, {"startAt": reply.json["startAt"] + reply.json["maxResults"]})
        ),
    ),
    "HAL": (
        {"offset": NUMBER, "limit": NUMBER},
        shape(["_links"], _links=shape(["self"], self=shape(href=TEXT), next=shape(["href"], href=TEXT))),
        "limit",
        lambda client, query, reply: (
            "next" in reply.json["_links"] and follow(client, reply.json["_links"]["next"]["href"])
        ),
    ),
}
BY_POSITION = {
    "token": (
        {"pageToken": TEXT, "pageSize": NUMBER},
        shape(["nextPageToken"], nextPageToken=TEXT | {"minLength": 1}),
        "pageSize",
        lambda client, query, reply: reply.json["nextPageToken"] and {"pageToken": reply.json["nextPageToken"]},
    ),
    "paging.next.after": (
        {"after": TEXT, "limit": NUMBER},
        shape(paging=shape(next=shape(["after"], after=TEXT, link=TEXT))),
        "limit",
        lambda client, query, reply: merged(
            query, "next" in reply.json["paging"] and {"after": reply.json["paging"]["next"]["after"]}
        ),
    ),
    "starting_after": (
        {"starting_after": TEXT, "ending_before": TEXT, "limit": NUMBER},
        shape(["has_more"], has_more=FLAG),
        "limit",
        lambda client, query, reply: (
            reply.json["has_more"] and merged(query, {"starting_after": items(reply)[-1]["id"]})
        ),
    ),
    "page[cursor]": (
        {"page": shape(cursor=TEXT, size=NUMBER)},
        shape(links=shape(["next"], next=URL)),
        "page[size]",
        lambda client, query, reply: follow(client, reply.json["links"]["next"]),
    ),
    "links alone": (
        {"page[size]": NUMBER},
        shape(links=shape(["next"], next=nullable(TEXT))),
        "page[size]",
        lambda client, query, reply: follow(client, reply.json["links"]["next"]),
    ),
}


@pytest.mark.parametrize("order", [{}, {"sort": "title"}], ids=["unsorted", "sorted"])
@pytest.mark.parametrize("kind", BY_NUMBER | BY_POSITION)
def test_every_page_is_walked_with_writes_in_between(api, kind, order):
    parameters, envelope, size, next_query = (BY_NUMBER | BY_POSITION)[kind]
    client = api(describe(parameters | {"rank": NUMBER, "sort": TEXT}, envelope))
    for title in "abcde":
        add(client, title, rank=1)
        add(client, "!", rank=2)
    pages, query = [], {size: 2, "rank": 1} | order
    while query:
        reply = client.get("/tasks", query=query)
        pages.append(titles(reply))
        assert len(pages) <= 3
        if len(pages) == 1:
            add(client, "f", rank=1)
        # Removing what was read shifts numbered pages, as it does anywhere, but not cursors.
        for task in items(reply) if kind in BY_POSITION else []:
            assert client.delete(f"/tasks/{task['id']}").status == 204
        query = next_query(client, query, reply)
    assert pages == ["ab", "cd", "ef"]


def test_pages_backwards(api):
    client = api(describe({"ending_before": TEXT, "starting_after": TEXT, "limit": NUMBER}, shape(has_more=FLAG)))
    ids = [add(client, title) for title in "abcd"]
    for before, expected in [(3, ("bc", True)), (1, ("a", False))]:
        reply = client.get("/tasks", query={"ending_before": ids[before], "limit": 2})
        assert (titles(reply), reply.json["has_more"]) == expected
    assert client.get("/tasks", query={"starting_after": "nobody"}).status == 400


def test_overrides(stocked):
    description = describe({"who": TEXT, "above": NUMBER, "p": NUMBER, "n": NUMBER})
    filters = {"who": "owner.name", "above": {"field": "rank", "operator": "gt"}}
    overrides = {"filters": filters, "page": "p", "first_page": 0, "size": "n", "order": "-title"}
    client = stocked(description, resources={"tasks": {"list": overrides}})
    assert titles(client.get("/tasks", query={"who": "Ann"})) == "a"
    assert titles(client.get("/tasks", query={"above": 3})) == "b"
    assert titles(client.get("/tasks", query={"p": 1, "n": 2})) == "a"


@pytest.mark.parametrize(
    ("overrides", "message"),
    [
        ({"filters": {"who": "ownr"}}, "records have no field"),
        ({"filters": {"whom": "owner"}}, "no query parameter"),
        ({"order": "colour"}, "cannot sort by"),
    ],
)
def test_a_mistake_in_overrides_is_refused(server, overrides, message):
    section = {"openapi": describe({"who": TEXT}), "resources": {"tasks": {"list": overrides}}}
    reply = server.control("POST", "/worlds", {"world": {"services": {"api": section}}})
    assert reply.status == 422
    assert message in str(reply.json)


def test_a_search_does_not_see_a_records_place_in_the_order(api):
    client = api(describe({"q": TEXT}, id_schema=TEXT | {"pattern": "^[a-z]{12}$"}))
    add(client, "a", rank=2)
    add(client, "b", rank=7)
    assert titles(client.get("/tasks?q=2")) == "a"
    assert titles(client.get("/tasks?q=1")) == ""


@pytest.mark.parametrize("order", ["asc", "desc"])
def test_every_offset_among_a_parents_records_with_gaps(api, order):
    note = sketches.thing(id=sketches.own(NUMBER), title=TEXT)
    paths = sketches.crud("/books", note) | sketches.crud("/books/{book_id}/notes", note)
    slots = {"offset": NUMBER, "limit": NUMBER, "order": choice("asc", "desc")}
    paths["/books/{book_id}/notes"]["get"] = sketches.op(
        gives=shape(total=NUMBER, data=sketches.many(note)),
        parameters=[{"name": name, "in": "query", "schema": schema} for name, schema in slots.items()],
    )
    client = api(sketches.described(paths))
    lists = [f"/books/{client.post('/books', {}).json['id']}/notes" for _ in range(4)]
    for title in "abcdef":
        for path in lists[:1] + lists[2:]:
            made = client.post(path, {"title": title}).json
            if title in "be":
                client.delete(f"{path}/{made['id']}")
    kept = "acdf" if order == "asc" else "fdca"
    for path, expected in zip(lists, [kept, "", kept, kept], strict=True):
        for offset in range(6):
            reply = client.get(path, query={"offset": offset, "limit": 2, "order": order})
            assert (titles(reply), reply.json["total"]) == (expected[offset : offset + 2], len(expected))
