"""Fields that hold the ids of other records."""

import pytest
from shop import ADA, OPEN, SHOP, refusal

REFERENCES = {
    "invoices.customer_id": "customers",
    "invoices.lines[].tag_id": "tags",
    "customers.tag_ids": "tags",
    "customers.referrer_id": "customers",
    "payments.invoice_id": "invoices",
}
RECORDS = {"invoices": [OPEN], "customers": [ADA], "tags": [{"id": 5}], "payments": [{"id": 9, "invoice_id": 1}]}


@pytest.mark.parametrize(
    ("method", "path", "good", "bad", "field"),
    [
        ("POST", "/invoices", {"customer_id": "ada", "amount": 1}, {"customer_id": "bob"}, "customer_id"),
        ("POST", "/invoices", {"customer_id": "ada", "amount": 1}, {"customer_id": ""}, "customer_id"),
        ("PATCH", "/invoices/1", {"lines": [{"tag_id": 5}]}, {"lines": [{"tag_id": 5}, {"tag_id": 6}]}, "tag_id"),
        ("PATCH", "/customers/ada", {"tag_ids": [5]}, {"tag_ids": [5, 6]}, "tag_ids"),
        ("PATCH", "/customers/ada", {"referrer_id": None}, {"referrer_id": "bob"}, "referrer_id"),
    ],
)
def test_a_write_must_refer_to_what_exists(api, method, path, good, bad, field):
    shop = api(SHOP, references=REFERENCES, records=RECORDS)
    before = shop.world.state()
    refused = shop.request(method, path, good | bad)
    assert refused.status in (400, 422)
    assert field in refused.json["message"]
    assert shop.world.state() == before
    assert shop.request(method, path, good).status in (200, 201)


def test_a_behaviour_is_held_to_references_too(api):
    pay = {"set": {"status": "paid"}, "create": {"in": "payments", "set": {"invoice_id": "${{ request.body.tip }}"}}}
    shop = api(SHOP, references=REFERENCES, records=RECORDS, operations={"payInvoice": pay})
    assert shop.post("/invoices/1/pay", {"tip": 77}).status in (400, 422)
    assert shop.get("/invoices/1").json["status"] == "open"


def test_what_is_referred_to_cannot_be_deleted(api):
    shop = api(SHOP, references=REFERENCES, records=RECORDS)
    paths = ["/customers/ada", "/invoices/1", "/payments/9", "/invoices/1", "/customers/ada"]
    assert [shop.delete(path).status for path in paths] == [409, 409, 204, 204, 204]


@pytest.mark.parametrize(("rule", "status", "left"), [("cascade", 204, 0), ("allow", 204, 1), ("refuse", 409, 3)])
def test_a_cascade_meets_the_next_references_rule(api, rule, status, left):
    references = {
        "invoices.customer_id": {"to": "customers", "on_delete": "cascade"},
        "payments.invoice_id": {"to": "invoices", "on_delete": rule},
    }
    shop = api(SHOP, references=references, records=RECORDS)
    assert shop.delete("/customers/ada").status == status
    assert shop.world.eval("(state.api.customers + state.api.invoices + state.api.payments).size()") == left


def test_a_cascade_ends_in_a_circle_and_takes_nested_records_along(api):
    customers = [{"id": "a", "name": "A", "referrer_id": "b"}, {"id": "b", "name": "B", "referrer_id": "a"}, ADA]
    shop = api(
        SHOP,
        references={"customers.referrer_id": {"to": "customers", "on_delete": "cascade"}},
        records={"customers": customers, "notes": [{"customer_id": "b"}, {"customer_id": "ada"}]},
    )
    assert shop.delete("/customers/a").status == 204
    assert shop.world.eval("state.api.customers.map(c, c.id) + state.api.notes.map(n, n.customer_id)") == ["ada", "ada"]


def test_an_id_that_was_allowed_to_dangle_blocks_no_other_edit(api):
    shop = api(SHOP, references={"invoices.customer_id": {"to": "customers", "on_delete": "allow"}}, records=RECORDS)
    shop.delete("/customers/ada")
    assert shop.patch("/invoices/1", {"amount": 5}).json["customer_id"] == "ada"


@pytest.mark.parametrize(
    ("references", "words"),
    [
        ({"invoice.customer_id": "customers"}, 'did you mean "invoices"'),
        ({"invoices.costumer_id": "customers"}, 'did you mean "customer_id"'),
        ({"invoices.lines.tagid": "tags"}, 'did you mean "tag_id"'),
        ({"invoices.customer_id": "customer"}, 'did you mean "customers"'),
        ({"invoices": "customers"}, "one of its fields"),
        ({"invoices.customer_id": {"to": "customers", "on_delete": "cascde"}}, 'did you mean "cascade"'),
    ],
)
def test_mistakes_are_refused(server, references, words):
    assert words in refusal(server, references=references)


@pytest.mark.parametrize("name", ["bob", "bob-whose-id-is-a-long-one"])
def test_a_delete_meets_references_as_they_are_now(api, name):
    shop = api(SHOP, references=REFERENCES, records=RECORDS | {"customers": [ADA, ADA | {"id": name}]})
    assert shop.request("PATCH", "/invoices/1", {"customer_id": name}).status == 200
    assert shop.request("PATCH", f"/customers/{name}", {"tag_ids": [5]}).status == 200
    assert [shop.delete(path).status for path in (f"/customers/{name}", "/tags/5", "/customers/ada")] == [409, 409, 204]
    assert shop.request("PATCH", f"/customers/{name}", {"tag_ids": []}).status == 200
    assert shop.delete("/tags/5").status == 204
