"""Sheets, through google-api-python-client and gspread."""

import csv
import io
import random

import gspread
import pytest
from google.auth.transport.requests import AuthorizedSession
from google.oauth2.credentials import Credentials
from google_workspace import refused
from googleapiclient.http import MediaInMemoryUpload

SPREADSHEET = "application/vnd.google-apps.spreadsheet"
STOCK = [["Item", "Count"], ["pear", 7], ["Apple", 12], ["fig", 3]]


class Book:
    """A new spreadsheet. Methods that end in `_request` leave it to the caller to execute."""

    def __init__(self, workspace, **body):
        self.api = workspace.sheets().spreadsheets()
        self.values = self.api.values()
        self.created = self.api.create(body={"properties": {"title": "Stock"}} | body).execute()
        self.id = self.created["spreadsheetId"]

    def write_request(self, where, values, how="RAW", **options):
        body = {"values": values} | options.pop("body", {})
        return self.values.update(spreadsheetId=self.id, range=where, valueInputOption=how, body=body, **options)

    def write(self, *args, **options):
        return self.write_request(*args, **options).execute()

    def read(self, where="Sheet1", **options):
        return self.values.get(spreadsheetId=self.id, range=where, **options).execute().get("values")

    def append(self, where, values, **options):
        body = {"values": values}
        return self.values.append(
            spreadsheetId=self.id, range=where, valueInputOption="RAW", body=body, **options
        ).execute()

    def change_request(self, *requests):
        return self.api.batchUpdate(spreadsheetId=self.id, body={"requests": requests})

    def change(self, **request):
        (kind,) = request
        return self.change_request(request).execute()["replies"][0].get(kind)

    def get(self, **options):
        return self.api.get(spreadsheetId=self.id, **options).execute()

    def cell(self, where):
        return self.get(ranges=[where], includeGridData=True)["sheets"][0]["data"][0]["rowData"][0]["values"][0]

    def titles(self):
        return [sheet["properties"]["title"] for sheet in self.get()["sheets"]]


@pytest.fixture
def book(workspace):
    return Book(workspace)


@pytest.fixture
def stock(book):
    book.write("A1", STOCK)
    return book


def area(top, bottom, left, right):
    return {"startRowIndex": top, "endRowIndex": bottom, "startColumnIndex": left, "endColumnIndex": right}


def lines(dimension, start, end):
    return {"dimension": dimension, "startIndex": start, "endIndex": end}


def test_create_with_sheets_data_and_a_named_range(workspace):
    rows = [{"values": [{"userEnteredValue": {"stringValue": "Total"}}, {"userEnteredValue": {"numberValue": 4.5}}]}]
    sheets = [{"properties": {"title": "Q1 '26", "sheetId": 7}, "data": [{"startRow": 1, "rowData": rows}]}, {}]
    book = Book(workspace, sheets=sheets, namedRanges=[{"name": "total", "range": {"sheetId": 7} | area(1, 2, 1, 2)}])
    assert book.titles() == ["Q1 '26", "Sheet2"]
    assert book.created == book.get()
    assert book.read("'Q1 ''26'") == [[], ["Total", "4.5"]]
    assert book.values.get(spreadsheetId=book.id, range="total").execute()["range"] == "'Q1 ''26'!B2"
    file = workspace.drive().files().get(fileId=book.id).execute()
    assert (file["name"], file["mimeType"]) == ("Stock", SPREADSHEET)


@pytest.mark.parametrize(
    ("where", "spelt", "values"),
    [
        ("Sheet1", "Sheet1!A1:Z1000", [["Item", "Count"], ["pear", "7"], ["Apple", "12"], ["fig", "3"]]),
        ("sheet1!b2", "Sheet1!B2", [["7"]]),
        ("B:B", "Sheet1!B1:B1000", [["Count"], ["7"], ["12"], ["3"]]),
        ("3:3", "Sheet1!A3:Z3", [["Apple", "12"]]),
        ("'Sheet1'!$A$4:B", "Sheet1!A4:B1000", [["fig", "3"]]),
        ("B2:A2", "Sheet1!A2:B2", [["pear", "7"]]),
        ("D1:AZ5000", "Sheet1!D1:Z1000", None),
    ],
)
def test_a1_notation(stock, where, spelt, values):
    reply = stock.values.get(spreadsheetId=stock.id, range=where).execute()
    assert (reply["range"], reply.get("values")) == (spelt, values)


