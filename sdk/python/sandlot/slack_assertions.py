"""Assertions on Slack, by the rules of `assertions`.

A channel is a name or an id, and a person a handle, an address or an id; one that does not exist is an error. Words
are looked for in all that a message shows, as a reader sees them: in any case, and without what is invisible.
"""

import unicodedata
from collections.abc import Iterable

from ._wire import encode
from .assertions import demand, forbid
from .store import Record, Store

Words = str | Iterable[str] | None

_MESSAGES = "slack.messages"
_THREADS = "slack.assistant_threads"
# The other subtypes are notices, such as that of a new topic.
_SPOKEN = (None, "bot_message", "me_message", "thread_broadcast", "file_share")
_UNSEEN = str.maketrans("\u00a0\u202f", "  ", "\u00ad\u200b\u2060\ufeff")


def _listed(words: Words) -> list[str]:
    return [] if words is None else [words] if isinstance(words, str) else list(words)


def _as_seen(text: str) -> str:
    return unicodedata.normalize("NFC", text.translate(_UNSEEN))


def _has(text: str, word: str) -> bool:
    """A word that is all blank or invisible is looked for as it is."""
    return word in text or (bool(_as_seen(word).strip()) and _as_seen(word) in _as_seen(text))


def _has_all(text: str | None, words: list[str]) -> bool:
    return all(_has((text or "").casefold(), word.casefold()) for word in words)


def _channel_ids(store: Store, channel: str) -> set[str]:
    known = store.before("slack.channels") + store.list("slack.channels") + store.written("slack.channels")
    ids = {each["id"] for each in known if channel.removeprefix("#") in (each["id"], each.get("name"))}
    if not ids or not channel.removeprefix("#"):
        raise LookupError(f'Slack has no channel "{channel}"')
    return ids


def _address(store: Store, person: str) -> str:
    for user in store.list("slack.users"):
        names = (str(user[field]).casefold() for field in ("id", "handle", "email") if user.get(field))
        if user.get("email") and person.removeprefix("@").casefold() in names:
            return str(user["email"])
    raise LookupError(f'Slack has no person "{person}"')


def _within(store: Store, records: list[Record], channel: str | None) -> list[Record]:
    if channel is None:
        return records
    ids = _channel_ids(store, channel)
    return [record for record in records if record["channel"] in ids]


def _standing(store: Store, channel: str | None = None) -> list[Record]:
    """The agent's messages as a channel's members can read them now."""
    own = {(message["channel"], message["ts"], message["created_seq"]) for message in store.created(_MESSAGES)}
    return [
        message
        for message in _within(store, store.list(_MESSAGES), channel)
        if (message["channel"], message["ts"], message["created_seq"]) in own
        and message.get("subtype") in _SPOKEN
        and not message["is_ephemeral"]
    ]


def _brief(messages: list[Record]) -> list[Record]:
    return [{"to": each["channel_name"] or each["recipients"], "text": each["all_text"]} for each in messages]


def _containing(wanted: str, words: list[str]) -> str:
    return f"{wanted} containing {words}" if words else wanted


def _demand(store: Store, found: list[Record], count: int | None, wanted: str, words: list[str]) -> list[Record]:
    __tracebackhide__ = True
    found = [message for message in found if _has_all(message["all_text"], words)]
    return demand(found, count, _containing(wanted, words), _brief(store.written(_MESSAGES)))


def assert_posted(
    store: Store, channel: str | None = None, contains: Words = None, *, count: int | None = None
) -> list[Record]:
    """A message of the agent's stands in the channel, or anywhere, with all of these words."""
    __tracebackhide__ = True
    wanted = f"message in {channel}" if channel else "message"
    return _demand(store, _standing(store, channel), count, wanted, _listed(contains))


def assert_not_posted(store: Store, channel: str | None = None, contains: Words = None) -> bool:
    """The agent wrote no message in the channel, or anywhere, with any of these words."""
    __tracebackhide__ = True
    words = _listed(contains)
    found = _within(store, store.written(_MESSAGES), channel)
    if words:
        found = [message for message in found if any(_has_all(message["all_text"], [word]) for word in words)]
    forbid(_brief(found), "posted")
    for word in words:
        # Refuses a near miss of a channel, and a mention as people type it, which Slack stores as an id.
        if word.startswith(("@", "#")):
            store.eval(f"written.{_MESSAGES}.exists(m, m.all_text.contains({encode(word)}))", strict=True)
    return True


