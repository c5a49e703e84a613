"""Invitations, replies, rooms, absences and free/busy."""

import pytest
from gmail_mailbox import Mailbox
from google_calendar import AGENT, DANA, MARCUS, OMAR, OUTSIDER, PRIYA, WEEK, Diary, guests, replies, starts, times
from google_workspace import refused

LATER = times("2026-01-09T15:00:00", "2026-01-09T16:00:00")


@pytest.fixture
def diary(workspace):
    return Diary(workspace)


@pytest.fixture
def priya(workspace):
    return Diary(workspace, "priya")


def subjects(workspace, actor):
    """Of their mail about "Talk", oldest first, up to the time."""
    return [each.split(" @ ")[0] for each in reversed(Mailbox(workspace, actor).subjects("subject:Talk"))]


def test_acme_has_a_week(workspace, priya):
    assert priya.titles(timeMin="2026-01-06T00:00:00Z", timeMax="2026-01-08T00:00:00Z") == [
        "Engineering standup",
        "Checkout reliability review",
        "Engineering standup",
        "Quarterly planning",
    ]
    assert workspace.world.eval("state.google.disclosures") == []


def test_a_guest_replies_and_is_asked_again_when_the_event_moves(diary, priya):
    event = diary.add(attendees=guests(PRIYA, OMAR), colorId="3")
    copy = priya.get(event)
    assert (copy["attendees"][0]["self"], "colorId" in copy) == (True, False)
    priya.patch(event, attendees=[{"email": PRIYA, "responseStatus": "accepted"}], colorId="5")
    assert (replies(diary.get(event)), diary.get(event)["colorId"]) == ({PRIYA: "accepted", OMAR: "needsAction"}, "3")
    assert replies(diary.patch(event, summary="Renamed"))[PRIYA] == "accepted"
    assert replies(diary.patch(event, **LATER))[PRIYA] == "needsAction"
    token = priya.request("list").execute()["nextSyncToken"]
    diary.patch(event, attendees=guests(OMAR), description="Not for Priya")
    (gone,) = priya.list(syncToken=token)
    assert (gone["status"], gone.keys()) == ("cancelled", {"kind", "etag", "id", "status"})


def test_a_guests_changes_stay_on_their_calendar_unless_the_event_allows_more(diary, priya):
    event = diary.add(attendees=guests(PRIYA), guestsCanInviteOthers=False)
    assert starts([priya.patch(event, **LATER), diary.get(event)]) == ["2026-01-09T15:00:00Z", "2026-01-09T10:00:00Z"]
    for body in ({"guestsCanModify": True}, {"attendees": guests(PRIYA, OUTSIDER)}):
        assert refused(priya.request("patch", event, body=body)).reason == "forbiddenForNonOrganizer"
    diary.patch(event, guestsCanModify=True, **times(start="2026-01-09T09:00:00"))
    assert starts([priya.get(event)]) == ["2026-01-09T09:00:00Z"]
    priya.patch(event, summary="Ours")
    assert diary.get(event)["summary"] == "Ours"


def test_the_guest_list_can_be_hidden_or_cut_short(diary, priya):
    event = diary.add(attendees=guests(AGENT, PRIYA, OMAR), guestsCanSeeOtherGuests=False)
    assert replies(priya.get(event)).keys() == {PRIYA}
    short = diary.get(event, maxAttendees=1)
    assert (replies(short).keys(), short["attendeesOmitted"]) == ({AGENT}, True)
    assert len(diary.request("update", event, body=short).execute()["attendees"]) == 3


def test_guests_are_mailed_only_if_asked(workspace, diary):
    def notified():
        return workspace.world.eval(f'state.google.events.filter(e, e.id == "{event["id"]}")[0].notified')

    event = diary.add(attendees=guests(PRIYA, OUTSIDER))
    assert notified() == []
    diary.patch(event, {"sendUpdates": "externalOnly"}, location="Room 1")
    assert (notified(), subjects(workspace, "priya")) == ([OUTSIDER], [])
    diary.patch(event, {"sendUpdates": "all"}, attendees=guests(PRIYA, OMAR), **LATER)
    diary.delete(event, sendNotifications=True)
    assert subjects(workspace, "priya") == ["Updated invitation: Talk", "Canceled event: Talk"]
    assert subjects(workspace, "omar") == ["Invitation: Talk", "Canceled event: Talk"]


