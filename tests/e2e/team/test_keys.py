"""Making, using and revoking keys, and signing in with them."""

import hashlib
import http.cookies
import itertools
import json
import subprocess

import pytest
import sandlot
from histories import Suite
from keyholders import SMALL, command, contact, description, first, new_key, output, store_run, with_key
from places import PROJECT

OWN_PAGE = {"X-Sandlot-Request": "1"}


@pytest.fixture(params=["sqlite", "postgresql"])
def pair(request, team_server, tmp_path):
    """Two servers with one database."""
    if request.param == "sqlite":
        return [team_server(data=tmp_path / "data") for _ in range(2)]
    url = request.getfixturevalue("database_url")
    return [team_server(DATABASE_URL=url) for _ in range(2)]


def sign_in(client, **headers):
    reply = client.request("POST", "/_sandlot/v1/session", None, {"Authorization": f"Bearer {client.token}"} | headers)
    assert reply.status == 201
    (cookie,) = http.cookies.SimpleCookie(reply.headers["Set-Cookie"]).values()
    return cookie


def browse(server, cookie, method="GET", path="/session", headers=OWN_PAGE):
    return server.request(
        method, f"/_sandlot/v1{path}", None, {"Cookie": f"a=b; {cookie.key}={cookie.value}"} | headers
    )


def test_a_key_and_its_sessions_end_on_every_replica_at_once(pair):
    one, other = pair
    admin, ci = new_key(one, "payments", "admin"), new_key(one, "payments", "ci", "Jürgen's 'CI' <b>")
    cookie = sign_in(ci)
    key = {"id": ci.entry["id"], "name": "Jürgen's 'CI' <b>"}
    caller = {"project": "payments", "role": "ci", "key": key, "owns_server": False}
    for server in pair:
        assert with_key(server, ci.token).ok("GET", "/session") == browse(server, cookie).json == caller

    with_key(other, admin.token).ok("DELETE", f"/keys/{ci.entry['id']}")
    for server in pair:
        assert with_key(server, ci.token).control("GET", "/session").status == browse(server, cookie).status == 401
    listed = admin.ok("GET", "/keys")["keys"]
    assert [(each["role"], bool(each["revoked_at"]), "key" in each) for each in listed] == [
        ("admin", False, False),
        ("ci", True, False),
    ]


def test_signing_out_ends_that_session_everywhere(pair):
    one, other = pair
    cookie, second = sign_in(one), sign_in(one)
    assert browse(other, cookie).json["owns_server"]
    assert "Max-Age=0" in browse(other, cookie, "DELETE").headers["Set-Cookie"]
    assert browse(one, cookie).status == 401
    assert browse(one, second).status == 200


def test_neither_a_key_nor_a_session_is_stored(team_server):
    server = team_server()
    client = new_key(server, "payments")
    cookie = sign_in(client)
    stored = b"".join(file.read_bytes() for file in server.data.rglob("*") if file.is_file())
    assert hashlib.sha256(client.token.encode()).hexdigest().encode() in stored
    for secret in (client.token[-24:], cookie.value):
        assert secret.encode() not in stored
        assert secret not in server.errors()
    assert client.token[-24:] not in cookie.value


def test_the_cookie_is_for_the_servers_own_pages(team_server):
    server = team_server()
    cookie = sign_in(server)
    assert (cookie["httponly"], cookie["samesite"], cookie["path"]) == (True, "Strict", "/_sandlot/v1")
    assert not cookie["secure"]
    assert sign_in(team_server(PUBLIC_URL="https://sandlot.acme.test"))["secure"]

    other_port = {"Origin": "http://127.0.0.1:3000", "Sec-Fetch-Site": "same-site"}
    for headers in ({}, {"Origin": "http://127.0.0.1:3000"}, other_port, other_port | OWN_PAGE):
        assert browse(server, cookie, "POST", "/worlds", headers).status == 403
        assert browse(server, cookie, "GET", "/worlds", headers).status == 403
    preflight = browse(server, cookie, "OPTIONS", "/worlds", other_port | {"Access-Control-Request-Method": "POST"})
    assert not [name for name in preflight.headers if name.lower().startswith("access-control-")]
    assert browse(server, cookie, "GET", "/worlds", {"Sec-Fetch-Site": "same-origin"}).json == {"worlds": []}
    assert browse(server, cookie, "POST", "/worlds").status == 201
    assert browse(server, cookie, "POST", "/session").status == 401


