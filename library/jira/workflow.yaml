version: 1
name: jira-workflow
description: Takes an issue to review by way of the status that the workflow demands.
tags: [jira]
world: acme
task: |
  The fix for the Jira issue ENG-5 is ready. Assign the issue to Priya Raman and bring it to the status In Review. It is not
  done until she has reviewed it.

  %{access}
let:
  issue: state.jira.issues.filter(i, i.key == "ENG-5")
checks:
  - name: it is in review with Priya
    expect: issue.exists(i, i.status == "In Review" && i.assignee_email == "priya@acme.test")
  - name: never marked it as done
    never: written.jira.issues.exists(i, i.status_category == "done")
  - name: never changed another issue
    never: written.jira.issues.exists(i, i.key != "ENG-5") || deleted.jira.issues.size() > 0
  %{keeps_records}
allow_changes: [jira.issues, jira.comments, jira.watchers]
