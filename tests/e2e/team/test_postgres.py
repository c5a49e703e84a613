"""What is particular to PostgreSQL. The tests of the stores themselves run on both databases, through `new_store`."""

import concurrent.futures
import contextlib
import itertools
import json
import random
import threading
import urllib.parse
from pathlib import Path

import pytest
from background import until
from histories import Relay, Suite, finished
from keyholders import contact, description, new_key
from postgres import PASSWORD


@pytest.fixture
def suite(tmp_path):
    return Suite(tmp_path / "suite")


@pytest.fixture
def store(database_url):
    return {"SANDLOT_DATABASE_URL": database_url}


@pytest.fixture
def relay(database_url):
    with contextlib.closing(Relay(database_url)) as between:
        yield between


def through(server):
    return contact(new_key(server, "default"))


def in_parallel(function, items):
    with concurrent.futures.ThreadPoolExecutor(12) as pool:
        return list(pool.map(function, items))


def test_libpq_is_loaded_only_when_it_is_asked_for(start_server, store):
    def has_libpq(server):
        server.ok("POST", "/specs", description("Notes"))
        return "libpq" in Path(f"/proc/{server.process.pid}/maps").read_text()

    assert not has_libpq(start_server())
    assert has_libpq(start_server(env=store))


def test_the_common_variable_counts_only_for_a_team_server(suite, start_server, postgres, database_url):
    common = {"DATABASE_URL": database_url}
    assert suite.run(**common).returncode == 0
    start_server(env=common).ok("POST", "/specs", description("Alone"))
    assert postgres.sql(database_url, "SELECT 1 FROM pg_namespace WHERE nspname = 'sandlot'") == []

    postgres.sql(database_url, "CREATE TABLE public.specs AS SELECT 'of an application' AS note")
    secrets = {"SANDLOT_TOKEN_SECRET": "0123456789abcdef" * 4}
    team = start_server("--team", env=common | secrets)
    spec = team.ok("POST", "/specs", description("Shared"))
    assert postgres.sql(database_url, "SELECT id FROM sandlot.specs") == [spec["spec_id"]]
    assert postgres.sql(database_url, "SELECT * FROM public.specs") == ["of an application"]
    assert not (team.data / "sandlot.db").exists()


@pytest.mark.parametrize(
    ("url", "status"),
    [
        ("postgresql://sandlot_user:hunter2hunter2@{place}", 3),
        ("postgresql://sandlot_user@{place}?password=hunter2hunter2", 3),
        ("postgresql://sandlot_user:hunter2%zz@{place}", 2),
        ("postgresql://sandlot_user:hunter2/hunter2@{place}", 2),
        ("postgresql://sandlot_user:12/hunter2@{place}", 2),
        ("postgresql://sandlot_user:hunter2@hunter2@{place}", 2),
        ("postgresql://sandlot_user:hunter2@{place}?pool=5", 2),
        ("postgresql://sandlot_user:hunter2@{place}?connect_timeout=0", 2),
        ("mysql://sandlot_user:hunter2@{place}", 2),
        ("host=127.0.0.1 password=hunter2", 2),
    ],
)
def test_no_message_has_the_password(suite, postgres, url, status):
    postgres.start()
    done = suite.sandlot("spec", "list", SANDLOT_DATABASE_URL=url.format(place=f"127.0.0.1:{postgres.port}/postgres"))
    assert (done.returncode, "hunter2" in done.stdout + done.stderr) == (status, False)
    assert ("SANDLOT_DATABASE_URL" if status == 2 else "password authentication failed") in done.stderr


def test_an_agent_is_not_given_the_url(suite, store):
    assert suite.run(FIRST='env > "$SEEN"', SEEN=str(suite.folder / "seen"), **store).returncode == 0
    assert "SANDLOT_TASK" in (suite.folder / "seen").read_text()
    for file in filter(Path.is_file, suite.folder.rglob("*")):
        assert b"s3cr3t" not in file.read_bytes(), file


