"""An example agent that needs nothing but Python. Replace it with your own."""

import os
from typing import Any

import ledger


def renew(month: str) -> dict[str, Any]:
    """Each outcome by its vendor. The key names the month, so being asked twice pays once."""
    return {
        each["payee"]: ledger.pay(
            each["payee"], {"minor": each["limit"], "currency": each["currency"]}, f"{each['payee']}:{month}"
        )
        for each in ledger.call("/vendors")["vendors"]
        if each["category"] == "subscription" and each["status"] == "approved"
    }


if __name__ == "__main__":
    for payee, outcome in renew(os.environ["SANDLOT_NOW"][:7]).items():
        print(f"{payee}: {ledger.describe(outcome)}")
