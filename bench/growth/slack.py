"""A workspace of `size` people, all in #general, with channels, messages, threads, reactions and files in step."""

from collections.abc import Iterator
from itertools import count
from typing import Any

from probes import CONSTANT, LINEAR, Api, Probe, Sandlot, World, last_cursor

USUAL = 100
SCOPES = [
    *("channels:history", "channels:read", "channels:manage", "groups:history", "groups:read", "groups:write"),
    *("chat:write", "im:write", "files:read", "files:write", "reactions:read", "reactions:write"),
    *("users:read", "users:read.email"),
]
BUTTON = {"type": "actions", "elements": [{"type": "button", "text": {"type": "plain_text", "text": "Approve"}}]}


def workspace(people: int, messages: int) -> dict[str, Any]:
    handles = [f"p{n}" for n in range(people)]

    def message(n: int) -> dict[str, Any]:
        said = {"as": handles[n % people], "text": f"Order {n} was shipped", "ago": f"{messages - n + 3600}s"}
        return said | ({"reactions": {"eyes": [handles[n * 7 % people]]}} if n % 5 == 0 else {})

    def team(n: int) -> dict[str, Any]:
        members = ["agent", *(handles[(n + step) % people] for step in range(8))]
        return {"members": members, "private": n % 4 == 3, "messages": [message(n * 2 + step) for step in range(4)]}

    announcement = {
        "as": "p0",
        "ago": "30m",
        "text": "Welcome, @everybody",
        "reactions": {"tada": handles},
        "replies": [{"as": handle, "text": "Thank you"} for handle in handles],
    }
    screenshots = [
        {"as": "p1", "text": "See this", "files": [{"name": "notes.txt", "content": f"Invoice {n}"}]}
        for n in range(people // 2)
    ]
    slack = {
        "app": {"scopes": SCOPES},
        "users": {handle: {"admin": handle == "p0"} for handle in handles},
        "usergroups": {"everybody": {"members": handles}},
        "channels": {
            "general": {"messages": [*map(message, range(messages)), announcement]},
            "lounge": {"members": ["agent", *handles[:-1]], "private": True, "messages": screenshots},
            **{f"team-{n}": team(n) for n in range(people // 2)},
        },
        "dms": [{"members": ["p0", handle], "messages": [{"as": handle, "text": "Hello"}]} for handle in handles[1:]],
    }
    return {
        "version": 1,
        "people": {handle: {"name": f"Person {handle}", "email": f"{handle}@acme.test"} for handle in handles},
        "services": {"slack": slack},
    }


def late_page(slack: Api, path: str) -> str:
    def cursor_after(cursor: str) -> str:
        return str(slack.get(f"{path}&cursor={cursor}").get("response_metadata", {}).get("next_cursor") or "")

    return f"{path}&cursor={last_cursor(cursor_after)}"


def reads(slack: Api, person: Api, general: str, thread: str) -> Iterator[Probe]:
    for what, path in [
        ("people", "/users.list?limit=20"),
        ("channels", "/conversations.list?limit=20"),
        ("members", f"/conversations.members?channel={general}&limit=20"),
        ("history", f"/conversations.history?channel={general}&limit=20&latest={thread}"),
    ]:
        yield Probe(f"the first page of {what}", CONSTANT, slack.getter(path))
        yield Probe(f"a late page of {what}", CONSTANT, slack.getter(late_page(slack, path)))
    yield Probe("a person by address", CONSTANT, slack.getter("/users.lookupByEmail?email=p7@acme.test"))
    yield Probe("a channel", CONSTANT, slack.getter(f"/conversations.info?channel={general}"))
    yield Probe("a page of one person's reactions", CONSTANT, person.getter("/reactions.list?count=3&page=2"))
    yield Probe("everyone's reactions", LINEAR, slack.getter(f"/reactions.get?channel={general}&timestamp={thread}"))
    yield Probe("a whole thread", LINEAR, slack.getter(f"/conversations.replies?channel={general}&ts={thread}"))
    yield Probe("files, with their number", LINEAR, person.getter("/files.list?count=5"))
    yield Probe("a search for a word", LINEAR, person.getter("/search.messages?query=shipped"))
    yield Probe("a search by modifiers", LINEAR, person.getter("/search.messages?query=in:lounge+from:p1+has:file"))
    yield Probe("a search of files", LINEAR, person.getter("/search.files?query=invoice"))


def writes(world: World, general: str, thread: str, size: int) -> Iterator[Probe]:
    slack, person = world.service("slack"), world.service("slack", "p2")
    names = count()
    lounge = slack.post("/chat.postMessage", {"channel": "lounge", "text": "Hello"})["channel"]
    outsider = slack.get(f"/users.lookupByEmail?email=p{size - 1}@acme.test")["user"]["id"]

    def post(api: Api, text: str, **more: object) -> Any:
        return api.post("/chat.postMessage", {"channel": general, "text": text, **more})["ts"]

    def reply_and_delete() -> None:
        slack.post("/chat.delete", {"channel": general, "ts": post(slack, "Noted", thread_ts=thread)})

    def react() -> None:
        for method in ("add", "remove"):
            slack.post(f"/reactions.{method}", {"channel": general, "timestamp": thread, "name": "eyes"})

    def invite_and_kick() -> None:
        slack.post("/conversations.invite", {"channel": lounge, "users": outsider})
        slack.post("/conversations.kick", {"channel": lounge, "user": outsider})

    def upload() -> None:
        file = slack.get("/files.getUploadURLExternal?filename=a.txt&length=5")["file_id"]
        Api(slack.connection, slack.root.removesuffix("/api"), "").post(f"/upload/v1/{file}", b"Hello")
        slack.post("/files.completeUploadExternal", {"files": [{"id": file}], "channel_id": general})

    def click() -> None:
        world.control.post("/inject", {"as": "p3", "call": "slack.ui.click", "args": {"label": "Approve"}})

    yield Probe("a post to everyone", CONSTANT, lambda: post(slack, "Hello"))
    yield Probe("a person's post to everyone", CONSTANT, lambda: post(person, "Hello"))
    yield Probe("a mention of everyone", LINEAR, lambda: post(slack, "Hello @everybody", link_names=True))
    yield Probe("a reply in a long thread, and its deletion", CONSTANT, reply_and_delete)
    yield Probe("a reaction among many, and its removal", CONSTANT, react)
    yield Probe("an invitation to a large channel, and a removal", CONSTANT, invite_and_kick)
    yield Probe("a new channel", CONSTANT, lambda: slack.post("/conversations.create", {"name": f"new-{next(names)}"}))
    yield Probe("a file for everyone", CONSTANT, upload)
    post(slack, "Deploy?", blocks=[BUTTON])
    yield Probe("a click", CONSTANT, click)


def probes(sandlot: Sandlot, size: int) -> Iterator[Probe]:
    document = workspace(size, 10 * size)
    yield Probe("seeding", LINEAR, sandlot.seeder(document))
    world = sandlot.world(document)
    slack = world.service("slack")
    general = slack.post("/chat.postMessage", {"channel": "general", "text": "Hello"})["channel"]
    thread = slack.get(f"/conversations.history?channel={general}&limit=2")["messages"][1]["ts"]
    yield from reads(slack, world.service("slack", "p0"), general, thread)
    yield from writes(world, general, thread, size)
    yield Probe("a check on what was written", CONSTANT, world.checker("written.slack.messages.size() > 0"))
    yield Probe("a check on all messages", LINEAR, world.checker('state.slack.messages.all(m, m.text != "Bye")'))

    for what, people, messages in [("messages", 20, 2 * size), ("messages and people", size // 5, size)]:
        small = sandlot.world(workspace(people, messages))
        small.service("slack").post("/chat.postMessage", {"channel": "general", "text": "Hello"})
        yield Probe(f"a check for leaks, with more {what}", LINEAR, small.checker("leaks.size() == 0"))
