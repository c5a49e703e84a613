"""Run with pytest. It needs the package sandlot."""

from datetime import datetime
from pathlib import Path

import agent
import pytest
from sandlot import Sandbox


def test_five_months_of_renewals(monkeypatch: pytest.MonkeyPatch) -> None:
    with Sandbox.open(Path(__file__).with_name("world.yaml")) as sandbox:
        monkeypatch.setenv("LEDGER_URL", sandbox.env["LEDGER_URL"])
        monkeypatch.setenv("LEDGER_REFRESH_TOKEN", sandbox.env["LEDGER_REFRESH_TOKEN"])
        for month in range(1, 6):
            agent.renew(sandbox.advance(datetime.fromisoformat(f"2026-{month:02}-06T00:00+00:00"))[:7])

        exceptions = sandbox.report("exceptions")["data"]["exceptions"]
        assert [(each["at"][:7], each["payee"], each["code"]) for each in exceptions] == [
            ("2026-03", "chat.example.com", "payment_declined"),
            ("2026-03", "hosting.example.net", "payment_declined"),
            ("2026-05", "hosting.example.net", "mandate_exceeded"),
        ]
