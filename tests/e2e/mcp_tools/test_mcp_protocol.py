"""The protocol in each revision and on both transports, and what belongs to each transport."""

import json
import time

import jsonschema
import pytest
from background import until

REVISIONS = ["2026-07-28", "2025-11-25", "2025-06-18", "2025-03-26", "2024-11-05"]
STATELESS = REVISIONS[0]
VERSION_KEY = "io.modelcontextprotocol/protocolVersion"
SEND = {"name": "send_message", "arguments": {"channel": "incidents", "text": "Hello"}}


@pytest.fixture
def world(slack_world):
    return slack_world


def sent(world):
    return [call["args"]["text"] for call in world.calls() if call["tool"] == "send_message" and call["applied"]]


@pytest.mark.parametrize("version", REVISIONS)
def test_messages_fit_the_revisions_schema(world, connect, reference_dir, version):
    document = json.loads((reference_dir / "vendor/mcp" / version / "schema.json").read_text())
    folder = "$defs" if "$defs" in document else "definitions"

    def check(value, name):
        validator = jsonschema.validators.validator_for(document)
        validator(document | {"$ref": f"#/{folder}/{name}"}).validate(value)

    def check_answer(answer, name):
        check(answer, "JSONRPCMessage")
        check(answer["result"], name)
        assert set(answer["result"]) <= set(document[folder][name]["properties"])

    peer = connect(world, version)
    check_answer(peer.start(), "DiscoverResult" if version == STATELESS else "InitializeResult")
    listing = peer.request("tools/list")
    check_answer(listing, "ListToolsResult")
    for tool in listing["result"]["tools"]:
        assert version == "2024-11-05" or set(tool) <= set(document[folder]["Tool"]["properties"])
    check_answer(peer.request("tools/call", SEND), "CallToolResult")
    check_answer(peer.call("send_message", channel="exec", text="Hello"), "CallToolResult")
    for refused in (peer.call("nonesuch"), peer.request("resources/list")):
        assert "error" in refused
        check(refused, "JSONRPCMessage")
    if version == STATELESS:
        future = peer.message("tools/list")
        future["params"]["_meta"][VERSION_KEY] = peer.version = "2031-01-01"
        check(peer.exchange(future), "UnsupportedProtocolVersionError")


@pytest.mark.parametrize("version", REVISIONS)
def test_each_revision_gets_what_it_has(world, connect, version):
    peer = connect(world, version)
    greeting = peer.start()["result"]
    assert greeting["capabilities"] == {"tools": {"listChanged": False}}
    if version == STATELESS:
        assert greeting["supportedVersions"] == REVISIONS
        assert peer.request("ping")["error"]["code"] == -32601
    else:
        assert greeting["protocolVersion"] == version
        assert peer.request("ping")["result"] == {}
    result = peer.request("tools/call", SEND)["result"]
    assert ("resultType" in result) == (version == STATELESS)
    structured = json.loads(result["content"][0]["text"]) if version >= "2025-06-18" else None
    assert result.get("structuredContent") == structured


def test_the_oldest_revision_gets_no_annotations(world, over_stdio):
    peer = over_stdio(world, "2024-11-05")
    peer.start()
    assert set(peer.tools()["wait"]) == {"name", "description", "inputSchema"}


@pytest.mark.parametrize("asked", ["1999-01-01", STATELESS])
def test_a_handshake_for_another_revision_gets_the_latest_that_has_one(world, connect, asked):
    answer = connect(world, "2025-03-26").request("initialize", {"protocolVersion": asked, "capabilities": {}})
    assert answer["result"]["protocolVersion"] == "2025-11-25"


def test_only_one_revision_has_batches(world, connect):
    peer = connect(world, "2025-03-26")
    peer.start()
    note = {"jsonrpc": "2.0", "method": "notifications/initialized"}
    answers = peer.exchange(
        [peer.message("ping"), note, peer.message("tools/call", SEND), 7, peer.message("initialize")]
    )
    assert [(answer["id"], answer.get("error", {}).get("code")) for answer in answers] == [
        (2, None),
        (3, None),
        (None, -32600),
        (4, -32600),
    ]
    assert peer.exchange([])["error"]["code"] == -32600

    later = connect(world, "2025-06-18")
    later.start()
    assert later.exchange([later.message("tools/call", SEND)])["error"]["code"] == -32600
    assert sent(world) == ["Hello"]


