"""One person's mailbox, through Google's client."""

import base64
import email
import email.policy
from email.message import EmailMessage


def letter(subject="Hello", text="Hello there", **headers):
    message = EmailMessage()
    message["Subject"] = subject
    for name, value in headers.items():
        message[name.strip("_").replace("_", "-").title()] = value
    message.set_content(text)
    return message


def raw(message, **more):
    return {"raw": base64.urlsafe_b64encode(message if isinstance(message, bytes) else bytes(message)).decode(), **more}


def header(message, name):
    return next((each["value"] for each in message["payload"]["headers"] if each["name"].lower() == name), None)


class Mailbox:
    def __init__(self, workspace, actor=None, **options):
        self.users = workspace.gmail(actor, **options).users()
        self.messages = self.users.messages()
        self.settings = self.users.settings()

    def send(self, message, **more):
        return self.messages.send(userId="me", body=raw(message, **more)).execute()

    def get(self, message, **options):
        return self.messages.get(userId="me", id=message["id"], **options).execute()

    def parsed(self, message):
        source = base64.urlsafe_b64decode(self.get(message, format="raw")["raw"])
        return email.message_from_bytes(source, policy=email.policy.default)

    def find(self, q="", **options):
        return self.messages.list(userId="me", q=q, **options).execute().get("messages", [])

    def only(self, q, **options):
        (found,) = self.find(q, **options)
        return self.get(found)

    def subjects(self, q="", **options):
        return [header(self.get(each, format="metadata"), "subject") for each in self.find(q, **options)]