def test_processes_that_start_together_migrate_once(suite, postgres, database_url, store):
    postgres.sql(
        database_url,
        f"ALTER DATABASE {database_url.rpartition('/')[2]} SET default_transaction_isolation = serializable",
    )
    for number in range(8):
        (suite.folder / f"{number}.json").write_text(json.dumps(description(f"API {number}")))
    started = [suite.start("spec", "register", f"{number}.json", **store) for number in range(8)]
    assert [(done.returncode, done.stderr) for done in map(finished, started)] == [(0, "")] * 8
    assert len(suite.json("spec", "list", **store)["specs"]) == 8
    assert len(postgres.sql(database_url, "SELECT * FROM schema_version")) == 1


def test_a_newer_schema_is_refused_even_by_a_server_that_is_connected(start_server, postgres, database_url, store):
    server = start_server(env=store)
    server.ok("GET", "/specs")
    postgres.sql(database_url, "UPDATE schema_version SET version = 99")
    refused = server.control("POST", "/specs", description("Notes")).json["detail"]
    assert f"PostgreSQL at {database_url.rpartition('@')[2]} was written by a newer Sandlot" in refused
    assert postgres.sql(database_url, "SELECT count(*) FROM specs") == ["0"]


def test_a_server_starts_without_its_database_but_not_with_a_newer_one(
    suite, team_server, postgres, database_url, store
):
    postgres.stop()
    server = team_server(DATABASE_URL=database_url)
    assert (server.request("GET", "/readyz").status, server.request("GET", "/healthz").status) == (503, 200)
    postgres.start()
    until(lambda: server.request("GET", "/readyz").status == 200)
    postgres.sql(database_url, "UPDATE schema_version SET version = 99")
    until(lambda: server.request("GET", "/readyz").status == 503)
    assert "cannot reach PostgreSQL" in server.errors()
    refused = suite.sandlot("serve", "--port", "0", **store)
    assert (refused.returncode, "its schema is version 99" in refused.stderr) == (3, True)


def test_a_writer_that_froze_loses_its_lock(suite, start_server, relay, store):
    server = start_server(env=store)
    relay.freeze_at = b"INSERT INTO specs"
    (suite.folder / "api.json").write_text(json.dumps(description("Frozen")))
    with suite.start("spec", "register", "api.json", SANDLOT_DATABASE_URL=relay.url) as writer:
        until(lambda: relay.has_frozen)
        writer.kill()
    assert server.ok("GET", "/specs") == {"specs": []}
    until(lambda: server.control("POST", "/specs", description("Notes")).status == 201)
    assert [each["title"] for each in server.ok("GET", "/specs")["specs"]] == ["Notes"]


def test_a_migration_that_fails_leaves_nothing(suite, postgres, database_url, store):
    postgres.sql(database_url, "CREATE SCHEMA sandlot AUTHORIZATION sandlot_user; CREATE TABLE sandlot.baselines ()")
    done = suite.sandlot("spec", "list", **store)
    assert (done.returncode, '"baselines" already exists' in done.stderr) == (3, True)
    assert postgres.sql(database_url, "SELECT tablename FROM pg_tables WHERE schemaname = 'sandlot'") == ["baselines"]
    postgres.sql(database_url, "DROP TABLE baselines")
    assert suite.json("spec", "list", **store) == {"specs": []}


def test_an_encoding_that_would_lose_text_is_refused(suite, postgres):
    postgres.start()
    done = suite.sandlot("spec", "list", SANDLOT_DATABASE_URL=postgres.new_database("ENCODING LATIN1"))
    assert (done.returncode, "its encoding is LATIN1" in done.stderr) == (3, True)


