"""Descriptions on a server: uploads, `spec_id`, and what outlasts a restart."""

import contextlib
import json
import sqlite3
import subprocess

import jsonschema
import pytest
from places import PROJECT

GITHUB = PROJECT / "node_modules/@octokit/openapi/generated/api.github.com.json"
NOTE = {"type": "object", "properties": {"id": {"type": "integer", "readOnly": True}, "text": {"type": "string"}}}


def notes(schema=NOTE):
    content = {"content": {"application/json": {"schema": schema}}}
    reply = {"description": "A note", **content}
    slot = {"name": "id", "in": "path", "required": True, "schema": {"type": "integer"}}
    return {
        "openapi": "3.0.3",
        "info": {"title": "Notes", "version": "7"},
        "paths": {
            "/notes": {"post": {"requestBody": content, "responses": {"201": reply}}},
            "/notes/{id}": {"get": {"parameters": [slot], "responses": {"200": reply}}},
        },
    }


def upload(server, content, field="file", filename="notes.json"):
    head = f'--XyZzY\r\nContent-Disposition: form-data; name="{field}"; filename="{filename}"\r\n\r\n'
    headers = {"Authorization": f"Bearer {server.token}", "Content-Type": "multipart/form-data; boundary=XyZzY"}
    return server.request("POST", "/byo/register", head.encode() + content + b"\r\n--XyZzY--\r\n", headers)


def reads_back(client):
    made = client.post("/notes", {"text": "Hello"}).json
    return client.get(f"/notes/{made['id']}").json["text"] == "Hello"


def test_the_collection_does_as_described(start_server, new_store):
    server = start_server(env=new_store())
    paths = server.request("GET", "/_sandlot/openapi.json").json["paths"]

    def described(method, path, reply):
        response = paths[path][method]["responses"][str(reply.status)]
        jsonschema.validate(reply.json, response["content"]["application/json"]["schema"])
        return reply.json

    made = described("post", "/_sandlot/v1/specs", server.control("POST", "/specs", notes()))
    assert (made["title"], made["api_version"], made["operations"], made["resources"]) == ("Notes", "7", 2, ["notes"])
    assert described("post", "/byo/register", upload(server, json.dumps(notes(), indent=2).encode())) == made
    assert made.pop("warnings") == []
    path = f"/specs/{made['spec_id']}"
    assert described("get", "/_sandlot/v1/specs", server.control("GET", "/specs")) == {"specs": [made]}
    assert described("get", "/_sandlot/v1/specs/{spec_id}", server.control("GET", path)) == made
    assert server.ok("GET", path + "/document") == notes()

    assert server.control("DELETE", path).status == 204
    gone = [("DELETE", path), ("GET", path), ("GET", path + "/document")]
    assert [server.control(*request).status for request in gone] == [404, 404, 404]


def test_each_route_needs_the_admin_key(server, world):
    routes = [("POST", "/specs"), ("GET", "/specs"), ("GET", "/specs/x"), ("GET", "/specs/x/document")]
    routes = [(method, "/_sandlot/v1" + path) for method, path in [*routes, ("DELETE", "/specs/x")]]
    for method, path in [*routes, ("POST", "/byo/register")]:
        for headers in ({}, {"Authorization": f"Bearer {world.token()}"}):
            assert server.request(method, path, json.dumps(notes()), headers).status == 401


def test_bad_uploads_are_refused_and_create_no_database(start_server):
    server = start_server()
    assert "`file`" in upload(server, json.dumps(notes()).encode(), field="spec").json["detail"]
    broken = upload(server, b"openapi: 3.0.3\npaths: [\n  }", filename="mine.yaml")
    assert (broken.status, broken.json["place"][:12]) == (422, "mine.yaml:3:")
    for content in (b"", b"[]", b'{"name": "no description"}', b"\xff\x00\xfe", b"[" * 100_000):
        assert upload(server, content).status == 422
    assert server.control("POST", "/specs", b" " * (16 * 2**20 + 1)).status == 413
    assert server.ok("GET", "/specs") == {"specs": []}
    assert not (server.data / "sandlot.db").exists()


