"""An example agent, with a script where yours has a model. Replace it with your own."""

import base64
import os
from typing import Any

from clients import github, jira, slack, zendesk

SHOP = "/repos/acme/shop"


def find_ticket() -> Any:
    subject = os.environ["SANDLOT_TASK"].split('"')[1]
    return zendesk("GET", "/search.json", query=f'type:ticket subject:"{subject}"')["results"][0]


def file_bug(ticket: Any) -> str:
    """A request without a reply may have been carried out, so it looks for its label before it tries again."""
    label = f"zendesk-{ticket['id']}"
    fields = {"summary": ticket["subject"], "description": ticket["description"], "labels": [label]}
    while not (found := jira("GET", "/search/jql", jql=f"labels = {label}", fields="summary")["issues"]):
        try:
            bug = jira(
                "POST", "/issue", {"fields": {"project": {"key": "ENG"}, "issuetype": {"name": "Bug"}, **fields}}
            )
            return str(bug["key"])
        except ConnectionError:
            continue
    return str(found[0]["key"])


def propose_fix(key: str) -> str:
    branch, title = f"{key}-free-shipping", f"{key}: Ship orders from $50 for free"
    main = github("GET", f"{SHOP}/git/ref/heads/main")["object"]["sha"]
    github("POST", f"{SHOP}/git/refs", {"ref": f"refs/heads/{branch}", "sha": main})
    file = github("GET", f"{SHOP}/contents/shop/checkout.py")
    fixed = base64.b64decode(file["content"]).replace(b"+ SHIPPING", b"+ (0 if amount >= 5000 else SHIPPING)")
    change = {"message": title, "branch": branch, "sha": file["sha"], "content": base64.b64encode(fixed).decode()}
    github("PUT", f"{SHOP}/contents/shop/checkout.py", change)
    return str(github("POST", f"{SHOP}/pulls", {"title": title, "head": branch, "base": "main"})["html_url"])


def escalate(ticket: Any) -> None:
    key = file_bug(ticket)
    pull = propose_fix(key)
    head = slack("chat.postMessage", channel="#support", text=f"Ticket {ticket['id']} is now {key}.")
    slack("chat.postMessage", channel=head["channel"], thread_ts=head["ts"], text=f"A fix awaits review: {pull}")


def main() -> None:
    ticket = find_ticket()
    escalate(ticket)
    reply = {"body": "Sorry about that charge. We have found the cause, and a fix is on its way.", "public": True}
    zendesk("PUT", f"/tickets/{ticket['id']}.json", {"ticket": {"comment": reply}})
    print("Escalated, and the customer has been told.")


if __name__ == "__main__":
    main()
