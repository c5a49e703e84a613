"""A world's Zendesk over plain HTTP, and the audit that holds its replies to Zendesk's description."""

import types

import requests
from vendor_api import Allowance, Audit

SECRET = "churn watchlist"
CHECKOUT = 4  # acme's open complaint, whose internal note holds SECRET


# Zendesk sends these as null when they are unset, though its description does not always let it.
UNSET_AS_NULL = """
    agent_description alias assigned_at assignee_id assignee_updated_at business calendar default_group_id description
    details due_at email external_id followup_source_id forum_topic_id group_id height initially_assigned_at
    last_login_at notes organization_id phone photo priority problem_id raw_subject recipient requester_updated_at
    restriction satisfaction_rating signature solved_at subject type value width
"""
NULLABLE = set(UNSET_AS_NULL.split())


def described_part(value):
    """Without those nulls, and without the failed items of a job, which are not described."""
    if isinstance(value, list):
        return [described_part(each) for each in value if not (isinstance(each, dict) and each.get("success") is False)]
    if not isinstance(value, dict):
        return value
    nullable = value.keys() if value.get("name") == "Anonymous user" else NULLABLE
    return {name: described_part(each) for name, each in value.items() if each is not None or name not in nullable}


class NullTolerantAudit(Audit):
    def faults(self, operation, response):
        stripped = types.SimpleNamespace(
            status_code=response.status_code,
            headers=response.headers,
            content=response.content,
            json=lambda: described_part(response.json()),
        )
        return super().faults(operation, stripped)


AUDIT = NullTolerantAudit(
    "zendesk",
    allowances=[
        Allowance("UpdateTicket", r"^\$\.audit\.events\[\]\.value: 0 of", "A change of tags has a list as its value"),
        Allowance(
            "*", r"custom_fields\[\]\.value: (True|False|\[.*\]) is not", "Checkboxes and multi-selects hold no string"
        ),
        *(
            Allowance(operation, r"^\$: there is no body", "What is described as an empty string is an empty body")
            for operation in ("*RestoreDeletedTicket*", "MakeTicketCommentPrivate*", "MarkTicketAsSpam*")
        ),
        Allowance("ShowTicketMetrics", r"^\$\.ticket_metric: .* is not of type array", "It is one object"),
        Allowance("Incremental*", r"status: .deleted. is not one of", "Exports are documented to give this status"),
    ],
    to_described=lambda path: path.removesuffix(".json"),
)


class Desk:
    """Calls as the agent, or as the user with this address."""

    def __init__(self, world, email=None):
        self.world = world
        self.auth = (f"{email or world.env['ZENDESK_EMAIL']}/token", world.env["ZENDESK_API_TOKEN"])

    def acting_as(self, email):
        return Desk(self.world, email)

    def send(self, method, path, body=None, **options):
        url = path if path.startswith("http") else self.world.env["ZENDESK_API_URL"] + path
        return requests.request(method, url, json=body, **{"auth": self.auth, "timeout": 30} | options)

    def ok(self, method, path, body=None, **options):
        reply = self.send(method, path, body, **options)
        assert reply.ok, (reply.status_code, reply.text)
        return reply.json() if reply.content else None

    def get(self, path, **params):
        return self.ok("GET", path, params=params)

    def refused(self, status, method, path, body=None, **options):
        """Returns the error, and requires that nothing has changed."""
        before = self.world.state()
        reply = self.send(method, path, body, **options)
        assert reply.status_code == status, reply.text
        assert self.world.state() == before
        return reply.json()

    def create(self, **ticket):
        return self.ok("POST", "/tickets", {"ticket": {"subject": "Help", "comment": {"body": "Please"}} | ticket})[
            "ticket"
        ]

    def update(self, number, **ticket):
        return self.ok("PUT", f"/tickets/{number}", {"ticket": ticket})["ticket"]

    def ticket(self, number):
        return self.get(f"/tickets/{number}")["ticket"]

    def comments(self, number):
        return self.get(f"/tickets/{number}/comments")["comments"]

    def upload(self, name, content):
        headers = {"Content-Type": "text/plain"}
        return self.ok("POST", "/uploads", params={"filename": name}, data=content, headers=headers)["upload"]

    def job(self, method, path, body=None):
        """Runs a bulk job, and returns its results."""
        job = self.ok(method, path, body)["job_status"]
        assert (job["status"], job["results"]) == ("queued", None)
        done = self.get(job["url"])["job_status"]
        assert done["status"] == "completed"
        return done["results"]

    def id_of(self, collection, **fields):
        records = self.world.state()["zendesk"][collection]
        (found,) = [each["id"] for each in records if fields.items() <= each.items()]
        return found

    def user(self, email):
        return self.id_of("users", email=email)


def ids(records):
    return [record["id"] for record in records]


def reasons(error, field):
    assert error["error"] == "RecordInvalid"
    return [each["description"] for each in error["details"][field]]
