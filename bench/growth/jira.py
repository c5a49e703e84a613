"""Jira with many issues and all that comes with them, and then with many people and projects."""

from collections.abc import Iterator
from itertools import count
from typing import Any

from probes import CONSTANT, LINEAR, Api, Probe, Sandlot

USUAL = 200
API = "/rest/api/2"
AGILE = "/rest/agile/1.0"
LOGIN = "agent@sandlot.test"


def document(section: dict[str, Any], people: int = 3) -> dict[str, Any]:
    return {
        "people": {f"p{n}": {"name": f"Person {n}", "email": f"p{n}@acme.test"} for n in range(people)},
        "services": {"jira": {"users": {"agent": {"admin": True}}} | section},
    }


def reading(api: Api, what: str, growth: int, path: str, body: object = None) -> Probe:
    def read() -> None:
        reply = api.call("GET" if body is None else "POST", path, body)
        if not reply or (isinstance(reply, dict) and any(reply.get(key) in ([], 0) for key in ("issues", "total"))):
            raise RuntimeError(f"{path} found nothing")

    return Probe(what, growth, read)


def searching(api: Api, what: str, growth: int, jql: str, token: str | None = None) -> Probe:
    return reading(api, what, growth, f"{API}/search/jql", {"jql": jql, "fields": ["summary"], "nextPageToken": token})


