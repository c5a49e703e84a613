"""Records as Excel, LibreOffice and PowerShell export them."""

import json

import pytest
from openapi.shop import TEXT, many, operation, record

ITEM = record(
    id=TEXT,
    name=TEXT,
    zip=TEXT,
    count={"type": "integer"},
    price={"type": "number"},
    paid={"type": "boolean"},
    due=TEXT | {"format": "date"},
    sent=TEXT | {"format": "date-time"},
    tags=many(TEXT),
    sizes=many({"type": "number"}),
    bins=many({"type": "integer"}),
)
API = {
    "openapi": "3.0.3",
    "info": {"title": "Shop", "version": "1"},
    "paths": {"/items": {"get": operation("list", 200, many(ITEM)), "post": operation("create", 201, ITEM, ITEM)}},
    "components": {"schemas": {"Error": record(message=TEXT)}},
}
FIELDS = ["id", "name", "zip", "count", "price", "paid", "due", "sent"]
ITEMS = [
    ["a", "Zoë, Ltd", "01234", 1200, 1234.5, True, "2026-02-01", "2026-02-01T15:30:00Z"],
    ["b", "Total", "99999", -3, 12.125, False, "2026-02-17", "2026-02-17T00:05:00Z"],
]
EXPORTS = {
    "us.csv": """\
Items of the first quarter,,,,,,,
Exported:,2/18/2026,,,,,,
,,,,,,,
ID,Name,Zip,Count,Price,Paid,Due,Sent
a,"Zoë, Ltd",="01234","1,200","1,234.50",TRUE,2/1/2026,2/1/2026 3:30 PM
,,,,,,,
b,Total,99999,(3),12.125,FALSE,2/17/2026,2/17/2026 12:05 AM
""",
    "german.csv": """\
Artikel, Stand Februar
id;name;zip;count;price;paid;due;sent
a;Zoë, Ltd;01234;1.200;1.234,50;WAHR;01.02.2026;01.02.2026 15:30
b;Total;99999;-3;12,125;FALSCH;17.02.2026;17.02.2026 00:05
""",
    "french.csv": """\
sep=;
"Les articles" de février
id;name;zip;count;price;paid;due;sent
a;Zoë, Ltd;01234;1\u202f200;1\u00a0234,5;VRAI;01/02/2026;01/02/2026 15:30:00
b;Total;99999;\u22123;12,125;FAUX;17/02/2026;17/02/2026 00:05:00
""",
    "powershell.csv": """\
#TYPE System.Management.Automation.PSCustomObject
"id","name","zip","count","price","paid","due","sent"
"a","Zoë, Ltd","01234","1200","1234,5","True","01.02.2026 00:00:00","01.02.2026 15:30:00"
"b","Total","99999","-3","12,125","False","17.02.2026 00:00:00","17.02.2026 00:05:00"
""",
    "swiss.tsv": """\
Name
id\tname\tzip\tcount\tprice\tpaid\tdue\tsent
a\tZoë, Ltd\t01234\t1'200\t1\u2019234.50\ty\t1-Feb-2026\tSunday, February 1, 2026 3:30:00 PM
b\tTotal\t99999\t3-\t12.125\tn\t2026/2/17\t2026-02-17 01:05 +01:00
""",
    "typed.yaml": """\
- {id: a, name: "Zoë, Ltd", zip: "01234", count: 1200, price: "1234,5", paid: yes, due: 1 Feb 2026,
   sent: 2026/02/01 15:30}
- {id: b, name: Total, zip: "99999", count: -3, price: 12.125, paid: no, due: 17/02/2026, sent: 17.02.2026 0:05}
""",
}


@pytest.fixture
def load(project):
    """`load(contents, name)` gives the records of a file, or else the error."""

    def run(contents, name="items.csv"):
        (project.folder / name).write_bytes(contents if isinstance(contents, bytes) else contents.encode())
        project.write("world.json", json.dumps({"services": {"api": {"openapi": API, "records": {"items": name}}}}))
        result = project.sandlot("eval", "--world", "world.json", "state.api.items")
        return result.err if result.code else json.loads(result.out)

    return run


