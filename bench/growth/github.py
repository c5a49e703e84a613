"""GitHub with many issues, people, commits, files, pull requests and builds, each in a world of its own."""

from collections.abc import Iterator
from itertools import count
from typing import Any

from probes import CONSTANT, LINEAR, Api, Probe, Sandlot

USUAL = 300
SHOP = "/repos/acme/shop"
WORKFLOW = "on: [push, workflow_dispatch]\njobs: {lint: {steps: [{run: lint}]}, test: {steps: [{run: test}]}}\n"


def document(repositories: dict[str, Any], people: int = 3, teams: object = None) -> dict[str, Any]:
    organization = {"owners": ["agent"], "teams": teams or {}}
    return {
        "people": {f"p{n}": {"name": f"Person {n}", "email": f"p{n}@acme.test"} for n in range(people)},
        "services": {"github": {"organizations": {"acme": organization}, "repositories": repositories}},
    }


def reading(api: Api, what: str, growth: int, path: str) -> Probe:
    def read() -> None:
        reply = api.get(path)
        if not reply or (isinstance(reply, dict) and reply.get("total_count") == 0):
            raise RuntimeError(f"{path} found nothing")

    return Probe(what, growth, read)


def commit(api: Api, path: str, branch: str = "main") -> None:
    api.call("PUT", f"{SHOP}/contents/{path}", {"message": "Add", "content": "bmV3Cg==", "branch": branch})


def history(length: int, people: int = 3) -> list[object]:
    return [{"by": f"p{n % people}", "message": f"Step {n}", "files": {"log.txt": f"{n}\n"}} for n in range(length)]


def of_issues(sandlot: Sandlot, size: int) -> Iterator[Probe]:
    kinds = size // 10
    issues: list[Any] = [
        {
            "by": f"p{n % 3}",
            "title": f"Order {n} fails",
            "body": "Like #1",
            "labels": [f"area-{n % kinds}"],
            "milestone": f"v{n % kinds}",
            "comments": [{"by": "p1", "body": "Seen again"}] * (size if n == 0 else 1),
        }
        for n in range(size)
    ]
    shop = {
        "labels": {f"area-{n}": {} for n in range(kinds)},
        "milestones": {f"v{n}": {} for n in range(kinds)},
        "issues": issues,
    }
    seeded = document({"acme/shop": shop, "acme/small": {"issues": [{"by": "p0", "title": "Order 1 fails"}]}})
    yield Probe("seeding issues, comments and labels", LINEAR, sandlot.seeder(seeded))
    world = sandlot.world(seeded)
    api = world.service("github")
    yield reading(api, "an issue", CONSTANT, f"{SHOP}/issues/1")
    yield reading(api, "a page of issues", CONSTANT, f"{SHOP}/issues")
    # A numbered page is found, and the last one's number worked out, by counting.
    yield reading(api, "a late page of issues", LINEAR, f"{SHOP}/issues?page={size // 40}")
    yield reading(api, "issues by label", LINEAR, f"{SHOP}/issues?labels=area-1")
    yield reading(api, "issues by time of update", LINEAR, f"{SHOP}/issues?sort=updated")
    yield reading(api, "a page of comments", CONSTANT, f"{SHOP}/issues/1/comments")
    yield reading(api, "a page of a timeline", LINEAR, f"{SHOP}/issues/1/timeline")
    yield reading(api, "milestones by due date", LINEAR, f"{SHOP}/milestones")
    yield reading(api, "a search of issues and comments", LINEAR, "/search/issues?q=seen+again")
    yield reading(api, "a search of a small repository", CONSTANT, "/search/issues?q=order+repo:acme/small")
    new = {"title": "Again", "body": "See #1", "labels": ["area-1"], "milestone": 1, "assignees": ["p1"]}
    yield Probe("opening an issue", CONSTANT, lambda: api.post(f"{SHOP}/issues", new))
    yield Probe("a comment", CONSTANT, lambda: api.post(f"{SHOP}/issues/1/comments", {"body": "Hello @p1"}))
    yield Probe("a check for leaks, among issues", LINEAR, lambda: world.control.post("/eval", {"expr": "leaks"}))
    world.delete()


