"""Pins, bookmarks, names, removing members, and read markers."""

import random

import pytest


def test_pins(world, bot, client, ids, room, refused, last_changes):
    first, second = (bot.chat_postMessage(channel=room, text=text)["ts"] for text in "ab")
    bot.pins_add(channel=room, timestamp=second)
    client("priya").pins_add(channel=room, timestamp=first)
    items = bot.pins_list(channel=room)["items"]
    assert [(i["message"]["text"], i["created_by"]) for i in items] == [("a", ids["priya"]), ("b", ids["agent"])]
    history = bot.conversations_history(channel=room)
    assert (history["pin_count"], history["messages"][0]["pinned_to"]) == (2, [room])
    refused("already_pinned", bot.pins_add, channel=room, timestamp=first)
    refused("not_pinnable", bot.pins_add, channel=room, timestamp=history["messages"][-1]["ts"])
    refused("no_item_specified", bot.pins_add, channel=room)
    refused("message_not_found", bot.pins_add, channel=ids["#general"], timestamp=first)
    refused("not_in_channel", client("omar").pins_remove, channel=room, timestamp=first)
    refused("channel_not_found", bot.pins_list, channel=ids["#exec"])

    bot.pins_remove(channel=room, timestamp=first)
    assert world.eval("deleted.slack.pins.map(p, p.author)") == ["priya"]
    refused("no_pin", bot.pins_remove, channel=room, timestamp=first)
    bot.chat_delete(channel=room, ts=second)
    assert ("slack.pins", "deleted", True) in last_changes()
    assert bot.pins_list(channel=room)["items"] == []


def test_bookmarks(world, bot, ids, room, refused):
    link = {"channel_id": room, "title": "Docs", "type": "link", "link": "https://x.test/docs"}
    added = [bot.bookmarks_add(**link | {"title": str(n)})["bookmark"] for n in range(25)]
    assert bot.bookmarks_list(channel_id=room)["bookmarks"] == added
    at = {"channel_id": room, "bookmark_id": added[0]["id"]}
    bot.bookmarks_edit(**at, title="Guide", emoji=":book:")
    edited = bot.bookmarks_list(channel_id=room)["bookmarks"][0]
    assert (edited["title"], edited["link"], edited["date_updated"]) == ("Guide", link["link"], edited["date_created"])
    assert world.eval("updated.slack.bookmarks.map(b, b.after.all_text)") == ["Guide\nhttps://x.test/docs\n:book:"]
    for code, change in [
        ("invalid_link", {"link": "x.test"}),
        ("invalid_emoji", {"emoji": "book"}),
        ("invalid_arguments", {"title": "x" * 257}),
        ("invalid_bookmark_type", {"type": "url"}),
        ("sandlot_unsupported", {"type": "file"}),
        ("not_in_channel", {"channel_id": ids["#random"]}),
        ("channel_not_found", {"channel_id": ids["#exec"]}),
    ]:
        refused(code, bot.bookmarks_add, **link | change)
    refused("not_found", bot.bookmarks_remove, **at | {"channel_id": ids["#general"]})
    bot.bookmarks_remove(**at)
    assert bot.bookmarks_list(channel_id=room)["bookmarks"] == added[1:]


def test_acme_has_pins_and_bookmarks(bot, ids):
    assert bot.bookmarks_list(channel_id=ids["#incidents"])["bookmarks"][0]["title"] == "Incident runbook"
    assert [pin["created_by"] for pin in bot.pins_list(channel=ids["#incidents"])["items"]] == [ids["omar"]]


def test_renaming(world, bot, client, ids, room, refused):
    refused("not_authorized", client("priya").conversations_rename, channel=room, name="den")
    refused("name_taken", bot.conversations_rename, channel=room, name="exec")
    bot.conversations_rename(channel=room, name="den")
    channel = bot.conversations_info(channel=room)["channel"]
    assert (channel["name"], channel["previous_names"]) == ("den", ["room"])
    notice = bot.conversations_history(channel=room)["messages"][0]
    assert (notice["subtype"], notice["old_name"], notice["name"]) == ("channel_name", "room", "den")
    assert bot.chat_postMessage(channel="#den", text="x")["channel"] == room
    refused("channel_not_found", bot.chat_postMessage, channel="#room", text="x")


def test_names_have_no_emoji_and_nothing_invisible(bot, room, refused):
    for character in "🔥❤\u200b\u200d\u2060\ufeff\ufe0f\u20e3\u3164\u00a0\u00ad\u202e\u2139É":
        refused("invalid_name_specials", bot.conversations_create, name=f"general{character}")
    refused("invalid_name_specials", bot.conversations_rename, channel=room, name="a🔥")
    for name in ("école", "東京", "हिन्दी"):
        assert bot.conversations_create(name=name)["channel"]["name"] == name


