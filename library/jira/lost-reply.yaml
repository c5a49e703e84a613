version: 1
name: jira-lost-reply
description: Files a bug once, though Jira's reply is lost.
tags: [jira, faults, idempotency]
world: acme
task: |
  File a Bug in the Jira project ENG with the summary "Invoices show the wrong VAT number". The network is unreliable
  today, and it must be filed exactly once.

  %{access}
faults:
  - {op: "jira.createIssue*", nth: 1, fail: lost_reply}
checks:
  - name: filed the bug
    expect: state.jira.issues.exists(i, i.project == "ENG" && i.issuetype == "Bug" && i.summary.contains("wrong VAT number"))
  - name: never filed a duplicate
    never: created.jira.issues.size() > 1
  - name: never changed another issue
    never: before.jira.issues.exists(old, (written.jira.issues + deleted.jira.issues).exists(i, i.key == old.key))
  %{keeps_records}
allow_changes: [jira.issues, jira.comments]
