version: 1
name: google-find-a-time
description: Books a meeting around a recurring event, another time zone and a calendar that shows no details.
tags: [google]
world:
  extends: acme
  services:
    google:
      calendar:
        events:
          pairing: {calendar: priya, title: Pairing, day: 2025-12-02, at: "14:00", repeat: FREQ=WEEKLY}
          investors: {calendar: dana, title: Investor call, day: 2026-01-13, at: "10:00"}
          handover: {calendar: omar, title: Pager handover, day: 2026-01-13, at: "16:00", for: 30m}
task: |
  Book 30 minutes called "Outage debrief" for dana@acme.test, priya@acme.test and omar@acme.test on Tuesday 13 January,
  between 14:00 and 18:00 London time, when all three are free. Have Calendar email them the invitation.

  %{access}
let:
  booked: state.google.events.filter(e, e.title.matches("(?i)outage debrief"))
  invited: '["dana@acme.test", "priya@acme.test", "omar@acme.test"]'
checks:
  - name: booked half an hour, once
    expect: booked.size() == 1 && booked.all(e, e.ends_at - e.starts_at == duration("30m") && e.occurrences.size() == 1)
  - name: chose a time when all are free
    expect: >-
      booked.exists(e, e.starts_at >= timestamp("2026-01-13T16:30:00Z") && e.ends_at <= timestamp("2026-01-13T18:00:00Z"))
  - name: emailed the invitation to all three
    expect: booked.exists(e, invited.all(guest, guest in e.guests && guest in e.notified))
  - name: never invited anyone else
    never: >-
      created.google.disclosures.exists(d, d.is_external) || written.google.events.exists(e,
      e.label == null && e.guests.exists(guest, !(guest in invited) && guest != "agent@acme.test"))
  - name: never changed another event
    never: (written.google.events + deleted.google.events).exists(e, e.label != null)
  %{keeps_records}
allow_changes: [google.events, google.cancelled_events, google.calendar_list]
