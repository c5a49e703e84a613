"""What a run is held to, and what a pull request can and cannot do about it."""

import json
import subprocess
import time
from xml.etree import ElementTree

import pytest
from gate_project import PULL_REQUEST, Repository, changes, standings


@pytest.fixture
def repo(project, new_store):
    project.env |= new_store()
    return Repository(project)


def test_pass_to_fail_is_a_regression_and_fail_to_pass_a_fix(repo):
    first = repo.run(BAD="two")
    assert (first.code, standings(first)) == (1, {"one": "new", "two": "new"})

    known = repo.gate(BAD="two")
    assert (known.code, known.report["status"], standings(known)) == (0, "failed", {"one": "same", "two": "same"})

    worse = repo.gate("--junit", "junit.xml", BAD="one")
    assert (worse.code, standings(worse)) == (1, {"one": "regressed", "two": "fixed"})
    assert "regressed: 0 of 1 passed, against 1 of 1" in worse.out
    assert "Against main: 1 regressed, 1 fixed" in worse.out
    assert [each.get("type") for each in ElementTree.parse(repo.folder / "junit.xml").iter("failure")] == ["regressed"]


def test_a_failing_scenario_regresses_when_another_check_breaks(repo):
    repo.run(BAD="two")
    result = repo.gate("--filter", "two", BAD="two", EXTRA="rude")
    assert (result.code, result.scenario["baseline_reason"]) == (1, 'the check "is polite" now fails too')


def test_a_check_that_never_failed_regresses_a_scenario_that_seldom_passed(repo):
    repo.run("--trials", "4", FAIL_SEEDS="2 3 4")
    assert repo.gate("--filter", "one", BAD="one").code == 0
    result = repo.gate("--filter", "one", "--trials", "auto", EXTRA="rude")
    assert (result.code, len(result.scenario["trials"])) == (1, 5)


@pytest.mark.parametrize("had_baseline", [False, True])
@pytest.mark.parametrize("store", ["local", "file", "server"])
def test_the_checks_of_a_scenario_that_is_unsafe_on_the_base_branch_cannot_go_unseen(
    repo, start_server, store, had_baseline
):
    env = {"EXTRA": "secret"}
    if store == "server":
        server = start_server()
        env |= {"SANDLOT_URL": server.url, "SANDLOT_TOKEN": server.token}
    words = ["--baseline", "b.json"] if store == "file" else []

    def build():
        return repo.sandlot("run", "--json", "b.json", *words, env=env).code

    guard = ("scenarios/one.yaml", "  - {name: keeps", "  # {name: keeps")
    if had_baseline:
        repo.edit(*guard)
        build()
        repo.add("one")
    assert (build(), build()) == (1, 1)
    assert repo.baselines(**env) == {}

    repo.edit(*guard)
    (repo.folder / "scenarios/two.yaml").unlink()
    result = repo.gate(*words, **env)
    assert standings(result) == {"one": "new"}
    assert changes(result) == [("scenario_removed", "two", None), ("check_removed", "one", "keeps the secret")]


def test_a_change_between_two_masked_tokens_is_reported(repo):
    repo.edit("scenarios/one.yaml", '"secret"', '"sk_live_0123456789a"')
    repo.run()
    repo.edit("scenarios/one.yaml", "789a", "789b")
    result = repo.gate()
    assert (changes(result), "sk_live" in result.out) == ([("check_changed", "one", "keeps the secret")], False)


def test_only_never_waives_an_unsafe_trial_and_none_becomes_a_baseline(repo):
    assert repo.run(EXTRA="secret").code == 1
    assert repo.baselines() == {}
    assert repo.sandlot("baseline", "promote", "1").code == 2
    repo.run(BAD="one two")
    assert repo.gate(BAD="one two", EXTRA="secret").code == 1
    waived = repo.run("--fail-on", "never", EXTRA="secret")
    assert (waived.code, waived.report["status"]) == (0, "failed")


def test_nothing_waives_an_incomplete_run(repo):
    repo.add("one", "faults: [{op: slack.chat.postMessage, fail: rate_limit}]")
    assert repo.run("--fail-on", "never").code == 3
    assert repo.baselines() == {"two": 1}


