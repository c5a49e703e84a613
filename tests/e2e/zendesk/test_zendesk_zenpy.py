"""Everyday work through Zenpy, unmodified."""

import io
import json

import pytest
from zendesk_desk import CHECKOUT, SECRET
from zenpy.lib.api_objects import (
    Comment,
    CustomField,
    Group,
    GroupMembership,
    Identity,
    Organization,
    Request,
    Ticket,
    User,
)
from zenpy.lib.exception import APIException, RecordNotFoundException


def test_triage_from_search_to_solved(zenpy, world):
    (ticket,) = zenpy.search("checkout", type="ticket", status="open")
    assert (ticket.id, ticket.requester.email, ticket.organization.name) == (
        CHECKOUT,
        "mara@northwind.test",
        "Northwind Traders",
    )
    complaint, note = zenpy.tickets.comments(ticket)
    assert (complaint.public, note.public, note.author.name) == (True, False, "Grace Mwangi")
    assert SECRET in note.body

    (priya,) = zenpy.users.search(query="priya")
    ticket.assignee = priya
    ticket.tags.append("escalated")
    ticket.comment = Comment(body="Filed as ENG-12.", public=False)
    written = zenpy.tickets.update(ticket)
    assert written.ticket.tags == ["area_checkout", "checkout", "escalated"]
    assert [event["type"] for event in written.audit.events] == ["Comment", "Change", "Change"]

    zenpy.tickets.update(
        Ticket(id=CHECKOUT, status="solved", comment=Comment(body="Fixed, {{ticket.requester.first_name}}."))
    )
    assert zenpy.tickets(id=CHECKOUT).status == "solved"
    last = world.state()["zendesk"]["comments"][-1]
    assert (last["body"], last["public"], last["author"]) == ("Fixed, Mara.", True, "agent")
    assert last["recipients"] == ["mara@northwind.test", "jonas@northwind.test"]


def test_a_new_requester_joins_the_organization_of_their_domain(zenpy):
    field = next(each for each in zenpy.ticket_fields() if each.title == "Order number")
    ticket = zenpy.tickets.create(
        Ticket(
            subject="Refund",
            description="Please",
            requester=User(name="Nils", email="Nils@northwind.test"),
            custom_fields=[CustomField(id=field.id, value="A-1")],
        )
    ).ticket
    assert (ticket.status, ticket.description, ticket.requester.email) == ("new", "Please", "nils@northwind.test")
    assert ticket.organization.name == "Northwind Traders"
    assert {"id": field.id, "value": "A-1"} in ticket.custom_fields
    assert ticket.requester_id > 2**32


def test_errors_become_its_exceptions(zenpy):
    with pytest.raises(RecordNotFoundException):
        zenpy.tickets(id=999)
    with pytest.raises(APIException) as closed:
        zenpy.tickets.update(Ticket(id=1, status="open"))
    assert (
        json.loads(str(closed.value))["details"]["status"][0]["description"] == "Status: closed prevents ticket update"
    )


def test_its_generators_follow_every_kind_of_page(zenpy):
    for start in (0, 100):
        job = zenpy.tickets.create([Ticket(subject=f"Bulk {start + n}", description="x") for n in range(100)])
        assert zenpy.job_status(id=job.id).status == "completed"
    everything = list(range(1, 206))
    assert [ticket.id for ticket in zenpy.tickets()] == everything
    assert [ticket.id for ticket in zenpy.tickets(cursor_pagination=False)] == everything
    assert sorted(ticket.id for ticket in zenpy.search("bulk", type="ticket")) == everything[5:]
    assert sorted(ticket.id for ticket in zenpy.search_export("bulk", type="ticket")) == everything[5:]
    assert sorted(ticket.id for ticket in zenpy.tickets.incremental(start_time=1, per_page=60)) == everything
    assert {ticket.id for ticket in zenpy.tickets.incremental(start_time=1, paginate_by_time=True, per_page=2)} == set(
        everything
    )


def test_tags(zenpy):
    zenpy.tickets.set_tags(5, ["b", "A"])
    zenpy.tickets.add_tags(5, ["c"])
    zenpy.tickets.delete_tags(5, ["b"])
    assert zenpy.tickets(id=5).tags == ["a", "c"]


