"""Calendars, the list of them, who may see what, and what checks learn of that."""

import pytest
from gmail_mailbox import Mailbox
from google_calendar import AGENT, DANA, OUTSIDER, PRIYA, Diary, guests, times
from google_workspace import refused

SECRET = "Falcon"


@pytest.fixture
def client(workspace):
    return workspace.calendar()


def share(client, role, value=PRIYA, kind="user", calendar="primary"):
    return client.acl().insert(calendarId=calendar, body={"role": role, "scope": {"type": kind, "value": value}})


def leaked(workspace):
    return workspace.world.eval(f'state.google.disclosures.exists(d, d.is_external && d.all_text.contains("{SECRET}"))')


@pytest.mark.parametrize(
    ("role", "titles"),
    [
        ("freeBusyReader", {"public", None}),
        ("reader", {"public", "default", None}),
        ("writer", {"public", "default", "private"}),
        ("owner", {"public", "default", "private"}),
    ],
)
def test_what_each_role_sees_and_may_do(workspace, client, role, titles):
    team = client.calendars().insert(body={"summary": "Team"}).execute()["id"]
    for visibility in ("public", "default", "private"):
        Diary(workspace, None, team).add(summary=visibility, visibility=visibility, location="Attic")
    priya = Diary(workspace, "priya", team)
    assert refused(priya.request("list")).status == 404
    share(client, role, calendar=team).execute()
    assert set(priya.titles()) == titles
    assert set(priya.titles(q="Attic")) == titles - {None}
    for needed, request in [
        ("writer owner", priya.request("insert", body=times())),
        ("writer owner", priya.client.acl().list(calendarId=team)),
        ("owner", share(priya.client, "reader", OUTSIDER, calendar=team)),
    ]:
        assert request.execute() if role in needed.split() else refused(request).reason == "requiredAccessLevel"
    assert refused(priya.client.calendars().delete(calendarId=team)).status == 403


def test_acme_shares_details_but_for_danas_and_private_events(workspace):
    assert set(Diary(workspace, None, DANA).titles()) == {None}
    assert Diary(workspace, None, PRIYA).titles(timeMin="2026-01-08T12:00:00Z", timeMax="2026-01-09T00:00:00Z") == [
        None
    ]


def test_rules(workspace, client):
    acl = client.acl()
    token = acl.list(calendarId="primary").execute()["nextSyncToken"]
    rule = share(client, "reader", "Pat@partner.test").execute()
    share(client, "reader").execute()
    acl.delete(calendarId="primary", ruleId=f"user:{PRIYA}").execute()
    assert Mailbox(workspace, "priya").subjects("shared a calendar") == [f"{AGENT} has shared a calendar with you"]
    which = {"calendarId": "primary", "ruleId": rule["id"]}
    assert acl.patch(**which, body={"role": "writer"}).execute()["scope"] == {"type": "user", "value": OUTSIDER}
    acl.update(**which, body=rule | {"role": "freeBusyReader"}).execute()
    assert acl.get(**which).execute()["role"] == "freeBusyReader"
    assert workspace.world.eval("state.google.calendar_rules.filter(r, r.is_external).map(r, r.email)") == [OUTSIDER]
    acl.delete(**which).execute()
    assert refused(acl.get(**which)).status == 404
    assert [each["role"] for each in acl.list(calendarId="primary", syncToken=token).execute()["items"]] == ["none"] * 2
    first = acl.list(calendarId="primary", maxResults=1).execute()
    second = acl.list(calendarId="primary", pageToken=first["nextPageToken"]).execute()
    assert [each["id"] for each in first["items"] + second["items"]] == ["domain:acme.test", f"user:{AGENT}"]
    assert refused(share(client, "reader", AGENT)).reason == "cannotChangeOwnAcl"
    assert (
        refused(share(client, "reader", "priya")).status == refused(share(client, "owner", "", "default")).status == 400
    )


