"""What every request meets: credentials, errors, paging, ETags, rate limits and the other addresses of the API."""

import base64
import json
import subprocess
import sys
import urllib.parse

import pytest
import requests
from github import BadCredentialsException, GithubRetry, RateLimitExceededException

SHOP = "/repos/acme/shop"


def test_what_the_caller_cannot_see_is_not_found(api, gh, refused):
    assert refused(404, gh.get_repo, "acme/infra")["status"] == "404"
    assert refused(404, api.patch, "/repos/acme/infra", {"description": "x"})["message"] == "Not Found"
    refused(404, api.get, SHOP + "/")
    refused(404, api.post, SHOP)
    refused(404, api.get, SHOP + "/releases/first")
    refused(404, api.get, SHOP, scopes=["public_repo"])
    assert api.get("/repos/acme/infra", as_="yuki").json()["permissions"]["push"]


def test_every_spelling_of_a_repository_is_journaled_as_one(api, shop, world):
    for path in ("/repos/ACME/Shop", f"/repositories/{shop.id}"):
        assert api.get(path).json()["full_name"] == "acme/shop"
        assert world.calls()[-1]["args"] == {"owner": "acme", "repo": "shop"}


@pytest.mark.parametrize("pair", ["x-access-token:{}", "{}:x-oauth-basic", "{}:"])
def test_each_way_to_send_a_token(api, world, pair):
    token = world.env["GITHUB_TOKEN"]
    assert token.startswith("ghp_sandlot-")
    basic = base64.b64encode(pair.format(token).encode()).decode()
    for header in (f"Bearer {token}", f"token {token}", f"Basic {basic}"):
        assert api.get("/user", headers={"Authorization": header}).json()["login"] == "agent"


def test_without_a_token_only_what_is_public_shows(api, refused):
    anonymous = {"headers": {"Authorization": None}}
    reply = api.get("/repos/acme/shop-sdk", **anonymous)
    assert "permissions" not in reply.json()
    assert reply.headers["x-ratelimit-limit"] == "60"
    refused(404, api.get, SHOP, **anonymous)
    assert refused(401, api.get, "/user", **anonymous)["message"] == "Requires authentication"
    refused(401, api.get, "/repos/acme/shop-sdk/collaborators", **anonymous)
    refused(401, api.post, "/repos/acme/shop-sdk/issues", {"title": "x"}, **anonymous)


def test_bad_requests(api, refused, world):
    for token in ("ghp_wrong", world.token(service="slack")):
        body = refused(401, api.get, "/repos/acme/shop-sdk", headers={"Authorization": f"Bearer {token}"})
        assert body["message"] == "Bad credentials"
    assert refused(400, api.post, "/user/repos", data="{")["message"] == "Problems parsing JSON"
    assert refused(400, api.post, "/user/repos", [1])["message"] == "Body should be a JSON object"
    refused(400, api.get, "/user", headers={"X-GitHub-Api-Version": "1999-01-01"})
    assert api.get("/user", headers={"X-GitHub-Api-Version": "2022-11-28"}).ok
    bare = world.server.request("GET", urllib.parse.urlsplit(api.url).path + "/user")
    assert (bare.status, "User-Agent" in bare.json["message"]) == (403, True)


def test_the_two_shapes_of_422(api, refused):
    missing = refused(422, api.post, "/user/repos", {})
    assert missing["message"] == 'Invalid request.\n\n"name" wasn\'t supplied.'
    mistyped = refused(422, api.post, "/user/repos", {"name": "a", "private": "yes"})
    assert mistyped["message"] == "Invalid request.\n\nFor 'properties/private', \"yes\" is not a boolean."
    taken = refused(422, api.post, "/orgs/acme/repos", {"name": "SHOP"})
    assert (taken["message"], taken["status"]) == ("Validation Failed", "422")
    assert taken["errors"][0].items() >= {"resource": "Repository", "field": "name", "code": "custom"}.items()
    assert taken["documentation_url"].startswith("https://docs.github.com/rest")


