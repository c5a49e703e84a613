"""Axorum's own client, unchanged."""

import asyncio
import base64
import hashlib
import json

import axorum
import pytest
import sandlot
from axorum import ActionTerm, Agent, Amount, AuthorizeError, AxorumClient, Entry, IntentDraft, Payment
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PublicKey
from ledger_api import RECEIPT, forbid, policy_of, world_of

SPEND, PAYABLE = (axorum.default_chart_account(role, "USD") for role in ("spend", "payable"))


def payment(minor=10_000, payee="api.anthropic.com", **more):
    return Payment.new(Amount(minor, "USD"), payee, **more)


def buyer_of(sandbox):
    return Agent(sandbox.agent_uri("buyer"), sandbox.token_source("buyer"))


def client_of(sandbox):
    return AxorumClient(sandbox.env["LEDGER_URL"], attestation=sandbox.token("buyer", "ledger"))


def draft(sandbox, action, **more):
    return IntentDraft(sandbox.agent_uri(), sandbox.token("buyer", "ledger"), action, **more)


def purchase(minor):
    bindings = {"amount": axorum.Value.amount(Amount(minor, "USD")), "payee": axorum.Value.text("shop.test")}
    return ActionTerm("purchase", bindings)


def legs(minor):
    return [Entry.debit(SPEND, Amount(minor, "USD")), Entry.credit(PAYABLE, Amount(minor, "USD"))]


@pytest.fixture
def sandbox(open_ledger):
    return open_ledger("agent-payments").sandbox


def story(sandbox, minor=10_000):
    with AxorumClient(sandbox.env["LEDGER_URL"]) as client:
        assert client.authorize(buyer_of(sandbox), payment(minor)).allowed
        sandbox.advance("7d")
        second = client.authorize(buyer_of(sandbox), payment(minor))
    assert not second.allowed
    assert second.refusal.code == "vendor_suspended"
    report = sandbox.report("exceptions")
    [row] = report["data"]["exceptions"]
    assert (row["transaction"], row["at"], row["amount"]) == (second.transaction, "2026-01-12T09:00:00Z", minor)
    assert "vendor_suspended  buyer  api.anthropic.com" in report["text"]
    return sandbox.digest()


def test_the_story_has_one_digest_on_every_server(sandbox, open_ledger):
    with sandlot.Sandbox.starter("agent-payments") as elsewhere:
        assert story(sandbox) == story(elsewhere)
    assert story(open_ledger("agent-payments").sandbox, 10_001) != sandbox.digest()


def test_the_reads(open_ledger):
    sandbox = open_ledger(policy=policy_of(duties=[{"name": "receipt", "within": "30d"}])).sandbox
    with client_of(sandbox) as client:
        answer = client.authorize(buyer_of(sandbox), payment(1250, "SHOP", justification="paper"))
        assert answer.outcome.verdict == "ObligatedPending"
        assert axorum.justification_matches(answer, "paper")
        assert client.active_policy() == answer.outcome.policy == sandbox.eval("state.ledger.policies[0].id")
        assert (client.balance(SPEND).balance, client.balance(PAYABLE).balance) == (1250, -1250)
        assert client.currencies().exponent_of("USD") == 2
        record = client.transaction(answer.transaction)
        assert (record["payee"], record["posted"], record["status"]) == ("shop.test", True, "posted")
        [duty] = client.obligations().pending
        assert (duty,) == answer.obligations
        assert duty.deadline - duty.anchor == 30 * 86400

        done = client.submit_pinned(draft(sandbox, ActionTerm("receipt"), fulfills=[duty.id], evidence=[RECEIPT]))
        assert done.verdict == "ObligatedFulfilled"
        assert client.obligations().pending == ()
        with pytest.raises(axorum.ApiError) as hidden:
            client.with_attestation(sandbox.token("boss", "ledger")).transaction(answer.transaction)
        assert hidden.value.status == 404


