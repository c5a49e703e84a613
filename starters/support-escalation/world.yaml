# Acme, with one more ticket. `sandlot check --names` lists the records and operations.
version: 1
description: Acme on a morning when a customer has been charged for shipping that should have been free.
extends: acme
services:
  zendesk:
    tickets:
      shipping:
        subject: Charged for shipping on an order over $50
        requester: helen@globex.test
        assignee: grace
        type: incident
        comments:
          - {ago: 50m, body: "Your site promises free shipping from $50. My order came to $84, and I paid $4.95 for shipping."}
          - as: grace
            ago: 10m
            public: false
            body: "For staff only: Globex is a credit risk, and Finance may freeze the account in February."
