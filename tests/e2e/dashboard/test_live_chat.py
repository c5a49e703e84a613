"""Slack in a live world: talking to a Bolt app, and how what it writes is shown."""

from chromium import MARKUP, assert_inert
from live_worlds import BOT_WORLD, chat_of, message, pane, running_bot, talk_to_bot, use_tool, write
from playwright.sync_api import expect


def last_message(world):
    return world.state()["slack"]["messages"][-1]


def test_a_person_talks_to_a_bolt_app(site, visit, review):
    world = site.new_world(BOT_WORLD, name="staging")
    page = visit(site, chat_of(world))
    chat = pane(page)
    expect(page.get_by_role("button", name="App not connected")).to_be_visible()
    with running_bot(world):
        talk_to_bot(page)
        expect(message(chat, "ship the checkout fix").get_by_role("button", name="eyes 1")).to_be_visible()
        expect(chat.get_by_role("link", name="2 replies").last).to_be_visible()
        expect(chat.get_by_text("412")).to_have_count(0)
        review(page, "world-chat")
        page.get_by_label("Close the thread").click()

        chat.get_by_label("Region").select_option("US")
        expect(message(chat, "Region set to us")).to_contain_text("Only visible to you")

        chat.get_by_role("button", name="Deploy", exact=True).click()
        modal = page.get_by_role("dialog", name="Deploy shop")
        expect(modal.get_by_label("Reason")).to_be_focused()
        page.keyboard.type("Fix")
        modal.get_by_label("Environment").select_option("Production")
        modal.get_by_label("Reviewers").select_option("Omar Haddad")
        modal.get_by_label("Migrate").check()
        modal.get_by_role("button", name="Ship").click()
        expect(modal.get_by_role("alert")).to_have_text("Say a little more")
        review(page, "world-modal")
        modal.get_by_label("Reason").fill("Fix ${{ 1 + 1 }}")
        modal.get_by_label("Reason").press("Enter")
        expect(message(chat, "Fix ${{ 1 + 1 }}: production, 2026-01-06, migrate, @Omar Haddad")).to_be_visible()
        expect(modal).to_have_count(0)

        page.get_by_label("You are").select_option("omar")
        expect(message(chat, "Region set to us")).to_contain_text("Only visible to Priya")
        write(chat, "/status checkout")
        expect(message(chat, "All is well with checkout")).to_contain_text("Only visible to you")
        chat.get_by_role("button", name="Roll back").click()
        page.get_by_role("dialog", name="Roll back?").get_by_role("button", name="Do it").click()
        expect(message(chat, "Rolled back by @Omar Haddad")).to_be_visible()

        page.get_by_role("navigation", name="Conversations").get_by_role("link", name="agent").click()
        write(chat, "Hello <there> & all")
        expect(message(chat, "You said: Hello <there> & all")).to_be_visible()
        chat.get_by_role("link", name="Home").click()
        chat.get_by_role("button", name="Refresh").click()
        expect(chat.get_by_text("Refreshed")).to_be_visible()
    expect(page.get_by_role("button", name="App not connected")).to_be_visible()
    clicks = [(call["actor"], call["args"]["label"]) for call in world.calls() if call["op"] == "slack.ui.click"]
    assert clicks == [("priya", "Region"), ("priya", "Deploy"), ("omar", "Roll back"), ("omar", "Refresh")]


def test_a_person_writes_edits_reacts_and_deletes_with_the_keyboard(site, visit):
    world = site.new_world()
    page = visit(site, chat_of(world))
    chat, keys = pane(page), page.keyboard
    expect(chat.get_by_role("textbox")).to_be_focused()
    keys.type("Ask @om")
    expect(page.get_by_role("option", name="@omar")).to_be_visible()
    keys.press("Enter")
    keys.type("in #incidents, see https://example.com/a_b_c?x=1&y=2")
    keys.press("Enter")
    sent = message(chat, "Ask @Omar Haddad in #incidents")
    expect(sent.get_by_role("link", name="example.com")).to_have_attribute("href", "https://example.com/a_b_c?x=1&y=2")
    assert last_message(world)["mentions"] == ["omar@acme.test"]

    keys.press("ArrowUp")
    expect(chat.get_by_label("Edit the message")).to_be_focused()
    keys.type(" *now*")
    keys.press("Enter")
    expect(sent).to_contain_text("(edited)")
    expect(sent.locator(".slack-text strong")).to_have_text("now")
    assert last_message(world)["mentions"] == ["omar@acme.test"]

    expect(chat.get_by_role("textbox")).to_be_focused()
    sent.focus()
    sent.get_by_label("Add a reaction").press("Enter")
    keys.type("tada")
    keys.press("Enter")
    sent.get_by_role("button", name="tada 1", pressed=True).press("Enter")
    expect(sent.get_by_role("button", name="tada")).to_have_count(0)
    use_tool(sent, "Delete")
    page.get_by_role("dialog").get_by_role("button", name="Delete").click()
    expect(chat.get_by_text("(edited)")).to_have_count(0)

    world.inject("dana", "slack.chat.postMessage", channel="#general", text="Elsewhere")
    expect(page.get_by_role("link", name="general 1")).to_be_visible()
    page.get_by_role("link", name="exec", exact=True).click()
    expect(chat.get_by_text("is not in this conversation")).to_be_visible()


