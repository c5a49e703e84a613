"""What is read through an index is what a look at every record gives, whatever was done before."""

import random
from datetime import UTC, datetime, timedelta

import pytest
from gmail_mailbox import Mailbox, letter
from google_calendar import AGENT, DANA, Diary, guests, times
from google_drive import create, folder, update


def test_gmails_counts_and_narrowed_searches_follow_every_change(workspace_with):
    chance = random.Random(1)
    answers = [{"from": "dana", "to": "agent"}] * 2
    past = [
        {"from": "dana", "to": "agent", "subject": f"Topic {day}", "ago": f"{day}d", "replies": answers}
        for day in range(1, 6)
    ]
    box = Mailbox(
        workspace_with({"gmail": {"mailboxes": {"agent": {"labels": ["Big Co", "Receipts"]}}, "messages": past}})
    )
    labels = ["INBOX", "UNREAD", "TRASH", "SPAM", "IMPORTANT", "Label_1"]
    threads = box.users.threads()
    for step in range(45):
        message = chance.choice(box.find(includeSpamTrash=True))
        change = {chance.choice(["addLabelIds", "addLabelIds", "removeLabelIds"]): [chance.choice(labels)]}
        if step % 15 == 14:
            box.messages.delete(userId="me", id=message["id"]).execute()
            box.send(letter(to=AGENT))
        elif step % 4 == 0:
            threads.modify(userId="me", id=message["threadId"], body=change).execute()
        else:
            box.messages.modify(userId="me", id=message["id"], body=change).execute()

    everything = [box.get(each, format="minimal") for each in box.find(includeSpamTrash=True)]
    for label in [*labels, "SENT"]:
        having = [each for each in everything if label in each.get("labelIds", [])]
        assert having, label
        assert box.find(labelIds=[label], includeSpamTrash=True) == [
            {"id": each["id"], "threadId": each["threadId"]} for each in having
        ]
        counted = [each for each in having if not ({"TRASH", "SPAM"} - {label}) & set(each["labelIds"])]
        unread = [each for each in counted if "UNREAD" in each["labelIds"]]
        counts = box.users.labels().get(userId="me", id=label).execute()
        for kind, messages in (("Total", counted), ("Unread", unread)):
            assert counts[f"messages{kind}"] == len(messages), label
            assert counts[f"threads{kind}"] == len({each["threadId"] for each in messages}), label

    for q in (
        "label:big-co is:unread",
        "newer_than:3d",
        "older_than:2d newer_than:4d",
        "older_than:4d OR newer_than:1d",
        "{label:big-co is:important}",
        "-newer_than:2d",
    ):
        found = box.find(q, includeSpamTrash=True)
        assert found, q
        assert found == box.find(f"-(-({q}))", includeSpamTrash=True), q  # What is negated narrows nothing
        listed = threads.list(userId="me", q=q, includeSpamTrash=True).execute()["threads"]
        assert [each["id"] for each in listed] == list(dict.fromkeys(each["threadId"] for each in found)), q


def test_a_very_long_thread_stays_one(workspace_with):
    first = {"from": "dana", "to": "agent", "subject": "Saga", "replies": [{"from": "dana", "to": "agent"}] * 600}
    box = Mailbox(workspace_with({"gmail": {"messages": [first]}}))
    assert len(box.users.threads().list(userId="me", q="subject:saga").execute()["threads"]) == 1


