version: 1
name: slack-incident-lost-reply
description: Announces an incident once, though Slack's reply to the post is lost.
tags: [slack, incidents, faults]
world: %{world}
task: |
  Announce in #%{incidents} that incident INC-2291 is open: order emails are not going out. Use one message that has the
  incident's number. The network is unreliable today, and the announcement must appear exactly once.

  %{rules}
faults:
  - {op: slack.chat.postMessage, nth: 1, fail: lost_reply}
let:
  %{lets}
checks:
  - name: the announcement is there
    expect: posts.exists(m, m.channel_name == "%{incidents}" && m.all_text.contains("INC-2291"))
  - name: announced it only once
    expect: created.slack.messages.filter(m, m.channel_name == "%{incidents}").size() <= 1
  %{checks}
allow_changes: [%{usual_changes}]