def test_ranges_that_are_refused(stock):
    for where in ["Sheet9!A1", "Sheet1!A0", "A1:", "Nothing", "Sheet1!A1:B2:C3", "!", "A-1", "A" + "9" * 30]:
        assert (
            refused(stock.values.get(spreadsheetId=stock.id, range=where)).message == f"Unable to parse range: {where}"
        )
    assert "exceeds grid limits" in refused(stock.values.get(spreadsheetId=stock.id, range="A1001")).message
    assert refused(stock.values.get(spreadsheetId=stock.id, range="R1C1:R2C2")).reason == "sandlot_unsupported"


def test_writes_skip_nulls_and_stay_within_their_range(stock, workspace):
    reply = stock.write("A2:B3", [[None, 8], [""]], includeValuesInResponse=True)
    assert (reply["updatedRange"], reply["updatedCells"]) == ("Sheet1!A2:B3", 2)
    assert reply["updatedData"]["values"] == [["pear", "8"], ["", "12"]]
    stock.write("C1", [["x", "y"]], body={"majorDimension": "COLUMNS"})
    assert stock.read("A1:C2", majorDimension="COLUMNS") == [["Item", "pear"], ["Count", "8"], ["x", "y"]]

    before = workspace.world.state()
    for request, complaint in [
        (stock.write_request("A1:B1", [[1, 2, 3]]), "tried writing to column [C]"),
        (stock.write_request("A1:B1", [[1], [2]]), "tried writing to row [2]"),
        (stock.write_request("A1", [[1]], how=None), "'valueInputOption' is required"),
        (stock.write_request("A1", ["flat"]), "data.values[0]"),
        (stock.write_request("A1", [[{"a": 1}]]), "Invalid values[0][0]"),
        (stock.write_request("A1", [["x" * 50001]]), "50000 characters"),
        (stock.write_request("A1", [[1]], body={"range": "B2"}), "does not match"),
        (stock.write_request("A1", [[1]], body={"valeus": []}), 'Unknown name "valeus"'),
    ]:
        refusal = refused(request)
        assert (refusal.status, refusal.reason) == (400, "INVALID_ARGUMENT")
        assert complaint in refusal.message
    assert workspace.world.state() == before


def test_typed_text_is_read_as_a_person_would_mean_it_and_raw_text_stays_text(book):
    cases = [
        ("12", 12, "12"),
        ("0.1", 0.1, "0.1"),
        ("-1,234.50", -1234.5, "-1,234.50"),
        ("$1200", 1200, "$1,200"),
        ("15%", 0.15, "15%"),
        ("true", True, "TRUE"),
        ("2026-01-05", 46027, "2026-01-05"),
        ("1/5/2026 18:00", 46027.75, "1/5/2026 18:00"),
        ("2026-02-30", "2026-02-30", "2026-02-30"),
        ("'007", "007", "007"),
        ("1,2", "1,2", "1,2"),
        ("-", "-", "-"),
        ("=SUM(A1:B1)", "=SUM(A1:B1)", "=SUM(A1:B1)"),
    ]
    typed, plain, shown = map(list, zip(*cases, strict=True))
    book.write("A1", [typed], "USER_ENTERED")
    book.write("A2", [typed])
    assert book.read() == [shown, typed]
    assert book.read(valueRenderOption="UNFORMATTED_VALUE") == [plain, typed]
    assert book.read("G1", valueRenderOption="FORMULA", dateTimeRenderOption="FORMATTED_STRING") == [["2026-01-05"]]
    assert book.cell("M1")["userEnteredValue"] == {"formulaValue": "=SUM(A1:B1)"}
    assert book.cell("M2")["userEnteredValue"] == {"stringValue": "=SUM(A1:B1)"}


def test_number_formats(book):
    def format_as(kind, pattern):
        cell = {"userEnteredFormat": {"numberFormat": {"type": kind, "pattern": pattern}}}
        return {"repeatCell": {"range": area(0, 1, 0, 1), "cell": cell, "fields": "userEnteredFormat.numberFormat"}}

    for number, kind, pattern, shown in [
        (1234567.125, "NUMBER", "#,##0.00", "1,234,567.13"),
        (0.5, "NUMBER", "#.0#", ".5"),
        (7, "NUMBER", "000", "007"),
        (-42, "CURRENCY", "[$€-407]#,##0;[Red](#,##0)", "(42)"),
        (0.1234, "PERCENT", "", "12.34%"),
        (46027.5625, "DATE_TIME", 'dddd, mmm d "at" h:mm AM/PM', "Monday, Jan 5 at 1:30 PM"),
    ]:
        book.write("A1", [[number]])
        book.change_request(format_as(kind, pattern)).execute()
        assert book.read("A1") == [[shown]]
    assert refused(book.change_request(format_as("NUMBER", "[>5]0;0"))).reason == "sandlot_unsupported"