def test_malformed_messages_get_their_errors_and_the_next_one_is_served(world, connect):
    peer = connect(world, "2025-06-18")
    peer.start()
    good = {"jsonrpc": "2.0", "id": "a", "method": "ping"}
    for message, code, known_id in [
        (b'{"jsonrpc": "2.0", "id": 1', -32700, None),
        (b'"\xff"', -32700, None),
        (b"[" * 5000, -32700, None),
        ("ping", -32600, None),
        ({}, -32600, None),
        (good | {"jsonrpc": "1.0"}, -32600, "a"),
        (good | {"method": 7}, -32600, "a"),
        (good | {"id": None}, -32600, None),
        (good | {"id": 1.5}, -32600, None),
        (good | {"params": "x"}, -32600, "a"),
        (good | {"params": []}, -32602, "a"),
        (good | {"method": "prompts/list"}, -32601, "a"),
        (good | {"method": "initialize"}, -32602, "a"),
        (good | {"method": "server/discover"}, -32602, "a"),
        (good | {"method": "tools/call"}, -32602, "a"),
        (good | {"method": "tools/list", "params": {"cursor": "2"}}, -32602, "a"),
    ]:
        answer = peer.exchange(message)
        assert (answer["error"]["code"], answer["id"]) == (code, known_id), message
    assert peer.exchange(good | {"id": 2**70}) == {"jsonrpc": "2.0", "id": 2**70, "result": {}}


def test_notifications_and_responses_are_not_answered_and_do_nothing(world, over_http, over_stdio):
    http, stdio = over_http(world, "2025-11-25"), over_stdio(world, "2025-11-25")
    for fields in ({"method": "notifications/initialized"}, {"method": "tools/call", "params": SEND}, {"result": {}}):
        reply = http.post({"jsonrpc": "2.0"} | fields)
        assert (reply.status, reply.body) == (202, b"")
        stdio.send({"jsonrpc": "2.0"} | fields)
    assert stdio.finish()[:2] == (0, "")
    assert sent(world) == []


def test_the_stateless_revision_holds_headers_against_the_body(world, over_http):
    peer = over_http(world)
    message = peer.message("tools/call", SEND)
    for header in ("MCP-Protocol-Version", "Mcp-Method", "Mcp-Name"):
        for value in (None, "2025-11-25"):
            reply = peer.post(message, {header: value})
            assert (reply.status, reply.json["error"]["code"]) == (400, -32020)
    bare = peer.post(message | {"params": SEND})
    assert (bare.status, bare.json["error"]["code"]) == (400, -32602)
    assert peer.post(peer.message("resources/list")).status == 404
    assert "id" not in peer.exchange(b"{")
    assert sent(world) == []
    assert peer.post(message, {"Mcp-Name": "=?base64?c2VuZF9tZXNzYWdl?="}).status == 200
    assert sent(world) == ["Hello"]
    assert over_http(world, "2031-01-01").post({"jsonrpc": "2.0", "id": 1, "method": "ping"}).status == 400


def test_a_token_reaches_only_its_own_worlds_tools(world, make_world, over_http):
    peer, token = over_http(world), world.info["mcp"]["token"]
    message = peer.message("tools/call", SEND)
    fork = world.fork()
    for wrong in (None, "Bearer x", f"Bearer {world.server.token}", f"Bearer {fork.info['mcp']['token']}"):
        reply = peer.post(message, {"Authorization": wrong})
        assert (reply.status, reply.headers["WWW-Authenticate"]) == (401, "Bearer")
    assert over_http(make_world(), token=token).post(message).status == 401
    assert world.server.request("GET", "/_sandlot/v1/worlds", None, {"Authorization": f"Bearer {token}"}).status == 401
    assert world.slack("auth.test", token=token)["error"] == "invalid_auth"
    over_http(fork).ok("send_message", **SEND["arguments"])
    assert (sent(world), sent(fork)) == ([], ["Hello"])
    fork.control("DELETE")
    assert over_http(fork).post(message).status == 401


