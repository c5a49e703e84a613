"""Odd values get an answer or Zendesk's refusal, and the same calls always make the same world."""

import json
import random

from zendesk_desk import CHECKOUT, SECRET, Desk

NESTED = json.loads("[" * 50 + "]" * 50)
ODD = [None, True, 0, -1, 4, 2**63 - 1, -(2**63), 1e300, "", " ", "\0", "é@", "{{", "{{ticket.}}", "<", "&#0;", '"']
ODD += ["9999-12-31T23:59:59Z", "0000-01-01", "x" * 3000, [], [None], [4], [[]], [{}], {}, {"id": []}, NESTED]
BODIES = {
    "PUT /tickets/4 ticket": "subject status type requester requester_id assignee_id assignee_email group_id "
    "organization_id collaborators email_ccs email_cc_ids followers problem_id due_at tags custom_fields safe_update "
    "macro_ids metadata comment comment.body comment.html_body comment.uploads comment.author_id comment.public",
    "POST /tickets ticket": "via via.channel via_followup_source_id submitter_id requester.name requester.email",
    "POST /requests request": "subject requester collaborators custom_fields comment",
    "POST /users user": "name email role organization organization.name identities default_group_id tags verified",
    "POST /organizations organization": "name domain_names group_id shared_tickets external_id",
    "POST /ticket_fields ticket_field": "type title position custom_field_options regexp_for_validation",
    "POST /macros macro": "title actions restriction restriction.id position",
    "POST /views view": "title all any conditions output output.columns output.sort_by restriction",
    "POST /group_memberships group_membership": "user_id group_id default",
}
VALID = {"name": "N", "title": "T", "subject": "S", "comment": {"body": "B"}}
VALID |= {"actions": [{"field": "status", "value": "open"}]}
VALID |= {"all": [{"field": "status", "operator": "is", "value": "open"}]}
QUERIES = {
    "/tickets": "page per_page page[size] page[after] sort include external_id",
    "/tickets/show_many": "ids",
    "/search": "query page per_page",
    "/incremental/tickets/cursor": "start_time cursor per_page",
    "/incremental/tickets": "start_time per_page",
}
KEYWORDS = ["", "created>", "status<", "tags:", "assignee:", "custom_field_", "-", "order_by:"]


def sweep(world, seed):
    """Makes the calls, and returns those that failed inside Sandlot."""
    desk, chance, replies = Desk(world), random.Random(seed), []
    for route, names in BODIES.items():
        method, path, kind = route.split()
        for name in names.split():
            for value in chance.sample(ODD, 3):
                outer, _, inner = name.partition(".")
                change = {outer: VALID.get(outer, {}) | {inner: value} if inner else value}
                replies.append((route, change, desk.send(method, path, {kind: VALID | change})))
    for path, names in QUERIES.items():
        for name in names.split():
            for value in chance.sample(ODD, 3):
                sent = {"query": "a", "start_time": 1} | {
                    name: chance.choice(KEYWORDS) * (name == "query") + str(value)
                }
                replies.append((path, sent, desk.send("GET", path, params=sent)))
    return [
        (where, sent) for where, sent, reply in replies if reply.status_code >= 500 or "internal_error" in reply.text
    ]


def test_odd_values_break_nothing_and_two_worlds_agree(make_world):
    first, second = make_world(seed=1), make_world(seed=1)
    assert sweep(first, 1) == sweep(second, 1) == []
    assert first.digest() == second.digest()


def test_a_fork_keeps_and_a_reset_forgets(desk, world):
    start = world.digest()
    upload = desk.upload("a.txt", SECRET.encode())
    desk.update(CHECKOUT, comment={"body": "Log", "uploads": [upload["token"]]})
    fork = Desk(world.fork())
    world.post("/reset", {})
    assert (world.digest(), desk.send("GET", upload["attachment"]["content_url"]).status_code) == (start, 404)
    address = fork.comments(CHECKOUT)[-1]["attachments"][0]["content_url"]
    assert address.startswith(fork.world.env["ZENDESK_URL"])
    assert fork.send("GET", address).text == SECRET
