"""The records that a world starts with: written, from files, and generated."""

import json
import subprocess

import pytest
from shop import ADA, OPEN, SHOP, refusal
from sketches import TEXT, crud, described, thing

REFERENCES = {
    "invoices.customer_id": "customers",
    "invoices.lines.tag_id": "tags",
    "customers.tag_ids": "tags",
    "customers.referrer_id": "customers",
}


def test_seeds_read_back_with_the_servers_fields_filled_in(api):
    shop = api(SHOP, records={"notes": [{"customer_id": "ada", "text": "Hi"}], "customers": [ADA], "invoices": [OPEN]})
    assert shop.get("/customers/ada").json.items() >= ADA.items()
    assert shop.get("/invoices/1").json["status"] == "open"
    assert [note["text"] for note in shop.get("/customers/ada/notes").json] == ["Hi"]
    assert shop.world.calls()[0]["op"] == "api.getCustomer"


def test_a_seed_gets_the_fields_that_a_create_requires(api):
    customer = thing(
        "name", "email", "plan", id=TEXT, name=TEXT, email=TEXT, plan={"enum": ["free", "pro", "max"]}, note=TEXT
    )
    seeds = [{"id": "cust_0001", "name": "Acme Corp"}, *({"id": f"c{n}"} for n in range(5))]
    client = api(described(crud("/customers", customer)), records={"customers": seeds})
    acme, *others = client.get("/customers").json
    assert acme == seeds[0] | {"email": acme["email"], "plan": "free"}
    assert len({other["email"] for other in others}) == 5
    assert all("@" in other["email"] and other["name"] and other["plan"] == "free" for other in others)


def test_no_later_record_gets_a_seeded_id(api):
    shop = api(SHOP, records={"tags": [{"label": "x"}, {"generate": 2}, {"id": 1}, {"id": 3}, {"id": 6}, {"id": 7}]})
    seeded = {tag["id"] for tag in shop.get("/tags").json}
    assert shop.delete("/tags/7").status == 204
    made = {shop.post("/tags", {}).json["id"] for _ in range(5)}
    assert (len(seeded), len(made), seeded & made) == (7, 5, set())


def test_the_id_of_a_deleted_seed_is_not_given_out_again(api):
    shop = api(SHOP, records={"tags": [{"id": 2}]})
    assert shop.delete("/tags/2").status == 204
    assert shop.post("/tags", {}).json["id"] == 3


def test_generated_records_resolve_and_follow_the_seed(api):
    records = {
        "invoices": [{"generate": 20}, {"generate": 3, "with": {"status": "void", "amount": 12345}}],
        "notes": {"generate": 6},
        "customers": [ADA, {"generate": 9, "with": {"address": {"city": "Oslo"}}}],
        "tags": {"generate": 2},
    }
    first, same, other = (
        api(SHOP, seed=seed, references=REFERENCES, records=records).world.state()["api"] for seed in (4, 4, 5)
    )
    assert first == same != other
    customers, tags = ({record["id"] for record in first[name]} for name in ("customers", "tags"))
    assert (len(customers), len(tags), len(first["invoices"]), len(first["notes"])) == (10, 2, 23, 6)
    for referring in first["invoices"], first["notes"]:
        assert {"ada"} < {record["customer_id"] for record in referring} | {"ada"} <= customers
    assert {line["tag_id"] for invoice in first["invoices"] for line in invoice.get("lines", [])} == tags
    assert {customer.get("referrer_id") for customer in first["customers"]} <= customers | {None}
    assert {tag for customer in first["customers"] for tag in customer.get("tag_ids", [])} <= tags
    assert [invoice["status"] for invoice in first["invoices"] if invoice["amount"] == 12345] == ["void"] * 3
    assert [customer.get("address", {}).get("city") for customer in first["customers"]].count("Oslo") == 9
    assert len({customer["name"] for customer in first["customers"]}) > 5


@pytest.mark.parametrize(
    ("records", "words"),
    [
        ({"customer": []}, 'did you mean "customers"'),
        ({"customers": [ADA | {"emial": "a@b.test"}]}, 'did you mean "email"'),
        ({"customers": [ADA | {"address": {"cty": "Oslo"}}]}, 'did you mean "city"'),
        ({"customers": [ADA | {"address": {"zip": 150}}]}, "put it in quotes"),
        ({"customers": [ADA | {"balance": "much"}]}, "balance"),
        ({"customers": [ADA], "invoices": [{"amount": 5}]}, "lacks `customer_id`"),
        ({"customers": [{"name": None}]}, "lacks `name`"),
        ({"customers": [ADA], "invoices": [OPEN | {"due": "01/02/2026"}]}, "due"),
        ({"customers": [ADA, ADA]}, "customers[1]"),
        ({"customers": ADA}, "expected a list of records"),
        ({"customers": "/etc/customers.csv"}, "file"),
        ({"customers": [ADA], "invoices": [OPEN | {"status": "payed"}]}, 'did you mean "paid"'),
        ({"invoices": [OPEN]}, '"ada", which is not among the customers'),
        ({"invoices": {"generate": 1}}, "there are none"),
        ({"notes": {"generate": 1}}, "there are none"),
        ({"notes": [{"text": "Hi"}]}, "lacks `customer_id`"),
        ({"notes": [{"customer_id": "bob"}]}, "bob"),
        ({"tags": {"generat": 1}}, "generate"),
        ({"tags": {"generate": 1, "label": "x"}}, "under `with`"),
        ({"tags": {"generate": 1, "with": {"lable": "x"}}}, 'did you mean "label"'),
        ({"tags": {"generate": 60000}, "customers": {"generate": 60000}}, "100000"),
    ],
)
def test_mistakes_are_refused(server, records, words):
    assert words in refusal(server, references=REFERENCES, records=records)