def test_origins_and_methods(world, over_http):
    peer = over_http(world)
    message = peer.message("tools/list")
    for origin in ("https://pages.test", "null", "http://localhost.pages.test", "http://127.0.0.1.pages.test:80"):
        assert peer.post(message, {"Origin": origin}).status == 403
    assert peer.post(message, {"Origin": "http://pages.test", "Host": "pages.test"}).status == 403
    for origin in ("http://localhost:6274", world.server.url):
        assert peer.post(message, {"Origin": origin}).status == 200
    for method in ("GET", "DELETE"):
        reply = peer.post(b"", method=method)
        assert (reply.status, reply.headers["Allow"]) == (405, "POST")


def test_a_call_that_hangs_over_http_holds_up_nothing_else(world, make_world, over_http):
    world.fault(op="slack.chat.postMessage", nth=1, fail="timeout")
    peer = over_http(world)
    with pytest.raises(TimeoutError):
        peer.post(peer.message("tools/call", SEND), timeout=0.3)
    until(lambda: world.eval("calls.exists(c, c.fault != null)"))
    for each in (peer, over_http(make_world(), service="slack")):
        each.ok("send_message", **SEND["arguments"])
    assert [call["fault"] for call in world.calls() if call["tool"]] == ["timeout", None]


def test_a_call_that_hangs_over_stdio_holds_up_nothing_else_and_can_be_cancelled(world, over_stdio):
    world.fault(op="slack.chat.postMessage", nth=1, fail="timeout")
    peer = over_stdio(world)
    peer.send(peer.message("tools/call", SEND))
    until(lambda: world.eval("calls.exists(c, c.fault != null)"))
    assert peer.request("tools/call", SEND)["id"] == 2
    peer.send({"jsonrpc": "2.0", "method": "notifications/cancelled", "params": {"requestId": 1}})
    assert peer.finish()[:2] == (0, "")


def test_a_slow_call_is_made_and_answered_late(world, connect):
    world.fault(op="slack.chat.postMessage", fail="slow", delay="200ms")
    start = time.monotonic()
    connect(world).ok("send_message", **SEND["arguments"])
    assert time.monotonic() - start >= 0.2
    assert sent(world) == ["Hello"]


def test_lines_are_served_in_order_and_all_answered_before_the_end(world, over_stdio):
    peer = over_stdio(world)
    texts = [str(number) for number in range(30)]
    for text in texts:
        peer.send(peer.message("tools/call", SEND | {"arguments": {"channel": "incidents", "text": text}}))
    code, out, _ = peer.finish()
    assert (code, [json.loads(line)["id"] for line in out.splitlines()]) == (0, list(range(1, 31)))
    assert sent(world) == texts


def test_stdio_tells_of_a_world_that_has_gone(world, over_stdio):
    peer = over_stdio(world)
    peer.start()
    world.control("DELETE")
    answer = peer.request("tools/list")
    assert answer["id"] == 2
    assert "a world that is being served" in answer["error"]["message"]


def test_which_world_the_command_serves(world, over_stdio, tmp_path):
    (tmp_path / "w.yaml").write_text("extends: acme\nservices: {slack: {channels: {launch: {members: [agent]}}}}")
    private = over_stdio(world, words=["--world", "w.yaml", "--service", "slack"])
    private.ok("send_message", channel="launch", text="Hello")
    assert "private world" in private.finish()[2]
    assert over_stdio(words=["--service", "slack"]).ok("get_user", user="omar")["email"] == "omar@acme.test"
    assert sent(world) == []

    server = {"SANDLOT_URL": world.server.url, "SANDLOT_TOKEN": world.server.token}
    over_stdio(words=["--world", world.id], env=server).request("tools/call", SEND)
    assert sent(world) == ["Hello"]

    for words, env, complaint in [
        (["--service", "slak"], {}, 'did you mean "slack"?'),
        (["--world", "acne"], {}, 'did you mean "acme"?'),
        ([], {"SANDLOT_MCP_URL": world.env["SANDLOT_MCP_URL"]}, "SANDLOT_MCP_TOKEN is not"),
        (["--world", "acme"], {"SANDLOT_TRIAL": "1"}, "this is a trial"),
    ]:
        code, out, err = over_stdio(words=words, env=env).finish()
        assert (code, out) == (2, "")
        assert complaint in err
