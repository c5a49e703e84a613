"""The tools of Sheets and Docs."""


def test_sheets(world, over_http):
    google = over_http(world, service="google")
    book = {"spreadsheet_id": google.ok("drive_create_file", name="Stock", kind="spreadsheet")["id"]}
    google.ok("sheets_write", **book, range="A1", values=[["Item", "Price"], ["pear", "=1+1"]])
    google.ok("sheets_append", **book, range="Sheet1", values=[["fig", "$1200"]], as_typed=True)
    assert google.ok("sheets_read", **book, range="A2:B")["values"] == [["pear", "=1+1"], ["fig", "$1,200"]]
    assert google.ok("sheets_describe", **book)["sheets"] == [{"title": "Sheet1", "rowCount": 1001, "columnCount": 26}]
    assert "Unable to parse range" in google.error("sheets_read", **book, range="Nowhere!A1")
    assert "Invalid value" in google.error("sheets_write", **book, range="A1", values="pear")
    assert world.eval("calls[1].op") == "google.sheets.spreadsheets.values.update"


def test_docs(world, over_http):
    google = over_http(world, service="google")
    document = {
        "document_id": google.ok("drive_create_file", name="Notes", kind="document", content="Ship on DAY.")["id"]
    }
    google.ok("docs_append", **document, text="\nDAY it is.")
    assert google.ok("docs_replace", **document, find="DAY", replacement="Monday") == {"replaced": 2}
    assert world.eval("updated.google.documents.last().after.text") == "Ship on Monday.\nMonday it is.\n"
    assert "HTTP 404" in google.error("docs_append", document_id="nothing", text="x")


def test_acme_offers_no_more_tools_than_models_apis_take(world, over_http):
    assert len(over_http(world).tools()) <= 128
