"""`Sandbox`, `starters`, `new` and the server's life."""

import os
import pickle
import re
import select
import signal
import subprocess
import sys
from datetime import datetime, timedelta

import pytest
import requests
import sandlot
from github import Auth, Github
from sandlot import FaultRule, Sandbox, SandboxError
from slack_sdk import WebClient
from slack_sdk.errors import SlackApiError


def client(sandbox, token=None):
    return WebClient(token or sandbox.env["SLACK_BOT_TOKEN"], sandbox.env["SLACK_API_URL"], retry_handlers=[])


def texts(sandbox):
    return sandbox.eval("created.slack.messages.map(m, m.text)")


def test_a_starter_serves_vendors_clients_until_it_is_closed(tmp_path):
    with Sandbox.starter("acme", tmp_path) as sandbox:
        WebClient(sandbox.token("agent"), sandbox.url + "/api/").chat_postMessage(channel="#incidents", text="Down")
        client(sandbox, sandbox.token("priya")).chat_postMessage(channel="#incidents", text="On it")
        github = Github(auth=Auth.Token(sandbox.token("priya", "github")), base_url=sandbox.env["GITHUB_API_URL"])
        assert github.get_user().login == "priya"

        assert texts(sandbox) == ["Down"]
        assert [call["actor"] for call in sandbox.calls() if call["op"].startswith("slack.")] == ["agent", "priya"]
        assert [each["text"] for each in sandbox.diff()["created"]["slack"]["messages"]] == ["Down", "On it"]
        assert sandbox.state()["slack"]["messages"][-1]["text"] == "On it"
        assert "slack.chat.postMessage" in sandbox.report("activity")["text"]
    with pytest.raises(ProcessLookupError):
        os.kill(sandbox.server.pid, 0)
    with pytest.raises(SandboxError, match="stopped"):
        sandbox.state()


def test_time_steps_and_faults(acme):
    assert acme.advance("7d") == "2026-01-12T09:00:00Z"
    assert acme.advance(timedelta(hours=1)) == acme.now == "2026-01-12T10:00:00Z"
    assert acme.advance(datetime(2026, 2, 1)) == "2026-02-01T00:00:00Z"
    assert acme.inject("priya", "slack.chat.postMessage", channel="#incidents", text="Hi")["ok"]
    assert acme.inject({"as": "omar", "call": "slack.auth.test"})["user"] == "omar"
    acme.fault(FaultRule("slack.chat.postMessage", "rate_limit", nth=1, retry_after=3))
    acme.fault(op="slack.auth.test", fail="expired_token")
    with pytest.raises(SlackApiError) as limited:
        client(acme).chat_postMessage(channel="#incidents", text="x")
    assert (limited.value.response.status_code, limited.value.response.headers["Retry-After"]) == (429, "3")
    with pytest.raises(SlackApiError, match="token_expired"):
        client(acme).auth_test()
    assert acme.store.outbox == []


def test_snapshots_resets_and_forks(acme):
    start = acme.digest()
    client(acme).chat_postMessage(channel="#general", text="one")
    snapshot = acme.snapshot()
    client(acme).chat_postMessage(channel="#general", text="two")
    assert [each["text"] for each in acme.diff(snapshot)["created"]["slack"]["messages"]] == ["two"]
    with acme.fork(snapshot) as fork:
        client(fork).chat_postMessage(channel="#general", text="three")
        assert [each["text"] for each in fork.store.list("slack.messages")][-2:] == ["one", "three"]
    assert texts(acme) == ["one", "two"]
    acme.reset(snapshot)
    assert texts(acme) == ["one"]
    acme.reset()
    assert acme.digest() == start


@pytest.mark.parametrize(
    ("action", "status", "code", "words"),
    [
        (
            lambda it: it.inject("priya", "slack.chat.postMessage", channel="#no", text="x"),
            422,
            "channel_not_found",
            "",
        ),
        (lambda it: it.advance("soon"), 422, "invalid", "soon"),
        (lambda it: it.eval("state.slack.mesages"), 422, "invalid", 'did you mean "messages"'),
        (lambda it: it.reset("snap_9"), 404, "not_found", "snap_9"),
        (lambda it: it.report("../state"), 404, "not_found", ""),
        (lambda it: it.token("danna"), 422, "invalid", "dana"),
        (lambda it: it.store.create("slack.reactions"), 422, "invalid", "inject a call"),
        (lambda it: it.store.list("comments"), 422, "invalid", "ambiguous"),
        (lambda it: it.server.world("acne"), 422, "invalid", "acme"),
        (lambda it: it.server.world({"extends": "acme", "peple": {}}), 422, "invalid", "people"),
    ],
)
def test_a_refusal_has_status_code_and_body(acme, action, status, code, words):
    with pytest.raises(SandboxError, match=words or None) as raised:
        action(acme)
    error = pickle.loads(pickle.dumps(raised.value))
    assert (error.status, error.code) == (status, code)
    assert error.body["detail"] in str(error)


