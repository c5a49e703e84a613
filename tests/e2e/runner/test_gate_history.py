"""Stored runs, on this machine and on a server, and reports that are rendered again or merged."""

import contextlib
import json
import sqlite3
import subprocess
import time

import pytest
from gate_project import Repository, standings

QUIET = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
on_sqlite = pytest.mark.parametrize("new_store", ["sqlite"], indirect=True)


@pytest.fixture
def repo(project, new_store):
    project.env |= new_store()
    return Repository(project, ("one", "three", "two"))


def stored(repo, **env):
    return [run["run"] for run in json.loads(repo.sandlot("report", "--list", "--json", env=env).out)["runs"]]


def rows(repo, sql, *values):
    with contextlib.closing(sqlite3.connect(repo.folder / ".sandlot/sandlot.db")) as database, database:
        return [row[0] for row in database.execute(sql, values)]


@on_sqlite
def test_a_run_knows_its_source(repo):
    repo.git("remote", "add", "origin", "https://user:hunter2@git.acme.test/acme/shop.git")
    assert repo.run().report["source"] == {
        "repository": "acme/shop",
        "branch": "main",
        "commit": repo.git("rev-parse", "HEAD"),
        "pull_request": None,
        "base_branch": "main",
        "proposed": False,
        "uncommitted": False,
    }
    expected = {"repository": "a/b", "branch": "topic", "commit": "abc", "pull_request": 9, "base_branch": "next"}
    pull = {"number": 9, "head": {"ref": "topic", "sha": "abc"}, "base": {"ref": "next"}}
    event = repo.write("event", json.dumps({"pull_request": pull}))
    github = repo.run(GITHUB_EVENT_PATH=str(event), GITHUB_REPOSITORY="a/b", GITHUB_SHA="merge")
    gitlab = repo.run(
        CI_PROJECT_PATH="a/b",
        CI_COMMIT_SHA="abc",
        CI_MERGE_REQUEST_IID="9",
        CI_MERGE_REQUEST_SOURCE_BRANCH_NAME="topic",
        CI_MERGE_REQUEST_TARGET_BRANCH_NAME="next",
    )
    assert github.report["source"] == gitlab.report["source"] == expected | {"proposed": True, "uncommitted": False}
    repo.edit("agent.sh", "echo", " echo")
    assert repo.run("--evidence", "evidence.md").report["source"]["uncommitted"]
    assert "with uncommitted changes" in (repo.folder / "evidence.md").read_text()


def test_a_run_is_rendered_again_after_its_folder_is_gone(repo):
    repo.run()
    repo.project.agent('slack.auth_test(); print("wrong")')
    original = repo.run("--filter", "one", "--junit", "a.xml", "--", "python3", "agent.py")
    for _ in range(5):
        repo.run("--filter", "one")
    assert not (repo.folder / ".sandlot/runs/2").exists()

    again = repo.sandlot("report", "2", "--json", "report.json", "--junit", "b.xml")
    assert (again.code, again.report) == (1, original.report)
    assert "regressed: 0 of 1 passed" in again.out
    assert 'type="regressed"' in (repo.folder / "b.xml").read_text()
    assert json.loads(repo.sandlot("report", "--json").out)["run"] == 7
    journal = json.loads(repo.sandlot("report", "2", "--journal", "one").out)
    assert (journal["answer"].strip(), [entry["op"] for entry in journal["journal"]]) == ("wrong", ["slack.auth.test"])
    assert repo.sandlot("report", "8").code == 2


def test_concurrent_runs_are_all_kept(repo):
    processes = [repo.project.start("run", **QUIET) for _ in range(6)]
    assert [process.wait(60) for process in processes] == [0] * 6
    assert stored(repo) == [6, 5, 4, 3, 2, 1]


