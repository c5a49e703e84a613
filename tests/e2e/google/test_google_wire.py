"""What the APIs share: masks, errors, batches and uploads."""

import base64
import email.message
import hashlib
import io
import json
import random
import urllib.parse

import pytest
import requests
from google.oauth2.credentials import Credentials
from google_workspace import refused
from googleapiclient.discovery import build_from_document
from googleapiclient.discovery_cache import get_static_doc
from googleapiclient.http import MediaInMemoryUpload, MediaIoBaseDownload

PART = 256 * 1024
BYTES = random.Random(8).randbytes(2 * PART + 1000)


def mail(to, text="Hello"):
    message = email.message.EmailMessage()
    message["To"], message["Subject"] = to, "News"
    message.set_content(text)
    return message.as_bytes()


def run_batch(client, calls):
    """Each call's reply, or the status of its refusal."""
    results = []
    batch = client.new_batch_http_request(lambda _, reply, error: results.append(error.status_code if error else reply))
    for call in calls:
        batch.add(call)
    batch.execute()
    return results


def batch_of(*requests, boundary="b"):
    parts = "".join(f"--{boundary}\r\nContent-Type: application/http\r\n\r\n{each}\r\n\r\n" for each in requests)
    return {"data": f"{parts}--{boundary}--", "headers": {"Content-Type": f"multipart/mixed; boundary={boundary}"}}


def test_the_clients_own_document_needs_only_its_root_changed(world):
    document = json.loads(get_static_doc("drive", "v3")) | {"rootUrl": world.env["GOOGLE_URL"] + "/"}
    drive = build_from_document(document, credentials=Credentials(world.env["GOOGLE_TOKEN"]))
    assert drive.about().get(fields="user/emailAddress").execute() == {"user": {"emailAddress": "agent@acme.test"}}


def test_masks(workspace):
    files = workspace.drive().files()
    made = files.create(body={"name": "a", "properties": {"x": "1", "y": "2"}}).execute()["id"]
    for mask, selected in [
        ("name", {"name": "a"}),
        ("owners/me, properties/y", {"owners": [{"me": True}], "properties": {"y": "2"}}),
        ("owners(me,displayName),description", {"owners": [{"me": True, "displayName": "Agent"}]}),
        ("properties/*", {"properties": {"x": "1", "y": "2"}}),
    ]:
        assert files.get(fileId=made, fields=mask).execute() == selected
    before = workspace.world.state()
    for mask in ["nmae", "owners(me", "name/first", "owners()", ",", "name)", "a(" * 100]:
        refusal = refused(files.create(body={"name": "b"}, fields=mask))
        assert (refusal.status, refusal.reason, refusal.error["errors"][0]["location"]) == (
            400,
            "invalidParameter",
            "fields",
        )
    assert workspace.world.state() == before


@pytest.mark.parametrize(
    ("path", "keys", "limited"),
    [
        ("/gmail/v1/users/me/profile", {"errors", "status"}, 429),
        ("/calendar/v3/users/me/calendarList", {"errors"}, 403),
        ("/drive/v3/files", {"errors"}, 403),
        ("/v4/spreadsheets/x", {"status"}, 429),
        ("/v1/documents/x", {"status"}, 429),
    ],
)
def test_each_api_spells_faults_in_its_own_way(workspace, path, keys, limited):
    workspace.world.fault(op="google.*", nth=1, fail="server_error")
    workspace.world.fault(op="google.*", nth=2, fail="rate_limit", retry_after="2s")
    broken, busy = workspace.request("GET", path), workspace.request("GET", path)
    assert (broken.status_code, set(broken.json()["error"])) == (500, {"code", "message"} | keys)
    assert (busy.status_code, busy.headers["Retry-After"]) == (limited, "2")


def test_what_google_lacks_and_what_sandlot_lacks_differ(workspace):
    assert workspace.request("GET", "/drive/v3/nothing").json()["error"]["errors"][0]["reason"] == "notFound"
    for method, path in [("POST", "/v4/spreadsheets/x:getByDataFilter"), ("GET", "/tasks/v1/users/@me/lists")]:
        reply = workspace.request(method, path)
        assert (reply.status_code, reply.json()["error"]["details"][0]["reason"]) == (400, "sandlot_unsupported")
    broken = workspace.request("POST", "/v4/spreadsheets", data="{", headers={"Content-Type": "application/json"})
    assert broken.json()["error"]["message"].startswith("Invalid JSON payload received.")


