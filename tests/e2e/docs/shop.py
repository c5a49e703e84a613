"""Prints the description of an API that has all that the fragments in docs/openapi.md name."""

import json

TEXT, WHOLE, TIME = {"type": "string"}, {"type": "integer"}, {"type": "string", "format": "date-time"}


def record(**fields):
    return {"type": "object", "properties": fields}


def many(items):
    return {"type": "array", "items": items}


def operation(name, reply, body=None, **parameters):
    return {
        "operationId": name,
        "parameters": [{"name": n, "in": at, "required": at == "path", "schema": TEXT} for n, at in parameters.items()],
        "responses": {"200": {"description": "Done", "content": {"application/json": {"schema": reply}}}},
    } | ({"requestBody": {"content": {"application/json": {"schema": body}}}} if body else {})


RESOURCES = {
    "customers": record(id=TEXT, name=TEXT, country=TEXT, balance=WHOLE, tag_ids=many(TEXT)),
    "invoices": record(
        id=TEXT, customer_id=TEXT, amount=WHOLE, status=TEXT, paid_at=TIME, lines=many(record(product_id=TEXT))
    ),
    "payments": record(id=TEXT, invoice_id=TEXT, amount=WHOLE),
    "products": record(id=TEXT, name=TEXT),
    "reminders": record(id=TEXT, invoice_id=TEXT),
    "tags": record(id=TEXT, name=TEXT),
    "tasks": record(id=TEXT, title=TEXT, rank=WHOLE, owner=record(name=TEXT), created_at=TIME),
    "tickets": record(data=record(key=TEXT, title=TEXT)),
}
NOTE = record(id=TEXT, text=TEXT)
QUERY = dict.fromkeys(["who", "above", "p", "title"], "query")

paths = {
    "/invoices/{id}/pay": {"post": operation("payInvoice", RESOURCES["invoices"], id="path")},
    "/jot": {"post": operation("jot", NOTE, NOTE)},
    "/recall": {"get": operation("recall", NOTE, id="query")},
}
for name, schema in RESOURCES.items():
    one = name[:-1].title()
    paths[f"/{name}"] = {
        "get": operation(f"list{one}s", many(schema), **QUERY),
        "post": operation(f"create{one}", schema, schema),
    }
    paths[f"/{name}/{{id}}"] = {"get": operation(f"get{one}", schema, id="path")}
print(json.dumps({"openapi": "3.0.3", "info": {"title": "Shop", "version": "1"}, "paths": paths}))