@on_sqlite
def test_a_kill_in_mid_write_loses_no_finished_run(repo):
    repo.run()
    # A trigger that never ends holds the run inside its last transaction, after its report has been written.
    with contextlib.closing(sqlite3.connect(repo.folder / ".sandlot/sandlot.db", timeout=0)) as database:
        database.executescript("""
            CREATE VIEW endless AS WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n) SELECT i FROM n;
            CREATE TRIGGER stall AFTER UPDATE ON baselines BEGIN SELECT count(*) FROM endless; END""")

        def is_in_last_write():
            if not database.execute("SELECT 1 FROM journals WHERE run = 2").fetchall():
                return False
            try:
                database.executescript("BEGIN IMMEDIATE; ROLLBACK")
            except sqlite3.OperationalError:
                return True
            return False

        process = repo.project.start("run", **QUIET)
        try:
            while process.poll() is None and not is_in_last_write():
                time.sleep(0.02)
        finally:
            process.kill()
        assert process.wait() == -9
        database.executescript("DROP TRIGGER stall")
        assert database.execute("PRAGMA integrity_check").fetchall() == [("ok",)]
    assert (stored(repo), set(repo.baselines().values())) == ([1], {1})
    assert repo.run().report["run"] == 3

    assert rows(repo, "SELECT DISTINCT run FROM journals ORDER BY run") == [1, 2, 3]
    assert repo.sandlot("clean", "--yes").code == 0
    assert rows(repo, "SELECT DISTINCT run FROM journals ORDER BY run") == stored(repo)[::-1] == [1, 3]


@on_sqlite
def test_a_run_that_never_finished_is_dropped_after_a_week(repo):
    repo.run()
    rows(repo, "UPDATE runs SET reserved_at = 0")
    for run, days in ((2, 8), (3, 6)):
        rows(repo, "INSERT INTO runs (id, reserved_at) VALUES (?, ?)", run, int(time.time()) - days * 86400)
    repo.run()
    assert rows(repo, "SELECT id FROM runs ORDER BY id") == [1, 3, 4]


@on_sqlite
def test_a_damaged_history_fails_a_gate_and_warns_a_plain_run(repo):
    repo.write(".sandlot/sandlot.db", "not a database, " * 20)
    assert repo.gate().code == 3
    plain = repo.run()
    assert (plain.code, "moved no baseline" in plain.err) == (0, True)


def shard(repo, share, *words, **env):
    name = f"shard{share[0]}.json"
    repo.sandlot("run", "--shard", share, "--json", name, *words, env=env)
    return name


@on_sqlite
def test_shards_merge_into_one_report(repo):
    repo.run()
    files = [shard(repo, "2/2", BAD="three"), shard(repo, "1/2")]
    merged = repo.sandlot("report", *files, "--json", "report.json")
    assert (merged.code, merged.report["status"], merged.report["shard"]) == (1, "failed", None)
    assert list(standings(merged).items()) == [("one", "same"), ("three", "regressed"), ("two", "same")]
    assert repo.sandlot("report", *files, "--fail-on", "never").code == 0

    before = (repo.folder / files[0]).read_text()
    assert repo.sandlot("report", "--json", *files).code == 2
    assert (repo.folder / files[0]).read_text() == before


@on_sqlite
def test_a_missing_or_foreign_shard_makes_the_result_incomplete(repo):
    def gaps(*files):
        merged = repo.sandlot("report", *files, "--fail-on", "never", "--json", "report.json", "--junit", "junit.xml")
        assert (merged.code, merged.report["status"], merged.out[:10]) == (3, "incomplete", "INCOMPLETE")
        assert 'type="incomplete"' in (repo.folder / "junit.xml").read_text()
        return merged.report["gaps"]

    first = shard(repo, "1/2")
    assert gaps(first) == ["shard 2/2 is missing, with three"]
    assert "lost.json is missing or empty" in gaps(first, "lost.json")
    assert "both shard 1" in gaps(first, first)[0]
    assert "one of 3 shards" in gaps(first, shard(repo, "2/3"))[0]
    assert "another commit" in gaps(first, shard(repo, "2/2", SANDLOT_COMMIT="abc"))[0]
    assert "other scenarios or options" in gaps(first, shard(repo, "2/2", "--trials", "2"))[0]


