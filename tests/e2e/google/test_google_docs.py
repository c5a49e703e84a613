"""Docs, through google-api-python-client."""

import random

import pytest
from google_workspace import refused
from googleapiclient.http import MediaInMemoryUpload

DOCUMENT = "application/vnd.google-apps.document"


def insert(text, index=None):
    place = {"endOfSegmentLocation": {}} if index is None else {"location": {"index": index}}
    return {"insertText": {"text": text} | place}


def span(start, end):
    return {"range": {"startIndex": start, "endIndex": end}}


def delete(start, end):
    return {"deleteContentRange": span(start, end)}


def replace(old, new, **options):
    return {"replaceAllText": {"containsText": {"text": old} | options, "replaceText": new}}


def units(text):
    return len(text.encode("utf-16-le")) // 2


def runs_in(content):
    return [element for each in content for element in each.get("paragraph", {}).get("elements", [])]


class Document:
    def __init__(self, workspace):
        self.api = workspace.docs().documents()
        self.created = self.api.create(body={"title": "Notes"}).execute()
        self.id = self.created["documentId"]

    def request(self, *requests, **body):
        return self.api.batchUpdate(documentId=self.id, body={"requests": requests} | body)

    def change(self, *requests, **body):
        return self.request(*requests, **body).execute()

    def get(self, **options):
        return self.api.get(documentId=self.id, **options).execute()

    def content(self):
        return self.get()["body"]["content"][1:]

    def text(self):
        return "".join(run["textRun"]["content"] for run in runs_in(self.content()))


@pytest.fixture
def document(workspace):
    return Document(workspace)


def test_a_new_document_is_one_empty_paragraph(document):
    assert document.created == document.get()
    section, paragraph = document.created["body"]["content"]
    assert (section["endIndex"], paragraph["startIndex"], paragraph["endIndex"]) == (1, 1, 2)
    tabbed = document.get(includeTabsContent=True)
    assert "body" not in tabbed
    assert tabbed["tabs"][0]["documentTab"]["body"] == document.created["body"]


def test_edits_agree_with_a_model_that_counts_in_utf16(document):
    chance, model, requests = random.Random(8), "", []
    for _ in range(200):
        start, end = sorted(chance.randint(0, len(model)) for _ in range(2))
        first, last = 1 + units(model[:start]), 1 + units(model[:end])
        word = "".join(chance.choices("abé😀\n", k=chance.randint(1, 12)))
        kind = chance.choice(["insert", "insert", "delete", "style", "replace"]) if start < end else "insert"
        if kind == "insert":
            requests.append(insert(word, first))
            model = model[:start] + word + model[start:]
        elif kind == "delete":
            requests.append(delete(first, last))
            model = model[:start] + model[end:]
        elif kind == "replace":
            requests.append(replace("a😀", word[:2]))
            model = model.replace("a😀", word[:2])
        else:
            requests.append(
                {"updateTextStyle": span(first, last) | {"textStyle": {"bold": start % 2 == 0}, "fields": "bold"}}
            )
        if len(requests) == 10:
            document.change(*requests)
            requests, index = [], 1
            assert document.text() == model + "\n"
            for run in runs_in(document.content()):
                assert (run["startIndex"], run["endIndex"]) == (index, index + units(run["textRun"]["content"]))
                index = run["endIndex"]


def test_styles_bullets_and_exports(document, workspace):
    document.change(
        insert("Plan\nShip <it> now\none\n\ttwo"),
        {
            "updateParagraphStyle": span(2, 3)
            | {"paragraphStyle": {"namedStyleType": "HEADING_1"}, "fields": "namedStyleType"}
        },
        {"updateTextStyle": span(11, 15) | {"textStyle": {"bold": True}, "fields": "bold"}},
        {"createParagraphBullets": span(20, 26) | {"bulletPreset": "BULLET_DISC_CIRCLE_SQUARE"}},
        insert("!", 15),
    )
    heading, body, one, two = (each["paragraph"] for each in document.content())
    assert heading["paragraphStyle"]["namedStyleType"] == "HEADING_1"
    assert [each["textRun"] for each in body["elements"]][1] == {"content": "<it>!", "textStyle": {"bold": True}}
    assert two["bullet"] == one["bullet"] | {"nestingLevel": 1}
    assert one["bullet"]["listId"] in document.get()["lists"]

    def export(kind):
        return workspace.drive().files().export(fileId=document.id, mimeType=kind).execute().decode()

    assert export("text/plain") == "\ufeffPlan\r\nShip <it>! now\r\none\r\ntwo"
    assert export("text/markdown") == "# Plan\n\nShip **<it>!** now\n\n* one\n\n    * two\n"
    assert "<h1>Plan</h1><p>Ship <b>&lt;it&gt;!</b> now</p>" in export("text/html")
    assert (
        refused(workspace.drive().files().export(fileId=document.id, mimeType="application/pdf")).reason
        == "sandlot_unsupported"
    )
    document.change({"deleteParagraphBullets": span(1, 27)})
    assert not [each for each in document.content() if "bullet" in each["paragraph"]]


