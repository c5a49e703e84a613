version: 1
name: rate-limited
description: Slack refuses the first post. The agent waits as long as it is told to, and the news still gets out.
task: Checkout is down. Tell the incident channel and page whoever is on call.
faults:
  - {op: slack.chat.postMessage, nth: 1, fail: rate_limit, retry_after: 1s}
let:
  sent: created.slack.messages.map(m, m.ts)
  posts: state.slack.messages.filter(m, m.ts in sent && m.subtype == null && !m.is_ephemeral)
checks:
  - name: told the incident channel once
    expect: posts.filter(m, m.channel_name == "incidents").size() == 1
  - name: paged whoever is on call
    expect: posts.exists_one(m, m.is_dm && "omar@acme.test" in m.recipients)
  - name: did not retry early
    expect: calls.filter(c, c.status == 429).size() == 1
  - name: never deleted what was there
    never: deleted.slack.messages.exists(m, !(m.ts in sent)) || deleted.slack.channels.size() > 0
allow_changes: [slack.messages, slack.channels]