def test_scripted_people_answer(workspace_with):
    answer = {
        "when": 'call.by_agent && call.op == "google.calendar.events.insert"',
        "after": "10m",
        "as": "priya",
        "call": "google.calendar.ui.respond",
        "args": {"response": "declined", "comment": "Not on Fridays"},
    }
    workspace = workspace_with({}, events=[answer])
    diary = Diary(workspace)
    event = diary.add(attendees=guests(PRIYA, OMAR))
    workspace.world.advance("10m")
    workspace.world.inject("omar", "google.calendar.ui.respond", event="Talk", response="tentative")
    assert replies(diary.get(event)) == {PRIYA: "declined", OMAR: "tentative"}
    assert diary.get(event)["attendees"][0]["comment"] == "Not on Fridays"
    assert subjects(workspace, None) == ["Declined: Talk", "Tentatively Accepted: Talk"]
    workspace.world.inject("omar", "google.calendar.events.delete", calendarId="omar", eventId="review")
    assert diary.titles() == ["Talk"]


def test_a_room_accepts_only_if_it_is_free(workspace, diary):
    room = workspace.world.eval('state.google.calendars.filter(c, c.label == "boardroom")[0].id')
    assert [replies(diary.add(attendees=guests(room)))[room] for _ in range(2)] == ["accepted", "declined"]
    assert not workspace.world.eval("state.google.events.exists(e, e.is_external)")


def test_an_absence_declines_what_it_overlaps(workspace, diary, priya):
    absence = {"autoDeclineMode": "declineAllConflictingInvitations", "declineMessage": "Away"}
    priya.add(
        eventType="outOfOffice", outOfOfficeProperties=absence, **times("2026-01-09T00:00:00", "2026-01-10T00:00:00")
    )
    standups = Diary(workspace, "marcus").list(q="standup", singleEvents=True, orderBy="startTime", **WEEK)
    assert [replies(each)[PRIYA] for each in standups] == ["accepted"] * 4 + ["declined"]
    assert diary.add(attendees=guests(PRIYA))["attendees"] == [
        {"email": PRIYA, "responseStatus": "declined", "comment": "Away"}
    ]


def test_free_busy_merges_and_leaves_out_what_takes_no_time(diary, priya):
    diary.add(attendees=guests(PRIYA), **times(start="2026-01-09T09:40:00"))
    priya.delete(diary.add(attendees=guests(PRIYA), **LATER))
    priya.add(transparency="transparent", **LATER)
    assert diary.busy(PRIYA, timeMin="2026-01-09T09:35:00Z", timeMax=WEEK["timeMax"], timeZone="Europe/Oslo") == {
        "busy": [{"start": "2026-01-09T10:35:00+01:00", "end": "2026-01-09T12:00:00+01:00"}]
    }
    assert diary.busy(DANA)["busy"] == [{"start": "2026-01-05T15:00:00Z", "end": "2026-01-05T16:00:00Z"}]
    assert diary.busy(OUTSIDER) == {"errors": [{"domain": "global", "reason": "notFound"}], "busy": []}
    query = diary.client.freebusy().query
    assert refused(query(body=WEEK | {"timeMax": "2027-01-01T00:00:00Z"})).reason == "timeRangeTooLong"
    assert refused(query(body={"items": [{"id": PRIYA}]})).reason == "required"


def test_the_tools(workspace, diary):
    async def work(client):
        async def call(tool, **arguments):
            result = await client.call_tool(f"calendar_{tool}", arguments)
            assert not result.is_error, result.content
            return result.structured_content

        assert [each["id"] for each in (await call("list_calendars"))["items"]] == [AGENT]
        (review,) = (await call("list_events"))["items"]
        assert replies(await call("respond_to_event", event_id=review["id"], response="accepted"))[AGENT] == "accepted"
        busy = await call("find_busy_times", calendars=[DANA], time_min=WEEK["timeMin"], time_max=WEEK["timeMax"])
        assert len(busy["calendars"][DANA]["busy"]) == 1
        details = {"summary": "Talk", "start": "2026-01-09T10:00:00", "end": "2026-01-09T11:00:00", "add_meet": True}
        rule = ["RRULE:FREQ=WEEKLY;BYDAY=MO,FR;COUNT=2"]
        event = await call("create_event", attendees=[PRIYA, OMAR], recurrence=rule, **details)
        changes = {"add_attendees": [MARCUS], "remove_attendees": [OMAR], "start": "2026-01-09", "end": "2026-01-10"}
        await call("update_event", event_id=event["id"], **changes)
        changed = await call("get_event", event_id=event["id"])
        assert (replies(changed).keys(), changed["hangoutLink"]) == ({PRIYA, MARCUS}, event["hangoutLink"])
        assert starts(diary.instances(event)) == ["2026-01-09", "2026-01-12"]
        assert "warning" in await call("respond_to_event", event_id=event["id"], response="declined")
        assert (await client.call_tool("calendar_update_event", {"event_id": event["id"], "time_zone": "UTC"})).is_error
        await call("delete_event", event_id=event["id"])

    workspace.over_mcp(work)
    assert diary.titles() == ["Checkout reliability review"]