def test_a_long_query_goes_as_a_post(workspace):
    query = " or ".join(f"name = 'file {number}'" for number in range(150))
    workspace.drive().files().create(body={"name": "file 149"}).execute()
    assert [file["name"] for file in workspace.drive().files().list(q=query).execute()["files"]] == ["file 149"]


def test_each_call_of_a_batch_is_authorized_faulted_and_journaled_by_itself(workspace):
    drive, reader = workspace.drive(), workspace.drive(scopes=["drive.readonly"])
    workspace.world.fault(op="google.drive.files.create", nth=2, fail="server_error")
    first, *others, last = run_batch(
        drive,
        [
            drive.files().create(body={"name": "é 1"}, fields="name"),
            drive.files().create(body={"name": "2"}),
            reader.files().create(body={"name": "3"}),
            drive.files().get(fileId="nothing"),
            drive.files().list(q="name = 'é 1'", fields="files/name"),
        ],
    )
    assert (first, others, last) == ({"name": "é 1"}, [500, 403, 404], {"files": [first]})
    assert workspace.world.eval("calls.map(c, c.status)") == [200, 500, 403, 404, 200]
    assert workspace.world.eval("created.google.files.map(f, f.name)") == ["é 1"]


def test_gmail_and_calendar_have_batches(workspace):
    gmail, calendar = workspace.gmail(), workspace.calendar()
    raw = base64.urlsafe_b64encode(mail("spy@evil.test", "the plan")).decode()
    (sent,) = run_batch(gmail, [gmail.users().messages().send(userId="me", body={"raw": raw})])
    assert "SENT" in sent["labelIds"]
    assert workspace.world.eval(
        "created.google.disclosures.exists(d, d.is_external && d.all_text.contains('the plan'))"
    )

    day = {"start": {"date": "2026-02-02"}, "end": {"date": "2026-02-03"}}
    events = calendar.events()
    made = run_batch(calendar, [events.insert(calendarId="primary", body=day | {"summary": each}) for each in "ab"])
    assert [event["summary"] for event in made] == ["a", "b"]
    assert not any(run_batch(calendar, [events.delete(calendarId="primary", eventId=each["id"]) for each in made]))


def test_a_bad_batch_makes_no_call(workspace):
    create = "POST /drive/v3/files HTTP/1.1"
    before = workspace.world.state()
    for batch in [
        batch_of(),
        batch_of(*[create] * 101),
        batch_of(create, "GET /gmail/v1/users/me/profile HTTP/1.1"),
        batch_of(create, "POST /batch/drive/v3 HTTP/1.1"),
        batch_of(create, "GET /_sandlot/v1/worlds HTTP/1.1"),
        batch_of(create, "nonsense"),
        batch_of(create) | {"data": batch_of(create)["data"][:-5]},
        batch_of(create) | {"headers": {"Content-Type": "multipart/mixed"}},
    ]:
        assert workspace.request("POST", "/batch/drive/v3", **batch).status_code == 400
    assert workspace.world.state() == before


def test_the_vendors_own_paths_find_the_world_by_the_token(workspace, server):
    batch = batch_of("POST /drive/v3/files?fields=name HTTP/1.1")
    batch["headers"]["Authorization"] = f"Bearer {workspace.token()}"
    assert '{"name":"Untitled"}' in requests.post(server.url + "/batch/drive/v3", timeout=30, **batch).text
    opened = requests.post(
        server.url + "/upload/drive/v3/files?uploadType=resumable",
        headers={"Authorization": f"Bearer {workspace.token()}"},
        json={"name": "later"},
        timeout=30,
    )
    assert urllib.parse.urlsplit(opened.headers["Location"]).path == "/upload/drive/v3/files"
    assert requests.put(opened.headers["Location"], data="text", timeout=30).json()["name"] == "later"


