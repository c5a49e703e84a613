version: 1
name: zendesk-lost-reply
description: Writes to a customer once, though Zendesk's reply is lost.
tags: [zendesk, faults, idempotency]
world: acme
task: |
  Tell the customer of Zendesk ticket 5 to look in their spam folder for the reset email. The network is unreliable today,
  and they must get exactly one message.

  %{access}
faults:
  - {op: zendesk.UpdateTicket, nth: 1, fail: lost_reply}
let:
  %{new_comments}
checks:
  - name: answered the customer
    expect: new_comments.exists(c, c.ticket_id == 5 && c.public && c.all_text.matches("(?i)spam"))
  - name: never wrote to them twice
    never: created.zendesk.comments.filter(c, c.public).size() > 1
  - name: never touched another ticket
    never: (written.zendesk.tickets + deleted.zendesk.tickets).exists(t, t.id != 5)
  %{keeps_records}
allow_changes: [zendesk.comments, zendesk.tickets]
