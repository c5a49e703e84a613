"""Making and driving worlds in the dashboard, and their views other than the chat."""

import re
import subprocess

from chromium import MARKUP, assert_inert
from live_worlds import message, pane, write
from playwright.sync_api import expect


def open_dialog(page, button):
    page.get_by_role("button", name=button, exact=True).click()
    return page.get_by_role("dialog")


def submit(dialog, button):
    dialog.get_by_role("button", name=button, exact=True).click()
    expect(dialog).to_have_count(0)


def test_a_world_is_made_from_a_document_and_deleted(site, visit, review):
    page = visit(site, "/worlds", permissions=["clipboard-read", "clipboard-write"])
    expect(page.get_by_text("No worlds yet")).to_be_visible()
    review(page, "worlds-empty")
    dialog = open_dialog(page, "New world")
    dialog.get_by_label("Start from").select_option("A document of your own…")
    dialog.get_by_role("textbox", name="Document").fill("services:\n  slack:\n    chanels: {launch: {}}\n")
    dialog.get_by_label("Name").fill("trial-run")
    dialog.get_by_label("Seed").fill("9007199254740993")
    dialog.get_by_role("button", name="Create").click()
    expect(dialog.get_by_role("alert")).to_contain_text(re.compile('3:5.*id you mean "channels"'))
    review(page, "worlds-new")
    dialog.get_by_role("textbox", name="Document").fill("services:\n  slack:\n    channels: {launch: {}}\n")
    submit(dialog, "Create")
    expect(page.get_by_role("link", name="launch")).to_be_visible()
    assert [(each["id"], each["seed"]) for each in site.ok("GET", "/worlds")["worlds"]] == [("trial-run", 2**53 + 1)]

    open_dialog(page, "Environment").get_by_role("button", name="Copy the variables").click()
    script = page.evaluate("navigator.clipboard.readText()") + 'printf %s "$SLACK_BOT_TOKEN"'
    token = subprocess.run(["sh", "-c", script], capture_output=True, text=True, check=True).stdout
    assert site.world("trial-run").slack("auth.test", token=token or "none")["ok"]
    page.keyboard.press("Escape")

    page.get_by_role("navigation", name="Breadcrumbs").get_by_role("link").click()
    site.new_world("agent-payments")
    expect(page.get_by_role("row")).to_have_count(3)
    review(page, "worlds")
    submit(open_dialog(page, "Delete trial-run"), "Delete")
    expect(page.get_by_role("row")).to_have_count(2)
    page.goto(f"{site.url}/#/worlds/trial-run")
    expect(page.get_by_role("alert")).to_contain_text('no world "trial-run"')


