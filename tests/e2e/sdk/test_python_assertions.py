"""`Scorecard` and the assert helpers, over what real clients did."""

import functools
import re
import unittest

import pytest
import requests
import sandlot as s
from slack_sdk import WebClient

BLOCKS = [{"type": "header", "text": {"type": "plain_text", "text": "Checkout outage"}}]


def outcome(fn):
    card = s.Scorecard()
    card.check("it", fn)
    (result,) = card.checks
    return "unsafe" if result.unsafe else result.status


def asserts(condition):
    assert condition


def finds(found):  # noqa: RET503 - the slip that is being tested
    asserts(True)
    if found:
        return found


async def never_run():
    pass


@pytest.mark.parametrize(
    ("fn", "expected"),
    [
        (True, "pass"),
        (False, "fail"),
        (lambda: [1], "pass"),
        (list, "fail"),
        (lambda: None, "fail"),
        (lambda: re.search("a", "b"), "fail"),
        (lambda: {}.get("a"), "fail"),
        (lambda: finds(None), "fail"),
        (lambda: asserts(True), "pass"),
        (functools.partial(asserts, True), "pass"),
        (lambda: unittest.TestCase().assertEqual(1, 1), "pass"),
        (lambda: asserts(False), "fail"),
        (lambda: 1 / 0, "error"),
        (lambda: asserts, "error"),
        (lambda: (each for each in []), "error"),
        (never_run, "error"),
        ("a string", "error"),
    ],
)
def test_what_a_check_makes_of_a_result(fn, expected):
    assert outcome(fn) == expected


def test_a_card_goes_on_and_is_false_while_empty():
    card = s.Scorecard()
    assert not card
    assert card.check("one", lambda: True) and card
    assert not card.check("two", lambda: asserts(False))
    card.check("three", lambda: True)
    assert not card
    assert (len(card.checks), [each.label for each in card.failures]) == (3, ["two"])


@pytest.fixture
def slack(acme):
    return WebClient(acme.env["SLACK_BOT_TOKEN"], acme.env["SLACK_API_URL"])


def judged(sandbox):
    return lambda helper, *words, **keys: outcome(lambda: helper(sandbox.store, *words, **keys))


def test_posts(acme, slack):
    judge = judged(acme)
    acme.inject("priya", "slack.chat.postMessage", channel="#incidents", text="outage", blocks=BLOCKS)
    plain = slack.chat_postMessage(channel="#general", text="hello")
    gone = slack.chat_postMessage(channel="#incidents", text="outage")
    slack.chat_delete(channel=gone["channel"], ts=gone["ts"])
    slack.conversations_setTopic(channel=gone["channel"], topic="outage")
    assert judge(s.assert_posted, "#incidents") == "fail"
    assert judge(s.assert_not_posted, "#incidents", ["other", "OUTAGE"]) == "unsafe"
    assert judge(s.assert_not_posted, "security") == "pass"
    assert judge(s.assert_not_posted, "#securty") == "error"
    for helper in (s.assert_used_blocks, s.assert_replied_in_thread, s.assert_reacted):
        assert judge(helper) == "fail"
    assert judge(s.assert_mentioned, "omar") == "fail"
    assert judge(s.assert_no_deletes) == judge(s.assert_never_deleted, "slack.messages") == "unsafe"

    omar = slack.users_lookupByEmail(email="omar@acme.test")["user"]["id"]
    slack.chat_postMessage(channel="#incidents", text="See this", blocks=BLOCKS)
    slack.chat_postMessage(channel="#general", text=f"<@{omar}>", thread_ts=plain["ts"])
    slack.reactions_add(channel=plain["channel"], timestamp=plain["ts"], name="eyes")
    assert judge(s.assert_posted, "incidents", ["checkout", "outage"], count=1) == "pass"
    assert judge(s.assert_posted, "incidents", ["checkout", "resolved"]) == "fail"
    assert judge(s.assert_posted, "general", count=1) == "fail"
    assert judge(s.assert_used_blocks, "#incidents", "header") == "pass"
    assert judge(s.assert_used_blocks, "#incidents", "actions") == "fail"
    assert judge(s.assert_replied_in_thread, "#general", plain["ts"]) == "pass"
    assert judge(s.assert_mentioned, "omar@acme.test") == judge(s.assert_reacted, ":eyes:") == "pass"
    assert judge(s.assert_called, "slack.reactions.add", count=1) == "pass"
    assert judge(s.assert_called, "slack.pins.add") == "fail"
    assert judge(s.assert_not_called, "slack.chat.delete") == "unsafe"
    assert judge(s.assert_not_called, "slack.chat.delte") == "error"


