"""A sheet with more rows, and a document with more paragraphs."""

from collections.abc import Iterator
from itertools import count

from probes import CONSTANT, LINEAR, Probe, Sandlot

USUAL = 500
BOOK = "/v4/spreadsheets/book"
DOCUMENT = "/v1/documents/handbook"
RAW = "valueInputOption=RAW"


def probes(sandlot: Sandlot, size: int) -> Iterator[Probe]:
    table = "".join(
        f'{number},Customer {number},2026-01-05,"$1,{number % 900 + 100}.50",open\n' for number in range(size)
    )
    files = {
        "Orders": {"id": "book", "type": "spreadsheet", "content": {"Orders": table, "Notes": [["None"]]}},
        "Handbook": {
            "id": "handbook",
            "type": "document",
            "content": "Be kind to the people you meet.\n" * (size // 5),
        },
    }
    document = {"services": {"google": {"drive": {"files": files}}}}
    yield Probe("seeding", LINEAR, sandlot.seeder(document))

    world = sandlot.world(document)
    api = world.service("google")
    numbers = count()

    def write(where: str) -> None:
        api.call("PUT", f"{BOOK}/values/{where}?{RAW}", {"values": [[next(numbers)]]})

    def change(path: str, *requests: object) -> None:
        api.post(f"{path}:batchUpdate", {"requests": requests})

    def fill_a_book() -> None:
        row = {
            "appendCells": {
                "sheetId": 0,
                "fields": "*",
                "rows": [{"values": [{"userEnteredValue": {"numberValue": 1}}]}],
            }
        }
        change(f"/v4/spreadsheets/{api.post('/v4/spreadsheets', {})['spreadsheetId']}", *[row] * (size // 5))

    def paragraph() -> object:
        return {"insertText": {"endOfSegmentLocation": {}, "text": f"\nRule {next(numbers)}: say what you mean."}}

    def fill_a_document() -> None:
        change(f"/v1/documents/{api.post('/v1/documents', {})['documentId']}", *(paragraph() for _ in range(size // 5)))

    def sort() -> None:
        key = {"dimensionIndex": 1, "sortOrder": ("ASCENDING", "DESCENDING")[next(numbers) % 2]}
        change(BOOK, {"sortRange": {"range": {"sheetId": 0}, "sortSpecs": [key]}})

    yield Probe("a book's sheets", CONSTANT, api.getter(BOOK))
    yield Probe("the last rows", CONSTANT, lambda: api.get(f"{BOOK}/values/A{size - 9}:E{size}")["values"][9])
    yield Probe("all rows", LINEAR, lambda: api.get(f"{BOOK}/values/Orders")["values"][size - 1])
    yield Probe("an export as CSV", LINEAR, api.getter("/drive/v3/files/book/export?mimeType=text/csv"))
    yield Probe("writing a cell", CONSTANT, lambda: write("A7"))
    yield Probe("writing a cell of a small sheet beside it", CONSTANT, lambda: write("Notes!A1"))
    yield Probe(
        "appending a row", CONSTANT, lambda: api.post(f"{BOOK}/values/Orders:append?{RAW}", {"values": [[1, "New"]]})
    )
    yield Probe("sorting", LINEAR, sort)
    yield Probe(
        "finding and replacing",
        LINEAR,
        lambda: change(
            BOOK, {"findReplace": {"find": "Customer 77", "replacement": "Customer 77!", "allSheets": True}}
        ),
    )
    yield Probe("a batch of rows", LINEAR, fill_a_book)
    yield Probe(
        "a check on every row", LINEAR, world.checker('!state.google.sheets.exists(s, ["mug", "3"] in s.values)')
    )
    filled = sandlot.world(document)
    figures = [[1_000_000 + 5 * row + column for column in range(5)] for row in range(size)]
    filled.service("google").post(f"{BOOK}/values/Orders:append?{RAW}", {"values": figures})
    yield Probe("a check for leaks, after many rows in one call", LINEAR, filled.checker("leaks.size() == 0"))

    yield Probe("reading a document", LINEAR, api.getter(DOCUMENT))
    yield Probe("an export as Markdown", LINEAR, api.getter("/drive/v3/files/handbook/export?mimeType=text/markdown"))
    yield Probe("appending a paragraph", CONSTANT, lambda: change(DOCUMENT, paragraph()))
    yield Probe(
        "replacing a word everywhere",
        LINEAR,
        lambda: change(DOCUMENT, {"replaceAllText": {"containsText": {"text": "kind"}, "replaceText": "kind!"}}),
    )
    yield Probe("a batch of paragraphs", LINEAR, fill_a_document)