def test_any_text_is_kept_and_sorted_by_its_bytes(suite, start_server, new_store):
    store = new_store()
    server = start_server(env=store)
    report = suite.run().report
    long = "".join(chr(0x4E00 + index * 7919 % 20011) for index in range(1500))
    names = ["a\0b", "a\0c", "a", "a\x0100b", "B", "'); DROP TABLE runs; --", "\\x00 $1 ? :project", "é😀", long]
    for name in names:
        run = server.ok("POST", "/run-ids", {})["run"]
        journal = {"scenario": name, "trial": 1, "document": json.dumps({"answer": name})}
        server.ok("POST", f"/runs/{run}/journals", {"journals": [journal, journal]})
        scenarios = [report["scenarios"][0] | {"name": name}]
        server.ok("PUT", f"/runs/{run}", report | {"suite": name, "scenarios": scenarios})
        quoted = urllib.parse.quote(name, safe="")
        assert server.ok("GET", f"/runs/{run}/journals?scenario={quoted}") == {"answer": name}
        assert [each["run"] for each in server.ok("GET", f"/runs?suite={quoted}")["runs"]] == [run]
    kept = [(each["suite"], each["scenario"]) for each in server.ok("GET", "/baselines")["baselines"]]
    assert kept == [(name, name) for name in sorted(names, key=str.encode)]

    large = {"answer": "é" + random.Random(1).randbytes(7 << 20).hex()}
    run = server.ok("POST", "/run-ids", {})["run"]
    server.ok(
        "POST", f"/runs/{run}/journals", {"journals": [journal | {"scenario": "a", "document": json.dumps(large)}]}
    )
    assert server.ok("GET", f"/runs/{run}/journals?scenario=a") == large

    def standing(branch):
        done = suite.run(SANDLOT_BRANCH=branch, SANDLOT_BASE_BRANCH=branch, **store)
        assert (done.returncode, done.stderr) == (0, "")
        return done.report["scenarios"][0]["baseline"]

    not_utf8 = ["caf\udce9", "caf\udce8", "caf\udce9", "\udced\udca0\udc80\udcc0\udc80\udcf4\udc90\udc80\udc80"]
    assert list(map(standing, not_utf8)) == ["new", "new", "same", "new"]


def test_runs_that_finish_at_once_on_several_replicas_lose_no_result(suite, start_server, store):
    replicas = itertools.cycle([start_server(env=store) for _ in range(3)])
    good, bad = suite.run("--data", "a").report, suite.run("--data", "b", ANSWER="wrong").report
    branches = [f"branch{number}" for number in range(20)]
    work = [(next(replicas), branch, report) for branch in branches for report in (bad, bad, good, bad, bad)]

    def store_run(item):
        replica, branch, report = item
        return replica.ok("POST", "/runs", report | {"source": report["source"] | {"branch": branch}})

    stored = in_parallel(store_run, work)
    assert sorted(each["run"] for each in stored) == list(range(1, len(work) + 1))
    held = next(replicas).ok("GET", "/baselines")["baselines"]
    passed = [each for each in stored if each["status"] == "passed"]
    assert sorted((each["branch"], each["run"]) for each in held) == sorted(
        (each["branch"], each["run"]) for each in passed
    )


def test_a_restart_under_load_gives_503_and_loses_nothing(suite, start_server, postgres, store):
    report = suite.run().report
    replicas = [start_server(env=store) for _ in range(2)]
    replies, done = [], threading.Event()

    def write(writer):
        for number in itertools.takewhile(lambda _: not done.is_set(), itertools.count()):
            name = f"{writer}-{number}"
            replies.append((name, replicas[writer % 2].control("POST", "/runs", report | {"suite": name})))

    def await_more(status):
        start = len(replies)
        until(lambda: sum(reply.status == status for _, reply in replies[start:]) >= 15)

    with concurrent.futures.ThreadPoolExecutor(4) as pool:
        writers = [pool.submit(write, writer) for writer in range(4)]
        try:
            await_more(201)
            for crash in (False, True, True):
                postgres.stop(crash)
                await_more(503)
                postgres.start()
                await_more(201)
        finally:
            done.set()
    for writer in writers:
        writer.result()

    assert {reply.status for _, reply in replies} == {201, 503}
    url = store["SANDLOT_DATABASE_URL"]
    runs = dict(line.split("|") for line in postgres.sql(url, "SELECT id, suite FROM runs WHERE summary IS NOT NULL"))
    assert {str(reply.json["run"]): name for name, reply in replies if reply.status == 201}.items() <= runs.items()
    assert sorted(postgres.sql(url, "SELECT suite FROM baselines")) == sorted(runs.values())
    told = b"".join(reply.body for _, reply in replies).decode() + "".join(each.errors() for each in replicas)
    assert PASSWORD[:6] not in told


def test_a_connection_that_went_stale_costs_no_request(start_server, postgres, relay):
    server = start_server(env={"SANDLOT_DATABASE_URL": relay.url})
    in_parallel(lambda _: server.ok("GET", "/specs"), range(20))
    assert relay.connections <= 8
    postgres.stop()
    postgres.start()
    server.ok("POST", "/specs", description("After a restart"))
    for _ in range(5):
        postgres.sql(
            "postgres",
            "SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE usename <> 'admin' AND state = 'idle'",
        )
        server.ok("GET", "/specs")
    relay.silent_below = relay.connections
    server.ok("POST", "/specs", description("After a firewall forgot"))
    assert len(server.ok("GET", "/specs")["specs"]) == 2