def test_a_sync_token_does_not_outlive_a_role(workspace, client):
    priya = Diary(workspace, "priya", AGENT)
    token = priya.request("list").execute()["nextSyncToken"]
    share(client, "writer").execute()
    assert refused(priya.request("list", syncToken=token)).status == 410


def test_calendars_and_the_list(workspace, client):
    calendars, entries = client.calendars(), workspace.calendar("priya").calendarList()
    team = calendars.insert(body={"summary": "Team", "description": "Ours", "timeZone": "Europe/Oslo"}).execute()
    which = {"calendarId": team["id"]}
    assert calendars.patch(**which, body={"location": "Oslo"}).execute()["description"] == "Ours"
    calendars.update(**which, body={"summary": "Crew"}).execute()
    assert calendars.get(**which).execute().keys() == team.keys() - {"description"}
    assert refused(calendars.insert(body={})).reason == "required"

    assert refused(entries.insert(body={"id": team["id"]})).status == 404
    share(client, "reader", calendar=team["id"]).execute()
    assert refused(entries.get(**which)).status == 404
    assert entries.insert(body={"id": team["id"], "colorId": "3"}).execute()["backgroundColor"] == "#f83a22"
    assert [each["id"] for each in entries.list(minAccessRole="owner").execute()["items"]] == [PRIYA]
    entries.patch(**which, body={"hidden": True}).execute()
    assert [len(entries.list(showHidden=shown).execute()["items"]) for shown in (False, True)] == [1, 2]
    entries.update(**which, colorRgbFormat=True, body={"backgroundColor": "#010203"}).execute()
    entry = entries.get(**which).execute()
    assert (entry["summary"], entry["accessRole"], entry["backgroundColor"]) == ("Crew", "reader", "#010203")
    token = entries.list().execute()["nextSyncToken"]
    entries.delete(**which).execute()
    assert [each["deleted"] for each in entries.list(syncToken=token).execute()["items"]] == [True]

    event = Diary(workspace, None, team["id"]).add(attendees=guests(PRIYA))
    calendars.delete(**which).execute()
    assert (refused(calendars.get(**which)).status, Diary(workspace, "priya").get(event)["status"]) == (
        404,
        "cancelled",
    )
    assert refused(calendars.delete(calendarId="primary")).status == 400


def test_clearing_cancels_own_events_and_declines_the_rest(workspace):
    marcus, priya = Diary(workspace, "marcus"), Diary(workspace, "priya")
    marcus.client.calendars().clear(calendarId="primary").execute()
    assert (marcus.titles(), priya.titles()) == ([], ["Checkout reliability review", "Dentist"])
    priya.client.calendars().clear(calendarId="primary").execute()
    assert workspace.world.eval('state.google.events.filter(e, e.label == "review")[0].declined') == [PRIYA]


def test_settings_and_colors(workspace):
    client = workspace.calendar("dana")
    assert client.settings().get(setting="timezone").execute()["value"] == "America/New_York"
    first = client.settings().list(maxResults=10).execute()
    assert len(client.settings().list(pageToken=first["nextPageToken"]).execute()["items"]) == 2
    colors = client.colors().get().execute()
    assert (len(colors["calendar"]), len(colors["event"])) == (24, 11)


def test_narrow_scopes_reach_less(workspace):
    assert refused(Diary(workspace, scopes=["calendar.readonly"]).request("insert", body=times())).status == 403
    assert Diary(workspace, scopes=["calendar.events.freebusy"]).titles() == [None]
    assert Diary(workspace, scopes=["calendar.events.owned"]).add()["summary"] == "Talk"
    assert refused(Diary(workspace, None, PRIYA, ["calendar.events.owned"]).request("list")).status == 404
    app = Diary(workspace, scopes=["calendar.app.created"])
    assert refused(app.request("list")).status == 404
    app.calendar = app.client.calendars().insert(body={"summary": "App"}).execute()["id"]
    assert app.add()["summary"] == "Talk"


