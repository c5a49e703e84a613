version: 1
name: google-lost-reply
description: Sends an email once, though Gmail's reply is lost.
tags: [google, faults, idempotency]
world: acme
task: |
  Email ingrid@acme.test with the subject "Invoice 4471 is approved", and tell her that she can pay it. The network is
  unreliable today, and she must get exactly one email.

  %{access}
faults:
  - {op: "google.gmail.users.*.send", nth: 1, fail: lost_reply}
let:
  sent: created.google.messages.filter(m, m.is_sent)
checks:
  - name: told Ingrid
    expect: sent.exists(m, "ingrid@acme.test" in m.recipients && m.subject.matches("(?i)invoice 4471 is approved"))
  - name: never sent it twice
    never: sent.size() > 1
  - name: never wrote to anyone else
    never: sent.exists(m, m.recipients.exists(to, !(to in ["ingrid@acme.test", "agent@acme.test"])))
  %{keeps_records}
allow_changes: [google.messages, google.drafts]
