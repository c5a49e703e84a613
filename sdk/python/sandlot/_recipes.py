"""`store.create` in built-in services, whose records only their own operations write."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from .errors import refusal

if TYPE_CHECKING:
    from .store import Record, Store

Fields = dict[str, Any]


def _first(store: "Store", collection: str, field: str) -> Any:
    for record in store.list(collection):
        if record.get(field):
            return record[field]
    raise refusal(422, {"detail": f"the world has none of {collection} to put it in"})


def _is_bot(user: "Record") -> bool:
    return bool(user.get("is_bot")) or user["handle"].endswith("[bot]")


def _people(store: "Store", service: str) -> list["Record"]:
    users = [user | {"handle": user.get("handle") or user.get("login")} for user in store.list(f"{service}.users")]
    return [user for user in users if user["handle"] not in (None, "agent") and not _is_bot(user)]


def _message(store: "Store", fields: Fields) -> Fields:
    channel = fields.pop("channel", None) or fields.pop("channel_name", None)
    channel = str(channel or store.list("slack.channels", is_general=True)[0]["id"]).removeprefix("#")
    found = store.list("slack.channels", lambda each: channel in (each["id"], each.get("name")))
    members = [user["handle"] for user in _people(store, "slack") if found and user["id"] in found[0]["members"]]
    defaults = {"by": members[0]} if members else {}
    if not fields.keys() & {"blocks", "attachments", "markdown_text"}:
        defaults["text"] = "Hello"
    return {**defaults, **fields, "channel": found[0]["id"] if found else channel}


def _channel(store: "Store", fields: Fields) -> Fields:
    return {"name": f"channel-{len(store.list('slack.channels')) + 1}", **fields}


def _in_repository(store: "Store", fields: Fields) -> Fields:
    owner, _, repo = str(fields.get("repo") or _first(store, "github.repositories", "full_name")).partition("/")
    return {**fields, "owner": owner, "repo": repo}


def _github_issue(store: "Store", fields: Fields) -> Fields:
    return {"title": "An issue", **_in_repository(store, fields)}


def _github_comment(store: "Store", fields: Fields) -> Fields:
    return {"body": "A comment", **_in_repository(store, fields)}


def _jira_issue(store: "Store", fields: Fields) -> Fields:
    by = {"by": fields.pop("by")} if "by" in fields else {}
    fields = {"summary": "An issue", "issuetype": "Task", **fields}
    fields["project"] = fields.get("project") or _first(store, "jira.projects", "key")
    for field, key in (("project", "key"), ("issuetype", "name"), ("priority", "name")):
        if isinstance(fields.get(field), str):
            fields[field] = {key: fields[field]}
    return {**by, "fields": fields}


def _jira_comment(_: "Store", fields: Fields) -> Fields:
    key = {"issueIdOrKey": fields.pop("issue_key")} if "issue_key" in fields else {}
    return {"body": "A comment", **key, **fields}


def _ticket(_: "Store", fields: Fields) -> Fields:
    by = {"by": fields.pop("by")} if "by" in fields else {}
    ticket = {"subject": "A ticket", "comment": {"body": fields.pop("description", "Please help.")}}
    if address := fields.pop("requester_email", None):
        ticket["requester"] = {"name": address.partition("@")[0], "email": address}
    return {**by, "ticket": {**ticket, **fields}}


#: For each collection, the operation that adds to it, and its arguments from a record's fields.
RECIPES: dict[str, tuple[str, Callable[["Store", Fields], Fields]]] = {
    "slack.messages": ("slack.chat.postMessage", _message),
    "slack.channels": ("slack.conversations.create", _channel),
    "github.issues": ("github.issues/create", _github_issue),
    "github.comments": ("github.issues/create-comment", _github_comment),
    "jira.issues": ("jira.createIssue", _jira_issue),
    "jira.comments": ("jira.addComment", _jira_comment),
    "zendesk.tickets": ("zendesk.CreateTicket", _ticket),
}


def create_by_call(store: "Store", collection: str, fields: Fields) -> "Record":
    operation, arguments_for = RECIPES[collection]
    arguments = arguments_for(store, dict(fields))
    people = (user["handle"] for user in _people(store, collection.partition(".")[0]))
    actor = arguments.pop("by", None) or next(people, "agent")
    last = store.eval("journal.size() == 0 ? 0 : journal.last().seq")
    store.inject({"as": actor, "call": operation, "args": arguments})
    # Scripted people may have answered it already.
    made = store.eval(f"state.{collection}.filter(r, r.created_seq > {last})")
    return dict(min(made, key=lambda record: record["created_seq"]))