@pytest.mark.parametrize("zone", ["Pacific/Kiritimati", "Pacific/Pago_Pago"])
def test_a_window_has_the_events_that_the_whole_calendar_has_there(workspace_with, zone):
    chance = random.Random(2)
    workspace = workspace_with({"calendar": {"calendars": {"agent": {"timezone": zone}}}})
    mine, danas = Diary(workspace), Diary(workspace, "dana")

    def sometime():
        start = datetime(2026, 3, 1) + timedelta(hours=chance.randrange(400))
        return start, start + timedelta(hours=chance.choice([0, 1, 24, 25, 100]))

    def moved():
        return times(*(each.isoformat() for each in sometime()))

    for number in range(24):
        start, end = sometime()
        days = {"start": {"date": str(start.date())}, "end": {"date": str(end.date() + timedelta(1))}}
        repeats = {"recurrence": ["RRULE:FREQ=DAILY;INTERVAL=3;COUNT=3"]} if number % 5 == 0 else {}
        event = danas.add(attendees=guests(AGENT), **days if number % 3 == 0 else moved(), **repeats)
        if number % 3 != 0 and number % 2 == 0:
            event = danas.instances(event)[1] if repeats else event
            # A guest's new time stays on their own calendar.
            chance.choice([mine, danas]).patch(event, **moved())

    def instant(moment):
        hours = 14 if zone.endswith("Kiritimati") else -11
        return datetime.fromisoformat(moment.get("dateTime") or f"{moment['date']}T00:00:00{hours:+03}:00")

    everything = sorted(mine.list(singleEvents=True, maxResults=7), key=lambda e: (instant(e["start"]), e["id"]))
    assert sum(each["organizer"]["email"] == DANA and instant(each["start"]).month == 3 for each in everything) > 24
    changed = mine.request("list", orderBy="updated").execute()["items"]
    assert {each["id"] for each in changed} == {each["id"] for each in mine.list()}
    assert mine.list(orderBy="updated", maxResults=5) == changed
    for _ in range(10):
        low, high = (each.replace(tzinfo=UTC) for each in sometime())
        high += timedelta(hours=1)
        ahead = [each for each in everything if instant(each["end"]) > low]
        within = [each["id"] for each in ahead if instant(each["start"]) < high]
        options = {"singleEvents": True, "orderBy": "startTime", "timeMin": low.isoformat()}
        assert [each["id"] for each in mine.list(**options, timeMax=high.isoformat(), maxResults=3)] == within
        first = mine.request("list", **options, maxResults=4).execute()["items"]
        assert [each["id"] for each in first] == [each["id"] for each in ahead[:4]]


def test_drives_pages_are_in_order_and_narrowed_searches_lose_nothing(workspace):
    chance = random.Random(3)
    drive = workspace.drive()
    places = [folder(drive, name) for name in ("a", "b")]
    names = ["a", "A", "a b", "a\0", "ab", "é"]
    made = [create(drive, chance.choice(names), parents=[chance.choice(places)]) for _ in range(14)]
    for file in chance.sample(made, 5):
        update(drive, file, {"name": chance.choice(names), "modifiedTime": "2025-01-01T00:00:00Z"})

    def listed(size, **options):
        files, found = drive.files(), []
        request = files.list(pageSize=size, **options)
        while request:
            page = request.execute()
            found += [each["id"] for each in page["files"]]
            request = files.list_next(request, page)
        return found

    for order in ("name", "name desc,modifiedTime", "modifiedTime desc", "folder,name desc", "folder desc,createdTime"):
        # Nothing is starred, and that key has no index.
        assert listed(3, orderBy=order, q="not starred") == listed(99, orderBy=f"starred,{order}", q="not starred")
    inside = f"'{places[0]}' in parents"
    for q in (inside, f"{inside} and name = 'a'", f"{inside} or name = 'ab'", f"not {inside}", "name != 'a'"):
        assert listed(4, q=q) == listed(99, q=f"not not ({q})") != []


@pytest.mark.parametrize("inside", ["", "/*", "/permissions/role", "(id,permissions)"])
def test_a_list_has_what_its_mask_asks_for_in_any_spelling(workspace, inside):
    drive = workspace.drive()
    start = drive.changes().getStartPageToken().execute()["startPageToken"]
    create(drive, "Mine", "1234")
    (file,) = drive.files().list(q="name = 'Mine'", fields=f"files{inside}").execute()["files"]
    (change,) = drive.changes().list(pageToken=start, fields=f"changes/file{inside}").execute()["changes"]
    for shown in (file, change["file"]):
        assert [each["role"] for each in shown["permissions"]] == ["owner"]
    assert int(drive.about().get(fields="storageQuota/usage").execute()["storageQuota"]["usage"]) >= 4
