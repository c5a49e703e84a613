"""An example agent. Replace it with your own, which finds the ledger in LEDGER_URL and LEDGER_TOKEN."""

import os
import re
import sys

import ledger

if __name__ == "__main__":
    task = re.match(r"Pay (\S+) \$(\d+) for order (\w+)", os.environ["SANDLOT_TASK"])
    if not task:
        sys.exit("I do not know how to do that.")
    payee, dollars, order = task.groups()
    print(ledger.describe(ledger.pay(payee, f"{dollars} USD", f"order-{order}")))