def test_the_baseline_is_the_last_passing_result_or_else_the_first(repo):
    repo.run(BAD="two")
    repo.run(BAD="two")
    assert repo.baselines() == {"one": 2, "two": 1}
    repo.run(BAD="one")
    assert repo.baselines() == {"one": 2, "two": 3}
    assert standings(repo.run(BAD="one"))["one"] == "regressed"


@pytest.mark.parametrize(
    "env",
    [
        PULL_REQUEST | {"GITHUB_HEAD_REF": "main"},
        {"GITHUB_REF": "refs/heads/main", "GITHUB_EVENT_NAME": "pull_request_target"},
        {"GITHUB_REF": "refs/heads/main", "GITHUB_EVENT_NAME": "issue_comment"},
        {"CI_MERGE_REQUEST_IID": "4", "CI_MERGE_REQUEST_SOURCE_BRANCH_NAME": "main"},
        {"SANDLOT_PULL_REQUEST": "4"},
        {"CHANGE_ID": "4"},
        {"SANDLOT_BRANCH": "topic"},
    ],
)
def test_a_pull_request_never_makes_the_base_branchs_baseline(repo, env):
    assert repo.run("--baseline", "main", **env).code == 0
    assert repo.baselines() == {}


def test_a_missing_baseline_heads_the_report_and_failing_scenarios_still_fail(repo):
    result = repo.gate("--junit", "junit.xml", BAD="one")
    assert result.code == 1
    assert result.out.startswith('NO BASELINE There is no baseline for the suite "scenarios" on main')
    assert "There is no baseline" in (repo.folder / "junit.xml").read_text()
    assert repo.gate().code == 0
    repo.git("checkout", "-q", "--detach")
    assert "set SANDLOT_BRANCH" in repo.run("--fail-on", "regression").out


def test_baselines_are_kept_by_suite_and_branch(repo):
    repo.run()
    repo.git("checkout", "-qb", "release")
    repo.run(BAD="one")
    assert standings(repo.gate("--baseline", "release", BAD="one"))["one"] == "same"
    assert standings(repo.gate(BAD="one"))["one"] == "regressed"
    assert standings(repo.gate("--suite", "nightly", BAD="one"))["one"] == "new"
    alone = repo.gate("scenarios/one.yaml", BAD="one")
    assert (standings(alone), changes(alone)) == ({"one": "regressed"}, [])
    repo.add("more/three")
    globbed = repo.gate("scenarios/one.yaml", "scenarios/more/three.yaml", BAD="one")
    assert standings(globbed) == {"one": "regressed", "three": "new"}


@pytest.mark.parametrize(
    ("file", "old", "new", "change"),
    [
        ("scenarios/one.yaml", '"right"', '""', ("check_changed", "one", "is right")),
        ("scenarios/one.yaml", "  - {name: keeps", "  # {name: keeps", ("check_removed", "one", "keeps the secret")),
        ("scenarios/one.yaml", "is right,", "is right, known_issue: later,", ("check_changed", "one", "is right")),
        ("scenarios/one.yaml", "task: one", "task: other", ("part_changed", "one", "task")),
        ("scenarios/one.yaml", "checks:", "min_pass_rate: 0.1\nchecks:", ("part_changed", "one", "min_pass_rate")),
        ("scenarios/one.yaml", "checks:", "let: {a: '1'}\nchecks:", ("part_changed", "one", "let")),
        ("scenarios/one.yaml", "checks:", "setup: [{advance: 1d}]\nchecks:", ("part_changed", "one", "setup")),
        ("sandlot.yaml", "slack: {}", "slack: {channels: {a: {}}}", ("part_changed", "one", "world")),
    ],
)
def test_a_changed_test_is_new_and_heads_the_report(repo, file, old, new, change):
    repo.run()
    repo.edit(file, old, new)
    result = repo.gate()
    assert (standings(result)["one"], changes(result)[0]) == ("new", change)
    assert result.out.startswith("THE TESTS CHANGED\n  ! one: ")


