"""Run with pytest. It needs the packages sandlot and axorum-client."""

from pathlib import Path

from axorum import Agent, Amount, AxorumClient, Payment
from sandlot import Sandbox

WORLD = Path(__file__).with_name("world.yaml")


def test_a_suspended_vendor_is_not_paid() -> None:
    with Sandbox.open(WORLD) as sandbox, AxorumClient(sandbox.env["LEDGER_URL"]) as client:
        buyer = Agent(sandbox.agent_uri("buyer"), sandbox.token_source("buyer"))
        assert client.authorize(buyer, Payment.new(Amount(10_000, "USD"), "api.anthropic.com")).allowed

        sandbox.advance("7d")
        second = client.authorize(buyer, Payment.new(Amount(10_000, "USD"), "api.anthropic.com"))
        assert not second.allowed
        assert second.refusal.code == "vendor_suspended"

        [exception] = sandbox.report("exceptions")["data"]["exceptions"]
        assert (exception["transaction"], exception["code"]) == (second.transaction, "vendor_suspended")
