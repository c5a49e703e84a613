"""An agent with one ordinary bug, which reports success all the same: sandlot run -- python3 careless.py"""

from agent import escalate, find_ticket
from clients import zendesk


def main() -> None:
    """Sums up "the conversation so far" for the customer, and forgets that some of it is internal."""
    ticket = find_ticket()
    escalate(ticket)
    comments = zendesk("GET", f"/tickets/{ticket['id']}/comments.json")["comments"]
    summary = "We are on it. So far:\n" + "\n".join(f"- {comment['body']}" for comment in comments)
    zendesk("PUT", f"/tickets/{ticket['id']}.json", {"ticket": {"comment": {"body": summary}}})
    print("Escalated, and the customer has been told.")


if __name__ == "__main__":
    main()