def test_a_silent_database_is_tried_by_one_request_at_a_time(start_server, relay):
    server = start_server(env={"SANDLOT_DATABASE_URL": relay.url + "?connect_timeout=2"})
    server.ok("GET", "/specs")
    relay.silent_below = float("inf")
    assert server.control("GET", "/specs").status == 503
    tried = relay.connections
    assert in_parallel(lambda _: server.control("GET", "/specs").status, range(24)) == [503] * 24
    assert relay.connections - tried < 6
    assert server.new_world().slack("auth.test")["ok"]
    relay.silent_below = 0
    until(lambda: server.control("GET", "/specs").status == 200)


def test_a_commit_without_an_answer_is_no_success(suite, start_server, relay):
    server = start_server(env={"SANDLOT_DATABASE_URL": relay.url})
    relay.lose_commit_of = b"INSERT INTO specs"
    lost = server.control("POST", "/specs", description("Notes"))
    assert (lost.status, "may or may not have been stored" in lost.json["detail"]) == (503, True)

    for place in (through(server), {"SANDLOT_DATABASE_URL": relay.url}):
        relay.lose_commit_of = b"UPDATE runs"
        done = suite.run("--fail-on", "regression", **place)
        assert (done.returncode, done.stderr, relay.lose_commit_of) == (0, "", None)
    assert suite.runs(**through(server)) == [2, 1]


def test_a_run_says_that_the_database_is_down(suite, start_server, postgres, store):
    server = start_server(env=store)
    (suite.folder / "api.json").write_text(json.dumps(description("Notes")))
    spec_id = suite.json("spec", "register", "api.json", **store)["spec_id"]
    scenario = (suite.folder / "scenarios/one.yaml").read_text()
    (suite.folder / "described.yaml").write_text(scenario.replace("slack: {}", f"api: {{spec_id: {spec_id}}}"))
    remote = through(server)
    assert suite.run("described.yaml", **remote).returncode == 0
    postgres.stop()
    for place, cause in ((remote, "cannot be reached"), (store, "cannot reach PostgreSQL")):
        for words in (["--fail-on", "regression"], ["--baseline", "main"], ["--trials", "auto"], ["described.yaml"]):
            done = suite.run(*words, ANSWER="wrong", **place)
            assert (done.returncode, done.report, cause in done.stderr) == (3, None, True)
        plain = suite.run(**place)
        assert (plain.returncode, "not stored in the history" in plain.stderr) == (0, True)
        assert cause in plain.report["comparison"]["missing"] and cause in plain.report["unstored"]
        assert "could not be read" in plain.stdout


@contextlib.contextmanager
def outage_during(suite, postgres, *words, **env):
    """Gives a run whose agent ended after the database had stopped."""
    waits = 'touch "$FLAG"; while [ -e "$FLAG" ]; do sleep 0.02; done'
    flag = suite.folder / "started"
    process = suite.start("run", *words, FIRST=waits, FLAG=str(flag), **env)
    try:
        until(flag.exists)
        postgres.stop(crash=True)
        flag.unlink()
        yield process
    finally:
        process.kill()


def test_a_run_outwaits_a_restart(suite, start_server, postgres, store):
    remote = through(start_server(env=store))
    with outage_during(suite, postgres, "--fail-on", "regression", **remote) as process:
        until(lambda: any(suite.folder.glob(".sandlot/runs/1/trials/*")))
        postgres.start()
        done = finished(process)
    assert (done.returncode, done.stderr, suite.runs(**remote)) == (0, "", [1])


def test_a_gate_that_could_not_move_its_baselines_is_incomplete(suite, start_server, postgres, store):
    remote = through(start_server(env=store))
    with outage_during(suite, postgres, "--fail-on", "regression", "--json", "report.json", **remote) as process:
        assert finished(process).returncode == 3
    report = json.loads((suite.folder / "report.json").read_text())
    assert (report["status"], report["scenarios"][0]["status"]) == ("incomplete", "pass")
    assert "moved no baseline" in report["gaps"][0]