def of_people(sandlot: Sandlot, size: int) -> Iterator[Probe]:
    teams = {f"t{n}": {"members": [f"p{n * 10 + m}" for m in range(10)]} for n in range(size // 10)}
    shop = {"teams": {"t0": "write"}, "commits": history(size, size)}
    seeded = document({"acme/shop": shop}, size, teams)
    yield Probe("seeding people, teams and commits", LINEAR, sandlot.seeder(seeded))
    world = sandlot.world(seeded)
    api = world.service("github")
    yield reading(world.service("github", "p11"), "a repository, for a team's member", CONSTANT, SHOP)
    yield reading(api, "a page of commits", CONSTANT, f"{SHOP}/commits")
    yield reading(api, "commits by author", LINEAR, f"{SHOP}/commits?author=p1")
    yield reading(api, "commits by path", LINEAR, f"{SHOP}/commits?path=log.txt")
    yield reading(api, "a search of commits", LINEAR, "/search/commits?q=step+author:p1")
    yield reading(api, "contributors", LINEAR, f"{SHOP}/contributors")
    yield reading(api, "collaborators", LINEAR, f"{SHOP}/collaborators")
    yield reading(api, "a team's members", CONSTANT, "/orgs/acme/teams/t1/members")
    yield reading(api, "a search of people", LINEAR, "/search/users?q=person")
    numbers = count()
    yield Probe("a commit, after many", CONSTANT, lambda: commit(api, f"new/{next(numbers)}"))
    world.delete()
    crowd = sandlot.world(document({"acme/shop": {}}, size // 5, dict(list(teams.items())[: size // 50])))
    crowd.service("github").post(f"{SHOP}/issues", {"title": "Order 4711 fails"})
    yield Probe("a check for leaks, among people", LINEAR, lambda: crowd.control.post("/eval", {"expr": "leaks"}))
    crowd.delete()


def of_files(sandlot: Sandlot, size: int) -> Iterator[Probe]:
    files = {f"src/{n // 100}/{n // 10 % 10}/f{n}.py": f"total = {n}\n" for n in range(size)}
    others: dict[str, Any] = {f"acme/r{n}": {} for n in range(size // 10)}
    seeded = document({"acme/shop": {"files": files}} | others)
    yield Probe("seeding files and repositories", LINEAR, sandlot.seeder(seeded))
    world = sandlot.world(seeded)
    api = world.service("github")
    yield reading(api, "a file", CONSTANT, f"{SHOP}/contents/src/0/0/f1.py")
    yield reading(api, "a whole tree", LINEAR, f"{SHOP}/git/trees/main?recursive=1")
    yield reading(api, "a search of code", LINEAR, "/search/code?q=total")
    yield reading(api, "repositories by age", LINEAR, "/orgs/acme/repos")
    numbers = count()
    yield Probe("a commit, among many files", CONSTANT, lambda: commit(api, f"src/0/new/{next(numbers)}"))
    sha = api.get(f"{SHOP}/branches/main")["commit"]["sha"]
    yield Probe(
        "a branch, among many files",
        CONSTANT,
        lambda: api.post(f"{SHOP}/git/refs", {"ref": f"refs/heads/b{next(numbers)}", "sha": sha}),
    )
    world.delete()


def of_pulls(sandlot: Sandlot, size: int) -> Iterator[Probe]:
    names = [f"b{n}" for n in range(size // 5)]
    review = {"by": "p1", "event": "APPROVE"}
    shop = {
        "commits": history(len(names)),
        "branches": {name: {"files": {f"{name}.txt": "new\n"}} for name in names},
        "pull_requests": [{"by": "p0", "title": name, "head": name, "reviews": [review]} for name in names],
    }
    seeded = document({"acme/shop": shop})
    yield Probe("seeding branches and pull requests", LINEAR, sandlot.seeder(seeded))
    world = sandlot.world(seeded)
    api = world.service("github")
    head = api.get(f"{SHOP}/pulls/1")["head"]["sha"]
    first = api.get(f"{SHOP}/commits/main~{len(names) - 1}")["sha"]
    yield reading(api, "a pull request", CONSTANT, f"{SHOP}/pulls/1")
    yield reading(api, "a page of pull requests", CONSTANT, f"{SHOP}/pulls")
    yield reading(api, "a page of branches", CONSTANT, f"{SHOP}/branches")
    yield reading(api, "a branch's pull request", CONSTANT, f"{SHOP}/pulls?head=acme:b1")
    yield reading(api, "the branches at a commit", CONSTANT, f"{SHOP}/commits/{head}/branches-where-head")
    yield Probe("the pull requests of an old commit", LINEAR, lambda: api.get(f"{SHOP}/commits/{first}/pulls"))
    yield Probe("a status", CONSTANT, lambda: api.post(f"{SHOP}/statuses/{head}", {"state": "success"}))
    numbers = count()
    yield Probe("a push to a pull request", CONSTANT, lambda: commit(api, f"new/{next(numbers)}", "b0"))
    yield Probe("a push below all pull requests", LINEAR, lambda: commit(api, f"main/{next(numbers)}"))
    world.delete()


def of_an_old_pull(sandlot: Sandlot, size: int) -> Iterator[Probe]:
    shop = {
        "commits": history(size),
        "branches": {"old": {"from": f"main~{size - 1}", "files": {"old.txt": "new\n"}}},
        "pull_requests": [{"by": "p0", "title": "Old", "head": "old"}],
    }
    world = sandlot.world(document({"acme/shop": shop}))
    api = world.service("github")
    yield reading(api, "a pull request that is far behind", CONSTANT, f"{SHOP}/pulls/1")
    review = {"event": "COMMENT", "comments": [{"path": "old.txt", "line": 1, "body": "Why?"}]}
    yield Probe("a review of it", CONSTANT, lambda: api.post(f"{SHOP}/pulls/1/reviews", review))
    numbers = count()
    yield Probe("a push to its base", CONSTANT, lambda: commit(api, f"new/{next(numbers)}"))
    world.delete()


def of_builds(sandlot: Sandlot, size: int) -> Iterator[Probe]:
    tags = [f"v{n}" for n in range(size // 5)]
    shop = {
        "files": {".github/workflows/ci.yml": WORKFLOW},
        "workflows": {"ci.yml": {"runs": [{"by": "p0"} for _ in tags]}},
        "tags": dict.fromkeys(tags, "main"),
        "releases": {tag: {"by": "p0"} for tag in tags},
    }
    seeded = document({"acme/shop": shop})
    yield Probe("seeding runs and releases", LINEAR, sandlot.seeder(seeded))
    world = sandlot.world(seeded)
    api = world.service("github")
    run = api.get(f"{SHOP}/actions/runs")["workflow_runs"][0]["id"]
    yield reading(api, "a page of runs", CONSTANT, f"{SHOP}/actions/runs")
    yield reading(api, "a run's jobs", CONSTANT, f"{SHOP}/actions/runs/{run}/jobs")
    yield reading(api, "a commit's suites with a check", LINEAR, f"{SHOP}/commits/main/check-suites?check_name=test")
    yield reading(api, "a page of releases", CONSTANT, f"{SHOP}/releases")
    yield Probe("a run", CONSTANT, lambda: api.post(f"{SHOP}/actions/workflows/ci.yml/dispatches", {"ref": "main"}))
    world.delete()


def probes(sandlot: Sandlot, size: int) -> Iterator[Probe]:
    for family in (of_issues, of_people, of_files, of_pulls, of_an_old_pull, of_builds):
        yield from family(sandlot, size)