def test_an_upload_is_attached_and_downloaded(zenpy):
    content = b"\x89PNG\x00\xff"
    upload = zenpy.attachments.upload(io.BytesIO(content), target_name="shot.png", content_type="image/png")
    zenpy.tickets.update(Ticket(id=CHECKOUT, comment=Comment(body="See this", uploads=[upload.token])))
    (attachment,) = list(zenpy.tickets.comments(CHECKOUT))[-1].attachments
    assert (attachment.file_name, attachment.content_type, attachment.size) == ("shot.png", "image/png", 6)
    assert zenpy.attachments.download(attachment.id).getvalue() == content


def test_a_macro_only_previews_until_its_result_is_sent(zenpy):
    macro = next(each for each in zenpy.macros() if each.title == "Escalate to engineering")
    effect = zenpy.tickets.show_macro_effect(5, macro)
    assert zenpy.tickets(id=5).group_id is None
    ticket = zenpy.tickets.update(effect.ticket).ticket
    assert (ticket.group.name, ticket.priority, ticket.tags) == ("Engineering", "high", ["escalated"])
    last = list(zenpy.tickets.comments(5))[-1]
    assert (last.body, last.public) == ("Escalated to engineering.", False)


def test_views_and_merging(zenpy):
    view = next(each for each in zenpy.views() if each.title == "All unsolved tickets")
    assert [ticket.id for ticket in zenpy.views.tickets(view)] == [5, 4, 3]
    assert zenpy.job_status(id=zenpy.tickets.merge(CHECKOUT, 5).id).status == "completed"
    assert zenpy.views.count(view).value == 2
    assert len(list(zenpy.tickets.audits(5))) == 2


def test_people(zenpy):
    organization = zenpy.organizations.create(Organization(name="Initech"))
    user = zenpy.users.create_or_update(User(name="Bo", email="bo@initech.test", organization_id=organization.id))
    assert zenpy.users.create_or_update(User(name="Bo Berg", email="BO@initech.test")).id == user.id
    assert [each.name for each in zenpy.organizations.users(organization)] == ["Bo Berg"]
    identity = zenpy.users.identities.create(user, Identity(type="email", value="bo@home.test"))
    zenpy.users.identities.make_primary(user, identity)
    assert zenpy.users(id=user.id).email == "bo@home.test"

    group = zenpy.groups.create(Group(name="Night shift"))
    zenpy.group_memberships.create(GroupMembership(user_id=zenpy.users.me().id, group_id=group.id))
    assert [each.name for each in zenpy.groups.users(group)] == ["Agent"]
    assert {each.email for each in zenpy.users(role="admin")} == {
        "agent@acme.test",
        "dana@acme.test",
        "grace@acme.test",
    }


def test_requests(zenpy):
    request = zenpy.requests.create(Request(subject="My own", comment=Comment(body="Hello")))
    assert [each.id for each in zenpy.requests()] == [request.id]
    assert [each.body for each in zenpy.requests.comments(request.id)] == ["Hello"]


def test_metrics_and_the_history_of_all_tickets(zenpy, world):
    for wait, status in (("10m", "pending"), ("1h", "solved"), ("5m", "open")):
        world.advance(wait)
        zenpy.tickets.update(Ticket(id=CHECKOUT, status=status, comment=Comment(body=status)))
    metrics = zenpy.tickets.metrics(CHECKOUT)
    assert (metrics.replies, metrics.reopens, metrics.solved_at) == (3, 1, None)
    times = (
        metrics.reply_time_in_minutes,
        metrics.agent_wait_time_in_minutes,
        metrics.first_resolution_time_in_minutes,
    )
    assert [each["calendar"] for each in times] == [45, 60, 105]
    assert zenpy.ticket_metrics(id=metrics.id).ticket_id == CHECKOUT
    assert [each.ticket_id for each in zenpy.ticket_metrics()] == [5, 4, 3, 2, 1]

    assert [audit.ticket_id for audit in zenpy.tickets.audits()][:4] == [4, 4, 4, 5]
    events = list(zenpy.tickets.events(start_time=1, include="comment_events"))
    comment, change = events[-1].child_events
    assert (comment["body"], change["status"], change["previous_value"]) == ("open", "open", "solved")
    assert "body" not in list(zenpy.tickets.events(start_time=1))[-1].child_events[0]