def test_a_command_that_is_refused_or_unheard_says_so(site, visit):
    world = site.new_world({"extends": "acme", "services": {"slack": {"app": {"commands": ["/deploy"]}}}})
    page = visit(site, chat_of(world))
    write(pane(page), "/deplyo shop")
    expect(pane(page).get_by_role("alert")).to_contain_text('did you mean "/deploy"?')
    expect(pane(page).get_by_role("textbox")).to_have_value("/deplyo shop")
    write(pane(page), "/deploy shop")
    expect(page.get_by_text("Nothing will answer until your app connects")).to_be_visible()


def every_block(words, url):
    """One block of each kind that Sandlot accepts, with `words` wherever there is text and `url` for each address."""
    plain = {"type": "plain_text", "text": words[:24]}
    mrkdwn = {"type": "mrkdwn", "text": words}
    image = {"type": "image", "image_url": url, "alt_text": words}
    option = {"text": plain, "value": "1"}
    runs = [{"type": "text", "text": words, "style": {"bold": True}}, {"type": "link", "url": url}]
    line = {"type": "rich_text_section", "elements": runs}
    rich = {"type": "rich_text", "elements": [{"type": "rich_text_list", "style": "ordered", "elements": [line]}]}
    rows = [[{"type": "raw_text", "text": "Name"}], [rich]]
    task = {"type": "task_card", "task_id": "1", "title": words, "status": "complete"}
    card = {"type": "card", "title": plain, "body": mrkdwn, "hero_image": image}
    feedback = {"type": "feedback_buttons", "positive_button": option, "negative_button": option | {"value": "2"}}
    pickers = (
        "datepicker timepicker datetimepicker users_select channels_select multi_conversations_select external_select"
    )
    return [
        {"type": "header", "text": plain},
        {"type": "section", "text": mrkdwn, "accessory": image},
        {"type": "section", "text": {"type": "mrkdwn", "text": f"<{url}|A link> _it_ ~no~\n> A quote\n```a *b*```"}},
        {"type": "context", "elements": [image, mrkdwn]},
        {"type": "divider"},
        image,
        rich,
        {"type": "markdown", "text": f"## Plan\n{words}\n\n- [A link]({url})\n- ![A picture]({url})"},
        {"type": "actions", "elements": [{"type": "button", "text": plain, "url": url}]},
        {"type": "actions", "elements": [{"type": kind} for kind in pickers.split()]},
        {
            "type": "actions",
            "elements": [{"type": kind, "options": [option]} for kind in ("overflow", "radio_buttons")],
        },
        {"type": "context_actions", "elements": [feedback]},
        {"type": "input", "label": plain, "element": {"type": "plain_text_input", "initial_value": words}},
        {"type": "table", "rows": rows},
        {"type": "data_table", "caption": words, "rows": rows},
        {"type": "data_visualization", "title": words, "chart": {"segments": [{"label": "Slice", "value": 41}]}},
        {"type": "video", "title": plain, "alt_text": words, "video_url": url, "thumbnail_url": url},
        {"type": "alert", "level": "warning", "text": mrkdwn},
        {"type": "carousel", "elements": [card, card]},
        {"type": "container", "title": plain, "child_blocks": [{"type": "section", "text": mrkdwn}]},
        {"type": "plan", "title": words, "tasks": [task | {"sources": [{"url": url, "text": "A source"}]}]},
        {"type": "layout", "novel": {"text": "From a newer kind"}},
    ]


