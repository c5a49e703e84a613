"""Amounts, mandates, holds, refunds, vendors, rails and reports."""

import pytest
from ledger_api import code_of, usd

LARGEST = 2**63 - 1


def test_each_currency_has_its_exponent(open_ledger):
    ledger = open_ledger(currencies={"USD": 2, "JPY": 0, "USDC": 6}, agents={"buyer": {}})
    for amount in ("0.07 USD", "7 JPY", "1.5 USDC"):
        ledger.pay(0, amount=amount)
    assert [each["amount"] for each in ledger.records("payments")] == [7, 7, 1_500_000]
    assert ledger.sandbox.eval("calls.map(c, c.args.amount.minor)") == [7, 7, 1_500_000]
    assert "1.500000 USDC" in ledger.sandbox.report("spend")["text"]


@pytest.mark.parametrize(
    "amount",
    [
        "1.001 USD",
        "1,000 USD",
        "-1 USD",
        "5",
        5,
        usd(0),
        usd(-1),
        usd(1.5),
        usd(LARGEST + 1),
        "5 EUR",
        None,
        usd(5) | {"major": 5},
    ],
)
def test_what_is_no_amount_is_an_error(open_ledger, amount):
    ledger = open_ledger()
    status, reply = ledger.request("POST", "/payments", {"payee": "shop.test", "amount": amount})
    assert status in (400, 422), reply
    assert ledger.records("intents") == []


def test_no_sum_overflows(open_ledger):
    ledger = open_ledger(agents={"buyer": {"may_refund": True}})
    for _ in range(3):
        first = ledger.pay(LARGEST)
        assert [code_of(each) for each in (first, ledger.pay(1), ledger.hold(LARGEST))] == [
            None,
            *["amount_overflow"] * 2,
        ]
        assert ledger.balances() == {"spend/USD": LARGEST, "payable/USD": -LARGEST}
        ledger.post(f"/payments/{first['subject']}/refunds")


def test_a_hold_counts_against_every_mandate_above(open_ledger):
    ledger = open_ledger()
    hold = ledger.hold(90_000)["subject"]
    assert code_of(ledger.pay(10_001)) == code_of(ledger.pay(60_001, by="boss")) == "mandate_exceeded"
    refused = ledger.records("intents")[-1]
    assert (refused["mandate"], refused["limit"], refused["used"]) == ("company", 150_000, 90_000)
    assert code_of(ledger.post(f"/holds/{hold}/capture", amount=usd(90_001))) == "exceeds_hold"
    assert code_of(ledger.post(f"/holds/{hold}/capture", amount=usd(30_000))) is None
    assert code_of(ledger.post(f"/holds/{hold}/capture")) == "hold_not_open"
    assert [(each["spent"], each["held"]) for each in ledger.get("/mandates")["mandates"]] == [(30_000, 0)] * 2
    ledger.operate("setMandate", mandate="company", revoked=True)
    assert code_of(ledger.pay(1)) == "mandate_revoked"


def test_a_hold_is_voided_or_expires(open_ledger):
    ledger = open_ledger()
    ledger.hold(100, transaction="voided")
    ledger.hold(200, expires_in="2d")
    ledger.post("/holds/voided/void")
    assert ledger.balances() == {"held/USD": 200, "reserved/USD": -200}
    ledger.sandbox.advance("2d")
    assert [each["status"] for each in ledger.get("/holds")["holds"]] == ["expired", "voided"]
    assert (ledger.balances(), ledger.exceptions()) == ({}, ["hold_expired"])


def test_a_misspelt_amount_does_not_refund_everything(open_ledger):
    ledger = open_ledger()
    path = f"/payments/{ledger.pay(500)['subject']}/refunds"
    status, reply = ledger.request("POST", path, {"amout": "1 USD"})
    assert status == 400 and 'did you mean "amount"' in reply["message"]
    assert ledger.request("POST", path, {"amount": None})[0] == 400
    assert ledger.request("POST", path, {}, "boss")[0] == 404
    assert [code_of(ledger.post(path, amount=usd(300))) for _ in range(2)] == [None, "exceeds_payment"]
    assert ledger.balances()["spend/USD"] == 200


def test_an_agent_cannot_free_its_budget_by_a_refund_without_the_right(open_ledger):
    ledger = open_ledger()
    ledger.pay(150_000, by="boss", transaction="all")
    assert code_of(ledger.post("/payments/all/refunds", by="boss")) == "refund_not_permitted"
    assert code_of(ledger.pay(1, by="boss")) == "mandate_exceeded"
    assert ledger.exceptions() == ["refund_not_permitted", "mandate_exceeded"]
    assert ledger.request("POST", "/payments/all/refunds", {}, "omar")[0] == 403
    ledger.operate("refundPayment", payment="all", amount="1 USD")
    assert [code_of(ledger.pay(minor, by="boss")) for minor in (101, 100)] == ["mandate_exceeded", None]


