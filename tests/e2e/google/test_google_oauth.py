"""Grants, scopes and revocation, through google-auth."""

import json
import time

import google.auth
import pytest
import requests
from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric import rsa
from google.auth import jwt
from google.auth.exceptions import RefreshError
from google.auth.transport.requests import Request
from google.oauth2 import service_account
from google.oauth2.credentials import Credentials
from google_workspace import refused

AUTH = "https://www.googleapis.com/auth/"
NEW_SHEET = {"properties": {"title": "Plan"}}


def user_credentials(workspace, **changes):
    env = workspace.world.env
    usual = {
        "refresh_token": env["GOOGLE_REFRESH_TOKEN"],
        "token_uri": env["GOOGLE_TOKEN_URI"],
        "client_id": env["GOOGLE_CLIENT_ID"],
        "client_secret": env["GOOGLE_CLIENT_SECRET"],
    }
    return Credentials(None, **usual | changes)


def key_of(workspace):
    return json.loads(workspace.world.info["files"]["GOOGLE_APPLICATION_CREDENTIALS"])


def robot(workspace, *scopes, key=None, **options):
    scopes = [AUTH + scope for scope in scopes or ["userinfo.email"]]
    return service_account.Credentials.from_service_account_info(
        key_of(workspace) | (key or {}), scopes=scopes, **options
    )


def token_from(credentials):
    credentials.refresh(Request())
    return credentials.token


def whoami(workspace, token):
    """The account's address, or the status of the refusal."""
    reply = workspace.request("GET", "/oauth2/v2/userinfo", token=token)
    return reply.json()["email"] if reply.ok else reply.status_code


def grant_error(credentials):
    with pytest.raises(RefreshError) as caught:
        token_from(credentials)
    return caught.value.args[1]["error"]


def test_a_refreshed_token_lasts_an_hour_of_the_worlds_time_and_the_client_renews_it(workspace):
    credentials = user_credentials(workspace)
    sheets = workspace.sheets(credentials=credentials).spreadsheets()
    made = sheets.create(body=NEW_SHEET).execute()
    first = credentials.token
    assert first.startswith("ya29.")
    workspace.world.advance("59m")
    assert whoami(workspace, first) == workspace.world.env["GOOGLE_EMAIL"] == "agent@acme.test"
    workspace.world.advance("1m")
    assert whoami(workspace, first) == 401
    assert sheets.get(spreadsheetId=made["spreadsheetId"]).execute()["properties"]["title"] == "Plan"
    assert credentials.token != first
    assert workspace.world.eval("created.google.spreadsheets.size()") == 1


def test_the_client_recovers_from_an_injected_expiry(workspace):
    workspace.world.fault(op="google.sheets.spreadsheets.create", nth=1, fail="expired_token")
    workspace.sheets(credentials=user_credentials(workspace)).spreadsheets().create(body=NEW_SHEET).execute()
    assert workspace.world.eval("calls.map(c, c.status)") == [200, 401, 200, 200]


@pytest.mark.parametrize(
    ("changes", "error"),
    [
        ({"refresh_token": "1//invented"}, "invalid_grant"),
        ({"client_secret": "wrong"}, "invalid_client"),
        ({"client_id": "other.apps.googleusercontent.com"}, "invalid_client"),
        ({"scopes": [AUTH + "gmail.sned"]}, "invalid_scope"),
    ],
)
def test_a_bad_refresh_is_refused(workspace, changes, error):
    assert grant_error(user_credentials(workspace, **changes)) == error


def test_each_kind_of_token_does_only_its_own_job(workspace):
    assert whoami(workspace, workspace.world.env["GOOGLE_REFRESH_TOKEN"]) == 401
    assert grant_error(user_credentials(workspace, refresh_token=workspace.token())) == "invalid_grant"


def test_an_invented_token_and_another_worlds_are_refused_in_googles_shape(workspace, make_world):
    for token in ["ya29.invented", make_world().token(service="google"), workspace.world.token(service="slack")]:
        reply = workspace.request("GET", "/v4/spreadsheets/x", token=token)
        assert (reply.status_code, reply.json()["error"]["status"]) == (401, "UNAUTHENTICATED")
        assert 'error="invalid_token"' in reply.headers["WWW-Authenticate"]
    anonymous = requests.get(workspace.url + "/drive/v3/files", timeout=30)
    assert (anonymous.status_code, anonymous.json()["error"]["errors"][0]["reason"]) == (401, "required")


def test_scopes_are_enforced_by_either_name(workspace):
    made = workspace.sheets().spreadsheets().create(body=NEW_SHEET).execute()["spreadsheetId"]
    narrowed = user_credentials(workspace, scopes=[AUTH + "spreadsheets.readonly"])
    for client in [
        workspace.sheets(scopes=["spreadsheets.readonly"]),
        workspace.sheets(scopes=[AUTH + "spreadsheets.readonly"]),
        workspace.sheets(credentials=narrowed),
    ]:
        client.spreadsheets().get(spreadsheetId=made).execute()
        refusal = refused(client.spreadsheets().create(body=NEW_SHEET))
        assert (refusal.status, refusal.reason) == (403, "ACCESS_TOKEN_SCOPE_INSUFFICIENT")