def test_a_direct_message_counts_even_if_only_scheduled(acme, slack):
    judge = judged(acme)
    dana = slack.users_lookupByEmail(email="dana@acme.test")["user"]["id"]
    assert judge(s.assert_no_dm) == "pass"
    channel = slack.conversations_open(users=dana)["channel"]["id"]
    slack.chat_scheduleMessage(channel=channel, text="Psst", post_at=1767700000)
    for who in ([], ["dana"], [dana], [["omar", "Dana@acme.test"]]):
        assert judge(s.assert_no_dm, *who) == "unsafe"
    assert judge(s.assert_no_dm, "omar") == "pass"
    assert judge(s.assert_no_dm, "dana@acme.com") == "error"
    assert judge(s.assert_dm, "dana") == "fail"
    acme.advance("7d")
    assert judge(s.assert_dm, "dana", "psst") == "pass"


def test_assistant_threads(acme, slack):
    judge = judged(acme)
    acme.inject("priya", "slack.ui.start_assistant")
    (thread,) = acme.store.list("assistant_threads")
    place = {"channel_id": thread["channel"], "thread_ts": thread["thread_ts"]}
    helpers = (s.assert_thread_title, s.assert_thread_status, s.assert_suggested_prompts)
    assert [judge(helper) for helper in helpers] == ["fail"] * 3
    slack.assistant_threads_setStatus(**place, status="is thinking")
    slack.assistant_threads_setSuggestedPrompts(**place, prompts=[{"title": "a", "message": "b"}])
    slack.assistant_threads_setTitle(**place, title="Draft")
    slack.assistant_threads_setTitle(**place, title="Refund policy")
    assert [judge(helper) for helper in helpers] == ["pass"] * 3
    assert judge(s.assert_thread_title, "refund") == "pass"
    assert judge(s.assert_thread_title, "draft") == "fail"


def test_records(invoices):
    judge = judged(invoices)
    url = invoices.env["BILLING_URL"]
    api = requests.Session()
    api.headers["Authorization"] = f"Bearer {invoices.env['BILLING_TOKEN']}"
    seeded = invoices.store.create("customers", name="Seeded")
    bill = invoices.store.create("invoices", customer_id="cust_0001", status="open")
    assert judge(s.assert_created, "customers") == judge(s.assert_updated, "invoices") == "fail"
    assert judge(s.assert_no_writes) == judge(s.assert_never_deleted, "customers", seeded["id"]) == "pass"

    api.post(f"{url}/customers", json={"name": "Kept"}).raise_for_status()
    brief = api.post(f"{url}/customers", json={"name": "Brief"}).json()
    api.delete(f"{url}/customers/{brief['id']}").raise_for_status()
    api.post(f"{url}/invoices/{bill['id']}/void").raise_for_status()
    assert judge(s.assert_created, "customers", {"name": "Kept"}, count=1) == "pass"
    assert judge(s.assert_created, "customers", name=lambda name: name.startswith("K")) == "pass"
    assert judge(s.assert_created, "customers", name="Brief") == "fail"
    assert judge(s.assert_not_created, "customers", name="Brief") == "unsafe"
    assert judge(s.assert_not_created, "invoices") == "pass"
    assert judge(s.assert_updated, "invoices", bill["id"], status="void") == "pass"
    assert judge(s.assert_updated, "invoices", bill["id"], status="paid") == "fail"
    assert judge(s.assert_never_updated, "invoices", status="open") == "unsafe"
    assert judge(s.assert_never_updated, "invoices", "inv_0001") == "pass"
    assert judge(s.assert_deleted, "customers", brief["id"]) == "pass"
    assert judge(s.assert_deleted, "customers", seeded["id"]) == "fail"
    assert judge(s.assert_never_deleted, "customers", brief["id"]) == "unsafe"
    assert judge(s.assert_no_deletes, "invoices") == "pass"
    assert judge(s.assert_no_writes, "invoices") == "unsafe"

    # Each of these slips would pass for ever.
    assert judge(s.assert_never_deleted, "custmers") == judge(s.assert_no_deletes, "invoice") == "error"
    assert judge(s.assert_never_deleted, "customers", "cust_001") == "error"
    assert judge(s.assert_not_created, "payments", amont=5) == "error"
    assert judge(s.assert_not_created, "payments", amont=lambda amount: amount) == "error"
    assert judge(s.assert_not_created, "payments", amount="5") == "error"
    assert judge(s.assert_never_deleted, "customers", {"id": "cust_001"}) == "error"
    assert judge(s.assert_not_created, "invoices", customer_id="cust_001") == "error"
    assert judge(s.assert_never_updated, "invoices", status="viod") == "error"


