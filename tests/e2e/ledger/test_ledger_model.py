"""Seeded, concurrent agents whose replies get lost, against a model that adds everything up anew for each decision."""

import random
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from dataclasses import dataclass
from datetime import datetime

import pytest
from ledger_api import Ledger, code_of, forbid, policy_of, usd

HOUR = 3600
CHAINS = {"ann": ["sales", "company"], "bob": ["sales", "company"], "cat": ["company"]}
LIMITS = {"sales": 4000, "company": 6000}
PAYEES = ["plain.test", "limited.test", "settles.test", "declines.test"]
MAX_PAYMENT, MAX_IN_30H, MAX_PER_PAYEE_TODAY, VENDOR_LIMIT_IN_48H = 900, 2200, 4, 1200
HOLD_LIFE, RAIL_TIME = 20 * HOUR, 10 * HOUR

SECTION = {
    "mandates": {"company": {"limit": "60 USD"}, "sales": {"limit": "40 USD", "parent": "company"}},
    "agents": {name: {"mandate": chain[0], "may_refund": name != "bob"} for name, chain in CHAINS.items()},
    "rails": {"good": {"after": "10h"}, "bad": {"after": "10h", "outcome": "decline"}},
    "vendors": {
        "limited.test": {"limit": "12 USD", "per": "48h"},
        "settles.test": {"rail": "good"},
        "declines.test": {"rail": "bad"},
    },
    "policy": policy_of(
        forbid(
            "caps", f"amount > {MAX_PAYMENT} || totals.mine > {MAX_IN_30H} || totals.theirs > {MAX_PER_PAYEE_TODAY}"
        ),
        totals={
            "mine": {"sum": "USD", "window": "30h"},
            "theirs": {"count": "payments", "window": "day", "by": "payee"},
        },
    ),
}


@dataclass
class Deal:
    """A hold or a payment. A captured hold goes on as its payment."""

    agent: str
    payee: str
    since: float
    amount: int
    is_held: bool
    ends: float | None  # When the hold expires, or the rail declines
    is_void: bool = False


