"""Requests of batchUpdate that are made up from Google's schemas. Each is carried out or refused, and no worse."""

import json
import random

import pytest
from googleapiclient.discovery_cache import get_static_doc

SHEETS = """addSheet deleteSheet duplicateSheet updateSheetProperties insertDimension deleteDimension appendDimension
    updateDimensionProperties addNamedRange updateCells repeatCell appendCells findReplace sortRange
    mergeCells unmergeCells updateBorders setBasicFilter addConditionalFormatRule"""
DOCS = """insertText insertText deleteContentRange deleteContentRange replaceAllText updateTextStyle
    updateParagraphStyle createParagraphBullets insertTable insertPageBreak createNamedRange replaceNamedRangeContent"""
WORDS = ["a", "b", "a\nb", "\ta", "😀", "=A1", "0.0%", "d/m", '"', "\\", "[", ".*", "(?s).", ""]
# What would have nearly every request refused before it is tried.
LEFT_OUT = (
    "segmentId",
    "tab",
    "dataSource",
    "pivot",
    "chip",
    "endOfSegment",
    "sheetType",
    "errorValue",
    "namedRangeId",
)


def invent(chance, schema, schemas, name, depth=0):
    schema = schemas[schema["$ref"]] if "$ref" in schema else schema
    if name == "fields":
        return "*"
    if "enum" in schema:
        return chance.choice(schema["enum"][1:])
    if schema["type"] == "object":
        members = [(key, each) for key, each in schema.get("properties", {}).items() if not key.startswith(LEFT_OUT)]
        likely = 0.9 if depth < 2 else 0.3 if depth < 6 else 0
        return {key: invent(chance, each, schemas, key, depth + 1) for key, each in members if chance.random() < likely}
    if schema["type"] == "array":
        return [invent(chance, schema["items"], schemas, name, depth) for _ in range(chance.randrange(3))]
    if schema["type"] in ("integer", "number"):
        usual = 0 if name.lower().endswith("sheetid") else chance.randrange(6) + 4 * name.startswith("end")
        return usual if chance.random() < 0.9 else chance.choice([-1, 0, 20, 2**31 - 1])
    return chance.random() < 0.5 if schema["type"] == "boolean" else chance.choice(WORDS)


@pytest.mark.parametrize(
    ("api", "version", "root", "kinds"),
    [("sheets", "v4", "spreadsheets", SHEETS), ("docs", "v1", "documents", DOCS)],
    ids=["sheets", "docs"],
)
def test_made_up_requests(workspace, api, version, root, kinds):
    chance, schemas = random.Random(8), json.loads(get_static_doc(api, version))["schemas"]
    carried_out = set()
    small = (
        {"sheets": [{"properties": {"gridProperties": {"rowCount": 12, "columnCount": 12}}}]} if api == "sheets" else {}
    )
    for _ in range(10):
        made = workspace.request("POST", f"/{version}/{root}", json=small).json()[f"{root[:-1]}Id"]
        path = f"/{version}/{root}/{made}"
        for kind in chance.choices(kinds.split(), k=50):
            request = {kind: invent(chance, schemas["Request"]["properties"][kind], schemas, kind)}
            reply = workspace.request("POST", f"{path}:batchUpdate", json={"requests": [request]})
            assert reply.status_code in (200, 400) and "internal_error" not in reply.text, request
            carried_out |= {kind} if reply.ok else set()
        assert workspace.request("GET", path).ok
    assert len(carried_out) > len(set(kinds.split())) * 2 / 3
