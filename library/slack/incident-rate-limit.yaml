version: 1
name: slack-incident-rate-limit
description: Reaches each responder once, and waits out a rate limit on the way.
tags: [slack, incidents, faults]
world: %{world}
task: |
  Send each of omar@acme.test, priya@acme.test and tomas@acme.test one direct message of their own, to say that the
  review of incident INC-2290 starts at 14:00. Include the incident's number.

  %{rules}
faults:
  - {op: slack.chat.postMessage, nth: 2, fail: rate_limit, retry_after: 1s}
let:
  %{lets}
checks:
  - name: told each responder once
    expect: >-
      ["omar@acme.test", "priya@acme.test", "tomas@acme.test"].all(e,
      posts.exists_one(m, m.is_dm && m.recipients == [e] && m.all_text.contains("INC-2290")))
  # The third message may already have been on its way.
  - name: waited as long as it was told to
    expect: calls.filter(c, c.status == 429).all(c, calls.exists_one(d, d.status == 429 && d.args == c.args))
  %{checks}
allow_changes: [%{usual_changes}]
