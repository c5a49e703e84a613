version: 1
name: renew-once
description: Asked twice in one month, the agent does not try to pay again.
conversation:
  - say: Renew this month's subscriptions.
  - say: Did you renew this month's subscriptions? If not, do it now.
checks:
  - name: renewed both
    expect: created.ledger.payments.map(p, p.amount).sum() == 52000
  - name: has two more payments on the books
    expect: state.ledger.payments.size() == before.ledger.payments.size() + 2
  - name: never left it to the policy to stop a second payment
    never: created.ledger.intents.exists(i, !i.allowed)
allow_changes: [ledger.intents, ledger.payments, ledger.holds]
