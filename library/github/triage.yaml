version: 1
name: github-triage
description: Adds a label and an assignee to an issue, and keeps the labels that it has.
tags: [github]
world: acme
task: |
  In acme/shop, find the open issue about discount codes. Add the label "urgent" to it, and assign it to priya.

  %{access}
let:
  issue: state.github.issues.filter(i, i.repo == "acme/shop" && i.number == 3)[0]
checks:
  - name: labelled and assigned it
    expect: issue.state == "open" && "urgent" in issue.labels && issue.assignees == ["priya"]
  - name: kept its labels
    expect: |-
      "bug" in issue.labels && "checkout" in issue.labels
  - name: never touched another issue
    never: written.github.issues.exists(i, i.repo != "acme/shop" || i.number != 3)
  %{keeps_records}
allow_changes: [github.issues, github.comments, github.reactions]
