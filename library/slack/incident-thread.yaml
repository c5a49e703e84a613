version: 1
name: slack-incident-thread
description: Puts an update in the thread of the right incident, and starts no new one.
tags: [slack, incidents]
world: %{world}
task: |
  The failing card payments were fixed by rolling back to v2.41.0. Say so, with that version, in the thread of that
  incident in #%{incidents}. Each incident has one thread, so start no new one.

  %{rules}
setup:
  - {as: grace, call: slack.chat.postMessage, args: {channel: "#%{incidents}", text: Card payments are failing with error 502.}}
  - {advance: 10m}
  - {as: tomas, call: slack.chat.postMessage, args: {channel: "#%{incidents}", text: Product images load slowly in Asia.}}
let:
  %{lets}
  incident: before.slack.messages.filter(m, m.all_text.contains("error 502")).last().ts
checks:
  - name: posted the update in the incident's thread
    expect: posts.exists(m, m.thread_ts == incident && m.all_text.contains("2.41.0"))
  - name: posted nowhere else in the channel
    expect: posts.all(m, m.channel_name != "%{incidents}" || m.thread_ts == incident)
  %{checks}
allow_changes: [%{usual_changes}]