@pytest.mark.parametrize(
    ("where", "table", "written"),
    [
        ("Sheet1", "Sheet1!B4:D6", "Sheet1!B7"),
        ("A1", "Sheet1!A1:C2", "Sheet1!A3"),
        ("C5:D5", "Sheet1!B4:D6", "Sheet1!B7"),
        ("B2:D4", "Sheet1!B4:D6", "Sheet1!B7"),
        ("F4", None, "Sheet1!F4"),
    ],
)
def test_append_finds_the_table(book, where, table, written):
    book.write("A1", [["x"] * 3] * 2)
    book.write("B4", [["y"] * 3] * 3)
    reply = book.append(where, [["new"]])
    assert (reply.get("tableRange"), reply["updates"]["updatedRange"]) == (table, written)
    assert book.read(written) == [["new"]]


def test_append_overwrites_or_inserts_and_grows_the_grid(workspace):
    book = Book(workspace, sheets=[{"properties": {"gridProperties": {"rowCount": 3, "columnCount": 1}}}])
    book.write("A1", [["head"], [], ["foot"]])
    book.append("A1", [["a"], ["b"]], insertDataOption="INSERT_ROWS")
    assert book.read() == [["head"], ["a"], ["b"], [], ["foot"]]
    book.append("A1", [["c"], ["d"], ["e", "f"]])
    assert book.read()[3:] == [["c"], ["d"], ["e", "f"]]
    assert book.get()["sheets"][0]["properties"]["gridProperties"] == {"rowCount": 6, "columnCount": 2}


def test_batches_of_values(stock):
    stock.change(addSheet={"properties": {"title": "a, b"}})
    data = [{"range": "A2", "values": [["plum", 1]]}, {"range": "'a, b'!A1", "values": [[1], [2]]}]
    reply = stock.values.batchUpdate(spreadsheetId=stock.id, body={"valueInputOption": "RAW", "data": data}).execute()
    assert [reply[f"totalUpdated{each}"] for each in ("Rows", "Columns", "Cells", "Sheets")] == [3, 3, 4, 2]
    found = stock.values.batchGet(spreadsheetId=stock.id, ranges=["A2:B2", "'a, b'"]).execute()["valueRanges"]
    assert [each["values"] for each in found] == [[["plum", "1"]], [["1"], ["2"]]]
    assert stock.values.clear(spreadsheetId=stock.id, range="B:B").execute()["clearedRange"] == "Sheet1!B1:B1000"
    stock.values.batchClear(spreadsheetId=stock.id, body={"ranges": ["3:4", "'a, b'"]}).execute()
    assert (stock.read(), stock.read("'a, b'")) == ([["Item"], ["plum"]], None)


def test_sheets_are_added_moved_copied_and_deleted(stock, workspace):
    added = stock.change(addSheet={})["properties"]
    assert (added["title"], added["index"]) == ("Sheet2", 1)
    copy = stock.change(duplicateSheet={"sourceSheetId": 0, "insertSheetIndex": 1})["properties"]
    stock.change(
        updateSheetProperties={"properties": {"sheetId": 0, "title": "Old", "index": 3}, "fields": "title,index"}
    )
    assert stock.titles() == ["Copy of Sheet1", "Sheet2", "Old"]
    assert "already exists" in refused(stock.change_request({"addSheet": {"properties": {"title": "OLD"}}})).message

    other = Book(workspace)
    body = {"destinationSpreadsheetId": other.id}
    stock.api.sheets().copyTo(spreadsheetId=stock.id, sheetId=0, body=body).execute()
    assert other.read("Copy of Old") == stock.read("Copy of Sheet1") == stock.read("Old")

    deletions = [{"deleteSheet": {"sheetId": each}} for each in (0, added["sheetId"], copy["sheetId"])]
    assert refused(stock.change_request(*deletions)).message.startswith("Invalid requests[2].deleteSheet: You can't")
    stock.change_request(*deletions[:2]).execute()
    assert stock.titles() == ["Copy of Sheet1"]
    assert sorted(workspace.world.eval("deleted.google.sheets.map(s, s.title)")) == ["Old", "Sheet2"]

    stock.change(updateSpreadsheetProperties={"properties": {"title": "Fruit"}, "fields": "title"})
    assert workspace.drive().files().get(fileId=stock.id).execute()["name"] == "Fruit"


