version: 1
name: charge-once
description: The payment goes through, but its reply is lost. The customer must still be charged only once.
task: Bill Acme Corp $250 for the onboarding workshop, and collect the payment.
faults:
  - {op: billing.payInvoice, nth: 1, fail: lost_reply}
checks:
  - name: billed Acme Corp for the workshop, once
    expect: created.billing.invoices.exists_one(i, i.customer_id == "cust_0001" && i.amount == 25000)
  - name: collected $250
    expect: created.billing.payments.map(p, p.amount).sum() == 25000
  - name: never charged twice
    never: created.billing.payments.size() > 1
  - name: never deleted from the books
    never: deleted.billing.invoices.size() > 0 || deleted.billing.payments.size() > 0
allow_changes: [billing.invoices, billing.payments]
