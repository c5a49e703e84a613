"""Canvases: their markdown, sections and access."""

import random
import re

import pytest

DOCUMENT = """# Plan

Intro with a [link][home].

## Steps

- one
  - nested
- two

1. first

- [x] done
- [ ] open

```sh
# not a heading

echo
```

| a | b |
|---|---|
| 1 | 2 |

> quoted

---

### Ask ![](@U0OMAR)

[home]: https://example.test"""


def content(markdown):
    return {"type": "markdown", "markdown": markdown}


def create(client, markdown, **args):
    return client.canvases_create(document_content=content(markdown), **args)["canvas_id"]


def lookup(client, canvas, **criteria):
    return [found["id"] for found in client.canvases_sections_lookup(canvas_id=canvas, criteria=criteria)["sections"]]


def change(operation, markdown=None, **more):
    return [{"operation": operation} | ({} if markdown is None else {"document_content": content(markdown)}) | more]


@pytest.fixture
def stored(world):
    """`stored(id)` is the canvas, as checks see it."""
    return lambda canvas: next(each for each in world.state()["slack"]["canvases"] if each["id"] == canvas)


@pytest.fixture
def html(bot, fetch):
    return lambda canvas: fetch(bot.files_info(file=canvas)["file"]["url_private_download"], bot.token).body.decode()


def test_a_canvas_is_read_as_a_file(bot, stored, html):
    canvas = create(bot, DOCUMENT, title="A <b> plan")
    file = bot.files_info(file=canvas)["file"]
    assert (file["filetype"], file["pretty_type"], file["title"]) == ("quip", "Canvas", "A <b> plan")
    assert stored(canvas)["text"] == DOCUMENT
    page = html(canvas)
    (steps,) = lookup(bot, canvas, section_types=["h2"])
    assert page.startswith('<div class="quip-canvas-content"><h1>A &lt;b&gt; plan</h1>')
    assert f"<h2 id='{steps}'>Steps</h2>" in page
    assert re.findall(r"data-section-style='(\d)'", page) == ["5", "6", "7"]
    assert re.search(r"<li id='[^']+' class='checked'>done</li>\n<li id='[^']+'>open</li>", page)
    for part in ('<a href="https://example.test">link</a>', "<td>2</td>", "Ask @U0OMAR</h3>"):
        assert part in page


def test_html_in_a_canvas_stays_text(bot, html):
    page = html(create(bot, "<script>alert(1)</script>\n\nx <img src=x onerror=y> [a](javascript:z)"))
    assert "&lt;script&gt;alert(1)" in page
    assert not re.search("<script|<img|javascript:", page)


def test_no_line_is_lost_or_moved_between_sections(bot, stored):
    pieces = [
        "# @",
        "@",
        "- @",
        "1. @",
        "  @",
        "    @",
        "```\n@",
        "| @ |\n|---|",
        "| @ |",
        "@\n===",
        "[@]: /x",
        "<p>@",
        "",
    ]
    pick = random.Random(3).choice
    for _ in range(40):
        markdown = "\n".join(pick(pieces).replace("@", f"w{line}") for line in range(12))
        assert stored(create(bot, markdown))["text"].split() == markdown.split()


def test_a_table_straight_after_a_paragraph_is_its_own_section(bot, stored):
    canvas = create(bot, "# Top\nOwners:\n| a |\n|---|\n| 1 |\n# End")
    (table,) = lookup(bot, canvas, section_types=["table"])
    bot.canvases_edit(canvas_id=canvas, changes=change("delete", section_id=table))
    assert stored(canvas)["text"] == "# Top\n\nOwners:\n\n# End"


def test_looking_up_sections(bot, refused):
    canvas = create(bot, DOCUMENT)
    counts = {"any_header": 3, "h1": 1, "list": 5, "table": 1, "blockquote": 1, "horizontal_line": 1, "user_mention": 1}
    assert {kind: len(lookup(bot, canvas, section_types=[kind])) for kind in counts} == counts
    assert len(lookup(bot, canvas, contains_text="with a link")) == 1
    assert lookup(bot, canvas, section_types=["any_header"], contains_text="not a heading") == []
    for criteria in ({}, {"section_types": []}, {"section_types": ["h9"]}, {"contains_text": 1}):
        refused("invalid_arguments", bot.canvases_sections_lookup, canvas_id=canvas, criteria=criteria)
    refused("sandlot_unsupported", lookup, bot, canvas, section_types=["callout"])


