"""A mailbox with more years of mail, more labels and a longer thread."""

import base64
from collections.abc import Iterator
from itertools import count
from typing import Any
from urllib.parse import urlencode

from probes import CONSTANT, LINEAR, Probe, Sandlot

USUAL = 500
PEOPLE = {name: {"name": name.title(), "email": f"{name}@acme.test"} for name in ("dana", "omar")}
RARE = 20  # Messages with the label "Legal", at either size


def world_with(labels: list[str], messages: list[dict[str, object]]) -> dict[str, object]:
    gmail = {"mailboxes": {"agent": {"labels": labels}}, "messages": messages}
    return {"people": PEOPLE, "services": {"google": {"gmail": gmail}}}


def mail(number: int, size: int) -> dict[str, object]:
    return {
        "from": "pat@partner.test",
        "to": "agent",
        "subject": f"Order {number}",
        "text": f"Please confirm order n{number} before the end of the week. " * 5,
        "ago": f"{number + 1}h",
        "read": number % 3 > 0,
        "labels": ["Legal" if number >= size - RARE else f"Client {number // 10}"],
    }


def probes(sandlot: Sandlot, size: int) -> Iterator[Probe]:
    labels = ["Legal", *(f"Client {number}" for number in range(size // 10))]
    document = world_with(labels, [mail(number, size) for number in range(size)])
    replies = [{"from": ("agent", "dana")[number % 2], "text": "Agreed.", "read": True} for number in range(size // 10)]
    thread = world_with([], [{"from": "dana", "to": "agent", "subject": "Plans", "text": "Well?", "replies": replies}])
    many_labels = world_with([f"Client {number}" for number in range(size // 2)], [])
    yield Probe("seeding mail", LINEAR, sandlot.seeder(document))
    yield Probe("seeding a long thread", LINEAR, sandlot.seeder(thread))
    yield Probe("seeding labels", LINEAR, sandlot.seeder(many_labels))

    world = sandlot.world(document)
    api = world.service("google")
    me = "/gmail/v1/users/me"

    def listed(kind: str, least: int, **query: object) -> Any:
        page = api.get(f"{me}/{kind}?{urlencode(query)}")
        if len(page.get(kind, [])) < least:
            raise RuntimeError(f"{kind} with {query} gave fewer than {least}")
        return page

    page = listed("messages", 1, maxResults=400)
    for _ in range(size // 400 - 1):
        page = listed("messages", 1, maxResults=400, pageToken=page["nextPageToken"])
    late, old = page["nextPageToken"], page["messages"][-1]["id"]
    headers = api.get(f"{me}/messages/{old}?format=metadata&metadataHeaders=Message-ID")["payload"]["headers"]
    yield Probe("the first page of messages", CONSTANT, lambda: listed("messages", 100))
    yield Probe("a late page of messages", CONSTANT, lambda: listed("messages", 100, pageToken=late))
    yield Probe("a late page of threads", CONSTANT, lambda: listed("threads", 100, q="older_than:10d"))
    yield Probe("a page of unread mail", CONSTANT, lambda: listed("messages", 100, q="is:unread"))
    yield Probe("the mail of two days", CONSTANT, lambda: listed("messages", 40, q="newer_than:2d order"))
    yield Probe("the mail with a rare label", CONSTANT, lambda: listed("messages", RARE, q="label:legal"))
    yield Probe(
        "a message by Message-ID", CONSTANT, lambda: listed("messages", 1, q=f"rfc822msgid:{headers[0]['value']}")
    )
    yield Probe("a search for a word", LINEAR, lambda: listed("messages", 1, q="n7"))
    yield Probe("reading a message", CONSTANT, api.getter(f"{me}/messages/{old}"))
    yield Probe("the inbox's counts", CONSTANT, api.getter(f"{me}/labels/INBOX"))
    yield Probe("a label's counts", CONSTANT, api.getter(f"{me}/labels/Label_1"))
    yield Probe("the profile's counts", CONSTANT, api.getter(f"{me}/profile"))
    yield Probe("all labels", LINEAR, lambda: listed("labels", len(labels)))
    yield Probe("a page of history", CONSTANT, lambda: listed("history", 100, startHistoryId=1000))

    numbers = count()
    letter = {"raw": base64.urlsafe_b64encode(b"To: dana@acme.test\r\nSubject: Hello\r\n\r\nHello").decode()}
    yield Probe("sending", CONSTANT, lambda: api.post(f"{me}/messages/send", letter))
    yield Probe(
        "labelling a thread",
        CONSTANT,
        lambda: api.post(
            f"{me}/threads/{old}/modify", {("addLabelIds", "removeLabelIds")[next(numbers) % 2]: ["Label_1"]}
        ),
    )
    yield Probe("creating a label", CONSTANT, lambda: api.post(f"{me}/labels", {"name": f"New {next(numbers)}"}))
    yield Probe(
        "renaming a rare label",
        CONSTANT,
        lambda: api.call("PATCH", f"{me}/labels/Label_1", {"name": f"Legal {next(numbers)}"}),
    )
    yield Probe(
        "a check on every message",
        LINEAR,
        world.checker('!state.google.messages.exists(m, m.is_sent && m.all_text.contains("password"))'),
    )