def post_everything(world, words, url):
    attachment = {"title": words, "title_link": url, "image_url": url, "color": f"url({url})", "text": words}
    content = {"text": words, "blocks": every_block(words, url), "attachments": [attachment]}
    assert world.slack("chat.postMessage", channel="engineering", username=words[:60], icon_url=url, **content)["ok"]


def test_every_kind_of_block_is_drawn_and_nothing_is_loaded(site, visit, review):
    world = site.new_world()
    post_everything(world, "Checkout is back", "https://pictures.test/never-loaded")
    page = visit(site, chat_of(world))
    shown = message(pane(page), "From a newer kind")
    expect(shown.get_by_role("row", name="Slice 41")).to_be_visible()
    expect(shown.locator("blockquote")).to_have_text("A quote")
    expect(shown.locator("pre")).to_have_text("a *b*")
    expect(shown.get_by_role("link", name="A link")).to_have_count(2)
    expect(shown.locator(".block-unknown")).to_have_text("layout")
    assert not page.evaluate("performance.getEntries().some(({ name }) => name.includes('never-loaded'))")
    review(page, "world-blocks")


def test_markup_stays_text_and_only_web_links_lead_anywhere(site, visit):
    world = site.new_world()
    for url in ("javascript:window.injected=1", "data:text/html,x"):
        post_everything(world, MARKUP, url)
    page = visit(site, chat_of(world))
    expect(message(pane(page), "From a newer kind")).to_be_visible()
    assert_inert(page)
    assert page.locator("main :is(img, iframe, video, script)").count() == 0
    assert page.locator("a:not([href^='#/'])").count() == 0

    use_tool(message(pane(page), "From a newer kind"), "Show the record")
    expect(pane(page, "Record")).to_contain_text("all_text")
    assert_inert(page)
    page.get_by_role("tab", name="Calls").click()
    page.get_by_role("option", name="chat.postMessage").last.click()
    expect(pane(page, "Call")).to_contain_text("slack.messages")
    assert page.locator("#injected, img").count() == 0


def test_a_draft_waits_in_its_conversation(site, visit):
    page = visit(site, chat_of(site.new_world()))
    box = pane(page).get_by_role("textbox")
    box.fill("Half a thought")
    page.get_by_role("link", name="general").click()
    expect(box).to_have_value("")
    page.get_by_role("tab", name="Calls").click()
    page.get_by_role("tab", name="Slack").click()
    page.get_by_role("link", name="engineering").click()
    expect(box).to_be_focused()
    page.keyboard.type(", finished\n")
    expect(message(pane(page), "Half a thought, finished")).to_be_visible()
    page.get_by_role("link", name="general").click()
    page.get_by_role("link", name="engineering").click()
    expect(message(pane(page), "Half a thought, finished")).to_be_visible()
    expect(box).to_have_value("")


def test_text_with_extreme_markup_is_shown_as_it_stands(site, visit):
    world = site.new_world()
    assert world.slack("chat.postMessage", channel="engineering", text=("*a* " * 500 + "```b```") * 15)["ok"]
    for text in ("*a* " * 2900, "|a" * 2000 + "\n" + "|-" * 2000 + "\n" + "b\n" * 1900):
        assert world.slack("chat.postMessage", channel="engineering", markdown_text=text)["ok"]
    page = visit(site, chat_of(world))
    expect(message(pane(page), "|a|a")).to_be_visible()
    assert pane(page).locator("*").count() < 1000


def test_a_long_channel_is_read_in_pages_and_followed_without_its_state(site, visit):
    history = [{"as": "omar", "text": f"Line {number}"} for number in range(3000)]
    channels = {"busy": {"members": ["omar", "priya", "agent"], "messages": history}}
    world = site.new_world({"extends": "acme", "services": {"slack": {"channels": channels}}})
    page = visit(site, chat_of(world, "busy"))
    messages = pane(page).get_by_role("article")
    expect(messages).to_have_count(60)
    page.get_by_role("button", name="Show earlier messages").click()
    expect(messages.first).to_contain_text("Line 2880")
    world.slack("chat.postMessage", channel="busy", text="The newest")
    expect(messages.last).to_contain_text("The newest")
    largest = page.evaluate(
        "Math.max(...performance.getEntriesByType('resource').filter(({ name }) => name.includes('/v1/'))"
        ".map((entry) => entry.decodedBodySize))"
    )
    assert 0 < largest < len(world.control("GET", "/state").body) / 5
