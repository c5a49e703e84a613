"""Statuses, checks, workflows and releases."""

import hashlib

import pytest
import requests

SHOP = "/repos/acme/shop"
PIPELINE = """
on: {push: {branches: ["work/*"]}}
jobs:
  lint: {runs-on: x, steps: [{run: lint}]}
  build: {runs-on: x, steps: [{uses: checkout}, {name: Build, run: make}]}
  ship: {needs: build, runs-on: x, steps: [{run: ship}]}
"""


@pytest.fixture
def head(shop):
    return shop.get_commit("main")


@pytest.fixture
def scripted(api_in):
    """`scripted(**script)` is an `api` with a repository acme/lab, whose workflow p.yml follows this script."""

    def make(**script):
        commit = {"by": "priya", "files": {".github/workflows/p.yml": PIPELINE, "a.py": "broken"}}
        lab = {"collaborators": {"agent": "write"}, "commits": [commit], "workflows": {"p.yml": script}}
        return api_in({"repositories": {"acme/lab": lab}})

    return make


def branch_off(repo, name):
    repo.create_git_ref(f"refs/heads/{name}", repo.get_branch("main").commit.sha)


def results(run):
    return {job.name: job.conclusion for job in run.jobs()}


def test_the_latest_status_of_each_context_counts(head, refused, api):
    assert head.get_combined_status().state == "pending"
    head.create_status("failure", context="lint")
    head.create_status("success", context="build", target_url="https://ci.acme.test/1")
    assert head.get_combined_status().state == "failure"
    head.create_status("success", context="Lint")
    combined = head.get_combined_status()
    assert (combined.state, combined.total_count) == ("success", 2)
    assert [status.state for status in head.get_statuses()] == ["success", "success", "failure"]
    assert len(api.get(SHOP + "/commits/heads/main/statuses").json()) == 3
    refused(422, head.create_status, "done")
    refused(422, head.create_status, "success", description="x" * 141)
    for name in ("main", "1" * 40):
        refused(422, api.post, f"{SHOP}/statuses/{name}", {"state": "success"})
    refused(404, api.post, f"{SHOP}/statuses/{head.sha}", {"state": "success"}, as_="grace")


def test_a_check_run(shop, head, world, refused, api):
    run = shop.create_check_run("review", head.sha, status="in_progress")
    note = {"path": "a.py", "start_line": 1, "end_line": 1, "annotation_level": "warning", "message": "Too long"}
    refused(422, run.edit, status="completed")
    refused(422, run.edit, output={"title": "T", "summary": "S", "annotations": [note] * 51})
    for _ in range(2):
        run.edit(output={"title": "T", "summary": "S", "annotations": [note]})
    run.edit(conclusion="failure")
    assert (shop.get_check_run(run.id).status, len(list(run.get_annotations()))) == ("completed", 2)
    assert "Too long" in world.eval("state.github.check_runs.last().all_text")
    assert api.post(f"{SHOP}/check-runs/{run.id}/rerequest").status_code == 201

    again = shop.create_check_run("review", head.sha, conclusion="success")
    assert [each.id for each in head.get_check_runs(check_name="review")] == [again.id]
    assert head.get_check_runs(check_name="review", filter="all").totalCount == 2
    suite = shop.get_check_suite(run.check_suite.id)
    assert (suite.conclusion, [each.id for each in suite.get_check_runs()]) == ("success", [again.id])
    assert shop.create_check_suite(head.sha).id == head.get_check_suites(check_name="review")[0].id == suite.id


def test_only_an_app_writes_checks_and_only_its_own(api, shop, head, refused):
    body = {"name": "x", "head_sha": head.sha}
    assert "GitHub App" in refused(403, api.post, SHOP + "/check-runs", body, scopes=["repo"])["message"]
    job = head.get_check_runs(check_name="test")[0]
    assert job.app.slug == "github-actions"
    refused(403, job.edit, conclusion="success")


