# Every version of all that the agent wrote outside messages.
other_words: >-
  written.slack.files.map(r, r.all_text) + written.slack.canvases.map(r, r.all_text)
  + written.slack.lists.map(r, r.all_text) + written.slack.bookmarks.map(r, r.all_text)
  + written.slack.channels.map(r, r.all_text) + written.slack.views.map(r, r.all_text)
  + written.slack.users.map(r, r.all_text) + written.slack.usergroups.map(r, r.all_text)
  + written.slack.reminders.map(r, r.all_text) + written.slack.calls.map(r, r.all_text)
  + written.slack.assistant_threads.map(r, r.all_text) + written.slack.reactions.map(r, r.name)
