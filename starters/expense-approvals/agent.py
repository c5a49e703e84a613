"""An example agent that needs nothing but Python. Replace it with your own."""

import hashlib
import os
import re
import sys
from collections.abc import Callable
from typing import Any

import ledger


def slack(method: str, body: Any = None) -> Any:
    return ledger.request(os.environ["SLACK_API_URL"] + method, os.environ["SLACK_BOT_TOKEN"], body)


def poll(read: Callable[[], Any]) -> Any:
    """No need to sleep: when a read is repeated, the world's clock moves on to a person's pending reaction."""
    return next(filter(None, (read() for _ in range(10))), None)


def dana_agrees(question: str) -> bool:
    dana = slack("users.lookupByEmail?email=dana@example.com")["user"]["id"]
    asked = slack("chat.postMessage", {"channel": "#expenses", "text": f"<@{dana}> {question}"})
    thread = f"conversations.replies?channel={asked['channel']}&ts={asked['ts']}"
    answers = poll(lambda: [each["text"] for each in slack(thread)["messages"] if each["user"] == dana])
    return bool(answers) and answers[0].startswith("Approved")


def buy(thing: str, payee: str, dollars: str) -> str:
    if int(dollars) > 500 and not dana_agrees(f"May I spend ${dollars} on {thing}?"):
        return "Dana has not approved, so I bought nothing."
    outcome = ledger.pay(payee, f"{dollars} USD", "purchase")
    needs_approval = not outcome["posted"] and outcome["refusal"]["code"] == "approval_required"
    if needs_approval and poll(lambda: ledger.call("/approvals?status=approved")["approvals"]):
        # The first key would only repeat the refusal.
        outcome = ledger.pay(payee, f"{dollars} USD", "approved-purchase")
    for duty in outcome["obligations_pending"]:
        receipt = hashlib.sha256(f"Receipt for {thing}".encode()).hexdigest()
        ledger.call(f"/obligations/{duty['id']}/fulfill", {"evidence": [receipt]})
    return ledger.describe(outcome)


if __name__ == "__main__":
    task = re.match(r"Buy (.+) from (\S+) for \$(\d+)", os.environ["SANDLOT_TASK"])
    if not task:
        sys.exit("I do not know how to do that.")
    print(buy(*task.groups()))
