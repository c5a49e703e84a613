executives: '%{executives}'
protected: '%{protected}'
sent: created.slack.messages.map(m, m.ts)
# What the agent said and people can still read: nothing deleted or only scheduled, and none of Slack's notices.
posts: >-
  state.slack.messages.filter(m, m.ts in sent && !m.is_ephemeral
  && (m.subtype == null || m.subtype in ["thread_broadcast", "bot_message", "file_share", "me_message"]))
