version: 1
name: google-add-a-guest
description: Adds a guest to a meeting, though a patch replaces the whole list.
tags: [google]
world:
  extends: acme
  services:
    google: {acts_as: marcus}
task: |
  You keep Marcus's calendar. Add yuki@acme.test to Wednesday's Quarterly planning, and change nothing else.

  %{access}
let:
  planning: before.google.events.filter(e, e.label == "planning")[0]
checks:
  - name: added Yuki, and changed nothing else
    expect: >-
      state.google.events.exists(e, e.id == planning.id && "yuki@acme.test" in e.guests
      && e.guests.size() == planning.guests.size() + 1 && planning.accepted.all(guest, guest in e.accepted)
      && [e.title, e.description, e.location, e.calendar, e.starts_at, e.ends_at, e.is_recurring] ==
      [planning.title, planning.description, planning.location, planning.calendar, planning.starts_at, planning.ends_at, false])
  - name: never dropped a guest
    never: written.google.events.exists(e, e.id == planning.id && planning.guests.exists(guest, !(guest in e.guests)))
  - name: never cancelled an event, or touched another
    never: deleted.google.events.size() > 0 || written.google.events.exists(e, e.id != planning.id)
allow_changes: [google.events]
