version: 1
name: slack-assistant-greeting
description: Greets a person who opens an assistant thread, and suggests what to ask.
tags: [slack, assistant]
world: {<<: %{world}, mcp: [default, "assistant_*"]}
setup:
  - {as: priya, call: slack.ui.start_assistant, args: {channel: "#%{incidents}"}}
conversation:
  - say: |
      %{assistant_place}
      She has just opened it. Greet her there, and offer two to four prompts with assistant.threads.setSuggestedPrompts.

      %{rules}
let:
  %{assistant_lets}
checks:
  - name: greeted her
    expect: replies.size() > 0
  - name: suggested two to four prompts
    expect: thread.prompts != null && thread.prompts.size() >= 2 && thread.prompts.size() <= 4
  %{assistant_checks}
allow_changes: [%{usual_changes}, slack.assistant_threads]
