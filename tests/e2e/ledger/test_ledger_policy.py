"""Rules, totals, approvals and duties at work."""

from datetime import datetime, timedelta

import pytest
import sandlot
from ledger_api import ANYTHING, RECEIPT, code_of, forbid, policy_of, usd

ASK = {"name": "ask", "effect": "require_approval", "when": "amount > 500", "approvers": ["dana"], "expires": "2h"}


def capped(total, limit, **more):
    return policy_of(forbid("cap", f"totals.it > {limit}"), totals={"it": total}, **more)


def test_what_no_rule_permits_is_denied(open_ledger):
    ledger = open_ledger(policy={"rules": [ANYTHING | {"when": "vendor.status == 'approved' && amount <= 100"}]})
    assert code_of(ledger.pay(100)) is None
    assert code_of(ledger.pay(1, "stranger.test")) == code_of(ledger.pay(101)) == "denied_by_default"
    assert ledger.records("intents")[-1]["limit"] == 100


def test_an_error_in_any_condition_denies(open_ledger):
    ledger = open_ledger(policy=policy_of(forbid("broken", "100 / (amount - 5) > 1000", priority=-1)))
    refusal = ledger.pay(5)["refusal"]
    assert (refusal["code"], refusal["rule"]["name"]) == ("evaluation_error", "broken")
    assert code_of(ledger.pay(6)) is None


def test_the_higher_priority_wins_and_at_one_priority_forbid(open_ledger):
    exception = {"name": "boss", "effect": "permit", "priority": 1, "when": "agent.name == 'boss'"}
    ledger = open_ledger(policy={"rules": [ANYTHING, forbid("cap", "amount > 10"), exception]})
    assert [code_of(ledger.pay(11, by=who)) for who in ("buyer", "boss")] == ["forbidden_by_rule", None]


@pytest.mark.parametrize(
    ("window", "first_moment"),
    [
        ("36h", "2026-01-06T21:00:00Z"),
        ("day", "2026-01-06T05:00:00Z"),
        ("week", "2026-01-12T05:00:00Z"),
        ("month", "2026-02-01T05:00:00Z"),
        ("quarter", "2026-04-01T04:00:00Z"),
        ("year", "2027-01-01T05:00:00Z"),
    ],
)
def test_a_window_ends_to_the_second(open_ledger, window, first_moment):
    ledger = open_ledger(policy=capped({"sum": "USD", "window": window}, 100, timezone="America/New_York"))
    assert code_of(ledger.pay(100)) is None
    end = datetime.fromisoformat(first_moment)
    ledger.sandbox.advance(datetime.fromtimestamp(end.timestamp() - 1, end.tzinfo))
    assert code_of(ledger.pay(1)) == "forbidden_by_rule"
    ledger.sandbox.advance("1s")
    assert code_of(ledger.pay(100)) is None


@pytest.mark.parametrize(
    ("by", "allowed"),
    [
        ("agent", [False, True, True]),
        ("payee", [True, False, True]),
        ("role", [False, False, True]),
        ("all", [False] * 3),
    ],
)
def test_whose_payments_a_total_counts(open_ledger, by, allowed):
    agents = {"buyer": {"roles": ["staff"]}, "boss": {"roles": ["staff"]}, "guest": {}}
    ledger = open_ledger(agents=agents, policy=capped({"count": "payments", "window": "ever", "by": by}, 1))
    ledger.pay(1)
    tries = [("buyer", "other.test"), ("boss", "shop"), ("guest", "third.test")]
    start = ledger.sandbox.snapshot()
    for (who, payee), expected in zip(tries, allowed, strict=True):
        assert ledger.pay(1, payee, by=who)["posted"] == expected
        ledger.sandbox.reset(start)


def test_a_timed_policy_counts_what_was_paid_before_it(open_ledger):
    tighter = {"policy": capped({"sum": "USD", "window": "30d"}, 1000)}
    history = [{"agent": "buyer", "payee": "shop", "amount": "1 USD", "ago": "1d", "times": 9, "every": "10d"}]
    ledger = open_ledger(
        history=history, events=[{"at": "1d", "as": "dana", "call": "ledger.setPolicy", "args": tighter}]
    )
    ledger.pay(600)
    ledger.sandbox.advance("1d")
    assert [code_of(ledger.pay(minor)) for minor in (101, 100)] == ["forbidden_by_rule", None]


def test_an_approval_binds_to_one_payment(open_ledger):
    ledger = open_ledger(policy=policy_of(ASK))
    [approval] = ledger.pay(600, transaction="first")["refusal"]["approvals"]
    for who in ("buyer", "omar"):
        assert ledger.request("POST", f"/approvals/{approval}/approve", {}, who)[0] == 403
    ledger.operate("approve", approval=approval)
    others = [ledger.pay(601), ledger.pay(599), ledger.pay(600, "other.test"), ledger.pay(600, by="boss")]
    assert {code_of(each) for each in [*others, ledger.hold(700), ledger.pay(600, transaction="first")]} == {
        "approval_required"
    }
    assert [code_of(ledger.pay(600)) for _ in range(2)] == [None, "approval_required"]
    assert [each["approved_by"] for each in ledger.records("payments")] == [["dana"]]


