"""Slack's tools, and that a call through one is the same call as over HTTP."""

import json
import re

import jsonschema
import pytest
from slack_sdk import WebClient


@pytest.fixture
def world(slack_world):
    return slack_world


def last(world):
    return world.calls()[-1]


def user_id(world, handle):
    return next(user["id"] for user in world.state()["slack"]["users"] if user["name"] == handle)


def test_the_default_tools_are_described_for_a_model(slack):
    tools = slack.tools()
    assert 20 <= len(tools) <= 32
    for tool in tools.values():
        jsonschema.Draft202012Validator.check_schema(tool["inputSchema"])
        assert tool["description"].endswith(".")
        assert all(argument["description"] for argument in tool["inputSchema"]["properties"].values())
    assert tools["read_thread"]["annotations"] == {"readOnlyHint": True, "destructiveHint": False}
    assert tools["send_message"]["annotations"] == {"readOnlyHint": False, "destructiveHint": False}
    assert tools["delete_message"]["annotations"] == {"readOnlyHint": False, "destructiveHint": True}


def test_a_call_is_journaled_as_the_same_call_over_http(world, slack):
    channel, twin = world.channel_id("incidents"), world.fork()
    twin.slack("chat.postMessage", channel=channel, text="Hello")
    slack.ok("send_message", channel="#incidents", text="Hello")
    assert last(world) == last(twin) | {"tool": "send_message"}
    twin.control("DELETE")


def test_channels_and_people_are_named_as_people_do(world, slack):
    incidents, omar = world.channel_id("incidents"), user_id(world, "omar")
    for name in (incidents, "incidents", "#incidents", "#Incidents", f"<#{incidents}|incidents>"):
        assert slack.ok("send_message", channel=name, text="Hello")["channel"] == incidents
    for name in (omar, "omar", "@omar", "Omar@acme.test", f"<@{omar}>", "Omar Haddad"):
        assert slack.ok("send_message", channel=name, text=name)["channel_name"] == "@omar"
        assert slack.ok("get_user", user=name)["id"] == omar
        assert slack.ok("read_channel", channel=name, limit=1)["messages"][0]["user_name"] == "agent"
    assert "user_not_found" in slack.error("get_user", user="nobody@acme.test")


def test_a_thread_from_start_to_end(world, slack):
    omar = user_id(world, "omar")
    ts = slack.ok("send_message", channel="incidents", text=f"<@{omar}> checkout is down")["ts"]
    blocks = [{"type": "section", "text": {"type": "mrkdwn", "text": "Error rate: 40%"}}]
    reply = slack.ok("reply_in_thread", channel="incidents", thread_ts=ts, text="Details", blocks=blocks)
    assert reply["thread_ts"] == ts
    slack.ok("add_reaction", channel="incidents", ts=ts, emoji=":eyes:")
    head, answer = slack.ok("read_thread", channel="incidents", thread_ts=ts)["messages"]
    assert head["text"] == f"<@{omar}|omar> checkout is down"
    assert (head["time"], head["reply_count"], head["reactions"]) == ("2026-01-05T09:00:00Z", 1, {"eyes": ["agent"]})
    assert answer["blocks_text"] == "Error rate: 40%"

    slack.ok("remove_reaction", channel="incidents", ts=ts, emoji="eyes")
    slack.ok("edit_message", channel="incidents", ts=ts, text="It is back")
    slack.ok("delete_message", channel="incidents", ts=reply["ts"])
    (head,) = slack.ok("read_thread", channel="incidents", thread_ts=ts)["messages"]
    assert (head["text"], head["edited"], head.get("reactions")) == ("It is back", True, None)
    assert "not in a thread" in slack.ok("reply_in_thread", channel="incidents", thread_ts="1.2", text="x")["warning"]


def test_history_is_paged_and_bounded_by_time(slack):
    whole = slack.ok("read_channel", channel="general")["messages"]
    first = slack.ok("read_channel", channel="general", limit=2)
    rest = slack.ok("read_channel", channel="general", cursor=first["next_cursor"])
    assert first["messages"] + rest["messages"] == whole
    assert "next_cursor" not in rest
    assert slack.ok("read_channel", channel="general", oldest="2026-01-05T08:00:00Z")["messages"] == whole[:1]
    assert "`oldest` must be" in slack.error("read_channel", channel="general", oldest="yesterday")


