slack.messages, slack.channels, slack.reactions, slack.pins, slack.read_markers
