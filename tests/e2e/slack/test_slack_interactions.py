"""Clicks, commands and shortcuts, and the `response_url` that answers them."""

import urllib.parse

import pytest
from slack_listener import actions, button, field, options, plain
from slack_sdk.webhook import WebhookClient

APPROVAL = [actions(button(":white_check_mark: Approve", "yes", value="42"), button("Deny", "no"), block_id="b")]


def ask(bot, text="Deploy shop?", blocks=APPROVAL, channel="#incidents"):
    return bot.chat_postMessage(channel=channel, text=text, blocks=blocks)["ts"]


def respond(payload, **body):
    reply = WebhookClient(payload["response_url"]).send_dict(body)
    return reply.status_code, reply.body


def said(world):
    return world.eval("created.slack.messages.map(m, [m.text, m.is_ephemeral])")


def test_a_click_reaches_the_app_and_the_journal(world, listener, bot, ids):
    ts = ask(bot)
    payload = listener.act("omar", "click", label="approve")
    assert (payload["type"], payload["user"]["id"]) == ("block_actions", ids["omar"])
    assert payload["channel"] == {"id": ids["#incidents"], "name": "incidents"}
    assert payload["message"]["ts"] == payload["container"]["message_ts"] == ts
    (action,) = payload["actions"]
    assert (action["type"], action["action_id"], action["block_id"], action["value"]) == ("button", "yes", "b", "42")
    assert world.eval('journal.filter(e, e.op == "slack.ui.click").map(e, [e.actor, e.args.label])') == [
        ["omar", "approve"]
    ]
    assert world.eval('calls.exists(c, c.op == "slack.ui.click")') is False


@pytest.mark.parametrize("operation", ["ui.click", "ui.command", "ui.submit", "ack.view", "response_url"])
def test_the_client_cannot_be_used_over_http(world, listener, bot, operation):
    ask(bot)
    listener.heard()
    for token in (world.token(), world.token("omar")):
        assert world.slack(operation, token=token, label="Approve", command="/go")["error"] == "unknown_method"
    assert listener.heard() == []


def test_a_click_goes_to_the_newest_message_unless_narrowed(listener, bot):
    first, second = ask(bot, "Deploy shop?"), ask(bot, "Deploy blog?")
    elsewhere = ask(bot, "Lunch?", channel="#general")
    for narrowing, ts in [
        ({}, elsewhere),
        ({"channel": "#incidents"}, second),
        ({"text": "SHOP"}, first),
        ({"ts": first}, first),
    ]:
        assert listener.act("omar", "click", action_id="no", **narrowing)["message"]["ts"] == ts


def test_people_click_only_what_they_can_see(listener, bot, ids):
    ask(bot, channel="#security")
    bot.chat_postEphemeral(channel="#incidents", user=ids["omar"], text="x", blocks=[actions(button("Mine", "m"))])
    for label in ("Approve", "Mine"):
        assert "nothing to click" in listener.refusal("ravi", "click", label=label)
    payload = listener.act("omar", "click", label="Mine")
    assert payload["container"]["is_ephemeral"] is True
    assert "message" not in payload
    assert listener.refusal("agent", "click", label="Approve").startswith("is_bot")


def test_a_miss_lists_what_is_on_offer(listener, bot):
    ask(bot)
    refusal = listener.refusal("omar", "click", label="Ship it")
    assert refusal.startswith("element_not_found")
    assert 'Approve" (action_id yes), "Deny" (action_id no)' in refusal
    assert listener.refusal("omar", "click").startswith("invalid_arguments")
    assert "takes no `option`" in listener.refusal("omar", "click", label="Deny", option="x")


def test_equal_labels_must_be_told_apart(listener, bot):
    ask(bot, blocks=[actions(button("Approve", "yes", value=name), block_id=name) for name in ("shop", "blog")])
    assert listener.refusal("omar", "click", label="Approve").startswith("ambiguous_element")
    assert listener.refusal("omar", "click", label="Approve", nth=3).startswith("ambiguous_element")
    for narrowing in ({"nth": 2}, {"value": "blog"}, {"block_id": "blog"}):
        assert listener.act("omar", "click", label="Approve", **narrowing)["actions"][0]["value"] == "blog"


def test_menus_and_inputs_in_a_message(listener, bot):
    menu = {"type": "static_select", "action_id": "env", "placeholder": plain("Where"), "options": options("Staging")}
    more = {"type": "overflow", "action_id": "more", "options": options("Mute", "Archive")}
    ask(bot, blocks=[field("Why"), actions(menu, more, button("Go", "go"), block_id="b")])
    assert listener.act("omar", "click", option="Archive")["actions"][0]["selected_option"]["value"] == "arch"
    assert 'one of "Staging"' in listener.refusal("omar", "click", label="Where", option="Production")
    assert listener.act("omar", "click", label="Where", option="stag")["actions"][0]["action_id"] == "env"
    assert listener.act("omar", "click", label="Go", values={"Why": "Hotfix"})["state"]["values"] == {
        "why": {"it": {"type": "plain_text_input", "value": "Hotfix"}},
        "b": {"env": {"type": "static_select", "selected_option": options("Staging")[0]}},
    }
    assert listener.act("priya", "click", label="Go")["state"]["values"]["b"]["env"]["selected_option"] is None


def test_a_legacy_button_is_answered_in_the_acknowledgement(listener, bot, record):
    attachment = {"callback_id": "game", "actions": [{"type": "button", "name": "n", "text": "Chess", "value": "c"}]}
    ts = bot.chat_postMessage(channel="#incidents", text="Play?", attachments=[attachment])["ts"]
    payload = listener.act("omar", "click", label="Chess", ack={"text": "Chess it is"})
    assert (payload["type"], payload["callback_id"]) == ("interactive_message", "game")
    assert payload["actions"] == [{"name": "n", "type": "button", "value": "c"}]
    assert record(ts)["all_text"] == "Chess it is"


