Jira Cloud is at $JIRA_URL. Use Basic authentication with $JIRA_EMAIL and $JIRA_API_TOKEN.