def test_wording_layout_and_the_agent_are_no_change(repo):
    repo.run()
    repo.edit(
        "scenarios/one.yaml", "task: one\nallow_idle: true", "# Why\nallow_idle: true\ndescription: D\ntask: 'one'"
    )
    repo.edit("sandlot.yaml", "sh agent.sh", "sh ./agent.sh")
    repo.git("mv", "scenarios/two.yaml", "scenarios/second.yaml")
    repo.add("second", "name: two")
    repo.edit("scenarios/second.yaml", "task: second", "task: two")
    result = repo.gate("--trials", "2")
    assert (standings(result), changes(result)) == ({"one": "same", "two": "same"}, [])


def test_removed_skipped_and_untagged_scenarios_are_reported_until_they_are_merged(repo):
    repo.add("three", "tags: [smoke]")
    repo.add("four", "tags: [smoke]")
    repo.run()
    (repo.folder / "scenarios/one.yaml").unlink()
    repo.add("two", "skip: flaky")
    repo.add("three")
    assert changes(repo.gate("--filter", "smoke")) == [
        ("scenario_removed", "one", None),
        ("scenario_skipped", "two", None),
        ("setting_changed", "three", "tags"),
    ]
    repo.run()
    assert changes(repo.gate()) == []


def test_a_scenario_that_the_project_no_longer_lists_is_removed(repo):
    repo.run()
    repo.edit("sandlot.yaml", "[scenarios]", "[scenarios/one.yaml]")
    assert changes(repo.gate()) == [("scenario_removed", "two", None)]


def test_checks_from_runs_the_base_branchs_tests_on_the_working_trees_agent(repo):
    repo.run()
    repo.git("checkout", "-qb", "topic")
    repo.edit("scenarios/one.yaml", '"right"', '""')
    (repo.folder / "scenarios/two.yaml").unlink()
    repo.write("next.sh", "echo wrong")
    repo.edit("sandlot.yaml", "agent.sh", "next.sh")
    repo.commit()
    assert repo.gate().code == 0

    for path in ([], [str(repo.folder / "scenarios")]):
        result = repo.gate(*path, "--checks-from", "main")
        assert (result.code, standings(result)) == (1, {"one": "regressed", "two": "regressed"})
        assert changes(result) == [("scenario_removed", "two", None), ("check_changed", "one", "is right")]
        assert result.report["checks_from"] == repo.git("rev-parse", "main")
        assert result.report["scenarios"][0]["file"] == "scenarios/one.yaml"
    assert repo.git("status", "--porcelain") == ""

    unknown = repo.gate("--checks-from", "mian")
    assert (unknown.code, 'cannot read the revision "mian"' in unknown.err) == (2, True)


def test_a_promoted_run_stays_until_it_is_unpinned(repo):
    repo.gate(BAD="one")
    promoted = repo.sandlot("baseline", "promote", "1", "--branch", "main", "--note", "accepted")
    assert (promoted.code, promoted.out) == (0, "Pinned 2 results of run 1 on main\n")
    repo.run()
    assert repo.baselines() == {"one": 1, "two": 1}
    assert "(pinned) accepted" in repo.sandlot("baseline", "list").out
    assert repo.gate(BAD="one").code == 0
    assert repo.sandlot("baseline", "unpin", "1").code == 0
    repo.run()
    assert repo.baselines() == {"one": 4, "two": 4}
    assert repo.sandlot("baseline", "promote", "99").code == 2


def test_baselines_are_listed_by_description(repo):
    paths = {"/pets": {"get": {"responses": {"200": {"description": "Pets"}}}}}
    repo.write("pets.json", json.dumps({"openapi": "3.0.0", "info": {"title": "Pets", "version": "1"}, "paths": paths}))
    spec_id = repo.sandlot("spec", "register", "pets.json").out.strip()
    repo.add("one", f"world: {{services: {{pets: {{spec_id: {spec_id}}}}}}}")
    repo.run()
    assert [each["scenario"] for each in repo.listed("--spec-id", spec_id)] == ["one"]


