"""Who may call what. The routes come from the server's own table, so a new one is covered as soon as it exists."""

import dataclasses
import json
import re
import urllib.parse

import pytest
from keyholders import SMALL, description, new_key, store_run

ROLES = ["read-only", "ci", "admin"]
MARK = "alpha-only"
# Every other route that is not a GET must take more than a read-only key.
HARMLESS = {"evaluate", "tryCheck", "searchRecords", "searchCalls", "signIn", "signOut"}
SAMPLES = {"string": MARK, "integer": 1, "array": [], "object": {}, "boolean": True}


@dataclasses.dataclass
class Route:
    method: str
    path: str
    operation: dict

    def __str__(self):
        return f"{self.method} {self.path}"

    @property
    def role(self):
        return self.operation["x-sandlot-role"]

    def body(self, owner):
        """With every key that is required, so that the request gets as far as its handler."""
        if self.operation["operationId"] == "finishRun":
            return owner.report
        content = self.operation.get("requestBody", {}).get("content")
        schema = content["application/json"]["schema"] if content else {}
        return {key: SAMPLES[schema["properties"][key].get("type", "string")] for key in schema.get("required", [])}

    def call(self, server, owner, headers):
        """At the owner's resources."""
        required = [each for each in self.operation["parameters"] if each["in"] == "query" and each["required"]]
        values = {each["name"]: owner.ids.get(each["name"], SAMPLES[each["schema"]["type"]]) for each in required}
        query = urllib.parse.urlencode(values)
        body = json.dumps(self.body(owner)) if self.method in ("POST", "PUT") else None
        return server.request(self.method, f"{self.path.format(**owner.ids)}?{query}", body, headers)


class Owner:
    """The project alpha, with one of everything."""

    def __init__(self, server, folder, **world_options):
        self.admin = new_key(server, "alpha", "admin", MARK)
        spec = self.admin.ok("POST", "/specs", description(MARK))["spec_id"]
        services = SMALL["services"] | {"notes": {"spec_id": spec}}
        self.world = self.admin.new_world(SMALL | {"services": services}, **world_options)
        assert self.world.slack("chat.postMessage", channel="#launch", text=MARK)["ok"]
        store_run(self.admin, folder, MARK)
        (baseline,) = self.admin.ok("GET", "/baselines")["baselines"]
        self.report = self.admin.ok("GET", f"/runs/{baseline['run']}")
        journal = self.admin.ok("GET", f"/runs/{baseline['run']}/journals?scenario={MARK}")
        part = re.search("[0-9a-f]{64}", json.dumps(journal.get("world")))
        # What stands for a parameter of that name, in a path or a query.
        self.ids = {
            "hash": part and part[0],
            "id": self.world.id,
            "name": "activity",
            "spec_id": spec,
            "run": baseline["run"],
            "baseline": baseline["id"],
            "key": new_key(server, "alpha", "ci", MARK).entry["id"],
        }

    def holdings(self):
        lists = [self.admin.ok("GET", path) for path in ("/worlds", "/specs", "/runs", "/baselines", "/keys")]
        return [*lists, self.world.digest(), self.world.get("/receiver")]


def bearer(key):
    return {"Authorization": f"Bearer {key}"}


@pytest.fixture
def server(team_server):
    return team_server()


@pytest.fixture
def owner(server, tmp_path):
    return Owner(server, tmp_path)


@pytest.fixture
def routes(server):
    """Those that delete come last, and that of the world last of all."""
    paths = server.request("GET", "/_sandlot/openapi.json").json["paths"]
    found = [Route(method.upper(), path, each) for path, methods in paths.items() for method, each in methods.items()]
    assert len(found) > 40
    return sorted(found, key=lambda route: (route.method == "DELETE", -len(route.path)))


def statuses_but(wanted, routes, server, owner, headers):
    statuses = {str(route): route.call(server, owner, headers).status for route in routes}
    return {route: status for route, status in statuses.items() if status != wanted}


def test_each_route_refuses_whoever_has_no_key(server, owner, routes):
    revoked = new_key(server, "alpha", "admin")
    cookie = revoked.control("POST", "/session").headers["Set-Cookie"].split(";")[0]
    owner.admin.ok("DELETE", f"/keys/{revoked.entry['id']}")
    before = owner.holdings()
    strangers = {
        "no key": {},
        "an empty key": bearer(""),
        "the agent's token": bearer(owner.world.token()),
        "the token for MCP": bearer(owner.world.info["mcp"]["token"]),
        "a revoked key": bearer(revoked.token),
        "a revoked key's session": {"Cookie": cookie, "X-Sandlot-Request": "1"},
        "part of a key": bearer(owner.admin.token[:-1]),
        "a key's id": bearer(owner.admin.entry["id"]),
    }
    for who, headers in strangers.items():
        assert statuses_but(401, routes, server, owner, headers) == {}, who
    assert owner.holdings() == before