def test_a_table_has_googles_indexes_and_goes_only_as_a_whole(document):
    document.change({"insertTable": {"rows": 2, "columns": 2, "endOfSegmentLocation": {}}})
    _, table, last = document.content()
    cells = [cell for row in table["table"]["tableRows"] for cell in row["tableCells"]]
    starts = [cell["content"][0]["startIndex"] for cell in cells]
    assert (table["startIndex"], starts, table["endIndex"], last["endIndex"]) == (2, [5, 7, 10, 12], 14, 15)
    for request in [insert("x", 2), insert("x", 4), delete(1, 2), delete(5, 6), delete(3, 8), delete(2, 13)]:
        assert refused(document.request(request)).status == 400
    document.change(insert("d", 12), insert("a", 5))
    first = document.content()[1]["table"]["tableRows"][0]["tableCells"][0]
    assert runs_in(first["content"])[0]["textRun"]["content"] == "a\n"
    document.change(delete(2, 16), {"insertPageBreak": {"location": {"index": 1}}})
    assert [list(run)[-1] for run in runs_in(document.content())] == ["pageBreak", "textRun", "textRun", "textRun"]


def test_templates_are_filled_by_text_and_by_named_range(document):
    replies = document.change(
        insert("Dear {{Name}}, pay SUM. Bye {{name}}"),
        {"createNamedRange": span(20, 23) | {"name": "sum"}},
        replace("{{name}}", "Bo"),
        replace("BO", "x", matchCase=True),
        {"replaceNamedRangeContent": {"namedRangeName": "sum", "text": "$1,200"}},
    )["replies"]
    assert [each["replaceAllText"] for each in replies[2:4]] == [{"occurrencesChanged": 2}, {}]
    assert document.text() == "Dear Bo, pay $1,200. Bye Bo\n"
    assert document.get()["namedRanges"]["sum"]["namedRanges"][0]["ranges"] == [span(14, 20)["range"]]
    document.change({"deleteNamedRange": {"name": "sum"}})
    assert "namedRanges" not in document.get()


def test_a_bad_request_changes_nothing(document, workspace):
    stale = document.created["revisionId"]
    current = document.change(insert("a😀b"), writeControl={"requiredRevisionId": stale})["writeControl"]
    before = workspace.world.state()
    for request, complaint in [
        (insert("x", 0), "inside the bounds of an existing paragraph"),
        (insert("x", 7), "Index 7 must be less than the end index of the referenced segment, 7."),
        (insert("x", 3), "grapheme"),
        (insert(""), "must specify text"),
        (delete(1, 7), "newline character at the end of the segment"),
        (delete(1, 3), "Invalid deletion range"),
        (delete(2, 2), "should not be empty"),
        (replace("(", "", searchByRegex=True), "regular expression"),
        ({"insertText": {"text": "x", "index": 1}}, 'Unknown name "index"'),
        ({"insertInlineImage": {}}, "sandlot_unsupported"),
    ]:
        refusal = refused(document.request(insert("!"), request))
        assert refusal.status == 400
        assert complaint in refusal.message
    assert (
        "does not match" in refused(document.request(insert("x"), writeControl={"requiredRevisionId": stale})).message
    )
    assert workspace.world.state() == before
    assert document.get()["revisionId"] == current["requiredRevisionId"]


def test_checks_see_text_that_was_deleted_again_and_the_addresses_of_links(document, workspace):
    link = {"textStyle": {"link": {"url": "https://x.test/?secret-two"}}, "fields": "link"}
    document.change(insert("secret-one"), {"updateTextStyle": span(1, 3) | link})
    document.change(delete(1, 11))
    html = MediaInMemoryUpload(b'<p>Hi &amp; <a href="https://x.test/secret-three">bye</a></p>', "text/html")
    made = workspace.drive().files().create(body={"name": "Page", "mimeType": DOCUMENT}, media_body=html).execute()
    assert (
        workspace.world.eval(f"state.google.documents.filter(d, d.documentId == '{made['id']}')[0].text")
        == "Hi & bye\n"
    )
    for words in ["secret-one", "secret-two", "secret-three"]:
        for collection in ["documents", "files"]:
            assert workspace.world.eval(f"written.google.{collection}.exists(d, d.all_text.contains('{words}'))")
