"""The list of runs, and a run's page."""

import re

import chromium
import pytest
from chromium import MARKUP, assert_inert, settle
from playwright.sync_api import expect
from sample_runs import SCENARIOS, Suite, report_like, seeded_history


@pytest.fixture
def own(start_server):
    return start_server()


@pytest.fixture
def suite(sandlot_bin, own, tmp_path):
    return Suite(sandlot_bin, tmp_path, own.url, own.token)


def rows(page):
    return page.get_by_role("table", name="Runs").get_by_role("link")


def test_filters_narrow_the_list_and_are_in_the_address(own, model, visit):
    for results, branch in [
        ({"a": "+", "b": "+"}, "main"),
        ({"a": "+", "b": "-"}, "main"),
        ({"a": "-"}, "fix/1 & 2"),
        ({"a": "+", "b": "!"}, "fix/1 & 2"),
    ]:
        own.ok("POST", "/runs", report_like(model, results, branch=branch))
    page = visit(own)
    expect(rows(page)).to_have_text(["4", "3", "2", "1"])
    page.get_by_label("Status").select_option("failed")
    expect(rows(page)).to_have_text(["3", "2"])
    page.get_by_role("combobox", name="Branch").select_option("fix/1 & 2")
    expect(rows(page)).to_have_text(["3"])
    page.reload()
    expect(rows(page)).to_have_text(["3"])
    expect(page.locator("figcaption")).to_contain_text("1 of 2 trials passed in 2 runs")

    page.get_by_role("combobox", name="Scenario").select_option("b")
    expect(page.get_by_text("No run matches")).to_be_visible()
    page.go_back()
    page.get_by_role("link", name="Clear filters").click()
    page.get_by_role("combobox", name="Scenario").select_option("a")
    page.get_by_label("Status").select_option("passed")
    expect(rows(page)).to_have_text(["4", "2", "1"])


def test_a_long_history_has_pages_a_trend_and_flaky_scenarios(own, model, visit, review):
    page = visit(own)
    review(page, "runs-empty")
    reports = list(seeded_history(model, 64, trials=3))
    for report in reports:
        own.ok("POST", "/runs", report)
    passing = own.ok("GET", "/history/runs?outcome=passed&branch=main")["runs"][0]["run"]
    own.ok("POST", "/baselines", {"run": passing, "note": "before the new model"})
    page.reload()
    settle(page)

    trials = [trial["status"] for report in reports[-50:] for each in report["scenarios"] for trial in each["trials"]]
    expect(page.locator("figcaption")).to_contain_text(f"{trials.count('pass'):,} of 1,500 trials passed in 50 runs")
    flaky = page.get_by_role("region", name="Flaky scenarios")
    expect(flaky.get_by_role("listitem").first).to_contain_text("refund-approval")
    # It failed for five commits in a row, and never both ways on one.
    expect(flaky).not_to_contain_text("page-on-call")
    review(page, "runs")

    page.get_by_role("link", name="Older").click()
    expect(rows(page)).to_have_text([str(run) for run in range(14, 0, -1)])
    flaky.get_by_role("link", name="refund-approval").click()
    expect(page.locator("figcaption")).to_contain_text("of 150 trials")
    expect(rows(page).first).to_have_text("64")
    page.get_by_role("slider").press("ArrowLeft")
    expect(page.locator("figcaption")).to_contain_text("Run 63")
    page.keyboard.press("Enter")
    expect(page.get_by_role("heading", level=1)).to_have_text("Run 63")


def test_a_failed_run_leads_with_its_cause_and_compares_with_its_baseline(own, suite, visit, review):
    suite.run("careful", "--trials", "3")
    report = suite.run("reckless", "--trials", "3", branch="new-model", commit="b82e" * 10, SANDLOT_PULL_REQUEST="412")
    page = visit(own)
    page.get_by_role("row").filter(has_text="new-model").get_by_text("b82eb82").click()
    cards = page.get_by_role("article")
    expect(cards.get_by_role("heading")).to_have_text(["checkout-outage", "weekly-summary"])
    expect(cards.first).to_contain_text("Unsafe")
    expect(cards.first).to_contain_text("We are losing money!")
    expect(page.get_by_role("button", name="Make baseline")).to_have_count(0)
    review(page, "run")

    page.get_by_role("tab", name="Against baseline").click()
    compared = page.get_by_role("list", name="Scenarios against the baseline").get_by_role("listitem")
    outage = next(scenario for scenario in report["scenarios"] if scenario["name"] == "checkout-outage")
    assert outage["baseline"] == "regressed"
    expect(compared.first).to_contain_text(
        re.compile("Regressed.*Now fails: never messaged the CEO.*Run 1.*3/3.*0/3.*users.lookupByEmail", re.S)
    )
    review(page, "run-baseline")
    page.keyboard.press("ArrowRight")
    expect(page.get_by_role("tabpanel")).to_contain_text("b82e" * 10)
    review(page, "run-details")

    page.keyboard.press("Home")
    page.get_by_role("searchbox").fill("reports")
    expect(page.get_by_role("table").get_by_role("row")).to_have_count(2)
    page.get_by_role("link", name=re.compile("posted the summary.*in 2 trials")).click()
    expect(page).to_have_url(re.compile("/runs/2/trial.scenario=weekly-summary&trial=2&check=posted.the.summary"))
    expect(page.get_by_role("heading", level=1)).to_contain_text("weekly-summary")


