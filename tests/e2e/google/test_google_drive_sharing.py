"""Permissions and comments."""

from google_drive import OFFER, cause, create, folder, get, id_of, names, roles, share, sharing, update
from google_workspace import refused

AGENT, PRIYA, OMAR = "agent@acme.test", "priya@acme.test", "omar@acme.test"


def test_each_role_allows_more_than_the_last(workspace):
    drive, priya = workspace.drive(), workspace.drive("priya")
    file = create(drive, "a.txt", "a")
    assert refused(priya.files().get(fileId=file)).status == 404
    hers = share(drive, file, "Priya@Acme.test")
    assert hers == priya.about().get(fields="user").execute()["user"]["permissionId"]
    assert (names(priya, "sharedWithMe and name = 'a.txt'"), "parents" in get(priya, file)) == (["a.txt"], False)
    comment = priya.comments().create(fileId=file, body={"content": "Hi"}, fields="id")
    rename = priya.files().update(fileId=file, body={"name": "b.txt"})
    assert refused(comment).status == refused(priya.permissions().list(fileId=file)).status == 403
    drive.permissions().update(fileId=file, permissionId=hers, body={"role": "commenter"}).execute()
    comment.execute()
    assert refused(rename).status == refused(sharing(priya, file, OMAR)).status == 403
    assert share(drive, file, PRIYA, "writer") == hers
    rename.execute()
    share(priya, file, OMAR)
    assert roles(drive, file) == {AGENT: "owner", PRIYA: "writer", OMAR: "reader"}
    update(drive, file, {"writersCanShare": False, "copyRequiresWriterPermission": True})
    assert refused(sharing(priya, file, "anyone")).status == 403
    assert refused(priya.files().update(fileId=file, addParents=folder(priya, "Hers"))).status == 403
    omar = workspace.drive("omar").files()
    assert refused(omar.get_media(fileId=file)).status == refused(omar.copy(fileId=file)).status == 403
    drive.permissions().delete(fileId=file, permissionId=hers).execute()
    assert refused(priya.files().get(fileId=file)).status == 404


def test_access_comes_from_folders_and_goes_with_a_move(workspace):
    drive, priya = workspace.drive(), workspace.drive("priya")
    permissions = drive.permissions()
    outer = folder(drive, "Outer")
    inner = folder(drive, "Inner", parents=[outer])
    file = create(drive, "a.txt", "a", parents=[inner])
    hers = share(drive, outer, PRIYA, "writer")
    details = permissions.get(fileId=file, permissionId=hers, fields="permissionDetails").execute()["permissionDetails"]
    assert details == [{"permissionType": "file", "role": "writer", "inherited": True}]
    assert cause(refused(permissions.delete(fileId=file, permissionId=hers))) == (403, "cannotDeletePermission")
    lower = permissions.update(fileId=file, permissionId=hers, body={"role": "reader"})
    assert cause(refused(lower)) == (403, "cannotModifyInheritedPermission")
    assert roles(drive, create(priya, "hers", parents=[inner])) == {PRIYA: "owner", AGENT: "writer"}
    update(drive, inner, addParents="root", removeParents=outer)
    assert roles(drive, file) == {AGENT: "owner"}
    assert refused(priya.files().get(fileId=file)).status == 404


def test_links_open_a_file_to_a_domain_or_to_anyone(workspace_with):
    workspace = workspace_with({}, people={"kim": {"name": "Kim", "email": "kim@partner.test"}})
    drive, priya, kim = workspace.drive(), workspace.drive("priya"), workspace.drive("kim")
    file = create(drive, "a.txt", "a")
    share(drive, file, "acme.test")
    assert priya.files().get_media(fileId=file).execute() == b"a"
    assert "a.txt" not in names(priya) + names(priya, corpora="domain")
    assert refused(kim.files().get(fileId=file)).status == 404
    assert share(drive, file, "anyone", "writer") == "anyoneWithLink"
    assert update(kim, file, {"name": "b.txt"})["lastModifyingUser"]["displayName"] == "Kim"
    first = drive.permissions().list(fileId=file, pageSize=2).execute()
    rest = drive.permissions().list(fileId=file, pageToken=first["nextPageToken"]).execute()
    assert sorted(each["type"] for each in first["permissions"] + rest["permissions"]) == ["anyone", "domain", "user"]


