"""The discovery documents in the installed client are newer than those from which the tables were made."""

import re

import pytest
from google_audit import methods
from google_workspace import VERSIONS, discovery_document, refused
from test_google_oauth import AUTH, token_from, user_credentials


@pytest.mark.parametrize("api", VERSIONS)
def test_all_of_an_apis_scopes_can_be_granted(workspace, api):
    scopes = list(discovery_document(api)["auth"]["oauth2"]["scopes"])
    assert token_from(user_credentials(workspace, scopes=[*scopes, AUTH + "contacts.other.readonly"]))


def test_a_newer_scope_opens_only_its_methods(workspace):
    users = workspace.gmail(scopes=["gmail.labels.readonly"]).users()
    assert users.labels().list(userId="me").execute()["labels"]
    assert refused(users.labels().create(userId="me", body={"name": "x"})).status == 403
    assert refused(users.messages().list(userId="me")).status == 403


def test_a_newer_parameter_is_not_ignored(workspace):
    files = workspace.drive().files()
    file = files.create(body={"name": "x"}).execute()
    assert refused(files.copy(fileId=file["id"], copyComments=True)).reason == "sandlot_unsupported"


@pytest.mark.parametrize("api", ["calendar", "drive"])
def test_a_newer_method_is_unsupported(workspace, api):
    document = discovery_document(api)
    newer = [each for each in methods(document) if re.search("approvals.*:|transferOwnership", each["path"])]
    assert newer
    for method in newer:
        path = "/" + document["servicePath"] + method["path"].replace("{", "").replace("}", "")
        assert "sandlot_unsupported" in workspace.request(method["httpMethod"], path, json={}).text, path


def test_gmail_does_not_ignore_the_protocol_buffer_spelling(workspace):
    messages = workspace.gmail().users().messages()
    first = messages.list(userId="me").execute()["messages"][0]["id"]
    assert (
        refused(messages.modify(userId="me", id=first, body={"add_label_ids": ["TRASH"]})).reason
        == "sandlot_unsupported"
    )
    assert "sandlot_unsupported" in workspace.request("GET", "/gmail/v1/users/me/messages?max_results=1").text
    assert workspace.request("GET", "/gmail/v1/users/me/messages?no_such=1").ok
