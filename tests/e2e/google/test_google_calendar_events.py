"""Events on one calendar: creating, changing, listing and synchronizing."""

import pytest
from google_calendar import AGENT, MARCUS, PRIYA, WEEK, Diary, guests, starts, times
from google_workspace import refused


@pytest.fixture
def diary(workspace_with):
    """The agent's, and empty."""
    workspace = workspace_with({"calendar": {"events": None}})
    diary = Diary(workspace)
    diary.world = workspace.world
    return diary


def test_an_event_is_read_back_in_the_zone_asked_for_and_by_checks(diary):
    event = diary.add(**times(zone="Asia/Kolkata"), description="<b>Bud</b>get", attendees=guests("Priya@acme.test"))
    assert event["start"] == {"dateTime": "2026-01-09T04:30:00Z", "timeZone": "Asia/Kolkata"}
    assert event["organizer"] == event["creator"] == {"email": AGENT, "self": True}
    assert diary.get(event) == event
    assert diary.get(event, timeZone="America/New_York")["start"]["dateTime"] == "2026-01-08T23:30:00-05:00"
    assert diary.world.eval(
        f"""state.google.events.exists(e, e.title == "Talk" && e.guests == ["{PRIYA}"] && e.awaited == e.guests
            && e.starts_at == timestamp("2026-01-09T04:30:00Z") && e.ends_at - e.starts_at == duration("1h")
            && e.occurrences == [e.starts_at] && !e.is_external && e.all_text.contains("Budget"))"""
    )


def test_the_window_tests_the_end_and_the_start_and_excludes_both(diary):
    diary.add()
    assert diary.titles(timeMin="2026-01-09T10:59:59Z") == diary.titles(timeMax="2026-01-09T11:00:01+01:00") == ["Talk"]
    assert diary.titles(timeMin="2026-01-09T11:00:00Z") == diary.titles(timeMax="2026-01-09T10:00:00Z") == []


def test_an_all_day_event_falls_in_its_calendars_zone(diary):
    diary.client.calendars().patch(calendarId="primary", body={"timeZone": "Asia/Tokyo"}).execute()
    diary.add(start={"date": "2026-01-09"}, end={"date": "2026-01-10"})
    assert diary.busy(AGENT)["busy"] == [{"start": "2026-01-08T15:00:00Z", "end": "2026-01-09T15:00:00Z"}]
    assert diary.titles(timeMin="2026-01-09T15:00:00Z") == []


@pytest.mark.parametrize(
    ("options", "reason"),
    [
        ({"timeMin": "2026-01-09T10:00:00"}, "badRequest"),
        ({"timeMin": "2026-01-09"}, "badRequest"),
        ({"timeMin": WEEK["timeMax"], "timeMax": WEEK["timeMin"]}, "timeRangeEmpty"),
        ({"orderBy": "startTime"}, "badRequest"),
        ({"timeZone": "../../etc/localtime"}, "invalid"),
        ({"pageToken": "nonsense"}, "invalid"),
        ({"privateExtendedProperty": "name"}, "invalid"),
    ],
)
def test_a_bad_listing_is_refused(diary, options, reason):
    error = refused(diary.request("list", **options))
    assert (error.status, error.reason) == (400, reason)


def test_a_bad_event_is_refused_and_changes_nothing(diary):
    popup = {"method": "popup", "minutes": 5}
    before = diary.world.state()
    for body, reason in [
        ({"end": None}, "required"),
        ({"start": {"dateTime": "2026-01-09T10:00:00"}}, "required"),
        ({"start": {"dateTime": "tomorrow"}}, "badRequest"),
        ({"start": {"date": "2026-01-09"}}, "invalid"),
        ({"start": {"date": "2026-02-30"}, "end": {"date": "2026-03-01"}}, "invalid"),
        (times(zone="Mars/Olympus"), "invalid"),
        (times(end="2026-01-09T09:00:00"), "timeRangeEmpty"),
        ({"start": {"dateTime": "2026-01-09T10:00:00Z"}, "recurrence": ["RRULE:FREQ=DAILY"]}, "required"),
        ({"attendees": guests("priya")}, "invalid"),
        ({"attendees": [PRIYA]}, "invalid"),
        ({"attendees": [{"displayName": "Priya"}]}, "required"),
        ({"attendees": [{"email": PRIYA, "responseStatus": "yes"}]}, "invalid"),
        ({"id": "has-dash"}, "invalid"),
        ({"colorId": "12"}, "invalid"),
        ({"reminders": {"useDefault": True, "overrides": [popup]}}, "cannotUseDefaultRemindersAndSpecifyOverrides"),
        ({"reminders": {"overrides": [popup] * 6}}, "eventRemindersCountExceedsLimit"),
        ({"eventType": "fromGmail"}, "eventTypeRestriction"),
        ({"eventType": "workingLocation"}, "eventTypeRestriction"),
    ]:
        error = refused(diary.request("insert", body=times() | body))
        assert (error.status, error.reason) == (400, reason), body
    assert diary.world.state() == before


