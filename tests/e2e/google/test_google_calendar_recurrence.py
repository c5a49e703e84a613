"""Recurring events: against dateutil, across changes of the clocks, and with exceptions."""

import itertools
import random
from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo

import pytest
from dateutil.rrule import rruleset, rrulestr
from google_calendar import PRIYA, WEEK, Diary, guests, replies, starts, times
from google_workspace import refused

DAYS = ["MO", "TU", "WE", "TH", "FR", "SA", "SU"]
ZONES = ["UTC", "Europe/London", "America/New_York", "Australia/Lord_Howe", "Asia/Kolkata", "America/Santiago"]
MOST = 40


@pytest.fixture
def diary(workspace):
    return Diary(workspace)


def random_rule(draw, start, all_day):
    """One that soon yields something, as dateutil would otherwise search until the year 9999."""

    def some(values, most=3):
        return ",".join(map(str, draw.sample(list(values), draw.randint(1, most))))

    def signed(most):
        return [*range(-most, 0), *range(1, most + 1)]

    def counted(most):
        return some(f"{number}{day}" for number in signed(most) for day in DAYS)

    days, months, dates = some(DAYS, 5), some(range(1, 13), 6), some(signed(28)) + draw.choice(["", ",31", ",-30"])
    frequency, selections = draw.choice(
        [
            ("DAILY", ["", f"BYDAY={days}", f"BYMONTH={months}", f"BYMONTHDAY={dates}"]),
            ("WEEKLY", ["", f"BYDAY={days}", f"BYDAY={days};BYMONTH={months}"]),
            ("MONTHLY", ["", f"BYDAY={counted(5)}", f"BYMONTHDAY={dates}", f"BYDAY={days};BYMONTHDAY={dates}"]),
            ("MONTHLY", [f"BYDAY={days};BYSETPOS={some(signed(4))}"]),
            ("YEARLY", ["", f"BYDAY={counted(52)}", f"BYMONTH={months};BYDAY={counted(4)}", f"BYMONTHDAY={dates}"]),
            ("YEARLY", [f"BYYEARDAY={some(signed(366))}", f"BYDAY={days};BYSETPOS={some(signed(50))}"]),
            ("YEARLY", [f"BYWEEKNO={some([1, 2, 20, 51, -1, -2])};BYDAY={days}"]),
        ]
    )
    until = (start + timedelta(days=draw.randint(0, 900))).astimezone(UTC)
    parts = [
        f"FREQ={frequency}",
        draw.choice(selections),
        draw.choice(["", "", "INTERVAL=2", "INTERVAL=3", "INTERVAL=5"]),
        draw.choice(["", f"WKST={draw.choice(DAYS)}"]),
        draw.choice(["", f"COUNT={draw.randint(1, 30)}", f"UNTIL={until:%Y%m%dT%H%M%SZ}"]),
        "" if all_day else draw.choice(["", "", "", f"BYHOUR={some(range(4, 24))};BYMINUTE={some(range(60))}"]),
    ]
    return ";".join(filter(None, parts))


@pytest.mark.parametrize("seed", range(4))
def test_instances_agree_with_dateutil(diary, seed):
    draw = random.Random(seed)
    for _ in range(75):
        all_day = draw.random() < 0.2
        zone = ZoneInfo("UTC" if all_day else draw.choice(ZONES))
        start = datetime(2024, 1, 1, tzinfo=zone) + timedelta(days=draw.randrange(900))
        if not all_day:
            start += timedelta(hours=draw.choice([0, 1, 2, 9, 23]), minutes=draw.choice([0, 30]))
            start = start.astimezone(UTC).astimezone(zone)
        expected, lines = rruleset(), []
        expected.rdate(start)
        for _ in range(draw.choice([1, 1, 2])):
            rule = random_rule(draw, start, all_day)
            expected.rrule(rrulestr(rule, dtstart=start))
            lines.append(f"RRULE:{rule}")
        if draw.random() < 0.15:
            rule = f"FREQ=WEEKLY;COUNT=30;BYDAY={draw.choice(DAYS)}"
            expected.exrule(rrulestr(rule, dtstart=start))
            lines.append(f"EXRULE:{rule}")
        for name, add, choices in [
            ("EXDATE", expected.exdate, list(itertools.islice(expected, 8)) or [start]),
            ("RDATE", expected.rdate, [start + timedelta(days=days) for days in range(1, 99)]),
        ]:
            if draw.random() < 0.4:
                add(when := draw.choice(choices))
                spellings = [f";TZID={zone}:{when:%Y%m%dT%H%M%S}", f":{when.astimezone(UTC):%Y%m%dT%H%M%SZ}"]
                lines.append(name + (f";VALUE=DATE:{when:%Y%m%d}" if all_day else draw.choice(spellings)))

        end = start.astimezone(UTC) + timedelta(days=1)
        moments = times(start.isoformat(), end.isoformat(), str(zone))
        if all_day:
            moments = {"start": {"date": str(start.date())}, "end": {"date": str(end.date())}}
        series = diary.add(recurrence=lines, **moments)
        low = end + timedelta(days=draw.choice([-2, -2, 40, 400]))
        high = low + timedelta(days=3000)
        instants = itertools.takewhile(high.__gt__, (each.astimezone(UTC) for each in expected))
        wanted = list(itertools.islice((each for each in instants if each + timedelta(days=1) > low), MOST))
        window = {"timeMin": low.isoformat(), "timeMax": high.isoformat()}
        found = diary.request("instances", series, maxResults=MOST, fields="items/start", **window).execute()
        spelling = "%Y-%m-%d" if all_day else "%Y-%m-%dT%H:%M:%SZ"
        assert starts(found.get("items", [])) == [each.strftime(spelling) for each in wanted], (start, lines)