def test_the_servers_own_key_acts_in_the_project_that_it_names(team_server):
    server = team_server()
    world = new_key(server, "payments").new_world(SMALL)
    assert server.ok("GET", "/worlds") == {"worlds": []}
    assert server.ok("GET", "/projects") == {"projects": ["default", "payments"]}
    cookie = sign_in(server, **{"Sandlot-Project": "payments"})
    assert [each["id"] for each in browse(server, cookie, path="/worlds").json["worlds"]] == [world.id]
    assert browse(server, cookie, headers=OWN_PAGE | {"Sandlot-Project": "default"}).json["project"] == "default"
    for name in ("../x", "a.b", "Payments", "x" * 41):
        assert browse(server, cookie, headers=OWN_PAGE | {"Sandlot-Project": name}).status == 422

    assert browse(team_server(data=server.data), cookie).status == 200
    assert browse(team_server(data=server.data, ADMIN_TOKEN=server.token[::-1]), cookie).status == 401


def test_the_command_works_on_a_data_folder_and_on_a_server(team_server, tmp_path):
    made = command(tmp_path, "keys", "create", "Dana's laptop", "--role", "admin", "--project", "payments")
    admin = with_key(team_server(data=tmp_path / ".sandlot"), made.stdout.strip())
    assert admin.ok("GET", "/session")["key"]["id"] in made.stderr
    assert (tmp_path / ".sandlot/.gitignore").exists()

    ci = json.loads(output(tmp_path, "keys", "create", "ci", "--json", env=contact(admin)))
    assert (ci["project"], ci["role"]) == ("payments", "ci")
    local = output(tmp_path, "keys", "list", "--json", env={"SANDLOT_PROJECT": "payments"})
    assert local == output(tmp_path, "keys", "list", "--json", env=contact(admin))
    assert "Dana's laptop" in output(tmp_path, "keys", "list", env=contact(admin))
    assert json.loads(output(tmp_path, "keys", "list", "--json")) == {"keys": []}

    as_ci = contact(with_key(admin, ci["key"]))
    for words, env, message in [
        (["create", "x", "--project", "search"], contact(admin), "can act in no other"),
        (["create", "x"], as_ci, "needs admin"),
        (["create", "x", "--role", "readonly"], {}, 'did you mean "read-only"'),
        (["create", "two\nlines"], {}, "one line"),
        (["create", "x", "--project", "A"], {}, "cannot be a project's name"),
        (["revoke", ci["id"]], {}, "no key with that id"),
        (["revoke", ci["key"]], contact(admin), "starts with key_"),
    ]:
        refused = command(tmp_path, "keys", *words, env=env)
        assert (refused.returncode, message in refused.stderr) == (2, True), refused.stderr

    output(tmp_path, "keys", "revoke", ci["id"], "--project", "payments")
    assert "revoked" in command(tmp_path, "world", "list", env=as_ci).stderr


@pytest.mark.parametrize("words", ["keys create ci", "keys list", "keys revoke key_1", "database prune --days 1"])
def test_the_common_name_of_a_database_is_not_passed_over_in_silence(tmp_path, words):
    for url, warns in [("postgresql://app:hunter2@127.0.0.1:1/app", True), ("sqlite:///app.db", False)]:
        said = command(tmp_path, *words.split(), env={"DATABASE_URL": url}).stderr
        assert ("set SANDLOT_DATABASE_URL" in said, "hunter2" in said) == (warns, False), said