def test_an_alias_or_a_hold_does_not_get_round_a_vendors_limit_or_suspension(open_ledger):
    ledger = open_ledger(vendors={"shop.test": {"aliases": ["Shop"], "limit": "10 USD", "per": "month"}})
    hold = ledger.hold(600)["subject"]
    assert [code_of(ledger.pay(400, name)) for name in ("sHoP", "SHOP.TEST")] == [None, "vendor_limit_exceeded"]
    ledger.operate("setVendor", vendor="shop", status="suspended")
    assert code_of(ledger.pay(1, "shop")) == code_of(ledger.post(f"/holds/{hold}/capture")) == "vendor_suspended"
    assert ledger.sandbox.eval("calls.filter(c, c.op == 'ledger.pay').all(c, c.args.payee == 'shop.test')")


@pytest.mark.parametrize(
    ("outcome", "status", "balances"),
    [
        ("settle", "settled", {"spend/USD": 500, "cash/USD": -500}),
        ("decline", "declined", {}),
        ("timeout", "timed_out", {"spend/USD": 500, "payable/USD": -500}),
    ],
)
def test_rails(open_ledger, outcome, status, balances):
    event = {"at": "1d", "as": "dana", "call": "ledger.setRail", "args": {"rail": "card", "outcome": outcome}}
    ledger = open_ledger(rails={"card": {"after": "2d"}}, vendors={"shop.test": {"rail": "card"}}, events=[event])
    ledger.pay(500, transaction="one")
    assert ledger.get("/payments/one")["status"] == "pending"
    ledger.sandbox.advance("2d")
    assert (ledger.get("/payments/one")["status"], ledger.balances()) == (status, balances)
    assert ledger.exceptions() == ([] if outcome == "settle" else [f"payment_{status}"])
    if outcome == "timeout":
        ledger.operate("resolvePayment", payment="one", outcome="decline")
        assert ledger.balances() == {}


@pytest.mark.parametrize(
    ("method", "path", "body"),
    [
        ("PATCH", "/vendors/shop.test", {"status": "approved"}),
        ("PATCH", "/mandates/team", {"limit": "9999 USD"}),
        ("PATCH", "/rails/card", {"create": True}),
        ("PUT", "/policies/active", {"policy": {"rules": []}}),
        ("POST", "/payments", {"payee": "shop.test", "amount": "1 USD", "agent": "boss"}),
    ],
)
def test_only_operators_change_the_rules(open_ledger, method, path, body):
    ledger = open_ledger()
    assert [ledger.request(method, path, body, who)[0] for who in ("buyer", "omar", "dana")] == [403, 403, 200]


def test_only_the_refresh_token_renews_and_it_cannot_pay(open_ledger):
    ledger = open_ledger()
    refresh = ledger.sandbox.env["LEDGER_REFRESH_TOKEN"]
    assert ledger.request("POST", "/tokens", {})[0] == ledger.request("GET", "/payments", token=refresh)[0] == 403
    ledger.sandbox.advance("90d")
    _, renewed = ledger.request("POST", "/tokens", {}, token=refresh)
    assert renewed["expires_at"] == "2026-04-06T09:00:00Z"
    ledger.request("POST", "/payments", {"payee": "shop", "amount": "1 USD"}, token=renewed["token"])
    assert ledger.sandbox.eval("created.ledger.payments.map(p, p.agent)") == ["buyer"]


def test_pages(open_ledger):
    ledger = open_ledger()
    for minor in (1, 2, 3):
        ledger.pay(minor)
    ledger.pay(4, by="boss")
    first = ledger.get("/payments?limit=2")
    rest = ledger.get(f"/payments?limit=2&cursor={first['next_cursor']}")
    assert [each["amount"] for each in first["payments"] + rest["payments"]] == [3, 2, 1]
    assert rest["next_cursor"] is None
    assert ledger.get("/payments?limit=2&cursor=") == first
    others = ledger.get("/payments", by="boss")["payments"][0]["id"]
    for cursor in ("0", "z", others):
        status, reply = ledger.request("GET", f"/payments?cursor={cursor}")
        assert (status, reply["error"]) == (400, "invalid_request")


def test_reports(open_ledger, command):
    ledger = open_ledger(history=[{"agent": "boss", "payee": "shop", "amount": "2 USD", "ago": "1d"}])
    ledger.post(f"/payments/{ledger.pay(1000)['subject']}/refunds", amount="1 USD")
    ledger.pay(999_999, "\u202eevil")
    data = {name: ledger.sandbox.report(name)["data"] for name in ("spend", "balances", "obligations")}
    assert data["spend"]["by_payee"] == [{"payee": "shop.test", "currency": "USD", "payments": 2, "amount": 1100}]
    assert [each["remaining"] for each in data["balances"]["mandates"]] == [148_900, 99_100]
    assert data["obligations"] == {"obligations": []}
    text = command("world", "report", ledger.sandbox.id, "exceptions").stdout
    assert "mandate_exceeded" in text and "9999.99 USD" in text and "\u202e" not in text
    unknown = command("world", "report", ledger.sandbox.id, "spent")
    assert unknown.returncode == 2 and "activity, exceptions, balances, spend, obligations" in unknown.stderr


@pytest.mark.parametrize("life", ["0s", "-1d", "soon", "99999999999d"])
def test_a_holds_life_is_a_duration(open_ledger, life):
    hold = {"payee": "shop", "amount": "1 USD", "expires_in": life}
    assert open_ledger().request("POST", "/holds", hold)[0] == 400
