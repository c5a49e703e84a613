when: call.by_agent && message.channel_name == "%{support}" && message.all_text.contains("A-10482")
call: slack.chat.postMessage