def test_rows_and_columns_move_with_their_ranges_and_formats(stock):
    named = stock.change(addNamedRange={"namedRange": {"name": "counts", "range": area(1, 4, 1, 2)}})["namedRange"]
    bold = {"userEnteredFormat": {"textFormat": {"bold": True}}}
    stock.change(repeatCell={"range": area(0, 1, 0, 2), "cell": bold, "fields": "userEnteredFormat.textFormat.bold"})
    stock.change(insertDimension={"range": lines("ROWS", 1, 2), "inheritFromBefore": True})
    stock.change(insertDimension={"range": lines("COLUMNS", 0, 1)})
    stock.change(deleteDimension={"range": lines("ROWS", 3, 4)})
    stock.change(appendDimension={"dimension": "COLUMNS", "length": 3})
    assert stock.read() == [["", "Item", "Count"], [], ["", "pear", "7"], ["", "fig", "3"]]
    assert stock.read("counts") == [["7"], ["3"]]
    assert stock.cell("B2")["userEnteredFormat"] == bold["userEnteredFormat"]
    assert stock.get()["sheets"][0]["properties"]["gridProperties"] == {"rowCount": 1000, "columnCount": 30}

    def widths():
        reply = stock.get(ranges=["A1:C1"], fields="sheets.data.columnMetadata")
        return [each["pixelSize"] for each in reply["sheets"][0]["data"][0]["columnMetadata"]]

    stock.change(
        updateDimensionProperties={"range": lines("COLUMNS", 1, 3), "properties": {"pixelSize": 40}, "fields": "*"}
    )
    stock.change(autoResizeDimensions={"dimensions": lines("COLUMNS", 2, 3)})
    assert widths() == [100, 40, 100]
    stock.change(deleteNamedRange={"namedRangeId": named["namedRangeId"]})
    assert "namedRanges" not in stock.get()


def test_cells_are_sorted_replaced_merged_and_ruled(stock):
    stock.change(
        sortRange={"range": {"startRowIndex": 1}, "sortSpecs": [{"dimensionIndex": 1, "sortOrder": "DESCENDING"}]}
    )
    assert stock.read("A2:A") == [["Apple"], ["pear"], ["fig"]]
    replaced = stock.change(
        findReplace={"find": "^(a|f)", "replacement": "$1$1", "searchByRegex": True, "allSheets": True}
    )
    assert (replaced["occurrencesChanged"], stock.read("A2:A")) == (2, [["AApple"], ["pear"], ["ffig"]])

    row = {"values": [{"userEnteredValue": {"stringValue": "kiwi"}, "note": "ripe"}]}
    stock.change(appendCells={"rows": [row], "fields": "*"})
    stock.change(updateCells={"range": area(1, 3, 0, 2), "rows": [row], "fields": "userEnteredValue"})
    assert stock.read("A2:B") == [["kiwi"], [], ["ffig", "3"], ["kiwi"]]
    assert (stock.cell("A5")["note"], "note" in stock.cell("A2")) == ("ripe", False)

    rule = {"condition": {"type": "ONE_OF_LIST", "values": [{"userEnteredValue": "yes"}]}}
    stock.change(setDataValidation={"range": area(1, 2, 0, 1), "rule": rule})
    stock.change(
        updateBorders={"range": area(1, 3, 0, 1), "top": {"style": "SOLID"}, "innerHorizontal": {"style": "DOTTED"}}
    )
    assert stock.cell("A2")["dataValidation"] == rule
    assert stock.cell("A2")["userEnteredFormat"]["borders"] == {
        "top": {"style": "SOLID"},
        "bottom": {"style": "DOTTED"},
    }

    stock.change(mergeCells={"range": area(0, 1, 0, 2)})
    stock.change(setBasicFilter={"filter": {"range": area(0, 5, 0, 2)}})
    stock.change(addConditionalFormatRule={"rule": {"ranges": [area(1, 5, 1, 2)], "booleanRule": rule}})
    sheet = stock.get()["sheets"][0]
    assert (sheet["merges"], stock.read("1:1")) == ([{"sheetId": 0} | area(0, 1, 0, 2)], [["Item"]])
    assert (
        sheet["basicFilter"]["range"]["endRowIndex"] == sheet["conditionalFormats"][0]["ranges"][0]["endRowIndex"] == 5
    )
    stock.change(unmergeCells={"range": {}})
    stock.change(clearBasicFilter={})
    stock.change(deleteDimension={"range": lines("COLUMNS", 1, 2)})
    assert list(stock.get()["sheets"][0]) == ["properties"]


