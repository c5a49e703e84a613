"""Channels, direct messages and their members."""

import pytest


def names(page):
    return {channel["name"] for channel in page["channels"]}


def newest(client, channel):
    return client.conversations_history(channel=channel, limit=1)["messages"][0]


def test_the_list_is_public_channels_unless_asked(bot, refused):
    public = names(bot.conversations_list())
    assert {"general", "incidents", "random", "holiday-sale"} <= public
    assert public - names(bot.conversations_list(exclude_archived=True)) == {"holiday-sale"}
    assert names(bot.conversations_list(types=["public_channel", "private_channel"])) - public == {"security"}
    assert bot.conversations_list(types="im,mpim")["channels"] == []
    refused("invalid_types", bot.conversations_list, types="public")
    refused("invalid_limit", bot.conversations_list, limit=1001)
    refused("invalid_cursor", bot.conversations_list, cursor="nonsense")


def test_the_list_pages(bot):
    pages = [page.data for page in bot.conversations_list(limit=3)]
    assert [len(page["channels"]) for page in pages] == [3, 3, 1]
    assert [channel for page in pages for channel in page["channels"]] == bot.conversations_list()["channels"]
    assert pages[-1]["response_metadata"]["next_cursor"] == ""


def test_each_type_has_its_own_scopes(client, ids, refused):
    narrow = client(scopes=["channels:read", "channels:manage"])
    for needed, method, args in [
        ("groups:read", narrow.conversations_list, {"types": "public_channel,private_channel"}),
        ("groups:read", narrow.conversations_info, {"channel": ids["#security"]}),
        ("groups:read", narrow.conversations_members, {"channel": ids["#security"]}),
        ("groups:write", narrow.conversations_create, {"name": "x", "is_private": True}),
        ("im:write", narrow.conversations_open, {"users": ids["omar"]}),
        ("mpim:write", narrow.conversations_open, {"users": [ids["omar"], ids["dana"]]}),
        ("channels:join", narrow.conversations_join, {"channel": ids["#random"]}),
    ]:
        assert refused("missing_scope", method, **args)["needed"] == needed


def test_info_and_members(bot, ids, refused):
    plain = bot.conversations_info(channel=ids["#random"])["channel"]
    assert (plain["name"], plain["is_member"], "num_members" in plain) == ("random", False, False)
    full = bot.conversations_info(channel=ids["#security"], include_num_members=True, include_locale=True)["channel"]
    assert (full["is_private"], full["num_members"], full["locale"]) == (True, 4, "en-US")
    pages = [page["members"] for page in bot.conversations_members(channel=ids["#security"], limit=3)]
    assert [len(page) for page in pages] == [3, 1]
    assert {*pages[0], *pages[1]} == {ids[name] for name in ("yuki", "marcus", "omar", "agent")}
    for method in (bot.conversations_info, bot.conversations_members):
        refused("channel_not_found", method, channel=ids["#exec"])
        refused("channel_not_found", method, channel="general")


def test_create(bot, client, ids, refused):
    channel = bot.conversations_create(name="war-room_障害", is_private=True)["channel"]
    assert bot.conversations_info(channel=channel["id"])["channel"] == channel | {"last_read": "0000000000.000000"}
    assert bot.conversations_members(channel=channel["id"])["members"] == [ids["agent"]]
    refused("channel_not_found", client("dana").conversations_info, channel=channel["id"])
    refused("last_member", bot.conversations_leave, channel=channel["id"])


@pytest.mark.parametrize(
    ("name", "code"),
    [
        ("exec", "name_taken"),
        ("holiday-sale", "name_taken"),
        ("Outage", "invalid_name_specials"),
        ("two words", "invalid_name_specials"),
        ("#outage", "invalid_name_specials"),
        ("-_-", "invalid_name_punctuation"),
        ("a" * 81, "invalid_name_maxlength"),
        ("", "invalid_name_required"),
    ],
)
def test_channel_names(bot, refused, name, code):
    refused(code, bot.conversations_create, name=name)


def test_a_reopened_direct_message_is_the_same(bot, client, ids, refused):
    refused("channel_not_found", bot.conversations_open, users=ids["omar"], prevent_creation=True)
    first = bot.conversations_open(users=ids["omar"])
    assert "already_open" not in first.data
    again = client("omar").conversations_open(users=ids["agent"], return_im=True)
    assert again["already_open"]
    assert (again["channel"]["id"], again["channel"]["user"]) == (first["channel"]["id"], ids["agent"])
    assert bot.conversations_open(channel=first["channel"]["id"])["channel"] == first["channel"]
    assert [channel["user"] for channel in bot.conversations_list(types="im")["channels"]] == [ids["omar"]]
    refused("method_not_supported_for_channel_type", bot.conversations_open, channel=ids["#general"])
    refused("method_not_supported_for_channel_type", bot.conversations_archive, channel=first["channel"]["id"])
    refused("user_not_found", bot.conversations_open, users="omar")
    refused("user_disabled", bot.conversations_open, users=ids["walt"])


def test_group_direct_messages(bot, ids, record, refused):
    group = bot.conversations_open(users=[ids["omar"], ids["dana"]])["channel"]
    assert (group["is_mpim"], group["name"]) == (True, "mpdm-agent--omar--dana-1")
    assert bot.conversations_open(users=[ids["dana"], ids["agent"], ids["omar"]])["channel"]["id"] == group["id"]
    message = record(bot.chat_postMessage(channel=group["id"], text="x")["ts"])
    assert (message["is_dm"], message["channel_name"]) == (True, "")
    assert message["recipients"] == ["omar@acme.test", "dana@acme.test"]
    crowd = [ids[name] for name in ("dana", "omar", "priya", "marcus", "ingrid", "yuki", "tomas", "chloe", "felix")]
    refused("too_many_users", bot.conversations_open, users=crowd)