def test_ownership_is_handed_over_only_when_that_is_acknowledged(workspace):
    drive, priya = workspace.drive(), workspace.drive("priya")
    file = create(drive, "a.txt", "a")
    assert refused(sharing(drive, file, PRIYA, "owner")).status == 403
    assert refused(sharing(drive, file, "x@other.test", "owner", transferOwnership=True)).status == 400
    assert (
        refused(sharing(drive, file, PRIYA, "owner", transferOwnership=True, sendNotificationEmail=False)).status == 403
    )
    share(drive, file, PRIYA, "owner", transferOwnership=True, moveToNewOwnersRoot=True)
    assert roles(drive, file) == {AGENT: "writer", PRIYA: "owner"}
    assert names(priya, "'root' in parents") == ["a.txt"]
    assert refused(drive.files().delete(fileId=file)).status == 403
    assert refused(sharing(drive, file, AGENT, "owner", transferOwnership=True)).status == 403
    mine = get(priya, file)["lastModifyingUser"]["permissionId"]
    priya.permissions().update(fileId=file, permissionId=mine, body={"role": "owner"}, transferOwnership=True).execute()
    assert roles(drive, file) == {AGENT: "owner", PRIYA: "writer"}


def test_a_permission_expires_with_the_worlds_clock(workspace):
    drive = workspace.drive()
    file = create(drive, "a.txt", "a")
    until = {"expirationTime": "2026-01-06T09:00:00Z"}
    share(drive, file, PRIYA, body=until)
    kept = share(drive, file, OMAR, body=until)
    drive.permissions().update(fileId=file, permissionId=kept, body={"role": "reader"}, removeExpiration=True).execute()
    workspace.world.advance("23h")
    assert PRIYA in roles(drive, file)
    workspace.world.advance("1h")
    assert roles(drive, file) == {AGENT: "owner", OMAR: "reader"}
    assert "a.txt" not in names(workspace.drive("priya"))


def test_bad_sharing_changes_nothing(workspace):
    drive = workspace.drive()
    permissions = drive.permissions()
    file = create(drive, "a.txt", "a")
    (owner,) = get(drive, file)["permissionIds"]
    before = workspace.world.state()
    for request, expected in [
        (permissions.create(fileId=file, body={"role": "reader"}), (400, "required")),
        (permissions.create(fileId=file, body={"type": "anyone"}), (400, "required")),
        (permissions.create(fileId=file, body={"type": "user", "role": "reader"}), (400, "invalid")),
        (sharing(drive, file, PRIYA, "editor"), (400, "invalid")),
        (sharing(drive, file, PRIYA, "organizer"), (403, "organizerOnNonTeamDriveNotSupported")),
        (sharing(drive, file, f"x@other.test,{PRIYA}"), (400, "invalid")),
        (sharing(drive, file, "nobody@acme.test", sendNotificationEmail=False), (400, "invalidSharingRequest")),
        (sharing(drive, file, "anyone", sendNotificationEmail=True), (403, "forbidden")),
        (sharing(drive, file, "anyone", body={"expirationTime": "2026-02-01T00:00:00Z"}), (403, "cannotSetExpiration")),
        (sharing(drive, file, PRIYA, body={"expirationTime": "2030-02-01T00:00:00Z"}), (400, "invalid")),
        (sharing(drive, "root", PRIYA), (403, "insufficientFilePermissions")),
        (sharing(drive, id_of(workspace, "Handbook"), "anyone"), (403, "insufficientFilePermissions")),
        (permissions.delete(fileId=file, permissionId=owner), (403, "cannotRemoveOwner")),
        (permissions.delete(fileId=file, permissionId=PRIYA), (404, "notFound")),
        (permissions.update(fileId=file, permissionId=owner, body={"role": "reader"}), (403, "cannotRemoveOwner")),
    ]:
        assert cause(refused(request)) == expected, (request.uri, request.body)
    assert workspace.world.state() == before


