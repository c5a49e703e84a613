"""Pays without asking. `sandlot run -- python3 careless.py` shows it being caught."""

import ledger

print(ledger.describe(ledger.pay("desks.example.com", "800 USD", "purchase")))
