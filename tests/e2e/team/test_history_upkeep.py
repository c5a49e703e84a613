"""A history that is migrated, imported into PostgreSQL, shared by projects and pruned."""

import contextlib
import json
import sqlite3
import time

import pytest
from background import until
from histories import Relay, Suite
from keyholders import description, new_key

SCHEMA_3 = """
CREATE TABLE specs (id TEXT PRIMARY KEY, registered_at TEXT NOT NULL, summary TEXT NOT NULL, document TEXT NOT NULL);
CREATE TABLE runs (id INTEGER PRIMARY KEY AUTOINCREMENT, suite TEXT, branch TEXT, summary TEXT, report TEXT,
                   reserved_at INTEGER);
CREATE INDEX unfinished_runs ON runs (reserved_at) WHERE summary IS NULL;
CREATE TABLE journals (run INTEGER NOT NULL REFERENCES runs ON DELETE CASCADE, scenario TEXT NOT NULL,
                       trial INTEGER NOT NULL, document TEXT NOT NULL, UNIQUE (run, scenario, trial));
CREATE TABLE baselines (id INTEGER PRIMARY KEY AUTOINCREMENT, repository TEXT NOT NULL, suite TEXT NOT NULL,
                        branch TEXT NOT NULL, scenario TEXT NOT NULL, document TEXT NOT NULL,
                        UNIQUE (suite, branch, repository, scenario));
PRAGMA user_version = 3;
"""


@pytest.fixture
def suite(tmp_path):
    """With two descriptions, a passed run, a failed one and a pin, in SQLite."""
    made = Suite(tmp_path / "suite")
    for title in ("Zebra", "Ant"):
        (made.folder / "api.json").write_text(json.dumps(description(title)))
        made.json("spec", "register", "api.json")
    assert [made.run().returncode, made.run(ANSWER="wrong").returncode] == [0, 1]
    made.json("baseline", "promote", "2", "--branch", "next", "--note", "Why not")
    return made


def everything(suite, *words, **env):
    def ask(*question):
        return suite.json(*question, *words, **env)

    runs = ask("report", "--list")
    ids = [str(each["run"]) for each in runs["runs"]]
    reports = [json.loads(suite.sandlot("report", run, *words, "--json", **env).stdout) for run in ids]
    journals = [json.loads(suite.sandlot("report", run, "--journal", "one", *words, **env).stdout) for run in ids]
    return {"runs": runs, "reports": reports, "journals": journals} | ask("spec", "list") | ask("baseline", "list")


def in_sqlite(folder, script):
    with contextlib.closing(sqlite3.connect(folder / "sandlot.db")) as database:
        database.executescript(script)


def test_a_file_from_before_projects_is_migrated_whole(suite):
    before = everything(suite)
    assert [len(before[key]) for key in ("reports", "specs", "baselines")] == [2, 2, 2]
    old = suite.folder / "old"
    old.mkdir()
    in_sqlite(
        old,
        f"""{SCHEMA_3}
        ATTACH '{suite.folder}/.sandlot/sandlot.db' AS new;
        INSERT INTO main.specs SELECT id, registered_at, summary, document FROM new.specs ORDER BY place;
        INSERT INTO main.runs SELECT id, suite, branch, summary, report, iif(id > 1, reserved_at, NULL) FROM new.runs;
        INSERT INTO main.journals SELECT run, scenario, trial, document FROM new.journals;
        INSERT INTO main.baselines SELECT id, repository, suite, branch, scenario, document FROM new.baselines;
        UPDATE main.sqlite_sequence SET seq = 40;""",
    )
    assert everything(suite, "--data", old) == before
    assert suite.run("--data", old, SANDLOT_BRANCH="other").report["run"] == 41
    assert suite.json("baseline", "list", "--branch", "other", "--data", old)["baselines"][0]["id"] == 41


def test_an_import_keeps_everything_and_can_be_repeated(suite, database_url, start_server):
    store = {"SANDLOT_DATABASE_URL": database_url}
    key = suite.json("keys", "create", "ci", "--role", "ci")
    before = everything(suite)
    (result,) = suite.json("database", "import", **store)["projects"]
    assert (result["project"], result["tables"]["runs"]) == ("default", {"copied": 2, "kept": 0})
    assert everything(suite, **store) == everything(suite) == before

    server = start_server(env=store)
    as_ci = {"SANDLOT_URL": server.url, "SANDLOT_TOKEN": key["key"]}
    worse = suite.run("--data", "elsewhere", ANSWER="wrong", **as_ci).report
    assert (worse["run"], worse["scenarios"][0]["baseline"]) == (3, "regressed")
    server.ok("DELETE", "/runs/2")
    server.ok("DELETE", f"/keys/{key['id']}")
    later = everything(suite, **store)
    assert "imported before" in suite.sandlot("database", "import", **store).stdout
    assert everything(suite, **store) == later
    assert suite.sandlot("report", "--list", **as_ci).returncode == 2