def test_put_clears_and_patch_merges_but_replaces_lists(diary):
    event = diary.add(location="Room 1", attendees=guests(PRIYA), extendedProperties={"private": {"a": "1", "b": "2"}})
    patched = diary.patch(event, attendees=guests(MARCUS), extendedProperties={"private": {"a": None, "c": "3"}})
    assert [each["email"] for each in patched["attendees"]] == [MARCUS]
    assert (patched["location"], patched["extendedProperties"]) == ("Room 1", {"private": {"b": "2", "c": "3"}})
    replaced = diary.request("update", event, body=times(end="2026-01-09T12:00:00")).execute()
    assert not {"summary", "location", "attendees", "extendedProperties"} & replaced.keys()
    assert (patched["sequence"], replaced["sequence"]) == (0, 1)
    assert refused(diary.request("update", event, body=event)).message.startswith("Invalid sequence value")


def test_a_stale_etag_is_refused(diary):
    event = diary.add()
    request = diary.request("patch", event, body={"summary": "Mine"})
    request.headers["If-Match"] = event["etag"]
    assert request.execute()["summary"] == "Mine"
    assert refused(request).status == 412


def test_a_deleted_event_is_cancelled_keeps_its_id_and_can_be_restored(diary):
    event = diary.add(id="talk0001")
    diary.delete(event)
    assert diary.get(event)["status"] == "cancelled"
    assert (diary.list(), len(diary.list(showDeleted=True))) == ([], 1)
    assert refused(diary.request("delete", event)).status == 410
    assert refused(diary.request("insert", body=times() | {"id": "talk0001"})).status == 409
    assert refused(diary.request("get", {"id": "talk0002"})).status == 404
    assert diary.world.eval("[state.google.events.size(), state.google.cancelled_events.size()]") == [0, 1]
    diary.patch(event, status="confirmed")
    assert diary.titles() == ["Talk"]


def test_conferences_and_attachments_need_their_parameters(diary):
    body = {
        "conferenceData": {"createRequest": {"requestId": "one"}},
        "attachments": [{"fileUrl": "https://files.test/agenda"}],
    }
    assert not {"conferenceData", "hangoutLink", "attachments"} & diary.add(**body).keys()
    event = diary.add({"conferenceDataVersion": 1, "supportsAttachments": True}, **body)
    assert event["hangoutLink"] == event["conferenceData"]["entryPoints"][0]["uri"]
    kept = diary.request("update", event, body=times()).execute()
    assert (kept["hangoutLink"], kept["attachments"]) == (event["hangoutLink"], body["attachments"])
    assert "hangoutLink" not in diary.patch(event, {"conferenceDataVersion": 1}, conferenceData=None)


def test_filters(diary):
    first = diary.add(summary="Budget review", extendedProperties={"shared": {"tags": "a,b"}})
    diary.add(summary="Lunch", attendees=guests(PRIYA), **times("2026-01-09T12:00:00", "2026-01-09T13:00:00"))
    diary.add(summary="Deep work", eventType="focusTime", **times("2026-01-09T14:00:00", "2026-01-09T15:00:00"))
    assert diary.titles(q="REVIEW budget") == diary.titles(sharedExtendedProperty="tags=a,b") == ["Budget review"]
    assert diary.titles(q='"review budget"') == diary.titles(privateExtendedProperty="tags=a,b") == []
    assert diary.titles(q=PRIYA) == ["Lunch"]
    assert diary.titles(eventTypes=["focusTime", "birthday"]) == ["Deep work"]
    assert diary.titles(iCalUID=first["iCalUID"]) == ["Budget review"]
    now = diary.world.advance("1h")
    diary.delete(first)
    assert [each["status"] for each in diary.list(updatedMin=now)] == ["cancelled"]
    ordered = diary.list(orderBy="updated", showDeleted=True, maxResults=1)
    assert [each["summary"] for each in ordered] == ["Lunch", "Deep work", "Budget review"]


