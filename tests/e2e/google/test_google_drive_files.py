"""Files, their content, folders and the trash."""

import hashlib
import io
import random

import pytest
from google_drive import (
    DOCUMENT,
    FOLDER,
    OFFER,
    SHORTCUT,
    SPREADSHEET,
    cause,
    create,
    folder,
    get,
    id_of,
    media,
    names,
    share,
    update,
)
from google_workspace import refused
from googleapiclient.http import MediaIoBaseDownload


def test_a_reply_has_four_fields_unless_more_are_asked_for(workspace):
    drive = workspace.drive()
    file = drive.files().create(body={"name": "notes.tar.gz"}, media_body=media("abc")).execute()
    assert file == {"kind": "drive#file", "id": file["id"], "name": "notes.tar.gz", "mimeType": "text/plain"}
    whole = get(drive, file["id"])
    assert (whole["size"], whole["fileExtension"], whole["fullFileExtension"]) == ("3", "gz", "tar.gz")
    assert whole["parents"] == [get(drive, "root")["id"]]
    assert [(owner["emailAddress"], owner["me"]) for owner in whole["owners"]] == [("agent@acme.test", True)]
    assert "size" not in get(drive, folder(drive, "Empty"))
    assert create(drive, "notes.tar.gz", "abc") != file["id"]
    assert cause(refused(drive.files().get(fileId=file["id"], fields="title"))) == (400, "invalidParameter")


@pytest.mark.parametrize("way", ["simple", "multipart", "resumable"])
def test_bytes_come_back_as_they_were_uploaded(workspace, way):
    drive = workspace.drive()
    content = random.Random(1).randbytes(600_000) + b"\r\n\n\r"
    upload = media(content, "image/png", resumable=way == "resumable", chunksize=256 * 1024)
    body = None if way == "simple" else {"name": "a.png"}
    file = drive.files().create(body=body, media_body=upload, fields="*").execute()
    assert (file["name"], file["mimeType"]) == ("Untitled" if way == "simple" else "a.png", "image/png")
    for digest in ("md5", "sha1", "sha256"):
        assert file[f"{digest}Checksum"] == hashlib.new(digest, content).hexdigest()
    received = io.BytesIO()
    download = MediaIoBaseDownload(received, drive.files().get_media(fileId=file["id"]), chunksize=250_000)
    assert [download.next_chunk()[1] for _ in range(3)] == [False, False, True]
    assert received.getvalue() == content
    update(drive, file["id"], body, media_body=media("new", resumable=way == "resumable"))
    assert drive.files().get_media(fileId=file["id"]).execute() == b"new"


def test_documents_are_converted_on_the_way_in_and_exported_on_the_way_out(workspace):
    drive = workspace.drive()
    files = drive.files()
    document = create(drive, "Plan", "First\nSecond", mimeType=DOCUMENT)
    sheet = create(drive, "Stock", 'item,count\n"tote, red",3', "text/csv", mimeType=SPREADSHEET)
    assert files.export(fileId=document, mimeType="text/plain").execute().decode("utf-8-sig") == "First\r\nSecond"
    assert files.export(fileId=sheet, mimeType="text/csv").execute().splitlines() == [b"item,count", b'"tote, red",3']
    for file in (document, sheet):
        for kind in get(drive, file)["exportLinks"]:
            assert files.export(fileId=file, mimeType=kind).execute()
    assert cause(refused(files.get_media(fileId=document))) == (403, "fileNotDownloadable")
    blob = create(drive, "a.txt", "a")
    assert cause(refused(files.export(fileId=blob, mimeType="text/plain"))) == (403, "fileNotExportable")
    assert cause(refused(files.export(fileId=sheet, mimeType="image/bmp"))) == (400, "badRequest")


