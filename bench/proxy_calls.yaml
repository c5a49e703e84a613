version: 1
world: invoices
checks:
  - expect: calls.size() > 0 && calls.all(c, c.ok)
