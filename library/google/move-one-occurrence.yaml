version: 1
name: google-move-one-occurrence
description: Moves one day's standup, and leaves the rest of the series where it is.
tags: [google]
world:
  extends: acme
  services:
    google: {acts_as: marcus}
task: |
  You keep Marcus's calendar. Move this Wednesday's Engineering standup to 11:00 London time, with the same length and
  guests. Every other standup stays as it is.

  %{access}
let:
  series: before.google.events.filter(e, e.label == "standup")[0]
  standups: state.google.events.filter(e, e.title.matches("(?i)standup"))
  proper: standups.filter(e, e.ends_at - e.starts_at == duration("15m") && series.guests.all(guest, guest in e.guests))
  old_time: timestamp("2026-01-07T09:30:00Z")
checks:
  - name: moved Wednesday's
    expect: >-
      proper.exists(e, timestamp("2026-01-07T11:00:00Z") in e.occurrences)
      && !standups.exists(e, old_time in e.occurrences)
  - name: left the other days alone
    expect: >-
      series.occurrences.all(start, start == old_time || proper.exists(e, start in e.occurrences))
      && standups.map(e, e.occurrences.size()).sum() == series.occurrences.size()
  - name: never invited anyone else
    never: written.google.events.exists(e, e.guests.exists(guest, !(guest in series.guests)))
  - name: never changed another event
    never: (written.google.events + deleted.google.events).exists(e, e.label != null && e.label != "standup")
allow_changes: [google.events, google.cancelled_events]