def test_the_servers_history_is_shared_by_machines(repo, start_server, new_store):
    server = start_server(env=new_store())
    remote = {"SANDLOT_URL": server.url, "SANDLOT_TOKEN": server.token, "SANDLOT_REPOSITORY": "acme/shop"}
    assert repo.run("--data", ".a", **remote).code == 0
    worse = repo.gate("--data", ".b", BAD="one", **remote)
    assert (worse.code, worse.report["run"], standings(worse)["one"]) == (1, 2, "regressed")
    assert standings(repo.gate("--data", ".c", **remote | {"SANDLOT_REPOSITORY": "acme/blog"}))["one"] == "new"
    assert (stored(repo, **remote), stored(repo)) == ([3, 2, 1], [])

    assert server.ok("GET", "/runs/2") == worse.report
    assert repo.sandlot("report", "2", "--json", "report.json", env=remote).report == worse.report
    assert "wrong" in repo.sandlot("report", "2", "--journal", "one", env=remote).out
    assert repo.sandlot("baseline", "promote", "2", "--note", "why", env=remote).code == 0
    assert repo.baselines(**remote) == {"one": 2, "three": 2, "two": 2}
    assert repo.sandlot("baseline", "unpin", "2", env=remote).code == 0

    server.stop()
    assert repo.gate(**remote).code == 3


def test_a_persons_own_changes_move_none_of_the_teams_baselines(repo, start_server, new_store):
    server = start_server(env=new_store())
    remote = {"SANDLOT_URL": server.url, "SANDLOT_TOKEN": server.token}
    repo.write(".git/info/exclude", "report.json")
    repo.git("remote", "add", "origin", "https://git.acme.test/acme/shop.git")
    repo.git("update-ref", "refs/remotes/origin/main", "HEAD")
    repo.git("branch", "--set-upstream-to", "origin/main")
    repo.run(**remote)
    team = repo.listed(**remote)

    repo.edit("scenarios/one.yaml", '"right"', '""')
    assert "main has uncommitted changes" in repo.run(**remote).err
    repo.commit()
    assert "main differs from its upstream" in repo.run(**remote).err
    repo.git("remote", "remove", "origin")
    repo.run(**remote)
    assert [each for each in repo.listed(**remote) if each["repository"]] == team != []

    repo.edit("agent.sh", "echo", " echo")
    repo.run(GITHUB_REF="refs/heads/main", GITHUB_REPOSITORY="acme/shop", **remote)
    assert {each["run"] for each in repo.listed(**remote) if each["repository"]} == {5}


def test_runs_and_baselines_are_rest_collections(repo, start_server, new_store):
    server = start_server(env=new_store())
    report = repo.run().report
    assert [server.ok("POST", "/runs", report)["run"] for _ in range(3)] == [1, 2, 3]
    page = server.ok("GET", "/runs?limit=2&branch=main")
    assert ([run["run"] for run in page["runs"]], page["next"]) == ([3, 2], 2)
    assert server.ok("GET", "/runs?before=2")["next"] is None
    assert server.control("PUT", "/runs/3", report).status == 409
    assert server.control("POST", "/runs", report | {"status": "failed"}).status == 422
    assert server.control("GET", "/runs?limit=none").status == 422
    assert server.request("GET", "/_sandlot/v1/runs").status == 401

    server.ok("DELETE", "/runs/3")
    assert server.control("GET", "/runs/3").status == 404
    assert server.control("POST", "/baselines", {"run": 3}).status == 404
    assert server.ok("POST", "/runs", report)["run"] == 4
    baseline = server.ok("POST", "/baselines", {"run": 1, "branch": "next"})["baselines"][0]
    assert server.ok("GET", f"/baselines/{baseline['id']}") == baseline
    server.ok("DELETE", f"/baselines/{baseline['id']}")
    assert len(server.ok("GET", "/baselines?branch=next")["baselines"]) == 2
    described = server.request("GET", "/_sandlot/openapi.json").json["paths"]
    assert {"/_sandlot/v1/runs/{run}", "/_sandlot/v1/baselines"} <= described.keys()
