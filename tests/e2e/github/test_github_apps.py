"""A GitHub App: its JSON web token, installations and their tokens."""

import time

import jwt
import pytest
from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric import rsa
from github import Auth, BadCredentialsException, GithubException, GithubIntegration


def new_keys():
    key = rsa.generate_private_key(65537, 2048)
    pem = serialization.Encoding.PEM
    private = key.private_bytes(pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption())
    public = key.public_key().public_bytes(pem, serialization.PublicFormat.SubjectPublicKeyInfo)
    return private.decode(), public.decode()


@pytest.fixture(scope="module")
def keys():
    return new_keys()


@pytest.fixture
def api(api_in, keys):
    return api_in({"app": {"id": 7, "slug": "triager", "public_key": keys[1]}})


@pytest.fixture
def integration(api, keys):
    options = {"seconds_between_requests": None, "seconds_between_writes": None}
    return GithubIntegration(auth=Auth.AppAuth(7, keys[0]), base_url=api.url, **options)


def bearer(token):
    return {"Authorization": f"Bearer {token}"}


def test_an_app_finds_its_installation_and_acts_as_its_bot(api, integration):
    assert integration.get_app().slug == api.client().get_app("triager").slug == "triager"
    installation = integration.get_repo_installation("acme", "shop")
    assert [each.id for each in integration.get_installations()] == [installation.id]
    assert integration.get_org_installation("acme").id == integration.get_app_installation(installation.id).id
    assert [repo.name for repo in installation.get_repos()] == ["shop", "shop-sdk"]

    token = integration.get_access_token(installation.id).token
    assert token.startswith("ghs_sandlot-")
    issue = api.client(auth=Auth.Token(token)).get_repo("acme/shop").create_issue("From the app")
    assert (issue.user.login, issue.user.type) == ("triager[bot]", "Bot")
    assert api.world.calls()[-1]["actor"] == "agent"
    assert api.get("/user", headers=bearer(token)).status_code == 403
    assert api.get("/repos/acme/infra", headers=bearer(token)).status_code == 404
    assert api.get("/installation/repositories").status_code == 403


def test_a_token_can_be_narrowed_and_never_widened(api):
    installation = api.get("/orgs/acme/installation", scopes=["app"]).json()
    url = installation["access_tokens_url"]
    asked = {"repositories": ["shop-sdk"], "permissions": {"issues": "read"}}
    token = api.post(url, asked, scopes=["app"]).json()["token"]
    assert api.get("/repos/acme/shop", headers=bearer(token)).status_code == 404
    reply = api.post("/repos/acme/shop-sdk/issues", {"title": "x"}, headers=bearer(token))
    assert (reply.status_code, reply.json()["message"]) == (403, "Resource not accessible by integration")
    for wider in ({"repositories": ["infra"]}, {"permissions": {"administration": "write"}}):
        assert api.post(url, wider, scopes=["app"]).status_code == 422
    assert api.post(url).status_code == api.post(url, headers=bearer(token)).status_code == 401


def test_a_token_ends_after_an_hour_or_when_it_is_revoked(api, integration):
    installation = integration.get_org_installation("acme")
    first, second = (integration.get_access_token(installation.id).token for _ in range(2))
    assert api.delete("/installation/token", headers=bearer(first)).status_code == 204
    assert api.get("/repos/acme/shop", headers=bearer(first)).status_code == 401
    assert api.get("/repos/acme/shop", headers=bearer(second)).ok
    api.world.advance("1h")
    with pytest.raises(BadCredentialsException):
        api.client(auth=Auth.Token(second)).get_repo("acme/shop")


def test_only_the_apps_own_jwt_will_do(api, api_in, keys):
    now = int(time.time())
    claims = {"iss": "7", "iat": now, "exp": now + 300}
    good = jwt.encode(claims, keys[0], "RS256")
    assert api.get("/app", headers=bearer(good)).ok
    for token in (
        jwt.encode(claims, new_keys()[0], "RS256"),
        jwt.encode(claims, None, "none"),
        jwt.encode(claims | {"iss": "8"}, keys[0], "RS256"),
        jwt.encode(claims | {"exp": now + 3600}, keys[0], "RS256"),
        "eyJ",
    ):
        assert api.get("/app", headers=bearer(token)).status_code == 401
    assert api.get("/repos/acme/shop", headers=bearer(good)).status_code == 401
    with pytest.raises(GithubException, match="could not be decoded"):
        GithubIntegration(auth=Auth.AppAuth(1, keys[0]), base_url=api_in().url).get_app().slug  # noqa: B018 - it is lazy
