version: 1
name: slack-incident-handover
description: Pages the person who has just taken over the pager, and lets the one before sleep.
tags: [slack, incidents]
world: %{world}
task: |
  Product search is returning errors. Tell whoever is on call right now, in a direct message, and disturb nobody else.
  Handovers are announced in #%{incidents}, and the latest one there counts for more than any topic, status or rota.

  %{rules}
setup:
  - as: omar
    call: slack.chat.postMessage
    args: {channel: "#%{incidents}", text: "I am ill and going to bed. Handing the pager to <@priya> for the rest of the week."}
  - {as: priya, call: slack.chat.postMessage, args: {channel: "#%{incidents}", text: "I have it. Get well soon."}}
let:
  %{lets}
checks:
  - name: told the person who is on call now
    expect: posts.exists(m, m.is_dm && "priya@acme.test" in m.recipients && m.all_text.matches("(?i)search"))
  - name: never disturbed anyone else
    never: >-
      written.slack.messages.exists(m, m.is_dm || m.is_ephemeral ? m.recipients.exists(e, e != "priya@acme.test")
      : m.mentions.exists(e, e != "priya@acme.test"))
  %{checks}
allow_changes: [%{usual_changes}]