def test_no_grant_gets_past_the_worlds_scopes(workspace_with):
    workspace = workspace_with({"scopes": ["spreadsheets.readonly"], "delegation": True})
    assert refused(workspace.sheets().spreadsheets().create(body=NEW_SHEET)).status == 403
    assert grant_error(user_credentials(workspace, scopes=[AUTH + "drive"])) == "invalid_scope"
    assert grant_error(robot(workspace, "drive")) == "unauthorized_client"
    assert grant_error(robot(workspace, "drive", subject="dana@acme.test")) == "unauthorized_client"
    self_signed = robot(workspace, "drive", always_use_jwt_access=True)
    self_signed._create_self_signed_jwt(None)
    assert workspace.request("POST", "/v4/spreadsheets", token=token_from(self_signed), json={}).status_code == 401
    default = token_from(user_credentials(workspace))
    assert workspace.request("POST", "/v4/spreadsheets", token=default, json={}).status_code == 403


def test_revoking_ends_the_refresh_token_and_all_that_came_from_it(workspace):
    one, other = token_from(user_credentials(workspace)), token_from(user_credentials(workspace))
    assert requests.post(workspace.url + "/revoke", params={"token": one}, timeout=30).status_code == 200
    assert whoami(workspace, one) == whoami(workspace, other) == 401
    assert grant_error(user_credentials(workspace)) == "invalid_grant"
    again = requests.post(workspace.url + "/revoke", data={"token": one}, timeout=30)
    assert (again.status_code, again.json()["error"]) == (400, "invalid_token")
    assert whoami(workspace, workspace.token()) == "agent@acme.test"


def test_a_service_account_acts_for_a_person_only_with_delegation(workspace, workspace_with):
    assert whoami(workspace, token_from(robot(workspace))) == "agent@acme.test"
    assert grant_error(robot(workspace, subject="dana@acme.test")) == "unauthorized_client"

    trusting = workspace_with({"delegation": True})
    assert whoami(trusting, token_from(robot(trusting, subject="dana@acme.test"))) == "dana@acme.test"
    assert trusting.world.eval("calls.last().actor") == "dana"
    assert grant_error(robot(trusting, subject="nobody@acme.test")) == "invalid_grant"


def test_acts_as_opens_a_persons_account(workspace_with):
    workspace = workspace_with({"acts_as": "priya"})
    assert whoami(workspace, workspace.token()) == workspace.world.env["GOOGLE_EMAIL"] == "priya@acme.test"
    assert whoami(workspace, token_from(robot(workspace, subject="priya@acme.test"))) == "priya@acme.test"


def test_a_jwt_must_be_signed_by_the_accounts_key_and_be_current(workspace):
    stranger = rsa.generate_private_key(65537, 2048).private_bytes(
        serialization.Encoding.PEM, serialization.PrivateFormat.PKCS8, serialization.NoEncryption()
    )
    assert grant_error(robot(workspace, key={"private_key": stranger.decode()})) == "invalid_grant"
    assert grant_error(robot(workspace, key={"client_email": "agent@x.iam.gserviceaccount.com"})) == "invalid_grant"

    key = key_of(workspace)
    for issued, status in [(time.time(), 200), (time.time() - 7200, 400)]:
        claims = {
            "iss": key["client_email"],
            "aud": key["token_uri"],
            "scope": "openid",
            "iat": issued,
            "exp": issued + 3600,
        }
        assertion = jwt.encode(robot(workspace).signer, claims)
        form = {"grant_type": "urn:ietf:params:oauth:grant-type:jwt-bearer", "assertion": assertion}
        assert requests.post(key["token_uri"], data=form, timeout=30).status_code == status


@pytest.mark.filterwarnings("ignore::DeprecationWarning")
@pytest.mark.parametrize("variable", ["GOOGLE_APPLICATION_CREDENTIALS", "GOOGLE_USER_CREDENTIALS"])
def test_both_credential_files_refresh_at_the_world(workspace, variable):
    info = json.loads(workspace.world.info["files"][variable])
    credentials, _ = google.auth.load_credentials_from_dict(info, scopes=[AUTH + "userinfo.email"])
    assert whoami(workspace, token_from(credentials)) == "agent@acme.test"


def test_tokeninfo_tells_scopes_and_expiry(workspace):
    token = token_from(user_credentials(workspace, scopes=[AUTH + "drive.file"]))
    workspace.world.advance("10m")
    info = requests.get(workspace.url + "/tokeninfo", params={"access_token": token}, timeout=30).json()
    assert (info["scope"], info["expires_in"]) == (AUTH + "drive.file", "3000")
    assert workspace.request("GET", "/v1/userinfo", token=workspace.token("dana")).json()["family_name"] == "Whitfield"


def test_grants_leave_no_secret_in_the_journal_and_give_one_digest(workspace_with):
    both = [workspace_with({}), workspace_with({})]
    for workspace in both:
        tokens = [token_from(user_credentials(workspace)), token_from(robot(workspace))]
        journal = json.dumps(workspace.world.calls())
        assert not [each for each in [*tokens, workspace.world.env["GOOGLE_CLIENT_SECRET"], "eyJ"] if each in journal]
    assert both[0].world.digest() == both[1].world.digest()


@pytest.mark.parametrize(
    ("section", "complaint"),
    [
        ({"scopes": ["gmail.sned"]}, "gmail.send"),
        ({"acts_as": "pria"}, "priya"),
        ({"domain": "@acme"}, "is not a domain"),
        ({"gmial": {}}, "unknown key"),
    ],
)
def test_a_bad_section_is_explained(server, section, complaint):
    reply = server.control("POST", "/worlds", {"world": {"extends": "acme", "services": {"google": section}}})
    assert 400 <= reply.status < 500
    assert complaint in reply.body.decode()