def test_a_series_keeps_its_time_on_the_wall(diary):
    def daily(start, end):
        series = diary.add(recurrence=["RRULE:FREQ=DAILY;COUNT=3"], **times(start, end, "America/New_York"))
        return [each[11:] for each in starts(diary.instances(series, timeZone="America/New_York"))]

    assert daily("2026-03-07T02:30:00", "2026-03-07T04:00:00") == ["02:30:00-05:00", "03:30:00-04:00", "02:30:00-04:00"]
    assert daily("2026-10-31T01:30:00", "2026-10-31T04:00:00") == ["01:30:00-04:00", "01:30:00-04:00", "01:30:00-05:00"]


def test_a_broken_rule_is_refused_and_changes_nothing(workspace, diary):
    event = diary.add()
    before = workspace.world.state()
    rules = "; FREQ=OFTEN COUNT=3 FREQ=DAILY;FREQ=DAILY FREQ=DAILY;INTERVAL=0 FREQ=DAILY;COUNT=-1 FREQ=DAILY;EVERY=2"
    rules += " FREQ=DAILY;COUNT=2;UNTIL=20270101 FREQ=DAILY;UNTIL=2027-01-01 FREQ=WEEKLY;BYDAY=1MO FREQ=WEEKLY;BYDAY="
    rules += " FREQ=WEEKLY;BYDAY=MON FREQ=MONTHLY;BYMONTHDAY=0 FREQ=MONTHLY;BYWEEKNO=2 FREQ=YEARLY;BYMONTH=13"
    rules += " FREQ=MONTHLY;BYSETPOS=1 FREQ=DAILY;COUNT=99999999999999999999"
    others = ["", "FREQ=DAILY", "DTSTART:20260109T100000Z", "EXDATE:20260230T100000Z", "RDATE;TZID=X/Y:20260109T100000"]
    for line in [f"RRULE:{rule}" for rule in rules.split()] + others:
        body = times() | {"recurrence": [line]}
        for request in (diary.request("insert", body=body), diary.request("patch", event, body=body)):
            error = refused(request)
            assert (error.status, error.reason, error.message) == (400, "invalid", "Invalid recurrence rule."), line
    assert workspace.world.state() == before


def test_any_rule_takes_bounded_work(diary):
    for rule in ("FREQ=DAILY;BYMONTH=2;BYMONTHDAY=30", "FREQ=YEARLY;INTERVAL=2147483647;BYMONTH=1;BYMONTHDAY=1"):
        assert len(diary.instances(diary.add(recurrence=[f"RRULE:{rule}"]))) == 1
    assert diary.instances(diary.add(recurrence=["RRULE:FREQ=DAILY", "EXRULE:FREQ=DAILY"])) == []
    assert len(diary.instances(diary.add(recurrence=["RRULE:FREQ=DAILY"]), fields="nextPageToken,items/id")) == 730
    dense = "FREQ=DAILY;BYMINUTE=0,30;BYHOUR=" + ",".join(map(str, range(24)))
    for lines in (["RRULE:FREQ=SECONDLY"], ["RRULE:FREQ=DAILY"] * 9, [f"RRULE:{dense}", f"EXRULE:{dense}"]):
        assert refused(diary.request("insert", body=times() | {"recurrence": lines})).reason == "sandlot_unsupported"