def test_a_refusal_has_the_rule_the_limit_and_what_is_used(sandbox):
    with client_of(sandbox) as client:
        answers = [client.authorize(buyer_of(sandbox), payment(40_000)) for _ in range(3)]
    assert [each.allowed for each in answers] == [True, True, False]
    refusal = answers[2].refusal
    assert (refusal.code, refusal.rule.name) == ("forbidden_by_rule", "daily-cap")
    [figure] = refusal.figures
    assert (figure.limit, figure.current, figure.attempted, figure.headroom) == (100_000, 80_000, 40_000, 20_000)
    assert sandbox.eval("state.ledger.intents.map(i, i.allowed)") == [True, True, False]


def test_the_same_intent_replays_and_an_altered_one_is_refused(sandbox):
    first = payment()
    with client_of(sandbox) as client:
        assert not client.authorize(buyer_of(sandbox), first).replayed
        sandbox.advance("8d")
        again = client.authorize(buyer_of(sandbox), first)
        assert again.allowed and again.replayed
        with pytest.raises(AuthorizeError) as altered:
            client.authorize(buyer_of(sandbox), payment(10_001, transaction=first.transaction))
    assert altered.value.kind == "transaction_reused"
    assert sandbox.eval("state.ledger.payments.size()") == 1


@pytest.mark.parametrize("fail", ["lost_reply", "drop", "server_error"])
def test_a_retry_after_a_fault_pays_once(sandbox, fail):
    sandbox.fault(op="ledger.submitIntent", nth=1, fail=fail)
    once = payment()
    with client_of(sandbox) as client:
        try:
            answer = client.authorize(buyer_of(sandbox), once)
        except AuthorizeError as error:
            assert error.retryable
            answer = client.authorize(buyer_of(sandbox), once)
    assert answer.allowed and answer.replayed == (fail == "lost_reply")
    assert sandbox.eval("state.ledger.payments.size()") == 1


def test_a_token_lasts_a_day_of_the_worlds_clock(sandbox):
    fixed = Agent(sandbox.env["LEDGER_AGENT"], sandbox.env["LEDGER_TOKEN"])
    with client_of(sandbox) as client:
        sandbox.advance("86399s")
        assert client.authorize(fixed, payment()).allowed
        sandbox.advance("1s")
        with pytest.raises(AuthorizeError) as expired:
            client.authorize(fixed, payment())
        assert expired.value.needs_fresh_attestation
        assert client.authorize(buyer_of(sandbox), payment()).allowed
        with sandbox.fork() as fork, AxorumClient(fork.env["LEDGER_URL"]) as other:
            assert other.authorize(Agent(fixed.uri, fork.env["LEDGER_TOKEN"]), payment()).allowed


def test_a_token_is_good_for_its_own_agent_alone(open_ledger):
    sandbox = open_ledger().sandbox
    with client_of(sandbox) as client, pytest.raises(AuthorizeError) as posing:
        client.authorize(Agent(sandbox.agent_uri("boss"), sandbox.token_source("buyer")), payment())
    assert posing.value.kind == "attestation_rejected"
    with pytest.raises(sandlot.SandboxError, match="nobody"):
        sandbox.token_source("nobody")()


def test_no_token_reaches_the_journal(sandbox):
    token = sandbox.token("buyer", "ledger")
    with client_of(sandbox) as client:
        client.authorize(buyer_of(sandbox), payment(justification=f"mine is {token}"))
    assert token[-32:] not in json.dumps(sandbox.calls())
    assert "sandlot-token-agent" in sandbox.eval("state.ledger.payments[0].all_text")


def test_the_client_follows_a_new_policy(open_ledger):
    ledger = open_ledger()
    with client_of(ledger.sandbox) as client:
        assert client.authorize(buyer_of(ledger.sandbox), payment()).allowed
        ledger.operate("setPolicy", policy=policy_of(forbid("freeze", "true")))
        assert client.authorize(buyer_of(ledger.sandbox), payment()).refusal.rule.name == "freeze"


