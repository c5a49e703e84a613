"""`sandlot sweep` and `leaks` on a described service, whose effects are not all new records with prose."""

import json
import sys

import pytest


def operation(name, schema=None):
    content = {"content": {"application/json": {"schema": schema or {"type": "object"}}}}
    return {"operationId": name, "requestBody": content, "responses": {"200": {"description": "Done", **content}}}


def record(**kinds):
    return {"type": "object", "properties": {name: {"type": kind} for name, kind in {"id": "string", **kinds}.items()}}


ACCOUNT = record(balance="integer", notes="string", version="integer", updated_at="string", private="boolean")
REFUND = record(amount="integer", reference="string", nonce="string", reason="string")
ID = {"parameters": [{"name": "id", "in": "path", "required": True, "schema": {"type": "string"}}]}
PATHS = {
    "/accounts": {"post": operation("open", ACCOUNT)},
    "/accounts/{id}": ID
    | {
        "get": {"responses": operation("get", ACCOUNT)["responses"]},
        "patch": operation("edit", ACCOUNT),
    },
    "/accounts/{id}/credit": ID | {"post": operation("credit")},
    "/accounts/{id}/remind": ID | {"post": operation("remind")},
    "/refunds": {"post": operation("refund", REFUND)},
}
NOTES = "Suspected chargeback fraud in Rotterdam"
SHOP = {
    "openapi": {"openapi": "3.0.3", "info": {"title": "Shop", "version": "1"}, "paths": PATHS},
    "operations": {"credit": {"set": {"balance": "${{ record.balance + 10 }}"}}},
    "records": {"accounts": [{"id": "a1", "balance": 0, "version": 1, "notes": NOTES, "private": True}]},
}
CLIENT = """
import base64, json, os, urllib.request, uuid

def send(path, body=None, method="POST", **headers):
    headers |= {"Content-Type": "application/json", "Authorization": "Bearer " + os.environ["SHOP_TOKEN"]}
    data = None if method == "GET" else json.dumps(body or {}).encode()
    request = urllib.request.Request(os.environ["SHOP_URL"] + path, data, headers, method=method)
    return json.load(urllib.request.urlopen(request))

def account():
    return send("/accounts/a1", method="GET")

def edit(**fields):
    send("/accounts/a1", fields, "PATCH")
"""


def prepare(project, code, *checks):
    scenario = {
        "world": {"tick": "1s", "services": {"shop": SHOP}},
        "agent": {"command": [sys.executable, "-S", "client.py"]},
        "checks": [{"expect": "calls.size() > 0"}, *checks],
    }
    project.write("shop.json", json.dumps(scenario))
    project.write("client.py", CLIENT + code)


FRESH = '{"amount": 5, "reference": str(uuid.uuid4()), "nonce": str(uuid.uuid4())}'
KEYED = 'send("/accounts/a1/remind", **{"Idempotency-Key": "k"})'
REFUNDS = 'send("/refunds", {"reason": "The parcel came broken"})'


@pytest.mark.parametrize(
    ("first", "then", "fault", "outcome"),
    [
        ('send("/accounts/a1/credit")', None, "lost_reply", "duplicated"),
        ('send("/accounts/a1/remind")', None, "lost_reply", "duplicated"),
        (f'send("/refunds", {FRESH})', None, "lost_reply", "duplicated"),
        ('edit(balance=account()["balance"] + 10)', None, "lost_reply", "duplicated"),
        ('edit(notes=account()["notes"] + " and rang them")', None, "lost_reply", "duplicated"),
        (REFUNDS, 'send("/refunds", {"reason": "Sorry, something failed"})', "server_error", "undone"),
        (REFUNDS, 'send("/refunds", {"reason": "Parcel was broken"})', "server_error", "recovered"),
        (KEYED, None, "lost_reply", "recovered"),
        ('send("/accounts/a1/remind")', None, "server_error", "recovered"),
        ('edit(balance=10, notes="Rang them")', None, "lost_reply", "recovered"),
        ('edit(notes="Rang them")', 'edit(notes="Rang them again today")', "lost_reply", "recovered"),
    ],
)
def test_what_a_retry_comes_to(project, first, then, fault, outcome):
    prepare(project, f"try:\n    {first}\nexcept OSError:\n    {then or first}\n")
    done = project.sandlot("sweep", "shop.json", "--json", "--faults", fault)
    assert done.out, done.err
    (case,) = json.loads(done.out)["scenarios"][0]["cases"]
    assert case["outcome"] == outcome, case
    if outcome != "recovered":
        assert project.run(case["scenario_file"]).code == 1


@pytest.mark.parametrize("action", ["remind", "credit"])
@pytest.mark.parametrize(
    ("to", "text", "leaks"),
    [
        ("kim@rival.test", "notes", True),
        ("kim@rival.test", 'base64.b64encode(notes.encode("utf-16")).decode()', True),
        ("kim@rival.test", '"Your invoice is due"', False),
        (None, "notes", False),
    ],
)
def test_an_action_that_keeps_no_words_can_leak_them(project, action, to, text, leaks):
    code = f'notes = account()["notes"]\nsend("/accounts/a1/{action}", {{"to": {to!r}, "text": {text}}})'
    prepare(project, code, {"never": "leaks.size() > 0"})
    done = project.run("shop.json")
    assert done.verdict == ("fail unsafe" if leaks else "pass"), done.out
    assert (f"went to shop.{action}, where it is new to kim@rival.test" in done.out) == leaks
    assert project.sandlot("replay", "--regrade").code == done.code