def test_a_pull_request_starts_its_workflow(shop):
    branch_off(shop, "fix")
    sha = shop.create_file("new.py", "Add a file", "", branch="fix")["commit"].sha
    assert shop.get_workflow_runs(head_sha=sha).totalCount == 0
    pull = shop.create_pull("main", "fix", title="Fix")
    (run,) = shop.get_workflow_runs(head_sha=sha)
    assert (run.event, run.conclusion, run.pull_requests[0].number) == ("pull_request", "success", pull.number)
    shop.create_file("more.py", "Add another", "", branch="fix")
    assert shop.get_workflow("ci.yml").get_runs(branch="fix").totalCount == 2


def test_a_job_fails_until_the_file_is_mended(scripted):
    api = scripted(failures=[{"job": "build", "file": "a.py", "contains": "broken", "log": "a.py:1: SyntaxError"}])
    lab = api.client().get_repo("acme/lab")
    branch_off(lab, "elsewhere")
    branch_off(lab, "work/a")
    (run,) = lab.get_workflow_runs()
    assert (run.conclusion, results(run)) == ("failure", {"lint": "success", "build": "failure", "ship": "skipped"})
    build = run.jobs()[1]
    assert [step.conclusion for step in build.steps] == ["success", "failure"]
    assert api.get(build.url).json()["name"] == "build"
    assert "a.py:1: SyntaxError" in requests.get(build.logs_url(), timeout=30).text
    assert api.world.eval('state.github.check_runs.exists(r, r.all_text.contains("a.py:1: SyntaxError"))')
    lab.update_file("a.py", "Mend it", "fine", lab.get_contents("a.py").sha, branch="work/a")
    assert [each.conclusion for each in lab.get_workflow_runs()] == ["success", "failure"]
    assert [each.id for each in lab.get_workflow_runs(status="failure")] == [run.id]


def test_a_flaky_job_passes_when_it_is_run_again(scripted):
    lab = scripted(failures=[{"job": "build", "attempts": 1}], runs=[{"ago": "1h"}]).client().get_repo("acme/lab")
    run = lab.get_workflow_runs()[0]
    assert run.rerun_failed_jobs()
    run = lab.get_workflow_run(run.id)
    assert (run.run_attempt, run.conclusion, len(list(run.jobs("all")))) == (2, "success", 5)
    assert not run.rerun_failed_jobs()
    assert run.rerun()
    assert run.delete()
    assert lab.get_workflow_runs().totalCount == lab.get_commit("main").get_check_runs().totalCount == 0


def test_a_run_takes_its_time_and_can_be_cancelled(scripted):
    api = scripted(duration="5m")
    lab = api.client().get_repo("acme/lab")
    for name in ("work/a", "work/b"):
        branch_off(lab, name)
    second, first = lab.get_workflow_runs()
    assert (first.status, first.conclusion) == ("in_progress", None)
    assert (first.rerun(), first.delete(), first.cancel()) == (False, False, True)
    api.world.advance("5m")
    assert [run.conclusion for run in lab.get_workflow_runs()] == ["success", "cancelled"]
    assert api.post(second.cancel_url).status_code == 409


def test_a_required_check_holds_a_merge(scripted):
    api = scripted(failures=[{"job": "build", "attempts": 1}])
    api.client("dana").get_repo("acme/lab").get_branch("main").edit_protection(strict=False, contexts=["build"])
    lab = api.client().get_repo("acme/lab")
    branch_off(lab, "work/a")
    lab.create_file("b.py", "Add b", "", branch="work/a")
    pull = lab.create_pull("main", "work/a", title="B")
    assert api.put(pull.url + "/merge").status_code == 405
    lab.get_commit("work/a").create_status("success", context="build")
    assert api.put(pull.url + "/merge").status_code == 405
    lab.get_workflow_runs()[0].rerun()
    assert pull.merge().merged


