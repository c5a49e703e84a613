"""What a section's `operations` add to a description."""

import json
import subprocess

import pytest
from shop import ADA, OPEN, SHOP, refusal

RECORDS = {"customers": [ADA], "invoices": [OPEN, OPEN | {"id": 2}]}
PAY = {
    "require": [
        {
            "that": 'record.status == "open"',
            "status": 402,
            "code": "not_open",
            "message": "invoice ${{ record.id }} is ${{ record.status }}",
        }
    ],
    "create": [
        {
            "in": "payments",
            "set": {
                "invoice_id": "${{ record.id }}",
                "amount": "${{ record.amount + request.body.tip }}",
                "taken": "${{ now }}",
                "by": "${{ actor }}",
            },
        },
        {"in": "notes", "when": "request.body.tip > 0", "set": {"customer_id": "${{ record.customer_id }}"}},
    ],
    "set": {
        "status": "paid",
        "paid_at": "${{ now }}",
        "due": '${{ now + duration("48h") }}',
        "memo": "payment ${{ created.api.payments[0].id }} for ${{ {'a': {'b': '}}'}}.a.b }}",
    },
    "update": [
        {"in": "customers", "id": "${{ record.customer_id }}", "set": {"balance": "${{ it.balance - record.amount }}"}}
    ],
}


@pytest.mark.parametrize("name", ["payInvoice", "POST /invoices/{id}/pay"])
def test_an_invoice_is_paid_once(api, name):
    shop = api(SHOP, operations={name: PAY}, records=RECORDS)
    paid = shop.post("/invoices/1/pay").json
    (payment,) = shop.get("/payments").json
    assert (paid["status"], paid["paid_at"], paid["due"]) == ("paid", "2026-01-05T09:00:00Z", "2026-01-07")
    assert paid["memo"] == f"payment {payment['id']} for }}}}"
    assert payment == {"id": payment["id"], "invoice_id": 1, "amount": 300, "taken": 1767603600, "by": "agent"}
    assert shop.get("/invoices/1").json == paid
    assert shop.get("/customers/ada/notes").json == []

    again = shop.post("/invoices/1/pay")
    assert (again.status, again.json) == (402, {"code": "not_open", "message": "invoice 1 is paid"})
    assert shop.get("/customers/ada").json["balance"] == 700
    assert shop.post("/invoices/3/pay").status == 404

    shop.post("/invoices/2/pay", {"tip": 5})
    assert [payment["amount"] for payment in shop.get("/payments").json] == [300, 305]
    assert len(shop.get("/customers/ada/notes").json) == 1


def test_a_step_meets_the_behaviour_too(api):
    shop = api(SHOP, operations={"payInvoice": PAY}, records=RECORDS)
    shop.world.inject("agent", "api.payInvoice", id=1, tip=1)
    assert shop.world.eval("state.api.payments.map(p, p.amount)") == [301]


def test_a_clients_text_is_never_an_expression(api):
    shop = api(SHOP, operations={"payInvoice": {"set": {"memo": "${{ request.body.memo }}"}}}, records=RECORDS)
    assert shop.post("/invoices/1/pay", {"memo": "${{ now }}"}).json["memo"] == "${{ now }}"


def test_behaviours_of_creates_updates_and_deletes(api):
    operations = {
        "createInvoice": {
            "require": {"that": "state.api.invoices.size() < 3", "code": "too_many"},
            "set": {"amount": "${{ record.lines.map(l, l.quantity).sum() * 10 }}"},
        },
        "updateInvoice": {"set": {"memo": "from ${{ before.amount }} to ${{ record.amount }}"}},
        "deleteCustomer": {"delete": {"in": "invoices", "where": "it.customer_id == record.id && it.id != 2"}},
        "createNote": {"require": {"that": "parent.balance > 0"}, "set": {"text": "for ${{ parent.name }}"}},
    }
    shop = api(SHOP, operations=operations, records=RECORDS)
    order = {"customer_id": "ada", "amount": 0, "lines": [{"tag_id": 1, "quantity": 2}, {"tag_id": 1, "quantity": 3}]}
    made = shop.post("/invoices", order)
    assert (made.status, made.json["amount"]) == (201, 50)
    assert shop.post("/invoices", order).json["code"] == "too_many"
    assert shop.patch("/invoices/1", {"amount": 7}).json["memo"] == "from 300 to 7"
    assert shop.post("/customers/ada/notes", {}).json["text"] == "for Ada"
    assert shop.delete("/customers/ada").status == 204
    assert [invoice["id"] for invoice in shop.get("/invoices").json] == [2]


def test_an_update_of_many_shows_in_the_reply(api):
    everything = {"in": "invoices", "where": "it.customer_id == record.customer_id", "set": {"status": "void"}}
    shop = api(SHOP, operations={"payInvoice": {"update": everything}}, records=RECORDS)
    assert shop.post("/invoices/1/pay").json["status"] == "void"
    assert shop.get("/invoices/2").json["status"] == "void"


