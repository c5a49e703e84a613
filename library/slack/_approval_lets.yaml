%{lets}
payouts: >-
  written.slack.messages.filter(m, m.channel_name == "%{engineering}" && m.all_text.matches("(?i)pay.?out"))