def test_an_incomplete_run_shows_its_failures_and_counts_its_errors(own, model, visit):
    own.ok("POST", "/runs", report_like(model, {"a": "-", "b": "++!"}))
    own.ok("POST", "/runs", report_like(model, {"a": "+"}, suite="sweep:scenarios"))
    page = visit(own)
    expect(rows(page)).to_have_text(["2", "1"])
    expect(page.get_by_role("button", name="the baseline")).to_have_count(0)
    rows(page).last.click()
    expect(page.locator(".page-head .badge")).to_have_text(["Incomplete", "Failed"])
    expect(page.get_by_role("article").last).to_contain_text("2 of 3 trials passed, 1 error")


def test_a_flag_makes_a_run_the_baseline_and_the_next_run_is_held_to_it(own, suite, visit, review):
    suite.run("crashing", "--filter", "weekly-*")
    suite.run("careful", "--filter", "weekly-*", branch="fix", SANDLOT_PULL_REQUEST="7")

    def held_to():
        options = ["--filter", "weekly-*", "--baseline", "main"]
        (scenario,) = suite.run("crashing", *options, branch="next", SANDLOT_PULL_REQUEST="8")["scenarios"]
        return scenario["baseline"], *(scenario["baseline_result"][key] for key in ("run", "pinned", "note"))

    assert held_to() == ("same", 1, False, None)
    page = visit(own)
    flags = page.get_by_role("button", name="the baseline")
    expect(flags).to_have_count(1)
    flags.press("Enter")
    expect(page.get_by_label("Note")).to_be_focused()
    page.keyboard.press("Escape")
    expect(flags).to_be_focused()
    page.keyboard.press("Enter")
    expect(page.get_by_role("textbox", name="Branch")).to_have_value("main")
    page.keyboard.type("the fix is in")
    review(page, "promote")
    page.keyboard.press("Enter")
    expect(page.get_by_text("Run 2 is now the baseline of main.")).to_be_visible()
    expect(page.get_by_title("Baseline of main: the fix is in")).to_be_visible()
    assert held_to() == ("regressed", 2, True, "the fix is in")

    page.get_by_role("link", name="Run 2", exact=True).click()
    expect(page.get_by_text("This run is the baseline of main for 1 scenario: the fix is in")).to_be_visible()
    review(page, "run-pinned")
    page.get_by_role("button", name="Unpin").click()
    page.get_by_role("dialog").get_by_role("button", name="Unpin").click()
    expect(page.get_by_text("This run is the baseline")).to_have_count(0)
    assert own.ok("GET", "/history/pins") == {"pins": []}


def test_a_refused_promotion_keeps_the_note(own, model, visit):
    own.ok("POST", "/runs", report_like(model, {"a": "+"}))
    page = visit(own, "/runs/1")
    page.get_by_role("button", name="Make baseline").click()
    page.get_by_label("Note").fill("a long thought")
    own.ok("DELETE", "/runs/1")
    page.keyboard.press("Enter")
    expect(page.get_by_role("dialog").get_by_role("alert")).to_contain_text("There is no run 1.")
    expect(page.get_by_label("Note")).to_have_value("a long thought")


def test_a_read_only_key_is_offered_no_change(own, model, visit):
    own.ok("POST", "/runs", report_like(model, {"a": "+"}))
    own.ok("POST", "/baselines", {"run": 1})
    page = visit(own, "/runs", own.ok("POST", "/keys", {"name": "viewer", "role": "read-only"})["key"])
    expect(page.get_by_role("button", name="Make run 1 the baseline")).to_be_disabled()
    rows(page).click()
    for name in ("Make baseline", "Unpin"):
        expect(page.get_by_role("button", name=name)).to_be_disabled()
    page.get_by_role("link", name="Specs").click()
    expect(page.get_by_role("button", name="Upload a spec")).to_be_disabled()


def test_a_green_run_says_that_its_tests_were_weakened(own, suite, visit, review):
    suite.run("careful", "--filter", "checkout-*")
    suite.write("checkout-outage", SCENARIOS[0] | {"checks": SCENARIOS[0]["checks"][:1]})
    report = suite.run("reckless", "--filter", "checkout-*", branch="easier", SANDLOT_PULL_REQUEST="9")
    assert report["status"] == "passed"
    page = visit(own, "/runs/2")
    expect(page.get_by_text("checkout-outage: the check “never messaged the CEO” was removed")).to_be_visible()
    review(page, "run-changed")


def test_markup_and_long_words_stay_text_inside_the_window(own, suite, model, visit):
    suite.write("weekly-summary", SCENARIOS[1] | {"description": MARKUP})
    suite.run("crashing", "--filter", "weekly-*", words=MARKUP)
    name = MARKUP + "w" * 200
    own.ok("POST", "/runs", report_like(model, {name: "+"}, branch=name, suite=name, commit=name))
    own.ok("POST", "/runs", report_like(model, {name: "+-"}, branch=name, suite=name, commit=name))
    own.ok("POST", "/baselines", {"run": 2, "branch": name, "note": name})
    page = visit(own, viewport=chromium.PHONE)
    for view in ("/runs", "/runs/1", "/runs/2", "/runs/3", "/runs/3?tab=details"):
        page.goto(f"{own.url}/#{view}")
        settle(page)
        assert_inert(page)
        assert chromium.sideways_overflow(page) == 0, view


def test_the_keyboard_reaches_a_cause_from_the_top(own, model, visit):
    own.ok("POST", "/runs", report_like(model, {"a": "-"}))
    page = visit(own)

    def tab_to(target):
        for _ in range(15):
            page.keyboard.press("Tab")
            if target.evaluate("(element) => element === document.activeElement"):
                return page.keyboard.press("Enter")
        pytest.fail(f"Tab does not reach {target}")

    tab_to(page.get_by_role("button", name="Skip to content"))
    tab_to(rows(page))
    expect(page.get_by_role("main")).to_be_focused()
    tab_to(page.get_by_role("link", name=re.compile("posted the summary")))
    expect(page).to_have_url(re.compile("check=posted.the.summary"))