@pytest.mark.parametrize(
    ("contents", "field", "items"),
    [
        ('id,tags\na,"{x,y;z}"\n', "tags", ["x", "y;z"]),
        ("id,tags\na,{}\n", "tags", []),
        ('id,bins\na,"{1,234}"\n', "bins", [1, 234]),
        ('id,bins\na,"101,102"\n', "bins", [101, 102]),
        ("id;bins\na;1,5\n", "bins", [1, 5]),
        ('id,sizes\na,"1,5"\n', "sizes", [1, 5]),
        ("id;sizes\na;1, 5\n", "sizes", [1, 5]),
        ("id;sizes\na;1,5|2\n", "sizes", [1.5, 2]),
    ],
)
def test_a_list_in_a_cell(load, contents, field, items):
    assert load(contents)[0][field] == items


@pytest.mark.parametrize("name", EXPORTS)
def test_every_export_gives_the_same_records(load, name):
    records = load(EXPORTS[name].replace("\n", "\r\n").encode("utf-16"), name)
    assert isinstance(records, list), records
    assert [[each[field] for field in FIELDS] for each in records] == ITEMS


@pytest.mark.parametrize(
    ("contents", "place", "words"),
    [
        ("id,due\na,01/02/2026\n", "2:3", "either the day or the month could be first"),
        ("id,due\na,13/02/2026\nb,02/13/2026\nc,01/02/2026\n", "4:3", "either the day or the month"),
        ("id,due\na,1-Feb-26\n", "2:3", "four digits"),
        ("id,due\na,46054\n", "2:3", "count of days"),
        ("id,due\na,30/02/2026\n", "2:3", "there is no day 2026-02-30"),
        ("id;price\na;01.05.2026\n", "2:3", "expected a number"),
        ("id\tprice\na\t1.234\n", "2:3", "could be 1234"),
        ('id,price\na,1.5\nb,"2,5"\nc,1.234\n', "4:3", "could be 1234"),
        ("id,price\na,$12.50\n", "2:3", "without a unit"),
        ("id,name\na,#N/A\n", "2:3", "a spreadsheet's error"),
        ("id,name\na,System.Object[]\n", "2:3", "PowerShell wrote"),
        ("id;sizes\na;1,5\n", "2:3", "could separate two numbers or be part of one"),
        ('id,price,sizes\na,"2,5","1,5, 2,5"\n', "2:9", "could separate two numbers"),
        ('id,bins\na,"1,234"\n', "2:3", "could separate two numbers"),
        ('id,tags\na,"{x,""y z""}"\n', "2:3", "array_to_json"),
        ('id,tags\na,"{x,NULL}"\n', "2:3", "array_to_json"),
        ("id,name\n--,----\na,Ada\n", "2:1", "a line of dashes"),
        ('\ufeffid,name\na,Ada\n\ufeff"id","name"\nb,Bo\n', "3:2", "the header is repeated"),
        ("id,price\na,1.5\nb,2\nGrand Total,3.5\n", "4:1", "a total of those above it"),
        ("id,name,price\na,x,1\nb,y,2\n,,3\n", "4:1", "a total of those above it"),
        ("a,Ada,1\nid,name,price\nz,Zoe,2\n", "1:1", "the header is below it, on line 2"),
        ("a,Ada,1\nz,Zoe,2\n", "1:1", "the file needs a header"),
        ("Our items\nid,name,prize\n", "2:9", 'did you mean "price"'),
        ("id,name\na,Zoë\n".encode("cp1252"), "2:5", '"CSV UTF-8" in Excel'),
        (b"PK\x03\x04\x14\x00\x06\x00", "", "a workbook"),
    ],
)
def test_what_cannot_be_read_for_certain_is_refused(load, contents, place, words):
    error = load(contents)
    assert f"items.csv:{place}".rstrip(":") in error
    assert words in error