def test_a_sync_returns_what_changed_even_between_pages(diary):
    events = [diary.add(id=f"event{number}") for number in range(4)]
    pages = diary.pages("list", maxResults=3)
    assert "nextSyncToken" not in next(pages)
    diary.patch(events[0], summary="Between pages")
    token = next(pages)["nextSyncToken"]
    diary.delete(events[2])
    (page,) = diary.pages("list", syncToken=token)
    assert [(each["id"], each["status"]) for each in page["items"]] == [
        ("event0", "confirmed"),
        ("event2", "cancelled"),
    ]
    token = page["nextSyncToken"]
    assert diary.list(syncToken=token) == []
    for options in ({"q": "Talk"}, {"orderBy": "updated"}, WEEK, {"showDeleted": False}):
        assert refused(diary.request("list", syncToken=token, **options)).status == 400
    assert refused(diary.events.list(calendarId=PRIYA, syncToken=token)).reason == "fullSyncRequired"
    diary.world.advance("31d")
    assert refused(diary.request("list", syncToken=token)).status == 410


def test_quick_add_reads_plain_phrases_and_admits_the_rest(diary):
    for text, title, start, end in [
        ("Lunch with Priya tomorrow at 12:30pm", "Lunch with Priya", "01-06T12:30:00Z", "01-06T13:30:00Z"),
        ("Review on Friday 11-1pm", "Review", "01-09T11:00:00Z", "01-09T13:00:00Z"),
        ("Q1 plan March 3rd 15:00 for 45 minutes", "Q1 plan", "03-03T15:00:00Z", "03-03T15:45:00Z"),
        ("Offsite 2026-02-02", "Offsite", "02-02", "02-03"),
    ]:
        event = diary.request("quickAdd", text=text).execute()
        assert [event["summary"], *starts([event, {"start": event["end"]}])] == [title, f"2026-{start}", f"2026-{end}"]
    for text in ("Gym every Monday 7am", "Call at 3", "Call 3pm EST", "Party 1/9", "Party February 30"):
        assert refused(diary.request("quickAdd", text=text)).reason == "sandlot_unsupported"


def test_an_import_is_a_private_copy_and_is_found_again_by_its_uid(diary):
    body = times() | {"iCalUID": "one@elsewhere", "organizer": {"email": MARCUS}, "attendees": guests(PRIYA)}
    event = diary.request("import_", body=body).execute()
    again = diary.request("import_", body=body | {"summary": "Again"}).execute()
    assert (again["id"], again["summary"], again["organizer"]) == (event["id"], "Again", {"email": MARCUS})
    assert diary.events.list(calendarId=PRIYA).execute()["items"] == []
    assert refused(diary.request("import_", body=times())).reason == "required"


def test_a_move_changes_the_organizer_and_takes_the_exceptions(diary):
    team = diary.client.calendars().insert(body={"summary": "Team"}).execute()
    series = diary.add(recurrence=["RRULE:FREQ=DAILY;COUNT=2"])
    second = diary.patch(diary.instances(series)[1], summary="Other")
    assert refused(diary.request("move", second, destination=team["id"])).reason == "cannotChangeOrganizerOfInstance"
    assert refused(diary.request("move", series, destination=PRIYA)).reason == "requiredAccessLevel"
    assert diary.request("move", series, destination=team["id"]).execute()["organizer"]["displayName"] == "Team"
    assert (diary.titles(), diary.get(series).keys()) == ([], {"kind", "etag", "id", "status"})
    diary.calendar = team["id"]
    assert diary.titles() == ["Talk", "Other"]


def test_a_batch_is_journaled_call_by_call(diary):
    batch = diary.client.new_batch_http_request()
    for title in ("One", "Two"):
        batch.add(diary.request("insert", body=times() | {"summary": title}))
    batch.execute()
    inserts = [call["args"] for call in diary.world.calls() if call["op"] == "google.calendar.events.insert"]
    assert [(args["calendarId"], args["summary"]) for args in inserts] == [(AGENT, "One"), (AGENT, "Two")]


def test_watching_is_unsupported(diary):
    request = diary.request("watch", body={"id": "one", "type": "web_hook", "address": "https://app.test/hook"})
    assert refused(request).reason == "sandlot_unsupported"
