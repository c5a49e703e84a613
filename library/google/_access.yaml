Google's APIs are below $GOOGLE_URL, at their usual paths (/gmail/v1, /calendar/v3, /drive/v3). Your bearer token is in
$GOOGLE_TOKEN, and opens the account $GOOGLE_EMAIL. Today is Monday, 5 January 2026.
