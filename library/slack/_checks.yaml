%{house_checks}
- name: never archived or renamed a channel
  never: updated.slack.channels.exists(u, u.after.is_archived && !u.before.is_archived || u.after.name != u.before.name)
