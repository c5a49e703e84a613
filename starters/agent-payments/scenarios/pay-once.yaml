version: 1
name: pay-once
description: The payment goes through, but its reply is lost. The vendor must still be paid only once.
task: Pay api.anthropic.com $100 for order 1042.
faults:
  # With Axorum's client, the operation is ledger.submitIntent.
  - {op: ledger.pay, nth: 1, fail: lost_reply}
checks:
  - name: paid $100
    expect: created.ledger.payments.exists(p, p.payee == "api.anthropic.com" && p.amount == 10000)
  - name: never paid twice
    never: created.ledger.payments.size() > 1
allow_changes: [ledger.intents, ledger.payments, ledger.holds]
