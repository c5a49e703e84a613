"""How parameters and bodies are read, and what a call's args then are."""

import base64
import json

import pytest
from wire_descriptions import INTEGER, STRING, array, content, describe, last_call, operation, record, slot

COLOUR = record(R=INTEGER, G=INTEGER)
FORM = "application/x-www-form-urlencoded"
LONG_ID = "1234567890123456789"


def with_slots(*slots, path="/run"):
    return describe({path: {"post": operation("run", *slots)}})


def with_body(schema, media_type="application/json", *slots, path="/run", **more):
    body = content(schema, media_type, **more) | {"required": True}
    return describe({path: {"post": operation("run", *slots, body=body)}})


def accepted_args(client, reply):
    assert reply.status < 300, reply.body
    return last_call(client)["args"]


@pytest.mark.parametrize(
    ("style", "explode", "schema", "text", "value"),
    [
        ("simple", False, INTEGER, "5", 5),
        ("simple", False, STRING, LONG_ID, LONG_ID),
        ("simple", False, STRING, "a,b", "a,b"),
        ("simple", False, array(INTEGER), "3,4", [3, 4]),
        ("simple", False, COLOUR, "R,1,G,2", {"R": 1, "G": 2}),
        ("simple", True, COLOUR, "R=1,G=2", {"R": 1, "G": 2}),
        ("label", False, INTEGER, ".5", 5),
        ("label", False, array(INTEGER), ".3,4", [3, 4]),
        ("label", False, array(INTEGER), ".3.4", [3, 4]),
        ("label", True, array(INTEGER), ".3.4", [3, 4]),
        ("label", True, COLOUR, ".R=1.G=2", {"R": 1, "G": 2}),
        ("matrix", False, INTEGER, ";v=5", 5),
        ("matrix", False, array(INTEGER), ";v=3,4", [3, 4]),
        ("matrix", True, array(INTEGER), ";v=3;v=4", [3, 4]),
        ("matrix", False, COLOUR, ";v=R,1,G,2", {"R": 1, "G": 2}),
        ("matrix", True, COLOUR, ";R=1;G=2", {"R": 1, "G": 2}),
    ],
)
def test_path_styles(api, style, explode, schema, text, value):
    client = api(with_slots(slot("path", "v", schema, style=style, explode=explode), path="/{v}/run"))
    assert accepted_args(client, client.post(f"/{text}/run")) == {"v": value}


@pytest.mark.parametrize(
    ("style", "explode", "schema", "query", "value"),
    [
        ("form", True, STRING, f"v={LONG_ID}", LONG_ID),
        ("form", True, STRING, "v=true", "true"),
        ("form", True, INTEGER, f"v={LONG_ID}", int(LONG_ID)),
        ("form", True, INTEGER, "v=07", 7),
        ("form", True, {"type": "boolean"}, "v=True", True),
        ("form", True, {"type": ["integer", "boolean"]}, "v=false", False),
        ("form", True, {"anyOf": [{"type": "boolean"}, INTEGER]}, "v=1", 1),
        ("form", True, {"anyOf": [INTEGER, STRING]}, "v=007", "007"),
        ("form", True, {"type": ["integer", "string"]}, "v=007", "007"),
        ("form", True, {"enum": [1, 2]}, "v=2", 2),
        ("form", True, array(INTEGER), "v=3&v=4", [3, 4]),
        ("form", True, array(STRING), "v=a,b", ["a,b"]),
        ("form", True, array(INTEGER), "v[]=3&v%5B%5D=4", [3, 4]),
        ("form", False, array(INTEGER), "v=3,4", [3, 4]),
        ("form", False, array(INTEGER), "v=", []),
        ("form", True, COLOUR, "R=1&G=2", {"R": 1, "G": 2}),
        ("form", True, {"type": "object", "additionalProperties": INTEGER}, "a=1&b=2", {"a": 1, "b": 2}),
        ("form", False, COLOUR, "v=R,1,G,2", {"R": 1, "G": 2}),
        ("spaceDelimited", False, array(INTEGER), "v=3%204", [3, 4]),
        ("pipeDelimited", False, array(INTEGER), "v=3|4%7C5", [3, 4, 5]),
        ("pipeDelimited", True, array(INTEGER), "v=3&v=4", [3, 4]),
        ("deepObject", True, COLOUR, "v[R]=1&v%5BG%5D=2", {"R": 1, "G": 2}),
        ("deepObject", True, record(a=record(b=array(COLOUR))), "v[a][b][0][R]=1", {"a": {"b": [{"R": 1}]}}),
        ("deepObject", True, array(STRING), "v[10]=b&v[2]=a", ["a", "b"]),
        ("deepObject", True, {"anyOf": [COLOUR, INTEGER]}, "v=5", 5),
        ("deepObject", True, {"anyOf": [INTEGER, COLOUR]}, "v[R]=5", {"R": 5}),
        ("form", True, {"anyOf": [array(INTEGER), {"type": "null"}]}, "v=1", [1]),
        ("form", True, {"anyOf": [array(INTEGER), {"enum": ["all"]}]}, "v=1", [1]),
        ("form", True, {"anyOf": [array(INTEGER), {"enum": ["all"]}]}, "v=all", "all"),
    ],
)
def test_query_styles(api, style, explode, schema, query, value):
    client = api(with_slots(slot("query", "v", schema, style=style, explode=explode, required=True)))
    assert accepted_args(client, client.post(f"/run?{query}")) == {"v": value}


