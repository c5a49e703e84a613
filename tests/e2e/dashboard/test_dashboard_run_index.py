"""The queries behind the list of runs, on both databases."""

import contextlib
import sqlite3

import pytest
from sample_runs import report_like


@pytest.fixture
def own(new_store, start_server):
    return start_server(env=new_store())


def found(server, query=""):
    return [entry["run"] for entry in server.ok("GET", f"/history/runs?{query}")["runs"]]


def flaky(server, query=""):
    return {each["scenario"]: each for each in server.ok("GET", f"/history/trend?{query}")["flaky"]}


def test_searching(own, model):
    assert own.ok("GET", "/history/runs") == {"runs": [], "next": None, "total": 0}
    assert own.ok("GET", "/history/trend") == {"whole": None, "points": [], "flaky": []}
    odd = "it's 100% :project ?"
    own.ok("POST", "/runs", report_like(model, {"a": "++", odd: "+-"}))
    own.ok("POST", "/runs", report_like(model, {"a": "+!"}, branch=odd))
    own.ok("POST", "/runs", report_like(model, {"a": "+"}, suite="other"))
    own.ok("POST", "/run-ids", {})
    quoted = "it%27s+100%25+:project+%3F"
    queries = {"": [3, 2, 1], "suite=other": [3], f"branch={quoted}": [2], f"scenario={quoted}": [1], "branch=%25": []}
    queries |= {
        "outcome=failed": [1],
        "outcome=incomplete": [2],
        "scenario=a&outcome=passed": [3, 1],
        "before=3": [2, 1],
    }
    assert {query: found(own, query) for query in queries} == queries

    page = own.ok("GET", "/history/runs?limit=1&before=3")
    assert (page["next"], page["total"], page["runs"][0]["statistics"]["trials"]) == (2, 3, 1)
    assert [entry["failures"] for entry in own.ok("GET", "/history/runs")["runs"]] == [[], [], [odd]]
    names = {"suites": ["other", "scenarios"], "branches": ["main", odd], "scenarios": ["a", odd]}
    assert own.ok("GET", "/history/names") == names
    assert "failed" in own.control("GET", "/history/runs?outcome=faild").json["hint"]
    assert own.control("GET", "/history/trend?last=0").status == 422

    own.ok("POST", "/baselines", {"run": 3, "note": "why"})
    assert own.ok("GET", "/history/pins")["pins"] == [{"run": 3, "branch": "main", "note": "why", "scenarios": 1}]
    own.ok("DELETE", "/runs/1")
    assert (found(own), own.ok("GET", "/history/names")["scenarios"]) == ([3, 2], ["a"])


def test_flaky_is_both_results_on_the_same_code_and_test(own, model):
    def store(results, test="one", **source):
        report = report_like(model, results, **source)
        for scenario in report["scenarios"]:
            scenario["fingerprint"] = scenario["fingerprint"] | {"digest": test}
        own.ok("POST", "/runs", report)

    store({"rerun": "-", "broken": "+", "edited": "+", "dirty": "+", "erring": "+!"}, commit="1")
    store({"rerun": "+"}, commit="1")
    store({"broken": "--", "within": "+-+"}, commit="2")
    store({"edited": "-"}, commit="1", test="two")
    store({"dirty": "-"}, commit="1", uncommitted=True)
    store({"unknown": "+"})
    store({"unknown": "-"})
    store({"swept": "+-"}, suite="sweep:scenarios")
    assert {name: each["last_failure"] for name, each in flaky(own).items()} == {"within": 3, "rerun": 1}
    assert [result["run"] for result in flaky(own)["rerun"]["recent"]] == [2, 1]
    assert list(flaky(own, "last=6")) == ["within"]
    assert list(flaky(own, "suite=sweep:scenarios")) == ["swept"]


def test_a_long_trend_pools_its_runs(own, model):
    for run in range(1, 62):
        own.ok("POST", "/runs", report_like(model, {"a": "-" if run > 51 else "+"}))
    trend = own.ok("GET", "/history/trend?last=100")
    assert [(point["first_run"], point["last_run"]) for point in trend["points"]][:2] == [(1, 1), (2, 3)]
    assert (len(trend["points"]), trend["whole"]["failed"]) == (31, 10)
    # Wilson's interval of 10 in 20.
    interval = own.ok("GET", "/history/trend?last=20")["whole"]["statistics"]["wilson"]
    assert interval == pytest.approx([0.2993, 0.7007], abs=1e-4)


def test_runs_from_before_the_index_are_found(start_server, model):
    server = start_server()
    for signs in ("+-", "+"):
        server.ok("POST", "/runs", report_like(model, {"a": signs}))
    expected = server.ok("GET", "/history/trend?last=5")["flaky"]
    (file,) = server.data.glob("*.db")
    with contextlib.closing(sqlite3.connect(file)) as database:
        database.executescript("DELETE FROM run_index; DELETE FROM run_results; UPDATE runs SET report='{' WHERE id=2")
    assert found(server) == [2, 1]
    assert [each["statistics"] for each in flaky(server).values()] == [expected[0]["statistics"]]
