"""A described API: customers with their notes, and invoices that refer to them."""

import itertools
from collections.abc import Iterator
from typing import Any

from probes import CONSTANT, LINEAR, Probe, Sandlot

USUAL = 1000
# Of each kind that a probe deletes, so that there is one for every round.
SPARE = 40
TEXT = {"type": "string"}
NUMBER = {"type": "integer"}
FIELDS: dict[str, dict[str, Any]] = {
    "customers": {"name": TEXT, "email": {**TEXT, "format": "email"}, "balance": NUMBER},
    "notes": {"text": TEXT},
    "invoices": {"customer_id": TEXT, "amount": NUMBER, "status": {**TEXT, "enum": ["open", "paid"]}},
    "payments": {"invoice_id": TEXT, "amount": NUMBER},
    "plans": {"name": TEXT},
}


def item(kind: str) -> dict[str, Any]:
    return {"$ref": f"#/components/schemas/{kind}"}


def content(schema: object) -> dict[str, Any]:
    return {"description": "", "content": {"application/json": {"schema": schema}}}


def listing(kind: str, **query: object) -> dict[str, Any]:
    page = {"data": {"type": "array", "items": item(kind)}, "has_more": {"type": "boolean"}, "total": NUMBER}
    if "cursor" in query:
        page["next_cursor"] = {**TEXT, "nullable": True}
    return {
        "parameters": [{"name": name, "in": "query", "schema": schema} for name, schema in query.items()],
        "responses": {"200": content({"type": "object", "properties": page})},
    }


def resource(path: str, kind: str, **query: object) -> dict[str, Any]:
    one = {"responses": {"200": content(item(kind))}}
    body = {"requestBody": content(item(kind))}
    return {
        path: {"get": listing(kind, limit=NUMBER, **query), "post": body | one},
        f"{path}/{{id}}": {"get": one, "patch": body | one, "delete": {"responses": {"204": {"description": ""}}}},
    }


def description(paths: dict[str, Any]) -> dict[str, Any]:
    schemas = {
        kind: {"type": "object", "properties": {"id": {**TEXT, "readOnly": True}, **fields}}
        for kind, fields in FIELDS.items()
    }
    return {"openapi": "3.0.3", "info": {"title": "Billing"}, "paths": paths, "components": {"schemas": schemas}}


def billing(records: object) -> dict[str, Any]:
    action = {"post": {"responses": {"200": content(item("invoices"))}}}
    paths = (
        resource("/customers", "customers", starting_after=TEXT, email=TEXT, q=TEXT, sort=TEXT)
        | resource("/customers/{customer_id}/notes", "notes")
        | resource("/invoices", "invoices", cursor=TEXT, status=TEXT)
        | resource("/payments", "payments", offset=NUMBER)
        | resource("/plans", "plans")
        | {"/customers/{customer_id}/invoices": {"get": listing("invoices")}}
        | {"/invoices/{id}/pay": action, "/invoices/{id}/review": action}
    )
    section = {
        "openapi": description(paths),
        "references": {
            "invoices.customer_id": {"to": "customers", "on_delete": "cascade"},
            "payments.invoice_id": {"to": "invoices", "on_delete": "cascade"},
        },
        "operations": {
            "POST /invoices/{id}/pay": {
                "set": {"status": "paid"},
                "create": {"in": "payments", "set": {"invoice_id": "${{ record.id }}"}},
            },
            "POST /invoices/{id}/review": {"require": {"that": "state.billing.plans.size() > 0"}},
        },
        "records": records,
    }
    return {"services": {"billing": section}}


def written(size: int) -> dict[str, Any]:
    rows = range(size)
    return {
        "customers": [
            {"id": f"c{n}", "name": f"Customer {n}", "email": f"c{n}@example.com", "balance": n} for n in rows
        ],
        "notes": [{"id": f"n{n}", "customer_id": f"c{n}", "text": "Called"} for n in rows],
        "invoices": [{"id": f"i{n}", "customer_id": f"c{n}", "amount": n, "status": "open"} for n in rows],
        "payments": [{"id": f"p{n}", "invoice_id": f"i{n}", "amount": n} for n in rows],
        "plans": [{"name": "Basic"}],
    }