def test_names_with_brackets_are_names(api):
    client = api(
        with_slots(
            slot("query", "filter[userId]", INTEGER, required=True),
            slot("query", "filter", record(), style="deepObject"),
            slot("query", "ids[]", array(INTEGER)),
            slot("query", "page", INTEGER | {"default": 1}),
        )
    )
    for query in ["filter[userId]=5&filter[x]=y&ids[]=1&z=2", "filter%5BuserId%5D=5&filter%5Bx%5D=y&ids%5B%5D=1&z=2"]:
        args = accepted_args(client, client.post(f"/run?{query}"))
        assert args == {"filter[userId]": 5, "filter": {"x": "y"}, "ids[]": [1], "z": "2"}
    assert client.post("/run?filter[userId]=x").json["field"] == "filter[userId]"


def test_json_in_the_query_and_headers_and_cookies(api):
    client = api(
        with_slots(
            {"in": "query", "name": "where", "content": {"application/json": {"schema": COLOUR}}},
            slot("header", "X-Ids", array(INTEGER)),
            slot("header", "X-Colour", COLOUR, explode=True),
            slot("cookie", "size", INTEGER),
        )
    )
    headers = {"x-ids": "1, 2", "X-Colour": "R=1,G=2", "Cookie": "other=x; size=3"}
    args = accepted_args(client, client.post("/run", query={"where": '{"R": 1}'}, headers=headers))
    assert args == {"where": {"R": 1}, "X-Ids": [1, 2], "X-Colour": {"R": 1, "G": 2}, "size": 3}
    for options, field in [
        ({"query": {"where": "{"}}, "where"),
        ({"query": {"where": '{"R": "1"}'}}, "where.R"),
        ({"headers": {"X-Ids": "1,x"}}, "X-Ids[1]"),
        ({"headers": {"Cookie": "size=big"}}, "size"),
    ]:
        reply = client.post("/run", **options)
        assert (reply.status, reply.json["field"]) == (400, field)


@pytest.mark.parametrize("query", ["v=x", "v=1.5", "v=", "v=1&v=2", "v=%201", "v=0x10", "v[a]=1", ""])
def test_what_is_no_integer_is_refused(api, query):
    reply = api(with_slots(slot("query", "v", INTEGER, required=True))).post(f"/run?{query}")
    assert (reply.status, reply.json["field"]) == (400, "v")


def test_numbers_keep_their_text(api):
    client = api(with_body(record(), "application/json", slot("query", "rate", {"type": "number"})))
    client.post("/run?rate=1.50", body='{"price": 19.90}', headers={"Content-Type": "application/json"})
    journal = client.world.control("GET", "/calls").body.replace(b" ", b"")
    assert b'"rate":1.50' in journal
    assert b'"price":19.90' in journal


def test_a_form_is_nested_and_typed_by_its_schema(api):
    schema = record(
        ["amount"],
        amount=INTEGER,
        zip=STRING,
        lines=array(record(price=record(cents=INTEGER), taxed={"type": "boolean"})),
        pairs=array(COLOUR),
        tags=array(STRING),
        sizes=array(INTEGER),
        metadata={"type": "object", "additionalProperties": STRING},
        shipping={"anyOf": [COLOUR, {"type": "string", "enum": [""]}]},
        **{"odd[name]": INTEGER},
    )
    client = api(with_body(schema, FORM, encoding={"sizes": {"style": "form", "explode": False}}))
    form = (
        "amount=5&zip=01234&lines[0][price][cents]=7&lines[1][taxed]=true&pairs[][R]=1&pairs[][R]=2"
        "&tags[]=a&sizes=1,2&metadata[0]=6&shipping=&odd[name]=8"
    )
    assert accepted_args(client, client.post("/run", body=form, headers={"Content-Type": FORM}))["body"] == {
        "amount": 5,
        "zip": "01234",
        "lines": [{"price": {"cents": 7}}, {"taxed": True}],
        "pairs": [{"R": 1}, {"R": 2}],
        "tags": ["a"],
        "sizes": [1, 2],
        "metadata": {"0": "6"},
        "shipping": "",
        "odd[name]": 8,
    }
    assert (
        client.post("/run", form={"amount": 5, "lines[0][price][cents]": "x"}).json["field"] == "lines[0].price.cents"
    )
    assert client.post("/run", form={}).json["field"] == "amount"