def test_join_and_leave(bot, client, ids, refused, last_changes):
    random = ids["#random"]
    assert bot.conversations_join(channel=random)["channel"]["is_member"]
    assert last_changes() == [("slack.channels", "updated", False), ("slack.messages", "created", True)]
    assert newest(bot, random)["text"] == f"<@{ids['agent']}> has joined the channel"
    assert bot.conversations_join(channel=random)["warning"] == "already_in_channel"
    bot.conversations_leave(channel=random)
    assert newest(client("priya"), random)["subtype"] == "channel_leave"
    assert bot.conversations_leave(channel=random)["not_in_channel"]
    refused("not_in_channel", bot.chat_postMessage, channel=random, text="x")
    refused("cant_leave_general", bot.conversations_leave, channel=ids["#general"])
    refused("channel_not_found", bot.conversations_join, channel=ids["#exec"])
    refused("method_not_supported_for_channel_type", bot.conversations_join, channel=ids["#security"])
    refused("is_archived", bot.conversations_join, channel=ids["#holiday-sale"])


def test_an_invitation_is_for_all_or_none_unless_forced(bot, ids, room, refused):
    response = refused(
        "user_not_found", bot.conversations_invite, channel=room, users=[ids["omar"], "U0X", ids["agent"]]
    )
    assert [(e["user"], e["error"]) for e in response["errors"]] == [
        ("U0X", "user_not_found"),
        (ids["agent"], "cant_invite_self"),
    ]
    refused("already_in_channel", bot.conversations_invite, channel=room, users=ids["priya"])
    refused("cant_invite", bot.conversations_invite, channel=room, users=ids["walt"])
    refused("not_in_channel", bot.conversations_invite, channel=ids["#random"], users=ids["ingrid"])
    bot.conversations_invite(channel=room, users=["U0X", ids["omar"], ids["omar"]], force=True)
    assert sorted(bot.conversations_members(channel=room)["members"]) == sorted(
        ids[name] for name in ("agent", "priya", "omar")
    )
    assert (newest(bot, room)["user"], newest(bot, room)["inviter"]) == (ids["omar"], ids["agent"])


def test_archive(bot, ids, room, refused):
    ts = bot.chat_postMessage(channel=room, text="x")["ts"]
    bot.conversations_archive(channel=room)
    assert bot.conversations_info(channel=room)["channel"]["is_archived"]
    assert newest(bot, room)["subtype"] == "channel_archive"
    refused("already_archived", bot.conversations_archive, channel=room)
    refused("is_archived", bot.conversations_setTopic, channel=room, topic="x")
    refused("is_archived", bot.reactions_add, channel=room, timestamp=ts, name="eyes")
    refused("is_inactive", bot.chat_update, channel=room, ts=ts, text="y")
    refused("cant_archive_general", bot.conversations_archive, channel=ids["#general"])
    refused("not_in_channel", bot.conversations_archive, channel=ids["#random"])


def test_set_topic(bot, world, ids, room, refused):
    bot.conversations_setTopic(channel=room, topic="Checkout is down")
    topic = bot.conversations_info(channel=room)["channel"]["topic"]
    assert topic == {"value": "Checkout is down", "creator": ids["agent"], "last_set": 1767603600}
    assert (newest(bot, room)["subtype"], newest(bot, room)["topic"]) == ("channel_topic", "Checkout is down")
    assert world.eval("state.slack.channels.filter(c, c.all_text.contains('is down')).map(c, c.name)") == ["room"]
    refused("too_long", bot.conversations_setTopic, channel=room, topic="x" * 251)
    refused("not_in_channel", bot.conversations_setTopic, channel=ids["#random"], topic="x")


def test_members_page_in_the_order_of_their_ids(bot, ids):
    everyone = bot.conversations_members(channel=ids["#general"])["members"]
    pages = [page["members"] for page in bot.conversations_members(channel=ids["#general"], limit=5)]
    assert pages == [everyone[:5], everyone[5:10], everyone[10:]]
    assert everyone == sorted(everyone)


def test_the_addresses_of_a_channel_follow_its_members(bot, client, world, ids):
    channel = bot.conversations_create(name="plans")["channel"]["id"]

    def mailboxes():
        addresses = world.eval('state.slack.channels.filter(c, c.name == "plans")[0].member_emails')
        return [address.split("@")[0] for address in addresses]

    bot.conversations_invite(channel=channel, users=[ids["omar"], ids["priya"], ids["ravi"]])
    assert mailboxes() == ["omar", "priya", "ravi"]
    for leaving, rest in [(client("priya"), ["omar", "ravi"]), (bot, ["omar", "ravi"]), (client("ravi"), ["omar"])]:
        leaving.conversations_leave(channel=channel)
        assert mailboxes() == rest


def test_a_message_takes_fifty_different_emoji(bot, client, ids, refused):
    item = {"channel": ids["#general"], "timestamp": bot.chat_postMessage(channel="#general", text="Vote")["ts"]}
    voters = [bot, client("omar"), client("priya")]
    for number in range(50):
        voters[number % 3].reactions_add(**item, name=f"e{number}")
    refused("too_many_emoji", bot.reactions_add, **item, name="e50")
    bot.reactions_add(**item, name="e1")
    assert [each["count"] for each in bot.reactions_get(**item)["message"]["reactions"]] == [1, 2, *[1] * 48]