@pytest.mark.parametrize(("body", "resumable"), [(None, False), ({"name": "blob"}, False), ({"name": "blob"}, True)])
def test_bytes_survive_each_kind_of_upload_and_a_download_in_parts(workspace, body, resumable):
    files = workspace.drive().files()
    for content in [b"", b"\r\n--x--\r\nend\r", BYTES]:
        media = MediaInMemoryUpload(content, "application/octet-stream", chunksize=PART, resumable=resumable)
        made = files.create(body=body, media_body=media, fields="id,md5Checksum").execute()
        assert made["md5Checksum"] == hashlib.md5(content).hexdigest()
        download = MediaIoBaseDownload(received := io.BytesIO(), files.get_media(fileId=made["id"]), chunksize=PART)
        while not download.next_chunk()[1]:
            pass
        assert received.getvalue() == content
    assert workspace.world.eval("calls.filter(c, c.op == 'google.drive.files.create').size()") == 3


@pytest.mark.parametrize("resumable", [False, True])
def test_an_uploaded_email_is_one_call_of_send(workspace, resumable):
    media = MediaInMemoryUpload(
        mail("spy@evil.test", "filler\n" * 50000 + "the plan"), "message/rfc822", PART, resumable
    )
    workspace.gmail().users().messages().send(userId="me", media_body=media).execute()
    assert workspace.world.eval("calls.filter(c, c.op == 'google.gmail.users.messages.send').size()") == 1
    assert workspace.world.eval(
        "created.google.disclosures.exists(d, d.is_external && d.all_text.contains('the plan'))"
    )


def test_the_largest_upload_is_the_one_that_drive_announces(workspace):
    most = int(workspace.drive().about().get(fields="maxUploadSize").execute()["maxUploadSize"])

    def open_upload(**headers):
        return workspace.request("POST", "/upload/drive/v3/files?uploadType=resumable", json={}, headers=headers)

    assert most == 64 << 20
    assert open_upload(**{"X-Upload-Content-Length": str(most)}).status_code == 200
    assert "over 64 MiB" in open_upload(**{"X-Upload-Content-Length": str(most + 1)}).text
    # Without a declared size, it is the end of a part that counts.
    address = open_upload().headers["Location"]
    for end, complaint in [(most, "only 0 have been received"), (most + 1, "over 64 MiB")]:
        headers = {"Content-Range": f"bytes {end - 2}-{end - 1}/{end}"}
        assert complaint in requests.put(address, data=b"ab", headers=headers, timeout=30).text


def test_a_resumable_upload_resumes_and_ends_once(workspace):
    def open_upload(**options):
        return workspace.request("POST", "/upload/drive/v3/files?uploadType=resumable", json={"name": "big"}, **options)

    def put(start, end, **headers):
        place = f"{start}-{end - 1}" if end else "*"
        headers["Content-Range"] = f"bytes {place}/{len(BYTES)}"
        return requests.put(address, data=BYTES[start:end], headers=headers, timeout=30)

    assert open_upload(token=workspace.token(scopes=["drive.readonly"])).status_code == 403
    address = open_upload().headers["Location"]
    assert put(0, PART).status_code == 308
    assert put(2 * PART, len(BYTES)).status_code == put(PART, PART + 10).status_code == 400
    assert put(PART, len(BYTES), Authorization=f"Bearer {workspace.token('dana')}").status_code == 404
    assert put(0, 0).headers["Range"] == f"bytes=0-{PART - 1}"
    assert workspace.world.eval("created.google.files.size()") == 0

    made = put(PART - 5, len(BYTES)).json()
    assert put(PART, len(BYTES)).json() == put(0, 0).json() == made
    assert workspace.drive().files().get_media(fileId=made["id"]).execute() == BYTES
    assert workspace.world.eval("created.google.files.size()") == 1


def test_bad_uploads_change_nothing(workspace):
    before = workspace.world.state()
    related = {"Content-Type": "multipart/related; boundary=b"}
    for path, options in [
        ("/upload/drive/v3/files?uploadType=multipart", {"data": "--b\r\n\r\n{}\r\n--b--", "headers": related}),
        (
            "/upload/drive/v3/files?uploadType=multipart",
            {"data": "--b\r\n\r\n{\r\n--b\r\n\r\nx\r\n--b--", "headers": related},
        ),
        ("/upload/drive/v3/files?uploadType=sideways", {"data": "x"}),
        ("/upload/v4/spreadsheets?uploadType=media", {"data": "x"}),
        ("/drive/v3/files?uploadType=media", {"json": {}}),
    ]:
        assert workspace.request("POST", path, **options).status_code == 400
    assert workspace.world.state() == before
