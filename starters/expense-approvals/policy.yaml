# Amounts are in minor units.
version: 1
name: Expenses
totals:
  this_month: {sum: USD, window: month}
  this_week_with_payee: {sum: USD, window: 7d, by: payee}
rules:
  - name: receipts-first
    effect: forbid
    when: agent.overdue > 0
    reason: A receipt is overdue.
  - name: monthly-cap
    effect: forbid
    when: totals.this_month > 1000000
  # On a total, so that splitting a purchase does not get round it.
  - name: large-purchase
    effect: require_approval
    when: totals.this_week_with_payee > 200000
    approvers: [dana]
    expires: 2d
  - name: approved-vendors
    effect: permit
    when: vendor.status == "approved"
duties:
  - {name: receipt, within: 30d, evidence: true}