def test_scheduling_and_waiting(world, slack):
    kept = slack.ok("schedule_message", channel="general", text="Kept", post_at="2026-01-05T11:00:00+01:00")
    dropped = slack.ok("schedule_message", channel="general", text="Dropped", post_at=1767607300)
    assert kept["post_at"] == "2026-01-05T10:00:00Z"
    slack.ok("cancel_scheduled_message", channel="general", scheduled_message_id=dropped["scheduled_message_id"])
    assert slack.ok("list_scheduled_messages")["scheduled_messages"] == [kept | {"text": "Kept"}]
    assert slack.ok("wait", duration="2h") == {"now": "2026-01-05T11:00:00Z"}
    assert (last(world)["op"], last(world)["tool"], last(world)["by_agent"]) == ("sandlot.wait", "wait", True)
    assert slack.ok("read_channel", channel="general", limit=1)["messages"][0]["text"] == "Kept"
    for duration, complaint in (("soon", "with its unit"), ("-1s", "with its unit"), ("70000d", "cannot pass")):
        assert complaint in slack.error("wait", duration=duration)
        assert (last(world)["op"], last(world)["ok"]) == ("sandlot.wait", False)


def test_channels_and_their_members(slack):
    listed = {channel["name"]: channel for channel in slack.ok("list_channels")["channels"]}
    assert "exec" not in listed
    assert (listed["security"]["is_private"], listed["random"]["is_member"]) == (True, False)
    assert [each["name"] for each in slack.ok("list_channels", query="on call")["channels"]] == ["incidents"]
    assert slack.ok("join_channel", channel="#random")["is_member"]

    assert slack.ok("create_channel", name="#war-room", is_private=True)["is_private"]
    slack.ok("invite_to_channel", channel="war-room", users=["omar", "priya@acme.test"])
    slack.ok("set_channel_topic", channel="war-room", topic="Checkout")
    found = slack.ok("get_channel", channel="war-room")
    assert (found["topic"], found["num_members"]) == ("Checkout", 3)
    members = slack.ok("list_channel_members", channel="war-room")["members"]
    assert sorted(member["name"] for member in members) == ["agent", "omar", "priya"]
    assert [user["name"] for user in slack.ok("list_users", query="on call")["users"]] == ["omar"]


def test_search_finds_only_what_the_agent_could_read(make_world, over_http):
    def searchable(scopes=None):
        world = make_world()
        for person, channel in [("dana", "#general"), ("dana", "#random"), ("dana", "#exec"), ("yuki", "#security")]:
            world.inject(person, "slack.chat.postMessage", channel=channel, text="A zeppelin")
        for other in ("agent", "omar"):
            world.inject("dana", "slack.chat.postMessage", channel=other, text="A zeppelin")
        return world, over_http(world, token=scopes and world.token(scopes=scopes), service="slack")

    def places(peer, query="zeppelin", **more):
        return [each["channel_name"] for each in peer.ok("search_messages", query=query, **more)["messages"]]

    world, peer = searchable()
    assert places(peer, sort="timestamp") == ["@dana", "#security", "#general"]
    assert (last(world)["op"], last(world)["tool"]) == ("slack.search.messages", "search_messages")
    assert places(peer, "zeppelin from:@yuki") == ["#security"]
    assert places(peer, "in:#exec") == []
    assert peer.ok("search_messages", query="zeppelin", limit=2)["next_page"] == 2
    assert places(peer, sort="timestamp", limit=2, page=2) == ["#general"]
    assert places(searchable(["channels:history"])[1]) == ["#general"]
    assert "missing_scope" in searchable(["chat:write"])[1].error("search_messages", query="zeppelin")
    assert world.slack("search.messages", query="zeppelin")["error"] == "not_allowed_token_type"


def test_a_draft_is_not_a_message(world, slack):
    draft = slack.ok("draft_message", channel="general", text="A zeppelin")
    assert world.eval("state.slack.drafts.map(d, [d.id, d.text])") == [[draft["draft_id"], "A zeppelin"]]
    assert slack.ok("search_messages", query="zeppelin")["total"] == 0


def test_files(world, slack):
    for place in ("#incidents", "omar@acme.test"):
        file = slack.ok("upload_file", filename="errors.log", content="500 ☃", channel=place, comment="The log")
        (message,) = slack.ok("read_channel", channel=place, limit=1)["messages"]
        assert (message["text"], message["files"]) == ("The log", [{"id": file["id"], "name": "errors.log"}])
        assert slack.ok("read_file", file_id=file["id"]) == file | {"content": "500 ☃"}
        assert slack.ok("list_files", channel=place)["files"][0] == file
    assert [call["op"] for call in world.calls() if call["tool"] == "upload_file"][:3] == [
        "slack.files.getUploadURLExternal",
        "slack.files.upload_url",
        "slack.files.completeUploadExternal",
    ]
    world.inject("dana", "slack.ui.upload", channel="#exec", filename="plan.txt", content="A zeppelin")
    hidden = next(file["id"] for file in world.state()["slack"]["files"] if file.get("name") == "plan.txt")
    assert "zeppelin" not in slack.error("read_file", file_id=hidden)