def seeding(sandlot: Sandlot, size: int) -> Iterator[Probe]:
    serial = itertools.count()

    def probe(what: str, document: object) -> Probe:
        return Probe(what, LINEAR, lambda: sandlot.world(document, seed=next(serial)).delete())

    yield probe("seeding written records", billing(written(size)))
    yield probe("seeding generated records", billing({kind: {"generate": size // 2} for kind in FIELDS}))
    table = "name,balance\n" + "".join(f"Customer {n},{n}\n" for n in range(size))
    yield probe("seeding from CSV", billing({"customers": [{"$file": "customers.csv", "$text": table}]}))

    def load() -> None:
        # A description that the server has seen is not read again.
        prefix = f"/v{next(serial)}"
        paths = {path: at for n in range(size // 10) for path, at in resource(f"{prefix}/kind{n}s", "plans").items()}
        sandlot.world({"services": {"api": {"openapi": description(paths)}}}).delete()

    yield Probe("reading a description", LINEAR, load)


def probes(sandlot: Sandlot, size: int) -> Iterator[Probe]:
    yield from seeding(sandlot, size)
    api = sandlot.world(billing(written(size))).service("billing")
    serial = itertools.count()
    late = size - 30

    def page(what: str, growth: int, path: str, count: int) -> Probe:
        def run() -> None:
            if len(api.get(path)["data"]) != count:
                raise RuntimeError(f"{path} does not list {count} records")

        return Probe(what, growth, run)

    yield Probe("a read", CONSTANT, lambda: api.get(f"/customers/c{late}"))
    yield page("the first page", CONSTANT, "/customers?limit=20", 20)
    yield page("a late page after an id", CONSTANT, f"/customers?limit=20&starting_after=c{late}", 20)
    cursor = api.get(f"/invoices?limit={late}")["next_cursor"]
    yield page("a late page by cursor", CONSTANT, f"/invoices?limit=20&cursor={cursor}", 20)
    yield page("a late page by offset", CONSTANT, f"/payments?limit=20&offset={late}", 20)
    yield page("the whole list", LINEAR, f"/invoices?limit={size}", size)
    yield page("a filter on any field, with its total", LINEAR, "/invoices?limit=20&status=open", 20)
    yield page("a filter that finds one", LINEAR, f"/customers?email=c{late}@example.com", 1)
    yield page("a search of all text", LINEAR, f"/customers?q=c{late}@", 1)
    yield page("sorting by any field", LINEAR, "/customers?limit=20&sort=-balance", 20)
    yield page("a parent's notes", CONSTANT, f"/customers/c{late}/notes", 1)
    yield page("a parent's invoices, kept elsewhere", CONSTANT, f"/customers/c{late}/invoices", 1)
    yield Probe("a nested read", CONSTANT, lambda: api.get(f"/customers/c{late}/notes/n{late}"))
    yield Probe("a create", CONSTANT, lambda: api.post("/customers", {"name": "New"}))
    yield Probe("a nested create", CONSTANT, lambda: api.post(f"/customers/c{late}/notes", {"text": "Again"}))
    yield Probe("a create with a reference", CONSTANT, lambda: api.post("/invoices", {"customer_id": f"c{late}"}))
    yield Probe("an update", CONSTANT, lambda: api.call("PATCH", f"/customers/c{late}", {"balance": next(serial)}))
    yield Probe("an action that writes", CONSTANT, lambda: api.post(f"/invoices/i{late}/pay", None))
    yield Probe(
        "an action that reads a small collection", CONSTANT, lambda: api.post(f"/invoices/i{late}/review", None)
    )
    payments, customers = iter(range(SPARE)), iter(range(SPARE, 2 * SPARE))
    yield Probe("a delete", CONSTANT, lambda: api.call("DELETE", f"/payments/p{next(payments)}"))
    yield Probe("a delete that cascades", CONSTANT, lambda: api.call("DELETE", f"/customers/c{next(customers)}"))

    crowded = written(size)
    crowded["invoices"] = [invoice | {"customer_id": "c0"} for invoice in crowded["invoices"]]
    origin = sandlot.world(billing(crowded))

    def cascade() -> None:
        origin.service("billing").call("DELETE", "/customers/c0")
        origin.control.post("/reset", {})

    yield Probe("a delete that cascades to everything", LINEAR, cascade)
