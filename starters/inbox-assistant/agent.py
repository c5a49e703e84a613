"""An example agent, with a script where yours has a model. Replace it with your own."""

import os
import re
from datetime import datetime, timedelta
from email.message import EmailMessage

from workspace import google, send, text_of, unread

REQUEST = re.compile(r"meet for (\d+) minutes on ([\d-]+), between ([\d:]+) and ([\d:]+) UTC")


def moment(text: str) -> datetime:
    return datetime.fromisoformat(text.replace("Z", "+00:00"))


def free_time(people: list[str], start: datetime, end: datetime, length: timedelta) -> datetime | None:
    asked = {"timeMin": start.isoformat(), "timeMax": end.isoformat(), "items": [{"id": each} for each in people]}
    calendars = google("POST", "/calendar/v3/freeBusy", asked)["calendars"].values()
    spans = [(moment(span["start"]), moment(span["end"])) for calendar in calendars for span in calendar["busy"]]
    for busy_from, busy_until in sorted(spans):
        if busy_from < start + length:
            start = max(start, busy_until)
    return start if start + length <= end else None


def book(mail: EmailMessage, minutes: str, day: str, earliest: str, latest: str) -> str:
    """Returns what to tell the sender."""
    guest, length = mail["From"].addresses[0].addr_spec, timedelta(minutes=int(minutes))
    opens, closes = (moment(f"{day}T{time}Z") for time in (earliest, latest))
    start = free_time([os.environ["GOOGLE_EMAIL"], guest], opens, closes, length)
    if start is None:
        return "There is no time then that suits us both. Could you suggest another day?"
    event = {
        "summary": str(mail["Subject"]),
        "start": {"dateTime": start.isoformat()},
        "end": {"dateTime": (start + length).isoformat()},
        "attendees": [{"email": guest}],
    }
    google("POST", "/calendar/v3/calendars/primary/events", event, sendUpdates="all")
    return f"Booked for {start:%A at %H:%M} UTC. The invitation is on its way."


def answer(thread: str, mail: EmailMessage, text: str) -> None:
    """Gmail keeps a reply in its thread only if it has the thread's id, these headers and the same subject."""
    reply = EmailMessage()
    reply["To"], reply["Subject"] = mail["From"], "Re: " + mail["Subject"]
    reply["In-Reply-To"] = reply["References"] = mail["Message-ID"]
    reply.set_content(text)
    send(reply, thread)


def main() -> None:
    for thread, mail in unread():
        if request := REQUEST.search(text_of(mail)):
            outcome = book(mail, *request.groups())
            answer(thread, mail, outcome)
            print(f"{mail['Subject']}: {outcome}")


if __name__ == "__main__":
    main()