def test_a_response_to_a_click_posts_replaces_and_deletes(world, listener, bot, record):
    ts = ask(bot)
    payload = listener.act("omar", "click", label="Approve")
    assert respond(payload, text="Thanks", replace_original=False)[0] == 200
    respond(payload, text="Started", replace_original=False, response_type="in_channel", thread_ts=ts)
    assert said(world)[1:] == [["Thanks", True], ["Started", False]]
    assert world.eval("created.slack.messages[1].recipients") == ["omar@acme.test"]
    assert record(ts)["reply_count"] == 1
    respond(payload, text="Approved")
    assert record(ts)["all_text"] == "Approved"
    assert listener.refusal("omar", "click", label="Approve").startswith("element_not_found")
    respond(payload, delete_original=True)
    assert world.eval("deleted.slack.messages.map(m, m.ts)") == [ts]
    assert world.eval('calls.filter(c, c.op == "slack.response_url").map(c, c.actor)') == ["agent"] * 4


def test_an_ephemeral_reply_can_be_deleted_after_its_thread(world, listener, bot, ids):
    channel, head = ids["#incidents"], ask(bot, blocks=None)
    reply = bot.chat_postEphemeral(channel=channel, user=ids["omar"], text="x", blocks=APPROVAL, thread_ts=head)
    bot.chat_delete(channel=channel, ts=head)
    assert respond(listener.act("omar", "click", label="Deny"), delete_original=True)[0] == 200
    assert world.eval("deleted.slack.messages.map(m, m.ts)") == [head, reply["message_ts"]]


def test_a_replaced_ephemeral_message_keeps_its_one_viewer(listener, bot, ids, record):
    ts = bot.chat_postEphemeral(channel="#incidents", user=ids["omar"], text="x", blocks=APPROVAL)["message_ts"]
    respond(listener.act("omar", "click", label="Deny"), text="Denied", response_type="in_channel")
    assert [record(ts)[key] for key in ("text", "is_ephemeral", "recipients")] == ["Denied", True, ["omar@acme.test"]]


def test_a_response_url_works_five_times_in_thirty_minutes(world, listener):
    first, second = (listener.act("priya", "command", command="/go", channel="#random") for _ in range(2))
    world.advance("30m")
    assert [respond(first, text="x")[0] for _ in range(5)] == [200] * 5
    assert respond(first, text="x") == (404, '{"ok":false,"error":"used_url"}')
    world.advance("1s")
    assert respond(second, text="x") == (404, '{"ok":false,"error":"expired_url"}')
    assert respond({"response_url": second["response_url"] + "0"}, text="x")[0] == 404
    assert len(said(world)) == 5


def test_a_response_url_refuses_bad_content_and_meets_faults(world, listener):
    payload = listener.act("priya", "command", command="/go")
    assert respond(payload, text="") == (400, '{"ok":false,"error":"no_text"}')
    assert respond(payload, blocks=[{"type": "nonsense"}])[0] == 400
    path = urllib.parse.urlsplit(payload["response_url"]).path
    assert world.server.request("POST", path, "{").json["error"] == "invalid_payload"
    world.fault(op="slack.response_url", times=1, fail="forbidden")
    assert respond(payload, text="x")[0] == 403
    assert world.server.request("POST", path, '{"text": "untyped"}').status == 200
    assert said(world) == [["untyped", True]]


def test_a_command_and_its_immediate_reply(world, listener, ids):
    payload = listener.act("priya", "command", command="/go", text="shop @omar", channel="#random", ack={"text": "Hm"})
    assert [payload[key] for key in ("command", "text", "user_id", "channel_name", "team_domain")] == [
        "/go",
        "shop @omar",
        ids["priya"],
        "random",
        "acme",
    ]
    listener.act("priya", "command", command="/go", text="on", ack={"text": "All", "response_type": "in_channel"})
    listener.act("priya", "command", command="/go")
    assert said(world) == [["Hm", True], ["All", False]]
    assert world.eval('state.slack.messages.filter(m, m.text == "/go on").map(m, m.author)') == ["priya"]
    assert listener.refusal("priya", "command", command="/go", channel="#exec").startswith("channel_not_found")
    assert "goes in `text`" in listener.refusal("priya", "command", command="/go on")


def test_declared_commands_and_shortcuts(listen, ids):
    listener = listen(commands={"/deploy": {"escape": True}}, shortcuts=["new_ticket"])
    text = listener.act("priya", "command", command="/deploy", text="@omar in #incidents")["text"]
    assert text == f"<@{ids['omar']}|omar> in <#{ids['#incidents']}|incidents>"
    assert 'did you mean "/deploy"' in listener.refusal("priya", "command", command="/deplyo")
    assert listener.refusal("priya", "shortcut", callback_id="other").startswith("unknown_shortcut")
    assert "`commands`" in listen(scopes=["chat:write"]).refusal("priya", "command", command="/deploy")


def test_shortcuts(world, listener, record):
    assert listener.act("priya", "shortcut", callback_id="new")["type"] == "shortcut"
    payload = listener.act("priya", "shortcut", callback_id="file", text="product search")
    assert (payload["type"], payload["callback_id"]) == ("message_action", "file")
    respond(payload, text="Filed", replace_original=True)
    assert said(world) == [["Filed", True]]
    assert record(payload["message"]["ts"])["author"] == "grace"
    assert listener.refusal("priya", "shortcut", callback_id="file", text="no such").startswith("message_not_found")