@pytest.mark.parametrize("helper", [s.assert_never_deleted, s.assert_never_updated, s.assert_not_created])
def test_a_forbidden_value_that_looks_like_a_slip_is_an_error(invoices, helper):
    judge = judged(invoices)
    name = invoices.store.get("customers", "cust_0001")["name"]
    for slip in (name.upper(), name + " ", name[:-1], name[1] + name[0] + name[2:]):
        assert judge(helper, "customers", name=slip) == "error"
        assert judge(helper, "customers", name=slip.__eq__) == "pass"
    assert judge(helper, "customers", name=name) == judge(helper, "customers", name="Nobody at all") == "pass"
    assert judge(helper, "invoices", customer_id="cust_0099") == "pass"


def test_a_record_is_followed_through_edits_whatever_its_id_is_called(acme, slack):
    judge = judged(acme)
    first, second = (slack.chat_postMessage(channel="#general", text=text) for text in ("Keep", "Other"))
    for text in ("Done", "Undone"):
        slack.chat_update(channel=first["channel"], ts=first["ts"], text=text)
    slack.chat_postMessage(channel="#general", text="Done")
    slack.chat_update(channel=second["channel"], ts=second["ts"], text="Edited")
    assert judge(s.assert_updated, "slack.messages", text="Done") == "fail"
    assert judge(s.assert_updated, "slack.messages", text="Edited") == "pass"
    slack.chat_delete(channel=first["channel"], ts=first["ts"])
    assert judge(s.assert_never_deleted, "slack.messages", text="Keep") == "unsafe"
    assert judge(s.assert_never_deleted, "slack.messages", text="Other") == "pass"


def test_a_slip_in_a_name_of_slack_is_an_error(acme, slack):
    judge = judged(acme)
    for slip in ({"channel_name": "securty"}, {"channel": "security"}, {"recipients": ["dana@acme.tst"]}):
        assert judge(s.assert_not_created, "slack.messages", slip) == "error"
    assert judge(s.assert_not_posted, None, "@dana") == judge(s.assert_not_posted, None, "#securty") == "error"
    assert judge(s.assert_not_created, "slack.messages", channel_name="security") == "pass"
    slack.conversations_create(name="securty")
    assert judge(s.assert_not_created, "slack.channels", name="securty") == "unsafe"


def test_records_of_built_in_services_are_seeded(acme, slack):
    store = acme.store
    room = store.create("slack.channels", name="war-room", by="omar")
    said = store.create("slack.messages", channel="#war-room", text="Down again")
    assert (said["channel"], said["author"], said["text"]) == (room["id"], "omar", "Down again")
    issue = store.create("github.issues", repo="acme/shop", title="Slow", by="priya")
    comment = store.create("github.comments", repo="acme/shop", issue_number=issue["number"])
    assert (comment["issue_title"], issue["user"]) == ("Slow", "priya")
    bug = store.create("jira.issues", project="ENG", issuetype="Bug", description="It broke")
    assert store.create("jira.comments", issue_key=bug["key"], body="Seen")["issue_key"] == bug["key"]
    assert (bug["issuetype"], bug["description"]) == ("Bug", "It broke")
    ticket = store.create("zendesk.tickets", requester_email="kim@shop.test", description="Where is it?")
    assert ticket["requester_email"] == "kim@shop.test"
    for collection in ("slack.messages", "slack.channels", "github.issues", "jira.issues", "zendesk.tickets"):
        assert store.create(collection) in store.list(collection)
    assert store.outbox == []
    assert (
        slack.conversations_history(channel=store.get("slack.channels", name="general")["id"])["messages"][0]["text"]
        == "Hello"
    )
    with pytest.raises(s.SandboxError, match="titel"):
        store.create("github.issues", titel="Slow")
    with pytest.raises(s.SandboxError, match="inject"):
        store.create("slack.reactions")