def busy_site(size: int) -> dict[str, Any]:
    """ENG has an epic, a version, a component and a sprint for every 20 issues. OPS stays small."""
    groups = range(size // 20)
    issues: dict[str, Any] = {
        f"ENG-{n + 1}": {
            "summary": f"Order {n} fails",
            "labels": [f"area-{n // 20}"],
            "components": [f"part {n // 20}"],
            "fix_versions": [f"v{n // 20}"],
            "comments": [{"as": "p1", "text": "Seen again"}] * (size // 2 if n == 1 else n % 2),
        }
        | ({"parent": f"ENG-{n // 20 * 20 + 1}"} if n % 20 else {"type": "Epic", "links": {"relates to": "OPS-1"}})
        for n in range(size)
    }
    engineering = {
        "admins": ["agent"],
        "components": {f"part {n}": {} for n in groups},
        "versions": {f"v{n}": {} for n in groups},
        "issues": issues,
    }
    sprints = {f"Sprint {n}": {"issues": [f"ENG-{n * 20 + m}" for m in range(2, 12)]} for n in groups}
    return document(
        {
            "projects": {"ENG": engineering, "OPS": {"issues": [{"summary": "Rotate the keys"}]}},
            "boards": {"Engineering": {"project": "ENG", "sprints": sprints}, "Operations": {"project": "OPS"}},
        }
    )


def of_issues(sandlot: Sandlot, size: int) -> Iterator[Probe]:
    seeded = busy_site(size)
    yield Probe("seeding issues, versions and sprints", LINEAR, sandlot.seeder(seeded))
    world = sandlot.world(seeded)
    api = world.service("jira", login=LOGIN)
    yield reading(api, "an issue", CONSTANT, f"{API}/issue/ENG-4")
    yield reading(api, "a page of comments", CONSTANT, f"{API}/issue/ENG-2/comment")
    yield searching(api, "a page of issues", CONSTANT, "project = ENG")
    token = api.post(f"{API}/search/jql", {"jql": "project = ENG", "maxResults": size - 60})["nextPageToken"]
    yield searching(api, "a late page of issues", CONSTANT, "project = ENG", token)
    yield searching(api, "a small project by rank", CONSTANT, "project = OPS ORDER BY Rank")
    yield searching(api, "an epic's children", CONSTANT, "parent = ENG-1")
    yield searching(api, "a sorted search", LINEAR, "project = ENG ORDER BY priority, updated DESC")
    yield searching(api, "a search for text", LINEAR, 'text ~ "order 7"')
    yield searching(api, "a search of history and sprints", LINEAR, 'status was "To Do" AND sprint = "Sprint 0"')
    yield reading(api, "a count", LINEAR, f"{API}/search/approximate-count", {"jql": "sprint in futureSprints()"})
    yield reading(api, "labels", LINEAR, f"{API}/label")
    yield reading(api, "components with their counts", LINEAR, f"{API}/project/ENG/component?orderBy=issueCount")
    yield reading(api, "versions with their progress", LINEAR, f"{API}/project/ENG/versions?expand=issuesstatus")
    yield reading(api, "a backlog with its total", LINEAR, f"{AGILE}/board/1/backlog?fields=summary")
    yield reading(api, "a small board", CONSTANT, f"{AGILE}/board/2/issue?fields=summary")
    yield reading(api, "an open sprint's issues", CONSTANT, f"{AGILE}/sprint/1/issue?fields=summary")
    yield reading(api, "an epic's issues", CONSTANT, f"{AGILE}/epic/ENG-1/issue?fields=summary")
    yield reading(api, "a board's sprints", LINEAR, f"{AGILE}/board/1/sprint")
    yield from writes(api)
    yield Probe("a check for leaks, among issues", LINEAR, lambda: world.control.post("/eval", {"expr": "leaks"}))
    world.delete()


def writes(api: Api) -> Iterator[Probe]:
    numbers = count()
    fields = {"project": {"key": "ENG"}, "issuetype": {"name": "Bug"}, "summary": "Again"}
    new = {"fields": fields | {"fixVersions": [{"name": "v1"}], "components": [{"name": "part 1"}]}}
    version = api.get(f"{API}/project/ENG/versions")[0]["id"]
    jobs: list[tuple[str, str, str, Any]] = [
        ("creating an issue", "POST", f"{API}/issue", lambda _: new),
        ("a comment", "POST", f"{API}/issue/ENG-2/comment", lambda n: {"body": f"Try {n}"}),
        ("a worklog", "POST", f"{API}/issue/ENG-2/worklog", lambda _: {"timeSpent": "1h"}),
        ("an estimate", "PUT", f"{AGILE}/issue/ENG-2/estimation?boardId=1", lambda n: {"value": n}),
        ("a move to a sprint", "POST", f"{AGILE}/sprint/2/issue", lambda n: {"issues": [f"ENG-{n % 150 + 2}"]}),
        ("renaming a sprint", "POST", f"{AGILE}/sprint/9", lambda n: {"name": f"Try {n}"}),
        ("describing a version", "PUT", f"{API}/version/{version}", lambda n: {"description": f"Try {n}"}),
    ]
    for what, method, path, body in jobs:

        def write(method: str = method, path: str = path, body: Any = body) -> None:
            api.call(method, path, body(next(numbers)))

        yield Probe(what, CONSTANT, write)


def of_people(sandlot: Sandlot, size: int) -> Iterator[Probe]:
    handles = [f"p{n}" for n in range(size)]
    watched = {"summary": "The door code is 4711", "watchers": handles[1:]}
    private = {"members": ["staff", "agent"], "issues": [watched] + [{"summary": "Audit"}] * 20}
    sprints: dict[str, Any] = {f"Sprint {n}": {} for n in range(10)}
    section = {
        "groups": {"staff": handles[2:]},
        "projects": {"SEC": private},
        "boards": {"Security": {"project": "SEC", "sprints": sprints}},
    }
    seeded = document(section, size)
    yield Probe("seeding people and watchers", LINEAR, sandlot.seeder(seeded))
    world = sandlot.world(seeded)
    api = world.service("jira", login=LOGIN)
    yield reading(api, "a page of people", CONSTANT, f"{API}/users")
    yield reading(api, "a search of people", LINEAR, f"{API}/user/assignable/search?project=SEC&query=person")
    yield Probe("a comment, among people", CONSTANT, lambda: api.post(f"{API}/issue/SEC-1/comment", {"body": "Hi"}))
    notice = {"textBody": "Look", "to": {"watchers": True}}
    yield Probe("an email to all watchers", LINEAR, lambda: api.post(f"{API}/issue/SEC-1/notify", notice))
    account = api.get(f"{API}/user/search?query=p1@acme.test")[0]["accountId"]
    membership = f"{API}/group/user?groupname=staff"

    def join_and_leave() -> None:
        api.post(membership, {"accountId": account})
        api.call("DELETE", f"{membership}&accountId={account}")

    yield Probe("joining and leaving a group", LINEAR, join_and_leave)
    world.delete()


def of_projects(sandlot: Sandlot, size: int) -> Iterator[Probe]:
    keys = [f"P{n}" for n in range(size // 10)]
    seeded = document(
        {
            "projects": {
                key: {"issues": [{"summary": "Plan"}]} | ({"members": ["p1"]} if n % 2 else {})
                for n, key in enumerate(keys)
            },
            "boards": {key: {"project": key, "sprints": {"First": {}}} for key in keys},
        }
    )
    yield Probe("seeding projects and boards", LINEAR, sandlot.seeder(seeded))
    world = sandlot.world(seeded)
    api = world.service("jira", login=LOGIN)
    yield reading(api, "a search of projects", LINEAR, f"{API}/project/search?query=p")
    yield reading(api, "a project's boards", LINEAR, f"{AGILE}/board?projectKeyOrId=P0")
    yield searching(api, "one project of many", CONSTANT, "project = P0")
    numbers = count()
    yield Probe(
        "saving a filter",
        CONSTANT,
        lambda: api.post(f"{API}/filter", {"name": f"Mine {next(numbers)}", "jql": "priority = High"}),
    )
    world.delete()


def probes(sandlot: Sandlot, size: int) -> Iterator[Probe]:
    for family in (of_issues, of_people, of_projects):
        yield from family(sandlot, size)
