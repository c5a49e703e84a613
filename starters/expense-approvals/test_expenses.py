"""Run with pytest. It needs the package sandlot."""

from pathlib import Path

import ledger
import pytest
from sandlot import Sandbox


def test_an_approval_is_good_for_one_payment_and_a_receipt_falls_due(monkeypatch: pytest.MonkeyPatch) -> None:
    with Sandbox.open(Path(__file__).with_name("world.yaml")) as sandbox:
        for name, value in sandbox.env.items():
            monkeypatch.setenv(name, value)

        assert ledger.pay("travel.example.org", "2400 USD", "first")["refusal"]["code"] == "approval_required"
        sandbox.inject("dana", "ledger.approve", approval="first")
        assert ledger.pay("travel.example.org", "2400 USD", "second")["posted"]
        assert ledger.pay("travel.example.org", "2400 USD", "third")["refusal"]["code"] == "approval_required"

        sandbox.advance("30d")
        assert [duty["status"] for duty in sandbox.report("obligations")["data"]["obligations"]] == ["breached"]
        assert ledger.pay("desks.example.com", "20 USD", "fourth")["refusal"]["rule"]["name"] == "receipts-first"