def test_created_records_are_completed_and_are_not_the_agents(invoices):
    store, billing = invoices.store, invoices.services["billing"]
    first, second = store.create("customers", {"email": "a@b.test"}), store.create("billing.customers")
    assert (first["id"], second["id"], first["email"]) == ("cust_0011", "cust_0012", "a@b.test")
    assert first["name"] and first["name"] != second["name"]
    headers = {"Authorization": f"Bearer {invoices.token()}"}
    assert requests.get(f"{billing['url']}/customers/cust_0011", headers=headers).json()["name"] == first["name"]
    assert store.outbox == []

    made = requests.post(f"{billing['url']}/customers", json={"name": "Z"}, headers=headers).json()
    assert [(each["action"], each["resource"], each["record"]["id"]) for each in store.outbox] == [
        ("created", "customers", made["id"])
    ]
    digest = invoices.digest()
    for collection, fields, words in [
        ("customers", {"nmae": "x"}, "name"),
        ("customers", {"id": "cust_0001"}, "cust_0001"),
        ("customers", {"generate": 3}, "one record"),
        ("invoices", {"customer_id": "cust_9999"}, "cust_9999"),
    ]:
        with pytest.raises(SandboxError, match=words):
            store.create(collection, fields)
    assert invoices.digest() == digest


@pytest.mark.parametrize(
    ("schema", "pattern"),
    [
        ({"type": "string"}, "cust_0001"),
        ({"type": "string", "example": "cus_NffrFeUfNV2Hib"}, "cus_0001"),
        ({"type": "integer"}, "1"),
        ({"type": "string", "format": "uuid"}, "[-0-9a-f]{36}"),
        ({"type": "string", "pattern": "^C[0-9]{3}$"}, "C[0-9]{3}"),
    ],
)
def test_an_id_is_legible_wherever_its_schema_allows(acme, schema, pattern):
    item = {"content": {"application/json": {"schema": {"type": "object", "properties": {"id": schema}}}}}
    read = {
        "parameters": [{"name": "id", "in": "path", "required": True, "schema": {"type": schema["type"]}}],
        "responses": {"200": {"description": "", **item}},
    }
    paths = {
        "/customers": {"post": {"responses": {"201": {"description": "", **item}}}},
        "/customers/{id}": {"get": read},
    }
    description = {"openapi": "3.0.3", "info": {"title": "Shop", "version": "1"}, "paths": paths}
    with acme.server.world({"services": {"shop": {"openapi": description}}}, seed=5) as shop:
        assert re.fullmatch(pattern, str(shop.store.create("customers")["id"]))


def test_new_writes_a_project_whose_world_can_be_opened(tmp_path, monkeypatch):
    assert {"acme", "invoices"} <= set(sandlot.starters())
    project = sandlot.new("invoices", tmp_path / "shop")
    with pytest.raises(SandboxError, match="exist"):
        sandlot.new("invoices", project)
    monkeypatch.chdir(project)
    with Sandbox.open("world.yaml") as sandbox:
        assert sandbox.store.get("customers", "cust_0002")["name"] == "Birch Dental"
        inline = sandbox.server.world({"services": {"shop": {"openapi": "billing.yaml"}}})
        assert inline.store.create("customers")["id"] == "cust_0001"


def test_sandlot_bin_must_be_the_binary(monkeypatch, tmp_path):
    monkeypatch.setenv("SANDLOT_BIN", str(tmp_path / "none"))
    with pytest.raises(SandboxError, match="SANDLOT_BIN") as raised:
        Sandbox.starter("acme")
    assert (raised.value.status, raised.value.code) == (None, "no_binary")
    monkeypatch.setenv("SANDLOT_BIN", "false")
    with pytest.raises(SandboxError, match="did not start"):
        Sandbox.starter("acme")


def test_the_module_is_the_command():
    done = subprocess.run([sys.executable, "-m", "sandlot", "init", "--list"], capture_output=True, text=True)
    assert done.stdout.split() == sandlot.starters()


KILLED = """
import os, sys, threading, sandlot
servers = []
thread = threading.Thread(target=lambda: servers.append(sandlot.Server(".")))
thread.start()
thread.join()
if os.fork() == 0:
    sys.exit()
os.wait()
if os.fork() == 0:
    sys.stdin.read()
    os._exit(0)
assert servers[0].request("GET", "/worlds") == {"worlds": []}
print(servers[0].pid, flush=True)
sys.stdin.read()
"""


def test_the_server_outlives_its_thread_and_a_fork_but_not_its_process(tmp_path):
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", KILLED], cwd=tmp_path, **pipes) as owner:
        server = os.pidfd_open(int(owner.stdout.readline()))
        owner.send_signal(signal.SIGKILL)
        assert select.select([server], [], [], 30)[0]
        os.close(server)


def test_an_expression_sees_a_collection_however_it_reaches_it(acme):
    messages = acme.state()["slack"]["messages"]
    assert messages
    for way in (
        "state.slack.messages",
        ".state.slack.messages",
        "(state.slack).messages",
        "state['slack'].messages",
        "state.slack['mess' + 'ages']",
        "state.?slack.?messages.orValue([])",
        "[state.slack].map(each, each.messages)[0]",
        "state.slack.channels.size() > 0 ? state.slack.messages : []",
    ):
        assert acme.eval(way) == messages, way


@pytest.mark.parametrize("status", [429, 503])
def test_a_world_that_cannot_be_asked_at_its_end_proves_nothing(acme, monkeypatch, status):
    def refuse(*_):
        raise SandboxError("not now", status, "error")

    fork = acme.fork()
    monkeypatch.setattr(fork, "request", refuse)
    with pytest.raises(SandboxError, match="not now"):
        fork.close()