def test_canvases(slack):
    canvas = slack.ok("create_canvas", title="Outage", markdown="## Cause\n\nUnknown", channel="incidents")["canvas_id"]

    def sections():
        return {each["markdown"]: each["section_id"] for each in slack.ok("read_canvas", canvas_id=canvas)["sections"]}

    slack.ok("edit_canvas", canvas_id=canvas, action="replace", section_id=sections()["Unknown"], markdown="A deploy")
    slack.ok("edit_canvas", canvas_id=canvas, action="append", markdown="Rolled back")
    slack.ok("edit_canvas", canvas_id=canvas, action="prepend", markdown="Resolved")
    slack.ok("edit_canvas", canvas_id=canvas, action="delete", section_id=sections()["## Cause"])
    assert list(sections()) == ["Resolved", "A deploy", "Rolled back"]
    assert slack.ok("list_files", type="canvas", channel="incidents")["files"][0]["title"] == "Outage"
    assert "`section_id` is required" in slack.error("edit_canvas", canvas_id=canvas, action="delete")
    assert "must be one of append" in slack.error("edit_canvas", canvas_id=canvas, action="add", markdown="x")


def test_refusals_say_what_to_do_and_show_nothing_hidden(world, slack):
    assert re.search("not_in_channel.*Join it", slack.error("send_message", channel="random", text="Hello"))
    for tool in ("read_channel", "get_channel", "list_channel_members", "join_channel"):
        assert slack.error(tool, channel="#exec") == slack.error(tool, channel="#nonesuch")
    assert last(world)["error"] == "channel_not_found"


def test_bad_arguments_and_unknown_tools_are_in_the_journal(world, slack):
    for arguments, complaint in [
        ({"txet": "Hello"}, 'did you mean "text"?'),
        ({}, "`text` is required"),
        ({"text": ["Hello"]}, "`text` must be a string"),
    ]:
        assert complaint in slack.error("send_message", channel="#general", **arguments)
        call = last(world)
        assert (call["op"], call["tool"], call["error"]) == (
            "slack.chat.postMessage",
            "send_message",
            "invalid_arguments",
        )
        assert (call["args"], call["applied"]) == ({"channel": world.channel_id("general")} | arguments, False)

    assert slack.request("tools/call", {"name": "send_message", "arguments": "Hello"})["error"]["code"] == -32602
    assert last(world)["args"] == {"arguments": "Hello"}
    error = slack.call("send_mesage", text="Hello")["error"]
    assert (error["code"], 'did you mean "send_message"?' in error["message"]) == (-32602, True)
    call = last(world)
    assert (call["op"], call["tool"], call["args"]) == ("sandlot.unknown_tool", "send_mesage", {"text": "Hello"})
    assert call["by_agent"]


@pytest.mark.parametrize(
    ("fail", "told", "applied"),
    [
        ("drop", "closed before it answered", False),
        ("lost_reply", "closed before it answered", True),
        ("server_error", "internal_error", False),
        ("forbidden", "access_denied", False),
        ("expired_token", "token_expired", False),
    ],
)
def test_a_fault_is_a_tool_error(world, connect, fail, told, applied):
    world.fault(op="slack.chat.postMessage", nth=1, fail=fail)
    assert told in connect(world).error("send_message", channel="general", text="Hello")
    assert (last(world)["fault"], last(world)["applied"]) == (fail, applied)


def test_a_rate_limit_holds_until_it_is_waited_out(world, slack):
    world.fault(op="slack.chat.postMessage", nth=1, fail="rate_limit", retry_after="30s")
    for _ in range(2):
        assert "Wait 30s" in slack.error("send_message", channel="general", text="Hello")
    assert world.request("chat.postMessage", channel="general", text="Hello").status == 429
    slack.ok("wait", duration="30s")
    slack.ok("send_message", channel="general", text="Hello")


def test_slacks_own_rate_limits_apply(make_world, over_http):
    peer = over_http(make_world({"extends": "acme", "rate_limits": True}), service="slack")
    results = [peer.call("list_users", limit=1)["result"] for _ in range(60)]
    assert not results[0]["isError"]
    assert "ratelimited" in results[-1]["content"][0]["text"]