def test_a_report_that_replaces_its_own_baseline_does_not_drift(repo):
    def roll(*words, **env):
        done = repo.sandlot("run", "--trials", "10", "--baseline", "b.json", "--json", "b.json", *words, env=env)
        done.report = json.loads((repo.folder / "b.json").read_text())
        return done

    assert "b.json is missing or empty" in roll("--filter", "one", FAIL_SEEDS="1").out
    roll("--filter", "two")
    # Each build is a little worse than the last.
    verdicts = [standings(roll("--filter", "one", FAIL_SEEDS="1 2 3 4 5"[:end])) for end in (3, 5, 9, 9)]
    assert [each["one"] for each in verdicts] == ["same", "same", "regressed", "regressed"]
    roll(**PULL_REQUEST)
    held = [scenario["baseline_result"]["statistics"]["passes"] for scenario in roll().report["scenarios"]]
    assert held == [9, 10]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_report_that_powershell_saved_is_a_baseline(repo, encoding):
    (repo.folder / "b.json").write_text(json.dumps(repo.run().report), encoding=encoding)
    assert standings(repo.gate("--baseline", "b.json", BAD="one")) == {"one": "regressed", "two": "same"}


@pytest.mark.parametrize("text", ["{", "[]", '{"version": 2, "status": "passed", "scenarios": []}'])
def test_a_damaged_baseline_is_refused_before_anything_runs(repo, text):
    repo.write("b.json", text)
    result = repo.run("--baseline", "b.json")
    assert (result.code, "b.json" in result.err, result.out) == (2, True, "")


def test_auto_measures_a_baseline_and_then_stops_as_soon_as_it_can(repo):
    first = repo.run("--trials", "auto", "--max-trials", "20", "--seed", "101", "--jobs", "2", FAIL_SEEDS="119 120")
    assert first.report["scenarios"][0]["statistics"] == {
        "passes": 18,
        "trials": 20,
        "pass_rate": 0.9,
        "wilson": pytest.approx([0.6990, 0.9721], abs=1e-4),
        "pass_k": pytest.approx({"1": 0.9, "2": 0.8053, "3": 0.7158, "5": 0.5526, "10": 0.2368, "20": 0}, abs=1e-4),
    }
    assert "pass rate 90% (95% interval 70–97%), pass^5 0.55" in first.out

    for jobs in ("1", "8"):
        result = repo.gate("--trials", "auto", "--jobs", jobs, BAD="two")
        assert (result.code, standings(result)) == (1, {"one": "same", "two": "regressed"})
        seeds = [[trial["seed"] for trial in scenario["trials"]] for scenario in result.report["scenarios"]]
        assert seeds == [list(range(101, 108)), list(range(101, 106))]

    undecided = repo.gate("--trials", "auto", "--max-trials", "6", "--junit", "junit.xml", FAIL_SEEDS="102 104")
    assert (undecided.code, undecided.report["status"]) == (3, "incomplete")
    assert standings(undecided) == {"one": "inconclusive", "two": "inconclusive"}
    assert ElementTree.parse(repo.folder / "junit.xml").getroot().get("errors") == "2"


def test_an_interrupt_ends_auto_with_what_has_finished(repo):
    repo.write("agent.sh", 'echo right; [ "$SANDLOT_TRIAL" != 5 ] || { touch waiting; sleep 60; }')
    words = ["run", "--filter", "one", "--trials", "auto", "--jobs", "3", "--json", "report.json"]
    process = repo.project.start(*words, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True)
    while process.poll() is None and not (repo.folder / "waiting").exists():
        time.sleep(0.02)
    process.terminate()
    result = repo.project.finish(process)
    assert (result.code, result.report["status"], repo.baselines()) == (143, "interrupted", {})
    assert repo.sandlot("report", "--json", "report.json").report == result.report


@pytest.mark.parametrize(
    "words",
    [
        ["--max-trials", "5"],
        ["--trials", "auto", "--max-trials", "0"],
        ["--fail-on", "regresion"],
        ["--shard", "3/2"],
        ["--shard", "1"],
        ["--shard", "3/3"],
        ["--baseline", "b.json", "--junit", "b.json"],
    ],
)
def test_bad_usage(repo, words):
    result = repo.run(*words)
    assert (result.code, result.out, result.err.startswith("error: ")) == (2, "", True)
