GitHub's REST API is at $GITHUB_API_URL, and your token is in $GITHUB_TOKEN. There is no git transport.