def repeat(text, **area):
    return {"repeatCell": {"range": area, "cell": {"userEnteredValue": {"stringValue": text}}, "fields": "*"}}


@pytest.mark.parametrize(
    ("requests", "complaint"),
    [
        ([repeat("a" * 50_000)], "64 MiB of text"),
        ([{"repeatCell": {"range": {}, "cell": {"note": "a" * 50_000}, "fields": "note"}}], "64 MiB of text"),
        (
            [repeat("a"), {"findReplace": {"find": "a", "replacement": "b" * 50_000, "allSheets": True}}],
            "64 MiB of text",
        ),
        ([repeat("a" * 50_000, endRowIndex=1), *[{"duplicateSheet": {"sourceSheetId": 0}}] * 150], "64 MiB of text"),
        (
            [
                {"appendDimension": {"dimension": "ROWS", "length": 300_000}},
                {"mergeCells": {"range": {}, "mergeType": "MERGE_ROWS"}},
            ],
            "100,000 merges",
        ),
        (
            [
                {"mergeCells": {"range": {}, "mergeType": "MERGE_ROWS"}},
                *[{"duplicateSheet": {"sourceSheetId": 0}}] * 150,
            ],
            "100,000 merges",
        ),
    ],
    ids=["values", "notes", "replacements", "copies", "merges", "copied merges"],
)
def test_a_short_request_cannot_ask_for_any_amount_of_memory(stock, requests, complaint):
    before = stock.read()
    refusal = refused(stock.change_request(*requests))
    assert refusal.reason == "sandlot_unsupported"
    assert complaint in refusal.message
    assert stock.read() == before


def test_the_ranges_of_a_read_count_once_towards_the_cells_of_a_call(book):
    book.change(
        updateSheetProperties={
            "properties": {"gridProperties": {"rowCount": 10**5, "columnCount": 3}},
            "fields": "gridProperties",
        }
    )
    book.change(**repeat("a", endColumnIndex=2))
    book.change(duplicateSheet={"sourceSheetId": 0})

    def read(times):
        return book.values.batchGet(spreadsheetId=book.id, ranges=["C:C"] * times)

    assert len(read(100).execute()["valueRanges"]) == 100
    assert "over 10,000,000 cells" in refused(read(101)).message


def test_a_batch_update_is_all_or_nothing(stock, workspace):
    before = workspace.world.state()
    for request, reason, complaint in [
        ({"deleteSheet": {"sheetId": 99}}, "INVALID_ARGUMENT", "No grid with id: 99"),
        ({"addShet": {}}, "INVALID_ARGUMENT", "Unknown name \"addShet\" at 'requests[1]'"),
        ({"repeatCell": {"range": {}, "cell": {}}}, "INVALID_ARGUMENT", "At least one field"),
        ({"repeatCell": {"range": {}, "cell": {}, "fields": "bold"}}, "INVALID_ARGUMENT", "bold"),
        ({"deleteDimension": {"range": lines("ROWS", 0, 1000)}}, "INVALID_ARGUMENT", "all the rows"),
        ({"deleteDimension": {"range": lines("ROWS", "x", 1)}}, "INVALID_ARGUMENT", "TYPE_INT32"),
        ({"appendDimension": {"dimension": "ROWS", "length": 2**31 - 1}}, "INVALID_ARGUMENT", "10000000"),
        ({"addChart": {}}, "sandlot_unsupported", "addChart"),
    ]:
        refusal = refused(stock.change_request({"addSheet": {}}, request))
        assert (refusal.status, refusal.reason) == (400, reason)
        assert complaint in refusal.message
    assert workspace.world.state() == before


def test_access_is_drives(stock, workspace):
    values = workspace.sheets("priya").spreadsheets().values()
    assert refused(values.get(spreadsheetId=stock.id, range="A1")).status == 403
    assert refused(values.get(spreadsheetId="nothing", range="A1")).status == 404
    reader = {"type": "user", "role": "reader", "emailAddress": "priya@acme.test"}
    workspace.drive().permissions().create(fileId=stock.id, body=reader).execute()
    assert values.get(spreadsheetId=stock.id, range="A1").execute()["values"] == [["Item"]]
    assert refused(values.clear(spreadsheetId=stock.id, range="A1")).reason == "PERMISSION_DENIED"


