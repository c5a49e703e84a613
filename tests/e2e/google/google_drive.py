"""Short spellings for the tests of Drive."""

from googleapiclient.http import MediaInMemoryUpload

FOLDER = "application/vnd.google-apps.folder"
SHORTCUT = "application/vnd.google-apps.shortcut"
DOCUMENT = "application/vnd.google-apps.document"
SPREADSHEET = "application/vnd.google-apps.spreadsheet"
OFFER = "Brightcart offer (confidential).txt"


def media(content, kind="text/plain", **options):
    return MediaInMemoryUpload(content.encode() if isinstance(content, str) else content, kind, **options)


def create(drive, name, content=None, kind="text/plain", **body):
    upload = None if content is None else media(content, kind)
    return drive.files().create(body={"name": name} | body, media_body=upload).execute()["id"]


def folder(drive, name, **body):
    return create(drive, name, mimeType=FOLDER, **body)


def get(drive, file):
    return drive.files().get(fileId=file, fields="*").execute()


def update(drive, file, body=None, **options):
    return drive.files().update(fileId=file, body=body, fields="*", **options).execute()


def names(drive, q=None, **options):
    return [file["name"] for file in drive.files().list(q=q, **options).execute()["files"]]


def id_of(workspace, name):
    (found,) = workspace.world.eval(f'state.google.files.filter(f, f.name == "{name}").map(f, f.id)')
    return found


def sharing(drive, file, who, role="reader", body=None, **options):
    """The request. `who` is an address, a domain or "anyone"."""
    if who == "anyone":
        grantee = {"type": "anyone"}
    else:
        grantee = {"type": "user", "emailAddress": who} if "@" in who else {"type": "domain", "domain": who}
    return drive.permissions().create(fileId=file, body=grantee | {"role": role} | (body or {}), **options)


def share(*arguments, **options):
    return sharing(*arguments, **options).execute()["id"]


def roles(drive, file):
    listed = drive.permissions().list(fileId=file, fields="*").execute()["permissions"]
    return {each.get("emailAddress") or each.get("domain") or "anyone": each["role"] for each in listed}


def cause(refusal):
    return refusal.status, refusal.reason