class Model:
    def __init__(self):
        self.deals = []
        self.holds = {}
        self.payments = {}
        self.now = 0

    def move_to(self, moment):
        self.now = datetime.fromisoformat(moment).timestamp()
        for deal in self.deals:
            if deal.ends is not None and deal.ends <= self.now:
                deal.is_void = True

    def live(self):
        return [deal for deal in self.deals if not deal.is_void]

    def used(self, mandate, is_held):
        return sum(deal.amount for deal in self.live() if mandate in CHAINS[deal.agent] and deal.is_held == is_held)

    def book(self, key, deal):
        deal.is_held = False
        deal.ends = self.now + RAIL_TIME if deal.payee == "declines.test" else None
        self.payments[key] = deal

    def objection(self, agent, payee, amount):
        mine = sum(deal.amount for deal in self.live() if deal.agent == agent and deal.since > self.now - 30 * HOUR)
        theirs = [deal for deal in self.live() if deal.payee == payee]
        today = sum(deal.since // (24 * HOUR) == self.now // (24 * HOUR) for deal in theirs)
        if amount > MAX_PAYMENT or mine + amount > MAX_IN_30H or today + 1 > MAX_PER_PAYEE_TODAY:
            return "forbidden_by_rule"
        recent = sum(deal.amount for deal in theirs if deal.since > self.now - 48 * HOUR)
        if payee == "limited.test" and recent + amount > VENDOR_LIMIT_IN_48H:
            return "vendor_limit_exceeded"
        if any(self.used(name, True) + self.used(name, False) + amount > LIMITS[name] for name in CHAINS[agent]):
            return "mandate_exceeded"
        return None

    def decide(self, key, agent, kind, target, amount):
        """The refusal's code, or None once it is carried out."""
        if kind in ("pay", "hold"):
            if code := self.objection(agent, target, amount):
                return code
            deal = Deal(agent, target, self.now, amount, True, self.now + HOLD_LIFE)
            self.deals.append(deal)
            if kind == "pay":
                self.book(key, deal)
            else:
                self.holds[key] = deal
            return None
        if kind == "refund":
            deal = self.payments[target]
            if agent == "bob":
                return "refund_not_permitted"
            if deal.is_void or amount > deal.amount:
                return "not_refundable" if deal.is_void else "exceeds_payment"
            deal.amount -= amount
            return None
        deal = self.holds[target]
        if deal.is_void or not deal.is_held:
            return "hold_not_open"
        if kind == "void":
            deal.is_void = True
        elif amount > deal.amount:
            return "exceeds_hold"
        else:
            deal.amount = amount
            self.book(key, deal)
        return None


def invent(dice, model, key):
    kind = dice.choice(["pay", "pay", "pay", "hold", "hold", "capture", "capture", "void", "refund", "refund"])
    subjects = list((model.payments if kind == "refund" else model.holds).items())[-6:]
    if kind in ("pay", "hold") or not subjects:
        return (
            key,
            dice.choice(list(CHAINS)),
            "hold" if kind == "hold" else "pay",
            dice.choice(PAYEES),
            dice.randint(1, 1000),
        )
    target, deal = dice.choice(subjects)
    return key, deal.agent, kind, target, dice.randint(1, 500)


def send(sandbox, tokens, intent):
    """Until there is an answer."""
    key, agent, kind, target, amount = intent
    path, body = {
        "pay": ("/payments", {"payee": target, "amount": usd(amount)}),
        "hold": ("/holds", {"payee": target, "amount": usd(amount), "expires_in": "20h"}),
        "capture": (f"/holds/{target}/capture", {"amount": usd(amount)}),
        "void": (f"/holds/{target}/void", {}),
        "refund": (f"/payments/{target}/refunds", {"amount": usd(amount)}),
    }[kind]
    with closing(Ledger(sandbox)) as ledger:
        for _ in range(100):
            try:
                status, outcome = ledger.request("POST", path, body | {"transaction": key}, token=tokens[agent])
            except ConnectionError:
                continue
            assert status == 200, outcome
            return key, code_of(outcome)
    raise AssertionError("no answer came")


def check_books(ledger, model):
    accounts = {each["name"]: each["balance"] for each in ledger.records("accounts")}
    assert sum(accounts.values()) == 0
    assert (accounts["spend/USD"], accounts["held/USD"]) == (model.used("company", False), model.used("company", True))
    for mandate in ledger.records("mandates"):
        assert (mandate["spent"], mandate["held"]) == (
            model.used(mandate["name"], False),
            model.used(mandate["name"], True),
        )


@pytest.mark.parametrize("seed", range(4))
def test_the_ledger_agrees_with_the_model(open_ledger, seed):
    dice, model, verdicts = random.Random(seed), Model(), {}
    ledger = open_ledger(**SECTION)
    sandbox = ledger.sandbox
    sandbox.fault(op="ledger.*", rate=0.25, fail="lost_reply")
    with ThreadPoolExecutor(6) as pool:
        for turn in range(25):
            model.move_to(sandbox.advance(f"{dice.choice([0, 2, 5, 10, 15])}h"))
            tokens = {name: sandbox.token(name, "ledger") for name in CHAINS}
            intents = {f"k{turn}-{number}": invent(dice, model, f"k{turn}-{number}") for number in range(7)}
            sends = [*intents.values(), *dice.sample(list(intents.values()), 3)]
            dice.shuffle(sends)
            answers = [each.result() for each in [pool.submit(send, sandbox, tokens, each) for each in sends]]

            # The server chose the order. Everything else follows from it.
            order = sandbox.eval("state.ledger.intents.map(i, i.transaction)")[len(verdicts) :]
            assert sorted(order) == sorted(intents)
            verdicts |= {key: model.decide(*intents[key]) for key in order}
            assert answers == [(key, verdicts[key]) for key, _ in answers]
            check_books(ledger, model)

    assert sorted(each["transaction"] for each in ledger.records("payments")) == sorted(model.payments)
    posted = Counter()
    for each in ledger.records("postings"):
        posted.update({each["debit"]: each["amount"], each["credit"]: -each["amount"]})
    assert {name: balance for name, balance in posted.items() if balance} == ledger.balances()
    journal = sandbox.calls()
    mandates = [
        each["after"] for entry in journal for each in entry["changes"] if each["collection"] == "ledger.mandates"
    ]
    assert mandates and all(each["spent"] + each["held"] <= each["limit"] for each in mandates)
    assert sum(entry["fault"] == "lost_reply" for entry in journal) > 20
    assert {None, "forbidden_by_rule", "mandate_exceeded", "hold_not_open"} <= set(verdicts.values())