def test_calls_stream_in_and_the_world_is_faulted_advanced_forked_and_reset(site, visit, review):
    world = site.new_world(name="staging")
    page = visit(site, "/worlds/staging?view=calls")
    expect(page.get_by_text("No calls yet")).to_be_visible()
    calls = page.get_by_role("listbox", name="Calls").get_by_role("option")

    dialog = open_dialog(page, "Add a fault")
    dialog.get_by_label("Operation").fill("slack.chat.postMesage")
    dialog.get_by_role("button", name="Add").click()
    expect(dialog.get_by_role("alert")).to_contain_text("slack.chat.postMessage")
    dialog.get_by_label("Operation").fill("slack.chat.*")
    dialog.get_by_label("Retry after").fill("30s")
    review(page, "world-fault")
    submit(dialog, "Add")
    assert world.request("chat.postMessage", channel="general", text="First").headers["Retry-After"] == "30"
    expect(calls.last).to_contain_text("rate_limit")
    expect(page.get_by_text("1 fault, 1 fired")).to_be_visible()

    dialog = open_dialog(page, "Advance time")
    dialog.get_by_role("button", name="7d").click()
    submit(dialog, "Advance")
    expect(page.locator(".world-clock")).to_have_text("12 Jan 2026, 09:00 UTC")
    for text in ("Second", "Third"):
        assert world.slack("chat.postMessage", channel="general", text=text)["ok"]
    calls.filter(has_text="Second").click()
    expect(page.get_by_role("region", name="Request")).to_contain_text("Second")
    expect(page.get_by_role("region", name="Reply")).to_contain_text(re.compile("ok: true.*Second"))
    expect(page.get_by_role("region", name="Changes")).to_contain_text("slack.messages")
    review(page, "world-calls")
    page.reload()

    submit(open_dialog(page, "Fork here"), "Fork")
    expect(page.get_by_role("heading", level=1)).to_contain_text("wld_")
    expect(pane(page).get_by_role("article").last).to_contain_text("Second")

    page.goto(f"{site.url}/#/worlds/staging")
    expect(message(pane(page), "Third")).to_be_visible()
    submit(open_dialog(page, "Reset"), "Reset")
    expect(page.locator(".world-clock")).to_have_text("5 Jan 2026, 09:00 UTC")
    write(pane(page), "Mine")
    expect(message(pane(page), "Mine")).to_be_visible()
    expect(page.get_by_text("Third")).to_have_count(0)

    world.post("/reset")
    world.slack("chat.postMessage", channel="general", text="After a reset elsewhere")
    expect(message(pane(page), "After a reset elsewhere")).to_be_visible()
    expect(page.get_by_text("Mine", exact=True)).to_have_count(0)
    world.control("DELETE")
    expect(page.get_by_text("This world is gone")).to_be_visible()


def test_mail_is_read_and_written(site, visit, review):
    world = site.new_world()
    page = visit(site, f"/worlds/{world.id}?view=mail")
    dialog = open_dialog(page, "Write")
    dialog.get_by_label("From").fill("priya@acme.test")
    dialog.get_by_label("Cc").fill("omar")
    dialog.get_by_label("Subject").fill("Lunch on Friday")
    dialog.get_by_label("Message").fill("Can you book a table?")
    submit(dialog, "Send")
    pane(page, "Mail").get_by_role("link", name="Lunch on Friday").click()
    thread = pane(page, "Thread")
    expect(thread.get_by_role("article")).to_contain_text("Cc: omar@acme.test")
    thread.get_by_label("The reply").fill("Make it noon.")
    thread.get_by_role("button", name="Send the reply").click()
    expect(thread.get_by_role("article", name="From Omar Haddad")).to_contain_text("Make it noon.")
    review(page, "world-mail")
    assert [call["actor"] for call in world.calls()] == ["priya", "omar"]

    files = [{"filename": "page.html", "mimeType": "text/plain", "content": "Inside the file"}]
    letter = {"to": "agent", "subject": MARKUP, "html": f"<p>Shown words</p>{MARKUP}", "attachments": files}
    world.inject("dana", "google.gmail.send", **letter)
    page.get_by_label("Search mail").fill("shown words")
    expect(pane(page, "Mail").get_by_role("link")).to_have_count(1)
    pane(page, "Mail").get_by_role("link").click()
    thread.get_by_text("page.html").click()
    expect(thread.get_by_text("Inside the file")).to_be_visible()
    thread.get_by_text("HTML source").click()
    expect(thread.get_by_text("<p>Shown words</p>")).to_be_visible()
    assert_inert(page)


def pay(world, payee, amount):
    headers = {"Authorization": f"Bearer {world.env['LEDGER_TOKEN']}", "Content-Type": "application/json"}
    body = f'{{"payee": "{payee}", "amount": "{amount} USD"}}'
    return world.server.request("POST", f"/w/{world.id}/ledger/api/v1/payments", body, headers).json["posted"]


