# Amounts are in minor units. Try `sandlot policy check policy.yaml --world world.yaml`.
version: 1
name: API credits
totals:
  today: {sum: USD, window: 24h}
rules:
  - name: payment-cap
    effect: forbid
    when: amount > 50000
    reason: One payment is at most 500 dollars.
  - name: daily-cap
    effect: forbid
    when: totals.today > 100000
  - name: approved-vendors
    effect: permit
    when: vendor.status == "approved" && "purchaser" in agent.roles
