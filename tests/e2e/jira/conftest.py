"""The `jira` package and plain HTTP, pointed at a fresh world. Every reply is held to Jira's description."""

import functools

import pytest
import requests
from jira import JIRA, JIRAError
from jira_audit import AUDIT


@pytest.fixture(autouse=True)
def audited():
    with AUDIT.watch():
        yield


class Api:
    """`api.post(PATH, JSON, as_=PERSON, scopes=[...], params=…, headers=…)`, and so on, give a `requests.Response`.

    A path that does not start with "/" is below /rest/api/3/.
    """

    def __init__(self, world):
        self.world = world
        self.url = world.env["JIRA_URL"]
        for method in ("get", "post", "put", "delete"):
            setattr(self, method, functools.partial(self.request, method))

    @functools.cached_property
    def users(self):
        return {user["handle"]: user for user in self.world.state()["jira"]["users"]}

    def id_of(self, handle):
        return self.users[handle]["accountId"]

    def login(self, actor=None, scopes=None):
        email = self.users[actor]["emailAddress"] if actor else self.world.env["JIRA_EMAIL"]
        return email, self.world.token(actor, scopes, service="jira")

    def request(self, method, path, json=None, *, as_=None, scopes=None, **options):
        if not path.startswith(self.world.server.url):
            path = self.url + (path if path.startswith("/") else f"/rest/api/3/{path}")
        options.setdefault("auth", self.login(as_, scopes))
        return requests.request(method, path, json=json, timeout=30, **options)

    def ok(self, method, path, json=None, **options):
        """Requires success, and returns the JSON if there is any."""
        response = self.request(method, path, json, **options)
        assert response.ok, (response.status_code, response.text)
        return response.json() if response.content else None

    def client(self, actor=None, version=2, **options):
        defaults = {"basic_auth": self.login(actor), "options": {"rest_api_version": str(version)}, "max_retries": 0}
        return JIRA(self.url, **(defaults | options))


@pytest.fixture
def api(world):
    return Api(world)


@pytest.fixture
def api_in(make_world):
    """`api_in(SECTION, **keys)` is the `api` of an acme with more under `jira`, and more keys at the top."""
    return lambda section=None, **keys: Api(make_world({"extends": "acme", "services": {"jira": section or {}}} | keys))


@pytest.fixture
def jira(api):
    """The agent's client, with its default API version: 2."""
    return api.client()


@pytest.fixture
def jira3(api):
    return api.client(version=3)


@pytest.fixture
def refused(world):
    """`refused(STATUS, method, …)` requires that status and no change to any record, and returns the error's body.

    The method is one of a client's or of `api`. `in_=WORLD` is for another world than the usual one.
    """

    def check(status, method, /, *positional, in_=world, **args):
        before = in_.state()
        try:
            response = method(*positional, **args)
        except JIRAError as error:
            response = error.response
        assert isinstance(response, requests.Response), "the call succeeded"
        assert response.status_code == status, response.text
        assert in_.state() == before
        return response.json()

    return check
