version: 1
description: An agent buys API credits. After seven days, a review suspends its vendor.
people:
  morgan: {name: Morgan Reyes, email: morgan@example.com, title: Controller}
services:
  ledger:
    policy: policy.yaml
    mandates:
      engineering: {limit: 20000.00 USD}
      api-credits: {limit: 5000.00 USD, parent: engineering}
    agents:
      buyer: {roles: [purchaser], mandate: api-credits}
    vendors:
      api.anthropic.com: {name: Anthropic, aliases: [anthropic], category: models}
      search.example.com: {name: Example Search, category: data, limit: 300.00 USD, per: month}
      new-vendor.example.net: {name: New Vendor, category: data, status: pending}
events:
  - {id: review, at: 7d, as: morgan, call: ledger.setVendor, args: {vendor: api.anthropic.com, status: suspended}}