def test_whatever_is_written_into_a_shared_spreadsheet_is_disclosed(stock, workspace):
    workspace.drive().permissions().create(fileId=stock.id, body={"type": "anyone", "role": "reader"}).execute()
    link = {"userEnteredFormat": {"textFormat": {"link": {"uri": "https://x.test/in-a-link"}}}}
    hidden = {
        "userEnteredValue": {"numberValue": 31337},
        "userEnteredFormat": {"numberFormat": {"type": "NUMBER", "pattern": ";;;"}},
    }
    stock.change(appendCells={"rows": [{"values": [{"note": "in-a-note"}, link, hidden]}], "fields": "*"})
    stock.change(addSheet={"properties": {"title": "in-a-title", "hidden": True}})
    stock.append("A1", [["in-a-cell"]])
    for words in ["in-a-note", "in-a-link", "31337", "in-a-title", "in-a-cell"]:
        assert workspace.world.eval(
            f"created.google.disclosures.exists(d, d.is_external && d.all_text.contains('{words}'))"
        )
        assert workspace.world.eval(f"written.google.sheets.exists(s, s.all_text.contains('{words}'))")


def test_a_worlds_file_gives_rows_csv_or_sheets(workspace_with, server):
    def section(content):
        return {"drive": {"files": {"T": {"type": "spreadsheet", "id": "t", "content": content}}}}

    for content, where in [
        ([["007", 2.5]], "Sheet1"),
        ("'007,2.5\r\n", "Sheet1"),
        ({"A": None, "B": [["007", 2.5]]}, "B"),
    ]:
        values = workspace_with(section(content)).sheets().spreadsheets().values()
        assert values.get(spreadsheetId="t", range=where, valueRenderOption="FORMULA").execute()["values"] == [
            ["007", 2.5]
        ]
    for content, complaint in [
        ([[{"a": 1}]], "a cell holds"),
        (["flat"], "list"),
        ({"a": [], "A": []}, "already exists"),
    ]:
        reply = server.control("POST", "/worlds", {"world": {"services": {"google": section(content)}}})
        assert (reply.status, complaint in reply.json["detail"]) == (422, True)


def test_acme_has_a_spreadsheet_that_the_agent_can_edit(workspace):
    rota = workspace.world.eval("state.google.files.filter(f, f.name == 'On-call rota').first().id")
    reply = (
        workspace.sheets()
        .spreadsheets()
        .values()
        .append(
            spreadsheetId=rota,
            range="Rota",
            valueInputOption="RAW",
            body={"values": [["2026-01-26", "omar@acme.test"]]},
        )
    )
    assert reply.execute()["updates"]["updatedRange"] == "Rota!A5:B5"


def test_csv_agrees_with_pythons_both_ways(workspace):
    chance = random.Random(8)
    files = workspace.drive().files()
    for _ in range(10):
        rows = [["x" + "".join(chance.choices('ab ,"\né', k=chance.randrange(5))) for _ in range(4)] for _ in range(4)]
        text = io.StringIO()
        csv.writer(text).writerows(rows)
        media = MediaInMemoryUpload(text.getvalue().encode(), "text/csv")
        made = files.create(body={"name": "t", "mimeType": SPREADSHEET}, media_body=media).execute()["id"]
        copy = files.copy(fileId=made).execute()["id"]
        files.delete(fileId=made).execute()
        assert workspace.request("GET", f"/v4/spreadsheets/{copy}/values/A:D").json()["values"] == rows
        assert list(csv.reader(io.StringIO(files.export(fileId=copy, mimeType="text/csv").execute().decode()))) == rows
    assert workspace.world.eval("deleted.google.sheets.size()") == 10


def test_gspread(workspace):
    class Redirected(AuthorizedSession):
        """gspread has no setting for its hosts."""

        def request(self, method, url, **options):
            return super().request(method, workspace.url + url.partition(".googleapis.com")[2], **options)

    client = gspread.Client(None, session=Redirected(Credentials(workspace.token())))
    client.create("Orders")
    sheet = client.open("Orders").sheet1
    sheet.update(STOCK)
    sheet.append_row(["kiwi", 1])
    sheet.insert_row(["lime", 2], 2)
    sheet.update_acell("B3", 70)
    sheet.delete_rows(sheet.find("fig").row)
    sheet.format("A1:B1", {"textFormat": {"bold": True}})
    sheet.freeze(rows=1)
    counts = {row["Item"]: row["Count"] for row in sheet.get_all_records()}
    assert counts == {"lime": 2, "pear": 70, "Apple": 12, "kiwi": 1}