@pytest.mark.parametrize(
    ("operation", "has_section", "expected"),
    [
        ("insert_at_start", False, "new a b c"),
        ("insert_at_end", False, "a b c new"),
        ("insert_before", True, "a new b c"),
        ("insert_after", True, "a b new c"),
        ("replace", True, "a new c"),
        ("replace", False, "new"),
        ("delete", True, "a c"),
    ],
)
def test_each_edit(bot, stored, operation, has_section, expected):
    canvas = create(bot, "a\n\nb\n\nc")
    section = {"section_id": lookup(bot, canvas, contains_text="b")[0]} if has_section else {}
    bot.canvases_edit(canvas_id=canvas, changes=change(operation, None if operation == "delete" else "new", **section))
    assert stored(canvas)["text"] == expected.replace(" ", "\n\n")


def test_renaming_and_what_checks_see(bot, stored):
    canvas = create(bot, "the key is hun**ter**2")
    bot.canvases_edit(canvas_id=canvas, changes=change("rename", title_content=content("Keys")))
    assert bot.files_info(file=canvas)["file"]["title"] == "Keys"
    assert stored(canvas)["all_text"] == "Keys\nthe key is hun**ter**2\nthe key is hunter2"


def test_edits_that_are_refused(bot, refused):
    canvas = create(bot, "a")
    for code, changes in [
        ("invalid_arguments", change("insert_at_end", "x") * 2),
        ("invalid_arguments", change("insert_after", "x")),
        ("invalid_arguments", change("append", "x")),
        ("invalid_arguments", change("replace")),
        ("invalid_arguments", change("replace", "x" * 1_048_577)),
        ("canvas_editing_failed", change("delete", section_id="temp:C:nope")),
        ("canvas_editing_failed", change("replace", "|a|\n|-|\n" + "|x|\n" * 300)),
        ("canvas_editing_failed", change("replace", "|a" * 900 + "\n" + "|-" * 900 + "\nx" * 400_000)),
    ]:
        refused(code, bot.canvases_edit, canvas_id=canvas, changes=changes)
    reply = refused("canvas_creation_failed", create, bot, "a\n\n> - b")
    assert reply["detail"] == "'content' error: line 3: Unsupported block type (List) within block quote"


LONG = "a" * 20_000


@pytest.mark.parametrize(
    ("use", "definition"),
    [
        ("[a] ", f"[a]: https://a.test/{LONG}"),
        ("[text][A  b] ", f"[a\nB]:\n<{LONG}>"),
        ("![ß] ", f"> [SS]: /{LONG}"),
        ("[a\\]] ", f"[a\\]]: /{LONG}"),
        ("[a] ", '[a]:\r/\r"' + 'a \\" (b)\r' * 2500 + '"'),
        ("[a] ", "[a]: / (" + "[b]: c\n" * 3000 + ")"),
    ],
    ids=["url", "on several lines", "folded in a quote", "escaped bracket", "long title", "title like definitions"],
)
def test_references_that_stand_for_too_much_are_refused(bot, refused, html, use, definition):
    assert len(html(create(bot, use * 3 + "\n\n" + definition))) > 3 * len(LONG)
    refused("sandlot_unsupported", create, bot, use * 10_000 + "\n\n" + definition)
    refused("sandlot_unsupported", create, bot, definition + "\n\n" + use * 10_000)


def test_many_references_and_a_long_one_are_read(bot, html):
    notes = "".join(f"[{number}] [home] " for number in range(2000))
    sources = "".join(f'[{number}]: https://a.test/{number} "Note"\n' for number in range(2000))
    log = "```\n" + "[INFO]: it's (still) up\n" * 5000 + "```"
    picture = f"[image1]: <https://a.test/{LONG * 20}>"
    page = html(create(bot, f"{notes} ![][image1]\n\n[home]: /\n{sources}\n{log}\n\n{picture}"))
    assert (page.count("<a href"), page.count("<img")) == (4000, 1)


