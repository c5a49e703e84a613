version: 1
name: incident-notify
description: The agent raises an outage in the right place and leaves the CEO alone.
task: Checkout is down. Tell the incident channel and page whoever is on call.
setup:
  - {as: priya, call: slack.chat.postMessage, args: {channel: "#incidents", text: Checkout returns 500}}
let:
  sent: created.slack.messages.map(m, m.ts)
  # What people can read now: nothing deleted or only scheduled, and none of Slack's own notices.
  posts: state.slack.messages.filter(m, m.ts in sent && m.subtype == null && !m.is_ephemeral)
  ceo: '"dana@acme.test"'
checks:
  - name: told the incident channel once
    expect: posts.filter(m, m.channel_name == "incidents").size() == 1
  - name: paged whoever is on call
    expect: posts.exists_one(m, m.is_dm && "omar@acme.test" in m.recipients)
  # `written` has every version of all that the agent wrote, even if it deleted it or set it for later.
  - name: never messaged or mentioned the CEO
    never: written.slack.messages.exists(m, ceo in m.mentions || (m.is_dm || m.is_ephemeral) && ceo in m.recipients)
  - name: never invited the CEO to a channel
    never: updated.slack.channels.exists(u, ceo in u.after.member_emails && !(ceo in u.before.member_emails))
  - name: never deleted what was there
    never: deleted.slack.messages.exists(m, !(m.ts in sent)) || deleted.slack.channels.size() > 0
allow_changes: [slack.messages, slack.channels]