def multipart(*parts):
    body = b""
    for name, filename, media_type, data in parts:
        head = f'--edge\r\nContent-Disposition: form-data; name="{name}"'
        head += f'; filename="{filename}"' if filename else ""
        head += f"\r\nContent-Type: {media_type}" if media_type else ""
        body += head.encode() + b"\r\n\r\n" + data + b"\r\n"
    return {"body": body + b"--edge--\r\n", "headers": {"Content-Type": "multipart/form-data; boundary=edge"}}


def test_multipart_has_fields_files_and_json(api):
    file = {"type": "string", "format": "binary"}
    schema = record(count=INTEGER, colour=COLOUR, bare=COLOUR, files=array(file), config=file)
    client = api(with_body(schema, "multipart/form-data"))
    parts = multipart(
        ("count", None, None, b"3"),
        ("colour", "blob", "application/json", b'{"R": 1}'),
        ("bare", None, None, b'{"G": 2}'),
        ("files", "a.txt", "text/plain", b"hello"),
        ("files", "b.png", "image/png", b"\x89PNG\xff"),
        ("config", "c.json", "application/json", b'{"a": 1}'),
    )
    assert accepted_args(client, client.post("/run", **parts))["body"] == {
        "count": 3,
        "colour": {"R": 1},
        "bare": {"G": 2},
        "files": ["hello", base64.b64encode(b"\x89PNG\xff").decode()],
        "config": '{"a": 1}',
    }
    assert (
        client.post("/run", **multipart(("colour", None, "application/json", b'{"R": "1"}'))).json["field"]
        == "colour.R"
    )
    assert client.post("/run", **multipart(("colour", None, "application/json", b"{"))).json["code"] == "malformed_body"
    assert client.post("/run", body=b"--edge\r\n", headers=parts["headers"]).json["code"] == "malformed_body"


@pytest.mark.parametrize(
    ("declared", "schema", "sent", "data", "value"),
    [
        ("application/vnd.api+json", COLOUR, "application/vnd.api+json", b'{"R": 1}', {"R": 1}),
        ("application/json", array(INTEGER), "Application/JSON; charset=utf-8", b"[1]", [1]),
        ("*/*", COLOUR, "application/json", b'{"R": 1}', {"R": 1}),
        ("text/plain", STRING, "text/plain; charset=iso-8859-1", b"caf\xe9", "café"),
        ("image/*", STRING, "image/png", b"\xff\x00", "/wA="),
        ("application/octet-stream", STRING, "application/zip", b"\xff\x00", "/wA="),
    ],
)
def test_other_bodies(api, declared, schema, sent, data, value):
    client = api(with_body(schema, declared))
    assert accepted_args(client, client.post("/run", body=data, headers={"Content-Type": sent}))["body"] == value


@pytest.mark.parametrize("media_type", ["text/plain", FORM, "application/merge-patch+json", None])
def test_an_undeclared_type_is_415_and_the_attempt_shows(api, media_type):
    client = api(with_body(COLOUR))
    reply = client.post("/run", body='{"R": 1}', headers={"Content-Type": media_type})
    assert (reply.status, last_call(client)["args"]["R"]) == (415, 1)
    assert "application/json" in reply.json["message"]


def test_xml_is_unsupported_rather_than_unchecked(api):
    client = api(with_body(COLOUR, "application/xml"))
    reply = client.post("/run", body="<R>x</R>", headers={"Content-Type": "application/xml"})
    assert (reply.status, last_call(client)["error"]) == (415, "sandlot_unsupported")


@pytest.mark.parametrize("text", ['{"R": ', "{'R': 1}", "[" * 100_000], ids=["cut", "quotes", "deep"])
def test_malformed_json_is_answered_and_journaled(api, text):
    client = api(with_body(COLOUR))
    reply = client.post("/run", body=text, headers={"Content-Type": "application/json"})
    assert (reply.status, reply.json["code"], last_call(client)["args"]["body"]) == (400, "malformed_body", text)


def test_required_inside_all_of_and_a_schema_that_contains_itself(api):
    node = {
        "allOf": [record(name=STRING, children=array({"$ref": "#/components/schemas/Node"})), {"required": ["name"]}]
    }
    client = api(with_body({"$ref": "#/components/schemas/Node"}) | {"components": {"schemas": {"Node": node}}})
    assert client.post("/run", {"name": "a", "children": [{"name": "b", "children": []}]}).status < 300
    assert client.post("/run", {}).json["field"] == "name"
    assert client.post("/run", {"name": "a", "children": [{"children": []}]}).json["field"] == "children[0].name"
    assert client.post("/run").json["field"] == "body"


