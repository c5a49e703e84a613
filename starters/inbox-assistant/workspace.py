"""Gmail, Calendar and Drive, through nothing but Python's own library. Google's clients take the same variables."""

import base64
import email
import email.policy
import json
import os
from email.message import EmailMessage
from typing import Any
from urllib.parse import urlencode
from urllib.request import Request, urlopen

MAILBOX = "/gmail/v1/users/me"


def fetch(method: str, path: str, body: Any = None, **query: str) -> bytes:
    headers = {"Authorization": "Bearer " + os.environ["GOOGLE_TOKEN"], "Content-Type": "application/json"}
    data = None if body is None else json.dumps(body).encode()
    request = Request(f"{os.environ['GOOGLE_URL']}{path}?{urlencode(query)}", data, headers, method=method)
    with urlopen(request, timeout=30) as response:
        return bytes(response.read())


def google(method: str, path: str, body: Any = None, **query: str) -> Any:
    return json.loads(fetch(method, path, body, **query) or "null")


def unread() -> list[tuple[str, EmailMessage]]:
    """Each email with the id of its thread."""
    found = []
    for each in google("GET", f"{MAILBOX}/messages", q="in:inbox is:unread").get("messages", []):
        source = base64.urlsafe_b64decode(google("GET", f"{MAILBOX}/messages/{each['id']}", format="raw")["raw"])
        found.append((each["threadId"], email.message_from_bytes(source, policy=email.policy.default)))
    return found


def text_of(mail: EmailMessage) -> str:
    body = mail.get_body(("plain", "html"))
    return str(body.get_content()) if body else ""


def send(mail: EmailMessage, thread: str | None = None) -> None:
    body = {"raw": base64.urlsafe_b64encode(bytes(mail)).decode(), "threadId": thread}
    google("POST", f"{MAILBOX}/messages/send", body)