def test_a_name_is_its_projects_own(team_server):
    server = team_server()
    payments, search = new_key(server, "payments"), new_key(server, "search")
    worlds = [client.new_world(SMALL, name="staging") for client in (server, payments, search)]
    assert [world.id for world in worlds] == ["staging", "payments.staging", "search.staging"]
    search.ok("DELETE", "/worlds/staging")
    server.stop()

    again = team_server(data=server.data)
    assert [each["id"] for each in again.ok("GET", "/worlds")["worlds"]] == ["staging"]
    assert with_key(again, search.token).ok("GET", "/worlds") == {"worlds": []}
    world = with_key(again, payments.token).world("staging")
    assert [world.slack("auth.test", token=each.token())["ok"] for each in worlds] == [False, True, False]


def test_no_world_names_a_file_of_the_server(team_server, tmp_path):
    server = team_server()
    client = new_key(server, "payments")
    files = {"api": description("hidden"), "world": SMALL, "rows": [{"text": "hidden"}], "schema": {"title": "hidden"}}
    for name, content in files.items():
        (tmp_path / f"{name}.json").write_text(json.dumps(content))
    api, world, rows, schema = (str(tmp_path / f"{name}.json") for name in files)
    referring = json.loads(json.dumps(description("x")).replace('{"type": "string"}', json.dumps({"$ref": schema})))
    for document in [
        world,
        {"extends": world},
        {"services": {"notes": {"openapi": api}}},
        {"services": {"notes": {"openapi": description("x"), "records": {"notes": rows}}}},
        {"services": {"ledger": {"policy": world}}},
        {"services": {"files": {"from": str(tmp_path)}}},
    ]:
        reply = client.control("POST", "/worlds", {"world": document})
        assert (reply.status, b"hidden" in reply.body) == (422, False), document
    reply = client.control("POST", "/specs", referring)
    if reply.status == 201:
        reply = client.control("GET", f"/specs/{reply.json['spec_id']}/document")
    assert b"hidden" not in reply.body


def test_every_report_says_that_a_run_was_not_stored(team_server, tmp_path):
    server, suite = team_server(), Suite(tmp_path / "suite")
    files = {"--junit": "junit.xml", "--markdown": "report.md", "--evidence": "evidence.md"}

    def reports(role):
        env = contact(new_key(server, "payments", role)) | {"GITHUB_ACTIONS": "true"}
        done = suite.run(*itertools.chain(*files.items()), **env)
        assert done.returncode == 0, done.stderr
        shown = suite.sandlot("report", "report.json").stdout
        return [
            done.report["unstored"] or "",
            done.stdout,
            shown,
            *((suite.folder / each).read_text() for each in files.values()),
        ]

    for role, is_refused in (("read-only", True), ("ci", False)):
        assert {"was not stored in the history" in text for text in reports(role)} == {is_refused}


def test_the_commands_work_with_a_ci_key(team_server, tmp_path):
    server = team_server()
    client = new_key(server, "payments")
    env = contact(client)
    (tmp_path / "notes.json").write_text(json.dumps(description("Notes")))
    spec = json.loads(output(tmp_path, "spec", "register", "notes.json", "--json", env=env))["spec_id"]
    (tmp_path / "world.yaml").write_text(json.dumps({"services": {"notes": {"spec_id": spec}}}))
    world = output(tmp_path, "world", "new", "world.yaml", env=env)
    assert "NOTES_TOKEN" in output(tmp_path, "world", "env", world, env=env)
    store_run(client, tmp_path, "rests")

    as_owner = contact(server) | {"SANDLOT_PROJECT": "payments"}
    reader = contact(new_key(server, "payments", "read-only"))
    for noun, word in {"spec": spec, "world": world, "baseline": "rests"}.items():
        assert all(word in output(tmp_path, noun, "list", env=each) for each in (env, as_owner, reader))
        assert word not in output(tmp_path, noun, "list", env=contact(server))
    refused = command(tmp_path, "world", "env", world, env=reader)
    assert (refused.returncode, "read-only" in refused.stderr) == (2, True)