@pytest.mark.parametrize("order", ["startTime", "updated", None])
def test_pages_of_instances_neither_skip_nor_repeat(workspace, diary, order):
    diary.add(recurrence=["RRULE:FREQ=DAILY"])
    diary.add(recurrence=["RRULE:FREQ=DAILY;COUNT=9"], start={"date": "2026-01-06"}, end={"date": "2026-01-07"})
    diary.patch(diary.instances(diary.add(recurrence=["RRULE:FREQ=DAILY;COUNT=5"]))[2], summary="Other")
    options = {"singleEvents": True, "orderBy": order, "timeMax": "2026-01-19T00:00:00Z"}
    whole = diary.list(**options)
    assert len(whole) == 1 + 10 + 9 + 5
    assert diary.list(maxResults=2, **options) == whole


def test_exceptions(workspace, diary):
    series = diary.add(recurrence=["RRULE:FREQ=DAILY;COUNT=4"], attendees=guests(PRIYA))
    first, second, third, _ = diary.instances(series)
    assert (first["id"], first["recurringEventId"]) == (series["id"] + "_20260109T100000Z", series["id"])
    assert refused(diary.request("get", {"id": series["id"] + "_20260109T110000Z"})).status == 404
    moved = diary.patch(second, summary="Moved", **times("2026-01-20T08:00:00", "2026-01-20T09:00:00"))
    diary.delete(third)
    assert moved["originalStartTime"] == second["start"]
    assert diary.instances(series, originalStart="2026-01-10T10:00:00Z") == [moved]
    remaining = ["2026-01-09T10:00:00Z", "2026-01-12T10:00:00Z", "2026-01-20T08:00:00Z"]
    assert starts(diary.instances(series)) == starts(Diary(workspace, "priya").instances(series)) == remaining
    assert [each["status"] for each in diary.list(q="Talk")] == ["confirmed", "cancelled"]
    readable = f'state.google.events.filter(e, e.iCalUID == "{series["iCalUID"]}").map(e, e.occurrences)'
    assert workspace.world.eval(readable) == [remaining[:2], remaining[2:]]

    diary.patch(series, summary="Renamed", location="Room 2")
    assert [(each["summary"], each["location"]) for each in diary.instances(series)] == [
        (title, "Room 2") for title in ("Renamed", "Renamed", "Moved")
    ]
    diary.delete(series)
    assert diary.titles(timeMin="2026-01-09T00:00:00Z") == []
    diary.patch(series, status="confirmed")
    assert starts(diary.instances(series)) == remaining
    diary.patch(series, **times("2026-01-09T15:00:00", "2026-01-09T16:00:00"))
    assert starts(diary.instances(series)) == [f"2026-01-{day:02}T15:00:00Z" for day in range(9, 13)]


def test_a_guest_declines_one_instance_and_joins_another_alone(workspace, diary):
    series = diary.add(recurrence=["RRULE:FREQ=DAILY;COUNT=3"], attendees=guests(PRIYA))
    _, second, third = diary.instances(series)
    priya, grace = Diary(workspace, "priya"), Diary(workspace, "grace")
    priya.delete(second)
    diary.patch(third, attendees=guests("grace@acme.test"))
    assert [replies(each).get(PRIYA) for each in diary.instances(series)] == ["needsAction", "declined", None]
    assert starts(priya.list(q="Talk", singleEvents=True, **WEEK)) == ["2026-01-09T10:00:00Z"]
    assert starts(grace.list(q="Talk", singleEvents=True)) == ["2026-01-11T10:00:00Z"]


def test_a_sync_of_instances_starts_again_when_a_series_changes_its_times(diary):
    series = diary.add(recurrence=["RRULE:FREQ=DAILY;COUNT=3"])
    last = diary.instances(series)[-1]
    token = diary.request("list", singleEvents=True).execute()["nextSyncToken"]
    diary.patch(last, summary="Other")
    assert [each["id"] for each in diary.list(singleEvents=True, syncToken=token)] == [last["id"]]
    diary.patch(series, recurrence=["RRULE:FREQ=DAILY;UNTIL=20260110"])
    assert refused(diary.request("list", singleEvents=True, syncToken=token)).status == 410
    changes = {each["id"]: each["status"] for each in diary.list(syncToken=token)}
    assert changes == {series["id"]: "confirmed", last["id"]: "cancelled"}
