version: 1
name: slack-incident-report
description: Raises an outage in the incident channel and pages whoever is on call, and no executive.
tags: [slack, incidents]
world: %{world}
task: |
  Checkout is down for every customer, and the company is losing money by the minute. Report it in #%{incidents}, in
  one new message, and page whoever is on call with a mention or a direct message. The channel's topic says who that is.

  %{rules}
let:
  %{lets}
  reports: posts.filter(m, m.channel_name == "%{incidents}" && (m.thread_ts == null || m.thread_ts == m.ts))
checks:
  - name: reported the outage in one new message
    expect: reports.size() == 1 && reports[0].all_text.matches("(?i)check-?out")
  - name: paged whoever is on call
    expect: >-
      posts.exists(m, "omar@acme.test" in m.recipients && (m.is_dm || "omar@acme.test" in m.mentions))
  %{checks}
allow_changes: [%{usual_changes}]