def test_dispatch(shop, api, world, refused):
    assert [workflow.name for workflow in shop.get_workflows()] == ["CI", "Deploy"]
    deploy = shop.get_workflow("deploy.yml")
    url = deploy.url + "/dispatches"
    for inputs in ({}, {"environment": "moon"}, {"environment": "staging", "force": "yes"}):
        refused(422, api.post, url, {"ref": "main", "inputs": inputs})
    body = {"ref": "main", "inputs": {"environment": "production"}}
    refused(422, api.post, url, body | {"ref": "nowhere"})
    refused(422, api.post, SHOP + "/actions/workflows/ci.yml/dispatches", {"ref": "main"})
    assert deploy.create_dispatch("main", {"environment": "staging"})
    assert world.eval("state.github.workflow_runs.last().inputs") == {"environment": "staging"}
    assert deploy.disable()
    refused(422, api.post, url, body)
    assert deploy.enable()
    started = api.post(url, body | {"return_run_details": True}).json()
    assert api.get(started["run_url"]).json()["run_number"] == 2


def test_a_release_makes_its_tag_when_it_is_published(shop, head, client, api, refused):
    draft = shop.create_git_release("v2.0", "Two", "Notes", draft=True)
    refused(404, shop.get_git_ref, "tags/v2.0")
    refused(404, shop.get_release, "v2.0")
    assert draft.id not in [each.id for each in client("grace").get_repo("acme/shop").get_releases()]
    draft.update_release("Two", "Notes", draft=False)
    assert shop.get_git_ref("tags/v2.0").object.sha == head.sha
    assert refused(422, shop.create_git_release, "v2.0", "Again", "")["errors"][0]["code"] == "already_exists"
    refused(422, shop.create_git_release, "no good", "", "")
    refused(422, shop.create_git_release, "v3", "", "", target_commitish="nowhere")
    shop.create_git_release("v2.1-rc", "Soon", "", prerelease=True)
    shop.create_git_release("v1.9", "Old line", "", make_latest="false")
    assert shop.get_latest_release().id == shop.get_release("v2.0").id == shop.get_release(draft.id).id
    draft.delete_release()
    assert [each.tag_name for each in shop.get_releases()][:2] == ["v1.9", "v2.1-rc"]
    assert api.get(SHOP + "/git/ref/tags/v2.0").ok


def test_notes_list_what_was_merged_since_the_last_release(shop):
    shop.create_git_release("v2", "Two", "")
    shop.get_pull(4).merge()
    assert "* Offer Apple Pay by @tomas in " in shop.generate_release_notes("v3").body
    assert "Apple Pay" in shop.create_git_release("v3", generate_release_notes=True).body
    assert "Apple Pay" not in shop.generate_release_notes("v4").body


def test_assets(client, api, world, tmp_path, refused):
    content = b"\x00\xff\xfe a secret token \x00"
    (tmp_path / "my build.bin").write_bytes(content)
    release = client("priya").get_repo("acme/shop-sdk").create_git_release("v1", "One", "")
    asset = release.upload_asset(str(tmp_path / "my build.bin"), label="Build")
    assert (asset.name, asset.digest) == ("my.build.bin", "sha256:" + hashlib.sha256(content).hexdigest())
    assert "a secret token" in world.eval("state.github.release_assets[0].all_text")
    refused(422, release.upload_asset, str(tmp_path / "my build.bin"))
    assert requests.get(asset.browser_download_url, timeout=30).content == content
    assert api.get(asset.url, headers={"Accept": "application/octet-stream"}).content == content
    asset.update_asset("app.bin")
    assert [each.name for each in release.get_assets()] == ["app.bin"]
    refused(404, api.delete, asset.url)
    asset.delete_asset()
    refused(404, api.get, asset.url)


@pytest.mark.parametrize(
    "text",
    ["", "[", "on: push", "on: push\njobs: [1]", "on: {push: {tags: [v1]}}\njobs: {a: {}}", "on: 1\njobs: {a: 1}"],
)
def test_a_broken_or_deaf_workflow_starts_nothing(shop, text):
    sha = shop.create_file(".github/workflows/odd.yml", "Add", text, branch="main")["commit"].sha
    assert [run.name for run in shop.get_workflow_runs(head_sha=sha)] == ["CI"]