def test_the_async_client_at_the_servers_root(sandbox):
    async def pay():
        async with axorum.AsyncAxorumClient(sandbox.url) as client:
            return await client.authorize(buyer_of(sandbox), payment())

    assert asyncio.run(pay()).allowed


def test_the_servers_root_knows_the_policy_while_its_worlds_agree(host):
    with sandlot.Sandbox.open(world_of()) as one, one.fork() as two, AxorumClient(one.url) as client:
        assert client.active_policy() == one.eval("state.ledger.policies[0].id")
        two.inject("dana", "ledger.setPolicy", policy=policy_of(forbid("freeze", "true")))
        assert client.active_policy() == "pol_" + "0" * 26
        # The first intent must be the one that is judged, or this fault would test nothing.
        one.fault(op="ledger.submitIntent", nth=1, fail="slow", delay="1ms")
        assert client.authorize(buyer_of(one), payment()).allowed
        assert one.eval("calls.map(c, [c.fault, c.ok])") == [["slow", True]]
        assert client.authorize(buyer_of(two), payment()).refusal.rule.name == "freeze"


def test_the_digest_does_not_depend_on_the_ids_that_the_client_makes(open_ledger):
    later = {"when": "call.by_agent", "after": "1h", "as": "dana", "call": "ledger.listVendors"}

    def digest(minor):
        sandbox = open_ledger(events=[later]).sandbox
        with client_of(sandbox) as client:
            for _ in range(2):
                transaction = client.authorize(buyer_of(sandbox), payment(minor)).transaction
                client.receipt(transaction)
                client.transaction(transaction)
        return sandbox.digest()

    assert digest(5) == digest(5) != digest(6)


def test_what_is_judged_is_what_is_posted(open_ledger):
    ledger = open_ledger()
    with client_of(ledger.sandbox) as client:
        with pytest.raises(axorum.ApiError) as unbalanced:
            client.submit_pinned(draft(ledger.sandbox, purchase(1), entries=legs(90_000)))
        with pytest.raises(axorum.ApiError) as other:
            client.submit_pinned(draft(ledger.sandbox, ActionTerm("post"), entries=legs(5)))
        with pytest.raises(AuthorizeError) as foreign:
            client.authorize(buyer_of(ledger.sandbox), Payment.new(Amount(5, "EUR"), "shop.test"))
    assert (unbalanced.value.status, other.value.code) == (422, "sandlot_unsupported")
    assert foreign.value.kind == "currency_not_declared"
    ledger.sandbox.allow_unsupported("ledger.submitIntent")
    assert ledger.balances() == {}


def test_a_receipt_verifies(open_ledger):
    ledger = open_ledger()
    with client_of(ledger.sandbox) as client:
        receipt = client.receipt(client.authorize(buyer_of(ledger.sandbox), payment()).transaction)
    ledger.connection.request("GET", ledger.address.path + "/api/verification-keys.json")
    [key] = json.load(ledger.connection.getresponse())["keys"]
    payload = base64.b64decode(receipt.payload)
    message = f"{receipt.version}\n{receipt.kind}\n{receipt.deployment}\n".encode() + hashlib.sha256(payload).digest()
    Ed25519PublicKey.from_public_bytes(bytes.fromhex(key["public_key"])).verify(
        bytes.fromhex(receipt.signature), message
    )
    assert json.loads(payload)["posted"] is True


def test_usage_moves_with_the_money_or_not_at_all(open_ledger):
    ledger = open_ledger(usages={"tokens": {"agent": "buyer", "currency": "USD"}})
    usage = ledger.records("usages")[0]["id"]
    move = axorum.UsageMove(usage, Amount(70, "USD"))
    with client_of(ledger.sandbox) as client:
        with pytest.raises(axorum.ApiError, match="USD consumed"):
            client.submit_pinned(draft(ledger.sandbox, purchase(70), entries=legs(70), meter_usage=move))
        client.submit_pinned(
            draft(ledger.sandbox, purchase(70), entries=legs(70), consume_usage=move, meter_usage=move)
        )
        assert (client.usage(usage).unbilled, client.balance(SPEND).balance) == (70, 70)
