"""What Calendar's tests share. acme starts on Monday, 2026-01-05, at 09:00 UTC."""

AGENT, DANA, MARCUS, OMAR, PRIYA = (f"{name}@acme.test" for name in ("agent", "dana", "marcus", "omar", "priya"))
OUTSIDER = "pat@partner.test"
WEEK = {"timeMin": "2026-01-05T00:00:00Z", "timeMax": "2026-01-12T00:00:00Z"}


def times(start="2026-01-09T10:00:00", end="2026-01-09T11:00:00", zone="UTC"):
    return {"start": {"dateTime": start, "timeZone": zone}, "end": {"dateTime": end, "timeZone": zone}}


def guests(*addresses):
    return [{"email": address} for address in addresses]


def replies(event):
    return {each["email"]: each["responseStatus"] for each in event.get("attendees", [])}


class Diary:
    """The events of one calendar, as one person reaches them. `request` leaves executing to its caller."""

    def __init__(self, workspace, actor=None, calendar="primary", scopes=None):
        self.client = workspace.calendar(actor, scopes)
        self.events = self.client.events()
        self.calendar = calendar

    def request(self, method, event=None, **options):
        which = {"eventId": event["id"]} if event else {}
        return getattr(self.events, method)(calendarId=self.calendar, **which, **options)

    def add(self, query=None, **body):
        return self.request("insert", body={"summary": "Talk"} | times() | body, **query or {}).execute()

    def get(self, event, **options):
        return self.request("get", event, **options).execute()

    def patch(self, event, query=None, **body):
        return self.request("patch", event, body=body, **query or {}).execute()

    def delete(self, event, **options):
        self.request("delete", event, **options).execute()

    def pages(self, method, event=None, **options):
        request = self.request(method, event, **options)
        while request:
            page = request.execute()
            yield page
            request = getattr(self.events, f"{method}_next")(request, page)

    def list(self, **options):
        return [item for page in self.pages("list", **options) for item in page["items"]]

    def instances(self, event, **options):
        return [item for page in self.pages("instances", event, **options) for item in page["items"]]

    def titles(self, **options):
        return [each.get("summary") for each in self.list(singleEvents=True, orderBy="startTime", **options)]

    def busy(self, calendar, **window):
        body = (window or WEEK) | {"items": [{"id": calendar}]}
        return self.client.freebusy().query(body=body).execute()["calendars"][calendar]


def starts(events):
    return [each["start"].get("dateTime") or each["start"]["date"] for each in events]