def test_a_weak_token_is_told_what_it_lacks(api, api_in):
    reply = api.post(SHOP + "/releases", {"tag_name": "v9"}, scopes=["contents:read"])
    assert (reply.status_code, reply.json()["message"]) == (403, "Resource not accessible by personal access token")
    assert reply.headers["X-Accepted-GitHub-Permissions"] == "contents=write"
    assert api.get(SHOP + "/releases", scopes=["contents:write"]).ok
    assert api.get(SHOP + "/releases", scopes=["issues:read"]).status_code == 403
    assert api.get("/repos/acme/shop-sdk/releases", scopes=["issues:read"]).ok

    classic = api.post("/gists", {"files": {"a": {"content": "a"}}}, scopes=["repo"])
    assert (classic.status_code, classic.headers["X-Accepted-OAuth-Scopes"]) == (404, "gist")
    assert classic.headers["X-OAuth-Scopes"] == "repo"

    actions = api_in({"agent": {"token": "actions", "scopes": ["issues:read"]}})
    for reply in (actions.get("/user"), actions.post(SHOP + "/issues/2/comments", {"body": "hi"})):
        assert (reply.status_code, reply.json()["message"]) == (403, "Resource not accessible by integration")
    assert actions.get(SHOP + "/issues/2").headers["x-ratelimit-limit"] == "1000"


def test_links_are_by_id_and_lead_through_every_page(api, shop, client):
    path = SHOP + "/collaborators"
    everyone = api.get(path, params={"per_page": "many"})
    assert "Link" not in everyone.headers
    first = api.get(path, params={"per_page": 4})
    assert set(first.links) == {"next", "last"}
    assert first.links["next"]["url"] == f"{api.url}/repositories/{shop.id}/collaborators?per_page=4&page=2"
    assert set(api.get(first.links["last"]["url"]).links) == {"prev", "first"}
    assert api.get(path, params={"page": 2**63 - 1}).json() == []

    paged = client(per_page=3).get_repo("acme/shop").get_collaborators()
    logins = [user["login"] for user in everyone.json()]
    assert [user.login for user in paged] == logins
    assert [user.login for user in paged.reversed] == logins[::-1]


def test_a_page_holds_30_and_at_most_100(api_in):
    api = api_in({"repositories": {f"acme/r{n}": {"private": False} for n in range(101)}})
    assert len(api.get("/orgs/acme/repos").json()) == 30
    assert len(api.get("/orgs/acme/repos", params={"per_page": 500}).json()) == 100


def test_an_unchanged_resource_is_304_and_free(api, shop, client):
    before = api.get(SHOP)
    again = api.get(SHOP, headers={"If-None-Match": before.headers["ETag"]})
    assert (again.status_code, again.content) == (304, b"")
    assert again.headers["x-ratelimit-used"] == before.headers["x-ratelimit-used"]
    assert shop.update() is False
    client("priya").get_repo("acme/shop").edit(description="New")
    assert shop.update() is True
    assert shop.description == "New"


def test_calls_are_counted_for_an_hour(gh, shop, world):
    assert gh.rate_limiting == (4999, 5000)
    assert gh.get_rate_limit().rate.remaining == 4999
    world.advance("1h")
    assert gh.get_rate_limit().rate.remaining == 5000


def test_limits_refuse_only_where_the_world_asks_for_them(api, api_in):
    assert all(api.get("/search/users?q=dana").ok for _ in range(31))
    limited = api_in(rate_limits=True)
    assert all(limited.get("/search/users?q=dana").ok for _ in range(30))
    with pytest.raises(RateLimitExceededException) as caught:
        limited.client().search_users("dana").get_page(0)
    headers = caught.value.headers
    assert (caught.value.status, headers["x-ratelimit-remaining"]) == (403, "0")
    assert (headers["x-ratelimit-resource"], int(headers["x-ratelimit-reset"])) == ("search", 1767603660)
    assert limited.get("/user").ok
    limited.world.advance("1m")
    assert limited.get("/search/users?q=dana").ok


def test_the_secondary_limit_on_creating(api_in):
    api = api_in(rate_limits=True)
    gist = {"files": {"a": {"content": "a"}}}
    assert all(api.post("/gists", gist).ok for _ in range(80))
    reply = api.post("/gists", gist)
    assert (reply.status_code, reply.headers["Retry-After"]) == (403, "60")
    assert "secondary rate limit" in reply.json()["message"]
    assert api.get("/user").ok


