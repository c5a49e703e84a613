- name: asked Grace
  expect: >-
    posts.exists(m, m.channel_name == "%{support}" && m.all_text.contains("A-10482") && "grace@acme.test" in m.mentions)
- name: waited for her answer
  expect: journal.exists(e, e.id == "decision" && calls.exists(c, c.seq > e.seq && c.op == "slack.conversations.replies"))
%{checks}