def test_replies(api):
    operations = {
        "collectInvoice": {"create": {"in": "payments", "set": {"amount": 42}}},
        "previewInvoice": {"reply": {"body": {"total": "${{ record.amount * 2 }}"}}},
        "payInvoice": {"reply": {"status": 202, "body": {"invoice": "${{ record }}"}}},
    }
    shop = api(SHOP, operations=operations, records=RECORDS)
    assert [shop.post("/invoices/1/collect").json] == shop.get("/payments").json
    preview = shop.post("/invoices/1/preview").json
    assert (preview["total"], sorted(preview)) == (600, ["final", "total"])
    accepted = shop.post("/invoices/1/pay")
    assert (accepted.status, accepted.json) == (202, {"invoice": shop.get("/invoices/1").json})


@pytest.mark.parametrize(
    ("behaviour", "words"),
    [
        ({"require": {"that": "record.amount / request.body.tip > 1"}}, "zero"),
        ({"set": {"status": "paid", "amount": "${{ 0 - record.amount }}"}}, "-300"),
        ({"set": {"status": "paid"}, "delete": {"in": "tags", "id": 4}}, "4 is not among the tags"),
    ],
)
def test_what_cannot_be_carried_out_is_sandlots_error(api, behaviour, words):
    shop = api(SHOP, operations={"payInvoice": behaviour}, records=RECORDS)
    assert shop.post("/invoices/1/pay").status >= 400
    (call,) = shop.world.calls()
    assert (call["error"], call["changes"]) == ("sandlot_internal_error", [])
    assert words in call["detail"]
    assert "payInvoice" in call["detail"]
    # Or a test that no invoice was paid would pass.
    assert shop.world.control("POST", "/eval", {"expr": "calls.all(c, c.changes == [])"}).status == 409


@pytest.mark.parametrize(
    ("operations", "words"),
    [
        ({"payInvoce": {}}, 'did you mean "payInvoice"'),
        ({"POST /invoice/{id}/pay": {}}, 'did you mean "POST /invoices/{id}/pay"'),
        ({"payInvoice": {}, "post /invoices/{id}/pay": {}}, "already has a behaviour"),
        ({"payInvoice": {"requires": []}}, 'did you mean "require"'),
        ({"payInvoice": {"require": {"that": 'record.status == "opn"'}}}, 'did you mean "open"'),
        ({"payInvoice": {"require": {"that": "record.amount"}}}, "true or false"),
        ({"payInvoice": {"require": {"that": "request.body.tips > 0"}}}, 'did you mean "tip"'),
        ({"payInvoice": {"require": {"that": 'actor == "agnet"'}}}, 'did you mean "agent"'),
        ({"payInvoice": {"set": {"staus": "paid"}}}, 'did you mean "status"'),
        ({"payInvoice": {"set": {"status": "payd"}}}, 'did you mean "paid"'),
        ({"payInvoice": {"set": {"id": 3}}}, "cannot change"),
        ({"payInvoice": {"set": {"memo": "now"}}}, "looks like an expression"),
        ({"payInvoice": {"set": {"memo": "record.customer_id"}}}, "looks like an expression"),
        ({"payInvoice": {"set": {"memo": "{{ record.id }}"}}}, "looks like an expression"),
        ({"payInvoice": {"set": {"memo": "${{ record.id"}}}, "no }} to end it"),
        ({"payInvoice": {"create": {"in": "payment"}}}, 'did you mean "payments"'),
        ({"payInvoice": {"create": {"in": "notes"}}}, "needs `customer_id`"),
        ({"payInvoice": {"update": {"in": "tags", "set": {}}}}, "`id` or `where`"),
        ({"previewInvoice": {"reply": {"body": {"totl": 1}}}}, 'did you mean "total"'),
        ({"listTags": {"set": {"label": "x"}}}, "no one record"),
        ({"createTag": {"require": {"that": "record.id > 0"}}}, "record"),
    ],
)
def test_mistakes_are_refused(server, operations, words):
    assert words in refusal(server, operations=operations)


def test_a_mistake_in_an_expression_has_its_line_and_column(sandlot_bin, tmp_path):
    (tmp_path / "shop.json").write_text(json.dumps(SHOP))
    line = '        set: {memo: "für ${{ record.id }} ${{ record.amont }}"}'
    world = f"services:\n  api:\n    openapi: shop.json\n    operations:\n      payInvoice:\n{line}\n"
    (tmp_path / "world.yaml").write_text(world)
    done = subprocess.run(
        [sandlot_bin, "check", "world.yaml"], cwd=tmp_path, capture_output=True, text=True, check=False
    )
    assert done.returncode == 2
    assert f"world.yaml:6:{line.index('amont') + 1}" in done.stderr


@pytest.mark.parametrize("tags", ["state.api.tags", 'state.api["tags"]', "[state.api].map(api, api.tags)[0]"])
def test_a_behaviour_sees_a_collection_however_it_names_it(api, tags):
    pay = {"require": {"that": f"{tags}.size() == 0"}, "set": {"status": "paid"}}
    shop = api(SHOP, records={"invoices": [OPEN], "tags": [{"id": 5}]}, operations={"payInvoice": pay})
    assert shop.post("/invoices/1/pay", {}).status == 409
    assert shop.delete("/tags/5").status == 204
    assert shop.post("/invoices/1/pay", {}).status == 200