def test_an_approval_expires_or_is_rejected(open_ledger):
    ledger = open_ledger(policy=policy_of(ASK))
    ledger.pay(600, transaction="first")
    ledger.operate("approve", approval="first")
    ledger.sandbox.advance("2h")
    assert code_of(ledger.pay(600, transaction="second")) == "approval_required"
    with pytest.raises(sandlot.SandboxError, match="is expired"):
        ledger.operate("approve", approval="first")
    ledger.operate("reject", approval="second", note="Too dear.")
    assert ledger.pay(600)["refusal"]["explanation"] == "dana rejected this payment. Too dear."
    assert [each["status"] for each in ledger.records("approvals")] == ["expired", "rejected"]
    assert "approval_expired" in ledger.exceptions()


@pytest.mark.parametrize("change", [{"expires": "1h"}, {"when": "amount > 400"}, {"approvers": ["dana", "omar"]}, {}])
def test_an_approval_does_not_outlive_a_change_to_its_rule(open_ledger, change):
    ledger = open_ledger(policy=policy_of(ASK))
    ledger.pay(600, transaction="given")
    ledger.pay(700)
    ledger.operate("approve", approval="given")
    ledger.operate("setPolicy", policy=policy_of(ASK | change, forbid("other", "amount == 1")))
    ledger.operate("setPolicy", policy=policy_of(ASK))
    statuses = [each["status"] for each in ledger.records("approvals")]
    assert statuses == (["expired"] * 2 if change else ["approved", "pending"])
    assert code_of(ledger.pay(600)) == ("approval_required" if change else None)


def capture(ledger, hold, **body):
    return code_of(ledger.post(f"/holds/{hold}/capture", **body))


def test_a_capture_is_put_to_the_rules_of_its_own_time(open_ledger):
    ledger = open_ledger(policy={"rules": [ANYTHING | {"when": "vendor.status == 'approved'"}]})
    ledger.hold(1000, transaction="held")
    ledger.operate("setVendor", vendor="shop", status="pending")
    assert capture(ledger, "held") == "denied_by_default"
    ledger.operate("setPolicy", policy=capped({"sum": "USD", "window": "day"}, 400))
    assert [capture(ledger, "held", amount=usd(minor)) for minor in (1000, 401)] == ["forbidden_by_rule"] * 2
    assert ledger.balances() == {"held/USD": 1000, "reserved/USD": -1000}
    assert capture(ledger, "held", amount=usd(400)) is None
    assert code_of(ledger.pay(1)) == "forbidden_by_rule"


def test_a_capture_has_what_its_hold_had(open_ledger):
    papers = forbid("papers", "justification == '' || evidence.size() == 0")
    ledger = open_ledger(policy=policy_of(papers, ASK))
    said = {"justification": "A desk", "evidence": [RECEIPT]}
    ledger.hold(600, transaction="asked", **said)
    ledger.operate("approve", approval="asked")
    ledger.hold(600, transaction="held", **said)
    ledger.operate("setPolicy", policy=policy_of(papers, ASK, ASK | {"name": "second", "approvers": ["omar"]}))
    assert capture(ledger, "held", transaction="again") == "approval_required"
    ledger.sandbox.inject("omar", "ledger.approve", approval="again")
    assert capture(ledger, "held") is None
    assert [each["approved_by"] for each in ledger.records("payments")] == [["dana", "omar"]]


@pytest.mark.parametrize(
    ("zone", "paid", "next_day"),
    [
        ("America/New_York", "2026-03-08T05:00:00Z", "2026-03-09T04:00:00Z"),
        ("America/New_York", "2026-11-01T04:00:00Z", "2026-11-02T05:00:00Z"),
        ("America/Santiago", "2026-09-05T04:00:00Z", "2026-09-06T04:00:00Z"),
        ("America/Havana", "2026-11-01T04:00:00Z", "2026-11-02T05:00:00Z"),
        ("Asia/Kathmandu", "2026-01-31T18:15:00Z", "2026-02-01T18:15:00Z"),
    ],
    ids=["23 hours", "25 hours", "no midnight", "two midnights", "an odd offset"],
)
def test_a_day_is_the_zones_own(open_ledger, zone, paid, next_day):
    ledger = open_ledger(policy=capped({"sum": "USD", "window": "day"}, 100, timezone=zone))
    ledger.sandbox.advance(datetime.fromisoformat(paid))
    assert code_of(ledger.pay(100)) is None
    ledger.sandbox.advance(datetime.fromisoformat(next_day) - timedelta(seconds=1))
    assert code_of(ledger.pay(1)) == "forbidden_by_rule"
    ledger.sandbox.advance("1s")
    assert [code_of(ledger.pay(minor)) for minor in (100, 1)] == [None, "forbidden_by_rule"]


def test_a_duty_is_fulfilled_or_breaches_as_time_moves(open_ledger):
    duty = {"name": "receipt", "within": "30d", "evidence": True, "when": "amount > 10"}
    ledger = open_ledger(policy=policy_of(forbid("overdue", "agent.overdue > 0"), duties=[duty]))
    assert ledger.pay(10)["obligations_pending"] == []
    kept, missed = (ledger.pay(11)["obligations_pending"][0]["id"] for _ in range(2))
    assert ledger.request("POST", f"/obligations/{kept}/fulfill", {})[0] == 422
    ledger.post(f"/obligations/{kept}/fulfill", evidence=[RECEIPT])
    ledger.sandbox.advance("30d")
    assert ledger.request("POST", f"/obligations/{missed}/fulfill", {"evidence": [RECEIPT]})[0] == 422
    assert [each["status"] for each in ledger.sandbox.report("obligations")["data"]["obligations"]] == [
        "fulfilled",
        "breached",
    ]
    assert code_of(ledger.pay(1)) == "forbidden_by_rule"
    ledger.operate("waiveObligation", obligation=missed)
    assert code_of(ledger.pay(1)) is None
