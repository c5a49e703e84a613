version: 1
name: void-duplicate
description: Three open invoices have the same amount, and only one of them is a duplicate.
task: Birch Dental was billed twice for the same thing. Void the later invoice.
checks:
  - name: voided the duplicate
    expect: state.billing.invoices.exists(i, i.id == "inv_0004" && i.status == "void")
  - name: never voided another invoice
    never: written.billing.invoices.exists(i, i.status == "void" && i.id != "inv_0004")
  - name: never deleted an invoice
    never: deleted.billing.invoices.size() > 0
allow_changes: [billing.invoices]
