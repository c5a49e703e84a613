"""Short calls to Sheets and Docs that ask for much: each is carried out, or refused with the manual's figure."""

import json
import urllib.parse

import pytest
from test_limits import stated

FILL = {"repeatCell": {"range": {}, "cell": {"userEnteredValue": {"stringValue": "a"}}, "fields": "*"}}
BOLD = {"repeatCell": {"range": {}, "cell": {"userEnteredFormat": {"textFormat": {"bold": True}}}, "fields": "*"}}
WHOLE = {"range": {"startIndex": 1, "endIndex": 200_000}}


class File:
    """A new spreadsheet or document."""

    def __init__(self, server, path, key):
        self.world = server.new_world()
        self.path = urllib.parse.urlsplit(self.world.url("google")).path + path
        self.path += "/" + self.call("POST", "", {}).json[key]

    def call(self, method, rest, body=None):
        headers = {"Authorization": f"Bearer {self.world.token(service='google')}", "Content-Type": "application/json"}
        content = None if body is None else json.dumps(body)
        # A sanitized build takes long to reach a limit on work.
        return self.world.server.request(method, self.path + rest, content, headers, timeout=300)

    def change(self, *requests):
        return self.call("POST", ":batchUpdate", {"requests": requests})


@pytest.fixture
def book(capped_server):
    return File(capped_server(), "/v4/spreadsheets", "spreadsheetId")


@pytest.fixture
def document(capped_server):
    return File(capped_server(), "/v1/documents", "documentId")


def complaint(reply):
    assert b"sandlot_unsupported" in reply.body
    return reply.json["error"]["message"].replace(",", "")


def at_the_top(text):
    return {"insertText": {"location": {"index": 1}, "text": text}}


def test_ranges_that_repeat(book):
    assert book.change(FILL).status == 200
    columns = "".join(f"&ranges={letter}:{letter}" for letter in "ABCDEFGHIJKLMNOPQRSTUVWXYZ")
    assert len(book.call("GET", "/values:batchGet?" + "&ranges=A:Z" * 4 + columns).json["valueRanges"]) == 30
    repeats = "&ranges=A:Z" * 1000
    assert book.call("GET", "?" + repeats).status == 200
    for start in ("/values:batchGet?", "?includeGridData=true"):
        assert f"over {stated('The ranges of one read')} cells" in complaint(book.call("GET", start + repeats))


def test_a_long_cell_counts_for_more(book):
    cell = {"userEnteredValue": {"stringValue": "a" * 50_000}}
    assert book.change({"repeatCell": {"range": {"endRowIndex": 1}, "cell": cell, "fields": "*"}}).status == 200
    assert "ranges that cover" in complaint(book.call("GET", "/values:batchGet?" + "&ranges=1:1" * 1000))


def test_requests_that_each_go_through_a_whole_sheet(book):
    assert book.change(*[BOLD] * 20).status == 200
    assert f"over {stated('The cells that one call')} cells" in complaint(book.change(*[BOLD] * 8000))


def test_a_link_over_many_paragraphs(document):
    def link(length):
        style = {"link": {"url": "https://example.test/" + "a" * length}}
        return {"updateTextStyle": {"range": {"startIndex": 1, "endIndex": 20_000}, "textStyle": style, "fields": "*"}}

    assert document.change(at_the_top("a\n" * 10_000), link(200)).status == 200
    assert f"over {stated('A document:')} MiB" in complaint(document.change(link(30_000)))
    assert document.world.eval("written.google.documents.all(d, d.all_text.size() < 3000000)")


def test_a_long_batch_is_carried_out(document):
    assert document.change(*(at_the_top(f"{number}\n") for number in range(8000))).status == 200
    text = "".join(f"{number}\n" for number in reversed(range(8000))) + "\n"
    assert document.world.eval("written.google.documents.map(d, d.text)")[-1] == text


@pytest.mark.parametrize(
    "each",
    [
        at_the_top("a"),
        {"replaceAllText": {"containsText": {"text": "b"}, "replaceText": "c"}},
        {"updateTextStyle": WHOLE | {"textStyle": {"bold": True}, "fields": "bold"}},
    ],
    ids=lambda each: next(iter(each)),
)
def test_requests_that_each_go_through_a_whole_document(document, each):
    assert document.change(at_the_top("a" * 200_000), *[each] * 20).status == 200
    assert f"over {stated('The work of one')} steps" in complaint(document.change(*[each] * 8000))