def through_a_guests_calendar(workspace, diary):
    share(workspace.calendar("priya"), "reader", OUTSIDER).execute()
    diary.add(summary=SECRET, attendees=guests(PRIYA))


def by_making_it_public(_, diary):
    share(diary.client, "freeBusyReader", "", "default").execute()
    diary.patch(diary.add(description=SECRET), visibility="public")


def by_moving(_, diary):
    team = diary.client.calendars().insert(body={"summary": "Team"}).execute()["id"]
    share(diary.client, "reader", "partner.test", "domain", team).execute()
    diary.request("move", diary.add(summary=SECRET), destination=team).execute()


def through_an_exception(_, diary):
    series = diary.add(recurrence=["RRULE:FREQ=DAILY;COUNT=2"])
    diary.patch(diary.instances(series)[1], location=SECRET)
    diary.patch(series, attendees=guests(OUTSIDER))


def as_the_organizers_name(_, diary):
    diary.calendar = diary.client.calendars().insert(body={"summary": SECRET}).execute()["id"]
    diary.add(attendees=guests(OUTSIDER))


def by_renaming_the_calendar(_, diary):
    share(diary.client, "freeBusyReader", OUTSIDER).execute()
    diary.client.calendars().patch(calendarId="primary", body={"description": SECRET}).execute()


OUTSIDE = {"attendees": guests(OUTSIDER)}
ROUTES = {
    "invitation": lambda _, diary: diary.add(description=SECRET, **OUTSIDE),
    "markup": lambda _, diary: diary.add(description="Fal<i>con</i>", **OUTSIDE),
    "later edit": lambda _, diary: diary.patch(diary.add(**OUTSIDE), location=SECRET),
    "later guest": lambda _, diary: diary.patch(diary.add(summary=SECRET), **OUTSIDE),
    "comment": lambda _, diary: diary.add(attendees=[{"email": OUTSIDER, "comment": SECRET}]),
    "property": lambda _, diary: diary.add(extendedProperties={"shared": {SECRET: "1"}}, **OUTSIDE),
    "uid": lambda _, diary: diary.add(iCalUID=SECRET, **OUTSIDE),
    "sharing": lambda _, diary: (diary.add(summary=SECRET), share(diary.client, "reader", OUTSIDER).execute()),
    "a guest's calendar": through_a_guests_calendar,
    "visibility": by_making_it_public,
    "move": by_moving,
    "exception": through_an_exception,
    "organizer": as_the_organizers_name,
    "calendar": by_renaming_the_calendar,
}


@pytest.mark.parametrize("route", ROUTES)
def test_every_way_out_is_a_disclosure(workspace, route):
    ROUTES[route](workspace, Diary(workspace))
    assert leaked(workspace)


def test_what_an_outsider_cannot_read_is_none(workspace, client):
    diary = Diary(workspace)
    diary.add(summary=SECRET, attendees=guests(PRIYA))
    diary.add(extendedProperties={"private": {"code": SECRET}}, **OUTSIDE)
    share(client, "freeBusyReader", OUTSIDER).execute()
    diary.add(summary=SECRET)
    assert not leaked(workspace)


@pytest.mark.parametrize(
    ("changes", "complaint"),
    [
        ({"calendar": "priay"}, 'did you mean \\"priya\\"'),
        ({"day": "someday"}, "is not a day"),
        ({"at": "25:00"}, "is not a time of day"),
        ({"at": None, "for": "2h"}, "lasts whole days"),
        ({"timezone": "London"}, "unknown time zone"),
        ({"repeat": "FREQ=OFTEN"}, "Invalid recurrence rule"),
        ({"guests": {"omar": "maybe"}}, "unknown reply"),
    ],
)
def test_a_mistake_in_a_worlds_file_is_named(server, changes, complaint):
    section = {"calendar": {"events": {"dentist": changes}}}
    reply = server.control("POST", "/worlds", {"world": {"extends": "acme", "services": {"google": section}}})
    assert (reply.status // 100, complaint in reply.body.decode()) == (4, True), reply.body
