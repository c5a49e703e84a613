"""Uploading a description, and what the dashboard shows of it."""

import json

from chromium import MARKUP, assert_inert, settle
from playwright.sync_api import expect

BILLING = """\
openapi: 3.0.3
info: {title: Billing, version: "2.4", description: 'Façade: "a\\", [b], {ç}'}
paths:
  /customers:
    get: {operationId: listCustomers, responses: {"200": {description: All}}}
    post:
      operationId: createCustomer
      requestBody: &customer {content: {application/json: {schema: {$ref: "#/components/schemas/Customer"}}}}
      responses: {"201": {description: Made, <<: *customer}}
  /customers/{id}:
    get: {operationId: getCustomer, responses: {"200": {description: One, <<: *customer}}}
    delete: {operationId: deleteCustomer, responses: {"204": {description: Gone}}}
  /customers/{id}/invoices:
    post:
      operationId: createInvoice
      requestBody: &invoice {content: {application/json: {schema: {$ref: "#/components/schemas/Invoice"}}}}
      responses: {"201": {description: Made, <<: *invoice}}
  /customers/{id}/invoices/{invoice_id}:
    get: {operationId: getInvoice, responses: {"200": {description: One, <<: *invoice}}}
  /customers/{id}/invoices/{invoice_id}/pay:
    post: {operationId: payInvoice, responses: {"204": {description: Paid}}}
components:
  schemas:
    Customer: {type: object, properties: {id: {type: string}, name: {type: string}, email: {type: string}}}
    Invoice:
      type: object
      properties:
        id: {type: string}
        amount: {type: integer}
        tax: {$ref: "#/components/schemas/Tax"}
"""


def upload(page, name, text):
    with page.expect_file_chooser() as chooser:
        page.get_by_role("button", name="Upload a spec").press("Enter")
    chooser.value.set_files({"name": name, "mimeType": "text/plain", "buffer": text.encode()})


def test_an_uploaded_spec_shows_its_resources_and_warnings(start_server, visit, review):
    server = start_server()
    page = visit(server, "/specs")
    review(page, "specs-empty")
    upload(page, "billing.yaml", BILLING.replace("paths:", "paths: ["))
    expect(page.get_by_role("alert")).to_contain_text("billing.yaml:")

    upload(page, "billing.yaml", BILLING)
    resources = page.get_by_role("listbox", name="Resources")
    expect(resources.get_by_role("option")).to_contain_text(["customers", "invoices"])
    resources.press("ArrowDown")
    expect(page.get_by_role("region", name="invoices")).to_contain_text("createInvoice")
    review(page, "spec")
    page.get_by_role("tab", name="Not inferred").click()
    expect(page.get_by_role("listitem").filter(has_text="payInvoice")).to_contain_text("Changes nothing")
    review(page, "spec-others")
    page.get_by_role("tab", name="Warnings").click()
    page.reload()
    warnings = page.get_by_role("listitem")
    expect(warnings.filter(has_text="schemas/Tax")).to_contain_text("schemas › Invoice › properties › tax › $ref")
    expect(warnings.filter(has_text="is not declared").first).to_contain_text("paths › /customers/{id} › get")
    review(page, "spec-warnings")

    page.get_by_role("tab", name="Use it").click()
    (spec,) = server.ok("GET", "/specs")["specs"]
    expect(page.locator("pre").first).to_have_text(f"services: api: spec_id: {spec['spec_id']}")
    assert {"API_URL", "API_TOKEN"} <= set(server.new_world({"services": {"api": {"spec_id": spec["spec_id"]}}}).env)
    page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    page.get_by_role("button", name="Copy id").click()
    expect(page.get_by_text("Copied")).to_be_attached()
    assert page.evaluate("navigator.clipboard.readText()") == spec["spec_id"]

    page.get_by_role("navigation", name="Sections").get_by_role("link", name="Specs").click()
    expect(page.get_by_role("table")).to_contain_text(spec["spec_id"])
    review(page, "specs")
    page.get_by_role("link", name="Billing").click()
    page.get_by_role("button", name="Delete").click()
    page.get_by_role("dialog").get_by_role("button", name="Delete").click()
    expect(page.get_by_text("No specs yet")).to_be_visible()
    assert server.control("GET", f"/specs/{spec['spec_id']}/inspection").status == 404


def test_a_dropped_description_stays_text(start_server, visit):
    page = visit(start_server(), "/specs")
    text = BILLING
    for name in ("Billing", "listCustomers", "payInvoice", "email"):
        text = text.replace(name, json.dumps(f"{name} {MARKUP}"))
    files = page.evaluate_handle(
        "(text) => { const data = new DataTransfer(); data.items.add(new File([text], 'a.yaml')); return data }", text
    )
    page.get_by_text("No specs yet").dispatch_event("drop", {"dataTransfer": files})
    expect(page.get_by_role("region", name="customers")).to_contain_text(MARKUP)
    assert_inert(page)
    page.get_by_role("tab", name="Not inferred").click()
    expect(page.get_by_role("listitem")).to_contain_text(MARKUP)
    page.go_back()
    settle(page)
    assert_inert(page)
