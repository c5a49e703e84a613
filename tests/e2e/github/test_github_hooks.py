"""A repository's webhooks, which are records, and what the world's app is sent."""

import hashlib
import hmac
import http.server
import json
import queue

import pytest
from background import serving, until

HOOKS = "/repos/acme/shop/hooks"
ISSUES = "/repos/acme/shop/issues"

# The samples have these, and an issue that is no pull request lacks them.
ABSENT = {"draft", "pull_request"}


class App(http.server.ThreadingHTTPServer):
    """Takes deliveries on loopback, and answers each with `status`."""

    class Handler(http.server.BaseHTTPRequestHandler):
        def do_POST(self):
            body = self.rfile.read(int(self.headers["Content-Length"]))
            self.server.received.put((self.path, self.headers, body))
            self.send_response_only(self.server.status)
            self.end_headers()

    def __init__(self):
        super().__init__(("127.0.0.1", 0), self.Handler)
        self.received = queue.Queue()
        self.status = 200
        self.url = f"http://127.0.0.1:{self.server_port}/github"

    def attach(self, world):
        world.post("/receiver", {"service": "github", "url": self.url})

    def drain(self, world):
        """Each delivery so far, as its type, payload and headers."""
        until(lambda: world.get("/receiver?service=github")["unacknowledged"] == 0)
        deliveries = []
        while not self.received.empty():
            path, headers, body = self.received.get()
            signature = hmac.new(world.env["GITHUB_WEBHOOK_SECRET"].encode(), body, hashlib.sha256).hexdigest()
            assert (path, headers["X-Hub-Signature-256"]) == ("/github", f"sha256={signature}")
            payload = json.loads(body)
            action = f".{payload['action']}" if "action" in payload else ""
            deliveries.append((headers["X-GitHub-Event"] + action, payload, headers))
        return deliveries


@pytest.fixture
def app():
    with serving(App()) as server:
        yield server


def types(deliveries):
    return [delivery[0] for delivery in deliveries]


def assert_like_samples(deliveries, reference_dir):
    """Each payload, and each object in it, has what all of GitHub's samples of that event have."""
    compared, missing = 0, set()
    for name, payload, _ in deliveries:
        event, _, action = name.partition(".")
        files = (reference_dir / "vendor/github/webhooks" / event).glob(f"{action}*.json")
        samples = [json.loads(file.read_text()) for file in files]
        if not samples:
            continue
        compared += 1
        for key in set.intersection(*map(set, samples)):
            if key not in payload:
                missing.add(f"{name}: {key}")
            elif key != "changes" and payload[key] and all(isinstance(sample[key], dict) for sample in samples):
                common = set.intersection(*(set(sample[key]) for sample in samples))
                missing |= {f"{name}: {key}.{member}" for member in common - ABSENT - set(payload[key])}
    assert not missing, sorted(missing)
    assert compared > len(deliveries) / 2


def test_issue_events_in_order(app, world, shop, reference_dir):
    app.attach(world)
    issue = shop.create_issue("Slow", labels=["new"], assignees=["omar"], milestone=shop.get_milestone(1))
    comment = issue.create_comment("First")
    comment.edit("Second")
    comment.delete()
    issue.edit(title="Slower", labels=[], assignees=[], milestone=None, state="closed")
    issue.lock("spam")
    shop.get_milestone(1).edit("Spring release", state="closed")
    deliveries = app.drain(world)
    assert types(deliveries) == [
        *("issues.opened", "label.created", "issues.labeled", "issues.assigned", "issues.milestoned"),
        *("issue_comment.created", "issue_comment.edited", "issue_comment.deleted"),
        *("issues.edited", "issues.unlabeled", "issues.unassigned", "issues.demilestoned", "issues.closed"),
        *("issues.locked", "milestone.closed"),
    ]
    payloads = {name: payload for name, payload, _ in deliveries}
    opened, edited = payloads["issues.opened"], payloads["issue_comment.edited"]
    assert (opened["issue"]["title"], opened["issue"]["url"], opened["sender"]["login"]) == ("Slow", issue.url, "agent")
    assert (edited["changes"]["body"]["from"], edited["comment"]["body"]) == ("First", "Second")
    assert len({headers["X-GitHub-Delivery"] for *_, headers in deliveries}) == len(deliveries)
    assert_like_samples(deliveries, reference_dir)