@pytest.mark.parametrize("role", ROLES)
def test_each_route_takes_its_role_and_no_lower_one(server, owner, routes, role):
    headers = bearer(new_key(server, "alpha", role).token)
    above = [route for route in routes if ROLES.index(route.role) > ROLES.index(role)]
    before = owner.holdings()
    assert statuses_but(403, above, server, owner, headers) == {}
    assert owner.holdings() == before
    statuses = {str(route): route.call(server, owner, headers).status for route in routes if route not in above}
    assert {route: status for route, status in statuses.items() if status in (401, 403) or status >= 500} == {}


def test_the_roles_fit_what_the_routes_do(routes):
    for route in routes:
        assert route.role == "admin" or not route.path.startswith("/_sandlot/v1/keys"), route
        assert route.role != "read-only" or route.method == "GET" or route.operation["operationId"] in HARMLESS, route


def test_a_read_only_key_changes_nothing_and_gets_no_credential(server, owner, routes):
    world = owner.world
    credentials = [world.token(), world.info["mcp"]["token"], world.env["SLACK_SIGNING_SECRET"]]
    credentials.append(re.search("~([0-9a-f]{32})/", world.url())[1])
    world.slack("chat.postMessage", channel="#launch", text=" ".join([*credentials, world.url()]))
    headers = bearer(new_key(server, "alpha", "read-only").token)
    before = owner.holdings()
    replies = {str(route): route.call(server, owner, headers) for route in routes}
    assert owner.holdings() == before
    assert set(replies["GET /_sandlot/v1/worlds/{id}"].json["services"]["slack"]) == {"url"}
    assert MARK.encode() in replies["GET /_sandlot/v1/worlds/{id}/state"].body
    # Every token of the world has this in it, whomever it is for.
    for secret in [*credentials, world.id.encode().hex(), "sandlot_key_"]:
        assert [route for route, reply in replies.items() if secret.encode() in reply.body] == []


@pytest.mark.parametrize("stores", ["local", "shared"])
@pytest.mark.parametrize("world_options", [{}, {"name": "staging"}], ids=["generated", "named"])
def test_to_another_project_nothing_of_the_first_exists(request, team_server, routes, tmp_path, world_options, stores):
    fixture = request.getfixturevalue
    urls = {"REDIS_URL": fixture("redis").url, "DATABASE_URL": fixture("database_url")} if stores == "shared" else {}
    server = team_server(**urls)
    owner = Owner(server, tmp_path, **world_options)
    headers = bearer(new_key(server, "beta", "admin").token)
    before = owner.holdings()

    assert statuses_but(403, routes, server, owner, headers | {"Sandlot-Project": "alpha"}) == {}

    empty = team_server()
    empty_headers = bearer(new_key(empty, "beta", "admin").token)
    aimed = [route for route in routes if "{" in route.path]
    answers = {}
    for route in aimed:
        reply, expected = route.call(server, owner, headers), route.call(empty, owner, empty_headers)
        assert (reply.status, reply.body) == (expected.status, expected.body), route
        assert reply.status == 404 or reply.json == {"baselines": []}, route
        answers[str(route)] = reply.body

    for route in routes:
        if route.method == "GET" and route not in aimed:
            text = route.call(server, owner, headers).body.decode()
            known = [MARK, "alpha", *(owner.ids[each] for each in ("id", "spec_id", "key"))]
            assert [each for each in known if each in text] == [], route

    beta = new_key(server, "beta")
    assert beta.control("POST", "/baselines", {"run": owner.ids["run"], "branch": "main"}).status == 404
    # The first project's world keeps this description in the server's memory.
    borrowed = beta.control("POST", "/worlds", {"world": {"services": {"notes": {"spec_id": owner.ids["spec_id"]}}}})
    assert borrowed.status == 422
    assert owner.holdings() == before

    # The same requests do find something for its owner.
    for route in aimed:
        assert route.call(server, owner, bearer(owner.admin.token)).body != answers[str(route)], route