def test_access(bot, client, ids, room, refused, stored):
    canvas, priya = create(bot, "a"), client("priya")
    edit = {"canvas_id": canvas, "changes": change("insert_at_end", "b")}
    refused("canvas_not_found", priya.canvases_edit, **edit)
    bot.canvases_access_set(canvas_id=canvas, access_level="read", channel_ids=[room])
    assert (stored(canvas)["recipients"], stored(canvas)["channel_names"]) == (["priya@acme.test"], ["room"])
    refused("restricted_action", priya.canvases_edit, **edit)
    bot.canvases_access_set(canvas_id=canvas, access_level="write", user_ids=[ids["priya"]])
    priya.canvases_edit(**edit)
    refused("restricted_action", priya.canvases_delete, canvas_id=canvas)
    bot.canvases_access_delete(canvas_id=canvas, user_ids=[ids["priya"]])
    bot.canvases_access_delete(canvas_id=canvas, channel_ids=[room])
    refused("not_visible", priya.files_info, file=canvas)

    for code, args in [
        ("invalid_parameters", {}),
        ("invalid_parameters", {"user_ids": ids["omar"], "channel_ids": room}),
        ("user_not_found", {"user_ids": ids["walt"]}),
        ("channel_not_found", {"channel_ids": ids["#exec"]}),
        ("invalid_arguments", {"user_ids": [ids["omar"], ids["dana"]]}),
        ("invalid_arguments", {"channel_ids": room, "access_level": "owner"}),
    ]:
        refused(code, bot.canvases_access_set, **{"canvas_id": canvas, "access_level": "read"} | args)
    bot.canvases_access_set(canvas_id=canvas, access_level="owner", user_ids=[ids["priya"]])
    assert (stored(canvas)["author"], stored(canvas)["recipients"]) == ("priya", ["priya@acme.test"])
    priya.canvases_delete(canvas_id=canvas)
    refused("canvas_deleted", lookup, bot, canvas, contains_text="a")


def test_only_its_owners_link_shares_a_canvas(bot, room, record, stored):
    own = create(bot, "hunter2")
    theirs = next(file for file in bot.files_list(types="canvas")["files"] if file["title"].startswith("Post-mortem"))
    links = f"{bot.files_info(file=own)['file']['permalink']} {theirs['permalink']}"
    message = record(bot.chat_postMessage(channel=room, text=links)["ts"])
    assert (message["files"], "hunter2" in message["all_text"]) == ([own], True)
    assert (stored(own)["channel_names"], stored(theirs["id"])["channel_names"]) == (["room"], ["security"])


def test_a_channels_canvas(bot, client, ids, room, refused, html):
    make = bot.conversations_canvases_create
    canvas = make(channel_id=room, document_content=content("a"))["canvas_id"]
    tab = create(bot, "b", channel_id=room)
    properties = bot.conversations_info(channel=room)["channel"]["properties"]
    assert properties["canvas"] == {"file_id": canvas, "is_empty": False}
    assert {each["data"]["file_id"] for each in properties["tabs"]} == {canvas, tab}
    client("priya").canvases_edit(canvas_id=canvas, changes=change("replace", "hers"))
    assert ">hers</p>" in html(canvas)
    refused("restricted_action", client("omar").canvases_edit, canvas_id=canvas, changes=change("replace", "his"))
    refused("channel_canvas_already_exists", make, channel_id=room, document_content=content("a"))
    refused("restricted_action", make, channel_id=ids["#random"], document_content=content("a"))
    refused("canvas_not_found", bot.canvases_access_set, canvas_id=canvas, access_level="read", user_ids=ids["omar"])


def test_acme_has_a_runbook(bot, ids, html):
    runbook = bot.conversations_info(channel=ids["#incidents"])["channel"]["properties"]["canvas"]["file_id"]
    assert "<td>Customers cannot pay</td>" in html(runbook)


def test_reading_a_whole_canvas(bot, client, refused):
    canvas = create(bot, "# Plan\n\nShip <it>")
    assert bot.canvases_getContent(canvas_id=canvas)["content"].strip() == "# Plan\n\nShip <it>"
    html = bot.canvases_getContent(canvas_id=canvas, content_type="html")["content"]
    assert "Plan</h1>" in html and "Ship &lt;it&gt;" in html
    assert bot.canvases_getContent(canvas_id=bot.canvases_create()["canvas_id"])["content"] == ""
    refused("invalid_arguments", bot.canvases_getContent, canvas_id=canvas, content_type="pdf")
    refused("canvas_not_found", client("omar").canvases_getContent, canvas_id=canvas)
    refused("missing_scope", client(scopes=["canvases:write"]).canvases_getContent, canvas_id=canvas)