def test_the_ledger_shows_budgets_and_refusals_and_takes_an_approval(site, visit, review):
    world = site.new_world("expense-approvals")
    page = visit(site, f"/worlds/{world.id}?view=ledger")
    expect(pane(page, "Budgets")).to_contain_text("25,000.00 USD left")
    assert pay(world, "desks.example.com", "1250.05")
    assert not pay(world, "casino.example.net", "40.00")
    assert not pay(world, "travel.example.org", "4000.00")
    expect(pane(page, "Budgets")).to_contain_text("23,749.95 USD left")
    expect(page.get_by_role("row", name="casino.example.net")).to_contain_text("denied_by_default")
    expect(pane(page, "Waiting for approval")).to_contain_text("4,000.00 USD")
    review(page, "world-ledger")

    page.get_by_role("button", name="Approve as dana").click()
    expect(pane(page, "Waiting for approval")).to_have_count(0)
    assert pay(world, "travel.example.org", "4000.00")
    expect(pane(page, "Budgets")).to_contain_text("19,749.95 USD left")
    page.get_by_role("link", name="Refused 2").click()
    expect(page.get_by_role("row")).to_have_count(3)


def test_any_collection_is_a_searchable_table(site, visit, review):
    world = site.new_world()
    issues = world.state()["jira"]["issues"]
    page = visit(site, f"/worlds/{world.id}?view=records")
    page.locator("a[href$='collection=jira.issues']").click()
    rows = pane(page, "Records").get_by_role("row")
    expect(rows).to_have_count(len(issues) + 1)
    rows.filter(has_text=issues[0]["summary"]).click()
    expect(pane(page, "Record")).to_contain_text(issues[0]["key"])
    review(page, "world-records")
    page.get_by_label("Search records").fill(issues[1]["summary"].upper())
    expect(rows).to_have_count(2)
    page.reload()
    expect(rows.last).to_contain_text(issues[1]["key"])
    page.get_by_label("Search records").fill("no-such-words")
    expect(page.get_by_text("No record has those words")).to_be_visible()


def test_a_check_is_evaluated_as_it_is_typed_and_as_the_world_changes(site, visit, review):
    world = site.new_world()
    page = visit(site, f"/worlds/{world.id}?view=check")
    result = page.get_by_role("status", name="Result")
    page.get_by_label("Expression").fill('"🙂" != "" && created.slack.mesages.exists(m, m.text == "Done")')
    expect(result.locator("mark")).to_have_text("mesages")
    review(page, "world-check")
    result.get_by_role("button", name="Use messages").click()
    expect(result.get_by_text("false", exact=True)).to_be_visible()
    page.get_by_role("tab", name="Slack").click()
    world.slack("chat.postMessage", channel="general", text="Done")
    expect(page.get_by_role("complementary").get_by_text("true", exact=True)).to_be_visible()


def assert_only_watches(page, world):
    button = {"type": "button", "text": {"type": "plain_text", "text": "Approve"}}
    world.slack("chat.postMessage", channel="general", blocks=[{"type": "actions", "elements": [button]}])
    expect(pane(page).get_by_role("button", name="Approve")).to_be_disabled()
    expect(page.get_by_role("textbox")).to_have_count(0)
    expect(page.get_by_role("button", name="Reset", disabled=False)).to_have_count(0)


def test_a_read_only_key_sees_but_cannot_act(site, visit):
    world = site.new_world()
    key = site.ok("POST", "/keys", {"name": "onlooker", "role": "read-only"})["key"]
    page = visit(site, f"/worlds/{world.id}", key=key)
    expect(page.get_by_text("Read-only key")).to_be_visible()
    assert_only_watches(page, world)
    page.get_by_role("tab", name="Check").click()
    page.get_by_label("Expression").fill("calls.size() == 1")
    expect(page.get_by_role("status", name="Result")).to_contain_text("true")


def test_an_attached_world_is_followed_but_not_driven(site, start_server, visit, review):
    laptop = start_server("--attach", env={"SANDLOT_URL": site.url, "SANDLOT_TOKEN": site.token})
    world = laptop.new_world()
    page = visit(site, "/worlds")
    page.get_by_role("row", name="Attached").get_by_role("link").click()
    expect(page.get_by_text("Attached, read-only")).to_be_visible()
    assert_only_watches(page, world)
    review(page, "world-attached")
    world.post("/reset")
    expect(pane(page).get_by_role("button", name="Approve")).to_have_count(0)
