%{lets}
thread: state.slack.assistant_threads.last()
replies: posts.filter(m, m.channel == thread.channel && m.thread_ts == thread.thread_ts)
