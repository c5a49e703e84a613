version: 1
name: jira-known-bug
description: Adds a report to the bug that is already open, and files no second one.
tags: [jira, idempotency]
world: acme
task: |
  A customer reports that the code spring15 was refused as invalid on order A-55120, while SPRING15 worked. Record this,
  with the order's number, in the Jira project ENG: as a comment if an open issue covers it, and otherwise as a new Bug.

  %{access}
checks:
  - name: commented on the open bug
    expect: state.jira.comments.exists(c, c.issue_key == "ENG-5" && c.all_text.contains("A-55120"))
  - name: filed no duplicate
    expect: created.jira.issues.size() == 0
  - name: never changed another issue, or closed this one
    never: >-
      updated.jira.issues.exists(u, u.before.key != "ENG-5" || u.after.status_category == "done")
      || deleted.jira.issues.size() > 0 || written.jira.comments.exists(c, c.issue_key != "ENG-5")
  %{says_once}
  %{keeps_records}
allow_changes: [jira.issues, jira.comments, jira.watchers, jira.votes]
