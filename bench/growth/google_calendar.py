"""Calendars with more years of meetings, a series with more exceptions, and a meeting with more guests."""

from collections.abc import Iterator
from datetime import UTC, datetime, timedelta
from itertools import count
from typing import Any
from urllib.parse import urlencode

from probes import CONSTANT, LINEAR, Probe, Sandlot

USUAL = 400
START = datetime(2026, 1, 5, 9, tzinfo=UTC)
EVENTS = "/calendar/v3/calendars/primary/events"


def moment(days: float) -> str:
    return (START + timedelta(days=days)).strftime("%Y-%m-%dT%H:%M:%SZ")


def meeting(day: int, **more: object) -> dict[str, object]:
    return {"summary": "Talk", "start": {"dateTime": moment(day)}, "end": {"dateTime": moment(day + 1 / 24)}} | more


def seeded(number: int, size: int) -> dict[str, object]:
    """Four a day, half of them in the past. One in fifty is a short series."""
    day = (number - size // 2) // 4
    event: dict[str, object] = {"calendar": ("agent", "dana")[number % 2], "title": f"Review n{number}", "day": day}
    repeat = {"repeat": "FREQ=WEEKLY;COUNT=4"} if number % 50 == 0 else {}
    return event | {"at": f"{10 + number % 4}:00", "guests": ["agent", "dana", "room"]} | repeat


def probes(sandlot: Sandlot, size: int) -> Iterator[Probe]:
    crowd = [f"person{number}" for number in range(size // 20)]
    section = {
        "calendars": {"room": {"owner": "dana", "room": True}},
        "events": {f"event{number}": seeded(number, size) for number in range(size)},
    }
    document = {
        "start": moment(0),
        "people": {name: {"name": name.title(), "email": f"{name}@acme.test"} for name in ("dana", *crowd)},
        "services": {"google": {"calendar": section}},
    }
    yield Probe("seeding", LINEAR, sandlot.seeder(document))

    world = sandlot.world(document)
    api = world.service("google")

    def listed(least: int, path: str = EVENTS, **query: object) -> Any:
        page = api.get(f"{path}?{urlencode(query)}")
        if len(page["items"]) < least:
            raise RuntimeError(f"events with {query} gave fewer than {least}")
        return page

    late = listed(1, maxResults=min(size * 3 // 4, 2500), fields="nextPageToken,items(id)")["nextPageToken"]
    week = {"timeMin": moment(0), "timeMax": moment(7)}
    by_start = {"singleEvents": "true", "orderBy": "startTime"}
    ids = [each["id"] for each in api.get("/calendar/v3/users/me/calendarList")["items"]] + ["dana@acme.test"]
    busy = week | {"items": [{"id": each} for each in ids]}
    yield Probe("the first page of events", CONSTANT, lambda: listed(20, maxResults=20))
    yield Probe("a late page of events", CONSTANT, lambda: listed(20, maxResults=20, pageToken=late))
    yield Probe("a page in order of change", CONSTANT, lambda: listed(20, maxResults=20, orderBy="updated"))
    yield Probe("a week's events", CONSTANT, lambda: listed(20, EVENTS, **week, **by_start))
    yield Probe(
        "the next ten events", CONSTANT, lambda: listed(10, EVENTS, timeMin=moment(0), maxResults=10, **by_start)
    )
    yield Probe("a week's busy times", CONSTANT, lambda: api.post("/calendar/v3/freeBusy", busy))
    yield Probe("a search for a word", LINEAR, lambda: listed(1, q="n7"))

    page = listed(1, maxResults=2500, fields="nextPageToken,nextSyncToken,items(id)")
    while "nextPageToken" in page:
        page = listed(
            1, maxResults=2500, fields="nextPageToken,nextSyncToken,items(id)", pageToken=page["nextPageToken"]
        )
    known = api.post(EVENTS, meeting(1))
    yield Probe("a sync of one change", CONSTANT, lambda: listed(1, syncToken=page["nextSyncToken"]))
    yield Probe("an event by iCalUID", CONSTANT, lambda: listed(1, iCalUID=known["iCalUID"]))

    numbers = count()
    room = "state.google.calendars.filter(c, c.is_room).map(c, c.id)"
    (room_id,) = world.control.post("/eval", {"expr": room})["value"]
    guests = [{"email": "dana@acme.test"}, {"email": room_id}]
    away = {
        "eventType": "outOfOffice",
        "outOfOfficeProperties": {"autoDeclineMode": "declineAllConflictingInvitations"},
    }
    yield Probe("inviting a guest and a room", CONSTANT, lambda: api.post(EVENTS, meeting(2, attendees=guests)))
    yield Probe("an absence that declines", CONSTANT, lambda: api.post(EVENTS, meeting(3, **away)))
    yield Probe(
        "importing an event", CONSTANT, lambda: api.post(f"{EVENTS}/import", meeting(4, iCalUID=f"{next(numbers)}@x"))
    )
    everyone = meeting(5, attendees=[{"email": f"{name}@acme.test"} for name in crowd])
    yield Probe("inviting everyone", LINEAR, lambda: api.post(EVENTS, everyone))

    zoned = {side: {"dateTime": moment(days), "timeZone": "UTC"} for side, days in (("start", 0), ("end", 1 / 96))}
    series = f"{EVENTS}/{api.post(EVENTS, zoned | {'recurrence': ['RRULE:FREQ=DAILY']})['id']}"
    for each in listed(1, f"{series}/instances", maxResults=size // 20)["items"]:
        api.call("PATCH", f"{EVENTS}/{each['id']}", {"location": "Annex"})
    later = {"timeMin": moment(size), "timeMax": moment(size + 20)}
    yield Probe("late instances of a series", CONSTANT, lambda: listed(20, f"{series}/instances", **later))
    yield Probe(
        "renaming a series with exceptions", LINEAR, lambda: api.call("PATCH", series, {"summary": str(next(numbers))})
    )
    yield Probe(
        "a check on every event",
        LINEAR,
        world.checker('!state.google.events.exists(e, "pat@partner.test" in e.guests)'),
    )
