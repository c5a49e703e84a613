"""Google's clients as its quickstarts use them, with their default hosts, under --proxy --isolate."""

import json
import sysconfig
from pathlib import Path

import pytest
from test_proxy import passed, run
from test_proxy_clients import passes

EVERY_API = """
    created.google.messages.map(m, m.subject) == ["Hello"] && created.google.events.map(e, e.title) == ["Talk"]
    && state.google.sheets.exists(s, s.values == [["mug"]])
    && state.google.documents.exists(d, d.text.contains("Heron"))
    && created.google.files.map(f, f.name) == %s"""

PYTHON = """
import base64, io, os
import google.auth
from google.oauth2.credentials import Credentials
from googleapiclient.discovery import build
from googleapiclient.http import MediaIoBaseUpload

user = Credentials.from_authorized_user_file(os.environ["GOOGLE_USER_CREDENTIALS"])
user.token = None
assert user.token_uri == "https://oauth2.googleapis.com/token"
drive = build("drive", "v3", credentials=user)
content = os.urandom(600_000)
for name, resumable in [("multipart", False), ("resumable", True)]:
    media = MediaIoBaseUpload(io.BytesIO(content), "application/octet-stream", 256 * 1024, resumable)
    file = drive.files().create(body={"name": name}, media_body=media).execute()
    assert drive.files().get_media(fileId=file["id"]).execute() == content
batch = drive.new_batch_http_request()
for name in ("one", "two"):
    batch.add(drive.files().create(body={"name": name}))
batch.execute()

# With no scopes of its own, it asks for all of the API's.
robot, _ = google.auth.default()
gmail = build("gmail", "v1", credentials=robot)
raw = base64.urlsafe_b64encode(b"To: omar@acme.test\\nSubject: Hello\\n\\nHi").decode()
batch = gmail.new_batch_http_request()
batch.add(gmail.users().messages().send(userId="me", body={"raw": raw}))
batch.execute()
event = {"summary": "Talk", "start": {"date": "2026-01-09"}, "end": {"date": "2026-01-10"}}
build("calendar", "v3").events().insert(calendarId="primary", body=event).execute()
documents = build("docs", "v1", credentials=robot).documents()
edit = {"requests": [{"insertText": {"text": "Heron", "location": {"index": 1}}}]}
documents.batchUpdate(documentId=documents.create(body={"title": "Notes"}).execute()["documentId"], body=edit).execute()

import gspread
gspread.service_account(os.environ["GOOGLE_APPLICATION_CREDENTIALS"]).create("Orders").sheet1.append_row(["mug"])
"""

NODE = """
import assert from "node:assert";
import { readFileSync } from "node:fs";
import { Readable } from "node:stream";
import { calendar } from "@googleapis/calendar";
import { docs } from "@googleapis/docs";
import { auth, drive } from "@googleapis/drive";
import { gmail } from "@googleapis/gmail";
import { sheets } from "@googleapis/sheets";

const user = auth.fromJSON(JSON.parse(readFileSync(process.env.GOOGLE_USER_CREDENTIALS)));
const media = { mimeType: "text/plain", body: Readable.from(["Hello"]) };
await drive({ version: "v3", auth: user }).files.create({ requestBody: { name: "multipart" }, media });

// The clients have no batch of their own, so one is sent through their transport.
const part = (name) => `--b\\r\\nContent-Type: application/http\\r\\nContent-ID: <${name}>\\r\\n\\r\\n` +
  `POST /drive/v3/files\\r\\nContent-Type: application/json\\r\\n\\r\\n${JSON.stringify({ name })}\\r\\n`;
const { data: replies } = await user.request({
  url: "https://www.googleapis.com/batch/drive/v3", method: "POST", responseType: "text",
  headers: { "Content-Type": "multipart/mixed; boundary=b" }, body: part("one") + part("two") + "--b--" });
assert.match(replies, /<response-one>.*200 OK.*<response-two>.*200 OK/s);

const scopes = ["gmail.send", "calendar.events", "drive"].map((name) => `https://www.googleapis.com/auth/${name}`);
const robot = new auth.GoogleAuth({ scopes });
assert.match(await robot.getAccessToken(), /^ya29/);
await gmail({ version: "v1", auth: robot }).users.messages.send({
  userId: "me", media: { mimeType: "message/rfc822", body: "To: omar@acme.test\\nSubject: Hello\\n\\nHi" } });
await calendar({ version: "v3", auth: robot }).events.insert({ calendarId: "primary", requestBody: {
  summary: "Talk", start: { dateTime: new Date("2026-01-09") }, end: { dateTime: new Date("2026-01-10") } } });
const { documents } = docs({ version: "v1", auth: robot });
const { documentId } = (await documents.create({ requestBody: { title: "Notes" } })).data;
const requests = [{ insertText: { text: "Heron", location: { index: 1 } } }];
await documents.batchUpdate({ documentId, requestBody: { requests } });
const { spreadsheets } = sheets({ version: "v4", auth: robot });
const { spreadsheetId } = (await spreadsheets.create({ requestBody: { properties: { title: "Orders" } } })).data;
await spreadsheets.values.append({
  spreadsheetId, range: "A1", valueInputOption: "RAW", requestBody: { values: [["mug"]] } });
"""