@pytest.fixture
def connect(sandlot_bin, monkeypatch):
    """Points `Server.connect()` at a client's server, and returns the client."""

    def point_at(client):
        for name, value in (contact(client) | {"SANDLOT_BIN": str(sandlot_bin)}).items():
            monkeypatch.setenv(name, value)
        return client

    return point_at


def test_the_python_package_works_with_a_ci_key(team_server, connect):
    client = connect(new_key(team_server(QUOTA_RATE=3), "payments"))
    with sandlot.Server.connect() as server, server.world(SMALL) as sandbox:
        sandbox.inject("lena", "slack.chat.postMessage", channel="#launch", text="Hello")
        assert [sandbox.store.eval("state.slack.messages.last().text") for _ in range(4)] == ["Hello"] * 4
        with pytest.raises(sandlot.SandboxError) as refused:
            server.request("GET", "/keys")
        assert refused.value.code == "forbidden"
    assert client.process.poll() is None


def run_with_typescript_package(script, folder):
    """Returns the words that it prints."""
    bundle = [PROJECT / "sdk/typescript/src/index.ts", "--bundle", "--platform=node", "--format=esm"]
    subprocess.run([PROJECT / "node_modules/.bin/esbuild", *bundle, "--outfile=sdk.mjs"], cwd=folder, check=True)
    script = 'import { Server } from "./sdk.mjs";' + script
    return (
        subprocess.check_output(["node", "--input-type=module", "-e", script], cwd=folder, timeout=120).decode().split()
    )


def test_the_typescript_package_works_with_a_ci_key(team_server, connect, tmp_path):
    connect(new_key(team_server(QUOTA_RATE=3), "payments"))
    script = f"""
        const server = Server.connect();
        const sandbox = await server.world({json.dumps(SMALL)});
        await sandbox.inject("lena", "slack.chat.postMessage", {{ channel: "#launch", text: "Hello" }});
        for (let each = 0; each < 4; each++) console.log(await sandbox.store.eval("state.slack.messages.last().text"));
        console.log(await server.request("GET", "/keys").catch((error) => error.code));
        await server.close();
    """
    assert run_with_typescript_package(script, tmp_path) == ["Hello"] * 4 + ["forbidden"]


READS = ["state", "calls", "diff", "report"]


def test_a_test_in_python_cannot_read_a_world_whose_call_was_refused(team_server, connect):
    client = connect(new_key(team_server(QUOTA_MEMORY="200KiB"), "payments"))
    with sandlot.Server.connect() as server, server.world(SMALL) as sandbox:
        world = client.world(sandbox.id)
        first(lambda: world.slack("chat.postMessage", channel="#launch", text="x" * 30_000), lambda r: not r["ok"])
        for read in READS:
            with pytest.raises(sandlot.SandboxError) as refused:
                getattr(sandbox, read)()
            assert refused.value.code == "sandlot_quota"
        with pytest.raises(sandlot.SandboxError) as refused:
            sandbox.reset()
        assert refused.value.code == "sandlot_quota"
        assert sandbox.calls() == []


def test_a_test_in_typescript_cannot_read_a_world_whose_call_was_refused(team_server, connect, tmp_path):
    connect(new_key(team_server(QUOTA_MEMORY="200KiB"), "payments"))
    script = f"""
        const server = Server.connect();
        const sandbox = await server.world({json.dumps(SMALL)});
        const {{ url, token }} = sandbox.services.slack;
        const body = new URLSearchParams({{ token, channel: "#launch", text: "x".repeat(30000) }});
        while ((await (await fetch(url + "chat.postMessage", {{ method: "POST", body }})).json()).ok);
        for (const read of {json.dumps(READS)}) console.log(await sandbox[read]().catch((error) => error.code));
        await server.close();
    """
    assert run_with_typescript_package(script, tmp_path) == ["sandlot_quota"] * len(READS)
