"""However an occurrence is taken away, checks see it as deleted and as cancelled."""

import pytest
from google_calendar import Diary, starts, times

DAILY = "RRULE:FREQ=DAILY"
FIVE = f"{DAILY};COUNT=5"
LATER = times("2026-01-09T14:00:00", "2026-01-09T15:00:00")
NEXT_DAY = times("2026-01-10T10:00:00", "2026-01-10T11:00:00")


def days_lost(workspace):
    deleted, cancelled, created = workspace.world.eval(
        "[deleted.google.events, created.google.cancelled_events, created.google.events]"
    )
    assert starts(deleted) == starts(cancelled)
    assert not [each for each in created if "recurringEventId" in each]
    return [int(start[8:10]) for start in starts(deleted)]


@pytest.mark.parametrize(
    ("rule", "change", "days"),
    [
        (FIVE, {"recurrence": [FIVE, "EXDATE:20260111T100000Z"]}, [11]),
        (DAILY, {"recurrence": [DAILY, "EXDATE:20270111T100000Z"]}, [11]),
        (FIVE, {"recurrence": [FIVE, "EXRULE:FREQ=WEEKLY;BYDAY=SA,SU"]}, [10, 11]),
        (FIVE, {"recurrence": [f"{DAILY};COUNT=3"]}, [12, 13]),
        (FIVE, {"recurrence": [f"{DAILY};INTERVAL=2;UNTIL=20260114"]}, [10, 12]),
        (FIVE, {"recurrence": None}, [10, 11, 12, 13]),
        (DAILY, NEXT_DAY, [9]),
        (DAILY, LATER | {"recurrence": [DAILY, "EXDATE:20260112T140000Z"]}, [12]),
        (FIVE, LATER, []),
        (DAILY, LATER, []),
        (FIVE, NEXT_DAY, []),
        ("RRULE:FREQ=WEEKLY", NEXT_DAY, []),
        (FIVE, {"recurrence": [DAILY]}, []),
        (FIVE, {"recurrence": [FIVE, "EXDATE:20260111T100000Z", "RDATE:20260120T100000Z"]}, []),
    ],
)
def test_a_change_to_the_series(workspace, rule, change, days):
    diary = Diary(workspace)
    series = diary.add(recurrence=[rule])
    diary.patch(series, **change)
    assert days_lost(workspace) == days
    listed = diary.list(showDeleted=True, iCalUID=series["iCalUID"])
    assert [each["id"] for each in listed] == [series["id"]]


def test_ending_an_endless_series_shows_the_first_hundred(workspace):
    diary = Diary(workspace)
    diary.patch(diary.add(recurrence=[DAILY]), recurrence=[f"{DAILY};UNTIL=20260120"])
    days = days_lost(workspace)
    assert (days[0], len(days)) == (21, 100)


def test_a_cancelled_occurrence_is_as_old_as_its_series_and_counts_once(workspace_with):
    event = {"calendar": "agent", "title": "Talk", "day": "friday", "at": "10:00", "repeat": "FREQ=DAILY;COUNT=5"}
    workspace = workspace_with({"calendar": {"events": {"talk": event}}})
    diary = Diary(workspace)
    (series,) = diary.list(q="Talk")
    diary.delete(diary.instances(series)[3])
    assert days_lost(workspace) == [12]
    diary.patch(series, recurrence=[f"{DAILY};COUNT=3"])
    assert days_lost(workspace) == [12, 13]
    assert workspace.world.eval("deleted.google.events.map(e, [e.label, e.created_seq])") == [["talk", 0]] * 2