def test_scopes_apply_and_a_services_token_acts_as_its_owner(world, make_world, over_http):
    narrow = make_world({"extends": "acme", "services": {"slack": {"app": {"scopes": ["users:read"]}}}})
    peer = over_http(narrow, service="slack")
    assert re.search("missing_scope.*chat:write", peer.error("send_message", channel="general", text="x"), re.DOTALL)
    assert "email" not in peer.ok("get_user", user="omar")

    dana = over_http(world, token=world.token("dana"))
    dana.ok("send_message", channel="exec", text="Hello")
    assert (last(world)["actor"], last(world)["by_agent"]) == ("dana", False)
    assert "wait" not in dana.tools()


def test_addresses_and_tokens_stay_out_of_the_world(world, slack):
    url, token = world.info["mcp"]["url"], world.info["mcp"]["token"]
    slack.ok("send_message", channel="general", text=f"{url} {token}")
    slack.call(token, url=url)
    journal = json.dumps(world.calls())
    assert not any(secret in journal for secret in (world.id, token, str(world.server.port) + "/"))
    assert slack.ok("read_channel", channel="general", limit=1)["messages"][0]["text"].startswith(url)


def test_a_world_can_offer_every_operation(make_world, over_http):
    world = make_world({"extends": "acme", "services": {"slack": {"mcp": "all"}}})
    peer = over_http(world, service="slack")
    tools = peer.tools()
    # slack_sdk has dropped users.setActive, which does nothing.
    assert [name for name in tools if not hasattr(WebClient, name)] == ["users_setActive", "wait"]
    for tool in tools.values():
        jsonschema.Draft202012Validator.check_schema(tool["inputSchema"])
    assert tools["conversations_history"]["annotations"]["readOnlyHint"]
    assert tools["chat_postMessage"]["inputSchema"]["required"] == ["channel"]
    assert peer.ok("chat_postMessage", channel="#general", text="Hello")["message"]["text"] == "Hello"
    assert (last(world)["op"], last(world)["tool"]) == ("slack.chat.postMessage", "chat_postMessage")
    assert 'did you mean "thread_ts"?' in peer.error("chat_postMessage", channel="#general", text="x", threadts="1.2")
    assert "not_allowed_token_type" in peer.error("search_messages", query="checkout", count=1)
    assert all("type" in each for tool in tools.values() for each in tool["inputSchema"]["properties"].values())
    overwriting = [name for name in tools if re.search("_(update|edit|delete|remove|revoke|publish|kick)", name)]
    assert [name for name in overwriting if not tools[name]["annotations"]["destructiveHint"]] == []


@pytest.mark.parametrize("choice", ["all", "*"])
def test_what_only_people_or_http_can_do_is_never_a_tool(make_world, over_http, choice):
    peer = over_http(make_world({"extends": "acme", "mcp": choice}), service="slack")
    barred = (
        "ui_click ui_upload ack_command ack_view response_url drafts_create files_upload_url oauth_v2_authorize "
        "oauth_v2_access apps_connections_open users_setPhoto"
    )
    assert [name for name in peer.tools() if name in barred.split() or name.startswith(("ui_", "ack_"))] == []
    assert {peer.call(name)["error"]["code"] for name in barred.split()} == {-32602}


def test_an_empty_upload_is_explained(slack):
    assert "`content` is empty" in slack.error("upload_file", filename="a.txt", content="")


def test_a_world_can_choose_tools(server, make_world, over_http):
    def offered(**document):
        return list(over_http(make_world({"extends": "acme"} | document), service="slack").tools())

    assert offered(mcp=["send_message", "read_t*", "slack_auth_test"]) == [
        "send_message",
        "read_thread",
        "auth_test",
        "wait",
    ]
    assert offered(mcp="all", services={"slack": {"mcp": "none"}}) == ["wait"]
    assert offered(mcp=["default", "all"]).count("search_messages") == 1
    assert set(offered(mcp=["default", "auth_test"])) == {*offered(), "auth_test"}

    world = make_world({"extends": "acme", "mcp": ["read_channel"]})
    assert "error" in over_http(world, service="slack").call("send_message", channel="general", text="Hello")
    assert (last(world)["tool"], last(world)["applied"]) == ("send_message", False)

    for choice, hint in [
        (["send_mesage"], 'did you mean "send_message"?'),
        (["chat.postMessage"], 'did you mean "chat_postMessage"?'),
        ({"tools": []}, "for example"),
    ]:
        for document in ({"mcp": choice}, {"services": {"slack": {"mcp": choice}}}):
            reply = server.control("POST", "/worlds", {"world": {"extends": "acme"} | document})
            assert reply.status == 422
            assert hint in reply.json["hint"]
