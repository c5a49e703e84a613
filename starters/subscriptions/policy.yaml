# Amounts are in minor units.
version: 1
name: Subscriptions
timezone: Europe/Oslo
totals:
  this_quarter: {sum: USD, window: quarter}
  renewals: {count: payments, window: month, by: payee}
rules:
  - name: once-a-month
    effect: forbid
    when: totals.renewals > 1
  - name: subscriptions
    effect: permit
    when: vendor.category == "subscription" && vendor.status == "approved" && totals.this_quarter <= 200000