def test_nothing_that_is_uploaded_reads_the_servers_files(start_server, tmp_path):
    server = start_server()
    private, records = tmp_path / "private.json", tmp_path / "records.json"
    private.write_text(json.dumps(notes() | {"Note": NOTE | {"title": "confidential"}}))
    records.write_text('[{"text": "confidential"}]')
    referring = notes({"$ref": f"{private}#/Note"})

    made = server.ok("POST", "/specs", referring)
    assert made["warnings"]
    assert b"confidential" not in server.control("GET", f"/specs/{made['spec_id']}/document").body
    server.new_world({"services": {"api": {"openapi": referring}}}, name="kept")
    assert "confidential" not in (server.data / "worlds/kept.json").read_text()
    for section in ({"openapi": str(private)}, {"openapi": notes(), "records": {"notes": str(records)}}):
        refused = server.control("POST", "/worlds", {"world": {"extends": "acme", "services": {"api": section}}})
        assert refused.status == 422
        assert "file" in refused.json["detail"]


def test_descriptions_and_named_worlds_outlast_a_restart(start_server, api_client, new_store):
    store = new_store()
    first = start_server(env=store)
    spec_id = first.ok("POST", "/specs", notes())["spec_id"]
    world = {"services": {"api": {"spec_id": spec_id, "records": {"notes": [{"id": 5, "text": "Seeded"}]}}}}
    first.new_world(world, name="kept")
    first.stop()

    second = start_server(data=first.data, env=store)
    assert reads_back(api_client(second.new_world(world)))
    second.ok("DELETE", f"/specs/{spec_id}")
    refused = second.control("POST", "/worlds", {"world": world}).json
    assert (refused["status"], refused["place"]) == (422, "body.world.services.api.spec_id")
    second.stop()

    assert api_client(start_server(data=first.data, env=store).world("kept")).get("/notes/5").json["text"] == "Seeded"


def test_a_newer_database_is_refused_only_when_it_is_needed(start_server, sandlot_bin, tmp_path):
    with contextlib.closing(sqlite3.connect(tmp_path / "sandlot.db")) as database:
        database.execute("PRAGMA user_version = 99")
    server = start_server(data=tmp_path)
    assert server.new_world().slack("auth.test")["ok"]
    assert "newer Sandlot" in server.control("GET", "/specs").json["detail"]
    listed = subprocess.run([sandlot_bin, "spec", "list", "--data", tmp_path], capture_output=True, check=False)
    assert (listed.returncode, b"version 99" in listed.stderr) == (3, True)


def test_serve_adds_descriptions_to_a_world(start_server, api_client, tmp_path):
    for name in ("My-Notes.v2.json", "openapi.json"):
        (tmp_path / name).write_text(json.dumps(notes()))
    specs = [tmp_path / "My-Notes.v2.json", tmp_path / "openapi.json", f"crm={tmp_path}/openapi.json"]
    server = start_server("--world", "acme", *(word for spec in specs for word in ("--spec", spec)))
    world = server.world(server.announcement["world"]["id"])
    assert list(world.info["services"]) == ["slack", "github", "jira", "zendesk", "google", "my_notes", "api", "crm"]
    assert reads_back(api_client(world, "crm"))
    assert world.eval("[state.crm.notes.size(), state.api.notes.size()]") == [1, 0]


@pytest.mark.parametrize(
    ("section", "complaint"),
    [
        ({"slakc": {}}, 'did you mean "slack"'),
        ({"billing": {}}, "needs `openapi: FILE` or `spec_id: ID`"),
        ({"billing": None}, "needs `openapi: FILE` or `spec_id: ID`"),
        ({"billing": {"opneapi": "x.yaml"}}, 'did you mean "openapi"'),
        ({"billing": {"openapi": notes(), "spec_id": "x"}}, "not both"),
        ({"billing": {"openapi": [1]}}, "takes the path of a description"),
        ({"slack": {"openapi": notes()}}, "a built-in service has that name"),
        ({"my-api": {"openapi": notes()}}, "lower-case letter"),
        ({"sandlot": {"openapi": notes()}}, "reserved"),
    ],
)
def test_a_mistaken_section_is_explained(server, section, complaint):
    problem = server.control("POST", "/worlds", {"world": {"services": section}}).json
    assert problem["status"] == 422
    assert complaint in f"{problem['detail']} {problem.get('hint')}"


def test_githubs_description_uploads(start_server):
    server = start_server()
    made = upload(server, GITHUB.read_bytes()).json
    assert made["operations"] > 1000
    assert "GH_URL" in server.new_world({"services": {"gh": {"spec_id": made["spec_id"]}}}).env