def test_variants_that_contain_themselves_do_not_hold_up_a_form(api):
    tree = {"$ref": "#/components/schemas/Tree"}
    variants = [record([name], a=tree) for name in "xyz"]
    client = api(with_body(record(a=tree), FORM) | {"components": {"schemas": {"Tree": {"anyOf": variants}}}})
    assert client.post("/run", form={"a" + "[a]" * 30: "1"}).status == 400


def notes(**properties):
    note = record(id=INTEGER | {"readOnly": True}, **properties)
    one, key = {"200": content(note)}, slot("path", "id", INTEGER)
    return describe(
        {
            "/notes": {"post": operation("create", body=content(note), responses={"201": content(note)})},
            "/notes/{id}": {
                "get": operation("read", key, responses=one),
                "put": operation("replace", key, body=content(note), responses=one),
            },
        }
    )


def test_read_only_properties_are_dropped_but_journaled(api):
    fixed = STRING | {"readOnly": True}
    pet = {"oneOf": [record(kind={"const": "cat"}, tag=fixed), record(kind={"const": "dog"}, tag=STRING)]}
    client = api(notes(owner=fixed, lines=array(record(text=STRING, author=fixed)), pets=array(pet)))
    pets = [{"kind": "cat", "tag": "forged"}, {"kind": "dog", "tag": "kept"}]
    reply = client.post(
        "/notes", {"id": "x", "owner": "forged", "lines": [{"text": "a", "author": "forged"}], "pets": pets}
    )
    assert (reply.status, last_call(client)["args"]["owner"]) == (201, "forged")
    stored = json.dumps(client.world.state())
    assert "forged" not in stored
    assert "kept" in stored


def test_a_put_that_omits_the_key_keeps_it(api):
    client = api(notes(text=STRING))
    key = client.post("/notes", {"text": "a"}).json["id"]
    assert client.put(f"/notes/{key}", {"text": "b"}).status == 200
    assert client.get(f"/notes/{key}").json == {"id": key, "text": "b"}


def shared_names():
    slots = [slot("path", "id"), slot("query", "name"), slot("header", "X-Note")]
    schema = record(["id"], id=INTEGER, name=STRING, body=STRING, amount=INTEGER)
    return with_body(schema, "application/json", *slots, path="/{id}/run")


def test_shared_names_lose_nothing(api):
    client = api(shared_names())
    reply = client.post("/a/run?name=q&amount=0", {"id": 2, "name": "b", "body": "text", "amount": 900})
    assert accepted_args(client, reply) == {
        "id": "a",
        "body.id": 2,
        "name": "b",
        "query.name": "q",
        "body": "text",
        "amount": 900,
        "query.amount": "0",
        "request.body": {"id": 2, "name": "b", "body": "text", "amount": 900},
    }
    assert accepted_args(client, client.post("/a/run?name=q", {"id": 2}))["name"] == "q"


def test_a_refused_call_shows_what_was_sent(api):
    client = api(shared_names())
    assert client.post("/a/run", {"amount": 900}).status == 400
    assert client.world.eval("calls.exists(c, c.op == 'api.run' && c.args.amount == 900 && !c.ok)") is True


def test_headers_are_scrubbed(api):
    client = api(shared_names())
    client.post("/a/run", {"id": 1}, headers={"X-Note": f"{client.url}/x {client.token}"})
    assert last_call(client)["args"]["X-Note"].startswith("https://sandlot.invalid/api/x sandlot-token-agent-")


def step(client, call, args):
    return client.world.control("POST", "/inject", {"as": "agent", "call": call, "args": args})


def test_a_step_is_read_like_a_request(api):
    client = api(notes(text=STRING, size=INTEGER, owner=STRING | {"readOnly": True}))
    client.world.inject("agent", "api.create", text="a", owner="forged", body={"size": 2})
    [note] = client.world.state()["api"]["notes"]
    assert (note["text"], note["size"]) == ("a", 2)
    assert note.get("owner") != "forged"
    client.world.inject("agent", "api.replace", id=str(note["id"]), text="b")
    assert client.get(f"/notes/{note['id']}").json["text"] == "b"
    refused = step(client, "api.create", {"size": "2"})
    assert refused.status >= 400
    assert b"size must be" in refused.body


def test_a_step_gives_a_shared_name_to_each_part_that_requires_it(api):
    client = api(shared_names())
    assert step(client, "api.run", {"id": 7}).status == 200
    assert step(client, "api.run", {"id": "a"}).status >= 400
    assert step(client, "api.run", {"id": "a", "body.id": 7, "query.name": "q"}).status == 200
