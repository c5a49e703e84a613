"""PyGithub and plain HTTP, pointed at a fresh world. Every reply is held to GitHub's description."""

import functools

import pytest
import requests
from github import Auth, Github, GithubException
from github_audit import AUDIT


@pytest.fixture(autouse=True)
def audited():
    with AUDIT.watch():
        yield


class Api:
    """`api.post(PATH, JSON, as_=PERSON, scopes=[...], params=…, headers=…)`, and so on, give a `requests.Response`."""

    def __init__(self, world):
        self.world = world
        self.url = world.env["GITHUB_API_URL"]
        for method in ("get", "post", "put", "patch", "delete"):
            setattr(self, method, functools.partial(self.request, method))

    def request(self, method, path, json=None, *, as_=None, scopes=None, headers=None, **options):
        token = self.world.token(as_, scopes, service="github")
        url = path if path.startswith(self.world.server.url) else self.url + path
        headers = {"Authorization": f"Bearer {token}"} | (headers or {})
        return requests.request(method, url, json=json, headers=headers, timeout=30, **options)

    def client(self, actor=None, scopes=None, **options):
        defaults = {
            "auth": Auth.Token(self.world.token(actor, scopes, service="github")),
            "base_url": self.url,
            "retry": None,
            "seconds_between_requests": None,
            "seconds_between_writes": None,
        }
        return Github(**(defaults | options))


@pytest.fixture
def worlds():
    """Those that the test has an `Api` for."""
    return []


@pytest.fixture
def api(world, worlds):
    worlds.append(world)
    return Api(world)


@pytest.fixture
def api_in(make_world, worlds):
    """`api_in(SECTION, **keys)` is the `api` of an acme with more under `github`, and more keys at the top."""

    def make(section=None, **keys):
        worlds.append(make_world({"extends": "acme", "services": {"github": section or {}}} | keys))
        return Api(worlds[-1])

    return make


@pytest.fixture
def client(api):
    """`client(PERSON, scopes=[...])` is PyGithub as a person, or as the agent with other scopes."""
    return api.client


@pytest.fixture
def gh(client):
    return client()


@pytest.fixture
def shop(gh):
    return gh.get_repo("acme/shop")


@pytest.fixture
def refused(worlds):
    """`refused(STATUS, method, …)` requires that status and no change to any record, and returns the error's body.

    The method is one of PyGithub's or of `api`.
    """

    def count_writes():
        assert worlds
        return [world.eval("journal.filter(entry, entry.changes.size() > 0).size()") for world in worlds]

    def check(status, method, /, *positional, **args):
        before = count_writes()
        try:
            response = method(*positional, **args)
        except GithubException as error:
            found, body = error.status, error.data
        else:
            assert isinstance(response, requests.Response), "the call succeeded"
            found, body = response.status_code, response.json() if response.content else None
        assert found == status, body
        assert count_writes() == before
        return body

    return check