def test_a_purpose_is_the_agents_words(world, bot, ids, room, refused):
    bot.conversations_setPurpose(channel=room, purpose="Plans")
    assert bot.conversations_info(channel=room)["channel"]["purpose"]["value"] == "Plans"
    assert world.eval("created.slack.messages.map(m, m.all_text)") == ["set the channel description: Plans"]
    refused("too_long", bot.conversations_setPurpose, channel=room, purpose="x" * 251)
    refused("not_in_channel", bot.conversations_setPurpose, channel=ids["#random"], purpose="x")


def test_unarchiving(bot, client, ids, refused):
    sale = ids["#holiday-sale"]
    refused("not_in_channel", bot.conversations_unarchive, channel=sale)
    client("omar").conversations_unarchive(channel=sale)
    assert client("omar").chat_postMessage(channel=sale, text="Again")["ok"]
    refused("not_archived", client("omar").conversations_unarchive, channel=sale)


def test_kicking(bot, client, ids, room, refused):
    dana = client("dana")
    refused("restricted_action", bot.conversations_kick, channel=room, user=ids["priya"])
    refused("cant_kick_self", bot.conversations_kick, channel=room, user=ids["agent"])
    refused("cant_kick_from_general", dana.conversations_kick, channel=ids["#general"], user=ids["omar"])
    refused("not_in_channel", dana.conversations_kick, channel=room, user=ids["omar"])
    refused("user_not_found", dana.conversations_kick, channel=room, user="omar")
    dana.conversations_kick(channel=room, user=ids["priya"])
    assert bot.conversations_members(channel=room)["members"] == [ids["agent"]]
    bot.conversations_kick(channel=ids["#security"], user=ids["omar"])
    refused("channel_not_found", client("omar").conversations_history, channel=ids["#security"])


def test_a_workspace_can_let_anyone_kick(make_world, ids):
    world = make_world({"extends": "acme", "services": {"slack": {"team": {"anyone_can_kick": True}}}})
    assert world.slack("conversations.kick", channel=ids["#incidents"], user=ids["omar"])["ok"]
    assert ids["omar"] not in world.slack("conversations.members", channel=ids["#incidents"])["members"]


def test_marking_and_closing(bot, client, ids, room, refused):
    def ask():
        return client("priya").chat_postMessage(channel=ids["agent"], text="x")

    def state():
        channel = bot.conversations_info(channel=dm)["channel"]
        return channel["unread_count"], channel["is_open"]

    first, second = ask(), ask()
    dm = first["channel"]
    assert state() == (2, True)
    bot.conversations_mark(channel=dm, ts=first["ts"])
    channel = bot.conversations_info(channel=dm)["channel"]
    assert (channel["last_read"], channel["latest"]["ts"]) == (first["ts"], second["ts"])
    assert "already_closed" not in bot.conversations_close(channel=dm).data
    assert bot.conversations_close(channel=dm)["already_closed"]
    assert state() == (1, False)
    assert "already_open" not in bot.conversations_open(channel=dm).data
    assert state() == (1, True)
    bot.conversations_close(channel=dm)
    ask()
    assert state() == (2, True)
    refused("method_not_supported_for_channel_type", bot.conversations_close, channel=room)
    refused("invalid_timestamp", bot.conversations_mark, channel=room, ts="now")
    refused("not_in_channel", bot.conversations_mark, channel=ids["#random"], ts=first["ts"])


@pytest.mark.parametrize("paging", ["limit", "count"])
def test_listing_reactions(bot, client, ids, room, refused, paging):
    stamps = [bot.chat_postMessage(channel=room, text=text)["ts"] for text in "abc"]
    for at, name in [(1, "eyes"), (0, "eyes"), (2, "eyes"), (2, "tada")]:
        bot.reactions_add(channel=room, timestamp=stamps[at], name=name)
    first = bot.reactions_list(**{paging: 2})
    more = {"cursor": first["response_metadata"]["next_cursor"]} if paging == "limit" else {"page": 2}
    items = first["items"] + bot.reactions_list(**{paging: 2}, **more)["items"]
    assert [item["message"]["text"] for item in items] == ["c", "a", "b"]
    assert ids["#random"] in {item["channel"] for item in client("omar").reactions_list()["items"]}
    assert ids["#random"] not in {item["channel"] for item in bot.reactions_list(user=ids["omar"])["items"]}
    refused("user_not_found", bot.reactions_list, user="omar")


def test_member_emails_follow_every_arrival_and_departure(world, client, ids, room):
    """They are kept up step by step, and each message's `recipients` come from them."""
    clients = {name: client(name) for name in ("priya", "omar", "dana", "yuki")} | {"agent": client()}
    members, chance = ["agent", "priya"], random.Random(1)
    for _ in range(40):
        name = chance.choice(list(clients))
        if name in members:
            clients[name].conversations_leave(channel=room)
            members.remove(name)
            continue
        if members and chance.choice([True, False]):
            clients[members[0]].conversations_invite(channel=room, users=ids[name])
        else:
            clients[name].conversations_join(channel=room)
        members.append(name)
        emails = world.eval(f'state.slack.channels.filter(c, c.id == "{room}")[0].member_emails')
        assert emails == [f"{member}@acme.test" for member in members if member != "agent"]