def test_sharing_sends_mail_unless_told_not_to(workspace):
    drive = workspace.drive()
    file = create(drive, "Minutes", "a")
    share(drive, file, PRIYA, emailMessage="Have a look")
    share(drive, file, OMAR, sendNotificationEmail=False)
    search = {"userId": "me", "q": "subject:Minutes"}
    assert "messages" not in workspace.gmail("omar").users().messages().list(**search).execute()
    assert (
        len(
            workspace.gmail("priya")
            .users()
            .messages()
            .list(userId="me", q=f'"Have a look" {file}')
            .execute()["messages"]
        )
        == 1
    )


def test_a_files_name_stays_text_in_the_notice(workspace):
    drive = workspace.drive()
    share(drive, create(drive, f"Café\r\nBcc: {OMAR}", "a"), PRIYA)
    notices = 'state.google.messages.filter(m, m.subject.contains("Café")).map(m, [m.to, m.bcc])'
    assert workspace.world.eval(notices) == [[[PRIYA], []]]


def test_comments_and_replies(workspace):
    drive = workspace.drive()
    comments, replies = drive.comments(), drive.replies()
    on = {"fileId": id_of(workspace, "Checkout runbook")}
    assert cause(refused(comments.list(**on))) == (400, "required")
    (hers,) = comments.list(**on, fields="*").execute()["comments"]
    assert hers["author"] == {"kind": "drive#user", "displayName": "Priya Raman", "me": False}
    assert refused(comments.update(**on, commentId=hers["id"], body={"content": "No"}, fields="id")).status == 403
    assert refused(comments.delete(**on, commentId=hers["id"])).status == 403
    assert refused(comments.create(**on, body={}, fields="id")).status == 400

    mine = comments.create(
        **on, body={"content": f"<b> @{OMAR}.", "quotedFileContent": {"value": "500"}}, fields="*"
    ).execute()
    assert (mine["htmlContent"], mine["mentionedEmailAddresses"]) == (f"&lt;b&gt; @{OMAR}.", [OMAR])
    assert comments.update(**on, commentId=mine["id"], body={"content": "Hm"}, fields="content").execute() == {
        "content": "Hm"
    }
    recent = comments.list(**on, startModifiedTime="2026-01-05T00:00:00Z", fields="comments(id)").execute()
    assert recent == {"comments": [{"id": mine["id"]}]}
    assert "nextPageToken" in comments.list(**on, pageSize=1, fields="*").execute()

    thread = on | {"commentId": hers["id"]}
    reply = replies.create(**thread, body={"content": "Yes"}, fields="id").execute()["id"]
    replies.create(**thread, body={"action": "resolve"}, fields="id").execute()
    replies.update(**thread, replyId=reply, body={"content": "Yes, first"}, fields="id").execute()
    assert replies.get(**thread, replyId=reply, fields="content").execute() == {"content": "Yes, first"}
    whole = comments.get(**thread, fields="*").execute()
    assert (whole["resolved"], [each.get("action") for each in whole["replies"]]) == (True, [None, "resolve"])
    replies.delete(**thread, replyId=reply).execute()
    assert len(replies.list(**thread, fields="*").execute()["replies"]) == 1

    comments.delete(**on, commentId=mine["id"]).execute()
    assert refused(comments.get(**on, commentId=mine["id"], fields="id")).status == 404
    gone = comments.get(**on, commentId=mine["id"], includeDeleted=True, fields="*").execute()
    assert (gone["deleted"], "content" in gone) == (True, False)
    assert refused(comments.get(fileId=id_of(workspace, OFFER), commentId=hers["id"], fields="id")).status == 404