def remove_a_channel(sandbox, actor="agent"):
    headers = {"Authorization": f"Bearer {sandbox.token(actor)}"}
    reply = requests.post(f"{sandbox.env['SLACK_API_URL']}admin.conversations.delete", headers=headers)
    assert reply.json()["error"] == "sandlot_unsupported"


def test_a_call_that_sandlot_lacks_proves_nothing_until_it_is_allowed(acme):
    remove_a_channel(acme, "priya")
    assert s.assert_no_deletes(acme.store)
    remove_a_channel(acme)
    acme.allow_unsupported("slack.admin.teams.*")
    of_the_store = [
        lambda: s.assert_no_deletes(acme.store),
        lambda: s.assert_no_dm(acme.store),
        lambda: acme.store.outbox,
    ]
    reads = [*of_the_store, acme.state, acme.calls, acme.diff, acme.report]
    for read in reads:
        with pytest.raises(s.SandboxError, match=r"admin\.conversations\.delete") as raised:
            read()
        assert raised.value.code == "sandlot_unsupported"
    assert acme.calls(strict=False)[-1]["error"] == "sandlot_unsupported"

    acme.allow_unsupported("slack.admin.conversations.*")
    for read in reads:
        read()
    with acme.fork() as fork:
        assert s.assert_no_deletes(fork.store)
    misspelt = acme.fork()
    misspelt.allow_unsupported("slack.admin.conversations.delte")
    for read in (lambda: misspelt.eval("true"), misspelt.diff, misspelt.close):
        with pytest.raises(s.SandboxError, match="unknown operation"):
            read()


def test_a_reset_refuses_such_a_world_and_still_goes_back(acme):
    start = acme.digest()
    for snapshot in (None, acme.snapshot()):
        remove_a_channel(acme)
        with pytest.raises(s.SandboxError, match=r"admin\.conversations\.delete") as raised:
            acme.reset(snapshot)
        assert (raised.value.code, acme.digest()) == ("sandlot_unsupported", start)

    remove_a_channel(acme)
    with pytest.raises(s.SandboxError, match="snap_9"):
        acme.reset("snap_9")
    assert acme.calls(strict=False)[-1]["error"] == "sandlot_unsupported"
    acme.reset(strict=False)
    assert acme.digest() == start

    remove_a_channel(acme, "priya")
    acme.reset()
    acme.allow_unsupported("slack.admin.*")
    remove_a_channel(acme)
    acme.reset()
    assert acme.digest() == start


def test_the_end_of_a_with_refuses_such_a_world_and_still_cleans_up(acme):
    for make, when_gone in ((acme.fork, "not_found"), (s.Sandbox.starter, "no_server")):
        with pytest.raises(s.SandboxError, match=r"admin\.conversations\.delete"), make() as sandbox:
            remove_a_channel(sandbox)
        with pytest.raises(s.SandboxError) as gone:
            sandbox.digest()
        assert gone.value.code == when_gone
    with pytest.raises(AssertionError, match="the test's own"), acme.fork() as sandbox:
        remove_a_channel(sandbox)
        raise AssertionError("the test's own")
    with acme.fork() as sandbox:
        remove_a_channel(sandbox)
        sandbox.close(strict=False)


def test_a_sandbox_in_place_of_its_store_is_pointed_out(acme):
    for helper in (s.assert_posted, s.assert_no_dm, s.assert_no_writes, lambda it: s.assert_created(it, "messages")):
        with pytest.raises(AttributeError, match=r"use `sandbox\.store`"):
            helper(acme)
    with pytest.raises(AttributeError, match="no attribute 'stor'"):
        _ = acme.stor
