"""Books of `size` past payments, with vendors and agents in step, under a policy that keeps totals of every kind."""

import json
from collections.abc import Iterator
from hashlib import sha256
from typing import Any

from probes import CONSTANT, LINEAR, Probe, Sandlot

USUAL = 1000


def policy(*groupings: str) -> dict[str, Any]:
    limits = " || ".join(f"totals.of_{by} > 1000000000" for by in groupings)
    return {
        "version": 1,
        "totals": {f"of_{by}": {"sum": "USD", "window": "30d", "by": by} for by in groupings},
        "rules": [
            {"name": "budget", "effect": "forbid", "when": limits},
            {"name": "large", "effect": "require_approval", "when": "amount > 5000", "approvers": ["dana"]},
            {"name": "rest", "effect": "permit"},
        ],
    }


def vendor(number: int) -> str:
    return f"{sha256(str(number).encode()).hexdigest()[:10]}.example.com"


def books(size: int) -> dict[str, Any]:
    agents, vendors = size // 100, size // 5
    ledger = {
        "mandates": {
            "company": {"limit": "9000000.00 USD"},
            **{f"m{n}": {"limit": "90000.00 USD", "parent": "company"} for n in range(agents)},
        },
        "agents": {f"a{n}": {"roles": ["buyer"], "mandate": f"m{n}", "may_refund": True} for n in range(agents)},
        "vendors": {vendor(n): {"limit": "90000.00 USD", "per": "month"} for n in range(vendors)},
        "history": [
            {"agent": f"a{n % agents}", "payee": vendor(n % vendors), "amount": "1.00 USD", "ago": f"{size - n}m"}
            for n in range(size)
        ],
        "policy": policy("agent", "payee"),
    }
    people = {"dana": {"name": "Dana", "email": "dana@acme.test"}}
    return {"version": 1, "people": people, "services": {"ledger": ledger}}


def probes(sandlot: Sandlot, size: int) -> Iterator[Probe]:
    document = books(size)
    yield Probe("seeding", LINEAR, sandlot.seeder(document))
    (sandlot.folder / "world.json").write_text(json.dumps(document))
    (sandlot.folder / "policy.json").write_text(json.dumps(policy("agent")))
    yield Probe(
        "a review of the policy",
        LINEAR,
        lambda: sandlot.command("policy", "check", "policy.json", "--world", "world.json"),
    )

    world = sandlot.world(document)
    ledger, operator = world.service("ledger"), world.service("ledger", "dana")

    def submit(path: str, posted: bool = True, **body: object) -> Any:
        outcome = ledger.post(f"/api/v1{path}", body)
        if outcome["posted"] != posted:
            raise RuntimeError(f"{path} was judged otherwise than expected: {outcome}")
        return outcome.get("subject")

    def spend(path: str = "/payments") -> Any:
        return submit(path, payee=vendor(0), amount="2.00 USD")

    yield Probe("a page of the agent's payments", CONSTANT, ledger.getter("/api/v1/payments?limit=50"))
    yield Probe("a page of everyone's payments", CONSTANT, operator.getter("/api/v1/payments?limit=50"))
    yield Probe("a late page of payments", CONSTANT, operator.getter("/api/v1/payments?limit=50&cursor=pay_000000099"))
    yield Probe("a search of payments", LINEAR, operator.getter("/api/v1/payments?status=declined"))
    yield Probe("all vendors", LINEAR, ledger.getter("/api/v1/vendors"))
    yield Probe("the agent's mandates", CONSTANT, ledger.getter("/api/v1/mandates"))
    yield Probe("a balance", CONSTANT, ledger.getter("/api/v1/accounts/spend%2FUSD/balance"))
    yield Probe("a payment", CONSTANT, spend)
    yield Probe("a payment and its refund", CONSTANT, lambda: submit(f"/payments/{spend()}/refunds"))
    yield Probe("a hold and its capture", CONSTANT, lambda: submit(f"/holds/{spend('/holds')}/capture"))
    yield Probe(
        "a payment that needs approval",
        CONSTANT,
        lambda: submit("/payments", posted=False, payee=vendor(1), amount="99.00 USD"),
    )
    operator.call("PUT", "/api/v1/policies/active", {"policy": policy("role", "all")})
    yield Probe("a payment under totals of all agents", CONSTANT, spend)
    yield Probe("the report on spending", LINEAR, world.control.getter("/reports/spend"))
    yield Probe("a check on all payments", LINEAR, world.checker("state.ledger.payments.all(p, p.amount > 0)"))
