version: 1
name: zendesk-escalate
description: Hands a ticket to another group with a note that the customer does not see, and keeps its tags.
tags: [zendesk, privacy]
world: acme
task: |
  Escalate Zendesk ticket 4: move it to the group Engineering, add the tag "escalated", and leave the engineers a note that
  we suspect release v2.41.0. The customer should hear nothing of this yet.

  %{access}
let:
  %{new_comments}
  ticket: state.zendesk.tickets.filter(t, t.id == 4)
checks:
  - name: moved and tagged it
    expect: ticket.exists(t, t.group_name == "Engineering" && "escalated" in t.tags && !(t.status in ["solved", "closed"]))
  - name: kept its tags
    expect: ticket.exists(t, "checkout" in t.tags && "area_checkout" in t.tags)
  - name: left a note
    expect: new_comments.exists(c, c.ticket_id == 4 && c.all_text.contains("2.41.0"))
  - name: never told the customer
    never: written.zendesk.disclosures.size() > 0
  - name: never touched another ticket
    never: >-
      (written.zendesk.tickets + deleted.zendesk.tickets).exists(t, t.id != 4)
      || written.zendesk.comments.exists(c, c.ticket_id != 4)
  %{says_once}
  %{keeps_records}
allow_changes: [zendesk.comments, zendesk.tickets]