@pytest.mark.parametrize(
    ("command", "code", "uploads"),
    [(["python3", "agent.py"], PYTHON, ["multipart", "resumable"]), (["node", "agent.mjs"], NODE, ["multipart"])],
    ids=["Python", "Node"],
)
def test_every_api_with_both_grants_uploads_and_batches(offline, command, code, uploads):
    offline.write(command[1], code)
    passes(offline, EVERY_API % json.dumps([*uploads, "one", "two", "Notes", "Orders"]), command)


def test_the_rest_of_workspace_is_unsupported_and_no_stranger(offline):
    paths = ["people.googleapis.com/v1/people/me/connections", "chat.googleapis.com/v1/spaces"]
    agent = "; ".join(f'curl -s -H "Authorization: Bearer $GOOGLE_TOKEN" https://{path}' for path in paths)
    result = run(offline, agent, "--proxy", "--isolate", checks=[{"never": "egress.size() > 0"}])
    assert (result.verdict, result.trial["answer"].count('"code":400')) == ("error", 2), result.out
    assert "sandlot_unsupported" in result.trial["problems"][0]


DRIVE = """
import httplib2
from googleapiclient.discovery import build
build("drive", "v3").files().create(body={"name": "Hello"}).execute()
try:
    httplib2.Http().request("https://stranger.test/")
except OSError:
    print("PySocks" if hasattr(httplib2.socks, "set_default_proxy") else "fallback", end="")
"""
MADE = [{"expect": 'created.google.files.size() == 1 && egress.map(e, e.host) == ["stranger.test"]'}]


@pytest.fixture
def without_pysocks(offline):
    """A folder with every other package."""
    folder = offline.folder / "packages"
    folder.mkdir()
    for entry in Path(sysconfig.get_path("purelib")).iterdir():
        if entry.name != "socks.py":
            (folder / entry.name).symlink_to(entry)
    offline.write("agent.py", DRIVE)
    return str(folder)


def test_httplib2_heeds_the_proxy_with_or_without_pysocks(offline, without_pysocks):
    def answer(agent, **env):
        return passed(run(offline, agent, "--proxy", checks=MADE, env=env))

    assert answer("python3 -S agent.py", PYTHONPATH=without_pysocks) == "fallback"
    assert answer("python3 agent.py") == "PySocks"
    assert offline.internet.heard() == []


def test_an_isolated_client_that_goes_past_the_proxy_is_told_why(offline, without_pysocks):
    offline.write("agent.py", "import httplib2; httplib2.Http().request('https://gmail.googleapis.com/')")
    agent = f"PYTHONPATH={without_pysocks} python3 -S agent.py"
    assert "httplib2 needs PySocks" in run(offline, agent, "--proxy", "--isolate").out
    assert "add --proxy" in run(offline, "curl -sS https://gmail.googleapis.com/", "--isolate").out