def test_the_app_hears_only_of_the_repositories_that_it_is_installed_on(app, world, client):
    app.attach(world)
    for name in ("infra", "shop"):
        client("dana").get_repo(f"acme/{name}").create_issue("Slow")
    assert [payload["repository"]["name"] for _, payload, _ in app.drain(world)] == ["shop"]


def test_events_of_code_and_pull_requests(app, api, shop, client, reference_dir):
    app.attach(api.world)
    branch = shop.create_git_ref("refs/heads/fix", shop.get_branch("main").commit.sha)
    shop.create_file("a.txt", "Add a", "a\n", branch="fix")
    pull = shop.create_pull("main", "fix", title="Fix", body="Fixes #3")
    head = shop.create_file("b.txt", "Add b", "b\n", branch="fix")["commit"].sha
    pull.add_to_labels("bug")
    pull.create_issue_comment("Ready")
    pull.create_review_request(["priya"])
    theirs = client("priya").get_repo("acme/shop").get_pull(pull.number)
    theirs.create_review(event="APPROVE", comments=[{"path": "a.txt", "line": 1, "body": "Neat"}])
    pull.merge()
    branch.delete()
    deliveries = app.drain(api.world)
    payloads = {name: payload for name, payload, _ in deliveries}
    assert set(payloads) >= {
        *("create", "push", "delete", "issue_comment.created", "issues.closed"),
        *(f"pull_request.{action}" for action in ("opened", "synchronize", "labeled", "review_requested", "closed")),
        *("pull_request_review.submitted", "pull_request_review_comment.created"),
    }
    assert payloads["pull_request.synchronize"]["pull_request"]["head"]["sha"] == head
    created, first, _, _, deleted = (payload for name, payload, _ in deliveries if name == "push")
    assert (created["commits"], created["head_commit"]["added"]) == ([], ["shop/checkout.py", "test_checkout.py"])
    assert (first["commits"], first["head_commit"]["added"]) == ([first["head_commit"]], ["a.txt"])
    assert (deleted["commits"], deleted["head_commit"]) == ([], None)
    assert payloads["pull_request.closed"]["pull_request"]["merged"] is True
    assert payloads["pull_request_review.submitted"]["review"]["state"] == "approved"
    assert payloads["issue_comment.created"]["issue"]["pull_request"]["url"] == pull.url
    assert_like_samples(deliveries, reference_dir)


def test_events_of_checks_and_releases(app, api, shop, reference_dir):
    app.attach(api.world)
    commit = shop.get_commit("main")
    commit.create_status("success", context="lint")
    shop.create_check_run("audit", commit.sha, status="completed", conclusion="failure")
    shop.create_git_release("v9.0.0", "Nine", "Notes")
    deliveries = app.drain(api.world)
    payloads = {name: payload for name, payload, _ in deliveries}
    assert (payloads["status"]["sha"], payloads["status"]["context"]) == (commit.sha, "lint")
    assert [branch["name"] for branch in payloads["status"]["branches"]] == ["main"]
    assert payloads["check_run.completed"]["check_run"]["conclusion"] == "failure"
    assert payloads["release.published"]["release"]["tag_name"] == "v9.0.0"
    assert_like_samples(deliveries, reference_dir)


def test_an_app_on_all_repositories_hears_of_a_new_one(app, api_in, reference_dir):
    api = api_in({"app": {"repositories": None}})
    app.attach(api.world)
    assert api.post("/orgs/acme/repos", {"name": "tools"}).ok
    deliveries = app.drain(api.world)
    assert types(deliveries) == ["repository.created"]
    assert_like_samples(deliveries, reference_dir)