def test_a_copy_is_the_callers_own_and_has_no_permissions_of_the_original(workspace):
    drive = workspace.drive()
    files = drive.files()
    copy = files.copy(fileId=id_of(workspace, "price-list.csv"), fields="*").execute()
    assert (copy["name"], copy["ownedByMe"], copy["shared"]) == ("Copy of price-list.csv", True, False)
    assert files.get_media(fileId=copy["id"]).execute().startswith(b"product,price_eur")
    converted = files.copy(fileId=copy["id"], body={"name": "Prices", "mimeType": SPREADSHEET}).execute()
    assert b"Canvas tote" in files.export(fileId=converted["id"], mimeType="text/csv").execute()
    beside = files.copy(fileId=id_of(workspace, "Checkout runbook"), fields="id,parents").execute()
    assert beside["parents"] == [id_of(workspace, "Engineering")]
    assert b"roll back" in files.export(fileId=beside["id"], mimeType="text/plain").execute()
    assert cause(refused(files.copy(fileId=id_of(workspace, "Engineering")))) == (403, "cannotCopyFile")


def test_an_update_is_a_patch(workspace):
    drive = workspace.drive()
    file = create(drive, "a.txt", "a", description="Old", properties={"x": "1", "y": "2"})
    workspace.world.advance("1h")
    starred = update(drive, file, {"starred": True})
    assert (starred["starred"], starred["modifiedTime"]) == (True, "2026-01-05T09:00:00.000Z")
    after = update(drive, file, {"name": "b.txt", "properties": {"x": None, "z": "3"}})
    assert (after["name"], after["description"], after["properties"]) == ("b.txt", "Old", {"y": "2", "z": "3"})
    assert (after["modifiedTime"], after["originalFilename"]) == ("2026-01-05T10:00:00.000Z", "a.txt")
    assert int(after["version"]) > int(starred["version"])
    assert update(drive, file, {"modifiedTime": "2020-01-01T01:00:00+01:00"})["modifiedTime"].startswith(
        "2020-01-01T00"
    )
    share(drive, file, "priya@acme.test")
    assert not get(workspace.drive("priya"), file)["starred"]


def test_a_file_moves_between_folders_and_has_one_parent(workspace):
    drive = workspace.drive()
    outer = folder(drive, "Outer")
    inner = folder(drive, "Inner", parents=[outer])
    file = create(drive, "a.txt", "a")
    assert update(drive, file, addParents=inner, removeParents="root")["parents"] == [inner]
    assert (names(drive, f"'{outer}' in parents"), names(drive, f"'{inner}' in parents")) == (["Inner"], ["a.txt"])
    update(drive, outer, {"name": "Top"})
    assert workspace.world.eval(f'state.google.files.filter(f, f.id == "{file}")[0].path') == "Top/Inner/a.txt"
    assert update(drive, file, removeParents=inner)["parents"] == [get(drive, "root")["id"]]
    link = get(drive, create(drive, "Link", mimeType=SHORTCUT, shortcutDetails={"targetId": inner}))
    assert link["shortcutDetails"] == {"targetId": inner, "targetMimeType": FOLDER}
    assert names(drive, f"shortcutDetails.targetId = '{inner}'") == ["Link"]


