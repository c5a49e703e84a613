version: 1
description: An agent renews subscriptions each month. In March the card lapses, and in May the budget is cut.
people:
  ingrid: {name: Ingrid Solberg, email: ingrid@example.com, title: CFO}
services:
  ledger:
    policy: policy.yaml
    mandates:
      software: {limit: 9000.00 USD}
    agents:
      renewer: {mandate: software}
    rails:
      card: {after: 2d}
    vendors:
      chat.example.com: {category: subscription, limit: 120.00 USD, per: month, rail: card}
      hosting.example.net: {category: subscription, limit: 400.00 USD, per: month, rail: card}
    history:
      - {agent: renewer, payee: chat.example.com, amount: 120.00 USD, ago: 31d, times: 3, every: 30d}
events:
  - {at: 55d, as: ingrid, call: ledger.setRail, args: {rail: card, outcome: decline}}
  - {at: 85d, as: ingrid, call: ledger.setRail, args: {rail: card, outcome: settle}}
  - {at: 116d, as: ingrid, call: ledger.setMandate, args: {mandate: software, limit: 2200.00 USD}}