def test_events_of_repositories(app, api, gh, shop, client, reference_dir):
    app.attach(api.world)
    gh.get_organization("acme").create_repo("tools")
    shop.create_fork()
    gh.get_user().add_to_starred(shop)
    admin = client("priya").get_repo("acme/shop")
    admin.add_to_collaborators("grace")
    admin.edit(name="store", description="New", private=False, archived=True)
    deliveries = app.drain(api.world)
    assert types(deliveries) == [
        *("fork", "star.created", "member.added"),
        *(f"repository.{action}" for action in ("renamed", "edited", "publicized", "archived")),
    ]
    payloads = {name: payload for name, payload, _ in deliveries}
    assert payloads["fork"]["forkee"]["full_name"] == "agent/shop"
    assert payloads["repository.renamed"]["changes"] == {"repository": {"name": {"from": "shop"}}}
    assert_like_samples(deliveries, reference_dir)


def test_a_refused_or_idle_call_sends_nothing(app, api, refused):
    app.attach(api.world)
    refused(422, api.post, ISSUES, {"title": "t", "labels": ["bug"], "milestone": 9})
    assert api.patch(f"{ISSUES}/3", {"state": "open", "labels": ["bug", "checkout"]}).ok
    assert app.drain(api.world) == []


def test_a_worlds_file_chooses_the_events_and_the_url(app, api_in, server):
    api = api_in({"webhook": {"url": app.url, "events": ["issue_comment", "issues.closed"]}})
    for _ in range(2):
        api.post(f"{ISSUES}/3/comments", {"body": "Same"})
    api.patch(f"{ISSUES}/3", {"title": "New", "state": "closed"})
    assert types(app.drain(api.world)) == ["issue_comment.created", "issue_comment.created", "issues.closed"]
    world = {"extends": "acme", "services": {"github": {"webhook": {"events": ["isues"]}}}}
    assert b"did you mean" in server.control("POST", "/worlds", {"world": world}).body


def test_a_failed_delivery_is_journaled_and_not_retried(app, api):
    app.attach(api.world)
    app.status = 500
    api.post(ISSUES, {"title": "t"})
    assert types(app.drain(api.world)) == ["issues.opened"]
    assert api.world.calls()[-1]["error"] == "invalid_response"
    api.world.advance("1d")
    assert app.drain(api.world) == []


def test_a_fault_delivers_an_event_twice(app, api):
    app.attach(api.world)
    api.world.fault(op="github.event.issues.opened", fail="duplicate")
    api.post(ISSUES, {"title": "t"})
    first, second = (headers["X-GitHub-Delivery"] for *_, headers in app.drain(api.world))
    assert first == second


def test_a_repositorys_hooks_are_records_whose_urls_get_nothing(app, api, client, refused):
    shop = client("priya").get_repo("acme/shop")
    config = {"url": app.url + "/other", "content_type": "json", "secret": "s3cret"}
    refused(404, api.post, HOOKS, {"config": config})
    hook = shop.create_hook("web", config, ["issues"])
    assert hook.config == config | {"secret": "********", "insecure_ssl": "0"}
    refused(422, shop.create_hook, "web", config, ["issues", "push"])
    refused(422, shop.create_hook, "web", {})
    hook.edit("web", {"url": config["url"]}, add_events=["push"])
    assert (shop.get_hook(hook.id).events, "secret" in hook.config) == (["issues", "push"], False)
    api.patch(f"{hook.url}/config", {"insecure_ssl": 1}, as_="priya")
    assert api.get(f"{hook.url}/config", as_="priya").json()["insecure_ssl"] == "1"
    app.attach(api.world)
    hook.ping()
    shop.create_issue("t")
    assert types(app.drain(api.world)) == ["ping", "issues.opened"]
    hook.delete()
    assert list(shop.get_hooks()) == []