@pytest.fixture
def load(sandlot_bin, tmp_path):
    """`load(name, contents, resource)` gives the records of a file, or else the error."""

    def run(name, contents, resource="customers"):
        folder = tmp_path / "worlds"
        folder.mkdir(exist_ok=True)
        (folder / name).write_bytes(contents if isinstance(contents, bytes) else contents.encode())
        world = {"services": {"api": {"openapi": SHOP, "records": {resource: [name]}}}}
        (folder / "world.json").write_text(json.dumps(world))
        command = [sandlot_bin, "eval", "--world", "worlds/world.json", f"state.api.{resource}"]
        done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=False)
        assert done.returncode in (0, 2)
        return done.stderr if done.returncode else json.loads(done.stdout)

    return run


CUSTOMERS = [
    {"id": "007", "name": 'Ada "A", Ltd;\nZürich', "rate": 1.5, "vip": True, "address": {"zip": "01234"}},
    {"id": "1234567890123456789", "name": "42", "balance": -9007199254740993, "vip": False, "tag_ids": [1, 2]},
]
TABLE = """\
id,name,balance,rate,vip,address.zip,tag_ids
007,"Ada ""A"", Ltd;
Zürich",,1.5,true,01234,
1234567890123456789,42,-9007199254740993,,false,,"1, 2"
"""
SPREADSHEET = """\
ID;Name;Balance;Rate;VIP;address.zip;Tag IDs;
007;"Ada ""A"", Ltd;
Zürich";;1,5;TRUE;01234;;
;;;;;;;
1234567890123456789;42;-9007199254740993,00;;FALSE;;[1,2];
"""


@pytest.mark.parametrize(
    ("name", "contents"),
    [
        ("plain.csv", TABLE),
        ("unended.csv", TABLE.rstrip()),
        ("windows.CSV", "\ufeff" + TABLE.replace("\n", "\r\n")),
        ("wide.csv", TABLE.encode("utf-16")),
        ("semicolons.csv", SPREADSHEET),
        ("declared.csv", "sep=;\n" + SPREADSHEET),
        ("list.json", json.dumps(CUSTOMERS)),
        ("wrapped.yaml", "data: " + json.dumps(CUSTOMERS)),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 20 else "",
)
def test_files_give_the_same_records(load, name, contents):
    records = load(name, contents)
    assert len(records) == 2, records
    for record, expected in zip(records, CUSTOMERS, strict=True):
        assert {field: record[field] for field in expected} == expected
    assert records[0].get("balance") is None


@pytest.mark.parametrize("time", ["2025-12-01 09:30", "2025-12-01T09:30:00", "2025-12-01T10:30:00+0100"])
def test_times_and_whole_numbers_are_spelt_as_the_schema_has_them(load, time):
    (invoice,) = load("i.csv", f"customer_id,amount,paid_at\nada,1.2E+05,{time}\n", "invoices")
    assert (repr(invoice["amount"]), invoice["paid_at"]) == ("120000", "2025-12-01T09:30:00Z")


def test_columns_fill_the_items_of_a_list(load):
    table = "customer_id,amount,lines[1].tag_id,lines[0].tag_id,lines.0.quantity,paid_at\nada,1,8,7,2,2025-12-01\n"
    (invoice,) = load("i.csv", table, "invoices")
    assert invoice["lines"] == [{"tag_id": 7, "quantity": 2}, {"tag_id": 8}]
    assert invoice["paid_at"] == "2025-12-01T00:00:00Z"


@pytest.mark.parametrize(
    ("name", "contents", "place", "words"),
    [
        ("c.csv", "name,emial\n", "1:6", 'did you mean "email"'),
        ("c.csv", "name,Name\n", "1:6", "already fills"),
        ("c.csv", 'name,balance\n"A\nB",1\nC,many\n', "4:3", "expected a number"),
        ("c.csv", "name,balance\nA,1.5\n", "2:3", "balance"),
        ("c.csv", 'name,rate\nA,"1,234"\n', "2:3", "could be 1234"),
        ("c.csv", "name;rate\nA;1.234\n", "2:3", "could be 1234"),
        ("c.csv", "id,name\n1.23457E+18,A\n", "2:1", "lost its last digits"),
        ("c.csv", "name\nAcme, Inc\n", "2:7", "no named column"),
        ("c.csv", "name,vip\nA\n", "2:1", "has 1 cell"),
        ("c.csv", 'name\nA\n"B\nC\n', "3:1", "never closed"),
        ("c.csv", "id,name\na,A\na,B\n", "3:1", "a"),
        ("c.csv", b"name\nZ\xfcrich\n", "2:2", "UTF-8"),
        ("c.json", '[\n{"name": "A"},\n{"name": "B", "vip": "maybe"}]', "3:22", "vip"),
        ("c.yaml", "- name: A\n  adress: {}\n", "2:3", 'did you mean "address"'),
    ],
)
def test_a_fault_in_a_file_has_its_line_and_column(load, name, contents, place, words):
    error = load(name, contents)
    assert f"worlds/{name}:{place}" in error
    assert words in error