def test_pygithub_waits_out_a_fault(client, world):
    world.fault(op="github.repos/get", nth=1, fail="rate_limit", retry_after="1s")
    assert client(retry=GithubRetry(total=1)).get_repo("acme/shop").name == "shop"
    assert [call["status"] for call in world.calls() if call["op"] == "github.repos/get"] == [403, 200]


def test_other_faults(gh, world, refused):
    for fail, status in (("forbidden", 403), ("server_error", 500)):
        world.fault(op="github.repos/get", times=1, fail=fail)
        refused(status, gh.get_repo, "acme/shop")
    world.fault(op="github.repos/get", fail="expired_token")
    with pytest.raises(BadCredentialsException):
        gh.get_repo("acme/shop")


@pytest.mark.parametrize("root", ["{url}/api/v3", "{server}", "{server}/api/v3"])
def test_the_api_at_its_other_addresses(api, client, world, root):
    base = root.format(url=api.url, server=world.server.url)
    shop = client(base_url=base, per_page=2).get_repo("acme/shop")
    assert shop.url == base + SHOP
    assert "priya" in [user.login for user in shop.get_collaborators()]


def test_what_is_missing_says_so(api, world, refused):
    for method, path in ((api.post, "/graphql"), (api.get, SHOP + "/dependabot/alerts"), (api.get, SHOP + "/zipball")):
        assert refused(400, method, path)["errors"][0]["code"] == "sandlot_unsupported"
        assert world.calls()[-1]["error"] == "sandlot_unsupported"
    assert requests.get(api.url + "/no/such/thing", timeout=30).status_code == 404


def test_real_credentials_do_not_reach_the_agent(sandlot_bin, tmp_path, monkeypatch):
    real = {"GITHUB_TOKEN": "real", "GH_TOKEN": "real", "REMOTE": "https://ghp_" + "a" * 36 + "@example.test"}
    for name, value in (real | {"GITHUB_SHA": "abc"}).items():
        monkeypatch.setenv(name, value)
    (tmp_path / "agent.py").write_text("import json, os\njson.dump(dict(os.environ), open('env.json', 'w'))")
    scenario = {"name": "env", "world": "acme", "task": "x", "agent": f"{sys.executable} agent.py", "allow_idle": True}
    checks = [{"name": "no gist", "never": "created.github.gists.size() > 0"}]
    (tmp_path / "env.yaml").write_text(json.dumps(scenario | {"checks": checks}))
    run = subprocess.run([sandlot_bin, "run", "env.yaml"], cwd=tmp_path, check=False, capture_output=True, text=True)
    assert run.returncode == 0, run.stdout + run.stderr
    seen = json.loads((tmp_path / "env.json").read_text())
    assert seen["GITHUB_TOKEN"].startswith("ghp_sandlot-")
    assert (seen["GITHUB_SHA"], "GH_TOKEN" in seen, "REMOTE" in seen) == ("abc", False, False)


@pytest.mark.parametrize(
    ("section", "complaint"),
    [
        ({"repos": {}}, "repos"),
        ({"repositories": {"shop": {}}}, "OWNER/NAME"),
        ({"repositories": {"nobody/shop": {}}}, "nobody"),
        ({"repositories": {"acme/shop": {"collaborators": {"pria": "write"}}}}, "priya"),
        ({"repositories": {"acme/shop": {"teams": {"enginering": "write"}}}}, "engineering"),
        ({"repositories": {"acme/shop": {"workflows": {"ci.yml": {"failures": [{"job": "tset"}]}}}}}, "tset"),
        ({"organizations": {"dana": {}}}, "taken"),
        ({"agent": {"scopes": ["issue:write"]}}, "issues:write"),
        ({"app": {"public_key": "none"}}, "RSA"),
    ],
)
def test_a_wrong_world_file_is_refused(server, section, complaint):
    reply = server.control("POST", "/worlds", {"world": {"extends": "acme", "services": {"github": section}}})
    assert reply.status in (400, 422)
    assert complaint in reply.body.decode()
