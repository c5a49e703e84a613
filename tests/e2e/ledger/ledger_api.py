"""A small world with a ledger, and a client of its own routes."""

import http.client
import json
import urllib.parse

ANYTHING = {"name": "anything", "effect": "permit"}
RECEIPT = "ab" * 32


def usd(minor):
    return {"minor": minor, "currency": "USD"}


def forbid(name, when, **more):
    return {"name": name, "effect": "forbid", "when": when, **more}


def policy_of(*rules, **more):
    """These rules, and then one that permits the rest."""
    return {"rules": [*rules, ANYTHING], **more}


def world_of(events=(), **section):
    ledger = {
        "policy": policy_of(),
        "operators": ["dana"],
        "mandates": {"company": {"limit": "1500 USD"}, "team": {"limit": "1000 USD", "parent": "company"}},
        "agents": {
            "buyer": {"roles": ["staff"], "mandate": "team", "may_refund": True},
            "boss": {"roles": ["staff"], "mandate": "company"},
        },
        "vendors": {"shop.test": {"aliases": ["Shop"]}},
    }
    people = {name: {"email": f"{name}@example.com"} for name in ("dana", "omar")}
    return {"people": people, "services": {"ledger": ledger | section}, "events": list(events)}


def code_of(outcome):
    """None for what was allowed."""
    assert outcome["posted"] == ("refusal" not in outcome), outcome
    return outcome.get("refusal", {}).get("code")


class Ledger:
    """It has one connection, so a thread needs its own."""

    def __init__(self, sandbox):
        self.sandbox = sandbox
        self.url = sandbox.env["LEDGER_URL"]
        self.address = urllib.parse.urlsplit(self.url)
        self.connection = http.client.HTTPConnection(self.address.netloc, timeout=60)

    def close(self):
        self.connection.close()

    def request(self, method, path, body=None, agent="buyer", token=None):
        """The status and the JSON."""
        headers = {"Authorization": f"Bearer {token or self.sandbox.token(agent, 'ledger')}"}
        content = None if body is None else json.dumps(body).encode()
        try:
            self.connection.request(method, f"{self.address.path}/api/v1{path}", content, headers)
            reply = self.connection.getresponse()
        except ConnectionError:
            self.connection.close()
            raise
        return reply.status, json.load(reply)

    def get(self, path, by="buyer"):
        status, reply = self.request("GET", path, agent=by)
        assert status == 200, reply
        return reply

    def post(self, path, by="buyer", **body):
        status, reply = self.request("POST", path, body, by)
        assert status == 200, reply
        return reply

    def pay(self, minor, payee="shop.test", **more):
        return self.post("/payments", **{"payee": payee, "amount": usd(minor), **more})

    def hold(self, minor, **more):
        return self.post("/holds", payee="shop.test", amount=usd(minor), **more)

    def operate(self, operation, /, **args):
        return self.sandbox.inject("dana", f"ledger.{operation}", **args)

    def records(self, collection):
        return self.sandbox.eval(f"state.ledger.{collection}")

    def balances(self):
        return {each["name"]: each["balance"] for each in self.records("accounts") if each["balance"]}

    def exceptions(self):
        return [each["code"] for each in self.sandbox.report("exceptions")["data"]["exceptions"]]
