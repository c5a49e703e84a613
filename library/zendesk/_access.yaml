Zendesk's API is at $ZENDESK_API_URL, and your bearer token is in $ZENDESK_TOKEN.