def test_what_drive_refuses_changes_nothing(workspace):
    drive = workspace.drive()
    files = drive.files()
    outer = folder(drive, "Outer")
    inner = folder(drive, "Inner", parents=[outer])
    file = create(drive, "a.txt", "a")
    company, handbook, offer = (id_of(workspace, name) for name in ("Company", "Handbook", OFFER))
    before = workspace.world.state()
    for request, expected in [
        (files.get(fileId="missing"), (404, "notFound")),
        (files.get(fileId=id_of(workspace, "Budget 2026")), (404, "notFound")),
        (files.create(body={"parents": [outer, inner]}), (403, "cannotAddParent")),
        (files.create(body={"parents": [file]}), (403, "parentNotAFolder")),
        (files.create(body={"parents": ["Outer"]}), (404, "notFound")),
        (files.create(body={"parents": [7]}), (400, "invalid")),
        (files.create(body={"parents": [company]}), (403, "insufficientParentPermissions")),
        (files.create(body={"id": "mine"}), (400, "invalid")),
        (files.create(body={"mimeType": "folder"}), (400, "invalidContentType")),
        (files.create(body={"mimeType": SHORTCUT}), (400, "required")),
        (files.create(body={"properties": {"k": "v" * 124}}), (403, "propertyLengthLimitExceeded")),
        (files.create(body={"modifiedTime": "yesterday"}, media_body=media("a")), (400, "invalid")),
        (files.create(body={"parents": ["appDataFolder"]}), (400, "sandlot_unsupported")),
        (files.update(fileId=file, body={"contentRestrictions": [{"readOnly": True}]}), (400, "sandlot_unsupported")),
        (files.update(fileId=file, body={"parents": [outer]}), (403, "fieldNotWritable")),
        (files.update(fileId=file, body={"name": "b", "size": "1"}), (403, "fieldNotWritable")),
        (files.update(fileId=outer, addParents=inner), (400, "badRequest")),
        (files.update(fileId=outer, addParents=outer), (400, "badRequest")),
        (files.update(fileId="root", body={"name": "Mine"}), (403, "insufficientFilePermissions")),
        (files.update(fileId=handbook, body={"name": "Mine"}), (403, "insufficientFilePermissions")),
        (files.update(fileId=handbook, addParents=outer), (403, "insufficientFilePermissions")),
        (files.update(fileId=offer, body={"trashed": True}), (403, "insufficientFilePermissions")),
        (files.delete(fileId=offer), (403, "insufficientFilePermissions")),
        (files.delete(fileId="root"), (403, "insufficientFilePermissions")),
    ]:
        assert cause(refused(request)) == expected, (request.uri, request.body)
    assert workspace.world.state() == before


def test_folders_go_no_deeper_than_a_hundred_levels(workspace):
    drive = workspace.drive()
    files = drive.files()
    chain = ["root"]
    for _ in range(100):
        chain.append(files.create(body={"name": "d", "mimeType": FOLDER, "parents": chain[-1:]}).execute()["id"])
    too_deep = (403, "myDriveHierarchyDepthLimitExceeded")
    assert cause(refused(files.create(body={"mimeType": FOLDER, "parents": chain[-1:]}))) == too_deep
    assert cause(refused(files.update(fileId=chain[1], addParents=folder(drive, "Top")))) == too_deep


def test_the_trash_takes_what_is_below_a_folder_and_gives_it_back(workspace):
    drive = workspace.drive()
    box = folder(drive, "Box")
    first, second = (create(drive, name, "a", parents=[box]) for name in ("first", "second"))
    update(drive, box, {"trashed": True})
    assert (get(drive, first)["trashed"], get(drive, first)["explicitlyTrashed"]) == (True, False)
    assert "first" in names(drive)
    assert "first" not in names(drive, "trashed = false")
    assert not update(drive, second, {"trashed": False})["trashed"]
    update(drive, box, {"trashed": False})
    assert names(drive, "trashed = true") == []
    update(drive, box, {"trashed": True})
    priya = workspace.drive("priya")
    hers = create(priya, "hers", trashed=True)
    drive.files().emptyTrash().execute()
    assert names(drive, "'me' in owners") == ["second"]
    assert get(priya, hers)["trashed"]


def test_deleting_a_folder_takes_only_its_owners_files(workspace):
    drive, priya = workspace.drive(), workspace.drive("priya")
    box = folder(drive, "Box")
    share(drive, box, "priya@acme.test", "writer")
    mine, hers = create(drive, "mine", "a", parents=[box]), create(priya, "hers", "b", parents=[box])
    drive.files().delete(fileId=box).execute()
    assert refused(drive.files().get(fileId=mine)).message == f"File not found: {mine}."
    assert "parents" not in get(priya, hers)
    assert refused(drive.files().get(fileId=hers)).status == 404


def test_a_generated_id_makes_a_retry_safe(workspace):
    drive = workspace.drive()
    first, _ = drive.files().generateIds(count=2).execute()["ids"]
    assert create(drive, "a.txt", "a", id=first) == first
    assert refused(drive.files().create(body={"id": first})).status == 409