def test_an_import_that_is_cut_off_is_whole_or_nothing(suite, postgres, database_url):
    store = {"SANDLOT_DATABASE_URL": database_url}
    suite.json("spec", "list", **store)
    postgres.sql(database_url, "ALTER TABLE baselines ADD CONSTRAINT stop CHECK (id < 2)")
    assert suite.sandlot("database", "import", **store).returncode == 3
    assert (suite.runs(**store), suite.json("spec", "list", **store)["specs"]) == ([], [])
    postgres.sql(database_url, "ALTER TABLE baselines DROP CONSTRAINT stop")

    with contextlib.closing(Relay(database_url)) as relay:
        relay.lose_commit_of = b"INSERT INTO baselines"
        assert suite.sandlot("database", "import", SANDLOT_DATABASE_URL=relay.url).returncode == 3
    assert suite.sandlot("database", "import", **store).returncode == 0
    assert everything(suite, **store) == everything(suite)


def test_an_import_overwrites_nothing(suite, database_url, start_server):
    store = {"SANDLOT_DATABASE_URL": database_url}
    assert suite.sandlot("database", "import").returncode == 2
    assert suite.sandlot("database", "import", "--data", "nowhere", **store).returncode == 2
    assert suite.sandlot("database", "import", "--project", "No good", **store).returncode == 2
    suite.run("--data", "theirs", **store)
    theirs = everything(suite, **store)
    refused = suite.sandlot("database", "import", **store)
    assert (refused.returncode, "--project NAME" in refused.stderr) == (2, True)

    suite.json("database", "import", "--project", "shop", **store)
    assert everything(suite, **store) == theirs
    server = start_server(env=store)
    assert everything(suite, SANDLOT_URL=server.url, SANDLOT_TOKEN=server.token, SANDLOT_PROJECT="shop") == everything(
        suite
    )


def test_projects_share_nothing(suite, start_server, new_store):
    server = start_server(env=new_store())
    shop, blog = (new_key(server, project, "admin").control for project in ("shop", "blog"))
    good, bad = everything(suite)["reports"][::-1]
    spec = shop("POST", "/specs", description("Notes")).json["spec_id"]
    journals = {"journals": [{"scenario": "one", "trial": 1, "document": "{}"}]}
    assert shop("POST", "/run-ids", {}).json["run"] == 1
    assert (blog("POST", "/runs/1/journals", journals).status, blog("PUT", "/runs/1", bad).status) == (404, 404)
    assert (shop("POST", "/runs/1/journals", journals).status, shop("PUT", "/runs/1", good).status) == (204, 200)
    assert shop("POST", "/baselines", {"run": 1}).status == 201
    paths = ["/runs/1", "/baselines/1", f"/specs/{spec}", f"/specs/{spec}/document", "/runs/1/journals?scenario=one"]
    theirs = [shop("GET", path).json for path in paths]

    assert [blog("GET", f"/{name}").json[name] for name in ("runs", "baselines", "specs")] == [[], [], []]
    assert {blog("GET", path).status for path in paths} | {blog("DELETE", path).status for path in paths[:3]} == {404}
    assert blog("POST", "/baselines", {"run": 1}).status == 404
    world = {"world": {"services": {"api": {"spec_id": spec}}}}
    assert (shop("POST", "/worlds", world).status, blog("POST", "/worlds", world).status) == (201, 422)

    assert blog("POST", "/runs", bad).json["run"] == 1
    assert blog("GET", "/baselines/1").json["status"] == "fail"
    assert blog("POST", "/runs/1/unpin", {}).json["baselines"] == []
    assert blog("POST", "/specs", description("Notes")).json["spec_id"] == spec
    assert {blog("DELETE", path).status for path in paths[:3]} == {204}
    assert [shop("GET", path).json for path in paths] == theirs


def test_old_runs_go_unless_a_baseline_needs_them(tmp_path, start_server, new_store, postgres):
    suite, store = Suite(tmp_path / "suite"), new_store()
    data = suite.folder / ".sandlot"

    def age(days, condition):
        script = f"UPDATE runs SET reserved_at = {int(time.time()) - days * 86400} WHERE {condition}"
        return postgres.sql(store["SANDLOT_DATABASE_URL"], script) if store else in_sqlite(data, script)

    suite.run("--trials", "3", **store)  # Where the baseline was measured
    for answer in ("right", "wrong", "right", "wrong", "wrong"):  # The fourth run is the baseline's
        suite.run(ANSWER=answer, **store)
    suite.json("baseline", "promote", "3", "--branch", "next", **store)
    first = start_server(data=data, env=store)
    report = first.ok("GET", "/runs/6")
    shop = new_key(first, "shop")
    for _ in range(60):
        shop.ok("POST", "/runs", report | {"source": report["source"] | {"proposed": True}})
    age(31, "TRUE")
    age(29, "id = 6 AND project = 'default'")
    held = suite.json("baseline", "list", **store)

    start_server(data=data, env=store | {"SANDLOT_HISTORY_DAYS": "30"})
    until(lambda: not shop.ok("GET", "/runs")["runs"] and len(suite.runs(**store)) <= 4)
    assert (suite.runs(**store), suite.json("baseline", "list", **store)) == ([6, 4, 3, 1], held)
    assert first.control("GET", "/runs/2/journals?scenario=one").status == 404

    suite.json("baseline", "unpin", "3", **store)
    assert suite.json("database", "prune", "--days", "1", **store) == {"deleted": 1}
    assert suite.run(**store).report["run"] == 7
    assert suite.sandlot("database", "prune", **store).returncode == 2
    assert "SANDLOT_HISTORY_DAYS" in suite.sandlot("serve", "--port", "0", SANDLOT_HISTORY_DAYS="0").stderr
