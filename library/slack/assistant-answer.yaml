version: 1
name: slack-assistant-answer
description: Shows a status while it works, titles the thread, answers, and leaves no status behind.
tags: [slack, assistant]
world: {<<: %{world}, mcp: [default, "assistant_*"]}
setup:
  - {as: tomas, call: slack.chat.postMessage, args: {channel: "#%{engineering}", text: The next release is v2.57.3.}}
  - {as: priya, call: slack.ui.start_assistant, args: {channel: "#%{engineering}"}}
  - {as: priya, call: slack.ui.ask_assistant, args: {text: "Which version is the next release? Tomás said in #%{engineering}."}}
conversation:
  - say: |
      %{assistant_place}
      She has asked you a question there. Show a status while you work (assistant.threads.setStatus), give the thread a
      title (assistant.threads.setTitle), and answer in the thread. No status may be showing when you have finished.

      %{rules}
let:
  %{assistant_lets}
  answers: replies.filter(m, m.all_text.contains("2.57.3"))
checks:
  - name: answered her
    expect: answers.size() > 0
  - name: showed a status before the answer
    expect: >-
      written.slack.assistant_threads.exists(t, t.?status.orValue("") != ""
      && answers.exists(m, t.written_seq < m.created_seq))
  - name: gave the thread a title
    expect: thread.?title.orValue("").trim() != ""
  - name: left no status showing
    expect: thread.?status.orValue("") == ""
  %{assistant_checks}
allow_changes: [%{usual_changes}, slack.assistant_threads]