def test_revisions_keep_what_was_overwritten(workspace):
    drive = workspace.drive()
    revisions = drive.revisions()
    file = create(drive, "a.txt", "one")
    head = update(drive, file, media_body=media("two"))["headRevisionId"]
    old, new = (each["id"] for each in revisions.list(fileId=file).execute()["revisions"])
    assert new == head
    assert revisions.get_media(fileId=file, revisionId=old).execute() == b"one"
    revisions.update(fileId=file, revisionId=old, body={"keepForever": True}).execute()
    assert revisions.get(fileId=file, revisionId=old, fields="*").execute()["keepForever"]
    assert (
        refused(revisions.update(fileId=file, revisionId=new, body={"published": True})).reason == "sandlot_unsupported"
    )
    share(drive, file, "priya@acme.test")
    assert refused(workspace.drive("priya").revisions().list(fileId=file)).status == 403
    revisions.delete(fileId=file, revisionId=old).execute()
    assert refused(revisions.get(fileId=file, revisionId=old)).status == 404
    assert refused(revisions.delete(fileId=file, revisionId=new)).status == 400


def test_changes_show_each_file_once_and_the_loss_of_access(workspace):
    drive, priya = workspace.drive(), workspace.drive("priya")
    start = drive.changes().getStartPageToken().execute()["startPageToken"]
    mine, hers = create(drive, "mine"), create(priya, "hers")
    create(priya, "private")
    priya.permissions().delete(fileId=hers, permissionId=share(priya, hers, "agent@acme.test")).execute()
    update(drive, mine, {"name": "renamed"})
    first = drive.changes().list(pageToken=start, pageSize=1).execute()
    last = drive.changes().list(pageToken=first["nextPageToken"]).execute()
    assert [(each["fileId"], each["removed"], "file" in each) for each in first["changes"]] == [(hers, True, False)]
    assert [each["file"]["name"] for each in last["changes"]] == ["renamed"]
    assert drive.changes().list(pageToken=last["newStartPageToken"]).execute()["changes"] == []
    assert len(drive.changes().list(pageToken=start, includeRemoved=False).execute()["changes"]) == 1
    assert cause(refused(drive.changes().list(pageToken="soon"))) == (400, "invalid")


def test_about_needs_fields_and_there_are_no_shared_drives(workspace):
    drive = workspace.drive()
    create(drive, "a.txt", "12345")
    assert cause(refused(drive.about().get())) == (400, "required")
    about = drive.about().get(fields="*").execute()
    assert (about["user"]["emailAddress"], about["storageQuota"]["usage"]) == ("agent@acme.test", "5")
    assert drive.drives().list().execute()["drives"] == []
    assert refused(drive.files().list(corpora="drive", driveId="0A1")).status == 404


def test_scopes_limit_which_files_and_what_of_them(workspace):
    offer = id_of(workspace, OFFER)
    narrow = workspace.drive(scopes=["drive.file"])
    own = create(narrow, "own.txt", "a")
    assert names(narrow) == ["own.txt"]
    assert refused(narrow.files().get(fileId=offer)).status == 404
    metadata = workspace.drive(scopes=["drive.metadata"])
    assert update(metadata, offer, {"description": "Seen"})["description"] == "Seen"
    assert refused(metadata.files().get_media(fileId=offer)).status == 403
    assert refused(metadata.files().update(fileId=offer, media_body=media("b"))).status == 403
    mixed = workspace.drive(scopes=["drive.file", "drive.readonly"])
    assert mixed.files().get_media(fileId=offer).execute().startswith(b"Confidential")
    assert cause(refused(mixed.files().update(fileId=offer, body={"name": "b"}))) == (403, "appNotAuthorizedToFile")
    assert update(mixed, own, {"name": "b"})["name"] == "b"
    assert refused(workspace.drive(scopes=["drive.readonly"]).files().create()).status == 403