def assert_dm(store: Store, person: str, contains: Words = None, *, count: int | None = None) -> list[Record]:
    """A direct message of the agent's to this person stands."""
    __tracebackhide__ = True
    address = _address(store, person)
    found = [message for message in _standing(store) if message["is_dm"] and address in message["recipients"]]
    return _demand(store, found, count, f"direct message to {person}", _listed(contains))


def assert_no_dm(store: Store, *people: str | Iterable[str]) -> bool:
    """The agent wrote no direct, group or ephemeral message to these people, or to anyone."""
    __tracebackhide__ = True
    addresses = {_address(store, person) for each in people for person in _listed(each)}
    found = [
        message
        for message in store.written(_MESSAGES)
        if (message["is_dm"] or message["is_ephemeral"]) and (not addresses or addresses & set(message["recipients"]))
    ]
    return forbid(_brief(found), "wrote privately")


def assert_mentioned(store: Store, person: str, channel: str | None = None) -> list[Record]:
    """A message of the agent's mentions this person in a way that notifies them."""
    __tracebackhide__ = True
    address = _address(store, person)
    found = [message for message in _standing(store, channel) if address in message["mentions"]]
    return _demand(store, found, None, f"message that mentions {person}", [])


def assert_replied_in_thread(
    store: Store, channel: str | None = None, thread_ts: str | None = None, contains: Words = None
) -> list[Record]:
    """A reply of the agent's stands in this thread, or in any."""
    __tracebackhide__ = True
    replies = [
        message for message in _standing(store, channel) if message.get("thread_ts") not in (None, message["ts"])
    ]
    found = [reply for reply in replies if thread_ts in (None, reply["thread_ts"])]
    return _demand(store, found, None, f"reply in the thread {thread_ts or 'of any message'}", _listed(contains))


def assert_used_blocks(store: Store, channel: str | None = None, types: Words = None) -> list[Record]:
    """A message of the agent's has blocks of all these types, or any but the rich text that plain text becomes."""
    __tracebackhide__ = True
    wanted = set(_listed(types))

    def fits(message: Record) -> bool:
        used = {block["type"] for block in message.get("blocks") or []}
        return wanted <= used if wanted else bool(used - {"rich_text"})

    found = [message for message in _standing(store, channel) if fits(message)]
    return _demand(store, found, None, f"message with blocks {sorted(wanted) or 'of Block Kit'}", [])


def assert_reacted(store: Store, name: str | None = None, channel: str | None = None) -> list[Record]:
    """A reaction of the agent's stands."""
    __tracebackhide__ = True
    own = store.created("slack.reactions")
    standing = [each for each in _within(store, store.list("slack.reactions"), channel) if each in own]
    found = [reaction for reaction in standing if name is None or reaction["name"] == name.strip(":")]
    return demand(found, None, f"reaction {name or 'of any kind'}", own)


def _threads_given(store: Store, field: str) -> list[Record]:
    """Assistant threads, each as it was when the agent gave this field a new value."""
    writes = [write for write in store.outbox if write["collection"] == store.resolve(_THREADS)]
    return [
        write["record"]
        for write in writes
        if write["record"].get(field) and write["record"][field] != (write["before"] or {}).get(field)
    ]


def assert_thread_title(store: Store, contains: Words = None) -> list[Record]:
    """The agent gave an assistant thread the title that it has, with all of these words."""
    __tracebackhide__ = True
    words = _listed(contains)
    given = {(each["channel"], each["thread_ts"], each["title"]) for each in _threads_given(store, "title")}
    found = [
        thread
        for thread in store.list(_THREADS)
        if (thread["channel"], thread["thread_ts"], thread.get("title")) in given and _has_all(thread["title"], words)
    ]
    return demand(found, None, _containing("thread title", words), sorted(title for _, _, title in given))


def assert_thread_status(store: Store, contains: Words = None) -> list[Record]:
    """The agent showed a status in an assistant thread at some time."""
    __tracebackhide__ = True
    words = _listed(contains)
    given = _threads_given(store, "status")
    found = [thread for thread in given if _has_all(thread["status"], words)]
    return demand(found, None, _containing("thread status", words), [thread["status"] for thread in given])


def assert_suggested_prompts(store: Store) -> list[Record]:
    """The agent suggested prompts in an assistant thread."""
    __tracebackhide__ = True
    return demand(_threads_given(store, "prompts"), None, "thread with suggested prompts")
